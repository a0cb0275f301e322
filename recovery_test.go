package kaopu_test

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// readOnly takes the action away, and with it the gate that holds text back.
func (n *notebook) readOnly() *notebook {
	n.agent.Tools = []kaopu.Callable{n.lookup}
	return n
}

// crash leaves the active runs as a dead process would, while their code still runs.
func (n *notebook) crash() { n.exec(`UPDATE kaopu_runs SET holder = 'dead' WHERE active = 1`) }

func TestATurnGoesOnAfterARestartWithoutRepeatingItsCalls(t *testing.T) {
	reached := make(chan struct{})
	first := use("lookup", `{"query":"go"}`)
	first.Text = []string{"Let me look."}
	n := newNotebook(t, first, use("save", `{"text":"milk","moreToDo":true}`), say("Half of it. ", "More").Hang(reached), say("The whole answer."))
	var lookups atomic.Int32
	n.lookup.Run = func(context.Context, query) (string, error) { return fmt.Sprint("lookup ", lookups.Add(1)), nil }
	run := n.open().start("", "Look it up and note it")
	<-reached
	n.restart()
	events := eventsOf(n.ctx, t, n.run(run.ID), "")
	equal(t, "text", shown(events), "Let me look.\n\nThe whole answer.\n\n"+onlyADraft)
	equal(t, "lookups", lookups.Load(), 1)
	equal(t, "drafts", strings.Count(typesOf(events), "draft"), 1)
	contains(t, "prompt", n.lastPrompt(), "lookup 1")
	lacks(t, "prompt", n.lastPrompt(), "Half")
}

func TestAStreamResumesExactlyAfterAnyEvent(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"go"}`), say("一", "two ", "三")).readOnly().open()
	run := n.start("", "Count for me now")
	all := eventsOf(n.ctx, t, run, "")
	for _, restarted := range []bool{false, true} {
		if restarted {
			n.restart()
			run = n.run(run.ID)
		}
		for k, e := range all {
			equal(t, "the events after "+e.ID(), append([]kaopu.Event{}, eventsOf(n.ctx, t, run, e.ID())...), all[k+1:])
		}
	}
	for _, err := range run.Events(n.ctx, "nonsense") {
		fails(t, err, kaopu.Invalid)
	}
}

func TestResumingFromTextThatACrashLostGivesAResetAndTheWholeAnswer(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say("lost ", "words").Hang(reached), say("New ", "answer.")).readOnly().open()
	run := n.start("", "Say something to me")
	<-reached
	seen, err := run.Result(n.ctx)
	check(t, err)
	equal(t, "text before", seen.Text, "lost words")
	n.crash()
	other, err := n.another().Run(n.ctx, run.ID)
	check(t, err)
	events := eventsOf(n.ctx, t, other, seen.LastEvent)
	equal(t, "events", typesOf(events), "reset text text model finish")
	equal(t, "text", shown(events), "New answer.")

	// The old holder is fenced off, and its listeners go on with the new one's events.
	check(t, run.Stop(n.ctx))
	result, err := run.Wait(n.ctx)
	check(t, err)
	equal(t, "result in the old process", string(result.Status)+": "+result.Text, "finished: New answer.")
}

func TestARunThatKeepsCrashingIsGivenUp(t *testing.T) {
	n := newNotebook(t)
	reached := make(chan struct{}, 8)
	n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply {
		return kaoputest.Reply{Then: func(ctx context.Context) error { reached <- struct{}{}; <-ctx.Done(); return ctx.Err() }}
	}
	n.config.Lease = 200 * time.Millisecond
	run := n.open().start("", "Crash on this one")
	for range 3 {
		<-reached
		check(t, n.Close())
		n.open().crash()
		go n.Work(n.ctx) //nolint:errcheck // It ends with the App.
	}
	_, err := n.run(run.ID).Wait(n.ctx)
	contains(t, "error", err.Error(), "given up")
	n.model.Add(say("Still here."))
	equal(t, "the next turn", n.ask(run.Thread, "Hello?").Text, "Still here.")
}

func TestARunWhoseAgentIsGoneSaysSoAndGoesOnWhenItIsBack(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say().Hang(reached)).open()
	run := n.start("", "Hello there, you")
	<-reached
	n.agent.Name = "renamed"
	n.restart()
	_, err := n.run(run.ID).Wait(n.ctx)
	fails(t, err, kaopu.Unavailable)
	contains(t, "error", err.Error(), "is not deployed")
	n.agent.Name = "notes"
	n.model.Add(say("Hello."))
	n.restart()
	equal(t, "the answer", n.rest(run).Text, "Hello.")
}

func TestStopKeepsTheTextAndNothingFollows(t *testing.T) {
	for _, where := range []string{"here", "in another process", "after a restart"} {
		t.Run(where, func(t *testing.T) {
			reached, cancelled := make(chan struct{}), make(chan struct{})
			n := newNotebook(t, kaoputest.Reply{Text: []string{"a ", "b ", "c"}, Then: func(ctx context.Context) error {
				close(reached)
				<-ctx.Done()
				close(cancelled)
				return nil // It goes on as if nothing had happened.
			}, Calls: use("lookup", `{"query":"late"}`).Calls}).readOnly().open()
			run := n.start("", "Count for me now")
			<-reached
			app := n.App
			switch where {
			case "in another process":
				app = n.another()
			case "after a restart":
				n.restart()
				app = n.App
			}
			handle, err := app.Run(n.ctx, run.ID)
			check(t, err)
			check(t, handle.Stop(n.ctx))
			check(t, handle.Stop(n.ctx))
			<-cancelled
			n.restart()
			events := eventsOf(n.ctx, t, n.run(run.ID), "")
			equal(t, "text", shown(events), "a b c")
			equal(t, "status", events[len(events)-1].Finish.Status, core.StatusStopped)
			lacks(t, "events", typesOf(events), "tool-call")
		})
	}
}

func TestStopInsideAToolLeavesEveryCallAResult(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"a"}`), say("Again."))
	reached, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	n.lookup.Run = func(context.Context, query) (string, error) { close(reached); <-release; return "", nil }
	run := n.open().start("", "Look it up")
	<-reached
	check(t, run.Stop(n.ctx))
	n.ask(run.Thread, "Never mind")
	history := n.model.Requests()[1].History
	equal(t, "the call's result", history[2].CallID, history[1].Calls[0].ID)
	equal(t, "failed", history[2].Failed, true)
}

