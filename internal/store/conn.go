package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/kaopu-go/kaopu/core"
)

// A Scope is whose data a statement may touch.
type Scope struct{ Tenant, User string }

// A Conn runs statements for one scope, on the pool or in a transaction.
//
// Besides $1, $2 and so on, a statement can use $tenant and $user for its scope,
// $now for the database's clock, and $lock or $share to lock the rows it selects.
type Conn struct {
	db       *DB
	tx       *txn
	scope    Scope
	unscoped bool
}

// As returns a Conn that refuses any statement without $tenant.
func (db *DB) As(scope Scope) Conn { return Conn{db: db, scope: scope} }

// For returns a Conn for the caller of ctx, in the transaction of ctx if it has one.
func (db *DB) For(ctx context.Context) Conn {
	if tx, ok := ctx.Value(txKey{}).(Conn); ok {
		return tx.As(ScopeOf(ctx))
	}
	return db.As(ScopeOf(ctx))
}

// ScopeOf returns the scope of the caller of ctx.
func ScopeOf(ctx context.Context) Scope {
	caller := core.CallerOf(ctx)
	return Scope{Tenant: caller.Tenant, User: caller.User}
}

// InTransaction reports whether c runs its statements in one.
func (c Conn) InTransaction() bool { return c.tx != nil }

type txKey struct{}

// Within returns a context for which [DB.For] joins c's transaction.
func (c Conn) Within(ctx context.Context) context.Context { return context.WithValue(ctx, txKey{}, c) }

type guardKey struct{}

// WithGuard returns a context for which [Guard] calls guard, which may be nil.
func WithGuard(ctx context.Context, guard func(context.Context) error) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

// Guard calls the guard of ctx, if it has one.
func Guard(ctx context.Context) error {
	if guard, _ := ctx.Value(guardKey{}).(func(context.Context) error); guard != nil {
		return guard(ctx)
	}
	return nil
}

// System returns a Conn for work that spans tenants.
func (db *DB) System() Conn { return Conn{db: db, unscoped: true} }

// As returns c with another scope, in the same transaction.
func (c Conn) As(scope Scope) Conn { return Conn{db: c.db, tx: c.tx, scope: scope} }

// Unscoped returns c without the need for $tenant.
func (c Conn) Unscoped() Conn {
	c.unscoped = true
	return c
}

// A statement is SQL in the database's own dialect.
type statement struct {
	sql  string
	args int
	// scoped lists "$tenant" and "$user" in the order that they follow the arguments.
	scoped []string
	tenant bool
	// reads is set for a query that changes nothing.
	reads  bool
	pooled atomic.Pointer[sql.Stmt]
	// These are used only in the SQLite writer's transaction.
	execs   execer
	queries *sql.Stmt
}

var placeholder = regexp.MustCompile(`'[^']*'|--.*|\$\w+`)

