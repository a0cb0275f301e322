package kaopu_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// withPolicy has a rule approve notes on the topic "small", and a manager the rest.
func (n *notebook) withPolicy() *notebook {
	n.save.Approval = func(_ context.Context, c note) kaopu.Approval {
		if c.Topic == "small" {
			return kaopu.Approval{Rule: "small notes"}
		}
		return kaopu.Approval{Role: "manager", Within: time.Hour}
	}
	return n
}

func as(t testing.TB, user string, role core.Role) context.Context {
	return kaoputest.Context(t, func(c *kaopu.Caller) { c.User, c.Role = user, role })
}

func (n *notebook) inbox(ctx context.Context) []kaopu.Draft {
	n.t.Helper()
	drafts, err := n.Drafts(ctx, core.DraftFilter{State: kaopu.Pending, Inbox: true})
	check(n.t, err)
	return drafts
}

func TestOnlySomeoneElseWithTheRoleApproves(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"big"}`)).withPolicy()
	n.ctx = as(t, "me", "manager")
	asked := n.open().ask("", "Note this down for me")
	d, manager := asked.Drafts[0], as(t, "mia", "manager")
	contains(t, "the answer", asked.Text, "sent for approval")
	equal(t, "its deadline", time.Until(d.Expires).Round(time.Minute), time.Hour)

	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Forbidden)
	stranger := kaoputest.Context(t, func(c *kaopu.Caller) { c.User, c.Role, c.Tenant = "mia", "manager", "away" })
	for _, outsider := range []context.Context{as(t, "olga", kaopu.RoleOwner), stranger} {
		_, err = n.Confirm(outsider, d.ID, d.Hash)
		fails(t, err, kaopu.NotFound)
		equal(t, "an outsider's inbox", len(n.inbox(outsider)), 0)
	}
	equal(t, "the requester's inbox", len(n.inbox(n.ctx)), 0)

	n.restart()
	seen := n.inbox(manager)[0]
	equal(t, "what the approver sees", []string{seen.ID, seen.Requester, seen.Run, seen.Thread}, []string{d.ID, "me", "", ""})
	_, err = n.Thread(manager, d.Thread)
	fails(t, err, kaopu.NotFound)
	receipt, err := n.Confirm(manager, d.ID, d.Hash)
	check(t, err)
	equal(t, "the approver's receipt", []string{receipt.By, receipt.Run}, []string{"mia", ""})
	equal(t, "the requester's receipt", n.confirm(d).By, "mia")
	var owner string
	check(t, n.DB().QueryRow(n.ctx, `SELECT owner FROM notes WHERE tenant = $tenant`).Scan(&owner))
	equal(t, "on whose behalf it was written", owner, "me")
}

func TestARuleApprovesAtOnceAndIsNamed(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"milk","topic":"small"}`)).withPolicy().open()
	result := n.ask("", "Note this down for me")
	equal(t, "the answer", result.Text, `This was approved by the rule "small notes", and is done.`)
	equal(t, "the receipt", []string{result.Receipts[0].Rule, result.Receipts[0].By}, []string{"small notes", ""})
	equal(t, "effects", result.Effects.Text, "One change was made.")
	equal(t, "drafts left open", len(result.Drafts), 0)
	equal(t, "notes", n.notes(), []string{"small: milk"})
}

