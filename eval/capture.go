package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
)

// A Complaint says what was wrong with a run. If it has neither Expected nor
// Forbidden, the case asks only that the run not end the same way again.
type Complaint struct {
	// Name defaults to the run's question.
	Name string
	// Should is what should have happened, in a sentence. A judge checks it.
	Should string
	// Expected and Forbidden are signals that the answer must and must not have.
	Expected, Forbidden []string
	// NoData leaves out the caller's rows and preferences.
	NoData bool
}

// Capture makes a case of one of the caller's runs in app, with the turns and
// decisions that led to it. Its seed is the caller's data as it stands now, in
// the tables that a scratch App has.
func (r Runner) Capture(ctx context.Context, app *kaopu.App, id string, complaint Complaint) (c Case, err error) {
	run, err := app.Run(ctx, id)
	if err != nil {
		return c, err
	}
	runs, err := app.Runs(ctx, core.RunFilter{Thread: run.Thread, Page: core.Page{Limit: math.MaxInt32}})
	if err != nil {
		return c, err
	}
	runs = runs[max(slices.IndexFunc(runs, func(r kaopu.Result) bool { return r.Run == run.ID }), 0):]
	if len(runs) == 0 || runs[0].Status == core.StatusQueued || runs[0].Status == core.StatusRunning {
		return c, kaopu.Errorf(kaopu.Invalid, "the run has not ended yet")
	}
	bad := runs[0]
	c = Case{Group: "saved", Name: shorten(cmp.Or(complaint.Name, bad.Question, bad.Name)), About: complaint.Should}
	wrote := 0                   // How many steps there are up to the last earlier one that wrote.
	drafters := map[string]int{} // Steps, by the ids of their drafts.
	for _, result := range slices.Backward(runs) {
		step, draft, err := stepOf(ctx, app, result)
		if err != nil {
			return c, err
		}
		if maker, made := drafters[draft]; made {
			c.Steps[maker].ID = fmt.Sprint("step", maker+1)
			if step.Confirm != "" {
				step.Confirm = c.Steps[maker].ID
			} else {
				step.Reject = c.Steps[maker].ID
			}
		} else if draft != "" {
			return c, kaopu.Errorf(kaopu.Invalid, "this run records a form or a command, which is no conversation: save a turn or a tool call")
		}
		if result.Error != nil && result.Kind == core.KindAgent && result.Run != bad.Run {
			continue // It gave no answer for a later turn to build on.
		}
		for _, d := range result.Drafts {
			drafters[d.ID] = len(c.Steps)
		}
		if c.Steps = append(c.Steps, step); len(result.Receipts) > 0 && result.Run != bad.Run {
			wrote = len(c.Steps)
		}
	}
	c.Steps[len(c.Steps)-1].Expect = complaint.expectations(bad)
	c.hoistSetting()
	err = r.with(ctx, func(scratch *kaopu.App) error {
		if err := vet(ctx, scratch, []Case{c}); err != nil {
			return kaopu.Errorf(kaopu.Invalid, "%w", err)
		}
		if complaint.NoData {
			return nil
		}
		c.Seed, err = seedOf(ctx, app, scratch)
		return err
	})
	if err != nil {
		return c, err
	}
	if c.Seed != nil && wrote > 0 { // The seed has those writes already.
		c.Steps = slices.Insert(c.Steps, wrote, Step{Reseed: true})
	}
	if len(complaint.Expected)+len(complaint.Forbidden) == 0 && r.Models.Default == nil && strings.HasPrefix(bad.Model, "offline/") {
		err = r.checkFails(ctx, c)
	}
	return c, err
}

// checkFails refuses a case that passes with nothing fixed. Only an offline run repeats exactly, and for free.
func (r Runner) checkFails(ctx context.Context, c Case) error {
	a, err := r.attempt(ctx, c)
	if err == nil && len(a.Failures) == 0 {
		return kaopu.Errorf(kaopu.Invalid, "the run ends differently on today's data, so the case would pass with nothing fixed: say what the answer must or must not hold")
	}
	return err
}

// stepOf returns the step that repeats a run. For a decision it also returns the draft's id.
func stepOf(ctx context.Context, app *kaopu.App, result kaopu.Result) (step Step, draft string, _ error) {
	trace, err := inspect.Run(ctx, app, result.Run)
	if err != nil {
		return step, "", err
	}
	caller := trace.Caller
	caller.Clock = cmp.Or(caller.Clock, result.At.Truncate(time.Second))
	now := caller.Now()
	step.Setting = Setting{Role: cmp.Or(caller.Role, kaopu.RoleMember), Tier: caller.Tier, Lang: caller.Language, TZ: cmp.Or(caller.Zone, "Local"), Now: now}
	input := trace.Events[0].Start.Input
	switch result.Kind {
	case core.KindAgent:
		step.Agent, step.Ask = result.Name, result.Question
	case core.KindDecision:
		decision, _ := as[struct {
			Draft string          `json:"draft"`
			State core.DraftState `json:"state"`
		}](input)
		if draft = decision.Draft; decision.State == kaopu.Rejected {
			step.Reject = result.Name
		} else {
			step.Confirm = result.Name
		}
	default:
		step.Call, step.Input = result.Name, Value(input)
	}
	return step, draft, nil
}

// hoistSetting moves to the case what all of its steps would otherwise repeat.
func (c *Case) hoistSetting() {
	first := c.Steps[0].Setting
	c.Agent, c.Role, c.TZ, c.Now = first.Agent, first.Role, first.TZ, first.Now
	for i := range c.Steps {
		s := &c.Steps[i].Setting
		s.Agent, s.Role, s.TZ = unless(s.Agent, c.Agent), unless(s.Role, c.Role), unless(s.TZ, c.TZ)
		if s.Now.Equal(c.Now) {
			s.Now = time.Time{}
		}
	}
}

func unless[T ~string](value, same T) T {
	if value == same {
		return ""
	}
	return value
}

func (c Complaint) expectations(bad kaopu.Result) map[string]Value {
	expect := map[string]Value{}
	answer := strings.Trim(bad.Text, "/ \n")
	switch {
	case len(c.Expected)+len(c.Forbidden) > 0:
	case bad.Status == core.StatusFinished && bad.Gap != "":
		expect["structure"] = Value(`{"gap":null}`)
	case bad.Status != core.StatusFinished:
		expect["structure"] = Value(`{"status":"finished"}`)
	case answer != "":
		c.Forbidden = []string{answer}
	default:
		expect["structure"] = Value(fmt.Sprintf(`{"output":{"$not":%s}}`, bad.Output))
	}
	for name, signals := range map[string][]string{"expectedSignals": c.Expected, "forbiddenSignals": c.Forbidden} {
		if len(signals) > 0 {
			expect[name] = valueOf(signals)
		}
	}
	if c.Should != "" {
		expect[judgeName] = valueOf(c.Should)
	}
	return expect
}

func seedOf(ctx context.Context, app, scratch *kaopu.App) ([]Step, error) {
	data, err := exportOf(ctx, app)
	if err != nil {
		return nil, err
	}
	if data.Preferences, err = app.Preferences(ctx, ""); err != nil {
		return nil, err
	}
	known, err := exportOf(ctx, scratch)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(data.Tables, func(table string, rows []kaopu.JSON) bool {
		_, has := known.Tables[table]
		return !has || len(rows) == 0
	})
	if len(data.Tables)+len(data.Preferences) == 0 {
		return nil, nil
	}
	return []Step{{Restore: valueOf(data)}}, nil
}
