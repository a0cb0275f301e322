// Package fault keeps a failure in an app's code from spreading: it turns a panic
// into an error, and logs the cause with the run that it belongs to.
package fault

import (
	"context"
	"log/slog"
	"runtime/debug"

	"github.com/kaopu-go/kaopu/core"
)

// A Source gives the logger of a run.
type Source interface{ Logger() *slog.Logger }

type sourceKey struct{}

// WithLogger returns a context whose failures are logged through s.
func WithLogger(ctx context.Context, s Source) context.Context {
	return context.WithValue(ctx, sourceKey{}, s)
}

// Logger returns the logger of ctx, or else the default one.
func Logger(ctx context.Context) *slog.Logger {
	if s, ok := ctx.Value(sourceKey{}).(Source); ok {
		return s.Logger()
	}
	return slog.Default()
}

// Contain, when deferred, turns a panic into an Internal error and logs its stack.
func Contain(ctx context.Context, name string, err *error) {
	if p := recover(); p != nil {
		Logger(ctx).Error("panic", "in", name, "value", p, "stack", string(debug.Stack()))
		*err = core.Errorf(core.Internal, "%s failed with an internal error", name)
	}
}

// Log records the cause of an error whose message does not tell the user why.
func Log(ctx context.Context, what string, e *core.Error) {
	if e.Detail != "" || e.Code == core.Internal {
		Logger(ctx).Error(what, "error", e)
	}
}
