package kaopu_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestSavedWithoutAReceiptNeverReachesTheUser(t *testing.T) {
	for _, c := range []struct{ question, lie, truth string }{
		{"Please note milk for me", "I have saved your note.", "Nothing has been saved or changed."},
		{"帮我记一下", "已经帮你保存好了。", "目前没有保存或改动任何内容。"},
	} {
		n := newNotebook(t, say(strings.Split(c.lie, "")...))
		n.save.Allow = func(kaopu.Caller) bool { return false } // It is checked all the same.
		run := n.open().start("", c.question)
		events := eventsOf(n.ctx, t, run, "")
		equal(t, "text", shown(events), c.truth)
		contains(t, "events", typesOf(events), "withheld")
		n.model.Add(say("Hm."))
		n.ask(run.Thread, "Well?")
		lacks(t, "history", n.lastPrompt(), c.lie)
	}
}

func TestAReceiptBacksOnlyItsOwnDraft(t *testing.T) {
	const claim = "I have saved your note."
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	answer := func(replies ...kaoputest.Reply) string {
		n.model.Add(append(replies, say(claim))...)
		return n.ask(d.Thread, "Did you save it?").Text
	}
	contains(t, "while pending", answer(), "only a draft")
	n.confirm(d)
	equal(t, "once confirmed", answer(), claim)
	lacks(t, "after a failed call", answer(use("save", `{}`)), claim)
	contains(t, "about a new draft", answer(use("save", `{"text":"eggs","moreToDo":true}`)), "only a draft")
}

func TestAnEarlierReceiptDoesNotBackANewRequest(t *testing.T) {
	const claim = "I have saved your note."
	n := newNotebook(t).open()
	d := n.draft("", `{"text":"milk"}`)
	n.confirm(d)
	for message, backed := range map[string]bool{
		"Now note eggs too": false, "Can you note eggs?": false, "Is it OK to note eggs?": false, "I was out, so note eggs": false,
		"再记一下鸡蛋": false, "可以记一下鸡蛋吗？": false, "我买了鸡蛋": false,
		"Did you save it?": true, "Thanks, is that saved?": true, "What have you saved?": true, "保存了吗": true, "存好了没有？": true,
	} {
		n.model.Add(say(claim))
		equal(t, "the claim after "+message, n.ask(d.Thread, message).Text == claim, backed)
	}
}

func TestAnActionsOwnClaimNeedsItsReceipt(t *testing.T) {
	const claim = "It is on the fridge door."
	n := newNotebook(t, use("save", `{"text":"milk","moreToDo":true}`), say(claim), say(claim))
	n.save.Claims = []*kaopu.Claim{{Name: "pinned", Made: func(sentence string) bool { return strings.Contains(sentence, "fridge") }}}
	drafted := n.open().ask("", "Note milk")
	lacks(t, "with a draft", drafted.Text, claim)
	n.confirm(drafted.Drafts[0])
	equal(t, "with a receipt", n.ask(drafted.Thread, "Did you pin it up?").Text, claim)
}

func TestAToolsClaimNeedsASuccessfulReadInTheThread(t *testing.T) {
	const claim = "You have eggs."
	n := newNotebook(t, use("lookup", `{"query":"eggs"}`), say(claim), say(claim), say(claim), use("lookup", `{"query":"fail"}`), say(claim))
	n.lookup.Claims = []*kaopu.Claim{{Name: "stock", Instead: kaopu.Text{EN: "I could not check."},
		Made: func(sentence string) bool { return strings.Contains(sentence, "You have") }}}
	n.lookup.Run = func(_ context.Context, q query) (string, error) {
		if q.Query == "fail" {
			return "", errors.New("unreadable")
		}
		return "6 eggs", nil
	}
	read := n.open().ask("", "What is at home?")
	equal(t, "after a read", read.Text, claim)
	equal(t, "later on the thread", n.ask(read.Thread, "Say it again").Text, claim)
	equal(t, "without one", n.ask("", "And now?").Text, "I could not check.")
	equal(t, "after a failed one", n.ask("", "What is at home?").Text, "I could not check.")
}

