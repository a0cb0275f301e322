package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
)

// finishPlan turns the parts into a new plan, a revision of the draft, or edits of saved meals.
func (r *reading) finishPlan() error {
	if len(r.plan.parts)+len(r.plan.skip) == 0 && r.fix.whens == nil {
		return nil
	}
	for _, p := range r.plan.parts {
		p.Exclude = r.stances().WithExceptions(p.Exclude)
	}
	r.plan.whole.Allergies = r.stances().WithExceptions(r.plan.whole.Allergies)
	// An exception to one refusal lifts no other.
	r.plan.whole.Drop = list.Filter(r.plan.whole.Drop, func(name string) bool { return !r.stances().IsException(name) })
	r.setScopes()
	frame := r.frame()
	days := daysOf(frame)
	revises := r.revisable() && (within(days, r.handDays()) || r.fix.marked && r.last.Action == saveMeal) || r.fix.whens != nil && len(r.hand.Meals) > 0
	if days == nil && !revises && !r.about.Day.IsZero() && (!r.hasKind("plan") || r.savedOn([]civil.Date{r.about.Day}, "") == nil) {
		days, frame = []civil.Date{r.about.Day}, on([]civil.Date{r.about.Day}, mealOf(frame))
	}
	if len(days) > 0 && days[0].Before(r.today) && !days[len(days)-1].After(r.today) {
		return ask("ask.pastDay")
	}
	parts, err := r.mergeParts(days)
	if err != nil {
		return err
	}
	if !revises && days != nil {
		if parts, frame, err = r.editSaved(parts, frame); err != nil || frame == nil {
			return err
		}
	}
	if !revises && !r.asksForMeal(parts, frame) {
		if revises = r.hand.Saved && days == nil && slices.ContainsFunc(parts, func(p *part) bool { return !p.empty() || p.more != 0 }); !revises {
			return r.noMealAsked(parts)
		}
	}
	// Unless a new meal is asked for, unfamiliar words about a saved dish may be about moving it.
	for _, p := range r.plan.parts {
		if !revises && !r.hasKind("plan", "whats-for") && p.is(stance.Want) && p.NewPairs > 0 && p.days() != nil && r.whenServed(p.foods()) != nil {
			return ask("ask.moveOrPlan", p.foods()[0].Name)
		}
	}
	// A food and a day alone are a wish only if nothing else explains them.
	if wanted := parts[0].Want; !revises && wanted != nil && !r.plans() {
		if r.whenServed([]mention.Mention{{Name: wanted[0]}}) != nil && (r.hasKind("move", "later", "earlier") || len(r.clauses) > len(r.plan.parts)) {
			return ask("ask.moveOrPlan", wanted[0])
		} else if !isEmpty(r.list) { // It may only say what the shopping is for.
			return notUnderstood(r.plan.parts[0].clause)
		} else if len(days) > 2 && mealOf(frame) == "" {
			return ask("ask.whichDay")
		}
	}
	return r.planMeal(parts, frame, revises)
}

// asksForMeal reports whether the message asks for a meal, and does not only name a day or a taste.
func (r *reading) asksForMeal(parts []*part, frame []mention.Mention) bool {
	asks := slices.ContainsFunc(parts, func(p *part) bool { return !p.empty() && len(p.Remove) == 0 }) || r.plan.whole.Pantry != "" || r.plan.whole.Allergies != nil || r.plan.whole.Other != nil || r.plan.whole.Drop != nil
	named := slices.ContainsFunc(frame, func(w mention.Mention) bool { return w.MealNamed })
	ownDay := slices.ContainsFunc(r.plan.parts, func(p *part) bool { return p.whens != nil })
	return r.hasKind("plan", "whats-for") || r.hasKind("heads") && (frame != nil || r.describesMeal(parts)) || (ownDay || named) && asks || named && len(r.clauses) == 1 && daysOf(frame) != nil && r.savedOn(daysOf(frame), mealOf(frame)) == nil
}

