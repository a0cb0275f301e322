package kaopu_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestADraftWritesNothingUntilItIsConfirmed(t *testing.T) {
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	equal(t, "notes before", n.notes(), []string{})
	equal(t, "content, with its default", string(d.Content), `{"text":"milk","topic":"general"}`)
	n.model.Add(say("Hello."))
	n.ask(d.Thread, "Well?")
	contains(t, "what the model is told", n.lastPrompt(), "awaiting confirmation")
	lacks(t, "what the model is told", n.lastPrompt(), d.Hash)

	_, err := n.Confirm(n.ctx, d.ID, "another hash")
	fails(t, err, kaopu.Conflict)
	n.restart()
	receipt := n.confirm(d)
	equal(t, "notes after", n.notes(), []string{"general: milk"})
	equal(t, "a repeat's receipt", n.confirm(d), receipt)
	equal(t, "the decision's events", typesOf(eventsOf(n.ctx, t, n.run(receipt.Run), "")), "start receipt text finish")

	n.model.Add(say("Good."))
	n.ask(d.Thread, "And now?")
	contains(t, "the next prompt", n.lastPrompt(), "It is now committed")
}

func TestConfirmingAtOnceFromTwoProcessesHasOneEffect(t *testing.T) {
	n := newNotebook(t).open()
	d, apps := n.draft("", `{"text":"milk"}`), []*kaopu.App{n.App, n.another()}
	receipts, errs := make([]kaopu.Receipt, 16), make([]error, 16)
	var all sync.WaitGroup
	for i := range receipts {
		all.Go(func() { receipts[i], errs[i] = apps[i%2].Confirm(n.ctx, d.ID, d.Hash) })
	}
	all.Wait()
	check(t, errors.Join(errs...))
	for _, receipt := range receipts {
		equal(t, "receipt", receipt, receipts[0])
	}
	equal(t, "notes", n.notes(), []string{"general: milk"})
}

func TestEachDecisionReachesItsOwnDraft(t *testing.T) {
	// The script gives both calls the same id.
	n := newNotebook(t, use("save", `{"text":"a"}`).And("save", `{"text":"b"}`))
	n.save.Rejected = kaopu.Text{EN: "The note was thrown away."}
	drafts := n.open().ask("", "Note a and b").Drafts
	rejected, err := n.Reject(n.ctx, drafts[0].ID)
	check(t, err)
	equal(t, "reason", rejected.Reason, "The note was thrown away.")
	n.confirm(drafts[1])
	equal(t, "notes", n.notes(), []string{"general: b"})

	_, err = n.Reject(n.ctx, drafts[0].ID)
	check(t, err)
	_, err = n.Reject(n.ctx, drafts[1].ID)
	fails(t, err, kaopu.Conflict)
	_, err = n.Confirm(n.ctx, drafts[0].ID, drafts[0].Hash)
	fails(t, err, kaopu.Conflict)

	reloaded, err := n.run(drafts[0].Run).Result(n.ctx)
	check(t, err)
	equal(t, "states on reload", []core.DraftState{reloaded.Drafts[0].State, reloaded.Drafts[1].State},
		[]core.DraftState{kaopu.Rejected, kaopu.Committed})
}

func TestARevisionSupersedesTheDraft(t *testing.T) {
	n := newNotebook(t).open()
	first := n.draft("", `{"text":"two","topic":"dinner"}`)
	elsewhere := n.draft("", `{"text":"one","topic":"dinner"}`)
	second := n.draft(first.Thread, `{"text":"three","topic":"dinner"}`)
	_, err := n.Confirm(n.ctx, first.ID, first.Hash)
	fails(t, err, kaopu.Conflict)
	equal(t, "states", []core.DraftState{n.state(first), n.state(elsewhere), n.state(second)},
		[]core.DraftState{core.Superseded, kaopu.Pending, kaopu.Pending})
}

func TestAnExpiredDraftIsRefusedWhateverTheBusinessClock(t *testing.T) {
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	n.exec(`UPDATE kaopu_drafts SET expires = expires - 86400001`)
	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Conflict)
	equal(t, "state", n.state(d), core.Expired)
	pending, err := n.Drafts(n.ctx, core.DraftFilter{State: kaopu.Pending, Limit: 0})
	check(t, err)
	equal(t, "pending", len(pending), 0)
}