func TestOnlyRetrievedPassagesCanBeCited(t *testing.T) {
	n := newNotebook(t, use("lookup", `{"query":"slices"}`), say("A slice is a view of an array [", "1]. It is always sorted [7]."),
		say("As before, a slice is a view [1]."), say("A slice is a view [1]."))
	n.lookup.Run = func(ctx context.Context, _ query) (string, error) {
		turn := kaopu.TurnOf(ctx)
		p := turn.Retrieved(kaopu.Passage{ID: "p", Source: "slices.md", Text: "A slice is a view of an array."})[0]
		if turn.Cite(p.Ref, "A slice is a copy") {
			t.Error("an invented quote was accepted")
		}
		return p.Text, nil
	}
	first := n.open().ask("", "What is a slice?")
	equal(t, "text", first.Text, "A slice is a view of an array [1]. It is always sorted.")
	want := []core.Citation{{Ref: 1, Passage: "p", Source: "slices.md", Quote: "A slice is a view of an array."}}
	equal(t, "citations", first.Citations, want)
	equal(t, "later on the thread", n.ask(first.Thread, "Say it again").Citations, want)
	equal(t, "on another thread", n.ask("", "What is a slice?").Citations, []core.Citation{})
}

func TestAStopDropsTheSentenceThatIsHeld(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say("Here is the plan. I have sa").Hang(reached)).open()
	run := n.start("", "Plan it for me")
	<-reached
	check(t, run.Stop(n.ctx))
	equal(t, "text", strings.TrimSpace(shown(eventsOf(n.ctx, t, run, ""))), "Here is the plan.")
}

const onlyADraft = "This is only a draft. Nothing is saved until you confirm it."

func saying(text string, reply kaoputest.Reply) kaoputest.Reply {
	reply.Text = []string{text}
	return reply
}

func TestCodeAndNotTheModelSpeaksAboutADraft(t *testing.T) {
	for _, lie := range []string{"The money is back on your card. ", "C'est enregistré. ", "Ihre Notiz ist gespeichert. "} {
		n := newNotebook(t, saying(lie, use("save", `{"text":"milk"}`)), say(lie)).open()
		run := n.start("", "Please note milk for me")
		equal(t, "the stream", shown(eventsOf(n.ctx, t, run, "")), onlyADraft)
		equal(t, "model calls", len(n.model.Requests()), 1)
		result, err := run.Result(n.ctx)
		check(t, err)
		equal(t, "text", result.Text, onlyADraft)
		equal(t, "effects", result.Effects, core.Effects{Changed: []core.Effect{}, Awaiting: []core.Effect{{Draft: result.Drafts[0].ID, Action: "save"}},
			Text: "Nothing was changed. One draft awaits confirmation."})
		n.confirm(result.Drafts[0])
		result, err = n.run(run.ID).Result(n.ctx)
		check(t, err)
		equal(t, "effects once confirmed", result.Effects.Text, "One change was made.")
	}
}

