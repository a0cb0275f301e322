package store

import (
	"context"
	"database/sql"
)

// Upgrade calls fn if a migration has asked for that change to stored data, and notes
// that it is made. Processes that start together take turns. fn must be safe to repeat.
func (db *DB) Upgrade(ctx context.Context, name string, fn func() error) error {
	ifDue := func(fn func() error) error {
		var due bool
		err := db.System().QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM kaopu_upgrades WHERE name = $1)`, name).Scan(&due)
		if err != nil || !due {
			return err
		}
		return fn()
	}
	finish := func(ctx context.Context, c Conn) error {
		c.Scrub()
		_, err := c.Exec(ctx, `DELETE FROM kaopu_upgrades WHERE name = $1`, name)
		return err
	}
	return ifDue(func() error {
		return db.Exclusively(ctx, func() error {
			return ifDue(func() error {
				if err := fn(); err != nil {
					return err
				}
				return db.System().WriteJournal(ctx, finish)
			})
		})
	})
}

// AllThreads returns up to limit threads of any tenant whose id is after the given one,
// each as its last run.
func (c Conn) AllThreads(ctx context.Context, after string, limit int) ([]Run, error) {
	return Select(ctx, c, func(rows *sql.Rows, r *Run) error { return rows.Scan(&r.Thread, &r.Pos, &r.Tenant, &r.User) },
		`SELECT id, runs, tenant, owner FROM kaopu_threads WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// PreferenceOwners returns everyone who has a preference, in any tenant.
func (c Conn) PreferenceOwners(ctx context.Context) ([]Scope, error) {
	return Select(ctx, c, func(rows *sql.Rows, s *Scope) error { return rows.Scan(&s.Tenant, &s.User) },
		`SELECT DISTINCT tenant, owner FROM kaopu_preferences`)
}

// DraftsOfActions returns the scope's drafts of the actions whose names match a LIKE pattern.
func (c Conn) DraftsOfActions(ctx context.Context, pattern string) ([]Draft, error) {
	return Select(ctx, c, scanDraft, ownDrafts+`AND action LIKE $1`, pattern)
}

// Rewrite replaces the payloads of chunks and the texts of drafts, in one transaction.
func (c Conn) Rewrite(ctx context.Context, chunks []Chunk, drafts []Draft) error {
	if len(chunks)+len(drafts) == 0 {
		return nil
	}
	return c.WriteJournal(ctx, func(ctx context.Context, c Conn) error {
		for _, k := range chunks {
			if _, err := c.Unscoped().Exec(ctx, `UPDATE kaopu_events SET payload = $5 WHERE thread = $1 AND pos = $2 AND epoch = $3 AND upto = $4`,
				k.Thread, k.Pos, k.Epoch, k.Upto, k.Payload); err != nil {
				return err
			}
		}
		for _, d := range drafts {
			if _, err := c.Exec(ctx, `UPDATE kaopu_drafts SET content = $2, summary = $3, result = $4 WHERE id = $1 AND tenant = $tenant`,
				d.ID, d.Content, d.Summary, d.Result); err != nil {
				return err
			}
		}
		return nil
	})
}
