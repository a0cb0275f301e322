package drafts

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

const (
	sendTime = 5 * time.Minute
	// quickTries is how often a write that certainly did not happen, or its Record, is tried at once.
	quickTries = 3
	// longestBackoff is the longest that it is put off.
	longestBackoff = 5 * time.Minute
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
		o := own.send(ctx, unsent)
		if o.cause != nil {
			manager.Logger.Warn("an outside write did not go through as planned", "draft", own.draft.ID, "state", o.state, "error", o.cause)
		}
		// While this process lives nobody else settles the draft, so it keeps trying.
		for manager.Life.Err() == nil {
			err := own.storeOutcome(o)
			if err == nil || errors.Is(err, store.ErrFenced) || core.CodeOf(err) == core.NotFound {
				return
			}
			manager.Logger.Warn("the outcome of an outside write could not be stored yet", "draft", own.draft.ID, "error", err)
			_ = runs.Sleep(manager.Life, manager.Lease/10)
		}
	})
}

// An outcome is how one round of attempts at an outside write ended. The state Committing puts it off.
type outcome struct {
	state  core.DraftState
	result core.JSON
	cause  error
	// unsent reports that the write is known not to have happened.
	unsent bool
	// doubted reports that one of these attempts was not answered.
	doubted bool
}

// send makes the write if it is known not to have happened.
func (d *decision) send(ctx context.Context, unsent bool) outcome {
	if d.callable == nil {
		return giveUp(outcome{unsent: unsent})
	}
	open := d.desk.Runs.Store.For(ctx).Opener(ctx)
	action, key, content := d.callable.Action, d.draft.ID, open.JSON(core.JSON(d.draft.Content))
	switch {
	case open.Err != nil:
		return outcome{state: core.Committing, cause: open.Err, unsent: unsent}
	case unsent && open.Erased(d.draft.Content): // It is no longer what was confirmed.
		return giveUp(outcome{unsent: true})
	}
	// The user has been told of an unknown outcome, and may have acted on that.
	told := d.draft.State == core.Unknown
	late := told || time.Since(time.UnixMilli(d.draft.Decided)) > Life
	tries := 1
	if d.draft.Attempts == 1 {
		tries = quickTries
	}
	// However it looked before the pause, a try that was not answered may have arrived since.
	o := outcome{state: core.Committing, unsent: unsent && !d.draft.Doubted}
	for ; ; tries-- {
		if !o.unsent {
			if action.Lookup == nil {
				return giveUp(o)
			}
			result, err := action.Lookup(ctx, key, content)
			if result == nil && err == nil && o.cause != nil { // A request that has just timed out may be on its way.
				if tries, err = 0, runs.Sleep(ctx, d.desk.Runs.Lease/10); err == nil {
					result, err = action.Lookup(ctx, key, content)
				}
			}
			if result != nil {
				return outcome{state: core.Committed, result: result}
			}
			o.unsent, o.cause = err == nil, errors.Join(o.cause, err)
		}
		switch {
		case late:
			return giveUp(o)
		case !o.unsent || tries == 0:
			return o
		}
		result, err := action.Send(ctx, key, content)
		switch code := core.CodeOf(err); code {
		case "":
			return outcome{state: core.Committed, result: result}
		case core.Internal, core.TryLater:
			o.unsent, o.cause = code == core.TryLater, err
			o.doubted = o.doubted || !o.unsent
		default:
			return outcome{state: core.Failed, cause: err}
		}
	}
}

// giveUp ends the attempts.
func giveUp(o outcome) outcome {
	if o.state = core.Unknown; o.unsent {
		o.state = core.Failed
	}
	return o
}

// backoff is how long a write is put off after that many rounds: a tenth of a lease at first, and then twice as long each time.
func (d *decision) backoff(rounds int) time.Duration {
	wait := min(d.desk.Runs.Lease/10<<min(rounds-1, 20), longestBackoff)
	return wait + rand.N(wait/4+1)
}

