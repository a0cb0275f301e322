package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// The most bytes that the state shows of each part. A tool reads the rest.
const (
	pantryBytes = 1500
	mealsBytes  = 1200
	listBytes   = 600
	draftBytes  = 1500
)

const (
	shownDrafts = 3
	// shownExpiry is how many days ahead a use-by date is shown.
	shownExpiry = 3
)

// state words the household for a model, in parts that change apart. Labels are in English, and names as the household
// wrote them. A part that cannot be read is said to be so, and the turn goes on. How to change a draft is said only while there is one.
func (a assistant) state(ctx context.Context, drafts []kaopu.Draft) []string {
	shown := list.Map(drafts[max(len(drafts)-shownDrafts, 0):], a.draftState)
	parts := []string{a.pantryState(ctx), a.mealsState(ctx), a.shoppingState(ctx), a.planState(ctx), "Pending drafts: " + cmp.Or(strings.Join(shown, "; "), "none")}
	if slices.ContainsFunc(drafts, func(d kaopu.Draft) bool { return d.Action != a.Meals.SaveAction.Name }) {
		parts = append(parts, "To mend a draft, repeat its whole call with correct: true.")
	}
	return parts
}

var english = wording.Speaker{Lang: kaopu.English}

// some joins the first entries that fit in room bytes, and says which tool has the rest.
func some(entries []string, room int, separator, tool string) string {
	for i, entry := range entries {
		if room -= len(entry) + len(separator); room < 0 {
			return strings.Join(append(entries[:i:i], fmt.Sprintf("and %d more: call %s", len(entries)-i, tool)), separator)
		}
	}
	return strings.Join(entries, separator)
}

func (a assistant) pantryState(ctx context.Context) string {
	lots, status, err := a.Pantry.Lots(ctx)
	switch {
	case err != nil:
		return "Pantry: it could not be read, so what is at home is unknown."
	case status == pantry.NotSetUp:
		return "Pantry: unknown, not set up"
	case len(lots) == 0:
		return "Pantry: empty"
	}
	items := pantry.Items(lots, input.Today(ctx))
	pantry.SortByExpiry(items)
	return "Pantry: " + some(list.Map(items, func(item pantry.Item) string {
		if item.Expires != nil && *item.Expires > input.Today(ctx).AddDays(shownExpiry).String() {
			item.Expires = nil
		}
		return item.Words(english)
	}), pantryBytes, "; ", a.Pantry.ReadTool.Name)
}

func (a assistant) mealsState(ctx context.Context) string {
	from := input.Today(ctx).AddDays(-1)
	listing, err := a.Meals.List(ctx, input.Period{From: from.String()})
	switch {
	case err != nil:
		return "Saved meals: they could not be read."
	case len(listing.Meals) == 0:
		return "Saved meals: none since yesterday"
	}
	lines := list.Map(listing.Meals, func(m meals.Listed) string { return m.Words(english) })
	return "Saved meals:\n- " + some(lines, mealsBytes, "\n- ", a.Meals.ListTool.Name)
}

// shoppingState shows what members added. What the meals need changes with every plan, so a tool reads that.
func (a assistant) shoppingState(ctx context.Context) string {
	items, err := a.Shopping.Added(ctx)
	if err != nil {
		return "Shopping list: it could not be read."
	}
	var added []string
	for _, item := range items {
		if item.Ticked {
			added = append(added, item.Brief()+" (ticked off)")
		} else {
			added = append(added, item.Brief())
		}
	}
	return "Shopping list, besides meals' needs: " + cmp.Or(some(added, listBytes, "; ", a.Shopping.ListTool.Name), "nothing")
}

func (a assistant) planState(ctx context.Context) string {
	hand, err := a.Meals.InHand(ctx)
	if err != nil || len(hand.Meals) == 0 || hand.Saved && !hand.Pending && !hand.NoSave {
		return "Unsaved plan: none"
	}
	lines := list.Map(hand.Meals, func(m meals.Meal) string { return m.Words(english) })
	lines = lines[:min(len(lines), input.MaxDays)]
	if wishes := hand.Wishes.Words(english); len(wishes) > 0 {
		lines = append(lines, "Wishes: "+english.List(wishes))
	}
	if len(hand.Asking) > 0 {
		lines = append(lines, "The user was asked whether it may have "+english.List(hand.Asking)+". Yes: revisePlan with drop. No: with exclude.")
	}
	return "Unsaved plan (revisePlan):\n- " + strings.Join(lines, "\n- ")
}

// draftState shows a draft as the call that made it, so that a correction can repeat it.
func (a assistant) draftState(d kaopu.Draft) string {
	asked := string(pending.Decode[struct {
		Asked kaopu.JSON `json:"asked"`
	}](d.Content).Asked)
	switch {
	case d.Action == a.Meals.SaveAction.Name:
		return "planMeal " + pending.Decode[meals.Plan](d.Content).Date.String()
	case asked == "":
		asked = strings.Join(strings.Fields(d.Summary), " ")
	}
	return d.Action + " " + strings.ToValidUTF8(asked[:min(len(asked), draftBytes)], "")
}
