package kaopu_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestConversationsAreRenamedAndFoundByWhatTheyShow(t *testing.T) {
	model := kaoputest.Script(kaoputest.Say("Crème ", "brû", "lée"), kaoputest.Say("番茄炒蛋"), kaoputest.Say("Pie"), kaoputest.Say("100% rye"))
	app, ctx := kaoputest.Open(t, kaoputest.Config(t, model), &kaopu.Agent{Name: "cook"}), kaoputest.Context(t)
	ask := func(a kaopu.Ask) kaopu.Result {
		a.Agent = "cook"
		result, err := app.Ask(ctx, a)
		check(t, err)
		return result
	}
	sweet, egg := ask(kaopu.Ask{Text: "Dessert?"}), ask(kaopu.Ask{Text: "晚饭"})
	ask(kaopu.Ask{Text: "Bread?", Replace: ask(kaopu.Ask{Text: "Rhubarb?", Thread: egg.Thread}).Run})
	_, err := app.RenameThread(ctx, sweet.Thread, " Sunday\nlunch ")
	check(t, err)
	for query, want := range map[string]string{"BRULEE": "Sunday lunch", "sun dessert": "Sunday lunch", "炒蛋": "晚饭", "晚飯": "晚饭", "%": "晚饭",
		"rhubarb": "", "pie": "", "sunday rye": "", "_": ""} {
		found, err := app.Threads(ctx, core.ThreadFilter{Query: query})
		check(t, err)
		var titles []string
		for _, thread := range found {
			titles = append(titles, thread.Title)
		}
		if got := strings.Join(titles, ","); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
	other := kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" })
	if found, err := app.Threads(other, core.ThreadFilter{Query: "dessert"}); len(found) > 0 || err != nil {
		t.Errorf("another user finds %v, %v", found, err)
	}
	if _, err := app.RenameThread(other, sweet.Thread, "Mine"); kaopu.CodeOf(err) != kaopu.NotFound {
		t.Errorf("another user's rename gives %v", err)
	}
	if _, err := app.RenameThread(ctx, sweet.Thread, " "); kaopu.CodeOf(err) != kaopu.Invalid {
		t.Errorf("an empty title gives %v", err)
	}
}
