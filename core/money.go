package core

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Money is an amount in millionths of whichever currency the operator's prices
// are in. In JSON it is a decimal number of whole units.
type Money int64

// Unit is one dollar, yuan or euro.
const Unit Money = 1_000_000

// ParseMoney reads a price or a budget: a decimal such as "0.25", from 0 to a billion.
func ParseMoney(s string) (Money, error) {
	m, ok := moneyOf(s)
	if !ok || m < 0 || m > 1e9*Unit {
		return 0, notMoney(s)
	}
	return m, nil
}

func notMoney(s string) error {
	return Errorf(Invalid, "%q is not an amount of money: write a number such as 0.25", s)
}

// moneyOf reads a number exactly, to the nearest millionth.
func moneyOf(s string) (Money, bool) {
	// Taking it as a float first spares a huge exponent from being worked out.
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || math.Abs(f) < 1e-7 {
		return 0, err == nil
	}
	exact, ok := new(big.Rat).SetString(s)
	if !ok {
		return 0, false
	}
	millionths, err := strconv.ParseInt(exact.Mul(exact, big.NewRat(int64(Unit), 1)).FloatString(0), 10, 64)
	return Money(millionths), err == nil
}

func (m Money) String() string {
	return strings.TrimSuffix(strings.TrimRight(big.NewRat(int64(m), int64(Unit)).FloatString(6), "0"), ".")
}

// MarshalJSON writes m in whole units.
func (m Money) MarshalJSON() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalJSON reads a number of whole units, which may be negative. Null changes nothing.
func (m *Money) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	read, ok := moneyOf(string(data))
	if !ok {
		return notMoney(string(data))
	}
	*m = read
	return nil
}

// A Price is what a model charges for a million tokens. The operator sets it.
type Price struct {
	Input, Output Money
	// Cached is the price of input read from the provider's cache. Zero means Input.
	Cached Money
}

// Of returns the cost of u, rounded up.
func (p Price) Of(u Usage) Money {
	if p.Cached == 0 {
		p.Cached = p.Input
	}
	total := p.Input*Money(u.Input-u.Cached) + p.Cached*Money(u.Cached) + p.Output*Money(u.Output)
	total += p.Input * Money(u.Written) / 4
	return (total + 999_999) / 1_000_000
}

// Usage counts tokens. Input includes Cached and Written, and Output includes reasoning.
type Usage struct {
	Input  int `json:"input,omitzero"`
	Cached int `json:"cached,omitzero"`
	// Written counts the input that was stored in a cache which charges a quarter more for that, as Anthropic's does.
	Written int `json:"written,omitzero"`
	Output  int `json:"output,omitzero"`
	// Cost is filled in by the runtime, from the model's price.
	Cost Money `json:"cost,omitzero"`
}

// Add counts v as well.
func (u *Usage) Add(v Usage) {
	u.Input += v.Input
	u.Cached += v.Cached
	u.Written += v.Written
	u.Output += v.Output
	u.Cost += v.Cost
}

// A Budget caps the prices of confirmed drafts and, apart from those, what models cost.
// A negative PerRun or PerDay forbids every priced action.
type Budget struct {
	// PerRun caps the drafts that one run made. Zero means 1 Unit.
	PerRun Money
	// PerDay caps a user's drafts in any 24 hours. Zero means 5 Units.
	PerDay Money
	// Model caps what the model calls of one turn cost. Zero means 1 Unit.
	Model Money
}