func TestADirectCommandObeysTheSamePolicy(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"typed"}`)).withPolicy()
	n.save.Direct = func(context.Context, note) bool { return true }
	manager := as(t, "mia", "manager")
	for range 2 {
		_, err := n.open().Submit(kaopu.WithKey(n.ctx, "k"), "save", kaopu.JSON(`{"text":"big"}`))
		fails(t, err, core.Unsettled)
		equal(t, "the draft", core.AsError(err).Draft.ID, n.inbox(manager)[0].ID)
	}
	equal(t, "a command in chat", n.ask("", "note: typed").Drafts[0].State, kaopu.Pending)
	equal(t, "notes and requests", []int{len(n.notes()), len(n.inbox(manager))}, []int{0, 2})

	_, err := n.Reject(manager, n.inbox(manager)[0].ID)
	check(t, err)
	check(t, admin.Leave(n.ctx, n.App, admin.Handover{}))
	equal(t, "requests once the requester has left", len(n.inbox(manager)), 0)
}

func TestAnAgentGoesOnOnceItsDraftsAreDecided(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"a"}`).And("save", `{"text":"b"}`)).withPolicy()
	n.agent.GoesOn = true
	asked, manager := n.open().ask("", "Note these down for me"), as(t, "mia", "manager")
	_, err := n.Reject(manager, asked.Drafts[0].ID)
	check(t, err)
	equal(t, "model calls while one is pending", len(n.model.Requests()), 1)

	reached := make(chan struct{})
	n.model.Add(say().Hang(reached), say("I have saved your note."))
	for range 2 {
		_, err = n.Confirm(manager, asked.Drafts[1].ID, asked.Drafts[1].Hash)
		check(t, err)
	}
	<-reached
	n.restart()
	turns, err := n.Runs(n.ctx, core.RunFilter{Thread: asked.Thread, Kind: core.KindAgent})
	check(t, err)
	equal(t, "turns", len(turns), 2)
	equal(t, "what it says, backed by the receipt", n.rest(n.run(turns[0].Run)).Text, "I have saved your note.")
	contains(t, "what it is told", n.lastPrompt(), "The save draft is now committed: 1")
}

func TestAnApprovedOutsideWriteOutlastsAnOutage(t *testing.T) {
	for name, refusal := range map[string]error{"with Lookup": errors.New("503"), "without": kaopu.Errorf(core.TryLater, "503")} {
		t.Run(name, func(t *testing.T) {
			var up atomic.Bool
			n, box := newNotebook(t), &mailbox{}
			box.fault = func(_ context.Context, _ int32, deliver func()) error {
				if !up.Load() {
					return refusal
				}
				deliver()
				return nil
			}
			box.attach(n, name == "with Lookup")
			n.config.Lease = time.Second
			kept, withdrawn := n.open().draft("", `{"text":"report"}`), n.draft("", `{"text":"other"}`)
			for _, d := range []kaopu.Draft{withdrawn, kept} {
				_, err := n.Confirm(n.ctx, d.ID, d.Hash)
				fails(t, err, core.Unsettled)
				contains(t, "what the user is told", err.Error(), "tried again")
			}
			_, err := n.Reject(n.ctx, withdrawn.ID)
			check(t, err)
			n.restart()
			n.work(n.App)
			eventually(t, "more tries", func() bool { return box.tries.Load() > 3 })
			up.Store(true)
			eventually(t, "the write", func() bool { return n.state(kept) == kaopu.Committed })
			equal(t, "sent, and the withdrawn one", []any{box.sent.Load(), n.state(withdrawn)}, []any{int32(1), kaopu.Rejected})
		})
	}
}

func TestAnOutsideWriteIsGivenUpAfterADay(t *testing.T) {
	n, box := newNotebook(t), &mailbox{fault: func(context.Context, int32, func()) error { return errors.New("503") }}
	box.attach(n, true)
	d := n.open().draft("", `{"text":"report"}`)
	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, core.Unsettled)
	n.exec(`UPDATE kaopu_drafts SET retry = 0, decided = decided - $1`, (25 * time.Hour).Milliseconds())
	_, err = n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Conflict)
	contains(t, "what the user is told", err.Error(), "did not receive this")
	equal(t, "tries", box.tries.Load(), 1)
}

func TestAPriceBudgetDoesNotCapTheModel(t *testing.T) {
	costly := use("lookup", `{"query":"a"}`)
	costly.Usage.Input = 500_000
	n := newNotebook(t, costly, say("Found it."), costly)
	n.model.Price.Input, n.config.Budget.PerRun = kaopu.Unit, kaopu.Unit/100
	equal(t, "the answer", n.open().ask("", "Look it up").Text, "Found it.")
	n.config.Budget = kaopu.Budget{PerRun: 1000 * kaopu.Unit, Model: kaopu.Unit / 100}
	n.restart()
	_, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "Look it up"})
	fails(t, err, core.OverBudget)
}

