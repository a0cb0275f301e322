package drafts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A decision moves one draft from state to state, and records each outcome as a run
// on the draft's thread.
type decision struct {
	desk *Desk
	// ctx has the requester, on whose behalf the write is made. By default they keep the
	// language, the zone and the clock that the draft was made with.
	ctx context.Context
	// approver is who decides, if the requester does not.
	approver *core.Caller
	// draft is the row as it was last read or written.
	draft store.Draft
	// callable is nil if the action has changed or gone.
	callable *tool.Callable
	// direct marks a person's direct command.
	direct bool
	// fresh is a draft that replaces a stale one. It is stored with the next outcome.
	fresh *store.Draft
}

func (desk *Desk) decide(ctx context.Context, id string) (*decision, error) {
	row, err := desk.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	drafter, err := codec.Decode[core.Caller](row.Caller)
	if err != nil {
		return nil, err
	}
	d, caller := &decision{desk: desk, draft: row, callable: desk.actionOf(row)}, core.CallerOf(ctx)
	if caller.User != row.User {
		d.approver, caller = new(caller), drafter
	}
	caller.Language, caller.Zone = cmp.Or(caller.Language, drafter.Language), cmp.Or(caller.Zone, drafter.Zone)
	if caller.Clock.IsZero() {
		caller.Clock = drafter.Clock
	}
	d.ctx = core.WithCaller(ctx, caller)
	return d, nil
}

// resume returns the decision on a draft for background work, which acts for the caller that the draft stores.
func (desk *Desk) resume(ctx context.Context, scope store.Scope, id string) (*decision, error) {
	row, err := desk.Runs.Store.As(scope).Draft(ctx, id)
	if err != nil {
		return nil, err
	}
	caller, err := codec.Decode[core.Caller](row.Caller)
	if err != nil {
		return nil, err
	}
	return desk.decide(core.WithCaller(ctx, caller), id)
}

// asDecider returns ctx with whoever decides as its caller.
func (d *decision) asDecider(ctx context.Context) context.Context {
	if d.approver == nil {
		return ctx
	}
	return core.WithCaller(ctx, *d.approver)
}

func (d *decision) approverID() string {
	if d.approver == nil {
		return ""
	}
	return d.approver.User
}

// ActionCode returns the name by which other processes know a version of an action's content.
func ActionCode(name string, version int) string {
	return store.CodeName(name, "draft "+strconv.Itoa(version))
}

// deployed reports whether a working process has the version of the action that made row.
func (desk *Desk) deployed(ctx context.Context, row store.Draft) (bool, error) {
	return desk.Runs.Store.System().Deployed(ctx, ActionCode(row.Action, row.Version))
}

// actionOf returns the action that made row, or nil if it has changed or gone.
func (desk *Desk) actionOf(row store.Draft) *tool.Callable {
	if c, err := desk.Tools.Find(row.Action); err == nil && c.Action != nil && c.Action.Version == row.Version {
		return c
	}
	return nil
}

// change reads the draft again in a transaction and, if it is in the state from,
// stores what fn makes of it.
func (d *decision) change(from core.DraftState, fn func(context.Context, store.Conn, *store.Draft) error) (changed bool, err error) {
	id, manager := d.draft.ID, d.desk.Runs
	// The transaction may outlive its deadline, so it has variables of its own.
	var row store.Draft
	var applied bool
	var run []journal.Record
	var next *store.Run
	err = manager.Store.For(d.ctx).Write(d.ctx, func(ctx context.Context, conn store.Conn) (err error) {
		if row, err = conn.Draft(ctx, id); err != nil || row.Public().State != from {
			return err
		}
		was := row.State
		if err := fn(ctx, conn, &row); err != nil {
			return err
		}
		if row.State != was && row.State != core.Committing {
			if run, err = d.record(ctx, conn, &row); err != nil {
				return err
			}
			if next, err = d.followUp(ctx, conn, &row); err != nil {
				return err
			}
		}
		applied = true
		return conn.UpdateDraft(ctx, row)
	})
	if err != nil {
		return false, say.Missing(d.ctx, err, "noDraft", id)
	}
	d.draft = row
	if run != nil {
		manager.Observe(d.ctx, run)
	}
	if applied && row.State != core.Committing {
		manager.Resume(context.WithoutCancel(d.ctx), id)
	}
	if next != nil {
		_ = manager.TakeOver(context.WithoutCancel(d.ctx), *next) // Failing that, background work finds it.
	}
	return applied, nil
}

