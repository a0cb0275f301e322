package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// mostListed is how many of a replaced turn's drafts the model is told of.
const mostListed = 20

// addStanding adds what remains of a turn that an edit has replaced. It returns the ids of all of the turn's drafts.
func (h *History) addStanding(ctx context.Context, run journal.Past) (drafts []string, _ error) {
	left, err := h.conn.RemainsOf(ctx, store.RunID{Thread: h.run.Thread, Pos: run.Pos})
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, d := range left.Drafts[:min(len(left.Drafts), mostListed)] {
		lines = append(lines, fmt.Sprintf("- %s is %s: %s", d.Action, d.State, cmp.Or(d.Summary, d.Content)))
	}
	if more := len(left.Drafts) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("- %d more like these", more))
	}
	for _, started := range left.Running {
		start, err := journal.StartOf(ctx, h.conn, started.RunID)
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("- the workflow %s is still running, until the user stops it in the app: %s", started.Name, h.open.JSON(start.Input)))
	}
	if lines != nil {
		h.addExchange(run.Pos, []core.Message{
			{From: core.FromUser, Text: "(The user has taken back a message here. What was done or started for it still stands:\n" + strings.Join(lines, "\n") + ")"},
			{From: core.FromAssistant, Text: "(Noted.)"}})
	}
	for _, r := range run.Records {
		if r.DraftID != "" {
			drafts = append(drafts, r.DraftID)
		}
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
