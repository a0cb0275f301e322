package loop

import (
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

// notDrafted tells of the calls that failed, if a draft has kept the model from doing so. If named, it says
// which each call was. It never says what became of a draft, which only that draft's row can.
func (t *turn) notDrafted(ctx context.Context, named bool) (paragraphs []string, _ error) {
	if !t.draftEndsTurn() {
		return nil, nil
	}
	for _, call := range t.unmended() {
		rows, err := t.draftRows(ctx, t.x.DraftsWithin(call.ID))
		if err != nil {
			return nil, err
		}
		reason, _, _ := strings.Cut(call.Error, "\n") // A second line is advice for the model.
		if call.Code == core.Internal {
			reason = (&core.Error{Code: core.Internal}).For(ctx).Message
		}
		switch {
		case slices.ContainsFunc(rows, hasFailed):
		case len(rows) > 0:
			paragraphs = append(paragraphs, say.Text(ctx, "laterError", reason))
		case named:
			paragraphs = append(paragraphs, say.Text(ctx, "notDone", drafts.Label(call.Name, call.Input), reason))
		default:
			paragraphs = append(paragraphs, say.Text(ctx, "notDrafted", reason))
		}
	}
	return slices.Compact(paragraphs), nil
}

func hasFailed(row store.Draft) bool { return row.State == core.Failed }

// failedDrafts tells of the writes that failed, except one that was asked for again later, or whose reason is in facts.
func failedDrafts(ctx context.Context, rows []store.Draft, facts string) (paragraphs []string) {
	for i, row := range rows {
		again := slices.ContainsFunc(rows[i+1:], func(later store.Draft) bool { return later.Hash == row.Hash })
		if hasFailed(row) && !again && (facts == "" || !strings.Contains(facts, row.Reason)) {
			paragraphs = append(paragraphs, drafts.Standing(ctx, row, drafts.Name(row)))
		}
	}
	return paragraphs
}

// aboutDrafts returns the paragraphs that say where the drafts stand that this turn has made or taken over.
// Unless the agent has worded the facts itself, they also name what was done at once and the calls that failed.
func (t *turn) aboutDrafts(ctx context.Context, facts string) (paragraphs []string, _ error) {
	ids, rounds, factsWorded := t.x.DraftsWithin(""), t.transcript.Rounds, facts != ""
	rulesSpoke := t.offline && len(rounds) > 0 && rounds[len(rounds)-1].Text != ""
	if len(ids) == 0 || rulesSpoke || t.state.Changes().Answer != nil {
		return nil, nil
	}
	rows, err := t.draftRows(ctx, ids)
	if err != nil {
		return nil, err
	}
	failures := failedDrafts(ctx, rows, facts)
	if !factsWorded {
		calls, err := t.notDrafted(ctx, slices.ContainsFunc(rows, store.Draft.MayHaveWritten))
		if err != nil {
			return nil, err
		}
		failures = append(failures, calls...)
	}
	var sentences []string
	pending, committed := 0, 0
	for _, row := range rows {
		var name string // A write that was made at once has no card to show what it was.
		if !factsWorded && row.MayHaveWritten() && (row.Rule != "" || len(rows)+len(failures) > 1) {
			if name = row.Summary; failures != nil {
				name = drafts.Name(row)
			}
		}
		switch {
		case row.State == core.Pending && row.Approver == "":
			pending++
		case row.State != core.Pending && !row.MayHaveWritten():
		case row.State == core.Committed && row.Run != t.x.Start().Run:
			sentences = append(sentences, say.Text(ctx, "alreadyDone"))
		case name != "":
			paragraphs = append(paragraphs, drafts.Standing(ctx, row, name))
		case row.State == core.Committed && row.Rule == "":
			committed++
		default:
			sentences = append(sentences, drafts.Standing(ctx, row, ""))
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
	case factsWorded || t.speaker.spoken || len(sentences)+len(paragraphs)+len(failures) > 0:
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
