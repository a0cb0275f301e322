package recipe_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/internal/need"
)

func walkCorpus(t testing.TB, folder, path string) ([]recipe.Recipe, []kaopu.ImportProblem) {
	t.Helper()
	root := filepath.Join(need.Corpus(t), "recipes", folder)
	src := kaopu.Import{FS: os.DirFS(root), Path: path, Origin: root, Progress: func(int, int) {}}
	recipes, problems, err := recipe.WalkWithPictures(t.Context(), src, kaopu.English, func(recipe.Picture) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return recipes, problems
}

func TestPublicPagesImportWithTheirServingsAndIngredients(t *testing.T) {
	labels, err := os.ReadFile(filepath.Join(need.Corpus(t), "recipes", "pages", "expected.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var pages, imported, stated, served, titled, wanted, kept, read int
	for line := range strings.Lines(string(labels)) {
		var want struct {
			File        string   `json:"file"`
			Title       string   `json:"title"`
			Yields      string   `json:"yields"`
			Ingredients []string `json:"ingredients"`
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		pages++
		recipes, _ := walkCorpus(t, "pages", want.File)
		if len(recipes) == 0 {
			t.Logf("%s: no recipe", want.File)
			continue
		}
		r := recipes[0]
		if imported++; strings.EqualFold(squeeze(r.Title), squeeze(strings.TrimSuffix(want.Title, " Recipe"))) {
			titled++
		} else {
			t.Logf("%s: title %q, want %q", want.File, r.Title, want.Title)
		}
		if count, unit, _ := strings.Cut(want.Yields, " "); strings.HasPrefix(unit, "serving") {
			if stated++; count == strconv.Itoa(r.Servings) || count == strconv.Itoa(r.ServingsUpTo) {
				served++
			} else {
				t.Logf("%s: serves %d, want %s", want.File, r.Servings, count)
			}
		}
		alike := func(a, b string) bool {
			a, b = strings.ToLower(squeeze(a)), strings.ToLower(squeeze(b))
			return strings.Contains(a, b) || strings.Contains(b, a)
		}
		for _, text := range want.Ingredients {
			if wanted++; slices.ContainsFunc(r.Ingredients, func(in recipe.Ingredient) bool { return alike(in.Text, text) }) {
				kept++
			} else {
				t.Logf("%s: lacks %q", want.File, text)
			}
		}
		for _, in := range r.Ingredients {
			if read++; !slices.ContainsFunc(want.Ingredients, func(text string) bool { return alike(in.Text, text) }) {
				t.Logf("%s: has %q too", want.File, in.Text)
			}
		}
	}
	t.Logf("%d of %d pages import, %d with their title; %d of %d get their servings; %d of %d ingredients are among the %d read", imported, pages, titled, served, stated, kept, wanted, read)
	if imported*100 < pages*95 || served*100 < stated*95 || kept*100 < wanted*90 {
		t.Error("want 95% of pages and of servings, and 90% of ingredients")
	}
}

func BenchmarkPages(b *testing.B) {
	for b.Loop() {
		walkCorpus(b, "pages", ".")
	}
}
