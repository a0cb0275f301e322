package pages

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/cooking"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

const weekDays = 7

type weekPage struct {
	Days           []planDay
	Previous, Next civil.Date
	// First is the first day that can still be planned.
	First civil.Date
	Empty bool
	// Unmarked holds yesterday's meals that nobody has marked as cooked, and Ahead what to do today for tomorrow's.
	Unmarked []meals.Listed
	Ahead    []string
}

type planDay struct {
	Date        civil.Date
	Meals       []weekMeal
	Today, Past bool
	// Dinner is the day's empty dinner, or nil.
	Dinner *weekMeal
}

// A weekMeal has the earlier meals whose leftovers could take its place.
type weekMeal struct {
	meals.Listed
	Sources []meals.Listed
	// Unfed reports a night of leftovers, still to come, for which no meal cooks extra.
	Unfed bool
}

func (s site) weekPage(r *http.Request) (any, error) {
	ctx, today := r.Context(), input.Today(r.Context())
	from, _, err := input.Period{From: r.FormValue("from")}.Resolve(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := s.mealsBetween(ctx, from.AddDays(-meals.KeepDays), from.AddDays(weekDays-1))
	if err != nil {
		return nil, err
	}
	withSources := func(m meals.Listed) weekMeal {
		sources := list.Filter(saved, func(source meals.Listed) bool { return source.Feeds(m.Slot) })
		fed := slices.ContainsFunc(sources, func(source meals.Listed) bool { return source.Slot == m.From })
		return weekMeal{m, sources, m.Instead == meals.Leftovers && !fed && !m.Date.Before(today)}
	}
	page := weekPage{Previous: from.AddDays(-weekDays), Next: from.AddDays(weekDays), First: from, Empty: true}
	if from.Before(today) {
		page.First = today
	}
	for i := range weekDays {
		day := planDay{Date: from.AddDays(i)}
		day.Today, day.Past = day.Date == today, day.Date.Before(today)
		day.Meals = list.Map(list.Filter(saved, func(m meals.Listed) bool { return m.Date == day.Date }), withSources)
		if !slices.ContainsFunc(day.Meals, func(m weekMeal) bool { return m.Mealtime == meals.Dinner }) {
			day.Dinner = new(withSources(meals.Listed{Meal: meals.Meal{Slot: meals.Slot{Date: day.Date, Mealtime: meals.Dinner}}, Version: meals.Free}))
		}
		page.Days, page.Empty = append(page.Days, day), page.Empty && len(day.Meals) == 0
	}
	for _, m := range list.Filter(saved, func(m meals.Listed) bool { return from == today && len(m.Dishes) > 0 && !m.Cooked }) {
		switch m.Date {
		case today.AddDays(-1):
			page.Unmarked = append(page.Unmarked, m)
		case today.AddDays(1):
			plan, err := s.Meals.Cook(ctx, m.Slot, "")
			if err != nil {
				return nil, err
			}
			page.Ahead = append(page.Ahead, plan.Ahead...)
		}
	}
	return page, nil
}

func (s site) mealsBetween(ctx context.Context, from, to civil.Date) ([]meals.Listed, error) {
	saved, err := s.Meals.ListTool.Call(ctx, meals.ListRequest{Period: input.Period{From: from.String(), To: to.String()}})
	return saved.Meals, err
}

func (s site) swapPage(r *http.Request) (any, error) {
	return s.Meals.SwapTool.Call(r.Context(), meals.SwapRequest{Date: r.PathValue("date"), Meal: r.PathValue("meal"), Dish: r.FormValue("dish")})
}

type cookPage struct {
	cooking.Plan
	Meal meals.Listed
}

func (s site) cookPage(r *http.Request) (any, error) {
	ctx := r.Context()
	day, err := input.Day(ctx, r.PathValue("date"))
	if err != nil {
		return nil, err
	}
	slot := meals.Slot{Date: day, Mealtime: r.PathValue("meal")}
	saved, err := s.mealsBetween(ctx, day, day)
	i := slices.IndexFunc(saved, func(m meals.Listed) bool { return m.Slot == slot })
	if err != nil || i < 0 {
		speaker := wording.For(ctx)
		return nil, cmp.Or(err, speaker.Refuse(kaopu.NotFound, "meal.noneOn", speaker.Day(day)))
	}
	plan, err := s.Meals.Cook(ctx, slot, r.FormValue("at"))
	// The listing's warnings are worded for a page, and the plan's are sealed.
	for j, d := range plan.Dishes {
		for _, listed := range saved[i].Dishes {
			if listed.ID == d.ID {
				plan.Dishes[j].Dish = listed
			}
		}
	}
	return cookPage{plan, saved[i]}, err
}
