package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

type turnInput struct {
	Name string `path:"name"`
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key gets the first run."`
	Body turnRequest
}

type turnRequest struct {
	Text      string         `json:"text,omitempty"`
	Thread    string         `json:"thread,omitempty" doc:"Continues one of your threads."`
	ThreadKey string         `json:"threadKey,omitempty" doc:"Your own name for the thread, in place of thread. The first message with it starts the thread."`
	Replace   string         `json:"replace,omitempty" doc:"An earlier run. The conversation goes on from just before it. With no text, its answer is regenerated."`
	Files     []attachment   `json:"files,omitempty" doc:"With replace, the default is that run's files."`
	Settings  kaopu.Settings `json:"settings,omitzero" required:"false"`
	Language  kaopu.Language `json:"language,omitempty" doc:"A BCP 47 tag. By default the account's, or else the question's."`
	Schema    kaopu.JSON     `json:"schema,omitempty" doc:"A JSON Schema that the answer must fit. The answer is then the result's output."`
}

type callInput struct {
	Name string `path:"name"`
	Key  string `header:"Idempotency-Key" maxLength:"255" doc:"A repeat with the same key gets the first run."`
}

var callBody = &huma.RequestBody{Description: "The input, whose schema is in /api/catalog.",
	Content: map[string]*huma.MediaType{"application/json": {Schema: &huma.Schema{Type: huma.TypeObject}}}}

type runList struct {
	Runs []kaopu.Result `json:"runs"`
}

func (a *api) addRuns() {
	a.tag = "Runs"
	serve(a, operation{id: "generate", message: true, pattern: "POST /api/agents/{name}/generate", summary: "Take a turn with an agent",
		replies: []reply{jsonReply[kaopu.Result](http.StatusOK)}}, a.generate)
	serve(a, operation{id: "stream", message: true, pattern: "POST /api/agents/{name}/stream", summary: "Take a turn, and stream its events", replies: []reply{streamReply}},
		func(w http.ResponseWriter, r *http.Request, in *turnInput) error {
			run, ended, err := a.startTurn(w, r, in)
			if err == nil {
				serveEvents(w, r, run, ended)
			}
			return err
		})
	output := jsonReply[kaopu.JSON](http.StatusOK)
	serve(a, operation{id: "callTool", pattern: "POST /api/tools/{name}", summary: "Call a tool or a skill, or draft an action",
		body: callBody, replies: []reply{output}}, a.call)
	serve(a, operation{id: "runWorkflow", pattern: "POST /api/workflows/{name}/runs", summary: "Run a workflow until it ends or waits",
		body: callBody, replies: []reply{output, streamReply, jsonReply[kaopu.Result](http.StatusAccepted)}}, a.call)
	serve(a, operation{id: "submit", pattern: "POST /api/actions/{name}", summary: "Carry out a person's direct command: commit at once, unless someone else must approve",
		body: callBody, replies: decisionReplies}, a.submit)

	handle(a, operation{id: "listRuns", pattern: "GET /api/runs", summary: "List your runs, newest first"},
		func(ctx context.Context, in *struct {
			Thread string      `query:"thread"`
			Kind   core.Kind   `query:"kind" enum:"agent,tool,action,skill,workflow,decision"`
			Name   string      `query:"name"`
			Status core.Status `query:"status" enum:"queued,running,waiting,finished,stopped,failed"`
			Since  time.Time   `query:"since"`
			Before time.Time   `query:"before"`
			After  string      `query:"after" doc:"The last run of the page before."`
			Limit  int         `query:"limit" minimum:"1" maximum:"500" default:"50"`
		}) (runList, error) {
			runs, err := a.app.Runs(ctx, core.RunFilter{Thread: in.Thread, Kind: in.Kind, Name: in.Name, Status: in.Status,
				Since: in.Since, After: in.After, Page: core.Page{Before: in.Before, Limit: in.Limit}})
			return runList{runs}, err
		})
	handle(a, operation{id: "getRun", pattern: "GET /api/runs/{id}", summary: "Get a run's result so far"},
		func(ctx context.Context, in *byID) (kaopu.Result, error) {
			run, err := a.app.Run(ctx, in.ID)
			if err != nil {
				return kaopu.Result{}, err
			}
			return run.Result(ctx)
		})
	serve(a, operation{id: "runEvents", pattern: "GET /api/runs/{id}/events", summary: "Stream a run's events", replies: []reply{streamReply}},
		func(w http.ResponseWriter, r *http.Request, in *struct {
			ID    string `path:"id"`
			Last  string `header:"Last-Event-ID" doc:"Resumes after this event."`
			After string `query:"after" doc:"The same, if there is no such header."`
		}) error {
			run, err := a.app.Run(r.Context(), in.ID)
			if err == nil {
				ServeEvents(w, r, run)
			}
			return err
		})
	handle(a, operation{id: "stopRun", pattern: "POST /api/runs/{id}/stop", summary: "Stop a run, and get its result"},
		func(ctx context.Context, in *byID) (kaopu.Result, error) {
			run, err := a.app.Run(ctx, in.ID)
			if err == nil {
				err = run.Stop(ctx)
			}
			if err != nil {
				return kaopu.Result{}, err
			}
			return run.Result(ctx)
		})
}

