package stock

import (
	"math/big"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A scale gives the grams in one unit of a food, or 0 if it does not know.
type scale func(unit string) int

// typical is good enough to deduct stock by. rough only merges the lines of a shopping list.
func (k Kind) typical() scale { return k.Shelf().Grams }
func (k Kind) rough() scale   { return k.Shelf().RoughGrams }

// looseMeasures are the millilitres in the measures that have no fixed size.
var looseMeasures = map[amount.Unit]int64{"small-spoon": 5, "spoon": 15, "big-spoon": 15, "shot": 45, "glass": 240, "bowl": 300}

// grams returns the weight of one unit, or nil.
func (s scale) grams(unit amount.Unit, roughly bool) *big.Rat {
	one := amount.New(big.NewRat(1, 1), unit)
	if weight, ok := one.In(amount.Gram, nil); ok {
		return weight.Rat()
	}
	name := string(unit)
	if unit.Whole() {
		name = food.ByPiece
	}
	if grams := s(name); grams > 0 {
		return big.NewRat(int64(grams), 1)
	}
	if ml := looseMeasures[unit]; roughly && ml > 0 {
		one = amount.New(big.NewRat(ml, 1), amount.Milliliter)
	}
	if cups, ok := one.In("cup", nil); ok && s("cup") > 0 {
		return cups.Mul(big.NewRat(int64(s("cup")), 1)).Rat()
	}
	return nil
}

// byWeight converts an amount to a unit, given the grams in one of each.
func byWeight(a amount.Amount, from *big.Rat, unit amount.Unit, to *big.Rat) (amount.Amount, bool) {
	if !a.Known() || from == nil || to == nil {
		return amount.Amount{}, false
	}
	return amount.New(a.Mul(new(big.Rat).Quo(from, to)).Rat(), unit), true
}

// Estimate converts an amount of k to a unit, by rough weights if need be.
func (k Kind) Estimate(a amount.Amount, unit amount.Unit) (amount.Amount, bool) {
	if exact, ok := a.In(unit, nil); ok {
		return exact, true
	}
	return byWeight(a, k.rough().grams(a.Unit(), true), unit, k.rough().grams(unit, true))
}

// in returns how much of a lot, in the lot's unit, meets a need of a kind. It trusts the recipe's own figures before a
// typical weight. Pieces of different foods go by their weights, since a chicken breast is not a chicken.
func (n Need) in(unit amount.Unit, lot, kind Kind) (amount.Amount, bool) {
	from, to := kind.typical(), lot.typical()
	samePiece := from(food.ByPiece) == to(food.ByPiece)
	if kind.Shelf().MadeFrom == lot.Food && lot.Food != nil && unit.Whole() {
		// Each yolk takes an egg.
		samePiece, to = true, from
	}
	for _, a := range []amount.Amount{n.Amount, n.Also} {
		if exact, ok := a.In(unit, nil); ok && exact.Positive() && (samePiece || !unit.Whole()) {
			return exact, true
		}
	}
	for _, a := range []amount.Amount{n.Also, n.Amount} {
		if weighed, ok := byWeight(a, from.grams(a.Unit(), false), unit, to.grams(unit, false)); ok && weighed.Positive() && (a.Unit().Weight() || !n.Amount.Unit().Weight()) {
			return weighed, true
		}
	}
	return amount.Amount{}, false
}

// Less returns what is left of some amounts of k once others are taken from them.
func (k Kind) Less(amounts []amount.Amount, taken ...amount.Amount) []amount.Amount {
	amounts = slices.Clone(amounts)
	for _, t := range taken {
		for i, a := range amounts {
			part, ok := k.Estimate(t, a.Unit())
			if !ok {
				continue
			}
			amounts[i], _ = a.Sub(part, nil)
			t, _ = part.Sub(a, nil)
		}
	}
	return slices.DeleteFunc(amounts, func(a amount.Amount) bool { return !a.Positive() })
}
