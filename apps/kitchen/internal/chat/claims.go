package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/claims"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// claims withholds what a model says of the household's data unless the data bears it out. A model sees that data
// without calling anything, so each sentence is compared with the data itself.
func (a assistant) claims() []*kaopu.Claim {
	return []*kaopu.Claim{
		{Name: kaopu.Saved.Name, Made: claims.Saved, Backs: a.backsSaved},
		{Name: claims.Pantry.Name, Made: claims.Pantry.Made, Instead: claims.Pantry.Instead, When: a.pantryIsUnknown, Backs: func(context.Context, string, kaopu.Evidence) bool { return false }},
		{Name: "stock", Made: claims.Pantry.Made, Instead: wording.Phrases.Text("claim.stock"), Backs: a.backsStock},
	}
}

func (a assistant) pantryIsUnknown(ctx context.Context) bool {
	_, status, _ := a.Pantry.Lots(ctx)
	return status != pantry.Read
}

// backsStock leaves a pantry that is unknown to the other claim.
func (a assistant) backsStock(ctx context.Context, sentence string, _ kaopu.Evidence) bool {
	lots, status, _ := a.Pantry.Lots(ctx)
	if status != pantry.Read {
		return true
	}
	said := claims.StockIn(sentence)
	missing := func(f *food.Food) bool {
		return !(stock.Kind{Food: f}).Assumed() && f.Category != food.Group && !slices.ContainsFunc(lots, func(lot stock.Lot) bool {
			return food.Exclude(f.En).In(food.ContentsOf(lot.Food)) == food.Contains || f.Is(stock.KindOf(lot.Food).Food)
		})
	}
	there := func(f *food.Food) bool {
		return slices.ContainsFunc(lots, func(lot stock.Lot) bool {
			return food.Identity(lot.Food) == food.Identity(f.En) && !lot.Expired(input.Today(ctx))
		})
	}
	return (!said.Empty || len(lots) == 0) && !slices.ContainsFunc(said.Held, missing) && !slices.ContainsFunc(said.Lacked, there)
}

func daysIn(ctx context.Context, sentence string) []civil.Mention {
	return civil.FindDates(sentence, input.Today(ctx))
}

// backsSaved accepts a report of a change only from its receipt, in answer to a question. A statement of how things
// stand must agree with the plan, the list or the pantry.
func (a assistant) backsSaved(ctx context.Context, sentence string, e kaopu.Evidence) bool {
	said, question := claims.ReportIn(sentence), kaopu.TurnOf(ctx).Question()
	titles, err := a.titlesIn(ctx, sentence)
	if err != nil {
		return false
	}
	days := daysIn(ctx, sentence)
	ofMeals := said.OfPlan || len(titles)+len(days) > 0
	receipt := e.Draft != nil && claims.IsQuestion(question)
	switch {
	case receipt && said.Alters:
		return e.Name != a.Meals.SaveAction.Name && tellsOf(*e.Draft, sentence, days)
	case said.Alters, said.Acts && !receipt && (!claims.IsQuestion(question) || !ofMeals):
		return false
	case receipt && e.Name != a.Meals.SaveAction.Name && tellsOf(*e.Draft, sentence, days) && (!said.OfPlan || e.Name == a.Meals.ChangeAction.Name):
		return true
	case ofMeals && len(days) == 0:
		days = daysIn(ctx, question)
	case !ofMeals && len(food.ScanGoods(sentence)) > 0:
		return a.isListed(ctx, sentence)
	}
	// A sentence that names no meal is about the last thing done, so that must be saved.
	if len(days)+len(titles) == 0 && e.Draft == nil && (said.Acts || !said.OfPlan) {
		return false
	}
	return (ofMeals || receipt) && a.isPlanned(ctx, days, titles, said)
}

// tellsOf reports whether a draft names each day and food that a sentence does.
func tellsOf(d kaopu.Draft, sentence string, days []civil.Mention) bool {
	contents := food.ContentsOf(d.Summary)
	return !slices.ContainsFunc(days, func(m civil.Mention) bool { return !strings.Contains(d.Summary, m.From.String()) }) &&
		!slices.ContainsFunc(food.Scan(sentence), func(m food.Match) bool { return food.Exclude(m.Food.En).In(contents) != food.Contains })
}

// titlesIn returns the titles of the dinner dishes that a sentence names, folded.
func (a assistant) titlesIn(ctx context.Context, sentence string) (titles []string, _ error) {
	const shortest = 9 // bytes; a shorter title is too often an ordinary word
	book, err := a.Recipes.Book(ctx)
	if err != nil {
		return nil, err
	}
	sentence = strings.ToLower(sentence)
	for _, d := range book.Dishes() {
		if title := strings.ToLower(d.TitleIn(wording.For(ctx).Lang)); d.Course.Dinner() && len(title) >= shortest && strings.Contains(sentence, title) {
			titles = append(titles, title)
		}
	}
	return titles, nil
}

// isPlanned reports whether saved meals are on each of some days, with those dishes and that head count. While a draft
// is pending, only a sentence that names saved dishes is clearly not about the draft.
func (a assistant) isPlanned(ctx context.Context, days []civil.Mention, titles []string, said claims.Report) bool {
	saved, err := a.Meals.Between(ctx, input.Today(ctx).AddDays(-input.MaxDays), input.LastDay)
	drafts, draftsErr := pending.All(ctx)
	hand, handErr := a.Meals.InHand(ctx)
	if err != nil || draftsErr != nil || handErr != nil {
		return false
	}
	within := func(day civil.Date, m civil.Mention) bool { return !day.Before(m.From) && !day.After(m.To) }
	saved = list.Filter(saved, func(s meals.Saved) bool {
		return (said.Servings == 0 || said.Servings == s.Servings) &&
			(len(days) == 0 || slices.ContainsFunc(days, func(m civil.Mention) bool { return within(s.Date, m) }))
	})
	if len(titles) == 0 {
		if len(days) == 0 && (len(drafts) > 0 || len(hand.Meals) > 0 && !hand.Saved) {
			return false
		}
		saved = list.Filter(saved, func(s meals.Saved) bool {
			return !slices.ContainsFunc(drafts, func(d kaopu.Draft) bool { return strings.Contains(d.Summary, s.Date.String()) })
		})
	}
	book, err := a.Recipes.Book(ctx)
	if err != nil {
		return false
	}
	var served strings.Builder
	for _, s := range saved {
		for _, dish := range s.Dishes {
			if served.WriteString(dish.Title + "\n"); book.Dish(dish.ID) != nil {
				served.WriteString(book.Dish(dish.ID).TitleIn(wording.For(ctx).Lang) + "\n")
			}
		}
	}
	return len(saved) > 0 &&
		!slices.ContainsFunc(titles, func(title string) bool { return !strings.Contains(strings.ToLower(served.String()), title) }) &&
		!slices.ContainsFunc(days, func(m civil.Mention) bool {
			return !slices.ContainsFunc(saved, func(s meals.Saved) bool { return within(s.Date, m) })
		})
}

// isListed reports whether each thing that a sentence names is on the shopping list.
func (a assistant) isListed(ctx context.Context, sentence string) bool {
	l, err := a.Shopping.List(ctx, input.Period{})
	return err == nil && !slices.ContainsFunc(food.ScanGoods(sentence), func(m food.Match) bool {
		return !slices.ContainsFunc(l.Items, func(item shopping.Item) bool { return food.Identify(item.Food).Is(m.Food) })
	})
}
