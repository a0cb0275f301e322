package menu

import (
	"slices"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// dinners chooses ten weeks of dinners for four, and hands each to see.
func dinners(b *Book, a Ask, see func([]*Dish)) {
	a.Servings, a.Setting = 4, Setting{Day: civil.Date{Year: 2027, Month: 3, Day: 1}, Language: kaopu.English, Pantry: stock.NewLedger(nil)}
	for range 10 * week {
		dishes := b.Choose(a).Dishes
		see(dishes)
		for _, d := range dishes {
			a.Recent = append(a.Recent, Eaten{d, a.Day})
		}
		a.Day, a.Recent = a.Day.AddDays(1), a.Recent[max(len(a.Recent)-2*RecentDays, 0):]
	}
}

func TestAFavouriteComesUpMoreOftenAndANeverAgainNever(t *testing.T) {
	const id = "starter-beef-burgers"
	times := func(marks recipe.Marks) (n int) {
		dinners(NewBook(nil, starter.Recipes(), map[string]recipe.Marks{id: marks}), Ask{}, func(dishes []*Dish) {
			if slices.ContainsFunc(dishes, func(d *Dish) bool { return d.ID == id }) {
				n++
			}
		})
		return n
	}
	usual, favourite, never := times(recipe.Marks{}), times(recipe.Marks{Favourite: true}), times(recipe.Marks{Never: true})
	if usual == 0 || favourite < 2*usual || favourite > 10 || never != 0 {
		t.Errorf("in ten weeks it came up %d times, %d as a favourite and %d as never again", usual, favourite, never)
	}
}

func TestAMealKeepsToItsCalories(t *testing.T) {
	recipes := slices.Clone(starter.Recipes())
	for i := range recipes {
		recipes[i].Calories = 100 + 97*i%700
	}
	dinners(NewBook(nil, recipes, nil), Ask{MaxCalories: 600}, func(dishes []*Dish) {
		total := 0
		for _, d := range dishes {
			total += d.Calories
		}
		if total == 0 || total > 600 {
			t.Errorf("a dinner has %d kcal", total)
		}
	})
}

func TestEveryFoodThatIsASignIsInTheTable(t *testing.T) {
	for name, foods := range signFoods() {
		if i := slices.Index(foods, nil); i >= 0 {
			t.Errorf("%s: %q is not a food", name, signs()[name][i])
		}
	}
}