func TestAWriteThatWasOnlyEverPutOffIsKnownNotToHaveHappened(t *testing.T) {
	n, box := newNotebook(t), &mailbox{fault: func(context.Context, int32, func()) error { return kaopu.Errorf(core.TryLater, "503") }}
	box.attach(n, false)
	n.save.Outside.Lookup = func(context.Context, string, note) (int, bool, error) { return 0, false, errors.New("503") }
	d := n.open().draft("", milk)
	for range 2 {
		_, err := n.Confirm(n.ctx, d.ID, d.Hash)
		equal(t, "it can be withdrawn", core.AsError(err).Draft.Unsent, true)
		n.exec(`UPDATE kaopu_drafts SET retry = 0`)
	}
	n.exec(`UPDATE kaopu_drafts SET decided = 1`)
	_, _ = n.Confirm(n.ctx, d.ID, d.Hash)
	equal(t, "its state after a day", n.state(d), core.Failed)
}

func TestAnAnswerNamesWhatWasDoneAndWhatWasRefused(t *testing.T) {
	small := func(text string) string { return `{"text":"` + text + `","topic":"small"}` }
	n := newNotebook(t, use("save", small("milk")).And("save", small("gin")).And("save", small("")), say("All saved.")).withPolicy()
	n.save.Summary = func(_ context.Context, c note) string { return "Note " + c.Text }
	n.save.Draft = func(_ context.Context, in note) (note, error) {
		if in.Text == "" {
			return in, kaopu.Errorf(kaopu.Invalid, "It is empty.")
		}
		return in, nil
	}
	n.save.Verify = func(_ context.Context, c note) error {
		if c.Text == "gin" {
			return kaopu.Errorf(kaopu.Conflict, "It is sold out.")
		}
		return nil
	}
	equal(t, "the answer", n.open().ask("", "Note all three").Text, "This was approved by the rule \"small notes\", and is done: Note milk\n\n"+
		"Not done: Note gin\nIt is sold out.\n\nNot done: `save "+small("")+"`\nIt is empty.")
}

// turns returns the turns of a thread, newest first, once they have ended.
func (n *notebook) turns(thread string) []kaopu.Result {
	n.t.Helper()
	turns, err := n.Runs(n.ctx, core.RunFilter{Thread: thread, Kind: core.KindAgent})
	check(n.t, err)
	for i, turn := range turns {
		turns[i] = n.rest(n.run(turn.Run))
	}
	return turns
}

func TestExpiredDraftsStartOneTurnAndNoEndlessSeries(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"a"}`).And("save", `{"text":"b"}`), use("save", `{"text":"again"}`))
	n.agent.GoesOn, n.config.Lease = true, time.Second
	thread := n.open().ask("", "Note these down for me").Thread
	n.work(n.App)
	n.work(n.another())
	for _, expiries := range []int{2, 3} {
		n.exec(`UPDATE kaopu_drafts SET expires = 1`)
		eventually(t, "the expiry", func() bool {
			recorded, err := n.Runs(n.ctx, core.RunFilter{Thread: thread, Kind: core.KindDecision})
			return err == nil && len(recorded) == expiries
		})
		equal(t, "turns", len(n.turns(thread)), 2)
	}
	contains(t, "what it is told", n.lastPrompt(), "The save draft is now expired")
}

func TestAnAgentThatWasHandedTheThreadGoesOn(t *testing.T) {
	n := newNotebook(t, use("handTo_clerk", `{}`), use("save", milk), say("I have saved your note."))
	n.withClerk((*kaopu.Agent).Handoff).GoesOn = true
	asked := n.open().ask("", "Note milk for me")
	n.confirm(asked.Drafts[0])
	last := n.turns(asked.Thread)[0]
	equal(t, "the last turn", last.HandedTo+": "+last.Text, "clerk: I have saved your note.")
}

func TestAnObserverIsToldWhichRunADecisionIs(t *testing.T) {
	n, seen := newNotebook(t), ""
	n.extra = append(n.extra, &kaopu.Extension{Value: core.Observer(func(_ context.Context, events []kaopu.Event) {
		if start := events[0].Start; start.Kind == core.KindDecision {
			seen = start.Run
		}
	})})
	receipt := n.confirm(n.open().draft("", milk))
	equal(t, "the run", seen, receipt.Run)
}

func TestNoTurnStartsForSomeoneWhoHasLeft(t *testing.T) {
	n := newNotebook(t)
	n.agent.GoesOn = true
	d := n.open().draft("", milk)
	check(t, admin.Leave(n.ctx, n.App, admin.Handover{}))
	equal(t, "the draft whose expiry would start one", n.state(d), core.Superseded)
}
