package kaopu

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// A Thread is a sequence of runs that belongs to one user in one tenant.
type Thread struct {
	ID string `json:"id"`
	// Agent is empty unless the thread is a conversation.
	Agent   string    `json:"agent"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated"`
	// Runs counts its runs, which [App.Runs] returns.
	Runs int `json:"runs"`
}

func threadOf(t store.Thread) Thread {
	return Thread{ID: t.ID, Agent: t.Agent, Title: t.Title, Updated: time.UnixMilli(t.Updated).UTC(), Runs: t.Runs}
}

// Thread returns one of the caller's threads.
func (a *App) Thread(ctx context.Context, id string) (Thread, error) {
	t, err := a.conn(ctx).Thread(ctx, id)
	return threadOf(t), missing(ctx, err, phrases().NoThread, id)
}

// A Page bounds a listing that runs from newest to oldest.
type Page struct {
	// Before leaves out what is as new as this or newer. Zero leaves out nothing.
	Before time.Time
	// Limit defaults to 50.
	Limit int
}

func (p Page) bounds() (before int64, limit int) {
	before = math.MaxInt64
	if !p.Before.IsZero() {
		before = p.Before.UnixMilli()
	}
	return before, cmp.Or(max(p.Limit, 0), 50)
}

// Threads lists the caller's conversations with an agent, or with all if it is
// empty, by their last use.
func (a *App) Threads(ctx context.Context, agent string, page Page) ([]Thread, error) {
	before, limit := page.bounds()
	rows, err := a.conn(ctx).Threads(ctx, agent, before, limit)
	threads := make([]Thread, len(rows))
	for i, row := range rows {
		threads[i] = threadOf(row)
	}
	return threads, err
}

// A RunFilter selects runs. An empty field matches all.
type RunFilter struct {
	Thread string
	Kind   Kind
	Name   string
	Status Status
	Since  time.Time
	// After continues a listing after the run with this id.
	After string
	Page
}

func (f RunFilter) stored() store.RunFilter {
	before, limit := f.bounds()
	return store.RunFilter{Thread: f.Thread, Kind: string(f.Kind), Name: f.Name, Status: string(f.Status),
		Since: f.Since.UnixMilli(), Before: before, After: store.ParseRunID(f.After), Limit: limit}
}

// Runs returns the results so far of the caller's runs, newest first.
func (a *App) Runs(ctx context.Context, f RunFilter) ([]Result, error) {
	runs, err := a.conn(ctx).Runs(ctx, f.stored())
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(runs))
	for i, run := range runs {
		if a.execution(run.RunID) != nil {
			results[i], err = a.handle(run.RunID).Result(ctx)
		} else {
			results[i], err = a.storedResult(ctx, run)
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// DeleteThread stops a thread's runs, and erases them with its drafts and
// receipts. What its drafts committed stays.
func (a *App) DeleteThread(ctx context.Context, id string) error {
	conn := a.conn(ctx)
	active, err := conn.Ahead(ctx, store.RunID{Thread: id, Pos: math.MaxInt32})
	if err != nil {
		return err
	}
	err = conn.Write(ctx, func(ctx context.Context, c store.Conn) error {
		c.Scrub()
		return c.DeleteThread(ctx, id)
	})
	if err != nil {
		return missing(ctx, err, phrases().NoThread, id)
	}
	for _, run := range active { // Another process finds out at its next write.
		if x := a.execution(run.RunID); x != nil {
			x.abandon(store.ErrFenced)
		}
	}
	return nil
}
