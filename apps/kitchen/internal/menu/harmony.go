package menu

import (
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// signFoods holds the lists of signs.txt that name foods.
var signFoods = sync.OnceValue(func() map[string][]*food.Food {
	foods := map[string][]*food.Food{}
	for _, name := range []string{"eastern food", "western food", "starch"} {
		foods[name] = list.Map(signs()[name], food.Lookup)
	}
	return foods
})

// countOf returns how many of some kinds are on a list of signs.
func countOf(kinds []stock.Kind, sign string) int {
	return len(list.Filter(kinds, func(k stock.Kind) bool { return slices.ContainsFunc(signFoods()[sign], k.Food.Is) }))
}

// isEastern reports whether a dish belongs on a Chinese or East Asian table. Its tags decide, or else its title and
// foods, and its language settles a close call.
func isEastern(d *Dish, kinds []stock.Kind) bool {
	untaggedChinese := d.Language.Chinese() && !d.Translated
	switch {
	case d.OfCuisine("western") || d.OfCuisine("indian"):
		return false
	case d.OfCuisine("asian") && !untaggedChinese:
		return true
	}
	lean := countOf(kinds, "eastern food") - countOf(kinds, "western food")
	if signs()["eastern title"].In(d.Title) {
		lean += 2
	}
	if signs()["western title"].In(d.Title) {
		lean -= 3
	}
	return lean >= 2 || d.Language.Chinese() && lean > -2
}

// clashCost is what speaks against a dish beside those on the table, or against a table of its sort this week.
func (r *ranker) clashCost(d *Dish) float64 {
	p := d.profile()
	if r.Breakfast || len(r.table) == 0 {
		return r.foreignCost(d)
	}
	var cost float64
	if r.table[0].profile().eastern != p.eastern {
		cost += 45
	}
	if !p.eastern && p.starchy && slices.ContainsFunc(r.table, func(other *Dish) bool { return other.profile().starchy }) {
		cost += 12
	}
	return cost
}

// foreignCost keeps the starter recipes of the other language's table to an occasional change. A household's own
// recipes are its own taste.
func (r *ranker) foreignCost(d *Dish) float64 {
	foreign := func(d *Dish) bool { return d.profile().eastern != r.Language.Chinese() }
	if !foreign(d) || r.Cuisine != "" || d.Favourite {
		return 0
	}
	cost := 3.0
	if r.Language.Chinese() {
		// A Western main dish brings a whole Western table, of more dishes than suit one.
		cost += float64(r.Servings)
	}
	for _, eaten := range r.Recent {
		if !d.Imported && r.daysFrom(eaten) < week && foreign(eaten.Dish) {
			cost += 6
		}
	}
	return cost
}

const (
	week = 7
	// weeklyEggs is how many eggs a person is given in a week's lunches and dinners, while there is anything else.
	weeklyEggs = 2.5
)

// eggCost is what speaks against a dish that takes the week past its eggs.
func (r *ranker) eggCost(d *Dish) float64 {
	eggs := d.eggs()
	if eggs == 0 || r.Breakfast {
		return 0
	}
	for _, other := range r.table {
		eggs += other.eggs()
	}
	for _, eaten := range r.Recent {
		if r.daysFrom(eaten) < week && eaten.Dish.Course != recipe.Breakfast {
			eggs += eaten.Dish.eggs()
		}
	}
	if eggs <= weeklyEggs {
		return 0
	}
	return min(15+10*(eggs-weeklyEggs), 40)
}

// eggsEach returns how many eggs a dish has for each person. One that gives no servings is taken to feed two.
func (b *Book) eggsEach(d *Dish) (eggs float64) {
	if !slices.ContainsFunc(d.profile().kinds, func(k stock.Kind) bool { return k.Category() == food.Egg }) {
		return 0
	}
	for _, in := range d.Recipe().Ingredients {
		kind := b.kindOf(in.Name)
		if grams, ok := kind.Estimate(in.Amount, amount.Gram); ok && !in.Optional && kind.Category() == food.Egg {
			const eggGrams = 50
			weight, _ := grams.Rat().Float64()
			eggs += weight / eggGrams
		}
	}
	if d.Servings == 0 {
		return eggs / 2
	}
	return eggs / float64(d.Servings)
}

func (r *ranker) daysFrom(eaten Eaten) int { return max(r.Day.Sub(eaten.Day), eaten.Day.Sub(r.Day)) }

// caloriesLeft returns what the dishes on the table leave of the meal's calories.
func (r *ranker) caloriesLeft() int {
	left := r.MaxCalories
	for _, d := range r.table {
		left -= d.Calories
	}
	return left
}
