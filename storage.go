package kaopu

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"

	"github.com/kaopu-go/kaopu/internal/engine"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Tables declares an app's own storage.
type Tables struct {
	// Name is in lower case. The table of that name is the app's, and so is each one whose
	// name starts with it and an underscore.
	Name string
	// Migrations holds goose SQL files, such as "001_pantry.sql", at its root or
	// in one folder. They run on registration, on SQLite and PostgreSQL alike:
	// keep to TEXT, BIGINT, DOUBLE PRECISION and BYTEA. Every table has a
	// "tenant" column. Rows that belong to one user also have an "owner" column,
	// which is how export and erasure find them.
	Migrations fs.FS
	// Names lists any tables of the app's that are named otherwise.
	Names []string
	// Secrets lists the columns that an export leaves out, as "table.column".
	Secrets []string
	// NoBackup lists the tables that a backup leaves empty, such as one with keys to other services.
	NoBackup []string
	// Erased optionally drops what was derived from a tenant's rows, such as
	// caches and indexes, after the tenant of ctx's caller has been erased.
	Erased func(ctx context.Context) error
}

func (t *Tables) register(ctx context.Context, a *App) error {
	return a.engine.AddTables(ctx, engine.Tables(*t))
}

// DB reaches an app's own [Tables], for the tenant of the context's caller.
//
// Arguments are $1, $2 and so on. $tenant and $user stand for the caller, and a
// statement without $tenant is refused. Reads made with a transaction's context
// see that transaction.
type DB struct {
	store    *store.DB
	unscoped bool
}

// DB returns the App's database.
func (a *App) DB() DB { return DB{store: a.engine.Store} }

// Unscoped lifts the need for $tenant and a caller. It is for work that spans
// tenants, such as a [Job] or signing in. Each statement of its transactions is
// for the caller of that statement's context.
func (db DB) Unscoped() DB {
	db.unscoped = true
	return db
}

// conn returns storage for the caller of ctx, in the transaction of ctx if it has one.
func (db DB) conn(ctx context.Context) store.Conn {
	if db.unscoped {
		return db.store.For(ctx).Unscoped()
	}
	return db.store.For(ctx)
}

// Query returns rows, which the caller closes before it runs another query.
func (db DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.conn(ctx).Query(ctx, query, args...)
}

// QueryRow runs a query whose first row is then read by Scan, which returns
// [sql.ErrNoRows] if there is none.
func (db DB) QueryRow(ctx context.Context, query string, args ...any) interface{ Scan(dest ...any) error } {
	return db.conn(ctx).QueryRow(ctx, query, args...)
}

// Select scans every row of a query.
func Select[T any](ctx context.Context, db DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	return store.Select(ctx, db.conn(ctx), scan, query, args...)
}

// Write runs fn in one durable transaction, for a person's direct command such
// as a batch of an import. The tenant's other writes wait for it, so fn has five
// seconds. Within a run Write is refused: there, only an [Action] writes.
func (db DB) Write(ctx context.Context, fn func(ctx context.Context, tx Tx) error) error {
	if runs.ScopeOf(ctx) != nil {
		return errors.New("tools, steps and drafts only read: write in an action's Commit")
	}
	return db.conn(ctx).Write(ctx, func(ctx context.Context, conn store.Conn) error {
		return conn.RunApp(ctx, func(ctx context.Context) error {
			if !db.unscoped {
				if err := store.Guard(ctx); err != nil {
					return err
				}
			}
			return fn(ctx, Tx{conn, db.unscoped})
		})
	})
}

// WithGuard returns a context whose writes each first call guard, within their own
// transaction, and fail with its error. A server uses it to end the writes of a person who
// is removed during a long import. It covers [DB.Write] and confirmations, but neither
// [DB.Unscoped] nor a run's own journal.
func WithGuard(ctx context.Context, guard func(ctx context.Context) error) context.Context {
	return store.WithGuard(ctx, guard)
}

// A Tx writes to an app's tables, by the rules of [DB]. It is good only until
// the function that it was given to returns.
type Tx struct {
	conn     store.Conn
	unscoped bool
}

// Exec runs a statement, and returns how many rows it changed. If it fails, so
// does the transaction.
func (tx Tx) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	if tx.unscoped {
		tx.conn = tx.conn.As(store.ScopeOf(ctx)).Unscoped()
	}
	return tx.conn.Exec(ctx, query, args...)
}

// Scrub has SQLite clear its log after the commit, so that what the transaction deleted is in no file.
func (tx Tx) Scrub() { tx.conn.Scrub() }
