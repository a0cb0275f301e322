// Expenses is an expense log in Chinese and English, which runs with no key.
// It is a module of its own, as yours will be.
package main

import (
	"context"
	"embed"
	"html/template"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/web"
)

//go:embed *.sql *.html *.json *.yaml *.txt
var files embed.FS

func main() {
	cli.Program{Name: "expenses", Short: "An expense log", Install: install}.Main()
}

func install(ctx context.Context, app *kaopu.App, _ cli.Env) error {
	totals := totalsTool(app.DB())
	agent := &kaopu.Agent{Name: "expenses", Title: kaopu.Text{ZH: "记账", EN: "Expenses"},
		Description:  "Logs expenses, and totals them.",
		Starters:     []kaopu.Text{{ZH: "昨天午饭 32.5", EN: "Lunch 12.50 yesterday"}, {ZH: "这个月花了多少？", EN: "How much this month?"}},
		Instructions: "Keep the user's expense log. Take every total from totalExpenses, and never add amounts yourself.",
		Tools:        []kaopu.Callable{totals, addExpense}, Offline: kaopu.Rules("expenses", reply)}
	page := web.Page{Path: "totals", Title: "totals", Icon: "chart", Template: "totals.html", Data: web.FromTool(totals)}
	card := web.DraftCard{Action: "addExpense", Title: "expense", Template: "draft.html", Data: web.Decode[expense], Page: "/expenses/totals"}
	section := web.Section{Name: "expenses", Files: files, Funcs: template.FuncMap{"figure": figure},
		Pages: []web.Page{page}, Drafts: []web.DraftCard{card}}
	return app.Register(ctx, &kaopu.Tables{Name: "expenses", Migrations: files}, agent, eval.Suite("expenses", files),
		&kaopu.Extension{Value: section})
}
