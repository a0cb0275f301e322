package engine

import (
	"context"
	"errors"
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
	jobTask       = "job"
)

// Work does the background work until ctx ends or the Engine closes.
func (e *Engine) Work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.Runs.Life, cancel)()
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

// dueTasks returns a task for each run and outside write that no process holds.
func (e *Engine) dueTasks(ctx context.Context) (tasks []dispatch.Task, _ error) {
	system := e.Store.System()
	lapsed, lapsedErr := system.Lapsed(ctx)
	decided, decidedErr := system.Decided(ctx, "")
	seen := map[store.RunID]bool{} // A run that waited for several drafts comes once for each.
	for _, run := range append(lapsed, decided...) {
		if !seen[run.RunID] {
			seen[run.RunID] = true
			tasks = append(tasks, dispatch.Task{Name: takeOverTask, Tenant: run.Tenant, User: run.User, ID: run.RunID.String(), Attempt: run.Epoch})
		}
	}
	unsettled, draftsErr := e.Drafts.Unsettled(ctx)
	for _, d := range unsettled {
		tasks = append(tasks, dispatch.Task{Name: reconcileTask, Tenant: d.Tenant, User: d.User, ID: d.ID, Attempt: d.Attempts})
	}
	return tasks, errors.Join(lapsedErr, decidedErr, draftsErr)
}

func (e *Engine) doTask(ctx context.Context, t dispatch.Task) (err error) {
	defer fault.Contain(ctx, t.Name+" "+t.ID, &err)
	scope := store.Scope{Tenant: t.Tenant, User: t.User}
	switch t.Name {
	case takeOverTask:
		return e.Runs.TakeOver(ctx, store.Run{RunID: store.ParseRunID(t.ID), Scope: scope, Epoch: t.Attempt})
	case reconcileTask:
		return e.Drafts.Reconcile(ctx, scope, t.ID)
	}
	job, err := e.Jobs.Find(t.ID)
	if err != nil {
		return err
	}
	return job.Run(ctx)
}
