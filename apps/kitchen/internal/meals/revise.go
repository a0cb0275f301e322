package meals

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// A reviser applies a request's conditions to its task.
type reviser struct {
	wording.Speaker
	*scheduler
	book   *menu.Book
	limits diet.Limits
	// given holds the request's exclusions, and named its other foods and dishes.
	given []diet.Exclusion
	named []string
	notes []string
}

// A scope is the meals of a task that some conditions are for. The zero scope is all of them.
type scope struct {
	days []civil.Date
	meal string
}

// understand turns a request into an order. It changes nothing but the thread's allergies.
func (m *Meals) understand(ctx context.Context, in PlanRequest) (order, error) {
	if err := in.check(ctx); err != nil {
		return order{}, err
	}
	in.DishEdits, in.Want, in.Drop, in.Other = in.stated(), stated(in.Want), stated(in.Drop), stated(in.Other)
	in = in.withLimitsRead(input.Today(ctx))
	if err := in.check(ctx); err != nil { // The limits are numbers only now.
		return order{}, err
	}
	s, err := m.schedule(ctx, in)
	if err != nil {
		return order{}, err
	}
	r := &reviser{Speaker: wording.For(ctx), scheduler: s}
	if r.book, err = m.recipes.Book(ctx); err != nil {
		return order{}, err
	}
	if r.limits, err = diet.Load(ctx, m.app); err != nil {
		return order{}, err
	}
	if err := r.revise(ctx); err != nil {
		return order{}, err
	}
	o := order{Task: s.task, Notes: r.notes, Rechoose: len(r.given) > 0 || in.MaxMinutes+in.MaxCalories+in.DishCount > 0 || in.Cuisine+in.Pantry != "" || len(in.Want) > 0 && len(in.Add) > 0}
	if t := s.task; len(t.Saved) == 1 && len(t.Sittings) == 1 && t.Saved[0] != t.Sittings[0].Slot {
		o.Frees = t.Saved[0]
	}
	return o, nil
}

func (in PlanRequest) check(ctx context.Context) error {
	names := [][]string{in.Replace, in.Remove, in.Add, in.Drop, in.Other}
	for _, each := range append([]MealConditions{{Conditions: in.Conditions}}, in.Each...) {
		if each.DishCount > maxDishes || each.DishCount < 0 || each.MaxMinutes < 0 || in.MaxCalories < 0 {
			return wording.For(ctx).Refuse(kaopu.Invalid, "error.size", maxServings, maxDishes)
		}
		if names = append(names, each.Want); each.Cuisine != "" {
			names = append(names, []string{each.Cuisine})
		}
	}
	if len(in.Each) > maxSittings {
		return wording.For(ctx).Refuse(kaopu.Invalid, "error.list", maxSittings)
	}
	return input.Names(ctx, names...)
}

func (r *reviser) revise(ctx context.Context) error {
	t, in, focus := &r.task, r.in, r.narrowed(r.days, r.in.Meal)
	if r.first {
		focus = scope{}
	}
	for _, name := range in.Drop {
		r.drop(ctx, name, focus)
	}
	allergies, err := diet.Parse(ctx, in.Allergies)
	if err = cmp.Or(err, diet.AddAllergies(ctx, diet.Foods(allergies))); err != nil {
		return err
	}
	if len(in.Replace) > 0 && len(in.Add) == 0 {
		in.Add, in.Want = in.Want, nil
	}
	if in.Want, err = r.edit(in.DishEdits, in.Want, focus); err != nil {
		return err
	}
	if err := r.apply(ctx, in.Conditions, focus); err != nil {
		return err
	}
	for i, each := range in.Each {
		if !each.Skip {
			own := r.narrowed(r.eachDays[i], each.Meal)
			if err := cmp.Or(r.apply(ctx, each.Conditions, own), r.eatLeftovers(ctx, each.From, own)); err != nil {
				return err
			}
		}
	}
	for _, w := range r.wishesOf(focus) {
		w.MaxCalories = cmp.Or(in.MaxCalories, w.MaxCalories)
	}
	if in.Pantry != "" {
		t.Wishes.UsePantry, t.Wishes.OnlyPantry = true, in.Pantry == "only"
	}
	if in.Save != nil {
		t.NoSave = !*in.Save
	}
	if len(in.Other) > 0 {
		r.note(r.Say("plan.notApplied", r.List(in.Other)))
	}
	return r.exclude(ctx, slices.Concat(r.named, in.Replace, in.Remove, in.Add, in.Other, titlesOf(r.book, t.Sittings...)))
}

