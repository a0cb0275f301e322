package kaopu

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Backup writes a consistent copy of the SQLite database to a new file, while
// runs go on. It never replaces a file. To restore, make the copy "kaopu.db" in
// an empty data folder.
func (a *App) Backup(ctx context.Context, path string) error {
	if a.store.Postgres() {
		return Errorf(Invalid, "the data is in PostgreSQL: back it up with pg_dump")
	}
	err := a.store.Backup(ctx, path)
	switch {
	case errors.Is(err, fs.ErrExist):
		return Errorf(Conflict, "%s already exists: name a new file", path)
	case errors.Is(err, fs.ErrNotExist):
		return Errorf(Invalid, "cannot write %s: its folder does not exist", path)
	}
	return err
}

// Retention returns a job that deletes each thread once it has gone unused for
// age, as [App.DeleteThread] does, unless one of its runs or drafts is still open.
// Without it, threads and receipts are kept for good.
func (a *App) Retention(age time.Duration) *Job {
	const batch = 200
	return &Job{Name: "retention", Every: min(age, time.Hour), Run: func(ctx context.Context) error {
		for {
			if n, err := a.store.System().DeleteIdle(ctx, time.Now().Add(-age).UnixMilli(), batch); n < batch || err != nil {
				return err
			}
		}
	}}
}

// Dismiss ends the caller's part in the tenant and deletes nothing: their runs
// stop, and their preferences are no longer shared.
func (a *App) Dismiss(ctx context.Context) error {
	if err := a.stopAll(ctx, false); err != nil {
		return err
	}
	return a.DB().Write(ctx, func(ctx context.Context, tx Tx) error {
		_, err := tx.Exec(ctx, `UPDATE kaopu_preferences SET shared = 0 WHERE tenant = $tenant AND owner = $user`)
		return err
	})
}

func (a *App) stopAll(ctx context.Context, wholeTenant bool) error {
	runs, err := a.conn(ctx).Unended(ctx, wholeTenant)
	for _, run := range slices.Backward(runs) {
		owner := WithCaller(ctx, Caller{User: run.User, Tenant: run.Tenant})
		if stopErr := a.handle(run.RunID).Stop(owner); CodeOf(stopErr) != NotFound {
			err = errors.Join(err, stopErr)
		}
	}
	return err
}

// EraseUser deletes what is the caller's own in the tenant: threads, drafts,
// receipts, preferences, and their rows of every table that has an "owner".
// What the tenant shares stays.
func (a *App) EraseUser(ctx context.Context) error {
	tables, err := a.appTables(ctx)
	if err != nil {
		return err
	}
	if err := a.stopAll(ctx, false); err != nil {
		return err
	}
	preferences, err := a.ownPreferences(ctx)
	if err != nil {
		return err
	}
	for _, p := range preferences { // Other members' runs may hold one that was shared.
		if err := a.conn(ctx).Write(ctx, func(ctx context.Context, c store.Conn) error { return erasePreference(ctx, c, p) }); err != nil {
			return err
		}
	}
	return a.conn(ctx).Erase(ctx, tables, false)
}

// EraseTenant deletes everything in the caller's tenant, whoever owns it, and
// then calls each [Tables.Erased]. It does not check the caller's role.
func (a *App) EraseTenant(ctx context.Context) error {
	tables, err := a.appTables(ctx)
	if err != nil {
		return err
	}
	if err := a.stopAll(ctx, true); err != nil {
		return err
	}
	if err := a.conn(ctx).Erase(ctx, tables, true); err != nil {
		return err
	}
	for _, t := range snapshot(&a.registry, &a.registry.tables) {
		if t.Erased != nil {
			err = errors.Join(err, t.Erased(ctx))
		}
	}
	return err
}

func (a *App) ownPreferences(ctx context.Context) ([]Preference, error) {
	preferences, err := a.Preferences(ctx, "")
	return slices.DeleteFunc(preferences, func(p Preference) bool { return !p.Mine }), err
}

// appTables returns the tables that the registered migrations make. A database
// may hold other programs' tables too, which are left alone.
func (a *App) appTables(ctx context.Context) ([]store.Table, error) {
	naming := regexp.MustCompile(`(?i)(?:create\s+table(?:\s+if\s+not\s+exists)?|rename\s+to)\s+"?(\w+)`)
	ours := map[string]bool{}
	for _, t := range snapshot(&a.registry, &a.registry.tables) {
		err := fs.WalkDir(t.Migrations, ".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".sql") {
				return err
			}
			text, err := fs.ReadFile(t.Migrations, path)
			for _, match := range naming.FindAllSubmatch(text, -1) {
				ours[strings.ToLower(string(match[1]))] = true
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	tables, err := a.store.TenantTables(ctx)
	return slices.DeleteFunc(tables, func(t store.Table) bool { return !ours[strings.ToLower(t.Name)] }), err
}
