package chat

import (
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
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// The most that the state shows. A tool reads the rest.
const (
	shownLots   = 60
	shownMeals  = 21
	shownItems  = 40
	shownDrafts = 3
	// shownBytes bounds the input of a pending draft.
	shownBytes = 1500
)

// state words the household for a model. Labels are in English, and names as the household wrote them. A part that
// cannot be read is said to be so, and the turn goes on.
func (a assistant) state(ctx context.Context, drafts []kaopu.Draft) string {
	lines := []string{a.pantryState(ctx), a.mealsState(ctx), a.shoppingState(ctx), a.planState(ctx)}
	for _, d := range drafts[max(len(drafts)-shownDrafts, 0):] {
		lines = append(lines, a.draftState(d))
	}
	if len(drafts) == 0 {
		lines = append(lines, "Pending drafts: none.")
	}
	return strings.Join(list.Filter(lines, func(line string) bool { return line != "" }), "\n")
}

var english = wording.Speaker{Lang: kaopu.English}

// some joins the first entries, and says which tool has the rest.
func some(entries []string, most int, separator, tool string) string {
	if len(entries) > most {
		entries = append(entries[:most:most], fmt.Sprintf("and %d more: call %s", len(entries)-most, tool))
	}
	return strings.Join(entries, separator)
}

func (a assistant) pantryState(ctx context.Context) string {
	contents, err := a.Pantry.Read(ctx, pantry.Query{})
	switch {
	case err != nil:
		return "Pantry: it could not be read, so what is at home is unknown."
	case contents.Status == pantry.NotSetUp:
		return "Pantry: not set up yet, so what is at home is unknown."
	case len(contents.Items) == 0:
		return "Pantry: empty."
	}
	pantry.SortByExpiry(contents.Items)
	return "Pantry: " + some(list.Map(contents.Items, func(item pantry.Item) string {
		item.Reserved = ""
		return item.Words(english)
	}), shownLots, "; ", a.Pantry.ReadTool.Name)
}

func (a assistant) mealsState(ctx context.Context) string {
	from := input.Today(ctx).AddDays(-1)
	listing, err := a.Meals.List(ctx, input.Period{From: from.String()})
	switch {
	case err != nil:
		return "Saved meals: they could not be read."
	case len(listing.Meals) == 0:
		return "Saved meals: none since yesterday."
	}
	lines := list.Map(listing.Meals, func(m meals.Listed) string { return m.Words(english) })
	return "Saved meals:\n- " + some(lines, shownMeals, "\n- ", a.Meals.ListTool.Name)
}

func (a assistant) shoppingState(ctx context.Context) string {
	l, err := a.Shopping.List(ctx, input.Period{})
	switch {
	case err != nil:
		return "Shopping list: it could not be read."
	case len(l.Items) == 0:
		return "Shopping list: empty."
	}
	// What members added comes first, since that is what they speak of.
	items := slices.Concat(list.Filter(l.Items, func(i shopping.Item) bool { return i.ByHand }), list.Filter(l.Items, func(i shopping.Item) bool { return !i.ByHand }))
	return "Shopping list: " + some(list.Map(items, func(item shopping.Item) string {
		switch {
		case item.Ticked:
			return item.Brief() + " (ticked off)"
		case item.Check:
			return item.Brief() + " (check at home)"
		}
		return item.Brief()
	}), shownItems, "; ", a.Shopping.ListTool.Name)
}

func (a assistant) planState(ctx context.Context) string {
	hand, err := a.Meals.InHand(ctx)
	if err != nil || len(hand.Meals) == 0 || hand.Saved && !hand.Pending && !hand.NoSave {
		return ""
	}
	heading := "Plan in hand (not saved, no draft):"
	if hand.Pending {
		heading = "Plan in hand (a pending draft, not saved):"
	}
	lines := list.Map(hand.Meals, func(m meals.Meal) string { return m.Words(english) })
	lines = append(lines[:min(len(lines), shownMeals)], english.Naming("plan.wishes", hand.Wishes.Words(english)))
	if len(hand.Asking) > 0 {
		lines = append(lines, "The user was asked whether it may have "+english.List(hand.Asking)+". Yes: revise with drop. No: revise with exclude.")
	}
	return heading + "\n- " + strings.Join(list.Filter(lines, func(line string) bool { return line != "" }), "\n- ")
}

// draftState shows a draft as the call that made it, so that a correction can repeat it.
func (a assistant) draftState(d kaopu.Draft) string {
	asked := string(pending.Decode[struct {
		Asked kaopu.JSON `json:"asked"`
	}](d.Content).Asked)
	switch {
	case d.Action == a.Meals.SaveAction.Name:
		return "Pending draft: planMeal from " + pending.Decode[meals.Plan](d.Content).Slot.Words(english)
	case asked == "":
		asked = strings.Join(strings.Fields(d.Summary), " ")
	}
	return "Pending draft: " + d.Action + " " + strings.ToValidUTF8(asked[:min(len(asked), shownBytes)], "")
}
