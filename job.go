package kaopu

import (
	"context"
	"fmt"
	"time"

	"github.com/kaopu-go/kaopu/internal/engine"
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
	if j.Every <= 0 || j.Run == nil {
		return fmt.Errorf("job %q: it needs Every and Run", j.Name)
	}
	return a.engine.Jobs.Add(j.Name, engine.Job(*j))
}

// Work does the background work until ctx ends or the App closes: it takes over
// the runs of dead processes, resumes workflows, settles outside writes that
// were cut off, and runs the registered jobs. A long-lived program calls it once,
// after it has registered its parts. On PostgreSQL, River spreads the work over
// the processes that do so.
func (a *App) Work(ctx context.Context) error { return a.engine.Work(ctx) }
