package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/cooking"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// Meals is the meal plan of the caller's household, with its skill, tool and actions.
type Meals struct {
	app     *kaopu.App
	pantry  *pantry.Pantry
	recipes *recipes.Recipes

	PlanSkill    *kaopu.Skill[PlanRequest, PlanResult]
	ReviseSkill  *kaopu.Skill[Revision, PlanResult]
	ListTool     *kaopu.Tool[ListRequest, Listing]
	SwapTool     *kaopu.Tool[SwapRequest, Alternatives]
	SaveAction   *kaopu.Action[SaveRequest, Plan, Result]
	ChangeAction *kaopu.Action[ChangeRequest, Changes, Result]
	// These each make one change, and take the version of the meal that a page showed.
	MoveAction   *kaopu.Action[MoveRequest, Changes, Meal]
	CancelAction *kaopu.Action[MealRequest, Changes, Result]
	CookedAction *kaopu.Action[CookedRequest, Changes, Meal]
	EditAction   *kaopu.Action[EditRequest, Changes, Result]
}

// New returns the meal plan.
func New(app *kaopu.App, home *pantry.Pantry, book *recipes.Recipes) *Meals {
	m := &Meals{app: app, pantry: home, recipes: book}
	m.ListTool = &kaopu.Tool[ListRequest, Listing]{
		Name: "listMeals", Description: "List saved meals, past too. eatAt (HH:MM or dinner): cooking order, thawing.", Run: m.listOrCook,
		Brief: func(ctx context.Context, l Listing) string { return l.Words(wording.For(ctx)) },
	}
	m.SwapTool = &kaopu.Tool[SwapRequest, Alternatives]{Name: "suggestDishes", Description: "List dishes that could replace one of a saved meal.", Run: m.alternatives,
		Brief: func(ctx context.Context, a Alternatives) string { return a.Words(wording.For(ctx)) }}
	m.definePlanning()
	m.defineChanges()
	return m
}

var mealtimes = []string{Breakfast, Lunch, Dinner}

// A Slot is one meal of one day. It holds at most one saved meal.
type Slot struct {
	Date     civil.Date `json:"date"`
	Mealtime string     `json:"meal"`
}

func (s Slot) compare(t Slot) int {
	return cmp.Or(s.Date.Compare(t.Date), cmp.Compare(slices.Index(mealtimes, s.Mealtime), slices.Index(mealtimes, t.Mealtime)))
}

// A Meal is what the household eats in a slot.
type Meal struct {
	Slot
	Servings int            `json:"servings"`
	Dishes   []recipes.Dish `json:"dishes"`
	Cooked   bool           `json:"cooked,omitzero"`
	// Instead is "off" or "leftovers" for a slot in which nothing is cooked. It has no dishes.
	Instead string `json:"instead,omitempty"`
	// From is the meal whose leftovers these are. That meal's Extra is the portions that it cooks for them.
	From  Slot `json:"from,omitzero"`
	Extra int  `json:"extra,omitzero"`
	// Used is what a cooked meal took from the pantry.
	Used *Used `json:"used,omitempty"`
}

// Checked returns the meal with its dishes' warnings set for the checker's reader.
func (m Meal) Checked(c recipes.Checker) Meal {
	m.Dishes = list.Map(m.Dishes, c.Checked)
	m.warnOfMixing(c)
	return m
}

// Checked also checks what the meal takes from the pantry and the shop, which its recipes may no longer account for.
// Such a food's warning goes on the first dish.
func (s Saved) Checked(c recipes.Checker) Meal {
	m := s.Meal.Checked(c)
	for _, rule := range c.Rules {
		i := slices.IndexFunc(s.Needs, func(n stock.Need) bool { return rule.BrokenBy(n.Food) })
		if i < 0 || len(m.Dishes) == 0 || slices.ContainsFunc(m.Dishes, func(dish recipes.Dish) bool { return c.Finds(dish, rule) }) {
			continue
		}
		m.Dishes[0].Warnings = append(m.Dishes[0].Warnings, c.Say("warning.needed", rule.Seal(s.Needs[i].Food), diet.KeptOut(c.Speaker, rule)))
	}
	return m
}

// warnOfMixing adds a warning to each dish that a kosher rule keeps from another of the meal.
func (m Meal) warnOfMixing(c recipes.Checker) {
	if len(c.Rules) == 0 {
		return
	}
	dishes := dishesOf(c.Book, sittingOf(m, Wishes{}).Dishes)
	for i, dish := range m.Dishes {
		if d := c.Book.Dish(dish.ID); d != nil {
			if f := c.Book.Mixes(d, dishes, c.Rules, c.Lang); f != nil {
				m.Dishes[i].Warnings = append(dish.Warnings, c.Say("warning.mixed", f.Rule.Seal(f.Word), diet.KeptOut(c.Speaker, f.Rule)))
			}
		}
	}
}

// A Result holds the meals that a confirmation saved, changed or cancelled.
type Result struct {
	Meals []Meal `json:"meals"`
}

// A Listing holds saved meals, in the order of eating.
type Listing struct {
	Meals []Listed `json:"meals"`
	// Cooking is how to cook the meal that a time to eat was given for.
	Cooking *cooking.Plan `json:"cooking,omitempty"`
}

// A Listed meal has a Version, which changes with every write.
type Listed struct {
	Meal
	Version string `json:"version"`
}

// List returns the meals of a period, checked against the caller's allergies and preferences as they are now.
func (m *Meals) List(ctx context.Context, p input.Period) (Listing, error) {
	from, to, err := p.Resolve(ctx)
	if err != nil {
		return Listing{}, err
	}
	saved, err := m.Between(ctx, from, to)
	if err != nil || len(saved) == 0 {
		return Listing{}, err
	}
	checker, err := m.recipes.Checker(ctx)
	if err != nil {
		return Listing{}, err
	}
	return Listing{Meals: list.Map(saved, func(s Saved) Listed { return Listed{s.Checked(checker), s.Revision} })}, nil
}