// describesMeal reports whether a message with no day is still plainly about a new meal: it gives more of one than a
// head count, and does nothing else.
func (r *reading) describesMeal(parts []*part) bool {
	whole := *parts[0]
	whole.Servings = 0
	more := !whole.empty() || r.plan.whole.Pantry != "" || r.plan.whole.Allergies != nil || r.plan.whole.Other != nil || r.plan.whole.Save != nil
	return more && !r.hand.Saved && len(r.changes)+len(r.pantry) == 0 && isEmpty(r.list)
}

// countMoved gives a head count to the meal that the message moves or copies, unless it is said of another day.
func (r *reading) countMoved() error {
	if len(r.changes) != 1 || !hasTarget(r.changes[0]) {
		return nil
	}
	move := &r.changes[0]
	r.plan.parts = list.Filter(r.plan.parts, func(p *part) bool {
		days := joinDays(daysOf(p.whens))
		if !p.is("heads") || p.Servings == 0 || days != "" && days != move.To {
			return true
		}
		move.Servings = p.Servings
		return false
	})
	return nil
}

func (r *reading) noMealAsked(parts []*part) error {
	whole := parts[0]
	switch {
	case whole.Servings > 0:
		return ask("ask.whichDay")
	case len(r.calls)+len(r.changes)+len(r.pantry) > 0 && !slices.ContainsFunc(parts, (*part).edits) || !isEmpty(r.list) && whole.empty():
	case whole.edits() || whole.guests+whole.more != 0:
		return ask("ask.whichDay")
	case len(whole.Exclude)+len(r.plan.whole.Allergies) > 0:
		r.say("refusalNoted")
	case r.hasKind(stance.Want, "menu", "quick", "light", "use-pantry", "only-pantry"):
		r.call("searchRecipes", recipes.Query{Query: strings.Join(whole.Want, " "), Cuisine: whole.Cuisine, MaxMinutes: whole.MaxMinutes, AtHome: r.plan.whole.Pantry != ""})
	case r.hasKind("when") && len(r.clauses) == 1 && r.savedOn(daysOf(r.Mentions), "") != nil:
		r.showDays(daysOf(r.Mentions))
	case r.hasKind("when", "more", "fewer"):
		return &doubt{key: "nothingAsked", about: r.plan.parts[0].clause}
	}
	return nil
}

// mergeParts returns one part for each scope. The first is for the whole plan.
func (r *reading) mergeParts(days []civil.Date) ([]*part, error) {
	merged := []*part{{}}
	oneMeal := mealOf(r.frame()) != "" || !slices.ContainsFunc(r.frame(), func(w mention.Mention) bool { return w.Meal != "" })
	for _, p := range r.plan.parts {
		own, meal := daysOf(p.scope), mealOf(p.scope)
		if within(days, own) || !within(own, days) {
			own = nil
		}
		if oneMeal {
			meal = ""
		}
		i := slices.IndexFunc(merged, func(q *part) bool { return slices.Equal(daysOf(q.scope), own) && mealOf(q.scope) == meal })
		if i < 0 {
			i, merged = len(merged), append(merged, &part{scope: on(own, meal)})
		}
		q := merged[i]
		switch {
		case p.Servings == 0:
		case q.Servings == 0 || r.fix.marked || p.total && p.Servings > q.Servings && !q.total:
			q.Servings, q.total = p.Servings, p.total // "Two guests, so dinner for six."
		case p.Servings != q.Servings:
			return nil, ask("ask.howMany")
		}
		q.MaxMinutes, q.DishCount, q.Cuisine = cmp.Or(p.MaxMinutes, q.MaxMinutes), cmp.Or(p.DishCount, q.DishCount), cmp.Or(p.Cuisine, q.Cuisine)
		q.Exclude, q.Want, q.refused = append(q.Exclude, p.Exclude...), append(q.Want, p.Want...), append(q.refused, p.refused...)
		q.Replace, q.Remove, q.Add = append(q.Replace, p.Replace...), append(q.Remove, p.Remove...), append(q.Add, p.Add...)
		if p.more != 0 && q.more != 0 && p.more != q.more { // The same number twice is the same people.
			return nil, ask("ask.howMany")
		}
		q.guests, q.more = q.guests+p.guests, cmp.Or(q.more, p.more)
		if p.is("more", "fewer") && p.guests+p.more == 0 {
			q.Kind = p.Kind // Some people come or go, but how many is still open.
		}
	}
	return merged, nil
}

