package kaopu

import (
	"cmp"
	"context"
	"time"
)

// An Agent converses and chooses. Business rules belong in its tools.
type Agent struct {
	Name        string
	Title       Text
	Description string
	// Starters are example requests, shown in an empty conversation.
	Starters []Text
	// Instructions open every prompt. Keep them constant, for provider caches.
	Instructions string
	// Tools are the tools, actions and skills that the model may call.
	// Registering the agent registers them.
	Tools []Callable
	// Claims are checked as well as those that Tools declare and [Saved]. List
	// here the claims of actions that the agent reaches only through a skill,
	// or that are not configured.
	Claims []*Claim
	// Remembers puts the caller's preferences in the context, and offers the
	// tools that list, remember, edit and forget them.
	Remembers bool
	// Model picks a model role for the caller. Nil means DefaultModel.
	Model func(Caller) ModelRole
	// Offline answers when the App has no model.
	Offline Model
	Limits  Limits

	// Prepare runs before the model, on the user's own words. Through [TurnOf]
	// it can set constraints and state, add notes and passages, or answer
	// outright. It can call tools, and carry out a direct command with
	// [Action.Do]. After a crash it runs again from the same state.
	Prepare func(ctx context.Context) error
	// Conclude runs after the model's last word, and is given the answer so
	// far. What it returns is appended, as code's own words.
	Conclude func(ctx context.Context, answer string) (string, error)
}

// Limits bound one turn. Passing one fails the turn, with the limit's name.
type Limits struct {
	// ModelCalls defaults to 8. The last call is offered no tools.
	ModelCalls int
	// ToolCalls defaults to 24.
	ToolCalls int
	// Time defaults to 5 minutes.
	Time time.Duration
	// Cost caps what the turn's model calls cost. Zero means the App's
	// [Budget.PerRun].
	Cost Money
	// HistoryTokens is how much of the thread is sent word for word before it
	// is summarised. It defaults to 8,000, and to at most half of the window.
	HistoryTokens int
}

func (l Limits) withDefaults(budget Budget) Limits {
	return Limits{
		ModelCalls: cmp.Or(l.ModelCalls, 8), ToolCalls: cmp.Or(l.ToolCalls, 24), Time: cmp.Or(l.Time, 5*time.Minute),
		Cost: cmp.Or(l.Cost, max(budget.PerRun, 0), Unit), HistoryTokens: cmp.Or(l.HistoryTokens, 8000),
	}
}

// An Ask is one message to an agent.
type Ask struct {
	Agent string
	// Text is at most [MaxText] bytes.
	Text string
	// Thread continues one of the caller's threads. Empty starts a new one.
	Thread string
	// Key makes the request idempotent: a repeat returns the first run.
	Key string
	// Schema asks for an answer in JSON that fits it; see [SchemaFor]. Tools
	// still run. The answer is validated, and one repair is tried.
	Schema JSON
}

// MaxText is the longest message, in bytes.
const MaxText = 64 << 10

// A Constraint is something that the user requires. It is structured state, so
// no summary can lose it. The agent's own code decides when one ends.
type Constraint struct {
	// Kind is the agent's own word, such as "exclude" or "allergy".
	Kind  string `json:"kind"`
	Value string `json:"value"`
	// Scope is the agent's own word for how long it lasts, such as "meal".
	Scope string `json:"scope,omitempty"`
}

// A Preference is something that a user confirmed should be remembered. Others
// in the tenant see it only if it is shared.
type Preference struct {
	ID string `json:"id"`
	// Agent is the agent that it was told to. Empty means every agent.
	Agent  string `json:"agent,omitempty"`
	Text   string `json:"text"`
	Shared bool   `json:"shared"`
	// Mine reports that the caller owns it, and so can edit it.
	Mine bool `json:"mine"`
}
