package kaopu_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func seedRapid(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		check(t, flag.Set("rapid.seed", "20270102"))
		check(t, flag.Set("rapid.checks", map[bool]string{false: "60", true: "12"}[testing.Short()]))
	}
}

// TestAnyOrderOfDecisionsKeepsThePromises runs random sequences of ask, revise,
// confirm, reject, stop, restart and races between two processes against a model of what
// must be stored. Try other orders with -rapid.seed and -rapid.checks.
func TestAnyOrderOfDecisionsKeepsThePromises(t *testing.T) {
	seedRapid(t)
	n, tenants := newNotebook(t), 0
	n.save.Approval = func(_ context.Context, c note) kaopu.Approval {
		return kaopu.Approval{Role: map[string]core.Role{"c": "manager"}[c.Topic]}
	}
	other := n.open().another()
	// deciding returns the context of whoever decides on a draft.
	deciding := func(d kaopu.Draft) context.Context {
		if d.Approver == "" {
			return n.ctx
		}
		return kaopu.WithCaller(n.ctx, kaopu.Caller{User: "mia", Tenant: kaopu.CallerOf(n.ctx).Tenant, Role: d.Approver})
	}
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
				receipt, err := n.Confirm(deciding(d.Draft), d.ID, d.Hash)
				if d.State == kaopu.Pending {
					d.State, d.receipt, notes = kaopu.Committed, receipt, append(notes, d.body)
				}
				if (err == nil) != (d.State == kaopu.Committed) || receipt.ID != d.receipt.ID || !receipt.At.Equal(d.receipt.At) {
					rt.Fatalf("confirming a %s draft gave %+v, %v", d.State, receipt, err)
				}
			},
			"confirm what is another's to decide": func(rt *rapid.T) {
				d := pick(rt)
				if d.Approver == "" || d.State != kaopu.Pending {
					rt.Skip()
				}
				if _, err := n.Confirm(n.ctx, d.ID, d.Hash); kaopu.CodeOf(err) != kaopu.Forbidden {
					rt.Fatalf("the requester's confirmation gave %v", err)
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
							receipts[i], _ = app.Confirm(deciding(d.Draft), d.ID, d.Hash)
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

// TestAnyOrderOfWhatRunsWaitForKeepsThePromises runs workflows that ask their user, have a child
// agent draft, await a manager and then await a signal. Those come in any order, through either of two
// processes, between stops and restarts. Each restart also makes a schedule's last time due again.
func TestAnyOrderOfWhatRunsWaitForKeepsThePromises(t *testing.T) {
	seedRapid(t)
	n, tenants := newNotebook(t).withPolicy(), 0
	n.model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		return use("save", fmt.Sprintf(`{"text":%q,"topic":"t"}`, req.Question))
	}
	robot, delivered := kaopu.Caller{User: "robot", Tenant: "robots", Zone: "UTC"}, &kaopu.Signal[parcel]{Name: "delivered"}
	install := func(app *kaopu.App) *kaopu.App {
		order := &kaopu.Workflow[query, string]{Name: "order", Steps: []kaopu.Step{{Name: "ask"}, {Name: "draft"}, {Name: "approve"}, {Name: "deliver"}},
			Run: func(ctx context.Context, in query) (string, error) {
				if _, err := kaopu.AskUser[parcel](ctx, "ask", in.Query, 0); err != nil {
					return "", err
				}
				child, err := kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Result, error) {
					return app.Ask(ctx, kaopu.Ask{Agent: "notes", Text: in.Query})
				})
				if err != nil {
					return "", err
				}
				if d, err := kaopu.Await(ctx, "approve", child.Drafts[0].ID); err != nil || d.State != kaopu.Committed {
					return "rejected", err
				}
				_, err = delivered.Await(ctx, "deliver", in.Query, 0)
				return "delivered", err
			}}
		check(t, app.Register(n.ctx, delivered, order, &kaopu.Schedule{Name: "yearly", Cron: "0 0 1 7 *", Caller: robot,
			Start: func(ctx context.Context) (*kaopu.Run, error) { return order.Start(ctx, app, query{Query: "yearly"}) }}))
		n.work(app)
		return app
	}
	rewind := func() {
		n.exec(`DELETE FROM kaopu_schedules`)
		n.exec(`INSERT INTO kaopu_schedules VALUES ('yearly 0 0 1 7 * UTC', $1) ON CONFLICT DO NOTHING`, time.Now().AddDate(-2, 0, 0).UnixMilli())
	}
	n.open()
	rewind()
	install(n.App)
	other := install(n.another())
	rapid.Check(t, func(rt *rapid.T) {
		tenants++
		n.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.Tenant = fmt.Sprint("tenant", tenants) })
		manager := kaopu.WithCaller(n.ctx, kaopu.Caller{User: "mia", Tenant: kaopu.CallerOf(n.ctx).Tenant, Role: "manager"})
		type order struct {
			name, stage, question string
			run                   *kaopu.Run
			signalled             bool
		}
		var orders []*order
		notes, restarted := []string{}, false
		either := func(rt *rapid.T) *kaopu.App {
			return []*kaopu.App{n.App, other}[rapid.IntRange(0, 1).Draw(rt, "process")]
		}
		pick := func(rt *rapid.T, stages ...string) *order {
			fit := slices.DeleteFunc(slices.Clone(orders), func(o *order) bool { return stages != nil && !slices.Contains(stages, o.stage) })
			if len(fit) == 0 {
				rt.Skip()
			}
			return fit[rapid.IntRange(0, len(fit)-1).Draw(rt, "order")]
		}
		stageOf := func(o *order) string {
			switch r := n.rest(o.run); {
			case r.Status != core.StatusWaiting:
				return string(r.Status) + string(r.Output)
			case len(r.Questions) == 1 && len(r.Drafts) == 0:
				return "asking"
			case len(r.Drafts) == 1:
				return string(r.Drafts[0].State)
			}
			return "lost"
		}
		rt.Repeat(map[string]func(*rapid.T){
			"start": func(rt *rapid.T) {
				if len(orders) == 4 {
					rt.Skip()
				}
				o := &order{name: fmt.Sprint("order", len(orders)), stage: "asking"}
				o.run = n.call("order", fmt.Sprintf(`{"query":%q}`, o.name))
				o.question, orders = n.rest(o.run).Questions[0].ID, append(orders, o)
			},
			"answer, perhaps again": func(rt *rapid.T) {
				o := pick(rt, "asking", "pending", "committed")
				if check(t, either(rt).Answer(n.ctx, o.question, kaopu.JSON(`{"door":"back"}`))); o.stage == "asking" {
					o.stage = "pending"
				}
			},
			"decide": func(rt *rapid.T) {
				o := pick(rt, "pending")
				d := n.rest(o.run).Drafts[0]
				var err error
				if rapid.Bool().Draw(rt, "approves") {
					_, err = either(rt).Confirm(manager, d.ID, d.Hash)
					o.stage, notes = "committed", append(notes, "t: "+o.name)
				} else {
					_, err = either(rt).Reject(manager, d.ID)
					o.stage = `finished"rejected"`
				}
				check(t, err)
			},
			"signal, early or again": func(rt *rapid.T) {
				o := pick(rt)
				o.signalled = true
				check(t, either(rt).Signal(n.ctx, "delivered", o.name, kaopu.JSON(`{"door":"back"}`)))
			},
			"stop": func(rt *rapid.T) {
				o := pick(rt, "asking", "committed")
				o.stage = "stopped"
				check(t, n.run(o.run.ID).Stop(n.ctx))
			},
			"restart": func(rt *rapid.T) {
				if restarted {
					rt.Skip()
				}
				restarted = true
				n.restart()
				rewind()
				install(n.App)
			},
			"": func(rt *rapid.T) {
				for _, o := range orders {
					if o.stage == "committed" && o.signalled {
						o.stage = `finished"delivered"`
					}
					eventually(t, o.name+" reaching "+o.stage, func() bool { return stageOf(o) == o.stage })
				}
				got := n.notes()
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(notes))) {
					rt.Fatalf("stored %q, want %q", got, notes)
				}
			},
		})
	})
	scheduled, err := n.Runs(kaopu.WithCaller(t.Context(), robot), core.RunFilter{})
	check(t, err)
	equal(t, "scheduled runs", len(scheduled), 1)
}
