package stock

import (
	"math"
	"math/big"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/core"
)

// AsSold returns the need as what a shop sells: eggs for yolks, raw rice for cooked, and canned tomatoes for a can of tomatoes.
func (n Need) AsSold() Need {
	kind := KindOf(n.Food)
	sold := kind.Shelf().MadeFrom
	if inCans := kindIn(n.Food, n.Amount); sold == nil && inCans.Food != kind.Food {
		sold = inCans.Food
	}
	if sold == nil {
		return n
	}
	as := Need{Food: sold.Name(string(core.LanguageOf(n.Food))), Amount: n.Amount}
	if per := (Kind{Food: sold}).per(kind); per.Cmp(big.NewRat(1, 1)) != 0 {
		weight, _ := kind.Estimate(n.Amount, amount.Gram)
		as.Amount = weight.Mul(per)
	} else if pieces, ok := kind.Estimate(n.Amount, amount.Piece); ok && sold.Category == food.Egg {
		as.Amount = pieces
	}
	return as
}

// InUsualPacks counts a can or jar that the recipe says is large as several of the usual size, so that packs can be added
// up: a 28 oz can of tomatoes is two.
func (n Need) InUsualPacks() Need {
	if !n.Amount.Positive() || !n.Amount.Unit().Pack() || !n.Also.Positive() {
		return n
	}
	kind := kindIn(n.Food, n.Amount)
	stated, ok := kind.Estimate(n.Also, amount.Gram)
	usual, known := kind.Estimate(n.Amount, amount.Gram)
	if !ok || !known || !usual.Positive() || kind.Shelf().Sold != string(n.Amount.Unit()) {
		return n
	}
	times, _ := new(big.Rat).Quo(stated.Rat(), usual.Rat()).Float64()
	n.Amount = n.Amount.Mul(big.NewRat(max(int64(math.Round(times)), 1), 1))
	return n
}

// smallPiece is the weight in grams under which a food is not counted out in a shop: prawns, snow peas, rashers.
const smallPiece = 35

// helpingGrams is the meat or fish that is bought for each person where a recipe gives no amount.
const helpingGrams = 125

// ByHelping reports whether k is fresh meat or fish, which is bought by the head count. Bacon and ham come in packs.
func (k Kind) ByHelping() bool {
	aisle := k.Shelf().Aisle
	return (aisle == "meat" || aisle == "fish") && !slices.ContainsFunc([]string{"bacon", "ham", "salami", "sausage"}, func(name string) bool { return k.Food.Is(food.Lookup(name)) })
}

// Purchase returns what to ask for in a shop: one amount if the line's can be added up, rounded up, and in the unit
// that the food is sold by. Where no recipe gave an amount, it is a helping of meat or fish for each person, or else
// the least that the shop sells.
func (l Line) Purchase(units amount.System) []amount.Amount {
	units = l.Kind.Units(units)
	if len(l.Amounts) == 0 && l.Heads > 0 {
		return []amount.Amount{amount.New(big.NewRat(int64(l.Heads)*helpingGrams, 1), amount.Gram).InShop(units)}
	}
	if len(l.Amounts) == 0 {
		return l.Kind.least()
	}
	unit := l.unitToBuy()
	total, apart := l.sumIn(unit)
	var others []amount.Amount
	for _, a := range apart {
		others = append(others, a.InShop(units))
	}
	switch {
	case !total.Known():
		return others
	case unit.Measured() && unit.System() == "" && !l.Plenty():
		return append([]amount.Amount{total.UpTo(big.NewRat(1, 4))}, others...)
	case l.Kind.Seasoning() && !l.Plenty():
		return append([]amount.Amount{total.ToBuy()}, others...)
	}
	least := amount.New(big.NewRat(leastFreshGrams, 1), amount.Gram)
	if order, ok := total.Cmp(least, nil); ok && order < 0 && slices.Contains([]food.Aisle{"meat", "fish", food.Produce}, l.Kind.Shelf().Aisle) {
		total = least
	}
	return append([]amount.Amount{total.InShop(units)}, others...)
}

