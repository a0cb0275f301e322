package kaopu

import (
	"cmp"
	"context"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// A verdict moves one draft from state to state, and records each outcome as a
// decision run on the draft's thread.
type verdict struct {
	app *App
	// ctx has the deciding caller, who by default keeps the language, the zone
	// and the clock that the draft was made with.
	ctx context.Context
	// draft is the row as it was last read or written.
	draft store.Draft
	// callable is nil if the action has changed or gone.
	callable *callable
	// direct marks a person's direct command.
	direct bool
	// fresh is stored with the next outcome.
	fresh *store.Draft
}

// decision is the input of a decision run.
type decision struct {
	Draft string     `json:"draft"`
	State DraftState `json:"state"`
}

func (a *App) verdictOn(ctx context.Context, id string) (*verdict, error) {
	d, err := a.conn(ctx).Draft(ctx, id)
	if err != nil {
		return nil, missing(ctx, err, phrases().NoDraft, id)
	}
	drafter, err := decode[Caller](d.Caller)
	if err != nil {
		return nil, err
	}
	caller := CallerOf(ctx)
	caller.Language, caller.Zone = cmp.Or(caller.Language, drafter.Language), cmp.Or(caller.Zone, drafter.Zone)
	if caller.Clock.IsZero() {
		caller.Clock = drafter.Clock
	}
	return &verdict{app: a, ctx: WithCaller(ctx, caller), draft: d, callable: a.actionOf(d)}, nil
}

// actionOf returns the action that made d, or nil if it has changed or gone.
func (a *App) actionOf(d store.Draft) *callable {
	if c, err := a.registry.callable(d.Action); err == nil && c.action != nil && c.action.version == d.Version {
		return c
	}
	return nil
}

// change reads the draft again in a transaction and, if it is in the state from,
// stores what fn makes of it.
func (v *verdict) change(from DraftState, fn func(context.Context, store.Conn, *store.Draft) error) (changed bool, err error) {
	id := v.draft.ID
	// The transaction may outlive its deadline, so it has variables of its own.
	var d store.Draft
	var applied bool
	var run []record
	err = v.app.conn(v.ctx).Write(v.ctx, func(ctx context.Context, conn store.Conn) (err error) {
		if d, err = conn.Draft(ctx, id); err != nil || draftOf(d).State != from {
			return err
		}
		if err := fn(ctx, conn, &d); err != nil {
			return err
		}
		if state := DraftState(d.State); state != from && state != Committing {
			if run, err = v.record(ctx, conn, &d); err != nil {
				return err
			}
		}
		applied = true
		return conn.UpdateDraft(ctx, d)
	})
	if err != nil {
		return false, missing(v.ctx, err, phrases().NoDraft, id)
	}
	v.draft = d
	if run != nil {
		v.app.observe(v.ctx, run)
		v.app.resume(context.WithoutCancel(v.ctx), id)
	}
	return applied, nil
}

// record adds the decision run that tells of d's new state, and returns it. A
// direct command within a turn is told of by that turn.
func (v *verdict) record(ctx context.Context, conn store.Conn, d *store.Draft) ([]record, error) {
	if v.direct && d.Run != "" {
		d.Decision = d.Run
		return nil, nil
	}
	start := &Start{Kind: KindDecision, Name: d.Action, Input: mustEncode(decision{d.ID, DraftState(d.State)})}
	records := []record{{Event: Event{Type: EventStart, Start: start}, Origin: &origin{Caller: CallerOf(ctx)}}}
	switch {
	case DraftState(d.State) == Committed:
		records = append(records, record{Event: Event{Type: EventReceipt}, DraftID: d.ID}, textRecord(phrases().Done.For(ctx)))
	case v.fresh != nil:
		records = append(records, textRecord(d.Reason+"\n\n"+phrases().Redrafted.For(ctx)), record{Event: Event{Type: EventDraft}, DraftID: v.fresh.ID})
		if err := conn.AddDraft(ctx, *v.fresh); err != nil {
			return nil, err
		}
	default:
		records = append(records, textRecord(d.Reason))
	}
	records = append(records, record{Event: Event{Type: EventFinish, Finish: &Finish{Status: StatusFinished}}})
	for i := range records {
		records[i].epoch, records[i].seq, records[i].At = 1, i+1, now()
	}
	chunk, err := chunkOf(store.RunID{}, records)
	if err != nil {
		return nil, err
	}
	n := store.NewRun{Thread: d.Thread, Kind: string(KindDecision), Name: d.Action, Status: string(StatusFinished), First: chunk}
	if _, err := conn.Thread(ctx, d.Thread); err != nil { // A form has no thread, and one may have been deleted.
		n.Thread = ""
	}
	run, _, err := conn.Admit(ctx, n)
	d.Decision = run.RunID.String()
	start.Run, start.Thread = d.Decision, run.Thread
	return records, err
}

// standing returns the error that says why the draft has no receipt.
func (v *verdict) standing() error {
	d := draftOf(v.draft)
	e := &Error{Code: Conflict, Message: phrases().Stands[d.State].For(v.ctx), Draft: &d}
	switch d.State {
	case Committing:
		e.Code = Unsettled
	case Unknown:
		e.Code, e.Message = Unsettled, d.Reason
	case Failed:
		e.Message = strings.TrimSpace(e.Message + " " + d.Reason)
	}
	return e
}
