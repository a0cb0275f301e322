package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// deadline is how long the function given to [Conn.Write] may take.
const deadline = 5 * time.Second

// Write runs fn in a transaction, and returns once that is durable. The tenant's
// other Writes wait for it. If fn fails, panics or passes the deadline, nothing
// that it wrote remains. Once begun, it is not cut short by ctx.
func (c Conn) Write(ctx context.Context, fn func(context.Context, Conn) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.transact(ctx, true, func(ctx context.Context, c Conn) error {
		if err := c.lockTenant(ctx); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, deadline)
		defer cancel()
		done := make(chan error, 1)
		go func() {
			defer func() {
				if p := recover(); p != nil {
					done <- fmt.Errorf("panic in a transaction: %v\n%s", p, debug.Stack())
				}
			}()
			done <- fn(ctx, c)
		}()
		select {
		case err := <-done:
			return err
		case <-ctx.Done():
			return fmt.Errorf("the write took over %v and was undone: %w", deadline, ctx.Err())
		}
	})
}

// WriteJournal is a cheaper Write for this package's own statements. It takes no
// lock and no savepoint, so fn may fail only before it has changed a row.
func (c Conn) WriteJournal(ctx context.Context, fn func(context.Context, Conn) error) error {
	return c.transact(ctx, false, fn)
}

func (c Conn) transact(ctx context.Context, savepoint bool, fn func(context.Context, Conn) error) error {
	if c.tx != nil {
		return errors.New("already in a transaction")
	}
	ctx = context.WithoutCancel(ctx)
	run := func(tx *txn) error {
		defer tx.end()
		c.tx = tx
		return fn(ctx, c)
	}
	if !c.db.Postgres() {
		return c.db.writer.do(savepoint, run)
	}
	// PostgreSQL groups concurrent commits itself.
	tx, err := c.db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := run(&txn{postgres: tx}); err != nil {
		_ = tx.Rollback() // A connection that cannot roll back is dropped.
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("%w: %w", ErrUncertain, err)
	}
	return nil
}

func (c Conn) lockTenant(ctx context.Context) error {
	if !c.db.Postgres() || c.unscoped {
		return nil
	}
	_, err := c.Exec(ctx, `INSERT INTO kaopu_tenants VALUES ($tenant) ON CONFLICT (tenant) DO UPDATE SET tenant = $tenant`)
	return err
}

// Scrub asks that what this transaction deletes or overwrites also leaves
// SQLite's log. PostgreSQL does so when it vacuums.
func (c Conn) Scrub() {
	c.tx.mu.Lock()
	defer c.tx.mu.Unlock()
	c.tx.scrub = true
}

// A txn is one caller's use of a transaction. It refuses statements once it has
// ended, since on SQLite the transaction goes on with other callers' writes.
type txn struct {
	postgres *sql.Tx
	sqlite   *writer

	mu           sync.Mutex
	rows         []*sql.Rows
	err          error
	wrote, scrub bool
}

func (t *txn) exec(ctx context.Context, s *statement, args []any) (int64, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err != nil {
		return 0, t.err
	}
	var result sql.Result
	var err error
	if t.postgres != nil {
		result, err = t.postgres.ExecContext(ctx, s.sql, args...)
	} else {
		result, err = t.sqlite.exec(s, args)
	}
	if err != nil {
		t.err = err // As on PostgreSQL, a failed write fails the transaction.
		return 0, err
	}
	changed, err := result.RowsAffected()
	t.wrote = t.wrote || changed > 0
	return changed, err
}

func (t *txn) query(ctx context.Context, s *statement, args []any) (rows *sql.Rows, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err != nil {
		return nil, t.err
	}
	if t.postgres != nil {
		rows, err = t.postgres.QueryContext(ctx, s.sql, args...)
	} else {
		t.rows = slices.DeleteFunc(t.rows, isClosed)
		rows, err = t.sqlite.query(s, args, len(t.rows) > 0)
	}
	if err == nil {
		t.rows = append(t.rows, rows)
	}
	return rows, err
}

func isClosed(rows *sql.Rows) bool {
	_, err := rows.Columns()
	return err != nil
}

func (t *txn) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rows := range t.rows {
		rows.Close()
	}
	if t.err == nil {
		t.err = sql.ErrTxDone
	}
}
