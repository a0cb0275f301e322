// Support is a shop's help desk, which runs with no key. Its agents refund orders under an
// approval policy, and its workflows wait for customers, parcels and the clock.
// It is a module of its own, as yours will be. README.md has a tour.
package main

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
	"github.com/kaopu-go/kaopu/web"
)

var program = cli.Program{Name: "support", Short: "A shop's help desk", Install: install, Authenticate: authenticate,
	// No customer gets more than this back in a day, whoever approves.
	Budget: kaopu.Budget{PerRun: 500 * kaopu.Unit, PerDay: 500 * kaopu.Unit}}

func main() { program.Main() }

// A desk holds what the parts of the help desk share.
type desk struct {
	app    *kaopu.App
	bank   bank
	refund *kaopu.Action[refundRequest, refund, string]
}

func install(ctx context.Context, app *kaopu.App, env cli.Env) error {
	d := &desk{app: app, bank: bank{dir: app.Dir()}}
	d.refund = d.refundAction()
	front, err := d.agents(ctx, env.Embedder)
	if err != nil {
		return err
	}
	cards := web.Section{Name: "desk", Drafts: []web.DraftCard{{Action: "refund", Title: "Refund"}}}
	return app.Register(ctx, front, d.hooks(), signInPage, &kaopu.Extension{Value: cards},
		parcelArrived, d.returnsV1(), d.returns(),
		d.reviewDigest(), d.everyMorning())
}
