package kaopu

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	// the drafts that the skill made are withdrawn.
	Done func(ctx context.Context, out Out) error
	// Failures names the failure branches. When Run returns an [Error] with one
	// of these codes, the model is also told what to do next.
	Failures []Failure
	// Claims are backed by a successful call in the same turn.
	Claims []*Claim
	// Brief is as for a [Tool].
	Brief func(ctx context.Context, out Out) string
}

// A Failure is a named way for a skill to fail.
type Failure struct {
	Code Code   `json:"code"`
	Next string `json:"next"`
}

// Call runs the workflow as part of the run of ctx. Outside a run nothing is
// journaled; [App.Call] starts a durable run.
func (w *Workflow[In, Out]) Call(ctx context.Context, in In) (Out, error) {
	return callTyped[In, Out](ctx, w.flow(w, KindWorkflow, w.Run), in)
}

func (w *Workflow[In, Out]) register(_ context.Context, a *App) error {
	return a.add(w.flow(w, KindWorkflow, w.Run))
}

func (w *Workflow[In, Out]) flow(source Part, kind Kind, run func(context.Context, In) (Out, error)) *callable {
	var c *callable
	c = newCallable(source, kind, w.Name, w.Description, func(ctx context.Context, in In) (Out, error) {
		return run(context.WithValue(ctx, workflowKey{}, c), in)
	})
	c.allow, c.version = w.Allow, fmt.Sprint(w.Version)
	if w.Run == nil {
		c.problem = errors.New("it has no function to run")
	}
	for i, step := range w.Steps {
		if step.After == nil && i > 0 {
			step.After = []string{w.Steps[i-1].Name}
		}
		if !validName.MatchString(step.Name) || c.step(step.Name) != nil {
			c.problem = fmt.Errorf("the step name %q is used twice, or does not match %s", step.Name, validName)
		}
		for _, before := range step.After {
			if !slices.ContainsFunc(w.Steps, func(s Step) bool { return s.Name == before }) {
				c.problem = fmt.Errorf("step %s comes after %q, which is not among its Steps", step.Name, before)
			}
		}
		c.steps = append(c.steps, step)
		c.version += " " + step.Name
	}
	return c
}

// Call runs the skill, with its conditions, as [Workflow.Call] does.
func (s *Skill[In, Out]) Call(ctx context.Context, in In) (Out, error) {
	return callTyped[In, Out](ctx, s.callable(), in)
}

func (s *Skill[In, Out]) register(_ context.Context, a *App) error { return a.add(s.callable()) }

func (s *Skill[In, Out]) callable() *callable {
	c := s.flow(s, KindSkill, s.run)
	c.claims, c.failures, c.brief = s.Claims, s.Failures, eraseBrief(s.Brief)
	return c
}

func (s *Skill[In, Out]) run(ctx context.Context, in In) (none Out, err error) {
	if s.Enter != nil {
		if err := s.Enter(ctx, in); err != nil {
			return none, err
		}
	}
	out, err := s.Run(ctx, in)
	if err != nil || s.Done == nil {
		return out, err
	}
	if err := s.Done(ctx, out); err != nil {
		return none, errors.Join(err, scopeOf(ctx).withdrawDrafts(ctx))
	}
	return out, nil
}
