// Package inspect looks inside runs, for tools such as Studio and the eval runner.
package inspect

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Trace is all that the journal holds of one run so far.
type Trace struct {
	// Caller is the caller as the run was started for them.
	Caller core.Caller
	// Events are those that Run.Events would yield now, with pieces of text in a row as one event.
	Events []core.Event
	// Passages are those that the run has retrieved, each with its Ref.
	Passages []core.Passage
}

func recordsOf(ctx context.Context, app *kaopu.App, run string) ([]journal.Record, error) {
	found, err := app.Engine().Runs.Find(ctx, run)
	if err != nil {
		return nil, err
	}
	return found.Records(ctx)
}

// Run returns the trace of one of the caller's runs.
func Run(ctx context.Context, app *kaopu.App, run string) (Trace, error) {
	records, err := recordsOf(ctx, app, run)
	if err != nil {
		return Trace{}, err
	}
	events, err := app.Engine().Runs.View(ctx).Events(records)
	return Trace{Caller: records[0].Origin.Caller, Events: events, Passages: journal.ChangesOf(records).Passages}, err
}

// Request rebuilds what an agent's model was given for the model event with that id, for a
// caller with Debug. No prompt is stored, so instructions, tools and preferences are as they
// stand now, a summary that has since been replaced is only mentioned, and nothing is
// shortened to fit. A call that code made is NotFound.
func Request(ctx context.Context, app *kaopu.App, run, eventID string) (core.Request, error) {
	if !core.CallerOf(ctx).Debug {
		return core.Request{}, say.Error(ctx, core.Forbidden, "forbidden", "context")
	}
	records, err := recordsOf(ctx, app, run)
	if err != nil {
		return core.Request{}, err
	}
	at := slices.IndexFunc(records, func(r journal.Record) bool { return r.ID() == eventID && r.Model != nil && !r.Model.ByCode })
	if at < 0 {
		return core.Request{}, core.Errorf(core.NotFound, "run %s has no call of an agent's model with the id %q", run, eventID)
	}
	e, start, origin := app.Engine(), records[0].Start, records[0].Origin
	agent, err := e.Agents.Find(cmp.Or(records[at].Model.Agent, start.Name))
	if err != nil {
		return core.Request{}, err
	}
	conn, offline := e.Store.For(ctx), agent.Models(e.Models(), origin.Caller)[0].Info().Offline
	changes, transcript := journal.ChangesOf(records[:at]).SeenFrom(records[at].Model.Within), journal.TranscriptWithin(records[:at], records[at].Model.Within)
	transcript.Partial = "" // That is what this call said.
	req := core.Request{Instructions: agent.Instructions, Language: cmp.Or(origin.Caller.Language, core.UsersLanguage), Question: start.Question, Files: start.Files,
		Schema: origin.Schema, Status: changes.Status, Notes: changes.Notes, Passages: changes.Passages[:changes.Opening],
		Exchange: transcript.Messages(offline)}
	if transcript.Within != "" {
		req.Question, req.Schema = loop.TaskIn(records, transcript.Within), nil
	}
	if agent.Remembers {
		if req.Preferences, err = conn.Preferences(ctx, agent.Name); err != nil {
			return req, err
		}
	}
	caller := origin.Caller
	caller.Language = cmp.Or(caller.Language, core.LanguageOf(start.Question))
	agent.Offer(&req, caller)
	if parts := records[at].Prompt; parts != nil {
		req.Constraints = parts.Constraints
		req.Summary, req.History, err = memory.Rebuild(ctx, conn, store.ParseRunID(run), parts, offline)
	}
	return req, cmp.Or(err, memory.OpenRequest(conn.Opener(ctx), &req))
}

// ThreadOfKey returns the thread of the caller's run that was started with an idempotency
// key, or a NotFound error.
func ThreadOfKey(ctx context.Context, app *kaopu.App, key string) (string, error) {
	run, err := app.Engine().Runs.FindByKey(ctx, key)
	return run.ID.Thread, err
}
