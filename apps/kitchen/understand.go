package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
	"github.com/kaopu-go/kaopu/civil"
)

// An agenda is what code made of this turn's message.
type agenda struct {
	// Calls are what the offline model does, and what a real one is told would do.
	Calls []kaopu.ToolCall `json:"calls,omitempty"`
	// Reply is the offline model's answer if there are no Calls, and Gap goes with it.
	Reply string    `json:"reply,omitempty"`
	Gap   kaopu.Gap `json:"gap,omitzero"`
	// Notices end the answer, whichever model gave it.
	Notices []string `json:"notices,omitempty"`
	// Evidence is set for a question about cooking.
	Evidence *NoteHits `json:"evidence,omitempty"`
	// Exclude binds this turn's searches and plan. Allowed holds what the user has just said is fine.
	Exclude []Exclusion `json:"exclude,omitempty"`
	Allowed []string    `json:"allowed,omitempty"`
	// Asked holds the foods that a question about the pantry names.
	Asked    []string `json:"asked,omitempty"`
	Expiring bool     `json:"expiring,omitzero"`
	// Plans reports that the message asks for a plan, and Changes for a change of any kind.
	Plans   bool `json:"plans,omitzero"`
	Changes bool `json:"changes,omitzero"`
	// LooksUp reports that it asks to see the pantry, the shopping list or the saved meals.
	LooksUp bool `json:"looksUp,omitzero"`
	Swapped bool `json:"swapped,omitzero"`
	NoSave  bool `json:"noSave,omitzero"`
}

const agendaOf kaopu.State[agenda] = "kitchen.agenda"

// A reading is one message being understood.
type reading struct {
	*Kitchen
	voice
	agenda
	text    string
	request request.Request
	memory  memory
	task    task
	// saved holds the meals from yesterday on.
	saved   []savedMeal
	pending []pendingPlan
	// settled reports that code has the whole answer, in Reply, and no model is needed.
	settled bool
}

// prepare reads the user's own words before any model does.
func (k *Kitchen) prepare(ctx context.Context) error {
	turn := kaopu.TurnOf(ctx)
	r := &reading{Kitchen: k, voice: voiceOf(ctx), text: turn.Question(), memory: remembered.Get(ctx)}
	book, err := k.book(ctx)
	if err != nil {
		return err
	}
	r.request = request.Parse(r.text, kaopu.CallerOf(ctx).Now(), book.Titles()...)
	r.takeAnswer()
	if r.saved, err = k.meals(ctx, today(ctx).AddDays(-1), lastDay); err != nil {
		return err
	}
	if r.pending, err = pendingPlans(ctx); err != nil {
		return err
	}
	r.catchUp(today(ctx))
	r.reinterpret(today(ctx))
	focus := r.chooseTask()
	if err := r.bind(ctx, focus); err != nil {
		return err
	}
	if r.Plans {
		if err := r.revise(ctx, focus); err != nil {
			return err
		}
	}
	if err := r.withdrawBroken(ctx); err != nil {
		return err
	}
	if err := r.decide(ctx); err != nil {
		return err
	}
	if r.Plans || len(r.task.Exclude)+len(r.task.Shown) > 0 || r.task.ID == r.memory.current().ID || r.task.NoSave {
		r.memory.hold(r.task)
	}
	r.memory.store(ctx)
	if r.settled {
		r.agenda = agenda{Reply: r.Reply, Gap: r.Gap, Notices: r.Notices}
		turn.SetGap(r.Gap)
		turn.Answer(r.Reply)
	}
	agendaOf.Set(ctx, r.agenda)
	if !turn.Offline() {
		r.brief(turn)
	}
	return nil
}

// takeAnswer turns a bare yes or no into what it says about the foods that were asked about.
func (r *reading) takeAnswer() {
	asked := r.memory.Asking
	if r.memory.Asking = nil; len(asked) == 0 {
		return
	}
	want, allergy := request.ParseAnswer(r.text)
	switch want {
	case request.Unsaid:
	case request.Yes:
		r.request = request.Request{Intent: request.Revise, Allow: asked}
	default:
		r.request = request.Request{Intent: request.Revise, Exclude: mapped(asked, func(name string) request.Exclusion {
			return request.Exclusion{Food: name, Allergy: allergy}
		})}
	}
}

