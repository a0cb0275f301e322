// Package drafts takes a write from its draft to its receipt: proposing it within a run,
// deciding on it, and committing it once, here or in an outside system.
package drafts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// Life is how long a draft can be confirmed by default, and how long an outside write is tried.
const Life = 24 * time.Hour

// A Desk handles an App's drafts.
type Desk struct {
	Runs   *runs.Manager
	Tools  *tool.Set
	Budget core.Budget
	// GoesOn reports whether the outcome of a draft that is made in ctx starts another turn.
	GoesOn func(ctx context.Context) bool
}

type deskKey struct{}

// Serve returns the context of a run whose drafts desk handles.
func (desk *Desk) Serve(ctx context.Context) context.Context {
	return context.WithValue(ctx, deskKey{}, desk)
}

// newDraft returns the row of a pending draft with that content.
func newDraft(ctx context.Context, c *tool.Callable, content core.JSON, run store.RunID) (store.Draft, error) {
	terms, err := c.Action.Describe(ctx, content)
	if terms.Role != "" && terms.Rule != "" {
		err = fmt.Errorf("action %s: an approval has a Role or a Rule, not both", c.Name)
	}
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%d\n%s", c.Name, c.Action.Version, terms.Price, []byte(content)))
	d := store.Draft{ID: store.NewID(), Thread: run.Thread, Action: c.Name, Version: c.Action.Version,
		Hash: hex.EncodeToString(hash[:16]), Content: string(content), Summary: terms.Summary, Price: int64(terms.Price), Approver: terms.Role, Rule: terms.Rule,
		Caller: string(codec.MustEncode(core.CallerOf(ctx))), Expires: time.Now().Add(cmp.Or(terms.Within, Life)).UnixMilli(), State: core.Pending}
	if run.Thread != "" {
		d.Run = run.String()
	}
	return d, err
}

// Propose makes the draft of an action's call, within the run of ctx. It commits the draft at
// once if a rule approves it, or if the person's own message is a direct command for it.
func Propose(ctx context.Context, c *tool.Callable, input core.JSON) (core.Draft, error) {
	desk, _ := ctx.Value(deskKey{}).(*Desk)
	if desk == nil {
		return core.Draft{}, core.Errorf(core.Invalid, "a draft of %s can be made only within a run: use App.Call", c.Name)
	}
	s := runs.ScopeOf(ctx)
	p := proposal{desk: desk, scope: s, callable: c, input: input, slot: s.Key + "/draft"}
	row, err := p.draft(ctx)
	if err != nil || !s.X.DraftIn(p.slot).AtOnce {
		return row.Public(), err
	}
	return p.commit(ctx, row)
}

// A proposal is one call of an action within a run.
type proposal struct {
	desk     *Desk
	scope    *runs.Scope
	callable *tool.Callable
	input    core.JSON
	slot     string
}

// commit makes a write that is put to nobody.
func (p proposal) commit(ctx context.Context, row store.Draft) (core.Draft, error) {
	x := p.scope.X
	if p.callable.Action.Send != nil { // A process that is closing might not hear the answer.
		if err := x.Manager.BeginFor(ctx); err != nil {
			return core.Draft{}, err
		}
		defer x.Manager.End()
	}
	d, err := p.desk.confirm(ctx, row.ID, row.Hash, true)
	switch {
	case err == nil:
		return d, x.Log.Append(journal.Record{Event: core.Event{Type: core.EventReceipt}, DraftID: row.ID})
	case core.CodeOf(err) == core.Unsettled: // The draft shows that it is under way. Whoever settles it looks for this record.
		return *core.AsError(err).Draft, cmp.Or(x.Log.Append(journal.Record{Event: core.Event{Type: core.EventDraft}, DraftID: row.ID}), x.Log.Sync())
	}
	// The run may say that the write failed only if storage says so too.
	if row, readErr := x.Conn.Draft(ctx, row.ID); ctx.Err() == nil && (readErr != nil || row.MayHaveWritten() || errors.Is(err, store.ErrUncertain)) {
		x.Log.Interrupt(err)
	}
	return d, err
}

