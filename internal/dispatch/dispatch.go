// Package dispatch carries background work to a process that does it: this one
// on SQLite, and any replica on PostgreSQL. Tasks are idempotent, and what they
// are about is kept in the journal, so a task that is lost is found again.
package dispatch

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// A Task names one piece of work.
type Task struct {
	Name   string `json:"name"`
	Tenant string `json:"tenant,omitempty"`
	User   string `json:"user,omitempty"`
	// ID is the run or draft, and Attempt tells apart the times that it needs work.
	ID      string `json:"id,omitempty"`
	Attempt int    `json:"attempt,omitempty"`
}

// A Periodic task is due at the start, and then at each interval.
type Periodic struct {
	Task  Task
	Every time.Duration
}

// Work is all the background work of an App.
type Work struct {
	// Find returns the tasks that are due. Every process calls it at each Tick,
	// so that taking over from a dead one waits for no election.
	Find func(ctx context.Context) ([]Task, error)
	Tick time.Duration
	// Patience is how long a task that Find returned is left to whoever took it.
	Patience time.Duration
	Periodic []Periodic
	Do       func(ctx context.Context, t Task) error
	Logger   *slog.Logger
}

// Locally does the work in this process, until ctx ends.
func (w Work) Locally(ctx context.Context) {
	var running sync.WaitGroup
	for _, p := range w.Periodic {
		running.Go(func() { repeat(ctx, p.Every, func() { w.do(ctx, p.Task) }) })
	}
	w.search(ctx, func(tasks []Task) error {
		for _, t := range tasks {
			w.do(ctx, t)
		}
		return nil
	})
	running.Wait()
}

// search gives what it finds to deliver, until ctx ends.
func (w Work) search(ctx context.Context, deliver func([]Task) error) {
	Repeat(ctx, w.Tick, w.Logger, "looking for background work", func() error {
		tasks, err := w.Find(ctx)
		if err != nil || len(tasks) == 0 {
			return err
		}
		return deliver(tasks)
	})
}

// Repeat calls fn at once and then at each interval, until ctx ends. It logs only the first
// of a series of failures.
func Repeat(ctx context.Context, interval time.Duration, logger *slog.Logger, what string, fn func() error) {
	failing := false
	repeat(ctx, interval, func() {
		err := fn()
		if err != nil && ctx.Err() == nil && !failing {
			logger.Warn(what+" failed, and will be tried again", "error", err)
		}
		failing = err != nil
	})
}

func (w Work) do(ctx context.Context, t Task) {
	if err := w.Do(ctx, t); err != nil && ctx.Err() == nil {
		w.Logger.Warn("background work failed, and will be tried again", "task", t.Name, "id", t.ID, "error", err)
	}
}

func repeat(ctx context.Context, interval time.Duration, fn func()) {
	for ctx.Err() == nil {
		fn()
		select {
		case <-time.After(interval):
		case <-ctx.Done():
		}
	}
}
