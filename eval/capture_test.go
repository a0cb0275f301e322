package eval_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func openShop(t *testing.T, model kaopu.Model) (context.Context, *kaopu.App) {
	app := kaoputest.Open(t, kaoputest.Config(t, model))
	if err := shop(t.Context(), app); err != nil {
		t.Fatal(err)
	}
	return kaoputest.Context(t, func(c *kaopu.Caller) { c.User, c.Tenant, c.Zone = "wei", "office", "Asia/Shanghai" }), app
}

// saved captures a run, and reads the case back from its file.
func saved(ctx context.Context, t *testing.T, app *kaopu.App, run string, complaint eval.Complaint) []eval.Case {
	t.Helper()
	c, err := runnerOn(t, nil).Capture(ctx, app, run, complaint)
	if err != nil {
		t.Fatal(err)
	}
	file, err := c.YAML()
	if err != nil {
		t.Fatal(err)
	}
	cases, err := eval.Parse(nil, "saved.yaml", file)
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	return cases
}

func TestASavedRunFailsUntilTheAnswerChanges(t *testing.T) {
	script := func(last string) *kaoputest.Model {
		return kaoputest.Script(kaoputest.Use("keep", `{"text":"a"}`), kaoputest.Say(last), kaoputest.Say("Later."))
	}
	ctx, app := openShop(t, script("Refunds take\na month: \"sorry\"."))
	first, _ := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "Note this"})
	if _, err := app.Reject(ctx, first.Drafts[0].ID); err != nil {
		t.Fatal(err)
	}
	bad, _ := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "Refunds: how long?", Thread: first.Thread})
	if _, err := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "Bye", Thread: first.Thread}); err != nil {
		t.Fatal(err)
	}
	cases := saved(ctx, t, app, bad.Run, eval.Complaint{})
	if c := cases[0]; len(c.Steps) != 3 || c.Steps[1].Reject == "" || c.TZ != "Asia/Shanghai" || c.Now.IsZero() {
		t.Errorf("%+v", c)
	}
	mustFail(t, run(t, runnerOn(t, script(bad.Text)), cases), eval.WrongAnswer, "a month")
	mustPass(t, run(t, runnerOn(t, script("Five days.")), cases))

	cases = saved(ctx, t, app, bad.Run, eval.Complaint{Expected: []string{"five days"}})
	mustFail(t, run(t, runnerOn(t, script("Six days.")), cases), eval.WrongAnswer, "five days")

	stranger := kaoputest.Context(t)
	if _, err := runnerOn(t, nil).Capture(stranger, app, bad.Run, eval.Complaint{}); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("someone else's run gives %v", err)
	}
}

func TestASavedRunBringsItsData(t *testing.T) {
	ctx, app := openShop(t, kaoputest.Script(kaoputest.Reply{}.Fail(errors.New("down"))))
	texts := []string{"2027-03-10", "true", "1e3", "null", " a: b\n\tc # d\n", "", "花生🥜\u2028\x7f\u0085"}
	for _, text := range texts {
		if err := app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			_, err := addNote(ctx, tx, note{text})
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := app.Submit(ctx, "rememberPreference", kaopu.JSON(`{"text":"Be brief"}`)); err != nil {
		t.Fatal(err)
	}
	failed, _ := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "How many?"})
	cases := saved(ctx, t, app, failed.Run, eval.Complaint{})

	var restored []string
	runner := runnerOn(t, nil)
	model := kaoputest.Script(kaoputest.Use("count", "{}"), kaoputest.Say("Some."))
	runner.Models.Default = model
	runner.Install = func(ctx context.Context, app *kaopu.App) error {
		app.OnClose(func() error {
			if rows, _ := kaopu.Select(kaoputest.Context(t), app.DB(), scanText, `SELECT body FROM shop_notes WHERE tenant = $tenant`); len(rows) > 0 {
				restored = rows
			}
			return nil
		})
		return shop(ctx, app)
	}
	mustPass(t, run(t, runner, cases))
	if last := model.Requests()[1]; last.Exchange[1].Text != "7" || len(last.Preferences) != 1 || strings.Join(restored, "|") != strings.Join(texts, "|") {
		t.Errorf("restored %q, and the model was given %+v", restored, last)
	}
	if bare := saved(ctx, t, app, failed.Run, eval.Complaint{NoData: true}); bare[0].Seed != nil {
		t.Error("the data was not left out")
	}
}

func scanText(rows *sql.Rows, text *string) error { return rows.Scan(text) }

func TestASavedRunRepeatsNoWriteOfItsThread(t *testing.T) {
	script := func() *kaoputest.Model {
		return kaoputest.Script(kaoputest.Use("keep", `{"text":"a"}`), kaoputest.Use("count", "{}"), kaoputest.Say("Some."))
	}
	ctx, app := openShop(t, script())
	first, _ := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "Note this"})
	if _, err := app.Confirm(ctx, first.Drafts[0].ID, first.Drafts[0].Hash); err != nil {
		t.Fatal(err)
	}
	bad, _ := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "How many?", Thread: first.Thread})
	model := script()
	mustFail(t, run(t, runnerOn(t, model), saved(ctx, t, app, bad.Run, eval.Complaint{})), eval.WrongAnswer, "Some")
	if counted := model.Requests()[2].Exchange[1].Text; counted != "1" {
		t.Errorf("the one note was counted as %s", counted)
	}
}
