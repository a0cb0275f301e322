package kaopu

import (
	"math"
	"strconv"
)

// Money is an amount in millionths of whichever currency the operator's prices
// are in. In JSON it is a decimal number of whole units.
type Money int64

// Unit is one dollar, yuan or euro.
const Unit Money = 1_000_000

// ParseMoney reads a decimal amount such as "0.25".
func ParseMoney(s string) (Money, error) {
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || !(f >= 0 && f <= 1e9) {
		return 0, Errorf(Invalid, "%q is not an amount of money: write a number such as 0.25", s)
	}
	return Money(math.Round(f * float64(Unit))), nil
}

func (m Money) String() string { return strconv.FormatFloat(float64(m)/float64(Unit), 'f', -1, 64) }

// MarshalJSON writes m in whole units.
func (m Money) MarshalJSON() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalJSON reads a number of whole units.
func (m *Money) UnmarshalJSON(data []byte) (err error) {
	*m, err = ParseMoney(string(data))
	return err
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
	return (total + 999_999) / 1_000_000
}

// Usage counts tokens. Input includes Cached, and Output includes reasoning.
type Usage struct {
	Input  int `json:"input,omitzero"`
	Cached int `json:"cached,omitzero"`
	Output int `json:"output,omitzero"`
	// Cost is filled in by the runtime, from the model's price.
	Cost Money `json:"cost,omitzero"`
}

func (u *Usage) add(v Usage) {
	u.Input += v.Input
	u.Cached += v.Cached
	u.Output += v.Output
	u.Cost += v.Cost
}

// A Budget caps the prices of confirmed drafts. A negative amount forbids
// every priced action.
type Budget struct {
	// PerRun caps the drafts that one run made. Zero means 1 Unit.
	PerRun Money
	// PerDay caps a user's drafts in any 24 hours. Zero means 5 Units.
	PerDay Money
}