// isRead reports whether query is a SELECT with no write in it, as a WITH can have.
func isRead(query string) bool {
	words := strings.FieldsFunc(strings.ToUpper(placeholder.ReplaceAllString(query, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	writes := func(word string) bool { return word == "INTO" || word == "UPDATE" || word == "DELETE" }
	return len(words) > 0 && (words[0] == "SELECT" || words[0] == "WITH") && !slices.ContainsFunc(words, writes)
}

func (db *DB) statement(query string) *statement {
	if s, ok := db.statements.Load(query); ok {
		return s.(*statement)
	}
	mark := "?"
	words := map[string]string{"$now": "CAST(unixepoch('subsec') * 1000 AS BIGINT)", "$lock": "", "$share": ""}
	if db.Postgres() {
		mark = "$"
		words = map[string]string{
			"$now": "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)", "$lock": "FOR UPDATE", "$share": "FOR SHARE",
		}
	}
	s := &statement{reads: isRead(query)}
	for _, word := range placeholder.FindAllString(query, -1) {
		if n, err := strconv.Atoi(word[1:]); err == nil && word[0] == '$' {
			s.args = max(s.args, n)
			words[word] = mark + word[1:]
		}
	}
	s.sql = placeholder.ReplaceAllStringFunc(query, func(word string) string {
		if _, known := words[word]; !known && (word == "$tenant" || word == "$user") {
			s.scoped = append(s.scoped, word)
			s.tenant = s.tenant || word == "$tenant"
			words[word] = mark + strconv.Itoa(s.args+len(s.scoped))
		}
		if replacement, ok := words[word]; ok {
			return replacement
		}
		return word
	})
	stored, _ := db.statements.LoadOrStore(query, s)
	return stored.(*statement)
}

// bind appends the arguments of a statement to bound.
func (c Conn) bind(query string, args, bound []any) (*statement, []any, error) {
	s := c.db.statement(query)
	switch {
	case !c.unscoped && !s.tenant:
		return nil, nil, fmt.Errorf("this statement does not use $tenant, so it could reach other tenants: %s", query)
	case len(s.scoped) > 0 && (c.scope.Tenant == "" || c.scope.User == ""):
		return nil, nil, ErrNoCaller
	case len(args) != s.args:
		return nil, nil, fmt.Errorf("this statement takes %d arguments, not %d: %s", s.args, len(args), query)
	}
	bound = append(bound, args...)
	for _, word := range s.scoped {
		if word == "$tenant" {
			bound = append(bound, c.scope.Tenant)
		} else {
			bound = append(bound, c.scope.User)
		}
	}
	if c.db.Postgres() {
		for i, arg := range bound {
			if text, ok := arg.(string); ok {
				bound[i] = storable(text)
			}
		}
	}
	return s, bound, nil
}

// Exec runs a statement in c's transaction, and returns how many rows changed.
func (c Conn) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	if c.tx == nil {
		return 0, errors.New("a write needs a transaction")
	}
	s, args, err := c.bind(query, args, make([]any, 0, 16))
	if err != nil {
		return 0, failure(err)
	}
	return c.tx.exec(ctx, s, args)
}

// Query returns rows, which the caller closes.
func (c Conn) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	rows, err := c.query(ctx, query, args)
	return rows, failure(err)
}

func (c Conn) query(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	s, args, err := c.bind(query, args, make([]any, 0, 16))
	switch {
	case err != nil:
		return nil, err
	case c.tx != nil:
		return c.tx.query(ctx, s, args)
	case !s.reads:
		return nil, fmt.Errorf("only SELECT can run outside a transaction: %s", query)
	case c.db.Postgres(): // pgx keeps its own prepared statements.
		return c.db.pool.QueryContext(ctx, s.sql, args...)
	}
	if s.pooled.Load() == nil {
		prepared, err := c.db.pool.PrepareContext(ctx, s.sql)
		if err != nil {
			return nil, err
		}
		if !s.pooled.CompareAndSwap(nil, prepared) {
			prepared.Close()
		}
	}
	return s.pooled.Load().QueryContext(ctx, args...)
}

// A Row is the first row of a query.
type Row struct {
	rows *sql.Rows
	err  error
}

// QueryRow runs a query whose first row is read by [Row.Scan].
func (c Conn) QueryRow(ctx context.Context, query string, args ...any) Row {
	rows, err := c.Query(ctx, query, args...) //nolint:rowserrcheck // Scan checks.
	return Row{rows, err}
}

// Scan copies the row's columns to dest. It returns sql.ErrNoRows if there is none.
func (r Row) Scan(dest ...any) error {
	if r.err != nil {
		return r.err
	}
	defer r.rows.Close()
	if !r.rows.Next() {
		if err := r.rows.Err(); err != nil {
			return failure(err)
		}
		return sql.ErrNoRows
	}
	if err := r.rows.Scan(dest...); err != nil {
		return failure(err)
	}
	return failure(r.rows.Close())
}

// Select scans every row of a query.
func Select[T any](ctx context.Context, c Conn, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := c.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var zero T
		all = append(all, zero)
		if err := scan(rows, &all[len(all)-1]); err != nil {
			return nil, failure(err)
		}
	}
	return all, failure(rows.Err())
}

// first returns the first of what Select found, or ErrNotFound.
func first[T any](all []T, err error) (one T, _ error) {
	if err != nil {
		return one, err
	}
	if len(all) == 0 {
		return one, ErrNotFound
	}
	return all[0], nil
}

// orNone turns a statement that changed no row into the error none.
func orNone(changed int64, err, none error) error {
	if err == nil && changed == 0 {
		return none
	}
	return err
}
