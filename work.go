package kaopu

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/internal/dispatch"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Job is idempotent background work, run by [App.Work] at its start and then
// at each interval. On PostgreSQL one of the replicas runs it. Its context has no
// caller: it finds its tenants through [DB.Unscoped].
type Job struct {
	Name  string
	Every time.Duration
	Run   func(ctx context.Context) error
}

func (j *Job) register(_ context.Context, a *App) error {
	if !validName.MatchString(j.Name) || j.Every <= 0 || j.Run == nil {
		return fmt.Errorf("job %q: it needs Every, Run and a name that matches %s", j.Name, validName)
	}
	if slices.ContainsFunc(a.registry.jobs, func(other *Job) bool { return other.Name == j.Name }) {
		return fmt.Errorf("job %s: another job has that name", j.Name)
	}
	a.registry.jobs = append(a.registry.jobs, j)
	return nil
}

// The names of the background tasks.
const (
	takeOverTask  = "takeOver"
	reconcileTask = "reconcile"
	jobTask       = "job"
)

// Work does the background work until ctx ends or the App closes: it takes over
// the runs of dead processes, resumes workflows, settles outside writes that
// were cut off, and runs the registered jobs. A long-lived program calls it once,
// after it has registered its parts. On PostgreSQL, River spreads the work over
// the processes that do so.
func (a *App) Work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	work := dispatch.Work{Find: a.dueTasks, Do: a.doTask, Tick: a.config.Lease / 10, Patience: a.config.Lease / 4, Logger: a.Logger()}
	for _, job := range snapshot(&a.registry, &a.registry.jobs) {
		work.Periodic = append(work.Periodic, dispatch.Periodic{Task: dispatch.Task{Name: jobTask, ID: job.Name}, Every: job.Every})
	}
	if !a.store.Postgres() {
		work.Locally(ctx)
		return nil
	}
	if err := work.Shared(ctx, a.store); ctx.Err() == nil {
		return err
	}
	return nil
}

// dueTasks returns a task for each run and outside write that nobody attends to.
func (a *App) dueTasks(ctx context.Context) (tasks []dispatch.Task, _ error) {
	system := a.store.System()
	lapsed, lapsedErr := system.Lapsed(ctx)
	decided, decidedErr := system.Decided(ctx, "")
	for _, run := range append(lapsed, decided...) {
		tasks = append(tasks, dispatch.Task{Name: takeOverTask, Tenant: run.Tenant, User: run.User, ID: run.RunID.String(), Attempt: run.Epoch})
	}
	drafts, draftsErr := system.Unsettled(ctx, time.Now().Add(-draftLife).UnixMilli())
	for _, d := range drafts {
		if a.worthReconciling(d) {
			tasks = append(tasks, dispatch.Task{Name: reconcileTask, Tenant: d.Tenant, User: d.User, ID: d.ID, Attempt: d.Attempts})
		}
	}
	// A run that waited for several drafts comes once for each.
	seen := map[dispatch.Task]bool{}
	tasks = slices.DeleteFunc(tasks, func(t dispatch.Task) bool {
		repeated := seen[t]
		seen[t] = true
		return repeated
	})
	return tasks, errors.Join(lapsedErr, decidedErr, draftsErr)
}

func (a *App) doTask(ctx context.Context, t dispatch.Task) (err error) {
	defer contain(ctx, t.Name+" "+t.ID, &err)
	scope := store.Scope{Tenant: t.Tenant, User: t.User}
	switch t.Name {
	case takeOverTask:
		run := store.Run{RunID: store.ParseRunID(t.ID), Scope: scope, Epoch: t.Attempt}
		if x := a.execution(run.RunID); x != nil && x.run.Epoch >= run.Epoch {
			return nil // It is still at work here, and only needs the lease renewed.
		}
		return a.takeOver(ctx, run)
	case reconcileTask:
		return a.reconcileDraft(ctx, scope, t.ID)
	}
	job, err := lookUp(&a.registry, &a.registry.jobs, func(j *Job) string { return j.Name }, "job", t.ID)
	if err != nil {
		return err
	}
	return job.Run(ctx)
}
