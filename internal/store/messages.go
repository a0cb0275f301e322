package store

import (
	"context"
	"database/sql"

	"github.com/kaopu-go/kaopu/core"
)

// AddFile stores a file in one of the scope's threads, unless it is there already.
func (c Conn) AddFile(ctx context.Context, thread string, f core.File) error {
	_, err := c.Unscoped().Exec(ctx, `INSERT INTO kaopu_files (thread, id, type, data) VALUES ($1, $2, $3, $4)
		ON CONFLICT (thread, id) DO NOTHING`, thread, f.ID, f.Type, f.Data)
	return err
}

// File returns a file of one of the scope's threads. Its name is in the message that it came with.
func (c Conn) File(ctx context.Context, thread, id string) (core.File, error) {
	f, err := first(Select(ctx, c, func(rows *sql.Rows, f *core.File) error { return rows.Scan(&f.ID, &f.Type, &f.Data) },
		`SELECT f.id, f.type, f.data FROM kaopu_threads t JOIN kaopu_files f ON f.thread = t.id
		WHERE t.tenant = $tenant AND t.owner = $user AND t.id = $1 AND f.id = $2`, thread, id))
	f.Size = len(f.Data)
	return f, err
}

// KeyedThread returns the scope's thread that has this key. Within a transaction, no other can take the key meanwhile.
func (c Conn) KeyedThread(ctx context.Context, key string) (Thread, error) {
	if c.tx != nil {
		if err := c.lockTenant(ctx); err != nil {
			return Thread{}, err
		}
	}
	return first(Select(ctx, c, scanThread, selectThreads+`AND own_key = $1`, key))
}

// SetThreadKey gives a thread its key.
func (c Conn) SetThreadKey(ctx context.Context, thread, key string) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_threads SET own_key = $2 WHERE id = $1 AND tenant = $tenant`, thread, key)
	return err
}

// LockThread returns one of the scope's threads. Until the transaction ends, it gets no new run and no decision.
func (c Conn) LockThread(ctx context.Context, id string) (Thread, error) {
	if err := c.lockTenant(ctx); err != nil {
		return Thread{}, err
	}
	return first(Select(ctx, c, scanThread, selectThreads+`AND id = $1 $lock`, id))
}

// UnendedFrom returns the runs at or after id on its thread that are queued, running or waiting, the last first.
func (c Conn) UnendedFrom(ctx context.Context, id RunID) ([]Run, error) {
	return Select(ctx, c, scanRun, selectRuns+`WHERE `+ownRun+`AND r.thread = $1 AND r.pos >= $2
		AND (r.active = 1 OR r.status = 'waiting') ORDER BY r.pos DESC`, id.Thread, id.Pos)
}

// SetReplaced takes a turn out of its conversation, or puts it back.
func (c Conn) SetReplaced(ctx context.Context, id RunID, replaced bool) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_runs SET replaced = $3 WHERE thread = $1 AND pos = $2 AND tenant = $tenant`, id.Thread, id.Pos, bit(replaced))
	return err
}

// Rewind stores a thread's title and summary after an edit.
func (c Conn) Rewind(ctx context.Context, t Thread) error {
	_, err := c.Exec(ctx, `UPDATE kaopu_threads SET title = $2, summary = $3, summarized = $4 WHERE id = $1 AND tenant = $tenant`,
		t.ID, t.Title, t.Summary, t.Summarized)
	return err
}
