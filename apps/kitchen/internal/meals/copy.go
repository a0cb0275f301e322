package meals

import (
	"cmp"
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
)

// copy serves the dishes of a meal, cooked or not, on other days too. They are checked as any named dish is.
func (e *editor) copy(ctx context.Context, c *Change) error {
	to, err := input.Days(ctx, c.To)
	if err != nil || len(to) == 0 {
		return cmp.Or(err, e.Refuse(kaopu.Invalid, "meal.whichDay"))
	}
	source, err := e.toCopy(ctx, *c)
	if err != nil {
		return err
	}
	c.Date, c.Meal, c.To = source.Date.String(), source.Mealtime, joinDays(to)
	for _, day := range to {
		meal := Meal{Slot: Slot{day, cmp.Or(c.ToMeal, source.Mealtime)}, Servings: source.Servings, Dishes: source.Dishes}
		s := &Step{After: &Saved{Meal: meal, Without: source.Without}}
		e.steps = append(e.steps, s)
		again := DishEdits{Replace: []string{AllDishes}, Add: sittingOf(meal, Wishes{}).Dishes}
		if err := cmp.Or(ctx.Err(), e.edit(ctx, Change{Servings: c.Servings, DishEdits: again}, s)); err != nil {
			return err
		}
	}
	return nil
}

// toCopy returns the last meal of the change's day. A weekday that has none to come is the one just past.
func (e *editor) toCopy(ctx context.Context, c Change) (Saved, error) {
	day, err := input.Day(ctx, c.Date)
	if err != nil {
		return Saved{}, err
	}
	const week = 7
	day = cmp.Or(day, e.today)
	saved, err := e.Between(ctx, day.AddDays(-week), day)
	found := list.Filter(saved, func(s Saved) bool {
		meant := s.Date == day || s.Date == day.AddDays(-week) && input.ByWeekday(ctx, c.Date)
		return meant && len(s.Dishes) > 0 && (c.Meal == "" || s.Mealtime == c.Meal)
	})
	if err != nil || len(found) == 0 {
		return Saved{}, cmp.Or(err, e.Refuse(kaopu.Invalid, "meal.noneOn", e.Day(day)))
	}
	return found[len(found)-1], nil
}
