package web_test

import (
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// BenchmarkPages times whole requests for someone with 10,000 conversations, one of
// which has 2,000 turns, all from today.
func BenchmarkPages(b *testing.B) {
	n := openNotebook(b)
	n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply {
		return say(strings.Repeat("A sentence of an answer, with **some** emphasis.\n", 10))
	}
	first := n.ask("", "The long one")
	var asking errgroup.Group
	asking.SetLimit(64)
	for i := range 12_000 - 2 {
		ask := kaopu.Ask{Agent: "notes", Text: "A question of an ordinary length, about the notes?"}
		if i%6 == 5 {
			ask.Thread = first.Thread
		}
		asking.Go(func() error {
			_, err := n.app.Ask(n.ctx, ask)
			return err
		})
	}
	check(b, asking.Wait())
	for _, page := range []struct{ name, path string }{
		{"home", "/"},
		{"new chat", "/chat/notes"},
		{"long chat", "/chat/notes/" + first.Thread},
		{"its start", "/chat/notes/" + first.Thread + "?before=" + first.Thread + "-21"},
		{"overview", "/studio?days=30"},
		{"runs", "/studio/runs"},
		{"oldest runs", "/studio/runs?after=" + first.Thread + "-10"},
		{"failed runs", "/studio/runs?status=failed"},
		{"run", "/studio/runs/" + first.Thread + "-2000"},
	} {
		b.Run(page.name, func(b *testing.B) {
			for b.Loop() {
				n.Get(page.path)
			}
		})
	}
}
