package amount

import "math/big"

// A System is the units that a household shops in.
type System string

// The systems. Jin is metric, but weighs fresh food in 斤 and 两.
const (
	Metric System = "metric"
	US     System = "us"
	Jin    System = "jin"
)

// Systems lists them all.
var Systems = []System{Metric, US, Jin}

// System returns the system of a weight or volume, or "" for a unit that all of them use, such as a spoon.
func (u Unit) System() System {
	switch u {
	case "oz", "lb", "floz", "cup", "pint", "quart", "gallon":
		return US
	case "jin", "liang":
		return Jin
	}
	if u.Measured() && u.info().Decimal {
		return Metric
	}
	return ""
}

// A rung says that amounts of up to so many of a unit are bought in steps of so many hundredths of it.
type rung struct {
	unit       Unit
	upTo, step int64
}

var (
	weightRungs = map[System][]rung{
		Metric: {{Gram, 100, 500}, {Gram, 990, 1000}, {"kg", 0, 10}},
		US:     {{"oz", 15, 100}, {"lb", 0, 25}},
		Jin:    {{Gram, 45, 500}, {"liang", 9, 100}, {"jin", 0, 50}},
	}
	volumeRungs = map[System][]rung{
		Metric: {{Milliliter, 990, 1000}, {"l", 0, 10}},
		US:     {{"cup", 3, 25}, {"quart", 0, 50}},
		Jin:    {{Milliliter, 990, 1000}, {"l", 0, 10}},
	}
)

// fineSteps are in hundredths of a unit.
var fineSteps = map[Unit]int64{"jin": 10, "liang": 50, "quart": 25}

// InShop rounds a up to what one would ask for in a shop: a weight or volume in the units of a system, and a count
// as a whole number. A range gives its top.
func (a Amount) InShop(s System) Amount {
	if !a.Known() || !a.unit.Measured() {
		return a.ToBuy()
	}
	a, step := a.Most().onRung(s)
	// 125 g and 375 ml are amounts that shops sell.
	if quarters := new(big.Rat).Quo(a.low, big.NewRat(25, 1)); quarters.IsInt() {
		return a
	}
	// A usual step that adds more than a fifth gives way to a finer one.
	up := a.UpTo(big.NewRat(step, 100))
	if fine := fineSteps[a.unit]; fine > 0 && up.low.Cmp(a.Mul(big.NewRat(6, 5)).low) > 0 {
		return a.UpTo(big.NewRat(fine, 100))
	}
	return up
}

// InSystem converts a weight or volume of another system exactly. Any other amount stays as it is.
func (a Amount) InSystem(s System) Amount {
	if own := a.unit.System(); a.Known() && own != "" && own != s {
		a, _ = a.onRung(s)
	}
	return a
}

// onRung returns a weight or volume in the unit that a system has for its size, with the step of that rung.
func (a Amount) onRung(s System) (_ Amount, step int64) {
	rungs, step := volumeRungs[s], 1
	if a.unit.Weight() {
		rungs = weightRungs[s]
	}
	for _, r := range rungs {
		a, _ = a.In(r.unit, nil)
		if step = r.step; a.top().Cmp(big.NewRat(r.upTo, 1)) <= 0 {
			break
		}
	}
	return a, step
}

// UpTo rounds a up to a multiple of step. A range gives its top.
func (a Amount) UpTo(step *big.Rat) Amount {
	steps := new(big.Rat).Quo(a.top(), step)
	n := new(big.Int).Quo(steps.Num(), steps.Denom())
	if !steps.IsInt() {
		n.Add(n, big.NewInt(1))
	}
	return Amount{low: steps.Mul(steps.SetInt(n), step), unit: a.unit}
}
