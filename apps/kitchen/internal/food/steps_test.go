package food_test

import (
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

func TestAVerbOrAShapeInAStepIsNoFood(t *testing.T) {
	for _, c := range []struct {
		step, exclude string
		holds         bool
	}{
		{"把番茄炒出汁", "fish", false}, {"倒入出汁煮开", "fish", true},
		{"Toast the peanuts", "gluten", false}, {"Toast the peanuts", "peanut", true}, {"Toast the bread", "gluten", true},
		{"Add oil and toast the cumin", "gluten", false}, {"Serve on toast", "gluten", true}, {"Serve with ham and toast.", "gluten", true},
		{"A stick-to-your-ribs stew", "pork", false}, {"Add the sauce to your ribs", "pork", true},
		{"搅拌至酸奶状", "dairy", false}, {"加入酸奶", "dairy", true}, {"Pour into a tart pan", "egg", false},
	} {
		if e := food.Exclude(c.exclude); (e.In(food.ContentsOf(e.Literal(c.step))) >= food.MayContain) != c.holds {
			t.Errorf("%q holds %s: want %v", c.step, c.exclude, c.holds)
		}
	}
}
