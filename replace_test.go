package kaopu_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func (n *notebook) replace(run, text string) kaopu.Result {
	n.t.Helper()
	result, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: run, Text: text})
	check(n.t, err)
	return result
}

// conversation returns the questions of a thread that have not been replaced, oldest first.
func (n *notebook) conversation(thread string) (questions []string) {
	n.t.Helper()
	runs, err := n.Runs(n.ctx, core.RunFilter{Thread: thread, Kind: core.KindAgent})
	check(n.t, err)
	for _, run := range slices.Backward(runs) {
		if !run.Replaced {
			questions = append(questions, run.Question)
		}
	}
	return questions
}

func (n *notebook) agreeable() *notebook {
	n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return say("Fine.") }
	return n
}

func TestAnEditSupersedesDraftsAndLetsReceiptsStand(t *testing.T) {
	n := newNotebook(t).agreeable().open()
	thread := n.ask("", "alpha").Thread
	earlier := n.draft(thread, `{"text":"rice"}`)
	second := n.ask(thread, "beta")
	saved := n.draft(thread, `{"text":"milk"}`)
	receipt := n.confirm(saved)
	pending := n.draft(thread, `{"text":"eggs"}`)
	equal(t, "thread", n.replace(second.Run, "gamma").Thread, thread)
	n.restart()
	n.ask(thread, "delta")
	for _, part := range []string{"alpha", "gamma", "milk", "still stands"} {
		contains(t, "prompt", n.lastPrompt(), part)
	}
	lacks(t, "prompt", n.lastPrompt(), "beta")
	lacks(t, "prompt", n.lastPrompt(), "eggs")
	equal(t, "conversation", n.conversation(thread), []string{"alpha", "Note this down for me", "gamma", "delta"})
	equal(t, "states", []core.DraftState{n.state(earlier), n.state(pending)}, []core.DraftState{core.Pending, core.Superseded})
	equal(t, "receipt", n.confirm(saved).ID, receipt.ID)
	_, err := n.Confirm(n.ctx, pending.ID, pending.Hash)
	fails(t, err, kaopu.Conflict)
}

func TestAnEditTakesBackStateButNotAnAllergy(t *testing.T) {
	const heard kaopu.State[string] = "notes.heard"
	n := newNotebook(t).agreeable()
	n.agent.Prepare = func(ctx context.Context) error {
		turn := kaopu.TurnOf(ctx)
		if value, scope, ok := strings.Cut(turn.Question(), "/"); ok {
			turn.SetConstraints(append(turn.Constraints(), kaopu.Constraint{Kind: "no", Value: value, Scope: scope}))
		}
		return nil
	}
	n.agent.Conclude = func(ctx context.Context, _ string) (string, error) {
		heard.Set(ctx, heard.Get(ctx)+kaopu.TurnOf(ctx).Question()[:1])
		return heard.Get(ctx), nil
	}
	first := n.open().ask("", "leek/meal")
	second := n.ask(first.Thread, "onion/meal")
	third := n.ask(first.Thread, "peanut/thread")
	n.restart()
	edit := n.replace(second.Run, "x")
	equal(t, "text", edit.Text, "Fine.\n\nlx")
	contains(t, "prompt", n.lastPrompt(), "- no: leek (meal)\n- no: peanut (thread)\n<")
	equal(t, "regenerated", n.replace(edit.Run, "").Text, "Fine.\n\nlx")
	equal(t, "conversation", n.conversation(first.Thread), []string{"leek/meal", "x"})
	equal(t, "an abandoned turn, edited", n.replace(third.Run, "y").Text, "Fine.\n\nloy")
	equal(t, "conversation", n.conversation(first.Thread), []string{"leek/meal", "onion/meal", "y"})
	equal(t, "the first turn, edited", n.replace(first.Run, "z").Text, "Fine.\n\nz")
	contains(t, "prompt", n.lastPrompt(), "<constraints>\n- no: peanut (thread)\n<")
	thread, err := n.Thread(n.ctx, first.Thread)
	check(t, err)
	equal(t, "title", thread.Title, "z")
}

func TestAnEditLeavesNothingOfAnAbandonedTurnInTheSummary(t *testing.T) {
	n := newNotebook(t).agreeable()
	n.agent.Limits.HistoryTokens = 100
	thread := n.open().ask("", "alpha").Thread
	second := n.ask(thread, "abandoned")
	for i := range 8 {
		n.ask(thread, fmt.Sprint("abandoned too, and at some length: ", i))
	}
	contains(t, "prompt", n.lastPrompt(), "<summary>")
	n.replace(second.Run, "gamma")
	contains(t, "prompt", n.lastPrompt(), "alpha")
	lacks(t, "prompt", n.lastPrompt(), "abandoned")
}

