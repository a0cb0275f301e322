package store

import (
	"context"
	"database/sql"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Wait is one thing that a resting run waits for.
type Wait struct {
	// Awaits is a draft's id, what [Conn.SignalWait] returns, or empty for time alone.
	Awaits string
	// Due is when the run is woken at the latest.
	Due int64
}

// Never is the Due of a wait with no deadline.
const Never = math.MaxInt64

// SignalWait returns the Awaits of a wait for the tenant's signal of that name.
func (c Conn) SignalWait(name string) string { return strconv.Quote(c.scope.Tenant) + name }

// AddWait notes that a run waits. Unless it is for time alone, call it within a [Conn.Write]:
// what it waits for also happens within one, so neither can miss the other.
func (c Conn) AddWait(ctx context.Context, id RunID, w Wait) error {
	if w.Awaits != "" {
		query, name := `SELECT NOT EXISTS (SELECT 1 FROM kaopu_drafts WHERE tenant = $tenant AND id = $1 AND state IN ('pending', 'committing'))`, w.Awaits
		if signal, ok := strings.CutPrefix(w.Awaits, c.SignalWait("")); ok {
			query, name = `SELECT EXISTS (SELECT 1 FROM kaopu_signals WHERE tenant = $tenant AND name = $1)`, signal
		}
		var happened bool
		if err := c.QueryRow(ctx, query, name).Scan(&happened); err != nil {
			return err
		}
		if happened {
			w.Due = 0
		}
	}
	_, err := c.Unscoped().Exec(ctx, `INSERT INTO kaopu_waits VALUES ($1, $2, $3, $4)
		ON CONFLICT (thread, pos, awaits) DO UPDATE SET due = excluded.due WHERE excluded.due < kaopu_waits.due`, id.Thread, id.Pos, w.Awaits, w.Due)
	return err
}

// wake makes the runs that wait for something due at once.
func (c Conn) wake(ctx context.Context, awaits string) error {
	_, err := c.Unscoped().Exec(ctx, `UPDATE kaopu_waits SET due = 0 WHERE awaits = $1`, awaits)
	return err
}

const (
	selectWaiting = selectRuns + `JOIN kaopu_waits w ON w.thread = r.thread AND w.pos = r.pos WHERE r.status = 'waiting' `
	// runnable holds for a run whose code is listed in $1. As "_" is a wildcard, it can be wrong by a letter.
	runnable = `$1 LIKE '%|' || r.name || '@' || r.version || '|%' `
)

// Due returns up to limit of every tenant's waiting runs whose time has come, and whose code
// is among that listed. A run with several waits may come more than once.
func (c Conn) Due(ctx context.Context, code string, limit int) ([]Run, error) {
	return Select(ctx, c, scanRun, selectWaiting+`AND w.due <= $2 AND `+runnable+`ORDER BY w.due LIMIT $3`, code, time.Now().UnixMilli(), limit)
}

// WaitingFor returns every tenant's runs that wait for something. If due is set, it returns only those that can go on.
func (c Conn) WaitingFor(ctx context.Context, awaits string, due bool) ([]Run, error) {
	before := int64(Never)
	if due {
		before = time.Now().UnixMilli()
	}
	// The sum keeps SQLite on the index of what is awaited.
	return Select(ctx, c, scanRun, selectWaiting+`AND w.awaits = $1 AND w.due + 0 <= $2`, awaits, before)
}

// A Signal is something that has happened, which runs can wait for.
type Signal struct {
	Name string
	// Thread is set for an answer to a question.
	Thread  string
	Payload string
	Sent    int64
}

// Signal returns the tenant's signal of that name.
func (c Conn) Signal(ctx context.Context, name string) (Signal, error) {
	return first(Select(ctx, c, func(rows *sql.Rows, s *Signal) error { return rows.Scan(&s.Name, &s.Thread, &s.Payload, &s.Sent) },
		`SELECT name, thread, payload, sent FROM kaopu_signals WHERE tenant = $tenant AND name = $1`, name))
}

// AddSignal stores a new signal within a [Conn.Write], and wakes the runs that wait for it.
func (c Conn) AddSignal(ctx context.Context, s Signal) error {
	if _, err := c.Exec(ctx, `INSERT INTO kaopu_signals VALUES ($tenant, $1, $2, $3, $4)`, s.Name, s.Thread, s.Payload, s.Sent); err != nil {
		return err
	}
	return c.wake(ctx, c.SignalWait(s.Name))
}

// DeleteSignal deletes the tenant's signal of that name, within a [Conn.Write].
func (c Conn) DeleteSignal(ctx context.Context, name string) error {
	_, err := c.Exec(ctx, `DELETE FROM kaopu_signals WHERE tenant = $tenant AND name = $1`, name)
	return err
}

// DeleteSignals deletes every tenant's signals that were sent before a time, unless a run has yet to read them.
func (c Conn) DeleteSignals(ctx context.Context, before int64) error {
	return c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `DELETE FROM kaopu_signals WHERE sent < $1 AND thread = ''
			AND NOT EXISTS (SELECT 1 FROM kaopu_waits WHERE due = 0 AND substr(awaits, length(awaits) - length(kaopu_signals.name) + 1) = kaopu_signals.name)`, before)
		return err
	})
}