func TestMessagesOnAThreadAreAnsweredInOrderAcrossProcesses(t *testing.T) {
	release := make(chan struct{})
	n := newNotebook(t, kaoputest.Reply{Text: []string{"first"}, Then: func(context.Context) error { <-release; return nil }})
	n.model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		return say(fmt.Sprint(req.Question, " after ", len(req.History)/2))
	}
	apps := []*kaopu.App{n.open().App, n.another()}
	thread := n.start("", "m0").Thread
	var runs []*kaopu.Run
	for i := 1; i <= 5; i++ {
		run, err := apps[i%2].Start(n.ctx, kaopu.Ask{Agent: "notes", Thread: thread, Text: fmt.Sprint("m", i)})
		check(t, err)
		runs = append(runs, run)
	}
	queued, err := runs[0].Result(n.ctx)
	check(t, err)
	equal(t, "status", queued.Status, core.StatusQueued)
	close(release)
	for i, run := range runs {
		result, err := run.Wait(n.ctx)
		check(t, err)
		equal(t, "text", result.Text, fmt.Sprint("m", i+1, " after ", i+1))
	}
}

func TestANewMessageRecoversItsThreadsLapsedRun(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say().Hang(reached), say("First."), say("Second.")).open()
	thread := n.start("", "one").Thread
	<-reached
	n.restart()
	equal(t, "text", n.ask(thread, "two").Text, "Second.")
	contains(t, "history", n.lastPrompt(), "First.")
}