// catchUp brings the tasks in line with the plan, which may have been changed elsewhere, and drops those that are over.
func (r *reading) catchUp(today civil.Date) {
	inHand := r.memory.current().ID
	var tasks []task
	for _, t := range r.memory.Tasks {
		own := slices.DeleteFunc(slices.Clone(r.saved), func(m savedMeal) bool { return m.Task != t.ID })
		open := slices.DeleteFunc(slices.Clone(own), func(m savedMeal) bool { return m.Cooked })
		t.Saved = mapped(open, func(m savedMeal) Slot { return m.Slot })
		if i := slices.IndexFunc(r.pending, func(p pendingPlan) bool { return p.Task == t.ID }); i >= 0 {
			t.Shown = mapped(r.pending[i].meals(), func(m PlannedMeal) sitting { return sittingOf(m.Meal) })
		} else if len(own) > 0 && len(open) == 0 {
			continue
		} else if len(open) > 0 && !t.NoSave {
			t.Shown = mapped(open, func(m savedMeal) sitting { return sittingOf(m.Meal) })
			t.Dates, t.Servings = daysOf(t.Shown), cmp.Or(t.Servings, open[0].Servings)
			if len(t.Meals) < 2 {
				t.Meals = []string{t.Saved[0].Mealtime}
			}
		}
		if days := t.days(); len(days) == 0 || !days[len(days)-1].Before(today) || t.ID == inHand && len(own) == 0 {
			tasks = append(tasks, t)
		}
	}
	r.memory.Tasks = tasks
	if r.task = r.memory.current(); r.task.ID != inHand {
		r.task = task{ID: newID()}
	}
}

// reinterpret corrects the intent by what the parser cannot know: the thread and the plan.
func (r *reading) reinterpret(today civil.Date) {
	q := &r.request
	// Beside a plan for next week, "Wednesday" is that week's, unless it plainly starts a meal or names a saved one.
	if days := r.task.days(); q.Weekday && len(days) > 1 && !r.task.covers(q.Dates, "") && (q.Intent != request.Plan || r.isPending(r.task) && q.Servings == 0) &&
		(r.isPending(r.task) || !slices.ContainsFunc(r.saved, func(m savedMeal) bool { return m.Date == q.Dates[0] })) {
		if i := slices.IndexFunc(days, func(d civil.Date) bool { return d.Weekday() == q.Dates[0].Weekday() }); i >= 0 {
			q.Dates = days[i : i+1 : i+1]
		}
	}
	unsaved := len(r.task.Shown) > 0 && (len(r.task.Saved) == 0 || r.isPending(r.task))
	aboutTask := unsaved && r.task.covers(q.Dates, string(q.Meal))
	switch day := cmp.Or(cmp.Or(q.Dates...), today); {
	case q.Intent == request.Move && aboutTask && len(r.task.Shown) == 1:
		q.Intent, q.Dates, q.Meal = request.Revise, nil, ""
		r.task.apply(request.Request{Dates: slices.DeleteFunc([]civil.Date{q.MoveTo}, civil.Date.IsZero), Meal: q.MoveToMeal}, civil.Date{})
	case q.Intent == request.Cancel && aboutTask && len(r.task.Saved) == 0 && len(r.task.Shown) == 1 && r.isPending(r.task) && len(q.Dates) == 0:
		q.Intent = request.Reject
	case q.Intent == request.Confirm && q.Save == request.Yes && (r.task.NoSave || unsaved && len(r.pending) == 0):
		q.Intent = request.Revise
	case q.Intent == request.Plan && len(q.Dates) < 2 && q.WhatIsFor && !r.isPending(r.task) &&
		q.Servings+len(q.Exclude)+len(q.Wants)+len(q.Dishes)+len(q.Unclear) == 0 &&
		mealIn(r.saved, Slot{day, cmp.Or(string(q.Meal), dinner)}) != nil:
		q.Intent, q.Dates = request.ShowPlan, []civil.Date{day}
	}
	r.Plans, r.NoSave = q.Intent == request.Plan || q.Intent == request.Revise, q.Save == request.No
}

func (r *reading) isPending(t task) bool {
	return slices.ContainsFunc(r.pending, func(p pendingPlan) bool { return p.Task == t.ID })
}

