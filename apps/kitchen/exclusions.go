package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
	"github.com/kaopu-go/kaopu/civil"
)

// How long an exclusion lasts, shortest first.
const (
	mealScope       = "meal"
	threadScope     = "thread"
	preferenceScope = "preference"
)

// An Exclusion keeps a food, group or diet out of a meal.
type Exclusion struct {
	Food string `json:"food"`
	// Scope is "meal", "thread" or "preference".
	Scope   string `json:"scope"`
	Allergy bool   `json:"allergy,omitzero"`
	// Unclear marks a food that is left out until the user says whether they want it.
	Unclear bool `json:"unclear,omitzero"`
	// Private keeps it out of everything that the household sees.
	Private bool `json:"private,omitzero"`
	// Days holds the days of a plan that it binds. Without any it binds them all.
	Days []civil.Date `json:"days,omitempty"`
}

func (e Exclusion) binds(day civil.Date) bool {
	return len(e.Days) == 0 || slices.Contains(e.Days, day)
}

// exclusionsOn returns those that bind a day, as they would stand in a plan of that day alone.
func exclusionsOn(list []Exclusion, day civil.Date) (bound []Exclusion) {
	for _, e := range list {
		if e.binds(day) {
			e.Days = nil
			bound = append(bound, e)
		}
	}
	return bound
}

func (e Exclusion) is(name string) bool { return pantryKey(e.Food) == pantryKey(name) }

// withExclusions adds exclusions to a list. Of two for one food, the result is as lasting and as strict as either.
func withExclusions(list []Exclusion, more ...Exclusion) []Exclusion {
	list = slices.Clone(list)
	scopes := []string{mealScope, threadScope, preferenceScope}
	for _, e := range more {
		i := slices.IndexFunc(list, func(old Exclusion) bool { return old.is(e.Food) })
		if i < 0 {
			list = append(list, e)
			continue
		}
		old := &list[i]
		if slices.Index(scopes, e.Scope) > slices.Index(scopes, old.Scope) {
			old.Scope, old.Private = e.Scope, e.Private
		} else if e.Scope == old.Scope {
			old.Private = old.Private && e.Private
		}
		old.Allergy, old.Unclear = old.Allergy || e.Allergy, old.Unclear && e.Unclear
		if len(old.Days) == 0 || len(e.Days) == 0 {
			old.Days = nil
		} else {
			old.Days = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(old.Days, e.Days)), civil.Date.Compare))
		}
	}
	return list
}

// exclusionsOf reads a tool's list of foods to exclude from one meal. An entry may itself be a list: "花生、香菜".
func (v voice) exclusionsOf(names []string) ([]Exclusion, error) {
	if len(strings.Join(names, "")) > maxQuery {
		return nil, v.refuse(kaopu.Invalid, "error.list", maxList)
	}
	names = slices.Concat(mapped(names, foodsIn)...)
	if len(names) > maxList {
		return nil, v.refuse(kaopu.Invalid, "error.list", maxList)
	}
	var list []Exclusion
	for _, name := range names {
		if utf8.RuneCountInString(name) > maxName {
			return nil, v.refuse(kaopu.Invalid, "error.name", maxName)
		}
		if name = strings.TrimSpace(name); name != "" {
			list = append(list, Exclusion{Food: food.Exclude(name).Name(string(kaopu.LanguageOf(name))), Scope: mealScope})
		}
	}
	return list, nil
}

// foodsIn splits a list of foods. Spaces part Chinese names too.
func foodsIn(list string) []string {
	if kaopu.LanguageOf(list) == kaopu.Chinese {
		list = strings.Join(strings.Fields(list), "、")
	}
	return amount.SplitList(list)
}

// limits are all that binds a meal: what was said, and what the caller's and the household's preferences add.
type limits struct {
	exclusions []Exclusion
	rules      []menu.Rule
	likes      []string
	servings   int
}

// rulesOn returns the rules that bind one day.
func (l limits) rulesOn(day civil.Date) (rules []menu.Rule) {
	for i, e := range l.exclusions {
		if e.binds(day) {
			rules = append(rules, l.rules[i])
		}
	}
	return rules
}

// limits reads the preferences afresh, so one that was edited or forgotten takes effect at once.
func (k *Kitchen) limits(ctx context.Context, said []Exclusion) (limits, error) {
	preferences, err := k.app.Preferences(ctx, Name)
	if err != nil {
		return limits{}, err
	}
	l := limits{exclusions: withExclusions(nil, said...)}
	for _, p := range preferences {
		meaning := request.ParsePreference(p.Text)
		for _, e := range meaning.Exclude {
			l.exclusions = withExclusions(l.exclusions, Exclusion{Food: e.Food, Scope: preferenceScope, Allergy: e.Allergy, Private: !p.Shared})
		}
		l.likes, l.servings = append(l.likes, meaning.Likes...), cmp.Or(meaning.Servings, l.servings)
	}
	for i, e := range l.exclusions {
		rule := menu.Rule{Exclusion: food.Exclude(e.Food), Allergy: e.Allergy, Private: e.Private}
		if kaopu.TurnOf(ctx).Question() != "" {
			l.exclusions[i].Food = rule.Name(string(voiceOf(ctx)))
		}
		l.rules = append(l.rules, rule)
	}
	return l, nil
}

func (v voice) exclusion(e Exclusion) string {
	var remarks []string
	if e.Allergy {
		remarks = append(remarks, v.say("exclusion.allergy"))
	}
	if e.Unclear {
		return v.aside(e.Food, v.say("exclusion.unclear"))
	}
	if len(e.Days) > 0 {
		return v.aside(e.Food, v.say("scope.days", v.list(mapped(e.Days, civil.Date.String))))
	}
	return v.aside(e.Food, append(remarks, v.say("scope."+e.Scope))...)
}
