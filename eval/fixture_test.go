package eval_test

import (
	"context"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/kaoputest"
)

type query struct {
	Query string `json:"query"`
}

type note struct {
	Text string `json:"text"`
}

var migrations = fstest.MapFS{"001_shop.sql": {Data: []byte(`-- +goose Up
CREATE TABLE shop_notes (tenant TEXT NOT NULL, body TEXT NOT NULL, size BIGINT NOT NULL, raw BYTEA NOT NULL);
`)}}

var manual = []kaopu.Passage{
	{ID: "r", Title: "Refunds", Source: "manual/refunds.md", Text: "Refunds take five days."},
	{ID: "s", Title: "Shipping", Source: "manual/shipping.md", Text: "Shipping is free above ten euros."},
}

func addNote(ctx context.Context, tx kaopu.Tx, n note) (note, error) {
	_, err := tx.Exec(ctx, `INSERT INTO shop_notes (tenant, body, size, raw) VALUES ($tenant, $1, $2, $3)`, n.Text, len(n.Text), []byte{0, 255})
	return n, err
}

// shop installs a help desk that searches a manual, keeps notes and can send mail.
func shop(ctx context.Context, app *kaopu.App) error {
	same := func(_ context.Context, n note) (note, error) { return n, nil }
	search := &kaopu.Tool[query, []kaopu.Passage]{Name: "search", Description: "Searches the manual.",
		Run: func(ctx context.Context, q query) (found []kaopu.Passage, _ error) {
			for _, p := range manual {
				if strings.EqualFold(p.Title, q.Query) {
					found = append(found, p)
				}
			}
			return kaopu.TurnOf(ctx).Retrieved(found...), nil
		}}
	count := &kaopu.Tool[struct{}, int]{Name: "count", Description: "Counts notes.",
		Run: func(ctx context.Context, _ struct{}) (n int, _ error) {
			err := app.DB().QueryRow(ctx, `SELECT count(*) FROM shop_notes WHERE tenant = $tenant AND raw = $1`, []byte{0, 255}).Scan(&n)
			return n, err
		}}
	keep := &kaopu.Action[note, note, note]{Name: "keep", Description: "Keeps a note.", Draft: same, Commit: addNote}
	mail := &kaopu.Action[note, note, note]{Name: "mail", Description: "Mails a note.", Draft: same,
		Outside: &kaopu.Outside[note, note]{Send: func(context.Context, string, note) (note, error) { panic("mail was sent") }}}
	importer := &kaopu.Importer{Name: "notes", Run: func(ctx context.Context, src kaopu.Import) (report kaopu.ImportReport, _ error) {
		err := fs.WalkDir(src.FS, src.Path, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			report.Added++
			return app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
				_, err := addNote(ctx, tx, note{name})
				return err
			})
		})
		return report, err
	}}
	short := eval.NewScorer("maxWords", "Takes a number.", func(_ context.Context, got eval.Observation, limit int) error {
		if n := len(strings.Fields(got.Text)); n > limit {
			return eval.WrongAnswer.Errorf("the answer has %d words", n)
		}
		return nil
	})
	return app.Register(ctx, &kaopu.Tables{Name: "shop", Migrations: migrations}, importer, short,
		&kaopu.Agent{Name: "shop", Instructions: "Help.", Tools: []kaopu.Callable{search, count, keep, mail}, Remembers: true, Offline: kaoputest.Script()})
}

// runnerOn returns a runner for the shop, which is offline if model is nil.
func runnerOn(t *testing.T, model kaopu.Model) eval.Runner {
	return eval.Runner{Install: shop, Models: kaopu.Models{Default: model}, Storage: func() kaopu.Config { return kaoputest.Config(t, nil) }}
}

// caseOf returns a case with these steps, in YAML's flow style.
func caseOf(t *testing.T, steps ...string) []eval.Case {
	t.Helper()
	cases, err := eval.Parse(os.DirFS("testdata"), "shop.yaml", []byte("agent: shop\ncases: [{name: one, steps: ["+strings.Join(steps, ",\n")+"]}]"))
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func run(t *testing.T, runner eval.Runner, cases []eval.Case) eval.Report {
	t.Helper()
	report, err := runner.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func mustPass(t *testing.T, report eval.Report) {
	t.Helper()
	if report.Passed != len(report.Cases) {
		t.Errorf("want every case to pass:\n%s", report)
	}
}

func mustFail(t *testing.T, report eval.Report, cause eval.Cause, message string) {
	t.Helper()
	if o := report.Cases[0]; o.Status != eval.Failed || o.Cause() != cause || !strings.Contains(o.Explain(), message) {
		t.Errorf("want a failure by %s that says %q:\n%s", cause, message, report)
	}
}
