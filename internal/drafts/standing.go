package drafts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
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

// mostNamed is how many of the replaced turns' drafts an answer names.
const mostNamed = 10

// AboutRemains returns the paragraphs that tell of what is left of the turns that x replaces, less the writes that x has asked for again.
func AboutRemains(ctx context.Context, x *runs.Execution) (paragraphs []string, _ error) {
	left, err := x.Remains(ctx)
	own := x.DraftsWithin("")
	rows := slices.DeleteFunc(left.Drafts, func(row store.Draft) bool { return slices.Contains(own, row.ID) })
	if slices.ContainsFunc(rows, store.Draft.MayHaveWritten) {
		paragraphs = append(paragraphs, say.Text(ctx, "editUndoesNothing"))
	}
	for _, row := range rows[:min(len(rows), mostNamed)] {
		name, _, _ := strings.Cut(strings.TrimSpace(Name(row)), "\n") // Its card has the rest.
		paragraphs = append(paragraphs, Standing(ctx, row, name))
	}
	if len(rows) > mostNamed {
		paragraphs = append(paragraphs, say.Text(ctx, "moreRemain", len(rows)-mostNamed))
	}
	for _, run := range left.Running {
		paragraphs = append(paragraphs, say.Text(ctx, "stillRunning", run.Name, run.RunID.String()))
	}
	return paragraphs, err
}
