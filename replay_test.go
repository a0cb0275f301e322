package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// These tests cover the ways in which a workflow could take another path when it starts over.

var resume = &kaopu.Signal[struct{}]{Name: "resume"}

// declare registers a workflow with the steps "a", "b", "retried" and "pause".
func declare[Out any](n *notebook, run func(ctx context.Context) (Out, error)) {
	n.extra = append(n.extra, resume, &kaopu.Workflow[struct{}, Out]{Name: "flow",
		Steps: []kaopu.Step{{Name: "a"}, {Name: "b"}, {Name: "retried", Retries: 2, Backoff: time.Nanosecond}, {Name: "pause"}},
		Run:   func(ctx context.Context, _ struct{}) (Out, error) { return run(ctx) }})
}

// replayed runs part in a workflow that then rests and starts over. It checks that part returns want both times.
func (n *notebook) replayed(want string, part func(ctx context.Context) string) (resting kaopu.Result) {
	n.t.Helper()
	var got []string
	declare(n, func(ctx context.Context) (*struct{}, error) {
		got = append(got, part(ctx))
		return resume.Await(ctx, "pause", "now", 0)
	})
	run := n.open().call("flow", `{}`)
	resting = n.rest(run)
	check(n.t, n.Signal(n.ctx, "resume", "now", nil))
	n.ended(run)
	equal(n.t, "the first time and the second", got, []string{want, want})
	return resting
}

func step(ctx context.Context, name string, fn func(context.Context) error) error {
	_, err := kaopu.Do(ctx, name, func(ctx context.Context) (bool, error) { return true, fn(ctx) })
	return err
}

func TestAStepsErrorIsTheSameWhenTheWorkflowStartsOver(t *testing.T) {
	soldOut, other := errors.New("sold out"), errors.New("other")
	newNotebook(t).replayed("true true false false", func(ctx context.Context) string {
		err := step(ctx, "a", func(ctx context.Context) error {
			return step(ctx, "b", func(context.Context) error {
				_, missing := os.Stat("no such file")
				return fmt.Errorf("ordering: %w", errors.Join(soldOut, missing))
			})
		})
		_, typed := errors.AsType[*fs.PathError](err)
		return fmt.Sprint(errors.Is(err, soldOut), errors.Is(err, fs.ErrNotExist), errors.Is(err, other), typed)
	})
}

func TestACancelledBranchStaysCancelled(t *testing.T) {
	var began atomic.Int32
	running, asked := make(chan struct{}), make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	resting := newNotebook(t).replayed("step b: sold out", func(ctx context.Context) string {
		return fmt.Sprint(kaopu.Parallel(ctx, func(ctx context.Context) error {
			return step(ctx, "a", func(ctx context.Context) error {
				if began.Add(1) == 1 {
					close(running)
				}
				<-ctx.Done()
				return ctx.Err()
			})
		}, func(ctx context.Context) error {
			defer noteAsked()
			_, err := kaopu.AskUser[parcel](ctx, "pause/door", "Which door?", time.Hour)
			return err
		}, func(ctx context.Context) error {
			<-running
			<-asked
			return step(ctx, "b", func(context.Context) error { return kaopu.Errorf(kaopu.Conflict, "sold out") })
		}))
	})
	equal(t, "times begun", began.Load(), 1)
	equal(t, "the cancelled question and its deadline", []any{len(resting.Questions), resting.Until.IsZero()}, []any{0, true})
}

func TestAStepThatTimedOutHasFailedForGood(t *testing.T) {
	first := true
	newNotebook(t).replayed("true", func(ctx context.Context) string {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		return fmt.Sprint(errors.Is(step(ctx, "a", func(ctx context.Context) error {
			if first {
				first = false
				cancel(context.DeadlineExceeded)
			}
			return ctx.Err()
		}), context.DeadlineExceeded))
	})
}

func TestCodeThatTakesAWaitForAFailureDoesNothing(t *testing.T) {
	n := newNotebook(t)
	var undone atomic.Int32
	declare(n, func(ctx context.Context) (string, error) {
		outcome, err := kaopu.Do(ctx, "a", func(ctx context.Context) (string, error) {
			if _, err := resume.Await(ctx, "pause", "now", 0); err != nil {
				return "swallowed", nil //nolint:nilerr // This is the mistake under test.
			}
			return "resumed", nil
		})
		if err != nil {
			_ = step(ctx, "b", func(context.Context) error { undone.Add(1); return nil })
			_, _ = n.save.Propose(ctx, note{Text: "undo"})
			return "", errors.New("the order was undone")
		}
		return outcome, nil
	})
	run := n.open().call("flow", `{}`)
	equal(t, "status", n.rest(run).Status, core.StatusWaiting)
	check(t, n.Signal(n.ctx, "resume", "now", nil))
	equal(t, "output, undoings and drafts", []any{n.ended(run), undone.Load(), len(n.rest(run).Drafts)}, []any{`"resumed"`, int32(0), 0})
}

