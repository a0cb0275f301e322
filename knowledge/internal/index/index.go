// Package index keeps one tenant's search index in a file, and ranks passages.
//
// The file is derived from a [Source], which it catches up with before each
// use. FTS5 stores the postings; ranking is done here, so that its statistics
// cover exactly the documents that a search may see.
package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// version changes with the schema, and with the way text is cut into terms.
const version = 7

const schema = `
CREATE TABLE collections (kind TEXT, name TEXT, revision TEXT, PRIMARY KEY (kind, name));
CREATE TABLE documents (kind TEXT, name TEXT, key TEXT, hash TEXT, head TEXT, first INTEGER, lengths TEXT, asides TEXT, outline TEXT,
	UNIQUE (kind, name, key));
CREATE TABLE passages (row INTEGER PRIMARY KEY, id TEXT, headings TEXT, page INTEGER, text TEXT, role TEXT, marks TEXT);
CREATE INDEX passages_id ON passages (id);
CREATE VIRTUAL TABLE postings USING fts5(title, headings, text, tokenize=ascii, content='', contentless_delete=1);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);
CREATE TABLE packed (query TEXT PRIMARY KEY, below INTEGER, postings BLOB);
INSERT INTO postings (postings, rank) VALUES ('hashsize', 8388608), ('automerge', 8);`

// ErrClosed means that the Index was closed while the call waited for it.
var ErrClosed = errors.New("the index is closed")

var errOutdated = errors.New("the index is of another version")

// An Index is safe for concurrent use, and so is its file by several processes.
type Index struct {
	path string
	// turn is a lock on the fields below it. It is a channel so that waiting for it can be cancelled.
	turn     chan struct{}
	closed   bool
	conn     *sqlite3.Conn
	prepared map[string]*sqlite3.Stmt
	analyzer terms.Analyzer
	// gathered receives the postings that the SQL function gather sees.
	gathered []posting
	// catalog mirrors the file as of dataVersion. Nil means not loaded.
	catalog     *catalog
	dataVersion int64
}

// New returns the index at path. The file is opened or made on first use.
func New(path string) *Index {
	return &Index{path: path, turn: make(chan struct{}, 1)}
}

// Close waits for the call in progress, and frees the index.
func (ix *Index) Close() error {
	ix.turn <- struct{}{}
	defer func() { <-ix.turn }()
	ix.closed = true
	return ix.disconnect()
}

