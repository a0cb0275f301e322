package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// work runs the App's background work until it closes.
func (n *notebook) work(app *kaopu.App) {
	done := make(chan error, 1)
	go func() { done <- app.Work(n.t.Context()) }()
	n.t.Cleanup(func() { check(n.t, <-done) })
}

// rest returns a run's result once it waits or has ended.
func (n *notebook) rest(run *kaopu.Run) kaopu.Result {
	n.t.Helper()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(n.t, err)
	return result
}

// eventually returns once done does.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened: ", what)
		}
	}
}

// ended returns the output of a run that background work has yet to wake.
func (n *notebook) ended(run *kaopu.Run) string {
	n.t.Helper()
	eventually(n.t, "the run's end", func() bool { return n.rest(run).Status != core.StatusWaiting })
	return string(n.rest(run).Output)
}

type parcel struct {
	Door string `json:"door"`
}

// flow registers a workflow of one step, "wait".
func flow[Out any](n *notebook, name string, run func(ctx context.Context, in query) (Out, error)) {
	n.extra = append(n.extra, &kaopu.Workflow[query, Out]{Name: name, Steps: []kaopu.Step{{Name: "wait"}}, Run: run})
}

func TestASleepKeepsItsTimeAcrossARestartAndWakesOnce(t *testing.T) {
	n := newNotebook(t)
	n.config.Lease = time.Second
	var woke atomic.Int32
	flow(n, "nap", func(ctx context.Context, _ query) (time.Time, error) {
		if err := kaopu.Sleep(ctx, "wait", 300*time.Millisecond); err != nil {
			return time.Time{}, err
		}
		woke.Add(1)
		return time.Now(), nil
	})
	began, run := time.Now(), n.open().call("nap", `{"query":""}`)
	equal(t, "status", n.rest(run).Status, core.StatusWaiting)
	n.restart()
	n.exec(`UPDATE kaopu_waits SET due = 0`) // Woken early, it goes back to sleep.
	n.work(n.App)
	n.work(n.another())
	var at time.Time
	check(t, json.Unmarshal([]byte(n.ended(run)), &at))
	equal(t, "it slept long enough, and woke once", []any{at.Sub(began) >= 300*time.Millisecond, woke.Load()}, []any{true, int32(1)})
	var deadlines []time.Time
	for _, e := range eventsOf(n.ctx, t, n.run(run.ID), "") {
		if e.Step != nil && !e.Step.Until.IsZero() {
			deadlines = append(deadlines, e.Step.Until)
		}
	}
	equal(t, "deadlines", len(slices.CompactFunc(deadlines, time.Time.Equal)), 1)
}

func shipping(n *notebook, timeout time.Duration) {
	delivered := &kaopu.Signal[parcel]{Name: "delivered"}
	n.extra = append(n.extra, delivered)
	flow(n, "ship", func(ctx context.Context, in query) (*parcel, error) {
		return delivered.Await(ctx, "wait", in.Query, timeout)
	})
}

func TestASignalReachesItsRunsWheneverItComes(t *testing.T) {
	n := newNotebook(t)
	shipping(n, 0)
	send := func(ctx context.Context, subject, payload string) error {
		return n.Signal(ctx, "delivered", subject, kaopu.JSON(payload))
	}
	check(t, n.open().Signal(n.ctx, "delivered", "early", kaopu.JSON(`{"door":"back"}`)))
	equal(t, "one that came early", string(n.rest(n.call("ship", `{"query":"early"}`)).Output), `{"door":"back"}`)

	first, second := n.call("ship", `{"query":"late"}`), n.call("ship", `{"query":"late"}`)
	n.rest(first)
	n.rest(second)
	n.restart()
	fails(t, send(n.ctx, "late", `{"dor":"front"}`), kaopu.Invalid)
	fails(t, send(kaoputest.Context(t, func(c *kaopu.Caller) { c.Role = kaopu.RoleMember }), "late", `{"door":"front"}`), kaopu.Forbidden)
	check(t, send(kaoputest.Context(t, func(c *kaopu.Caller) { c.Tenant = "away" }), "late", `{"door":"away"}`))
	equal(t, "status before its own signal", n.rest(first).Status, core.StatusWaiting)

	hook := kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "webhook" })
	check(t, errors.Join(send(hook, "late", `{"door":"front"}`), send(hook, "late", ` {"door": "front"}`)))
	fails(t, send(hook, "late", `{"door":"side"}`), kaopu.Conflict)
	equal(t, "outputs", string(n.rest(first).Output)+string(n.rest(second).Output), `{"door":"front"}{"door":"front"}`)
}

