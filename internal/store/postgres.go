package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConns is how many connections a process opens, unless the URL's
// pool_max_conns says otherwise.
const postgresConns = 16

func (db *DB) openPostgres(ctx context.Context, databaseURL string) (err error) {
	if db.postgres, err = pgxpool.ParseConfig(databaseURL); err != nil {
		return errors.New("the database URL is not valid: write it as postgres://user:password@host/database")
	}
	conns := postgresConns
	if strings.Contains(databaseURL, "pool_max_conns") {
		conns = max(int(db.postgres.MaxConns), 4)
	}
	// A frozen process must lose its locks before its lease lapses.
	db.postgres.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = "6s"
	db.pool = stdlib.OpenDB(*db.postgres.ConnConfig)
	db.pool.SetMaxOpenConns(conns)
	db.pool.SetMaxIdleConns(conns)
	if err := db.pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot reach PostgreSQL: %w", err)
	}
	return nil
}

// Postgres reports whether the database is PostgreSQL.
func (db *DB) Postgres() bool { return db.postgres != nil }

// NewPool opens a few more connections to PostgreSQL, for code that needs pgx's
// own interface. The caller closes them.
func (db *DB) NewPool(ctx context.Context) (*pgxpool.Pool, error) {
	config := db.postgres.Copy()
	config.MaxConns = 4
	return pgxpool.NewWithConfig(ctx, config)
}

// storable replaces what PostgreSQL refuses in text.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
