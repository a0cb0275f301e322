package recipe_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// sitePage is what a site puts around a recipe. It takes the title and the recipe's markup.
const sitePage = `<!doctype html><html><head><title>%s | Our Kitchen</title></head><body>
<header><nav><ul><li><a href="/">Home</a></li><li><a href="/i">Ingredients</a></li><li><a href="/c">Chicken</a></li><li><a href="/t">Dinners for 2 people</a></li></ul></nav></header>
<main>%s</main><section id="comments"><h3>3 comments</h3><p>I doubled it for 12 people and used 3 cups of rice.</p></section>
<footer><p>© Our Kitchen</p></footer></body></html>`

func TestPagesOfEveryCommonShapeImportWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/pages.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range strings.Split(string(data), "\n-- ")[1:] {
		head, markup, _ := strings.Cut(page, " --\n")
		shape, want, _ := strings.Cut(head, " | ")
		title, _, _ := strings.Cut(want, " | ")
		recipes, _ := walk(t, "pages", ".", map[string]string{"page.html": fmt.Sprintf(sitePage, title, markup)})
		if len(recipes) != 1 {
			t.Errorf("%s: %d recipes", shape, len(recipes))
			continue
		}
		r := recipes[0]
		if got := fmt.Sprintf("%s | %d | %d | %d", r.Title, r.Servings, len(r.Ingredients), len(r.Steps)); got != want {
			t.Errorf("%s: got %s, want %s\n%s %q", shape, got, want, summary(r), r.Steps)
		}
	}
}
