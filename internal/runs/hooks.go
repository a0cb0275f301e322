package runs

import (
	"context"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// Invoke checks and runs a call of c, within the tool hooks. Input that has been checked is
// checked again only if a hook may have changed it.
func (m *Manager) Invoke(ctx context.Context, c *tool.Callable, call core.Call, checked bool) (output core.JSON, err error) {
	hooks := m.ToolHooks()
	switch {
	case len(hooks) == 0 && checked:
		return c.Run(ctx, call.Input)
	case len(hooks) == 0:
		return c.Invoke(ctx, call.Input)
	}
	defer fault.Contain(ctx, "a tool hook", &err)
	next := c.Invoke
	for _, hook := range slices.Backward(hooks) {
		inner := next
		next = func(ctx context.Context, input core.JSON) (core.JSON, error) {
			call := call
			call.Input = input
			return hook(ctx, call, inner)
		}
	}
	switch output, err = next(ctx, call.Input.Clone()); {
	case Resting(ctx) != nil: // A wait is no failure, whatever a hook has made of it.
		return nil, errWaiting
	case err != nil:
		return nil, err
	case !output.IsValid():
		return nil, errors.New("a tool hook returned output that is not JSON")
	}
	return output, nil
}
