package runs

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Run reads and stops one run, from any process that has the data. Its methods act for
// the caller of their context, who must own the run.
type Run struct {
	ID store.RunID

	m *Manager
	// began is the execution that began the run, if it began in this process.
	began *Execution
	// replaced is as the run's row was when it was found.
	replaced bool
}

// Find returns one of the caller's runs.
func (m *Manager) Find(ctx context.Context, id string) (*Run, error) {
	run, err := m.Store.For(ctx).Run(ctx, store.ParseRunID(id))
	return &Run{ID: run.RunID, m: m, replaced: run.Replaced}, say.Missing(ctx, err, "noRun", id)
}

// FindByKey returns the caller's run that was started with an idempotency key.
func (m *Manager) FindByKey(ctx context.Context, key string) (*Run, error) {
	run, err := m.Store.For(ctx).RequestedRun(ctx, key)
	return m.handle(run.RunID), say.Missing(ctx, err, "noRun", key)
}

func (m *Manager) handle(id store.RunID) *Run { return &Run{ID: id, m: m} }

// local returns the run's execution if its log in memory is the whole truth.
func (r *Run) local(ctx context.Context) *Execution {
	x := r.began
	if x == nil || x.Log.Outdated() {
		if x = r.m.execution(r.ID); x == nil || x.Log.Outdated() {
			return nil
		}
	}
	if x.Run.Scope != store.ScopeOf(ctx) {
		return nil
	}
	return x
}

func (r *Run) row(ctx context.Context) (store.Run, error) {
	run, err := r.m.Store.For(ctx).Run(ctx, r.ID)
	return run, say.Missing(ctx, err, "noRun", r.ID.String())
}

// stored returns the stored records that have events after a place. A run that cannot be
// decoded reads as one that failed, so that its thread can still be read.
func (m *Manager) stored(ctx context.Context, run store.Run, after journal.Cursor) ([]journal.Record, error) {
	chunks, err := m.Store.For(ctx).Chunks(ctx, run.RunID, after.Epoch, after.Seq)
	if err != nil {
		return nil, err
	}
	if after != (journal.Cursor{}) && journal.MayReferBack(chunks) {
		records, err := m.stored(ctx, run, journal.Cursor{})
		return slices.DeleteFunc(records, func(r journal.Record) bool { return after.Passed(&r) == r.Count() }), err
	}
	return recordsOf(ctx, run, chunks, after)
}

// recordsOf is [Manager.stored] for chunks that have been read.
func recordsOf(ctx context.Context, run store.Run, chunks []store.Chunk, after journal.Cursor) ([]journal.Record, error) {
	decode := journal.Decode
	if after == (journal.Cursor{}) {
		if decode = journal.DecodeRun; len(chunks) == 0 { // Its thread has just been deleted.
			return nil, say.Error(ctx, core.NotFound, "noRun", run.RunID.String())
		}
	}
	records, err := decode(chunks)
	if err == nil {
		return records, nil
	}
	start := &core.Start{Run: run.RunID.String(), Thread: run.Thread, Kind: core.Kind(run.Kind), Name: run.Name}
	failure := &core.Error{Code: core.Unavailable, Message: say.Text(ctx, "damaged"), Detail: err.Error()}
	return []journal.Record{
		{Event: core.Event{Type: core.EventStart, Start: start, Epoch: 1, Seq: 1}, Origin: &journal.Origin{Forgotten: true}},
		{Event: core.Event{Type: core.EventFinish, Finish: &core.Finish{Status: core.StatusFailed, Error: failure}, Epoch: run.Epoch + 1, Seq: 1}},
	}, nil
}

// Records returns the run's journal so far, which opens with its start record.
func (r *Run) Records(ctx context.Context) ([]journal.Record, error) {
	records, _, err := r.read(ctx)
	return records, err
}

func (r *Run) read(ctx context.Context) ([]journal.Record, core.Status, error) {
	if x := r.local(ctx); x != nil {
		records, status, _ := x.Log.All()
		return records, status, nil
	}
	run, err := r.row(ctx)
	if err != nil {
		return nil, "", err
	}
	records, err := r.m.stored(ctx, run, journal.Cursor{})
	return records, core.Status(run.Status), err
}

// Result returns the result so far, without waiting.
func (r *Run) Result(ctx context.Context) (core.Result, error) {
	records, status, err := r.read(ctx)
	if err != nil {
		return core.Result{}, err
	}
	view := r.m.View(ctx)
	result, err := view.Result(records, status)
	if err == nil && r.replaced {
		err = view.markReplaced(&result)
	}
	return result, err
}

// Events yields the events after the one with the given id, as they happen.
func (r *Run) Events(ctx context.Context, after string) iter.Seq2[core.Event, error] {
	return func(yield func(core.Event, error) bool) {
		at, err := journal.ParseCursor(after)
		if err == nil {
			view := r.m.View(ctx)
			err = r.follow(ctx, at, func(rec *journal.Record, passed int) (bool, error) {
				if rec.Type != core.EventText {
					e, shown, err := view.event(rec)
					return !shown || err != nil || yield(e, nil), err
				}
				e := rec.Event
				for i := passed; i < len(rec.Pieces); i++ {
					if e.Seq, e.Text = rec.Seq+i, view.open.Text(rec.Pieces[i]); view.open.Err != nil || e.Text != "" && !yield(e, nil) {
						return false, view.open.Err
					}
				}
				return true, nil
			})
		}
		if err != nil {
			yield(core.Event{}, err)
		}
	}
}

