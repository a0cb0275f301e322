package kaopu

import (
	"context"

	"github.com/kaopu-go/kaopu/core"
)

// A Caller is the person that a call acts for: their User, Tenant, Role, Tier, Language and
// Zone. The CLI or authentication sets it, and nothing that a model says can change it.
// See [core.Caller].
type Caller = core.Caller

// The roles of a user in a tenant. A viewer can ask and read, but can neither draft nor commit.
const (
	RoleOwner  = core.RoleOwner
	RoleMember = core.RoleMember
	RoleViewer = core.RoleViewer
)

// WithCaller returns a context that acts for c.
func WithCaller(ctx context.Context, c Caller) context.Context { return core.WithCaller(ctx, c) }

// CallerOf returns the caller of ctx, or the zero Caller, which storage refuses.
func CallerOf(ctx context.Context) Caller { return core.CallerOf(ctx) }
