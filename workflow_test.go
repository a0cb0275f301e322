package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func (n *notebook) call(name, input string) *kaopu.Run {
	n.t.Helper()
	run, err := n.Call(n.ctx, name, kaopu.JSON(input))
	check(n.t, err)
	return run
}

// approval counts in one branch while the other waits for a decision.
func approval(n *notebook, counted *atomic.Int32) *kaopu.Workflow[note, string] {
	w := &kaopu.Workflow[note, string]{Name: "approval",
		Steps: []kaopu.Step{{Name: "count"}, {Name: "propose", After: []string{}}, {Name: "decide"}},
		Run: func(ctx context.Context, in note) (string, error) {
			var count int32
			var decided kaopu.Draft
			err := kaopu.Parallel(ctx, func(ctx context.Context) (err error) {
				count, err = kaopu.Do(ctx, "count", func(context.Context) (int32, error) { return counted.Add(1), nil })
				return err
			}, func(ctx context.Context) error {
				d, err := kaopu.Do(ctx, "propose", func(ctx context.Context) (kaopu.Draft, error) { return n.save.Propose(ctx, in) })
				if err == nil {
					decided, err = kaopu.Await(ctx, "decide", d.ID)
				}
				return err
			})
			return fmt.Sprint(decided.State, " ", count), err
		}}
	n.extra = append(n.extra, w)
	return w
}

func TestAWaitingWorkflowBranchesOnTheDecisionAndRepeatsNoStep(t *testing.T) {
	for want, decide := range map[string]func(*notebook, kaopu.Draft){
		`"committed 1"`: func(n *notebook, d kaopu.Draft) { n.confirm(d) },
		`"rejected 1"`:  func(n *notebook, d kaopu.Draft) { _, _ = n.Reject(n.ctx, d.ID) },
		`"expired 1"`: func(n *notebook, d kaopu.Draft) {
			n.exec(`UPDATE kaopu_drafts SET expires = 1`)
			n.exec(`UPDATE kaopu_waits SET due = 1`)
			go n.Work(n.ctx) //nolint:errcheck // It ends with the App.
			for result, _ := n.run(d.Run).Result(n.ctx); result.Status == core.StatusWaiting; runtime.Gosched() {
				result, _ = n.run(d.Run).Result(n.ctx)
			}
		},
	} {
		t.Run(want, func(t *testing.T) {
			n := newNotebook(t)
			approval(n, new(atomic.Int32))
			waiting, err := n.open().call("approval", `{"text":"milk"}`).Wait(n.ctx)
			check(t, err)
			equal(t, "status", waiting.Status, core.StatusWaiting)
			n.restart()
			decide(n, waiting.Drafts[0])
			result, err := n.run(waiting.Run).Wait(n.ctx)
			check(t, err)
			equal(t, "output", string(result.Output), want)
			equal(t, "drafts", len(result.Drafts), 1)
		})
	}
}

func TestAWaitingWorkflowCanBeStoppedEvenIfItsCodeIsGone(t *testing.T) {
	n := newNotebook(t)
	w := approval(n, new(atomic.Int32))
	stopped, changed := n.open().call("approval", `{"text":"a"}`), n.call("approval", `{"text":"b"}`)
	_, err := changed.Wait(n.ctx)
	check(t, err)
	_, err = stopped.Wait(n.ctx)
	check(t, errors.Join(err, stopped.Stop(n.ctx)))
	result, err := stopped.Wait(n.ctx)
	check(t, err)
	equal(t, "status", result.Status, core.StatusStopped)

	w.Steps = append(w.Steps, kaopu.Step{Name: "new"})
	n.restart()
	check(t, n.run(changed.ID).Stop(n.ctx))
	equal(t, "status", n.rest(changed).Status, core.StatusStopped)
}