func TestARetriedStepAsksItsAgentAgainAndWritesNothingTwice(t *testing.T) {
	const small = `{"text":"milk","topic":"small","moreToDo":true}`
	n := newNotebook(t, use("save", small), use("save", `{"text":"big","moreToDo":true}`), say("Poor."),
		use("lookup", `{"query":"a"}`), use("save", small), say("Good.")).withPolicy()
	resting := n.replayed("Good. <nil>", func(ctx context.Context) string {
		answer, err := kaopu.Do(ctx, "retried", func(ctx context.Context) (string, error) {
			result, err := n.Ask(ctx, kaopu.Ask{Agent: "notes", Text: "note milk"})
			if result.Text != "Good." {
				return "", fmt.Errorf("a poor answer %q: %w", result.Text, err)
			}
			return result.Text, nil
		})
		return fmt.Sprint(answer, " ", err)
	})
	equal(t, "notes", n.notes(), []string{"small: milk"})
	equal(t, "the first try's draft", resting.Drafts[0].State, core.Superseded)
}

func TestARetriedStepTriesAFailedWriteAgainButNotOneThatWasMade(t *testing.T) {
	n, verified, tries := newNotebook(t).withPolicy(), 0, 0
	n.save.Verify = func(context.Context, note) error {
		if verified++; verified == 1 {
			return kaopu.Errorf(kaopu.Unavailable, "busy")
		}
		return nil
	}
	n.replayed("<nil>", func(ctx context.Context) string {
		return fmt.Sprint(step(ctx, "retried", func(ctx context.Context) error {
			_, err := n.save.Propose(ctx, note{"milk", "small"})
			if tries++; tries == 2 {
				return errors.New("a failure after the write")
			}
			return err
		}))
	})
	equal(t, "tries and notes", []any{tries, n.notes()}, []any{3, []string{"small: milk"}})
}

func TestParallelWritesKeepTheirOwnDraftsWhicheverComesFirst(t *testing.T) {
	n, texts, first := newNotebook(t).withPolicy(), []string{"milk", "tea"}, 0
	n.replayed(`{"text":"milk","topic":"small"}{"text":"tea","topic":"small"}<nil>`, func(ctx context.Context) string {
		var made [2]kaopu.Draft
		gone := make(chan struct{})
		write := func(i int) func(context.Context) error {
			return func(ctx context.Context) (err error) {
				if i == first {
					defer close(gone)
				} else {
					<-gone
				}
				made[i], err = n.save.Propose(ctx, note{texts[i], "small"})
				return err
			}
		}
		err := kaopu.Parallel(ctx, write(0), write(1))
		first++
		return string(made[0].Content) + string(made[1].Content) + fmt.Sprint(err)
	})
}

func TestATimeoutThatHasAlreadyPassedDoesNotWaitForGood(t *testing.T) {
	n := newNotebook(t)
	n.config.Lease = time.Second
	declare(n, func(ctx context.Context) (*struct{}, error) { return resume.Await(ctx, "pause", "now", -time.Hour) })
	n.work(n.open().App)
	equal(t, "output", n.ended(n.call("flow", `{}`)), "null")
}

func TestAStepsTriesAreCountedAcrossARestart(t *testing.T) {
	n, tries, reached := newNotebook(t), new(atomic.Int32), make(chan struct{})
	declare(n, func(ctx context.Context) (bool, error) {
		return true, step(ctx, "retried", func(ctx context.Context) error {
			return step(ctx, "a", func(ctx context.Context) error {
				if tries.Add(1) == 2 {
					close(reached)
					<-ctx.Done()
				}
				return errors.New("down")
			})
		})
	})
	run := n.open().call("flow", `{}`)
	<-reached
	n.restart()
	_, err := n.run(run.ID).Wait(n.ctx)
	fails(t, err, kaopu.Internal)
	equal(t, "three tries, of which one was cut off and made again", tries.Load(), 4)
}

func TestAShutdownFailsNoStep(t *testing.T) {
	for _, kind := range []string{"write", "outside write", "start"} {
		t.Run(kind, func(t *testing.T) {
			n, reached, closing := newNotebook(t).withPolicy(), make(chan struct{}), make(chan struct{})
			n.config.Grace = time.Minute
			if kind == "outside write" {
				(&mailbox{fault: func(context.Context, int32, func()) error { return nil }}).attach(n, false)
			}
			other := &kaopu.Workflow[struct{}, bool]{Name: "other", Run: func(context.Context, struct{}) (bool, error) { return true, nil }}
			n.extra = append(n.extra, other)
			arrive := sync.OnceFunc(func() { close(reached) })
			declare(n, func(ctx context.Context) (bool, error) {
				return true, step(ctx, "a", func(ctx context.Context) (err error) {
					arrive()
					if <-closing; kind == "start" {
						_, err = other.Start(ctx, n.App, struct{}{})
					} else {
						_, err = n.save.Propose(ctx, note{"milk", "small"})
					}
					return err
				})
			})
			run, closed := n.open().call("flow", `{}`), make(chan error)
			<-reached
			go func() { closed <- n.Close() }()
			eventually(t, "the shutdown", func() bool {
				_, err := other.Start(n.ctx, n.App, struct{}{})
				return err != nil
			})
			close(closing)
			check(t, <-closed)
			equal(t, "status", n.open().rest(run).Status, core.StatusFinished)
		})
	}
}
