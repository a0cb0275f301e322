package kaopu_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// These tests cover the ways in which one request could be written twice, or written without a word.

const milk = `{"text":"milk"}`

func always(context.Context, note) bool { return true }

func TestARequestThatArrivesLateIsNotSentAgain(t *testing.T) {
	n, box := newNotebook(t), &mailbox{fault: func(context.Context, int32, func()) error { return errors.New("timeout") }}
	box.attach(n, false)
	n.save.Outside.Lookup = func(context.Context, string, note) (int, bool, error) {
		return 7, box.sent.Swap(1) > 0, nil // It arrives just after the first look.
	}
	n.confirm(n.open().draft("", milk))
	equal(t, "sends", box.tries.Load(), 1)
}

func TestADirectWriteThatIsUnderWayIsReportedAndNotMadeAgain(t *testing.T) {
	n := newNotebook(t, use("save", milk), use("save", milk), say("That failed."))
	box := &mailbox{fault: func(context.Context, int32, func()) error { return kaopu.Errorf(core.TryLater, "down") }}
	box.attach(n, false)
	n.save.Direct = always
	result := n.open().ask("", "Note milk")
	equal(t, "unsettled", len(result.Effects.Unsettled), 1)
	equal(t, "effects", result.Effects.Text, "One outside write has not been made yet, and will be tried again.")
	contains(t, "the answer", result.Text, "will be tried again")
	equal(t, "model calls", len(n.model.Requests()), 1)
}

func TestADirectWriteThatOutlivesAStopIsReported(t *testing.T) {
	n, sending, stopped := newNotebook(t, use("save", milk)), make(chan struct{}), make(chan struct{})
	(&mailbox{fault: func(context.Context, int32, func()) error { close(sending); <-stopped; return nil }}).attach(n, false)
	n.save.Direct = always
	run := n.open().start("", "Note milk")
	<-sending
	check(t, run.Stop(n.ctx))
	equal(t, "unsettled", len(n.rest(run).Effects.Unsettled), 1)
	close(stopped)
	eventually(t, "the change", func() bool { return len(n.rest(run).Effects.Changed) == 1 })
}

func TestACallThatFailsAfterItsWriteIsNotMadeAgain(t *testing.T) {
	n := newNotebook(t, use("save", milk), use("save", milk), say("That failed."))
	n.save.Direct = always
	n.extra = append(n.extra, &kaopu.Hooks{Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
		_, err := next(ctx, call.Input)
		return kaopu.JSON("{"), err
	}})
	equal(t, "changes", len(n.open().ask("", "Note milk").Effects.Changed), 1)
	equal(t, "notes", n.notes(), []string{"general: milk"})
}

func TestAReplacingTurnDoesNotWriteAgainByItself(t *testing.T) {
	n := newNotebook(t, use("save", milk), use("save", milk), use("save", `{"text":"oat milk"}`))
	n.save.Direct = always
	first := n.open().ask("", "Note milk")
	again, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: first.Run})
	check(t, err)
	equal(t, "the receipt", again.Receipts[0].ID, first.Receipts[0].ID)
	equal(t, "what it says", []any{again.Text, again.Effects.Text, len(again.Effects.Changed)},
		[]any{"This had already been done, and was not done again.", "An earlier change stands, and was not made again.", 0})
	edited, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Replace: again.Run, Text: "Note oat milk"})
	check(t, err)
	equal(t, "drafts that wait", len(edited.Effects.Awaiting), 1)
	equal(t, "notes", n.notes(), []string{"general: milk"})
}

func TestARecordThatFailsOnceIsStillMade(t *testing.T) {
	n, tries := newNotebook(t), new(atomic.Int32)
	commit := n.save.Commit
	(&mailbox{fault: func(context.Context, int32, func()) error { return nil }}).attach(n, false)
	n.save.Outside.Record = func(ctx context.Context, tx kaopu.Tx, c note, _ int) error {
		if tries.Add(1) == 1 {
			return errors.New("busy")
		}
		_, err := commit(ctx, tx, c)
		return err
	}
	n.confirm(n.open().draft("", milk))
	equal(t, "notes", n.notes(), []string{"general: milk"})
}