// follow calls visit with each record that has events after at, and with how
// many of its events came before, until visit returns false or the run rests.
func (r *Run) follow(ctx context.Context, at journal.Cursor, visit func(rec *journal.Record, passed int) (bool, error)) error {
	next, changed := make([]journal.Record, 1), make(chan struct{}, 1)
	x := r.local(ctx)
	for {
		var records []journal.Record
		var closed, err error
		var found, resting bool
		if x != nil {
			if found, closed = x.Log.Next(at, &next[0], changed); found {
				records = next
			}
		} else if records, resting, err = r.fetch(ctx, at); err != nil {
			return err
		}
		for i := range records {
			rec := &records[i]
			if passed := at.Passed(rec); passed < rec.Count() {
				at = rec.End()
				if more, err := visit(rec, passed); !more || err != nil || rec.Type == core.EventFinish {
					return err
				}
			}
		}
		switch {
		case resting:
			return nil
		case x != nil && !found && closed == nil:
			select {
			case <-changed:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		case errors.Is(closed, journal.ErrEnded), errors.Is(closed, store.ErrFenced):
			x = nil
		case closed != nil:
			return core.AsError(closed).For(ctx)
		case x == nil:
			if x = r.local(ctx); x == nil {
				if err := Sleep(ctx, Poll); err != nil {
					return err
				}
			}
		}
	}
}

// fetch reads the stored records after at. It takes over the run if its process has died.
func (r *Run) fetch(ctx context.Context, at journal.Cursor) (records []journal.Record, resting bool, err error) {
	run, err := r.row(ctx)
	if err != nil {
		return nil, false, err
	}
	if run.Lapsed {
		if stranded, err := r.m.Stranded(ctx, run); stranded || err != nil {
			return nil, false, cmp.Or(err, say.Error(ctx, core.Unavailable, "stranded", run.Name))
		}
		if err := r.m.TakeOver(ctx, run); err != nil {
			return nil, false, err
		}
	}
	records, err = r.m.stored(ctx, run, at)
	return records, run.Status != store.Queued && run.Status != store.Running, err
}

// Wait returns once the run has ended or is waiting for a decision.
func (r *Run) Wait(ctx context.Context) error {
	if x := r.local(ctx); x != nil {
		select { // Sleep through the pieces.
		case <-x.done:
		case <-ctx.Done():
		}
	}
	return r.follow(ctx, journal.Cursor{}, func(*journal.Record, int) (bool, error) { return true, nil })
}

// Stop ends the run, in whichever process it is, and returns once it has ended.
func (r *Run) Stop(ctx context.Context) error {
	for {
		if x := r.local(ctx); x != nil {
			if x.finish(core.Finish{Status: core.StatusStopped}); !x.Log.Outdated() {
				return nil
			}
		}
		run, err := r.row(ctx)
		switch {
		case err != nil:
			return err
		case run.Status != store.Queued && run.Status != store.Running && run.Status != store.Waiting:
			return nil
		case !run.Stop:
			err = r.m.Store.For(ctx).WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.AskToStop(ctx, r.ID) })
		case run.Lapsed || run.Status == store.Waiting:
			err = errors.Join(r.m.takeOver(ctx, run), r.m.awaitRun(ctx, r.ID))
		default:
			err = Sleep(ctx, Poll)
		}
		if err != nil {
			return err
		}
	}
}

// StopAll stops the caller's runs, or the whole tenant's.
func (m *Manager) StopAll(ctx context.Context, wholeTenant bool) error {
	unended, err := m.Store.For(ctx).Unended(ctx, wholeTenant)
	for _, run := range slices.Backward(unended) {
		owner := core.WithCaller(ctx, core.Caller{User: run.User, Tenant: run.Tenant})
		if stopErr := m.handle(run.RunID).Stop(owner); core.CodeOf(stopErr) != core.NotFound {
			err = errors.Join(err, stopErr)
		}
	}
	return err
}

// DeleteThread erases one of the caller's threads, and ends its runs.
func (m *Manager) DeleteThread(ctx context.Context, id string) error {
	conn := m.Store.For(ctx)
	active, err := conn.Ahead(ctx, store.RunID{Thread: id, Pos: math.MaxInt32})
	if err != nil {
		return err
	}
	err = conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		c.Scrub()
		return c.DeleteThread(ctx, id)
	})
	if err != nil {
		return say.Missing(ctx, err, "noThread", id)
	}
	for _, run := range active { // Another process finds out at its next write.
		if x := m.execution(run.RunID); x != nil {
			x.abandon(store.ErrFenced)
		}
	}
	return nil
}
