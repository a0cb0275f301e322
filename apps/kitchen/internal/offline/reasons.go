package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// beside reports whether a clause, whatever it means, can only be a reason for some requests or a remark on them. It
// has no word that asks for anything else, and names nothing that they would lose.
func (r *reading) beside(c clause, requests []clause) bool {
	asked := func(kinds ...string) bool {
		return slices.ContainsFunc(requests, func(q clause) bool { return q.is(kinds...) })
	}
	var days []civil.Date
	borrows := false // A request says only "it", and takes its day from the reason.
	for _, q := range requests {
		days = append(days, q.days()...)
		borrows = borrows || q.is("move", "copy") && daysOf(q.whens()) == nil && q.foods() == nil
	}
	// What comes first gives a reason. What comes after may take a request back, and a new meal's conditions may be anywhere.
	first, newMeal := c.index < requests[0].index, asked("plan", "whats-for", stance.Want)
	reason := first && !newMeal
	onlyDays := !slices.ContainsFunc(c.filled, func(f filled) bool { return f.Slot != mention.When && f.Slot != mention.Who })
	// A verb is harmless where it says again what a request does, or tells what else has changed that day.
	repeats := onlyDays && (c.is("plan") && c.whens() == nil && asked("plan", "heads") && !c.cued(cueNot, cueDrop) || c.is("out", "cancel") && asked("out", "cancel", "move") && !c.cued(cueNot))
	news := reason && onlyDays && !c.cued(cueDrop) && asked("out", "cancel", "cancel-it", "move", "exchange", "later", "earlier", "leftovers") && (r.notAMeal(c) || c.days() == nil || kinds[c.Kind].effect == harmless)
	next := append(r.clauses[c.index+1:len(r.clauses):len(r.clauses)], clause{Clause: intent.Clause{Pause: intent.Stop}})[0]
	if c.cued(cueAct, cueDrop) && !repeats && !news || c.cued(cueDoubt, cueFix) || c.cued(cueNot) && !reason && (!first || !onlyLacks.MatchString(r.Text[c.Start:c.End])) || c.Question || r.cutsName(c) || c.has(unnamed) ||
		next.runsOn() && (!tolerant(next) && (c.Unknown != nil || !c.has(mention.Who)) && !endsInDay(c) || next.is("bought") || r.touchesName(c.Span)) || c.Words <= shortest && r.touchesName(c.Span) {
		return false
	}
	return !slices.ContainsFunc(c.filled, func(f filled) bool {
		switch f.Slot {
		case mention.Who, mention.Place, mention.Figure:
			return f.Slot == mention.Who && !reason && (f.Numbered || c.is("heads") && !slices.ContainsFunc(requests, counts))
		case mention.When:
			past := f.Dates != nil && f.Dates[len(f.Dates)-1].Before(r.today)
			return !past && !within(f.Dates, days) && (days != nil && !borrows || !first) && (!reason || !c.is(stance.Aside) || c.cued(cueNot, cueAct))
		case mention.Food:
			eatenOut := c.index > 0 && (r.clauses[c.index-1].is("skip", "out") || r.clauses[c.index-1].is("cancel") && r.Away(c.Span)) && c.days() == nil && kinds[c.Kind].effect == harmless
			return !eatenOut && (!reason || asked("heads") && r.savedOn(days, "") == nil || f.Measured() && !requests[0].is("unlist"))
		case mention.Days:
			return !reason && c.index < len(r.clauses)-1
		case mention.Number: // A Chinese numeral with nothing to count is part of a word, as in 三叔.
			return !first || f.role != "" || f.End-f.Start != len("三") || !text.HasHan(r.Text[f.Start:f.End])
		}
		return true
	})
}

// onlyLacks matches Chinese words whose negation says that something has not happened, and refuses nothing.
var onlyLacks = regexp.MustCompile(`^[^不别吃喝碰放法]*没[^不别吃喝碰放法]*$`)

// endsInDay reports whether c closes with a day, so that none of its words can describe what follows.
func endsInDay(c clause) bool {
	return slices.ContainsFunc(c.filled, func(f filled) bool { return f.End == c.End && f.Dates != nil })
}

// leadsUp reports whether c gives the day or the head count of a new meal, among a few words that tell its occasion. A
// draft for a free day loses nothing. Words next to the meal's name, or at the end, could be a condition: "a keto dinner".
func (r *reading) leadsUp(c clause) bool {
	if !c.is("plan", "heads") || c.cued(cueNot, cueDrop, cueFix) || c.strays(cueAct, cueDoubt) || c.Words-c.Known > min(c.Known, shortest) || c.has(mention.Food) && c.Unknown != nil {
		return false
	}
	days := daysOf(r.Mentions)
	ordered := slices.ContainsFunc(r.clauses, func(q clause) bool { return q.is("plan") && !q.Keyless && (q.cued(cueAct) || exact(q)) })
	if days == nil || days[0].Before(r.today) || mealOf(r.Mentions) == "" && r.savedOn(days, "") != nil && !c.is("heads") || r.savedOn(c.days(), mealOf(c.whens())) != nil || !ordered && (!counts(c) || !ofEating.MatchString(r.Text[c.Start:c.End])) {
		return false
	}
	return !slices.ContainsFunc(c.Unknown, func(u intent.Span) bool {
		return u.End == c.End || slices.ContainsFunc(c.filled, func(f filled) bool {
			beside := strings.Trim(r.Text[min(u.End, f.End):max(u.Start, f.Start, min(u.End, f.End))], " 的") == ""
			if f.Start < u.End && u.Start < f.End {
				return f.Slot != mention.Figure && f.Slot != mention.Place
			} else if u.End <= f.Start {
				return beside && (f.MealNamed || f.Slot == mention.Dishes) || f.Dates != nil && u.Start > c.filled[0].Start && c.filled[0].Dates != nil
			}
			return beside && f.Slot == mention.When && !text.HasHan(r.Text) // It may name the meal.
		})
	})
}

var ofEating = regexp.MustCompile(`\b(dinner|supper|lunch|cook|cooking|eating|feed|feeding)\b|[吃饭]`)
