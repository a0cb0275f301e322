package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestTurnCallsAToolAndStreamsTheAnswer(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"go"}`), say("Go ", "is ", "fun."))
	n.agent.Tools = []kaopu.Callable{n.lookup}
	run := n.open().start("", "What is Go?")
	var pieces []string
	for piece, err := range run.Text(n.ctx) {
		check(t, err)
		pieces = append(pieces, piece)
	}
	equal(t, "pieces", pieces, []string{"Go ", "is ", "fun."})
	live := eventsOf(n.ctx, t, run, "")
	equal(t, "events", typesOf(live), "start model tool-call tool-result text text text model finish")
	equal(t, "stored events", eventsOf(n.ctx, t, n.run(run.ID), ""), live)
	result, err := run.Wait(n.ctx)
	check(t, err)
	equal(t, "output", string(result.Calls[0].Output), `"about go"`)
	contains(t, "prompt", n.lastPrompt(), "about go")

	plain := kaoputest.Context(t, func(c *kaopu.Caller) { c.Debug = false })
	equal(t, "events without debug", typesOf(eventsOf(plain, t, run, "")), "start text text text finish")
	result, err = run.Result(plain)
	check(t, err)
	equal(t, "calls without debug", len(result.Calls), 0)
}

func TestReadToolsRunInParallel(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"a"}`).And("lookup", `{"query":"b"}`), say("Both."))
	var both sync.WaitGroup
	both.Add(2)
	n.lookup.Run = func(_ context.Context, q query) (string, error) {
		both.Done()
		both.Wait()
		return q.Query, nil
	}
	n.open().ask("", "Look up a and b")
	exchange := n.model.Requests()[1].Exchange
	equal(t, "results", []string{exchange[1].Text, exchange[2].Text}, []string{`"a"`, `"b"`})
	if exchange[1].CallID == exchange[2].CallID {
		t.Errorf("both calls have the id %q", exchange[1].CallID)
	}
}

func TestABadCallGoesBackToTheModel(t *testing.T) {
	for _, c := range []struct{ name, tool, arguments, told string }{
		{"missing field", "lookup", `{}`, `"query"`},
		{"wrong type", "lookup", `{"query":true}`, "query: type"},
		{"too large", "lookup", `{"query":"a","topK":99}`, "topK: maximum: 99 is greater than 20"},
		{"extra field", "lookup", `{"query":"a","tenant":"other"}`, "tenant"},
		{"broken JSON", "lookup", `{"query":`, "not valid JSON"},
		{"unknown tool", "confirm", `{}`, "the tools are lookup, save"},
		{"business rule", "lookup", `{"query":"wide"}`, "narrow it"},
		{"panic", "lookup", `{"query":"panic"}`, "lookup failed with an internal error"},
		{"invalid action", "save", `{"text":true}`, "text: type"},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := newNotebook(t, use(c.tool, c.arguments), say("Sorry."))
			n.lookup.Run = func(_ context.Context, q query) (string, error) {
				if q.Query == "panic" {
					panic("secret detail")
				}
				return "", kaopu.Errorf(kaopu.Invalid, "the range is too wide: narrow it")
			}
			result := n.open().ask("", "Try it")
			contains(t, "prompt", n.lastPrompt(), c.told)
			lacks(t, "prompt", n.lastPrompt(), "secret detail")
			equal(t, "drafts", len(result.Drafts), 0)
			equal(t, "status", result.Status, core.StatusFinished)
		})
	}
}

func TestNullStandsForAnOmittedField(t *testing.T) {
	result := newNotebook(t, use("lookup", `{"query":"a","topK":null}`), say("Here.")).open().ask("", "Look")
	equal(t, "error", result.Calls[0].Error, "")
}

