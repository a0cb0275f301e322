package runs

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/journal"
)

// A slot names the call that made a draft, so that the call finds its draft when it runs again.

// A SlotDraft is the draft in a slot.
type SlotDraft struct {
	ID string
	// AtOnce marks a draft that is committed without being put to anyone.
	AtOnce bool
}

// DraftIn returns the draft in a slot. Its ID is empty if there is none.
func (x *Execution) DraftIn(slot string) SlotDraft {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.drafts[slot]
}

// NoteDraft remembers the draft of a journaled record that has a Slot.
func (x *Execution) NoteDraft(r *journal.Record) {
	x.mu.Lock()
	defer x.mu.Unlock()
	put(&x.drafts, r.Slot, SlotDraft{r.DraftID, r.Type == journal.Submitted})
}

// MadeAtOnce reports whether the draft with that id was to be committed without being put to anyone.
func (x *Execution) MadeAtOnce(id string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Contains(slices.Collect(maps.Values(x.drafts)), SlotDraft{id, true})
}

// draftsWhere returns the ids of the drafts whose slots match, oldest first.
func (x *Execution) draftsWhere(matches func(slot string) bool) (ids []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for slot, d := range x.drafts {
		if matches(slot) {
			ids = append(ids, d.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// DraftsWithin returns the ids of the drafts made within the scope of that key, oldest first. The empty key is the whole run.
func (x *Execution) DraftsWithin(key string) []string {
	return x.draftsWhere(func(slot string) bool { return key == "" || strings.HasPrefix(slot, key+"/") })
}

// DraftsOfEarlierTries returns, if s is within a child agent that a retried step has asked again,
// the ids of the drafts that the child made when it was asked before.
func (s *Scope) DraftsOfEarlierTries() []string {
	if !s.AskedAgain() {
		return nil
	}
	child, rest, _ := strings.Cut(s.Key, tryMark)
	try, _, _ := strings.Cut(rest, "/")
	return s.X.draftsWhere(func(slot string) bool {
		return strings.HasPrefix(slot, child+"/") || strings.HasPrefix(slot, child+tryMark) && !strings.HasPrefix(slot, child+tryMark+try+"/")
	})
}

// wroteWithin reports whether a draft made within the scope of that key has taken effect, or may have.
func (x *Execution) wroteWithin(ctx context.Context, key string) bool {
	return slices.ContainsFunc(x.DraftsWithin(key), func(id string) bool {
		row, err := x.Conn.Draft(ctx, id)
		return err != nil || row.MayHaveWritten()
	})
}
