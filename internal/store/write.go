package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// deadline is how long the function given to [Conn.Write] may take.
const deadline = 5 * time.Second

// Write runs fn in a transaction, and returns once that is durable. The tenant's
// other Writes wait for it. If fn fails, panics or passes the deadline, nothing
// that it wrote remains. Once begun, it is not cut short by ctx.
func (c Conn) Write(ctx context.Context, fn func(context.Context, Conn) error) error {
	return c.writeWithin(ctx, deadline, fn)
}

func (c Conn) writeWithin(ctx context.Context, limit time.Duration, fn func(context.Context, Conn) error) error {
	if err := cmp.Or(ctx.Err(), c.canBegin()); err != nil {
		return err
	}
	if !c.db.Postgres() {
		return c.writeSQLite(ctx, limit, fn)
	}
	leave, err := c.db.turns.wait(ctx, c)
	if err != nil {
		return err
	}
	defer leave()
	return c.transactPostgres(ctx, func(ctx context.Context, c Conn) error {
		if err := c.lockTenant(ctx); err != nil {
			return err
		}
		j := startJob(ctx, c, limit, fn)
		<-j.done
		return j.err
	})
}

// WriteJournal is a cheaper Write for the runtime's own statements. It takes no lock,
// and fn must be safe to call again, which happens if a write beside it fails.
func (c Conn) WriteJournal(ctx context.Context, fn func(context.Context, Conn) error) error {
	if err := c.canBegin(); err != nil {
		return err
	}
	if c.db.Postgres() {
		return c.transactPostgres(ctx, fn)
	}
	ctx = context.WithoutCancel(ctx)
	return c.db.writer.do(false, func(w *writer) (dirty bool, err error) {
		c.tx = &txn{sqlite: w}
		err = cmp.Or(fn(ctx, c), c.tx.end())
		w.scrub = w.scrub || c.tx.scrub
		// Any other error may be SQLite's own, after which it may have rolled back.
		return c.tx.wrote || !errors.Is(err, ErrFenced) && !errors.Is(err, ErrNotFound), err
	})
}

func (c Conn) canBegin() error {
	switch {
	case c.tx != nil:
		return errors.New("already in a transaction")
	case !c.unscoped && (c.scope.Tenant == "" || c.scope.User == ""):
		return ErrNoCaller
	}
	return nil
}

// transactPostgres gives fn a transaction of its own. PostgreSQL groups concurrent commits itself.
func (c Conn) transactPostgres(ctx context.Context, fn func(context.Context, Conn) error) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := c.db.pool.BeginTx(ctx, nil)
	if err != nil {
		return failure(fmt.Errorf("%w: %w", ErrNotStored, err))
	}
	c.tx = &txn{postgres: tx}
	if err := cmp.Or(fn(ctx, c), c.tx.end()); err != nil {
		_ = tx.Rollback() // A connection that cannot roll back is dropped.
		return err
	}
	if err := tx.Commit(); err != nil {
		return failure(fmt.Errorf("%w: %w", ErrUncertain, err))
	}
	return nil
}

func (c Conn) lockTenant(ctx context.Context) error {
	if !c.db.Postgres() || c.unscoped {
		return nil
	}
	_, err := c.Exec(ctx, `INSERT INTO kaopu_tenants VALUES ($tenant) ON CONFLICT (tenant) DO UPDATE SET tenant = $tenant`)
	return err
}

// A job is the function of a Write. It runs on a goroutine of its own, so that the
// transaction can end without it.
type job struct {
	// done closes when the function returns or runs out of time. Then err is set.
	done chan struct{}
	err  error
}

func startJob(ctx context.Context, c Conn, limit time.Duration, fn func(context.Context, Conn) error) *job {
	j := &job{done: make(chan struct{})}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	inTime := context.AfterFunc(ctx, func() {
		j.err = fmt.Errorf("the write took over %v and was undone: %w", limit, ctx.Err())
		close(j.done)
	})
	go func() {
		var err error
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("panic in a transaction: %v\n%s", p, debug.Stack())
			}
			if inTime() {
				j.err = err
				close(j.done)
			}
			cancel()
		}()
		err = fn(ctx, c)
	}()
	return j
}

// Scrub asks that what this transaction deletes or overwrites also leaves
// SQLite's log. PostgreSQL does so when it vacuums.
func (c Conn) Scrub() {
	c.tx.mu.Lock()
	defer c.tx.mu.Unlock()
	c.tx.scrub = true
}
