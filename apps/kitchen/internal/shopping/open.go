package shopping

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// open returns what is still to be bought of a food: the larger of what the meals lack and what a member wrote over
// that, and the other extras not ticked off.
func (e *entry) open(units amount.System) (open stock.Line, ok bool) {
	open.Kind = e.kind
	extras := list.Filter(e.extras, func(x extra) bool { return !x.ticked() })
	if short, lacking := e.short(); lacking && !e.covers(list.Filter(extras, func(x extra) bool { return x.edited })) {
		open, ok = purchase(short, units), true
		extras = list.Filter(extras, func(x extra) bool {
			// An edit that cannot be compared with the need stays beside it.
			return !x.edited || !slices.ContainsFunc(short.Amounts, func(a amount.Amount) bool { _, ok := e.kind.Estimate(x.Amount, a.Unit()); return ok })
		})
	}
	open.Amounts = sum(open.Amounts, amountsOf(extras)...)
	return open, ok || len(extras) > 0
}

// short returns what the meals need beyond the tick, and whether there is any.
func (e *entry) short() (short stock.Line, ok bool) {
	switch {
	case e.needed == nil:
		return short, false
	case e.tick == nil:
		return *e.needed, true
	case e.tick.atHome && !e.needed.Check:
		return *e.needed, true
	case len(e.tick.amounts) == 0 || e.kind.Seasoning():
		return short, false
	}
	forOthers := slices.Concat(e.eaten, amountsOf(list.Filter(e.extras, func(x extra) bool { return x.ticked() && !x.edited })))
	short = stock.Line{Kind: e.kind, Amounts: e.kind.Less(e.needed.Amounts, e.kind.Less(e.tick.amounts, forOthers...)...)}
	if e.tick.atHome && len(short.Amounts) > 0 {
		return *e.needed, true
	}
	return short, len(short.Amounts) > 0
}

// ticked reports whether the food has a ticked line.
func (e *entry) ticked() bool { return e.tick != nil && !e.tick.atHome }

// covers reports whether there are edits, and they come to all that the meals lack.
func (e *entry) covers(edits []extra) bool {
	short, _ := e.short()
	return len(edits) > 0 && len(e.kind.Less(short.Amounts, amountsOf(edits)...)) == 0
}

func (e *entry) edited() bool {
	return slices.ContainsFunc(e.extras, func(x extra) bool { return x.edited })
}

// asTyped reports whether the amounts of a line are just those that members typed.
func (e *entry) asTyped(amounts []amount.Amount, ticked bool) bool {
	own := list.Filter(e.extras, func(x extra) bool { return x.ticked() == ticked })
	return len(own) > 0 && joinAmounts(sum(nil, amountsOf(own)...)) == joinAmounts(amounts)
}

func amountsOf(extras []extra) []amount.Amount {
	return list.Map(extras, func(x extra) amount.Amount { return x.Amount })
}
