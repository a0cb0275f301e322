// First is an agent with one tool and one action. It needs Ollama with qwen3.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/openai"
)

type trip struct {
	City string `json:"city"`
}

func main() {
	ctx := kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: "home"})
	weather := &kaopu.Tool[trip, string]{Name: "weather", Description: "Reads a city's forecast.",
		Run: func(_ context.Context, t trip) (string, error) { return "Sunny in " + t.City, nil }}
	book := &kaopu.Action[trip, trip, string]{Name: "book", Description: "Books a trip.",
		Draft:  func(_ context.Context, t trip) (trip, error) { return t, nil },
		Commit: func(_ context.Context, _ kaopu.Tx, t trip) (string, error) { return "Booked " + t.City, nil }}
	app, err := kaopu.Open(ctx, kaopu.Config{Dir: "data", Models: kaopu.Models{Default: openai.Ollama("qwen3")}},
		&kaopu.Agent{Name: "travel", Instructions: "Book a trip if it is sunny.", Tools: []kaopu.Callable{weather, book}})
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()
	result, err := app.Ask(ctx, kaopu.Ask{Agent: "travel", Text: "Shall I go to Hangzhou?"})
	fmt.Println(result.Text, result.Drafts, err) // app.Confirm(ctx, draft.ID, draft.Hash) books it.
}
