package kaopu_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// These tests cover the table in docs/agents.md of what an edit leaves behind.

const (
	bigNote     = `{"text":"milk","topic":"big"}`
	oneStands   = "An earlier change stands, and was not made again."
	oneRuns     = "An earlier workflow is still running."
	nothingLeft = "Nothing was changed."
)

// withErrand has lookup start a workflow, which proposes a note on the topic that was looked up, and then sleeps.
// The topic "nested" leaves the note to a second workflow, and with the topic "none" there is no note.
func (n *notebook) withErrand() *notebook {
	errand := &kaopu.Workflow[query, bool]{Name: "errand", Steps: []kaopu.Step{{Name: "note"}, {Name: "nap"}}}
	errand.Run = func(ctx context.Context, q query) (bool, error) {
		_, err := kaopu.Do(ctx, "note", func(ctx context.Context) (_ bool, err error) {
			switch q.Query {
			case "none":
			case "nested":
				var inner *kaopu.Run
				if inner, err = errand.Start(ctx, n.App, query{Query: "small"}); err == nil {
					_, err = inner.Wait(ctx)
				}
			default:
				_, err = n.save.Propose(ctx, note{"milk", q.Query})
			}
			return true, err
		})
		if err != nil || q.Query == "nested" {
			return true, err
		}
		return true, kaopu.Sleep(ctx, "nap", time.Hour)
	}
	n.extra = append(n.extra, errand)
	n.lookup.Run = func(ctx context.Context, q query) (string, error) {
		run, err := errand.Start(ctx, n.App, q)
		if err == nil {
			_, err = run.Wait(ctx)
		}
		return "started", err
	}
	return n
}

func errand(topic string) kaoputest.Reply { return use("lookup", `{"query":"`+topic+`"}`) }

func TestEveryoneIsToldTheSameOfWhatAnEditLeavesBehind(t *testing.T) {
	refusing := func(err error) func(*notebook) {
		return func(n *notebook) {
			(&mailbox{fault: func(context.Context, int32, func()) error { return err }}).attach(n, false)
		}
	}
	byRequester := func(n *notebook) { n.save.Approval = nil }
	confirm := func(n *notebook, first kaopu.Result) { n.confirm(first.Drafts[0]) }
	const stillRunning = "the workflow errand is still running"
	for name, c := range map[string]struct {
		setUp func(*notebook)
		reply kaoputest.Reply
		then  func(*notebook, kaopu.Result)
		// Without a word for the user and the model, neither hears of the replaced turn.
		user, model []string
		effects     string
		left        core.DraftState
		running     int
	}{
		"pending":           {setUp: byRequester, reply: use("save", bigNote), effects: nothingLeft},
		"awaiting approval": {reply: use("save", bigNote), effects: nothingLeft},
		"rejected": {reply: use("save", bigNote), effects: nothingLeft, then: func(n *notebook, first kaopu.Result) {
			_, err := n.Reject(n.ctx, first.Drafts[0].ID)
			check(n.t, err)
		}},
		"expired": {reply: use("save", bigNote), effects: nothingLeft,
			then: func(n *notebook, _ kaopu.Result) { n.exec(`UPDATE kaopu_drafts SET expires = 1`) }},
		"failed": {setUp: refusing(kaopu.Errorf(kaopu.Invalid, "No.")), reply: use("save", small), effects: nothingLeft},
		"being retried": {setUp: refusing(kaopu.Errorf(core.TryLater, "503")), reply: use("save", small), left: core.Committing,
			user: []string{"No result yet: Note milk", "withdraw"}, model: []string{"save is committing: Note milk"},
			effects: "One outside write has not been made yet, and will be tried again."},
		"unknown": {setUp: refusing(context.DeadlineExceeded), reply: use("save", small), left: core.Unknown,
			user: []string{"No result yet: Note milk", "not known"}, model: []string{"save is unknown: Note milk"},
			effects: "One outside write has no known outcome yet."},
		"confirmed": {setUp: byRequester, reply: use("save", bigNote), then: confirm, left: core.Committed,
			user: []string{"Done: Note milk"}, model: []string{"save is committed: Note milk"}, effects: oneStands},
		"approved by a role": {reply: use("save", bigNote), left: core.Committed,
			then: func(n *notebook, first kaopu.Result) {
				_, err := n.Confirm(as(n.t, "mia", "manager"), first.Drafts[0].ID, first.Drafts[0].Hash)
				check(n.t, err)
			},
			user: []string{"Done: Note milk"}, model: []string{"save is committed: Note milk"}, effects: oneStands},
		"approved by a rule": {reply: use("save", small), left: core.Committed,
			user: []string{doneByRule}, model: []string{"save is committed: Note milk"}, effects: oneStands},
		"a child's": {reply: use("clerk", `{"task":"Note it"}`), left: core.Committed,
			setUp: func(n *notebook) { n.withClerk((*kaopu.Agent).AsTool) },
			user:  []string{doneByRule}, model: []string{"save is committed: Note milk"}, effects: oneStands},
		"a workflow": {reply: errand("none"), running: 1,
			user: []string{"`errand`, which was started earlier, is still running", "stop the run"}, model: []string{stillRunning, `"none"`}, effects: oneRuns},
		"a workflow's write": {reply: errand("small"), left: core.Committed, running: 1,
			user: []string{doneByRule, "still running"}, model: []string{"save is committed: Note milk", stillRunning}, effects: oneStands + " " + oneRuns},
		"a workflow's workflow": {reply: errand("nested"), left: core.Committed, running: 1,
			user: []string{doneByRule, "still running"}, model: []string{"save is committed: Note milk", stillRunning}, effects: oneStands + " " + oneRuns},
		"a workflow's draft": {reply: errand("big"), left: core.Pending, running: 1,
			user: []string{"Not done: Note milk", "sent for approval"}, model: []string{"save is pending: Note milk", stillRunning},
			effects: oneRuns + " One draft awaits confirmation."},
		"a stopped workflow's write": {reply: errand("small"), left: core.Committed,
			then: func(n *notebook, first kaopu.Result) { check(n.t, n.run(first.Effects.Started[0].Run).Stop(n.ctx)) },
			user: []string{doneByRule}, model: []string{"save is committed: Note milk"}, effects: oneStands},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t, c.reply).withPolicy().summarized().agreeable().withErrand()
			if c.setUp != nil {
				c.setUp(n)
			}
			if name == "a child's" {
				n.model.Add(use("save", small))
			}
			first := n.open().ask("", "Note this down for me")
			if c.then != nil {
				c.then(n, first)
			}
			edit := n.replace(n.replace(first.Run, "Never mind").Run, "")
			for _, part := range c.user {
				equal(t, fmt.Sprintf("how often %q is in %q", part, edit.Text), strings.Count(edit.Text, part), 1)
			}
			for _, part := range c.model {
				equal(t, fmt.Sprintf("how often %q is in %q", part, n.lastPrompt()), strings.Count(n.lastPrompt(), part), 1)
			}
			if c.user == nil {
				equal(t, "the answer", edit.Text, "Fine.")
				lacks(t, "the prompt", n.lastPrompt(), "milk")
			}
			equal(t, "effects", edit.Effects.Text, c.effects)
			remains := n.turns(first.Thread)[2].Remains
			var left core.DraftState
			for _, d := range remains.Drafts {
				left += d.State
			}
			equal(t, "remains", []any{left, len(remains.Running), remains.Running}, []any{c.left, c.running, edit.Effects.Running})

			all, err := n.Runs(n.ctx, core.RunFilter{})
			check(t, err)
			changes := 0
			for _, run := range all {
				changes += len(run.Effects.Changed)
			}
			equal(t, "changes in all runs", changes, len(n.notes()))
		})
	}
}

