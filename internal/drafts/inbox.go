package drafts

import (
	"cmp"
	"context"
	"errors"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Find returns a draft that is the caller's own, or theirs to decide by their role.
func (desk *Desk) Find(ctx context.Context, id string) (store.Draft, error) {
	conn := desk.Runs.Store.For(ctx)
	row, err := conn.Draft(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		row, err = conn.DraftToApprove(ctx, id, roleOf(ctx))
	}
	return row, say.Missing(ctx, err, "noDraft", id)
}

// List returns the caller's drafts that f selects or, for an inbox, those that are theirs to decide.
func (desk *Desk) List(ctx context.Context, f core.DraftFilter) ([]store.Draft, error) {
	return desk.Runs.Store.For(ctx).Drafts(ctx, f, roleOf(ctx))
}

func roleOf(ctx context.Context) core.Role { return cmp.Or(core.CallerOf(ctx).Role, core.RoleMember) }
