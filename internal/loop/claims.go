package loop

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/gate"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// This file is the last line of defence against false claims: a check of the model's
// wording. It must never alter a true statement of what a tool returned, so where it
// cannot tell, the sentence passes, and the result's effects say what really happened.

// check returns the true state if sentence makes claims that nothing backs.
func (t *turn) check(ctx context.Context, sentence string) (instead string, withhold bool) {
	var truths []string
	for _, claim := range t.agent.claims {
		if !claim.Made(sentence) || claim.When != nil && !claim.When(ctx) || t.mayReport(ctx, claim, sentence) {
			continue
		}
		receipt, truth := t.receiptFor(ctx, claim)
		if slices.ContainsFunc(append(t.outputsFor(claim), receipt...), func(e core.Evidence) bool {
			return claim.Backs == nil || claim.Backs(ctx, sentence, e)
		}) {
			continue
		}
		if claim.Instead != (core.Text{}) {
			truth = claim.Instead.For(ctx)
		}
		truths = append(truths, truth)
		t.speaker.withheld(claim.Name, sentence)
	}
	return say.Sentences(ctx, slices.Compact(truths)), truths != nil
}

// results yields each finished call in the thread's history and in this turn, with its transcript.
// It leaves out instructions, and the answers of child agents but not their calls.
func (t *turn) results() iter.Seq2[*journal.Transcript, *journal.Record] {
	return func(yield func(*journal.Transcript, *journal.Record) bool) {
		for _, transcript := range append(slices.Clip(t.history.Transcripts), &t.transcript) {
			for _, r := range transcript.Results {
				if c, err := t.Tools.Find(r.Call.Name); err == nil && (c.Relays || c.Instructs) {
					continue
				}
				if !yield(transcript, r) {
					return
				}
			}
		}
	}
}

// mayReport reports whether a sentence that sounds like a claim to have written something
// may only be a report of what the thread has looked up, as "Your order was cancelled" is.
func (t *turn) mayReport(ctx context.Context, claim *core.Claim, sentence string) bool {
	declaredByTool := slices.ContainsFunc(t.agent.tools, func(o offer) bool {
		return o.Kind != core.KindAction && !o.Relays && slices.Contains(tool.ClaimNames(o.Claims), claim.Name)
	})
	switch {
	case gate.Repeats(sentence, t.lookedUp(), claim.Made):
		return true
	case claim.Backs != nil || declaredByTool:
		return false
	case claim.Name == Saved.Name && t.startedWorkflow():
		return true
	case gate.SpeaksOfOwnAct(sentence) || t.mayTakeForConsent(ctx):
		return false
	case gate.Restates(sentence, t.told(claim)):
		return true
	}
	if t.history.Summarized() || len(t.state.Citable()) > 0 {
		return true
	}
	for transcript, r := range t.results() {
		if r.Call.Code == "" && !transcript.Drafted(r.Call.ID) || r.Call.Code != "" && claim.Made(r.Call.Error) {
			return true
		}
	}
	return false
}

// lookedUp returns the texts that the thread's calls have returned, and its passages. A draft is left out, since its
// words may be the model's own.
func (t *turn) lookedUp() (texts []string) {
	for transcript, r := range t.results() {
		if r.Call.Code == "" && !transcript.Drafted(r.Call.ID) {
			texts = append(texts, r.Brief)
			_, _ = codec.MapStrings(r.Call.Output, func(_, value string) string { // An output is valid JSON.
				texts = append(texts, value)
				return value
			})
		}
	}
	for _, p := range t.state.Citable() {
		texts = append(texts, p.Text)
	}
	return texts
}

// told returns the facts that the agent's own code has given the model: its notes, its status, and the sentences of its
// instructions that themselves state what claim covers. An order, such as "Never say that it was saved", states nothing.
func (t *turn) told(claim *core.Claim) []string {
	changes := t.state.Changes()
	stated := slices.DeleteFunc(gate.Statements(t.agent.Instructions), func(s string) bool { return !claim.Made(s) || gate.Scripts(s) })
	return append(stated, gate.Statements(slices.Concat(changes.Notes, changes.Status)...)...)
}

// startedWorkflow reports whether a call has started a workflow, which may do anything: in this turn, if that has no
// draft, or in an earlier one, if the user asks what was done.
func (t *turn) startedWorkflow() bool {
	if t.state.Changes().Started {
		return len(t.x.DraftsWithin(t.state.Key())) == 0
	}
	return t.history.Started && gate.AsksWhatWasDone(t.request.Question)
}