// settle fits a part to the meals that it changes: a refused dish is taken out or gives way to a wanted one, and
// more or fewer people become a head count.
func (p *part) settle(current []meals.Meal) error {
	for _, x := range p.refused {
		served := slices.ContainsFunc(current, func(m meals.Meal) bool { return serves(m, x) })
		if x.Position || x.Dish && x.Food == nil && (served || current == nil) && !isSoup(x) || served && len(p.Want)+len(p.Add) > 0 {
			p.Exclude, p.Replace = without(p.Exclude, []string{x.Name}), append(p.Replace, x.Name)
		}
	}
	// "No salmon, do steak instead" replaces the salmon, and not the whole meal.
	if p.Replace = slices.Compact(p.Replace); len(p.Replace)+len(p.Remove) > 1 {
		p.Replace = without(p.Replace, []string{meals.AllDishes})
	}
	if len(p.Replace)+len(p.Remove) > 0 && len(p.Want)+len(p.Add) > 0 && current != nil {
		p.Replace, p.Remove, p.Add, p.Want = append(p.Replace, p.Remove...), nil, append(p.Add, p.Want...), nil
	}
	change := cmp.Or(p.more, p.guests)
	if p.Servings > 0 && !p.total && p.guests > 0 {
		return ask("ask.howMany") // The people who were named may or may not include the guests.
	}
	if p.Servings > 0 && p.more < p.Servings || change == 0 && p.Kind == "" {
		return nil
	}
	if change == 0 || len(current) == 0 || current[0].Servings+change < 1 || slices.ContainsFunc(current, func(m meals.Meal) bool { return m.Servings != current[0].Servings }) {
		return ask("ask.howMany")
	}
	p.Servings = current[0].Servings + change
	return nil
}

// adds matches the words that make something an addition. The examples pass over them.
var adds = regexp.MustCompile(`\b(also|too|as well|forgot)\b|也|还有|还要|还得|还买|再加|再买|另外|忘了|漏了`)

var addsDish = regexp.MustCompile(`[加添多][多一个道份]|\badd|\b(alongside|extra|on the side)\b|原来的`)

func isSoup(x mention.Mention) bool { return x.Name == "汤" || strings.EqualFold(x.Name, "soup") }

