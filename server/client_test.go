package server_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
	"github.com/kaopu-go/kaopu/server/client"
)

var greeting = kaopu.Ask{Agent: "book", Text: "Hello"}

func TestTheClientDecidesAndCalls(t *testing.T) {
	s := newSite(t, server.Config{})
	c, ctx := s.owner().client(), t.Context()
	s.model.Add(kaoputest.Use("saveNote", hello))
	result, err := c.Ask(ctx, greeting)
	s.must(err)
	_, err = c.Confirm(ctx, result.Drafts[0].ID, "other")
	equal(t, kaopu.CodeOf(err), kaopu.Conflict)
	receipt, err := c.Confirm(ctx, result.Drafts[0].ID, result.Drafts[0].Hash)
	s.must(err)
	equal(t, receipt.Action, "saveNote")
	notes, err := client.Call[[]string](ctx, c, "listNotes", nil)
	s.must(err)
	equal(t, strings.Join(notes, ""), "Hello")

	mail, err := client.Call[kaopu.Draft](ctx, c, "mail", note{"Hi"})
	s.must(err)
	_, err = c.Confirm(ctx, mail.ID, mail.Hash)
	if e, ok := errors.AsType[*kaopu.Error](err); !ok || e.Code != core.Unsettled || e.Draft.State != core.Unknown {
		t.Errorf("got %v", err)
	}
	_, err = client.Call[note](ctx, c, "fail", note{"unavailable"})
	equal(t, kaopu.CodeOf(err), kaopu.Unavailable)

	_, err = client.Call[string](ctx, c, "review", note{"Hi"})
	waiting, ok := errors.AsType[*client.Waiting](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	waits := 0
	for e, err := range c.Events(ctx, waiting.Result.Run, "") {
		if s.must(err); e.Type == core.EventWait && e.Draft.State == kaopu.Pending {
			waits++
		}
	}
	equal(t, waits, 1)
	stopped, err := c.Stop(ctx, waiting.Result.Run)
	s.must(err)
	equal(t, stopped.Status, core.StatusStopped)
	rejected, err := c.Reject(ctx, decode[kaopu.Draft](s.owner().ok("POST /api/tools/saveNote", hello)).ID)
	s.must(err)
	equal(t, rejected.State, kaopu.Rejected)

	_, err = client.Do[nothing](ctx, c, http.MethodDelete, "/api/threads/"+result.Thread, nil)
	s.must(err)
	_, err = c.Result(ctx, result.Run)
	equal(t, kaopu.CodeOf(err), kaopu.NotFound)
}

type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func TestTheClientGetsEachEventOnceWhereverItsConnectionBreaks(t *testing.T) {
	s := newSite(t, server.Config{})
	s.model.Add(kaoputest.Say("一。", "Two. ", "三。", "Four."))
	c, attempts := s.owner().client(), int64(0)
	c.HTTP = &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		response, err := http.DefaultTransport.RoundTrip(r)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		attempts++
		if size := attempts * 61 % 220; size < int64(len(body)) {
			response.Body = io.NopCloser(io.MultiReader(strings.NewReader(string(body[:size])), iotest.ErrReader(io.ErrUnexpectedEOF)))
		} else {
			response.Body = io.NopCloser(strings.NewReader(string(body)))
		}
		return response, err
	})}
	var got string
	for e, err := range c.Stream(t.Context(), greeting) {
		if s.must(err); e.Type != kaopu.EventText {
			got += "[" + string(e.Type) + "]"
		}
		got += e.Text
	}
	equal(t, got, "[start]一。Two. 三。Four.[finish]")
	equal(t, len(s.model.Requests()), 1)
	if attempts < 3 {
		t.Errorf("only %d attempts", attempts)
	}
}

func TestAStreamGoesOnThroughARestart(t *testing.T) {
	s := newSite(t, server.Config{})
	var current atomic.Pointer[server.Server]
	current.Store(s.server)
	balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	defer balancer.Close()
	c := s.owner().client()
	c.URL = balancer.URL
	s.hold("Cut off. ", "More")
	var text string
	var finishes int
	for e, err := range c.Stream(t.Context(), greeting) {
		s.must(err)
		switch text += e.Text; {
		case e.Type == kaopu.EventReset:
			text = ""
		case e.Finish != nil:
			finishes++
		case e.Text != "" && current.CompareAndSwap(s.server, s.replica(server.Config{}).server):
			s.must(s.app.Close())
		}
	}
	equal(t, text, "Hello.")
	equal(t, finishes, 1)
}

func TestTheClientsAnswerDropsWithdrawnText(t *testing.T) {
	s := newSite(t, server.Config{})
	s.model.Add(kaoputest.Say("C'est noté. Voilà. ").And("saveNote", hello))
	var all, answer string
	for e, err := range s.owner().client().Stream(t.Context(), kaopu.Ask{Agent: "book", Text: "Note it"}) {
		s.must(err)
		all, answer = all+e.Text, e.Answer
	}
	equal(t, strings.Contains(all, "noté"), true)
	equal(t, answer, "This is only a draft. Nothing is saved until you confirm it.")
}
