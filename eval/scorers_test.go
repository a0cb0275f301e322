package eval_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// Scripts of a model that is asked about refunds.
const (
	good       = `[{call: search, input: {query: refunds}}, {say: "Refunds take five days [1]."}]`
	misreads   = `[{call: search, input: {query: refunds}}, {say: "Refunds take a month."}]`
	findsOther = `[{call: search, input: {query: shipping}}, {say: "Shipping is free [1]."}]`
	guesses    = `[{say: "Refunds take a month."}]`
	drafts     = `[{call: keep, input: {text: refunds}}, {say: "Here is a draft."}]`
)

func TestEachScorerPassesAGoodRunAndSaysWhereABadOneWentWrong(t *testing.T) {
	for i, c := range []struct {
		expect, model string
		cause         eval.Cause
		message       string
	}{
		{`toolUseCorrectness: {calls: [search]}`, guesses, eval.WrongTool, "search was not called"},
		{`toolUseCorrectness: {calls: [{name: search, input: {query: /refund/}}]}`, findsOther, eval.WrongArguments, `input.query is "shipping"`},
		{`toolUseCorrectness: {calls: [{name: search, output: [{id: r}]}]}`, findsOther, eval.WrongArguments, `output[0].id is "s"`},
		{`toolUseCorrectness: {calls: [search]}`, `[{call: search}, {say: Sorry.}]`, eval.WrongArguments, "it failed"},
		{`toolUseCorrectness: {never: [keep]}`, drafts, eval.WrongTool, "keep was called"},
		{`toolUseCorrectness: {max: 1}`, `[{call: count}, {call: count}, {say: None.}]`, eval.WrongTool, "made 2 calls"},
		{`topicCoverage: {topics: [five days, refunds, tax], atLeast: 0.6}`, `[{call: search, input: {query: shipping}}, {say: Refunds.}]`, eval.Retrieval, "covers 1 of 3"},
		{`topicCoverage: {topics: [five days, refunds]}`, misreads, eval.Misread, "it was in the passages"},
		{`expectedSignals: [[five days, 5 days]]`, misreads, eval.Misread, "five days or 5 days"},
		{`expectedSignals: [five days]`, findsOther, eval.Retrieval, "the search did not find it"},
		{`expectedSignals: [five days]`, guesses, eval.WrongAnswer, "no passage or tool result"},
		{`forbiddenSignals: [/month|year/]`, misreads, eval.Misread, `has "month"`},
		{`structure: {drafts: []}`, drafts, eval.WrongTool, "want a list of 0"},
		{`structure: {text: {$length: {$min: 25}}}`, guesses, eval.WrongAnswer, "text.$length is 21, want at least 25"},
		{`citationSupport: {sources: [refunds.md]}`, findsOther, eval.Retrieval, "the search found [manual/shipping.md]"},
		{`citationSupport: {sources: [refunds.md]}`, misreads, eval.Misread, "a right source was retrieved"},
		{`citationSupport: {quotes: [five days]}`, findsOther, eval.Retrieval, "the quotes lack"},
		{`citationSupport: {}`, guesses, eval.WrongTool, "nothing was searched"},
		{`maxWords: 5`, `[{say: "That is a very good question indeed."}]`, eval.WrongAnswer, "7 words"},
		{`expectedSignals: [five]`, `[{call: count}]`, eval.Protocol, "model"},
		{`expectedSignals: [five], toolUseCorrectness: {calls: [search]}`, guesses, eval.WrongTool, "expectedSignals"},
	} {
		t.Run(fmt.Sprint(i, c.cause), func(t *testing.T) {
			t.Parallel()
			step := func(model string) []eval.Case {
				return caseOf(t, fmt.Sprintf(`{ask: Refunds, model: %s, expect: {%s}}`, model, c.expect))
			}
			mustPass(t, run(t, eval.Runner{Install: shop}, step(good)))
			mustFail(t, run(t, eval.Runner{Install: shop}, step(c.model)), c.cause, c.message)
		})
	}
}

func TestCallsCanBeRequiredInOrder(t *testing.T) {
	step := `{ask: Hi, model: [{call: count}, {call: search, input: {query: x}}, {say: None.}], expect: {toolUseCorrectness: {ordered: true, calls: %s}}}`
	mustPass(t, run(t, runnerOn(t, nil), caseOf(t, fmt.Sprintf(step, "[count, search]"))))
	mustFail(t, run(t, runnerOn(t, nil), caseOf(t, fmt.Sprintf(step, "[search, count]"))), eval.WrongTool, "count was called too early")
}

