package kaopu

import (
	"context"
	"time"
)

// A Workflow is typed Go whose named steps are journaled. After a crash or a
// wait, Run starts over and [Do] returns each finished step's result, so all
// work belongs inside steps. Branch with Go's own statements, run steps at once
// with [Parallel], and wait for a decision with [Await].
type Workflow[In, Out any] struct {
	Name        string
	Description string
	// Version and the names of Steps identify the code. An unfinished run of
	// other code fails instead of going on.
	Version int
	Allow   func(Caller) bool
	// Steps lists every step that Run may take.
	Steps []Step
	Run   func(ctx context.Context, in In) (Out, error)
}

// A Step declares one step of a workflow.
type Step struct {
	Name string `json:"name"`
	// After names the steps that lead to this one, for drawing the workflow.
	// Nil means the step listed before it.
	After []string `json:"after,omitempty"`
	// Retries is how often a failed step is tried again. An [Error] is final,
	// unless it is [Unavailable].
	Retries int `json:"retries,omitzero"`
	// Backoff is the pause before the first retry, and doubles with each. Zero
	// means 100 milliseconds.
	Backoff time.Duration `json:"-"`
}

// A Skill is a workflow that an agent calls as one tool, under the workflow's
// name. It runs within the agent's turn, so it cannot [Await].
type Skill[In, Out any] struct {
	Workflow[In, Out]
	// Enter is the entry condition. Its error goes back to the model.
	Enter func(ctx context.Context, in In) error
	// Done is the completion condition. On an error the output is withheld, and
	// so are the drafts that the skill made.
	Done func(ctx context.Context, out Out) error
	// Failures names the failure branches. When Run returns an [Error] with one
	// of these codes, the model is also told what to do next.
	Failures []Failure
	// Claims are backed by a successful call in the same turn.
	Claims []*Claim
}

// A Failure is a named way for a skill to fail.
type Failure struct {
	Code Code   `json:"code"`
	Next string `json:"next"`
}
