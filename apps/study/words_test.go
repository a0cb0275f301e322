package study

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestEveryMessageExistsInBothLanguages(t *testing.T) {
	verbs := regexp.MustCompile(`%(\[\d\])?[sdv]`)
	for key, text := range words() {
		if text.ZH == "" || text.EN == "" || len(verbs.FindAllString(text.ZH, -1)) != len(verbs.FindAllString(text.EN, -1)) {
			t.Errorf("%s: %+v", key, text)
		}
	}
	sources, _ := filepath.Glob("*.go") // The pattern is sound.
	keys := regexp.MustCompile(`(?:say\(ctx, |refuse\(ctx, [\w.]+, |words\(\)\[)"([\w.]+\w)"`)
	for _, name := range sources {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range keys.FindAllSubmatch(source, -1) {
			if _, ok := words()[string(m[1])]; !ok {
				t.Errorf("%s uses %s, which no file in words has", name, m[1])
			}
		}
	}
}
