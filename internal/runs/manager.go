// Package runs starts runs, keeps them going across crashes and processes, and reads
// them back. It does not know what a run does: [Manager.Perform] supplies that.
package runs

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Poll is how often a process looks for what another one has written.
const Poll = 40 * time.Millisecond

// Config is what a [Manager] works with.
type Config struct {
	Store  *store.DB
	Logger *slog.Logger
	// Lease is how long after a process dies its runs can be taken over.
	Lease time.Duration
	// Perform does the work of a run, from wherever its journal left off.
	Perform func(ctx context.Context, x *Execution) (core.JSON, error)
	// Has reports whether this process has the code of that name.
	Has func(code string) bool
	// Observers returns those who are told of each run that ends.
	Observers func() []core.Observer
	// ToolHooks returns the hooks around each call, the outermost first.
	ToolHooks func() []core.ToolHook
	// DryRun is nil unless the App is only tried out.
	DryRun *core.DryRun
}

// A Manager holds the runs that one process executes, under one lease.
type Manager struct {
	Config
	// Holder names this process in leases.
	Holder string
	// Life ends when the Manager closes.
	Life context.Context

	end context.CancelFunc
	// leased is when the lease was last renewed, in Unix nanoseconds.
	leased atomic.Int64
	// keeperDone closes when keepLease has returned.
	keeperDone chan struct{}

	mu   sync.Mutex
	live map[store.RunID]*Execution
	// claimed holds the ids of other work that needs the lease.
	claimed map[string]bool
	// orphans are the runs that could not be finished, and are yet to be released.
	orphans []store.Hold
	closing bool
	busy    sync.WaitGroup
}

// NewManager returns a Manager that renews its lease until it is drained.
func NewManager(config Config) *Manager {
	m := &Manager{Config: config, Holder: store.NewID(), keeperDone: make(chan struct{}),
		live: map[store.RunID]*Execution{}, claimed: map[string]bool{}}
	m.Life, m.end = context.WithCancel(context.Background())
	go m.keepLease()
	return m
}

var errClosed = core.Errorf(core.Unavailable, "the app is shutting down")

// Begin keeps [Manager.Drain] waiting until [Manager.End] is called. It fails once that has started.
func (m *Manager) Begin() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closing {
		return errClosed
	}
	m.busy.Add(1)
	return nil
}

// BeginFor is Begin for work that a run may be asking for. If the process is closing, that run is
// left to the next process, so that the refusal does not become its outcome.
func (m *Manager) BeginFor(ctx context.Context) error {
	err := m.Begin()
	if s := ScopeOf(ctx); err != nil && s != nil && s.X.Manager == m {
		s.X.abandon(err)
	}
	return err
}

// End ends what Begin began.
func (m *Manager) End() { m.busy.Done() }

// Go runs fn in the background, and keeps Drain waiting for it. Call it between Begin and End.
func (m *Manager) Go(fn func()) { m.busy.Go(fn) }

// Drain refuses new runs, and waits for those under way for grace. Any that remain are
// left to the next process that has the data.
func (m *Manager) Drain(grace time.Duration) {
	m.mu.Lock()
	m.closing = true
	m.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		m.busy.Wait()
		close(idle)
	}()
	await(idle, grace)
	m.mu.Lock()
	live := slices.Collect(maps.Values(m.live))
	m.mu.Unlock()
	for _, x := range live {
		x.abandon(errClosed)
	}
	m.end()
	await(idle, time.Second) // Code that heeds its context is gone by now.
	<-m.keeperDone
	if m.leased.Load() != 0 {
		// If this fails, the lease lapses by itself.
		_ = m.Store.System().WriteJournal(context.Background(), func(ctx context.Context, c store.Conn) error {
			return c.Resign(ctx, m.Holder)
		})
	}
}

// Claim keeps the lease alive for work that is not a run, until [Manager.Unclaim]. It
// reports false if this process has claimed that id already.
func (m *Manager) Claim(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.claimed[id]
	m.claimed[id] = true
	return !taken
}

// Claimed reports whether this process has claimed id.
func (m *Manager) Claimed(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.claimed[id]
}

// Unclaim undoes Claim.
func (m *Manager) Unclaim(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.claimed, id)
}

func (m *Manager) execution(id store.RunID) *Execution {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.live[id]
}

// Observe tells the observers of a run that has ended.
func (m *Manager) Observe(ctx context.Context, records []journal.Record) {
	observers := m.Observers()
	if len(observers) == 0 {
		return
	}
	caller := core.CallerOf(ctx)
	caller.Debug = true
	ctx = context.WithoutCancel(ctx)
	events, err := m.View(core.WithCaller(ctx, caller)).Events(records)
	if err != nil {
		m.Logger.Warn("a run could not be read for its observers", "error", err)
		return
	}
	for _, observer := range observers {
		func() {
			defer fault.Contain(ctx, "observer", new(error))
			observer(ctx, events)
		}()
	}
}

func await(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// Sleep waits for d, or returns why ctx ended.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
