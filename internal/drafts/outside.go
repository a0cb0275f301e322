package drafts

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	sendTime = 5 * time.Minute
	// maxSends is how often a write that Lookup shows not to have happened is tried.
	maxSends = 3
	// lookupEvery spaces out the questions about a write of unknown outcome.
	lookupEvery = time.Minute
)

// settleOrUnclaim finishes, in the background, an outside write that this process has
// claimed, if it holds the draft too. Unless unsent, the write may already have happened.
func (d *decision) settleOrUnclaim(holds, unsent bool) {
	manager, own := d.desk.Runs, *d
	if !holds {
		manager.Unclaim(d.draft.ID)
		return
	}
	own.ctx = context.WithoutCancel(d.ctx)
	manager.Go(func() {
		defer manager.Unclaim(own.draft.ID)
		ctx, cancel := context.WithTimeout(own.ctx, sendTime)
		defer cancel()
		defer context.AfterFunc(manager.Life, cancel)()
		state, result, cause := own.send(ctx, unsent)
		if cause != nil {
			manager.Logger.Warn("an outside write did not go through as planned", "draft", own.draft.ID, "state", state, "error", cause)
		}
		// While this process lives nobody else settles the draft, so it keeps trying.
		for manager.Life.Err() == nil {
			err := own.storeOutcome(state, result, cause)
			if err == nil || errors.Is(err, store.ErrFenced) || core.CodeOf(err) == core.NotFound {
				return
			}
			manager.Logger.Warn("the outcome of an outside write could not be stored yet", "draft", own.draft.ID, "error", err)
			_ = runs.Sleep(manager.Life, manager.Lease/10)
		}
	})
}

// send makes the write if it is known not to have happened, and returns the outcome.
func (d *decision) send(ctx context.Context, unsent bool) (state core.DraftState, result core.JSON, cause error) {
	if d.callable == nil {
		return core.Unknown, nil, nil
	}
	action, key, content := d.callable.Action, d.draft.ID, core.JSON(d.draft.Content)
	// The user has been told of an unknown outcome, and may have acted on that.
	told := d.draft.State == core.Unknown
	for sends := d.draft.Attempts; ; sends++ {
		if !unsent {
			if action.Lookup == nil {
				return core.Unknown, nil, cause
			}
			result, err := action.Lookup(ctx, key, content)
			switch {
			case err != nil:
				return core.Unknown, nil, errors.Join(cause, err)
			case result != nil:
				return core.Committed, result, nil
			case told || sends > maxSends:
				return core.Failed, nil, cause
			}
		}
		unsent = false
		if result, cause = action.Send(ctx, key, content); cause == nil {
			return core.Committed, result, nil
		}
		if core.CodeOf(cause) != core.Internal {
			return core.Failed, nil, cause
		}
	}
}

func (d *decision) storeOutcome(state core.DraftState, result core.JSON, cause error) error {
	write := func(record bool) error {
		_, err := d.change(d.draft.State, func(ctx context.Context, conn store.Conn, row *store.Draft) error {
			if row.Holder != d.desk.Runs.Holder {
				return store.ErrFenced
			}
			row.State, row.Holder, row.Result, row.Reason = state, "", string(result), ""
			switch {
			case state == core.Unknown:
				row.Reason = say.Text(ctx, "outcomeUnknown")
			case state == core.Failed && cause != nil:
				row.Reason = core.AsError(cause).For(ctx).Message
			case state == core.Failed:
				row.Reason = say.DraftState(ctx, core.Failed)
			case record:
				return conn.RunApp(ctx, func(ctx context.Context) error {
					return d.callable.Action.Record(ctx, conn, core.JSON(row.Content), result)
				})
			}
			return nil
		})
		return err
	}
	if state == core.Committed && d.callable.Action.Record != nil {
		err := write(true)
		if err == nil {
			return nil
		}
		// The write has happened, so its receipt must not depend on Record.
		d.desk.Runs.Logger.Warn("an outside write could not be recorded", "draft", d.draft.ID, "error", err)
	}
	return write(false)
}

// reconcile takes over an outside write that no process holds.
func (d *decision) reconcile() error {
	manager, seen := d.desk.Runs, d.draft
	hopeless := seen.State == core.Unknown && (d.callable == nil || d.callable.Action.Lookup == nil)
	if seen.Held || hopeless || seen.State != core.Committing && seen.State != core.Unknown || !manager.Claim(seen.ID) {
		return nil
	}
	changed, err := d.change(seen.State, func(ctx context.Context, conn store.Conn, row *store.Draft) error {
		if row.Held {
			return store.ErrFenced
		}
		row.Holder, row.Attempts = manager.Holder, row.Attempts+1
		return conn.Renew(ctx, manager.Holder, manager.Lease)
	})
	if d.settleOrUnclaim(changed, false); errors.Is(err, store.ErrFenced) {
		return nil
	}
	return err
}

// awaitOutside waits while an outside write is under way: here, until it ends;
// in another process, for a second. It first takes over one that was cut off.
func (d *decision) awaitOutside() error {
	manager, patience := d.desk.Runs, time.Now().Add(time.Second)
	if err := d.reconcile(); err != nil {
		return err
	}
	for delay := time.Millisecond; ; delay = min(2*delay, runs.Poll) {
		here := manager.Claimed(d.draft.ID)
		if state := d.draft.State; state != core.Pending && state != core.Committing && state != core.Unknown {
			return nil
		}
		row, err := manager.Store.For(d.ctx).Draft(context.WithoutCancel(d.ctx), d.draft.ID)
		if err != nil {
			return say.Missing(d.ctx, err, "noDraft", d.draft.ID)
		}
		d.draft = row
		if !here && (row.State != core.Committing || time.Now().After(patience)) || runs.Sleep(d.ctx, delay) != nil {
			return nil
		}
	}
}

// Unsettled returns every tenant's outside writes that no process holds, and that are due another look.
func (desk *Desk) Unsettled(ctx context.Context) ([]store.Draft, error) {
	rows, err := desk.Runs.Store.System().Unsettled(ctx, time.Now().Add(-Life).UnixMilli())
	return slices.DeleteFunc(rows, func(row store.Draft) bool {
		c := desk.actionOf(row)
		return row.State == core.Unknown &&
			(c == nil || c.Action.Lookup == nil || time.Since(time.UnixMilli(row.Decided)) < time.Duration(row.Attempts)*lookupEvery)
	}), err
}

// Reconcile settles one of those, for the caller who confirmed it.
func (desk *Desk) Reconcile(ctx context.Context, scope store.Scope, id string) error {
	if desk.Runs.Begin() != nil {
		return nil
	}
	defer desk.Runs.End()
	row, err := desk.Runs.Store.As(scope).Draft(ctx, id)
	if err != nil {
		return err
	}
	caller, err := codec.Decode[core.Caller](row.Caller)
	if err != nil {
		return err
	}
	d, err := desk.decide(core.WithCaller(ctx, caller), id)
	if err != nil {
		return err
	}
	return d.reconcile()
}
