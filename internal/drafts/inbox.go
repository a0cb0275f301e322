package drafts

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Find returns a draft that is the caller's own, or theirs to decide by their role.
func (desk *Desk) Find(ctx context.Context, id string) (store.Draft, error) {
	conn := desk.Runs.Store.For(ctx)
	row, err := conn.Draft(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		row, err = conn.DraftToApprove(ctx, id, roleOf(ctx))
	}
	return row, say.Missing(ctx, err, "noDraft", id)
}

// List returns the caller's drafts that f selects or, for an inbox, those that are theirs to decide.
func (desk *Desk) List(ctx context.Context, f core.DraftFilter) ([]store.Draft, error) {
	return desk.Runs.Store.For(ctx).Drafts(ctx, f, roleOf(ctx))
}

func roleOf(ctx context.Context) core.Role { return cmp.Or(core.CallerOf(ctx).Role, core.RoleMember) }

// followUp adds a turn to the thread of a draft that has been decided, if the agent that made the
// draft goes on after decisions and waits for no other of that turn. No process holds the turn
// yet, so it survives a crash just as the decision does, in whose transaction it is stored.
func (d *decision) followUp(ctx context.Context, conn store.Conn, row *store.Draft) (*store.Run, error) {
	if row.Run == "" || d.direct || d.fresh != nil {
		return nil, nil
	}
	made, err := conn.Run(ctx, store.ParseRunID(row.Run))
	if err != nil || core.Kind(made.Kind) != core.KindAgent || !d.desk.GoesOn(made.Name) {
		if errors.Is(err, store.ErrNotFound) { // Its thread has been deleted.
			err = nil
		}
		return nil, err
	}
	siblings, err := conn.ThreadDrafts(ctx, row.Thread, "", 100)
	if err != nil || slices.ContainsFunc(siblings, func(other store.Draft) bool {
		state := other.Public().State
		return other.Run == row.Run && other.ID != row.ID && (state == core.Pending || state == core.Committing)
	}) {
		return nil, err
	}
	start := &core.Start{Kind: core.KindAgent, Name: made.Name, Input: codec.MustEncode(journal.Decision{Draft: row.ID, State: row.State})}
	chunk, err := journal.Encode(store.RunID{}, []journal.Record{{
		Event:  core.Event{Type: core.EventStart, At: journal.Now(), Start: start, Epoch: 1, Seq: 1},
		Origin: &journal.Origin{Caller: core.CallerOf(ctx)}}})
	if err != nil {
		return nil, err
	}
	run, _, err := conn.Admit(ctx, store.NewRun{Thread: row.Thread, Kind: made.Kind, Name: made.Name, Status: store.Queued, First: chunk})
	return &run, err
}

// Decided returns the draft that x follows up, or the zero Draft if x is no such turn.
func Decided(ctx context.Context, x *runs.Execution) (core.Draft, error) {
	if start := x.Start(); start.Kind != core.KindAgent || start.Question != "" {
		return core.Draft{}, nil
	}
	decision, _ := codec.Decode[journal.Decision](x.Start().Input) // It is the runtime's own.
	row, err := x.Conn.Draft(ctx, decision.Draft)
	return row.Public(), err
}
