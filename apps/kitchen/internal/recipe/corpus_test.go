package recipe_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/internal/need"
)

// These patterns read the raw files, and share nothing with the importer.
var (
	listItem     = regexp.MustCompile(`^\s*(?:[-*+]|\d+\.) +(.*\S)`)
	statesAmount = regexp.MustCompile(`(?i)\d|[½¼¾⅓⅔⅛]|[一二两三四五六七八九十半] ?[小大]?[个只颗根条片块瓣把勺斤两包盒瓶张撮杯碗]|^(?:an?|one|two|three|four|five|six|half) `)
	linkTarget   = regexp.MustCompile(`\]\([^)]*\)`)
	notProse     = regexp.MustCompile(`(?s)\A---.*?\n---|<!--.*?-->|!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|<[a-z/][^>]*>`)
)

// squeeze keeps only the letters and digits that a reader sees.
func squeeze(s string) string {
	return strings.Join(strings.FieldsFunc(linkTarget.ReplaceAllString(s, ""), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), "")
}

// linesWithAmounts returns the list items with a numeral in them under a file's heading for amounts.
func linesWithAmounts(source string) []string {
	var lines []string
	inside := false
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "## ") {
			inside = strings.Contains(line, "计算") || strings.Contains(line, "Ingredients")
		} else if m := listItem.FindStringSubmatch(line); inside && m != nil && statesAmount.MatchString(m[1]) {
			lines = append(lines, m[1])
		}
	}
	return lines
}

func TestNearlyEveryPublicRecipeCanBeCheckedAgainstAnExclusion(t *testing.T) {
	var all, some, mostly int
	for _, folder := range []string{"howtocook/dishes", "based-cooking/recipes"} {
		root := filepath.Join(need.Corpus(t), "recipes", folder)
		recipes, _, err := recipe.Walk(t.Context(), kaopu.Import{FS: os.DirFS(root), Path: ".", Origin: root, Progress: func(int, int) {}}, kaopu.English)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range recipes {
			all++
			if u := r.Unknown(); u.Mostly {
				mostly++
			} else if len(u.Names) > 0 {
				some++
			}
		}
	}
	t.Logf("of %d recipes, %d are mostly unknown and %d name some unknown ingredient", all, mostly, some)
	if mostly*100 > all {
		t.Error("want at most 1% mostly unknown")
	}
}

func TestThePublicCollectionsImportWithTheirAmountsAndEveryFood(t *testing.T) {
	for _, folder := range []string{"howtocook/dishes", "based-cooking/recipes"} {
		root := filepath.Join(need.Corpus(t), "recipes", folder)
		files := os.DirFS(root)
		recipes, problems, err := recipe.Walk(t.Context(), kaopu.Import{FS: files, Path: ".", Origin: root, Progress: func(int, int) {}}, kaopu.English)
		if err != nil {
			t.Fatal(err)
		}
		stated, read, ids := 0, 0, map[string]bool{}
		for _, r := range recipes {
			ids[r.ID] = true
			source, err := fs.ReadFile(files, r.Source)
			if err != nil {
				t.Fatal(err)
			}
			texts, measured := r.Prose(), []string{}
			for _, in := range r.Ingredients {
				texts = append(texts, in.Text)
				if written, _, _ := strings.Cut(in.Text, "\n"); in.Amount.Known() {
					measured = append(measured, squeeze(written))
				}
			}
			for _, line := range linesWithAmounts(string(source)) {
				stated++
				whole := squeeze(line)
				if slices.ContainsFunc(measured, func(text string) bool { return strings.Contains(whole, text) || strings.HasPrefix(text, whole) }) {
					read++
				}
			}
			kept, prose := squeeze(strings.Join(texts, "\n")), notProse.ReplaceAllString(string(source), " ")
			for _, m := range food.Scan(prose) {
				if name := prose[m.Start:m.End]; !strings.Contains(kept, squeeze(name)) {
					t.Errorf("%s lost %q", r.Source, name)
				}
			}
		}
		t.Logf("%s: %d recipes, %d problems; %d of %d lines that state an amount get it", folder, len(recipes), len(problems), read, stated)
		if len(ids) != len(recipes) || len(problems)*50 > len(recipes) || read*10 < stated*9 {
			t.Errorf("%s: want distinct ids, 98%% of recipes and 90%% of amounts", folder)
		}
	}
}
