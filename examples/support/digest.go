package main

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

type assessment struct {
	Review string `json:"review"`
	Urgent bool   `json:"urgent" jsonschema:"Whether someone should write to this customer today"`
}

// reviewDigest sorts the shop's reviews for a manager, four at a time.
func (d *desk) reviewDigest() *kaopu.Workflow[struct{}, []assessment] {
	return &kaopu.Workflow[struct{}, []assessment]{Name: "reviewDigest", Description: "Finds the reviews that need an answer.",
		Allow: func(c kaopu.Caller) bool { return c.Role == manager || c.Role == kaopu.RoleOwner },
		Steps: []kaopu.Step{{Name: "judge", Retries: 2}},
		Run: func(ctx context.Context, _ struct{}) ([]assessment, error) {
			return kaopu.Map(ctx, "judge", reviews, 4, d.judge)
		}}
}

func (d *desk) judge(ctx context.Context, r review) (assessment, error) {
	if d.app.Models().For(core.FastModel) == nil {
		return assessment{Review: r.Text, Urgent: r.Stars <= 2}, nil
	}
	return kaopu.Generate[assessment](ctx, d.app, core.FastModel, kaopu.Request{Instructions: "Judge this review of our shop.", Question: r.Text})
}

func (d *desk) everyMorning() *kaopu.Schedule {
	return &kaopu.Schedule{Name: "morningDigest", Cron: "0 9 * * mon-fri",
		Caller: kaopu.Caller{User: "mia", Tenant: "shop", Role: manager, Zone: "Europe/London"},
		Start:  func(ctx context.Context) (*kaopu.Run, error) { return d.reviewDigest().Start(ctx, d.app, struct{}{}) }}
}
