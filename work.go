package kaopu

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A Job is idempotent background work, run by [App.Work]. Its context has no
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
	a.registry.jobs = append(a.registry.jobs, j)
	return nil
}

// Work does the background work until ctx ends or the App closes: it takes over
// the runs of dead processes, resumes workflows, settles outside writes that
// were cut off, and runs the registered jobs. A long-lived program calls it once,
// after it has registered its parts.
func (a *App) Work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.life, cancel)()
	var running sync.WaitGroup
	for _, job := range a.jobs() {
		running.Go(func() {
			for again := true; again; again = pause(ctx, job.Every) == nil {
				if err := job.runOnce(ctx); err != nil && ctx.Err() == nil {
					a.Logger().Warn("a job failed", "job", job.Name, "error", err)
				}
			}
		})
	}
	running.Wait()
	return nil
}

func (a *App) jobs() []*Job {
	often := a.config.Lease / 10
	return append([]*Job{
		{Name: "recover", Every: often, Run: a.recoverLapsed},
		{Name: "resume", Every: often, Run: func(ctx context.Context) error { return a.resumeDecided(ctx, "") }},
		{Name: "reconcile", Every: often, Run: a.reconcileUnsettled},
	}, snapshot(&a.registry, &a.registry.jobs)...)
}

func (j *Job) runOnce(ctx context.Context) (err error) {
	defer contain(ctx, j.Name, &err)
	return j.Run(ctx)
}
