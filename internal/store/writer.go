package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
)

// A writer owns the process's one writing connection to SQLite, and commits
// whatever is waiting in one transaction. Its statements are never interrupted:
// that would roll back the others' writes too.
type writer struct {
	db   *DB
	conn *sql.Conn
	// scrub is set once a write in the open transaction asks for it.
	scrub bool

	mu      sync.Mutex
	waiting []*write
	closed  bool
	wake    chan struct{}
	stopped chan struct{}
}

type write struct {
	// once marks a write that runs an app's code, and so cannot be run again.
	once bool
	// run makes the write. With an error, dirty reports that the transaction cannot go on.
	run  func(*writer) (dirty bool, err error)
	err  error
	done chan struct{}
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

func (w *writer) do(once bool, run func(*writer) (dirty bool, err error)) error {
	op := &write{once: once, run: run, done: make(chan struct{})}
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
		for len(batch) > 0 {
			batch = w.commit(batch)
		}
	}
}

// commit makes the writes of batch in one transaction, and answers them. If one of them
// spoils the transaction, commit answers that one, and returns those that can be made again.
func (w *writer) commit(batch []*write) (again []*write) {
	// Those that cannot be run again go last, where the others cannot spoil them.
	slices.SortStableFunc(batch, func(a, b *write) int { return b.rank() - a.rank() })
	w.scrub = false
	err := w.command("BEGIN IMMEDIATE")
	for i := 0; i < len(batch) && err == nil; i++ {
		var dirty bool
		if dirty, batch[i].err = batch[i].run(w); dirty && batch[i].err != nil {
			_ = w.command("ROLLBACK") // SQLite may have done so already.
			for n, op := range batch {
				if n == i || n < i && op.once {
					op.answer(failure(ErrNotStored))
				} else {
					op.err, again = nil, append(again, op)
				}
			}
			return again
		}
	}
	if err == nil {
		err = w.command("COMMIT")
	}
	if err != nil {
		_ = w.command("ROLLBACK")
	} else if w.scrub {
		_ = w.command("PRAGMA wal_checkpoint(TRUNCATE)") // Failing that, a later checkpoint does it.
	}
	for _, op := range batch {
		op.answer(err)
	}
	return nil
}

func (op *write) rank() int {
	if op.once {
		return 0
	}
	return 1
}

// answer tells the write's caller its own error, or else that of its transaction.
func (op *write) answer(err error) {
	op.err = cmp.Or(op.err, err)
	close(op.done)
}

// command begins, ends or marks a transaction.
func (w *writer) command(query string) error {
	if _, err := w.exec(w.db.statement(query), nil); err != nil {
		return failure(fmt.Errorf("%w: %w", ErrNotStored, err))
	}
	return nil
}

// brokenKeys returns an error if a deferred foreign key would fail the commit, and with it everyone's writes.
func (w *writer) brokenKeys() error {
	return w.conn.Raw(func(conn any) error {
		broken, _, err := conn.(driver.Conn).Raw().Status(sqlite3.DBSTATUS_DEFERRED_FKS, false)
		if err == nil && broken > 0 {
			err = errors.New("a deferred foreign key is violated")
		}
		return failure(err)
	})
}

func (w *writer) prepare(s *statement) (err error) {
	if s.onWriter == nil {
		s.onWriter, err = w.conn.PrepareContext(context.Background(), s.sql)
	}
	return err
}

func (w *writer) exec(s *statement, args []any) (changed int64, _ error) {
	if err := w.prepare(s); err != nil {
		return 0, err
	}
	return rowsAffected(s.onWriter.Exec(args...))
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
