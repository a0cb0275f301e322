package main

import (
	"context"
	"fmt"
	"time"

	"github.com/kaopu-go/kaopu"
)

const (
	day = 24 * time.Hour
	// inspection would be a day in a real shop.
	inspection = 2 * time.Second
)

type returnRequest struct {
	Order string `json:"order"`
}

// A choice is asked of the customer, who is shown a form with these fields.
type choice struct {
	Refund string `json:"refund" enum:"money,credit" jsonschema:"Money back, or store credit?"`
}

// A parcel is what the carrier's webhook tells of a return. Its subject is the order's number.
type parcel struct {
	Damaged bool `json:"damaged"`
}

var parcelArrived = &kaopu.Signal[parcel]{Name: "parcelArrived", Description: "A returned parcel has reached the warehouse.",
	Allow: func(c kaopu.Caller) bool { return c.Role == carrier }}

// returns takes an order back. It can take weeks, and is only a row in the database meanwhile.
func (d *desk) returns() *kaopu.Workflow[returnRequest, string] {
	return &kaopu.Workflow[returnRequest, string]{Name: "returns", Description: "Takes an order back, and refunds it.", Version: 2,
		Steps: []kaopu.Step{{Name: "ask"}, {Name: "arrive"}, {Name: "inspect"}, {Name: "draft"}, {Name: "decide"}},
		Run: func(ctx context.Context, in returnRequest) (string, error) {
			o, err := ownOrder(ctx, in.Order)
			if err != nil {
				return "", err
			}
			wish, err := kaopu.AskUser[choice](ctx, "ask", fmt.Sprintf("How shall we refund the %s?", o.Item), 7*day)
			if wish == nil {
				return "The customer did not answer.", err
			}
			box, err := parcelArrived.Await(ctx, "arrive", o.ID, 30*day)
			if box == nil {
				return "The parcel never came.", err
			}
			if box.Damaged {
				if err := kaopu.Sleep(ctx, "inspect", inspection); err != nil {
					return "", err
				}
			}
			return d.payBack(ctx, refundRequest{Order: o.ID, Credit: wish.Refund == "credit"})
		}}
}

// returnsV1 is the workflow as it was before it asked or inspected. It stays registered until
// its last run has ended. New runs get the higher version.
func (d *desk) returnsV1() *kaopu.Workflow[returnRequest, string] {
	return &kaopu.Workflow[returnRequest, string]{Name: "returns", Version: 1,
		Steps: []kaopu.Step{{Name: "arrive"}, {Name: "draft"}, {Name: "decide"}},
		Run: func(ctx context.Context, in returnRequest) (string, error) {
			if box, err := parcelArrived.Await(ctx, "arrive", in.Order, 30*day); box == nil {
				return "The parcel never came.", err
			}
			return d.payBack(ctx, refundRequest{Order: in.Order})
		}}
}

// payBack drafts a refund, and waits for whoever decides on it.
func (d *desk) payBack(ctx context.Context, in refundRequest) (string, error) {
	draft, err := kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Draft, error) { return d.refund.Propose(ctx, in) })
	if err != nil {
		return "", err
	}
	draft, err = kaopu.Await(ctx, "decide", draft.ID)
	return fmt.Sprintf("The refund is %s.", draft.State), err
}

// startReturn lets an agent begin the workflow, which outlives the agent's turn.
func (d *desk) startReturn() *kaopu.Tool[returnRequest, string] {
	return &kaopu.Tool[returnRequest, string]{Name: "startReturn", Description: "Begins the return of an order.",
		Run: func(ctx context.Context, in returnRequest) (string, error) {
			if _, err := ownOrder(ctx, in.Order); err != nil {
				return "", err
			}
			_, err := d.returns().Start(ctx, d.app, in)
			return "Please answer one question on the Drafts page, and then post the parcel to us.", err
		}}
}
