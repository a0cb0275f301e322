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
// the runs of dead processes, wakes workflows, fires schedules, settles outside writes that
// were cut off, and runs the registered jobs. A long-lived program calls it once,
// after it has registered its parts. On PostgreSQL, River spreads the work over
// the processes that do so.
func (a *App) Work(ctx context.Context) error { return a.engine.Work(ctx) }

// A Schedule starts a run at set times, once each, however many replicas there are and
// whenever they restart. If times pass while no process calls [App.Work], the last of them
// is made up for. A schedule that is new, or whose times have changed, starts with its next time.
type Schedule struct {
	Name string
	// Cron has five fields, as in "0 9 * * mon-fri". It is read in the Zone of Caller. An hour
	// that a change of the clocks skips or repeats still comes once.
	Cron string
	// Caller is whom the run acts for. It needs a User, a Tenant and a Zone.
	Caller Caller
	// Start starts one run with ctx, through [Workflow.Start], [App.Call] or [App.Start]. It may
	// be called several times for one occasion, and must then ask for the same.
	Start func(ctx context.Context) (*Run, error)
}

func (s *Schedule) register(_ context.Context, a *App) error {
	if s.Start == nil {
		return fmt.Errorf("schedule %q: it needs a Start function", s.Name)
	}
	return a.engine.AddSchedule(s.Name, s.Cron, s.Caller, func(ctx context.Context) error {
		_, err := s.Start(ctx)
		return err
	})
}