// chooseTask works out which task a message is about: an earlier one, a saved meal, the one in hand, or a new one.
// It returns the day that is meant, if that is one of several.
func (r *reading) chooseTask() (focus civil.Date) {
	q, meal := r.request, string(r.request.Meal)
	if !r.Plans {
		return focus
	}
	revising := q.Intent == request.Revise
	if len(q.Dates) == 0 {
		otherMeal := meal != "" && len(r.task.Meals) > 0 && !slices.Contains(r.task.Meals, meal)
		if !revising && (otherMeal || len(r.task.Saved) > 0 && q.Swap == nil && !r.isPending(r.task)) {
			r.task = task{ID: newID()}
		}
		return focus
	}
	m := mealIn(r.saved, Slot{q.Dates[0], cmp.Or(meal, dinner)})
	for _, t := range slices.Backward(r.memory.Tasks) {
		if !t.covers(q.Dates, meal) || !revising && meal == "" && !t.covers(nil, dinner) {
			continue
		}
		switch r.task = t; {
		case len(t.Shown) < 2 || len(q.Dates) > 1:
		case m != nil && !m.Cooked && m.Task == t.ID && !r.isPending(t):
			// One meal of a saved week is revised alone, under the week's exclusions.
			r.task = taskOf(*m)
			r.task.Exclude, r.task.Wishes.MaxMinutes, r.task.Wishes.Passed = exclusionsOn(t.Exclude, m.Date), t.Wishes.MaxMinutes, slices.Clone(t.Wishes.Passed)
		default:
			focus = q.Dates[0]
		}
		return focus
	}
	changes := q.Servings+len(q.Exclude)+len(q.Allow)+len(q.Wants)+len(q.Dishes) > 0 || q.MoreServings != 0 || q.Swap != nil
	switch undated := len(r.task.Dates)+len(r.task.Saved) == 0; {
	case revising && m != nil && !m.Cooked && len(q.Dates) == 1 && (changes || len(r.task.Shown) == 0):
		r.task = taskOf(*m)
	case !revising && !undated:
		r.task = task{ID: newID()}
	}
	return focus
}

// bind takes in what a message excludes and allows, whatever else it asks. focus is as for [task.apply].
func (r *reading) bind(ctx context.Context, focus civil.Date) error {
	q := r.request
	allowed := q.Allow
	if r.Plans {
		allowed = slices.Concat(q.Allow, q.Wants)
	}
	r.task.allow(allowed, focus)
	r.memory.Allergies = slices.DeleteFunc(r.memory.Allergies, func(e Exclusion) bool {
		lifted := slices.ContainsFunc(q.Allow, e.is)
		if lifted {
			r.Notices = append(r.Notices, r.say("notice.allergyLifted", plain(e.Food)))
		}
		return lifted
	})
	if r.Allowed = q.Allow; len(allowed) > 0 && r.Plans {
		l, err := r.limits(ctx, nil)
		if err != nil {
			return err
		}
		for _, e := range l.exclusions {
			if slices.ContainsFunc(allowed, e.is) {
				r.Notices = append(r.Notices, r.say("notice.stillRemembered", plain(e.Food)))
			}
		}
	}

	var said []Exclusion
	for _, e := range q.Exclude {
		if e.Allergy {
			r.memory.Allergies = withExclusions(r.memory.Allergies, Exclusion{Food: e.Food, Scope: threadScope, Allergy: true, Private: true})
		} else {
			said = append(said, Exclusion{Food: e.Food, Scope: mealScope, Private: e.Lasting, Days: r.daysBound(e, focus)})
		}
		r.task.Wishes.Wants = slices.DeleteFunc(r.task.Wishes.Wants, Exclusion{Food: e.Food}.is)
	}
	if r.Plans || q.Intent == request.Unknown {
		r.memory.Asking = q.Unclear
		for _, name := range q.Unclear {
			said = append(said, Exclusion{Food: name, Scope: mealScope, Unclear: true})
		}
	}
	browsing := slices.Contains([]request.Intent{request.FindRecipe, request.ShowRecipe, request.CookNow, request.Question}, q.Intent)
	if browsing && len(r.task.Shown) > 0 {
		r.Exclude = said
	} else {
		r.task.Exclude = withExclusions(r.task.Exclude, said...)
	}
	if len(r.task.Exclude)+len(r.memory.Allergies) > maxList {
		return r.refuse(kaopu.Invalid, "error.list", maxList)
	}
	return nil
}

// daysBound returns the days of several that an exclusion is for, or nil if it is for all.
func (r *reading) daysBound(e request.Exclusion, focus civil.Date) []civil.Date {
	dates := r.request.Dates
	switch {
	case len(e.On) == 1 && !focus.IsZero():
		return []civil.Date{focus}
	case r.Plans && len(dates) > len(e.On) && !slices.ContainsFunc(e.On, func(d civil.Date) bool { return !slices.Contains(dates, d) }):
		return e.On
	}
	return nil
}

