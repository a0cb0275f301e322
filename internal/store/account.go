package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A Table is a table that has a "tenant" column.
type Table struct {
	Name    string
	Columns []string
	// Secrets lists the columns that an export leaves out.
	Secrets []string
}

// Owned reports whether each of its rows belongs to one user.
func (t Table) Owned() bool { return slices.Contains(t.Columns, "owner") }

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// TenantTables lists the tables that have a "tenant" column, oldest first.
func (db *DB) TenantTables(ctx context.Context) ([]Table, error) {
	query := `SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' ORDER BY t.rowid, c.cid`
	if db.Postgres() {
		query = `SELECT t.relname, c.attname FROM pg_class t JOIN pg_attribute c ON c.attrelid = t.oid
			JOIN pg_namespace n ON n.oid = t.relnamespace
			WHERE n.nspname = current_schema() AND t.relkind = 'r' AND c.attnum > 0 AND NOT c.attisdropped ORDER BY t.oid, c.attnum`
	}
	columns, err := Select(ctx, db.System(), func(rows *sql.Rows, c *[2]string) error { return rows.Scan(&c[0], &c[1]) }, query)
	var tables []Table
	for _, c := range columns {
		if len(tables) == 0 || tables[len(tables)-1].Name != c[0] {
			tables = append(tables, Table{Name: c[0]})
		}
		last := &tables[len(tables)-1]
		last.Columns = append(last.Columns, c[1])
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return !slices.Contains(t.Columns, "tenant") }), err
}

// Rows returns the rows of t that the scope may see: its own, if they have owners.
func (c Conn) Rows(ctx context.Context, t Table, columns []string) (*sql.Rows, error) {
	quoted := make([]string, len(columns))
	for i, column := range columns {
		quoted[i] = quote(column)
	}
	query := `SELECT ` + strings.Join(quoted, ", ") + ` FROM ` + quote(t.Name) + ` WHERE tenant = $tenant`
	if t.Owned() {
		query += ` AND owner = $user`
	}
	return c.Query(ctx, query)
}

// TenantsOf returns the tenants in which user owns a row, of the runtime's or of tables.
func (c Conn) TenantsOf(ctx context.Context, user string, tables []Table) ([]string, error) {
	return c.selectOwned(ctx, tables, "tenant", "owner = $1", user)
}

// Owners returns each user who has data of their own in the scope's tenant, in order.
func (c Conn) Owners(ctx context.Context, tables []Table) ([]string, error) {
	return c.selectOwned(ctx, tables, "owner", "tenant = $tenant AND owner <> ''")
}

// selectOwned returns the distinct values of a column, among the rows that have an owner and meet a condition.
func (c Conn) selectOwned(ctx context.Context, tables []Table, column, condition string, args ...any) ([]string, error) {
	names := []string{"kaopu_threads", "kaopu_drafts", "kaopu_preferences", "kaopu_seals"}
	for _, t := range tables {
		if t.Owned() {
			names = append(names, quote(t.Name))
		}
	}
	from, where := `SELECT `+column+` FROM `, ` WHERE `+condition
	return Select(ctx, c, func(rows *sql.Rows, value *string) error { return rows.Scan(value) },
		from+strings.Join(names, where+` UNION `+from)+where+` ORDER BY 1`, args...)
}

