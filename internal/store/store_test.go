package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"go.uber.org/goleak"

	"github.com/kaopu-go/kaopu/core"
)

// These tests are about SQLite's one writer. The root package's tests cover both databases.

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var tables = fstest.MapFS{"001_t.sql": {Data: []byte(`-- +goose Up
	CREATE TABLE t (tenant TEXT NOT NULL, v TEXT NOT NULL UNIQUE);
	CREATE TABLE t_refs (tenant TEXT NOT NULL, v TEXT REFERENCES t (v) DEFERRABLE INITIALLY DEFERRED);`)}}

func open(t *testing.T, dir string) *DB {
	t.Helper()
	db, err := Open(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, db.Close()) })
	check(t, db.Migrate(t.Context(), "t", tables, nil))
	return db
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func as(db *DB, tenant string) Conn { return db.As(Scope{Tenant: tenant, User: "me"}) }

func insert(v any) func(context.Context, Conn) error {
	return func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `INSERT INTO t VALUES ($tenant, $1)`, v)
		return err
	}
}

func stored(t *testing.T, db *DB, want string) {
	t.Helper()
	values, err := Select(t.Context(), db.System(), func(rows *sql.Rows, v *string) error { return rows.Scan(v) }, `SELECT v FROM t ORDER BY rowid`)
	if got := strings.Join(values, " "); err != nil || got != want {
		t.Errorf("stored %q, %v, want %q", got, err, want)
	}
}

// inOneGroup makes writes in one transaction, in order, by holding up the writer until all of them wait.
func inOneGroup(t *testing.T, db *DB, writes ...func() error) []error {
	begun, release := make(chan struct{}), make(chan struct{})
	errs := make([]error, len(writes))
	var all sync.WaitGroup
	all.Go(func() {
		check(t, db.System().WriteJournal(t.Context(), func(context.Context, Conn) error { close(begun); <-release; return nil }))
	})
	<-begun
	for i, write := range writes {
		all.Go(func() { errs[i] = write() })
		for waiting := 0; waiting <= i; runtime.Gosched() {
			db.writer.mu.Lock()
			waiting = len(db.writer.waiting)
			db.writer.mu.Unlock()
		}
	}
	close(release)
	all.Wait()
	return errs
}

func TestABadWriteFailsAloneInItsGroup(t *testing.T) {
	half := func(ctx context.Context, c Conn) error {
		return cmp.Or(insert("half")(ctx, c), errors.New("changed my mind"))
	}
	dangling := func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `INSERT INTO t_refs VALUES ($tenant, 'nothing')`)
		return err
	}
	for name, bad := range map[string]func(context.Context, Conn) error{
		"a journal write that breaks a constraint": func(ctx context.Context, c Conn) error { return c.WriteJournal(ctx, insert(nil)) },
		"a journal write that fails half way":      func(ctx context.Context, c Conn) error { return c.WriteJournal(ctx, half) },
		"a write that fails half way":              func(ctx context.Context, c Conn) error { return c.Write(ctx, half) },
		"a write that would fail only at commit":   func(ctx context.Context, c Conn) error { return c.Write(ctx, dangling) },
		"a write that panics": func(ctx context.Context, c Conn) error {
			return c.Write(ctx, func(context.Context, Conn) error { panic("oops") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t, t.TempDir())
			ctx, c, ran := t.Context(), as(db, "a"), 0
			errs := inOneGroup(t, db,
				func() error {
					return c.Write(ctx, func(ctx context.Context, c Conn) error { ran++; return insert("app")(ctx, c) })
				},
				func() error { return c.WriteJournal(ctx, insert("before")) },
				func() error { return bad(ctx, c) },
				func() error { return c.WriteJournal(ctx, insert("after")) })
			if errs[2] == nil || ran != 1 {
				t.Errorf("the bad write gave %v, and the app's code ran %d times", errs[2], ran)
			}
			check(t, errors.Join(errs[0], errs[1], errs[3]))
			stored(t, db, "before after app")
		})
	}
}

func TestAWriteWithNoCallerNeverReachesTheWriter(t *testing.T) {
	db := open(t, t.TempDir())
	if err := db.As(Scope{}).WriteJournal(t.Context(), func(context.Context, Conn) error { panic("it ran") }); !errors.Is(err, ErrNoCaller) {
		t.Error(err)
	}
}