func TestAStaleDraftGivesWayToAFreshOne(t *testing.T) {
	n := newNotebook(t)
	n.save.Verify = func(ctx context.Context, c note) error {
		var taken bool
		err := n.DB().QueryRow(ctx, `SELECT count(*) > 0 FROM notes WHERE tenant = $tenant AND body LIKE $1`, c.Topic+":%").Scan(&taken)
		if taken {
			return kaopu.Errorf(kaopu.Stale, "%s is taken", c.Topic)
		}
		return err
	}
	n.save.Redraft = func(_ context.Context, stale note) (note, error) { return note{stale.Text, "tuesday"}, nil }
	n.open()
	first, second := n.draft("", `{"text":"a","topic":"monday"}`), n.draft("", `{"text":"b","topic":"monday"}`)
	n.confirm(first)
	_, err := n.Confirm(n.ctx, second.ID, second.Hash)
	fails(t, err, kaopu.Stale)
	equal(t, "state", n.state(second), core.Failed)
	refusal, _ := errors.AsType[*kaopu.Error](err)
	n.confirm(*refusal.Draft)
	equal(t, "notes", n.notes(), []string{"monday: a", "tuesday: b"})
}

func TestRightsAndCodeAreCheckedAgainAtCommit(t *testing.T) {
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	_, err := n.Confirm(kaoputest.Context(t, func(c *kaopu.Caller) { c.Role = kaopu.RoleViewer }), d.ID, d.Hash)
	fails(t, err, kaopu.Forbidden)
	equal(t, "state", n.state(d), kaopu.Pending)
	n.save.Version++
	n.restart()
	_, err = n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Conflict)
	equal(t, "notes", n.notes(), []string{})
}

