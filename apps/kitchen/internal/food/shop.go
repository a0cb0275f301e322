package food

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed shop.txt
var shopFile string

// An Aisle is a part of a shop.
type Aisle string

// Aisles lists them in the order of a shopping list.
var Aisles = []Aisle{"meat", "fish", "chilled", Produce, "bakery", "frozen", Cans, "dry", "drinks", "other", Seasonings, "household"}

// Produce is the aisle of fresh vegetables, herbs and fruit.
const Produce Aisle = "produce"

// Seasonings is the aisle of what is bought by the jar.
const Seasonings Aisle = "seasonings"

// Cans is the aisle of whatever is bought in cans.
const Cans Aisle = "cans"

// The ways to sell a food, besides a unit such as "can" or "bunch".
const (
	ByWeight = "weight"
	ByVolume = "volume"
	ByPiece  = "piece"
	// ByJar is for what is bought now and then, whatever a recipe needs of it.
	ByJar = "jar"
)

// A Shelf says where and how a food is sold.
type Shelf struct {
	Aisle Aisle
	Sold  string
	// Soak reports that it is soaked overnight when it is bought dried.
	Soak bool
	// MadeFrom is what to buy for a food that is made at home, as an egg yolk is.
	MadeFrom *Food

	grams map[string]int
	// rough is the shelf of the food's category, and after that the one of any food.
	rough *Shelf
}

// Shelf returns how f is sold. A nil food has the shelf for anything outside the table.
func (f *Food) Shelf() *Shelf {
	if f == nil {
		return shelves()[len(loaded().foods)]
	}
	return shelves()[f.index]
}

// ShelfOf returns the shelf of something outside the table. It is a seasoning's if the name ends as those do.
func ShelfOf(name string) *Shelf {
	if isSeasoning(name) {
		return loaded().named("spices").Shelf()
	}
	return (*Food)(nil).Shelf()
}

// Grams returns the typical weight of one unit of the food, or 0 if it has none.
func (s *Shelf) Grams(unit string) int { return s.grams[unit] }

// RoughGrams is Grams that falls back on what the unit weighs for foods of that sort.
func (s *Shelf) RoughGrams(unit string) int {
	for ; s != nil; s = s.rough {
		if grams := s.grams[unit]; grams > 0 {
			return grams
		}
	}
	return 0
}

// shelves holds the shelf of each food by its index, and last that of anything else.
var shelves = sync.OnceValue(func() []*Shelf {
	t := loaded()
	own, general := readShelves(t)
	anything := general["any"]
	listed := slices.DeleteFunc(slices.Clone(t.foods), func(f *Food) bool { return own[f].Aisle == "" })
	var all []*Shelf
	for _, f := range t.foods {
		category := general[string(f.Category)]
		category.rough = &anything
		var nearest *Food
		for _, g := range listed {
			if f.Is(g) && (nearest == nil || g.Is(nearest)) {
				nearest = g
			}
		}
		shelf := Shelf{Aisle: category.Aisle, Sold: category.Sold}
		if nearest != nil {
			shelf = own[nearest]
		}
		grams := map[string]int{}
		maps.Copy(grams, shelf.grams)
		if f.Grams > 0 {
			grams[ByPiece] = f.Grams
		}
		shelf.grams, shelf.rough = grams, &category
		all = append(all, &shelf)
	}
	return append(all, &Shelf{Aisle: anything.Aisle, Sold: anything.Sold})
})

// readShelves returns the lines of foods, and those of categories.
func readShelves(t *table) (own map[*Food]Shelf, general map[string]Shelf) {
	own, general = map[*Food]Shelf{}, map[string]Shelf{}
	var section Shelf
	for line := range strings.Lines(shopFile) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			aisle, sold, _ := strings.Cut(line[1:], "] ")
			section = Shelf{Aisle: Aisle(aisle), Sold: sold}
			continue
		}
		names, facts, _ := strings.Cut(line, ":")
		shelf := section
		shelf.read(t, facts)
		for name := range strings.SplitSeq(names, ", ") {
			if category, ok := strings.CutPrefix(name, "*"); ok {
				general[category] = shelf
			} else {
				own[t.named(name)] = shelf
			}
		}
	}
	return own, general
}

func (s *Shelf) read(t *table, facts string) {
	s.grams = map[string]int{}
	for fact := range strings.SplitSeq(facts, ",") {
		word, value, _ := strings.Cut(strings.TrimSpace(fact), " ")
		switch grams, err := strconv.Atoi(value); {
		case word == "":
		case word == "soak":
			s.Soak = true
		case word == "buy":
			s.MadeFrom = t.named(value)
		case err == nil:
			s.grams[word] = grams
		default:
			panic(fmt.Sprintf("food shop: unknown fact %q", fact))
		}
	}
}
