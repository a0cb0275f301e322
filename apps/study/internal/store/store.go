// Package store holds the study assistant's tables, and what its queries share.
package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"encoding/hex"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

//go:embed migrations
var migrations embed.FS

// Tables declares the tables for an App.
func Tables() *kaopu.Tables { return &kaopu.Tables{Name: "study", Migrations: migrations} }

// Mine is the condition that restricts a statement to the caller's own rows.
const Mine = " tenant = $tenant AND owner = $user "

// SelectJSON decodes the one column of each row.
func SelectJSON[T any](ctx context.Context, db kaopu.DB, query string, args ...any) ([]T, error) {
	return kaopu.Select(ctx, db, func(rows *sql.Rows, v *T) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, v)
	}, query, args...)
}

// NextSeq returns the SQL for the number of the caller's next row in a table.
func NextSeq(table string) string {
	return "(SELECT COALESCE(MAX(seq), 0) + 1 FROM " + table + " WHERE" + Mine + ")"
}

// Digest returns a short hash, for ids and versions.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
