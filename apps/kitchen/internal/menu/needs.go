package menu

import (
	"math/big"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// A Setting is what holds for every dish of one meal.
type Setting struct {
	Day      civil.Date
	Language kaopu.Language
	Rules    []Rule
	// Pantry is what is at home and not reserved. It is only read.
	Pantry *stock.Ledger
}

// longestPart is the most minutes that a sub-recipe may take before its product is bought ready-made.
const longestPart = 60

// deepestPart is how many levels of sub-recipes are worked in.
const deepestPart = 3

// Needs returns what a dish takes for a number of people, with its sub-recipes worked in. Optional foods, water,
// salt and oil are left out. Of several choices it takes one that keeps the rules, and is at home if any is.
func (b *Book) Needs(d *Dish, servings int, s Setting) []stock.Need {
	factor, _ := d.Recipe().Factor(servings)
	return b.needs([]*Dish{d}, factor, servings, s)
}

// partFactor is what to multiply a sub-recipe by, when the recipe that uses it is multiplied by factor.
func partFactor(in recipe.Ingredient, part *Dish, factor *big.Rat, servings int) *big.Rat {
	if batches := in.Batches(); batches != nil {
		return batches.Mul(batches, factor)
	}
	if portions := in.Amount.Rat(); in.Amount.Unit() == "portion" && portions != nil {
		return portions.Mul(portions, factor).Quo(portions, big.NewRat(int64(max(part.Servings, 1)), 1))
	}
	if own, ok := part.Recipe().Factor(servings); ok {
		return own
	}
	return factor
}

func (b *Book) needs(path []*Dish, factor *big.Rat, servings int, s Setting) []stock.Need {
	r := path[len(path)-1].Recipe().In(s.Language)
	var needs []stock.Need
	for _, in := range r.Ingredients {
		if in.Optional {
			continue
		}
		name, atHome := b.choose(in, s)
		factor := r.FactorOf(in, factor, servings)
		if b.kindOf(name).Assumed() && food.Several(name) == nil || in.Amount.Known() && !in.Amount.Positive() {
			continue
		}
		if part := b.partFor(in); part != nil && (!atHome || in.Batches() != nil) && canDescend(path, part) {
			needs = append(needs, b.needs(append(slices.Clip(path), part), partFactor(in, part, factor, servings), servings, s)...)
			continue
		}
		need := stock.Need{Food: name, Amount: in.Amount.Most().Mul(factor).InHalves(), Also: in.Also.Most().Mul(factor)}.InUsualPacks()
		if b.kindOf(name).Category() == food.Egg && !need.Amount.Unit().Measured() {
			need.Amount = need.Amount.ToBuy() // Nobody puts half an egg back.
		}
		if !need.Amount.Known() && b.kindOf(name).ByHelping() {
			need.Heads = servings
		}
		needs = append(needs, b.goods(need)...)
		if extra := in.Extra(); extra.Positive() && need.Amount.Known() {
			needs = append(needs, b.goods(stock.Need{Food: name, Amount: extra.Most().Mul(factor)})...)
		}
	}
	return needs
}

// Parts returns the sub-recipes that are made for a dish, scaled as [Book.Needs] scales them, each before any that uses it.
func (b *Book) Parts(d *Dish, servings int, lang kaopu.Language) []recipe.Recipe {
	factor, _ := d.Recipe().Factor(servings)
	return b.parts([]*Dish{d}, factor, servings, lang)
}

func (b *Book) parts(path []*Dish, factor *big.Rat, servings int, lang kaopu.Language) (parts []recipe.Recipe) {
	r := path[len(path)-1].Recipe().In(lang)
	for _, in := range r.Ingredients {
		if part := b.partFor(in); part != nil && !in.Optional && canDescend(path, part) {
			own := partFactor(in, part, r.FactorOf(in, factor, servings), servings)
			parts = append(parts, b.parts(append(slices.Clip(path), part), own, servings, lang)...)
			parts = append(parts, part.Recipe().In(lang).Times(own, servings))
		}
	}
	return parts
}

func canDescend(path []*Dish, part *Dish) bool {
	return len(path) <= deepestPart && !slices.Contains(path, part)
}

func (b *Book) choose(in recipe.Ingredient, s Setting) (name string, atHome bool) {
	names := []string{in.Name}
	if len(in.Alternatives) > 0 {
		if allowed := choices(in, s.Rules); len(allowed) > 0 {
			names = allowed
		}
	}
	for _, name := range names {
		kind := b.kindOf(name)
		if _, ok := s.Pantry.First(kind, s.Day); ok || kind.Assumed() {
			return name, true
		}
	}
	return names[0], false
}

// partFor returns the recipe that makes an ingredient, unless a cook would buy it: bread, pasta, cheese, stock.
// What is measured in batches is always made.
func (b *Book) partFor(in recipe.Ingredient) *Dish {
	category := b.kindOf(in.Name).Category()
	if in.Link == "" || len(b.byKey[in.Link]) == 0 {
		return nil
	}
	bought := category == food.Staple || category == food.Dairy
	if part := b.byKey[in.Link][0]; in.Batches() != nil || !bought && part.Minutes <= longestPart {
		return part
	}
	return nil
}

// Missing returns the foods of a dish that would have to be bought.
func (b *Book) Missing(d *Dish, servings int, s Setting) []stock.Line {
	lines := stock.Shopping(s.Pantry.Clone().TakeAll(b.Needs(d, servings, s), s.Day))
	return slices.DeleteFunc(lines, func(l stock.Line) bool { return l.Check })
}