func TestAnEditStopsTheTurnsThatItReplacesInAnyProcess(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, use("save", `{"text":"milk","moreToDo":true}`), say().Hang(reached)).agreeable().open()
	run := n.start("", "alpha")
	<-reached
	n.start(run.Thread, "queued")
	other, keyed := n.another(), kaopu.WithKey(n.ctx, "once")
	var repeats sync.WaitGroup
	for _, app := range []*kaopu.App{other, n.App} {
		repeats.Go(func() {
			result, err := app.Ask(keyed, kaopu.Ask{Agent: "notes", Replace: run.ID, Text: "beta"})
			equal(t, "the edit", fmt.Sprint(result.Status, err), "finished<nil>")
		})
	}
	repeats.Wait()
	result, err := n.run(run.ID).Result(n.ctx)
	check(t, err)
	equal(t, "the replaced turn", fmt.Sprintln(result.Status, result.Replaced, result.Drafts[0].State), "stopped true superseded\n")
	equal(t, "conversation", n.conversation(run.Thread), []string{"beta"})
}

func TestOnlyTheCallersOwnMessageCanBeReplaced(t *testing.T) {
	n := newNotebook(t).agreeable().open()
	d := n.draft("", `{"text":"milk"}`)
	receipt := n.confirm(d)
	_, err := n.Ask(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" }), kaopu.Ask{Agent: "notes", Replace: d.Run, Text: "x"})
	fails(t, err, kaopu.NotFound)
	_, err = n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: receipt.Run, Text: "x"})
	fails(t, err, kaopu.Invalid)
	_, err = n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: d.Run, Thread: n.ask("", "elsewhere").Thread, Text: "x"})
	fails(t, err, kaopu.Invalid)
	equal(t, "conversation", len(n.conversation(d.Thread)), 1)
}

func TestAnySeriesOfEditsLeavesThePathThatLeadsToTheLastMessage(t *testing.T) {
	n, random := newNotebook(t).agreeable().open(), rand.New(rand.NewPCG(1, 2))
	first := n.ask("", "0")
	runs, paths := []string{first.Run}, [][]string{{"0"}}
	for i := 1; i < 25; i++ {
		ask, before := kaopu.Ask{Agent: "notes", Thread: first.Thread, Text: fmt.Sprint(i)}, paths[i-1]
		if at := random.IntN(i); random.IntN(3) == 0 {
			ask.Replace, before = runs[at], paths[at][:len(paths[at])-1]
		}
		result, err := n.Ask(n.ctx, ask)
		check(t, err)
		runs, paths = append(runs, result.Run), append(paths, slices.Concat(before, []string{ask.Text}))
		var sent []string
		for pair := range slices.Chunk(n.lastRequest().History, 2) {
			sent = append(sent, pair[0].Text)
		}
		equal(t, "the model's history", append(sent, ask.Text), paths[i])
		equal(t, "conversation", n.conversation(first.Thread), paths[i])
	}
}

func TestAnEditRevivesADraftUnlessItsRevisionWasConfirmed(t *testing.T) {
	n := newNotebook(t).agreeable().open()
	first := n.draft("", `{"text":"two eggs","topic":"eggs"}`)
	second := n.draft(first.Thread, `{"text":"three eggs","topic":"eggs"}`)
	third := n.draft(first.Thread, `{"text":"four eggs","topic":"eggs"}`)
	states := func() []core.DraftState { return []core.DraftState{n.state(first), n.state(second), n.state(third)} }
	n.replace(third.Run, "never mind")
	equal(t, "states", states(), []core.DraftState{core.Superseded, core.Pending, core.Superseded})
	n.replace(second.Run, "never mind")
	equal(t, "states", states(), []core.DraftState{core.Pending, core.Superseded, core.Superseded})

	revision := n.draft(first.Thread, `{"text":"five eggs","topic":"eggs"}`)
	n.confirm(n.draft(first.Thread, `{"text":"six eggs","topic":"eggs"}`))
	n.replace(revision.Run, "never mind")
	equal(t, "a draft whose revision is written", n.state(first), core.Superseded)
}
