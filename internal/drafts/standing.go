package drafts

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Standing tells the user where a draft stands. It goes by the stored row alone, so no error of the
// call that made the draft can contradict it. The name may be empty if it is plain which draft is meant.
func Standing(ctx context.Context, row store.Draft, name string) string {
	text := cmp.Or(row.Reason, say.DraftState(ctx, row.State))
	switch committed := row.State == core.Committed; {
	case committed && row.Rule != "" && name != "":
		return say.Text(ctx, "doneByRule", row.Rule, name)
	case committed && row.Rule != "":
		return say.Text(ctx, "approvedByRule", row.Rule)
	case committed && name != "":
		return say.Text(ctx, "doneThis", name)
	case committed:
		return say.Text(ctx, "done")
	case row.State == core.Pending && row.Approver != "":
		text = say.Text(ctx, "awaitsApprover", row.Approver)
	case row.Public().Unsent:
		text = say.Sentences(ctx, []string{text, say.Text(ctx, "canWithdraw")})
	}
	switch {
	case name == "":
		return text
	case row.MayHaveWritten():
		return say.Text(ctx, "underWay", name, text)
	}
	return say.Text(ctx, "notDone", name, text)
}

// Name returns a draft's summary, or else its [Label].
func Name(row store.Draft) string {
	return cmp.Or(row.Summary, Label(row.Action, core.JSON(row.Content)))
}

// Label names a write that has no summary. A model may have chosen its values, so they are shown as code.
func Label(action string, values core.JSON) string {
	return "`" + strings.ReplaceAll(say.Clip(say.OneLine(action+" "+string(values)), 200), "`", "'") + "`"
}

// Inherit returns the ids of the writes that were made or begun by the turns that x replaces, oldest first.
// An edit cannot undo them, so it journals them, and its result tells of them however it ends.
func Inherit(ctx context.Context, x *runs.Execution) (ids []string, _ error) {
	replaced, err := x.ReplacedTurns(ctx)
	if err != nil || replaced == nil {
		return nil, err
	}
	rows, err := x.Conn.ThreadDrafts(ctx, x.Run.Thread, "", math.MaxInt32)
	for _, row := range slices.Backward(rows) {
		if err == nil && row.MayHaveWritten() && slices.Contains(replaced, row.Run) {
			ids = append(ids, row.ID)
			err = x.Log.Append(journal.Record{Event: core.Event{Type: journal.Inherited}, DraftID: row.ID, Repeat: true})
		}
	}
	return ids, err
}
