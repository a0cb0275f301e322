package kaopu_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/kaopu-go/kaopu"
)

func ExampleWorkflow() {
	type order struct {
		Item string `json:"item"`
	}
	buy := &kaopu.Action[order, order, string]{Name: "buy", Description: "Drafts an order.",
		Draft:  func(_ context.Context, o order) (order, error) { return o, nil },
		Commit: func(_ context.Context, _ kaopu.Tx, o order) (string, error) { return o.Item, nil }}

	restock := &kaopu.Workflow[order, string]{Name: "restock", Description: "Orders an item, once a person agrees.",
		Steps: []kaopu.Step{{Name: "propose", Retries: 2}, {Name: "decide"}},
		Run: func(ctx context.Context, in order) (string, error) {
			draft, err := kaopu.Do(ctx, "propose", func(ctx context.Context) (kaopu.Draft, error) { return buy.Propose(ctx, in) })
			if err != nil {
				return "", err
			}
			if draft, err = kaopu.Await(ctx, "decide", draft.ID); err != nil {
				return "", err // Also while it waits: the run then rests in storage.
			}
			if draft.State != kaopu.Committed {
				return "left alone", nil
			}
			return "ordered " + in.Item, nil
		}}

	ctx := kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: "home"})
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	app := must(kaopu.Open(ctx, kaopu.Config{Dir: dir}, buy, restock))
	defer app.Close()

	run := must(app.Call(ctx, "restock", kaopu.JSON(`{"item":"rice"}`)))
	waiting := must(run.Wait(ctx))
	fmt.Println(waiting.Status)
	must(app.Confirm(ctx, waiting.Drafts[0].ID, waiting.Drafts[0].Hash))
	fmt.Println(string(must(run.Wait(ctx)).Output))
	// Output:
	// waiting
	// "ordered rice"
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
