package kaopu

import (
	"context"
	"errors"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

var errNotAPerson = Errorf(Forbidden, "only a person decides on a draft: a tool, a step or a model cannot")

// Confirm commits the caller's draft that has this id and hash, and returns its
// receipt. Confirming again returns the same receipt. Otherwise the error is:
//   - [Conflict] for another hash, or a draft that can no longer be committed;
//   - [Stale] if the data has changed, perhaps with a fresh draft;
//   - [Forbidden] or [OverBudget], which leave the draft pending;
//   - [Unsettled] while an outside write is under way or its outcome is unknown;
//   - or what the action returned.
//
// An outside write goes on even if ctx ends.
func (a *App) Confirm(ctx context.Context, draft, hash string) (Receipt, error) {
	if scopeOf(ctx) != nil {
		return Receipt{}, errNotAPerson
	}
	return a.confirm(ctx, draft, hash, false)
}

// Submit carries out a person's direct command, such as a form: it drafts and
// commits at once. Within a run, only Agent.Prepare can do so. Outside one, a
// repeat with the same [WithKey] has the first one's outcome.
func (a *App) Submit(ctx context.Context, action string, input JSON) (_ Receipt, err error) {
	c, err := a.registry.callable(action)
	s := scopeOf(ctx)
	switch {
	case s != nil && !s.direct:
		return Receipt{}, errNotAPerson
	case err != nil:
		return Receipt{}, err
	case c.action == nil:
		return Receipt{}, Errorf(Invalid, "%s is a %s, not an action", action, c.kind)
	}
	defer contain(ctx, action, &err)
	input = orEmpty(input)
	if err := c.admit(ctx, input); err != nil {
		return Receipt{}, err
	}
	if s != nil {
		return s.submit(ctx, c, input)
	}
	key, _ := ctx.Value(requestKey{}).(string)
	key = clip(key, maxKey)
	d, err := a.draftCommand(ctx, c, input, key)
	if key != "" {
		// A repeat may fail to draft, now that the first has changed the data.
		if first, lookupErr := a.conn(ctx).RequestedDraft(ctx, key); !errors.Is(lookupErr, store.ErrNotFound) {
			d, err = first, lookupErr
		}
	}
	switch {
	case err != nil:
		return Receipt{}, err
	case d.Action != action:
		return Receipt{}, Errorf(Invalid, "this idempotency key was used for a different request")
	}
	return a.confirm(ctx, d.ID, d.Hash, true)
}

// draftCommand stores a direct command's draft, unless its key has been used.
func (a *App) draftCommand(ctx context.Context, c *callable, input JSON, key string) (store.Draft, error) {
	content, err := c.action.draft(ctx, input)
	if err != nil {
		return store.Draft{}, err
	}
	d, err := newDraft(ctx, c, content, store.RunID{})
	if err != nil {
		return d, err
	}
	d.Request = key
	return d, a.conn(ctx).WriteJournal(ctx, func(ctx context.Context, c store.Conn) error { return c.AddDraft(ctx, d) })
}

func (s *scope) submit(ctx context.Context, c *callable, input JSON) (Receipt, error) {
	inner := s.enter(ctx, s.nextKey(c.name))
	d, err := scopeOf(inner).propose(inner, c, input, eventSubmitted)
	if err != nil {
		return Receipt{}, err
	}
	receipt, err := s.x.app.confirm(inner, d.ID, d.Hash, true)
	if errors.Is(err, store.ErrUncertain) { // It may have taken effect, so the turn must not say that it failed.
		s.x.journal.interrupt(err)
	}
	if err != nil {
		return receipt, err
	}
	return receipt, s.x.journal.append(record{Event: Event{Type: EventReceipt}, DraftID: d.ID})
}

// confirm commits a draft. A direct command's draft is never left pending.
func (a *App) confirm(ctx context.Context, id, hash string, direct bool) (Receipt, error) {
	if err := a.occupy(); err != nil {
		return Receipt{}, err
	}
	defer a.busy.Done()
	v, err := a.verdictOn(ctx, id)
	if err != nil {
		return Receipt{}, err
	}
	ctx, v.direct = v.ctx, direct
	if v.draft.Hash != hash {
		return Receipt{}, phrases().WrongHash.errorf(ctx, Conflict)
	}
	if draftOf(v.draft).State == Pending {
		if err := v.commit(); err != nil {
			return Receipt{}, v.refuse(err)
		}
	}
	if err := v.awaitOutside(); err != nil {
		return Receipt{}, err
	}
	d := draftOf(v.draft)
	if d.State != Committed {
		return Receipt{}, v.standing()
	}
	return *d.Receipt, nil
}

// commit makes the write and its receipt in one transaction, or else records the
// intent to make an outside write and starts it.
func (v *verdict) commit() error {
	a, c := v.app, v.callable
	if c == nil {
		return phrases().Changed.errorf(v.ctx, Conflict, v.draft.Action)
	}
	if err := c.forbidden(v.ctx); err != nil {
		return err
	}
	outside := c.action.send != nil
	if outside && a.config.Rehearsal != nil {
		return phrases().Rehearsed.errorf(v.ctx, Forbidden, c.name)
	}
	if outside && !a.claimSending(v.draft.ID) {
		return nil
	}
	changed, err := v.change(Pending, func(ctx context.Context, conn store.Conn, d *store.Draft) (err error) {
		if err := a.afford(ctx, conn, *d); err != nil {
			return err
		}
		if err := c.action.verify(inTx(ctx, conn), JSON(d.Content)); err != nil {
			return err
		}
		d.Decided, d.Caller = time.Now().UnixMilli(), string(mustEncode(CallerOf(ctx)))
		if outside {
			d.State, d.Holder, d.Attempts = string(Committing), a.holder, 1
			return conn.Renew(ctx, a.holder, a.config.Lease)
		}
		result, err := c.action.commit(inTx(ctx, conn), Tx{conn: conn}, JSON(d.Content))
		d.State, d.Result = string(Committed), string(result)
		return err
	})
	if outside {
		if changed {
			v.attend(true)
		} else {
			a.releaseSending(v.draft.ID)
		}
	}
	return err
}

func (a *App) afford(ctx context.Context, conn store.Conn, d store.Draft) error {
	if d.Price == 0 {
		return nil
	}
	inRun, inDay, err := conn.Spent(ctx, d.Run, time.Now().Add(-24*time.Hour).UnixMilli())
	switch budget := a.config.Budget; {
	case err != nil:
		return err
	case Money(inRun+d.Price) > budget.PerRun:
		return phrases().OverRunBudget.errorf(ctx, OverBudget, Money(d.Price), max(budget.PerRun, 0))
	case Money(inDay+d.Price) > budget.PerDay:
		return phrases().OverDayBudget.errorf(ctx, OverBudget, Money(d.Price), max(budget.PerDay, 0))
	}
	return nil
}

// refuse fails the draft if cause is final, and returns the error for the caller.
func (v *verdict) refuse(cause error) (err error) {
	defer contain(v.ctx, v.draft.Action, &err)
	refusal := *asError(cause)
	switch refusal.Code {
	case Internal, Unavailable, Forbidden, OverBudget:
		if !v.direct || errors.Is(cause, store.ErrUncertain) {
			return cause
		}
	case Stale:
		if !v.direct && v.callable.action.redraft != nil {
			v.redraft()
		}
	}
	changed, err := v.change(Pending, func(_ context.Context, _ store.Conn, d *store.Draft) error {
		d.State, d.Reason = string(Failed), refusal.Message
		return nil
	})
	if err != nil {
		return errors.Join(cause, err)
	}
	if changed && v.fresh != nil {
		refusal.Draft = new(draftOf(*v.fresh))
	}
	return &refusal
}

// redraft prepares the fresh draft. If there can be none, the refusal stands alone.
func (v *verdict) redraft() {
	if content, err := v.callable.action.redraft(v.ctx, JSON(v.draft.Content)); err == nil {
		if fresh, err := newDraft(v.ctx, v.callable, content, store.ParseRunID(v.draft.Run)); err == nil {
			v.fresh = &fresh
		}
	}
}

// Reject declines the caller's draft, and returns it. Nothing is committed.
// Rejecting a draft that can no longer be committed does nothing, and rejecting
// one that has been confirmed is a [Conflict].
func (a *App) Reject(ctx context.Context, draft string) (Draft, error) {
	if scopeOf(ctx) != nil {
		return Draft{}, errNotAPerson
	}
	v, err := a.verdictOn(ctx, draft)
	if err != nil {
		return Draft{}, err
	}
	_, err = v.change(Pending, func(ctx context.Context, _ store.Conn, d *store.Draft) error {
		d.State, d.Reason = string(Rejected), phrases().Declined.For(ctx)
		if v.callable != nil && v.callable.action.rejected != (Text{}) {
			d.Reason = v.callable.action.rejected.For(ctx)
		}
		return nil
	})
	d := draftOf(v.draft)
	if err == nil && (d.State == Committed || d.State == Committing || d.State == Unknown) {
		err = &Error{Code: Conflict, Message: phrases().Stands[d.State].For(v.ctx), Draft: &d}
	}
	return d, err
}