func TestAStuckListenerAndAnEndedContextDoNotHoldUpARun(t *testing.T) {
	n := newNotebook(t, say(strings.Split(strings.Repeat("x", 5000), "")...)).readOnly().open()
	ctx, cancel := context.WithCancel(n.ctx)
	run, err := n.Start(ctx, kaopu.Ask{Agent: "notes", Text: "Go on"})
	check(t, err)
	cancel()
	for range run.Events(n.ctx, "") { // It reads no further until the run is over.
		result, err := run.Wait(n.ctx)
		check(t, err)
		equal(t, "length", len(result.Text), 5000)
		break
	}
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	reached := make(chan struct{})
	n := newNotebook(t).open()
	n.confirm(n.draft("", `{"text":"milk"}`))
	n.model.Add(say("Hm. ").Hang(reached))
	n.start(n.start("", "one").Thread, "two")
	go n.Work(n.ctx) //nolint:errcheck // It ends with the App.
	<-reached
	check(t, n.Close())
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<16)
			t.Fatalf("goroutines remain:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}

// slowModel gives its pieces as they arrive.
type slowModel chan string

func (slowModel) Info() kaopu.ModelInfo { return kaopu.ModelInfo{Name: "test/slow"} }

func (m slowModel) Stream(context.Context, *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	return func(yield func(kaopu.Chunk, error) bool) {
		for piece := range m {
			yield(kaopu.Chunk{Text: piece}, nil)
		}
		yield(kaopu.Chunk{Reply: &kaopu.Reply{}}, nil)
	}
}

func TestAnotherProcessFollowsASlowAnswerPieceByPiece(t *testing.T) {
	pieces := make(slowModel, 2)
	n := newNotebook(t).readOnly()
	n.config.Models.Default = pieces
	run := n.open().start("", "Count slowly")
	other, err := n.another().Run(n.ctx, run.ID)
	check(t, err)
	pieces <- "1 "
	var followed []string
	for e, err := range other.Events(n.ctx, "") {
		check(t, err)
		followed = append(followed, e.ID()+" "+e.Text)
		switch e.Text { // Each has been stored, with more to come.
		case "1 ":
			pieces <- "2 "
			pieces <- "3 "
		case "3 ":
			pieces <- "4"
			close(pieces)
		}
	}
	equal(t, "events", followed, []string{"1-1 ", "1-2 1 ", "1-3 2 ", "1-4 3 ", "1-5 4", "1-6 ", "1-7 "})
}

func TestADamagedRunBlocksNeitherItsThreadNorItsListing(t *testing.T) {
	for _, payload := range []string{`{"cut`, `[]`, `[{"type":"start"}]`, `[{"type":"tool-result"}]`} {
		n := newNotebook(t, say("One."), say("Two."), say("Three.")).open()
		thread := n.ask("", "First").Thread
		damaged := n.ask(thread, "Second")
		n.exec(`UPDATE kaopu_events SET payload = $1 WHERE pos = 2`, payload)
		equal(t, "the next answer", n.ask(thread, "Third").Text, "Three.")
		contains(t, "its prompt", n.lastPrompt(), "One.")
		results, err := n.Runs(n.ctx, core.RunFilter{Thread: thread})
		check(t, err)
		equal(t, "the damaged run", []string{results[1].Run, string(results[1].Status)}, []string{damaged.Run, "failed"})
		equal(t, "its events", typesOf(eventsOf(n.ctx, t, n.run(damaged.Run), "")), "start finish")
	}
}

func TestAWorkflowOutlastsAPassingStorageError(t *testing.T) {
	n := newNotebook(t)
	var firsts atomic.Int32
	broken := make(chan struct{})
	n.extra = []kaopu.Part{&kaopu.Workflow[struct{}, string]{Name: "two", Steps: []kaopu.Step{{Name: "first"}, {Name: "second"}},
		Run: func(ctx context.Context, _ struct{}) (string, error) {
			_, err := kaopu.Do(ctx, "first", func(context.Context) (int32, error) {
				if firsts.Add(1) == 1 {
					n.exec(`ALTER TABLE kaopu_events RENAME TO away`)
				}
				return 0, nil
			})
			if err != nil {
				return "", err
			}
			out, err := kaopu.Do(ctx, "second", func(context.Context) (string, error) { return "whole", nil })
			if err != nil { // Storage works again before the run could store its failure.
				n.exec(`ALTER TABLE away RENAME TO kaopu_events`)
				close(broken)
			}
			return out, err
		}}}
	run := n.open().call("two", `{}`)
	<-broken
	result, err := run.Wait(n.ctx)
	for kaopu.CodeOf(err) == kaopu.Unavailable && result.Status == "" { // A listener is told of the interruption.
		result, err = n.run(run.ID).Wait(n.ctx)
	}
	check(t, err)
	equal(t, "output", string(result.Output), `"whole"`)
}
