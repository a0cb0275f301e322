package runs

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
)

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
	parent *branch
	// scope is where it was made, and is nil outside a run. Within that, name tells it from the other forks.
	scope *Scope
	name  string
	// failed is set before its branches are cancelled.
	failed atomic.Bool
	// takenBy maps a stepName to the index of the branch that has taken that step.
	takenBy sync.Map

	mu sync.Mutex
	// waitingSteps holds the steps that wait within it.
	waitingSteps []core.StepState
}

// A branch is a line of code that takes one step after another: one of a fork's, or a run's trunk, which has no fork.
type branch struct {
	fork  *fork
	index int
	// waiting is set once a step of the branch waits. It then takes no further step in this epoch.
	waiting atomic.Bool
}

type stepName struct {
	scope *Scope
	name  string
}

type branchKey struct{}

func branchOf(ctx context.Context) *branch {
	if b, ok := ctx.Value(branchKey{}).(*branch); ok {
		return b
	}
	if s := ScopeOf(ctx); s != nil {
		return &s.X.trunk
	}
	return &branch{}
}

// qualify tells a name from the same name in the branches beside b, if those share the scope s.
func (b *branch) qualify(s *Scope, name string) string {
	if b.fork == nil || b.fork.scope != s {
		return name
	}
	return fmt.Sprintf("%s@%s.%d", name, b.fork.name, b.index+1)
}

// reserve reports whether b may take a step. It may not if a branch beside it has, because
// after a restart either could be given the other's result.
func (b *branch) reserve(s *Scope, name string) bool {
	for ; b.fork != nil; b = b.fork.parent {
		if taker, _ := b.fork.takenBy.LoadOrStore(stepName{s, name}, b.index); taker != b.index {
			return false
		}
	}
	return true
}

// noteWaiting tells the forks around b of a step that waits.
func (b *branch) noteWaiting(step core.StepState) {
	for f := b.fork; f != nil; f = f.parent.fork {
		f.mu.Lock()
		f.waitingSteps = append(f.waitingSteps, step)
		f.mu.Unlock()
	}
}

// hasFailed reports whether an error has cancelled this fork or one around it.
func (f *fork) hasFailed() bool { return f != nil && (f.failed.Load() || f.parent.fork.hasFailed()) }

// branchOut runs n branches. In a workflow it journals which error came first. When the workflow
// starts over, the branches are then cancelled from the outset, and only replay their finished steps.
func branchOut(ctx context.Context, n, limit int, fn func(ctx context.Context, i int) error) error {
	if err := Resting(ctx); err != nil {
		return err
	}
	s := ScopeOf(ctx)
	f := &fork{parent: branchOf(ctx), scope: s}
	if s == nil {
		return f.run(ctx, n, limit, fn, nil)
	}
	f.name = s.nextName(f.parent.qualify(s, "fork"))
	if s.preparing || ctx.Value(workflowKey{}) == nil {
		return f.run(ctx, n, limit, fn, nil)
	}
	key := s.InThisTry(s.within(f.name))
	if past := s.X.steps[key]; past != nil {
		return f.run(ctx, n, limit, fn, &failure{past.Step.Error, past.Causes})
	}
	err := f.run(ctx, n, limit, fn, nil)
	if !f.failed.Load() || s.X.ctx.Err() != nil || f.parent.fork.hasFailed() {
		return err
	}
	for _, step := range f.waitingSteps {
		step.Status, step.Question = core.StatusStopped, nil
		_ = s.X.Log.Append(journal.Record{Event: core.Event{Type: core.EventStep, Step: &step}}) // The next append reports a closed log.
	}
	failed := failureOf(err)
	outcome := &core.StepState{Key: key, Status: core.StatusFailed, Error: failed.err}
	return cmp.Or(s.recordOutcome(journal.Record{Event: core.Event{Type: journal.ForkFailed, Step: outcome}, Causes: failed.causes}), error(failed))
}

// run calls every branch, even once they are cancelled, so that the keys of later steps do not
// depend on timing. It returns the first error, which is firstErr if that is not nil.
func (f *fork) run(ctx context.Context, n, limit int, fn func(ctx context.Context, i int) error, firstErr error) error {
	inner, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	fail := func(err error) {
		if !f.failed.Swap(true) {
			firstErr = err
			cancel(err)
		}
	}
	if firstErr != nil {
		fail(firstErr)
	}
	runBranch := func(b *branch) (err error) {
		defer fault.Contain(ctx, "a parallel branch", &err)
		if err = fn(context.WithValue(inner, branchKey{}, b), b.index); err == nil && f.scope != nil {
			err = f.scope.X.syncSteps()
		}
		return err
	}
	var running sync.WaitGroup
	var next atomic.Int64
	var waits atomic.Bool
	for range min(n, limit) {
		running.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				b := &branch{fork: f, index: i}
				if err := runBranch(b); b.waiting.Load() {
					waits.Store(true)
				} else if err != nil {
					fail(err)
				}
			}
		})
	}
	if running.Wait(); firstErr == nil && waits.Load() {
		f.parent.waiting.Store(true)
		return errWaiting
	}
	return firstErr
}
