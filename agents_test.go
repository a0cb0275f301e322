package kaopu_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// withClerk moves the notebook's tools to a second agent, which reach makes the first one's only tool.
func (n *notebook) withClerk(reach func(*kaopu.Agent) kaopu.Callable) *kaopu.Agent {
	clerk := &kaopu.Agent{Name: "clerk", Instructions: "File things.", Tools: n.agent.Tools}
	n.agent.Tools = []kaopu.Callable{reach(clerk)}
	return clerk
}

func costing(r kaoputest.Reply, tokens int) kaoputest.Reply {
	r.Usage.Input = tokens
	return r
}

func TestCodeSpeaksAboutAChildAgentsDraft(t *testing.T) {
	outer, inner := use("clerk", `{"task":"note milk"}`), use("save", `{"text":"milk"}`)
	outer.Text, inner.Text = []string{"C'est enregistré."}, []string{"Ist gespeichert."}
	n := newNotebook(t, costing(outer, 3), costing(inner, 4), say("never heard"))
	n.withClerk((*kaopu.Agent).AsTool).Conclude = func(context.Context, string) (string, error) { return "One note: milk.", nil }
	result := n.open().ask("", "Note milk for me")
	equal(t, "text", result.Text, "One note: milk.\n\n"+onlyADraft)
	equal(t, "tokens", result.Usage.Input, 7)
	equal(t, "model calls", len(n.model.Requests()), 2)
	equal(t, "the child's question", n.model.Requests()[1].Question, "note milk")
	equal(t, "awaiting", len(result.Effects.Awaiting), 1)
	n.restart()
	n.confirm(result.Drafts[0])
	equal(t, "notes", n.notes(), []string{"general: milk"})
}

func TestCodeStillSpeaksWhenAChildFailsAfterItsDraft(t *testing.T) {
	n := newNotebook(t, use("clerk", `{"task":"two notes"}`), use("save", `{"text":"milk","moreToDo":true}`),
		say().Fail(fmt.Errorf("down")), say("Alles gespeichert."))
	n.withClerk((*kaopu.Agent).AsTool)
	result := n.open().ask("", "Note milk and eggs")
	contains(t, "text", result.Text, "could not be drafted")
	contains(t, "text", result.Text, onlyADraft)
	lacks(t, "text", result.Text, "gespeichert")
}

func TestAChildsFalseClaimReachesNeitherItsParentNorTheUser(t *testing.T) {
	n := newNotebook(t, use("clerk", `{"task":"note milk"}`), say("Your note has been saved."), say("Your note has been saved."))
	n.withClerk((*kaopu.Agent).AsTool)
	lacks(t, "text", n.open().ask("", "Note milk for me").Text, "has been saved.")
	lacks(t, "the parent's prompt", n.lastPrompt(), "note has been saved")
}

func TestAChildSharesCitationsAndConstraints(t *testing.T) {
	n := newNotebook(t, use("clerk", `{"task":"how long"}`), use("lookup", `{"query":"rice"}`), say("Twenty minutes [1], or ten [9]."), say("It takes twenty minutes [1]."))
	n.lookup.Run = func(ctx context.Context, _ query) (string, error) {
		return kaopu.TurnOf(ctx).Retrieved(kaopu.Passage{ID: "p", Source: "rice.md", Text: "Rice takes twenty minutes."})[0].Text, nil
	}
	n.withClerk((*kaopu.Agent).AsTool)
	n.agent.Prepare = func(ctx context.Context) error {
		kaopu.TurnOf(ctx).SetConstraints([]kaopu.Constraint{{Kind: "allergy", Value: "peanut"}})
		return nil
	}
	result := n.open().ask("", "How long does rice take")
	equal(t, "text", result.Text, "It takes twenty minutes [1].")
	equal(t, "source", result.Citations[0].Source, "rice.md")
	equal(t, "the child's constraint", n.model.Requests()[1].Constraints[0].Value, "peanut")
	lacks(t, "the parent's prompt", n.lastPrompt(), "[9]")

	trace, err := inspect.Run(n.ctx, n.App, result.Run)
	check(t, err)
	var asked []string
	for _, e := range trace.Events {
		if e.Model != nil {
			req, err := inspect.Request(n.ctx, n.App, result.Run, e.ID())
			check(t, err)
			asked = append(asked, e.Model.Within+" "+req.Instructions)
		}
	}
	equal(t, "model calls", asked, []string{" Keep notes.", "1.1 File things.", "1.1 File things.", " Keep notes."})
}

func TestRecoveryRepeatsNeitherAFinishedChildNorAChildsFinishedCalls(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, use("clerk", `{"task":"first"}`), say("First report."), use("clerk", `{"task":"second"}`),
		use("lookup", `{"query":"go"}`), say("Half").Hang(reached), say("Second report."), say("Both are in."))
	var lookups atomic.Int32
	n.lookup.Run = func(context.Context, query) (string, error) { return fmt.Sprint(lookups.Add(1)), nil }
	n.withClerk((*kaopu.Agent).AsTool)
	run := n.open().start("", "Get me two reports")
	<-reached
	n.restart()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(t, err)
	equal(t, "text", result.Text, "Both are in.")
	equal(t, "lookups", lookups.Load(), 1)
	contains(t, "prompt", n.lastPrompt(), "First report.")
	contains(t, "prompt", n.lastPrompt(), "Second report.")
	lacks(t, "prompt", n.lastPrompt(), "Half")
}

