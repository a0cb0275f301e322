package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// meals returns the saved meals that the mentions of a role name, by their day or by a dish. Without any, they are
// all that are not kept if the act says so, or else the one that serves a dish which is to go or to stay alone.
func (c *composer) meals(role string) (found []meals.Saved) {
	named := c.with(role)
	switch {
	case includes(c.act, "all") && len(named) == 0:
		kept := daysOf(list.Map(c.with("keep"), c.asDay))
		if len(kept) < len(c.with("keep")) {
			return nil
		}
		return list.Filter(c.upcoming(), func(m meals.Saved) bool { return len(m.Dishes) > 0 && !slices.Contains(kept, m.Date) })
	case len(named) == 0 && c.whenServed(c.with("drop", "only")) != nil && role == "edit":
		named = c.whenServed(c.with("drop", "only"))
	}
	for _, x := range named {
		x = c.asDay(x)
		saved := c.savedOn(x.Dates, x.Meal)
		if saved == nil || len(datesOf(saved)) < len(saved) || len(x.Dates) <= 2 && len(saved) < len(x.Dates) {
			return nil
		}
		found = append(found, list.Filter(saved, func(m meals.Saved) bool {
			return !slices.ContainsFunc(found, func(other meals.Saved) bool { return other.Slot == m.Slot })
		})...)
	}
	if slices.ContainsFunc(found, func(m meals.Saved) bool { return m.Mealtime != found[0].Mealtime }) {
		return nil
	}
	return found
}

// asDay returns the meal that serves a dish, or any other mention as it is.
func (c *composer) asDay(x mention.Mention) mention.Mention {
	if served := c.whenServed([]mention.Mention{x}); x.Slot == mention.Food && served != nil {
		return served[0]
	}
	return x
}

func slotsOf(saved []meals.Saved) []mention.Mention { return on(datesOf(saved), saved[0].Mealtime) }

func (c *composer) moveMeal() error {
	from, to := c.meals("from"), c.with("to")
	days, meal := daysOf(to), mealOf(to)
	if len(from) != 1 || len(days) > 1 || (meals.Slot{Date: cmp.Or(cmp.Or(days...), from[0].Date), Mealtime: cmp.Or(meal, from[0].Mealtime)}) == from[0].Slot {
		return errUnfit
	}
	op := meals.Move
	if includes(c.act, "copy") {
		op = meals.Copy
	}
	change := c.change(op, slotsOf(from))
	if change.To = joinDays(days); meal != from[0].Mealtime {
		change.ToMeal = meal
	}
	count, ok := c.heads(from[0].Servings, "")
	if !ok {
		return errUnfit
	}
	change.Servings = count
	return nil
}

func (c *composer) swap() error {
	sides := c.meals("swap")
	if days := daysOf(c.with("swap")); sides == nil && len(days) == 2 && len(c.savedOn(days, "")) < 2 { // One day or both are free.
		if c.savedOn(days[:1], "") == nil {
			slices.Reverse(days)
		}
		c.change(meals.Exchange, on(days[:1], mealOf(c.with("swap")))).To = days[1].String()
		return nil
	}
	if len(sides) != 2 || sides[0].Slot == sides[1].Slot {
		return errUnfit
	}
	change := c.change(meals.Exchange, slotsOf(sides[:1]))
	change.To, change.ToMeal = sides[1].Date.String(), sides[1].Mealtime
	return nil
}

func (c *composer) shift() error {
	saved, by := c.meals("from"), c.with("by")
	if onward := daysOf(c.with("onward")); onward != nil {
		saved = list.Filter(c.upcoming(), func(m meals.Saved) bool { return !m.Date.Before(onward[0]) })
	}
	if len(saved) == 0 || len(by) != 1 || by[0].Slot != mention.Days {
		return errUnfit
	}
	days, step := datesOf(saved), by[0].Count
	if includes(c.act, "earlier") {
		step = -step
	}
	if taken := c.savedOn(without(shifted(days, step), days), ""); taken != nil && len(c.changes) == 0 {
		return ask("ask.taken", wording.Speaker{Lang: c.lang}.Day(taken[0].Date))
	}
	c.change(meals.Move, on(days[:min(len(days), mention.MaxDays)], "")).By = step
	return nil
}

func (c *composer) clear() error {
	saved := c.meals("clear")
	if saved == nil || includes(c.act, "all") && c.namesOther(func(x mention.Mention) bool { return len(x.Dates) == 1 || x.Slot == mention.Food }) {
		return errUnfit
	}
	op := meals.Cancel
	for _, q := range c.asRead {
		op = cmp.Or(map[string]string{"out": meals.Off, "leftovers": meals.Leftovers}[q.Kind], op)
	}
	c.change(op, slotsOf(saved))
	return nil
}