func TestASignalThatRacesItsWaitIsNeverMissed(t *testing.T) {
	n := newNotebook(t)
	shipping(n, 0)
	other := n.open().another()
	var all sync.WaitGroup
	runs := make([]*kaopu.Run, 40)
	for i := range runs {
		all.Go(func() { check(t, other.Signal(n.ctx, "delivered", fmt.Sprint(i), kaopu.JSON(`{"door":"front"}`))) })
		runs[i] = n.call("ship", fmt.Sprintf(`{"query":"%d"}`, i))
	}
	all.Wait()
	for _, run := range runs { // No background work runs, so nothing would make up for a miss.
		equal(t, "output", n.ended(run), `{"door":"front"}`)
	}
}

func TestASignalAfterItsTimeoutDoesNotCount(t *testing.T) {
	n := newNotebook(t)
	shipping(n, 50*time.Millisecond)
	run := n.open().call("ship", `{"query":"a"}`)
	n.rest(run)
	time.Sleep(60 * time.Millisecond)
	check(t, n.Signal(n.ctx, "delivered", "a", kaopu.JSON(`{"door":"front"}`)))
	equal(t, "output", n.ended(run), `null`)
}

func TestAQuestionTakesOneFittingAnswerFromItsOwnUser(t *testing.T) {
	n := newNotebook(t)
	flow(n, "ask", func(ctx context.Context, _ query) (*parcel, error) {
		return kaopu.AskUser[parcel](ctx, "wait", "Which door?", time.Hour)
	})
	run := n.open().call("ask", `{"query":""}`)
	q := n.rest(run).Questions[0]
	equal(t, "the question", q.Text, "Which door?")
	contains(t, "its schema", string(q.Schema), `"door"`)
	n.restart()
	fails(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"door":3}`)), kaopu.Invalid)
	fails(t, n.Answer(n.ctx, q.ID+"0", kaopu.JSON(`{"door":"back"}`)), kaopu.Conflict)
	fails(t, n.Answer(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" }), q.ID, kaopu.JSON(`{"door":"back"}`)), kaopu.NotFound)
	check(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"door":"back"}`)))
	result := n.rest(run)
	equal(t, "output and open questions", []any{string(result.Output), len(result.Questions)}, []any{`{"door":"back"}`, 0})
	check(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"door":"back"}`)))
	fails(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"door":"front"}`)), kaopu.Conflict)

	check(t, n.DeleteThread(n.ctx, run.Thread))
	var kept int
	check(t, n.DB().QueryRow(n.ctx, `SELECT count(*) FROM kaopu_signals WHERE tenant = $tenant`).Scan(&kept))
	equal(t, "answers that outlive their thread", kept, 0)
}

