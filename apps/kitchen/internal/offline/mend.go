package offline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
)

// mendings returns the likely ways in which a message gives values for the pending draft.
func (e *evidence) mendings(does map[string]float64) (all []sense) {
	for _, act := range list.Filter(ranked(does), func(act string) bool { return act == amends || act == extends }) {
		all = append(all, e.withRoles(act, does[act], func(i int) map[string]float64 {
			return fitted[valueModel].Odds(e.ofMention(i, act+" "+e.draftKind()))
		})...)
	}
	return all
}

// mend makes the pending draft again, with the values that a sense gives.
func (e *evidence) mend(s sense) error {
	var c clause
	for i, x := range e.Mentions {
		if s.roles[i] == none {
			continue
		} else if s.roles[i] == "meant" && (x.BadDate || x.Slot == mention.Food && e.partOfName(i) || x.Slot == mention.Who || x.Slot == mention.Diet || x.Slot == mention.Days) {
			return errUnfit
		}
		c.filled = append(c.filled, filled{x, strings.TrimPrefix(s.roles[i], "meant")})
	}
	// A new food and a number that stands apart from it may be about two things.
	if foods := c.foods(); len(foods) == 1 && !e.drafted(foods[0]) && c.all(mention.Food, "old") == nil && (c.has(mention.Number) || c.has(mention.People)) && len(e.asked.changes) == 0 {
		return errUnfit
	}
	e.clauses, e.fix.follows = nil, true
	if c.filled == nil || s.act == extends && !e.extend(c) || s.act == amends && (e.readMeant(c) != nil || e.correct() != nil) || e.finishPlan() != nil {
		return errUnfit
	}
	if e.draft(); !e.drafts() || e.fix.resent && e.gist() == (&reading{situation: e.situation, requests: e.asked}).gist() {
		return errUnfit
	}
	return nil
}

// extend adds more foods or days to the pending draft, and reports whether it could.
func (r *reading) extend(c clause) bool {
	r.resend()
	foods, days := c.foods(), daysOf(c.whens())
	switch {
	case len(foods) == len(c.filled) && len(r.pantry) > 0:
		like := r.pantry[len(r.pantry)-1]
		for _, x := range foods {
			if x.Half || x.Amount.Known() != (like.Amount != "") && like.Op != pantry.Add || r.drafted(x) {
				return false
			}
			change := pantry.Change{Op: like.Op, Food: x.Name, Amount: x.Amount.Least().String()}
			if like.Op == pantry.Set && like.Amount == "" { // "The milk expires on Friday", and then "the eggs too".
				change.Expires = like.Expires
			}
			r.pantry = append(r.pantry, change)
		}
	case len(foods) == len(c.filled) && len(r.list.Add) > 0 != (len(r.list.Remove) > 0):
		for _, x := range foods {
			if len(r.list.Add) > 0 {
				r.list.Add = append(r.list.Add, r.line(x.Name, x.Amount))
			} else {
				r.list.Remove = append(r.list.Remove, x.Name)
			}
		}
	case len(foods) == len(c.filled) && len(r.changes) == 1 && len(r.changes[0].Add) > 0:
		r.changes[0].Add = slices.Concat(r.changes[0].Add, names(foods))
	case len(c.whens()) == len(c.filled) && days != nil && len(r.changes) == 1 && r.changes[0].To == "":
		r.changes[0].Date = joinDays(daysOf(on(append(daysIn(r.changes[0].Date), days...), "")))
		return cmp.Or(mealOf(c.whens()), r.changes[0].Meal) == cmp.Or(r.changes[0].Meal, mealOf(c.whens()))
	default:
		return false
	}
	return true
}
