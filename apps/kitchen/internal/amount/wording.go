package amount

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/text"
)

// Words returns a as a cook writes it: "半个", "1 1/2 cups", "170 克". Unknown
// is "". Only the wording is rounded, and never to zero.
func (a Amount) Words(lang kaopu.Language) string {
	if !a.Known() {
		return ""
	}
	a = a.forCook()
	info := a.unit.info()
	number := cookNumber(a.low, info, lang)
	switch top := cookNumber(a.top(), info, lang); {
	case top == number:
	case strings.Contains(number+top, " "):
		number += " to " + top
	default:
		number += "-" + top
	}
	unit := a.unit.Word(lang)
	switch {
	case lang.Chinese() && number == "0.5" && !info.Decimal && text.HasHan(unit):
		return "半" + unit
	case unit == info.EN && info.Plural != "" && a.several():
		unit = info.Plural
	}
	return strings.TrimSpace(number + " " + unit)
}

// smallerUnits gives the unit in which a cook measures an odd part of a larger one.
var smallerUnits = map[Unit]Unit{"gallon": "cup", "quart": "cup", "pint": "cup", "cup": "tbsp", "tbsp": "tsp", "lb": "oz"}

// forCook returns a as it can be measured out: a range of things in whole ones, and cups and spoons in the fractions
// that they are made in.
func (a Amount) forCook() Amount {
	size, _ := a.top().Float64()
	if !a.unit.Measured() && !a.unit.info().Spoon && a.high != nil && size > 2 {
		low, _ := a.low.Float64()
		return Between(big.NewRat(max(int64(low), 1), 1), a.ToBuy().low, a.unit)
	}
	smaller := smallerUnits[a.unit]
	if smaller == "" && a.unit != "tsp" || size == 0 {
		return a
	}
	low, lowFits := nearestMeasure(a.low)
	top, topFits := nearestMeasure(a.top())
	if lowFits && topFits {
		return Between(low, top, a.unit)
	}
	if less, ok := a.In(smaller, nil); ok && size < 1 {
		return less.forCook()
	}
	return a
}

// nearestMeasure returns the nearest number of thirds or quarters, or n itself if it is in eighths. It reports whether that
// is within a sixteenth of n.
func nearestMeasure(n *big.Rat) (*big.Rat, bool) {
	if new(big.Rat).Mul(n, big.NewRat(8, 1)).IsInt() {
		return n, true
	}
	size, _ := n.Float64()
	off := func(parts float64) float64 { return math.Abs(math.Round(size*parts)/parts - size) }
	parts := 4.0
	if off(3) < off(4) {
		parts = 3
	}
	return big.NewRat(int64(math.Round(size*parts)), int64(parts)), off(parts) <= size/16
}

// InHalves rounds a count of more than one piece as [Amount.Words] does. What the cook is told to use, what is taken
// from stock and what is left then add up.
func (a Amount) InHalves() Amount {
	if !a.Known() || a.high != nil || !a.unit.Whole() || a.low.Cmp(big.NewRat(1, 1)) <= 0 {
		return a
	}
	return New(roundPieces(a.low), a.unit)
}

// roundPieces rounds to a half, since past the first piece nobody counts in less. From three pieces on, thirds and the like
// round to a whole.
func roundPieces(n *big.Rat) *big.Rat {
	size, _ := n.Float64()
	if _, terminates := n.FloatPrec(); !terminates && size >= 3 {
		return big.NewRat(int64(math.Round(size)), 1)
	}
	return big.NewRat(int64(math.Round(size*2)), 2)
}

// several reports whether a is worded as more than one.
func (a Amount) several() bool {
	return a.top().Cmp(big.NewRat(1, 1)) > 0 && cookNumber(a.top(), a.unit.info(), kaopu.English) != "1"
}

// kitchenFractions are the denominators that cooks write.
var kitchenFractions = []int64{2, 3, 4, 6, 8, 12, 16}

