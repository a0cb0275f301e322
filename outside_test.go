package kaopu_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A mailbox is an outside system. It does not know keys unless it is asked by key.
type mailbox struct {
	sent atomic.Int32
	// fault runs in place of the nth send, and may call deliver.
	fault func(ctx context.Context, attempt int32, deliver func()) error
	tries atomic.Int32
}

func (m *mailbox) attach(n *notebook, canLookUp bool) {
	n.save.Commit = nil
	n.save.Outside = &kaopu.Outside[note, int]{Send: func(ctx context.Context, _ string, _ note) (int, error) {
		return 7, m.fault(ctx, m.tries.Add(1), func() { m.sent.Add(1) })
	}}
	if canLookUp {
		n.save.Outside.Lookup = func(context.Context, string, note) (int, bool, error) { return 7, m.sent.Load() > 0, nil }
	}
}

func TestAnOutsideWriteHasAtMostOneEffect(t *testing.T) {
	lost := errors.New("connection lost")
	afterEffect := func(_ context.Context, _ int32, deliver func()) error { deliver(); return lost }
	beforeEffect := func(_ context.Context, attempt int32, deliver func()) error {
		if attempt == 1 {
			return lost
		}
		deliver()
		return nil
	}
	for name, c := range map[string]struct {
		fault     func(context.Context, int32, func()) error
		canLookUp bool
		state     core.DraftState
		sent      int32
	}{
		"success":                       {func(_ context.Context, _ int32, deliver func()) error { deliver(); return nil }, false, kaopu.Committed, 1},
		"refused":                       {func(context.Context, int32, func()) error { return kaopu.Errorf(kaopu.Unavailable, "down") }, true, core.Failed, 0},
		"never gets through":            {func(context.Context, int32, func()) error { return lost }, true, core.Committing, 0},
		"lost after, with lookup":       {afterEffect, true, kaopu.Committed, 1},
		"lost after, without lookup":    {afterEffect, false, core.Unknown, 1},
		"lost before, with lookup":      {beforeEffect, true, core.Committing, 0},
		"lost before, without a lookup": {beforeEffect, false, core.Unknown, 0},
	} {
		t.Run(name, func(t *testing.T) {
			n, box := newNotebook(t), &mailbox{fault: c.fault}
			box.attach(n, c.canLookUp)
			d := n.open().draft("", `{"text":"report"}`)
			apps := []*kaopu.App{n.App, n.another()}
			var all sync.WaitGroup
			for i := range 6 {
				all.Go(func() {
					if _, err := apps[i%2].Confirm(n.ctx, d.ID, d.Hash); (err == nil) != (c.state == kaopu.Committed) {
						t.Errorf("Confirm gave %v", err)
					}
				})
			}
			all.Wait()
			equal(t, "state", n.state(d), c.state)
			equal(t, "sent", box.sent.Load(), c.sent)
		})
	}
}

func TestAnOutsideWriteThatACrashCutOffIsLookedUpOrUnknown(t *testing.T) {
	for _, canLookUp := range []bool{true, false} {
		n, box := newNotebook(t), &mailbox{}
		box.attach(n, canLookUp)
		d := n.open().draft("", `{"text":"report"}`)
		// This is what a process leaves that died between the effect and its record.
		box.sent.Store(1)
		n.exec(`UPDATE kaopu_drafts SET state = 'committing', holder = 'dead', attempts = 1`)
		_, err := n.Reject(n.ctx, d.ID)
		fails(t, err, kaopu.Conflict)

		receipt, err := n.Confirm(n.ctx, d.ID, d.Hash)
		equal(t, "sends", box.tries.Load(), 0)
		if canLookUp {
			check(t, err)
			equal(t, "result", string(receipt.Result), "7")
			continue
		}
		fails(t, err, core.Unsettled)
		runs, err := n.Runs(n.ctx, core.RunFilter{Thread: d.Thread, Kind: core.KindDecision})
		check(t, err)
		contains(t, "what the user is told", runs[0].Text, "It is not known whether this went through")
		equal(t, "its effects", runs[0].Effects.Text, "One outside write has no known outcome yet.")
	}
}

// outage gives n an outside system that puts off every write until the returned function is called.
func (n *notebook) outage() (box *mailbox, end func()) {
	var up atomic.Bool
	box = &mailbox{fault: func(_ context.Context, _ int32, deliver func()) error {
		if !up.Load() {
			return kaopu.Errorf(core.TryLater, "503")
		}
		deliver()
		return nil
	}}
	box.attach(n, false)
	return box, func() {
		up.Store(true)
		n.exec(`UPDATE kaopu_drafts SET retry = 0`)
	}
}

func TestAnApprovedWriteOutlivesItsThreadAndKeepsItsReceipt(t *testing.T) {
	n := newNotebook(t, use("save", small).And("save", `{"text":"tea","topic":"small"}`)).withPolicy().summarized()
	box, endOutage := n.outage()
	n.save.Replaces, n.agent.GoesOn = nil, true
	asked := n.open().ask("", "Note these")
	check(t, n.DeleteThread(n.ctx, asked.Thread))
	_, err := n.Reject(n.ctx, asked.Drafts[1].ID)
	check(t, err)
	endOutage()
	receipt := n.confirm(asked.Drafts[0])
	told := n.rest(n.run(receipt.Run))
	equal(t, "what is told", []any{told.Text, told.Effects.Text, told.Receipts[0].ID, box.sent.Load()},
		[]any{doneByRule, "One change was made.", receipt.ID, int32(1)})

	check(t, n.DeleteThread(n.ctx, told.Thread))
	_, err = n.Draft(n.ctx, receipt.Draft)
	fails(t, err, kaopu.NotFound)
}
