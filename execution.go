package kaopu

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kaopu-go/kaopu/internal/store"
)

// An execution is a run while this process holds it.
type execution struct {
	app *App
	run store.Run
	// past holds the records from before this epoch, or else the start.
	past    []record
	journal journal
	turn    Turn
	// ctx has the run's caller, and ends with the execution.
	ctx    context.Context
	cancel context.CancelCauseFunc
	ending sync.Once
	done   chan struct{}

	// steps holds the outcomes of the steps that ended in earlier epochs, by key.
	steps map[string]*StepState
	// stepsEnded counts the steps of this epoch, and stepsSynced the durable ones.
	stepsEnded, stepsSynced atomic.Int64

	mu sync.Mutex
	// slots maps the key of a call to the draft that it made.
	slots map[string]string
	// awaited lists the drafts that the workflow is waiting for.
	awaited []string
}

// newExecution takes on run. The App must be occupied; execute frees it.
func (a *App) newExecution(ctx context.Context, run store.Run, past []record) *execution {
	x := &execution{app: a, run: run, past: past, done: make(chan struct{})}
	x.ctx, x.cancel = context.WithCancelCause(WithCaller(context.WithoutCancel(ctx), past[0].Origin.Caller))
	j := &x.journal
	j.conn, j.id, j.epoch, j.status = a.store.As(run.Scope), run.RunID, run.Epoch, Status(run.Status)
	j.records, j.sealed, j.next = append(make([]record, 0, len(past)+7), past...), len(past), 1
	j.fenced = func() { x.cancel(store.ErrFenced) }
	if run.Epoch == 1 {
		j.next = 2
	}
	j.saved = j.next
	x.turn.x = x
	for _, r := range past[1:] {
		x.turn.replay(r)
		if r.Slot != "" {
			put(&x.slots, r.Slot, r.DraftID)
		}
		if step := r.Step; step != nil && (step.Status == StatusFinished || step.Status == StatusFailed) {
			put(&x.steps, step.Key, step)
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.live[run.RunID] = x
	return x
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func (a *App) execution(id store.RunID) *execution {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.live[id]
}

func (a *App) executions() []*execution {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.live))
}

func (x *execution) start() *Start   { return x.past[0].Start }
func (x *execution) origin() *origin { return x.past[0].Origin }

// maxCrashes is how often a run may be cut off before it is given up.
const maxCrashes = 3

func (x *execution) execute() {
	defer x.app.busy.Done()
	if x.run.Stop {
		x.finish(Finish{Status: StatusStopped})
		return
	}
	output, err := x.perform((&scope{x: x}).enter(x.ctx, ""))
	x.mu.Lock()
	awaited := x.awaited
	x.mu.Unlock()
	switch {
	case len(awaited) > 0 && (err == nil || errors.Is(err, errWaiting)):
		x.park(awaited)
	case err != nil:
		x.fail(err)
	default:
		x.finish(Finish{Status: StatusFinished, Output: output})
	}
}

func (x *execution) perform(ctx context.Context) (output JSON, err error) {
	start := x.start()
	defer contain(ctx, start.Name, &err)
	if x.run.Crashes >= maxCrashes {
		return nil, phrases().GivenUp.errorf(ctx, Internal, x.run.Crashes)
	}
	if err := x.awaitTurn(ctx); err != nil {
		return nil, err
	}
	if start.Kind == KindAgent {
		agent, err := x.app.registry.agent(start.Name)
		if err != nil {
			return nil, phrases().Changed.errorf(ctx, Conflict, start.Name)
		}
		return x.converse(ctx, agent)
	}
	c, err := x.app.registry.callable(start.Name)
	if err != nil || c.kind != start.Kind || c.version != x.origin().Version {
		return nil, phrases().Changed.errorf(ctx, Conflict, start.Name)
	}
	if x.run.Epoch == 1 { // App.Call has checked the input.
		return c.run(ctx, start.Input)
	}
	return c.invoke(ctx, start.Input)
}

func (x *execution) fail(err error) {
	finish := Finish{Status: StatusFailed, Error: asError(err)}
	if finish.Error.Code == Unavailable {
		finish.Gap = GapUnavailable
	}
	x.finish(finish)
}

// finish ends the run, unless it has ended. It does not wait for the run's code,
// whose context it ends and whose later events are refused.
func (x *execution) finish(f Finish) {
	state := x.turn.conclude(&f)
	last := record{Event: Event{Type: EventFinish, Finish: &f}}
	if m := x.turn.takeMemo(); m != nil && len(m.Passages) > 0 {
		last.Memo = &memo{Passages: m.Passages}
	}
	x.end(last, f.Status, func(ctx context.Context, c store.Conn) error {
		if state == nil {
			return nil
		}
		return c.SetState(ctx, x.run.Thread, string(state))
	})
}

// park leaves the run as a row until one of the drafts is decided.
func (x *execution) park(drafts []string) {
	x.end(record{Event: Event{Type: EventWait}, DraftID: drafts[0]}, StatusWaiting, func(ctx context.Context, c store.Conn) error {
		for _, draft := range drafts {
			if err := c.Wait(ctx, x.run.RunID, draft); err != nil {
				return err
			}
		}
		return nil
	})
	for _, draft := range drafts { // The decision may have come in meanwhile.
		x.app.resume(context.WithoutCancel(x.ctx), draft)
	}
}

func (x *execution) end(last record, status Status, also func(context.Context, store.Conn) error) {
	x.ending.Do(func() {
		spent := x.journal.spent()
		err := x.journal.commit(last, status, x.journal.conn.WriteJournal, func(ctx context.Context, c store.Conn) error {
			if err := c.SetStatus(ctx, x.run.RunID, x.run.Epoch, string(status), spent); err != nil {
				return err
			}
			return also(ctx, c)
		})
		if err != nil && !errors.Is(err, store.ErrFenced) {
			x.journal.interrupt(err)
			x.app.orphan(x.run)
		}
		x.leave(errEnded)
		if err == nil && status != StatusWaiting {
			x.app.observe(x.ctx, x.journal.records)
		}
	})
}

// abandon leaves the run unfinished, for another process.
func (x *execution) abandon(why error) {
	x.ending.Do(func() {
		_ = x.journal.sync() // What is not stored is done again.
		x.journal.close(why)
		x.leave(why)
	})
}

func (x *execution) leave(why error) {
	x.cancel(why)
	a := x.app
	a.mu.Lock()
	if a.live[x.run.RunID] == x {
		delete(a.live, x.run.RunID)
	}
	a.mu.Unlock()
	close(x.done)
}

// A scope is a place in a run: the run itself, a call or a step. Its keys are
// the same each time that the run's code goes the same way.
type scope struct {
	x   *execution
	key string
	// preparing is set within Agent.Prepare, and direct in Prepare's own code.
	preparing, direct bool

	mu     sync.Mutex
	counts map[string]int
}

type scopeKey struct{}

func scopeOf(ctx context.Context) *scope {
	s, _ := ctx.Value(scopeKey{}).(*scope)
	return s
}

func (s *scope) enter(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, scopeKey{}, &scope{x: s.x, key: key, preparing: s.preparing})
}

// nextKey returns the key of the next use of name within s.
func (s *scope) nextKey(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.counts[name] + 1
	put(&s.counts, name, n)
	if n > 1 {
		name = fmt.Sprintf("%s#%d", name, n)
	}
	if s.key == "" {
		return name
	}
	return s.key + "/" + name
}

// checkpoint journals r. If recovery will skip the work that r ends, the Turn's
// changes go with it.
func (s *scope) checkpoint(r record, skippable bool) error {
	if skippable && !s.preparing {
		r.Memo = s.x.turn.takeMemo()
	}
	return s.x.journal.append(r)
}