func TestStoppingAParentStopsItsChild(t *testing.T) {
	reached, ended := make(chan struct{}), make(chan struct{})
	n := newNotebook(t, use("clerk", `{"task":"think"}`), kaoputest.Reply{Then: func(ctx context.Context) error {
		close(reached)
		<-ctx.Done()
		close(ended)
		return nil
	}}.And("save", `{"text":"late"}`))
	n.withClerk((*kaopu.Agent).AsTool)
	run := n.open().start("", "Think about it please")
	<-reached
	other, err := n.another().Run(n.ctx, run.ID)
	check(t, err)
	check(t, other.Stop(n.ctx))
	<-ended
	drafts, err := n.Drafts(n.ctx, core.DraftFilter{State: kaopu.Pending})
	check(t, err)
	equal(t, "drafts", len(drafts), 0)
}

func TestAParentsLimitBoundsAgentsThatCallEachOther(t *testing.T) {
	n := newNotebook(t)
	n.agent.Tools, n.agent.Limits.ModelCalls = []kaopu.Callable{n.agent.AsTool()}, 6
	n.model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		if len(req.Tools) == 0 {
			return say("Enough.")
		}
		return use("notes", `{"task":"again"}`)
	}
	equal(t, "text", n.open().ask("", "Go round and round").Text, "Enough.")
	equal(t, "model calls", len(n.model.Requests()), 6)
}

func TestChildrenThatOnlyReadWorkAtOnce(t *testing.T) {
	n := newNotebook(t, use("clerk", `{"task":"a"}`).And("clerk", `{"task":"b"}`)).readOnly()
	n.withClerk((*kaopu.Agent).AsTool)
	var both sync.WaitGroup
	both.Add(2)
	n.model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		if len(req.Exchange) > 0 {
			return say(req.Exchange[1].Text + req.Exchange[2].Text)
		}
		both.Done()
		both.Wait()
		return say(strings.ToUpper(req.Question))
	}
	equal(t, "text", n.open().ask("", "Do two things now").Text, "AB")
}

func TestAnAgentThatIsOnlyAChildCannotBeAsked(t *testing.T) {
	n := newNotebook(t)
	n.withClerk((*kaopu.Agent).AsTool)
	_, err := n.open().Ask(n.ctx, kaopu.Ask{Agent: "clerk", Text: "hello"})
	fails(t, err, kaopu.NotFound)
	equal(t, "agents", len(n.Catalog(n.ctx).Agents), 1)
}

func TestAnAskFromAWorkflowIsPartOfItsRun(t *testing.T) {
	n := newNotebook(t, costing(use("save", `{"text":"milk"}`), 5))
	n.extra = []kaopu.Part{&kaopu.Workflow[struct{}, int]{Name: "file", Run: func(ctx context.Context, _ struct{}) (int, error) {
		child, err := n.Ask(ctx, kaopu.Ask{Agent: "notes", Text: "note milk"})
		return len(child.Drafts), err
	}, Steps: []kaopu.Step{{Name: "ask"}}}}
	run, err := n.open().Call(n.ctx, "file", nil)
	check(t, err)
	result, err := run.Wait(n.ctx)
	check(t, err)
	equal(t, "output, drafts and tokens", fmt.Sprint(result.Output, len(result.Drafts), result.Usage.Input), "1 1 5")
}

func TestAHandedThreadStaysWithItsAgentThroughARestart(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say("Hello."), use("handTo_clerk", `{}`), say("Lost").Hang(reached), say("Clerk here."), say("Still the clerk."),
		use("handTo_notes", `{}`), say("Back again."))
	clerk := n.withClerk((*kaopu.Agent).Handoff)
	var prepared atomic.Int32
	clerk.Tools = append(clerk.Tools, n.agent.Handoff())
	clerk.Prepare = func(ctx context.Context) error {
		equal(t, "the agent at work", kaopu.AgentOf(ctx), "clerk")
		prepared.Add(1)
		return nil
	}
	thread := n.open().ask("", "My name is Ada").Thread
	run := n.start(thread, "Get me the clerk")
	<-reached
	n.restart()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(t, err)
	equal(t, "answer", result.HandedTo+": "+result.Text, "clerk: Clerk here.")
	equal(t, "prepared", prepared.Load(), 1)
	contains(t, "prompt", n.lastPrompt(), "My name is Ada")
	n.restart()
	equal(t, "next turn", n.ask(thread, "Who is this now").HandedTo, "clerk")
	contains(t, "prompt", n.lastPrompt(), "File things.")
	equal(t, "handed back", n.ask(thread, "Hand me back please").HandedTo, "")
	contains(t, "prompt", n.lastPrompt(), "Keep notes.")
}

func TestTheAgentsThatAWorkflowAsksAreKeptApart(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"a"}`), say("First."), use("save", `{"text":"tea","topic":"small"}`)).withPolicy()
	n.agent.Prepare = func(ctx context.Context) error {
		turn := kaopu.TurnOf(ctx)
		equal(t, "calls so far", len(turn.Calls()), 0)
		turn.Note("Note on " + turn.Question())
		turn.Retrieved(kaopu.Passage{ID: turn.Question(), Text: "Passage on " + turn.Question()})
		if turn.Question() == "hours" {
			turn.Answer("Nine to five.")
		}
		return nil
	}
	n.replayed(`["Nine to five. 0 0" "First. 0 0" " 0 1"] <nil>`, func(ctx context.Context) string {
		answers, err := kaopu.Map(ctx, "a", []string{"hours", "milk", "tea"}, 1, func(ctx context.Context, task string) (string, error) {
			result, err := n.Ask(ctx, kaopu.Ask{Agent: "notes", Text: task})
			return fmt.Sprint(result.Text, " ", len(result.Drafts), " ", len(result.Receipts)), err
		})
		return fmt.Sprintf("%q %v", answers, err)
	})
	for _, part := range []string{"Note on ", "Passage on "} {
		contains(t, "the last prompt", n.lastPrompt(), part+"tea")
		lacks(t, "the last prompt", n.lastPrompt(), part+"milk")
	}
}
