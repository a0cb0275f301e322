package claims_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/claims"
	"github.com/kaopu-go/kaopu/internal/need"
)

func claimed(sentence string) bool { return claims.Saved(sentence) || claims.Pantry.Made(sentence) }

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheReplacementIsNotItselfAClaim(t *testing.T) {
	for _, text := range []string{claims.Pantry.Instead.ZH, claims.Pantry.Instead.EN} {
		if claimed(text) {
			t.Errorf("%q is taken for a claim", text)
		}
	}
}

func TestLessonsAndRecipesAreLeftAlone(t *testing.T) {
	corpus := os.DirFS(need.Corpus(t))
	stops := strings.NewReplacer("。", "。\n", "！", "！\n", "？", "？\n", ". ", ".\n", "! ", "!\n", "? ", "?\n")
	for folder, claimed := range map[string]func(string) bool{"courses": kaopu.Saved.Made, "recipes": claimed} {
		var all, touched int
		err := fs.WalkDir(corpus, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".md" {
				return err
			}
			for i, prose := range strings.Split(read(t, filepath.Join(need.Corpus(t), path)), "```") {
				for sentence := range strings.Lines(stops.Replace(prose)) {
					if sentence = strings.TrimSpace(sentence); i%2 == 1 || sentence == "" {
						continue
					}
					if all++; claimed(sentence) {
						touched++
						t.Log("touched:", sentence)
					}
				}
			}
			return nil
		})
		t.Logf("%s: touched %d of %d", folder, touched, all)
		if err != nil || all == 0 || touched*500 > all {
			t.Errorf("%s: want at most 0.2%% touched (error: %v)", folder, err)
		}
	}
}

func BenchmarkBothClaims(b *testing.B) {
	for name, sentence := range map[string]string{
		"plain/en": "A goroutine is cheap to start, so a server can run thousands of them at once.",
		"plain/zh": "番茄切块，鸡蛋打散，热锅下油，先炒鸡蛋再下番茄。",
		"key/en":   "Nothing has been saved yet, so press Confirm when the plan looks right.",
		"key/zh":   "这只是草稿，还没有保存，确认后才会加入日历。",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				claimed(sentence)
			}
		})
	}
}
