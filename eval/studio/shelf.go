package studio

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
)

//go:embed migrations
var migrations embed.FS

// Tables holds each person's reports and saved cases. Register it before
// [Install] or [Keep].
var Tables = &kaopu.Tables{Name: "eval", Migrations: migrations}

// shelfSize is how many reports, and how many cases, a person can have.
const shelfSize = 100

// A shelf holds the caller's items of one kind, each with a summary of type S.
type shelf[S any] string

const (
	reports    = shelf[eval.Report]("report")
	savedCases = shelf[caseSummary]("case")
)

type caseSummary struct {
	Name    string `json:"name"`
	About   string `json:"about"`
	HasData bool   `json:"hasData"`
}

type item[S any] struct {
	ID      string
	At      time.Time
	Summary S
}

// Keep adds a report to those that Studio shows the caller, and returns its id.
// Only the latest 100 stay.
func Keep(ctx context.Context, app *kaopu.App, report eval.Report) (id string, err error) {
	body, err := report.JSON()
	if err != nil {
		return "", err
	}
	report.Cases = nil
	err = app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		if id, err = reports.put(ctx, tx, report, body); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `DELETE FROM eval_items WHERE `+mine+` AND id NOT IN
			(SELECT id FROM eval_items WHERE `+mine+` ORDER BY at DESC LIMIT $2)`, string(reports), shelfSize)
		return err
	})
	return id, err
}

const mine = `tenant = $tenant AND owner = $user AND kind = $1`

func (s shelf[S]) put(ctx context.Context, tx kaopu.Tx, summary S, body []byte) (id string, err error) {
	encoded, err := json.Marshal(summary)
	if err != nil {
		return "", err
	}
	id = strings.ToLower(rand.Text()[:12])
	_, err = tx.Exec(ctx, `INSERT INTO eval_items (tenant, owner, kind, id, at, summary, body) VALUES ($tenant, $user, $1, $2, $3, $4, $5)`,
		string(s), id, time.Now().UnixMicro(), string(encoded), string(body))
	return id, err
}

// list returns the newest first.
func (s shelf[S]) list(ctx context.Context, db kaopu.DB) ([]item[S], error) {
	return kaopu.Select(ctx, db, func(rows *sql.Rows, it *item[S]) error {
		var at int64
		var summary []byte
		if err := rows.Scan(&it.ID, &at, &summary); err != nil {
			return err
		}
		it.At = time.UnixMicro(at)
		return json.Unmarshal(summary, &it.Summary)
	}, `SELECT id, at, summary FROM eval_items WHERE `+mine+` ORDER BY at DESC`, string(s))
}

func (s shelf[S]) body(ctx context.Context, db kaopu.DB, id string) (body []byte, err error) {
	err = db.QueryRow(ctx, `SELECT body FROM eval_items WHERE `+mine+` AND id = $2`, string(s), id).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		err = refuse(ctx, kaopu.NotFound, "evals.error.missing")
	}
	return body, err
}

func (s shelf[S]) remove(ctx context.Context, db kaopu.DB, id string) error {
	return db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM eval_items WHERE `+mine+` AND id = $2`, string(s), id)
		return err
	})
}
