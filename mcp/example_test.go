package mcp_test

import (
	"context"
	"log"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/mcp"
)

func ExampleConnect() {
	ctx := context.Background()
	app, err := kaopu.Open(ctx, kaopu.Config{Dir: "data"}) // With its agents.
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()
	_, err = mcp.Connect(ctx, app, mcp.Remote{Name: "notes", URL: "https://notes.example.com/mcp",
		Headers: map[string]string{"Authorization": "Bearer ${NOTES_TOKEN}"}, ReadOnly: []string{"search"}})
	if err != nil {
		log.Print(err)
	}
}
