package meals

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// Wishes are what a request asks for beyond its dates, head count and exclusions.
type Wishes struct {
	// Wants are foods, and Dishes the names of recipes.
	Wants       []string        `json:"wants,omitempty"`
	Dishes      []string        `json:"dishes,omitempty"`
	Courses     []recipe.Course `json:"courses,omitempty"`
	Cuisine     string          `json:"cuisine,omitempty"`
	MaxMinutes  int             `json:"maxMinutes,omitzero"`
	MaxCalories int             `json:"maxCalories,omitzero"`
	DishCount   int             `json:"dishCount,omitzero"`
	Soup        bool            `json:"soup,omitzero"`
	NoSoup      bool            `json:"noSoup,omitzero"`
	Light       bool            `json:"light,omitzero"`
	UsePantry   bool            `json:"usePantry,omitzero"`
	OnlyPantry  bool            `json:"onlyPantry,omitzero"`
	// Exact serves Dishes and nothing else.
	Exact bool `json:"exact,omitzero"`
	// Passed holds the IDs of dishes that were swapped out.
	Passed []string `json:"passed,omitempty"`
}

// add takes in what a name asks for, and reports whether it asks for anything.
func (w *Wishes) add(name string, wish menu.Wish) bool {
	switch {
	case len(wish.Dishes) > 0:
		w.Dishes = latest(w.Dishes, name)
	case wish.Food != "":
		w.Wants = latest(w.Wants, name)
	case wish.Course == recipe.Soup:
		w.Soup, w.NoSoup = true, false
	case wish.Course != "":
		w.Courses = append(list.Filter(w.Courses, func(c recipe.Course) bool { return c != wish.Course }), wish.Course)
	case wish.Cuisine != "":
		w.Cuisine = wish.Cuisine
	case wish.Light:
		w.Light = true
	default:
		return false
	}
	return true
}

// latest adds a name to the end of a list, and keeps no more than a month of meals could serve.
func latest(names []string, name string) []string {
	all := append(others(names, name), name)
	return all[max(len(all)-input.MaxDays, 0):]
}

func others(names []string, name string) []string {
	return list.Filter(names, func(other string) bool { return !diet.SameFood(other, name) })
}

// drop lifts the wish for a food, dish, course, cuisine or style, or the field of a request that has that name.
func (w *Wishes) drop(name string, wish menu.Wish) {
	w.Wants, w.Dishes = others(w.Wants, name), others(w.Dishes, name)
	w.Courses = list.Filter(w.Courses, func(c recipe.Course) bool { return c != wish.Course })
	switch field := strings.ToLower(name); {
	case field == "maxminutes":
		w.MaxMinutes = 0
	case field == "maxcalories":
		w.MaxCalories = 0
	case field == "dishcount":
		w.DishCount = 0
	case field == "pantry":
		w.UsePantry, w.OnlyPantry = false, false
	case field == "want":
		w.Wants, w.Dishes, w.Courses, w.Soup, w.Light = nil, nil, nil, false, false
	case field == "cuisine", wish.Cuisine != "", name != "" && strings.EqualFold(name, w.Cuisine):
		w.Cuisine = ""
	case wish.Course == recipe.Soup:
		w.Soup, w.NoSoup = false, false
	case wish.Light:
		w.Light = false
	}
}

// under returns one meal's own wishes, filled in from those of its plan. The plan's foods and dishes are not among
// them, since those are spread over its meals.
func (w Wishes) under(plan Wishes) Wishes {
	w.Courses, w.Passed = slices.Concat(w.Courses, plan.Courses), slices.Concat(w.Passed, plan.Passed)
	w.Cuisine, w.MaxMinutes, w.DishCount = cmp.Or(w.Cuisine, plan.Cuisine), cmp.Or(w.MaxMinutes, plan.MaxMinutes), cmp.Or(w.DishCount, plan.DishCount)
	if w.MaxCalories = cmp.Or(w.MaxCalories, plan.MaxCalories); !w.Soup && !w.NoSoup {
		w.Soup, w.NoSoup = plan.Soup, plan.NoSoup
	}
	w.Light, w.UsePantry, w.OnlyPantry, w.Exact = w.Light || plan.Light, plan.UsePantry, plan.OnlyPantry, plan.Exact
	return w
}

// Words returns each wish, as plain text.
func (w Wishes) Words(s wording.Speaker) (words []string) {
	if !w.Exact {
		words = slices.Concat(w.Wants, w.Dishes)
	}
	for _, course := range w.Courses {
		words = append(words, s.Say("course."+string(course)))
	}
	for _, wish := range []struct {
		made bool
		text string
	}{
		{w.Cuisine != "", w.Cuisine},
		{w.Soup, s.Say("course.soup")},
		{w.NoSoup, s.Say("wish.without", s.Say("course.soup"))},
		{w.MaxMinutes > 0, s.Say("wish.minutes", w.MaxMinutes)},
		{w.MaxCalories > 0, s.Say("wish.calories", w.MaxCalories)},
		{w.Light, s.Say("wish.light")},
		{w.OnlyPantry, s.Say("wish.onlyPantry")},
		{w.UsePantry && !w.OnlyPantry, s.Say("wish.usePantry")},
	} {
		if wish.made {
			words = append(words, wish.text)
		}
	}
	return words
}