// editSaved makes edits of the parts that change saved meals. It returns the parts and the frame that are left to plan.
func (r *reading) editSaved(parts []*part, frame []mention.Mention) (left []*part, rest []mention.Mention, err error) {
	days, meal := daysOf(frame), mealOf(frame)
	onlyCounts := !slices.ContainsFunc(r.plan.parts, func(p *part) bool { return !p.is("heads", "more", "fewer", "when") || p.replans() })
	savedAt := func(days []civil.Date, meal string) []meals.Meal {
		saved := r.savedOn(days, cmp.Or(meal, meals.Dinner))
		if meal == "" && saved == nil {
			saved = r.savedOn(days, "")
		}
		if onlyCounts { // A night of leftovers has no dishes, but has a head count.
			saved = append(saved, list.Filter(r.saved, func(m meals.Saved) bool {
				return m.Instead == meals.Leftovers && slices.Contains(days, m.Date) && m.Mealtime == cmp.Or(meal, meals.Dinner)
			})...)
		}
		if len(datesOf(saved)) < len(days) {
			return nil
		}
		return list.Map(saved, func(m meals.Saved) meals.Meal { return m.Meal })
	}
	var edited []civil.Date
	for i, p := range slices.Backward(parts) {
		own := daysOf(p.scope)
		if own == nil {
			own = without(days, edited)
		}
		current := savedAt(own, cmp.Or(mealOf(p.scope), meal))
		if len(current) > 0 {
			if p.DishCount == len(current[0].Dishes) && !r.hasKind("plan") { // "Two dishes are not enough" only counts what there is.
				p.DishCount = 0
			}
			if r.hasKind("only") && len(p.Add) > 0 { // Only the dishes that were named are left, so nothing is to be chosen.
				p.MaxMinutes, p.Replace, p.Remove, p.refused = 0, []string{meals.AllDishes}, nil, nil
			}
			if len(p.Remove) > 0 { // "Drop the pasta, just do the salad" asks for no second salad.
				p.Want = list.Filter(p.Want, func(name string) bool { return !serves(current[0], mention.Mention{Name: name}) })
			}
			if len(p.Add) > 0 && len(p.Replace)+len(p.Remove) == 0 && len(p.Want) > 0 { // "I want soup, so add the tomato soup" asks for one dish.
				p.Add = without(p.Add, []string{meals.AnyDish})
				p.Add, p.Want = append(p.Add, list.Filter(p.Want, func(name string) bool { return !strings.Contains(strings.Join(p.Add, "\n"), name) })...), nil
			}
			if len(p.Want) > 0 && !p.edits() && (adds.MatchString(r.Text) || addsDish.MatchString(r.Text)) { // One more dish must not cost the meal its others.
				if len(p.Want) > 1 {
					return nil, nil, ask("ask.whichDish")
				}
				p.Add, p.Want = p.Want, nil
			}
			asked := len(p.Replace)
			if err := p.settle(current); err != nil {
				return nil, nil, err
			}
			if asked == 0 && len(p.Add) == 0 { // A refused dish of a saved meal goes, and nothing takes its place.
				p.Remove, p.Replace = append(p.Remove, p.Replace...), nil
			}
			if len(p.Want) > 0 && !slices.ContainsFunc(p.Want, func(name string) bool { return !serves(current[0], mention.Mention{Name: name}) }) {
				p.Want = nil // It is already on the menu.
			} else if i := slices.IndexFunc(p.Want, func(name string) bool { return r.whenServed([]mention.Mention{{Name: name}}) != nil }); i >= 0 {
				return nil, nil, ask("ask.moveOrPlan", p.Want[i])
			}
		}
		switch {
		case len(own) == 0 && p.empty():
			return nil, nil, nil
		case len(own) == 0:
			return nil, nil, ask("ask.whichDay")
		case len(current) == 0 || p.replans() || r.plan.whole.Pantry != "" && !p.edits() || i == 0 && len(left) > 0:
			if len(current) == 1 {
				p.Servings = cmp.Or(p.Servings, current[0].Servings)
			}
			left = append([]*part{p}, left...)
		case !p.empty():
			change := r.change(meals.Edit, on(own, current[0].Mealtime))
			change.Servings, change.DishEdits, change.Exclude = p.Servings, p.DishEdits, slices.Concat(p.Exclude, r.plan.whole.Allergies)
			if edited = append(edited, own...); i == 0 {
				return nil, nil, nil
			}
		case i == 0 && (!r.hasKind("plan") || edited != nil):
			r.showDays(own)
			return nil, nil, nil
		case i == 0:
			p.Servings = current[0].Servings
			left = append([]*part{p}, left...)
		}
	}
	for _, w := range frame {
		if remaining := without(w.Dates, edited); w.Dates == nil || remaining != nil {
			w.Dates = remaining
			rest = append(rest, w)
		}
	}
	return left, rest, nil
}

