package web_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/web"
)

// A page that shows a tool's output. A program would embed its files.
func ExampleSection() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "kaopu")
	defer os.RemoveAll(dir)

	plants := &kaopu.Tool[struct{}, []string]{Name: "listPlants",
		Run: func(context.Context, struct{}) ([]string, error) { return []string{"basil", "mint"}, nil }}
	section := web.Section{Name: "garden",
		Files: fstest.MapFS{"plants.html": {Data: []byte(`<h1>Plants</h1><ul class="card list">{{range .}}<li>{{.}}</li>{{end}}</ul>`)}},
		Pages: []web.Page{{Path: "plants", Title: "Plants", Icon: "list", Template: "plants.html", Data: web.FromTool(plants)}}}

	app, err := kaopu.Open(ctx, kaopu.Config{Dir: dir}, plants, &kaopu.Extension{Value: section})
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()
	fmt.Println(web.Install(ctx, app)) // A server of app now has /garden/plants.
	// Output: <nil>
}
