package kitchen

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/civil"
)

// The meals of a day.
const (
	breakfast = "breakfast"
	lunch     = "lunch"
	dinner    = "dinner"
)

// A Slot is one meal of one day. It holds at most one saved meal.
type Slot struct {
	Date     civil.Date `json:"date"`
	Mealtime string     `json:"meal"`
}

func (s Slot) compare(t Slot) int {
	order := []string{breakfast, lunch, dinner}
	return cmp.Or(s.Date.Compare(t.Date), cmp.Compare(slices.Index(order, s.Mealtime), slices.Index(order, t.Mealtime)))
}

// A Meal is what the household eats in a slot.
type Meal struct {
	Slot
	Servings int    `json:"servings"`
	Dishes   []Dish `json:"dishes"`
	Cooked   bool   `json:"cooked,omitzero"`
}

// A Dish is a recipe in a meal or a list.
type Dish struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Source string `json:"source"`
	// Servings is how many people its amounts are for. Zero means that the recipe does not say, and is not scaled.
	Servings int `json:"servings,omitzero"`
	Minutes  int `json:"minutes,omitzero"`
	// LeaveOut names what the recipe allows and this meal must not have.
	LeaveOut []string `json:"leaveOut,omitempty"`
}

func dishOf(d *menu.Dish, servings int, lang kaopu.Language) Dish {
	dish := Dish{ID: d.ID, Title: d.TitleIn(lang), Source: d.Source, Minutes: d.Minutes}
	if d.Servings > 0 {
		dish.Servings = cmp.Or(servings, d.Servings)
	}
	return dish
}

// Meals are saved meals, in the order of eating.
type Meals struct {
	Meals []Meal `json:"meals"`
}

// A Period is a run of days. From defaults to today, and To to no end.
type Period struct {
	From string `json:"from,omitempty" jsonschema:"YYYY-MM-DD"`
	To   string `json:"to,omitempty"`
}

// maxPeriod is the most days between the two ends of a Period.
const maxPeriod = 731

func (p Period) days(ctx context.Context) (from, to civil.Date, err error) {
	v := voiceOf(ctx)
	if from, err = v.parseDay(p.From); err != nil {
		return from, to, err
	}
	if to, err = v.parseDay(p.To); err != nil {
		return from, to, err
	}
	switch from = cmp.Or(from, today(ctx)); {
	case to.IsZero():
		to = lastDay
	case to.Before(from):
		err = v.refuse(kaopu.Invalid, "error.period", from, to)
	case to.Sub(from) > maxPeriod:
		err = v.refuse(kaopu.Invalid, "error.widePeriod", maxPeriod)
	}
	return from, to, err
}

func (k *Kitchen) mealsOf(ctx context.Context, p Period) ([]savedMeal, error) {
	from, to, err := p.days(ctx)
	if err != nil {
		return nil, err
	}
	return k.meals(ctx, from, to)
}

func (k *Kitchen) defineMeals() {
	k.listMeals = &kaopu.Tool[Period, Meals]{
		Name:        "listMeals",
		Description: "List saved meals.",
		Claims:      []*kaopu.Claim{k.saved, k.listing},
		Run: func(ctx context.Context, p Period) (Meals, error) {
			meals, err := k.mealsOf(ctx, p)
			return Meals{mapped(meals, func(m savedMeal) Meal { return m.Meal })}, err
		},
	}
}

func (v voice) titles(dishes []Dish) string {
	return v.list(mapped(dishes, func(d Dish) string { return d.Title }))
}

// meal words a meal on one line.
func (v voice) meal(m Meal) string {
	dishes := mapped(m.Dishes, func(d Dish) string {
		if len(d.LeaveOut) > 0 {
			return v.aside(plain(d.Title), v.say("dish.leaveOut", plain(v.list(d.LeaveOut))))
		}
		return plain(d.Title)
	})
	line := v.say("meal.line", v.slot(m.Slot), m.Servings, v.list(dishes))
	if m.Cooked {
		return v.aside(line, v.say("meal.cooked"))
	}
	return line
}

func (v voice) meals(meals []Meal) string {
	if len(meals) == 0 {
		return v.say("meals.none")
	}
	return paragraphs(v.say("meals.saved"), bullets(mapped(meals, v.meal)))
}
