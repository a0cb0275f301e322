// Package offline is the dinner assistant's rule-based model. It fills the same tool inputs as a language model does.
//
// Package mention marks the days, people, foods and amounts of a message, which is then read twice. Package intent
// splits it into clauses and gives each a kind, from the sentences in the folder examples. Fitted models give it a sense:
// an act, and a role for each mention. A draft is made if the two agree or the sense is sure. Otherwise nothing changes, and the answer says which words were not understood and offers
// the nearest commands.
package offline

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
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

// MaxMessage is the longest message that is read, in characters.
const MaxMessage = 1000

// A topic is what a question was about, which the next message need not name again.
type topic struct {
	Day  civil.Date `json:"day,omitzero"` // of a saved meal
	Food string     `json:"food,omitempty"`
	Dish string     `json:"dish,omitempty"` // whose recipe was shown
	List bool       `json:"list,omitzero"`
	// Names holds the days and foods that were named, as they were written on the day Said.
	Names string     `json:"names,omitempty"`
	Said  civil.Date `json:"said,omitzero"`
}

// askedAbout holds the topic of the thread's previous message.
const askedAbout kaopu.State[topic] = "kitchen.offline.topic"

// New returns the rule-based model.
func New(home *household.Household) kaopu.Model {
	return kaopu.Rules(diet.Agent, func(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
		if len(req.Exchange) > 0 {
			if calls := withdrawUncorrected(ctx); calls != nil {
				return "", calls
			}
			return remarks.Get(ctx), nil // The agent words what the calls returned.
		}
		turn := kaopu.TurnOf(ctx)
		if calls := aboutRecipes(ctx, home, turn.Question()); calls != nil {
			remarks.Set(ctx, "")
			return "", calls
		}
		if utf8.RuneCountInString(turn.Question()) > MaxMessage {
			turn.SetGap(kaopu.GapNeedsAnswer)
			return phrases.Say(ctx, "tooLong", MaxMessage), nil
		}
		text, calls, err := reply(ctx, home)
		if err != nil {
			turn.SetGap(kaopu.GapUnavailable)
			return wording.For(ctx).Say("error.unavailable"), nil
		}
		if len(calls) > 0 {
			remarks.Set(ctx, text)
			return "", calls
		}
		return text, nil
	})
}

// remarks holds what is to be said once the turn's calls have returned.
const remarks kaopu.State[string] = "kitchen.offline.remarks"

// correcting holds the ID of the draft that the turn's calls are to replace.
const correcting kaopu.State[string] = "kitchen.offline.correcting"

// withdrawUncorrected returns the call that withdraws a draft which was said to be wrong, if its correction made no new one.
func withdrawUncorrected(ctx context.Context) []kaopu.ToolCall {
	id := correcting.Get(ctx)
	if id == "" {
		return nil
	}
	correcting.Set(ctx, "")
	if drafts, _ := pending.All(ctx); len(drafts) == 0 || drafts[len(drafts)-1].ID != id {
		return nil
	}
	return []kaopu.ToolCall{kaopu.Calling(discardDraft, struct{}{})}
}

func reply(ctx context.Context, home *household.Household) (string, []kaopu.ToolCall, error) {
	turn := kaopu.TurnOf(ctx)
	s, err := load(ctx, home)
	if err != nil {
		return "", nil, err
	}
	a := understand(turn.Question(), s)
	if allergens, onlyAdds := diet.Stated(ctx); onlyAdds {
		a = spellOutFollowUp(allergens, s)
	}
	if a.corrects {
		correcting.Set(ctx, s.last.ID)
	}
	if a.topic != s.about {
		askedAbout.Set(ctx, a.topic)
	}
	if a.question != "" {
		quoted, covered, err := home.Notes.Answer(ctx, a.question)
		if err != nil || covered || !a.needsAnswer {
			return quoted, a.calls, err
		}
	}
	if a.needsAnswer {
		turn.SetGap(kaopu.GapNeedsAnswer)
	}
	if len(a.suggestions) > 0 {
		turn.Card("suggestions", a.suggestions)
	}
	return wording.Paragraphs(a.text...), a.calls, nil
}

// load reads the household and the thread. The pantry and the list only lend their names, so a message is still read
// without them, and the tool that needs them says what failed.
func load(ctx context.Context, home *household.Household) (situation, error) {
	s := situation{lang: wording.For(ctx).Lang, today: input.Today(ctx), about: askedAbout.Get(ctx)}
	s.allergens = diet.Foods(diet.Allergies(ctx))
	lots, _, _ := home.Pantry.Lots(ctx)
	s.atHome = list.Map(lots, func(lot stock.Lot) string { return lot.Food })
	toBuy, _ := home.Shopping.List(ctx, input.Period{})
	for _, item := range toBuy.Items {
		if !item.Ticked {
			s.toBuy = append(s.toBuy, item.Food)
		}
	}
	book, err := home.Recipes.Book(ctx)
	if err != nil {
		return s, err
	}
	s.titles, s.hasRecipe = book.Titles(), func(name string) bool { return len(book.Find(name, s.lang)) > 0 }
	var errs [4]error
	var drafts []kaopu.Draft
	s.saved, errs[0] = home.Meals.Between(ctx, s.today.AddDays(-7), input.LastDay)
	s.hand, errs[1] = home.Meals.InHand(ctx)
	s.preferences, errs[2] = home.App.Preferences(ctx, diet.Agent)
	if drafts, errs[3] = pending.Earlier(ctx); len(drafts) > 0 {
		s.last = drafts[len(drafts)-1]
	}
	if s.hand.Saved {
		all, err := kaopu.TurnOf(ctx).Drafts(ctx)
		s.movedOn, errs[1] = len(all) > 0 && slices.Contains([]string{updatePantry, changeShopping}, all[len(all)-1].Action), err
	}
	switch s.last.Action {
	case updatePantry:
		s.asked.pantry = pending.Decode[pantry.Update](s.last.Content).Asked
	case changeShopping:
		s.asked.list = pending.Decode[shopping.Update](s.last.Content).Asked
	case changePlan:
		s.asked.changes = pending.Decode[meals.Changes](s.last.Content).Asked
	}
	return s, errors.Join(errs[:]...)
}
