package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/internal/dispatch"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Job is a kaopu.Job.
type Job struct {
	Name  string
	Every time.Duration
	Run   func(ctx context.Context) error
}

// The names of the background tasks.
const (
	takeOverTask  = "takeOver"
	reconcileTask = "reconcile"
	expireTask    = "expire"
	jobTask       = "job"
)

// Work does the background work until ctx ends or the Engine closes.
func (e *Engine) Work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	var own sync.WaitGroup
	defer own.Wait()
	defer cancel()
	defer context.AfterFunc(e.Runs.Life, cancel)()
	// Every process does these itself, since they are due at a moment and cheap to race for.
	own.Go(func() { e.advertise(ctx) })
	own.Go(func() {
		dispatch.Repeat(ctx, e.Lease/50, e.Logger, "waking runs", func() error { return e.Runs.Wake(ctx, e.code()) })
	})
	own.Go(func() {
		dispatch.Repeat(ctx, e.Lease/50, e.Logger, "firing schedules", func() (err error) {
			for _, s := range e.Schedules.All() {
				err = errors.Join(err, e.fire(ctx, s))
			}
			return err
		})
	})
	work := dispatch.Work{Find: e.dueTasks, Do: e.doTask, Tick: e.Lease / 10, Patience: e.Lease / 4, Logger: e.Logger}
	for _, job := range e.Jobs.All() {
		work.Periodic = append(work.Periodic, dispatch.Periodic{Task: dispatch.Task{Name: jobTask, ID: job.Name}, Every: job.Every})
	}
	if !e.Store.Postgres() {
		work.Locally(ctx)
		return nil
	}
	if err := work.Shared(ctx, e.Store); ctx.Err() == nil {
		return err
	}
	return nil
}

// advertise tells other processes which code this one has, once a lease and at each roll call, until ctx ends.
func (e *Engine) advertise(ctx context.Context) {
	system := e.Store.System()
	var answered int64
	var renewed time.Time
	dispatch.Repeat(ctx, e.Lease/50, e.Logger, "advertising this process's code", func() error {
		called, err := system.LastRollCall(ctx)
		if err != nil || called == answered && time.Since(renewed) < e.Lease {
			return err
		}
		if err = system.Advertise(ctx, e.Runs.Holder, e.code(), 3*e.Lease); err == nil {
			answered, renewed = called, time.Now()
		}
		return err
	})
	_ = system.Advertise(ctx, e.Runs.Holder, "", 0) // Failing that, it lapses.
}

// dueTasks returns a task for each run and outside write that no process holds, and for each expiry that starts a turn.
func (e *Engine) dueTasks(ctx context.Context) (tasks []dispatch.Task, _ error) {
	lapsed, lapsedErr := e.Store.System().Lapsed(ctx, e.code())
	for _, run := range lapsed {
		tasks = append(tasks, dispatch.Task{Name: takeOverTask, Tenant: run.Tenant, User: run.User, ID: run.RunID.String(), Attempt: run.Epoch})
	}
	unsettled, draftsErr := e.Drafts.Unsettled(ctx)
	for _, d := range unsettled {
		tasks = append(tasks, dispatch.Task{Name: reconcileTask, Tenant: d.Tenant, User: d.User, ID: d.ID, Attempt: d.Attempts})
	}
	overdue, overdueErr := e.Store.System().Overdue(ctx)
	for _, d := range overdue {
		tasks = append(tasks, dispatch.Task{Name: expireTask, Tenant: d.Tenant, User: d.User, ID: d.ID})
	}
	return tasks, errors.Join(lapsedErr, draftsErr, overdueErr)
}

func (e *Engine) doTask(ctx context.Context, t dispatch.Task) (err error) {
	defer fault.Contain(ctx, t.Name+" "+t.ID, &err)
	scope := store.Scope{Tenant: t.Tenant, User: t.User}
	switch t.Name {
	case takeOverTask:
		run, err := e.Store.As(scope).Run(ctx, store.ParseRunID(t.ID))
		if err != nil || !run.Lapsed {
			return err
		}
		return e.Runs.TakeOver(ctx, run)
	case expireTask:
		return e.Drafts.Expire(ctx, scope, t.ID)
	case reconcileTask:
		return e.Drafts.Reconcile(ctx, scope, t.ID)
	}
	job, err := e.Jobs.Find(t.ID)
	if err != nil {
		return err
	}
	return job.Run(ctx)
}
