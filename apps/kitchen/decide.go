package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

func call[In any](r *reading, name string, input In) {
	r.Calls = append(r.Calls, kaopu.Calling(name, input))
}

// decide works out which calls answer the message, or what to say if none does.
func (r *reading) decide(ctx context.Context) error {
	q := r.request
	if q.BadDate != "" {
		r.askUser(r.say("ask.date", plain(q.BadDate), request.MaxDays))
	}
	if r.settled {
		return nil
	}
	if r.Plans {
		call(r, r.planMeal.Name, PlanRequest{})
	}
	if len(r.memory.Asking) > 0 {
		r.Notices = append(r.Notices, r.say("ask.food", plain(r.list(r.memory.Asking))))
	}
	err := r.follow(ctx)
	r.offerToRemember()
	r.Changes = slices.ContainsFunc(r.Calls, func(c kaopu.ToolCall) bool { return makesDraft(c.Name) })
	r.LooksUp = q.Intent == request.ShowPantry || q.Intent == request.Shopping || q.Intent == request.ShowPlan
	return err
}

func (r *reading) follow(ctx context.Context) error {
	q := r.request
	period, meant := Period{}, MealRequest{Meal: string(q.Meal)}
	if n := len(q.Dates); n > 0 {
		period, meant.Date = Period{q.Dates[0].String(), q.Dates[n-1].String()}, q.Dates[0].String()
	} else if len(r.task.Saved) == 1 && q.Intent != request.Cooked && r.task.covers(nil, meant.Meal) {
		meant = MealRequest{Date: r.task.Saved[0].Date.String(), Meal: r.task.Saved[0].Mealtime}
	}
	switch q.Intent {
	case request.Plan, request.Revise:
	case request.CookNow:
		r.cookWith(ctx)
	case request.ShowPlan:
		call(r, r.listMeals.Name, period)
		if len(r.pending) > 0 {
			r.Notices = append(r.Notices, r.say("notice.pending", r.slot(r.pending[len(r.pending)-1].Slot)))
		}
	case request.Shopping:
		call(r, r.shoppingList.Name, period)
		if len(r.pending) > 0 {
			p := r.pending[len(r.pending)-1]
			r.Notices = append(r.Notices, r.say("notice.pendingShopping", r.slot(p.Slot)), bullets(r.purchases(p.Shopping)))
		}
	case request.Move:
		call(r, r.moveMeal.Name, MoveRequest{meant.Date, meant.Meal, q.MoveTo.String(), string(q.MoveToMeal)})
	case request.Cancel:
		r.cancel(meant)
	case request.Cooked:
		call(r, r.markCooked.Name, meant)
	case request.ShowPantry:
		r.Asked, r.Expiring = q.Wants, q.Expiring
		call(r, r.readPantry.Name, struct{}{})
	case request.AddPantry:
		return r.bought(ctx)
	case request.UsePantry:
		r.draftChanges(r.itemsSaid("use"))
	case request.SetPantry:
		r.draftChanges(r.itemsSaid("set"))
	case request.Discard:
		r.discardExpired(ctx)
	case request.AddShopping:
		r.toBuy()
	case request.BoughtAll:
		call(r, r.tickShopping.Name, TickRequest{All: true, ToPantry: true})
	case request.Inspect:
		return r.inspect(ctx)
	case request.Share:
		return r.share(ctx)
	case request.FindRecipe:
		call(r, r.searchRecipes.Name, RecipeQuery{Query: cmp.Or(q.Query, strings.Join(q.Wants, " "))})
	case request.ShowRecipe, request.Question:
		return r.lookUp(ctx)
	case request.Remember:
	case request.Forget:
		return r.forget(ctx)
	case request.Preferences:
		call(r, "listPreferences", struct{}{})
	case request.Confirm, request.Reject:
		return r.pointToControl(ctx)
	case request.Help:
		r.Reply = r.say("help")
	case request.Thanks:
		r.Reply = r.say("thanks")
	case request.Why:
		r.Reply = r.say("why")
	default:
		return r.guess(ctx)
	}
	return nil
}

