package recall_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge/recall"
)

func Example() {
	ctx := kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: "home"})
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	app := must(kaopu.Open(ctx, kaopu.Config{Dir: dir, Models: kaopu.Models{Default: kaoputest.Script(kaoputest.Say("Try vinegar."))}}))
	defer app.Close()

	threads := must(recall.Open(ctx, app, nil))
	err := app.Register(ctx, &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{threads.Tool()}})

	must(app.Ask(ctx, kaopu.Ask{Agent: "desk", Text: "How do I descale my kettle?"}))
	fmt.Println(must(threads.Search(ctx, recall.Query{Text: "kettles"})).Hits[0].Answer, err)
	// Output: Try vinegar. <nil>
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
