package menu

import (
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/text"
)

// Shares of a query's terms that a dish must match.
const (
	looseMatch = 0.4
	closeMatch = 0.8
)

// foodMark opens a term that stands for a food, under whichever name.
const foodMark = "#"

// termsOf splits words into foods, Chinese characters and Latin words.
func termsOf(words string) []string {
	var terms []string
	at := 0
	for _, m := range append(food.Scan(words), food.Match{Start: len(words), End: len(words)}) {
		rest := text.Fold(words[at:m.Start])
		for _, r := range rest {
			if text.IsHan(r) {
				terms = append(terms, string(r))
			}
		}
		for _, word := range strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) || text.IsHan(r) }) {
			if len(word) > 2 && word != "and" && word != "with" && word != "the" {
				terms = append(terms, strings.TrimSuffix(word, "s"))
			}
		}
		if m.Food != nil {
			terms = append(terms, foodMark+m.Food.En)
		}
		at = m.End
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// relevance is the share of the terms that a dish's title matches. A match among its ingredients or tags counts less.
func (b *Book) relevance(d *Dish, terms []string) float64 {
	var got, total float64
	for _, term := range terms {
		name, isFood := strings.CutPrefix(term, foodMark)
		weight, share := 1.0, 0.0
		if isFood {
			weight = 2
		}
		switch {
		case slices.Contains(d.terms(), term):
			share = 1
		case isFood:
			want := b.kindOf(name).Food
			if slices.ContainsFunc(d.profile().stars, func(f *food.Food) bool { return satisfies(f, want) }) {
				share = 0.85
			} else if slices.ContainsFunc(d.profile().kinds, func(k stock.Kind) bool { return satisfies(k.Food, want) }) {
				share = 0.5
			}
		case string(d.Course) == term || slices.ContainsFunc(d.Tags, func(tag string) bool { return sameTitle(strings.TrimSuffix(tag, "s"), term) }):
			share = closeMatch
		}
		got, total = got+weight*share, total+weight
	}
	return got / max(total, 1)
}

// Search returns the dishes that match a query, best first.
func (b *Book) Search(query string, lang kaopu.Language) []*Dish {
	return b.search(query, lang, looseMatch)
}

// Find returns the dishes that an ID or a name can mean, best first.
func (b *Book) Find(name string, lang kaopu.Language) []*Dish {
	if d := b.byID[name]; d != nil {
		return []*Dish{d}
	}
	return b.search(name, lang, closeMatch)
}

func (b *Book) search(query string, lang kaopu.Language, least float64) []*Dish {
	query = strings.ToLower(strings.TrimSpace(query))
	if query == "" {
		return nil
	}
	terms := termsOf(query)
	var ranked []scored
	for _, d := range b.dishes {
		score := b.relevance(d, terms)
		switch {
		case sameTitle(d.Title, query) || sameTitle(d.OtherTitle, query):
			score = 3
		case (len(terms) != 1 || !strings.HasPrefix(terms[0], foodMark)) && strings.Contains(strings.ToLower(d.Title), query):
			score = max(score, 1) + 0.2
		case score < least:
			continue
		}
		if d.readableIn(lang) {
			score += 0.3
		}
		if d.Imported {
			score += 0.02
		}
		ranked = append(ranked, scored{d, score - 0.01*float64(len(termsIn(d, lang)))})
	}
	return dishesOf(ranked)
}

func termsIn(d *Dish, lang kaopu.Language) []string {
	if d.OtherTitle == "" {
		return d.terms()
	}
	return termsOf(d.TitleIn(lang))
}

func dishesOf(ranked []scored) []*Dish {
	slices.SortStableFunc(ranked, byScore)
	dishes := make([]*Dish, len(ranked))
	for i, c := range ranked {
		dishes[i] = c.dish
	}
	return dishes
}

// Cookable returns up to limit of some dishes that have enough of their lead food at home, those with least to buy first.
func (b *Book) Cookable(a Ask, among []*Dish, limit int) []*Dish {
	r := b.newRanker(a)
	var ranked []scored
	for _, d := range among {
		if !r.open(d) {
			continue
		}
		if lead := d.profile().lead(); lead == nil || r.worthOf(stock.Kind{Food: lead}) == 0 {
			continue
		}
		if len(a.Wants) > 0 && !slices.ContainsFunc(a.Wants, func(want string) bool { return b.Features(d, want) }) {
			continue
		}
		score := r.score(d) / 10
		for _, kind := range d.profile().kinds {
			if r.worthOf(kind) == 0 {
				score -= 1 + 2*weightOf(kind)
			}
		}
		ranked = append(ranked, scored{d, score})
	}
	var finalists []scored
	for _, d := range dishesOf(ranked) {
		if len(finalists) == 8*limit {
			break
		}
		if _, ok := r.exactCost(d); !ok {
			continue
		}
		score, missing := r.score(d)/10, b.Missing(d, a.Servings, a.Setting)
		if slices.ContainsFunc(missing, func(l stock.Line) bool { return l.Kind.Food == d.profile().lead() }) {
			continue
		}
		for _, line := range missing {
			score -= 1 + 2*weightOf(line.Kind)
		}
		finalists = append(finalists, scored{d, score})
	}
	var dishes []*Dish
	for _, d := range dishesOf(finalists) {
		if len(dishes) < limit && !slices.ContainsFunc(dishes, d.resembles) {
			dishes = append(dishes, d)
		}
	}
	return dishes
}

// Browse returns the dishes of a course, or of all if it is empty, that match a query. Without a query it returns them
// all: first those that can be read in lang, and among them dinner dishes.
func (b *Book) Browse(query string, course recipe.Course, lang kaopu.Language) []*Dish {
	dishes := b.Search(query, lang)
	if strings.TrimSpace(query) == "" {
		ranked := make([]scored, len(b.dishes))
		for i, d := range b.dishes {
			if ranked[i].dish = d; d.readableIn(lang) {
				ranked[i].score += 2
			}
			if d.Course.Dinner() {
				ranked[i].score++
			}
		}
		dishes = dishesOf(ranked)
	}
	return slices.DeleteFunc(dishes, func(d *Dish) bool { return course != "" && d.Course != course })
}

// Courses returns the courses that have a dish.
func (b *Book) Courses() []recipe.Course {
	return slices.DeleteFunc(slices.Clone(recipe.Courses), func(c recipe.Course) bool {
		return !slices.ContainsFunc(b.dishes, func(d *Dish) bool { return d.Course == c })
	})
}

// MainFoods names the first few foods of a dish that are no seasoning.
func (d *Dish) MainFoods(lang kaopu.Language) (names []string) {
	for _, kind := range d.profile().kinds {
		if kind.Food != nil && weightOf(kind) > seasoningWeight && len(names) < 4 {
			names = append(names, kind.Food.Name(string(lang)))
		}
	}
	return names
}
