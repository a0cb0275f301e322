package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tmaxmax/go-sse"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/server"
)

func TestOnlyADebugTokenSeesCalls(t *testing.T) {
	s := newSite(t, server.Config{})
	ann, debugger := s.owner(), s.program(s.account("ann", "home", ""), server.Grant{Debug: true})
	s.model.Add(kaoputest.Use("listNotes", "{}"), kaoputest.Say("None\n\ndata: \"at all\""))
	a := ann.ok(stream, hello).lacks("listNotes")
	run := "GET /api/runs/" + a.header.Get("Kaopu-Run")
	if got := slices.Compact(strings.Fields(types(a.events()))); !slices.Equal(got, []string{"start", "text", "finish"}) {
		t.Errorf("got %v", got)
	}
	ann.ok(run, "").lacks("listNotes")
	debugger.ok(run, "").has("listNotes")
	debugger.ok(run+"/events", "").has("event: tool-call", "event: tool-result")
}

func TestAStreamResumesAfterAnyEventOnAnyReplica(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	s.model.Add(kaoputest.Use("saveNote", `{"text":"Hello","moreToDo":true}`), kaoputest.Say("One. ", "二。", "Three. ", "Four."))
	a := ann.ok(stream, hello)
	events := a.events()
	s.must(s.app.Close())
	ann = ann.at(s.replica(server.Config{}))
	path := "GET /api/runs/" + a.header.Get("Kaopu-Run") + "/events"
	equal(t, ann.ok(path, "").body, a.body)
	for k, e := range events {
		if got := ann.with("Last-Event-ID", e.LastEventID).ok(path, "").events(); !slices.Equal(got, events[k+1:]) {
			t.Errorf("after %s: got %v", e.LastEventID, got)
		}
	}
}

func TestADisconnectDoesNotStopARunAndStopDoes(t *testing.T) {
	s := newSite(t, server.Config{})
	ann := s.owner()
	reached, release := s.hold("So far. ", "More")
	run := ann.begin()
	<-reached
	ann.ok("GET /api/runs/"+run, "").has(`"status":"running"`)
	release()
	ann.ok("GET /api/runs/"+run+"/events", "").has(`"status":"finished"`)

	reached, _ = s.hold("So far. ", "More")
	response, err := ann.open(stream, strings.NewReader(hello))
	s.must(err)
	defer response.Body.Close()
	<-reached
	stop := "POST /api/runs/" + response.Header.Get("Kaopu-Run") + "/stop"
	ann.at(s.replica(server.Config{})).ok(stop, "").has(`"status":"stopped"`, "So far.")
	ann.ok(stop, "").has(`"status":"stopped"`)
	text, err := io.ReadAll(response.Body)
	s.must(err)
	if !strings.HasSuffix(string(text), "event: finish\ndata: {\"status\":\"stopped\"}\n\n") || strings.Count(string(text), "finish") != 1 {
		t.Errorf("got %s", text)
	}
}

func TestTextArrivesWhileTheModelIsStillWriting(t *testing.T) {
	s := newSite(t, server.Config{})
	_, release := s.hold("First. ", "Second")
	response, err := s.owner().open(stream, strings.NewReader(hello))
	s.must(err)
	defer response.Body.Close()
	for e, err := range sse.Read(response.Body, nil) {
		s.must(err)
		if strings.Contains(e.Data, "First.") {
			release()
			return
		}
	}
	t.Error("no text came")
}

func TestSizeLimits(t *testing.T) {
	ann := newSite(t, server.Config{Limits: server.Limits{Body: 1000}}).owner()
	large := `{"text":"` + strings.Repeat("x", 1000) + `"}`
	for _, request := range []string{generate, "POST /api/tools/saveNote", "POST /api/actions/saveNote", "POST /api/preferences"} {
		ann.want(413, request, large).has("1000 B", `"code":"too_large"`)
		equal(t, ann.send(request, io.MultiReader(strings.NewReader(large))).has(`"code":"too_large"`).status, 413)
	}
}

func TestTheRateLimitIsForEachUser(t *testing.T) {
	s := newSite(t, server.Config{Limits: server.Limits{Rate: 1}})
	ann, bob := s.owner(), s.program(s.account("bob", "home", ""), server.Grant{})
	var a answer
	for range 100 {
		if a = ann.do("GET /api/me", ""); a.status != 200 {
			break
		}
	}
	equal(t, a.status, 429)
	equal(t, a.header.Get("Retry-After"), "1")
	bob.me()
}

func TestARunCountsUntilItEndsEvenIfItsClientLeft(t *testing.T) {
	s := newSite(t, server.Config{Limits: server.Limits{Runs: 1}})
	ann, bob := s.owner(), s.program(s.account("bob", "home", ""), server.Grant{})
	for range 20 {
		ann.want(422, generate, `{"text":""}`)
		ann.ok(generate, hello)
		ann.ok(stream, hello)
	}
	reached, _ := s.hold()
	run := ann.begin()
	<-reached
	ann.want(429, generate, hello).has("The limit is 1")
	ann.want(429, "POST /api/tools/listNotes", "")
	bob.ok(generate, hello)
	ann.ok("POST /api/runs/"+run+"/stop", "")
	_, err := ann.client().Ask(t.Context(), kaopu.Ask{Agent: "book", Text: "Hello"})
	s.must(err)
}

func TestTheDefaultsLetOneTokenHoldManyStreams(t *testing.T) {
	const streams = 200
	s := newSite(t, server.Config{})
	ann := s.owner()
	var arrived, clients sync.WaitGroup
	arrived.Add(streams)
	s.model.Otherwise = func(*kaopu.Request) kaoputest.Reply {
		return kaoputest.Reply{Then: func(context.Context) error {
			arrived.Done()
			arrived.Wait()
			return nil
		}, Text: []string{"Hello."}}
	}
	for range streams {
		clients.Go(func() {
			if a := ann.do(stream, hello).has(`"status":"finished"`); a.status != 200 {
				arrived.Done()
			}
		})
	}
	clients.Wait()
}

func TestShutdownFinishesOpenStreamsAndEndsEndlessOnes(t *testing.T) {
	s := newSite(t, server.Config{})
	s.must(s.app.Register(t.Context(), &kaopu.Extension{Value: server.Route{Pattern: "GET /live", Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		fmt.Fprint(w, "bye")
	})}}))
	handler, err := server.New(t.Context(), s.app, server.Config{Grace: time.Hour})
	s.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- handler.Serve(ctx, listener) }()
	served := *s
	served.http = &httptest.Server{URL: "http://" + listener.Addr().String()}
	ann := s.owner().at(&served)

	reached, release := s.hold("So far. ")
	turn, err := ann.open(stream, strings.NewReader(hello))
	s.must(err)
	defer turn.Body.Close()
	endless, err := ann.open("GET /live", nil)
	s.must(err)
	defer endless.Body.Close()
	<-reached
	stop()
	text, err := io.ReadAll(endless.Body)
	s.must(err)
	equal(t, string(text), "bye")
	release()
	text, err = io.ReadAll(turn.Body)
	s.must(err)
	answer{t: t, body: string(text)}.has(`"status":"finished"`)
	s.must(<-stopped)
}

func TestHealthFailsWithTheDatabase(t *testing.T) {
	s := newSite(t, server.Config{})
	s.nobody().ok("GET /healthz", "")
	ann := s.owner()
	s.must(s.app.Close())
	s.nobody().want(503, "GET /healthz", "")
	equal(t, ann.want(503, generate, hello).header.Get("Retry-After"), "1")
}
