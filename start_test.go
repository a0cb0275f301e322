package kaopu_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kaopu-go/kaopu/core"
)

// A workflow may begin before its start is stored, though only in a process that has just renewed its lease.
// So each test here makes one call first.

func TestACallReturnsOnlyOnceOtherProcessesCanSeeAndStopItsRun(t *testing.T) {
	n := newNotebook(t)
	declare(n, func(ctx context.Context) (bool, error) {
		return true, step(ctx, "a", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
	})
	n.open().call("lookup", `{"query":"first"}`)
	other := n.another()
	run := n.call("flow", `{}`)
	seen, err := other.Run(n.ctx, run.ID)
	check(t, err)
	check(t, seen.Stop(n.ctx))
	result, err := run.Wait(n.ctx)
	check(t, err)
	equal(t, "status", result.Status, core.StatusStopped)
}

func TestACallDoesNotWaitForItsFirstStepUnderAFakeClock(t *testing.T) {
	t.Setenv("KAOPU_TEST_DATABASE_URL", "") // A fake clock cannot wait for a server.
	synctest.Test(t, func(t *testing.T) {
		n := newNotebook(t)
		declare(n, func(ctx context.Context) (bool, error) {
			return true, step(ctx, "a", func(context.Context) error { time.Sleep(time.Second); return nil })
		})
		n.open().call("lookup", `{"query":"first"}`)
		began := time.Now()
		run := n.call("flow", `{}`)
		equal(t, "the call's time", time.Since(began), 0)
		equal(t, "output", n.ended(run), "true")
	})
}

func TestACallWhoseStartCannotBeStoredFailsAndLeavesNothing(t *testing.T) {
	for name, drafts := range map[string]bool{"after a step that reads": false, "after a step that drafts": true} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t)
			var wentOn atomic.Bool
			declare(n, func(ctx context.Context) (bool, error) {
				_ = step(ctx, "a", func(ctx context.Context) (err error) {
					if drafts {
						_, err = n.save.Propose(ctx, note{Text: "milk"})
					}
					return err
				})
				return true, step(ctx, "b", func(context.Context) error { wentOn.Store(true); return nil })
			})
			n.rest(n.open().call("lookup", `{"query":"first"}`))
			n.exec(`CREATE UNIQUE INDEX one_run_only ON kaopu_runs (tenant)`)
			if run, err := n.Call(n.ctx, "flow", nil); err == nil {
				t.Fatal("it started as ", run.ID)
			}
			n.exec(`DROP INDEX one_run_only`)
			n.restart()
			var rows [3]int
			check(t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT (SELECT count(*) FROM kaopu_threads), (SELECT count(*) FROM kaopu_runs),
				(SELECT count(*) FROM kaopu_drafts)`).Scan(&rows[0], &rows[1], &rows[2]))
			equal(t, "threads, runs and drafts", rows, [3]int{1, 1, 0})
			equal(t, "the second step ran", wentOn.Load(), false)
		})
	}
}
