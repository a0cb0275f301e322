// Package stock works out, exactly, what a pantry covers and what is left to buy.
package stock

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
)

// A Kind is a food, whatever it is called. Kinds compare with ==.
type Kind struct {
	// Food is nil outside the food table, where only the name tells foods apart.
	Food *food.Food
	// name is the name of a food outside the table, or else the variety, such as "skim milk", if one was named.
	name string
}

// KindOf returns the kind that an ingredient or pantry name is about.
func KindOf(name string) Kind {
	if f := food.Identify(name); f != nil {
		return Kind{f, food.Variety(name, f)}
	}
	return Kind{name: strings.ToLower(strings.Join(strings.Fields(name), " "))}
}

var canWords = amount.WordList{"canned", "tinned", "罐头", "罐装"}

// canned reports whether a food's name or its amount says that it is in cans.
func canned(name string, a amount.Amount) bool {
	return a.Unit() == "can" || a.Unit() == "听" || canWords.In(name)
}

// kindIn is [KindOf] for a food in an amount, so that "2 cans of tomatoes" are canned tomatoes.
func kindIn(name string, a amount.Amount) Kind {
	kind := KindOf(name)
	if kind.Food != nil && canned(name, a) {
		if f := food.Lookup("canned " + kind.Food.En); f != nil {
			return Kind{Food: f}
		}
	}
	return kind
}

// Serves reports whether k, in a pantry, will do for a recipe that asks for need.
// Any milk serves for "milk", and plain milk for "skim milk", but whole milk does not.
func (k Kind) Serves(need Kind) bool {
	switch {
	case k.Food == nil || need.Food == nil:
		return k == need
	case k.Food == need.Food:
		return k.name == need.name || k.name == "" || need.name == ""
	}
	return k.Food.Serves(need.Food) && !k.cannedFor(need) && !need.cannedFor(k)
}

// cannedFor reports whether k is sold in cans and other is fresh, so that neither replaces the other.
func (k Kind) cannedFor(other Kind) bool {
	return k.Shelf().Aisle == food.Cans && other.Shelf().Aisle == food.Produce
}

// Assumed reports whether every home is taken to have k: water, salt and oil.
func (k Kind) Assumed() bool {
	return k.Food != nil && (k.Food.AtHome || plainOil().Serves(k.Food))
}

var plainOil = sync.OnceValue(func() *food.Food { return food.Lookup("oil") })

var cookedRice = sync.OnceValue(func() *food.Food { return food.Lookup("cooked rice") })

// per returns how much of k makes one part of a need that it serves. Rice swells to 2.5 times its weight when cooked.
func (k Kind) per(need Kind) *big.Rat {
	switch have, want := k.Food.Is(cookedRice()), need.Food.Is(cookedRice()); {
	case want && !have:
		return big.NewRat(2, 5)
	case have && !want:
		return big.NewRat(5, 2)
	}
	return big.NewRat(1, 1)
}

// String names the kind in the same way for every language.
func (k Kind) String() string {
	if k.Food == nil || k.name != "" {
		return k.name
	}
	return k.Food.En
}

// Category is empty outside the food table.
func (k Kind) Category() food.Category {
	if k.Food == nil {
		return ""
	}
	return k.Food.Category
}

// Seasoning reports whether k is used by the spoonful, so that what a recipe needs says nothing of how much to buy.
func (k Kind) Seasoning() bool { return k.Shelf().Sold == food.ByJar }

// Shelf says where and how k is sold.
func (k Kind) Shelf() *food.Shelf {
	if k.Food == nil {
		return food.ShelfOf(k.name)
	}
	return k.Food.Shelf()
}

// A Lot is some of one food, in one place, with one expiry date.
type Lot struct {
	ID     string        `json:"id,omitempty"`
	Food   string        `json:"food"`
	Amount amount.Amount `json:"amount,omitzero"`
	Place  string        `json:"place,omitempty"`
	// Expires is the last day on which the lot counts.
	Expires civil.Date `json:"expires,omitzero"`
}

// Expired reports whether the lot no longer counts on a day.
func (l Lot) Expired(day civil.Date) bool { return !l.Expires.IsZero() && l.Expires.Before(day) }

// Gone reports whether the lot is known to be used up.
func (l Lot) Gone() bool { return l.Amount.Known() && !l.Amount.Positive() }

// A Need is what a meal takes of one food.
type Need struct {
	Food   string        `json:"food"`
	Amount amount.Amount `json:"amount,omitzero"`
	// Also is the same quantity in another unit, if the recipe gives one.
	Also amount.Amount `json:"also,omitzero"`
	// Heads is the number of people, for meat or fish of which the recipe gives no amount.
	Heads int `json:"heads,omitzero"`
}

