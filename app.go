package kaopu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Config is what an [App] runs on.
type Config struct {
	// Dir is the data folder, and is created if need be. It holds the SQLite
	// database and files that can be rebuilt, such as search indexes.
	Dir string
	// DatabaseURL names a PostgreSQL database to use instead of SQLite.
	DatabaseURL string
	Models      Models
	Budget      Budget
	// Logger defaults to slog.Default().
	Logger *slog.Logger
	// Lease is how long after a process dies its runs can be taken over. Zero
	// means 10 seconds.
	Lease time.Duration
	// Grace is how long Close lets runs finish before it leaves them to the next
	// process. Zero means 5 seconds, and a negative value means not at all.
	Grace time.Duration
	// Rehearsal is set for an App that is only tried out, as in an eval.
	Rehearsal *Rehearsal
}

// An App is the one registry of agents, tools, actions, workflows, skills and
// storage. It is safe for concurrent use, and several processes can share its data.
type App struct {
	config   Config
	store    *store.DB
	registry registry
	// holder names this process in leases.
	holder string
	// leased is when the lease was last renewed, in Unix nanoseconds.
	leased atomic.Int64

	// life ends when the App closes.
	life context.Context
	end  context.CancelFunc
	kept chan struct{}

	mu      sync.Mutex
	live    map[store.RunID]*execution
	sending map[string]bool // ids of the drafts whose outside write is under way here
	orphans []store.Run     // runs that could not be finished, and are yet to be released
	closing bool
	busy    sync.WaitGroup
	closers []func() error
	closed  func() error
}

// Open opens the App's storage and registers parts.
func Open(ctx context.Context, config Config, parts ...Part) (*App, error) {
	if config.Dir == "" {
		return nil, errors.New("kaopu: Config.Dir is empty: name a folder for the data")
	}
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	config.Lease = cmp.Or(config.Lease, 10*time.Second)
	config.Grace = cmp.Or(config.Grace, 5*time.Second)
	config.Budget = Budget{cmp.Or(config.Budget.PerRun, Unit), cmp.Or(config.Budget.PerDay, 5*Unit)}
	db, err := store.Open(ctx, config.Dir, config.DatabaseURL)
	if store.Full(err) {
		return nil, asError(err)
	}
	if err != nil {
		return nil, err
	}
	a := &App{config: config, store: db, holder: store.NewID(), kept: make(chan struct{}),
		live: map[store.RunID]*execution{}, sending: map[string]bool{}}
	a.life, a.end = context.WithCancel(context.Background())
	a.closed = sync.OnceValue(a.close)
	a.registry.memory = a.preferenceTools()
	go a.keepLease()
	if err := a.Register(ctx, parts...); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Dir returns the data folder.
func (a *App) Dir() string { return a.config.Dir }

// Logger returns the App's logger.
func (a *App) Logger() *slog.Logger { return a.config.Logger }

func loggerOf(ctx context.Context) *slog.Logger {
	if s := scopeOf(ctx); s != nil {
		return s.x.app.Logger().With("run", s.x.run.RunID.String())
	}
	return slog.Default()
}

// Model returns the model for a role, or nil if the App is offline.
func (a *App) Model(role ModelRole) Model {
	models := a.config.Models
	switch {
	case role == FastModel && models.Fast != nil:
		return models.Fast
	case role == ReasoningModel && models.Reasoning != nil:
		return models.Reasoning
	}
	return models.Default
}

// OnClose has fn called when the App closes, after its runs and before its storage.
func (a *App) OnClose(fn func() error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closers = append(a.closers, fn)
}

// Close refuses new runs, and waits for those under way for [Config.Grace]. Any
// that remain go on in the next process that has the data.
func (a *App) Close() error { return a.closed() }

func (a *App) close() error {
	a.mu.Lock()
	a.closing = true
	a.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		a.busy.Wait()
		close(idle)
	}()
	await(idle, a.config.Grace)
	for _, x := range a.executions() {
		x.abandon(errClosed)
	}
	a.end()
	await(idle, time.Second) // Code that heeds its context is gone by now.
	<-a.kept

	var errs []error
	for _, closer := range slices.Backward(a.closers) {
		errs = append(errs, closer())
	}
	if a.leased.Load() != 0 {
		// If this fails, the lease lapses by itself.
		_ = a.store.System().WriteJournal(context.Background(), func(ctx context.Context, c store.Conn) error {
			return c.Resign(ctx, a.holder)
		})
	}
	return errors.Join(append(errs, a.store.Close())...)
}

var errClosed = Errorf(Unavailable, "the app is shutting down")

// occupy keeps Close waiting until a.busy.Done is called.
func (a *App) occupy() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closing {
		return errClosed
	}
	a.busy.Add(1)
	return nil
}

func await(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// pause waits for d, or returns why ctx ended.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
