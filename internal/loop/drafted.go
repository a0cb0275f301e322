package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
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
		o := t.outcomeOf(round)
		for _, call := range o.failed {
			// A later attempt at the same tool stands for this one.
			if !slices.ContainsFunc(failed, func(later *core.Call) bool { return later.Name == call.Name }) {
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
func (t *turn) notDrafted(ctx context.Context) (paragraphs []string) {
	if !t.draftEndsTurn() {
		return nil
	}
	for _, call := range t.unmended() {
		reason, _, _ := strings.Cut(call.Error, "\n") // A second line is advice for the model.
		if call.Code == core.Internal {
			reason = (&core.Error{Code: core.Internal}).For(ctx).Message
		}
		paragraphs = append(paragraphs, say.Text(ctx, "notDrafted", reason))
	}
	return paragraphs
}

// aboutDrafts returns the paragraphs that say where this turn's drafts stand. Unless the agent
// has worded the facts itself, they also tell of a part of the request that failed.
func (t *turn) aboutDrafts(ctx context.Context, factsWorded bool) (paragraphs []string, _ error) {
	ids, rounds := t.x.DraftsWithin(""), t.transcript.Rounds
	rulesSpoke := t.offline && len(rounds) > 0 && rounds[len(rounds)-1].Text != ""
	if len(ids) == 0 || rulesSpoke || t.x.Turn.Changes().Answer != nil {
		return nil, nil
	}
	if !factsWorded {
		paragraphs = t.notDrafted(ctx)
	}
	var sentences []string
	pending, committed := 0, 0
	slices.Sort(ids)
	for _, id := range ids {
		row, err := t.x.Conn.Draft(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case row.State == core.Pending && row.Approver != "":
			sentences = append(sentences, say.Text(ctx, "awaitsApprover", row.Approver))
		case row.State == core.Pending:
			pending++
		case row.State == core.Committed && row.Rule != "":
			sentences = append(sentences, say.Text(ctx, "approvedByRule", row.Rule))
		case row.State == core.Committed:
			committed++
		case row.State == core.Committing || row.State == core.Unknown:
			sentences = append(sentences, say.DraftState(ctx, row.State))
		}
	}
	switch {
	case pending > 0 && committed > 0:
		sentences = append(sentences, partlyDone(ctx, committed, pending))
	case pending > 1:
		sentences = append(sentences, say.Text(ctx, "draftsPending"))
	case pending == 1:
		sentences = append(sentences, say.DraftState(ctx, core.Pending))
	case committed > 0 && sentences != nil && !factsWorded:
		sentences = slices.Insert(sentences, 0, say.Text(ctx, "effects.changed", committed))
	case factsWorded || t.speaker.spoken || sentences != nil:
	case committed > 0:
		sentences = append(sentences, say.Text(ctx, "done"))
	default:
		sentences = append(sentences, say.Text(ctx, "nothingSaved"))
	}
	return append(paragraphs, slices.Compact(sentences)...), nil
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
	decision, _ := codec.Decode[journal.Decision](t.x.Start().Input) // It is the runtime's own.
	row, err := t.x.Conn.Draft(ctx, decision.Draft)
	return fmt.Sprintf("(This is not from the user. The %s draft is now %s: %s\nGo on with their request if anything is left, and tell them how it stands.)",
		row.Action, row.State, cmp.Or(row.Result, row.Reason)), err
}
