package runs

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// An Execution is a run while this process holds it.
type Execution struct {
	Manager *Manager
	Run     store.Run
	// Conn is storage for the run's owner.
	Conn store.Conn
	Log  journal.Log
	Turn Turn

	// past holds the records from before this epoch, or else the start.
	past []journal.Record
	// ctx has the run's caller, and ends with the execution.
	ctx    context.Context
	cancel context.CancelCauseFunc
	ending sync.Once
	done   chan struct{}

	// steps holds the last record that earlier epochs have of each step and failed fork, by key.
	steps map[string]*journal.Record
	// trunk is the run's code outside every fork.
	trunk branch
	// deadlines holds when the steps that waited in earlier epochs end, by key.
	deadlines map[string]time.Time
	// stepsEnded counts the steps of this epoch, and stepsSynced the durable ones.
	stepsEnded, stepsSynced atomic.Int64

	mu sync.Mutex
	// drafts maps the slot of a call to the draft that it made.
	drafts map[string]SlotDraft
	// waits lists what the workflow is waiting for.
	waits []branchWait
}

// newExecution takes on run. The caller has called Begin, and execute calls End. If run is not stored yet, admit stores it.
func (m *Manager) newExecution(ctx context.Context, run store.Run, past []journal.Record, admit journal.Appender) *Execution {
	x := &Execution{Manager: m, Run: run, Conn: m.Store.As(run.Scope), past: past, done: make(chan struct{})}
	ctx = core.WithCaller(context.WithoutCancel(ctx), past[0].Origin.Caller)
	if ctx.Value(branchKey{}) != nil { // A branch of another run has started this one.
		ctx = context.WithValue(ctx, branchKey{}, nil)
	}
	x.ctx, x.cancel = context.WithCancelCause(fault.WithLogger(ctx, x))
	x.Log.Open(x.Conn, run, past, func() { x.cancel(store.ErrFenced) })
	if admit != nil {
		x.Log.DeferStart(admit)
	}
	x.Turn.runState = &runState{x: x, all: journal.ChangesOf(past)}
	for i := 1; i < len(past); i++ {
		r := &past[i]
		if r.Type == core.EventToolResult {
			x.Turn.called(*r.Call)
		}
		if r.Slot != "" {
			x.NoteDraft(r)
		}
		if step := r.Step; step != nil {
			if put(&x.steps, step.Key, r); !step.Until.IsZero() {
				put(&x.deadlines, step.Key, step.Until)
			}
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.live[run.RunID] = x
	return x
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// Start returns what the run is to do.
func (x *Execution) Start() *core.Start { return x.past[0].Start }

// Origin returns how the run was asked for.
func (x *Execution) Origin() *journal.Origin { return x.past[0].Origin }

// Logger returns a logger that names the run.
func (x *Execution) Logger() *slog.Logger { return x.Manager.Logger.With("run", x.Run.RunID.String()) }

// maxCrashes is how often a run may be cut off before it is given up.
const maxCrashes = 3

func (x *Execution) execute() {
	defer x.Manager.End()
	growStack(0)
	if x.Run.Stop {
		x.finish(core.Finish{Status: core.StatusStopped})
		return
	}
	output, err := x.perform((&Scope{X: x}).Enter(x.ctx, ""))
	waits, draft := x.standingWaits()
	switch {
	case x.trunk.waiting.Load() && len(waits) > 0: // Whatever the workflow has made of the wait's error.
		x.park(waits, draft)
	case err != nil:
		x.Fail(err)
	default:
		x.finish(core.Finish{Status: core.StatusFinished, Output: output})
	}
}

// growStack gives a new goroutine the 16 KiB that any run needs. The stack would otherwise
// double twice in deep calls, and every frame would be moved each time.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	return frame[i]
}

func (x *Execution) perform(ctx context.Context) (output core.JSON, err error) {
	defer fault.Contain(ctx, x.Start().Name, &err)
	if x.Run.Crashes >= maxCrashes {
		return nil, say.Error(ctx, core.Unavailable, "givenUp", x.Run.Crashes)
	}
	if err := x.awaitEarlierRuns(ctx); err != nil {
		return nil, x.interrupt(err)
	}
	return x.Manager.Perform(ctx, x)
}

// interrupt treats a failure of the runtime's own storage as a crash, so that the run goes
// on from its journal and does not fail for good. It returns err.
func (x *Execution) interrupt(err error) error {
	if err != nil && x.ctx.Err() == nil {
		x.Log.Interrupt(err)
	}
	return err
}

// Fail ends the run with err, unless it has ended.
func (x *Execution) Fail(err error) {
	finish := core.Finish{Status: core.StatusFailed, Error: core.AsError(err)}
	if finish.Error.Code == core.Unavailable {
		finish.Gap = core.GapUnavailable
	}
	if x.ctx.Err() == nil {
		fault.Log(x.ctx, "a run failed", finish.Error)
	}
	x.finish(finish)
}

// finish ends the run, unless it has ended. It does not wait for the run's code,
// whose context it ends and whose later events are refused.
func (x *Execution) finish(f core.Finish) {
	state := x.Turn.conclude(&f)
	last := journal.Record{Event: core.Event{Type: core.EventFinish, Finish: &f}}
	if changes := x.Turn.TakeChanges(); changes != nil && len(changes.Passages)+len(changes.State) > 0 {
		last.Changes = &journal.Changes{Passages: changes.Passages, State: changes.State}
	}
	x.end(last, f.Status, x.Conn.WriteJournal, func(ctx context.Context, c store.Conn) error {
		if state == nil {
			return nil
		}
		return c.SetState(ctx, x.Run.Thread, string(state))
	})
}

// end stores the run's last record in this epoch, together with its status and whatever also writes.
func (x *Execution) end(last journal.Record, status core.Status, write journal.Transactor, also func(context.Context, store.Conn) error) {
	x.ending.Do(func() {
		spent := x.Log.Spent()
		err := x.Log.Commit(last, status, write, func(ctx context.Context, c store.Conn) error {
			if err := c.SetStatus(ctx, x.Run.RunID, x.Run.Epoch, string(status), spent); err != nil {
				return err
			}
			return also(ctx, c)
		})
		if err != nil && !errors.Is(err, store.ErrFenced) {
			x.Logger().Warn("a run could not be stored, and is left for recovery", "error", err)
			x.Log.Interrupt(err)
			x.Manager.orphan(x.Run.Hold())
		}
		x.leave(journal.ErrEnded)
		if err == nil && status != core.StatusWaiting && len(x.Manager.Observers()) > 0 {
			records, _, _ := x.Log.All()
			x.Manager.Observe(x.ctx, records)
		}
	})
}

// abandon leaves the run unfinished, for another process.
func (x *Execution) abandon(why error) {
	x.ending.Do(func() {
		_ = x.Log.Sync() // What is not stored is done again.
		x.Log.Close(why)
		x.leave(why)
	})
}

func (x *Execution) leave(why error) {
	x.cancel(why)
	m := x.Manager
	m.mu.Lock()
	if m.live[x.Run.RunID] == x {
		delete(m.live, x.Run.RunID)
	}
	m.mu.Unlock()
	close(x.done)
}
