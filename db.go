package kaopu

import (
	"context"
	"database/sql"
	"errors"

	"github.com/kaopu-go/kaopu/internal/store"
)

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
func (a *App) DB() DB { return DB{store: a.store} }

// Unscoped lifts the need for $tenant and a caller. It is for work that spans
// tenants, such as a [Job] or signing in. Each statement of its transactions is
// for the caller of that statement's context.
func (db DB) Unscoped() DB {
	db.unscoped = true
	return db
}

type txKey struct{}

// conn returns storage for the caller of ctx, in the transaction of ctx if it has one.
func (db DB) conn(ctx context.Context) store.Conn {
	caller := CallerOf(ctx)
	scope := store.Scope{Tenant: caller.Tenant, User: caller.User}
	conn := db.store.As(scope)
	if tx, ok := ctx.Value(txKey{}).(store.Conn); ok {
		conn = tx.As(scope)
	}
	if db.unscoped {
		return conn.Unscoped()
	}
	return conn
}

func (a *App) conn(ctx context.Context) store.Conn { return a.DB().conn(ctx) }

// Query returns rows, which the caller closes before it runs another query.
func (db DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.conn(ctx).Query(ctx, query, args...)
}

// A Row is the first row of a query.
type Row struct{ row store.Row }

// QueryRow runs a query whose first row is then read by [Row.Scan].
func (db DB) QueryRow(ctx context.Context, query string, args ...any) Row {
	return Row{db.conn(ctx).QueryRow(ctx, query, args...)}
}

// Scan copies the row's columns to dest. It returns [sql.ErrNoRows] if there is no row.
func (r Row) Scan(dest ...any) error { return r.row.Scan(dest...) }

// Select scans every row of a query.
func Select[T any](ctx context.Context, db DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	return store.Select(ctx, db.conn(ctx), scan, query, args...)
}

// Write runs fn in one durable transaction, for a person's direct command such
// as a batch of an import. The tenant's other writes wait for it, so fn has five
// seconds. Within a run Write is refused: there, only an [Action] writes.
func (db DB) Write(ctx context.Context, fn func(ctx context.Context, tx Tx) error) error {
	if scopeOf(ctx) != nil {
		return errors.New("tools, steps and drafts only read: write in an action's Commit")
	}
	return db.conn(ctx).Write(ctx, func(ctx context.Context, conn store.Conn) error {
		return fn(inTx(ctx, conn), Tx{conn, db.unscoped})
	})
}

func inTx(ctx context.Context, conn store.Conn) context.Context {
	return context.WithValue(ctx, txKey{}, conn)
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
	if caller := CallerOf(ctx); tx.unscoped {
		tx.conn = tx.conn.As(store.Scope{Tenant: caller.Tenant, User: caller.User}).Unscoped()
	}
	return tx.conn.Exec(ctx, query, args...)
}

// missing words storage's ErrNotFound for the user.
func missing(ctx context.Context, err error, phrase Text, id string) error {
	if errors.Is(err, store.ErrNotFound) {
		return phrase.errorf(ctx, NotFound, id)
	}
	return err
}
