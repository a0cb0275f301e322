package kaopu_test

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// TestAnyOrderOfDecisionsKeepsThePromises runs random sequences of ask, revise,
// confirm, reject, stop, restart and races between two processes against a model of what
// must be stored. Try other orders with -rapid.seed and -rapid.checks.
func TestAnyOrderOfDecisionsKeepsThePromises(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		check(t, flag.Set("rapid.seed", "20270102"))
		check(t, flag.Set("rapid.checks", map[bool]string{false: "60", true: "12"}[testing.Short()]))
	}
	n, tenants := newNotebook(t).open(), 0
	other := n.another()
	rapid.Check(t, func(rt *rapid.T) {
		tenants++
		n.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.Tenant = fmt.Sprint("tenant", tenants) })
		type tracked struct {
			kaopu.Draft
			topic, body string
			receipt     kaopu.Receipt
		}
		var drafts []*tracked
		thread, notes := "", []string{}
		drafted := func(d kaopu.Draft, topic, text string) {
			for _, older := range drafts {
				if older.State == kaopu.Pending && older.topic == topic {
					older.State = core.Superseded
				}
			}
			thread, drafts = d.Thread, append(drafts, &tracked{Draft: d, topic: topic, body: topic + ": " + text})
		}
		// interrupt starts a turn that drafts and then hangs, and lets end end it.
		interrupt := func(rt *rapid.T, end func(run *kaopu.Run), want core.Status) {
			topic, text, reached := rapid.SampledFrom([]string{"a", "b"}).Draw(rt, "topic"), fmt.Sprint(len(drafts)), make(chan struct{})
			n.model.Add(use("save", fmt.Sprintf(`{"text":%q,"topic":%q,"moreToDo":true}`, text, topic)), say("So. ").Hang(reached))
			run := n.start(thread, "Note this down")
			<-reached
			end(run)
			result, err := n.run(run.ID).Wait(n.ctx)
			if err != nil || result.Status != want || len(result.Drafts) != 1 {
				rt.Fatalf("got %+v, %v", result, err)
			}
			drafted(result.Drafts[0], topic, text)
		}
		pick := func(rt *rapid.T) *tracked {
			if len(drafts) == 0 {
				rt.Skip()
			}
			return drafts[len(drafts)-1-rapid.IntRange(0, len(drafts)-1).Draw(rt, "age")]
		}
		rt.Repeat(map[string]func(*rapid.T){
			"ask or revise": func(rt *rapid.T) {
				topic, text := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(rt, "topic"), fmt.Sprint(len(drafts))
				drafted(n.draft(thread, fmt.Sprintf(`{"text":%q,"topic":%q}`, text, topic)), topic, text)
			},
			"stop": func(rt *rapid.T) {
				interrupt(rt, func(run *kaopu.Run) { check(t, run.Stop(n.ctx)) }, core.StatusStopped)
			},
			"restart": func(rt *rapid.T) {
				interrupt(rt, func(*kaopu.Run) { n.restart(); n.model.Add(say("Back.")) }, core.StatusFinished)
			},
			"confirm": func(rt *rapid.T) {
				d := pick(rt)
				receipt, err := n.Confirm(n.ctx, d.ID, d.Hash)
				if d.State == kaopu.Pending {
					d.State, d.receipt, notes = kaopu.Committed, receipt, append(notes, d.body)
				}
				if (err == nil) != (d.State == kaopu.Committed) || receipt.ID != d.receipt.ID || !receipt.At.Equal(d.receipt.At) {
					rt.Fatalf("confirming a %s draft gave %+v, %v", d.State, receipt, err)
				}
			},
			"reject": func(rt *rapid.T) {
				d := pick(rt)
				if _, err := n.Reject(n.ctx, d.ID); (err != nil) != (d.State == kaopu.Committed) {
					rt.Fatalf("rejecting a %s draft gave %v", d.State, err)
				}
				if d.State == kaopu.Pending {
					d.State = kaopu.Rejected
				}
			},
			"race": func(rt *rapid.T) {
				d, rejects := pick(rt), rapid.SliceOfN(rapid.Bool(), 2, 6).Draw(rt, "rejects")
				receipts, rejected := make([]kaopu.Receipt, len(rejects)), make([]bool, len(rejects))
				var all sync.WaitGroup
				for i, reject := range rejects {
					all.Go(func() {
						if app := []*kaopu.App{n.App, other}[i%2]; reject {
							_, err := app.Reject(n.ctx, d.ID)
							rejected[i] = err == nil
						} else {
							receipts[i], _ = app.Confirm(n.ctx, d.ID, d.Hash)
						}
					})
				}
				all.Wait()
				if d.State == kaopu.Pending {
					if d.State = n.state(d.Draft); d.State == kaopu.Committed {
						d.receipt, notes = receipts[slices.Index(rejects, false)], append(notes, d.body)
					}
				}
				// Every confirmation has the one receipt, or every rejection succeeds.
				for i, reject := range rejects {
					if committed := d.State == kaopu.Committed; reject && rejected[i] == committed || !reject && receipts[i].ID != d.receipt.ID ||
						committed && d.receipt.ID == "" || d.State == kaopu.Pending {
						rt.Fatalf("a %s draft gave receipts %+v and rejections %v", d.State, receipts, rejected)
					}
				}
			},
			"": func(rt *rapid.T) {
				got := n.notes()
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(notes))) {
					rt.Fatalf("stored %q, want %q", got, notes)
				}
				for _, d := range drafts {
					if got := n.state(d.Draft); got != d.State {
						rt.Fatalf("draft %s is %s, want %s", d.body, got, d.State)
					}
				}
			},
		})
	})
}
