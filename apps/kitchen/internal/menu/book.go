// Package menu chooses the dishes of a meal from a household's recipes.
package menu

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A Card is the little that ranking needs of a recipe, so that only the few best recipes are ever decoded.
// Nothing in it comes from the food table, so a stored card cannot go out of date with it.
type Card struct {
	ID         string         `json:"id"`
	Title      string         `json:"title"`
	OtherTitle string         `json:"other,omitempty"`
	Source     string         `json:"source"`
	Key        string         `json:"key"`
	Language   kaopu.Language `json:"lang"`
	Translated bool           `json:"translated,omitzero"`
	Course     recipe.Course  `json:"course"`
	Servings   int            `json:"servings,omitzero"`
	Minutes    int            `json:"minutes,omitzero"`
	Tags       []string       `json:"tags,omitempty"`
	// Calories is the kilocalories in one serving, or 0 if that is not stated.
	Calories int `json:"calories,omitzero"`
	recipe.Marks
	Picture string `json:"picture,omitempty"`
	// Removed marks a deleted recipe that a saved meal or another recipe still uses. Only its ID and links find it.
	Removed bool `json:"removed,omitzero"`
	// Foods names the ingredients that are not optional.
	Foods []string `json:"foods"`
}

// CardOf returns the card of a recipe.
func CardOf(r recipe.Recipe) Card {
	c := Card{
		ID: r.ID, Title: r.Title, OtherTitle: r.OtherTitle, Source: r.Source, Key: r.Key(), Language: r.Language,
		Course: r.Course, Servings: r.Servings, Minutes: r.Minutes, Tags: r.Tags, Calories: r.Calories, Marks: r.Marks, Picture: r.Picture,
	}
	if r.Translation != nil {
		c.Translated, c.OtherTitle = true, r.Translation.Title
	}
	for _, in := range r.Ingredients {
		if !in.Optional && !slices.Contains(c.Foods, in.Name) {
			c.Foods = append(c.Foods, in.Name)
		}
	}
	return c
}

// A Dish is a recipe in a [Book].
type Dish struct {
	Card
	// Imported is false for a starter recipe.
	Imported bool
	// Recipe decodes the whole recipe on first use. One that cannot be decoded has no ingredients, and is never offered.
	Recipe func() recipe.Recipe

	profile  func() profile
	contents func() food.Contents
	terms    func() []string
	eggs     func() float64
	unknown  func() recipe.Unknown
	hash     func() string
	shares   func() []share
}

// TitleIn returns the title in lang if the recipe has one.
func (d *Dish) TitleIn(lang kaopu.Language) string {
	if d.Language != lang && d.OtherTitle != "" {
		return d.OtherTitle
	}
	return d.Title
}

func (d *Dish) readableIn(lang kaopu.Language) bool { return d.Language == lang || d.Translated }

// A Stored recipe is its card, and its JSON.
type Stored struct {
	Card Card
	Body []byte
}

// A Book is a household's recipes. It is safe for concurrent use, and never changes.
type Book struct {
	dishes []*Dish
	byID   map[string]*Dish
	byKey  map[string][]*Dish
	kinds  sync.Map // ingredient name to stock.Kind
	checks *lru.Cache[checkKey, Fit]
	titles []string
	marks  map[string]recipe.Marks
	uses   func() usage
}

// NewBook returns the book of a household's own recipes and the starter ones. An own recipe hides the starter of
// the same ID. The marks, by ID, override those that the recipes came with.
func NewBook(own []Stored, starters []recipe.Recipe, marks map[string]recipe.Marks) *Book {
	b := &Book{marks: marks, byID: map[string]*Dish{}, byKey: map[string][]*Dish{}}
	b.checks, _ = lru.New[checkKey, Fit](keptChecks) // It fails only for a size below one.
	for _, s := range own {
		b.add(s.Card, true, sync.OnceValue(func() recipe.Recipe {
			var r recipe.Recipe
			if json.Unmarshal(s.Body, &r) != nil {
				return recipe.Recipe{}
			}
			return r
		}))
	}
	for _, s := range own {
		if d := b.byID[s.Card.ID]; d.Removed {
			b.link(d, func(key string) bool { return len(b.byKey[key]) == 0 })
		}
	}
	for _, r := range starters {
		if b.byID[r.ID] == nil {
			b.add(CardOf(r), false, func() recipe.Recipe { return r })
		}
	}
	b.uses = sync.OnceValue(b.countUses)
	return b
}

