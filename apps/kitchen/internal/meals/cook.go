package meals

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/cooking"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// A ListRequest is the input of listMeals.
type ListRequest struct {
	input.Period
	// EatAt is a time of day, or a meal for its usual time. It asks how to cook that meal of the first day that has one.
	EatAt string `json:"eatAt,omitempty"`
}

// UsualTimes holds the time of day of each meal.
var UsualTimes = map[string]string{Breakfast: "07:30", Lunch: "12:30", Dinner: "18:30"}

func (m *Meals) listOrCook(ctx context.Context, in ListRequest) (Listing, error) {
	listing, err := m.List(ctx, in.Period)
	if err != nil || in.EatAt == "" {
		return listing, err
	}
	eatAt, err := parseEatAt(ctx, cmp.Or(UsualTimes[in.EatAt], in.EatAt))
	open := list.Filter(listing.Meals, func(l Listed) bool { return len(l.Dishes) > 0 && !l.Cooked })
	if err != nil || len(open) == 0 {
		return listing, err
	}
	distance := func(l Listed) time.Duration {
		usual, _ := cooking.ParseClock(UsualTimes[l.Mealtime])
		return usual.Sub(eatAt).Abs()
	}
	meal := slices.MinFunc(open, func(a, b Listed) int { return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(distance(a), distance(b))) })
	if UsualTimes[in.EatAt] != "" {
		in.EatAt = ""
	}
	plan, err := m.Cook(ctx, meal.Slot, in.EatAt)
	return Listing{Meals: []Listed{meal}, Cooking: &plan}, err
}

func parseEatAt(ctx context.Context, clock string) (time.Time, error) {
	at, ok := cooking.ParseClock(clock[:min(len(clock), input.MaxName)])
	if !ok {
		return at, wording.For(ctx).Refuse(kaopu.Invalid, "error.clock")
	}
	return at, nil
}

// Cook lays out the meal in a slot, to be eaten at a time of day or else at its usual one.
func (m *Meals) Cook(ctx context.Context, slot Slot, eatAt string) (cooking.Plan, error) {
	plan, s := cooking.Plan{Date: slot.Date, Mealtime: slot.Mealtime}, wording.For(ctx)
	from := input.Earlier(slot.Date, input.Today(ctx))
	saved, err := m.Between(ctx, from, slot.Date)
	meal := mealIn(saved, slot)
	if err != nil || meal == nil || len(meal.Dishes) == 0 {
		return plan, cmp.Or(err, s.Refuse(kaopu.NotFound, "meal.noneOn", s.Day(slot.Date)))
	}
	at, err := parseEatAt(ctx, cmp.Or(eatAt, UsualTimes[slot.Mealtime]))
	if err != nil {
		return plan, err
	}
	checker, err := m.recipes.Checker(ctx)
	if err != nil {
		return plan, err
	}
	lots, status, _ := m.pantry.Lots(ctx) // The status says if it could not be read.
	earlier := list.Filter(saved, func(other Saved) bool { return other.compare(slot) < 0 })
	if plan.Ahead = cooking.Thaw(s, meal.Needs, pantry.Free(lots, reservations(earlier), from), slot.Date); status == pantry.Unavailable {
		plan.Ahead = append(plan.Ahead, s.Say("pantry.unavailable"))
	}
	for _, dish := range meal.Checked(checker).Dishes {
		var scaled recipe.Recipe
		var parts []recipe.Recipe
		if d := checker.Book.Dish(dish.ID); d != nil {
			scaled, _ = d.Recipe().For(dish.Servings, s.Lang)
			parts = checker.Book.Parts(d, cmp.Or(dish.Servings, meal.Servings+meal.Extra), s.Lang)
		}
		plan.Dishes = append(plan.Dishes, cooking.DishOf(dish, scaled, parts))
		for _, r := range append(parts, scaled) {
			plan.Ahead = append(plan.Ahead, cooking.Ahead(s, r)...)
		}
	}
	plan.Schedule(at)
	return plan, nil
}
