package kaopu_test

import (
	"context"
	"fmt"
	"os"
	"regexp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// scratchApp opens an App whose model gives these replies.
func scratchApp(model kaopu.Model, parts ...kaopu.Part) (ctx context.Context, app *kaopu.App, done func()) {
	ctx = kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: "home"})
	dir := must(os.MkdirTemp("", "example"))
	app = must(kaopu.Open(ctx, kaopu.Config{Dir: dir, Models: kaopu.Models{Default: model}}, parts...))
	return ctx, app, func() {
		app.Close()
		os.RemoveAll(dir)
	}
}

func ExampleAgent_AsTool() {
	type order struct {
		ID string `json:"id"`
	}
	refund := &kaopu.Action[order, order, string]{Name: "refund",
		Draft:  func(_ context.Context, o order) (order, error) { return o, nil },
		Commit: func(_ context.Context, _ kaopu.Tx, o order) (string, error) { return o.ID, nil }}

	billing := &kaopu.Agent{Name: "billing", Description: "Handles invoices and refunds.", Tools: []kaopu.Callable{refund}}
	desk := &kaopu.Agent{Name: "desk", Instructions: "Help the customer.", Tools: []kaopu.Callable{billing.AsTool()}}

	ctx, app, done := scratchApp(kaoputest.Script(use("billing", `{"task":"Refund order 7"}`), use("refund", `{"id":"7"}`)), desk)
	defer done()
	result := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "Please refund order 7"}))
	fmt.Println(result.Drafts[0].Action, result.Drafts[0].State)
	// Output: refund pending
}

func ExampleAgent_Handoff() {
	desk := &kaopu.Agent{Name: "desk", Description: "Takes any other question."}
	repairs := &kaopu.Agent{Name: "repairs", Description: "Helps to fix a device.", Tools: []kaopu.Callable{desk.Handoff()}}
	desk.Tools = append(desk.Tools, repairs.Handoff())

	ctx, app, done := scratchApp(kaoputest.Script(use("handTo_repairs", `{}`), say("Is it plugged in?")), desk)
	defer done()
	result := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "My kettle is dead"}))
	fmt.Println(result.HandedTo+":", result.Text)
	// Output: repairs: Is it plugged in?
}

func ExampleHooks() {
	card := regexp.MustCompile(`\b(?:\d[ -]?){15}\d\b`)
	redact := &kaopu.Hooks{
		Input: func(_ context.Context, ask *kaopu.Ask) error {
			ask.Text = card.ReplaceAllString(ask.Text, "[card]")
			return nil
		},
		Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
			output, err := next(ctx, call.Input)
			return card.ReplaceAll(output, []byte("[card]")), err
		},
	}

	ctx, app, done := scratchApp(kaoputest.Script(say("Thank you.")), &kaopu.Agent{Name: "desk"}, redact)
	defer done()
	result := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "My card is 4242 4242 4242 4242"}))
	fmt.Println(must(app.Thread(ctx, result.Thread)).Title)
	// Output: My card is [card]
}

func ExampleAsk_replace() {
	ctx, app, done := scratchApp(kaoputest.Script(say("Paris."), say("Rome."), say("It is Rome.")), &kaopu.Agent{Name: "desk"})
	defer done()
	first := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "What is the capital of France?"}))

	edited := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Replace: first.Run, Text: "What is the capital of Italy?"}))
	again := must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Replace: edited.Run}))
	fmt.Println(again.Question, again.Text)
	// Output: What is the capital of Italy? It is Rome.
}

func ExampleAsk_files() {
	model := kaoputest.Script(say("The kettle is cracked."))
	model.Images = true
	ctx, app, done := scratchApp(model, &kaopu.Agent{Name: "desk"})
	defer done()

	caller := kaopu.Caller{User: "ada", Tenant: "shop", Attributes: map[string]string{"customer": "C-1042"}}
	result := must(app.Ask(kaopu.WithCaller(ctx, caller), kaopu.Ask{Agent: "desk", Text: "It came like this.",
		ThreadKey: "ticket-7",
		Files:     []kaopu.File{{Name: "kettle.png", Data: photo}},
		Settings:  kaopu.Settings{Temperature: new(0.2), MaxTokens: 500}}))
	fmt.Println(result.Files[0].Type, result.Text)
	// Output: image/png The kettle is cracked.
}

func ExampleGenerate() {
	ctx, app, done := scratchApp(kaoputest.Script(say(`{"topic":"billing","urgent":true}`)))
	defer done()

	type triage struct {
		Topic  string `json:"topic" enum:"billing,repairs,other"`
		Urgent bool   `json:"urgent"`
	}
	t, err := kaopu.Generate[triage](ctx, app, core.FastModel, kaopu.Request{Instructions: "Sort this ticket.", Question: "I was charged twice!"})
	fmt.Println(t.Topic, t.Urgent, err)
	// Output: billing true <nil>
}
