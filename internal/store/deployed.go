package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// CodeList returns the form in which storage takes a list of names of code, each made by [CodeName].
func CodeList(names []string) string { return "|" + strings.Join(names, "|") + "|" }

// CodeName names one version of an agent, a tool, an action or a workflow.
func CodeName(name, version string) string { return name + "@" + version }

// Advertise tells other processes, for d from now, which code holder has.
func (c Conn) Advertise(ctx context.Context, holder, code string, d time.Duration) error {
	return c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		if _, err := c.Exec(ctx, `DELETE FROM kaopu_deployed WHERE holder = $1 OR expires < $now - 3600000`, holder); err != nil || d == 0 {
			return err
		}
		_, err := c.Exec(ctx, `INSERT INTO kaopu_deployed VALUES ($1, $2, $now + $3)`, holder, code, d.Milliseconds())
		return err
	})
}

// Deployed reports whether any working process has the code of that name. One that has just died still counts.
func (c Conn) Deployed(ctx context.Context, name string) (bool, error) {
	found, err := c.Advertisements(ctx, name)
	return len(found) > 0, err
}

// An Advertisement says which code a process has. Renewing it changes it.
type Advertisement struct {
	holder, code string
	expires      int64
}

// Advertisements returns those that list the code of that name, and have not lapsed.
func (c Conn) Advertisements(ctx context.Context, name string) ([]Advertisement, error) {
	all, err := Select(ctx, c, func(rows *sql.Rows, a *Advertisement) error { return rows.Scan(&a.holder, &a.code, &a.expires) },
		`SELECT holder, code, expires FROM kaopu_deployed WHERE expires > $now`)
	return slices.DeleteFunc(all, func(a Advertisement) bool { return !strings.Contains(a.code, CodeList([]string{name})) }), err
}

// rollCall is the holder of the row that has the time of the last roll call, and no code.
const rollCall = "roll call"

// CallRoll asks every working process to renew its advertisement at once.
func (c Conn) CallRoll(ctx context.Context) error {
	return c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `INSERT INTO kaopu_deployed VALUES ($1, '', $now) ON CONFLICT (holder) DO UPDATE SET expires = excluded.expires`, rollCall)
		return err
	})
}

// LastRollCall returns when the roll was last called, or zero.
func (c Conn) LastRollCall(ctx context.Context) (at int64, _ error) {
	err := c.QueryRow(ctx, `SELECT coalesce(max(expires), 0) FROM kaopu_deployed WHERE holder = $1`, rollCall).Scan(&at)
	return at, err
}

// Unversioned returns every tenant's unfinished workflows and skills from stored format 1,
// which kept a run's version only in its journal.
func (c Conn) Unversioned(ctx context.Context) ([]Run, error) {
	return Select(ctx, c, scanRun, selectRuns+`WHERE (r.active = 1 OR r.status = 'waiting') AND r.version = '' AND r.kind IN ('workflow', 'skill')`)
}

// SetVersion gives one of those its version.
func (c Conn) SetVersion(ctx context.Context, id RunID, version string) error {
	return c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `UPDATE kaopu_runs SET version = $3 WHERE thread = $1 AND pos = $2 AND tenant = $tenant`, id.Thread, id.Pos, version)
		return err
	})
}

// Fired returns the time up to which a schedule has fired, after raising that to upto. For a
// schedule that is new, it starts at now.
func (c Conn) Fired(ctx context.Context, schedule string, upto, now int64) (fired int64, _ error) {
	err := c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		_, err := c.Exec(ctx, `INSERT INTO kaopu_schedules VALUES ($1, $3) ON CONFLICT (name) DO UPDATE SET fired = $2 WHERE kaopu_schedules.fired < $2`,
			schedule, upto, now)
		if err != nil {
			return err
		}
		return c.QueryRow(ctx, `SELECT fired FROM kaopu_schedules WHERE name = $1`, schedule).Scan(&fired)
	})
	return fired, err
}
