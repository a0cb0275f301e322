package web

import (
	"context"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/server"
)

// How many runs of a conversation, and how many conversations, one request draws.
const (
	turnsPerPage   = 20
	threadsPerPage = 30
)

// askPath is where a page posts a message.
const askPath = "/ui/ask/{agent}"

type chatPage struct {
	assistant
	Root   string
	Thread core.Thread
	Turns  []template.HTML
	// Earlier is the run before which there are more, if there are.
	Earlier string
	// Busy is the first run that has not ended.
	Busy string
	// Expecting reports that a draft waits for an approver or another system, whose outcome may bring another turn,
	// or that a replaced turn's workflow is still running.
	Expecting bool
	// Text is ready in the composer.
	Text    string
	Threads threadList
	// As is who Studio asks as.
	As persona
}

// Version changes when the conversation gets another turn.
func (p chatPage) Version() string { return versionOf(p.Thread.Runs) }

// TitleVersion changes when the conversation is renamed.
func (p chatPage) TitleVersion() string { return versionOf(p.Thread.Title) }

// A persona is what Studio may change about the caller.
type persona struct {
	Tier     core.Tier
	Language kaopu.Language
}

type threadList struct {
	Root, Agent, Current string
	// Query is what the list was searched for.
	Query   string
	Threads []core.Thread
	// Before is the time, in Unix milliseconds, before which there may be more.
	Before int64
}

func (s *site) mountChat() {
	for root, access := range map[string]server.Access{"": server.SignedIn, "/studio": server.Studio} {
		s.post(root+askPath, access, s.ask)
		s.handle("GET "+root+"/ui/runs/{run}", access, s.serveTurn)
		s.handle("GET "+root+"/ui/runs/{run}/live", access, s.streamTurn)
	}
	s.post("/ui/runs/{run}/stop", server.SignedIn, func(r *http.Request) (any, error) {
		run, err := s.app.Run(r.Context(), r.PathValue("run"))
		if err != nil {
			return nil, err
		}
		return nil, run.Stop(r.Context())
	})
	s.post("/ui/threads/{thread}/rename", server.SignedIn, func(r *http.Request) (any, error) {
		thread, err := s.app.Thread(r.Context(), r.PathValue("thread"))
		if err == nil {
			err = checkVersion(r, chatPage{Thread: thread}.TitleVersion())
		}
		if err != nil {
			return nil, err
		}
		return s.app.RenameThread(r.Context(), thread.ID, r.PostFormValue("title"))
	})
	s.post("/ui/threads/{thread}/delete", server.SignedIn, func(r *http.Request) (any, error) {
		thread, err := s.app.Thread(r.Context(), r.PathValue("thread"))
		if err == nil {
			err = checkVersion(r, chatPage{Thread: thread}.Version())
		}
		if err != nil {
			return nil, err
		}
		return nil, s.app.DeleteThread(r.Context(), thread.ID)
	})
}

func (s *site) chatPage(r *http.Request) (_ any, err error) {
	ctx := r.Context()
	page := chatPage{Root: root(ctx), Text: r.FormValue("text"), As: persona{Tier: kaopu.CallerOf(ctx).Tier}}
	if page.assistant, err = s.assistant(ctx, r.PathValue("agent")); err != nil {
		return nil, err
	}
	if page.Threads, err = s.threads(ctx, page.Agent.Name, r.PathValue("thread"), "", core.Page{}); err != nil || r.PathValue("thread") == "" {
		return page, err
	}
	if page.Thread, err = s.app.Thread(ctx, r.PathValue("thread")); err != nil {
		return nil, err
	}
	if page.Thread.Agent != page.Agent.Name {
		return nil, words.Errorf(ctx, kaopu.NotFound, "error.missing")
	}
	results, err := s.app.Runs(ctx, core.RunFilter{Thread: page.Thread.ID, After: r.FormValue("before"), Page: core.Page{Limit: turnsPerPage + 1}})
	if err != nil {
		return nil, err
	}
	if len(results) > turnsPerPage {
		results = results[:turnsPerPage]
		page.Earlier = results[turnsPerPage-1].Run
	}
	for _, result := range slices.Backward(results) {
		if page.Busy == "" && underWay(result.Status) {
			page.Busy = result.Run
		}
		page.Expecting = page.Expecting || len(result.Remains.Running) > 0 || slices.ContainsFunc(result.Drafts, func(d kaopu.Draft) bool {
			return d.State == core.Committing || d.State == kaopu.Pending && !d.AwaitsRequester()
		})
		html, err := s.drawTurn(ctx, result)
		if err != nil {
			return nil, err
		}
		page.Turns = append(page.Turns, html)
	}
	if at := slices.IndexFunc(results, func(r kaopu.Result) bool { return r.Kind == core.KindAgent }); at >= 0 && inStudio(ctx) {
		page.As, err = s.personaOf(ctx, results[at].Run)
	}
	return page, err
}

