package kaopu

import (
	"github.com/kaopu-go/kaopu/core"
)

// Money is an exact amount, in millionths of whichever currency the operator's prices
// are in. In JSON it is a decimal number of whole units.
type Money = core.Money

// Unit is one dollar, yuan or euro.
const Unit = core.Unit

// ParseMoney reads a price or a budget: a decimal such as "0.25", from 0 to a billion.
func ParseMoney(s string) (Money, error) { return core.ParseMoney(s) }

// A Budget caps the prices of confirmed drafts, PerRun and PerDay. See [core.Budget].
type Budget = core.Budget
