package recipe_test

import (
	"strings"
	"testing"
)

func TestIngredientsAfterTheStepsAreIngredients(t *testing.T) {
	for later, want := range map[string]string{
		"## For the sauce\n\n- 20 g peanut butter\n- sesame\n\nWhisk them together.\n": "peanut butter,sesame",
		"## 蘸料\n\n- 花生酱 20 克\n- 醋\n":                                                   "花生酱,醋",
		"## Crunch\n\n- 20 g peanuts\n":                                                "peanuts",
		"For the sauce:\n\n- 20 g peanuts\n":                                           "peanuts",
		"## Notes\n\nKeeps a day.\n\n## Dip\n\n- tahini\n":                             "tahini",
		"## Substitutions\n\n- 20 g peanuts\n":                                         "",
		"## Notes\n\n- 20 g peanuts\n":                                                 "",
		"### For the sauce\n\n- Add 20 g peanuts\n":                                    "",
	} {
		var names []string
		for _, in := range one(t, "a.md", omelette+"\n"+later).Ingredients[3:] {
			names = append(names, in.Name)
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("%q: got %q, want %q", later, got, want)
		}
	}
}
