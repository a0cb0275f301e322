package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// An editor applies changes to a copy of the saved plan. A change finds its meals where they stood before the request,
// and only at the end must each slot hold one meal.
type editor struct {
	wording.Speaker
	*Meals
	today  civil.Date
	memory memory
	// steps holds a step for each meal that a change has touched.
	steps []*Step
	// cooked holds the steps whose food is to be deducted.
	cooked []*Step
	// returned holds what goes back to the pantry.
	returned []stock.Lot
	notes    []string
}

func (m *Meals) draftChanges(ctx context.Context, changes []Change) (Changes, error) {
	e := &editor{Speaker: wording.For(ctx), Meals: m, today: input.Today(ctx)}
	if len(changes) == 0 || len(changes) > input.MaxList {
		return Changes{}, e.Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	var err error
	if e.memory, err = m.recall(ctx); err != nil {
		return Changes{}, err
	}
	asked := slices.Clone(changes)
	for i := range asked {
		if err := cmp.Or(ctx.Err(), e.apply(ctx, &asked[i])); err != nil {
			return Changes{}, err
		}
	}
	if err := e.displace(ctx); err != nil {
		return Changes{}, err
	}
	if err := e.settleLeftovers(ctx); err != nil {
		return Changes{}, err
	}
	checker, err := m.recipes.Checker(ctx)
	if err != nil {
		return Changes{}, err
	}
	c := Changes{Asked: asked, Notes: e.notes}
	for _, s := range e.steps {
		if s.After != nil && s.Before != nil && s.After.Words(e.Speaker) == s.Before.Words(e.Speaker) {
			continue
		}
		if s.After != nil {
			s.After.Meal = s.After.Checked(checker)
		}
		c.Steps = append(c.Steps, *s)
	}
	if len(c.Steps) == 0 {
		return c, e.Refuse(kaopu.Invalid, "edit.noChange")
	}
	return c, e.deduct(ctx, &c)
}

// apply makes one change, and resolves its dates in place.
func (e *editor) apply(ctx context.Context, c *Change) error {
	if err := input.Names(ctx, c.Replace, c.Remove, c.Add); err != nil {
		return err
	}
	c.Meal, c.ToMeal = cmp.Or(c.Meal, mealNamedIn(c.Date, e.today)), cmp.Or(c.ToMeal, mealNamedIn(c.To, e.today))
	switch c.DishEdits = c.stated(); c.Op {
	case Uncook:
		return e.uncook(ctx, c)
	case Copy:
		return e.copy(ctx, c)
	}
	days, err := e.daysOf(ctx, *c)
	if err != nil {
		return err
	}
	if c.Op == Off || c.Op == Leftovers {
		if len(days) == 0 {
			return e.Refuse(kaopu.Invalid, "meal.whichDay")
		}
		for _, day := range days {
			meal, err := e.instead(ctx, c, Slot{day, cmp.Or(c.Meal, Dinner)})
			if err != nil {
				return err
			}
			e.steps = append(e.steps, &Step{After: meal})
		}
		c.Date = joinDays(days)
		return nil
	}
	steps, err := e.meant(ctx, *c, days)
	if err != nil {
		return err
	}
	if len(days) == 0 {
		days = slices.Compact(list.Map(steps, func(s *Step) civil.Date { return s.Before.Date }))
	}
	if c.Date = joinDays(days); len(steps) == 1 && slices.Contains(days, steps[0].Before.Date) {
		c.Meal = steps[0].Before.Mealtime
	}
	if c.Op == Move || c.Op == Exchange {
		if err := e.move(ctx, c, steps); err != nil {
			return err
		}
	}
	for _, s := range steps {
		switch {
		case c.Op == Cancel:
			s.After = nil
		case c.Op == Cooked:
			s.After.Cooked, e.cooked = true, append(e.cooked, s)
		case c.Op == Edit || c.Servings > 0:
			err = cmp.Or(ctx.Err(), e.edit(ctx, *c, s))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) daysOf(ctx context.Context, c Change) ([]civil.Date, error) {
	if c.Op == Cooked {
		return input.PastDays(ctx, c.Date)
	}
	days, err := input.Days(ctx, c.Date)
	if inHand := e.memory.inHand(); err == nil && len(days) > 0 && len(inHand.Saved) > 1 && input.ByWeekday(ctx, c.Date) {
		// Beside next week's plan, a "Wednesday" that has no meal this week is that week's.
		if saved, err := e.Between(ctx, days[0], days[len(days)-1]); err == nil && len(saved) == 0 {
			return inHand.near(days), nil
		}
	}
	return days, err
}

// step returns the step of a saved meal, which starts as no change.
func (e *editor) step(saved Saved) *Step {
	if s := e.stepFrom(saved.Slot); s != nil {
		return s
	}
	e.steps = append(e.steps, &Step{Before: seen(&saved), After: &saved})
	return e.steps[len(e.steps)-1]
}

// meant returns the steps of the meals that a change is about.
func (e *editor) meant(ctx context.Context, c Change, days []civil.Date) ([]*Step, error) {
	from, to := e.today, input.LastDay
	if len(days) > 0 {
		from, to = days[0], days[len(days)-1]
	} else if c.Op == Cooked {
		from = from.AddDays(-1)
	}
	saved, err := e.Between(ctx, from, to)
	if err != nil {
		return nil, err
	}
	fits := func(s Slot) bool {
		return (len(days) == 0 || slices.Contains(days, s.Date)) && (c.Meal == "" || s.Mealtime == c.Meal)
	}
	saved = list.Filter(saved, func(s Saved) bool { return fits(s.Slot) && (c.Op != Cooked || s.Instead == "") })
	if len(days) == 0 {
		if saved, err = e.undated(c, saved); err != nil {
			return nil, err
		}
	}
	open := list.Filter(saved, func(s Saved) bool { return !s.Cooked })
	// A meal that an earlier change has moved to an empty day can be named by its new date.
	moved := list.Filter(e.steps, func(s *Step) bool { return s.Before != nil && s.After != nil && len(days) > 0 && fits(s.After.Slot) })
	switch {
	case len(open) > 0:
	case len(moved) > 0:
		return moved, nil
	case len(saved) > 0:
		return nil, e.Refuse(kaopu.Invalid, "meal.alreadyCooked", saved[len(saved)-1].Slot.Words(e.Speaker))
	case len(days) > 0:
		return nil, e.Refuse(kaopu.Invalid, "meal.noneOn", e.Speaker.List(list.Map(days, e.Day)))
	default:
		return nil, e.Refuse(kaopu.Invalid, "meal.noneToChange")
	}
	if c.Op != Cancel && (c.Op != Move || c.By == 0) {
		open = e.onePerDay(ctx, c.Op, open)
	}
	steps := list.Map(open, e.step)
	if slices.ContainsFunc(steps, func(s *Step) bool { return s.After == nil || s.After.Cooked }) {
		return nil, e.Refuse(kaopu.Invalid, "edit.contradiction", open[0].Slot.Words(e.Speaker))
	}
	return steps, nil
}

// undated returns the meals that a change with no date means. "It's cooked" means today's, or else yesterday's, or else
// the only one planned; saying it again finds the same meal cooked, and never moves on to another day's.
func (e *editor) undated(c Change, saved []Saved) ([]Saved, error) {
	on := func(day civil.Date) []Saved { return list.Filter(saved, func(s Saved) bool { return s.Date == day }) }
	open := list.Filter(saved, func(s Saved) bool { return !s.Cooked })
	own := list.Filter(open, func(s Saved) bool { return slices.Contains(e.memory.inHand().Saved, s.Slot) })
	switch {
	case c.Op == Cooked && len(on(e.today)) > 0:
		return on(e.today), nil
	case c.Op == Cooked && len(on(e.today.AddDays(-1))) > 0:
		return on(e.today.AddDays(-1)), nil
	case c.Op != Cooked && len(own) == 1:
		return own, nil
	case len(open) < 2, c.Op == Move && c.By != 0:
		return saved, nil
	}
	return nil, &kaopu.Error{Code: kaopu.Invalid, Message: e.Naming("meal.which", list.Map(open, func(s Saved) string { return s.Slot.Words(e.Speaker) }))}
}

// onePerDay keeps the last meal of each day, or for cooking today the one nearest the hour.
func (e *editor) onePerDay(ctx context.Context, op string, saved []Saved) (kept []Saved) {
	now := Slot{e.today, Dinner}
	if hour := kaopu.CallerOf(ctx).Now().Hour(); hour < 10 {
		now.Mealtime = Breakfast
	} else if hour < 15 {
		now.Mealtime = Lunch
	}
	for _, s := range saved {
		last := len(kept) - 1
		switch {
		case last < 0 || kept[last].Date != s.Date:
			kept = append(kept, s)
		case op != Cooked || s.Date != e.today || kept[last].compare(now) < 0:
			kept[last] = s
		}
	}
	return kept
}

// move takes meals to their new slots as a block. In an exchange, whatever was there comes back the other way.
func (e *editor) move(ctx context.Context, c *Change, steps []*Step) error {
	const furthest = 366
	to, err := input.Days(ctx, c.To)
	if err != nil {
		return err
	}
	first, by := steps[0].Before.Date, c.By
	if len(to) > 0 {
		c.To, by = to[0].String(), to[0].Sub(first)
	}
	if c.Op == Exchange && by == 0 && c.ToMeal == "" && len(steps) == 2 {
		steps[0].After.Slot, steps[1].After.Slot = steps[1].Before.Slot, steps[0].Before.Slot
		return nil
	}
	if by == 0 && cmp.Or(c.ToMeal, steps[0].Before.Mealtime) == steps[0].Before.Mealtime || len(to) == 0 && max(by, -by) > furthest {
		return e.Refuse(kaopu.Invalid, "move.where", steps[0].Before.Slot.Words(e.Speaker))
	}
	for _, s := range steps {
		s.After.Slot = Slot{s.Before.Date.AddDays(by), cmp.Or(c.ToMeal, s.Before.Mealtime)}
		if s.After.Date.Before(e.today) {
			e.notes = append(e.notes, e.Say("plan.past", e.Day(s.After.Date)))
		}
		if c.Op != Exchange {
			continue
		}
		there, err := e.at(ctx, s.After.Slot)
		if err != nil {
			return err
		}
		if there != nil && !there.Cooked && e.step(*there).After != nil {
			e.step(*there).After.Slot = s.Before.Slot
		}
	}
	return nil
}

// edit changes a meal's head count, dishes or exclusions. Every dish that it is not told to change stays.
func (e *editor) edit(ctx context.Context, c Change, s *Step) error {
	given, err := diet.Parse(ctx, c.Exclude)
	if err != nil {
		return err
	}
	book, err := e.recipes.Book(ctx)
	if err != nil {
		return err
	}
	meal := s.After
	if meal.Instead == Leftovers && c.Servings > 0 && len(c.Add) == 0 {
		meal.Servings = c.Servings
		return nil
	}
	own := sittingOf(meal.Meal, Wishes{})
	if own.Servings = cmp.Or(c.Servings, meal.Servings); s.Before != nil {
		own.Slot = s.Before.Slot
	}
	seated, err := editSeats(e.Speaker, book, [][]string{own.Dishes}, c.DishEdits)
	if err != nil {
		return err
	}
	if own.Seats = seated[0]; own.Seats == nil {
		own.Seats = keepAll(own.Dishes)
	}
	if len(own.Seats) == 0 {
		return e.Refuse(kaopu.Invalid, "meal.noneOn", e.Day(own.Date))
	}
	rulesOf := func(exclusions []diet.Exclusion) []menu.Rule {
		return list.Map(exclusions, func(x diet.Exclusion) menu.Rule { return menu.Rule{Exclusion: food.Exclude(x.Food)} })
	}
	for i, kept := range own.Seats {
		if d := book.Dish(kept.Dish); d != nil && book.Check(d, slices.Concat(rulesOf(given), allergyRules(ctx, given)), e.Lang).Broken != nil {
			own.Seats[i] = seat{Was: kept.Dish}
		}
	}
	for i := range given {
		given[i].Private = !diet.Named(ctx, given[i].Food) || slices.ContainsFunc(diet.Allergies(ctx), func(a diet.Exclusion) bool { return a.Is(given[i].Food) })
	}
	t := task{ID: meal.Task, Sittings: []sitting{own}, Exclude: diet.Merge(meal.exclusions(), slices.Concat(e.memory.exclusionsOn(own.Slot), given)...)}
	// To ask for a food lifts the meal's own exclusion of it.
	t.Exclude = list.Filter(t.Exclude, func(x diet.Exclusion) bool { return !slices.ContainsFunc(c.Add, x.Is) || !diet.Named(ctx, x.Food) })
	avoid := diet.Net(ctx, given, slices.Concat(c.Replace, c.Remove, c.Add, titlesOf(book, own)), nil)
	plan, err := e.plan(ctx, order{Task: t, Saved: true, Avoid: rulesOf(avoid), Extra: meal.Extra}, true)
	if err != nil {
		return err
	}
	meal.Servings, meal.Dishes, meal.Instead = plan.Servings, plan.Checked(recipes.Checker{}).Dishes, ""
	meal.Needs, meal.Without, e.notes = plan.needs(), without(plan.Exclusions, own.Slot), append(e.notes, plan.Notes...)
	return nil
}

// allergyRules returns the stricter rule of each exclusion that is also an allergy of the thread.
func allergyRules(ctx context.Context, given []diet.Exclusion) (rules []menu.Rule) {
	for _, allergy := range diet.Allergies(ctx) {
		if slices.ContainsFunc(diet.Foods(given), allergy.Is) {
			rules = append(rules, menu.Rule{Exclusion: food.ExcludeAllergen(allergy.Food), Allergy: true})
		}
	}
	return rules
}

// displace adds a step for each untouched meal whose slot another takes, and refuses changes that put two in one slot.
func (e *editor) displace(ctx context.Context) error {
	taken := map[Slot]bool{}
	for _, s := range slices.Clone(e.steps) {
		if s.After == nil {
			continue
		}
		slot := s.After.Slot
		if taken[slot] {
			return e.Refuse(kaopu.Invalid, "edit.contradiction", slot.Words(e.Speaker))
		}
		taken[slot] = true
		there, err := e.at(ctx, slot)
		switch {
		case err != nil:
			return err
		case there != nil && there.Cooked && !s.uncooks():
			return e.Refuse(kaopu.Invalid, "meal.alreadyCooked", slot.Words(e.Speaker))
		case there != nil && e.stepFrom(slot) == nil:
			e.steps = append(e.steps, &Step{Before: seen(there), Displaced: true})
		}
	}
	return nil
}
