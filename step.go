package kaopu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// workflowKey holds the *callable of the workflow that a context is in.
type workflowKey struct{}

var errWaiting = errors.New("the workflow is waiting for a decision")

func (c *callable) step(name string) *Step {
	for i := range c.steps {
		if c.steps[i].Name == name {
			return &c.steps[i]
		}
	}
	return nil
}

// Do runs one of the workflow's [Step]s, with its retries, and journals the
// outcome before the next step starts. If the run is recovered, Do returns that
// outcome without calling fn. A step that a crash cuts off runs again, so fn
// writes only through actions. The result must survive a trip through JSON.
//
// A step can be done repeatedly. To do it in several parallel branches, tell
// them apart by a suffix, as in "fetch/3".
func Do[T any](ctx context.Context, step string, fn func(context.Context) (T, error)) (out T, err error) {
	output, err := runStep(ctx, step, func(ctx context.Context) (_ JSON, err error) {
		defer contain(ctx, step, &err)
		out, err := fn(ctx)
		if err != nil {
			return nil, err
		}
		return encode(out)
	})
	if err != nil {
		return out, err
	}
	return decode[T](output)
}

func runStep(ctx context.Context, name string, fn func(context.Context) (JSON, error)) (JSON, error) {
	declared, _, _ := strings.Cut(name, "/")
	workflow, _ := ctx.Value(workflowKey{}).(*callable)
	if workflow == nil || workflow.step(declared) == nil {
		return nil, fmt.Errorf("the step %q is not declared: list it in the workflow's Steps", declared)
	}
	step, state := workflow.step(declared), StepState{Workflow: workflow.name, Name: declared}
	report := func(StepState) error { return nil }
	s := scopeOf(ctx)
	if s != nil {
		state.Key = s.nextKey(name)
		if past := s.x.steps[state.Key]; past != nil && !s.preparing {
			return past.outcome()
		}
		if err := s.x.syncSteps(); err != nil {
			return nil, err
		}
		report = s.report
	}
	backoff := cmp.Or(step.Backoff, 100*time.Millisecond)
	for attempt := 0; ; attempt++ {
		state.Status, state.Attempt = StatusRunning, attempt
		if err := cmp.Or(context.Cause(ctx), report(state)); err != nil {
			return nil, err
		}
		inner := ctx
		if s != nil {
			inner = s.enter(ctx, state.Key)
		}
		output, err := fn(inner)
		code := CodeOf(err)
		switch {
		case err == nil:
			state.Status, state.Output, state.Error = StatusFinished, output, nil
		case errors.Is(err, errWaiting):
			state.Status = StatusWaiting
			return nil, cmp.Or(report(state), err)
		case ctx.Err() != nil:
			state.Status = StatusStopped
			return nil, cmp.Or(report(state), context.Cause(ctx))
		case attempt < step.Retries && (code == Internal || code == Unavailable):
			state.Error = asError(err)
			_ = pause(ctx, backoff) // The next attempt checks ctx.
			backoff = min(2*backoff, max(backoff, time.Minute))
			continue
		default:
			failure := *asError(err)
			failure.Step, failure.cause = cmp.Or(failure.Step, declared), err
			state.Status, state.Error = StatusFailed, &failure
		}
		if err := report(state); err != nil {
			return nil, err
		}
		return state.outcome()
	}
}

func (s *StepState) outcome() (JSON, error) {
	if s.Error != nil {
		return nil, s.Error
	}
	return s.Output, nil
}

func (s *scope) report(state StepState) error {
	ended := state.Status == StatusFinished || state.Status == StatusFailed
	err := s.checkpoint(record{Event: Event{Type: EventStep, Step: &state}}, ended)
	if ended && !s.preparing {
		s.x.stepsEnded.Add(1)
	}
	return err
}

// syncSteps makes the outcomes of the steps so far durable.
func (x *execution) syncSteps() error {
	ended := x.stepsEnded.Load()
	if x.stepsSynced.Load() >= ended {
		return nil
	}
	err := x.journal.sync()
	if err == nil {
		x.stepsSynced.Store(ended)
	}
	return err
}

// Parallel runs branches at once, and returns when all have. The first error
// cancels the others. A branch that waits for a decision lets them finish.
func Parallel(ctx context.Context, branches ...func(context.Context) error) error {
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var running sync.WaitGroup
	errs := make([]error, len(branches))
	for i, branch := range branches {
		running.Go(func() {
			defer func() {
				if errs[i] != nil && !errors.Is(errs[i], errWaiting) {
					cancel(errs[i])
				}
			}()
			defer contain(ctx, "a parallel branch", &errs[i])
			if errs[i] = branch(inner); errs[i] == nil && scopeOf(ctx) != nil {
				errs[i] = scopeOf(ctx).x.syncSteps()
			}
		})
	}
	running.Wait()
	return cmp.Or(context.Cause(inner), cmp.Or(errs...))
}

// Await is a step that waits for the decision on a draft, and returns the draft
// once it is no longer pending or committing. Until then it returns an error,
// which the workflow must return in turn. The run then rests in storage, and
// starts over from its journal after the decision or the draft's expiry.
func Await(ctx context.Context, step, draft string) (Draft, error) {
	s := scopeOf(ctx)
	if s == nil || s.x.start().Kind == KindAgent {
		return Draft{}, errors.New("only a workflow that App.Call started can wait for a decision")
	}
	return Do(ctx, step, func(ctx context.Context) (Draft, error) {
		d, err := s.x.app.Draft(ctx, draft)
		if err != nil || d.State != Pending && d.State != Committing {
			return d, err
		}
		s.x.mu.Lock()
		defer s.x.mu.Unlock()
		s.x.awaited = append(s.x.awaited, draft)
		return d, errWaiting
	})
}
