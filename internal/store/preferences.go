package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/seal"
)

// Preferences returns the scope's own preferences and those shared in the tenant,
// oldest first: for one agent, or for all if it is empty.
func (c Conn) Preferences(ctx context.Context, agent string) ([]core.Preference, error) {
	return Select(ctx, c, func(rows *sql.Rows, p *core.Preference) error {
		err := rows.Scan(&p.ID, &p.Agent, &p.Text, &p.Shared, &p.Mine, &p.Owner, &p.Key.ID, &p.Key.Secret)
		seal.Collect(ctx, p.Key)
		return err
	}, `SELECT p.id, p.agent, p.body, p.shared = 1, p.owner = $user, p.owner, p.seal, coalesce(s.secret, '')
		FROM kaopu_preferences p LEFT JOIN kaopu_seals s ON s.tenant = p.tenant AND s.id = p.seal
		WHERE p.tenant = $tenant AND (p.owner = $user OR p.shared = 1) AND ($1 = '' OR p.agent IN ('', $1)) ORDER BY p.id`, agent)
}

// PutPreference stores one of the scope's preferences, and ties its key to it.
func (c Conn) PutPreference(ctx context.Context, p core.Preference) error {
	_, err := c.Exec(ctx, `INSERT INTO kaopu_preferences VALUES ($tenant, $1, $user, $2, $3, $4, $5)
		ON CONFLICT (tenant, id) DO UPDATE SET body = excluded.body, shared = excluded.shared, seal = excluded.seal`,
		p.ID, p.Agent, p.Text, bit(p.Shared), p.Key.ID)
	if err == nil {
		_, err = c.Exec(ctx, `UPDATE kaopu_seals SET preference = $1 WHERE tenant = $tenant AND id = $2`, p.ID, p.Key.ID)
	}
	return err
}

// DeletePreference deletes one of the scope's preferences. Call [Conn.DeleteKeys] next.
func (c Conn) DeletePreference(ctx context.Context, id string) error {
	_, err := c.Exec(ctx, `DELETE FROM kaopu_preferences WHERE tenant = $tenant AND owner = $user AND id = $1`, id)
	return err
}

// DeleteKeys deletes the keys that p has had, except one that a preference still
// has. Whatever they sealed can then never be read again.
func (c Conn) DeleteKeys(ctx context.Context, p core.Preference) error {
	c.Scrub()
	_, err := c.Exec(ctx, `DELETE FROM kaopu_seals WHERE tenant = $tenant AND (preference = $1 OR id = $2)
		AND id NOT IN (SELECT seal FROM kaopu_preferences WHERE tenant = $tenant)`, p.ID, p.Key.ID)
	return err
}

// GivePreference makes one of the scope's shared preferences, with its keys, another user's.
func (c Conn) GivePreference(ctx context.Context, id, user string) error {
	changed, err := c.Exec(ctx, `UPDATE kaopu_preferences SET owner = $2 WHERE tenant = $tenant AND owner = $user AND id = $1 AND shared = 1`, id, user)
	if err == nil && changed > 0 {
		_, err = c.Exec(ctx, `UPDATE kaopu_seals SET owner = $2 WHERE tenant = $tenant
			AND (preference = $1 OR id IN (SELECT seal FROM kaopu_preferences WHERE tenant = $tenant AND id = $1))`, id, user)
	}
	return err
}

// UnsharePreferences makes all of the scope's preferences private.
func (c Conn) UnsharePreferences(ctx context.Context) error {
	changed, err := c.Exec(ctx, `UPDATE kaopu_preferences SET shared = 0 WHERE tenant = $tenant AND owner = $user AND shared = 1`)
	if err != nil || changed == 0 {
		return err
	}
	return c.DropSummaries(ctx, true)
}

// DropSummaries deletes the summaries of the scope's threads, or of the whole tenant's.
// Each is made again on its thread's next turn, from its latest runs.
func (c Conn) DropSummaries(ctx context.Context, wholeTenant bool) error {
	query := `UPDATE kaopu_threads SET summary = '', summarized = CASE WHEN summarized > 200 THEN summarized - 200 ELSE 0 END
		WHERE tenant = $tenant AND summary <> ''`
	if !wholeTenant {
		query += ` AND owner = $user`
	}
	_, err := c.Exec(ctx, query)
	return err
}

func scanKey(rows *sql.Rows, k *seal.Key) error { return rows.Scan(&k.ID, &k.Secret) }

// KeyFor returns the scope's key for a preference with that text, and makes one if there is none.
func (c Conn) KeyFor(ctx context.Context, text string) (key seal.Key, err error) {
	find := func(ctx context.Context, c Conn) (err error) {
		key, err = first(Select(ctx, c, scanKey, `SELECT id, secret FROM kaopu_seals
			WHERE tenant = $tenant AND owner = $user AND body = $1 ORDER BY id LIMIT 1`, text))
		return err
	}
	add := func(ctx context.Context, c Conn) error {
		if err := find(ctx, c); !errors.Is(err, ErrNotFound) {
			return err
		}
		key = seal.NewKey(NewID())
		_, err := c.Exec(ctx, `INSERT INTO kaopu_seals VALUES ($tenant, $1, $user, '', $2, $3)`, key.ID, text, key.Secret)
		return err
	}
	if c.tx != nil {
		err = add(ctx, c)
	} else if err = find(ctx, c); errors.Is(err, ErrNotFound) {
		err = c.Write(ctx, add)
	}
	return key, err
}

// Opener opens what the scope may read: what its own keys sealed, and those of shared preferences.
func (c Conn) Opener(ctx context.Context) *seal.Opener {
	return &seal.Opener{Find: func(id string) (seal.Key, error) {
		keys, err := Select(ctx, c, scanKey, `SELECT s.id, s.secret FROM kaopu_seals s WHERE s.tenant = $tenant AND s.id = $1
			AND (s.owner = $user OR EXISTS (SELECT 1 FROM kaopu_preferences p
				WHERE p.tenant = $tenant AND (p.shared = 1 OR p.owner = $user) AND (p.id = s.preference OR p.seal = s.id)))`, id)
		return cmp.Or(keys...), err
	}}
}
