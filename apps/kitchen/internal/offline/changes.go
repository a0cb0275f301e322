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

// savedOn returns the saved meals of some days that have dishes. Without a meal, any will do.
func (s situation) savedOn(days []civil.Date, meal string) []meals.Saved {
	return list.Filter(s.saved, func(m meals.Saved) bool {
		return slices.Contains(days, m.Date) && (meal == "" || m.Mealtime == meal) && len(m.Dishes) > 0
	})
}

// slotsOn returns what is saved for a meal of a day, which is dinner unless it is named, with dishes or without.
func (s situation) slotsOn(day civil.Date, meal string) []meals.Saved {
	return list.Filter(s.saved, func(m meals.Saved) bool { return m.Date == day && m.Mealtime == cmp.Or(meal, meals.Dinner) })
}

// upcoming returns the saved meals from today on that are still to be cooked.
func (s situation) upcoming() []meals.Saved {
	return list.Filter(s.saved, func(m meals.Saved) bool { return !m.Date.Before(s.today) && !m.Cooked })
}

func datesOf(saved []meals.Saved) []civil.Date {
	return slices.Compact(list.Map(saved, func(m meals.Saved) civil.Date { return m.Date }))
}

// isDish reports whether a mention is part of a dish's title, or a food that the title names.
func isDish(x mention.Mention, d recipes.Dish) bool {
	return partOf(x.Name, d.Title) ||
		x.Food != nil && slices.ContainsFunc(food.Scan(d.Title), func(m food.Match) bool { return m.Food.Is(x.Food) })
}

func serves(m meals.Meal, x mention.Mention) bool {
	return slices.ContainsFunc(m.Dishes, func(d recipes.Dish) bool { return isDish(x, d) })
}

// servedThen reports whether a saved meal of the days that the message names has a dish.
func (r *reading) servedThen(x mention.Mention) bool {
	return slices.ContainsFunc(r.savedOn(daysOf(r.Mentions), ""), func(m meals.Saved) bool { return serves(m.Meal, x) })
}

// whenServed returns the one upcoming meal that has a dish, or nil.
func (s situation) whenServed(dishes []mention.Mention) []mention.Mention {
	found := list.Filter(s.upcoming(), func(m meals.Saved) bool { return len(dishes) > 0 && serves(m.Meal, dishes[0]) })
	if len(found) != 1 {
		return nil
	}
	return on([]civil.Date{found[0].Date}, found[0].Mealtime)
}

// subject returns the meals that a change is about: by their days, by a dish, or by what was said before.
func (r *reading) subject(c clause) ([]mention.Mention, error) {
	whens, meal := c.whens(), mealOf(c.whens())
	dated := slices.CompactFunc(list.Filter(whens, func(w mention.Mention) bool { return w.Dates != nil }), func(a, b mention.Mention) bool { return slices.Equal(a.Dates, b.Dates) })
	switch {
	case len(dated) > 1 && slices.ContainsFunc(dated[1:], func(w mention.Mention) bool { return !w.Listed }):
		return nil, notUnderstood(c) // Two days that are no list play different parts.
	case dated != nil:
		return whens, nil
	case c.foods() != nil:
		if whens = r.whenServed(c.foods()); whens == nil {
			return nil, ask("ask.whichDay")
		}
		return whens, nil
	case r.lastWhens != nil:
		whens = on(daysOf(r.lastWhens), cmp.Or(meal, mealOf(r.lastWhens)))
		whens[0].Weekday = r.lastWhens[0].Weekday
		return whens, nil
	case r.whenServed(r.lastFoods) != nil && c.is("move", "later", "earlier", "copy"):
		return r.whenServed(r.lastFoods), nil
	case !r.about.Day.IsZero():
		return on([]civil.Date{r.about.Day}, meal), nil
	}
	return whens, nil
}

func (r *reading) change(op string, whens []mention.Mention) *meals.Change {
	r.changes = append(r.changes, meals.Change{Op: op, Date: joinDays(daysOf(whens)), Meal: mealOf(whens)})
	return &r.changes[len(r.changes)-1]
}

