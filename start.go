package kaopu

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Ask takes one turn with an agent: it is [App.Start], then [Run.Wait].
func (a *App) Ask(ctx context.Context, ask Ask) (Result, error) {
	run, err := a.Start(ctx, ask)
	if err != nil {
		return Result{}, err
	}
	return run.Wait(ctx)
}

// Start returns once the message is durable. The turn then goes on, after the
// thread's earlier ones, whether or not ctx ends: only [Run.Stop] stops it.
func (a *App) Start(ctx context.Context, ask Ask) (*Run, error) {
	if _, err := a.registry.agent(ask.Agent); err != nil {
		return nil, err
	}
	switch {
	case len(ask.Text) > MaxText:
		return nil, phrases().LongMessage.errorf(ctx, Invalid, len(ask.Text), MaxText)
	case strings.TrimSpace(ask.Text) == "":
		return nil, phrases().EmptyMessage.errorf(ctx, Invalid)
	case !utf8.ValidString(ask.Text):
		return nil, Errorf(Invalid, "the message is not UTF-8: set your terminal or program to UTF-8")
	case len(ask.Key) > maxKey:
		return nil, Errorf(Invalid, "the idempotency key has %d bytes, and the limit is %d", len(ask.Key), maxKey)
	}
	if ask.Schema != nil {
		if _, err := parseSchema(ask.Schema); err != nil {
			return nil, err
		}
	}
	if ask.Thread != "" {
		thread, err := a.conn(ctx).Thread(ctx, ask.Thread)
		if err != nil {
			return nil, missing(ctx, err, phrases().NoThread, ask.Thread)
		}
		if thread.Agent != ask.Agent {
			return nil, phrases().OtherAgent.errorf(ctx, Invalid, ask.Thread, ask.Agent)
		}
	}
	return a.begin(ctx, store.NewRun{Thread: ask.Thread, Agent: ask.Agent, Title: clip(oneLine(ask.Text), 60), Request: ask.Key},
		Start{Kind: KindAgent, Name: ask.Agent, Question: ask.Text}, origin{Schema: ask.Schema})
}

const maxKey = 255

type requestKey struct{}

// WithKey makes the next [App.Call] or [App.Submit] with ctx idempotent, as
// [Ask.Key] does a turn.
func WithKey(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, requestKey{}, key)
}

// Call starts a tool, a skill, a workflow or an action as a run of its own, once
// the input fits its schema. [Result.Output] is its output, which for an action
// is the [Draft].
func (a *App) Call(ctx context.Context, name string, input JSON) (*Run, error) {
	c, err := a.registry.callable(name)
	if err != nil {
		return nil, err
	}
	input = orEmpty(input).Clone()
	if err := c.admit(ctx, input); err != nil {
		return nil, err
	}
	if err := input.Compact(); err != nil {
		return nil, Errorf(Invalid, "invalid input for %s: %w", name, err)
	}
	key, _ := ctx.Value(requestKey{}).(string)
	if key != "" {
		ctx = WithKey(ctx, "")
	}
	return a.begin(ctx, store.NewRun{Request: clip(key, maxKey)}, Start{Kind: c.kind, Name: name, Input: input}, origin{Version: c.version})
}

// begin makes a run durable and launches it.
func (a *App) begin(ctx context.Context, n store.NewRun, start Start, from origin) (*Run, error) {
	from.Caller = CallerOf(ctx)
	if _, err := from.Caller.location(); err != nil {
		return nil, err
	}
	if err := a.occupy(); err != nil {
		return nil, err
	}
	first := record{Event: Event{Type: EventStart, At: now(), Start: &start, epoch: 1, seq: 1}, Origin: &from}
	n.Kind, n.Name, n.Status, n.Holder = string(start.Kind), start.Name, store.Running, a.holder
	var run store.Run
	var admitted bool
	var err error
	if n.First, err = chunkOf(store.RunID{}, []record{first}); err == nil {
		err = a.leasing(ctx, a.conn(ctx).WriteJournal, func(ctx context.Context, c store.Conn) (err error) {
			run, admitted, err = c.Admit(ctx, n)
			return err
		})
	}
	if err != nil {
		a.busy.Done()
		return nil, missing(ctx, err, phrases().NoThread, n.Thread)
	}
	if !admitted {
		a.busy.Done()
		return a.repeated(ctx, run.RunID, n.Thread, start)
	}
	start.Run, start.Thread = run.RunID.String(), run.Thread
	x := a.newExecution(ctx, run, []record{first})
	go x.execute()
	return &Run{ID: start.Run, Thread: start.Thread, app: a, id: run.RunID, held: x}, nil
}

// repeated returns the run that an idempotency key started, if it is the same request.
func (a *App) repeated(ctx context.Context, id store.RunID, thread string, start Start) (*Run, error) {
	records, err := a.stored(ctx, id, cursor{})
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, errors.New("the run has no start")
	}
	if was := records[0].Start; was.Name != start.Name || was.Question != start.Question || !bytes.Equal(was.Input, start.Input) ||
		thread != "" && thread != id.Thread {
		return nil, Errorf(Invalid, "this idempotency key was used for a different request")
	}
	return a.handle(id), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// clip shortens text to at most n characters and an ellipsis.
func clip(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