// narrowed returns the scope of some days and a meal, without whatever does not narrow the task.
func (r *reviser) narrowed(days []civil.Date, meal string) (s scope) {
	if len(r.task.on(days, "")) < len(r.task.Sittings) {
		s.days = days
	}
	if len(r.task.on(s.days, meal)) < len(r.task.on(s.days, "")) {
		s.meal = meal
	}
	return s
}

func (s scope) whole() bool { return len(s.days) == 0 && s.meal == "" }

// wishesOf returns the wishes that conditions for a scope are written to.
func (r *reviser) wishesOf(s scope) []*Wishes {
	if s.whole() {
		return []*Wishes{&r.task.Wishes}
	}
	return list.Map(r.task.on(s.days, s.meal), func(i int) *Wishes { return &r.task.Sittings[i].Own })
}

func (r *reviser) apply(ctx context.Context, c Conditions, s scope) error {
	t := &r.task
	for _, i := range t.on(s.days, s.meal) {
		own := &t.Sittings[i]
		if len(c.Want) > 0 && !s.whole() {
			own.From = Slot{} // A day that is given a dish cooks it.
		}
		if own.Servings = cmp.Or(c.Servings, own.Servings); c.DishCount > 0 {
			own.Own.DishCount = 0
		}
		if c.Cuisine != "" && !strings.EqualFold(c.Cuisine, own.Own.under(t.Wishes).Cuisine) {
			own.Dishes = nil
		}
	}
	if c.Servings > 0 && !slices.ContainsFunc(t.Sittings, func(own sitting) bool { return own.Servings == 0 }) {
		t.said("servings")
	}
	noSoup := func(name string) bool { return menu.CourseOf(name) == recipe.Soup }
	for _, w := range r.wishesOf(s) {
		w.MaxMinutes, w.DishCount, w.Cuisine = cmp.Or(c.MaxMinutes, w.MaxMinutes), cmp.Or(c.DishCount, w.DishCount), cmp.Or(c.Cuisine, w.Cuisine)
		if slices.ContainsFunc(c.Exclude, noSoup) {
			w.Soup, w.NoSoup = false, true
		}
	}
	exclude := list.Filter(c.Exclude, func(name string) bool { return !noSoup(name) })
	for _, name := range stated(c.Want) {
		if f := food.Lookup(name); f != nil && f.Bans != nil && menu.CourseOf(name) == "" {
			exclude = append(exclude, name) // To want a diet is to exclude what it rules out.
		} else if err := cmp.Or(ctx.Err(), r.want(ctx, name, s)); err != nil {
			return err
		}
	}
	exclusions, err := diet.Parse(ctx, exclude)
	for _, e := range exclusions {
		e.Days, e.Meal = s.days, s.meal
		r.given = append(r.given, e)
	}
	return err
}

func (r *reviser) want(ctx context.Context, name string, s scope) error {
	if name == AnyDish {
		return nil
	}
	wish := r.book.Wish(name, r.Lang)
	r.named = append(r.named, name)
	for _, w := range r.wishesOf(s) {
		if !w.add(name, wish) {
			r.note(r.Say("plan.unknownWish", name))
		}
	}
	// A dish that is asked for again is no longer turned down.
	r.task.Wishes.Passed = list.Filter(r.task.Wishes.Passed, func(id string) bool { return len(wish.Dishes) == 0 || id != wish.Dishes[0].ID })
	if wish.Food != "" && diet.Named(ctx, name) {
		r.allow(name, s)
	}
	return ctx.Err()
}

func (r *reviser) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *reviser) drop(ctx context.Context, name string, s scope) {
	wish := r.book.Wish(name, r.Lang)
	for _, i := range r.task.on(s.days, s.meal) {
		r.task.Sittings[i].Own.drop(name, wish)
		if name == "from" || name == Leftovers {
			r.task.Sittings[i].From = Slot{}
		}
	}
	if s.whole() {
		r.task.Wishes.drop(name, wish)
	}
	r.allow(name, s)
	if diet.LiftAllergy(ctx, name) {
		r.note(r.Say("notice.allergyLifted", name))
	} else if slices.ContainsFunc(diet.Allergies(ctx), func(e diet.Exclusion) bool { return e.Is(name) }) {
		r.note(r.Say("notice.allergyStays", name))
	}
}

// allow lifts the task's exclusion of a food, on the days of a scope.
func (r *reviser) allow(name string, s scope) {
	var kept []diet.Exclusion
	for _, e := range r.task.Exclude {
		if e.Is(name) {
			bound := e.Days
			e.Days = list.Filter(r.task.days(), func(day civil.Date) bool {
				return len(s.days) > 0 && !slices.Contains(s.days, day) && (len(bound) == 0 || slices.Contains(bound, day))
			})
			if len(e.Days) == 0 {
				continue
			}
		}
		kept = append(kept, e)
	}
	r.task.Exclude = kept
	if rule, ok := r.limits.Remembered(name); ok {
		r.note(r.Say("notice.stillRemembered", rule.Seal(rule.Name(string(r.Lang)))))
	}
}

