package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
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
	step, state := workflow.Step(declared), core.StepState{Workflow: workflow.Name, Name: declared}
	report := func(core.StepState) error { return nil }
	s := ScopeOf(ctx)
	if s != nil {
		if !branchOf(ctx).reserve(s, name) {
			return nil, fmt.Errorf("two parallel branches take the step %q: tell them apart by a suffix, as in %q", name, name+"/2")
		}
		state.Key = s.NextKey(name)
		if past := s.X.steps[state.Key]; past != nil && !s.preparing {
			return outcome(past)
		}
		if err := s.X.syncSteps(); err != nil {
			return nil, err
		}
		report = s.report
	}
	backoff := cmp.Or(step.Backoff, 100*time.Millisecond)
	for attempt := 0; ; attempt++ {
		state.Status, state.Attempt = core.StatusRunning, attempt
		if err := cmp.Or(context.Cause(ctx), report(state)); err != nil {
			return nil, err
		}
		inner := ctx
		if s != nil {
			inner = s.Enter(ctx, state.Key)
		}
		output, err := fn(inner)
		code := core.CodeOf(err)
		switch {
		case err == nil:
			state.Status, state.Output, state.Error = core.StatusFinished, output, nil
		case errors.Is(err, errWaiting):
			state.Status = core.StatusWaiting
			if w, ok := errors.AsType[*waiting](err); ok && w.step == state.Key {
				state.Until, state.Question = w.until, w.question
			}
			return nil, cmp.Or(report(state), err)
		case ctx.Err() != nil:
			state.Status = core.StatusStopped
			return nil, cmp.Or(report(state), context.Cause(ctx))
		case attempt < step.Retries && (code == core.Internal || code == core.Unavailable):
			state.Error = core.AsError(err)
			_ = Sleep(ctx, backoff) // The next attempt checks ctx.
			backoff = min(2*backoff, max(backoff, time.Minute))
			continue
		default:
			state.Status, state.Error = core.StatusFailed, core.AsError(err).Wrapping(err)
			state.Error.Step = cmp.Or(state.Error.Step, declared)
		}
		if err := report(state); err != nil {
			return nil, err
		}
		return outcome(&state)
	}
}

func outcome(s *core.StepState) (core.JSON, error) {
	if s.Error != nil {
		return nil, s.Error
	}
	return s.Output, nil
}

func (s *Scope) report(state core.StepState) error {
	ended := state.Status == core.StatusFinished || state.Status == core.StatusFailed
	err := s.checkpoint(journal.Record{Event: core.Event{Type: core.EventStep, Step: &state}}, ended)
	if ended && !s.preparing {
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

// Parallel runs branches at once, and returns when all have. The first error
// cancels the others. A branch that waits lets them finish.
func Parallel(ctx context.Context, branches ...func(context.Context) error) error {
	return branchOut(ctx, len(branches), len(branches), func(ctx context.Context, i int) error { return branches[i](ctx) })
}

// Each calls fn for n items, at most limit at a time, with the name of each item's step.
func Each(ctx context.Context, step string, n, limit int, fn func(ctx context.Context, name string, i int) error) error {
	if limit < 1 {
		return fmt.Errorf("step %s: the limit must be at least 1, not %d", step, limit)
	}
	return branchOut(ctx, n, limit, func(ctx context.Context, i int) error { return fn(ctx, step+"/"+strconv.Itoa(i+1), i) })
}

// A fork is one set of parallel branches.
type fork struct {
	parent branch
	failed atomic.Bool
	// takenBy maps a stepName to the index of the branch that has taken that step.
	takenBy sync.Map
}

// A branch is one of a fork's. The zero branch is outside every fork.
type branch struct {
	fork  *fork
	index int
}

type stepName struct {
	scope *Scope
	name  string
}

type branchKey struct{}

func branchOf(ctx context.Context) branch {
	b, _ := ctx.Value(branchKey{}).(branch)
	return b
}

// forkOf returns the innermost fork that ctx is in, or nil.
func forkOf(ctx context.Context) *fork { return branchOf(ctx).fork }

// reserve reports whether b may take a step. It may not if a branch beside it has, because
// after a restart either could be given the other's result.
func (b branch) reserve(s *Scope, name string) bool {
	for ; b.fork != nil; b = b.fork.parent {
		if taker, _ := b.fork.takenBy.LoadOrStore(stepName{s, name}, b.index); taker != b.index {
			return false
		}
	}
	return true
}

// hasFailed reports whether an error has cancelled this fork or one around it.
func (f *fork) hasFailed() bool { return f != nil && (f.failed.Load() || f.parent.fork.hasFailed()) }

func branchOut(ctx context.Context, n, limit int, fn func(ctx context.Context, i int) error) error {
	f := &fork{parent: branchOf(ctx)}
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	run := func(i int) (err error) {
		defer fault.Contain(ctx, "a parallel branch", &err)
		if err = fn(context.WithValue(inner, branchKey{}, branch{f, i}), i); err == nil && ScopeOf(ctx) != nil {
			err = ScopeOf(ctx).X.syncSteps()
		}
		return err
	}
	var running sync.WaitGroup
	var next atomic.Int64
	var waits atomic.Bool
	for range min(n, limit) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && inner.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := run(i); errors.Is(err, errWaiting) {
					waits.Store(true)
				} else if err != nil {
					f.failed.Store(true)
					cancel(err)
				}
			}
		})
	}
	if running.Wait(); inner.Err() == nil && waits.Load() {
		return errWaiting
	}
	return context.Cause(inner)
}