// begin starts a run, and names it in the answer's headers.
func begin(ctx context.Context, w http.ResponseWriter, start func(context.Context) (*kaopu.Run, error)) (*kaopu.Run, func(), error) {
	run, ended, err := startRun(ctx, start)
	if err == nil {
		w.Header().Set("Kaopu-Run", run.ID)
	}
	return run, ended, err
}

func (a *api) startTurn(w http.ResponseWriter, r *http.Request, in *turnInput) (*kaopu.Run, func(), error) {
	ctx := r.Context()
	lang, err := parseLanguage(ctx, in.Body.Language)
	if err != nil {
		return nil, nil, err
	}
	if lang != "" {
		ctx = withLanguage(ctx, lang)
	}
	if in.Body.Schema.Kind() == 'n' {
		in.Body.Schema = nil
	}
	return begin(ctx, w, func(ctx context.Context) (*kaopu.Run, error) {
		return a.app.Start(kaopu.WithKey(ctx, in.Key), kaopu.Ask{Agent: in.Name, Text: in.Body.Text, Thread: in.Body.Thread, Schema: in.Body.Schema,
			ThreadKey: in.Body.ThreadKey, Replace: in.Body.Replace, Files: filesOf(in.Body.Files), Settings: in.Body.Settings})
	})
}

// await returns a run's result once it ends or waits. That it failed is no error here.
func await(ctx context.Context, run *kaopu.Run, ended func()) (kaopu.Result, error) {
	result, err := run.Wait(ctx)
	if err != nil && result.Error == nil {
		return result, err
	}
	ended()
	return result, nil
}

func (a *api) generate(w http.ResponseWriter, r *http.Request, in *turnInput) error {
	run, ended, err := a.startTurn(w, r, in)
	if err != nil {
		return err
	}
	result, err := await(r.Context(), run, ended)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

// readInput reads a tool's input. If the request names no language, Chinese in the input does.
func readInput(r *http.Request) (context.Context, kaopu.JSON, error) {
	input, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, nil, incomplete(r.Context(), err)
	}
	lang := Language(r.Context())
	if strings.ContainsFunc(string(input), func(c rune) bool { return unicode.Is(unicode.Han, c) }) {
		lang = cmp.Or(lang, kaopu.Chinese)
	}
	return withLanguage(r.Context(), lang), input, nil
}

func (a *api) call(w http.ResponseWriter, r *http.Request, in *callInput) error {
	ctx, input, err := readInput(r)
	if err != nil {
		return err
	}
	run, ended, err := begin(kaopu.WithKey(ctx, in.Key), w, func(ctx context.Context) (*kaopu.Run, error) { return a.app.Call(ctx, in.Name, input) })
	if err != nil {
		return err
	}
	if accepts(r, eventStream) {
		serveEvents(w, r, run, ended)
		return nil
	}
	result, err := await(ctx, run, ended)
	switch {
	case err != nil:
		return err
	case result.Error != nil:
		return runFailure{result.Error}
	case result.Status == core.StatusStopped:
		return refuse(ctx, kaopu.Conflict, "stopped")
	case result.Status == core.StatusWaiting:
		w.Header().Set("Location", "/api/runs/"+run.ID)
		return writeJSON(w, http.StatusAccepted, result)
	}
	return writeJSON(w, http.StatusOK, result.Output)
}

func (a *api) submit(w http.ResponseWriter, r *http.Request, in *callInput) error {
	ctx, input, err := readInput(r)
	if err != nil {
		return err
	}
	if in.Key != "" { // Other input must not get the first one's receipt.
		in.Key = fmt.Sprintf("%x", sha256.Sum256(append([]byte(in.Key+"\n"), input...)))
	}
	receipt, err := a.app.Submit(kaopu.WithKey(ctx, in.Key), in.Name, input)
	return writeDecision(w, receipt, err)
}