// heads returns the head count that the roles with a suffix give, where it was old before, or 0 if they give none.
func (c *composer) heads(old int, suffix string) (count int, ok bool) {
	var counts []int
	for _, x := range c.with("heads" + suffix) {
		counts = append(counts, x.Count)
	}
	sum := func(role string) (n int) {
		for _, x := range c.with(role) {
			if n += x.Count; x.Count == 0 {
				counts = append(counts, 0)
			}
		}
		return n
	}
	if n := sum("eats" + suffix); n > 0 {
		if !slices.ContainsFunc(c.with("eats"+suffix), func(x mention.Mention) bool { return !c.Outsider(x) }) {
			return 0, false // The hosts are not counted.
		}
		counts = append(counts, n)
	}
	if old > 0 {
		for _, x := range c.with("more") {
			counts = append(counts, old+x.Count)
		}
		for _, x := range c.with("fewer") {
			counts = append(counts, old-x.Count)
		}
		if n := sum("joins") - sum("leaves"); n != 0 {
			counts = append(counts, old+n)
		}
	}
	counts = slices.Compact(counts)
	return cmp.Or(counts...), len(counts) == 0 || len(counts) == 1 && counts[0] > 0
}

// edit returns the change to a saved meal, which several acts may share.
func (c *composer) edit(m meals.Saved) *meals.Change {
	if i := slices.IndexFunc(c.changes, func(q meals.Change) bool { return q.Op == meals.Edit && q.Date == m.Date.String() }); i >= 0 {
		return &c.changes[i]
	}
	return c.change(meals.Edit, slotsOf([]meals.Saved{m}))
}

func (c *composer) count() error {
	saved := c.meals("edit")
	if saved == nil {
		return errUnfit
	}
	for _, m := range saved {
		count, ok := c.heads(m.Servings, "")
		if includes(c.act, "double") && count == 0 {
			count = 2 * m.Servings
		} else if includes(c.act, "halve") && count == 0 {
			count = (m.Servings + 1) / 2
		}
		if !ok || count == 0 || count == m.Servings && len(saved) == 1 {
			return errUnfit
		}
		c.edit(m).Servings = count
	}
	return nil
}

// inPlace matches the words that make a new dish take the place of another.
var inPlace = regexp.MustCompile(`\b(instead|in (its|their) place|in place of|rather than|replac\w+|swap|switch)\b|代替|顶替|[换改][成为做吃]`)

func (c *composer) dishes() error {
	saved, dropped, added, only := c.meals("edit"), c.with("drop"), specific(c.with("add")), specific(c.with("only"))
	if saved == nil || len(saved) > 1 && len(dropped)+len(only) > 0 || len(dropped)+len(added)+len(only) == 0 {
		return errUnfit
	}
	for _, m := range saved {
		// titles returns the name of each mention, which is the title of a dish of the meal if it fits just one.
		titles := func(named []mention.Mention) (all []string, served int) {
			for _, x := range named {
				fits := list.Filter(m.Dishes, func(d recipes.Dish) bool { return isDish(x, d) })
				if len(fits) == 1 && (!x.Dish || !c.isTitle(x.Name) || strings.EqualFold(x.Name, fits[0].Title)) {
					x.Name, served = fits[0].Title, served+1
				}
				if !slices.Contains(all, x.Name) {
					all = append(all, x.Name)
				}
			}
			return all, served
		}
		drop, served := titles(dropped)
		// "Steak on Wednesday instead, keep the broccoli" drops the one dish that it does not name.
		if kept, ok := titles(c.with("keep")); kept != nil {
			if drop = without(list.Map(m.Dishes, func(d recipes.Dish) string { return d.Title }), kept); ok < len(kept) || len(drop) != 1 || len(dropped)+len(only) > 0 {
				return errUnfit
			}
		}
		add, again := titles(added)
		whole, _ := titles(only)
		change := c.edit(m)
		switch {
		case served < len(dropped), again > 0, slices.ContainsFunc(whole, func(name string) bool { return slices.Contains(drop, name) }):
			return errUnfit
		case whole == nil && drop == nil && inPlace.MatchString(c.Text):
			return ask("ask.whichDish")
		case whole != nil && c.namesOther(func(x mention.Mention) bool { return x.Slot == mention.Food && serves(m.Meal, x) }):
			return errUnfit // After "couldn't get the bass", the new dish may be meant for the place of that one alone.
		case whole != nil:
			change.Replace, change.Add = []string{meals.AllDishes}, append(whole, add...)
		case len(add) >= len(drop):
			change.Replace, change.Add = drop, add
		default:
			change.Replace, change.Remove, change.Add = drop[:len(add)], drop[len(add):], add
		}
	}
	return nil
}

func (s situation) isTitle(name string) bool {
	return slices.ContainsFunc(s.titles, func(title string) bool { return strings.EqualFold(title, name) })
}
