package main

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

type verdict struct {
	Review string `json:"review"`
	Urgent bool   `json:"urgent" jsonschema:"Whether someone should write to this customer today"`
}

// reviewDigest sorts the shop's reviews for a manager, four at a time.
func (d *desk) reviewDigest() *kaopu.Workflow[struct{}, []verdict] {
	return &kaopu.Workflow[struct{}, []verdict]{Name: "reviewDigest", Description: "Finds the reviews that need an answer.",
		Allow: func(c kaopu.Caller) bool { return c.Role == manager || c.Role == kaopu.RoleOwner },
		Steps: []kaopu.Step{{Name: "judge", Retries: 2}},
		Run: func(ctx context.Context, _ struct{}) ([]verdict, error) {
			return kaopu.Map(ctx, "judge", reviews, 4, d.judge)
		}}
}

func (d *desk) judge(ctx context.Context, r review) (verdict, error) {
	if d.app.Model(core.FastModel) == nil {
		return verdict{Review: r.Text, Urgent: r.Stars <= 2}, nil
	}
	return kaopu.Generate[verdict](ctx, d.app, core.FastModel, kaopu.Request{Instructions: "Judge this review of our shop.", Question: r.Text})
}

func (d *desk) everyMorning() *kaopu.Schedule {
	return &kaopu.Schedule{Name: "morningDigest", Cron: "0 9 * * mon-fri",
		Caller: kaopu.Caller{User: "mia", Tenant: "shop", Role: manager, Zone: "Europe/London"},
		Start:  func(ctx context.Context) (*kaopu.Run, error) { return d.reviewDigest().Start(ctx, d.app, struct{}{}) }}
}
