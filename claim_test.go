package kaopu_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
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
	want := []kaopu.Citation{{Ref: 1, Passage: "p", Source: "slices.md", Quote: "A slice is a view of an array."}}
	equal(t, "citations", first.Citations, want)
	equal(t, "later on the thread", n.ask(first.Thread, "Say it again").Citations, want)
	equal(t, "on another thread", n.ask("", "What is a slice?").Citations, []kaopu.Citation{})
}

func TestAStopDropsTheSentenceThatIsHeld(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say("Here is the plan. I have sa").Hang(reached)).open()
	run := n.start("", "Plan it for me")
	<-reached
	check(t, run.Stop(n.ctx))
	equal(t, "text", strings.TrimSpace(shown(eventsOf(n.ctx, t, run, ""))), "Here is the plan.")
}
