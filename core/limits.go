package core

import (
	"context"
	"time"
)

// Limits bound one turn. Passing one fails the turn, with the limit's name.
type Limits struct {
	// ModelCalls defaults to 8. The last call is offered no tools.
	ModelCalls int
	// ToolCalls defaults to 24.
	ToolCalls int
	// Time defaults to 5 minutes.
	Time time.Duration
	// Cost caps what the turn's model calls cost. Zero means the App's
	// [Budget.Model].
	Cost Money
	// HistoryTokens is how much of the thread is sent word for word before it
	// is summarised. It defaults to 8,000, and to at most half of the window.
	HistoryTokens int
}

// MaxText is the longest message, in bytes.
const MaxText = 64 << 10

// A DryRun makes an App safe to try out, as in an eval: confirming a write to an
// outside system is [Forbidden], so nothing is sent.
type DryRun struct {
	// BeforeCall optionally runs ahead of each call that a run makes of a tool, a skill
	// or an action. It may block. Its error fails the call in the callee's place.
	BeforeCall func(ctx context.Context, call Call) error
}
