package admin

import (
	"context"
	"errors"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Handover names the shared preferences that stay in force when their owner leaves.
type Handover struct {
	// To is the user who owns them from then on.
	To string
	// Preferences holds their ids.
	Preferences []string
}

// Leave ends the caller's part in the tenant and deletes nothing. Their runs stop, their
// requests for approval are withdrawn, and the preferences that they do not hand over are no longer shared.
func Leave(ctx context.Context, app *kaopu.App, keep Handover) error {
	e := app.Engine()
	if keep.To == "" && len(keep.Preferences) > 0 {
		return core.Errorf(core.Invalid, "a handover needs a user to take the preferences")
	}
	if err := e.Runs.StopAll(ctx, false); err != nil {
		return err
	}
	return e.Store.For(ctx).Write(ctx, func(ctx context.Context, c store.Conn) error {
		for _, id := range keep.Preferences {
			if err := c.GivePreference(ctx, id, keep.To); err != nil {
				return err
			}
		}
		if err := c.WithdrawRequests(ctx); err != nil {
			return err
		}
		return c.UnsharePreferences(ctx)
	})
}

// EraseUser deletes what is the caller's own in the tenant: threads, drafts,
// receipts, preferences, and their rows of every table that has an "owner".
// What the tenant shares stays. To keep a shared preference, call [Leave] first.
func EraseUser(ctx context.Context, app *kaopu.App) error {
	e := app.Engine()
	tables, err := e.AppTables(ctx)
	if err != nil {
		return err
	}
	if err := Leave(ctx, app, Handover{}); err != nil {
		return err
	}
	return e.Store.For(ctx).Erase(ctx, tables, false)
}

// EraseTenant deletes everything in the caller's tenant, whoever owns it, and
// then calls the Erased function of each kaopu.Tables.
func EraseTenant(ctx context.Context, app *kaopu.App) error {
	e := app.Engine()
	tables, err := e.AppTables(ctx)
	if err != nil {
		return err
	}
	if err := e.Runs.StopAll(ctx, true); err != nil {
		return err
	}
	if err := e.Store.For(ctx).Erase(ctx, tables, true); err != nil {
		return err
	}
	for _, t := range e.Tables.All() {
		if t.Erased != nil {
			err = errors.Join(err, t.Erased(ctx))
		}
	}
	return err
}

// Tenants returns every tenant in which the caller's user has data of their own, in order.
// It reads whole tables, so it is for rare requests such as deleting an account.
func Tenants(ctx context.Context, app *kaopu.App) ([]string, error) {
	tables, err := app.Engine().AppTables(ctx)
	if err != nil {
		return nil, err
	}
	return app.Engine().Store.System().TenantsOf(ctx, core.CallerOf(ctx).User, tables)
}

// Owners returns every user who has data of their own in the caller's tenant, in order.
func Owners(ctx context.Context, app *kaopu.App) ([]string, error) {
	tables, err := app.Engine().AppTables(ctx)
	if err != nil {
		return nil, err
	}
	return app.Engine().Store.For(ctx).Owners(ctx, tables)
}
