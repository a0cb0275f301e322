package kaopu

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
)

// An Ask is one message to an agent.
type Ask struct {
	Agent string
	// Text is at most 64 KiB. If there are only files, it becomes the first one's name.
	Text string
	// Thread continues one of the caller's threads. Empty starts a new one.
	Thread string
	// ThreadKey is your own name for the thread, such as a ticket's number, in place of Thread. The
	// first message with a key starts its thread. Each user has keys of their own, of up to 255 bytes.
	ThreadKey string
	// Files come with the text. A model that cannot read one refuses the message.
	Files []File
	// Replace names an earlier turn's run. The conversation goes on from just before it, with this
	// message: pending drafts since then are superseded and state goes back, but receipts stand.
	// An empty Text or nil Files are that turn's own, so Replace alone regenerates its answer.
	Replace string
	// MessageID is a front end's own id for the message, of up to 255 bytes. It comes back in the [Result].
	MessageID string
	// Settings take the place of the agent's.
	Settings Settings
	// Schema asks for an answer in JSON that fits it; see [SchemaFor]. Tools
	// still run. The answer is validated, and one repair is tried.
	Schema JSON
}

// Ask takes one turn with an agent: it is [App.Start], then [Run.Wait].
//
// Called from a tool or a step with no thread, it has the agent work within that run, as
// [Agent.AsTool] does. The result then has the child's Text, Output, Drafts, Receipts and Usage.
func (a *App) Ask(ctx context.Context, ask Ask) (Result, error) {
	if s := runs.ScopeOf(ctx); s != nil && s.X.Manager == a.engine.Runs && s.X.Run.Scope == store.ScopeOf(ctx) && ask.Thread+ask.ThreadKey+ask.Replace == "" {
		if err := a.accept(ctx, &ask); err != nil {
			return Result{}, err
		}
		return a.engine.Loop.Ask(ctx, ask.Agent, core.Request{Question: ask.Text, Files: ask.Files, Schema: ask.Schema}, ask.Settings)
	}
	run, err := a.Start(ctx, ask)
	if err != nil {
		return Result{}, err
	}
	return run.Wait(ctx)
}

// Start returns once the message is durable. The turn then goes on, after the
// thread's earlier ones, whether or not ctx ends: only [Run.Stop] stops it.
func (a *App) Start(ctx context.Context, ask Ask) (*Run, error) {
	if ask.Replace != "" {
		if err := a.fillFromReplaced(ctx, &ask); err != nil {
			return nil, err
		}
	}
	if err := a.accept(ctx, &ask); err != nil {
		return nil, err
	}
	agent, err := a.engine.Loop.Public(ask.Agent)
	if err == nil && len(ask.Files) > 0 {
		err = memory.CanRead(ask.addressed(ctx), agent.Models(a.engine.Models(), CallerOf(ctx))[0].Info(), ask.Files)
	}
	if err != nil {
		return nil, err
	}
	if ask.Thread != "" {
		thread, err := a.Thread(ctx, ask.Thread)
		if err != nil {
			return nil, err
		}
		if thread.Agent != ask.Agent {
			return nil, say.Error(ctx, Invalid, "otherAgent", ask.Thread, ask.Agent)
		}
	}
	start := &core.Start{Kind: core.KindAgent, Name: ask.Agent, Thread: ask.Thread, Question: ask.Text, Files: ask.Files, Replaces: ask.Replace, MessageID: ask.MessageID}
	return runOf(a.engine.Runs.Start(ctx, start, &journal.Origin{Schema: ask.Schema, Settings: ask.Settings, ThreadKey: ask.ThreadKey}))
}

// fillFromReplaced gives ask the thread of the turn that it replaces, and what it leaves out of that turn's message.
func (a *App) fillFromReplaced(ctx context.Context, ask *Ask) error {
	run, err := a.engine.Runs.Find(ctx, ask.Replace)
	if err != nil {
		return err
	}
	records, err := run.Records(ctx)
	if err != nil {
		return err
	}
	if ask.ThreadKey != "" && ask.Thread == "" {
		threads, err := a.Threads(ctx, core.ThreadFilter{Key: ask.ThreadKey})
		if err != nil {
			return err
		}
		ask.Thread, ask.ThreadKey = threads[0].ID, ""
	}
	was := records[0].Start
	if was.Question == "" || ask.Thread != "" && ask.Thread != was.Thread {
		return say.Error(ctx, Invalid, "notReplaceable", ask.Replace)
	}
	ask.Thread, ask.Replace = was.Thread, was.Run
	if ask.Text == "" {
		if ask.Text = was.Question; ask.Schema == nil {
			ask.Schema = records[0].Origin.Schema
		}
	}
	if ask.Files == nil {
		ask.Files, err = memory.WithData(ctx, a.engine.Store.For(ctx), was.Thread, was.Files)
	}
	return err
}

// accept checks a message and runs the input hooks, each of which is given a valid one.
func (a *App) accept(ctx context.Context, ask *Ask) error {
	for _, hook := range Extensions[inputHook](a) {
		if err := ask.check(ctx); err != nil {
			return err
		}
		if err := hook.run(ctx, ask); err != nil {
			return err
		}
	}
	return ask.check(ctx)
}

// addressed returns a context that words a refusal in the message's language, unless the caller has chosen one.
func (ask *Ask) addressed(ctx context.Context) context.Context {
	caller := CallerOf(ctx)
	caller.Language = cmp.Or(caller.Language, core.LanguageOf(ask.Text))
	return WithCaller(ctx, caller)
}

// maxOwnID is the longest thread key or message id, in bytes.
const maxOwnID = 255

// check also fills in what the runtime works out about the files.
func (ask *Ask) check(ctx context.Context) (err error) {
	if len(ask.Files) > 0 {
		if ask.Files, err = identified(ask.addressed(ctx), ask.Files); err != nil {
			return err
		}
		if strings.TrimSpace(ask.Text) == "" { // Every message has a text, for its title and its history.
			ask.Text = ask.Files[0].Name
		}
	}
	switch {
	case len(ask.MessageID) > maxOwnID:
		return Errorf(Invalid, "a message's id has at most %d bytes", maxOwnID)
	case ask.ThreadKey != "" && ask.Thread != "":
		return Errorf(Invalid, "give a thread or a thread key, not both")
	case len(ask.ThreadKey) > maxOwnID || !utf8.ValidString(ask.ThreadKey) || strings.ContainsRune(ask.ThreadKey, 0):
		return Errorf(Invalid, "a thread key is UTF-8 text of at most %d bytes", maxOwnID)
	case len(ask.Text) > core.MaxText:
		return say.Error(ctx, Invalid, "longMessage", len(ask.Text), core.MaxText)
	case strings.TrimSpace(ask.Text) == "":
		return say.Error(ctx, Invalid, "emptyMessage")
	case !utf8.ValidString(ask.Text):
		return Errorf(Invalid, "the message is not UTF-8: set your terminal or program to UTF-8")
	case ask.Schema != nil:
		_, err = schema.Parse(ask.Schema)
	}
	return cmp.Or(err, ask.Settings.Check())
}