// revise applies a planning message to its task.
func (r *reading) revise(ctx context.Context, focus civil.Date) error {
	q := r.request
	r.task.apply(q, focus)
	if q.Swap == nil || len(r.task.Shown) == 0 {
		return nil
	}
	book, err := r.book(ctx)
	if err != nil {
		return err
	}
	places := r.places(book, *q.Swap, focus)
	if len(places) == 0 {
		r.askUser(r.say("ask.whichDish"))
	}
	for _, place := range places {
		r.task.pass(place[0], place[1])
		r.Swapped = true
	}
	if q.MoreDishes < 0 && len(r.task.Shown) == 1 {
		r.task.Shown[0].Dishes = slices.DeleteFunc(r.task.Shown[0].Dishes, func(id string) bool { return id == "" })
	}
	return nil
}

// places returns the meal and the position of each shown dish that words point at.
func (r *reading) places(book *menu.Book, ref request.Dish, day civil.Date) (places [][2]int) {
	meal := string(r.request.Meal)
	if ref.Name == "" && !ref.All && day.IsZero() && len(r.task.days()) > 1 {
		return nil
	}
	for _, byTitle := range []bool{true, false} {
		for i, s := range r.task.Shown {
			for j, id := range s.Dishes {
				d := book.Dish(id)
				switch {
				case d == nil || !day.IsZero() && s.Date != day || meal != "" && len(r.task.Meals) > 1 && s.Mealtime != meal:
				case ref.All:
					places = append(places, [2]int{i, j})
				case ref.Name == "" && (j+1 == max(ref.Position, 1) && ref.Position >= 0 || ref.Position < 0 && j+1 == len(s.Dishes)),
					ref.Name != "" && byTitle && strings.Contains(strings.ToLower(d.Title+"\n"+d.OtherTitle), strings.ToLower(ref.Name)),
					ref.Name != "" && !byTitle && (book.Features(d, ref.Name) || d.Course == recipe.Soup && ref.Name == r.say("soup")):
					return [][2]int{{i, j}}
				}
			}
		}
		if ref.All {
			break
		}
	}
	return places
}

// withdrawBroken withdraws each pending plan that what was just said rules out, so that it can no longer be
// confirmed even if this turn fails. The task in hand is planned again.
func (r *reading) withdrawBroken(ctx context.Context) error {
	if len(r.request.Exclude)+len(r.memory.Asking) == 0 && !r.NoSave {
		return nil
	}
	for _, p := range r.pending {
		inHand := p.Task == r.task.ID
		p.Exclusions = withExclusions(p.said(), r.memory.Allergies...)
		if inHand {
			p.Exclusions = r.memory.exclusions(r.task)
		}
		err := r.verifyDishes(ctx, p.Plan)
		switch broken := kaopu.CodeOf(err) == kaopu.Stale; {
		case err != nil && !broken:
			return err
		case broken && inHand:
			r.Plans = true
		case broken:
			r.Notices = append(r.Notices, r.say("notice.withdrawn", r.slot(p.Slot)))
		case !inHand || !r.NoSave || !r.Plans:
			continue
		}
		if err := kaopu.TurnOf(ctx).Withdraw(ctx, p.draft); err != nil {
			return err
		}
	}
	return r.warnOfSaved(ctx)
}

// warnOfSaved says which saved meals a new allergy bears on. Only a new draft can change them.
func (r *reading) warnOfSaved(ctx context.Context) error {
	if !slices.ContainsFunc(r.request.Exclude, func(e request.Exclusion) bool { return e.Allergy }) || len(r.saved) == 0 {
		return nil
	}
	l, err := r.limits(ctx, r.memory.Allergies)
	if err != nil {
		return err
	}
	book, err := r.book(ctx)
	if err != nil {
		return err
	}
	allergies := slices.DeleteFunc(l.rules, func(rule menu.Rule) bool { return !rule.Allergy })
	for _, m := range r.saved {
		if m.Cooked || m.Date.Before(today(ctx)) || r.Plans && r.task.covers([]civil.Date{m.Date}, m.Mealtime) {
			continue
		}
		if _, bad := digest(book, m.Dishes, allergies, r.lang()); bad != nil && book.Dish(bad.ID) != nil {
			r.Notices = append(r.Notices, r.say("notice.savedBreaks", r.slot(m.Slot), plain(bad.Title)))
		}
	}
	return nil
}

// askUser ends the turn with a question.
func (r *reading) askUser(question string) {
	r.Reply, r.Gap, r.settled = question, kaopu.GapNeedsAnswer, true
}
