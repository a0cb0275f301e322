package menu

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

//go:embed words.txt
var wordsFile string

// A term is a course, cuisine or style. Tags holds all that marks a recipe as being of a cuisine.
type term struct {
	kind, name string
	tags       []string
}

func termKey(word string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(word)), "s")
}

var terms = sync.OnceValue(func() map[string]term {
	byWord := map[string]term{}
	for line := range strings.Lines(wordsFile) {
		head, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if strings.HasPrefix(head, "#") {
			continue
		}
		kind, name, _ := strings.Cut(head, " ")
		words, _, _ := strings.Cut(rest, " + ")
		for word := range strings.SplitSeq(words, ", ") {
			byWord[termKey(word)] = term{kind, name, strings.Split(strings.Replace(rest, " + ", ", ", 1), ", ")}
		}
	}
	return byWord
})

// A Wish is what a name asks for. At most one field is set.
type Wish struct {
	// Dishes holds the recipes that it can mean, best first.
	Dishes  []*Dish
	Food    string
	Course  recipe.Course
	Cuisine string
	Light   bool
}

// CourseOf returns the course that a word names, or "".
func CourseOf(word string) recipe.Course {
	if t := terms()[termKey(word)]; t.kind == "course" {
		return recipe.Course(t.name)
	}
	return ""
}

// IsCuisine reports whether a word names a cuisine.
func IsCuisine(word string) bool { return terms()[termKey(word)].kind == "cuisine" }

// Wish reads a name as a recipe's title, a course, a cuisine, a style, a food or part of a title, in that order.
func (b *Book) Wish(name string, lang kaopu.Language) Wish {
	const mostDishes = 5
	found := b.Find(name, lang)
	found = found[:min(len(found), mostDishes)]
	switch t := terms()[termKey(name)]; {
	case len(found) > 0 && (sameTitle(found[0].Title, name) || sameTitle(found[0].OtherTitle, name)):
	case t.kind == "course":
		return Wish{Course: recipe.Course(t.name)}
	case t.kind == "cuisine":
		return Wish{Cuisine: name}
	case t.kind == "style":
		return Wish{Light: true}
	case len(found) > 0 && strings.Contains(termKey(found[0].TitleIn(lang)), termKey(name)) && !slices.ContainsFunc(found, func(d *Dish) bool { return b.Features(d, name) }):
		// "Burgers" is a food that can be bought, but here it names what a recipe makes.
	case food.Lookup(name) != nil:
		return Wish{Food: name}
	}
	return Wish{Dishes: found}
}

// OfCuisine reports whether a dish is tagged with a cuisine. An untagged recipe that is written only in Chinese counts as Chinese.
func (d *Dish) OfCuisine(cuisine string) bool {
	wanted := append([]string{cuisine}, terms()[termKey(cuisine)].tags...)
	tags := d.Tags
	if d.Language.Chinese() && !d.Translated && !slices.ContainsFunc(tags, func(tag string) bool { return terms()[termKey(tag)].kind == "cuisine" }) {
		tags = append(slices.Clip(tags), "chinese")
	}
	return slices.ContainsFunc(tags, func(tag string) bool {
		return slices.ContainsFunc(wanted, func(word string) bool { return strings.EqualFold(word, tag) })
	})
}

// A Seat is one place of a meal that is being edited.
type Seat struct {
	// Dish is nil if the place is to be filled.
	Dish *Dish
	// Wish narrows what may fill it, to a food, course, cuisine or style.
	Wish Wish
	// Was is the dish that left the place, if any. The new one is of the same part of the meal.
	Was *Dish
}

// Fill returns the dish of each seat, choosing one for each that is empty. It is nil where nothing fits.
func (b *Book) Fill(a Ask, seats []Seat) []*Dish {
	t := &table{ranker: b.newRanker(a), seats: make([]*Dish, len(seats))}
	for i, s := range seats {
		if s.Dish != nil {
			t.seat(s.Dish, i)
		}
	}
	for i, s := range seats {
		if s.Dish != nil {
			continue
		}
		place := t.roleFor(s.Was)
		d := t.best(func(d *Dish) (float64, bool) { return t.answers(d, s.Wish, place) })
		if d != nil {
			t.seat(d, i)
		}
	}
	return t.seats
}

// roleFor returns the role of a dish that left the table, or without one the role that the table has less of.
func (t *table) roleFor(was *Dish) role {
	sides := 0
	for _, d := range t.table {
		if d.Course == recipe.Vegetable {
			sides++
		}
	}
	switch {
	case t.Breakfast:
		return morning
	case was != nil && was.Course == recipe.Soup:
		return soup
	case sides == len(t.table):
		return main
	case was != nil && !slices.Contains([]recipe.Course{recipe.Meat, recipe.Fish, recipe.OnePot}, was.Course), was == nil && 2*sides < len(t.table):
		return side
	}
	return main
}

// answers reports whether a dish may fill a place under a wish, and how well.
func (t *table) answers(d *Dish, w Wish, place role) (float64, bool) {
	const outOfPlace = -40
	bonus, suits := t.suits(d, place)
	switch {
	case w.Course != "":
		return bonus, d.Course == w.Course
	case w.Food != "":
		return t.showcases(d, w.Food)
	case w.Cuisine != "" && !d.OfCuisine(w.Cuisine), w.Light && d.rich():
		return 0, false
	case !suits:
		return outOfPlace, t.servable(d)
	}
	return bonus, true
}
