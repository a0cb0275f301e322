package kaopu_test

import (
	"context"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/inspect"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestTheContextThatAModelSawIsRebuiltFromTheJournal(t *testing.T) {
	n := newNotebook(t)
	n.agent.Limits.HistoryTokens = 600
	n.agent.Prepare = func(ctx context.Context) error {
		turn := kaopu.TurnOf(ctx)
		turn.SetConstraints([]kaopu.Constraint{{Kind: "exclude", Value: "peanut"}})
		turn.Note("It is raining.")
		turn.Retrieved(kaopu.Passage{ID: "p", Source: "rain.md", Text: "Rain is wet."})
		return nil
	}
	thread := n.open().chatter("", 12)
	n.model.Add(use("lookup", `{"query":"rain"}`), say("It is wet."))
	run := n.run(n.ask(thread, "What is rain like?").Run)

	sent := n.model.Requests()[12:]
	for _, e := range eventsOf(n.ctx, t, run, "") {
		if e.Type != core.EventModel {
			continue
		}
		got, err := inspect.Request(n.ctx, n.App, run.ID, e.ID())
		check(t, err)
		want := sent[0]
		want.Now, sent = time.Time{}, sent[1:]
		gotSystem, gotMessages := got.Prompt()
		wantSystem, wantMessages := want.Prompt()
		contains(t, "system prompt", gotSystem, "<summary>")
		equal(t, "system prompt", gotSystem, wantSystem)
		equal(t, "messages", gotMessages, wantMessages)

		_, err = inspect.Request(kaoputest.Context(t, func(c *kaopu.Caller) { c.Debug = false }), n.App, run.ID, e.ID())
		fails(t, err, kaopu.Forbidden)
		_, err = inspect.Request(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" }), n.App, run.ID, e.ID())
		fails(t, err, kaopu.NotFound)
	}
	equal(t, "calls without an event", len(sent), 0)
}

func TestAnAgentCanBeEquippedWithAToolWhoseSchemaIsKnownAtRunTime(t *testing.T) {
	n := newNotebook(t, use("echo", `{"word":true}`), use("echo", `{"word":"hi"}`), say("Done.")).open()
	echo := &kaopu.Tool[kaopu.JSON, kaopu.JSON]{Name: "echo",
		Schema: kaopu.JSON(`{"type":"object","properties":{"word":{"type":"string"}}}`),
		Run:    func(_ context.Context, in kaopu.JSON) (kaopu.JSON, error) { return in, nil }}
	check(t, n.Register(n.ctx, &kaopu.AgentTools{Agent: "notes", Tools: []kaopu.Callable{echo}}))
	calls := n.ask("", "Echo it").Calls
	equal(t, "first call", calls[0].Code, kaopu.Invalid)
	equal(t, "second call", string(calls[1].Output), `{"word":"hi"}`)
}
