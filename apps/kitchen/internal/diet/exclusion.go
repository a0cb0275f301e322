// Package diet keeps track of what must stay out of a meal: what a request excludes, the thread's allergies and the
// remembered preferences.
package diet

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// How long an exclusion lasts, shortest first.
const (
	MealScope       = "meal"
	ThreadScope     = "thread"
	PreferenceScope = "preference"
)

// An Exclusion keeps a food, group or diet out of a meal.
type Exclusion struct {
	Food string `json:"food"`
	// Scope is "meal", "thread" or "preference".
	Scope   string `json:"scope"`
	Allergy bool   `json:"allergy,omitzero"`
	// Diet reports that Food is a diet, so what stays out is whatever breaks it.
	Diet bool `json:"diet,omitzero"`
	// Unclear marks a food that is left out until the user says whether they want it.
	Unclear bool `json:"unclear,omitzero"`
	// Private keeps it out of everything that the household sees.
	Private bool `json:"private,omitzero"`
	// Days and Meal narrow it to some meals of a plan. Without them it binds them all.
	Days []civil.Date `json:"days,omitempty"`
	Meal string       `json:"meal,omitempty"`
}

// Binds reports whether e applies to a meal of its plan.
func (e Exclusion) Binds(day civil.Date, meal string) bool {
	return (len(e.Days) == 0 || slices.Contains(e.Days, day)) && (e.Meal == "" || e.Meal == meal)
}

// Is reports whether name is e's food, under any of its names.
func (e Exclusion) Is(name string) bool { return SameFood(e.Food, name) }

// SameFood reports whether two names are of one food, group or diet.
func SameFood(a, b string) bool {
	f := food.Lookup(a)
	return strings.EqualFold(a, b) || f != nil && f == food.Lookup(b)
}

// overlap reports whether excluding either name would keep out the other, or both are diets.
func overlap(a, b string) bool {
	covers := func(a, b string) bool { return food.Exclude(a).In(food.ContentsOf(b)) == food.Contains }
	f, g := food.Lookup(a), food.Lookup(b)
	return SameFood(a, b) || covers(a, b) || covers(b, a) || f != nil && g != nil && f.Bans != nil && g.Bans != nil
}

// On returns the exclusions that bind one meal, as they would stand in a plan of that meal alone.
func On(exclusions []Exclusion, day civil.Date, meal string) (bound []Exclusion) {
	for _, e := range exclusions {
		if e.Binds(day, meal) {
			e.Days, e.Meal = nil, ""
			bound = Merge(bound, e)
		}
	}
	return bound
}

// Merge adds exclusions to a list. Of two for one food, the result is as lasting and as strict as either.
func Merge(exclusions []Exclusion, more ...Exclusion) []Exclusion {
	exclusions = slices.Clone(exclusions)
	scopes := []string{MealScope, ThreadScope, PreferenceScope}
	for _, e := range more {
		i := slices.IndexFunc(exclusions, func(old Exclusion) bool { return old.Meal == e.Meal && old.Is(e.Food) })
		if i < 0 {
			exclusions = append(exclusions, e)
			continue
		}
		old := &exclusions[i]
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
	return exclusions
}

// Parse reads an input's foods to exclude from a meal. An entry may itself be a list: "花生、香菜".
func Parse(ctx context.Context, names []string) ([]Exclusion, error) {
	if len(strings.Join(names, "")) > input.MaxQuery {
		return nil, wording.For(ctx).Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	names = slices.Concat(list.Map(names, split)...)
	if err := input.Names(ctx, names); err != nil {
		return nil, err
	}
	var exclusions []Exclusion
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			exclusions = append(exclusions, Exclusion{Food: food.Exclude(name).Name(string(core.LanguageOf(name))), Scope: MealScope})
		}
	}
	return exclusions, nil
}

// split parts a list of foods. Spaces part Chinese names too.
func split(foods string) []string {
	if class, _ := food.Narrowed(foods); class != nil {
		return []string{foods}
	}
	if core.LanguageOf(foods).Chinese() {
		foods = strings.Join(strings.Fields(foods), "、")
	}
	return amount.SplitList(foods)
}

// Foods returns the food of each exclusion.
func Foods(exclusions []Exclusion) []string {
	return list.Map(exclusions, func(e Exclusion) string { return e.Food })
}

// Words returns the exclusion with how long it lasts, as plain text.
func (e Exclusion) Words(s wording.Speaker) string {
	if e.Diet {
		e.Food = s.Say("exclusion.diet", e.Food)
	}
	if e.Unclear {
		return s.Aside(e.Food, s.Say("exclusion.unclear"))
	}
	var remarks []string
	if e.Allergy {
		remarks = append(remarks, s.Say("exclusion.allergy"))
	}
	if e.Meal != "" {
		remarks = append(remarks, s.Say("meal."+e.Meal))
	}
	if len(e.Days) > 0 {
		return s.Aside(e.Food, append(remarks, s.Say("scope.days", s.List(list.Map(e.Days, civil.Date.String))))...)
	}
	return s.Aside(e.Food, append(remarks, s.Say("scope."+e.Scope))...)
}
