package kaopu

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// draftLife is how long a draft can be confirmed.
const draftLife = 24 * time.Hour

// newDraft returns the row of a pending draft with that content.
func newDraft(ctx context.Context, c *callable, content JSON, run store.RunID) (store.Draft, error) {
	summary, price, err := c.action.describe(ctx, content)
	hash := sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%d\n%s", c.name, c.action.version, price, []byte(content)))
	d := store.Draft{ID: store.NewID(), Thread: run.Thread, Action: c.name, Version: c.action.version,
		Hash: hex.EncodeToString(hash[:16]), Content: string(content), Summary: summary, Price: int64(price),
		Caller: string(mustEncode(CallerOf(ctx))), Expires: time.Now().Add(draftLife).UnixMilli(), State: string(Pending)}
	if run.Thread != "" {
		d.Run = run.String()
	}
	return d, err
}

func draftOf(d store.Draft) Draft {
	draft := Draft{ID: d.ID, Hash: d.Hash, Action: d.Action, Content: JSON(d.Content), State: DraftState(d.State), Summary: d.Summary,
		Price: Money(d.Price), Reason: d.Reason, Run: d.Run, Thread: d.Thread, Expires: time.UnixMilli(d.Expires).UTC()}
	if draft.State == Pending && !time.Now().Before(draft.Expires) {
		draft.State = Expired
	}
	if draft.State == Committed {
		draft.Receipt = &Receipt{ID: "r" + d.ID, Draft: d.ID, Run: d.Decision, Action: d.Action,
			At: time.UnixMilli(d.Decided).UTC(), Result: JSON(d.Result)}
	}
	return draft
}

func draftsOf(rows []store.Draft, err error) ([]Draft, error) {
	drafts := make([]Draft, len(rows))
	for i, row := range rows {
		drafts[i] = draftOf(row)
	}
	return drafts, err
}

// Wording returns all that a person must read before they decide, in Markdown: the
// summary or else the content, and any price.
func (d Draft) Wording(ctx context.Context) string {
	text := cmp.Or(d.Summary, d.Action+" "+string(d.Content))
	if d.Price > 0 {
		text += "\n\n" + phrases().Price.with(ctx, d.Price)
	}
	return text
}

// briefDraft tells a model plainly that nothing has happened yet.
func briefDraft(_ context.Context, d Draft) string {
	if d.State != Pending {
		return ""
	}
	brief := "Draft awaiting confirmation. Nothing is saved or done until the user confirms it with the app's own control.\n" +
		cmp.Or(d.Summary, string(d.Content))
	if d.Price > 0 {
		brief += "\nPrice: " + d.Price.String()
	}
	return brief
}

// Draft returns one of the caller's drafts, as it stands.
func (a *App) Draft(ctx context.Context, id string) (Draft, error) {
	d, err := a.conn(ctx).Draft(ctx, id)
	if err != nil {
		return Draft{}, missing(ctx, err, phrases().NoDraft, id)
	}
	return draftOf(d), nil
}

// Drafts returns the caller's latest drafts in a state other than Expired,
// newest first.
func (a *App) Drafts(ctx context.Context, state DraftState, limit int) ([]Draft, error) {
	var expiresAfter int64
	if state == Pending {
		expiresAfter = time.Now().UnixMilli()
	}
	_, limit = Page{Limit: limit}.bounds()
	return draftsOf(a.conn(ctx).Drafts(ctx, string(state), expiresAfter, limit))
}

// Committed returns the caller's committed drafts, each with its receipt, newest
// first. If after is a draft's id, the list goes on from there.
func (a *App) Committed(ctx context.Context, after string, limit int) ([]Draft, error) {
	_, limit = Page{Limit: limit}.bounds()
	return draftsOf(a.conn(ctx).Committed(ctx, after, limit))
}

// Drafts returns the thread's latest 20 drafts as they stand, oldest first.
func (t *Turn) Drafts(ctx context.Context) ([]Draft, error) {
	if t.x == nil {
		return nil, nil
	}
	drafts, err := draftsOf(t.x.journal.conn.ThreadDrafts(ctx, t.x.run.Thread, "", 20))
	slices.Reverse(drafts)
	return drafts, err
}

// Withdraw supersedes one of the thread's drafts, if it is still pending.
func (t *Turn) Withdraw(ctx context.Context, draft string) error {
	if t.x == nil {
		return nil
	}
	return t.x.journal.conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		return supersede(ctx, c, t.x.run.Thread, func(d store.Draft) bool { return d.ID == draft })
	})
}

// withdrawDrafts withdraws the drafts that were made within s.
func (s *scope) withdrawDrafts(ctx context.Context) (err error) {
	if s == nil {
		return nil
	}
	var drafts []string
	s.x.mu.Lock()
	for slot, draft := range s.x.slots {
		if s.key == "" || strings.HasPrefix(slot, s.key+"/") {
			drafts = append(drafts, draft)
		}
	}
	s.x.mu.Unlock()
	for _, draft := range drafts {
		err = errors.Join(err, s.x.turn.Withdraw(ctx, draft))
	}
	return err
}

func supersede(ctx context.Context, c store.Conn, thread string, replaced func(store.Draft) bool) error {
	pending, err := c.ThreadDrafts(ctx, thread, string(Pending), 1000)
	for _, d := range pending {
		if err == nil && replaced(d) {
			d.State = string(Superseded)
			err = c.UpdateDraft(ctx, d)
		}
	}
	return err
}

// propose makes the draft of the call that s is, and journals it as an event of
// that type. If the call has run before, its draft stands, unless it is still
// pending and would now be different.
func (s *scope) propose(ctx context.Context, c *callable, input JSON, as EventType) (Draft, error) {
	x, slot := s.x, s.key+"/draft"
	x.mu.Lock()
	earlierID := x.slots[slot]
	x.mu.Unlock()
	var earlier Draft
	if earlierID != "" {
		var err error
		if earlier, err = x.app.Draft(ctx, earlierID); err != nil || earlier.State != Pending {
			return earlier, err
		}
	}
	content, err := c.action.draft(ctx, input)
	if err != nil {
		return Draft{}, err
	}
	d, err := newDraft(ctx, c, content, x.run.RunID)
	if err != nil || d.Hash == earlier.Hash {
		return earlier, err
	}
	r := record{Event: Event{Type: as}, DraftID: d.ID, Slot: slot}
	err = x.journal.commit(r, StatusRunning, x.journal.conn.Write, func(ctx context.Context, conn store.Conn) error {
		err := supersede(ctx, conn, d.Thread, func(older store.Draft) bool {
			return older.ID == earlierID ||
				older.Action == d.Action && c.action.replaces != nil && c.action.replaces(content, JSON(older.Content))
		})
		if err != nil {
			return err
		}
		return conn.AddDraft(ctx, d)
	})
	if err != nil {
		return Draft{}, err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	put(&x.slots, slot, d.ID)
	return draftOf(d), nil
}
