// Package focus remembers what a thread's last answer was about. That decides what a
// message such as "B", "continue" or "make it 5 days" refers to.
package focus

import (
	"context"

	"github.com/kaopu-go/kaopu"
)

// A Focus is the subject of an answer. The zero Focus is anything else.
type Focus string

// The subjects that a later message can refer to.
const (
	Passages Focus = "question"
	NewPlan  Focus = "plan"
	Quiz     Focus = "exercise"
	// Tutoring means that a model taught from passages, and ended with a question for the learner.
	Tutoring Focus = "tutoring"
	// MailAddress means that the learner was asked where to send their report.
	MailAddress Focus = "mail"
)

type stored struct {
	Kind Focus `json:"kind"`
}

const state = kaopu.State[stored]("study.want")

// Last returns the focus of the thread's last answer.
func Last(ctx context.Context) Focus { return state.Get(ctx).Kind }

// Set records the focus of the answer in hand. Call it as the turn ends.
func Set(ctx context.Context, f Focus) { state.Set(ctx, stored{Kind: f}) }
