// Package store keeps the journal, drafts and apps' tables in SQLite or
// PostgreSQL. Each statement is written once, for both, and runs within one
// tenant's scope. Payloads are opaque.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
)

// Errors that callers act on.
var (
	ErrNotFound  = errors.New("not found")
	ErrFenced    = errors.New("another process has taken over")
	ErrUncertain = errors.New("the database did not say whether it stored the write")
	ErrNotStored = errors.New("the database could not store the write")
	ErrClosed    = errors.New("storage is closed")
	ErrNoCaller  = errors.New("the context has no caller with a user and a tenant: use kaopu.WithCaller")
)

// FileName is the SQLite database's name in the data folder.
const FileName = "kaopu.db"

//go:embed migrations
var migrations embed.FS

// A DB is an open database.
type DB struct {
	pool       *sql.DB
	statements sync.Map // SQL text to *statement
	// path and writer are set for SQLite only.
	path   string
	writer *writer
	// url and turns are set for PostgreSQL only.
	url   string
	turns *turns
}

// Open opens the PostgreSQL database at databaseURL or, if that is empty, the SQLite
// file in dir, and brings its tables up to date.
func Open(ctx context.Context, dir, databaseURL string) (*DB, error) {
	db := &DB{}
	var err error
	if databaseURL != "" {
		err = db.openPostgres(ctx, databaseURL)
	} else {
		err = db.openSQLite(ctx, filepath.Join(dir, FileName))
	}
	if err == nil {
		err = db.Migrate(ctx, "kaopu", migrations, nil)
	}
	if diskFull(err) {
		err = failure(err)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) openSQLite(ctx context.Context, path string) (err error) {
	if db.path, err = filepath.Abs(path); err != nil {
		return err
	}
	// SQLite would create a file that other users can read. An existing file is
	// not opened here, since closing it could drop this process's locks on it.
	file, err := os.OpenFile(db.path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	registerVFS()
	db.pool, err = driver.Open(sqliteURI(db.path)+"&vfs="+vfsName, func(c *sqlite3.Conn) error {
		// Without this, SQLite plans many statements again each time that their arguments are bound.
		if _, err := c.Config(sqlite3.DBCONFIG_ENABLE_QPSG, true); err != nil {
			return err
		}
		// On macOS only fullfsync reaches the disk itself.
		return c.Exec(`PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
			PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY`)
	})
	if err != nil {
		return err
	}
	conns := 4 + 2*runtime.GOMAXPROCS(0)
	db.pool.SetMaxOpenConns(conns)
	db.pool.SetMaxIdleConns(conns)
	if db.writer, err = db.newWriter(ctx); err != nil {
		return fmt.Errorf("cannot open %s: %w", db.path, err)
	}
	return nil
}

// sqliteURI names the database at an absolute path, and gives its log the same permissions.
func sqliteURI(path string) string {
	escaped := strings.ReplaceAll(url.QueryEscape(filepath.ToSlash(path)), "+", "%20")
	return "file:" + strings.ReplaceAll(escaped, "%2F", "/") + "?modeof=" + escaped
}

// Close finishes the writes that are waiting, and closes the database.
func (db *DB) Close() error {
	var err error
	if db.writer != nil {
		err = db.writer.close()
	}
	if db.pool != nil {
		err = errors.Join(err, db.pool.Close())
	}
	return err
}