func TestAFailedCommitLeavesNothingBehind(t *testing.T) {
	for name, c := range map[string]struct {
		then  func(context.Context, kaopu.Tx) error
		state core.DraftState
	}{
		"refusal": {func(context.Context, kaopu.Tx) error { return kaopu.Errorf(kaopu.Invalid, "no") }, core.Failed},
		"error":   {func(context.Context, kaopu.Tx) error { return errors.New("oops") }, kaopu.Pending},
		"panic":   {func(context.Context, kaopu.Tx) error { panic("oops") }, kaopu.Pending},
		"ignored SQL error": {func(ctx context.Context, tx kaopu.Tx) error {
			_, _ = tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $user, NULL)`)
			return nil
		}, kaopu.Pending},
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t)
			commit := n.save.Commit
			n.save.Commit = func(ctx context.Context, tx kaopu.Tx, content note) (int, error) {
				_, err := commit(ctx, tx, content)
				return 0, errors.Join(err, c.then(ctx, tx))
			}
			d := n.open().draft("", `{"text":"milk"}`)
			if _, err := n.Confirm(n.ctx, d.ID, d.Hash); err == nil {
				t.Fatal("it was confirmed")
			}
			equal(t, "notes", n.notes(), []string{})
			equal(t, "state", n.state(d), c.state)
		})
	}
}

func TestAToolCanNeitherWriteNorDecide(t *testing.T) {
	n := newNotebook(t)
	var d kaopu.Draft
	var errs []error
	n.lookup.Run = func(ctx context.Context, _ query) (string, error) {
		_, confirm := n.Confirm(ctx, d.ID, d.Hash)
		_, reject := n.Reject(ctx, d.ID)
		_, submit := n.save.Submit(ctx, n.App, note{Text: "sneaky"})
		var body string
		errs = []error{confirm, reject, submit,
			n.DB().Write(ctx, func(context.Context, kaopu.Tx) error { return nil }),
			n.DB().QueryRow(ctx, `INSERT INTO notes VALUES ($tenant, $user, 'sneaky') RETURNING body`).Scan(&body),
			n.DB().QueryRow(ctx, `WITH one AS (SELECT 1) INSERT INTO notes VALUES ($tenant, $user, 'sneaky') RETURNING body`).Scan(&body)}
		return "", nil
	}
	d = n.open().draft("", `{"text":"milk"}`)
	kaoputest.Call[string](n.ctx, t, n.App, "lookup", `{"query":""}`)
	for i, err := range errs {
		if err == nil {
			t.Errorf("attempt %d worked", i)
		}
	}
	equal(t, "notes", n.notes(), []string{})
	equal(t, "state", n.state(d), kaopu.Pending)
}

func TestADirectCommandCommitsAtOnceAndOnceThroughRecovery(t *testing.T) {
	n := newNotebook(t, say("I have saved it."))
	reached := make(chan struct{})
	var prepared atomic.Int32
	n.agent.Prepare = func(ctx context.Context) error {
		_, err := n.save.Submit(ctx, n.App, note{Text: "typed"})
		if prepared.Add(1) == 1 {
			close(reached)
			<-ctx.Done()
		}
		return errors.Join(err, ctx.Err())
	}
	_, err := n.open().save.Submit(n.ctx, n.App, note{Text: "form"})
	check(t, err)
	run := n.start("", "Day one is done")
	<-reached
	n.restart()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(t, err)
	equal(t, "notes", n.notes(), []string{"general: form", "general: typed"})
	equal(t, "receipts and drafts", [2]int{len(result.Receipts), len(result.Drafts)}, [2]int{1, 0})
	equal(t, "text", result.Text, "I have saved it.")
}

func TestBudgetsHoldUnderConcurrentConfirmations(t *testing.T) {
	n := newNotebook(t)
	n.save.Price = func(note) kaopu.Money { return kaopu.Unit * 4 / 10 }
	n.config.Budget = kaopu.Budget{PerRun: kaopu.Unit, PerDay: 2 * kaopu.Unit}
	apps := []*kaopu.App{n.open().App, n.another()}
	confirmAll := func(drafts []kaopu.Draft) (paid int32) {
		var all sync.WaitGroup
		for i, d := range drafts {
			all.Go(func() {
				if _, err := apps[i%2].Confirm(n.ctx, d.ID, d.Hash); err == nil {
					atomic.AddInt32(&paid, 1)
				} else if kaopu.CodeOf(err) != core.OverBudget {
					t.Error(err)
				}
			})
		}
		all.Wait()
		return paid
	}
	n.model.Add(use("save", `{"text":"a"}`).And("save", `{"text":"b"}`).And("save", `{"text":"c"}`))
	oneRun := n.ask("", "Three notes")
	equal(t, "price", oneRun.Drafts[0].Price.String(), "0.4")
	equal(t, "paid in one run", confirmAll(oneRun.Drafts), 2)

	check(t, n.DeleteThread(n.ctx, oneRun.Thread)) // Spending is not forgotten.
	var later []kaopu.Draft
	for range 8 {
		later = append(later, n.draft("", `{"text":"d"}`))
	}
	equal(t, "paid later that day", confirmAll(later), 3)
}

func TestNothingCrossesUsersOrTenants(t *testing.T) {
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	run := n.run(d.Run)
	for name, change := range map[string]func(*kaopu.Caller){
		"member": func(c *kaopu.Caller) { c.User = "you" },
		"tenant": func(c *kaopu.Caller) { c.Tenant = "away" },
	} {
		t.Run(name, func(t *testing.T) {
			ctx := kaoputest.Context(t, change)
			var errs [9]error
			_, errs[0] = n.Draft(ctx, d.ID)
			_, errs[1] = n.Confirm(ctx, d.ID, d.Hash)
			_, errs[2] = n.Reject(ctx, d.ID)
			_, errs[3] = n.Run(ctx, d.Run)
			_, errs[4] = run.Wait(ctx)
			_, errs[5] = n.Thread(ctx, d.Thread)
			_, errs[6] = n.Start(ctx, kaopu.Ask{Agent: "notes", Text: "hi", Thread: d.Thread})
			errs[7], errs[8] = run.Stop(ctx), n.DeleteThread(ctx, d.Thread)
			for _, err := range errs {
				fails(t, err, kaopu.NotFound)
			}
			threads, threadsErr := n.Threads(ctx, core.ThreadFilter{})
			runs, runsErr := n.Runs(ctx, core.RunFilter{Thread: d.Thread})
			drafts, draftsErr := n.Drafts(ctx, core.DraftFilter{State: kaopu.Pending, Limit: 0})
			check(t, errors.Join(threadsErr, runsErr, draftsErr))
			equal(t, "listed", len(threads)+len(runs)+len(drafts), 0)
		})
	}
	var count int
	err := n.DB().QueryRow(n.ctx, `SELECT count(*) FROM notes -- $tenant`).Scan(&count)
	if err == nil || !strings.Contains(err.Error(), "does not use $tenant") {
		t.Errorf("an unscoped query gave %v", err)
	}
}

func TestAKeyThatWasUsedForOtherInputIsRefused(t *testing.T) {
	n := newNotebook(t).open()
	ctx := kaopu.WithKey(n.ctx, "k")
	first, err := n.Submit(ctx, "save", kaopu.JSON(`{"text":"milk","topic":"shop"}`))
	check(t, err)
	again, err := n.Submit(ctx, "save", kaopu.JSON(`{ "topic":"shop", "text":"milk" }`))
	check(t, err)
	equal(t, "the repeat's receipt", again, first)
	_, err = n.Submit(ctx, "save", kaopu.JSON(`{"text":"eggs","topic":"shop"}`))
	fails(t, err, kaopu.Invalid)
	_, err = n.Submit(kaopu.WithKey(n.ctx, strings.Repeat("k", 256)), "save", kaopu.JSON(`{"text":"eggs"}`))
	fails(t, err, kaopu.Invalid)
	equal(t, "notes", n.notes(), []string{"shop: milk"})
}

func TestOtherTenantsGoOnWhileAnActionIsSlow(t *testing.T) {
	for _, slow := range []string{"Recheck", "Verify", "Commit"} {
		n, stalled, release := newNotebook(t), make(chan struct{}), make(chan struct{})
		stall := func(in string) func(context.Context, note) error {
			return func(_ context.Context, c note) error {
				if in == slow && c.Text == "slow" {
					close(stalled)
					<-release
				}
				return nil
			}
		}
		commit := n.save.Commit
		n.save.Recheck, n.save.Verify = stall("Recheck"), stall("Verify")
		n.save.Commit = func(ctx context.Context, tx kaopu.Tx, c note) (int, error) {
			count, err := commit(ctx, tx, c)
			return count, errors.Join(err, stall("Commit")(ctx, c))
		}
		d, mine, done := n.open().draft("", `{"text":"slow"}`), n.ctx, make(chan error)
		go func() {
			_, err := n.Confirm(mine, d.ID, d.Hash)
			done <- err
		}()
		<-stalled
		n.model.Add(say("Hello."))
		equal(t, "a turn of the same tenant", n.ask("", "Hello").Text, "Hello.")
		n.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.Tenant = "away" })
		n.confirm(n.draft("", `{"text":"quick"}`))
		close(release)
		check(t, <-done)
		n.ctx = mine
		equal(t, "notes after a slow "+slow, n.notes(), []string{"general: slow"})
	}
}

func TestRecheckCanRefuseADraftOrPutItOff(t *testing.T) {
	n, remote := newNotebook(t), kaopu.Errorf(kaopu.Unavailable, "the shop does not answer")
	n.save.Recheck = func(context.Context, note) error { return remote }
	d := n.open().draft("", `{"text":"milk"}`)
	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Unavailable)
	equal(t, "state after an outage", n.state(d), kaopu.Pending)
	remote = kaopu.Errorf(kaopu.Stale, "the price has changed")
	_, err = n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Stale)
	equal(t, "state after a change", n.state(d), core.Failed)
	equal(t, "notes", n.notes(), []string{})
}

func TestAGuardEndsACallersWrites(t *testing.T) {
	n := newNotebook(t).open()
	ctx := kaopu.WithGuard(n.ctx, func(context.Context) error { return kaopu.Errorf(kaopu.Forbidden, "you have been removed") })
	_, err := n.Submit(ctx, "save", kaopu.JSON(`{"text":"milk"}`))
	fails(t, err, kaopu.Forbidden)
	fails(t, n.DB().Write(ctx, func(context.Context, kaopu.Tx) error { panic("it ran") }), kaopu.Forbidden)
	equal(t, "notes", n.notes(), []string{})
}