func TestAnAnswerThatFitsItsSchemaButNotItsTypeIsAskedForAgain(t *testing.T) {
	type pickup struct {
		Day civil.Date `json:"day"`
	}
	n := newNotebook(t)
	flow(n, "ask", func(ctx context.Context, _ query) (*pickup, error) {
		return kaopu.AskUser[pickup](ctx, "wait", "When?", 0)
	})
	run := n.open().call("ask", `{"query":""}`)
	q := n.rest(run).Questions[0]
	check(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"day":"2027-02-31"}`)))
	contains(t, "why it is asked again", n.rest(run).Questions[0].Refused, "answer again")
	listed := func(ctx context.Context) int {
		questions, err := n.Questions(ctx)
		check(t, err)
		return len(questions)
	}
	equal(t, "its user's questions, and another's", []int{listed(n.ctx), listed(as(t, "other", ""))}, []int{1, 0})
	check(t, n.Answer(n.ctx, q.ID, kaopu.JSON(`{"day":"2027-02-28"}`)))
	equal(t, "output and questions", []any{n.ended(run), listed(n.ctx)}, []any{`{"day":"2027-02-28"}`, 0})
}

func TestTheWaitOfACancelledBranchDoesNotHoldItsRun(t *testing.T) {
	n := newNotebook(t)
	flow(n, "either", func(ctx context.Context, _ query) (string, error) {
		waiting := make(chan struct{})
		err := kaopu.Parallel(ctx, func(ctx context.Context) error {
			defer close(waiting)
			return kaopu.Sleep(ctx, "wait", time.Hour)
		}, func(context.Context) error {
			<-waiting
			return errors.New("sold out")
		})
		return "handled: " + err.Error(), nil
	})
	equal(t, "output", string(n.rest(n.open().call("either", `{"query":""}`)).Output), `"handled: sold out"`)
}

func TestCrashesBeforeARestDoNotCountAfterIt(t *testing.T) {
	n := newNotebook(t)
	shipping(n, 0)
	run := n.open().call("ship", `{"query":"a"}`)
	n.rest(run)
	n.exec(`UPDATE kaopu_runs SET crashes = 2`)
	check(t, n.Signal(n.ctx, "delivered", "a", kaopu.JSON(`{"door":"front"}`)))
	n.ended(run)
	var crashes int
	check(t, n.DB().QueryRow(n.ctx, `SELECT crashes FROM kaopu_runs WHERE tenant = $tenant`).Scan(&crashes))
	equal(t, "crashes", crashes, 0)
}

func TestASubjectThatNoSignalCanHaveIsRefusedAtBothEnds(t *testing.T) {
	n := newNotebook(t)
	shipping(n, 0)
	_, err := n.open().call("ship", `{"query":""}`).Wait(n.ctx)
	fails(t, err, kaopu.Invalid)
	for _, subject := range []string{"", "a\x00", "\xff"} {
		fails(t, n.Signal(n.ctx, "delivered", subject, kaopu.JSON(`{"door":"front"}`)), kaopu.Invalid)
	}
}

func TestMapKeepsItsLimitAndRepeatsNoFinishedItem(t *testing.T) {
	n, delivered := newNotebook(t), &kaopu.Signal[parcel]{Name: "delivered"}
	var running, most, finished atomic.Int32
	n.extra = append(n.extra, delivered, &kaopu.Workflow[struct{}, []int]{Name: "squares", Steps: []kaopu.Step{{Name: "square"}, {Name: "wait"}},
		Run: func(ctx context.Context, _ struct{}) ([]int, error) {
			return kaopu.Map(ctx, "square", []int{1, 2, 3, 4, 5, 6, 7}, 2, func(ctx context.Context, i int) (int, error) {
				most.Store(max(most.Load(), running.Add(1)))
				defer running.Add(-1)
				if i <= 2 {
					if _, err := delivered.Await(ctx, "wait", "all", 0); err != nil {
						return 0, err
					}
				}
				finished.Add(1)
				return i * i, nil
			})
		}})
	run := n.open().call("squares", `{}`)
	n.rest(run)
	equal(t, "items finished while two wait", finished.Load(), 5)
	n.restart()
	check(t, n.Signal(n.ctx, "delivered", "all", kaopu.JSON(`{"door":""}`)))
	equal(t, "output", string(n.rest(run).Output), "[1,4,9,16,25,36,49]")
	equal(t, "items finished, and within the limit", []any{finished.Load(), most.Load() <= 2}, []any{int32(7), true})
}

func TestAToolStartsAWorkflowOnceEvenIfItRunsAgain(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, use("lookup", `{"query":"a"}`), say("It is on its way."))
	nap := &kaopu.Workflow[query, bool]{Name: "nap", Steps: []kaopu.Step{{Name: "wait"}},
		Run: func(ctx context.Context, _ query) (bool, error) { return true, kaopu.Sleep(ctx, "wait", time.Hour) }}
	var calls atomic.Int32
	n.extra, n.lookup.Run = append(n.extra, nap), func(ctx context.Context, q query) (string, error) {
		_, err := nap.Start(ctx, n.App, q)
		if calls.Add(1) == 1 {
			close(reached)
			<-ctx.Done()
		}
		return "started", err
	}
	run := n.open().start("", "Start it please")
	<-reached
	n.restart()
	n.rest(run)
	started, err := n.Runs(n.ctx, core.RunFilter{Name: "nap"})
	check(t, err)
	equal(t, "calls and runs", []int{int(calls.Load()), len(started)}, []int{2, 1})
}

func TestAScheduleFiresOnceAcrossReplicasAndMakesUpForTheLastMiss(t *testing.T) {
	n := newNotebook(t)
	n.config.Lease = time.Second
	flow(n, "who", func(ctx context.Context, _ query) (string, error) { return kaopu.CallerOf(ctx).User, nil })
	robot := kaopu.Caller{User: "robot", Tenant: "home", Zone: "Asia/Shanghai"}
	replica := func() {
		app := n.another()
		check(t, app.Register(n.ctx, &kaopu.Schedule{Name: "yearly", Cron: "0 9 1 7 *", Caller: robot,
			Start: func(ctx context.Context) (*kaopu.Run, error) { return app.Call(ctx, "who", kaopu.JSON(`{"query":""}`)) }}))
		n.work(app)
	}
	n.open().exec(`INSERT INTO kaopu_schedules VALUES ('yearly 0 9 1 7 * Asia/Shanghai', $1)`, time.Now().AddDate(-3, 0, 0).UnixMilli())
	for range 3 {
		replica()
	}
	var fired int64
	eventually(t, "firing", func() bool {
		check(t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT fired FROM kaopu_schedules`).Scan(&fired))
		return time.Since(time.UnixMilli(fired)) < 367*24*time.Hour
	})
	equal(t, "its time", time.UnixMilli(fired).UTC().Format("01-02 15:04"), "07-01 01:00")
	n.ctx = kaopu.WithCaller(t.Context(), robot)
	runs, err := n.Runs(n.ctx, core.RunFilter{})
	check(t, err)
	equal(t, "runs", len(runs), 1)
	equal(t, "its caller", string(n.rest(n.run(runs[0].Run)).Output), `"robot"`)

	for _, cron := range []string{"", "every day", "0 9 * *", "0 0 30 2 *", "@every 1s", "TZ=UTC 0 9 * * *"} {
		if n.Register(n.ctx, &kaopu.Schedule{Name: "bad", Cron: cron, Caller: robot, Start: func(context.Context) (*kaopu.Run, error) { return nil, nil }}) == nil {
			t.Errorf("%q was taken for a schedule", cron)
		}
	}
}

