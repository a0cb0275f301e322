package offline

import (
	"regexp"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
)

// revisable reports whether the thread has a plan that is not saved yet.
func (s situation) revisable() bool {
	return len(s.hand.Meals) > 0 && (s.hand.Pending || s.hand.NoSave || slices.ContainsFunc(s.hand.Meals, func(m meals.Meal) bool { return len(m.Dishes) == 0 }))
}

func (s situation) handDays() []civil.Date {
	return slices.Compact(list.Map(s.hand.Meals, func(m meals.Meal) civil.Date { return m.Date }))
}

// week returns the days in whose light a bare weekday is read: the message's first run of days, or the draft's.
func (r *reading) week() []civil.Date {
	// "Monday to Sunday" may take its week from the reason: "my parents are here next week".
	run := slices.ContainsFunc(r.Mentions, func(w mention.Mention) bool { return w.Weekday && len(w.Dates) >= 3 })
	for _, c := range r.clauses {
		if days := daysOf(list.Filter(c.whens(), func(w mention.Mention) bool { return !w.Weekday })); len(days) > 1 && (kinds[c.Kind].family == kinds["plan"].family || run && !c.is("out", "skip", "cancel")) {
			return days
		}
	}
	if r.revisable() && !r.hasKind("plan") {
		return r.handDays()
	}
	return nil
}

// inFrame moves bare weekdays into the week that is being planned, so that "next week, but not Friday" means its Friday.
func (r *reading) inFrame(whens []mention.Mention) []mention.Mention {
	week := r.week()
	return list.Map(whens, func(w mention.Mention) mention.Mention {
		if !w.Weekday || len(week) < 2 || w.Dates == nil || within(w.Dates, week) {
			return w
		}
		if i := slices.IndexFunc(week, func(day civil.Date) bool { return day.Weekday() == w.Dates[0].Weekday() }); i >= 0 {
			w.Dates = shifted(w.Dates, week[i].Sub(w.Dates[0]))
		} else if week[0].Monday().After(r.today) {
			w.Dates = inWeekOf(week[0], w.Dates)
		}
		return w
	})
}

func shifted(days []civil.Date, by int) []civil.Date {
	return list.Map(days, func(day civil.Date) civil.Date { return day.AddDays(by) })
}

var beforeStart, afterStart = regexp.MustCompile(`(\b(starting|beginning|start|from)( on| from)? |[从自打])$`), regexp.MustCompile(`^(开始|起| on(wards?)?\b)`)

// spanDays makes a run of days of a first day and a length that stand apart: "four dinners in a row, starting Friday".
func (r *reading) spanDays() {
	var first *filled
	length := 0
	for _, c := range r.clauses {
		for i, f := range c.filled {
			switch {
			case !c.is("plan", "when", "heads"):
			case f.Slot == mention.Days:
				length = f.Count
			case first == nil && len(f.Dates) == 1 && (beforeStart.MatchString(r.Text[:f.Start]) || afterStart.MatchString(r.Text[f.End:])):
				first = &c.filled[i]
			}
		}
	}
	for i := 1; first != nil && i < length && length <= mention.MaxDays; i++ {
		first.Dates, first.Weekday = append(slices.Clip(first.Dates), first.Dates[0].AddDays(i)), false
	}
}

// skipEmptyWeek has the weekdays of a change to saved meals mean next week's, if only that week has the meals.
func (r *reading) skipEmptyWeek() {
	const week = 7
	nextWeek := r.today.Monday().AddDays(week)
	thisWeek := func(f filled) bool { return f.Weekday && f.Dates != nil && f.Dates[0].Before(nextWeek) }
	if slices.ContainsFunc(r.upcoming(), func(m meals.Saved) bool { return m.Date.Before(nextWeek) }) || r.revisable() || r.plans() {
		return
	}
	for _, c := range r.clauses {
		from := daysOf(c.whens())
		if !c.is("move", "exchange", "copy", "later", "earlier", "replace", "remove", "double", "halve") || r.savedOn(from, "") != nil || r.savedOn(shifted(from, week), "") == nil {
			continue
		}
		for i, f := range c.filled {
			if thisWeek(f) && (f.role == "" || f.Dates[0].Sub(from[0]) > 0) {
				c.filled[i].Dates = shifted(f.Dates, week)
				r.Mentions[slices.IndexFunc(r.Mentions, func(x mention.Mention) bool { return x.Start == f.Start })].Dates = c.filled[i].Dates
			}
		}
	}
}

// inWeekOf returns the same weekdays as days, in the week of another day.
func inWeekOf(other civil.Date, days []civil.Date) []civil.Date {
	return list.Map(days, func(day civil.Date) civil.Date { return other.Monday().AddDays(day.Sub(day.Monday())) })
}

// frame returns the days and meals that the message plans.
func (r *reading) frame() (whens []mention.Mention) {
	if r.fix.whens != nil {
		return r.fix.whens
	}
	week := r.week()
	var chosen []civil.Date // "next week, Monday to Thursday"
	for _, p := range r.plan.parts {
		own := r.inFrame(p.whens)
		days := daysOf(list.Filter(own, func(w mention.Mention) bool { return w.Weekday || len(w.Dates) < len(week) && within(w.Dates, week) }))
		if len(week) >= 5 && (p.is("plan") && p.empty() || p.is("plan", "when", "heads") && (len(days) > 2 || len(days) == r.plan.whole.Days)) {
			chosen = append(chosen, days...)
		}
		whens = append(whens, own...)
	}
	if chosen != nil && !r.revisable() {
		for i, w := range whens {
			if len(w.Dates) >= 5 && !w.Weekday {
				whens[i].Dates = chosen
			}
		}
	}
	if daysOf(whens) == nil && !r.revisable() {
		// The day may be in the reason: "my parents come on Friday, so dinner for six".
		for _, c := range r.clauses {
			if days := daysOf(c.whens()); c.is(stance.Aside, stance.Remark) && days != nil && !days[0].Before(r.today) {
				return append(c.whens(), whens...)
			}
		}
	}
	return whens
}

func (r *reading) frameDays() []civil.Date {
	if days := daysOf(r.frame()); days != nil || !r.revisable() {
		return days
	}
	return r.handDays()
}

// byMeal returns the days of each meal that some mentions name. A meal with no day of its own is on every day.
func byMeal(whens []mention.Mention) (groups []mention.Mention) {
	add := func(days []civil.Date, meal string) {
		wanted := []string{meal}
		if meal == mention.AllMeals {
			wanted = []string{meals.Breakfast, meals.Lunch, meals.Dinner}
		}
		for _, meal := range wanted {
			i := slices.IndexFunc(groups, func(g mention.Mention) bool { return g.Meal == meal })
			if i < 0 {
				i, groups = len(groups), append(groups, mention.Mention{Meal: meal})
			}
			groups[i].Dates = daysOf(on(slices.Concat(groups[i].Dates, days), ""))
		}
	}
	withMeal := list.Filter(whens, func(w mention.Mention) bool { return w.Meal != "" })
	open := without(daysOf(whens), daysOf(withMeal))
	for _, w := range withMeal {
		if w.Dates == nil {
			w.Dates = daysOf(whens)
		}
		add(w.Dates, w.Meal)
	}
	if len(groups) == 1 || len(groups) == 0 && open != nil {
		add(open, mealOf(whens))
	} else if open = without(open, daysOf(groups)); open != nil {
		add(open, meals.Dinner)
	}
	return groups
}