func TestAnEditDoesNotRepeatAWorkflowsWriteByItself(t *testing.T) {
	n := newNotebook(t, errand("small")).withPolicy().agreeable().withErrand().open()
	last := n.ask("", "Note this down for me")
	equal(t, "effects", last.Effects.Text, "One workflow was started.")
	n.model.Add(use("save", small))
	last = n.replace(last.Run, "Note it yourself")
	contains(t, "the answer", last.Text, "had already been done")

	check(t, n.run(last.Effects.Running[0].Run).Stop(n.ctx))
	n.model.Add(errand("small"))
	last = n.replace(last.Run, "Start again")
	equal(t, "drafts of the new workflow", len(n.rest(n.run(last.Effects.Started[0].Run)).Effects.Awaiting), 1)
	equal(t, "notes", n.notes(), []string{"small: milk"})
}

func TestNoRuleApprovesASecondWorkflowsWriteWhileTheFirstRuns(t *testing.T) {
	n := newNotebook(t, errand("none"), say("Fine."), errand("small")).withPolicy().agreeable().withErrand().open()
	edit := n.replace(n.ask("", "Begin").Run, "Begin otherwise")
	equal(t, "drafts of the new workflow", len(n.rest(n.run(edit.Effects.Started[0].Run)).Effects.Awaiting), 1)
	equal(t, "notes", len(n.notes()), 0)
}

func TestATurnRegeneratedDuringASendGoesOnAfterIt(t *testing.T) {
	n := newNotebook(t, use("save", small), use("save", small)).withPolicy().agreeable()
	sending, answered := make(chan struct{}), make(chan struct{})
	(&mailbox{fault: func(context.Context, int32, func()) error { close(sending); <-answered; return nil }}).attach(n, false)
	n.agent.GoesOn = true
	first := n.open().start("", "Note milk")
	<-sending
	again, err := n.another().Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: first.ID})
	close(answered)
	check(t, err)
	equal(t, "unsettled", len(again.Effects.Unsettled), 1)
	eventually(t, "the next turn", func() bool { return len(n.turns(first.Thread)) == 3 })
	contains(t, "what the model is told", n.lastPrompt(), "The save draft is now committed")
}
