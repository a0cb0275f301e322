package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// amongSize is how many ids one statement takes. It is fixed, so that the statement is prepared once.
const amongSize = 50

// ownAmong is the condition that a column holds one of the arguments, in a row r of the scope's.
// The concatenations keep the database on that column's index.
func ownAmong(column string) string {
	places := make([]string, amongSize)
	for i := range places {
		places[i] = fmt.Sprint("$", i+1)
	}
	return column + ` IN (` + strings.Join(places, ", ") + `) AND r.tenant || '' = $tenant AND r.owner || '' = $user `
}

var (
	runsOn   = selectRuns + `WHERE ` + ownAmong("r.thread") + `ORDER BY r.thread, r.pos`
	chunksOn = `SELECT e.thread, e.pos, e.epoch, e.upto, e.payload FROM kaopu_threads r JOIN kaopu_events e ON e.thread = r.id
		WHERE ` + ownAmong("r.id") + `ORDER BY r.id, e.pos, e.epoch, e.upto`
	draftsAmong = selectDrafts + ownAmong("r.id")
)

// selectAmong runs a query that has [ownAmong], as often as it takes to cover ids.
func selectAmong[T any](ctx context.Context, c Conn, scan func(*sql.Rows, *T) error, query string, ids []string) (all []T, _ error) {
	for some := range slices.Chunk(ids, amongSize) {
		args := make([]any, amongSize) // The rest are NULL, which matches nothing.
		for i, id := range some {
			args[i] = id
		}
		found, err := Select(ctx, c, scan, query, args...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// RunsOn returns the runs of some of the scope's threads, each thread's in order.
func (c Conn) RunsOn(ctx context.Context, threads []string) ([]Run, error) {
	return selectAmong(ctx, c, scanRun, runsOn, threads)
}

// ChunksOn returns the chunks of some of the scope's threads, each thread's in order.
func (c Conn) ChunksOn(ctx context.Context, threads []string) ([]Chunk, error) {
	return selectAmong(ctx, c, scanChunk, chunksOn, threads)
}

// DraftsAmong returns the scope's drafts that have these ids, in no order.
func (c Conn) DraftsAmong(ctx context.Context, ids []string) ([]Draft, error) {
	return selectAmong(ctx, c, scanDraft, draftsAmong, ids)
}
