package kitchen

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/claims"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

func (k *Kitchen) defineClaims() {
	k.saved = &kaopu.Claim{Name: kaopu.Saved.Name, Made: claims.Saved, Backs: k.backsSaved}
	k.atHome = []*kaopu.Claim{
		{Name: claims.Pantry.Name, Made: claims.Pantry.Made, Instead: claims.Pantry.Instead, Backs: backsPantry},
		{Name: "stock", Made: claims.Pantry.Made, Instead: messages()["claim.stock"], Backs: k.backsStock, When: hasReadStock},
	}
	k.listing = &kaopu.Claim{Name: "listing", Made: isFoodEntry, Instead: messages()["claim.listing"],
		When: func(ctx context.Context) bool { return agendaOf.Get(ctx).LooksUp }}
	k.atHome = append(k.atHome, k.listing)
}

// hasReadStock reports whether a call of this turn has read the pantry. Until then the first claim withholds all.
func hasReadStock(ctx context.Context) bool {
	return slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(c kaopu.Call) bool {
		return backsPantry(ctx, "", kaopu.Evidence{Output: c.Output})
	})
}

// isFoodEntry reports whether a line names a food without being a sentence, as an entry of a list or a table does.
func isFoodEntry(line string) bool {
	line = strings.TrimSpace(line)
	last, _ := utf8.DecodeLastRuneInString(line)
	return utf8.RuneCountInString(line) <= 60 && !strings.ContainsRune(".!?:。！？：", last) && len(food.Scan(line)) > 0
}

// backsPantry accepts only a read of a pantry that has been filled.
func backsPantry(_ context.Context, _ string, e kaopu.Evidence) bool {
	return decoded[struct {
		Status PantryStatus `json:"pantry"`
	}](e.Output).Status == PantryRead
}

// backsStock checks that each food said to be at home is in the pantry.
func (k *Kitchen) backsStock(ctx context.Context, sentence string, _ kaopu.Evidence) bool {
	lots, _, err := k.lots(ctx)
	return err == nil && !slices.ContainsFunc(request.SaidToBeAtHome(sentence), func(f *food.Food) bool {
		return !(stock.Kind{Food: f}).Assumed() && f.Category != food.Group && !slices.ContainsFunc(lots, func(lot stock.Lot) bool {
			return food.Exclude(f.En).In(food.ContentsOf(lot.Food)) == food.Contains || f.Is(stock.KindOf(lot.Food).Food)
		})
	})
}

// backsSaved lets a receipt, or a listing of the plan, back only a sentence about its own meals.
func (k *Kitchen) backsSaved(ctx context.Context, sentence string, e kaopu.Evidence) bool {
	said := request.Parse(sentence, kaopu.CallerOf(ctx).Now())
	var days []civil.Date
	for _, m := range civil.FindDates(sentence, today(ctx)) {
		days = append(days, m.From)
	}
	book, err := k.book(ctx)
	if err != nil {
		return false
	}
	var titles []string
	for _, d := range book.Dishes() {
		if title := d.TitleIn(voiceOf(ctx).lang()); d.Course.Dinner() && len(title) > 8 && strings.Contains(strings.ToLower(sentence), strings.ToLower(title)) {
			titles = append(titles, strings.ToLower(title))
		}
	}
	changing := agendaOf.Get(ctx).Changes
	meals, aboutMeals := k.mealsShownBy(ctx, e)
	if !aboutMeals {
		return !changing && len(titles) == 0 && said.Meal == "" && (len(days) == 0 || e.Name == k.updatePantry.Name) && !request.SpeaksOfPlan(sentence)
	}
	// A meal that is being changed is not saved as the user now wants it.
	pending, err := pendingPlans(ctx)
	inHand := remembered.Get(ctx).current()
	if err != nil || len(days) == 0 && (changing || len(pending) > 0 || inHand.NoSave) {
		return false
	}
	meals = slices.DeleteFunc(meals, func(m Meal) bool {
		return said.Meal != "" && string(said.Meal) != m.Mealtime || said.Servings > 0 && said.Servings != m.Servings ||
			len(days) > 0 && !slices.Contains(days, m.Date) ||
			changing && (!agendaOf.Get(ctx).Plans || inHand.covers([]civil.Date{m.Date}, m.Mealtime)) ||
			slices.ContainsFunc(pending, func(p pendingPlan) bool { return slices.Contains(p.slots(), m.Slot) })
	})
	served := strings.ToLower(strings.Join(mapped(meals, func(m Meal) string { return voiceOf(ctx).titles(m.Dishes) }), "\n"))
	return len(meals) > 0 &&
		!slices.ContainsFunc(titles, func(title string) bool { return !strings.Contains(served, title) }) &&
		!slices.ContainsFunc(days, func(day civil.Date) bool {
			return !slices.ContainsFunc(meals, func(m Meal) bool { return m.Date == day })
		})
}

// mealsShownBy returns the meals that evidence is about, and false for evidence of something else.
func (k *Kitchen) mealsShownBy(ctx context.Context, e kaopu.Evidence) ([]Meal, bool) {
	if e.Draft == nil {
		return decoded[Meals](e.Output).Meals, true
	}
	switch content := e.Draft.Content; e.Name {
	case k.saveMeal.Name:
		// Someone may have moved, replaced or cancelled it since.
		plan := decoded[Plan](content)
		saved, _ := k.meals(ctx, plan.Date, lastDay)
		saved = slices.DeleteFunc(saved, func(m savedMeal) bool { return m.Task != plan.Task })
		return mapped(saved, func(m savedMeal) Meal { return m.Meal }), true
	case k.moveMeal.Name:
		move := decoded[Move](content)
		moved := move.Meal
		moved.Slot = move.To
		return []Meal{move.Meal, moved}, true
	case k.cancelMeal.Name:
		return mapped(decoded[Cancellation](content).Meals, func(m SeenMeal) Meal { return m.Meal }), true
	case k.markCooked.Name:
		return []Meal{decoded[Cooking](content).Meal}, true
	}
	return nil, false
}
