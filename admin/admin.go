// Package admin looks after an App's data as a whole: export, erasure, backup, retention
// and the move from SQLite to PostgreSQL. Nothing here checks the caller's role, so
// whoever offers these to users must.
package admin

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Backup writes a consistent copy of the SQLite database to a new file, while
// runs go on. It never replaces a file. To restore, make the copy "kaopu.db" in
// an empty data folder.
func Backup(ctx context.Context, app *kaopu.App, path string) error {
	db := app.Engine().Store
	if db.Postgres() {
		return core.Errorf(core.Invalid, "the data is in PostgreSQL: back it up with pg_dump")
	}
	var omit []string
	for _, t := range app.Engine().Tables.All() {
		omit = append(omit, t.NoBackup...)
	}
	err := db.Backup(ctx, path, omit...)
	switch {
	case errors.Is(err, fs.ErrExist):
		return core.Errorf(core.Conflict, "%s already exists: name a new file", path)
	case errors.Is(err, fs.ErrNotExist):
		return core.Errorf(core.Invalid, "cannot write %s: its folder does not exist", path)
	}
	return err
}

// Retention returns a job that deletes each thread once it has gone unused for
// age, as App.DeleteThread does, unless one of its runs or drafts is still open.
// Signals of that age go too. Without it, threads and receipts are kept for good.
func Retention(app *kaopu.App, age time.Duration) *kaopu.Job {
	const batch = 200
	return &kaopu.Job{Name: "retention", Every: min(age, time.Hour), Run: func(ctx context.Context) error {
		system, before := app.Engine().Store.System(), time.Now().Add(-age).UnixMilli()
		for {
			if n, err := system.DeleteIdle(ctx, before, batch); n < batch || err != nil {
				return cmp.Or(err, system.DeleteSignals(ctx, before))
			}
		}
	}}
}

// A CopiedTable counts the rows that [Migrate] copied to one table.
type CopiedTable struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

// Migrate copies the SQLite database in a data folder to the App's PostgreSQL
// database, whose tables must be the same ones, and empty. It reads each row back
// and compares it, and commits all or nothing. The SQLite file stays as it is,
// and no other process may have it open.
func Migrate(ctx context.Context, app *kaopu.App, dir string) ([]CopiedTable, error) {
	db := app.Engine().Store
	if !db.Postgres() {
		return nil, core.Errorf(core.Invalid, "only an App on PostgreSQL can take over a database: set its DatabaseURL")
	}
	copied, err := db.CopyFrom(ctx, dir)
	if err != nil {
		return nil, core.Errorf(core.Conflict, "nothing was copied: %w", err)
	}
	tables := make([]CopiedTable, len(copied))
	for i, c := range copied {
		tables[i] = CopiedTable{c.Table, c.Rows}
	}
	return tables, nil
}
