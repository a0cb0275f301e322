package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConns is how many connections a process opens, unless the URL's
// pool_max_conns says otherwise.
const postgresConns = 16

func postgresConfig(databaseURL string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		return nil, errors.New("the database URL is not valid: write it as postgres://user:password@host/database")
	}
	config.ConnConfig.AfterConnect = limitIdleTransactions
	return config, nil
}

func (db *DB) openPostgres(ctx context.Context, databaseURL string) error {
	config, err := postgresConfig(databaseURL)
	if err != nil {
		return err
	}
	conns := postgresConns
	if strings.Contains(databaseURL, "pool_max_conns") {
		conns = max(int(config.MaxConns), 4)
	}
	db.url, db.pool = databaseURL, stdlib.OpenDB(*config.ConnConfig)
	db.turns = &turns{all: make(chan struct{}, conns*3/4)}
	db.pool.SetMaxOpenConns(conns)
	db.pool.SetMaxIdleConns(conns)
	if err := db.pool.PingContext(ctx); err != nil {
		return fmt.Errorf("cannot reach PostgreSQL: %w", err)
	}
	return nil
}

// limitIdleTransactions makes a frozen process lose its locks before its lease lapses.
// It is a statement because PgBouncer refuses the setting as a startup parameter.
func limitIdleTransactions(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '6s'`).Close()
}

// turns makes Writes wait in this process, and not on connections. So slow ones cannot
// take the whole pool from the journal and the lease.
type turns struct {
	all     chan struct{}
	tenants sync.Map // tenant to a chan struct{} with room for one
}

func (t *turns) wait(ctx context.Context, c Conn) (leave func(), _ error) {
	queues := []chan struct{}{t.all}
	if !c.unscoped {
		own, _ := t.tenants.LoadOrStore(c.scope.Tenant, make(chan struct{}, 1))
		queues = []chan struct{}{own.(chan struct{}), t.all}
	}
	entered := 0
	leave = func() {
		for _, queue := range queues[:entered] {
			<-queue
		}
	}
	for ; entered < len(queues); entered++ {
		select {
		case queues[entered] <- struct{}{}:
		case <-ctx.Done():
			leave()
			return nil, ctx.Err()
		}
	}
	return leave, nil
}

// Postgres reports whether the database is PostgreSQL.
func (db *DB) Postgres() bool { return db.url != "" }

// NewPool opens a few more connections to PostgreSQL, for code that needs pgx's
// own interface. The caller closes them. It is not a method, because every package that
// can reach a DB would then compile pgx's generic pool again.
func NewPool(ctx context.Context, db *DB) (*pgxpool.Pool, error) {
	config, err := postgresConfig(db.url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 4
	return pgxpool.NewWithConfig(ctx, config)
}

// storable replaces what PostgreSQL refuses in text.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