// OwnThreads returns up to limit of the scope's threads of any kind whose id is after the given one.
func (c Conn) OwnThreads(ctx context.Context, after string, limit int) ([]Thread, error) {
	return Select(ctx, c, scanThread, selectThreads+`AND id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// Unended returns the runs that are queued, running or waiting: the scope's, or the whole tenant's.
func (c Conn) Unended(ctx context.Context, wholeTenant bool) ([]Run, error) {
	query := selectRuns + `JOIN kaopu_threads t ON t.id = r.thread WHERE t.tenant = $tenant AND (r.active = 1 OR r.status = 'waiting')`
	if !wholeTenant {
		query += ` AND t.owner = $user`
	}
	return Select(ctx, c, scanRun, query)
}

// Erase deletes the scope's rows, or the whole tenant's, from the journal and from
// tables. Threads go in short batches, so that other tenants' writes go on meanwhile.
// The rest goes in one transaction. After a failure it can be called again.
func (c Conn) Erase(ctx context.Context, tables []Table, wholeTenant bool) error {
	where := ` WHERE tenant = $tenant`
	if !wholeTenant {
		where += ` AND owner = $user`
	}
	deleteThreads := func(limit string) (queries []string) {
		threads := ` IN (SELECT id FROM kaopu_threads` + where + limit + `)`
		for _, rows := range []string{"kaopu_events WHERE thread", "kaopu_waits WHERE thread", "kaopu_runs WHERE thread",
			"kaopu_signals WHERE thread", "kaopu_drafts WHERE thread", "kaopu_threads WHERE id"} {
			queries = append(queries, `DELETE FROM `+rows+threads)
		}
		return queries
	}
	for {
		deleted, err := c.execAll(ctx, deleteThreads(` ORDER BY owner, updated, id LIMIT 200`), false)
		if err != nil {
			return err
		}
		if deleted < 200 {
			break
		}
	}
	queries := deleteThreads("")
	for _, name := range []string{"kaopu_drafts", "kaopu_preferences", "kaopu_seals"} {
		queries = append(queries, `DELETE FROM `+name+where)
	}
	for _, t := range slices.Backward(tables) { // A table may refer to an older one.
		if wholeTenant || t.Owned() {
			queries = append(queries, `DELETE FROM `+quote(t.Name)+where)
		}
	}
	if wholeTenant {
		queries = append(queries, `DELETE FROM kaopu_signals`+where, `DELETE FROM kaopu_tenants`+where)
	}
	_, err := c.execAll(ctx, queries, true)
	return err
}

// execAll runs queries in one transaction, and returns how many rows the last one changed.
func (c Conn) execAll(ctx context.Context, queries []string, scrub bool) (int64, error) {
	var changed atomic.Int64
	err := c.writeWithin(ctx, time.Hour, func(ctx context.Context, c Conn) error {
		if scrub {
			c.Scrub()
		}
		for _, query := range queries {
			n, err := c.Exec(ctx, query)
			if changed.Store(n); err != nil {
				return err
			}
		}
		return nil
	})
	return changed.Load(), err
}

// DeleteIdle deletes up to limit threads, of any tenant, that were last used
// before a time and have no run or draft still open. It returns how many it deleted.
func (c Conn) DeleteIdle(ctx context.Context, before int64, limit int) (int, error) {
	const idle = `SELECT t.id, t.tenant, t.owner FROM kaopu_threads t WHERE t.updated < $1
		AND NOT EXISTS (SELECT 1 FROM kaopu_runs r WHERE r.thread = t.id AND (r.active = 1 OR r.status = 'waiting'))
		AND NOT EXISTS (SELECT 1 FROM kaopu_drafts d WHERE d.thread = t.id
			AND (d.state IN ('committing', 'unknown') OR d.state = 'pending' AND d.expires > $now)) `
	scan := func(rows *sql.Rows, r *Run) error { return rows.Scan(&r.Thread, &r.Tenant, &r.User) }
	threads, err := Select(ctx, c, scan, idle+`LIMIT $2`, before, limit)
	if err != nil || len(threads) == 0 {
		return 0, err
	}
	return len(threads), c.Write(ctx, func(ctx context.Context, c Conn) error {
		c.Scrub()
		for _, t := range threads {
			_, err := first(Select(ctx, c, scan, idle+`AND t.id = $2 $lock`, before, t.Thread))
			if err == nil {
				err = c.As(t.Scope).DeleteThread(ctx, t.Thread)
			}
			if err != nil && !errors.Is(err, ErrNotFound) { // It may have been used since.
				return err
			}
		}
		return nil
	})
}

// Backup writes a snapshot of the SQLite database to a new file, which appears
// only once it is whole. It returns fs.ErrExist rather than replace one.
func (db *DB) Backup(ctx context.Context, path string, omit ...string) error {
	if err := vacant(path); err != nil {
		return err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := db.pool.ExecContext(ctx, `VACUUM INTO ?`, temp.Name()); err != nil {
		return fmt.Errorf("copying the database: %w", err)
	}
	if err := errors.Join(emptyTables(ctx, temp.Name(), omit), temp.Sync(), temp.Close(), vacant(path)); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// emptyTables deletes and overwrites the rows of tables in a copy of the database.
func emptyTables(ctx context.Context, path string, tables []string) error {
	copied, err := sql.Open("sqlite3", path)
	if err != nil {
		return err
	}
	for _, table := range tables {
		_, failure := copied.ExecContext(ctx, `PRAGMA secure_delete = ON; DELETE FROM `+quote(table))
		err = errors.Join(err, failure)
	}
	return errors.Join(err, copied.Close())
}

func vacant(path string) error {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		return fs.ErrExist
	}
	return err
}
