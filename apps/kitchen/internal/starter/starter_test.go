package starter_test

import (
	"slices"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
	"github.com/kaopu-go/kaopu/core"
)

func TestEveryRecipeIsCompleteInBothLanguages(t *testing.T) {
	seen := map[string]bool{}
	for _, zh := range starter.Recipes() {
		en := zh.In(kaopu.English)
		if seen[zh.ID] || zh.Servings == 0 || zh.Minutes == 0 || len(zh.Steps) < 2 || core.LanguageOf(en.Title) != kaopu.English {
			t.Errorf("%s is incomplete or repeated", zh.ID)
		}
		seen[zh.ID] = true
		for i, in := range zh.Ingredients {
			other := en.Ingredients[i].Name
			a, b := food.Lookup(in.Name), food.Lookup(other)
			if !in.Amount.Positive() || a == nil || a != b {
				t.Errorf("%s: %s and %s must be one known food with an amount", zh.ID, in.Name, other)
			}
		}
	}
	if len(seen) < 48 {
		t.Errorf("only %d recipes", len(seen))
	}
}

func TestAWeekCanBePlannedUnderAnyCommonExclusion(t *testing.T) {
	for _, name := range []string{"花生", "坚果", "海鲜", "鸡蛋", "dairy", "gluten", "soy", "芝麻", "猪肉", "牛肉", "辣", "葱", "蒜", "vegetarian", "vegan", "halal"} {
		exclusion := food.Exclude(name)
		if exclusion.Food == nil {
			t.Errorf("%s is not in the food table", name)
		}
		dinners, breakfasts := 0, 0
		for _, r := range starter.Recipes() {
			texts := r.Prose()
			for _, in := range r.Ingredients {
				if !in.Optional {
					texts = append(texts, in.Text)
				}
			}
			switch {
			case exclusion.In(food.ContentsOf(texts...)) > food.CheckLabel:
			case r.Course.Dinner():
				dinners++
			case r.Course == recipe.Breakfast:
				breakfasts++
			}
		}
		if dinners < 14 || breakfasts < 2 {
			t.Errorf("without %s: %d dinner dishes and %d breakfasts, want two dishes for each of 7 days and 2 breakfasts", name, dinners, breakfasts)
		}
	}
}

func TestStepsSurviveScalingWithTheirTimes(t *testing.T) {
	for _, r := range starter.Recipes() {
		for _, lang := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
			doubled, _ := r.For(2*r.Servings, lang)
			if !slices.Equal(doubled.Steps, r.In(lang).Steps) {
				t.Errorf("%s: steps name no amounts, yet became %q", r.ID, doubled.Steps)
			}
		}
	}
}
