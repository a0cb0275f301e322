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
	// GoesOn reports whether the agent of that name takes another turn after a decision.
	GoesOn func(agent string) bool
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
// once if a rule approves it, or if it is the requester's to decide and its content isDirect:
// if the person's own message is a direct command for it.
func Propose(ctx context.Context, c *tool.Callable, input core.JSON, isDirect func(content core.JSON) bool) (core.Draft, error) {
	desk, _ := ctx.Value(deskKey{}).(*Desk)
	if desk == nil {
		return core.Draft{}, core.Errorf(core.Invalid, "a draft of %s can be made only within a run: use App.Call", c.Name)
	}
	s := runs.ScopeOf(ctx)
	done, err := mayRepeat(ctx, s.X, c.Name, input)
	if err != nil {
		return core.Draft{}, err
	}
	// A correction, or a model's slip, must not become a second write by itself.
	ask := len(done) > 0 && !s.Submitting
	commanded := func(row store.Draft) bool { return row.Approver == "" && !ask && isDirect(core.JSON(row.Content)) }
	row, err := propose(ctx, c, input, commanded, func(d *store.Draft) {
		d.RequestHash = requestHash(input)
		same := func(other store.Draft) bool {
			return other.Run != d.Run && (other.Hash == d.Hash || other.RequestHash == d.RequestHash)
		}
		if i := slices.IndexFunc(done, same); i >= 0 {
			*d = done[i]
		} else if ask {
			d.Rule = ""
		}
	})
	committedHere := row.State == core.Committed && row.Decision == row.Run // Before a crash.
	if err != nil || row.Rule == "" && !committedHere && !commanded(row) {
		return row.Public(), err
	}
	log := &s.X.Log
	d, err := desk.confirm(ctx, row.ID, row.Hash, true)
	switch {
	case errors.Is(err, store.ErrUncertain): // It may have taken effect, so the run must not say that it failed.
		log.Interrupt(err)
		return d, err
	case core.CodeOf(err) == core.Unsettled: // The draft shows that it is under way.
		return *core.AsError(err).Draft, nil
	case err != nil:
		return d, err
	}
	return d, log.Append(journal.Record{Event: core.Event{Type: core.EventReceipt}, DraftID: d.ID})
}

// mayRepeat returns the writes that a call of an action in an agent's turn might repeat: those of
// the turns that it replaces, and its own with the same input.
func mayRepeat(ctx context.Context, x *runs.Execution, action string, input core.JSON) (done []store.Draft, _ error) {
	if start := x.Start(); start.Kind != core.KindAgent || start.Replaces == "" && len(x.DraftsWithin("")) == 0 {
		return nil, nil
	}
	rows, err := x.Conn.ThreadDrafts(ctx, x.Run.Thread, "", 100)
	for _, row := range rows {
		if row.Action != action || !row.MayHaveWritten() {
			continue
		}
		run, err := x.Conn.Run(ctx, store.ParseRunID(row.Run))
		if err != nil {
			return nil, err
		}
		if run.Replaced && x.Start().Replaces != "" || run.RunID == x.Run.RunID && row.RequestHash == requestHash(input) {
			done = append(done, row)
		}
	}
	return done, err
}

// propose makes and journals the draft of the call that ctx is in. If the call has run
// before, its draft stands, unless it is still pending and would now be different. Of a
// draft that is commanded, listeners get only the receipt. amend may change a new draft, or
// put a stored one in its place.
func propose(ctx context.Context, c *tool.Callable, input core.JSON, commanded func(store.Draft) bool, amend func(*store.Draft)) (earlier store.Draft, err error) {
	s := runs.ScopeOf(ctx)
	x, slot := s.X, s.Key+"/draft"
	if id := x.DraftIn(slot); id != "" {
		if earlier, err = x.Conn.Draft(ctx, id); err != nil || earlier.Public().State != core.Pending {
			return earlier, err
		}
	}
	content, err := c.Action.Draft(ctx, input)
	if err != nil {
		return store.Draft{}, err
	}
	d, err := newDraft(ctx, c, content, x.Run.RunID)
	if err != nil || d.Hash == earlier.Hash {
		return earlier, err
	}
	amend(&d)
	r := journal.Record{Event: core.Event{Type: core.EventDraft}, DraftID: d.ID, Slot: slot}
	if d.State != core.Pending {
		x.NoteDraft(slot, d.ID)
		return d, x.Log.Append(r)
	}
	if commanded(d) {
		r.Type = journal.Submitted
	}
	err = x.Log.Commit(r, core.StatusRunning, x.Conn.Write, func(ctx context.Context, conn store.Conn) error {
		err := supersede(ctx, conn, d.Thread, func(older store.Draft) bool {
			return older.ID == earlier.ID ||
				older.Action == d.Action && c.Action.Replaces != nil && c.Action.Replaces(content, core.JSON(older.Content))
		})
		if err != nil {
			return err
		}
		return conn.AddDraft(ctx, d)
	})
	if err != nil {
		return store.Draft{}, err
	}
	x.NoteDraft(slot, d.ID)
	d.Scope = x.Run.Scope
	return d, nil
}

// Withdraw supersedes those of the drafts on x's thread that are still pending.
func Withdraw(ctx context.Context, x *runs.Execution, ids ...string) error {
	return x.Conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		return supersede(ctx, c, x.Run.Thread, func(d store.Draft) bool { return slices.Contains(ids, d.ID) })
	})
}

func supersede(ctx context.Context, c store.Conn, thread string, replaced func(store.Draft) bool) error {
	pending, err := c.ThreadDrafts(ctx, thread, core.Pending, 1000)
	for _, d := range pending {
		if err == nil && replaced(d) {
			d.State = core.Superseded
			err = c.UpdateDraft(ctx, d)
		}
	}
	return err
}

// Latest returns the latest 20 drafts on x's thread as they stand, oldest first.
func Latest(ctx context.Context, x *runs.Execution) ([]core.Draft, error) {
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
		return "The write has been sent, and its outcome is not known yet. It may still take effect, so do not make this call again."
	}
	return ""
}
