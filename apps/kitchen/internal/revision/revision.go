// Package revision tells whether a household's data has changed since it was read or shown.
package revision

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/kaopu-go/kaopu"
)

// A Part of a household has a revision, which changes with every write.
type Part string

// The parts.
const (
	Pantry  Part = "pantry"
	Recipes Part = "recipes"
)

// Read returns the revision, which is empty if the part was never written.
func (p Part) Read(ctx context.Context, app *kaopu.App) (string, error) {
	var revision string
	err := app.DB().QueryRow(ctx, `SELECT revision FROM kitchen_revisions WHERE tenant = $tenant AND part = $1`, string(p)).Scan(&revision)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return revision, err
}

// Raise gives the part a new revision.
func (p Part) Raise(ctx context.Context, tx kaopu.Tx) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_revisions (tenant, part, revision) VALUES ($tenant, $1, $2)
		ON CONFLICT (tenant, part) DO UPDATE SET revision = excluded.revision`, string(p), NewID())
	return err
}

// NewID is short, because IDs reach prompts, and only has to be unique within a household.
func NewID() string { return rand.Text()[:12] }

// Of returns a short digest of some fields, as the version of a row that stores none.
func Of(fields ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", fields))
	return hex.EncodeToString(sum[:6])
}