// cancel drafts one cancellation for a run of days, and one each for days apart.
func (r *reading) cancel(meant MealRequest) {
	days := r.request.Dates
	if len(days) == 0 || days[len(days)-1].Sub(days[0]) == len(days)-1 {
		meant.Days = len(days)
		call(r, r.cancelMeal.Name, meant)
		return
	}
	for _, day := range days[:min(len(days), 7)] {
		call(r, r.cancelMeal.Name, MealRequest{Date: day.String(), Meal: meant.Meal})
	}
}

// lookUp shows the recipe that is meant, or else answers from the notes.
func (r *reading) lookUp(ctx context.Context) error {
	q := r.request
	book, err := r.book(ctx)
	if err != nil {
		return err
	}
	if q.Intent == request.ShowRecipe && len(r.task.Shown) > 0 {
		ref := *cmp.Or(q.Dish, &request.Dish{Name: q.Query, All: q.Query == ""})
		places := r.places(book, ref, cmp.Or(q.Dates...))
		for _, place := range places[:min(len(places), 6)] {
			s := r.task.Shown[place[0]]
			d := book.Dish(s.Dishes[place[1]])
			if q.Dish != nil || ref.All || slices.Contains(book.Find(q.Query, r.lang()), d) {
				portions := menu.Portions(slices.DeleteFunc(mapped(s.Dishes, book.Dish), func(d *menu.Dish) bool { return d == nil }), d, s.Servings)
				call(r, r.showRecipe.Name, RecipeRequest{d.ID, cmp.Or(q.Servings, portions)})
			}
		}
		if len(r.Calls) > 0 {
			return nil
		}
	}
	if q.Intent == request.ShowRecipe && len(q.Query) <= maxQuery && len(book.Find(q.Query, r.lang())) > 0 {
		call(r, r.showRecipe.Name, RecipeRequest{q.Query, q.Servings})
		return nil
	}
	if q.Intent == request.ShowRecipe && q.Query == "" {
		r.Reply, r.Gap = r.say("ask.whichDish"), kaopu.GapNeedsAnswer
		return nil
	}
	found, err := r.evidence(ctx, r.text)
	r.Evidence = &found
	return err
}

// guess tries a message that the parser made nothing of as the name of a dish, then as a question for the notes.
func (r *reading) guess(ctx context.Context) error {
	if len(r.Calls) > 0 || len(r.memory.Asking) > 0 {
		return nil
	}
	r.Reply, r.Gap = r.say("ask.rephrase"), kaopu.GapNeedsAnswer
	book, err := r.book(ctx)
	if err != nil || len(r.text) > maxQuery {
		return err
	}
	if len(book.Find(r.text, r.lang())) > 0 {
		call(r, r.searchRecipes.Name, RecipeQuery{Query: r.text})
		return nil
	}
	found, err := r.evidence(ctx, r.text)
	if len(found.Hits) > 0 {
		r.Evidence = &found
	}
	return err
}

// pointToControl answers a typed yes or no. Words never confirm a draft; a no withdraws the latest.
func (r *reading) pointToControl(ctx context.Context) error {
	turn := kaopu.TurnOf(ctx)
	drafts, err := turn.Drafts(ctx)
	if err != nil {
		return err
	}
	r.Reply = r.say("control.nothingPending")
	for _, d := range slices.Backward(drafts) {
		if d.State != kaopu.Pending {
			continue
		}
		if r.settled = true; r.request.Intent == request.Reject {
			r.Reply = r.say("control.withdrawn")
			return turn.Withdraw(ctx, d.ID)
		}
		r.Reply = r.say("control.confirm", d.ID, d.Hash)
		return nil
	}
	if r.task.NoSave && r.request.Intent == request.Confirm {
		r.Reply = r.say("plan.noSave")
	}
	return nil
}

// brief tells a real model what code has understood.
func (r *reading) brief(turn *kaopu.Turn) {
	if len(r.Calls) > 0 {
		turn.Note(r.say("model.calls", strings.Join(mapped(r.Calls, func(c kaopu.ToolCall) string { return c.Name + " " + c.Arguments }), ", ")))
	}
	if r.Evidence != nil && len(r.Evidence.Hits) == 0 {
		turn.Note(r.say("model.notCovered"))
	}
}
