package kaopu

import (
	"context"
	"errors"
	"iter"

	"github.com/kaopu-go/kaopu/internal/store"
)

// A Run is one turn, one decision, or one execution of a workflow or tool. Its
// methods are views of its journal, and work from any process that has the data.
// They act for the caller of their context, who must own the run.
type Run struct {
	ID     string
	Thread string

	app *App
	id  store.RunID
	// held is the execution that began the run, if it began in this process.
	held *execution
}

// Run returns one of the caller's runs.
func (a *App) Run(ctx context.Context, id string) (*Run, error) {
	run, err := a.conn(ctx).Run(ctx, store.ParseRunID(id))
	if err != nil {
		return nil, missing(ctx, err, phrases().NoRun, id)
	}
	return a.handle(run.RunID), nil
}

// KeyedRun returns the caller's run that was started with an idempotency key.
func (a *App) KeyedRun(ctx context.Context, key string) (*Run, error) {
	run, err := a.conn(ctx).RequestedRun(ctx, key)
	if err != nil {
		return nil, missing(ctx, err, phrases().NoRun, key)
	}
	return a.handle(run.RunID), nil
}

func (a *App) handle(id store.RunID) *Run {
	return &Run{ID: id.String(), Thread: id.Thread, app: a, id: id}
}

// local returns the run's execution if its journal in memory is the whole truth.
func (r *Run) local(ctx context.Context) *execution {
	x := r.held
	if x == nil || x.outdated() {
		if x = r.app.execution(r.id); x == nil || x.outdated() {
			return nil
		}
	}
	if caller := CallerOf(ctx); x.run.Scope != (store.Scope{Tenant: caller.Tenant, User: caller.User}) {
		return nil
	}
	return x
}

// outdated reports that the run may have gone on elsewhere.
func (x *execution) outdated() bool {
	j := &x.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.closed != nil && (j.status == StatusWaiting || !errors.Is(j.closed, errEnded))
}

func (a *App) stored(ctx context.Context, id store.RunID, after cursor) ([]record, error) {
	chunks, err := a.conn(ctx).Chunks(ctx, id, after.epoch, after.seq)
	if err != nil {
		return nil, err
	}
	return recordsOf(chunks)
}

// Events yields the events after the one with the given id, or all of them if it
// is empty, as they happen. It ends after a finish event, or when the run is
// waiting for a decision. If a crash lost the event with that id, a reset and the
// whole answer so far come next.
func (r *Run) Events(ctx context.Context, after string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		at, err := parseCursor(after)
		if err == nil {
			debug := CallerOf(ctx).Debug
			err = r.follow(ctx, at, func(rec *record, passed int) (bool, error) {
				e, shown, err := r.app.present(ctx, rec.Event, rec.DraftID, debug)
				if !shown || err != nil {
					return true, err
				}
				if e.Type != EventText {
					return yield(e, nil), nil
				}
				for i := passed; i < len(rec.pieces); i++ {
					if e.seq, e.Text = rec.seq+i, rec.pieces[i]; e.Text != "" && !yield(e, nil) {
						return false, nil
					}
				}
				return true, nil
			})
		}
		if err != nil {
			yield(Event{}, err)
		}
	}
}

