package loop

import (
	"context"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
)

// A child's model calls, tool calls and cost count against its own limits and those of each parent.

// takeModelCall counts one more model call, and reports whether it must be the turn's last.
// A child leaves each of its parents one call, in which to answer.
func (t *turn) takeModelCall(ctx context.Context) (last bool, err error) {
	for p, kept := t, 0; p != nil; p, kept = p.parent, kept+1 {
		left := p.limits.ModelCalls - kept - int(p.modelCalls.Add(1))
		switch {
		case err != nil:
		case t.spentWithin(p).Cost >= p.limits.Cost:
			err = say.Error(ctx, core.OverBudget, "costLimit", p.limits.Cost)
		case left < 0:
			err = say.Error(ctx, core.OverBudget, "modelCallLimit", p.limits.ModelCalls)
		}
		last = last || left == 0
	}
	for p := t; p != nil && err != nil; p = p.parent {
		p.modelCalls.Add(-1)
	}
	return last, err
}

// mayCall returns an error if the calls of the last round pass a limit, or leave no model call to read their results.
func (t *turn) mayCall(ctx context.Context) error {
	for p, kept := t, 0; p != nil; p, kept = p.parent, kept+1 {
		if int(p.modelCalls.Load())+kept >= p.limits.ModelCalls {
			return say.Error(ctx, core.OverBudget, "modelCallLimit", p.limits.ModelCalls)
		}
		if t.spentWithin(p).Calls > p.limits.ToolCalls {
			return say.Error(ctx, core.OverBudget, "toolCallLimit", p.limits.ToolCalls)
		}
	}
	return nil
}

// spending totals the model calls of a turn and its children.
type spending struct {
	core.Usage
	// Replies counts the rounds, and Calls the tool calls in them.
	Replies, Calls int
}

// spentWithin reads from t's transcript what p has spent, which is t itself or one of its parents.
func (t *turn) spentWithin(p *turn) (s spending) {
	key := p.transcript.Within
	for _, call := range t.transcript.ModelCalls {
		if key != "" && call.Within != key && !strings.HasPrefix(call.Within, key+"/") {
			continue
		}
		if s.Add(call.Reply.Usage); call.Error == "" && !call.ByCode {
			s.Replies, s.Calls = s.Replies+1, s.Calls+len(call.Reply.Calls)
		}
	}
	return s
}
