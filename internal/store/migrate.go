package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const namingRule = `name each file with a number from 1 up, an underscore and a description, as in "001_notes.sql", and keep them at the root or in its only folder`

// Migrate applies the goose SQL files at the root of files, or in its only
// folder, and tracks them under name. Processes that start together take turns.
// If vet is not nil, it is given the tables with a tenant that the files have just created.
func (db *DB) Migrate(ctx context.Context, name string, files fs.FS, vet func(created []Table) error) error {
	if entries, err := fs.ReadDir(files, "."); err == nil && len(entries) == 1 && entries[0].IsDir() {
		if files, err = fs.Sub(files, entries[0].Name()); err != nil {
			return err
		}
	}
	table := name + "_version"
	dialect := goose.DialectSQLite3
	options := []goose.ProviderOption{goose.WithTableName(table), goose.WithDisableGlobalRegistry(true)}
	if db.Postgres() {
		dialect = goose.DialectPostgres
	}
	provider, err := goose.NewProvider(dialect, db.pool, files, options...)
	if errors.Is(err, goose.ErrNoMigrations) {
		return fmt.Errorf("migrations of %s: %w: %s", name, err, namingRule)
	} else if err != nil {
		return fmt.Errorf("migrations of %s: %w", name, err)
	}
	sources := provider.ListSources()
	numbered, _ := fs.Glob(files, "[0-9]*.sql") // The pattern is valid.
	for _, file := range numbered {
		if !slices.ContainsFunc(sources, func(s *goose.Source) bool { return s.Path == file }) {
			return fmt.Errorf("migrations of %s: %s would never run: %s", name, file, namingRule)
		}
	}
	latest := sources[len(sources)-1].Version
	var stored int64
	// The query fails if the table is not there yet, which goose then creates.
	if db.pool.QueryRowContext(ctx, "SELECT max(version_id) FROM "+table).Scan(&stored) == nil {
		if stored == latest {
			return nil
		}
		if stored > latest {
			return fmt.Errorf("the tables of %s are at version %d, but this program knows only %d: use a newer one", name, stored, latest)
		}
	}
	err = db.Exclusively(ctx, func() error {
		before, err := db.TenantTables(ctx)
		if err != nil {
			return err
		}
		if _, err := provider.Up(ctx); err != nil || vet == nil {
			return err
		}
		after, err := db.TenantTables(ctx)
		if err != nil {
			return err
		}
		return vet(slices.DeleteFunc(after, func(t Table) bool {
			return slices.ContainsFunc(before, func(old Table) bool { return old.Name == t.Name })
		}))
	})
	if err != nil {
		return fmt.Errorf("migrations of %s: %w", name, err)
	}
	return nil
}

// Exclusively runs fn while no other process is changing the schema.
func (db *DB) Exclusively(ctx context.Context, fn func() error) error {
	if !db.Postgres() {
		file := flock.New(db.path + ".lock")
		if err := file.Lock(); err != nil {
			return err
		}
		defer file.Close()
		return fn()
	}
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", lock.DefaultLockID); err != nil {
		return err
	}
	err = fn()
	if _, unlockErr := conn.ExecContext(context.WithoutCancel(ctx), "SELECT pg_advisory_unlock($1)", lock.DefaultLockID); err == nil {
		err = unlockErr
	}
	return err
}
