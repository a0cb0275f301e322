package meals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// Words returns the slot as a day and a meal.
func (slot Slot) Words(s wording.Speaker) string {
	return s.Say("slot", s.Day(slot.Date), s.Say("meal."+slot.Mealtime))
}

// Menu returns the meal's dishes as plain text, or what stands in their place.
func (m Meal) Menu(s wording.Speaker) string {
	if m.From != (Slot{}) {
		return s.Say("instead.from", m.From.Words(s))
	}
	if m.Instead != "" {
		return s.Say("instead." + m.Instead)
	}
	return recipes.Titles(s, m.Dishes)
}

// Words returns the meal on one line.
func (m Meal) Words(s wording.Speaker) string {
	if m.Instead != "" && m.Servings > 0 {
		return s.Say("meal.line", m.Slot.Words(s), m.Servings, m.Menu(s))
	} else if m.Instead != "" {
		return s.Say("meal.instead", m.Slot.Words(s), m.Menu(s))
	}
	dishes := list.Map(m.Dishes, func(d recipes.Dish) string { return s.Aside(wording.Plain(d.Title), d.Cautions(s)...) })
	line := s.Say("meal.line", m.Slot.Words(s), m.Servings, s.List(dishes))
	if m.Extra > 0 {
		line = s.Aside(line, s.Say("meal.extra", m.Extra))
	}
	if m.Cooked {
		return s.Aside(line, s.Say("meal.cooked"))
	}
	return line
}

// Words returns the listing as an answer.
func (l Listing) Words(s wording.Speaker) string {
	if l.Cooking != nil {
		return wording.Paragraphs(l.Meals[0].Words(s), l.Cooking.Words(s))
	}
	if len(l.Meals) == 0 {
		return s.Say("meals.none")
	}
	return wording.Paragraphs(s.Say("meals.saved"), wording.Bullets(list.Map(l.Meals, func(m Listed) string { return m.Words(s) })))
}

// Words returns a plan for the person who decides on it: what was understood, what was assumed, and what it changes.
func (p Plan) Words(s wording.Speaker) string {
	parts := list.Map(p.Meals(), func(m PlannedMeal) string { return m.section(s) })
	if p.Frees != nil {
		parts = append(parts, s.Say("plan.frees", p.Frees.Words(s)))
	}
	var facts []string
	fact := func(key string, items []string) {
		if len(items) > 0 {
			facts = append(facts, s.Say(key, wording.Plain(s.List(items))))
		}
	}
	fact("plan.exclusions", p.ExclusionWords(s))
	fact("plan.wishes", p.WishWords(s))
	fact("plan.assumed", p.AssumedWords(s))
	fact("plan.fromPantry", list.Map(p.FromPantry, shopping.Item.Brief))
	facts = slices.Concat(facts, shopping.Lines(s, p.Shopping), list.Map(p.Notes, wording.Plain))
	return wording.Paragraphs(append(parts, wording.Bullets(facts), p.Status.Caveat(s))...)
}

// ExclusionWords returns each exclusion, as plain text.
func (p Plan) ExclusionWords(s wording.Speaker) []string {
	return list.Map(p.Exclusions, func(e diet.Exclusion) string { return e.Words(s) })
}

// WishWords returns each wish of the plan and of its meals, as plain text.
func (p Plan) WishWords(s wording.Speaker) []string {
	words := p.Wishes.Words(s)
	for _, m := range p.Meals() {
		for _, wish := range m.Own.Words(s) {
			if len(p.Later) > 0 {
				wish = s.Aside(wish, m.Date.String())
			}
			if !slices.Contains(words, wish) {
				words = append(words, wish)
			}
		}
	}
	return words
}

// AssumedWords returns each value that was assumed, as plain text.
func (p Plan) AssumedWords(s wording.Speaker) []string {
	counts := list.Map(p.Meals(), func(m PlannedMeal) int { return m.Servings })
	usual := slices.MaxFunc(counts, func(a, b int) int {
		times := func(n int) int { return len(list.Filter(counts, func(other int) bool { return other == n })) }
		return cmp.Compare(times(a), times(b))
	})
	values := map[string]string{"date": s.Day(p.Date), "meal": s.Say("meal." + p.Mealtime), "servings": s.Say("servings", usual)}
	return list.Map(p.Assumed, func(what string) string { return values[what] })
}

