package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// This file is the first line of defence against false claims: code, and not the model,
// speaks about a draft. It reads no wording, so it holds in any language.

// mayDraft reports whether any of a reply's calls is of an action or a skill.
func (t *turn) mayDraft(calls []core.ToolCall) bool {
	return slices.ContainsFunc(calls, func(call core.ToolCall) bool {
		c := t.agent.tool(call.Name)
		return c != nil && c.Kind != core.KindTool
	})
}

// An outcome is what came of the calls of one round.
type outcome struct {
	drafted bool
	// more reports that the model said with a call that the message asks for more.
	more   bool
	failed []*core.Call
	// wrote reports that a failed call has made a write, which a second attempt would repeat.
	wrote bool
}

func (t *turn) outcomeOf(round int) (o outcome) {
	for i, call := range t.transcript.Rounds[round].Calls {
		key := t.transcript.CallKey(round, i)
		c, _ := t.Tools.Find(call.Name) // The round may be that of an agent that has handed over.
		_, more := inputOf(c, call.Arguments)
		o.more = o.more || more
		switch result := t.transcript.Result(key); {
		case result == nil:
		case result.Call.Code != "":
			o.failed = append(o.failed, result.Call)
			o.drafted, o.wrote = o.drafted || result.Wrote, o.wrote || result.Wrote
		case t.transcript.Drafted(key):
			o.drafted = true
		}
	}
	return o
}

// draftEndsTurn reports whether a model has made a draft without asking to go on. Rules
// are code, and a structured answer is for a program, so both of those always go on.
func (t *turn) draftEndsTurn() bool {
	if t.offline || t.request.Schema != nil {
		return false
	}
	for round := len(t.transcript.Rounds) - 1; round >= 0; round-- {
		if o := t.outcomeOf(round); o.drafted {
			return !o.more
		}
	}
	return false
}

// roundIsSettled reports whether a round made a draft, and left no call to mend.
func (t *turn) roundIsSettled(round int) bool {
	o := t.outcomeOf(round)
	return o.wrote || o.drafted && len(o.failed) == 0
}

// unmended returns the calls that failed in or after the last round that drafted.
func (t *turn) unmended() (failed []*core.Call) {
	for round := len(t.transcript.Rounds) - 1; round >= 0; round-- {
		o, laterRounds := t.outcomeOf(round), slices.Clip(failed)
		for _, call := range o.failed {
			// A later attempt at the same tool stands for this one.
			if !slices.ContainsFunc(laterRounds, func(later *core.Call) bool { return later.Name == call.Name }) {
				failed = append(failed, call)
			}
		}
		if o.drafted {
			break
		}
	}
	return failed
}

// notDrafted tells of the parts of the request that failed, if a draft has kept the model from doing so.
// If named, it says which each part was.
func (t *turn) notDrafted(ctx context.Context, named bool) (paragraphs []string) {
	if !t.draftEndsTurn() {
		return nil
	}
	for _, call := range t.unmended() {
		reason, _, _ := strings.Cut(call.Error, "\n") // A second line is advice for the model.
		if call.Code == core.Internal {
			reason = (&core.Error{Code: core.Internal}).For(ctx).Message
		}
		if named {
			paragraphs = append(paragraphs, say.Text(ctx, "notDone", t.nameOfCall(ctx, call), reason))
		} else {
			paragraphs = append(paragraphs, say.Text(ctx, "notDrafted", reason))
		}
	}
	return slices.Compact(paragraphs)
}

// nameOfCall words a failed call by the summary of its draft, if it got as far as one.
func (t *turn) nameOfCall(ctx context.Context, call *core.Call) string {
	for _, id := range t.x.DraftsWithin(call.ID) {
		if row, err := t.x.Conn.Draft(ctx, id); err == nil && row.Summary != "" {
			return row.Summary
		}
	}
	return label(call.Name, call.Input)
}

// label names a write that has no summary. A model may have chosen its values, so they are shown as code.
func label(action string, values core.JSON) string {
	return "`" + strings.ReplaceAll(say.Clip(say.OneLine(action+" "+string(values)), 200), "`", "'") + "`"
}