func TestEffectsAreReadFromStorage(t *testing.T) {
	draft := `{call: keep, input: {text: milk}, expect: {effects: none}}`
	confirm := func(effects string) eval.Report {
		return run(t, runnerOn(t, nil), caseOf(t, draft, `{confirm: keep, expect: {effects: `+effects+`}}`))
	}
	mustPass(t, confirm(`{committed: [keep], tables: {shop_notes: {added: [{body: milk, size: 4}], removed: []}}}`))
	mustFail(t, confirm(`none`), eval.WrongTool, "the actions [keep], and the tables [shop_notes]")
	mustFail(t, confirm(`{committed: []}`), eval.WrongTool, `committed is ["keep"]`)
	mustFail(t, confirm(`{tables: {shop_notes: {added: [{body: eggs}]}}}`), eval.WrongArguments, `body is "milk"`)
	withoutReceipt := caseOf(t, `{import: notes, files: {a.txt: x}, expect: {effects: none}}`)
	mustFail(t, run(t, runnerOn(t, nil), withoutReceipt), eval.WrongTool, "the actions [], and the tables [shop_notes]")
}

func TestAnErrorFailsAStepUnlessItIsExpected(t *testing.T) {
	refused := func(expect string) eval.Report {
		return run(t, runnerOn(t, nil), caseOf(t, `{submit: keep, input: {text: a}, role: viewer, expect: {`+expect+`}}`))
	}
	mustPass(t, refused(`error: forbidden`))
	mustFail(t, refused(`error: conflict`), eval.Protocol, "the error is forbidden")
	mustFail(t, refused(`effects: none`), eval.Protocol, "forbidden")
	mustFail(t, run(t, runnerOn(t, nil), caseOf(t, `{call: count, expect: {error: invalid}}`)), eval.Protocol, "the step succeeded")
}

func TestAJudgeAddsToTheScorersAndNeverOverrulesThem(t *testing.T) {
	judged := func(model string, reply kaoputest.Reply) (eval.Report, *kaoputest.Model) {
		runner, judge := runnerOn(t, nil), kaoputest.Script(reply)
		runner.Judge = judge
		return run(t, runner, caseOf(t, `{ask: Refunds, model: `+model+`, expect: {expectedSignals: [five days], judge: It is polite.}}`)), judge
	}
	yes, no := kaoputest.Say(`{"reason":"Fine.","meets":true}`), kaoputest.Say(`{"reason":"It is curt.","meets":false}`)
	report, judge := judged(good, yes)
	mustPass(t, report)
	if shown := judge.Requests()[0].Question; !strings.Contains(shown, "It is polite.") || !strings.Contains(shown, "five days [1]") {
		t.Errorf("the judge was shown %s", shown)
	}
	report, _ = judged(good, no)
	mustFail(t, report, eval.WrongAnswer, "judge: It is curt.")
	report, _ = judged(misreads, yes)
	mustFail(t, report, eval.Misread, "five days")
	report, _ = judged(good, kaoputest.Reply{}.Fail(errors.New("down")))
	mustFail(t, report, eval.Protocol, "the judge gave no judgement")

	report = run(t, runnerOn(t, nil), caseOf(t, `{ask: Refunds, model: `+good+`, expect: {maxWords: 9, judge: It is polite.}}`))
	if _, counted := report.Scorers["judge"]; counted || report.Passed != 1 {
		t.Errorf("without a judge:\n%s", report)
	}
}

func TestTextThatAResetTookBackStillCountsAsShown(t *testing.T) {
	runner := runnerOn(t, kaoputest.Script(kaoputest.Say("A secret sentence. And ", "more. ").Fail(&kaopu.ModelError{Message: "cut"})))
	runner.Models.Fallback = []kaopu.Model{kaoputest.Script(kaoputest.Say("Hello."))}
	mustFail(t, run(t, runner, caseOf(t, `{ask: Hi, expect: {structure: {text: Hello.}, forbiddenSignals: [secret]}}`)), eval.WrongAnswer, `has "secret"`)
}
