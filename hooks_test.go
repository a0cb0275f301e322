package kaopu_test

import (
	"bytes"
	"context"
	"database/sql"
	"iter"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// journaled returns all that is stored of threads and their events.
func (n *notebook) journaled() string {
	n.t.Helper()
	rows, err := kaopu.Select(n.ctx, n.DB().Unscoped(), func(rows *sql.Rows, text *string) error { return rows.Scan(text) },
		`SELECT payload FROM kaopu_events UNION ALL SELECT title || state || summary FROM kaopu_threads`)
	check(n.t, err)
	return strings.Join(rows, "\n")
}

func TestWhatHooksRedactIsNeverStored(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, use("lookup", `{"query":"go"}`), say().Hang(reached), say("It is hunter2."))
	n.lookup.Run = func(context.Context, query) (string, error) { return "password hunter2", nil }
	n.extra = []kaopu.Part{&kaopu.Hooks{
		Input: func(_ context.Context, ask *kaopu.Ask) error {
			ask.Text = strings.ReplaceAll(ask.Text, "hunter2", "***")
			return nil
		},
		Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
			output, err := next(ctx, call.Input)
			return bytes.ReplaceAll(output, []byte("hunter2"), []byte("***")), err
		},
		Model: func(ctx context.Context, req *kaopu.Request, next kaopu.Model) iter.Seq2[kaopu.Chunk, error] {
			req.Notes = append(req.Notes, "Be brief.")
			return func(yield func(kaopu.Chunk, error) bool) {
				for chunk, err := range next.Stream(ctx, req) {
					if chunk.Text = strings.ReplaceAll(chunk.Text, "hunter2", "***"); !yield(chunk, err) {
						return
					}
				}
			}
		}}}
	run := n.open().start("", "Is hunter2 my password")
	<-reached
	n.restart()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(t, err)
	equal(t, "text", result.Text, "It is ***.")
	equal(t, "notes", n.model.Requests()[2].Notes, []string{"Be brief."})
	lacks(t, "prompt", n.lastPrompt(), "hunter2")
	lacks(t, "storage", n.journaled(), "hunter2")
	contains(t, "output", kaoputest.Call[string](n.ctx, t, n.App, "lookup", `{"query":"go"}`), "***")
}

func TestAnInputHookThatRefusesOrPanicsStoresNothing(t *testing.T) {
	n := newNotebook(t)
	n.extra = []kaopu.Part{&kaopu.Hooks{Input: func(_ context.Context, ask *kaopu.Ask) error {
		if ask.Text == "panic" {
			panic("oops")
		}
		return kaopu.Errorf(kaopu.Forbidden, "not here")
	}}}
	_, err := n.open().Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "hello"})
	fails(t, err, kaopu.Forbidden)
	_, err = n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "panic"})
	fails(t, err, kaopu.Internal)
	equal(t, "storage", n.journaled(), "")
}

func TestToolHooksNestInOrderAndTheirInputIsChecked(t *testing.T) {
	n := newNotebook(t, use("clerk", `{"task":"look"}`), use("lookup", `{"query":"go"}`), say("No luck."), say("Sorry."))
	n.withClerk((*kaopu.Agent).AsTool)
	var order []string
	for _, name := range []string{"outer", "inner"} {
		n.extra = append(n.extra, &kaopu.Hooks{Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
			if order = append(order, name+" "+kaopu.AgentOf(ctx)); call.Name == "lookup" {
				call.Input = kaopu.JSON(`{"query":"go","topK":99}`)
			}
			return next(ctx, call.Input)
		}})
	}
	result := n.open().ask("", "Look it up please")
	equal(t, "order", order, []string{"outer notes", "inner notes", "outer clerk", "inner clerk"})
	equal(t, "code", result.Calls[1].Code, kaopu.Invalid)
}
