package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"time"
)

// SQLite has one write lock for all tenants, so an app's slow code must not keep it.
// A Write that dawdles between statements is paused: its statements are rolled back,
// and a row in kaopu_holds keeps the tenant's other Writes waiting, in any process.
// At its next statement it gets the lock again, and its earlier statements are repeated.
// Nothing else can have changed the tenant's tables, so they do what they did before.

const (
	// patience is how long a Write may keep the lock without using it.
	patience = 20 * time.Millisecond
	// holdPoll is how often a Write asks whether its tenant is still held.
	holdPoll = 10 * time.Millisecond
)

var (
	errHeld   = errors.New("another write holds the tenant")
	errPaused = errors.New("the write has stepped aside")
)

// A pause is what a transaction needs in order to step aside. The transaction's lock guards it.
type pause struct {
	// allowed is set while an app's code runs, and impossible once a statement cannot be repeated.
	allowed, impossible bool
	done                []executed
	// busy is how long the statements in done took.
	busy time.Duration
	// resumed is set while the transaction is paused, and closes when it goes on or ends.
	resumed chan struct{}
	// wanted tells that a statement waits for that.
	wanted chan struct{}
}

type executed struct {
	statement *statement
	args      []any
	changed   int64
}

// note keeps a statement with a copy of its arguments, which the caller may reuse.
func (p *pause) note(s *statement, args []any, changed int64, took time.Duration) {
	kept := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if data, ok := value.([]byte); ok {
			value = bytes.Clone(data)
		}
		kept[i], p.impossible = value, p.impossible || err != nil
	}
	p.done, p.busy = append(p.done, executed{s, kept, changed}), p.busy+took
}

func (p *pause) wake() {
	if p != nil && p.resumed != nil {
		close(p.resumed)
		p.resumed = nil
	}
}

// RunApp calls an app's code within c's Write, with a context whose reads see the
// transaction. If that code is slow, other tenants' writes go ahead meanwhile.
func (c Conn) RunApp(ctx context.Context, fn func(context.Context) error) error {
	allow := func(allowed bool) {
		c.tx.mu.Lock()
		defer c.tx.mu.Unlock()
		if c.tx.pause != nil {
			c.tx.pause.allowed = allowed && !c.unscoped
		}
	}
	allow(true)
	defer allow(false)
	return fn(c.Within(ctx))
}

// awaitWriter returns once the transaction is not paused. It is called with t.mu held.
func (t *txn) awaitWriter() {
	for t.pause != nil && t.pause.resumed != nil {
		resumed := t.pause.resumed
		select {
		case t.pause.wanted <- struct{}{}:
		default:
		}
		t.mu.Unlock()
		<-resumed
		t.mu.Lock()
	}
}

// suspend pauses the transaction if it has kept the lock for much longer than its
// statements took. That ratio also bounds the cost of repeating them.
func (t *txn) suspend(kept time.Duration) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.pause
	if !p.allowed || p.impossible || t.err != nil || kept < patience+4*p.busy || t.reading() {
		return false
	}
	p.resumed = make(chan struct{})
	return true
}

// resume repeats the statements of a paused transaction, and lets it go on.
func (t *txn) resume() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.pause.done {
		changed, err := t.sqlite.exec(e.statement, e.args)
		if err != nil {
			return failure(err)
		}
		if changed != e.changed {
			return errors.New("the data changed while a slow write was paused, so it was undone")
		}
	}
	t.pause.wake()
	return nil
}

// A sqliteWrite is a Write on SQLite, which takes one turn at the writer, or more if it is paused.
type sqliteWrite struct {
	Conn
	limit time.Duration
	start func() *job
	job   *job
	// holder names this Write in kaopu_holds, once it has been paused.
	holder string
	paused bool
}

func (c Conn) writeSQLite(ctx context.Context, limit time.Duration, fn func(context.Context, Conn) error) error {
	outside := c
	c.tx = &txn{sqlite: c.db.writer, pause: &pause{wanted: make(chan struct{}, 1)}}
	s := &sqliteWrite{Conn: c, limit: limit, start: func() *job { return startJob(ctx, c, limit, fn) }}
	err := s.run(ctx)
	_ = c.tx.end() // err has its failure.
	if err != nil && s.holder != "" {
		// If this fails, the hold lapses by itself.
		_ = outside.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
			_, err := c.Exec(ctx, `DELETE FROM kaopu_holds WHERE tenant = $tenant AND holder = $1`, s.holder)
			return err
		})
	}
	return err
}

func (s *sqliteWrite) run(ctx context.Context) error {
	for {
		s.paused = false
		err := s.db.writer.do(true, s.turn)
		switch {
		case errors.Is(err, errHeld) && s.job == nil:
			select {
			case <-time.After(holdPoll):
			case <-ctx.Done():
				return ctx.Err()
			}
		case err != nil || !s.paused:
			return err
		default:
			select {
			case <-s.tx.pause.wanted:
			case <-s.job.done:
				if s.job.err != nil {
					return s.job.err
				}
			}
		}
	}
}

// turn has the writer, within a savepoint, until the job ends or is paused.
func (s *sqliteWrite) turn(w *writer) (dirty bool, err error) {
	if err := w.command("SAVEPOINT write"); err != nil {
		return true, err
	}
	if err = s.work(w); err != nil {
		if w.command("ROLLBACK TO write") != nil {
			return true, err
		}
	}
	if errors.Is(err, errPaused) {
		s.paused, s.holder = true, cmp.Or(s.holder, NewID())
		_, err = w.exec(s.db.statement(`INSERT INTO kaopu_holds VALUES ($1, $2, $now + $3)
			ON CONFLICT (tenant) DO UPDATE SET holder = excluded.holder, expires = excluded.expires`),
			[]any{s.scope.Tenant, s.holder, s.limit.Milliseconds()})
		err = failure(err)
	}
	if releaseErr := w.command("RELEASE write"); releaseErr != nil {
		return true, releaseErr
	}
	return false, err
}

func (s *sqliteWrite) work(w *writer) error {
	if err := s.takeTenant(w); err != nil {
		return err
	}
	began := time.Now()
	if s.job == nil {
		s.job = s.start()
	} else if err := s.tx.resume(); err != nil {
		return err
	}
	tick := time.NewTicker(patience / 2)
	defer tick.Stop()
	for {
		select {
		case <-s.job.done:
			if err := cmp.Or(s.job.err, s.tx.end(), w.brokenKeys()); err != nil {
				return err
			}
			w.scrub = w.scrub || s.tx.scrub
			return nil
		case <-tick.C:
			if s.tx.suspend(time.Since(began)) {
				return errPaused
			}
		}
	}
}

// takeTenant returns errHeld while another Write holds the tenant. It takes back this Write's own hold.
func (s *sqliteWrite) takeTenant(w *writer) error {
	if s.unscoped {
		return nil
	}
	if s.holder != "" {
		changed, err := w.exec(s.db.statement(`DELETE FROM kaopu_holds WHERE tenant = $1 AND holder = $2 AND expires > $now`),
			[]any{s.scope.Tenant, s.holder})
		return orNone(changed, failure(err), errors.New("a slow write waited too long to go on, and was undone"))
	}
	var held bool
	rows, err := w.query(s.db.statement(`SELECT EXISTS (SELECT 1 FROM kaopu_holds WHERE tenant = $1 AND expires > $now)`), //nolint:rowserrcheck // Scan checks.
		[]any{s.scope.Tenant}, false)
	if err := (Row{rows, err}).Scan(&held); err != nil || !held {
		return failure(err)
	}
	return errHeld
}
