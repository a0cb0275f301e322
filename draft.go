package kaopu

import (
	"cmp"
	"context"
	"errors"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/runs"
)

// A Draft is a write that waits for a decision. Its ID and Hash
// confirm it, its Content and Summary show it, and its State says where it stands. See [core.Draft].
type Draft = core.Draft

// The usual states of a draft. [core.DraftState] has them all.
const (
	Pending   = core.Pending
	Committed = core.Committed
	Rejected  = core.Rejected
)

// An Approval says who decides on a draft: a Role, or a Rule in code, and Within what time. See [core.Approval].
type Approval = core.Approval

// A Receipt proves that a draft was committed, and holds the action's Result. See [core.Receipt].
type Receipt = core.Receipt

// Confirm commits the draft that has this id and hash, if it is the caller's to decide, and
// returns its receipt. Confirming again returns the same receipt. Otherwise the error is:
//   - [Conflict] for another hash, or a draft that can no longer be committed;
//   - [Stale] if the data has changed, perhaps with a fresh draft;
//   - [Forbidden] or [core.OverBudget], which leave the draft pending;
//   - [core.Unsettled] while an outside write is under way or its outcome is unknown;
//   - or what the action returned.
//
// An outside write goes on even if ctx ends.
func (a *App) Confirm(ctx context.Context, draft, hash string) (Receipt, error) {
	d, err := a.shown(ctx)(a.engine.Drafts.Confirm(ctx, draft, hash))
	if err != nil {
		return Receipt{}, err
	}
	return *d.Receipt, nil
}

// Reject declines a draft that the caller asked for or may approve, and returns it. Nothing is committed.
// Rejecting a draft that can no longer be committed does nothing, and rejecting
// one that has been confirmed is a [Conflict].
func (a *App) Reject(ctx context.Context, draft string) (Draft, error) {
	return a.shown(ctx)(a.engine.Drafts.Reject(ctx, draft))
}

// Submit carries out a person's direct command, such as a form: it drafts and commits at
// once. Within a run, only Agent.Prepare can do so. Outside one, a repeat with the same
// [WithKey] and input has the first one's outcome. If someone else must approve, the error
// is [core.Unsettled], with the pending draft.
func (a *App) Submit(ctx context.Context, action string, input JSON) (Receipt, error) {
	d, err := a.shown(ctx)(a.engine.Drafts.Submit(ctx, action, input))
	if err != nil {
		return Receipt{}, err
	}
	return *d.Receipt, nil
}

// Draft returns a draft that the caller asked for or may approve, as it stands.
func (a *App) Draft(ctx context.Context, id string) (Draft, error) {
	row, err := a.engine.Drafts.Find(ctx, id)
	return a.shown(ctx)(row.Public(), err)
}

// Report returns what a committed draft's [Action.Report] says of its result. It returns ""
// for any other draft, and for an action that has no Report or is no longer registered.
func (a *App) Report(ctx context.Context, d Draft) string {
	c, err := a.engine.Drafts.Tools.Find(d.Action)
	if err != nil || d.Receipt == nil || c.Action == nil || c.Action.Report == nil {
		return ""
	}
	return c.Action.Report(ctx, d.Receipt.Result)
}

// Drafts lists the caller's drafts in one state, or their inbox, newest first.
func (a *App) Drafts(ctx context.Context, f core.DraftFilter) ([]Draft, error) {
	rows, err := a.engine.Drafts.List(ctx, f)
	list, show := make([]Draft, len(rows)), a.shown(ctx)
	for i, row := range rows {
		list[i], err = show(row.Public(), err)
	}
	return list, err
}

// shown returns a function that opens the sealed text of a draft and of its error. Within a
// run they stay sealed, since whatever is made from them there will be stored.
func (a *App) shown(ctx context.Context) func(Draft, error) (Draft, error) {
	view := a.engine.Runs.View(context.WithoutCancel(ctx))
	return func(d Draft, err error) (Draft, error) {
		if runs.ScopeOf(ctx) != nil {
			return d, err
		}
		if e, ok := errors.AsType[*Error](err); ok && e.Code != Internal {
			err = view.Error(e).Wrapping(err)
		}
		d, openErr := view.Draft(d)
		return d, cmp.Or(err, openErr)
	}
}