// record adds the run that tells of row's new state, and returns it. A direct command within a turn
// is told of by that turn. A write that has outlived its thread moves to the thread of that run.
func (d *decision) record(ctx context.Context, conn store.Conn, row *store.Draft) ([]journal.Record, error) {
	var outlived bool
	if row.Thread != "" {
		_, err := conn.Thread(ctx, row.Thread)
		if outlived = errors.Is(err, store.ErrNotFound); outlived {
			row.Thread, row.Run = "", ""
		} else if err != nil {
			return nil, err
		}
	}
	if d.direct && row.Run != "" {
		row.Decision = row.Run
		return nil, nil
	}
	var name string
	if outlived { // No conversation is left to show what it was.
		name = Name(*row)
	}
	start := &core.Start{Kind: core.KindDecision, Name: row.Action, Input: codec.MustEncode(journal.Decision{Draft: row.ID, State: row.State})}
	records := []journal.Record{{Event: core.Event{Type: core.EventStart, Start: start}, Origin: &journal.Origin{Caller: core.CallerOf(ctx)}}}
	switch {
	case row.State == core.Committed:
		records = append(records, journal.Record{Event: core.Event{Type: core.EventReceipt}, DraftID: row.ID}, journal.TextRecord(Standing(ctx, *row, name)))
	case d.fresh != nil:
		records = append(records, journal.TextRecord(row.Reason+"\n\n"+say.Text(ctx, "redrafted")),
			journal.Record{Event: core.Event{Type: core.EventDraft}, DraftID: d.fresh.ID})
		if err := conn.AddDraft(ctx, *d.fresh); err != nil {
			return nil, err
		}
	default:
		records = append(records, journal.TextRecord(Standing(ctx, *row, name)))
	}
	records = append(records, journal.Record{Event: core.Event{Type: core.EventFinish, Finish: &core.Finish{Status: core.StatusFinished}}})
	for i := range records {
		records[i].Epoch, records[i].Seq, records[i].At = 1, i+1, journal.Now()
	}
	chunk, err := journal.Encode(store.RunID{}, slices.Clone(records))
	if err != nil {
		return nil, err
	}
	n := store.NewRun{Thread: row.Thread, Kind: string(core.KindDecision), Name: row.Action, Status: string(core.StatusFinished), First: chunk}
	run, _, err := conn.Admit(ctx, n)
	row.Decision = run.RunID.String()
	start.Run, start.Thread = row.Decision, run.Thread
	if outlived && err == nil {
		row.Thread, err = run.Thread, conn.MoveDraft(ctx, row.ID, run.Thread)
	}
	return records, err
}

// whyNoReceipt returns the error for a draft that is not committed.
func whyNoReceipt(ctx context.Context, draft core.Draft) error {
	e := &core.Error{Code: core.Conflict, Message: say.DraftState(ctx, draft.State), Draft: &draft}
	switch draft.State {
	case core.Pending:
		if draft.Approver != "" {
			e.Code, e.Message = core.Unsettled, say.Text(ctx, "awaitsApprover", draft.Approver)
		}
	case core.Committing:
		e.Code, e.Message = core.Unsettled, cmp.Or(draft.Reason, e.Message)
	case core.Unknown:
		e.Code, e.Message = core.Unsettled, draft.Reason
	case core.Failed:
		e.Message = strings.TrimSpace(e.Message + " " + draft.Reason)
	}
	return e
}