func TestARunStaysOnItsOwnVersion(t *testing.T) {
	n := newNotebook(t)
	old := approval(n, new(atomic.Int32))
	newer := &kaopu.Workflow[note, string]{Name: old.Name, Version: 1, Steps: append(slices.Clone(old.Steps), kaopu.Step{Name: "tell"}),
		Run: func(ctx context.Context, in note) (string, error) {
			out, err := old.Run(ctx, in)
			return "newer: " + out, err
		}}
	before := n.open().call("approval", `{"text":"a"}`)
	oldDraft := n.rest(before).Drafts[0]

	// With only the new version, the old run is stranded, and says so before its draft is confirmed.
	n.extra = []kaopu.Part{newer}
	n.restart()
	contains(t, "the run", n.rest(before).Stranded, "not deployed")
	contains(t, "its draft", n.rest(before).Drafts[0].Reason, "not deployed")
	_, err := n.Confirm(n.ctx, oldDraft.ID, oldDraft.Hash)
	fails(t, err, kaopu.Unavailable)
	equal(t, "notes", n.notes(), []string{})
	after := n.call("approval", `{"text":"b"}`)
	newDraft := n.rest(after).Drafts[0]

	// An old replica takes the old run, and leaves the new one alone, whoever confirms.
	n.config.Lease, n.extra = time.Second, []kaopu.Part{old}
	oldReplica := n.another()
	n.work(oldReplica)
	n.work(n.App)
	eventually(t, "each knowing of the other", func() bool {
		d, err := oldReplica.Draft(n.ctx, newDraft.ID)
		return err == nil && d.Reason == "" && n.rest(before).Stranded == ""
	})
	n.confirm(oldDraft)
	_, err = oldReplica.Confirm(n.ctx, newDraft.ID, newDraft.Hash)
	check(t, err)
	equal(t, "outputs", n.ended(before)+n.ended(after), `"committed 1""newer: committed 2"`)

	// Side by side, in either order, new runs get the newest.
	n.extra = []kaopu.Part{newer, old}
	n.App = n.another()
	latest := n.call("approval", `{"text":"c"}`)
	n.confirm(n.rest(latest).Drafts[0])
	contains(t, "output", n.ended(latest), "newer")
}

// BenchmarkSleepers puts b.N runs to sleep, due 1 ms apart, and reports what they cost and how late they wake.
func BenchmarkSleepers(b *testing.B) {
	n := newNotebook(b)
	first := time.Now().Add(2*time.Second + time.Duration(b.N)*400*time.Microsecond)
	var woken sync.WaitGroup
	late := make([]time.Duration, b.N)
	n.extra = []kaopu.Part{&kaopu.Workflow[int, bool]{Name: "nap", Steps: []kaopu.Step{{Name: "wait"}}, Run: func(ctx context.Context, i int) (bool, error) {
		due := first.Add(time.Duration(i) * time.Millisecond)
		if err := kaopu.Sleep(ctx, "wait", time.Until(due)); err != nil {
			return false, err
		}
		late[i] = time.Since(due)
		woken.Done()
		return true, nil
	}}}
	n.open().work(n.App)
	woken.Add(b.N)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	idle := heap()
	var starting errgroup.Group
	starting.SetLimit(64)
	for i := range b.N {
		starting.Go(func() error {
			run, err := n.Call(n.ctx, "nap", kaopu.JSON(strconv.Itoa(i)))
			if err == nil {
				_, err = run.Wait(n.ctx)
			}
			return err
		})
	}
	check(b, starting.Wait())
	b.ReportMetric(heap()-idle, "MiB-asleep")
	woken.Wait()
	slices.Sort(late)
	b.ReportMetric(float64(late[b.N/2].Milliseconds()), "ms-late-p50")
	b.ReportMetric(float64(late[b.N-1].Milliseconds()), "ms-late-max")
}
