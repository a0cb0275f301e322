// Todo is a whole assistant, with a command line, a server, a page and an eval.
// It needs no key. docs/building.md walks through it.
package main

import (
	"context"
	"database/sql"
	"embed"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/web"
)

//go:embed *.sql *.html *.yaml
var files embed.FS

type item struct {
	Text string `json:"text" jsonschema:"what is to be done"`
}

func main() {
	cli.Program{Name: "todo", Short: "A to-do list", Install: install}.Main()
}

func install(ctx context.Context, app *kaopu.App, _ cli.Env) error {
	list := &kaopu.Tool[struct{}, []string]{Name: "listItems", Description: "Lists what is to be done.",
		Run: func(ctx context.Context, _ struct{}) ([]string, error) {
			return kaopu.Select(ctx, app.DB(), func(r *sql.Rows, text *string) error { return r.Scan(text) },
				`SELECT text FROM todo_items WHERE tenant = $tenant AND owner = $user ORDER BY text`)
		}}
	add := &kaopu.Action[item, item, item]{Name: "addItem", Description: "Drafts a new item.",
		Draft: func(_ context.Context, in item) (item, error) {
			if in.Text = strings.TrimSpace(in.Text); in.Text == "" {
				return in, kaopu.Errorf(kaopu.Invalid, "text is empty: say what is to be done")
			}
			return in, nil
		},
		Summary: func(_ context.Context, c item) string { return "To do: " + c.Text },
		Commit: func(ctx context.Context, tx kaopu.Tx, c item) (item, error) {
			_, err := tx.Exec(ctx, `INSERT INTO todo_items VALUES ($tenant, $user, $1) ON CONFLICT DO NOTHING`, c.Text)
			return c, err
		}}
	agent := &kaopu.Agent{Name: "todo", Instructions: "Keep the user's to-do list.",
		Tools: []kaopu.Callable{list, add}, Offline: kaopu.Rules("todo", reply)}
	page := web.Page{Path: "list", Title: "List", Icon: "check", Template: "list.html", Data: web.FromTool(list)}
	return app.Register(ctx, &kaopu.Tables{Name: "todo", Migrations: files}, agent, eval.Suite("todo", files),
		&kaopu.Extension{Value: web.Section{Name: "todo", Files: files, Pages: []web.Page{page}}})
}

// reply answers when no model is set.
func reply(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
	if calls := kaopu.TurnOf(ctx).Calls(); len(calls) > 0 {
		if calls[0].Error != "" {
			return calls[0].Error, nil
		}
		return "Here is a draft. Confirm it to add the item.", nil
	}
	if text, ok := strings.CutPrefix(req.Question, "add "); ok {
		return "", []kaopu.ToolCall{kaopu.Calling("addItem", item{Text: text})}
	}
	kaopu.TurnOf(ctx).SetGap(kaopu.GapNeedsAnswer)
	return `Say "add", and then what is to be done.`, nil
}