// planMeal makes the call for a new plan or a revision.
func (r *reading) planMeal(parts []*part, frame []mention.Mention, revises bool) error {
	q := r.plan.whole
	q.Revise = revises
	// A day that is named but not planned must not give way to the default one.
	if days := daysOf(r.Mentions); !revises && daysOf(frame) == nil && days != nil && days[len(days)-1].After(r.today) && len(r.changes)+len(r.pantry) == 0 {
		return ask("ask.whichDay")
	}
	// People who were counted, as in "two adults and a baby", must have become the head count.
	if !revises && slices.ContainsFunc(r.Mentions, func(m mention.Mention) bool { return m.Slot == mention.Who && m.Numbered || m.Slot == mention.People }) &&
		!slices.ContainsFunc(parts, func(p *part) bool { return p.Servings > 0 }) {
		return ask("ask.howMany")
	}
	for i, p := range parts {
		var current []meals.Meal
		days := daysOf(p.scope)
		if days == nil {
			days = daysOf(frame)
		}
		if revises {
			current = list.Filter(r.hand.Meals, func(m meals.Meal) bool { return days == nil || r.fix.whens != nil || slices.Contains(days, m.Date) })
		} else if i > 0 && parts[0].Servings > 0 {
			current = []meals.Meal{{Servings: parts[0].Servings}}
		}
		if !revises && p.Replace != nil && p.Add == nil && p.Replace[0] != meals.AllDishes {
			return ask("ask.whichDish")
		} else if err := p.settle(current); err != nil {
			return err
		} else if !revises { // There is nothing to take out of a new meal, so it is kept out.
			p.Exclude, p.Remove = append(p.Exclude, p.Remove...), nil
		}
		instead := slices.Equal(p.Replace, []string{meals.AllDishes}) && p.Add != nil
		if asked := r.hand.Wishes.Dishes; instead && revises && len(asked) == 1 {
			p.Replace = asked // "Kung pao chicken instead" turns down the dish that was asked for.
		} else if instead || i > 0 && len(p.Replace)+len(p.Remove) == 0 {
			p.Want, p.DishEdits = append(p.Want, p.Add...), meals.DishEdits{}
		}
		switch {
		case i == 0:
			q.Conditions, q.DishEdits = p.Conditions, p.DishEdits
		case p.edits() && revises:
			return ask("ask.oneDay")
		case !p.empty():
			p.Exclude = slices.Concat(p.Exclude, p.Replace, p.Remove)
			q.Each = append(q.Each, meals.MealConditions{Date: joinDays(daysOf(p.scope)), Meal: mealOf(p.scope), Conditions: p.Conditions})
		}
	}
	for i, slots := range byMeal(frame) {
		if i == 0 {
			q.Date, q.Meal = joinDays(slots.Dates), slots.Meal
		} else {
			q.Each = append(q.Each, meals.MealConditions{Date: joinDays(slots.Dates), Meal: slots.Meal})
		}
	}
	if days := daysOf(frame); len(days) == 1 && !revises {
		for _, m := range r.slotsOn(days[0], q.Meal) { // A night of leftovers has a head count.
			q.Servings = cmp.Or(q.Servings, m.Servings)
		}
	}
	for _, w := range r.plan.skip {
		q.Each = append(q.Each, meals.MealConditions{Date: joinDays(w.Dates), Meal: w.Meal, Skip: true})
	}
	if days := daysOf(frame); len(days) > 1 && q.Days > 0 {
		if q.Days != len(days) && q.Days != len(without(days, daysOf(r.plan.skip))) {
			return ask("ask.whichDay")
		}
		q.Days = 0
	}
	r.call(planMeal, q)
	return r.checkNet(q)
}

// checkNet makes sure that the net under the plan reads its foods in the same way: it must not refuse one that is
// wanted, or take one that was only remarked on for a wish.
func (r *reading) checkNet(q meals.PlanRequest) error {
	if !r.hasKind(stance.Remark) && q.Want == nil {
		return nil
	}
	net := stance.Read(r.Text, r.today, r.titles...)
	for _, refusal := range net.Refused {
		is := func(name string) bool {
			return food.Lookup(name) != nil && food.Lookup(name) == food.Lookup(refusal.Food)
		}
		for _, p := range r.plan.parts {
			if refusal.On == nil && slices.ContainsFunc(p.Want, is) && !slices.ContainsFunc(slices.Concat(q.Exclude, q.Allergies), is) && q.Each == nil {
				return notUnderstood(p.clause)
			}
		}
	}
	for _, c := range list.Filter(r.clauses, func(c clause) bool { return c.is(stance.Remark) }) {
		for _, name := range without(names(c.foods()), slices.Concat(q.Want, q.Exclude)) {
			covers := func(wish string) bool { return food.Lookup(name).Is(food.Lookup(wish)) }
			if slices.ContainsFunc(slices.Concat(net.Wanted, net.Allowed, q.Want, q.Add, q.Replace), covers) {
				return notUnderstood(c)
			}
		}
	}
	return nil
}
