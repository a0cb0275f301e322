package kitchen

import (
	"fmt"
	"slices"
	"strings"
)

// plan words a plan for the person who decides on it: what was understood, what was assumed, and what it changes.
func (v voice) plan(p Plan) string {
	parts := mapped(p.meals(), v.plannedMeal)
	if p.Frees != nil {
		parts = append(parts, v.say("plan.frees", v.meal(p.Frees.Meal)))
	}
	var facts []string
	if len(p.Exclusions) > 0 {
		facts = append(facts, v.say("plan.exclusions", plain(v.list(mapped(p.Exclusions, v.exclusion)))))
	}
	if wishes := v.wishes(p.Wishes); len(wishes) > 0 {
		facts = append(facts, v.say("plan.wishes", plain(v.list(wishes))))
	}
	if len(p.Assumed) > 0 {
		facts = append(facts, v.say("plan.assumed", v.list(v.assumed(p))))
	}
	if len(p.FromPantry) > 0 {
		facts = append(facts, v.say("plan.fromPantry", plain(v.list(mapped(p.FromPantry, Item.Brief)))))
	}
	facts = slices.Concat(facts, v.purchases(p.Shopping), mapped(p.Notes, plain))
	return paragraphs(append(parts, bullets(facts), v.pantryCaveat(p.Status))...)
}

func (v voice) assumed(p Plan) []string {
	values := map[string]string{"date": v.day(p.Date), "meal": v.say("meal." + p.Mealtime), "servings": v.say("servings", p.Servings)}
	return mapped(p.Assumed, func(what string) string { return values[what] })
}

func (v voice) plannedMeal(m PlannedMeal) string {
	lines := make([]string, len(m.Dishes))
	for i, d := range m.Dishes {
		remarks := v.dishRemarks(d)
		if d.Servings == 0 {
			remarks = append(remarks, v.say("dish.unscaled"))
		} else if d.Servings != m.Servings {
			remarks = append(remarks, v.say("dish.portions", d.Servings))
		}
		lines[i] = fmt.Sprintf("%d. %s", i+1, v.aside(plain(d.Title), remarks...))
	}
	return paragraphs(v.say("plan.heading", v.slot(m.Slot), m.Servings), strings.Join(lines, "\n"), v.replaces(m.Replaces))
}

func (v voice) wishes(w Wishes) []string {
	var wishes []string
	if !w.Exact {
		wishes = slices.Concat(w.Wants, w.Dishes)
	}
	if w.MaxMinutes > 0 {
		wishes = append(wishes, v.say("wish.minutes", w.MaxMinutes))
	}
	if w.Light {
		wishes = append(wishes, v.say("wish.light"))
	}
	if w.OnlyPantry {
		return append(wishes, v.say("wish.onlyPantry"))
	}
	if w.UsePantry {
		return append(wishes, v.say("wish.usePantry"))
	}
	return wishes
}

// brief is what a model is told of the result: enough to remark on it, since code shows the user the rest.
func (r PlanResult) brief() string {
	v := voice("en")
	var lines []string
	for _, m := range r.meals() {
		lines = append(lines, v.meal(m.Meal))
	}
	foods := func(items []Item) string { return v.list(mapped(items, func(item Item) string { return item.Food })) }
	if len(r.Exclusions) > 0 {
		lines = append(lines, v.say("plan.exclusions", v.list(mapped(r.Exclusions, func(e Exclusion) string { return e.Food }))))
	}
	if len(r.FromPantry) > 0 {
		lines = append(lines, v.say("plan.fromPantry", foods(r.FromPantry)))
	}
	if len(r.Shopping) > 0 {
		lines = append(lines, v.say("shopping.buy", foods(r.Shopping)))
	}
	state := "model.unsaved"
	if r.Draft != nil {
		state = "model.drafted"
	}
	return paragraphs(strings.Join(append(lines, r.Notes...), "\n"), v.pantryCaveat(r.Status), v.say(state))
}