func TestStepsAreRetriedAndAFailureNamesItsStep(t *testing.T) {
	n := newNotebook(t)
	tries := 0
	n.extra = []kaopu.Part{&kaopu.Workflow[query, int]{Name: "flaky",
		Steps: []kaopu.Step{{Name: "fetch", Retries: 2, Backoff: time.Millisecond}, {Name: "parse", Retries: 5}},
		Run: func(ctx context.Context, _ query) (int, error) {
			if _, err := kaopu.Do(ctx, "fetch", func(context.Context) (int, error) {
				if tries++; tries < 3 {
					return 0, errors.New("try again")
				}
				return tries, nil
			}); err != nil {
				return 0, err
			}
			return kaopu.Do(ctx, "parse", func(context.Context) (int, error) { return 0, kaopu.Errorf(kaopu.Invalid, "not a number") })
		}}}
	equal(t, "declared steps", n.open().Catalog(n.ctx).Tools[2].Steps[1].After, []string{"fetch"})
	run := n.call("flaky", `{"query":""}`)
	var steps []string
	for _, e := range eventsOf(n.ctx, t, run, "") {
		if step := e.Step; step != nil {
			steps = append(steps, fmt.Sprint(step.Name, " ", step.Status, " ", step.Attempt))
		}
	}
	equal(t, "steps", steps, []string{"fetch running 0", "fetch running 1", "fetch running 2", "fetch finished 2", "parse running 0", "parse failed 0"})
	_, err := run.Wait(n.ctx)
	equal(t, "error", err.Error(), "step parse: not a number")
}

func TestAStepsResultIsDurableBeforeTheNextStarts(t *testing.T) {
	n := newNotebook(t)
	var ran [3]atomic.Int32
	reached := make(chan struct{})
	n.extra = []kaopu.Part{&kaopu.Workflow[query, int]{Name: "loop", Steps: []kaopu.Step{{Name: "add"}},
		Run: func(ctx context.Context, _ query) (sum int, err error) {
			for i := 0; i < 3 && err == nil; i++ {
				sum, err = kaopu.Do(ctx, "add", func(ctx context.Context) (int, error) {
					if ran[i].Add(1) == 1 && i == 2 {
						close(reached)
						<-ctx.Done()
					}
					return sum + i, ctx.Err()
				})
			}
			return sum, err
		}}}
	other := n.open().another()
	id := n.call("loop", `{"query":""}`).ID
	<-reached
	n.crash()
	run, err := other.Run(n.ctx, id)
	check(t, err)
	result, err := run.Wait(n.ctx)
	check(t, err)
	equal(t, "output", string(result.Output), "3")
	equal(t, "times run", []int32{ran[0].Load(), ran[1].Load(), ran[2].Load()}, []int32{1, 1, 2})
}

func TestASkillHasConditionsAndNamedFailures(t *testing.T) {
	n := newNotebook(t)
	n.agent.Tools = append(n.agent.Tools, &kaopu.Skill[note, kaopu.Draft]{
		Workflow: kaopu.Workflow[note, kaopu.Draft]{Name: "jot", Steps: []kaopu.Step{{Name: "draft"}},
			Run: func(ctx context.Context, in note) (kaopu.Draft, error) {
				return kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Draft, error) {
					if in.Text == "full" {
						return kaopu.Draft{}, kaopu.Errorf("no_room", "the notebook is full")
					}
					return n.save.Propose(ctx, in)
				})
			}},
		Enter: func(_ context.Context, in note) error {
			if in.Text == "" {
				return kaopu.Errorf(kaopu.Invalid, "there is nothing to note")
			}
			return nil
		},
		Done: func(_ context.Context, d kaopu.Draft) error {
			if len(d.Content) > 40 {
				return kaopu.Errorf(kaopu.Invalid, "too long")
			}
			return nil
		},
		Brief:    func(context.Context, kaopu.Draft) string { return "in brief" },
		Failures: []core.Failure{{Code: "no_room", Next: "Offer to delete a note."}}})
	n.open()
	for text, c := range map[string]struct {
		told    string
		pending int
	}{"": {"nothing to note", 0}, "full": {"Offer to delete a note.", 0}, "a very long note indeed": {"too long", 0}, "milk": {"in brief", 1}} {
		n.model.Add(use("jot", fmt.Sprintf(`{"text":%q,"moreToDo":true}`, text)), say("Well."))
		pending := 0
		for _, d := range n.ask("", "Jot it down").Drafts {
			if d.State == kaopu.Pending {
				pending++
			}
		}
		contains(t, "prompt", n.lastPrompt(), c.told)
		equal(t, "pending drafts", pending, c.pending)
	}
	equal(t, "an action's output", kaoputest.Call[kaopu.Draft](n.ctx, t, n.App, "save", `{"text":"a"}`).State, kaopu.Pending)
}
