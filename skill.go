package kaopu

import (
	"context"
	"errors"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/tool"
)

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
	Failures []core.Failure
	// Claims are backed by a successful call in the same thread.
	Claims []*Claim
	// Brief is as for a [Tool].
	Brief func(ctx context.Context, out Out) string
}

// Call runs the skill, with its conditions, as [Workflow.Call] does.
func (s *Skill[In, Out]) Call(ctx context.Context, in In) (out Out, err error) {
	err = call(ctx, s.callable(), &in, &out)
	return out, err
}

func (s *Skill[In, Out]) register(_ context.Context, a *App) error { return a.add(s.callable()) }

func (s *Skill[In, Out]) callable() *tool.Callable {
	c := s.onJSON(s, core.KindSkill, s.run)
	c.Claims, c.Failures, c.Brief = s.Claims, s.Failures, tool.BriefOnJSON(s.Brief)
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
		if scope := runs.ScopeOf(ctx); scope != nil {
			err = errors.Join(err, drafts.Withdraw(ctx, scope.X, scope.X.DraftsWithin(scope.Key)...))
		}
		return none, err
	}
	return out, nil
}
