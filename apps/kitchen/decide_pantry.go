package kitchen

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// itemsSaid returns the items of a sentence as changes. If it names none, the user is asked.
func (r *reading) itemsSaid(op string) (changes []PantryChange) {
	for _, item := range r.request.Items {
		for _, line := range amount.ParseList(item.Text) {
			changes = append(changes, PantryChange{
				Op: op, Food: line.Name, Amount: line.Amount.Least().String(), Expires: item.Expires.String(), Place: item.Place,
			})
		}
	}
	if len(changes) == 0 {
		r.Reply, r.Gap = r.say("ask.items"), kaopu.GapNeedsAnswer
	}
	return changes
}

func (r *reading) draftChanges(changes []PantryChange) {
	if len(changes) > 0 {
		call(r, r.updatePantry.Name, PantryRequest{changes})
	}
}

// bought takes foods that are only named, and are on the shopping list, in the list's amounts.
func (r *reading) bought(ctx context.Context) error {
	changes := r.itemsSaid("add")
	if len(changes) == 0 || slices.ContainsFunc(changes, func(c PantryChange) bool { return c != PantryChange{Op: c.Op, Food: c.Food} }) {
		r.draftChanges(changes)
		return nil
	}
	_, lines, err := r.shopping(ctx, Period{})
	foods := mapped(changes, func(c PantryChange) string { return c.Food })
	if slices.ContainsFunc(foods, func(name string) bool { return lineOf(lines, name) < 0 }) {
		r.draftChanges(changes)
	} else {
		call(r, r.tickShopping.Name, TickRequest{Foods: foods, ToPantry: true})
	}
	return err
}

func (r *reading) toBuy() {
	if r.itemsSaid("add") != nil {
		var items []string
		for _, item := range r.request.Items {
			items = append(items, amount.SplitList(item.Text)...)
		}
		call(r, r.addShopping.Name, ExtrasRequest{items})
	}
}

func (r *reading) discardExpired(ctx context.Context) {
	lots, _, err := r.lots(ctx)
	if r.Reply = r.say("pantry.noneExpired"); err != nil {
		r.Reply, r.Gap = r.say("pantry.unavailable"), kaopu.GapUnavailable
	}
	lots = slices.DeleteFunc(lots, func(lot stock.Lot) bool { return !lot.Expired(today(ctx)) })
	r.draftChanges(mapped(lots[:min(len(lots), maxList)], func(lot stock.Lot) PantryChange {
		return PantryChange{Op: "use", Food: lot.Food, ID: lot.ID}
	}))
}

// cookWith answers "what can I make?" from the pantry, or by a search if it names foods that the pantry does not know of.
func (r *reading) cookWith(ctx context.Context) {
	q := r.request
	lots, _, err := r.lots(ctx)
	ledger := stock.NewLedger(lots)
	if err == nil && slices.ContainsFunc(q.Wants, func(name string) bool {
		_, atHome := ledger.First(stock.KindOf(name), today(ctx))
		return !atHome
	}) {
		call(r, r.searchRecipes.Name, RecipeQuery{Query: strings.Join(q.Wants, " ")})
		return
	}
	call(r, r.cookNow.Name, CookNowRequest{Servings: q.Servings, Want: q.Wants, MaxMinutes: q.MaxMinutes})
}
