package kaopu

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
)

// Tables declares an app's own storage.
type Tables struct {
	// Name is in lower case. Table names should start with it.
	Name string
	// Migrations holds goose SQL files, such as "001_pantry.sql", at its root or
	// in one folder. They run on registration, on SQLite and PostgreSQL alike:
	// keep to TEXT, BIGINT, DOUBLE PRECISION and BYTEA. Every table has a
	// "tenant" column. Rows that belong to one user also have an "owner" column,
	// which is how export and erasure find them.
	Migrations fs.FS
	// Erased optionally drops what was derived from a tenant's rows, such as
	// caches and indexes, after the tenant of ctx's caller has been erased.
	Erased func(ctx context.Context) error
}

var validTablesName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,40}$`)

func (t *Tables) register(ctx context.Context, a *App) error {
	r := &a.registry
	taken := t.Name == "kaopu" || slices.ContainsFunc(r.tables, func(other *Tables) bool { return other.Name == t.Name })
	if taken || !validTablesName.MatchString(t.Name) || t.Migrations == nil {
		return fmt.Errorf("tables %q: they need Migrations and a name of their own that matches %s", t.Name, validTablesName)
	}
	if err := a.store.Migrate(ctx, t.Name, t.Migrations); err != nil {
		return err
	}
	r.tables = append(r.tables, t)
	return nil
}
