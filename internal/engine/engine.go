// Package engine puts the runtime's parts together. Package kaopu is its public face.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/registry"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// Config is a kaopu.Config with its defaults filled in.
type Config struct {
	Dir, DatabaseURL string
	Budget           core.Budget
	Logger           *slog.Logger
	Lease, Grace     time.Duration
	DryRun           *core.DryRun
}

// An Engine is the machinery of one App.
type Engine struct {
	Config
	Store  *store.DB
	Runs   *runs.Manager
	Drafts *drafts.Desk
	Loop   *loop.Loop

	Agents    registry.List[*loop.Agent]
	Tools     tool.Set
	Tables    registry.List[Tables]
	Jobs      registry.List[Job]
	Signals   tool.Set
	Schedules registry.List[*Schedule]

	models     atomic.Pointer[core.Models]
	mu         sync.RWMutex
	extensions []any
	closers    []func() error
	closed     func() error
}

// Open opens storage, and brings it up to date.
func Open(ctx context.Context, config Config, models core.Models) (*Engine, error) {
	db, err := store.Open(ctx, config.Dir, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(memory.Upgrade(ctx, db), upgradeVersions(ctx, db)); err != nil {
		return nil, errors.Join(fmt.Errorf("the stored data could not be upgraded: %w", err), db.Close())
	}
	e := &Engine{Config: config, Store: db}
	e.models.Store(&models)
	e.Agents.What, e.Tools.What, e.Tables.What, e.Jobs.What = "agent", "tool or workflow", "set of tables", "job"
	e.Signals.What, e.Schedules.What = "signal", "schedule"
	e.Runs = runs.NewManager(runs.Config{Store: db, Logger: config.Logger, Lease: config.Lease, DryRun: config.DryRun,
		Perform: e.perform, Has: e.has, Observers: func() []core.Observer { return Extensions[core.Observer](e) }})
	e.Drafts = &drafts.Desk{Runs: e.Runs, Tools: &e.Tools, Budget: config.Budget, GoesOn: loop.GoesOn}
	e.Runs.ToolHooks = func() []core.ToolHook { return Extensions[core.ToolHook](e) }
	e.Loop = &loop.Loop{Models: e.Models, Agents: &e.Agents, Tools: &e.Tools, Hooks: func() []core.ModelHook { return Extensions[core.ModelHook](e) }}
	e.closed = sync.OnceValue(e.close)
	return e, nil
}

// Models returns the models that a new turn gets.
func (e *Engine) Models() core.Models { return *e.models.Load() }

// SetModels replaces them, unless that would leave an agent with nothing to answer.
func (e *Engine) SetModels(models core.Models) error {
	for _, ag := range e.Agents.All() {
		if models.Default == nil && ag.Offline == nil {
			return core.Errorf(core.Invalid, "agent %s cannot answer without a model", ag.Name)
		}
	}
	e.models.Store(&models)
	return nil
}

// perform does the work of a run.
func (e *Engine) perform(ctx context.Context, x *runs.Execution) (core.JSON, error) {
	start, ctx := x.Start(), e.Drafts.Serve(ctx)
	if start.Kind == core.KindAgent {
		agent, err := e.Agents.Find(start.Name)
		if err != nil {
			return nil, say.Error(ctx, core.Conflict, "changed", start.Name)
		}
		return e.Loop.Take(ctx, x, agent)
	}
	c := e.Tools.Version(x.Run.Code())
	if c == nil || c.Kind != start.Kind {
		return nil, say.Error(ctx, core.Conflict, "changed", start.Name)
	}
	// In the first epoch, App.Call has just checked the input.
	return e.Runs.Invoke(ctx, c, core.Call{ByCode: true, Name: c.Name, Input: start.Input}, x.Run.Epoch == 1)
}

// Extend registers a value that another package defines and reads.
func (e *Engine) Extend(value any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.extensions = append(e.extensions, value)
}

// Extensions returns those of the values that are a T.
func Extensions[T any](e *Engine) (values []T) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	for _, extension := range e.extensions {
		if value, ok := extension.(T); ok {
			values = append(values, value)
		}
	}
	return values
}

// Catalog lists the agents, tools and scorers that caller may use.
func (e *Engine) Catalog(caller core.Caller) core.Catalog {
	catalog := core.Catalog{Scorers: Extensions[*core.Scorer](e)}
	for _, ag := range e.Agents.All() {
		if !ag.Public {
			continue
		}
		model := ag.Models(e.Models(), caller)[0].Info()
		info := core.AgentInfo{Name: ag.Name, Title: ag.Title, Description: ag.Description, Starters: ag.Starters,
			Instructions: ag.Instructions, Model: model.Name, Offline: model.Offline}
		for _, spec := range ag.Specs(caller) {
			info.Tools = append(info.Tools, spec.Name)
		}
		catalog.Agents = append(catalog.Agents, info)
	}
	for _, c := range e.Tools.All() {
		if c.Allows(caller) {
			catalog.Tools = append(catalog.Tools, core.ToolInfo{Name: c.Name, Kind: c.Kind, Description: c.Description,
				Input: c.Schema.Text(), Output: schema.OfOutput(c.Out), Steps: c.Steps, Failures: c.Failures})
		}
	}
	return catalog
}

// OnClose has fn called when the Engine closes, after its runs and before its storage.
func (e *Engine) OnClose(fn func() error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closers = append(e.closers, fn)
}

// Close drains the runs and closes storage. A repeat returns the same error.
func (e *Engine) Close() error { return e.closed() }

func (e *Engine) close() error {
	e.Runs.Drain(e.Grace)
	e.mu.RLock()
	closers := slices.Clip(e.closers)
	e.mu.RUnlock()
	var errs []error
	for _, closer := range slices.Backward(closers) {
		errs = append(errs, closer())
	}
	return errors.Join(append(errs, e.Store.Close())...)
}
