package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
)

// Copied says how many rows of a table were copied.
type Copied struct {
	Table string
	Rows  int
}

// CopyFrom copies the SQLite database in dir to db, which is PostgreSQL and has the
// same tables, empty. It reads every row back and compares it, and commits all
// or nothing. No other process may have the SQLite file open.
func (db *DB) CopyFrom(ctx context.Context, dir string) (copied []Copied, err error) {
	source, err := openAlone(ctx, filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	defer source.pool.Close()
	names, err := Select(ctx, source.System(), func(rows *sql.Rows, name *string) error { return rows.Scan(name) },
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' AND name NOT IN ('kaopu_leases', 'kaopu_holds', 'kaopu_deployed') ORDER BY rowid`)
	if err != nil {
		return nil, err
	}
	pool, err := NewPool(ctx, db)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return err
		}
		for _, name := range names {
			t := transfer{name: name, from: source.pool, to: tx}
			if err := t.run(ctx); err != nil {
				return fmt.Errorf("table %s: %w", name, err)
			}
			if !t.tracksMigrations() {
				copied = append(copied, Copied{name, t.sent.rows})
			}
		}
		return nil
	})
	return copied, err
}

// openAlone opens a SQLite file, and keeps other connections out until it is closed.
func openAlone(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("there is no SQLite database to copy: %w", err)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool, err := driver.Open(sqliteURI(path))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	_, err = pool.ExecContext(ctx, `PRAGMA busy_timeout = 500; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT`)
	if errors.Is(err, sqlite3.BUSY) {
		err = fmt.Errorf("another process is using %s, and its later writes would be left behind: stop it first", path)
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &DB{pool: pool, path: path}, nil
}

// A transfer copies one table.
type transfer struct {
	name string
	from *sql.DB
	to   pgx.Tx
	// columns and types are as PostgreSQL has them.
	columns, types []string
	sent           tally
}

func (t *transfer) tracksMigrations() bool { return len(t.columns) > 1 && t.columns[1] == "version_id" }

func (t *transfer) run(ctx context.Context) error {
	err := t.to.QueryRow(ctx, `SELECT array_agg(attname::text ORDER BY attnum), array_agg(atttypid::regtype::text ORDER BY attnum)
		FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped`, quote(t.name)).Scan(&t.columns, &t.types)
	switch {
	case err != nil:
		return err
	case t.columns == nil:
		return errors.New("PostgreSQL lacks it: use the program that made it")
	case t.tracksMigrations():
		return t.compareVersions(ctx)
	}
	if _, err := t.to.Exec(ctx, `LOCK TABLE `+quote(t.name)); err != nil {
		return err
	}
	var used bool
	if err := t.to.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM `+quote(t.name)+`)`).Scan(&used); err != nil {
		return err
	}
	if used {
		return errors.New("it already has rows in PostgreSQL: name an empty database")
	}
	if err := t.send(ctx); err != nil {
		return err
	}
	return t.verify(ctx)
}

func (t *transfer) compareVersions(ctx context.Context) error {
	var from, to int64
	query := `SELECT max(version_id) FROM ` + quote(t.name)
	if err := errors.Join(t.from.QueryRowContext(ctx, query).Scan(&from), t.to.QueryRow(ctx, query).Scan(&to)); err != nil || from == to {
		return err
	}
	return fmt.Errorf("SQLite is at version %d and PostgreSQL at %d: open both with the same program first", from, to)
}

func (t *transfer) selectAll() string {
	quoted := make([]string, len(t.columns))
	for i, column := range t.columns {
		quoted[i] = quote(column)
	}
	return `SELECT ` + strings.Join(quoted, ", ") + ` FROM ` + quote(t.name)
}

func (t *transfer) send(ctx context.Context) error {
	rows, err := t.from.QueryContext(ctx, t.selectAll())
	if err != nil {
		return err
	}
	defer rows.Close()
	_, err = t.to.CopyFrom(ctx, pgx.Identifier{t.name}, t.columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		return t.read(rows.Scan, &t.sent)
	}))
	return err
}

func (t *transfer) verify(ctx context.Context) error {
	rows, err := t.to.Query(ctx, t.selectAll())
	if err != nil {
		return err
	}
	defer rows.Close()
	var arrived tally
	for rows.Next() {
		if _, err := t.read(rows.Scan, &arrived); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil || arrived == t.sent {
		return err
	}
	return fmt.Errorf("the %d rows that arrived differ from the %d that were sent", arrived.rows, t.sent.rows)
}

// read scans one row from either database, and counts it in into.
func (t *transfer) read(scan func(...any) error, into *tally) ([]any, error) {
	cells := make([]any, len(t.types))
	for i, typ := range t.types {
		switch typ {
		case "bigint", "integer":
			cells[i] = new(sql.NullInt64)
		case "double precision":
			cells[i] = new(sql.NullFloat64)
		case "bytea":
			cells[i] = new([]byte)
		default:
			cells[i] = new(sql.NullString)
		}
	}
	if err := scan(cells...); err != nil {
		return nil, err
	}
	for i, cell := range cells {
		switch cell := cell.(type) {
		case *sql.NullInt64:
			cells[i] = *cell
		case *sql.NullFloat64:
			cells[i] = *cell
		case *[]byte:
			cells[i] = *cell
		case *sql.NullString:
			cells[i] = sql.NullString{String: storable(cell.String), Valid: cell.Valid}
		}
	}
	into.add(cells)
	return cells, nil
}

// A tally sums up rows, in whatever order they come.
type tally struct {
	rows int
	sum  uint64
}

var tallySeed = maphash.MakeSeed()

func (t *tally) add(row []any) {
	t.rows++
	t.sum += maphash.Bytes(tallySeed, fmt.Appendf(nil, "%#v", row))
}