// A Use is a need, and how far the pantry covers it.
type Use struct {
	Need
	// Home is the part that the pantry covers, in the need's unit.
	Home amount.Amount `json:"home,omitzero"`
	// Check reports that the rest may be at home too, in an amount that cannot be compared.
	Check bool `json:"check,omitzero"`
	// From is the pantry's own name for the food that covers it.
	From string `json:"-"`
}

// Short returns what the pantry does not cover, and whether there is any. The amount is unknown if the need's is.
func (u Use) Short() (amount.Amount, bool) {
	short, ok := u.Amount.Sub(u.Home, nil)
	if !ok {
		return u.Amount.Most(), true
	}
	return short, short.Positive()
}

// Worse reports whether the pantry covers less of a need than it did before.
func (u Use) Worse(before Use) bool {
	if _, short := u.Short(); !short {
		return false
	}
	order, ok := u.Home.Cmp(before.Home, nil)
	return before.Home.Positive() && (!ok || order < 0) || before.Check && !u.Check
}

// A Ledger hands out a pantry's lots, those that expire first before the others.
type Ledger struct {
	lots  []Lot
	kinds []Kind
	// served holds the results of serving.
	served map[Kind][]int
}

// NewLedger returns a ledger over a copy of lots.
func NewLedger(lots []Lot) *Ledger {
	l := &Ledger{lots: slices.Clone(lots)}
	slices.SortStableFunc(l.lots, func(a, b Lot) int {
		if a.Expires.IsZero() || b.Expires.IsZero() {
			return b.Expires.Compare(a.Expires)
		}
		return a.Expires.Compare(b.Expires)
	})
	for _, lot := range l.lots {
		l.kinds = append(l.kinds, kindIn(lot.Food, lot.Amount))
	}
	return l
}

// Clone returns a ledger to try needs on.
func (l *Ledger) Clone() *Ledger { return &Ledger{lots: slices.Clone(l.lots), kinds: l.kinds} }

// Lots returns every lot with what is left of it, in the order of their use.
func (l *Ledger) Lots() []Lot { return slices.Clone(l.lots) }

func (l *Ledger) usable(i int, day civil.Date) bool {
	return !l.lots[i].Expired(day) && !l.lots[i].Gone()
}

// serving returns the places of the lots whose food can meet a need. The food itself comes before others that would do for
// it, which another need may ask for by name.
func (l *Ledger) serving(need Kind) []int {
	if places, ok := l.served[need]; ok {
		return places
	}
	var same, others []int
	for i, kind := range l.kinds {
		if kind == need {
			same = append(same, i)
		} else if kind.Serves(need) {
			others = append(others, i)
		}
	}
	if l.served == nil {
		l.served = map[Kind][]int{}
	}
	l.served[need] = append(same, others...)
	return l.served[need]
}

// First returns the first lot to expire of those that can meet a need for kind.
func (l *Ledger) First(kind Kind, day civil.Date) (Lot, bool) {
	for i := range l.lots {
		if l.kinds[i].Serves(kind) && l.usable(i, day) {
			return l.lots[i], true
		}
	}
	return Lot{}, false
}

// Take covers as much of a need as it can from the lots that still count on a day. A range counts as its top.
func (l *Ledger) Take(need Need, day civil.Date) Use {
	kind, whole := kindIn(need.Food, need.Amount), big.NewRat(1, 1)
	onlyCans := canned(need.Food, need.Amount) && kind.Shelf().Aisle == food.Produce
	open := big.NewRat(1, 1)
	use := Use{Need: need}
	for _, i := range l.serving(kind) {
		if open.Sign() == 0 {
			break
		}
		if !l.usable(i, day) || onlyCans && !canned(l.lots[i].Food, l.lots[i].Amount) {
			continue
		}
		lot := &l.lots[i]
		wanted, ok := need.in(lot.Amount.Unit(), l.kinds[i], kind)
		if !ok || !lot.Amount.Known() || !need.Amount.Known() {
			use.Check = true
			continue
		}
		wanted = wanted.Mul(l.kinds[i].per(kind))
		share := new(big.Rat).Quo(lot.Amount.Rat(), wanted.Rat())
		if share.Cmp(open) > 0 {
			share.Set(open)
		}
		lot.Amount, _ = lot.Amount.Sub(wanted.Mul(share), nil)
		open.Sub(open, share)
		use.From = cmp.Or(use.From, lot.Food)
	}
	if open.Cmp(whole) < 0 {
		use.Home = need.Amount.Most().Mul(whole.Sub(whole, open))
	}
	use.Check = use.Check && open.Sign() > 0
	return use
}

// TakeAll takes each need in turn.
func (l *Ledger) TakeAll(needs []Need, day civil.Date) []Use {
	uses := make([]Use, len(needs))
	for i, need := range needs {
		uses[i] = l.Take(need, day)
	}
	return uses
}