func (b *Book) add(card Card, imported bool, load func() recipe.Recipe) {
	if marks, ok := b.marks[card.ID]; ok {
		card.Marks = marks
	}
	d := &Dish{Card: card, Imported: imported, Recipe: load}
	d.profile = sync.OnceValue(func() profile { return b.profileOf(d) })
	d.contents = sync.OnceValue(func() food.Contents { return contentsOf(load()) })
	d.unknown = sync.OnceValue(func() recipe.Unknown {
		var linked []string
		for _, link := range load().Links {
			if len(b.byKey[link.Key]) > 0 {
				linked = append(linked, link.Key)
			}
		}
		return load().Unknown(linked...)
	})
	d.hash = sync.OnceValue(func() string { return load().Hash() })
	d.shares = sync.OnceValue(func() []share { return b.sharesOf(d) })
	d.eggs = sync.OnceValue(func() float64 { return b.eggsEach(d) })
	d.terms = sync.OnceValue(func() []string { return termsOf(d.Title + "\n" + d.OtherTitle) })
	if b.byID[d.ID] = d; d.Removed {
		return
	}
	b.dishes = append(b.dishes, d)
	b.titles = append(b.titles, d.Title)
	if d.OtherTitle != "" {
		b.titles = append(b.titles, d.OtherTitle)
	}
	b.link(d, func(string) bool { return true })
}

// link lets the links that name d find it, under each of its keys that free accepts.
func (b *Book) link(d *Dish, free func(key string) bool) {
	keys := []string{d.Key}
	if title := strings.ToLower(d.Title); d.Imported && title != d.Key {
		keys = append(keys, title)
	}
	for _, key := range keys {
		if free(key) {
			b.byKey[key] = append(b.byKey[key], d)
		}
	}
}

// Dish returns a dish by its ID, or nil.
func (b *Book) Dish(id string) *Dish { return b.byID[id] }

// Linked returns the dish that a link's key means, or nil.
func (b *Book) Linked(key string) *Dish {
	if dishes := b.byKey[key]; key != "" && len(dishes) > 0 {
		return dishes[0]
	}
	return nil
}

// Dishes returns every dish, the household's own first. Callers must not change the slice.
func (b *Book) Dishes() []*Dish { return b.dishes }

// Titles returns every title, in both languages. Callers must not change the slice.
func (b *Book) Titles() []string { return b.titles }

// MainLanguage returns the language of most of the household's own recipes, or "" if neither has more.
func (b *Book) MainLanguage() kaopu.Language {
	counts := map[kaopu.Language]int{}
	for _, d := range b.dishes {
		if d.Imported {
			counts[d.Language]++
		}
	}
	switch {
	case counts[kaopu.Chinese] > counts[kaopu.English]:
		return kaopu.Chinese
	case counts[kaopu.English] > counts[kaopu.Chinese]:
		return kaopu.English
	}
	return ""
}

func (b *Book) kindOf(name string) stock.Kind {
	if kind, ok := b.kinds.Load(name); ok {
		return kind.(stock.Kind)
	}
	kind := stock.KindOf(name)
	b.kinds.Store(name, kind)
	return kind
}

// A profile is what a dish is made of.
type profile struct {
	// kinds leaves out water, salt and oil.
	kinds []stock.Kind
	// stars are the foods that the dish is about, the lead one first.
	stars              []*food.Food
	meat, protein, veg bool
	// eastern is true for a dish of the Chinese or East Asian table, and starchy for one with potatoes, rice, pasta or bread.
	eastern, starchy bool
}

func (p profile) lead() *food.Food {
	if len(p.stars) == 0 {
		return nil
	}
	return p.stars[0]
}

func (b *Book) profileOf(d *Dish) profile {
	var p profile
	var filling []*food.Food
	for _, name := range d.Foods {
		kind := b.kindOf(name)
		if kind.Assumed() || slices.Contains(p.kinds, kind) {
			continue
		}
		p.kinds = append(p.kinds, kind)
		if weightOf(kind) >= vegetableWeight {
			filling = append(filling, kind.Food)
		}
		p.meat = p.meat || isMeat(kind.Food)
		p.protein = p.protein || weightOf(kind) >= proteinWeight
		p.veg = p.veg || weightOf(kind) == vegetableWeight
	}
	p.eastern, p.starchy = isEastern(d, p.kinds), countOf(p.kinds, "starch") > 0 || d.Course == recipe.OnePot
	named := food.Scan(d.Title)
	for _, f := range filling {
		if slices.ContainsFunc(named, func(m food.Match) bool { return related(f, m.Food) }) {
			p.stars = append(p.stars, f)
		}
	}
	if i := slices.IndexFunc(filling, isMeat); i >= 0 && d.Course != recipe.Vegetable && !slices.ContainsFunc(p.stars, isMeat) {
		p.stars = append(p.stars, filling[i])
	}
	if len(p.stars) == 0 && len(filling) > 0 {
		p.stars = filling[:1]
	}
	if i := slices.IndexFunc(p.stars, isMeat); i > 0 {
		p.stars[0], p.stars[i] = p.stars[i], p.stars[0]
	}
	return p
}

func isMeat(f *food.Food) bool {
	return f != nil && (f.Category == food.Meat || f.Category == food.Fish)
}

func related(a, b *food.Food) bool { return a.Is(b) || b.Is(a) }

func sameTitle(a, b string) bool { return a != "" && strings.EqualFold(a, b) }
