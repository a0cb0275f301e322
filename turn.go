package kaopu

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/runs"
)

// A Turn is what code can see and do in the run that it is part of. It is safe
// for concurrent use, and its changes survive recovery.
type Turn runs.Turn

// TurnOf returns the Turn of ctx. Outside a run it returns an empty one, whose
// changes are lost.
func TurnOf(ctx context.Context) *Turn { return (*Turn)(runs.TurnOf(ctx)) }

func (t *Turn) inner() *runs.Turn { return (*runs.Turn)(t) }

// AgentOf returns the name of the agent that is at work in ctx, or "". Within a child
// agent or after a handoff, that is not the agent that the user asked.
func AgentOf(ctx context.Context) string { return loop.AgentOf(ctx) }

// Question returns the user's message or, for an agent that a workflow has asked, its task.
// Outside an agent's turn it returns "".
func (t *Turn) Question() string { return t.inner().Question() }

// Offline reports whether a rule-based model takes this turn.
func (t *Turn) Offline() bool { return t.inner().Offline() }

// A Call is one call of a tool, action or skill: its Name, Input, and Output or Error. See [core.Call].
type Call = core.Call

// Calls returns the turn's finished calls, the model's and the code's.
func (t *Turn) Calls() []Call { return t.inner().Calls() }

// Drafts returns the thread's latest 20 drafts as they stand, oldest first.
func (t *Turn) Drafts(ctx context.Context) ([]Draft, error) {
	if x := t.inner().Execution(); x != nil {
		return drafts.Latest(ctx, x)
	}
	return nil, nil
}

// Decided returns the draft whose outcome started this turn, for an agent that GoesOn. In
// any other turn it returns the zero Draft.
func (t *Turn) Decided(ctx context.Context) (Draft, error) {
	if x := t.inner().Execution(); x != nil {
		return drafts.Decided(ctx, x)
	}
	return Draft{}, nil
}

// Withdraw supersedes one of the thread's drafts, if it is still pending.
func (t *Turn) Withdraw(ctx context.Context, draft string) error {
	if x := t.inner().Execution(); x != nil {
		return drafts.Withdraw(ctx, x, draft)
	}
	return nil
}

// Note tells the model a fact, for this turn only.
func (t *Turn) Note(fact string) { t.inner().Change(journal.Changes{Notes: []string{fact}}) }

// ShowStatus tells the model how things stand, in parts such as "Basket: empty". Unlike a note, it stays in the
// thread's history, and a later turn sends only the parts that have changed. So give every part in every turn, from
// Prepare, and start each with its subject.
func (t *Turn) ShowStatus(parts ...string) { t.inner().Change(journal.Changes{Status: parts}) }

// The reasons why a turn can fall short of a full answer.
const (
	GapNotCovered  = core.GapNotCovered
	GapUnavailable = core.GapUnavailable
	GapNeedsAnswer = core.GapNeedsAnswer
)

// SetGap says why the answer falls short. The empty gap takes that back.
func (t *Turn) SetGap(gap core.Gap) { t.inner().Change(journal.Changes{Gap: new(string(gap))}) }

// Answer ends the turn in code's own words, once Prepare or the current round of
// tools has returned. The model is not called again.
func (t *Turn) Answer(text string) { t.inner().Change(journal.Changes{Answer: &text}) }

// Card attaches data to the answer, in place of an earlier card of that kind. It
// panics if data has no JSON form.
func (t *Turn) Card(kind string, data any) {
	t.inner().Change(journal.Changes{Cards: []core.Card{{Kind: kind, Data: codec.MustEncode(data)}}})
}

// A Passage is a piece of the user's material that an answer can cite. See [core.Passage].
type Passage = core.Passage

// Retrieved makes passages citable, and returns them with their Ref set. Those
// retrieved in Agent.Prepare are also put in the prompt; a tool puts them in its
// output.
func (t *Turn) Retrieved(passages ...Passage) []Passage { return t.inner().Retrieved(passages) }

// Cite adds a citation of the passage with that Ref, and reports whether the
// quote occurs in it. A passage that is cited twice keeps its first quote.
func (t *Turn) Cite(ref int, quote string) bool { return t.inner().Cite(ref, quote) }

// Citations returns the answer's citations so far.
func (t *Turn) Citations() []core.Citation { return slices.Clone(t.inner().Changes().Citations) }