func (d *decision) storeOutcome(o outcome) error {
	write := func(record bool) error {
		_, err := d.change(d.draft.State, func(ctx context.Context, conn store.Conn, row *store.Draft) error {
			if row.Holder != d.desk.Runs.Holder {
				return store.ErrFenced
			}
			row.State, row.Holder, row.Result, row.Reason, row.Retry = o.state, "", string(o.result), "", 0
			row.Doubted = row.Doubted || o.doubted
			switch {
			case o.state == core.Committing:
				row.Reason, row.Unsent, row.Retry = say.Text(ctx, "retrying"), o.unsent, time.Now().Add(d.backoff(row.Attempts)).UnixMilli()
			case o.state == core.Unknown:
				row.Reason = say.Text(ctx, "outcomeUnknown")
			case o.state == core.Failed && o.cause != nil && !o.unsent:
				row.Reason = core.AsError(o.cause).For(ctx).Message
			case o.state == core.Failed:
				row.Reason = say.Text(ctx, "neverSent")
			case record:
				return conn.RunApp(ctx, func(ctx context.Context) error {
					return d.callable.Action.Record(ctx, conn, core.JSON(row.Content), o.result)
				})
			}
			return nil
		})
		return err
	}
	if o.state == core.Committed && d.callable.Action.Record != nil {
		err := write(true)
		for try := 1; err != nil && try < quickTries && runs.Sleep(d.desk.Runs.Life, d.desk.Runs.Lease/100) == nil; try++ {
			err = write(true)
		}
		if err == nil {
			return nil
		}
		// The write has happened, so its receipt must not depend on Record.
		d.desk.Runs.Logger.Warn("an outside write could not be recorded", "draft", d.draft.ID, "error", err)
	}
	return write(false)
}

// canLookUp reports whether the action c, which may be nil, can ask the other system about row.
func canLookUp(c *tool.Callable, row store.Draft) bool {
	return c != nil && c.Action.Lookup != nil && !row.Erased()
}

// reconcile takes over an outside write that no process holds, if its time has come.
func (d *decision) reconcile() error {
	manager, seen := d.desk.Runs, d.draft
	hopeless := seen.State == core.Unknown && !canLookUp(d.callable, seen)
	if seen.Held || hopeless || seen.State != core.Committing && seen.State != core.Unknown || seen.Retry > time.Now().UnixMilli() {
		return nil
	}
	if d.callable == nil { // Another process may have its version.
		if elsewhere, err := d.desk.deployed(d.ctx, seen); elsewhere || err != nil {
			return err
		}
	}
	if !manager.Claim(seen.ID) {
		return nil
	}
	changed, err := d.change(seen.State, func(ctx context.Context, conn store.Conn, row *store.Draft) error {
		if row.Held || row.Attempts != seen.Attempts {
			return store.ErrFenced
		}
		row.Doubted = row.Doubted || !row.Unsent // A try that a crash cut off may still arrive.
		row.Holder, row.Attempts, row.Unsent = manager.Holder, row.Attempts+1, false
		return conn.Renew(ctx, manager.Holder, manager.Lease)
	})
	if d.settleOrUnclaim(changed, seen.Unsent); errors.Is(err, store.ErrFenced) {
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
		if !here && (row.State != core.Committing || !row.Held || time.Now().After(patience)) || runs.Sleep(d.ctx, delay) != nil {
			return nil
		}
	}
}

// Unsettled returns every tenant's outside writes that no process holds, and that are due another look.
func (desk *Desk) Unsettled(ctx context.Context) ([]store.Draft, error) {
	rows, err := desk.Runs.Store.System().Unsettled(ctx, time.Now().Add(-Life).UnixMilli())
	return slices.DeleteFunc(rows, func(row store.Draft) bool {
		return row.State == core.Unknown &&
			(!canLookUp(desk.actionOf(row), row) || time.Since(time.UnixMilli(row.Decided)) < time.Duration(row.Attempts)*lookupEvery)
	}), err
}

// Reconcile settles one of those, for the caller who confirmed it.
func (desk *Desk) Reconcile(ctx context.Context, scope store.Scope, id string) error {
	if desk.Runs.Begin() != nil {
		return nil
	}
	defer desk.Runs.End()
	d, err := desk.resume(ctx, scope, id)
	if err != nil {
		return err
	}
	return d.reconcile()
}
