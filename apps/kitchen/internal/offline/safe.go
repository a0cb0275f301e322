package offline

import (
	"regexp"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
)

var (
	asksIfSafe = regexp.MustCompile(`\b(is|are|would|will)\b[^,.]* (safe|ok|okay|alright|suitable|fine)\b[^,.]*(\?|$)|\bcan (he|she|they|my \w+|our \w+) (eat|have)\b|(能|可以|适合)[^,。]*[吃喝][^,。]*[吗么]|(能不能|可不可以)[吃喝]|安全[吗么]`)
	// aboutKeeping matches a question about how long food keeps.
	aboutKeeping = regexp.MustCompile(`\b(still|leftovers?|overnight|old|fridge|freez\w+|reheat\w*|left out)\b|还能|隔夜|剩|过期|放了|冰箱`)
)

// checkSafety answers whether a dish is safe for someone with an allergy, if nothing else was made of the message.
func (r *reading) checkSafety(a answer) answer {
	if a.calls != nil || !asksIfSafe.MatchString(r.Text) || aboutKeeping.MatchString(r.Text) {
		return a
	}
	remembered := slices.ContainsFunc(r.preferences, func(p kaopu.Preference) bool {
		return slices.ContainsFunc(stance.OfPreference(p.Text).Refused, isAllergy)
	})
	if len(r.allergens) == 0 && !remembered {
		return a
	}
	// A remembered allergy is not named in the call, which would outlast it. The recipe's warnings cover it.
	check := list.Map(r.allergens, func(name string) string { return food.ExcludeAllergen(name).Name(string(r.lang)) })
	var calls []kaopu.ToolCall
	for _, x := range r.Mentions {
		if x.Slot == mention.Food && x.Dish && len(calls) < maxShown && r.hasRecipe(x.Name) {
			calls = append(calls, kaopu.Calling("showRecipe", recipes.ShowRequest{Recipe: x.Name, Check: check}))
		}
	}
	if calls == nil {
		return a
	}
	return answer{calls: calls}
}
