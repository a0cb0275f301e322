package main

import (
	"context"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/eval/evaltest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

func TestAModelCannotClaimToHaveSaved(t *testing.T) {
	model := kaoputest.Script(kaoputest.Use("addItem", `{"text":"call Li"}`), kaoputest.Say("I have saved it."))
	ctx, app := kaoputest.Context(t), kaoputest.Open(t, kaoputest.Config(t, model))
	if err := install(ctx, app, cli.Env{}); err != nil {
		t.Fatal(err)
	}
	result, err := app.Ask(ctx, kaopu.Ask{Agent: "todo", Text: "Remind me to call Li"})
	if err != nil || len(result.Drafts) != 1 || strings.Contains(result.Text, "I have saved") {
		t.Fatal(result, err)
	}
}

func TestCases(t *testing.T) {
	evaltest.Run(t, eval.Runner{Install: func(ctx context.Context, app *kaopu.App) error { return install(ctx, app, cli.Env{}) }})
}

func TestThePageListsTheItems(t *testing.T) {
	ctx, app := kaoputest.Context(t), kaoputest.Open(t, kaoputest.Config(t, nil))
	if err := install(ctx, app, cli.Env{}); err != nil {
		t.Fatal(err)
	}
	if _, err := app.Submit(ctx, "addItem", kaopu.JSON(`{"text":"fix the <door>"}`)); err != nil {
		t.Fatal(err)
	}
	if page := webtest.Serve(t, app).Get("/todo/list"); !strings.Contains(page, "fix the &lt;door&gt;") {
		t.Error(page)
	}
}
