package store

import (
	"context"
	"database/sql"
	"slices"
	"sync"
	"time"
)

// A txn is one caller's use of a transaction. It refuses statements once it has
// ended, since on SQLite the transaction goes on with other callers' writes.
type txn struct {
	postgres *sql.Tx
	sqlite   *writer
	// pause is set for a Write on SQLite, which may have to step aside.
	pause *pause

	mu           sync.Mutex
	rows         []*sql.Rows
	err          error
	wrote, scrub bool
}

func (t *txn) exec(ctx context.Context, s *statement, args []any) (changed int64, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awaitWriter(); t.err != nil {
		return 0, t.err
	}
	switch {
	case t.postgres != nil:
		changed, err = rowsAffected(t.postgres.ExecContext(ctx, s.sql, args...))
	case t.pause != nil:
		began := time.Now()
		changed, err = t.sqlite.exec(s, args)
		t.pause.note(s, args, changed, time.Since(began))
	default:
		changed, err = t.sqlite.exec(s, args)
	}
	t.wrote = t.wrote || changed > 0
	t.err = failure(err) // As on PostgreSQL, a failed write fails the transaction.
	return changed, t.err
}

func rowsAffected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (t *txn) query(ctx context.Context, s *statement, args []any) (rows *sql.Rows, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awaitWriter(); t.err != nil {
		return nil, t.err
	}
	if t.postgres != nil {
		rows, err = t.postgres.QueryContext(ctx, s.sql, args...)
	} else {
		rows, err = t.sqlite.query(s, args, t.reading())
	}
	if err == nil {
		t.rows = append(t.rows, rows)
	}
	// A repeated statement may write another random number or time, so none is repeated once
	// an app's code may have seen what it wrote.
	if t.pause != nil && (!s.reads || t.pause.allowed && len(t.pause.done) > 0) {
		t.pause.impossible = true
	}
	return rows, err
}

// reading reports whether any of the transaction's rows are still open.
func (t *txn) reading() bool {
	t.rows = slices.DeleteFunc(t.rows, func(rows *sql.Rows) bool {
		_, err := rows.Columns()
		return err != nil
	})
	return len(t.rows) > 0
}

// end refuses further statements. It returns the error of a write that failed.
func (t *txn) end() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rows := range t.rows {
		rows.Close()
	}
	failed := t.err
	t.rows, t.err = nil, sql.ErrTxDone
	t.pause.wake()
	return failed
}
