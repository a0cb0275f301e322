package kaopu

import (
	"context"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
)

// Hooks run around the work of every agent of an App; [AgentOf] says which one is at work.
// Each is optional. Of several Hooks, the first that was registered is the outermost. After
// a crash, a call that had not finished goes through its hooks again.
type Hooks struct {
	// Input may change a message before anything of it is stored, or refuse it with an error.
	Input func(ctx context.Context, ask *Ask) error
	// Model runs around each model call. See [core.ModelHook].
	Model core.ModelHook
	// Tool runs around each call within a run. See [core.ToolHook]. No hook can confirm a
	// draft, and an error after next undoes neither a draft nor a write that was made at once.
	Tool core.ToolHook
}

func (h *Hooks) register(_ context.Context, a *App) error {
	if h.Input != nil {
		a.engine.Extend(inputHook(h.Input))
	}
	if h.Model != nil {
		a.engine.Extend(h.Model)
	}
	if h.Tool != nil {
		a.engine.Extend(h.Tool)
	}
	return nil
}

type inputHook func(ctx context.Context, ask *Ask) error

func (h inputHook) run(ctx context.Context, ask *Ask) (err error) {
	defer fault.Contain(ctx, "the input hook", &err)
	return h(ctx, ask)
}
