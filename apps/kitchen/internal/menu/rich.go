package menu

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

//go:embed rich.txt
var richList string

// richness holds the words of a title, and the foods, that mark a dish as rich or hot.
type richness struct {
	words []string
	foods []*food.Food
}

var richSigns = sync.OnceValue(func() (signs richness) {
	for line := range strings.Lines(richList) {
		kind, list, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for name := range strings.SplitSeq(list, ", ") {
			switch kind {
			case "title":
				signs.words = append(signs.words, name)
			case "food":
				signs.foods = append(signs.foods, food.Lookup(name))
			}
		}
	}
	return signs
})

// lightCalories is the most kilocalories in a serving of a light dish.
const lightCalories = 600

func (d *Dish) rich() bool {
	signs, title := richSigns(), strings.ToLower(d.Title)
	return d.Calories > lightCalories || slices.ContainsFunc(signs.words, func(word string) bool { return strings.Contains(title, word) }) ||
		slices.ContainsFunc(d.profile().kinds, func(kind stock.Kind) bool { return slices.ContainsFunc(signs.foods, kind.Food.Is) })
}
