// Package amount reads, adds up and words kitchen quantities exactly.
package amount

import (
	"fmt"
	"math/big"
	"strings"
)

// An Amount is an exact quantity, or a range, of one unit. It is immutable.
// The zero Amount is unknown, which is not the same as none.
type Amount struct {
	low, high *big.Rat // high is nil unless it is a range
	unit      Unit
}

// New returns n of a unit. A nil n gives the unknown Amount.
func New(n *big.Rat, unit Unit) Amount {
	if n == nil {
		return Amount{}
	}
	return Amount{low: new(big.Rat).Set(n), unit: unit}
}

// Between returns the range from one number to another, in either order.
func Between(low, high *big.Rat, unit Unit) Amount {
	if low.Cmp(high) > 0 {
		low, high = high, low
	}
	a := New(low, unit)
	if low.Cmp(high) != 0 {
		a.high = new(big.Rat).Set(high)
	}
	return a
}

// Known reports whether a states a quantity.
func (a Amount) Known() bool { return a.low != nil }

// IsZero reports whether a is unknown, for the omitzero option of JSON.
func (a Amount) IsZero() bool { return !a.Known() }

// Positive reports whether a is known and more than none.
func (a Amount) Positive() bool { return a.Known() && a.top().Sign() > 0 }

// Unit returns the unit of a. A bare count has the unit [Piece].
func (a Amount) Unit() Unit { return a.unit }

// Rat returns a copy of the number, the top of a range, or nil if a is unknown.
func (a Amount) Rat() *big.Rat {
	if !a.Known() {
		return nil
	}
	return new(big.Rat).Set(a.top())
}

// Least returns the bottom of a range, and any other amount as it is.
func (a Amount) Least() Amount { return Amount{low: a.low, unit: a.unit} }

// Most returns the top of a range, and any other amount as it is.
func (a Amount) Most() Amount { return Amount{low: a.top(), unit: a.unit} }

func (a Amount) top() *big.Rat {
	if a.high != nil {
		return a.high
	}
	return a.low
}

// Mul returns a times a factor that is not negative. Unknown stays unknown.
func (a Amount) Mul(factor *big.Rat) Amount {
	if !a.Known() {
		return a
	}
	if a.high == nil {
		return Amount{low: new(big.Rat).Mul(a.low, factor), unit: a.unit}
	}
	return Between(new(big.Rat).Mul(a.low, factor), new(big.Rat).Mul(a.high, factor), a.unit)
}

// In converts a to another unit. Weights convert among themselves, as do
// volumes and the words for a whole piece (个, 颗, 根...). pieceGrams is the weight
// of one whole piece, or nil; with it, pieces convert to and from weights.
// It reports false if a is unknown or the units cannot be compared.
func (a Amount) In(unit Unit, pieceGrams *big.Rat) (Amount, bool) {
	if !a.Known() {
		return Amount{}, false
	}
	if a.unit == unit {
		return a, true
	}
	factor := a.unit.factorTo(unit, pieceGrams)
	if factor == nil {
		return Amount{}, false
	}
	a = a.Mul(factor)
	a.unit = unit
	return a, true
}

// Add returns a plus b in the unit of a, or false as for [Amount.In].
func (a Amount) Add(b Amount, pieceGrams *big.Rat) (Amount, bool) {
	b, ok := b.In(a.unit, pieceGrams)
	if !ok || !a.Known() {
		return Amount{}, false
	}
	return Between(new(big.Rat).Add(a.low, b.low), new(big.Rat).Add(a.top(), b.top()), a.unit), true
}

// Sub returns what is left of a after taking b, in the unit of a and never
// below none, or false as for [Amount.In]. A range counts as its top.
func (a Amount) Sub(b Amount, pieceGrams *big.Rat) (Amount, bool) {
	b, ok := b.In(a.unit, pieceGrams)
	if !ok || !a.Known() {
		return Amount{}, false
	}
	left := new(big.Rat).Sub(a.top(), b.top())
	if left.Sign() < 0 {
		left.SetInt64(0)
	}
	return Amount{low: left, unit: a.unit}, true
}

// Cmp returns -1, 0 or 1 as a is less than, equal to or more than b, or false
// as for [Amount.In]. A range counts as its top.
func (a Amount) Cmp(b Amount, pieceGrams *big.Rat) (int, bool) {
	b, ok := b.In(a.unit, pieceGrams)
	if !ok || !a.Known() {
		return 0, false
	}
	return a.top().Cmp(b.top()), true
}

// Number returns the exact number as a decimal ("1.5") or, where there is
// none, a fraction ("1/3"). A range is "2-3", and an unknown amount is "".
func (a Amount) Number() string {
	switch {
	case !a.Known():
		return ""
	case a.high == nil:
		return exact(a.low)
	}
	return exact(a.low) + "-" + exact(a.high)
}

func exact(n *big.Rat) string {
	if digits, ok := n.FloatPrec(); ok {
		return n.FloatString(digits)
	}
	return n.RatString()
}

// String returns the exact stored form: "200 g", "1/3 cup", "2-3 piece" or "".
func (a Amount) String() string {
	if !a.Known() {
		return ""
	}
	return a.Number() + " " + string(a.unit)
}

// MarshalText encodes a as [Amount.String] does.
func (a Amount) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText decodes the stored form. For what people write, use [Parse].
func (a *Amount) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*a = Amount{}
		return nil
	}
	numbers, unit, _ := strings.Cut(string(text), " ")
	first, last, isRange := strings.Cut(numbers, "-")
	read := Amount{low: storedNumber(first), unit: Unit(unit)}
	if isRange {
		read.high = storedNumber(last)
	}
	if read.low == nil || unit == "" || isRange && read.high == nil {
		return fmt.Errorf("%q is not an amount such as \"200 g\" or \"2-3 piece\"", text)
	}
	*a = read
	return nil
}

func storedNumber(s string) *big.Rat {
	if strings.Trim(s, "0123456789./") != "" || strings.ContainsAny(s, "eEpPxXbBoO_") {
		return nil
	}
	n, _ := new(big.Rat).SetString(s)
	return n
}