// exclude gives the task the request's exclusions, and those of the net.
func (r *reviser) exclude(ctx context.Context, named []string) error {
	t := &r.task
	var added []diet.Exclusion
	for _, e := range r.given {
		// What the user did not name, a model has drawn from elsewhere, such as a private preference.
		e.Private = !diet.Named(ctx, e.Food)
		if _, isRemembered := r.limits.Remembered(e.Food); !e.Private || !isRemembered {
			added = append(added, e)
		}
	}
	var unclear []string
	for _, e := range diet.Net(ctx, r.given, named, r.in.Drop) {
		e.Days = list.Filter(t.near(e.Days), func(day civil.Date) bool { return t.covers([]civil.Date{day}, "") })
		if added = append(added, e); e.Unclear {
			unclear = append(unclear, e.Food)
		}
	}
	t.Exclude = list.Map(diet.Merge(t.Exclude, added...), func(e diet.Exclusion) diet.Exclusion {
		e.Days = r.narrowed(e.Days, "").days
		return e
	})
	for _, e := range added {
		for _, w := range r.wishesOf(r.narrowed(e.Days, e.Meal)) {
			w.Wants = others(w.Wants, e.Food)
		}
	}
	if len(unclear) > 0 {
		r.note(r.Say("ask.food", r.List(unclear)))
		kaopu.TurnOf(ctx).SetGap(kaopu.GapNeedsAnswer)
	}
	if len(t.Exclude) > input.MaxList {
		return r.Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	return nil
}

// edit applies edits to the dishes that were shown. Where there are none, or where a dish is added to several meals at
// once, what is added is just wanted: edit returns it with want.
func (r *reviser) edit(edits DishEdits, want []string, s scope) ([]string, error) {
	t := &r.task
	shown := list.Filter(t.on(s.days, s.meal), func(i int) bool { return len(t.Sittings[i].Dishes) > 0 })
	if len(shown) == 0 || len(edits.Replace)+len(edits.Remove) == 0 && (len(shown) > 1 || len(edits.Add) == 0) {
		for _, name := range slices.Concat(edits.Replace, edits.Remove) {
			for _, d := range r.book.Wish(name, r.Lang).Dishes {
				t.pass(d.ID)
			}
		}
		return slices.Concat(want, edits.Add), nil
	}
	seated, err := editSeats(r.Speaker, r.book, list.Map(shown, func(i int) []string { return t.Sittings[i].Dishes }), edits)
	for n, seats := range seated {
		own := &t.Sittings[shown[n]]
		if seats == nil {
			continue
		}
		for _, d := range dishesOf(r.book, own.Dishes) {
			if !slices.ContainsFunc(seats, func(s seat) bool { return s.Dish == d.ID }) {
				r.turnDown(d, own, seats, edits)
			}
		}
		own.Seats, own.Own.DishCount = seats, len(seats)
		for _, s := range seats {
			if s.Wish != "" {
				own.Own.add(s.Wish, r.book.Wish(s.Wish, r.Lang))
			}
		}
	}
	return want, err
}

// turnDown keeps a dish out of the task. A wish that it answered passes to its replacement if the planner picks
// that, and otherwise ends.
func (r *reviser) turnDown(d *menu.Dish, own *sitting, seats []seat, edits DishEdits) {
	r.task.pass(d.ID)
	i := slices.IndexFunc(seats, func(s seat) bool { return s.Was == d.ID && s.Wish == "" })
	for _, w := range []*Wishes{&own.Own, &r.task.Wishes} {
		w.Dishes = list.Filter(w.Dishes, func(name string) bool { return !slices.Contains(r.book.Wish(name, r.Lang).Dishes, d) })
		for _, name := range list.Filter(w.Wants, func(name string) bool { return r.book.Features(d, name) }) {
			if i >= 0 && len(others(edits.Replace, name)) == len(edits.Replace) {
				seats[i].Wish = name
			} else {
				w.Wants = others(w.Wants, name)
			}
		}
		if i < 0 {
			w.drop("", menu.Wish{Course: d.Course})
		}
	}
}

func (t *task) pass(dish string) {
	passed := append(slices.Clip(t.Wishes.Passed), dish)
	t.Wishes.Passed = passed[max(len(passed)-maxPassed, 0):]
}
