package knowledge_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge"
)

func numberedFiles(n int, text string) files {
	all := files{}
	for i := range n {
		all[fmt.Sprintf("%d.md", i)] = text
	}
	return all
}

func TestAnImportStoppedWhileReadingWritesNothing(t *testing.T) {
	f := newFixture(t, nil)
	ctx, stop := context.WithCancel(f.ctx)
	src := numberedFiles(500, "text").source()
	src.Progress = func(done, _ int) {
		if done == 450 {
			stop()
		}
	}
	if _, err := f.Import(ctx, course, src, knowledge.Mirror); err == nil {
		t.Error("the import went on")
	}
	f.holds("")
}

func TestAnImportStoppedWhileWritingIsMarkedAndNeverTheFirstChoice(t *testing.T) {
	f := newFixture(t, nil)
	f.Builtin(knowledge.Collection{Key: knowledge.Key{Kind: course.Kind, Name: "starter"}}, files{"s.md": "starter"}.fs())
	interrupt := func(src files) {
		writes := 0
		ctx := kaopu.WithGuard(f.ctx, func(context.Context) error {
			if writes++; writes > 1 {
				return context.Canceled
			}
			return nil
		})
		if _, err := f.Import(ctx, course, src.source(), knowledge.Mirror); err == nil {
			t.Fatal("the import went on")
		}
	}
	want := func(listed string, documents int) {
		t.Helper()
		all, err := f.Collections(f.ctx, course.Kind)
		f.check(err)
		got := fmt.Sprint(all[0].Name, ":", all[0].Unfinished, " ", all[1].Name, ":", all[1].Unfinished)
		if n := len(f.documents()); got != listed || n != documents {
			t.Errorf("got %s with %d documents, want %s with %d", got, n, listed, documents)
		}
	}
	interrupt(numberedFiles(500, "old"))
	want("starter:false c:true", 200)
	wantCounts(t, f.mirror(numberedFiles(500, "old")), 300, 0, 200, 0)
	want("c:false starter:false", 500)
	interrupt(numberedFiles(300, "new"))
	want("c:true starter:false", 500)
}
