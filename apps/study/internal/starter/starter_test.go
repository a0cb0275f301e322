package starter_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/study/internal/starter"
)

func TestEveryLessonIsCompleteInBothLanguages(t *testing.T) {
	files, err := fs.Glob(starter.FS, "*/*.md")
	if err != nil || len(files) < 28 {
		t.Fatalf("found %d files, error %v", len(files), err)
	}
	for _, file := range files {
		_, name, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".md"), "-")
		for _, language := range []string{"zh", "en"} {
			lesson, err := fs.ReadFile(starter.FS, path.Join(language, path.Base(file)))
			if err != nil {
				t.Fatal(err)
			}
			for _, part := range []string{
				"---\nid: " + name + "-" + language + "\ntitle: ", "\ntopic: ", "\nlanguage: " + language + "\n---\n",
				"\n## ", "\n1. ", "\n```ts\n",
			} {
				if !strings.Contains(string(lesson), part) {
					t.Errorf("%s in %s lacks %q", name, language, part)
				}
			}
		}
	}
}
