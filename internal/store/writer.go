package store

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"sync"
)

// A writer owns the process's one writing connection to SQLite, and commits
// whatever is waiting in one transaction. Its statements are never interrupted:
// that would roll back the others' writes too.
type writer struct {
	db   *DB
	conn *sql.Conn

	mu      sync.Mutex
	waiting []*write
	closed  bool
	wake    chan struct{}
	stopped chan struct{}
}

type write struct {
	savepoint bool
	run       func(*txn) error
	err       error
	done      chan struct{}
}

func (db *DB) newWriter(ctx context.Context) (*writer, error) {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// SQLite does not wait for its turn to switch a new file to WAL.
	err = db.Exclusively(ctx, func() error {
		_, err := conn.ExecContext(ctx, "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000")
		return err
	})
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	w := &writer{db: db, conn: conn, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	go w.loop()
	return w, nil
}

func (w *writer) do(savepoint bool, run func(*txn) error) error {
	op := &write{savepoint: savepoint, run: run, done: make(chan struct{})}
	w.mu.Lock()
	if w.closed {
		w.mu.Unlock()
		return ErrClosed
	}
	w.waiting = append(w.waiting, op)
	if len(w.waiting) == 1 {
		w.wake <- struct{}{}
	}
	w.mu.Unlock()
	<-op.done
	return op.err
}

func (w *writer) loop() {
	defer close(w.stopped)
	for range w.wake {
		// Goroutines that are ready to run may be about to write: let them join.
		runtime.Gosched()
		w.mu.Lock()
		batch := w.waiting
		w.waiting = nil
		w.mu.Unlock()
		err := w.commit(batch)
		if err != nil {
			_ = w.command("ROLLBACK") // SQLite may have done so already.
		}
		for _, op := range batch {
			if op.err == nil {
				op.err = err
			}
			close(op.done)
		}
	}
}

func (w *writer) commit(batch []*write) error {
	if err := w.command("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	scrub := false
	for _, op := range batch {
		tx := &txn{sqlite: w}
		if err := w.apply(op, tx); err != nil {
			return err
		}
		scrub = scrub || op.err == nil && tx.scrub
	}
	if err := w.command("COMMIT"); err != nil {
		return err
	}
	if scrub {
		_ = w.command("PRAGMA wal_checkpoint(TRUNCATE)") // Failing that, a later checkpoint does it.
	}
	return nil
}

// apply runs one write. It returns an error only if the whole batch is lost.
func (w *writer) apply(op *write, tx *txn) error {
	if op.savepoint {
		if err := w.command("SAVEPOINT write"); err != nil {
			return err
		}
	}
	op.err = op.run(tx)
	failed := !errors.Is(tx.err, sql.ErrTxDone)
	if op.err == nil && failed {
		op.err = tx.err
	}
	switch {
	case op.savepoint && op.err == nil:
		return w.command("RELEASE write")
	case op.savepoint:
		if w.command("ROLLBACK TO write") != nil {
			return op.err
		}
		return w.command("RELEASE write")
	case failed || tx.wrote || op.err != nil && !errors.Is(op.err, ErrFenced) && !errors.Is(op.err, ErrNotFound):
		return op.err
	}
	return nil
}

func (w *writer) command(query string) error {
	_, err := w.exec(w.db.statement(query), nil)
	return err
}

func (w *writer) prepare(s *statement) (err error) {
	if s.onWriter == nil {
		s.onWriter, err = w.conn.PrepareContext(context.Background(), s.sql)
	}
	return err
}

func (w *writer) exec(s *statement, args []any) (sql.Result, error) {
	if err := w.prepare(s); err != nil {
		return nil, err
	}
	return s.onWriter.Exec(args...)
}

// query prepares s afresh if nested, since its cached form may be in use.
func (w *writer) query(s *statement, args []any, nested bool) (*sql.Rows, error) {
	if nested {
		return w.conn.QueryContext(context.Background(), s.sql, args...)
	}
	if err := w.prepare(s); err != nil {
		return nil, err
	}
	return s.onWriter.Query(args...)
}

func (w *writer) close() error {
	w.mu.Lock()
	w.closed = true
	close(w.wake)
	w.mu.Unlock()
	<-w.stopped
	var err error
	for _, s := range w.db.statements.Range {
		if prepared := s.(*statement).onWriter; prepared != nil {
			err = errors.Join(err, prepared.Close())
		}
	}
	return errors.Join(err, w.conn.Close())
}