// ends splits "Tuesday to Friday", which reads as a run of days, into the two days that it names.
func (r *reading) ends(w mention.Mention) (from, to []mention.Mention) {
	before, after, _ := strings.Cut(r.Text[w.Start:w.End], " to ")
	return mention.Find(before, r.today, mention.Names{}).Mentions, mention.Find(after, r.today, mention.Names{}).Mentions
}

func (r *reading) readMove(c clause) error {
	to := c.all(mention.When, "to")
	if len(to) > 1 && !to[1].Listed && to[0].Dates != nil && to[1].Dates != nil {
		return notUnderstood(c)
	}
	if to == nil {
		for _, w := range list.Filter(c.whens(), func(w mention.Mention) bool { return w.Dates != nil }) {
			if from, to := r.ends(w); len(daysOf(from)) != 1 || r.move(c, from, to) != nil {
				return notUnderstood(c)
			}
		}
		if len(r.changes) == 0 && r.fix.whens == nil {
			return notUnderstood(c)
		}
		return nil
	}
	from, err := r.subject(c)
	if err != nil {
		return err
	} else if old := daysOf(c.all(mention.When, "old")); !within(old, daysOf(from)) {
		return notUnderstood(c)
	}
	return r.move(c, from, to)
}

func (r *reading) move(c clause, from, to []mention.Mention) error {
	days, target := daysOf(from), daysOf(to)
	switch {
	case len(target) > 1 || len(target) == 0 && mealOf(to) == "" || len(days) > 1 && len(from) > 1:
		return notUnderstood(c)
	case r.hand.Pending && len(r.hand.Meals) == 1 && within(days, r.handDays()):
		r.fix.whens = to
		return nil
	case c.foods() != nil && days != nil && !slices.ContainsFunc(r.savedOn(days, ""), func(m meals.Saved) bool { return serves(m.Meal, c.foods()[0]) || c.foods()[0].Food == nil }):
		return notUnderstood(c)
	}
	change := r.change(meals.Move, from)
	if change.To = joinDays(target); mealOf(to) != mealOf(from) {
		change.ToMeal = mealOf(to)
	}
	return nil
}

func (r *reading) readCooked(c clause) error {
	if r.hasKind(stance.Refuse) { // "I cooked everything but the salad."
		return notUnderstood(c)
	}
	whens, err := r.subject(c)
	if days := daysOf(whens); len(days) == 1 && whens[0].Weekday && r.savedOn(days, "") == nil {
		whens = on([]civil.Date{days[0].AddDays(-7)}, mealOf(whens))
	}
	if today := []civil.Date{r.today}; daysOf(whens) == nil && len(list.Filter(r.saved, func(m meals.Saved) bool { return m.Date == r.today })) > 0 {
		whens = on(today, mealOf(whens))
	}
	r.change(meals.Cooked, whens)
	return err
}

// A dayOff is a statement that nothing is to be cooked on some days.
type dayOff struct {
	clause
	days []mention.Mention
}

var thisDish = regexp.MustCompile(`^[^,]*([这那](个|道)|它)`)

func (r *reading) readOff(c clause) error {
	if c.is("out") {
		c.filled = list.Filter(c.filled, func(f filled) bool { return f.Slot != mention.Food }) // going out for pizza
	}
	whens, err := r.subject(c)
	days := daysOf(whens)
	if days != nil && days[len(days)-1].Before(r.today) && r.savedOn(days, "") == nil {
		return err // It only tells what happened.
	}
	if served := daysOf(r.whenServed(r.lastFoods)); c.is("cancel") && mealOf(c.whens()) == "" && served != nil && within(days, served) && thisDish.MatchString(r.Text[c.Start:]) {
		c.filled = append(c.filled, filled{r.lastFoods[0], ""})
		return r.readRemove(c)
	}
	r.plan.off = append(r.plan.off, dayOff{c, whens})
	return err
}

