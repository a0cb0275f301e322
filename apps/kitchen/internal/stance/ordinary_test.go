package stance_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

func TestEverydayWordsKeepOutOnlyWhatTheyRefuse(t *testing.T) {
	file, err := os.ReadFile("testdata/ordinary.txt")
	if err != nil {
		t.Fatal(err)
	}
	preferences, messages, _ := strings.Cut(string(file), "[messages]")
	for lines, read := range map[string]func(string) []stance.Refusal{
		preferences: func(said string) []stance.Refusal { return stance.OfPreference(said).Refused },
		messages: func(said string) []stance.Refusal {
			return stance.Read(said, wednesday, "妈妈的凉面", "麻婆豆腐").Refused
		},
	} {
		for line := range strings.Lines(lines) {
			said, labels, ok := strings.Cut(line, " => ")
			if !ok {
				continue
			}
			refused := read(said)
			invented := slices.ContainsFunc(refused, func(f stance.Refusal) bool { return food.Lookup(f.Food) == nil })
			if missed, needless := check(refused, labels); missed != nil || needless != nil || invented {
				t.Errorf("%s: misses %v and keeps out %v: %v", said, missed, needless, refused)
			}
		}
	}
}

func TestADishAfterAnAllergyIsNoAllergen(t *testing.T) {
	for _, said := range []string{"mac and cheese", "kung pao chicken", "宫保鸡丁", "番茄炒蛋", "妈妈的凉面", "Is kung pao chicken safe for him?"} {
		if r := stance.ReadFollowUp(said, wednesday, "妈妈的凉面"); r.Refused != nil {
			t.Errorf("%s: got %q", said, describe(r))
		}
	}
}
