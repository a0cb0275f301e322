package menu

import (
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A usage numbers the foods of a book's dinner dishes, and counts the recipes of each language that use them.
type usage struct {
	numbers map[stock.Kind]int
	counts  map[cuisineFood]int
}

// A cuisineFood is a food, by its number, within the recipes of one language.
type cuisineFood struct {
	lang   kaopu.Language
	number int
}

func (b *Book) countUses() usage {
	u := usage{map[stock.Kind]int{}, map[cuisineFood]int{}}
	for _, d := range b.dishes {
		if !d.Course.Dinner() {
			continue
		}
		for _, kind := range d.profile().kinds {
			if u.numbers[kind] == 0 {
				u.numbers[kind] = len(u.numbers) + 1
			}
			u.counts[cuisineFood{d.Language, u.numbers[kind]}]++
		}
	}
	return u
}

// A share is what one food does for a dish's score, as far as that is the same for every meal.
type share struct {
	kind stock.Kind
	// number is the food's in [usage], or 0 if no dinner dish has it.
	number int
	// gain multiplies the food's worth if it is at home, and cost is that of buying it.
	gain, cost float64
}

func (b *Book) sharesOf(d *Dish) []share {
	p, uses := d.profile(), b.uses()
	shares := make([]share, len(p.kinds))
	for i, kind := range p.kinds {
		number := uses.numbers[kind]
		// Rarity is 1 for a food that only one recipe of a language uses, and near 0 for one that any shop or shelf has.
		rarity := 3 / float64(2+max(uses.counts[cuisineFood{d.Language, number}], 1))
		shares[i] = share{kind, number, 0.4, 0.15*weightOf(kind) + 0.05 + 0.9*rarity}
		if slices.Contains(p.stars, kind.Food) {
			if shares[i].gain = 1.5; kind.Food == p.lead() {
				shares[i].cost = weightOf(kind) * rarity
			}
		}
	}
	return shares
}
