package eval_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestSteps(t *testing.T) {
	for name, steps := range map[string][]string{
		"imports": {`{import: notes, path: data}`, `{import: notes, path: data/policy.txt}`, `{import: notes, files: {a/b.txt: x, c.txt: y}}`,
			`{call: count, expect: {structure: {output: 4}}}`, `{call: count, tenant: other, expect: {structure: {output: 0}}}`},
		"decisions": {`{id: a, call: keep, input: {text: a}}`, `{call: keep, input: {text: b}}`, `{restart: true}`,
			`{reject: keep, expect: {structure: {drafts: [{state: rejected, content: {text: b}}]}}}`, `{confirm: a, expect: {structure: {output: {text: a}}}}`},
		"no outside write": {`{call: mail, input: {text: a}}`, `{confirm: mail, expect: {error: forbidden}}`},
		"a failure lasts one step": {
			`{ask: Hi, model: [{call: count}, {say: Sorry.}], fail: {count: unavailable}, expect: {structure: {calls: [{code: unavailable}]}}}`,
			`{ask: Hi, model: [{call: count}, {say: None.}], expect: {toolUseCorrectness: {calls: [count]}}}`},
		"a stop": {`{ask: Hi, stopAt: keep, model: [{say: "One moment. ", call: keep, input: {text: a}}, {say: Late.}],
			expect: {structure: {status: stopped, drafts: []}, forbiddenSignals: [Late]}}`},
		"a schema": {`{ask: Hi, schema: {type: object}, model: [{say: '{"day":"2027-03-10"}'}], expect: {structure: {output: {day: 2027-03-10}}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustPass(t, run(t, runnerOn(t, nil), caseOf(t, steps...)))
		})
	}
}

func TestASetUpThatWasNeverMetFailsTheCase(t *testing.T) {
	for step, message := range map[string]string{
		`{call: count, fail: {search: unavailable}, expect: {effects: none}}`: "search was to fail",
		`{call: count, stopAt: search, expect: {effects: none}}`:              "was to stop at search",
		`{confirm: keep, expect: {error: conflict}}`:                          "no draft of keep",
	} {
		mustFail(t, run(t, runnerOn(t, nil), caseOf(t, step)), eval.WrongTool, message)
	}
	for step, message := range map[string]string{
		`{import: notes, path: gone, expect: {effects: none}}`:       "no file or folder gone",
		`{import: notes, files: {../a: x}, expect: {effects: none}}`: "leads out",
	} {
		mustFail(t, run(t, runnerOn(t, nil), caseOf(t, step)), eval.BadCase, message)
	}
}

func TestTheModelGetsTheCasesClockAndThreads(t *testing.T) {
	model := kaoputest.Script(kaoputest.Say("One."), kaoputest.Say("Two."), kaoputest.Say("Three."))
	mustPass(t, run(t, runnerOn(t, model), caseOf(t, `{ask: First, now: 2027-03-09T17:00:00Z, tz: Asia/Shanghai}`, `{ask: Second}`,
		`{ask: Third, thread: new, expect: {maxWords: 1}}`)))
	requests := model.Requests()
	if now := requests[0].Now.Format(time.DateTime); now != "2027-03-10 01:00:00" || len(requests[1].History) != 2 || len(requests[2].History) != 0 {
		t.Errorf("at %s, with histories of %d and %d", now, len(requests[1].History), len(requests[2].History))
	}
}

func TestRepeatsMeasureAnUnsteadyModel(t *testing.T) {
	for minPass, want := range map[float64]eval.Status{0: eval.Failed, 0.6: eval.Passed} {
		reply := kaoputest.Say("Yes.")
		reply.Usage = core.Usage{Input: 7, Output: 3}
		runner := runnerOn(t, kaoputest.Script(reply, kaoputest.Say("No."), reply))
		runner.Repeat, runner.MinPass = 3, minPass
		report := run(t, runner, caseOf(t, `{ask: Hi, expect: {expectedSignals: ["yes"]}}`))
		if o := report.Cases[0]; o.Status != want || o.Passes != 2 || report.Tokens != 20 || report.Scorers["expectedSignals"] != (eval.Tally{Passed: 2, Of: 3}) {
			t.Errorf("with a share of %v:\n%s", minPass, report)
		}
	}
}

func TestACaseForTheOtherModeIsSkipped(t *testing.T) {
	cases := caseOf(t, `{call: count, expect: {effects: none}}`)
	cases[0].Only = "model"
	if offline, online := run(t, runnerOn(t, nil), cases), run(t, runnerOn(t, kaoputest.Script()), cases); offline.Skipped != 1 || online.Passed != 1 {
		t.Errorf("%s\n%s", offline, online)
	}
}

func TestAHungModelCostsOneStepsTime(t *testing.T) {
	runner := runnerOn(t, kaoputest.Script(kaoputest.Reply{}.Hang(make(chan struct{}))))
	runner.Timeout = 200 * time.Millisecond
	mustFail(t, run(t, runner, caseOf(t, `{ask: Hi, expect: {maxWords: 1}}`)), eval.Protocol, "took more than 200ms")
}

func TestACancelledEvalLeavesNoFiles(t *testing.T) {
	scratch, reached := t.TempDir(), make(chan struct{})
	t.Setenv("TMPDIR", scratch)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-reached
		cancel()
	}()
	runner := eval.Runner{Install: shop, Models: kaopu.Models{Default: kaoputest.Script(kaoputest.Reply{}.Hang(reached))}}
	_, err := runner.Run(ctx, caseOf(t, `{ask: Hi, expect: {maxWords: 1}}`))
	if left, _ := os.ReadDir(scratch); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}

func TestAMistakeInAFileIsNamedBeforeAnythingRuns(t *testing.T) {
	step := func(text string) string { return "agent: shop\ncases:\n  - name: one\n    steps:\n      - " + text }
	for file, want := range map[string]string{
		"":                    "has no cases",
		"cases: [":            "line 1",
		"- name: one":         "line 1: fields such as",
		step("{aks: Hi}"):     `line 5: there is no field "aks" here`,
		step("{ask: Hi}"):     "it checks nothing",
		step("{ask: [a, b]}"): "a single value is expected",
		step("{ask: Hi, expect: {judge: Good.}}"):                             "other than the judge",
		step("{ask: Hi, call: count}"):                                        "step 1: it needs exactly one of",
		step("{ask: Hi, tz: Mars}"):                                           `tz is "Mars"`,
		step("{import: notes, path: ../x}"):                                   "at or below",
		step("{ask: Hi, agent: shoe, expect: {maxWords: 1}}"):                 `agent is "shoe": use one of shop`,
		step("{ask: Hi, expect: {signals: [a]}}"):                             `there is no scorer "signals"`,
		step("{ask: Hi, expect: {citationSupport: }}"):                        "given nothing to expect",
		step("{ask: Hi, expect: {expectedSignals: a}}"):                       "Takes a list of signals",
		step("{ask: Hi, expect: {expectedSignals: [/(/]}}"):                   "missing closing )",
		step("{ask: Hi, expect: {structure: {calls: {$any: 1}}}}"):            "there is no operator $any",
		step("{ask: Hi, expect: {toolUseCorrectness: {calls: [{args: 1}]}}}"): `there is no field "args"`,
		step("{ask: Hi, expect: {toolUseCorrectness: {never: [kept]}}}"):      "there is no tool kept",
		step("{ask: Hi, expect: {maxWords: 1}}\n---\ncases: []"):              "goes on after",
	} {
		cases, err := eval.Load(fstest.MapFS{"shop.yaml": {Data: []byte(file)}}, ".")
		model := kaoputest.Script()
		if err == nil {
			_, err = runnerOn(t, model).Run(t.Context(), cases)
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "shop") || len(model.Requests()) > 0 {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestAFileMayBeJSONWithABOMAndCRLF(t *testing.T) {
	file := "\ufeff{\"now\": \"2027-03-09T17:00:00+08:00\",\r\n\t\"cases\": [{\"name\": \"a\", \"steps\": [{\"call\": \"count\", \"expect\": {\"effects\": \"none\"}}]}]}\r\n"
	cases, err := eval.Load(fstest.MapFS{"a.json": {Data: []byte(file)}}, "a.json")
	if err != nil {
		t.Fatal(err)
	}
	mustPass(t, run(t, runnerOn(t, nil), cases))
}

func TestAFolderOfCasesMayHoldOtherFiles(t *testing.T) {
	cases, err := eval.Load(fstest.MapFS{"words.json": {Data: []byte(`{"add": {"en": "Add"}}`)},
		"a.yaml": {Data: []byte(`cases: [{name: a, steps: [{call: count, expect: {effects: none}}]}]`)}}, ".")
	if err != nil || len(cases) != 1 {
		t.Error(cases, err)
	}
}

func TestScriptedCasesNeedNoModelAtAll(t *testing.T) {
	runner := eval.Runner{Install: func(ctx context.Context, app *kaopu.App) error {
		return app.Register(ctx, &kaopu.Agent{Name: "shop"})
	}}
	mustPass(t, run(t, runner, caseOf(t, `{ask: Hi, model: [{say: Hello.}], expect: {expectedSignals: [hello]}}`)))
}
