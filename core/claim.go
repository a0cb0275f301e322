package core

import "context"

// A Claim is a kind of statement that needs a tool's result or an action's receipt
// behind it. A model's sentence that makes it without that evidence is replaced by
// the true state before anyone sees it.
type Claim struct {
	Name string
	// Made reports whether a sentence makes the claim; see kaopu.Wording.
	Made func(sentence string) bool
	// When optionally limits the claim to some turns, such as those that ask for a list.
	When func(ctx context.Context) bool
	// Backs optionally reports whether e supports this very sentence.
	//
	// Without Backs, a claim that a tool declares is backed by any successful call of
	// that tool in the thread. A claim that something was written is backed by the
	// latest draft's receipt, if that is from this turn or the user asks what was done.
	// And once a tool has returned anything in the thread, a sentence may be a report
	// of it, so only the model's "I have done it" is still checked.
	Backs func(ctx context.Context, sentence string, e Evidence) bool
	// Instead replaces the sentence. If empty, the runtime states how the
	// thread's latest draft stands.
	Instead Text
}

// Evidence is the output of a tool that declares the claim, or the thread's latest
// draft if it is committed. An empty Evidence stands for the notes that code gave the model.
type Evidence struct {
	// Name is the tool's or the action's.
	Name   string
	Output JSON
	Draft  *Draft
	// Earlier reports that it comes from an earlier turn.
	Earlier bool
}