// draft returns the call's draft, which it has journaled. If the call has run before, its draft
// stands, unless that is still pending and would now be different.
func (p proposal) draft(ctx context.Context) (store.Draft, error) {
	x := p.scope.X
	earlier, err := p.earlier(ctx)
	if err != nil || earlier.ID != "" && earlier.Public().State != core.Pending {
		return earlier, err
	}
	content, err := p.callable.Action.Draft(ctx, p.input)
	if err != nil {
		return store.Draft{}, err
	}
	d, err := newDraft(ctx, p.callable, content, x.Run.RunID)
	if err != nil || d.Hash == earlier.Hash {
		return earlier, err
	}
	d.Scope, d.RequestHash, d.GoesOn = x.Run.Scope, requestHash(p.input), p.desk.GoesOn(ctx)
	abandoned, repeats, err := p.earlierWrites(ctx, d)
	if err != nil {
		return store.Draft{}, err
	}
	r := journal.Record{Event: core.Event{Type: journal.Submitted}, DraftID: d.ID, Slot: p.slot}
	if i := slices.IndexFunc(abandoned, func(w store.Draft) bool { return w.Hash == d.Hash || w.RequestHash == d.RequestHash }); i >= 0 {
		r.DraftID, r.Repeat = abandoned[i].ID, true
		x.NoteDraft(&r)
		return abandoned[i], x.Log.Append(r)
	}
	// A correction, or a model's slip, must not become a second write by itself.
	if (repeats || len(abandoned) > 0) && !p.scope.Submitting {
		d.Rule, r.Type = "", core.EventDraft
	} else if d.Rule == "" && !p.commanded(ctx, d) {
		r.Type = core.EventDraft
	}
	return d, p.store(d, earlier.ID, r)
}

// earlier returns the draft that this call made when it ran before, or else the zero Draft. A retry
// starts afresh if that draft was to be committed at once and failed, since nothing was written.
func (p proposal) earlier(ctx context.Context) (store.Draft, error) {
	made := p.scope.X.DraftIn(p.slot)
	if made.ID == "" {
		return store.Draft{}, nil
	}
	row, err := p.scope.X.Conn.Draft(ctx, made.ID)
	if err != nil && ctx.Err() == nil { // It may have been written, so the call must not count as failed.
		p.scope.X.Log.Interrupt(err)
	}
	if made.AtOnce && row.State == core.Failed && p.scope.Retrying() {
		return store.Draft{}, nil
	}
	return row, err
}

// commanded reports whether d is the requester's to decide, and they have asked for it in so many words.
func (p proposal) commanded(ctx context.Context, d store.Draft) bool {
	direct := p.callable.Action.Direct
	return d.Approver == "" && (p.scope.Submitting || direct != nil && p.scope.X.Start().Question != "" && direct(ctx, core.JSON(d.Content)))
}

// earlierWrites returns the writes of d's action that were made for this request and then abandoned: by the
// turns that this one replaces and their workflows, or by a child agent that is now asked again. It also reports
// whether d may repeat a write that it cannot take over: one of this turn or, in a workflow that an edit
// has started, one that the replaced turns have made or that their run of the same workflow may yet make.
func (p proposal) earlierWrites(ctx context.Context, d store.Draft) (abandoned []store.Draft, repeats bool, _ error) {
	x, tried := p.scope.X, p.scope.DraftsOfEarlierTries()
	isOther := func(row store.Draft) bool { return row.Action != d.Action || !row.MayHaveWritten() }
	left, err := x.Remains(ctx)
	ofStarter, starterErr := x.RemainsOfStarter(ctx)
	abandoned = slices.DeleteFunc(left.Drafts, isOther)
	repeats = len(slices.DeleteFunc(ofStarter.Drafts, isOther)) > 0 ||
		slices.ContainsFunc(ofStarter.Running, func(run store.Run) bool { return run.Name == x.Run.Name })
	isTurn := x.Start().Kind == core.KindAgent
	if err := cmp.Or(err, starterErr); err != nil || tried == nil && (!isTurn || x.DraftsWithin("") == nil) {
		return abandoned, repeats, err
	}
	rows, err := x.Conn.ThreadDrafts(ctx, x.Run.Thread, "", math.MaxInt32)
	for _, row := range rows {
		switch {
		case isOther(row):
		case slices.Contains(tried, row.ID):
			abandoned = append(abandoned, row)
		case isTurn && row.Run == d.Run && row.RequestHash == d.RequestHash:
			repeats = true
		}
	}
	return abandoned, repeats, err
}

