package main

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/eval/evaltest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web/webtest"
)

func TestCases(t *testing.T) {
	evaltest.Run(t, eval.Runner{Install: func(ctx context.Context, app *kaopu.App) error { return install(ctx, app, cli.Env{}) }})
}

func TestThePageTotalsOnlyOnesOwnExpenses(t *testing.T) {
	app := kaoputest.Open(t, kaoputest.Config(t, nil))
	if err := install(kaoputest.Context(t), app, cli.Env{}); err != nil {
		t.Fatal(err)
	}
	site := webtest.Serve(t, app)
	for _, amount := range []string{"0.10", "0.20"} {
		if status, body := site.Do(http.MethodPost, "/ui/actions/addExpense", url.Values{"amount": {amount}, "category": {"food"}}); status != http.StatusOK {
			t.Fatal(status, body)
		}
	}
	if page := site.Get("/expenses/totals"); !strings.Contains(page, "<b>0.30</b>") {
		t.Error(page)
	}
	other := site.As(func(c *kaopu.Caller) { c.User, c.Language = "li", kaopu.Chinese })
	if page := other.Get("/expenses/totals"); !strings.Contains(page, "这段时间没有支出") {
		t.Error(page)
	}
}
