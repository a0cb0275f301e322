package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// addStanding adds what remains of a turn that an edit has replaced: its writes, which cannot be taken
// back. It returns the ids of all of the turn's drafts.
func (h *History) addStanding(ctx context.Context, run journal.Past) (drafts []string, _ error) {
	var lines []string
	for _, r := range run.Records {
		if r.DraftID == "" || r.Type == journal.Inherited || slices.Contains(drafts, r.DraftID) {
			continue
		}
		drafts = append(drafts, r.DraftID)
		d, err := h.conn.Draft(ctx, r.DraftID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		if d.MayHaveWritten() {
			lines = append(lines, fmt.Sprintf("- %s is %s: %s", d.Action, d.State, cmp.Or(d.Summary, d.Content)))
		}
	}
	if lines != nil {
		h.addExchange(run.Pos, []core.Message{
			{From: core.FromUser, Text: "(The user has taken back a message here. What was confirmed for it still stands:\n" + strings.Join(lines, "\n") + ")"},
			{From: core.FromAssistant, Text: "(Noted.)"}})
	}
	return drafts, nil
}

// decides reports whether a run records the decision on one of drafts.
func decides(start *core.Start, drafts []string) bool {
	if start.Kind != core.KindDecision || drafts == nil {
		return false
	}
	d, _ := codec.Decode[journal.Decision](start.Input) // It is the runtime's own.
	return slices.Contains(drafts, d.Draft)
}