// stall starts a Write whose app code inserts first, waits for release, and ends with last.
func stall(t *testing.T, c Conn, first any, last func(context.Context, Conn) error) (finish func() error) {
	stalled, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		done <- c.Write(t.Context(), func(ctx context.Context, c Conn) error {
			return c.RunApp(ctx, func(ctx context.Context) error {
				err := insert(first)(ctx, c)
				close(stalled)
				<-release
				return cmp.Or(err, last(ctx, c))
			})
		})
	}()
	<-stalled
	return func() error {
		close(release)
		return <-done
	}
}

func TestASlowWriteLetsOtherTenantsAheadAndHoldsItsOwn(t *testing.T) {
	dir := t.TempDir()
	db, other := open(t, dir), open(t, dir) // The second stands for another process.
	reused := []byte("first")
	finish := stall(t, as(db, "slow"), reused, func(ctx context.Context, c Conn) error {
		var seen int
		if err := c.QueryRow(ctx, `SELECT count(*) FROM t WHERE tenant = $tenant`).Scan(&seen); err != nil || seen != 1 {
			return fmt.Errorf("it sees %d of its own rows: %w", seen, err)
		}
		return insert("last")(ctx, c)
	})
	copy(reused, "XXXXX")
	check(t, as(db, "quick").Write(t.Context(), insert("here")))
	check(t, as(other, "quick").Write(t.Context(), insert("there")))
	check(t, as(db, "slow").WriteJournal(t.Context(), func(ctx context.Context, c Conn) error { return c.Renew(ctx, "me", time.Second) }))
	stored(t, db, "here there")

	for _, process := range []*DB{db, other} {
		ctx, cancel := context.WithTimeout(t.Context(), 5*holdPoll)
		if err := as(process, "slow").Write(ctx, insert("too early")); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a write of the held tenant gave %v", err)
		}
		cancel()
	}
	check(t, finish())
	check(t, as(other, "slow").Write(t.Context(), insert("next")))
	stored(t, db, "here there first last next")
}

func TestAPausedWriteEndsWholeOrNotAtAll(t *testing.T) {
	for want, last := range map[string]error{"other first next": nil, "other next": errors.New("changed my mind")} {
		db := open(t, t.TempDir())
		finish := stall(t, as(db, "slow"), "first", func(context.Context, Conn) error { return last })
		check(t, as(db, "quick").Write(t.Context(), insert("other")))
		if err := finish(); !errors.Is(err, last) {
			t.Errorf("got %v, want %v", err, last)
		}
		ctx, cancel := context.WithTimeout(t.Context(), deadline/2) // The hold must be gone, not lapse.
		check(t, as(db, "slow").Write(ctx, insert("next")))
		cancel()
		stored(t, db, want)
	}
}

func TestAPausedWriteThatCannotBeRepeatedIsUndone(t *testing.T) {
	db := open(t, t.TempDir())
	finish := stall(t, as(db, "slow"), "unique", insert("last"))
	check(t, as(db, "quick").Write(t.Context(), insert("unique")))
	if finish() == nil {
		t.Error("both tenants stored the same unique value")
	}
	stored(t, db, "unique")
}

func TestADatabasesOwnWordsAreOnlyTheDetail(t *testing.T) {
	db := open(t, t.TempDir())
	_, read := Select(t.Context(), as(db, "a"), func(*sql.Rows, *string) error { return nil }, `SELECT v FROM missing WHERE tenant = $tenant`)
	for _, err := range []error{read, as(db, "a").Write(t.Context(), insert(nil))} {
		wrapped := core.AsError(core.Errorf(core.Unavailable, "the list could not be read: %w", err))
		if !strings.Contains(wrapped.Detail, "sqlite3") || strings.Contains(wrapped.Message, "sqlite3") {
			t.Errorf("got %#v", wrapped)
		}
	}
}

func TestEveryCommitReachesTheDisk(t *testing.T) {
	db := open(t, t.TempDir())
	for pragma, want := range map[string]int{"synchronous": 2, "fullfsync": 1} {
		var got int
		if check(t, db.writer.conn.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got)); got != want {
			t.Errorf("%s is %d, want %d", pragma, got, want)
		}
	}
}
