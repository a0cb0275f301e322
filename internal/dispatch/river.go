package dispatch

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	// Long periodic tasks have a queue of their own, so that they hold up no takeover.
	foundQueue    = "kaopu_found"
	periodicQueue = "kaopu_periodic"
	// periodicPatience is how long a periodic task is left to the replica that
	// took it. River alone would wait an hour for one that has died.
	periodicPatience = 5 * time.Minute
)

// Kind implements [river.JobArgs].
func (Task) Kind() string { return "kaopu_task" }

// Shared spreads the work over the replicas of a PostgreSQL database through
// River, until ctx ends. It makes River's tables if need be.
func (w Work) Shared(ctx context.Context, db *store.DB) error {
	pool, err := store.NewPool(ctx, db)
	if err != nil {
		return err
	}
	defer pool.Close()
	client, err := w.newClient(ctx, db, pool)
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil {
		return fmt.Errorf("starting River: %w", err)
	}
	w.search(ctx, func(tasks []Task) error {
		jobs := make([]river.InsertManyParams, len(tasks))
		for i, t := range tasks {
			jobs[i] = river.InsertManyParams{Args: t, InsertOpts: once(foundQueue, w.Patience)}
		}
		_, err := client.InsertMany(ctx, jobs)
		return err
	})
	<-client.Stopped()
	return nil
}

func (w Work) newClient(ctx context.Context, db *store.DB, pool *pgxpool.Pool) (*river.Client[pgx.Tx], error) {
	driver := riverpgxv5.New(pool)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: w.Logger})
	if err != nil {
		return nil, err
	}
	err = db.Exclusively(ctx, func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	config := &river.Config{
		Logger:                      w.Logger,
		Workers:                     river.NewWorkers(),
		Queues:                      map[string]river.QueueConfig{foundQueue: {MaxWorkers: 16}, periodicQueue: {MaxWorkers: len(w.Periodic) + 1}},
		FetchCooldown:               10 * time.Millisecond,
		JobTimeout:                  time.Hour,
		MaxAttempts:                 1,
		CompletedJobRetentionPeriod: time.Hour,
	}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[Task]) error {
		w.do(ctx, job.Args)
		return nil
	}))
	for _, p := range w.Periodic {
		job := func() (river.JobArgs, *river.InsertOpts) { return p.Task, once(periodicQueue, periodicPatience) }
		config.PeriodicJobs = append(config.PeriodicJobs,
			river.NewPeriodicJob(river.PeriodicInterval(p.Every), job, &river.PeriodicJobOpts{RunOnStart: true}))
	}
	return river.NewClient(driver, config)
}

// once keeps a task out of its queue while the same one is waiting or under way,
// but for no longer than patience.
func once(queue string, patience time.Duration) *river.InsertOpts {
	return &river.InsertOpts{Queue: queue, UniqueOpts: river.UniqueOpts{ByArgs: true, ByPeriod: max(patience, time.Second),
		ByState: []rivertype.JobState{
			rivertype.JobStatePending, rivertype.JobStateScheduled, rivertype.JobStateAvailable, rivertype.JobStateRunning,
		}}}
}
