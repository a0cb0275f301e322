package drafts

import (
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

// followUp adds a turn to the thread of a draft that has been decided, if the agent that made the
// draft goes on after decisions and waits for no other of that turn. No process holds the turn
// yet, so it survives a crash just as the decision does, in whose transaction it is stored.
func (d *decision) followUp(ctx context.Context, conn store.Conn, row *store.Draft) (*store.Run, error) {
	if !row.GoesOn || d.fresh != nil {
		return nil, nil
	}
	made, records, err := turnOf(ctx, conn, *row)
	if err != nil || records == nil {
		return nil, err
	}
	leftOpen := slices.ContainsFunc(records, func(r journal.Record) bool { return r.DraftID == row.ID && r.Type == core.EventDraft })
	if d.direct && !leftOpen { // The turn waits for the outcome, and tells of it.
		return nil, nil
	}
	siblings, err := conn.ThreadDrafts(ctx, row.Thread, "", 100)
	if err != nil || slices.ContainsFunc(siblings, func(other store.Draft) bool {
		// One that has expired is still stored as pending, until Expire comes to it.
		return other.ID != row.ID && other.GoesOn && (other.State == core.Pending || other.State == core.Committing) &&
			(other.Run == made.RunID.String() || calledFor(records, other.ID))
	}) {
		return nil, err
	}
	cause, _ := codec.Decode[journal.Decision](records[0].Start.Input) // A user's turn has none.
	if row.State == core.Expired && cause.State == core.Expired {
		return nil, nil // Else an agent that drafts again would go on for ever, with nobody there.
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

// turnOf returns the turn of the conversation that waits for row, with its records: the turn that
// made it, or else an edit of that turn that has asked for the same write. With none, records is nil.
func turnOf(ctx context.Context, conn store.Conn, row store.Draft) (store.Run, []journal.Record, error) {
	for id := store.ParseRunID(row.Run); ; id.Pos++ {
		run, err := conn.Run(ctx, id)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return run, nil, nil
		case err != nil:
			return run, nil, err
		case run.Replaced || core.Kind(run.Kind) != core.KindAgent:
			continue
		}
		chunks, err := conn.Chunks(ctx, id, 0, 0)
		records, damage := journal.DecodeRun(chunks)
		if err != nil || damage != nil || id.String() != row.Run && !calledFor(records, row.ID) {
			return run, nil, err
		}
		return run, records, nil
	}
}

// calledFor reports whether one of a run's calls has made that draft, or taken it over.
func calledFor(records []journal.Record, draft string) bool {
	return slices.ContainsFunc(records, func(r journal.Record) bool { return r.DraftID == draft && r.Slot != "" })
}

// Expire records that a draft has expired, and has its agent go on. Other drafts expire by the clock alone.
func (desk *Desk) Expire(ctx context.Context, scope store.Scope, id string) error {
	d, err := desk.resume(ctx, scope, id)
	if err != nil {
		return err
	}
	_, err = d.change(core.Expired, func(ctx context.Context, _ store.Conn, row *store.Draft) error {
		row.State, row.Reason = core.Expired, say.DraftState(ctx, core.Expired)
		return nil
	})
	return err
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
