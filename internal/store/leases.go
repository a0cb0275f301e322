package store

import (
	"context"
	"database/sql"
	"time"
)

// Renew makes holder's lease last for d from now.
func (c Conn) Renew(ctx context.Context, holder string, d time.Duration) error {
	_, err := c.Unscoped().Exec(ctx, `INSERT INTO kaopu_leases VALUES ($1, $now + $2)
		ON CONFLICT (holder) DO UPDATE SET expires = excluded.expires`, holder, d.Milliseconds())
	return err
}

// Resign gives up holder's lease and its runs, which does not count as a crash.
// It also clears the leases of processes that died long ago.
func (c Conn) Resign(ctx context.Context, holder string) error {
	if _, err := c.Exec(ctx, `UPDATE kaopu_runs SET holder = '' WHERE active = 1 AND holder = $1`, holder); err != nil {
		return err
	}
	_, err := c.Exec(ctx, `DELETE FROM kaopu_leases WHERE holder = $1 OR expires < $now - 3600000`, holder)
	return err
}

// Release gives up a run that its holder could not finish. It counts as a crash.
func (c Conn) Release(ctx context.Context, id RunID, epoch int) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_runs SET holder = 'released' WHERE thread = $1 AND pos = $2 AND epoch = $3 AND active = 1`,
		id.Thread, id.Pos, epoch)
	return err
}

// A Hold is one epoch of a run.
type Hold struct {
	RunID
	Epoch int
}

// Hold returns the epoch that r was seen in.
func (r Run) Hold() Hold { return Hold{r.RunID, r.Epoch} }

// Held returns every tenant's active runs that holder holds.
func (c Conn) Held(ctx context.Context, holder string) ([]Hold, error) {
	return Select(ctx, c, func(rows *sql.Rows, h *Hold) error { return rows.Scan(&h.Thread, &h.Pos, &h.Epoch) },
		`SELECT thread, pos, epoch FROM kaopu_runs WHERE active = 1 AND holder = $1`, holder)
}

// HeldDrafts returns every tenant's outside writes that holder holds, with only their ids and attempts.
func (c Conn) HeldDrafts(ctx context.Context, holder string) ([]Draft, error) {
	return Select(ctx, c, func(rows *sql.Rows, d *Draft) error { return rows.Scan(&d.ID, &d.Attempts) },
		`SELECT id, attempts FROM kaopu_drafts WHERE state IN ('committing', 'unknown') AND holder = $1`, holder)
}

// ReleaseDraft gives up an outside write, unless it has been tried again since it was read.
func (c Conn) ReleaseDraft(ctx context.Context, seen Draft) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_drafts SET holder = '' WHERE id = $1 AND attempts = $2`, seen.ID, seen.Attempts)
	return err
}

// Lapsed returns every tenant's active runs that nobody holds, and whose code is among that listed.
func (c Conn) Lapsed(ctx context.Context, code string) ([]Run, error) {
	return Select(ctx, c, scanRun, selectRuns+`WHERE r.active = 1 AND `+unheld+` AND `+runnable+`ORDER BY r.thread, r.pos LIMIT 1000`, code)
}

// TakeOver makes holder the holder of a lapsed or waiting run, in a new epoch. A run that has come
// to rest has got past its crashes, so they are counted afresh.
// It returns ErrFenced if the run has moved on since it was read.
func (c Conn) TakeOver(ctx context.Context, seen Run, holder string) (Run, error) {
	changed, err := c.Exec(ctx, `UPDATE kaopu_runs AS r SET holder = $4, epoch = epoch + 1, active = 1,
			crashes = CASE WHEN status = 'waiting' THEN 0 WHEN holder <> '' AND status = 'running' THEN crashes + 1 ELSE crashes END,
			status = CASE status WHEN 'waiting' THEN 'running' ELSE status END
		WHERE thread = $1 AND pos = $2 AND epoch = $3 AND tenant = $tenant AND (active = 1 OR status = 'waiting') AND `+unheld,
		seen.Thread, seen.Pos, seen.Epoch, holder)
	if err := orNone(changed, err, ErrFenced); err != nil {
		return seen, err
	}
	if _, err := c.Unscoped().Exec(ctx, `DELETE FROM kaopu_waits WHERE thread = $1 AND pos = $2`, seen.Thread, seen.Pos); err != nil {
		return seen, err
	}
	return c.Run(ctx, seen.RunID)
}

// AskToStop flags an unfinished run, for whoever holds it now or next.
func (c Conn) AskToStop(ctx context.Context, id RunID) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_runs SET stop = 1
		WHERE thread = $1 AND pos = $2 AND tenant = $tenant AND owner = $user AND (active = 1 OR status = 'waiting')`, id.Thread, id.Pos)
	return err
}

// Stopping returns holder's runs that have been asked to stop.
func (c Conn) Stopping(ctx context.Context, holder string) ([]RunID, error) {
	return Select(ctx, c, func(rows *sql.Rows, id *RunID) error { return rows.Scan(&id.Thread, &id.Pos) },
		`SELECT thread, pos FROM kaopu_runs WHERE stop = 1 AND holder = $1`, holder)
}