func (s *site) personaOf(ctx context.Context, id string) (persona, error) {
	trace, err := inspect.Run(ctx, s.app, id)
	return persona{trace.Caller.Tier, trace.Caller.Language}, err
}

func (s *site) threadsPage(r *http.Request) (any, error) {
	in, err := Input[struct {
		Agent   string `json:"agent"`
		Current string `json:"current"`
		Query   string `json:"q"`
		Before  int64  `json:"before,omitzero"`
	}](r)
	if err != nil {
		return nil, err
	}
	var page core.Page
	if in.Before > 0 {
		page.Before = time.UnixMilli(in.Before)
	}
	return s.threads(r.Context(), in.Agent, in.Current, in.Query, page)
}

func (s *site) threads(ctx context.Context, agent, current, query string, page core.Page) (list threadList, err error) {
	list, page.Limit = threadList{Root: root(ctx), Agent: agent, Current: current, Query: query}, threadsPerPage+1
	list.Threads, err = s.app.Threads(ctx, core.ThreadFilter{Agent: agent, Query: query, Page: page})
	if len(list.Threads) > threadsPerPage {
		// The next page starts with the whole millisecond of its first thread.
		next := list.Threads[threadsPerPage].Updated
		list.Threads, list.Before = list.Threads[:threadsPerPage], next.UnixMilli()
		if whole := slices.IndexFunc(list.Threads, func(t core.Thread) bool { return t.Updated.Equal(next) }); whole != 0 {
			list.Before++
			if whole > 0 {
				list.Threads = list.Threads[:whole]
			}
		}
	}
	return list, err
}

// ask starts a turn, and returns where to watch it.
func (s *site) ask(r *http.Request) (any, error) {
	files, err := attachments(r)
	if err != nil {
		return nil, err
	}
	in, err := Input[struct {
		Agent   string `json:"agent"`
		Text    string `json:"text"`
		Thread  string `json:"thread"`
		Replace string `json:"replace"`
		// Only Studio reads these.
		Tier     core.Tier      `json:"tier"`
		Language kaopu.Language `json:"language"`
	}](r)
	if err != nil {
		return nil, err
	}
	ctx := r.Context()
	caller := kaopu.CallerOf(ctx)
	// Unless a language was chosen, the answer follows the question's, if there is one.
	if strings.TrimSpace(in.Text) != "" || in.Replace != "" {
		caller.Language = chosenLanguage(ctx)
	}
	if inStudio(ctx) {
		caller.Tier = in.Tier
		if caller.Language, err = core.ParseLanguage(string(in.Language)); err != nil {
			return nil, err
		}
	}
	run, err := server.StartRun(ctx, func(ctx context.Context) (*kaopu.Run, error) {
		return s.app.Start(kaopu.WithKey(kaopu.WithCaller(ctx, caller), r.Header.Get("Idempotency-Key")),
			kaopu.Ask{Agent: in.Agent, Text: in.Text, Thread: in.Thread, Replace: in.Replace, Files: files})
	})
	if err != nil {
		return nil, err
	}
	return struct {
		Path string `json:"path"`
	}{chatPath(ctx, in.Agent, run.Thread)}, nil
}

func chatPath(ctx context.Context, agent, thread string) string {
	return root(ctx) + "/chat/" + agent + "/" + thread
}
