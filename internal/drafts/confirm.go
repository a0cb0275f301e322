package drafts

import (
	"context"
	"errors"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// recheckTime is how long an action's Recheck may take.
const recheckTime = 30 * time.Second

// Confirm commits the draft that has this id and hash, and returns it with its
// receipt. Confirming again returns the same.
func (desk *Desk) Confirm(ctx context.Context, id, hash string) (core.Draft, error) {
	if runs.ScopeOf(ctx) != nil {
		return core.Draft{}, ErrNotAPerson
	}
	return desk.confirm(ctx, id, hash, false)
}

// confirm commits a draft. A direct command's draft is never left pending.
func (desk *Desk) confirm(ctx context.Context, id, hash string, direct bool) (core.Draft, error) {
	if runs.ScopeOf(ctx) == nil { // A run keeps the process open by itself.
		if err := desk.Runs.Begin(); err != nil {
			return core.Draft{}, err
		}
		defer desk.Runs.End()
	}
	d, err := desk.decide(ctx, id)
	if err != nil {
		return core.Draft{}, err
	}
	if d.direct = direct; d.draft.Hash != hash {
		return core.Draft{}, say.Error(d.asDecider(d.ctx), core.Conflict, "wrongHash")
	}
	if d.draft.Public().State == core.Pending {
		if err := d.mayConfirm(); err != nil {
			return core.Draft{}, err
		}
		if err := d.commit(); err != nil {
			if err = d.refuse(err); err != nil {
				return core.Draft{}, err
			}
		}
	}
	if err := d.awaitOutside(); err != nil {
		return core.Draft{}, err
	}
	if d.draft.State != core.Committed {
		return core.Draft{}, whyNoReceipt(d.asDecider(d.ctx), d.draft.Public())
	}
	return d.draft.Public(), nil
}

// mayConfirm returns an error if the draft is not the caller's to confirm, or if that would be
// in vain for now. The draft then stays pending.
func (d *decision) mayConfirm() error {
	if d.draft.Approver != "" && d.approver == nil {
		return say.Error(d.ctx, core.Forbidden, "needsApprover", d.draft.Approver)
	}
	obstacle, err := d.desk.Runs.ObstacleNow(d.ctx, d.draft.ID)
	if err == nil && obstacle == "" && d.callable == nil {
		var elsewhere bool
		if elsewhere, err = d.desk.deployed(d.ctx, d.draft); elsewhere {
			obstacle = say.Text(d.ctx, "otherVersion")
		}
	}
	if err == nil && obstacle != "" {
		return &core.Error{Code: core.Unavailable, Message: obstacle}
	}
	return err
}

// commit makes the write and its receipt in one transaction, or else records the
// intent to make an outside write and starts it.
func (d *decision) commit() error {
	c, manager := d.callable, d.desk.Runs
	if c == nil {
		return say.Error(d.ctx, core.Conflict, "changed", d.draft.Action)
	}
	if err := c.Authorize(d.ctx); err != nil {
		return err
	}
	outside := c.Action.Send != nil
	if outside && manager.DryRun != nil {
		return say.Error(d.ctx, core.Forbidden, "dryRun", c.Name)
	}
	if err := d.recheck(); err != nil {
		return err
	}
	if outside && !manager.Claim(d.draft.ID) {
		return nil
	}
	changed, err := d.change(core.Pending, func(ctx context.Context, conn store.Conn, row *store.Draft) error {
		if err := d.desk.afford(ctx, conn, *row); err != nil {
			return err
		}
		var result core.JSON
		err := conn.RunApp(ctx, func(ctx context.Context) (err error) {
			if err = store.Guard(d.asDecider(ctx)); err == nil {
				err = c.Action.Verify(ctx, core.JSON(row.Content))
			}
			if err == nil && !outside {
				result, err = c.Action.Commit(ctx, conn, core.JSON(row.Content))
			}
			return err
		})
		row.State, row.Result, row.Decider = core.Committed, string(result), d.approverID()
		row.Decided, row.Caller = time.Now().UnixMilli(), string(codec.MustEncode(core.CallerOf(ctx)))
		if err != nil || !outside {
			return err
		}
		row.State, row.Holder, row.Attempts = core.Committing, manager.Holder, 1
		return conn.Renew(ctx, manager.Holder, manager.Lease)
	})
	if outside {
		d.settleOrUnclaim(changed, true)
	}
	return err
}

// recheck lets the action ask another system, before the transaction begins.
func (d *decision) recheck() error {
	if d.callable.Action.Recheck == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(d.ctx, recheckTime)
	defer cancel()
	return d.callable.Action.Recheck(ctx, core.JSON(d.draft.Content))
}

func (desk *Desk) afford(ctx context.Context, conn store.Conn, d store.Draft) error {
	if d.Price == 0 {
		return nil
	}
	inRun, inDay, err := conn.Spent(ctx, d.Run, time.Now().Add(-24*time.Hour).UnixMilli())
	switch budget := desk.Budget; {
	case err != nil:
		return err
	case core.Money(inRun+d.Price) > budget.PerRun:
		return say.Error(ctx, core.OverBudget, "overRunBudget", core.Money(d.Price), max(budget.PerRun, 0))
	case core.Money(inDay+d.Price) > budget.PerDay:
		return say.Error(ctx, core.OverBudget, "overDayBudget", core.Money(d.Price), max(budget.PerDay, 0))
	}
	return nil
}

// refuse fails the draft if cause is final, and returns the error for the caller. It returns
// nil if another confirmation has meanwhile gone through, which may be the very cause.
func (d *decision) refuse(cause error) (err error) {
	defer fault.Contain(d.ctx, d.draft.Action, &err)
	refusal := *core.AsError(cause)
	switch refusal.Code {
	case core.Internal, core.Unavailable, core.Forbidden, core.OverBudget:
		if !d.direct || errors.Is(cause, store.ErrUncertain) {
			return cause
		}
	case core.Stale:
		if !d.direct && d.callable != nil && d.callable.Action.Redraft != nil {
			d.redraft()
		}
	}
	changed, err := d.change(core.Pending, func(ctx context.Context, _ store.Conn, row *store.Draft) error {
		row.State, row.Reason = core.Failed, refusal.For(ctx).Message
		return nil
	})
	switch {
	case err != nil:
		return errors.Join(cause, err)
	case d.draft.State == core.Committed || d.draft.State == core.Committing:
		return nil
	case changed && d.fresh != nil:
		refusal.Draft = new(d.fresh.Public())
	}
	return &refusal
}

// redraft prepares the fresh draft. If there can be none, the refusal stands alone.
func (d *decision) redraft() {
	if content, err := d.callable.Action.Redraft(d.ctx, core.JSON(d.draft.Content)); err == nil {
		if fresh, err := newDraft(d.ctx, d.callable, content, store.ParseRunID(d.draft.Run)); err == nil {
			fresh.Rule, fresh.GoesOn, d.fresh = "", d.draft.GoesOn, &fresh // The person who confirmed the old one confirms this too.
		}
	}
}

// Reject declines a draft, and returns it. Rejecting a draft that can no longer be committed
// does nothing. Rejecting one that has been confirmed is a Conflict, unless it is an outside
// write that waits for another try and is known not to have happened.
func (desk *Desk) Reject(ctx context.Context, id string) (core.Draft, error) {
	if runs.ScopeOf(ctx) != nil {
		return core.Draft{}, ErrNotAPerson
	}
	d, err := desk.decide(ctx, id)
	if err != nil {
		return core.Draft{}, err
	}
	from := core.Pending
	if d.draft.State == core.Committing && d.draft.Unsent {
		from = core.Committing
	}
	_, err = d.change(from, func(ctx context.Context, _ store.Conn, row *store.Draft) error {
		if from == core.Committing && !row.Unsent { // The next try has begun.
			return nil
		}
		row.State, row.Reason, row.Decider = core.Rejected, say.Text(ctx, "declined"), d.approverID()
		if d.callable != nil && d.callable.Action.Rejected != (core.Text{}) {
			row.Reason = d.callable.Action.Rejected.For(ctx)
		}
		return nil
	})
	draft := d.draft.Public()
	if err == nil && d.draft.MayHaveWritten() {
		err = &core.Error{Code: core.Conflict, Message: say.DraftState(d.asDecider(d.ctx), draft.State), Draft: &draft}
	}
	return draft, err
}