// store commits d with its record r. It supersedes the draft with the id earlier, and those that d revises.
func (p proposal) store(d store.Draft, earlier string, r journal.Record) error {
	x, revises := p.scope.X, p.callable.Action.Replaces
	err := x.Log.Commit(r, core.StatusRunning, x.Conn.Write, func(ctx context.Context, conn store.Conn) error {
		err := supersede(ctx, conn, x.Run.RunID, func(older store.Draft) bool {
			return older.ID == earlier || older.Action == d.Action && revises != nil && revises(core.JSON(d.Content), core.JSON(older.Content))
		})
		if err != nil {
			return err
		}
		return conn.AddDraft(ctx, d)
	})
	if err == nil {
		x.NoteDraft(&r)
	}
	return err
}

// Withdraw supersedes those of the drafts on x's thread that are still pending.
func Withdraw(ctx context.Context, x *runs.Execution, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	return x.Conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		return supersede(ctx, c, x.Run.RunID, func(d store.Draft) bool { return slices.Contains(ids, d.ID) })
	})
}

// supersede notes the run that does it, so that an edit of that turn can take it back.
func supersede(ctx context.Context, c store.Conn, by store.RunID, replaced func(store.Draft) bool) error {
	pending, err := c.ThreadDrafts(ctx, by.Thread, core.Pending, 1000)
	for _, d := range pending {
		if err == nil && replaced(d) {
			d.State, d.Decision = core.Superseded, by.String()
			err = c.UpdateDraft(ctx, d)
		}
	}
	return err
}

// Latest returns the latest 20 drafts on x's thread as they stand, oldest first.
func Latest(ctx context.Context, x *runs.Execution) ([]core.Draft, error) {
	if x.Run.Pos == 1 && x.Start().Kind == core.KindAgent && len(x.DraftsWithin("")) == 0 { // Later runs wait for this turn.
		return nil, nil
	}
	rows, err := x.Conn.ThreadDrafts(ctx, x.Run.Thread, "", 20)
	latest := make([]core.Draft, len(rows))
	for i, row := range rows {
		latest[len(rows)-1-i] = row.Public()
	}
	return latest, err
}

// Brief tells a model plainly what its call of an action has and has not done.
func Brief(_ context.Context, d core.Draft) string {
	switch d.State {
	case core.Pending:
		brief := "Draft awaiting confirmation. Nothing is saved or done until the user confirms it in the app.\n" +
			cmp.Or(d.Summary, string(d.Content))
		if d.Approver != "" {
			brief = fmt.Sprintf("Draft awaiting approval. Nothing is saved or done until someone with the role %q approves it.\n%s", d.Approver, cmp.Or(d.Summary, string(d.Content)))
		}
		if d.Price > 0 {
			brief += "\nPrice: " + d.Price.String()
		}
		return brief
	case core.Committed:
		return "Done, with no need for a confirmation. The result: " + string(d.Receipt.Result)
	case core.Committing, core.Unknown:
		if d.Unsent {
			return "The other system is not taking the write yet, so it has not been made. It will be tried again by itself, so do not make this call again."
		}
		return "The write has been sent, and its outcome is not known yet. It may still take effect, so do not make this call again."
	case core.Failed:
		return "Not done: " + cmp.Or(d.Summary, string(d.Content)) + "\n" + d.Reason
	}
	return ""
}
