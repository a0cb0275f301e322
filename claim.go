package kaopu

import (
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/gate"
	"github.com/kaopu-go/kaopu/internal/loop"
)

// A Claim is a kind of statement that needs a tool's result or an action's receipt behind
// it. A model's sentence that makes it without one is replaced by the true state before
// anyone sees it. See [core.Claim].
type Claim = core.Claim

// Evidence is what a claim's Backs function is asked about. See [core.Evidence].
type Evidence = core.Evidence

// Saved is the claim that something was saved, added, sent or deleted. Every
// action backs it, and it is checked for each agent that has an action or a
// skill, or remembers. To narrow it, list a copy with its own Backs in
// [Agent.Claims]: claims are matched by name.
var Saved = loop.Saved

// Wording compiles a list of phrasings into a claim's Made function, which sets
// aside negations, questions, conditions and offers. It panics on a bad list.
func Wording(list string) func(sentence string) bool { return gate.MustCompile(list) }