// mayTakeForConsent reports whether a draft is pending, and the model answers a message that
// is no question, such as "yes, go ahead", without having looked anything up.
func (t *turn) mayTakeForConsent(ctx context.Context) bool {
	if len(t.transcript.Results) > 0 || strings.ContainsAny(t.request.Question, "?？") {
		return false
	}
	all, _ := drafts.Latest(ctx, t.x) // With none, the sentence passes.
	return len(all) > 0 && all[len(all)-1].State == core.Pending
}

// outputsFor returns the outputs of the tools that declare claim. If code has put notes in
// front of the model, an empty Evidence lets Backs check the sentence against those facts.
func (t *turn) outputsFor(claim *core.Claim) (evidence []core.Evidence) {
	for transcript, r := range t.results() {
		if slices.Contains(r.Backs, claim.Name) {
			evidence = append(evidence, core.Evidence{Name: r.Call.Name, Output: r.Call.Output, Earlier: transcript != &t.transcript})
		}
	}
	if claim.Backs != nil && len(t.state.Changes().Notes)+len(t.state.Changes().Status) > 0 {
		evidence = append(evidence, core.Evidence{})
	}
	return evidence
}

// draftsInQuestion returns the drafts that a claim would be about: this turn's, or else the one that it goes on
// after, or else those of the latest turn that made any. In that last case earlier is set.
func (t *turn) draftsInQuestion(ctx context.Context) (list []core.Draft, earlier bool, _ error) {
	if rows, err := t.draftRows(ctx, t.x.DraftsWithin(t.state.Key())); len(rows) > 0 || err != nil {
		for _, row := range rows {
			list = append(list, row.Public())
		}
		return list, false, err
	}
	if decided, err := drafts.Decided(ctx, t.x); decided.ID != "" || err != nil {
		return []core.Draft{decided}, false, err
	}
	all, err := drafts.Latest(ctx, t.x)
	for _, d := range all {
		if d.Run == all[len(all)-1].Run {
			list = append(list, d)
		}
	}
	return list, true, err
}

// receiptFor returns the receipts that may back claim, and says how the drafts in question stand. There
// are none unless all of those drafts are committed, and no write of this turn was refused.
func (t *turn) receiptFor(ctx context.Context, claim *core.Claim) (evidence []core.Evidence, truth string) {
	list, earlier, err := t.draftsInQuestion(ctx)
	if err != nil {
		return nil, say.DraftState(ctx, core.Unknown)
	}
	if len(list) == 0 {
		return nil, say.Text(ctx, "nothingSaved")
	}
	states, last := map[core.DraftState]int{}, core.Superseded
	for _, d := range list {
		if d.State != core.Superseded {
			states[d.State]++
			last = d.State
		}
	}
	refused := slices.ContainsFunc(t.transcript.Results, func(r *journal.Record) bool { // A write came to nothing in this turn.
		c := t.agent.tool(r.Call.Name)
		return r.Call.Code != "" && (c == nil || c.Kind != core.KindTool)
	})
	switch truth = say.DraftState(ctx, last); {
	case states[core.Committed] == 0:
		return nil, truth
	case len(states) > 1 || refused && !earlier:
		return nil, partlyDone(ctx, states[core.Committed], states[core.Pending])
	// An earlier turn's receipt says nothing of a new request, and only Backs can tell the two apart.
	case refused || earlier && claim.Backs == nil && !gate.AsksWhatWasDone(t.request.Question):
		return nil, truth
	}
	for _, d := range list {
		c, err := t.Tools.Find(d.Action)
		if err == nil && d.Receipt != nil && (claim.Name == Saved.Name || slices.Contains(tool.ClaimNames(c.Claims), claim.Name)) {
			evidence = append(evidence, core.Evidence{Name: d.Action, Output: d.Receipt.Result, Draft: &d, Earlier: earlier})
		}
	}
	return evidence, truth
}

// returnedByTool reports whether text occurs in the output of one of the thread's calls.
func (t *turn) returnedByTool(text string) bool {
	for _, r := range t.results() {
		if bytes.Contains(r.Call.Output, []byte(text)) {
			return true
		}
	}
	return false
}
