package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// workflowKey holds the *tool.Callable of the workflow that a context is in.
type workflowKey struct{}

// InWorkflow returns a context in which the steps of workflow can be taken.
func InWorkflow(ctx context.Context, workflow *tool.Callable) context.Context {
	return context.WithValue(ctx, workflowKey{}, workflow)
}

// Step runs one declared step with its retries, or returns its journaled outcome.
func Step(ctx context.Context, name string, fn func(context.Context) (core.JSON, error)) (core.JSON, error) {
	declared, _, _ := strings.Cut(name, "/")
	workflow, _ := ctx.Value(workflowKey{}).(*tool.Callable)
	if workflow == nil || workflow.Step(declared) == nil {
		return nil, fmt.Errorf("the step %q is not declared: list it in the workflow's Steps", declared)
	}
	t := &stepTaker{scope: ScopeOf(ctx), branch: branchOf(ctx), declared: workflow.Step(declared),
		state: core.StepState{Workflow: workflow.Name, Name: declared}}
	if s := t.scope; s != nil {
		if err := Resting(ctx); err != nil {
			return nil, err
		}
		if !t.branch.reserve(s, name) {
			return nil, fmt.Errorf("two parallel branches take the step %q: tell them apart by a suffix, as in %q", name, name+"/2")
		}
		t.key = s.nextKey(name)
		t.state.Key = s.InThisTry(t.key)
		if past := s.X.steps[t.state.Key]; past != nil && !s.preparing {
			switch past.Step.Status {
			case core.StatusFinished:
				return past.Step.Output, nil
			case core.StatusFailed:
				return nil, &failure{past.Step.Error, past.Causes}
			}
			t.state.Status, t.state.Attempt = past.Step.Status, past.Step.Attempt
		}
		if err := s.X.syncSteps(); err != nil {
			return nil, err
		}
	}
	return t.take(ctx, fn)
}

// A stepTaker takes a step that has no outcome yet.
type stepTaker struct {
	// scope is nil outside a run.
	scope    *Scope
	branch   *branch
	declared *core.Step
	// key is the step's key without the tries of the steps around it.
	key   string
	state core.StepState
}

func (t *stepTaker) take(ctx context.Context, fn func(context.Context) (core.JSON, error)) (core.JSON, error) {
	state := &t.state
	for ; ctx.Err() == nil; state.Attempt++ {
		if err := t.report(core.StatusRunning, nil); err != nil {
			return nil, err
		}
		inner := ctx
		if t.scope != nil {
			inner = t.scope.enterStep(ctx, t.key, state)
		}
		output, err := fn(inner)
		switch code := core.CodeOf(err); {
		case t.branch.waiting.Load(): // Whatever fn has made of the wait's error.
			if w, ok := errors.AsType[*waiting](err); ok && w.step == state.Key {
				state.Until, state.Question = w.until, w.question
			}
			err = t.report(core.StatusWaiting, nil)
			t.branch.noteWaiting(*state)
			return nil, cmp.Or(err, errWaiting)
		case err == nil:
			state.Output, state.Error = output, nil
			return output, t.report(core.StatusFinished, nil)
		case ctx.Err() != nil:
			return nil, t.cutOff(ctx)
		case state.Attempt >= t.declared.Retries || code != core.Internal && code != core.Unavailable:
			return nil, t.fail(err)
		}
		state.Error = core.AsError(err)
		_ = Sleep(ctx, t.backoff()) // The loop checks ctx.
	}
	return nil, t.cutOff(ctx)
}

// backoff is the pause after the attempt in hand. It doubles until it has reached a minute.
func (t *stepTaker) backoff() time.Duration {
	pause := cmp.Or(t.declared.Backoff, 100*time.Millisecond)
	for range t.state.Attempt {
		pause = min(2*pause, max(pause, time.Minute))
	}
	return pause
}

// cutOff ends a step whose context has ended. If the workflow's own code ended that, as with a
// timeout, the step has failed: the workflow may go on, and must not get another outcome later.
func (t *stepTaker) cutOff(ctx context.Context) error {
	switch {
	case t.scope != nil && t.scope.X.ctx.Err() == nil && !t.branch.fork.hasFailed():
		return t.fail(context.Cause(ctx))
	case t.state.Status == "" || t.state.Status == core.StatusStopped:
		return context.Cause(ctx)
	}
	return cmp.Or(t.report(core.StatusStopped, nil), context.Cause(ctx))
}

func (t *stepTaker) fail(err error) error {
	f := failureOf(err)
	f.err.Step = cmp.Or(f.err.Step, t.state.Name)
	t.state.Error = f.err
	return cmp.Or(t.report(core.StatusFailed, f.causes), error(f))
}

func (t *stepTaker) report(status core.Status, causes []string) error {
	if t.state.Status = status; t.scope == nil {
		return nil
	}
	r := journal.Record{Event: core.Event{Type: core.EventStep, Step: new(t.state)}, Causes: causes}
	if status == core.StatusFinished || status == core.StatusFailed {
		return t.scope.recordOutcome(r)
	}
	return t.scope.X.Log.Append(r)
}

// recordOutcome journals an outcome that must be durable before the next step starts.
func (s *Scope) recordOutcome(r journal.Record) error {
	err := s.checkpoint(r, true)
	if !s.preparing {
		s.X.stepsEnded.Add(1)
	}
	return err
}

// syncSteps makes the outcomes of the steps so far durable.
func (x *Execution) syncSteps() error {
	ended := x.stepsEnded.Load()
	if x.stepsSynced.Load() >= ended {
		return nil
	}
	err := x.interrupt(x.Log.Sync())
	if err == nil {
		x.stepsSynced.Store(ended)
	}
	return err
}
