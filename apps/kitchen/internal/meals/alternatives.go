package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// mostAlternatives is how many dishes are offered in place of one.
const mostAlternatives = 5

// A SwapRequest points at one dish of a saved meal, as [DishEdits] do.
type SwapRequest struct {
	Date string `json:"date"`
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	Dish string `json:"dish"`
}

// Alternatives are the dishes that could take the place of one, best first.
type Alternatives struct {
	Meal   Listed         `json:"meal"`
	Dish   recipes.Dish   `json:"dish"`
	Dishes []recipes.Dish `json:"dishes"`
}

// Words lists the dishes.
func (a Alternatives) Words(s wording.Speaker) string {
	if len(a.Dishes) == 0 {
		return s.Say("alternatives.none", wording.Plain(a.Dish.Title))
	}
	return wording.Paragraphs(s.Say("alternatives.some", wording.Plain(a.Dish.Title), s.Day(a.Meal.Date)),
		wording.Bullets(list.Map(a.Dishes, func(d recipes.Dish) string { return s.Aside(wording.Plain(d.Title), d.Cautions(s)...) })))
}

// alternatives has the planner replace the dish several times over, each time without what it has already offered.
func (m *Meals) alternatives(ctx context.Context, in SwapRequest) (found Alternatives, _ error) {
	day, err := input.Day(ctx, in.Date)
	if err = cmp.Or(err, input.Names(ctx, []string{in.Dish})); err != nil {
		return found, err
	}
	s := wording.For(ctx)
	saved, err := m.at(ctx, Slot{day, cmp.Or(in.Meal, Dinner)})
	if err != nil || saved == nil || saved.Cooked {
		return found, cmp.Or(err, s.Refuse(kaopu.Invalid, "meal.noneOn", s.Day(day)))
	}
	book, err := m.recipes.Book(ctx)
	if err != nil {
		return found, err
	}
	own := sittingOf(saved.Meal, Wishes{})
	places := placesOf(book, [][]string{own.Dishes}, in.Dish, s.Lang)
	if len(places) != 1 {
		return found, s.Refuse(kaopu.Invalid, "ask.whichDish", in.Dish)
	}
	at := places[0].dish
	own.Seats = slices.Replace(keepAll(own.Dishes), at, at+1, seat{Was: own.Dishes[at]})
	found = Alternatives{Meal: Listed{saved.Meal, saved.Revision}, Dish: saved.Dishes[at]}
	for range mostAlternatives {
		offered := list.Map(found.Dishes, func(d recipes.Dish) string { return d.ID })
		plan, err := m.plan(ctx, order{Task: task{Sittings: []sitting{own}, Exclude: saved.exclusions(), Wishes: Wishes{Passed: offered}}, Saved: true}, true)
		if kaopu.CodeOf(err) == NothingFits {
			break
		} else if err != nil {
			return found, err
		}
		found.Dishes = append(found.Dishes, plan.Dishes[at])
	}
	return found, nil
}