// sumIn adds up the line in a unit, and returns apart what cannot be put in it. It converts as a [Ledger] will once the
// food is at home, so that what is bought covers the need, and roughly only where a ledger cannot.
func (l Line) sumIn(unit amount.Unit) (total amount.Amount, apart []amount.Amount) {
	parts := l.parts
	if parts == nil {
		for _, a := range l.Amounts {
			parts = append(parts, Need{Amount: a})
		}
	}
	for _, need := range parts {
		part, ok := need.in(unit, l.Kind, l.Kind)
		if !ok && (!unit.Measured() || !l.Kind.onlyCounted(need.Amount.Unit())) {
			part, ok = l.Kind.Estimate(need.Amount, unit)
		}
		switch {
		case !ok:
			apart = addTo(apart, need.Amount)
		case total.Known():
			total, _ = total.Add(part, nil)
		default:
			total = part
		}
	}
	return total, apart
}

// countsOfThings are the units, besides whole pieces, whose weight depends wholly on the food.
var countsOfThings = []amount.Unit{"slice", "sheet", "chunk", "stick", "stalk", "leaf", "head", "cap"}

// onlyCounted reports whether a unit counts things of k whose own weight is not known. Such a count is never weighed.
func (k Kind) onlyCounted(unit amount.Unit) bool {
	return (unit.Whole() || slices.Contains(countsOfThings, unit)) && k.typical().grams(unit, false) == nil
}

// leastFreshGrams is the least meat, fish or produce that a shop weighs out.
const leastFreshGrams = 50

// Units returns the system in which a household measures k. Only fresh food and dry goods are weighed in 斤.
func (k Kind) Units(household amount.System) amount.System {
	if household == amount.Jin && !slices.Contains([]food.Aisle{"meat", "fish", food.Produce, "dry"}, k.Shelf().Aisle) {
		return amount.Metric
	}
	return household
}

// InShop returns the line's amounts with each weight and volume as a household asks for it. Spoons, counts and a
// little of a seasoning stay as they are.
func (l Line) InShop(units amount.System) []amount.Amount {
	amounts := slices.Clone(l.Amounts)
	for i, a := range amounts {
		if a.Unit().System() != "" && (!l.Kind.Seasoning() || l.Plenty()) {
			amounts[i] = a.InShop(l.Kind.Units(units))
		}
	}
	return amounts
}

// unitToBuy returns the unit in which the line's amounts are added up.
func (l Line) unitToBuy() amount.Unit {
	shelf, first := l.Kind.Shelf(), l.Amounts[0].Unit()
	counted := slices.IndexFunc(l.Amounts, func(a amount.Amount) bool { return a.Unit().Whole() })
	byPiece := amount.Unit(shelf.Sold).Whole()
	switch alone := len(l.Amounts) == 1; {
	case l.Kind.Food == nil, shelf.Sold == food.ByJar, alone && first.Pack():
		return first
	case shelf.Sold == food.ByVolume:
		return amount.Milliliter
	case byPiece && counted >= 0:
		return l.Amounts[counted].Unit()
	case byPiece && alone && (first.Weight() && l.Kind.Category() != food.Egg || first == "head"):
		return first
	case shelf.Sold != food.ByWeight:
		return amount.Unit(shelf.Sold)
	case alone && (first.Whole() && shelf.Aisle != "dry" && shelf.Grams(food.ByPiece) > smallPiece || first == "bunch"):
		return first
	}
	return amount.Gram
}

// least returns the least of k that a shop sells. A seasoning, and a name with no known food in it, have no such amount.
func (k Kind) least() []amount.Amount {
	unit := amount.Unit(k.Shelf().Sold)
	switch {
	case unit == food.ByJar || k.Food == nil && len(food.Scan(k.name)) == 0:
		return nil
	case unit == food.ByVolume && k.Category() == food.Drink:
		unit = "bottle"
	case unit == food.ByVolume:
		unit = "box"
	case unit == food.ByWeight:
		unit = "pack"
	}
	return []amount.Amount{amount.New(big.NewRat(1, 1), unit)}
}

// Plenty reports whether the line needs more of its food than an open jar can be expected to hold.
func (l Line) Plenty() bool {
	const jarGrams = 150
	return len(l.Kind.Less(l.Amounts, amount.New(big.NewRat(jarGrams, 1), amount.Gram))) > 0 &&
		!slices.ContainsFunc(l.Amounts, func(a amount.Amount) bool { _, ok := l.Kind.Estimate(a, amount.Gram); return !ok })
}

// UsualUnits returns the system that most of some needs are written in, and Metric if none leads.
func UsualUnits(uses []Use) amount.System {
	counts := map[amount.System]int{}
	for _, use := range uses {
		counts[use.Amount.Unit().System()]++
	}
	return slices.MaxFunc(amount.Systems, func(a, b amount.System) int { return counts[a] - counts[b] })
}