// follow calls visit with each record that has events after at, and with how
// many of its events came before, until visit returns false or the run rests.
func (r *Run) follow(ctx context.Context, at cursor, visit func(rec *record, passed int) (bool, error)) error {
	var records []record
	x := r.local(ctx)
	for {
		var changed <-chan struct{}
		var closed, err error
		resting := false
		if x != nil {
			records, changed, closed = x.journal.after(at, records[:0])
		} else if records, resting, err = r.fetch(ctx, at); err != nil {
			return err
		}
		for i := range records {
			rec := &records[i]
			if passed := at.passed(rec); passed < rec.count() {
				at = cursor{rec.epoch, rec.seq + rec.count() - 1}
				if more, err := visit(rec, passed); !more || err != nil || rec.Type == EventFinish {
					return err
				}
			}
		}
		switch {
		case resting:
			return nil
		case changed != nil:
			select {
			case <-changed:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		case errors.Is(closed, errEnded), errors.Is(closed, store.ErrFenced):
			x = nil
		case closed != nil:
			return closed
		case x == nil:
			if x = r.local(ctx); x == nil {
				if err := pause(ctx, poll); err != nil {
					return err
				}
			}
		}
	}
}

// fetch reads the stored records after at. It takes over the run, and those
// ahead of it, if their process has died.
func (r *Run) fetch(ctx context.Context, at cursor) (records []record, resting bool, err error) {
	run, err := r.app.conn(ctx).Run(ctx, r.id)
	if err != nil {
		return nil, false, missing(ctx, err, phrases().NoRun, r.ID)
	}
	if err := r.app.takeOverLapsed(ctx, []store.Run{run}); err != nil {
		return nil, false, err
	}
	records, err = r.app.stored(ctx, r.id, at)
	return records, run.Status != store.Queued && run.Status != store.Running, err
}

// present returns e as a listener sees it, or false if they do not.
func (a *App) present(ctx context.Context, e Event, draftID string, debug bool) (_ Event, shown bool, _ error) {
	switch e.Type {
	case eventPrepared, eventSubmitted:
		return e, false, nil
	case EventToolCall, EventToolResult, EventModel, EventWithheld:
		return e, debug, nil
	case EventStep:
		if !debug {
			step := *e.Step
			step.Output, e.Step = nil, &step
		}
	case EventDraft, EventWait, EventReceipt:
		draft, err := a.Draft(ctx, draftID)
		if CodeOf(err) == NotFound { // Its thread has been deleted.
			return e, false, nil
		}
		if e.Type == EventReceipt {
			e.Receipt = draft.Receipt
			return e, e.Receipt != nil, err
		}
		e.Draft = &draft
		return e, true, err
	}
	return e, true, nil
}

// Text yields the pieces of the answer, for output that can only grow, such as a
// terminal. If a crash or a fallback withdraws text that was yielded, the answer
// starts over after a blank line. A failed run ends with its error.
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

// Steps yields the changes in the run's workflow steps.
func (r *Run) Steps(ctx context.Context) iter.Seq2[StepState, error] {
	return func(yield func(StepState, error) bool) {
		for e, err := range r.Events(ctx, "") {
			if err != nil {
				yield(StepState{}, err)
			} else if e.Step != nil && !yield(*e.Step, nil) {
				return
			}
		}
	}
}

// Wait returns the result once the run has ended or is waiting for a decision.
// For a failed run it also returns [Result.Error].
func (r *Run) Wait(ctx context.Context) (Result, error) {
	if x := r.local(ctx); x != nil {
		select { // Sleep through the pieces.
		case <-x.done:
		case <-ctx.Done():
		}
	}
	if err := r.follow(ctx, cursor{}, func(*record, int) (bool, error) { return true, nil }); err != nil {
		return Result{Run: r.ID, Thread: r.Thread}, err
	}
	result, err := r.Result(ctx)
	if err == nil && result.Error != nil {
		err = result.Error
	}
	return result, err
}

// Stop ends the run, in whichever process it is, and returns once it has ended.
// The text so far is kept. Stopping a run that has ended does nothing.
func (r *Run) Stop(ctx context.Context) error {
	conn := r.app.conn(ctx)
	for {
		if x := r.local(ctx); x != nil {
			if x.finish(Finish{Status: StatusStopped}); !x.outdated() {
				return nil
			}
		}
		run, err := conn.Run(ctx, r.id)
		switch {
		case err != nil:
			return missing(ctx, err, phrases().NoRun, r.ID)
		case run.Status != store.Queued && run.Status != store.Running && run.Status != store.Waiting:
			return nil
		case !run.Stop:
			err = conn.WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.AskToStop(ctx, r.id) })
		case run.Lapsed || run.Status == store.Waiting:
			err = errors.Join(r.app.takeOver(ctx, run), r.app.awaitRun(ctx, r.id))
		default:
			err = pause(ctx, poll)
		}
		if err != nil {
			return err
		}
	}
}
