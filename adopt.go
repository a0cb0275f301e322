package kaopu

import "context"

// An AdoptedTable counts the rows that [App.Adopt] copied to one table.
type AdoptedTable struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

// Adopt copies the SQLite database in a data folder to the App's PostgreSQL
// database, whose tables must be the same ones, and empty. It reads each row back
// and compares it, and commits all or nothing. The SQLite file stays as it is,
// and no other process may have it open.
func (a *App) Adopt(ctx context.Context, dir string) ([]AdoptedTable, error) {
	if !a.store.Postgres() {
		return nil, Errorf(Invalid, "only an App on PostgreSQL can adopt a database: set its DatabaseURL")
	}
	copied, err := a.store.Adopt(ctx, dir)
	if err != nil {
		return nil, Errorf(Conflict, "nothing was copied: %w", err)
	}
	tables := make([]AdoptedTable, len(copied))
	for i, c := range copied {
		tables[i] = AdoptedTable{c.Table, c.Rows}
	}
	return tables, nil
}
