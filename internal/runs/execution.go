package runs

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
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

	// steps holds the outcomes of the steps that ended in earlier epochs, by key.
	steps map[string]*core.StepState
	// deadlines holds when the steps that waited in earlier epochs end, by key.
	deadlines map[string]time.Time
	// stepsEnded counts the steps of this epoch, and stepsSynced the durable ones.
	stepsEnded, stepsSynced atomic.Int64

	mu sync.Mutex
	// drafts maps the slot of a call to the draft that it made.
	drafts map[string]string
	// waits lists what the workflow is waiting for, and awaitedDraft is the first draft among that.
	waits        []branchWait
	awaitedDraft string
}

// newExecution takes on run. The caller has called Begin, and execute calls End.
func (m *Manager) newExecution(ctx context.Context, run store.Run, past []journal.Record) *Execution {
	x := &Execution{Manager: m, Run: run, Conn: m.Store.As(run.Scope), past: past, done: make(chan struct{})}
	ctx = core.WithCaller(context.WithoutCancel(ctx), past[0].Origin.Caller)
	if forkOf(ctx) != nil { // A branch of another run has started this one.
		ctx = context.WithValue(ctx, branchKey{}, nil)
	}
	x.ctx, x.cancel = context.WithCancelCause(fault.WithLogger(ctx, x))
	x.Log.Open(x.Conn, run, past, func() { x.cancel(store.ErrFenced) })
	x.Turn.x, x.Turn.all = x, journal.ChangesOf(past)
	for _, r := range past[1:] {
		if r.Type == core.EventToolResult {
			x.Turn.called(*r.Call)
		}
		if r.Slot != "" {
			put(&x.drafts, r.Slot, r.DraftID)
		}
		if step := r.Step; step != nil && (step.Status == core.StatusFinished || step.Status == core.StatusFailed) {
			put(&x.steps, step.Key, step)
		} else if step != nil && !step.Until.IsZero() {
			put(&x.deadlines, step.Key, step.Until)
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

// DraftIn returns the id of the draft that the call with that slot has made, or "".
func (x *Execution) DraftIn(slot string) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.drafts[slot]
}

// NoteDraft remembers the draft that the call with that slot has made.
func (x *Execution) NoteDraft(slot, draft string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	put(&x.drafts, slot, draft)
}

// DraftsWithin returns the ids of the drafts made within the scope of that key. The empty key is the whole run.
func (x *Execution) DraftsWithin(key string) (ids []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for slot, id := range x.drafts {
		if key == "" || strings.HasPrefix(slot, key+"/") {
			ids = append(ids, id)
		}
	}
	return ids
}

// wroteWithin reports whether a draft made within the scope of that key has taken effect, or may have.
func (x *Execution) wroteWithin(ctx context.Context, key string) bool {
	return slices.ContainsFunc(x.DraftsWithin(key), func(id string) bool {
		row, err := x.Conn.Draft(ctx, id)
		return err != nil || row.MayHaveWritten()
	})
}

// maxCrashes is how often a run may be cut off before it is given up.
const maxCrashes = 3

func (x *Execution) execute() {
	defer x.Manager.End()
	if x.Run.Stop {
		x.finish(core.Finish{Status: core.StatusStopped})
		return
	}
	output, err := x.perform((&Scope{X: x}).Enter(x.ctx, ""))
	waits, draft := x.standingWaits()
	switch {
	case len(waits) > 0 && (err == nil || errors.Is(err, errWaiting)):
		x.park(waits, draft)
	case err != nil:
		x.Fail(err)
	default:
		x.finish(core.Finish{Status: core.StatusFinished, Output: output})
	}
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
			x.Manager.orphan(x.Run)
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
