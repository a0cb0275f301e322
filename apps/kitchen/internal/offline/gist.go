package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
)

// gist returns what the requests would change, in a form that is the same however they were read.
func (r *reading) gist() string {
	parts := r.sittings()
	for _, c := range r.pantry {
		if c.Op == pantry.Set && indexOf(r.atHome, c.Food) < 0 {
			c.Op = pantry.Add
		}
		parts = append(parts, fmt.Sprintln(c.Op, food.Identity(c.Food), c.Amount, c.Fraction, c.Expires))
	}
	for _, line := range list.Map(r.list.Add, amount.ParseLine) {
		parts = append(parts, fmt.Sprintln("buy", food.Identity(line.Name), line.Amount))
	}
	parts = append(parts, fmt.Sprintln(identities(r.list.Remove), identities(r.list.Bought)))
	for _, c := range r.changes {
		if clears(c) {
			c.Op = meals.Cancel
		}
		for _, m := range r.savedOn(daysIn(c.Date), c.Meal) {
			parts = append(parts, fmt.Sprintln(c.Op, m.Slot, c.To, cmp.Or(c.ToMeal, m.Mealtime), c.By, c.Servings,
				titlesIn(m, c.Replace), titlesIn(m, c.Remove), titlesIn(m, c.Add), c.Exclude))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "")
}

// sittings returns a line for each day that a reading plans, with its meal, head count and foods.
func (r *reading) sittings() (lines []string) {
	for _, call := range list.Filter(r.calls, func(c kaopu.ToolCall) bool { return c.Name == planMeal }) {
		q := pending.Decode[meals.PlanRequest](kaopu.JSON(call.Arguments))
		for day := range strings.SplitSeq(q.Date, ",") {
			own := meals.MealConditions{Conditions: q.Conditions}
			own.Want, own.Exclude = slices.Concat(q.Want, q.Add), slices.Concat(q.Exclude, q.Allergies)
			for _, each := range list.Filter(q.Each, func(each meals.MealConditions) bool { return strings.Contains(each.Date, day) }) {
				own.Skip, own.Servings = own.Skip || each.Skip, cmp.Or(each.Servings, own.Servings)
				own.Want, own.Exclude = slices.Concat(own.Want, each.Want), slices.Concat(own.Exclude, each.Exclude)
			}
			if !own.Skip {
				lines = append(lines, fmt.Sprintln(day, cmp.Or(q.Meal, meals.Dinner), q.Revise, own.Servings, identities(own.Want), identities(own.Exclude), identities(q.Replace)))
			}
		}
	}
	return lines
}

func identities(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(list.Map(names, food.Identity))))
}

// titlesIn returns some names, with the title of its dish for each that a meal serves.
func titlesIn(m meals.Saved, names []string) []string {
	return list.Map(names, func(name string) string {
		for _, d := range m.Dishes {
			if isDish(mention.Mention{Name: name, Food: food.Lookup(name)}, d) {
				return d.Title
			}
		}
		return name
	})
}