func cookNumber(n *big.Rat, unit unitInfo, lang kaopu.Language) string {
	if n.IsInt() {
		return n.RatString()
	}
	size, _ := n.Float64()
	_, terminates := n.FloatPrec()
	if !terminates && size >= 3 && !unit.Name.Measured() {
		return n.FloatString(0)
	}
	denominator := n.Denom().Int64()
	if fine := unit.Name == Gram || unit.Name == Milliliter; fine && !terminates && size >= 100 {
		return strconv.Itoa(10 * int(math.Round(size/10)))
	}
	if unit.Measure == whole && size > 1 && denominator > 2 {
		return cookNumber(roundPieces(n), unit, lang)
	}
	if unit.Measure == whole && !slices.Contains(kitchenFractions, denominator) {
		// Nobody cuts four fifths of a tomato.
		return cookNumber(big.NewRat(max(int64(math.Round(size*4)), 1), 4), unit, lang)
	}
	units, part := new(big.Int).QuoRem(n.Num(), n.Denom(), new(big.Int))
	if !unit.Decimal && slices.Contains(kitchenFractions, denominator) {
		fraction := part.String() + "/" + n.Denom().String()
		switch {
		case !lang.Chinese() && units.Sign() > 0 && denominator <= 8:
			return units.String() + " " + fraction
		case units.Sign() == 0 && (!lang.Chinese() || denominator > 2):
			return fraction
		}
	}
	places := 2
	switch {
	case size >= 20 && unit.Decimal && unit.Size.Cmp(big.NewRat(1, 1)) <= 0:
		return n.FloatString(0)
	case size >= 10 || size >= 1 && (unit.Name == Gram || unit.Name == Milliliter || !terminates && !unit.Decimal):
		places = 1
	case size < 0.005:
		return n.RatString()
	}
	return strings.TrimSuffix(strings.TrimRight(n.FloatString(places), "0"), ".")
}

// Of words a with a food: "鸡蛋 3 个", "3 tomatoes", "200 g beef".
func (a Amount) Of(name string, lang kaopu.Language) string {
	switch {
	case !a.Known():
		return name
	case lang.Chinese():
		return name + " " + a.Words(lang)
	case a.unit.info().Measure == whole:
		name = inflect(name, a.several())
	}
	return a.Words(lang) + " " + name
}

// Plural returns an English name in the plural, if it has one.
func Plural(name string) string { return inflect(name, true) }

// inflect makes the last word of an English name plural or singular. It
// leaves a name alone if that word may not be its noun, or is unknown.
func inflect(name string, several bool) string {
	v := words()
	cut := strings.LastIndexByte(name, ' ') + 1
	head, noun := name[:cut], name[cut:]
	lower := strings.ToLower(noun)
	if len(noun) < 3 || len(lower) != len(noun) || !isLetter(noun[len(noun)-1]) || v.Uncounted.Is(noun) ||
		strings.HasSuffix(lower, "ed") || strings.Contains(head, "s ") && !strings.Contains(head, "ss ") ||
		(WordList{"of", "for", "with", "in", "to"}).In(head) {
		return name
	}
	one, many := lower, ""
	for singular, plural := range v.Plurals {
		if lower == singular || lower == plural {
			one, many = singular, plural
		}
	}
	found := food.ScanGoods(name)
	switch {
	case many != "":
	case len(found) == 0 || found[len(found)-1].End < len(name) && food.FamiliarityOf(name) != food.Known:
		return name
	case strings.HasSuffix(lower, "ies"):
		one, many = lower[:len(lower)-3]+"y", lower
	case strings.HasSuffix(lower, "ches"), strings.HasSuffix(lower, "shes"):
		one, many = lower[:len(lower)-2], lower
	case strings.HasSuffix(lower, "ss"):
		many = lower
	case strings.HasSuffix(lower, "s"):
		one, many = lower[:len(lower)-1], lower
	case strings.HasSuffix(lower, "ch"), strings.HasSuffix(lower, "sh"):
		many = lower + "es"
	case strings.HasSuffix(lower, "y") && !strings.ContainsAny(lower[len(lower)-2:], "aeou"):
		many = lower[:len(lower)-1] + "ies"
	default:
		many = lower + "s"
	}
	if several {
		return head + noun[:1] + many[1:]
	}
	return head + noun[:1] + one[1:]
}

// ToBuy rounds a up to what a shop sells: whole pieces, packs and grams, in tens
// past 100. A range gives its top. Larger measures (斤, cups) stay exact.
func (a Amount) ToBuy() Amount {
	a = a.Most()
	if !a.Known() || a.low.IsInt() || a.unit.Measured() && a.unit != Gram && a.unit != Milliliter {
		return a
	}
	step := big.NewInt(1)
	if a.unit.Measured() && a.low.Cmp(big.NewRat(100, 1)) > 0 {
		step.SetInt64(10)
	}
	up := new(big.Int).Quo(a.low.Num(), new(big.Int).Mul(a.low.Denom(), step))
	return New(new(big.Rat).SetInt(up.Mul(up.Add(up, big.NewInt(1)), step)), a.unit)
}