// aboutDrafts returns the paragraphs that say where this turn's drafts stand. Unless the agent
// has worded the facts itself, they also name what was done at once and what failed.
func (t *turn) aboutDrafts(ctx context.Context, factsWorded bool) (paragraphs []string, _ error) {
	ids, rounds := t.x.DraftsWithin(""), t.transcript.Rounds
	rulesSpoke := t.offline && len(rounds) > 0 && rounds[len(rounds)-1].Text != ""
	if len(ids) == 0 || rulesSpoke || t.state.Changes().Answer != nil {
		return nil, nil
	}
	rows, err := t.draftRows(ctx, ids)
	if err != nil {
		return nil, err
	}
	var failures, sentences []string
	if !factsWorded {
		failures = t.notDrafted(ctx, slices.ContainsFunc(rows, store.Draft.MayHaveWritten))
	}
	pending, committed := 0, 0
	for _, row := range rows {
		var name string // A write that was made at once has no card to show what it was.
		if !factsWorded && (row.Rule != "" || len(rows)+len(failures) > 1) {
			if name = row.Summary; name == "" && failures != nil {
				name = label(row.Action, core.JSON(row.Content))
			}
		}
		switch {
		case row.State == core.Pending && row.Approver != "":
			sentences = append(sentences, say.Text(ctx, "awaitsApprover", row.Approver))
		case row.State == core.Pending:
			pending++
		case row.State == core.Committing || row.State == core.Unknown:
			sentences = append(sentences, cmp.Or(row.Reason, say.DraftState(ctx, row.State)))
		case row.State != core.Committed:
		case row.Run != t.x.Start().Run:
			sentences = append(sentences, say.Text(ctx, "alreadyDone"))
		case row.Rule != "" && name != "":
			paragraphs = append(paragraphs, say.Text(ctx, "doneByRule", row.Rule, name))
		case row.Rule != "":
			sentences = append(sentences, say.Text(ctx, "approvedByRule", row.Rule))
		case name != "":
			paragraphs = append(paragraphs, say.Text(ctx, "doneThis", name))
		default:
			committed++
		}
	}
	switch {
	case pending > 0 && committed > 0:
		sentences = append(sentences, partlyDone(ctx, committed, pending))
	case pending > 0 && paragraphs != nil:
		sentences = append(sentences, say.Text(ctx, "effects.awaiting", pending))
	case pending > 1:
		sentences = append(sentences, say.Text(ctx, "draftsPending"))
	case pending == 1:
		sentences = append(sentences, say.DraftState(ctx, core.Pending))
	case committed > 0 && len(sentences)+len(paragraphs) > 0 && !factsWorded:
		sentences = slices.Insert(sentences, 0, say.Text(ctx, "effects.changed", committed))
	case factsWorded || t.speaker.spoken || len(sentences)+len(paragraphs) > 0:
	case committed > 0:
		sentences = append(sentences, say.Text(ctx, "done"))
	default:
		sentences = append(sentences, say.Text(ctx, "nothingSaved"))
	}
	return slices.Concat(paragraphs, failures, slices.Compact(sentences)), nil
}

func (t *turn) draftRows(ctx context.Context, ids []string) (rows []store.Draft, err error) {
	rows = make([]store.Draft, len(ids))
	for i, id := range ids {
		if rows[i], err = t.x.Conn.Draft(ctx, id); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// partlyDone says that some of a turn's writes are made, and that others are only drafts, or came to nothing.
func partlyDone(ctx context.Context, committed, pending int) string {
	rest := say.Text(ctx, "otherHasNoReceipt")
	if pending > 0 {
		rest = say.Text(ctx, "effects.awaiting", pending)
	}
	return say.Sentences(ctx, []string{say.Text(ctx, "effects.changed", committed), rest})
}

// afterDecision returns what a model is asked in a turn that goes on after a decision.
func (t *turn) afterDecision(ctx context.Context) (string, error) {
	d, err := drafts.Decided(ctx, t.x)
	if d.Receipt != nil {
		d.Reason = string(d.Receipt.Result)
	}
	return fmt.Sprintf("(This is not from the user. The %s draft is now %s: %s\nGo on with their request if anything is left, and tell them how it stands.)",
		d.Action, d.State, d.Reason), err
}
