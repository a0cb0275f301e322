package kaopu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/engine"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/registry"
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
	// DryRun is set for an App that is only tried out, as in an eval.
	DryRun *core.DryRun
}

// An App is the one registry of agents, tools, actions, workflows, skills and
// storage. It is safe for concurrent use, and several processes can share its data.
type App struct {
	engine    *engine.Engine
	importers registry.List[*Importer]
	// preferenceTools are those of an agent that Remembers.
	preferenceTools []Callable
	registering     sync.Mutex
}

// Open opens the App's storage and registers parts.
func Open(ctx context.Context, config Config, parts ...Part) (*App, error) {
	if config.Dir == "" {
		return nil, errors.New("kaopu: Config.Dir is empty: name a folder for the data")
	}
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	e, err := engine.Open(ctx, engine.Config{Dir: config.Dir, DatabaseURL: config.DatabaseURL, DryRun: config.DryRun,
		Budget: Budget{PerRun: cmp.Or(config.Budget.PerRun, Unit), PerDay: cmp.Or(config.Budget.PerDay, 5*Unit), Model: cmp.Or(max(config.Budget.Model, 0), Unit)},
		Logger: cmp.Or(config.Logger, slog.Default()), Lease: cmp.Or(config.Lease, 10*time.Second), Grace: cmp.Or(config.Grace, 5*time.Second)}, config.Models)
	if err != nil {
		return nil, err
	}
	a := &App{engine: e}
	a.preferenceTools = preferenceTools(memory.Preferences{Store: e.Store, Readers: func() []core.PreferenceReader { return Extensions[core.PreferenceReader](a) }})
	a.importers.What = "importer"
	if err := a.Register(ctx, parts...); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// A Part is something that an App registers: an [*Agent], [*Tool], [*Action], [*Workflow],
// [*Skill], [*Importer], [*Tables], [*Signal], [*Schedule], [*Job], [*Hooks], [*AgentTools] or [*Extension].
type Part interface {
	register(ctx context.Context, a *App) error
}

// Register adds parts, which must not be changed afterwards. Registering the
// same tool again does nothing.
func (a *App) Register(ctx context.Context, parts ...Part) error {
	a.registering.Lock()
	defer a.registering.Unlock()
	for _, part := range parts {
		if part == nil || reflect.ValueOf(part).IsNil() {
			return errors.New("kaopu: a part is nil")
		}
		if err := part.register(ctx, a); err != nil {
			return fmt.Errorf("kaopu: %w", err)
		}
	}
	return nil
}

// An Extension registers something that another package defines and reads, such
// as an app's pages, routes or eval cases.
type Extension struct{ Value any }

func (e *Extension) register(_ context.Context, a *App) error {
	a.engine.Extend(e.Value)
	return nil
}

// Extensions returns the values of type T that were registered as an [Extension].
func Extensions[T any](a *App) []T { return engine.Extensions[T](a.engine) }

// Catalog lists what the caller of ctx may use, in the order of registration.
func (a *App) Catalog(ctx context.Context) core.Catalog {
	catalog := a.engine.Catalog(CallerOf(ctx))
	for _, importer := range a.importers.All() {
		catalog.Importers = append(catalog.Importers, core.ImporterInfo{Name: importer.Name, Description: importer.Description})
	}
	return catalog
}

// Dir returns the data folder.
func (a *App) Dir() string { return a.engine.Dir }

// Logger returns the App's logger.
func (a *App) Logger() *slog.Logger { return a.engine.Logger }

// Engine returns the App's machinery, for this module's own packages. It can change in any release.
func (a *App) Engine() *engine.Engine { return a.engine }

// OnClose has fn called when the App closes, after its runs and before its storage.
func (a *App) OnClose(fn func() error) { a.engine.OnClose(fn) }

// Close refuses new runs, and waits for those under way for [Config.Grace]. Any
// that remain go on in the next process that has the data.
func (a *App) Close() error { return a.engine.Close() }
