package stance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

// keptOut reports whether some refusals keep a food out, and whether as an allergy.
func keptOut(refused []stance.Refusal, name string) (out, allergy bool) {
	for _, r := range refused {
		if r.Allergy && food.ExcludeAllergen(r.Food).In(food.ContentsOf(name)) >= food.MayContain {
			return true, true
		}
		out = out || food.Exclude(r.Food).In(food.ContentsOf(name)) == food.Contains
	}
	return out, false
}

// check returns the labels whose food is let through, and those whose food is kept out for no reason.
func check(refused []stance.Refusal, labels string) (missed, needless []string) {
	for label := range strings.FieldsSeq(labels) {
		switch out, allergy := keptOut(refused, strings.ReplaceAll(label[1:], "_", " ")); {
		case label[0] == '!' && !allergy, label[0] == '-' && !out:
			missed = append(missed, label)
		case label[0] == '=' && out:
			needless = append(needless, label)
		}
	}
	return missed, needless
}

func TestAStatementIsReadRightlyOrWithAWarning(t *testing.T) {
	paths, _ := filepath.Glob("testdata/statements-*.txt")
	if paths == nil {
		t.Fatal("no statements")
	}
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		total, right, rightInChat := 0, 0, 0
		for line := range strings.Lines(string(file)) {
			said, labels, ok := strings.Cut(line, " => ")
			if !ok {
				continue
			}
			total++
			p := stance.OfPreference(said)
			switch missed, needless := check(p.Refused, labels); {
			case missed != nil:
				t.Errorf("%s: the preference misses %v: %+v", said, missed, p)
			case needless != nil && p.Unsure == nil && p.Overruled == nil && p.Unread == nil:
				t.Errorf("%s: the preference keeps out %v with no warning: %+v", said, needless, p)
			case needless == nil:
				right++
			default:
				t.Logf("%s: the preference keeps out %v, and warns", said, needless)
			}
			// In chat, a food that is not classed is left out and asked about.
			r := stance.Read(said, wednesday)
			refused := slices.Clone(r.Refused)
			for _, name := range r.Unclassed {
				refused = append(refused, stance.Refusal{Food: name})
			}
			if missed, _ := check(refused, labels); missed != nil {
				t.Errorf("%s: the message misses %v: %s", said, missed, describe(r))
			} else if _, needless := check(r.Refused, labels); needless == nil {
				rightInChat++
			} else {
				t.Logf("%s: the message keeps out %v: %s", said, needless, describe(r))
			}
		}
		t.Logf("%s: of %d, %d are right as a preference and %d in chat", path, total, right, rightInChat)
		if min(right, rightInChat)*100 < total*75 {
			t.Errorf("%s: too many foods are kept out for no reason", path)
		}
	}
}
