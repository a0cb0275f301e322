package main

import (
	"context"
	"embed"
	"io/fs"
	"iter"
	"regexp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/agentskills"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/recall"
)

//go:embed skills
var files embed.FS

var listOrders = &kaopu.Tool[struct{}, []order]{Name: "listOrders", Description: "Lists the customer's orders.",
	Run: func(ctx context.Context, _ struct{}) ([]order, error) { return ownOrders(ctx), nil }}

// agents returns the agent that customers talk to. It gives billing a task, as it would call
// a tool, and hands the whole thread to repairs.
func (d *desk) agents(ctx context.Context, embedder core.Embedder) (*kaopu.Agent, error) {
	earlier, err := recall.Open(ctx, d.app, embedder)
	if err != nil {
		return nil, err
	}
	folder, _ := fs.Sub(files, "skills") // The name is valid.
	guides, err := agentskills.Load(folder)
	if err != nil {
		return nil, err
	}

	billing := &kaopu.Agent{Name: "billing", Description: "Refunds an order. Tell it the order's number.",
		Instructions: "Refund the order that the task names. Use store credit only if the task asks for it.",
		Settings:     kaopu.Settings{Temperature: new(0.0)},
		Tools:        []kaopu.Callable{listOrders, d.refund}, Offline: kaopu.Rules("billing", billingRules)}

	repairs := &kaopu.Agent{Name: "repairs", Description: "Helps with a device that does not work.",
		Instructions: "Help the customer to fix their device. Look at any photo, and read the guide first. Hand anything else back.",
		Offline:      kaopu.Rules("repairs", repairRules)}

	front := &kaopu.Agent{Name: "desk", Title: kaopu.Text{EN: "Help desk"}, Description: "Helps with orders, refunds and returns.",
		Instructions: "You are a kitchen shop's help desk. Be brief and kind. Take every fact about an order from a tool.",
		Starters: []kaopu.Text{{EN: "What have I ordered?"}, {EN: "Refund order 1001"}, {EN: "Refund order 1002"},
			{EN: "I want to return order 1003"}, {EN: "My kettle is slow"}},
		GoesOn: true, // It tells the customer when a manager has decided.
		Tools:  []kaopu.Callable{listOrders, d.startReturn(), earlier.Tool(), billing.AsTool(), repairs.Handoff()}, Offline: kaopu.Rules("desk", deskRules)}

	repairs.Tools = []kaopu.Callable{guides, front.Handoff()}
	return front, nil
}

var cardNumber = regexp.MustCompile(`\b(?:\d[ -]?){15}\d\b`)

// hooks keep card numbers out of storage and so out of every prompt, whether a customer or a
// tool gives one. They also log which agent asks which model.
func (d *desk) hooks() *kaopu.Hooks {
	return &kaopu.Hooks{
		Input: func(_ context.Context, ask *kaopu.Ask) error {
			ask.Text = cardNumber.ReplaceAllString(ask.Text, "[card]")
			return nil
		},
		Tool: func(ctx context.Context, call kaopu.Call, next func(context.Context, kaopu.JSON) (kaopu.JSON, error)) (kaopu.JSON, error) {
			output, err := next(ctx, call.Input)
			return cardNumber.ReplaceAll(output, []byte("[card]")), err
		},
		Model: func(ctx context.Context, req *kaopu.Request, next kaopu.Model) iter.Seq2[kaopu.Chunk, error] {
			d.app.Logger().DebugContext(ctx, "asking", "agent", kaopu.AgentOf(ctx), "model", next.Info().Name)
			return next.Stream(ctx, req)
		}}
}
