package kaopu

import (
	"cmp"
	"context"
	"errors"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
)

// A Draft is a write that waits for its owner's decision, for 24 hours. Its ID and Hash
// confirm it, its Content and Summary show it, and its State says where it stands. See [core.Draft].
type Draft = core.Draft

// The usual states of a draft. [core.DraftState] has them all.
const (
	Pending   = core.Pending
	Committed = core.Committed
	Rejected  = core.Rejected
)

// A Receipt proves that a draft was committed, and holds the action's Result. See [core.Receipt].
type Receipt = core.Receipt

// Confirm commits the caller's draft that has this id and hash, and returns its
// receipt. Confirming again returns the same receipt. Otherwise the error is:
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

// Reject declines the caller's draft, and returns it. Nothing is committed.
// Rejecting a draft that can no longer be committed does nothing, and rejecting
// one that has been confirmed is a [Conflict].
func (a *App) Reject(ctx context.Context, draft string) (Draft, error) {
	return a.shown(ctx)(a.engine.Drafts.Reject(ctx, draft))
}

// Submit carries out a person's direct command, such as a form: it drafts and commits at
// once. Within a run, only Agent.Prepare can do so. Outside one, a repeat with the same
// [WithKey] and input has the first one's outcome.
func (a *App) Submit(ctx context.Context, action string, input JSON) (Receipt, error) {
	d, err := a.shown(ctx)(a.engine.Drafts.Submit(ctx, action, input))
	if err != nil {
		return Receipt{}, err
	}
	return *d.Receipt, nil
}

// Draft returns one of the caller's drafts, as it stands.
func (a *App) Draft(ctx context.Context, id string) (Draft, error) {
	row, err := a.engine.Store.For(ctx).Draft(ctx, id)
	return a.shown(ctx)(row.Public(), say.Missing(ctx, err, "noDraft", id))
}

// Drafts lists the caller's drafts in one state, newest first.
func (a *App) Drafts(ctx context.Context, f core.DraftFilter) ([]Draft, error) {
	rows, err := a.engine.Store.For(ctx).Drafts(ctx, f)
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