func (m PlannedMeal) section(s wording.Speaker) string {
	lines := make([]string, len(m.Dishes))
	for i, d := range m.Dishes {
		remarks := d.Remarks(s)
		if d.Servings == 0 {
			remarks = append(remarks, s.Say("dish.unscaled"))
		} else if d.Servings != m.Servings {
			remarks = append(remarks, s.Say("dish.portions", d.Servings))
		}
		lines[i] = fmt.Sprintf("%d. %s", i+1, s.Aside(wording.Plain(d.Title), remarks...))
	}
	if m.Instead != "" {
		lines = []string{m.Menu(s)}
	}
	var replaces string
	if m.Replaces != nil {
		replaces = s.Say("plan.replaces", m.Replaces.Words(s))
	}
	return wording.Paragraphs(s.Say("plan.heading", m.Slot.Words(s), m.Servings), strings.Join(lines, "\n"), replaces)
}

// brief is what a model is told of the result: enough to remark on it, since code shows the user the rest.
func (r PlanResult) brief() string {
	s, lines := wording.Speaker{Lang: kaopu.English}, []string{"Shown, with no draft:"}
	if r.Draft != nil {
		lines[0] = "Draft shown:"
	}
	for _, m := range r.Meals() { // The user has been shown the warnings, and showRecipe has them.
		m.Dishes = list.Map(m.Dishes, func(d recipes.Dish) recipes.Dish { return recipes.Dish{Title: d.Title} })
		lines = append(lines, m.Meal.Words(s))
	}
	lines = append(lines, s.Naming("shopping.buy", list.Map(r.Shopping, func(item shopping.Item) string { return item.Food })))
	lines = append(append(lines, r.Notes...), r.Status.Caveat(s))
	return strings.Join(list.Filter(lines, func(line string) bool { return line != "" }), "\n")
}

func (c Changes) words(s wording.Speaker) string {
	parts := []string{s.Say("change.summary"), wording.Bullets(list.Map(c.Steps, func(step Step) string { return step.words(s) }))}
	if slices.ContainsFunc(c.Steps, func(step Step) bool { return step.After != nil && step.After.Cooked }) {
		if taken := list.Map(c.Pantry.Take, func(d pantry.Deduction) string { return wording.Plain(d.TakenWords(s)) }); len(taken) > 0 {
			parts = append(parts, s.Say("cooked.take"), wording.Bullets(taken))
		} else {
			parts = append(parts, s.Say("cooked.nothing"))
		}
	}
	if len(c.Unmeasured) > 0 {
		parts = append(parts, s.Say("cooked.unmeasured", wording.Plain(s.List(c.Unmeasured))))
	}
	if len(c.Lacking) > 0 {
		parts = append(parts, s.Say("cooked.lacking", wording.Plain(s.List(c.Lacking))))
	}
	if len(c.Pantry.Add) > 0 {
		parts = append(parts, s.Say("cooked.putBack", wording.Plain(s.List(list.Map(c.Pantry.Add, pantry.LotText)))))
	}
	return wording.Paragraphs(append(parts, list.Map(c.Notes, wording.Plain)...)...)
}

func (step Step) words(s wording.Speaker) string {
	before, after := step.Before, step.After
	switch {
	case step.Displaced:
		return s.Say("plan.replaces", before.Words(s))
	case after == nil:
		return s.Say("change.cancel", before.Words(s))
	case before == nil:
		return s.Say("change.set", after.Words(s))
	case step.uncooks():
		return s.Say("change.uncook", after.Words(s))
	case after.Cooked:
		return s.Say("change.cooked", after.Words(s))
	case after.Servings == before.Servings && after.Menu(s) == before.Menu(s) && after.Slot != before.Slot:
		return s.Say("change.move", before.Slot.Words(s), after.Words(s))
	}
	return s.Say("change.edit", before.Words(s), after.Words(s))
}