func TestASlowCommitKeepsTheRandomValueThatItRead(t *testing.T) {
	n, seen := newNotebook(t), ""
	n.save.Commit = func(ctx context.Context, tx kaopu.Tx, _ note) (int, error) {
		_, err := tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $user, CAST(random() AS TEXT))`)
		err = errors.Join(err, n.DB().QueryRow(ctx, `SELECT body FROM notes WHERE tenant = $tenant`).Scan(&seen))
		time.Sleep(100 * time.Millisecond)
		return 1, err
	}
	n.confirm(n.open().draft("", milk))
	equal(t, "notes", n.notes(), []string{seen})
}

// awaiting registers a workflow that drafts a note and returns how the draft ended, and starts it.
func (n *notebook) awaiting() (*kaopu.Run, kaopu.Draft) {
	flow := &kaopu.Workflow[note, core.DraftState]{Name: "flow", Steps: []kaopu.Step{{Name: "propose"}, {Name: "decide"}},
		Run: func(ctx context.Context, in note) (core.DraftState, error) {
			d, err := kaopu.Do(ctx, "propose", func(ctx context.Context) (kaopu.Draft, error) { return n.save.Propose(ctx, in) })
			if err == nil {
				d, err = kaopu.Await(ctx, "decide", d.ID)
			}
			return d.State, err
		}}
	n.extra = append(n.extra, flow)
	run, err := flow.Start(n.ctx, n.open().App, note{Text: "milk"})
	check(n.t, err)
	n.work(n.App)
	return run, n.rest(run).Drafts[0]
}

func TestAWorkflowFollowsAStaleDraftToItsFreshOneThroughAnyHook(t *testing.T) {
	n := newNotebook(t)
	n.save.Verify = func(_ context.Context, c note) error {
		if c.Text == "milk" {
			return kaopu.Errorf(kaopu.Stale, "There is only oat milk.")
		}
		return nil
	}
	n.save.Redraft = func(_ context.Context, c note) (note, error) { return note{"oat milk", c.Topic}, nil }
	n.extra = append(n.extra, &kaopu.Hooks{Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
		output, err := next(ctx, call.Input)
		if err != nil {
			return nil, errors.New("redacted")
		}
		return output, nil
	}})
	run, d := n.awaiting()
	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	n.confirm(*core.AsError(err).Draft)
	equal(t, "outcome", n.ended(run), `"committed"`)
}

func TestAWorkflowIsToldOfAConfirmationThatCameJustInTime(t *testing.T) {
	n := newNotebook(t)
	commit, expires := n.save.Commit, time.Time{}
	n.save.Approval = func(context.Context, note) kaopu.Approval { return kaopu.Approval{Within: time.Second} }
	n.save.Commit = func(ctx context.Context, tx kaopu.Tx, c note) (int, error) {
		time.Sleep(time.Until(expires) + time.Second)
		return commit(ctx, tx, c)
	}
	run, d := n.awaiting()
	expires = d.Expires
	_, _ = n.Confirm(n.ctx, d.ID, d.Hash) // On a busy machine it may come too late.
	equal(t, "outcome", n.ended(run), `"`+string(n.state(d))+`"`)
}

func TestParallelBranchesCannotShareAStepsName(t *testing.T) {
	n := newNotebook(t)
	fetch := func(ctx context.Context) error {
		_, err := kaopu.Do(ctx, "fetch", func(context.Context) (int, error) { return 1, nil })
		return err
	}
	var refusal error
	flow := &kaopu.Workflow[note, int]{Name: "flow", Steps: []kaopu.Step{{Name: "fetch"}},
		Run: func(ctx context.Context, _ note) (int, error) {
			refusal = kaopu.Parallel(ctx, fetch, fetch)
			return 0, refusal
		}}
	n.extra = append(n.extra, flow)
	run, err := flow.Start(n.ctx, n.open().App, note{})
	check(t, err)
	_, err = run.Wait(n.ctx)
	fails(t, err, core.Internal)
	contains(t, "the error", refusal.Error(), "by a suffix")
}

func TestAYesInWordsDoesNotLetAModelSayThatADraftIsDone(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"milk"}`), use("save", milk), say("The note has been saved."))
	d := n.open().ask("", "Note milk").Drafts[0]
	lacks(t, "the answer", n.ask(d.Thread, "yes, go ahead").Text, "has been saved")
}

