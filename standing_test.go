package kaopu_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// These tests cover what code says of the drafts that a turn has made, taken over or left behind.

const (
	small      = `{"text":"milk","topic":"small"}`
	doneByRule = `This was approved by the rule "small notes", and is done: Note milk`
)

func (n *notebook) summarized() *notebook {
	n.save.Summary = func(_ context.Context, c note) string { return "Note " + c.Text }
	return n
}

func TestAnErrorAfterAWriteDoesNotDenyIt(t *testing.T) {
	n := newNotebook(t, use("save", small)).withPolicy().summarized()
	n.extra = append(n.extra, &kaopu.Hooks{Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
		_, _ = next(ctx, call.Input)
		return nil, kaopu.Errorf(kaopu.Forbidden, "The audit failed.")
	}})
	equal(t, "the answer", n.open().ask("", "Note milk").Text, doneByRule+"\n\nAn error came afterwards, and undid nothing: The audit failed.")
}

func TestARefusedWriteIsToldOfWhateverTheModelSays(t *testing.T) {
	for name, replies := range map[string][]string{"once": {small}, "twice": {small, small}} {
		n := newNotebook(t).withPolicy().summarized().agreeable()
		for _, input := range replies {
			n.model.Add(use("save", input))
		}
		(&mailbox{fault: func(context.Context, int32, func()) error { return kaopu.Errorf(kaopu.Invalid, "No such address.") }}).attach(n, false)
		result := n.open().ask("", "Note milk")
		equal(t, name, []any{result.Text, result.Drafts[0].State, len(result.Effects.Failed)},
			[]any{"Fine.\n\nNot done: Note milk\nNo such address.", core.Failed, len(replies)})
	}
}

func TestAnEditTellsOfTheWriteThatItLeavesBehind(t *testing.T) {
	n := newNotebook(t, use("save", small)).withPolicy().summarized().agreeable()
	_, endOutage := n.outage()
	n.agent.GoesOn = true
	edit := n.replace(n.open().ask("", "Note milk").Run, "Note nothing")
	for _, part := range []string{"does not undo", "No result yet: Note milk", "you can withdraw it"} {
		contains(t, "the answer", edit.Text, part)
	}
	equal(t, "its effects", edit.Effects.Text, "One outside write has not been made yet, and will be tried again.")

	endOutage()
	n.confirm(edit.Drafts[0])
	equal(t, "turns, since the request was taken back", len(n.turns(edit.Thread)), 2)
	for _, result := range []kaopu.Result{n.rest(n.run(edit.Run)), n.replace(edit.Run, "")} {
		contains(t, "the answer", result.Text, "does not undo")
		equal(t, "its effects", result.Effects.Text, "An earlier change stands, and was not made again.")
	}
}

func TestARegeneratedTurnGoesOnAfterTheWriteThatItTookOver(t *testing.T) {
	n := newNotebook(t, use("save", small), use("save", small), use("save", small).And("save", milk)).withPolicy().agreeable()
	box, endOutage := n.outage()
	n.agent.GoesOn = true
	again := n.replace(n.replace(n.open().ask("", "Note milk").Run, "").Run, "")
	_, err := n.Reject(n.ctx, again.Drafts[1].ID)
	check(t, err)
	equal(t, "turns while the write is under way", len(n.turns(again.Thread)), 3)
	endOutage()
	n.confirm(again.Drafts[0])
	equal(t, "turns and writes", []int{len(n.turns(again.Thread)), int(box.sent.Load())}, []int{4, 1})
	contains(t, "what the model is told", n.lastPrompt(), "The save draft is now committed")
}

func TestADeadProcessDoesNotVouchForARunsCode(t *testing.T) {
	n := newNotebook(t)
	run, d := n.awaiting()
	var code string
	eventually(t, "the advertisement", func() bool {
		return n.DB().Unscoped().QueryRow(n.ctx, `SELECT code FROM kaopu_deployed`).Scan(&code) == nil
	})
	flow := n.extra
	n.extra = nil
	n.restart()
	n.exec(`INSERT INTO kaopu_deployed VALUES ('killed', $1, $2)`, code, time.Now().Add(300*time.Millisecond).UnixMilli())
	_, err := n.Confirm(n.ctx, d.ID, d.Hash)
	fails(t, err, kaopu.Unavailable)

	n.extra = flow
	n.work(n.another())
	eventually(t, "a live process", func() bool { return n.rest(n.run(run.ID)).Stranded == "" })
	n.confirm(d)
	equal(t, "outcome", n.ended(n.run(run.ID)), `"committed"`)
}

func TestWhatAFailedCallReturnsCanBeEncoded(t *testing.T) {
	n := newNotebook(t, use("lookup", `{`), use("nothing", ``), say("Sorry.")).open()
	var values [7]any
	var errs [7]error
	values[0], errs[0] = n.Draft(n.ctx, "none")
	values[1], errs[1] = n.Reject(n.ctx, "none")
	values[2], errs[2] = n.Confirm(n.ctx, "none", "")
	values[3], errs[3] = n.Submit(n.ctx, "save", kaopu.JSON(""))
	values[4], errs[4] = n.Ask(n.ctx, kaopu.Ask{Agent: "none", Text: "Hello"})
	values[5], errs[5] = n.Thread(n.ctx, "none")
	values[6], errs[6] = n.Ask(kaopu.WithCaller(n.ctx, kaopu.Caller{User: "me", Tenant: "home", Debug: true}), kaopu.Ask{Agent: "notes", Text: "Hello"})
	fails(t, errors.Join(errs[:2]...), kaopu.NotFound)
	_, err := json.Marshal([]any{values, errs, kaopu.Event{}, kaopu.Call{}, core.Question{}, core.Card{}})
	check(t, err)
}
