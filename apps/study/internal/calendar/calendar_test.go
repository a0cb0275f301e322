package calendar_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar"
	"github.com/kaopu-go/kaopu/apps/study/internal/calendar/calendartest"
	"github.com/kaopu-go/kaopu/core"
)

var plan = []calendar.Event{
	{Key: "plan/1", Date: "2026-12-31", Title: `第 1 天：Agent, Tool; a\b`, Description: strings.Repeat("阅读并练习。", 30)},
	{Key: "plan/2", Date: "2027-01-01", Title: "Day 2\r\nEND:VEVENT\r\nBEGIN:VEVENT\x00"},
}

func client(t *testing.T, url, user, password string) *calendar.Client {
	t.Helper()
	c, err := calendar.New(url, user, password)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestExportIsValidAndOnTheRightDay(t *testing.T) {
	file, err := calendar.ICS(plan, time.Date(2026, 3, 9, 23, 0, 0, 0, time.FixedZone("", -5*3600)))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(file), "\r\n")
	for _, want := range []string{"VERSION:2.0", "DTSTAMP:20260310T040000Z", "DTSTART;VALUE=DATE:20261231", "DTEND;VALUE=DATE:20270102", `SUMMARY:第 1 天：Agent\, Tool\; a\\b`} {
		if !slices.Contains(lines, want) {
			t.Errorf("no line %q in\n%s", want, file)
		}
	}
	for _, line := range lines {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n\x00") {
			t.Errorf("bad line %q", line)
		}
	}
	if n := strings.Count(string(file), "\r\nBEGIN:VEVENT"); n != 2 {
		t.Errorf("got %d events", n)
	}
}

func TestBadEventsAreRefused(t *testing.T) {
	for _, events := range [][]calendar.Event{nil, {{Key: "k", Date: "2026-02-30"}}, {{Date: "2026-02-03"}}, {plan[0], plan[0]}} {
		if _, err := calendar.ICS(events, time.Now()); kaopu.CodeOf(err) != kaopu.Invalid {
			t.Errorf("%v: got %v", events, err)
		}
	}
}

func TestARetryAddsNothingToRadicale(t *testing.T) {
	s := calendartest.Start(t)
	for _, c := range []*calendar.Client{client(t, s.URL, s.User, "wrong-secret"), client(t, s.URL+"../missing", s.User, s.Password)} {
		if err := c.Write(t.Context(), plan); kaopu.CodeOf(err) != kaopu.Unavailable || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", c, err)
		}
	}
	c := client(t, s.URL, s.User, s.Password)
	moved := slices.Clone(plan)
	moved[1].Date = "2027-01-05"
	for _, step := range []struct {
		write  []calendar.Event
		stored int
		has    bool
	}{{plan[:1], 1, false}, {plan, 2, true}, {plan, 2, true}, {moved, 2, false}} {
		if err := c.Write(t.Context(), step.write); err != nil {
			t.Fatal(err)
		}
		has, err := c.Has(t.Context(), plan)
		if stored := s.Events(t); err != nil || has != step.has || len(stored) != step.stored {
			t.Errorf("after %v: has %v, %v, stored %q", step.write, has, err, stored)
		}
	}
}

func TestOnlyACertainFailureIsARefusal(t *testing.T) {
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	for name, test := range map[string]struct {
		statuses []int // 0 hangs up.
		want     core.Code
	}{
		"redirect":        {[]int{307}, kaopu.Unavailable},
		"forbidden":       {[]int{403}, kaopu.Unavailable},
		"refused halfway": {[]int{201, 403}, kaopu.Internal},
		"gateway timeout": {[]int{504}, kaopu.Internal},
		"hang-up":         {[]int{0}, kaopu.Internal},
	} {
		var calls atomic.Int32
		s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			status := test.statuses[min(int(calls.Add(1)), len(test.statuses))-1]
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", elsewhere.URL)
			w.WriteHeader(status)
		}))
		c := client(t, strings.Replace(s.URL, "//", "//me:secret@", 1)+"/?token=secret", "", "")
		if err := c.Write(t.Context(), plan); kaopu.CodeOf(err) != test.want || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := c.Has(t.Context(), plan); err == nil {
			t.Errorf("%s: a failed lookup passed for an answer", name)
		}
		s.Close()
	}
	if followed.Load() {
		t.Error("a redirect was followed")
	}
}

func TestAFailedHandshakeIsARefusal(t *testing.T) {
	s := httptest.NewTLSServer(http.NotFoundHandler())
	defer s.Close()
	if err := client(t, s.URL, "me", "secret").Write(t.Context(), plan); kaopu.CodeOf(err) != kaopu.Unavailable {
		t.Errorf("got %v", err)
	}
}

func TestUnsafeAddressesAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, url := range []string{"", "http://me:secret@calendar.example/", "https://me:secret@host:port/", "ftp://calendar.example/"} {
		if _, err := calendar.New(url, "", ""); kaopu.CodeOf(err) != kaopu.Invalid || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", url, err)
		}
	}
}
