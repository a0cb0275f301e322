package openai_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kaopu-go/kaopu/model/internal/wiretest"
)

func TestRefusalsNameCauseAndRemedyButNotTheKey(t *testing.T) {
	for _, c := range []struct {
		status          int
		body, words     string
		retry, overflow bool
	}{
		{400, `{"error":{"message":"bad field near ` + key + `"}}`, "bad field near [key]", false, false},
		{400, `[{"error":{"code":400,"message":"API key not valid"}}]`, "key was refused", false, false},
		{401, `{"error":{"message":"Incorrect key: sk-secret***34"}}`, "key was refused", false, false},
		{402, `{"error":{"message":"Insufficient Balance"}}`, "Top it up", false, false},
		{404, `{"error":"model 'm' not found"}`, "model 'm' not found", false, false},
		{408, ``, "HTTP 408", true, false},
		{422, `{"detail":"wrong type"}`, "wrong type", false, false},
		{429, `slow down`, "slow down", true, false},
		{429, `{"error":{"code":"insufficient_quota"}}`, "balance", false, false},
		{502, `<html>Bad gateway</html>`, "(HTTP 502). Try again", true, false},
		{500, `{"error":{"message":"tools param requires --jinja flag"}}`, "Start llama-server with --jinja", false, false},
		{500, `{"error":{"code":500,"type":"exceed_context_size_error"}}`, "does not fit", false, true},
		{200, wiretest.Events(`{"error":{"code":400,"type":"exceed_context_size_error"}}`), "does not fit", false, true},
		{400, `{"message":"This model's maximum context length is 8192 tokens"}`, "does not fit", false, true},
		{200, `{"error":{"message":"busy ` + key + `","code":503}}`, "busy", true, false},
		{200, `<!doctype html>`, "ends in /v1", false, false},
		{200, `{"status":"ok"}`, "ends in /v1", false, false},
	} {
		m, p := serve(compatible(), c.body)
		p.Status = c.status
		a := wiretest.Ask(t, m, question)
		a.Failed(t, c.words, c.retry)
		if a.Err.Overflow != c.overflow || strings.Contains(a.Err.Message, "sk-") || !strings.HasPrefix(a.Err.Message, "compatible/m: ") {
			t.Errorf("%s gave %#v", c.body, a.Err)
		}
	}
}

func TestRetryAfterIsPassedOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for value, want := range map[string]time.Duration{"7": 7 * time.Second, "soon": 0, time.Now().Add(time.Minute).UTC().Format(http.TimeFormat): time.Minute} {
			m, p := serve(compatible(), "")
			p.Status, p.Header = http.StatusTooManyRequests, http.Header{"Retry-After": {value}}
			wiretest.Equal(t, wiretest.Ask(t, m, question).Err.RetryAfter, want)
			p.Header.Set("Retry-After-Ms", "250")
			wiretest.Equal(t, wiretest.Ask(t, m, question).Err.RetryAfter, 250*time.Millisecond)
		}
	})
}

// A drip delivers one part every ten seconds, and then stalls.
type drip struct {
	ctx   context.Context
	parts []string
}

func (d *drip) Read(p []byte) (int, error) {
	var next <-chan time.Time
	if len(d.parts) > 0 {
		next = time.After(10 * time.Second)
	}
	select {
	case <-d.ctx.Done():
		return 0, d.ctx.Err()
	case <-next:
		n := copy(p, d.parts[0])
		d.parts = d.parts[1:]
		return n, nil
	}
}

func dripping(body string) func(*http.Request, io.Reader) io.Reader {
	return func(r *http.Request, _ io.Reader) io.Reader {
		return &drip{r.Context(), strings.SplitAfter(strings.TrimSuffix(body, "\n\n")+"\r\n\r\n", "\n\n")}
	}
}

func TestKeepAlivesAreNotProgress(t *testing.T) {
	for _, keepAlive := range []string{": keep-alive\n\n", "\n\n", "event: ping\ndata: {}\n\n"} {
		synctest.Test(t, func(t *testing.T) {
			m, p := serve(compatible(), "")
			m.IdleTimeout, p.Wrap = 25*time.Second, dripping(strings.Repeat(keepAlive, 50))
			start := time.Now()
			wiretest.Ask(t, m, question).Failed(t, "sent nothing for 25s", true)
			wiretest.Equal(t, time.Since(start), m.IdleTimeout)
		})
	}
}

func TestSlowReasoningASlowReaderAndAnOpenEndAreNotTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, p := serve(compatible(), "")
		thought := delta(`"reasoning":"hm"`)
		m.IdleTimeout, p.Wrap = 15*time.Second, dripping(stream(thought, thought, thought, say("a"), say("b")))
		chunks := 0
		for _, err := range m.Stream(t.Context(), question) {
			wiretest.Equal(t, err, nil)
			chunks++
			time.Sleep(time.Hour)
		}
		wiretest.Equal(t, chunks, 3)
	})
}

func TestCancellingEndsTheRequestWithTheContextsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, p := serve(compatible(), "")
		p.Wrap = dripping(wiretest.Events(say("a")))
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var last error
		for _, last = range m.Stream(ctx, question) {
			cancel()
		}
		if !errors.Is(last, context.Canceled) {
			t.Errorf("got %v", last)
		}
		for range m.Stream(t.Context(), question) {
			break
		}
		wiretest.Equal(t, p.Request.Context().Err(), context.Canceled)
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server got the request") }))
	defer other.Close()
	server := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer server.Close()
	m := compatible()
	m.BaseURL = server.URL
	wiretest.Ask(t, m, question).Failed(t, "redirects to "+other.URL, false)
}

func TestOneConnectionServesEveryTurnUntilTheServerGoes(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, stream(say("a")))
		w.(http.Flusher).Flush()
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	m := compatible()
	m.BaseURL = server.URL
	for range 10 {
		wiretest.Equal(t, wiretest.Ask(t, m, question).Text, "a")
	}
	wiretest.Equal(t, connections.Load(), 1)
	server.Close()
	wiretest.Ask(t, m, question).Failed(t, "that the server is running", true)
}
