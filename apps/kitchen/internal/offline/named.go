package offline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
)

// Each clause may be read well and the draft still be wrong. This file holds the finished requests against the foods
// that the message names.

var (
	stays   = regexp.MustCompile(`\b(keep|leave|stays?)\b|照旧|照常|不[用要]?[动变换]|别[动换]|留着|保留`)
	inPlace = regexp.MustCompile(`\b(instead|in (its|their) place|in place of|replac\w+)\b|代替|顶替|[换改]`)
)

// checkKept asks if a change to a saved meal could cost it a dish that the message leaves alone.
func (r *reading) checkKept() error {
	for _, c := range r.clauses {
		if !c.is("negated") && kinds[c.Kind].effect != harmless {
			continue
		}
		kept := stays.MatchString(r.Text[c.Start:c.End]) || c.is("negated") && !c.cued(cueNot)
		for _, change := range r.changes {
			// After "couldn't get the bass", a new dish may be meant for the place of that one alone.
			replacesAll := slices.Contains(change.Replace, meals.AllDishes) && !r.hasKind("only")
			for _, dish := range r.dishesNamed(c.foods(), change) {
				if replacesAll && (kept || c.is("negated")) || kept && mayLose(change, dish) {
					return ask("ask.whichDish")
				}
			}
		}
	}
	return nil
}

// dishesNamed returns the dishes that some foods name, among those of the meals that a change is about.
func (r *reading) dishesNamed(foods []mention.Mention, change meals.Change) (named []recipes.Dish) {
	for _, m := range r.saved {
		if strings.Contains(change.Date, m.Date.String()) {
			named = append(named, list.Filter(m.Dishes, func(d recipes.Dish) bool {
				return slices.ContainsFunc(foods, func(x mention.Mention) bool { return isDish(x, d) })
			})...)
		}
	}
	return named
}

// mayLose reports whether a change could take a dish off its meal. A refused food may be in any dish.
func mayLose(change meals.Change, dish recipes.Dish) bool {
	return clears(change) || len(change.Exclude) > 0 ||
		slices.ContainsFunc(slices.Concat(change.Remove, change.Replace), func(name string) bool { return isDish(mention.Mention{Name: name}, dish) })
}

// checkLeftOut asks if a draft for the pantry or the list may be only half of what was said.
func (r *reading) checkLeftOut() error {
	drafted := slices.Concat(foodsOf(r.pantry), r.listed(), r.list.Remove)
	onlyAdds := len(r.list.Add) > 0 && len(r.list.Remove) == 0
	staysListed := func(x mention.Mention) bool {
		return x.Slot == mention.Food && indexOf(r.toBuy, x.Name) >= 0 && indexOf(drafted, x.Name) < 0
	}
	if onlyAdds && inPlace.MatchString(r.Text) && slices.ContainsFunc(r.Mentions, staysListed) {
		return notUnderstood(r.clauses[len(r.clauses)-1]) // The new line may be meant to take its place.
	}
	for _, c := range r.passed {
		for _, x := range c.foods() {
			inDraft := indexOf(drafted, x.Name) >= 0
			if inDraft && r.endsStrangeList(x, c) || !inDraft && len(r.pantry) > 0 && indexOf(r.atHome, x.Name) >= 0 && !x.Dish {
				return notUnderstood(c)
			}
		}
	}
	return nil
}

// endsStrangeList reports whether an "and" within c joins a food to words that are no known food.
func (r *reading) endsStrangeList(x mention.Mention, c clause) bool {
	m := wordBefore.FindStringSubmatch(r.Text[c.Start:max(c.Start, x.Start)])
	return !x.Listed && m != nil && strings.TrimSpace(m[2]) != ""
}
