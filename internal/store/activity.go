package store

import (
	"cmp"
	"context"
	"database/sql"
	"math"

	"github.com/kaopu-go/kaopu/core"
)

// bounds returns a page's limits, with their defaults filled in.
func bounds(p core.Page) (before int64, limit int) {
	before = math.MaxInt64
	if !p.Before.IsZero() {
		before = p.Before.UnixMilli()
	}
	return before, cmp.Or(max(p.Limit, 0), 50)
}

// A runFilter is a core.RunFilter as statements take it.
type runFilter struct {
	Thread, Kind, Name, Status string
	Since, Before              int64
	After                      RunID
	Limit                      int
}

func filterOf(f core.RunFilter) runFilter {
	before, limit := bounds(f.Page)
	return runFilter{Thread: f.Thread, Kind: string(f.Kind), Name: f.Name, Status: string(f.Status),
		Since: f.Since.UnixMilli(), Before: before, After: ParseRunID(f.After), Limit: limit}
}

const (
	runMatches = `AND ($1 = '' OR r.kind = $1) AND ($2 = '' OR r.name = $2) AND ($3 = '' OR r.status = $3)
		AND r.created >= $4 AND r.created < $5 `
	// Runs are found through their threads, which spares each turn an index.
	ofOwnThreads = `JOIN kaopu_threads t ON t.id = r.thread WHERE t.tenant = $tenant AND t.owner = $user AND t.updated >= $4 `
)

// Runs returns the scope's runs, newest first.
func (c Conn) Runs(ctx context.Context, filter core.RunFilter) ([]Run, error) {
	f := filterOf(filter)
	if f.After.Pos == 0 {
		f.After.Pos = math.MaxInt32
	}
	if f.Thread+f.Kind+f.Name+f.Status+f.After.Thread == "" {
		// A thread's newest run is as old as its last use, so the page lies within as many threads.
		var floor int64
		err := c.QueryRow(ctx, `SELECT coalesce((SELECT updated FROM kaopu_threads WHERE tenant = $tenant AND owner = $user
			AND updated < $1 ORDER BY updated DESC LIMIT 1 OFFSET $2), 0)`, f.Before, f.Limit).Scan(&floor)
		if err != nil {
			return nil, err
		}
		f.Since = max(f.Since, floor)
	}
	args := []any{f.Kind, f.Name, f.Status, f.Since, f.Before, f.Limit, f.After.Pos}
	if f.Thread != "" {
		return Select(ctx, c, scanRun, selectRuns+`WHERE r.thread = $8 AND r.pos < $7 AND `+ownRun+runMatches+
			`ORDER BY r.pos DESC LIMIT $6`, append(args, f.Thread)...)
	}
	return Select(ctx, c, scanRun, selectRuns+ofOwnThreads+runMatches+`AND ($8 = '' OR (r.created, r.thread, r.pos) <
		(SELECT created, thread, pos FROM kaopu_runs WHERE thread = $8 AND pos = $7 AND tenant = $tenant AND owner = $user))
		ORDER BY r.created DESC, r.thread DESC, r.pos DESC LIMIT $6`, append(args, f.After.Thread)...)
}

// A Period totals the runs that were created in one span of time.
type Period struct {
	// Index counts spans from the filter's Since.
	Index        int
	Runs, Failed int
	// Timed counts the runs that ended without waiting or being taken over. Took
	// and Slowest are their milliseconds.
	Timed         int
	Took, Slowest int64
	Spending
}

// Activity totals the scope's runs in spans of so many milliseconds. It ignores
// the filter's Thread, After and Limit, and leaves out spans with no run.
func (c Conn) Activity(ctx context.Context, filter core.RunFilter, span int64) ([]Period, error) {
	f := filterOf(filter)
	const took = `CASE WHEN r.epoch = 1 AND r.ended >= r.created THEN r.ended - r.created END`
	return Select(ctx, c, func(rows *sql.Rows, p *Period) error {
		return rows.Scan(&p.Index, &p.Runs, &p.Failed, &p.Timed, &p.Took, &p.Slowest, &p.Tokens, &p.Cost)
	}, `SELECT (r.created - $4) / $6, count(*), count(CASE WHEN r.status = 'failed' THEN 1 END), count(`+took+`),
		coalesce(sum(`+took+`), 0), coalesce(max(`+took+`), 0), sum(r.tokens), sum(r.cost)
		FROM kaopu_runs r `+ofOwnThreads+runMatches+`GROUP BY 1`, f.Kind, f.Name, f.Status, f.Since, f.Before, span)
}
