package shopping

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

func (s *Shopping) commit(ctx context.Context, tx kaopu.Tx, u Update) (Update, error) {
	today := input.Today(ctx)
	st, err := s.read(ctx, u.Period)
	if err != nil {
		return u, err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM kitchen_extras WHERE tenant = $tenant AND last_day < $1`, today.String()); err != nil {
		return u, err
	}
	for _, key := range st.lapsed {
		if err := deleteTick(ctx, tx, key); err != nil {
			return u, err
		}
	}
	if err := forgetUnlisted(ctx, tx, st.unused); err != nil {
		return u, err
	}
	if u.Units != "" {
		if err := pantry.SetUnits(ctx, tx, u.Units); err != nil {
			return u, err
		}
	}
	lines := st.lines()
	added := list.Map(u.Items, func(lot stock.Lot) extra { return extra{Lot: lot, until: input.LastDay} })
	// A food's ticked line goes first, so that a tick made from its open line is not taken for it.
	for _, ticked := range []bool{true, false} {
		for _, m := range u.Marks {
			if l, ok := withVersion(lines, m.Version); ok && l.Ticked == ticked {
				if err := l.apply(ctx, tx, m.Op, today, added); err != nil {
					return u, err
				}
			}
		}
	}
	if err := s.addExtras(ctx, tx, added); err != nil {
		return u, err
	}
	u.Asked, u.Corrects = Request{}, ""
	return u, s.pantry.Apply(ctx, tx, pantry.Update{Add: u.Stock})
}

// apply writes what an operation does to a line's extras and tick. If it removes a line of the meals, it marks
// as edited those of added that take its place.
func (l line) apply(ctx context.Context, tx kaopu.Tx, op string, today civil.Date, added []extra) error {
	e := l.entry
	mealIDs := list.Map(e.takers, func(n mealNeed) string { return n.meal })
	next := tick{key: e.key, name: l.Food, amounts: l.amounts, until: cmp.Or(e.lastMeal, today), meals: mealIDs}
	for _, x := range list.Filter(e.extras, func(x extra) bool { return x.ticked() == l.Ticked }) {
		var err error
		switch op {
		case mark:
			err = putExtra(ctx, tx, extra{x.Lot, next.until, x.edited})
		case unmark:
			err = putExtra(ctx, tx, extra{x.Lot, input.LastDay, x.edited})
		default:
			err = deleteExtra(ctx, tx, x.ID)
		}
		if err != nil {
			return err
		}
	}
	if l.Ticked {
		e.tick = nil
	}
	switch {
	case op == remove && e.covers(e.writeOver(added)):
		// The needs stay on the list, and show again once they outgrow the edit.
	case op == remove:
		if err := unlist(ctx, tx, e.takers); err != nil {
			return err
		}
	case op == mark && e.ticked():
		next.amounts, next.meals = sum(e.tick.amounts, l.amounts...), slices.Concat(e.tick.meals, mealIDs)
		e.tick = &next
	case op == mark:
		e.tick = &next
	case op == bought && e.needed != nil && !e.ticked():
		if e.tick != nil {
			next.amounts = sum(e.tick.amounts, l.amounts...)
		}
		next.atHome, e.tick = true, &next
	}
	if err := deleteTick(ctx, tx, e.key); err != nil || e.tick == nil {
		return err
	}
	e.tick.meals = slices.Compact(slices.Sorted(slices.Values(e.tick.meals)))
	return putTick(ctx, tx, *e.tick)
}

// writeOver marks and returns those of added that stand for what the meals need of the entry's food.
func (e *entry) writeOver(added []extra) (edits []extra) {
	for i, x := range added {
		if keyOf(x.Food) == e.key && (e.needed != nil || e.edited()) {
			added[i].edited = true
			edits = append(edits, added[i])
		}
	}
	return edits
}

func (s *Shopping) addExtras(ctx context.Context, tx kaopu.Tx, added []extra) error {
	if len(added) == 0 {
		return nil
	}
	listed, err := s.extras(ctx)
	if err != nil {
		return err
	}
	if open := len(listed) - len(list.Filter(listed, extra.ticked)); open+len(added) > input.MaxList {
		return wording.For(ctx).Refuse(kaopu.Invalid, "shopping.full", input.MaxList)
	}
	for _, x := range added {
		if err := putExtra(ctx, tx, x); err != nil {
			return err
		}
	}
	return nil
}
