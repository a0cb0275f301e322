package kaopu

import (
	"context"
	"iter"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/runs"
)

// A Run is one turn, one decision, or one execution of a workflow or tool. Its
// methods are views of its journal, and work from any process that has the data.
// They act for the caller of their context, who must own the run.
type Run struct {
	ID     string
	Thread string

	run *runs.Run
}

func runOf(run *runs.Run, err error) (*Run, error) {
	if err != nil {
		return nil, err
	}
	return &Run{ID: run.ID.String(), Thread: run.ID.Thread, run: run}, nil
}

// An Event is one entry in a run's journal. Its Type says which of its fields is set. See [core.Event].
type Event = core.Event

// The types of event that a stream of an answer needs. [core.EventType] has them all.
const (
	EventStart   = core.EventStart
	EventText    = core.EventText
	EventReset   = core.EventReset // Drop the text so far. What still stands follows at once.
	EventDraft   = core.EventDraft
	EventReceipt = core.EventReceipt
	EventStep    = core.EventStep
	EventFinish  = core.EventFinish
)

// A Result is a view of a run's events so far: its Status, Text, Drafts, Citations and Output,
// and in Effects what it changed. See [core.Result].
type Result = core.Result

// Run returns one of the caller's runs.
func (a *App) Run(ctx context.Context, id string) (*Run, error) {
	return runOf(a.engine.Runs.Find(ctx, id))
}

// WithKey makes the next [App.Ask], [App.Start], [App.Call] or [App.Submit] with the returned
// context idempotent. A repeat has the first one's outcome, and another request with the
// same key is [Invalid]. A key has at most 255 bytes, and the empty key does nothing.
func WithKey(ctx context.Context, key string) context.Context { return core.WithKey(ctx, key) }

// Events yields the events after the one with the given id, or all of them if it
// is empty, as they happen. It ends after a finish event, or when the run is
// waiting for a decision. If a crash lost the event with that id, a reset and the
// whole answer so far come next.
func (r *Run) Events(ctx context.Context, after string) iter.Seq2[Event, error] {
	return r.run.Events(ctx, after)
}

// Text yields the pieces of the answer, for output that can only grow, such as a
// terminal. If text that was yielded is withdrawn, the answer starts over after a
// blank line. A failed run ends with its error.
func (r *Run) Text(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		written := false
		for e, err := range r.Events(ctx, "") {
			if e.Finish != nil && e.Finish.Error != nil {
				err = e.Finish.Error
			}
			if e.Type == EventReset && written {
				e.Text = "\n\n"
			}
			if err != nil || e.Text != "" {
				if written = e.Type == EventText; !yield(e.Text, err) {
					return
				}
			}
		}
	}
}

// Result returns the result so far, without waiting.
func (r *Run) Result(ctx context.Context) (Result, error) { return r.run.Result(ctx) }

// Wait returns the result once the run has ended or is waiting for a decision.
// For a failed run it also returns the result's Error.
func (r *Run) Wait(ctx context.Context) (Result, error) {
	for {
		if err := r.run.Wait(ctx); err != nil {
			return Result{Run: r.ID, Thread: r.Thread}, err
		}
		switch result, err := r.Result(ctx); {
		case err == nil && result.Error != nil:
			return result, result.Error
		case err != nil || result.Status != core.StatusRunning: // Else it has been woken meanwhile.
			return result, err
		}
	}
}

// Join is [Run.Wait] for a caller who needs no result, and so spares reading it.
func (r *Run) Join(ctx context.Context) error { return r.run.Wait(ctx) }

// Stop ends the run, in whichever process it is, and returns once it has ended.
// The text so far is kept. Stopping a run that has ended does nothing.
func (r *Run) Stop(ctx context.Context) error { return r.run.Stop(ctx) }

// Runs returns the results so far of the caller's runs, newest first.
func (a *App) Runs(ctx context.Context, f core.RunFilter) ([]Result, error) {
	return a.engine.Runs.Results(ctx, f)
}