func (ix *Index) locked(ctx context.Context, fn func() error) error {
	select {
	case ix.turn <- struct{}{}:
		defer func() { <-ix.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if ix.closed {
		return ErrClosed
	}
	return fn()
}

// Erase deletes the file.
func (ix *Index) Erase(ctx context.Context) error {
	return ix.locked(ctx, func() error {
		err := ix.disconnect()
		for _, name := range []string{ix.path, ix.path + "-journal"} {
			if e := os.Remove(name); !errors.Is(e, fs.ErrNotExist) {
				err = errors.Join(err, e)
			}
		}
		return err
	})
}

// Read brings the index up to date with src, and calls fn with a view that is
// valid during the call. A file that proves outdated or damaged is built anew,
// and fn called again.
func (ix *Index) Read(ctx context.Context, src Source, fn func(*View) error) error {
	return ix.locked(ctx, func() error {
		err := ix.read(ctx, src, fn)
		var fault fileError
		if !errors.As(err, &fault) {
			return err
		}
		// Whatever went wrong, the next attempt starts from the file as it is now.
		_ = ix.disconnect()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if fault.damaged() {
			if err := ix.reset(ctx); err != nil {
				return fmt.Errorf("resetting %s: %w", ix.path, err)
			}
		}
		if err = ix.read(ctx, src, fn); errors.As(err, &fault) {
			return errors.Join(fmt.Errorf("search index %s: %w", ix.path, err), ix.disconnect())
		}
		return err
	})
}

// A fileError came from the index's own file, not from the Source.
type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

func (e fileError) damaged() bool {
	for _, passing := range []error{sqlite3.BUSY, sqlite3.FULL, sqlite3.READONLY, sqlite3.CANTOPEN, sqlite3.NOMEM} {
		if errors.Is(e, passing) {
			return false
		}
	}
	return true
}

func ofFile(err error) error {
	if err == nil {
		return nil
	}
	return fileError{err}
}

func (ix *Index) read(ctx context.Context, src Source, fn func(*View) error) error {
	want, err := src.Revisions(ctx)
	if err != nil {
		return err
	}
	if err := ix.connect(ctx); err != nil {
		return err
	}
	behind := false
	view := func(anyway bool) error {
		return ix.transaction("BEGIN", func() error {
			if err := ix.refresh(); err != nil {
				return err
			}
			if behind = !anyway && !maps.Equal(want, ix.catalog.revisions); behind {
				return nil
			}
			if err := ix.loadDocuments(); err != nil {
				return err
			}
			return fn(&View{ctx, ix, ix.catalog})
		})
	}
	if err := view(false); err != nil || !behind {
		return err
	}
	if err := ix.catchUp(ctx, src); err != nil {
		return err
	}
	return view(true)
}

// open opens the file if need be. Waiting for another process ends with ctx.
func (ix *Index) open(ctx context.Context) (err error) {
	if ix.conn == nil {
		if err := os.MkdirAll(filepath.Dir(ix.path), 0o700); err != nil {
			return err
		}
		if ix.conn, err = sqlite3.OpenFlags(ix.path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE); err != nil {
			return ofFile(err)
		}
	}
	return ofFile(ix.conn.BusyHandler(func(_ context.Context, tries int) bool {
		time.Sleep(time.Duration(min(tries+1, 20)) * time.Millisecond)
		return ctx.Err() == nil
	}))
}

// connect opens the file and loads FTS5. Loading fails on a damaged file, so reset calls open instead.
func (ix *Index) connect(ctx context.Context) error {
	if err := ix.open(ctx); err != nil || ix.prepared != nil {
		return err
	}
	ix.prepared = map[string]*sqlite3.Stmt{}
	return ofFile(fts5.RegisterCustom(ix.conn, func(api *fts5.API) error { return api.CreateFunction("gather", ix.gather) }))
}

func (ix *Index) disconnect() error {
	if ix.conn == nil {
		return nil
	}
	for _, stmt := range ix.prepared {
		_ = stmt.Close() // It only repeats the statement's last error.
	}
	conn := ix.conn
	ix.conn, ix.prepared, ix.catalog = nil, nil, nil
	return conn.Close()
}

// reset empties the file in place, under its locks, however damaged it is.
func (ix *Index) reset(ctx context.Context) error {
	if err := ix.open(ctx); err != nil {
		return err
	}
	_, err := ix.conn.Config(sqlite3.DBCONFIG_RESET_DATABASE, true)
	if err == nil {
		err = ix.conn.Exec("VACUUM")
	}
	return errors.Join(err, ix.disconnect())
}

func (ix *Index) transaction(begin string, fn func() error) error {
	if err := ix.run(begin, nil); err != nil {
		return err
	}
	defer func() {
		if !ix.conn.GetAutocommit() {
			_ = ix.conn.Exec("ROLLBACK")
		}
	}()
	if err := fn(); err != nil {
		return err
	}
	return ix.run("COMMIT", nil)
}

// run executes a statement with string, int and []byte arguments, and calls row, if it
// is not nil, for each row of the result.
func (ix *Index) run(sql string, row func(*sqlite3.Stmt) error, args ...any) (err error) {
	stmt := ix.prepared[sql]
	if stmt == nil {
		if stmt, _, err = ix.conn.Prepare(sql); err != nil {
			return ofFile(err)
		}
		ix.prepared[sql] = stmt
	}
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
			err = errors.Join(err, stmt.BindInt(i+1, arg))
		case []byte:
			err = errors.Join(err, stmt.BindBlob(i+1, arg))
		default:
			err = errors.Join(err, stmt.BindText(i+1, arg.(string)))
		}
	}
	for err == nil && stmt.Step() {
		if row != nil {
			err = row(stmt)
		}
	}
	return ofFile(errors.Join(err, stmt.Err(), stmt.Reset()))
}

func (ix *Index) number(sql string) (n int64, err error) {
	err = ix.run(sql, func(s *sqlite3.Stmt) error {
		n = s.ColumnInt64(0)
		return nil
	})
	return n, err
}
