package engine

import (
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/store"
)

// Tables is a kaopu.Tables.
type Tables struct {
	Name       string
	Migrations fs.FS
	Names      []string
	Secrets    []string
	NoBackup   []string
	Erased     func(ctx context.Context) error
}

var validTablesName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,40}$`)

// AddTables registers t, and runs its migrations.
func (e *Engine) AddTables(ctx context.Context, t Tables) error {
	if t.Name == "kaopu" || !validTablesName.MatchString(t.Name) || t.Migrations == nil {
		return fmt.Errorf("tables %q: they need Migrations and a name of their own that matches %s", t.Name, validTablesName)
	}
	if err := e.Tables.Add(t.Name, t); err != nil {
		return err
	}
	return e.Store.Migrate(ctx, t.Name, t.Migrations, func(created []store.Table) error {
		if i := slices.IndexFunc(created, func(table store.Table) bool { return !t.owns(table) }); i >= 0 {
			return fmt.Errorf("export and erasure would miss the table %s: start its name with %s_, or list it in Tables.Names", created[i].Name, t.Name)
		}
		return nil
	})
}

func (t Tables) owns(table store.Table) bool {
	name := strings.ToLower(table.Name)
	return name == t.Name || strings.HasPrefix(name, t.Name+"_") ||
		slices.ContainsFunc(t.Names, func(listed string) bool { return strings.EqualFold(listed, name) })
}

// AppTables returns the tables that the registered Tables own, oldest first, without their
// secret columns. A database may hold other programs' tables too, which are left alone.
func (e *Engine) AppTables(ctx context.Context) ([]store.Table, error) {
	found, err := e.Store.TenantTables(ctx)
	if err != nil {
		return nil, err
	}
	declared := e.Tables.All()
	found = slices.DeleteFunc(found, func(table store.Table) bool {
		return !slices.ContainsFunc(declared, func(t Tables) bool { return t.owns(table) })
	})
	for _, t := range declared {
		for _, secret := range t.Secrets {
			name, column, _ := strings.Cut(secret, ".")
			i := slices.IndexFunc(found, func(table store.Table) bool { return table.Name == name && slices.Contains(table.Columns, column) })
			if i < 0 { // A misspelt secret must not be exported.
				return nil, fmt.Errorf("tables %s: Secrets names %q, which is no table.column of theirs", t.Name, secret)
			}
			found[i].Secrets = append(found[i].Secrets, column)
		}
	}
	return found, nil
}
