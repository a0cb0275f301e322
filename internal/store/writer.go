package store

import (
	"cmp"
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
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
	wal  *walFile
	args []sqldriver.NamedValue
	// scrub is set once a write in the open transaction asks for it.
	scrub bool

	mu      sync.Mutex
	waiting []*write
	// busy is set while anything is waiting or being committed, and crowded if the last commit had several writes.
	busy, crowded bool
	closed        bool
	wake          chan struct{}
	stopped       chan struct{}
}

type write struct {
	// once marks a write that runs an app's code, and so cannot be run again.
	once bool
	// run makes the write. With an error, dirty reports that the transaction cannot go on.
	run  func(*writer) (dirty bool, err error)
	err  error
	done sync.WaitGroup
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
	w := &writer{db: db, conn: conn, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	if err == nil {
		err = conn.Raw(w.findWAL)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	go w.loop()
	return w, nil
}

// findWAL sets w.wal. The first read opens that file, and it stays open for as long as the connection.
func (w *writer) findWAL(conn any) error {
	raw := conn.(driver.Conn).Raw()
	if err := raw.Exec("PRAGMA schema_version"); err != nil {
		return err
	}
	file, err := raw.FileControl("main", sqlite3.FCNTL_JOURNAL_POINTER)
	if w.wal, _ = file.(*walFile); w.wal == nil && err == nil {
		err = errors.New("its file system does not support a write-ahead log")
	}
	return err
}

func (w *writer) do(once bool, run func(*writer) (dirty bool, err error)) error {
	op := &write{once: once, run: run}
	op.done.Add(1)
	w.mu.Lock()
	if w.closed {
		w.mu.Unlock()
		return ErrClosed
	}
	w.waiting = append(w.waiting, op)
	idle, crowded := !w.busy, w.crowded
	w.busy = true
	w.mu.Unlock()
	// A lone write is made by its caller, since waking another thread and back takes a tenth of a commit.
	if idle && (crowded || w.commitWaiting()) {
		w.wake <- struct{}{}
	}
	op.done.Wait()
	return op.err
}

// loop makes the commits while several callers are writing.
func (w *writer) loop() {
	defer close(w.stopped)
	for range w.wake {
		for more := true; more; more = w.commitWaiting() {
			w.gather()
		}
	}
}

// gather lets the goroutines that are ready to run go first, for as long as that brings more writes.
func (w *writer) gather() {
	const maxYields = 8
	for had, yields := 0, 0; yields < maxYields; yields++ {
		runtime.Gosched()
		w.mu.Lock()
		has := len(w.waiting)
		w.mu.Unlock()
		if has == had {
			return
		}
		had = has
	}
}

// commitWaiting is called by whoever has made the writer busy. It reports whether more
// writes have come meanwhile, and otherwise leaves the writer idle.
func (w *writer) commitWaiting() (more bool) {
	defer func() {
		if p := recover(); p != nil { // A caller that recovered would leave the writer busy for good.
			go panic(fmt.Sprintf("%v\n%s", p, debug.Stack()))
			select {}
		}
	}()
	w.mu.Lock()
	batch := w.waiting
	w.waiting, w.crowded = nil, len(batch) > 1
	w.mu.Unlock()
	for len(batch) > 0 {
		batch = w.commit(batch)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy = len(w.waiting) > 0; !w.busy && w.closed {
		close(w.wake)
	}
	return w.busy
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
		err = w.wal.joinWrites(func() error { return w.command("COMMIT") })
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
	op.done.Done()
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

// exec goes straight to the driver, since what database/sql adds to each statement is a tenth of its cost.
func (w *writer) exec(s *statement, args []any) (changed int64, _ error) {
	defer func() { clear(w.args) }()
	w.args = w.args[:0]
	err := w.conn.Raw(func(conn any) (err error) {
		if s.execs == nil {
			prepared, err := conn.(driver.Conn).PrepareContext(context.Background(), s.sql)
			if err != nil {
				return err
			}
			s.execs = prepared.(execer)
		}
		for i, arg := range args {
			w.args = append(w.args, sqldriver.NamedValue{Ordinal: i + 1, Value: arg})
			if s.execs.CheckNamedValue(&w.args[i]) != nil {
				if w.args[i].Value, err = sqldriver.DefaultParameterConverter.ConvertValue(arg); err != nil {
					return fmt.Errorf("argument $%d: %w", i+1, err)
				}
			}
		}
		changed, err = rowsAffected(s.execs.ExecContext(context.Background(), w.args))
		return err
	})
	return changed, err
}

// An execer is a prepared statement of the SQLite driver.
type execer interface {
	sqldriver.StmtExecContext
	sqldriver.NamedValueChecker
	io.Closer
}

// query prepares s afresh if nested, since its cached form may be in use.
func (w *writer) query(s *statement, args []any, nested bool) (_ *sql.Rows, err error) {
	if nested {
		return w.conn.QueryContext(context.Background(), s.sql, args...)
	}
	if s.queries == nil {
		if s.queries, err = w.conn.PrepareContext(context.Background(), s.sql); err != nil {
			return nil, err
		}
	}
	return s.queries.Query(args...)
}

func (w *writer) close() error {
	w.mu.Lock()
	if w.closed = true; !w.busy {
		close(w.wake)
	}
	w.mu.Unlock()
	<-w.stopped
	var err error
	for _, stored := range w.db.statements.Range {
		s := stored.(*statement)
		if s.queries != nil {
			err = errors.Join(err, s.queries.Close())
		}
		if s.execs != nil {
			err = errors.Join(err, s.execs.Close())
		}
	}
	return errors.Join(err, w.conn.Close())
}