// readCancelIt reads "cancel it", which is about the dish or day just named, or else the pending draft, or else the last meal.
func (r *reading) readCancelIt(c clause) error {
	if c.index > 0 && r.clauses[c.index-1].is(stance.Refuse, stance.Remark, "remove", "unlist") && r.lastFoods != nil {
		c.filled = list.Map(r.lastFoods, func(x mention.Mention) filled { return filled{x, ""} })
		return r.readRemove(c) // "It" is the dish, and not its meal.
	}
	if r.lastWhens == nil && (r.last.ID != "" || r.about.Day.IsZero() && !r.hand.Saved) {
		return r.readNo(c)
	}
	c.Kind = "cancel"
	return r.readOff(c)
}

// keepsDish reports whether a remark after a cancellation names a dish of that meal, which may then be meant to stay.
func (r *reading) keepsDish(off dayOff) bool {
	return slices.ContainsFunc(r.clauses[min(off.index+1, len(r.clauses)):], func(c clause) bool {
		served := daysOf(r.whenServed(c.foods()))
		return c.is(stance.Remark) && served != nil && within(served, daysOf(off.days)) && enough.MatchString(r.Text[c.Start:c.End])
	})
}

var enough = regexp.MustCompile(`\b(enough|plenty|own)\b|[光只够]|就行`)

// wantedInstead returns the part that names dishes for the day that was just cancelled, or nil.
func (r *reading) wantedInstead(off dayOff) *part {
	for _, p := range r.plan.parts {
		if p.index == off.index+1 && len(p.Want)+len(p.Add) > 0 && within(daysOf(p.whens), daysOf(off.days)) {
			return p
		}
	}
	return nil
}

// readOnly reads that a meal is to have no dishes but those named.
func (r *reading) readOnly(c clause) error {
	p, err := r.editPart(c, nil)
	if daysOf(p.whens) == nil && r.lastWhens == nil && !r.revisable() {
		p.whens = r.whenServed(c.foods())
	}
	for _, x := range c.foods() {
		for _, m := range r.mealsMeant(daysOf(slices.Concat(p.whens, r.lastWhens))) {
			if i := slices.IndexFunc(m.Dishes, func(d recipes.Dish) bool { return isDish(x, d) }); i >= 0 && !x.Dish {
				x.Name, x.Dish = m.Dishes[i].Title, true
			}
		}
		if p.Add = append(p.Add, x.Name); !x.Dish {
			return ask("ask.whichDish")
		}
	}
	p.Replace = []string{meals.AllDishes}
	return err
}

// settleDaysOff decides what each day without cooking means: a gap in a new plan, the reason for a move, or a change.
func (r *reading) settleDaysOff() error {
	for _, off := range r.plan.off {
		whens := r.inFrame(off.days)
		days, frame := daysOf(whens), r.frameDays()
		op := map[string]string{"out": meals.Off, "leftovers": meals.Leftovers}[off.Kind]
		touches := func(c meals.Change) bool { return days != nil && strings.Contains(c.Date, joinDays(days)) }
		switch {
		case days != nil && len(without(frame, days)) > 0 && within(days, frame) && (off.is("skip") || r.savedOn(days, "") == nil):
			r.plan.skip = append(r.plan.skip, whens...)
		case r.hand.Pending && r.last.Action == saveMeal && within(r.handDays(), days) || r.hand.Pending && days == nil:
			r.fix.withdraws = true
		case slices.ContainsFunc(r.changes, touches):
		case off.is("cancel") && r.keepsDish(off):
			return ask("ask.whichDish")
		case off.is("cancel") && len(r.savedOn(days, mealOf(whens))) == 1 && r.wantedInstead(off) != nil:
			p := r.wantedInstead(off)
			p.whens, p.Replace = whens, []string{meals.AllDishes}
		case slices.ContainsFunc(r.plan.off, func(o dayOff) bool { return o.is("cancel") && !off.is("cancel") && within(days, daysOf(o.days)) }):
		case r.plans() && r.savedOn(days, mealOf(whens)) == nil:
		case days == nil && (op != "" || off.is("skip") || mealOf(whens) == "" && !r.hand.Saved):
			return ask("ask.whichDay")
		case off.is("skip") && r.savedOn(days, "") == nil:
			return notUnderstood(off.clause)
		default:
			r.change(cmp.Or(op, meals.Cancel), whens)
		}
	}
	return nil
}
