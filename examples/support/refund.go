package main

import (
	"context"
	"fmt"
	"time"

	"github.com/kaopu-go/kaopu"
)

type refundRequest struct {
	Order  string `json:"order"`
	Credit bool   `json:"credit,omitzero" jsonschema:"Store credit, in place of money"`
}

// A refund is what an approver reads, and exactly what is then paid.
type refund struct {
	Order  order `json:"order"`
	Credit bool  `json:"credit"`
}

// whoApproves is the shop's policy. It binds agents, workflows and direct commands alike.
func whoApproves(_ context.Context, r refund) kaopu.Approval {
	switch {
	case r.Credit:
		return kaopu.Approval{Within: time.Hour} // The customer's own confirmation is enough.
	case r.Order.Paid < 20*kaopu.Unit:
		return kaopu.Approval{Rule: "under $20"}
	}
	return kaopu.Approval{Role: manager, Within: 3 * 24 * time.Hour}
}

func (d *desk) refundAction() *kaopu.Action[refundRequest, refund, string] {
	return &kaopu.Action[refundRequest, refund, string]{Name: "refund", Description: "Refunds one of the customer's orders in full.",
		Draft: func(ctx context.Context, in refundRequest) (refund, error) {
			o, err := ownOrder(ctx, in.Order)
			if err != nil {
				return refund{}, err
			}
			key, err := d.bank.keyOf(o.ID)
			if key != "" {
				err = errRefunded
			}
			return refund{Order: o, Credit: in.Credit}, err
		},
		Summary: func(_ context.Context, r refund) string {
			how := "to the card"
			if r.Credit {
				how = "as store credit"
			}
			return fmt.Sprintf("Refund $%s %s for the %s (order %s).", r.Order.Paid, how, r.Order.Item, r.Order.ID)
		},
		Price:    func(r refund) kaopu.Money { return r.Order.Paid },
		Replaces: func(newer, older refund) bool { return newer.Order.ID == older.Order.ID },
		Approval: whoApproves,
		Outside: &kaopu.Outside[refund, string]{
			Send: func(_ context.Context, key string, r refund) (string, error) {
				return "refunded", d.bank.pay(key, r.Order.ID)
			},
			Lookup: func(_ context.Context, key string, r refund) (string, bool, error) {
				paidWith, err := d.bank.keyOf(r.Order.ID)
				return "refunded", paidWith == key, err
			}}}
}