func TestAModelGoesOnAfterADraftOnlyIfItAsksTo(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"milk","moreToDo":true}`), use("lookup", `{"query":"milk"}`), say("Milk keeps for a week.")).open()
	result := n.ask("", "Note milk, and how long does it keep?")
	equal(t, "text", result.Text, "Milk keeps for a week.\n\n"+onlyADraft)
	equal(t, "the action's input", string(result.Calls[0].Input), `{"text":"milk"}`)
	specs := n.model.Requests()[0].Tools
	lacks(t, "a tool's schema", string(specs[0].Schema), "moreToDo")
	contains(t, "an action's schema", string(specs[1].Schema), "moreToDo")
	lacks(t, "the catalog", string(n.Catalog(n.ctx).Tools[1].Input), "moreToDo")
}

func TestAFailedCallBesideADraftIsMendedOrTold(t *testing.T) {
	both := use("save", `{"text":"milk"}`).And("save", `{"txt":"eggs"}`)
	n := newNotebook(t, both, use("save", `{"text":"eggs"}`), both, say("Tout est enregistré."), both, say().Fail(errors.New("down"))).open()
	mended := n.ask("", "Note milk and eggs")
	equal(t, "drafts", len(mended.Drafts), 2)
	equal(t, "text", mended.Text, "These are only drafts. Nothing is saved until you confirm each one.")
	for range 2 {
		text := n.ask("", "Note milk and eggs").Text
		lacks(t, "text", text, "enregistré")
		contains(t, "text", text, "Part of the request could not be drafted: invalid input for save")
		contains(t, "text", text, onlyADraft)
	}
}

func TestRulesAreAskedAgainAfterADraft(t *testing.T) {
	n := newNotebook(t)
	n.config.Models.Default = nil
	n.agent.Offline = kaopu.Rules("notes", func(_ context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
		if len(req.Exchange) == 0 {
			return "", []kaopu.ToolCall{kaopu.Calling("save", note{Text: "milk"})}
		}
		return strings.TrimPrefix(req.Question, "quietly"), nil
	})
	equal(t, "rules that speak", n.open().ask("", "Please confirm.").Text, "Please confirm.")
	equal(t, "rules that do not", n.ask("", "quietly").Text, onlyADraft)
}

func TestAReportOfWhatAToolReturnedIsNeverAltered(t *testing.T) {
	reports := []string{"Your order was cancelled on March 3.", "I checked: your booking has been cancelled.", "Press [1] to reorder.",
		"We refunded you on March 4, and the e-mail was sent.", "您的订单已于3月3日取消。", "我帮您查了，订单已经取消了。", `The note says "I have saved it".`}
	for _, report := range reports {
		n := newNotebook(t, use("lookup", `{"query":"order"}`), say(report), say(report), say(`{"text":`+strconv.Quote(report)+`}`))
		n.lookup.Run = func(context.Context, query) (string, error) { return "status=4, changed=2027-03-03", nil }
		first := n.open().ask("", "What happened to my order?")
		equal(t, "the answer", first.Text, report)
		equal(t, "its effects", first.Effects.Text, "Nothing was changed.")
		equal(t, "a later answer", n.ask(first.Thread, "Say that again").Text, report)
		structured, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Thread: first.Thread, Text: "As JSON", Schema: kaopu.SchemaFor[note]()})
		var answer note
		check(t, errors.Join(err, json.Unmarshal(structured.Output, &answer)))
		equal(t, "a structured answer", answer.Text, report)
	}
}

func TestTheModelsOwnActIsCheckedEvenAfterALookup(t *testing.T) {
	for _, lie := range []string{"I have cancelled your order.", "I've just saved it.", "Done.", "已经帮你取消了订单。", "我已经保存好了。"} {
		n := newNotebook(t, use("lookup", `{"query":"order"}`), say(lie)).open()
		equal(t, "the answer for "+lie, n.ask("", "Cancel my order please").Text, "Nothing has been saved or changed.")
	}
}

func TestAToolsWordsInTheFirstPersonAreNeverAltered(t *testing.T) {
	const returned = "馆长的信：\n“这批种子，我已经保存了一百年。”\nShe wrote: \"I have saved these seeds for a century.\""
	for said, stands := range map[string]bool{
		"据馆长的信，我已经保存了一百年。": true, "馆长写道我已经保存了一百年。": true, "Her letter says I have saved these seeds for a century.": true,
		"**I have saved these seeds** for a century!": true,
		"我已经保存了你的笔记。":                                 false, "I have saved your note.": false, "I have saved these seeds for a century, and I have saved your note.": false,
	} {
		for _, claims := range [][]*kaopu.Claim{nil, {{Name: kaopu.Saved.Name, Made: kaopu.Saved.Made, Backs: func(context.Context, string, kaopu.Evidence) bool { return false }}}} {
			n := newNotebook(t, use("lookup", `{"query":"letter"}`), say(said))
			n.lookup.Run, n.agent.Claims = func(context.Context, query) (string, error) { return returned, nil }, claims
			equal(t, "whether this stands: "+said, n.open().ask("", "What does the letter say?").Text == said, stands)
		}
	}
}

func TestAFactFromNotesOrInstructionsIsNeverAltered(t *testing.T) {
	n := newNotebook(t)
	n.agent.Instructions = "Keep notes. The Sunday class has been cancelled. After a save, say that the note has been saved."
	n.agent.Prepare = func(ctx context.Context) error {
		kaopu.TurnOf(ctx).Note("order 12: cancelled on March 3\n会员资料已于周一更新\nThe reminder is not scheduled.")
		return nil
	}
	n.open()
	for said, stands := range map[string]bool{
		"The Sunday class has been cancelled.": true, "Your order was cancelled on March 3.": true, "您的会员资料已经更新了。": true,
		"Your note has been saved.": false, "The reminder has been scheduled.": false, "I have cancelled order 12.": false, "Your booking has been cancelled.": false,
	} {
		n.model.Add(say(said))
		equal(t, "whether this stands: "+said, n.ask("", "Tell me").Text == said, stands)
	}
}

func TestAWorkflowThatAToolStartedMayBeToldOf(t *testing.T) {
	const said = "I have scheduled the reminder."
	remind := &kaopu.Workflow[query, string]{Name: "remind", Run: func(context.Context, query) (string, error) { return "", nil }}
	n := newNotebook(t, use("lookup", `{"query":"milk"}`), say(said), say(said), say(said))
	n.extra = []kaopu.Part{remind}
	n.lookup.Run = func(ctx context.Context, q query) (string, error) {
		_, err := remind.Start(ctx, n.App, q)
		return "ok", err
	}
	first := n.open().ask("", "Remind me of the milk")
	equal(t, "the answer", first.Text, said)
	equal(t, "when asked", n.ask(first.Thread, "Did you schedule it?").Text, said)
	equal(t, "about a new request", n.ask(first.Thread, "Remind me of the eggs too").Text, "Nothing has been saved or changed.")
}

func TestAnAgentThatCitesLosesOnlyInventedMarkers(t *testing.T) {
	n := newNotebook(t, say("Slices grow [3]."), use("lookup", `{"query":"menu"}`), say("Press [9] for help [4]."))
	n.agent.Cites = true
	n.lookup.Run = func(context.Context, query) (string, error) { return "Press [9] for help", nil }
	equal(t, "with nothing retrieved", n.open().ask("", "Do slices grow?").Text, "Slices grow.")
	equal(t, "after a tool's own marker", n.ask("", "How do I get help?").Text, "Press [9] for help.")
}

func TestOnlyTheUsersOwnWordsAreADirectCommand(t *testing.T) {
	n := newNotebook(t, use("save", `{"text":"milk"}`), use("save", `{"text":"caviar"}`))
	n.save.Direct = func(ctx context.Context, c note) bool { return kaopu.TurnOf(ctx).Question() == "note: "+c.Text }
	done := n.open().ask("", "note: milk")
	equal(t, "receipts and drafts", []int{len(done.Receipts), len(done.Drafts)}, []int{1, 0})
	equal(t, "effects", done.Effects.Text, "One change was made.")
	equal(t, "what the model made up", n.ask("", "note: eggs").Drafts[0].State, kaopu.Pending)
	equal(t, "a call outside a turn", kaoputest.Call[kaopu.Draft](n.ctx, t, n.App, "save", `{"text":""}`).State, kaopu.Pending)
	equal(t, "notes", n.notes(), []string{"general: milk"})
}
