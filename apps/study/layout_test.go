package study_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
)

func TestPackagesImportOneWay(t *testing.T) {
	const internal = "github.com/kaopu-go/kaopu/apps/study/internal/"
	layers := []string{"courses", "answers", "plans", "practice", "progress", "outside", "chat", "offline"}
	sources, _ := filepath.Glob("internal/*/*.go") // The pattern is sound.
	pages, _ := filepath.Glob("pages/*.go")
	for _, name := range append(sources, pages...) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		from := filepath.Base(filepath.Dir(name))
		own := slices.Index(layers, from)
		if from == "pages" {
			own = slices.Index(layers, "chat")
		}
		for _, above := range layers[own+1:] {
			if strings.Contains(string(source), `"`+internal+above+`"`) {
				t.Errorf("%s imports %s", name, above)
			}
		}
	}
}

func TestEveryPhraseExistsInBothLanguages(t *testing.T) {
	verbs, keys := regexp.MustCompile(`%(\[\d\])?[sdv]`), regexp.MustCompile(`(?:(?:Say|say|ask)\(ctx, |Errorf\(ctx, [\w.]+, |words\.Text\(|saying\()"([\w.]+\w)"`)
	files, _ := filepath.Glob("internal/*/words.json") // The pattern is sound.
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		phrases := kaopu.MustPhrases(data)
		for _, key := range phrases.Keys() {
			if p := phrases.Text(key); p.ZH == "" || p.EN == "" || len(verbs.FindAllString(p.ZH, -1)) != len(verbs.FindAllString(p.EN, -1)) {
				t.Errorf("%s: %s: %+v", file, key, p)
			}
		}
		sources, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "*.go"))
		for _, name := range sources {
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, m := range keys.FindAllSubmatch(source, -1) {
				if !phrases.Has(string(m[1])) {
					t.Errorf("%s uses %s, which %s lacks", name, m[1], file)
				}
			}
		}
	}
}