func TestSealedTextReachesTheApproverAndTheOutsideSystem(t *testing.T) {
	n, sent := newNotebook(t), ""
	n.agent.Remembers = true
	n.save.Draft = func(ctx context.Context, in note) (note, error) {
		preferences, err := n.Preferences(ctx, "")
		return note{Text: preferences[0].Seal(in.Text)}, err
	}
	n.save.Approval = func(context.Context, note) kaopu.Approval { return kaopu.Approval{Role: "boss"} }
	n.save.Commit, n.save.Outside = nil, &kaopu.Outside[note, int]{Send: func(_ context.Context, _ string, c note) (int, error) {
		sent = c.Text
		return 1, nil
	}}
	_, err := n.open().Submit(n.ctx, "rememberPreference", kaopu.JSON(`{"text":"I like milk"}`))
	check(t, err)
	d := n.draft("", milk)
	boss := kaopu.WithCaller(n.ctx, kaopu.Caller{User: "boss", Tenant: kaopu.CallerOf(n.ctx).Tenant, Role: "boss"})
	shown, err := n.Draft(boss, d.ID)
	check(t, err)
	equal(t, "what the approver sees", string(shown.Content), milk)
	_, err = n.Confirm(boss, d.ID, d.Hash)
	check(t, err)
	equal(t, "what is sent", sent, "milk")
}

func TestAModelThatRepeatsADirectCallGetsADraft(t *testing.T) {
	n := newNotebook(t, use("save", milk).And("save", milk), say("Yes, I saved the note."))
	n.save.Direct = always
	result := n.open().ask("", "Note milk")
	equal(t, "notes", n.notes(), []string{"general: milk"})
	const truth = "One change was made. One draft awaits confirmation."
	equal(t, "the answer", result.Text, truth)
	equal(t, "the answer to a question about it", n.ask(result.Thread, "Did you save it?").Text, truth)
	pending, err := n.Drafts(n.ctx, core.DraftFilter{})
	check(t, err)
	_, err = n.Reject(n.ctx, pending[0].ID)
	check(t, err)
	n.model.Add(say("Yes, I saved the note."))
	equal(t, "after a rejection", n.ask(result.Thread, "Did you save it?").Text, "One change was made. Another has not gone through.")
}

func TestARegeneratedTurnDoesNotStartItsWorkflowAgain(t *testing.T) {
	n := newNotebook(t)
	flow := &kaopu.Workflow[query, int]{Name: "flow", Run: func(context.Context, query) (int, error) { return 1, nil }}
	n.extra = append(n.extra, flow)
	n.lookup.Run = func(ctx context.Context, q query) (string, error) {
		_, err := flow.Start(ctx, n.App, q)
		return "started", err
	}
	n.open()
	replace := ""
	for i, word := range []string{"milk", "milk", "tea"} {
		n.model.Add(use("lookup", `{"query":"`+word+`"}`), say("It is under way."))
		result, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "Find " + word, Replace: replace})
		check(t, err)
		started, err := n.Runs(n.ctx, core.RunFilter{Name: "flow"})
		check(t, err)
		equal(t, "workflows", len(started), max(i, 1))
		replace = result.Run
	}
}

func TestAToolsOwnWordsInTheFirstPersonAreNotAltered(t *testing.T) {
	for _, answer := range []string{"Driver's note: I cancelled the trip.", "> I have sent the keys to the depot.", "司机留言：我已经取消了行程。", "Elizabeth I sent it to the Tsar."} {
		n := newNotebook(t, use("lookup", `{"query":"I cancelled the trip. I have sent the keys to the depot. 我已经取消了行程。"}`), say(answer))
		equal(t, "the answer", n.open().ask("", "Any news?").Text, answer)
	}
}

func TestAnEditMakesAWriteThatOnlyAnUnrelatedEditLeftBehind(t *testing.T) {
	n := newNotebook(t, use("save", milk), say("Fine."), say("Fine."), use("save", milk))
	n.save.Direct = always
	first := n.open().ask("", "Note milk")
	n.replace(first.Run, "Hello")
	later := n.replace(n.ask(first.Thread, "Hello again").Run, "Note milk")
	equal(t, "changes and notes", []int{len(later.Effects.Changed), len(n.notes())}, []int{1, 2})
}
