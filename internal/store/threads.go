package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/kaopu-go/kaopu/core"
)

// A Thread is a row of the threads table.
type Thread struct {
	ID, Agent, Title, Key string
	Runs                  int
	Updated               int64
	State                 string
	// Summary covers the runs up to Summarized.
	Summary    string
	Summarized int
}

// Public returns what a caller sees of the thread.
func (t Thread) Public() core.Thread {
	return core.Thread{ID: t.ID, Agent: t.Agent, Title: t.Title, Key: t.Key, Updated: time.UnixMilli(t.Updated).UTC(), Runs: t.Runs}
}

const selectThreads = `SELECT id, agent, title, coalesce(own_key, ''), runs, updated, state, summary, summarized
	FROM kaopu_threads WHERE tenant = $tenant AND owner = $user `

func scanThread(rows *sql.Rows, t *Thread) error {
	return rows.Scan(&t.ID, &t.Agent, &t.Title, &t.Key, &t.Runs, &t.Updated, &t.State, &t.Summary, &t.Summarized)
}

// Thread returns one of the scope's threads.
func (c Conn) Thread(ctx context.Context, id string) (Thread, error) {
	return first(Select(ctx, c, scanThread, selectThreads+`AND id = $1`, id))
}

// Threads returns the scope's conversations with agent, or with any agent if it
// is empty, that were last used before a time, newest first.
func (c Conn) Threads(ctx context.Context, agent string, page core.Page) ([]Thread, error) {
	before, limit := bounds(page)
	return Select(ctx, c, scanThread, selectThreads+`AND agent <> '' AND ($1 = '' OR agent = $1) AND updated < $2
		ORDER BY updated DESC LIMIT $3`, agent, before, limit)
}

// SetTitle renames one of the scope's threads.
func (c Conn) SetTitle(ctx context.Context, thread, title string) error {
	changed, err := c.Exec(ctx, `UPDATE kaopu_threads SET title = $2 WHERE id = $1 AND tenant = $tenant AND owner = $user`, thread, title)
	return orNone(changed, err, ErrNotFound)
}

// SetState replaces a thread's state.
func (c Conn) SetState(ctx context.Context, thread, state string) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_threads SET state = $2 WHERE id = $1 AND tenant = $tenant`, thread, state)
	return err
}

// Summarize replaces the summary of t, unless it has changed since t was read.
func (c Conn) Summarize(ctx context.Context, t Thread, summary string, upto int) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_threads SET summary = $3, summarized = $4
		WHERE id = $1 AND tenant = $tenant AND summarized = $2`, t.ID, t.Summarized, summary, upto)
	return err
}

// DeleteThread deletes a thread with its runs and drafts.
func (c Conn) DeleteThread(ctx context.Context, id string) error {
	changed, err := c.Exec(ctx, `DELETE FROM kaopu_threads WHERE id = $1 AND tenant = $tenant AND owner = $user`, id)
	if err := orNone(changed, err, ErrNotFound); err != nil {
		return err
	}
	for _, query := range []string{
		`DELETE FROM kaopu_runs WHERE thread = $1`,
		`DELETE FROM kaopu_events WHERE thread = $1`,
		`DELETE FROM kaopu_waits WHERE thread = $1`,
		`DELETE FROM kaopu_signals WHERE thread = $1`,
		`UPDATE kaopu_waits SET due = 0 WHERE awaits IN (SELECT id FROM kaopu_drafts WHERE thread = $1)`,
	} {
		if _, err := c.Unscoped().Exec(ctx, query, id); err != nil {
			return err
		}
	}
	if err := c.eraseDrafts(ctx, id); err != nil {
		return err
	}
	// A preference that was drafted here and never confirmed goes with the thread.
	_, err = c.Exec(ctx, `DELETE FROM kaopu_seals WHERE tenant = $tenant AND owner = $user AND preference = '' AND NOT EXISTS
		(SELECT 1 FROM kaopu_drafts d WHERE d.tenant = $tenant AND d.owner = $user AND d.content LIKE '%' || kaopu_seals.id || '%')`)
	return err
}

// eraseDrafts erases the drafts of a deleted thread. An outside write that is under way
// stays, and so does the bare price of what was paid, for budgets.
func (c Conn) eraseDrafts(ctx context.Context, thread string) error {
	_, err := c.Unscoped().Exec(ctx, `DELETE FROM kaopu_drafts WHERE thread = $1 AND state <> 'committing'
		AND (price = 0 OR state NOT IN ('committed', 'unknown'))`, thread)
	if err == nil {
		_, err = c.Unscoped().Exec(ctx, `UPDATE kaopu_drafts SET content = 'null', summary = '', result = 'null'
			WHERE thread = $1 AND state <> 'committing'`, thread)
	}
	return err
}
