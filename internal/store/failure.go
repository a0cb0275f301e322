package store

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/ncruces/go-sqlite3"

	"github.com/kaopu-go/kaopu/core"
)

// failure gives a database's error a message that is safe to show. Its own words,
// which may quote SQL or data, become the Detail.
func failure(err error) error {
	if err == nil {
		return nil
	}
	if diskFull(err) {
		return core.Error{Code: core.Unavailable, Message: "the disk is full: free some space, then try again"}.Wrapping(err)
	}
	return core.AsError(err)
}

func diskFull(err error) bool {
	const diskFull = "53100"
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code == diskFull
	}
	// SQLite reports a log index that cannot grow as a plain I/O error.
	return errors.Is(err, sqlite3.FULL) || errors.Is(err, sqlite3.IOERR_SHMSIZE)
}