func TestLimitsEndATurn(t *testing.T) {
	loop := use("lookup", `{"query":"again"}`)
	loop.Usage = core.Usage{Input: 1_000_000}
	for _, c := range []struct {
		name   string
		limits kaopu.Limits
		calls  int
	}{
		{"3 model calls", kaopu.Limits{ModelCalls: 3}, 3},
		{"2 tool calls", kaopu.Limits{ToolCalls: 2}, 3},
		{"cost limit of 0.15", kaopu.Limits{Cost: kaopu.Unit * 15 / 100}, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := newNotebook(t)
			n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return loop }
			n.model.Price.Input, n.agent.Limits = kaopu.Unit/10, c.limits
			result, err := n.open().Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "Go on for ever"})
			fails(t, err, core.OverBudget)
			contains(t, "error", err.Error(), c.name)
			equal(t, "model calls", len(n.model.Requests()), c.calls)
			equal(t, "cost", result.Usage.Cost, kaopu.Money(c.calls)*kaopu.Unit/10)
		})
	}
}

func TestTheTimeLimitEndsATurnWhoseToolIgnoresIt(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"a"}`))
	release := make(chan struct{})
	defer close(release)
	n.lookup.Run = func(context.Context, query) (string, error) { <-release; return "late", nil }
	n.agent.Limits.Time = 30 * time.Millisecond
	_, err := n.open().Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "Wait for it now"})
	fails(t, err, core.OverBudget)
}

func TestBadMessagesAreRefused(t *testing.T) {
	n := newNotebook(t).open()
	for name, c := range map[string]struct {
		ask  kaopu.Ask
		code core.Code
	}{
		"empty":      {kaopu.Ask{Agent: "notes", Text: " \n"}, kaopu.Invalid},
		"too long":   {kaopu.Ask{Agent: "notes", Text: strings.Repeat("x", core.MaxText+1)}, kaopu.Invalid},
		"not UTF-8":  {kaopu.Ask{Agent: "notes", Text: "\xc4\xe3"}, kaopu.Invalid},
		"bad schema": {kaopu.Ask{Agent: "notes", Text: "hi", Schema: kaopu.JSON(`[`)}, kaopu.Invalid},
		"no agent":   {kaopu.Ask{Agent: "other", Text: "hi"}, kaopu.NotFound},
		"no thread":  {kaopu.Ask{Agent: "notes", Text: "hi", Thread: "x"}, kaopu.NotFound},
	} {
		_, err := n.Ask(n.ctx, c.ask)
		equal(t, name, kaopu.CodeOf(err), c.code)
	}
	_, err := n.Ask(t.Context(), kaopu.Ask{Agent: "notes", Text: "hi"})
	contains(t, "error without a caller", err.Error(), "WithCaller")
}

func TestARepeatedKeyStartsNoSecondRun(t *testing.T) {
	n := newNotebook(t, say("Once.")).open()
	ask := kaopu.Ask{Agent: "notes", Text: "hi"}
	n.ctx = kaopu.WithKey(n.ctx, "k")
	results := make([]kaopu.Result, 8)
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() { results[i], _ = n.Ask(n.ctx, ask) })
	}
	all.Wait()
	for _, result := range results {
		equal(t, "run and text", result.Run+result.Text, results[0].Run+"Once.")
	}
	ask.Text = "something else"
	_, err := n.Ask(n.ctx, ask)
	fails(t, err, kaopu.Invalid)
}

func TestRetryAndFallbackNeverSpliceText(t *testing.T) {
	cut := &kaopu.ModelError{Message: "cut", Retry: true}
	first := use("lookup", `{"query":"a"}`)
	first.Text = []string{"Let me look."}
	n := newNotebook(t, first, say("First try. ").Fail(cut), say("Second try. ").Fail(errors.New("down")))
	n.config.Models.Fallback = []kaopu.Model{kaoputest.Script(say("The answer."))}
	run := n.open().start("", "Tell me now please")
	events := eventsOf(n.ctx, t, run, "")
	equal(t, "text", shown(events), "Let me look.\n\nThe answer.")
	equal(t, "resets", strings.Count(typesOf(events), "reset"), 2)
	n.model.Add(say("Yes."))
	n.ask(run.Thread, "Sure?")
	lacks(t, "history", n.lastPrompt(), "try.")
	equal(t, "mentions in history", strings.Count(n.lastPrompt(), "Let me look."), 1)
}

func TestAFailedModelIsUnavailableAndIsNotRetriedInVain(t *testing.T) {
	n := newNotebook(t, say().Fail(&kaopu.ModelError{Message: "the key is wrong", Status: 401})).open()
	result, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "Hello there, you"})
	fails(t, err, kaopu.Unavailable)
	contains(t, "error", err.Error(), "the key is wrong")
	equal(t, "gap", result.Gap, kaopu.GapUnavailable)
	equal(t, "model calls", len(n.model.Requests()), 1)
}

func TestTierSelectsToolsAndModel(t *testing.T) {
	n := newNotebook(t)
	fast := kaoputest.Script(use("lookup", `{"query":"a"}`), say("Not for you."))
	n.config.Models.Fast = fast
	n.lookup.Allow = func(c kaopu.Caller) bool { return c.Tier != core.TierBasic }
	n.agent.Model = func(c kaopu.Caller) core.ModelRole {
		if c.Tier == core.TierBasic {
			return core.FastModel
		}
		return core.DefaultModel
	}
	n.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.Tier = core.TierBasic })
	result := n.open().ask("", "Look")
	equal(t, "tools offered", len(fast.Requests()[0].Tools), 1)
	equal(t, "the withheld tool's call", result.Calls[0].Code, kaopu.Forbidden)
	_, err := n.Call(n.ctx, "lookup", kaopu.JSON(`{"query":"a"}`))
	fails(t, err, kaopu.Forbidden)
}

func TestTheAnswersLanguageFollowsTheThread(t *testing.T) {
	n := newNotebook(t, say("好"), say("好"), say("OK")).open()
	thread := n.ask("", "用 3 天理解 Mastra Agent、Tool 和 Workflow").Thread
	n.ask(thread, "B")
	n.ask(thread, "How do I cook 宫保鸡丁 at home tonight?")
	var languages []kaopu.Language
	for _, req := range n.model.Requests() {
		languages = append(languages, req.Language)
	}
	equal(t, "languages", languages, []kaopu.Language{kaopu.Chinese, kaopu.Chinese, core.UsersLanguage})
}

func TestAModelAnswersInAnyLanguage(t *testing.T) {
	for _, c := range []struct {
		language       kaopu.Language
		question, told string
	}{
		{"", "今日の晩ご飯は何がいいですか", "in the language that the user writes in"},
		{"", "Qu'est-ce qu'on mange ce soir ?", "in the language that the user writes in"},
		{"", "今晚吃什么", "用中文回答"},
		{"de", "What is for dinner?", `BCP 47 tag is "de"`},
		{"zh-Hant-TW", "What is for dinner?", `BCP 47 tag is "zh-Hant-TW"`},
	} {
		n := newNotebook(t, use("save", `{"text":"milk"}`))
		n.ctx = kaoputest.Context(t, func(caller *kaopu.Caller) { caller.Language = c.language })
		answer := n.open().ask("", c.question).Text
		contains(t, "the prompt for "+c.question, n.lastPrompt(), c.told)
		equal(t, "our own words are English", answer == onlyADraft, c.told != "用中文回答" && !c.language.Chinese())
	}
	n := newNotebook(t).open()
	_, err := n.Ask(kaoputest.Context(t, func(c *kaopu.Caller) { c.Language = "no such\nlanguage" }), kaopu.Ask{Agent: "notes", Text: "hi"})
	fails(t, err, kaopu.Invalid)
}

func TestAUserGetsASafeSentenceAndADebuggerTheCause(t *testing.T) {
	const cause = "account acme-42 is out of credit"
	n := newNotebook(t, say().Fail(&kaopu.ModelError{Message: cause, Status: 402}), say().Fail(errors.New(cause)))
	n.agent.Prepare = func(ctx context.Context) error {
		if kaopu.TurnOf(ctx).Question() != "read" {
			return nil
		}
		return n.DB().QueryRow(ctx, `SELECT 1 FROM "acme-42" WHERE tenant = $tenant`).Scan(new(int))
	}
	user := kaoputest.Context(t, func(c *kaopu.Caller) { c.Debug = false })
	n.open()
	for _, question := range []string{"hello", "again", "read"} {
		result, err := n.Ask(user, kaopu.Ask{Agent: "notes", Text: question})
		seen, jsonErr := json.Marshal([]any{result, eventsOf(user, t, n.run(result.Run), "")})
		check(t, jsonErr)
		lacks(t, "what a user sees", err.Error()+string(seen), "acme")
		debugged, _ := n.run(result.Run).Result(n.ctx)
		contains(t, "the detail", debugged.Error.Detail, "acme-42")
	}
}

func TestAStructuredAnswerStillRunsToolsAndIsRepairedOnce(t *testing.T) {
	ask := kaopu.Ask{Agent: "notes", Text: "Describe Go for me", Schema: kaopu.SchemaFor[note]()}
	n := newNotebook(t, use("lookup", `{"query":"go"}`), say(`{"txt":"Go"}`), say("```json\n", `{"text": "Go"}`, "\n```")).open()
	result, err := n.Ask(n.ctx, ask)
	check(t, err)
	equal(t, "output and text", string(result.Output)+result.Text, `{"text":"Go"}{"text":"Go"}`)
	equal(t, "calls", len(result.Calls), 1)
	contains(t, "the repair", n.lastPrompt(), "does not fit the schema")

	n.model.Add(say("no"), say("still no"))
	result, err = n.Ask(n.ctx, ask)
	fails(t, err, kaopu.Unavailable)
	equal(t, "text", result.Text, "")

	n.model.Add(say(`{"text":"I have saved your note."}`))
	result, err = n.Ask(n.ctx, ask)
	check(t, err)
	lacks(t, "output", string(result.Output), "I have saved")
}

func TestPrepareAndConcludeAreCodesOwnWords(t *testing.T) {
	turns := kaopu.State[int]("notes.turns")
	n := newNotebook(t, say("Hello."))
	n.agent.Prepare = func(ctx context.Context) error {
		turns.Set(ctx, turns.Get(ctx)+1)
		turn := kaopu.TurnOf(ctx)
		if turn.Note("the sky is green"); turns.Get(ctx) == 2 {
			turn.SetGap(kaopu.GapNeedsAnswer)
			turn.Answer("Which one?")
		}
		return nil
	}
	n.agent.Conclude = func(_ context.Context, answer string) (string, error) { return "(" + answer + ")", nil }
	first := n.open().ask("", "hi")
	equal(t, "text", first.Text, "Hello.\n\n(Hello.)")
	contains(t, "prompt", n.lastPrompt(), "the sky is green")
	n.restart()
	second := n.ask(first.Thread, "hi")
	equal(t, "text", second.Text, "Which one?\n\n(Which one?)")
	equal(t, "gap", second.Gap, kaopu.GapNeedsAnswer)
}

func TestRegistrationNamesWhatIsWrong(t *testing.T) {
	run := func(context.Context, query) (string, error) { return "", nil }
	for want, parts := range map[string][]kaopu.Part{
		"must match":            {&kaopu.Tool[query, string]{Name: "a b", Run: run}},
		"no function":           {&kaopu.Tool[query, string]{Name: "a"}},
		"already has that name": {&kaopu.Tool[query, string]{Name: "a", Run: run}, &kaopu.Tool[query, string]{Name: "a", Run: run}},
		"Commit or Outside":     {&kaopu.Action[query, string, string]{Name: "a", Draft: run}},
		"not among its Steps":   {&kaopu.Workflow[query, string]{Name: "a", Run: run, Steps: []kaopu.Step{{Name: "x", After: []string{"y"}}}}},
		"has no model":          {&kaopu.Agent{Name: "a"}},
	} {
		_, err := kaopu.Open(t.Context(), kaoputest.Config(t, nil), parts...)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAModelReadsAToolsOwnWordsButNotALibrarysError(t *testing.T) {
	_, missing := os.ReadFile(filepath.Join(t.TempDir(), "secret-folder", "key"))
	for err, want := range map[error]string{
		fmt.Errorf("look up: %w", errors.New("name a city")): "look up: name a city",
		missing:                            "Something went wrong",
		fmt.Errorf("look up: %w", missing): "Something went wrong",
	} {
		n := newNotebook(t, use("lookup", `{"query":"x"}`), say("Sorry."))
		n.lookup.Run = func(context.Context, query) (string, error) { return "", err }
		n.open().ask("", "Look it up")
		contains(t, "the prompt", n.lastPrompt(), want)
		lacks(t, "the prompt", n.lastPrompt(), "secret-folder")
	}
}
