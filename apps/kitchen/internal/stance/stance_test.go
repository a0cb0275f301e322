package stance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
)

var wednesday = civil.Date{Year: 2027, Month: 3, Day: 10}

// describe writes "-" before a refused food, "!" before an allergy, "+" for wanted, "=" for allowed and "?" for unclassed.
func describe(r stance.Reading) string {
	var parts []string
	for _, f := range r.Refused {
		part := "-" + f.Food
		if f.Allergy {
			part = "!" + f.Food
		}
		for _, day := range f.On {
			part += fmt.Sprint("@", day.Day)
		}
		parts = append(parts, part)
	}
	for i, names := range [][]string{r.Wanted, r.Allowed, r.Unclassed} {
		for _, name := range names {
			parts = append(parts, "+=?"[i:i+1]+name)
		}
	}
	return strings.Join(parts, " ")
}

func TestReadClassesEveryFood(t *testing.T) {
	for message, want := range map[string]string{
		"明天两个人吃饭，尽量用家里的食材，不要花生。":                                "-花生",
		"Dinner for two tomorrow, use what we have, no peanuts": "-peanut",
		"我对花生过敏，想吃鱼":                                            "!花生 +鱼",
		"不要猪肉，牛肉可以":                                             "-猪肉 =牛肉",
		"no pork, beef or lamb":                                 "-pork -beef -lamb",
		"my son is allergic to zorbles":                         "!zorbles",
		"one of them is celiac":                                 "!gluten",
		"plan next week, no beef on Tuesday":                    "-beef@16",
		"周五到周日的晚饭，周六吃素":                                         "-素食@13",
		"Friday dinner without beef":                            "-beef",
		"土豆吃腻了，这顿别上":                                            "-土豆",
		"没有冰糖用白糖行吗":                                             "?冰糖 ?糖",
		"is there dairy in it?":                                 "?dairy",
		"I want shrimp nowhere near my plate":                   "?shrimp",
		"peanuts are fine now":                                  "=peanut",
		"he is not allergic to eggs":                            "=egg",
		"chicken that has zero dairy":                           "-dairy +chicken",
		"不要五花肉，鸡胸肉最好":                                           "-五花肉 +鸡胸肉",
		"no rush, no worries":                                   "",
	} {
		if got := describe(stance.Read(message, wednesday)); got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestAPreferenceRefusesWhatItDoesNotPlainlyLike(t *testing.T) {
	for preference, want := range map[string]string{
		"我对虾过敏":                         "!虾 0",
		"I don't eat pork":              "-pork 0",
		"cilantro tastes of soap to me": "-cilantro 0",
		"we love salmon":                "+salmon 0",
		"我们家三个人":                        " 3",
	} {
		p := stance.OfPreference(preference)
		if got := fmt.Sprint(describe(stance.Reading{Refused: p.Refused, Wanted: p.Likes}), " ", p.Servings); got != want {
			t.Errorf("%s: got %q, want %q", preference, got, want)
		}
	}
}

// The labels are model-written: "-花生" is refused, "?葱" is refused in a roundabout way, and "+鱼" is wanted.
func TestNoRefusedFoodPassesForAWish(t *testing.T) {
	paths, _ := filepath.Glob("../offline/testdata/[mr]*.txt")
	refusals, plain := 0, 0
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(file)) {
			message, labels, _ := strings.Cut(line, " => ")
			r := stance.Read(message, wednesday)
			for label := range strings.FieldsSeq(labels) {
				name := strings.ReplaceAll(label[1:], "_", " ")
				refused := slices.ContainsFunc(r.Refused, func(f stance.Refusal) bool {
					return f.Food == name || food.Lookup(f.Food) != nil && food.Lookup(f.Food).Bans != nil
				})
				switch passes := slices.Contains(slices.Concat(r.Wanted, r.Allowed), name); {
				case (label[0] == '-' || label[0] == '?') && passes:
					t.Errorf("%s: got %q, want %s", message, describe(r), label)
				case label[0] == '-' && refused:
					refusals, plain = refusals+1, plain+1
				case label[0] == '-':
					refusals++
					t.Logf("%s: got %q, want %s", message, describe(r), label)
				}
			}
		}
	}
	t.Logf("%d of %d refusals were read as such", plain, refusals)
	if plain*100 < refusals*90 || refusals == 0 {
		t.Error("too many refusals would be asked about")
	}
}
