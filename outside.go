package kaopu

import (
	"context"
	"errors"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	sendTime = 5 * time.Minute
	// maxSends is how often a write that Lookup shows not to have happened is tried.
	maxSends = 3
	// lookupEvery spaces out the questions about a write of unknown outcome.
	lookupEvery = time.Minute
)

// claimSending reports whether nothing else in this process attends to the draft.
func (a *App) claimSending(draft string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	taken := a.sending[draft]
	a.sending[draft] = true
	return !taken
}

func (a *App) releaseSending(draft string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.sending, draft)
}

// attend settles, in the background, an outside write that this process has
// claimed and holds. Unless unsent, it may already have happened.
func (v *verdict) attend(unsent bool) {
	a, own := v.app, *v
	own.ctx = context.WithoutCancel(v.ctx)
	a.busy.Add(1) // The caller keeps the App occupied meanwhile.
	go func() {
		defer a.busy.Done()
		defer a.releaseSending(own.draft.ID)
		ctx, cancel := context.WithTimeout(own.ctx, sendTime)
		defer cancel()
		defer context.AfterFunc(a.life, cancel)()
		state, result, cause := own.resolve(ctx, unsent)
		// While this process lives nobody else settles the draft, so it keeps trying.
		for a.life.Err() == nil {
			err := own.settle(state, result, cause)
			if err == nil || errors.Is(err, store.ErrFenced) || CodeOf(err) == NotFound {
				return
			}
			a.Logger().Warn("the outcome of an outside write could not be stored yet", "draft", own.draft.ID, "error", err)
			_ = pause(a.life, a.config.Lease/10)
		}
	}()
}

// resolve makes the write if it is known not to have happened, and returns the outcome.
func (v *verdict) resolve(ctx context.Context, unsent bool) (state DraftState, result JSON, cause error) {
	if v.callable == nil {
		return Unknown, nil, nil
	}
	action, key, content := v.callable.action, v.draft.ID, JSON(v.draft.Content)
	// The user has been told of an unknown outcome, and may have acted on that.
	told := DraftState(v.draft.State) == Unknown
	for sends := v.draft.Attempts; ; sends++ {
		if !unsent {
			if action.lookup == nil {
				return Unknown, nil, cause
			}
			result, err := action.lookup(ctx, key, content)
			switch {
			case err != nil:
				return Unknown, nil, errors.Join(cause, err)
			case result != nil:
				return Committed, result, nil
			case told || sends > maxSends:
				return Failed, nil, cause
			}
		}
		unsent = false
		if result, cause = action.send(ctx, key, content); cause == nil {
			return Committed, result, nil
		}
		if CodeOf(cause) != Internal {
			return Failed, nil, cause
		}
	}
}

func (v *verdict) settle(state DraftState, result JSON, cause error) error {
	write := func(record bool) error {
		_, err := v.change(DraftState(v.draft.State), func(ctx context.Context, conn store.Conn, d *store.Draft) error {
			if d.Holder != v.app.holder {
				return store.ErrFenced
			}
			d.State, d.Holder, d.Result, d.Reason = string(state), "", string(result), ""
			switch {
			case state == Unknown:
				d.Reason = phrases().OutcomeUnknown.For(ctx)
			case state == Failed && cause != nil:
				d.Reason = asError(cause).Message
			case state == Failed:
				d.Reason = phrases().Stands[Failed].For(ctx)
			case record:
				return v.callable.action.record(inTx(ctx, conn), Tx{conn: conn}, JSON(d.Content), result)
			}
			return nil
		})
		return err
	}
	if state == Unknown && cause != nil {
		v.app.Logger().Warn("the outcome of an outside write is unknown", "draft", v.draft.ID, "error", cause)
	}
	if state == Committed && v.callable.action.record != nil {
		err := write(true)
		if err == nil {
			return nil
		}
		// The write has happened, so its receipt must not depend on Record.
		v.app.Logger().Warn("an outside write could not be recorded", "draft", v.draft.ID, "error", err)
	}
	return write(false)
}

// reconcile takes over an outside write that nobody attends to.
func (v *verdict) reconcile() error {
	a, seen := v.app, v.draft
	state := DraftState(seen.State)
	hopeless := state == Unknown && (v.callable == nil || v.callable.action.lookup == nil)
	if seen.Held || hopeless || state != Committing && state != Unknown || !a.claimSending(seen.ID) {
		return nil
	}
	changed, err := v.change(state, func(ctx context.Context, conn store.Conn, d *store.Draft) error {
		if d.Held {
			return store.ErrFenced
		}
		d.Holder, d.Attempts = a.holder, d.Attempts+1
		return conn.Renew(ctx, a.holder, a.config.Lease)
	})
	if changed {
		v.attend(false)
	} else {
		a.releaseSending(seen.ID)
	}
	if errors.Is(err, store.ErrFenced) {
		return nil
	}
	return err
}

// awaitOutside waits while an outside write is under way: here, until it ends;
// in another process, for a second. It first takes over one that was cut off.
func (v *verdict) awaitOutside() error {
	a, patience := v.app, time.Now().Add(time.Second)
	if err := v.reconcile(); err != nil {
		return err
	}
	for delay := time.Millisecond; ; delay = min(2*delay, poll) {
		a.mu.Lock()
		here := a.sending[v.draft.ID]
		a.mu.Unlock()
		state := DraftState(v.draft.State)
		if state != Pending && state != Committing && state != Unknown {
			return nil
		}
		d, err := a.conn(v.ctx).Draft(context.WithoutCancel(v.ctx), v.draft.ID)
		if err != nil {
			return missing(v.ctx, err, phrases().NoDraft, v.draft.ID)
		}
		v.draft = d
		if !here && (DraftState(d.State) != Committing || time.Now().After(patience)) || pause(v.ctx, delay) != nil {
			return nil
		}
	}
}

// worthReconciling reports whether an unsettled outside write is due another look.
func (a *App) worthReconciling(d store.Draft) bool {
	if DraftState(d.State) != Unknown {
		return true
	}
	c := a.actionOf(d)
	return c != nil && c.action.lookup != nil && time.Since(time.UnixMilli(d.Decided)) >= time.Duration(d.Attempts)*lookupEvery
}

// reconcileDraft attends to an outside write, for the caller who confirmed it.
func (a *App) reconcileDraft(ctx context.Context, scope store.Scope, id string) error {
	if a.occupy() != nil {
		return nil
	}
	defer a.busy.Done()
	d, err := a.store.As(scope).Draft(ctx, id)
	if err != nil {
		return err
	}
	caller, err := decode[Caller](d.Caller)
	if err != nil {
		return err
	}
	v, err := a.verdictOn(WithCaller(ctx, caller), id)
	if err != nil {
		return err
	}
	return v.reconcile()
}
