package meals

import (
	"cmp"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/civil"
)

// limitFields names the field of a [PlanRequest] that each kind of limit belongs in.
var limitFields = map[string]string{mention.Minutes: "maxMinutes", mention.Dishes: "dishCount", mention.Calories: "maxCalories"}

// limitIn returns the limit that a wish such as "under half an hour" states. A wish that names anything else too is none.
func limitIn(wish string, today civil.Date) (limit mention.Mention, ok bool) {
	found := list.Filter(mention.Find(wish, today, mention.Names{}).Mentions, func(x mention.Mention) bool { return x.Slot != mention.When })
	if len(found) != 1 {
		return limit, false
	}
	return found[0], limitFields[found[0].Slot] != "" && found[0].Count > 0
}

// mealNamedIn returns the meal that a date such as "Friday lunch" names, or "" unless it names exactly one.
func mealNamedIn(date string, today civil.Date) string {
	found := mention.Find(date[:min(len(date), input.MaxName)], today, mention.Names{}).Mentions
	named := slices.Compact(list.Filter(list.Map(found, func(x mention.Mention) string { return x.Meal }), func(meal string) bool { return meal != "" }))
	if len(named) != 1 || !slices.Contains(mealtimes, named[0]) {
		return ""
	}
	return named[0]
}

// withLimitsRead returns the request with the limits that its wishes state in words, and the meals that its dates
// name, in their own fields.
func (in PlanRequest) withLimitsRead(today civil.Date) PlanRequest {
	read := func(c *Conditions) {
		var others []string
		for _, wish := range c.Want {
			switch limit, ok := limitIn(wish, today); {
			case !ok:
				others = append(others, wish)
			case limit.Slot == mention.Minutes:
				c.MaxMinutes = limit.Count
			case limit.Slot == mention.Calories:
				in.MaxCalories = limit.Count
			default:
				if c.DishCount = limit.Count; limit.Soup {
					others = append(others, "soup")
				}
			}
		}
		c.Want = others
	}
	read(&in.Conditions)
	in.Meal = cmp.Or(in.Meal, mealNamedIn(in.Date, today))
	in.Each = slices.Clone(in.Each)
	for i := range in.Each {
		read(&in.Each[i].Conditions)
		in.Each[i].Meal = cmp.Or(in.Each[i].Meal, mealNamedIn(in.Each[i].Date, today))
	}
	in.Drop = list.Map(in.Drop, func(wish string) string {
		if limit, ok := limitIn(wish, today); ok {
			return limitFields[limit.Slot]
		}
		return wish
	})
	return in
}
