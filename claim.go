package kaopu

import (
	"context"

	"github.com/kaopu-go/kaopu/internal/gate"
)

// A Claim is a kind of statement that only a tool's result or an action's
// receipt can back. A model's sentence that makes it without that evidence is
// replaced by the true state before anyone sees it.
type Claim struct {
	Name string
	// Made reports whether a sentence makes the claim; see [Wording].
	Made func(sentence string) bool
	// When optionally limits the claim to some turns, such as those that ask for a list.
	When func(ctx context.Context) bool
	// Backs optionally narrows the evidence: it reports whether e supports this
	// very sentence. Nil accepts any from this turn, and an earlier turn's receipt
	// only if the user asks what was done.
	Backs func(ctx context.Context, sentence string, e Evidence) bool
	// Instead replaces the sentence. If empty, the runtime states how the
	// thread's latest draft stands.
	Instead Text
}

// Evidence is a tool's output from this turn, or the thread's latest draft if
// it is committed.
type Evidence struct {
	// Name is the tool's or the action's.
	Name   string
	Output JSON
	Draft  *Draft
}

// Saved is the claim that something was saved, added, sent or deleted. Every
// action backs it, and it is checked for each agent that has an action or a
// skill, or remembers. To narrow it, list a copy with its own Backs in
// [Agent.Claims]: claims are matched by name.
var Saved = &Claim{Name: "saved", Made: gate.Saved}

// Wording compiles a list of phrasings into a [Claim.Made] function that sets
// aside negations, questions, conditions and offers. It panics on a bad list.
func Wording(list string) func(sentence string) bool { return gate.MustCompile(list) }
