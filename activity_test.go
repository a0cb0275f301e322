package kaopu_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestARetriedCommandHasOneEffect(t *testing.T) {
	n := newNotebook(t).open()
	ctx := kaopu.WithKey(n.ctx, "form-1")
	receipts := make([]kaopu.Receipt, 4)
	errs := make([]error, len(receipts))
	var clicks sync.WaitGroup
	for i := range receipts {
		clicks.Go(func() { receipts[i], errs[i] = n.Submit(ctx, "save", kaopu.JSON(`{"text":"milk"}`)) })
	}
	clicks.Wait()
	check(t, errors.Join(errs...))
	other, err := n.Submit(kaopu.WithKey(n.ctx, "form-2"), "save", kaopu.JSON(`{"text":"milk"}`))
	check(t, err)
	for _, receipt := range receipts {
		if receipt.ID != receipts[0].ID || receipt.ID == other.ID {
			t.Errorf("got receipt %s, want %s and not %s", receipt.ID, receipts[0].ID, other.ID)
		}
	}
	var saved int
	check(t, n.DB().QueryRow(n.ctx, `SELECT count(*) FROM notes WHERE tenant = $tenant`).Scan(&saved))
	if saved != 2 {
		t.Errorf("two keys saved %d notes", saved)
	}
}

func TestPagesOfRunsHaveNoGapAndNoRepeat(t *testing.T) {
	n := newNotebook(t, slices.Repeat([]kaoputest.Reply{say("Yes.")}, 7)...).open()
	first := n.ask("", "one")
	want := []string{first.Run}
	for range 6 {
		want = slices.Insert(want, 0, n.ask(first.Thread, "again").Run)
	}
	for _, thread := range []string{"", first.Thread} {
		var got []string
		for f := (core.RunFilter{Thread: thread, Page: core.Page{Limit: 3}}); len(got) <= len(want); f.After = got[len(got)-1] {
			page, err := n.Runs(n.ctx, f)
			check(t, err)
			if len(page) == 0 {
				break
			}
			for _, result := range page {
				got = append(got, result.Run)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("thread %q: got %v, want %v", thread, got, want)
		}
	}
}

func TestActivityTotalsOnlyTheCallersRuns(t *testing.T) {
	paid := say("Yes.")
	paid.Usage = core.Usage{Input: 900, Output: 100}
	n := newNotebook(t, paid, paid, say().Fail(errors.New("down")))
	n.model.Price = core.Price{Input: kaopu.Unit, Output: kaopu.Unit}
	n.open()
	n.ask(n.ask("", "one").Thread, "two")
	if _, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "three"}); err == nil {
		t.Fatal("the third turn did not fail")
	}
	totals := func(ctx context.Context) []inspect.Activity {
		spans, err := inspect.ActivityOf(ctx, n.App, core.RunFilter{Since: time.Now().Add(-90 * time.Minute)}, time.Hour, 2)
		check(t, err)
		return spans
	}
	spans := totals(n.ctx)
	if got := spans[1]; spans[0].Runs != 0 || got.Runs != 3 || got.Failed != 1 || got.Timed != 3 || got.Tokens != 2000 || got.Cost != 2000 {
		t.Errorf("got %+v, want 3 runs in the second hour, with 1 failure, 2000 tokens and a cost of 0.002", spans)
	}
	if got := totals(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "guest" }))[1]; got.Runs != 0 {
		t.Errorf("another member sees %+v", got)
	}
}
