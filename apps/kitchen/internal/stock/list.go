package stock

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// A Line is all of one food on a list.
type Line struct {
	Kind Kind
	// Names are what the recipes call it.
	Names []string
	// Amounts holds one sum for each set of units that can be compared.
	Amounts []amount.Amount
	// More reports that some recipe gave no amount.
	More bool
	// Heads sums the [Need.Heads] of those recipes.
	Heads int
	// Check reports that there is some at home, which may be enough.
	Check bool

	// parts are the needs that Amounts sums, if they are known apart.
	parts []Need
}

// Shopping merges what the pantry does not cover, in the order of a shop's aisles.
func Shopping(uses []Use) []Line {
	var open []Use
	for _, use := range uses {
		if short, ok := use.Short(); ok {
			need := Need{Food: use.Food, Amount: short, Heads: use.Heads}
			if short.Positive() {
				need.Also = use.Also.Mul(new(big.Rat).Quo(short.Rat(), use.Amount.Rat()))
			}
			open = append(open, Use{Need: need.AsSold(), Check: use.Check})
		}
	}
	return merge(open, Use.Short)
}

// AtHome merges what the pantry covers, under the pantry's own names.
func AtHome(uses []Use) []Line {
	uses = slices.Clone(uses)
	for i := range uses {
		uses[i].Home = uses[i].Home.Mul(KindOf(uses[i].From).per(KindOf(uses[i].Food)))
		uses[i].Food, uses[i].Check = uses[i].From, false
	}
	return merge(uses, func(u Use) (amount.Amount, bool) { return u.Home, u.Home.Positive() })
}

func merge(uses []Use, part func(Use) (amount.Amount, bool)) []Line {
	var lines []Line
	for _, use := range uses {
		a, ok := part(use)
		if !ok {
			continue
		}
		kind := KindOf(use.Food)
		i := slices.IndexFunc(lines, func(l Line) bool { return l.Kind == kind })
		if i < 0 {
			i, lines = len(lines), append(lines, Line{Kind: kind})
		}
		lines[i].add(use, a)
	}
	slices.SortStableFunc(lines, func(a, b Line) int {
		return cmp.Compare(slices.Index(food.Aisles, a.Kind.Shelf().Aisle), slices.Index(food.Aisles, b.Kind.Shelf().Aisle))
	})
	return lines
}

func (l *Line) add(use Use, a amount.Amount) {
	l.Check = l.Check || use.Check
	if !slices.Contains(l.Names, use.Food) {
		l.Names = append(l.Names, use.Food)
	}
	if !a.Known() {
		l.More, l.Heads = true, l.Heads+use.Heads
		return
	}
	l.parts = append(l.parts, Need{Amount: a, Also: use.Also})
	l.Amounts = addTo(l.Amounts, a)
}

// addTo adds a to the one of sums that it can be compared with, or else appends it.
func addTo(sums []amount.Amount, a amount.Amount) []amount.Amount {
	for i, sum := range sums {
		if sum, ok := sum.Add(a, nil); ok {
			sums[i] = sum
			return sums
		}
	}
	return append(sums, a)
}
