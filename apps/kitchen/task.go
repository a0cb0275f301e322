package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
	"github.com/kaopu-go/kaopu/civil"
)

const (
	// maxTasks is how many tasks a thread keeps. Those without exclusions are dropped first.
	maxTasks = 40
	// maxPassed is how many swapped-out dishes a task keeps out.
	maxPassed = 40
)

// A task is the meals that one request names, with their revisions. A zero field is unsaid.
type task struct {
	ID       string       `json:"id"`
	Dates    []civil.Date `json:"dates,omitempty"`
	Meals    []string     `json:"meals,omitempty"`
	Servings int          `json:"servings,omitzero"`
	// ServingsOn overrides Servings on some days of several.
	ServingsOn map[civil.Date]int `json:"servingsOn,omitempty"`
	// Stated names the fields that the user's own words set, which no model can change.
	Stated  stated      `json:"stated,omitzero"`
	Exclude []Exclusion `json:"exclude,omitempty"`
	Wishes  Wishes      `json:"wishes,omitzero"`
	NoSave  bool        `json:"noSave,omitzero"`
	// Shown is the plan that the user saw last, and Saved the slots where the task's meals now stand.
	Shown []sitting `json:"shown,omitempty"`
	Saved []Slot    `json:"saved,omitempty"`
}

type stated struct {
	Dates    bool `json:"dates,omitzero"`
	Meal     bool `json:"meal,omitzero"`
	Servings bool `json:"servings,omitzero"`
}

// days returns the days of the task, whether said or assumed.
func (t task) days() []civil.Date {
	if len(t.Dates) > 0 {
		return t.Dates
	}
	return daysOf(t.Shown)
}

func daysOf(sittings []sitting) []civil.Date {
	return slices.Compact(mapped(sittings, func(s sitting) civil.Date { return s.Date }))
}

// meals returns the meals of each of its days, whether said or assumed.
func (t task) meals() []string {
	if len(t.Meals) > 0 {
		return t.Meals
	}
	return []string{dinner}
}

// taskOf returns a new task that revises a saved meal.
func taskOf(m savedMeal) task {
	return task{
		ID: newID(), Meals: []string{m.Mealtime}, Servings: m.Servings, Shown: []sitting{sittingOf(m.Meal)}, Saved: []Slot{m.Slot},
		Exclude: mapped(m.Without, func(name string) Exclusion { return Exclusion{Food: name, Scope: mealScope} }),
	}
}

// covers reports whether every one of some days, at a meal that may be unsaid, belongs to the task.
func (t task) covers(days []civil.Date, meal string) bool {
	return (meal == "" || slices.Contains(t.meals(), meal)) && !slices.ContainsFunc(days, func(d civil.Date) bool { return !slices.Contains(t.days(), d) })
}

// memory is what the agent keeps with a thread.
type memory struct {
	// Tasks has the one in hand last.
	Tasks     []task      `json:"tasks,omitempty"`
	Allergies []Exclusion `json:"allergies,omitempty"`
	// Asking holds the foods that the last answer asked about.
	Asking []string `json:"asking,omitempty"`
}

const remembered kaopu.State[memory] = "kitchen.memory"

// current returns the task in hand, or a new one.
func (m memory) current() task {
	if len(m.Tasks) == 0 {
		return task{ID: newID()}
	}
	return m.Tasks[len(m.Tasks)-1]
}

func (m memory) exclusions(t task) []Exclusion { return withExclusions(t.Exclude, m.Allergies...) }

// hold makes t the task in hand.
func (m *memory) hold(t task) {
	m.Tasks = append(slices.DeleteFunc(m.Tasks, func(old task) bool { return old.ID == t.ID }), t)
	if len(m.Tasks) > maxTasks {
		i := max(slices.IndexFunc(m.Tasks[:maxTasks], func(t task) bool { return len(t.Exclude) == 0 }), 0)
		m.Tasks = slices.Delete(m.Tasks, i, i+1)
	}
}

// store keeps the memory with the thread, and makes the exclusions in force the turn's constraints.
func (m memory) store(ctx context.Context) {
	remembered.Set(ctx, m)
	kaopu.TurnOf(ctx).SetConstraints(mapped(m.exclusions(m.current()), func(e Exclusion) kaopu.Constraint {
		if e.Allergy {
			return kaopu.Constraint{Kind: "allergy", Value: e.Food, Scope: e.Scope}
		}
		return kaopu.Constraint{Kind: "exclude", Value: e.Food, Scope: e.Scope}
	}))
}

// keep stores t as the task in hand.
func keep(ctx context.Context, t task) memory {
	m := remembered.Get(ctx)
	m.hold(t)
	m.store(ctx)
	return m
}

// taskWith returns the task in hand with what a tool's input adds to it.
func taskWith(ctx context.Context, in PlanRequest) (task, error) {
	v, t, turn := voiceOf(ctx), remembered.Get(ctx).current(), agendaOf.Get(ctx)
	byModel := kaopu.TurnOf(ctx).Question() != ""
	if byModel {
		in = in.hinted(request.HintsIn(kaopu.TurnOf(ctx).Question()))
	}
	date, err := v.parseDay(in.Date)
	if err != nil && !t.Stated.Dates {
		return t, err
	}
	if byModel && date.Before(today(ctx)) {
		date = civil.Date{}
	}
	added, err := v.exclusionsOf(in.Exclude)
	if err != nil {
		return t, err
	}
	if len(in.Want) > maxList || len(strings.Join(in.Want, "")) > maxQuery {
		return t, v.refuse(kaopu.Invalid, "error.list", maxList)
	}
	// The parser saw no plan in this message, and the task in hand is saved, so another day is another task.
	if !turn.Plans && len(t.Saved) > 0 && !date.IsZero() && !t.covers([]civil.Date{date}, in.Meal) {
		t = task{ID: newID(), NoSave: turn.NoSave}
	}
	if !t.Stated.Meal && in.Meal != "" {
		t.Meals = []string{in.Meal}
	}
	if !t.Stated.Dates && (!date.IsZero() || in.Days > 0) {
		first := cmp.Or(date, nextDayFor(ctx, t.meals()[0]))
		t.Dates = make([]civil.Date, max(in.Days, 1))
		for i := range t.Dates {
			t.Dates[i] = first.AddDays(i)
		}
	}
	if !t.Stated.Servings {
		t.Servings = cmp.Or(in.Servings, t.Servings)
	}
	t.Exclude = withExclusions(t.Exclude, turn.Exclude...)
	for _, e := range added {
		// A model may have drawn an exclusion from a private preference.
		if e.Private = byModel; !slices.ContainsFunc(turn.Allowed, e.is) && !slices.ContainsFunc(t.Exclude, func(old Exclusion) bool { return old.is(e.Food) }) {
			t.Exclude = append(t.Exclude, e)
		}
	}
	for _, want := range in.Want {
		if known := slices.Concat(t.Wishes.Wants, t.Wishes.Dishes); strings.TrimSpace(want) != "" && !containsFood(known, want) {
			t.Wishes.Dishes = append(t.Wishes.Dishes, want)
		}
	}
	t.Wishes.MaxMinutes = cmp.Or(t.Wishes.MaxMinutes, in.MaxMinutes)
	if in.Swap > 0 && !turn.Swapped && len(t.Shown) == 1 && in.Swap <= len(t.Shown[0].Dishes) {
		t.pass(0, in.Swap-1)
	}
	return t, nil
}

// hinted drops what the user's words give no hint of: a small model fills in every field.
func (in PlanRequest) hinted(hints request.Hints) PlanRequest {
	const quickest = 10 // minutes
	if !hints.Meal {
		in.Meal = ""
	}
	if !hints.Time || in.MaxMinutes < quickest {
		in.MaxMinutes = 0
	}
	if !hints.Swap {
		in.Swap = 0
	}
	return in
}

func containsFood(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return pantryKey(other) == pantryKey(name) })
}

// pass takes a dish out of a shown meal, and keeps it out of the task.
func (t *task) pass(meal, dish int) {
	passed := append(t.Wishes.Passed, t.Shown[meal].Dishes[dish])
	t.Wishes.Passed, t.Shown[meal].Dishes[dish] = passed[max(len(passed)-maxPassed, 0):], ""
}

// nextDayFor returns today, or tomorrow if it is too late for that meal.
func nextDayFor(ctx context.Context, meal string) civil.Date {
	if kaopu.CallerOf(ctx).Now().Hour() >= map[string]int{breakfast: 10, lunch: 14, dinner: 22}[meal] {
		return today(ctx).AddDays(1)
	}
	return today(ctx)
}

// order fills in what a task leaves unsaid. Dishes that were shown stay with their day, or move with the task.
func (m memory) order(ctx context.Context, t task) order {
	o := order{Task: t.ID, Exclude: m.exclusions(t), Wishes: t.Wishes, Save: !t.NoSave && kaopu.CallerOf(ctx).Role != kaopu.RoleViewer}
	days := t.days()
	if len(days) == 0 {
		days = []civil.Date{nextDayFor(ctx, t.meals()[0])}
	}
	// An exclusion whose day has left the plan may have moved with it, so it binds every day.
	for i, e := range o.Exclude {
		if slices.ContainsFunc(e.Days, func(d civil.Date) bool { return !slices.Contains(days, d) }) {
			o.Exclude[i].Days = nil
		}
	}
	for _, day := range days {
		for _, meal := range t.meals() {
			o.Meals = append(o.Meals, sitting{Slot: Slot{day, meal}, Servings: cmp.Or(t.ServingsOn[day], t.Servings)})
		}
	}
	for i, s := range o.Meals {
		if j := slices.IndexFunc(t.Shown, func(shown sitting) bool { return shown.Slot == s.Slot }); j >= 0 {
			o.Meals[i].Dishes = t.Shown[j].Dishes
		} else if len(t.Shown) == len(o.Meals) {
			o.Meals[i].Dishes = t.Shown[i].Dishes
		}
	}
	if len(t.Saved) == 1 && len(o.Meals) == 1 && t.Saved[0] != o.Meals[0].Slot {
		o.Frees = t.Saved[0]
	}
	if len(t.Dates) == 0 {
		o.Assumed = append(o.Assumed, "date")
	}
	if len(t.Meals) == 0 {
		o.Assumed = append(o.Assumed, "meal")
	}
	if o.Meals[0].Servings == 0 {
		o.Assumed = append(o.Assumed, "servings")
	}
	return o
}

// allow lifts the exclusions of some foods: on focus alone, if that is one day of several.
func (t *task) allow(foods []string, focus civil.Date) {
	var kept []Exclusion
	for _, e := range t.Exclude {
		if slices.ContainsFunc(foods, e.is) {
			e.Days = slices.DeleteFunc(slices.Clone(t.days()), func(d civil.Date) bool { return focus.IsZero() || d == focus || !e.binds(d) })
			if len(e.Days) == 0 {
				continue
			}
		}
		kept = append(kept, e)
	}
	t.Exclude = kept
}

// apply takes in what a message says about the task. focus is the one day of several that it is about, if any.
func (t *task) apply(r request.Request, focus civil.Date) {
	if len(r.Dates) > 0 && focus.IsZero() {
		t.Dates, t.Stated.Dates = r.Dates, true
	}
	if len(r.Meals) > 0 {
		t.Meals, t.Stated.Meal = mapped(r.Meals, func(m request.Meal) string { return string(m) }), true
	} else if r.Meal != "" && (len(t.Meals) < 2 || !slices.Contains(t.Meals, string(r.Meal))) {
		t.Meals, t.Stated.Meal = []string{string(r.Meal)}, true
	}
	servings := r.Servings
	if servings == 0 && r.MoreServings != 0 {
		shown := 2
		if len(t.Shown) > 0 {
			shown = t.Shown[0].Servings
		}
		servings = max(cmp.Or(t.ServingsOn[focus], t.Servings, shown)+r.MoreServings, 1)
	}
	switch {
	case servings > 0 && focus.IsZero():
		t.Servings, t.ServingsOn, t.Stated.Servings = servings, nil, true
	case servings > 0 && t.ServingsOn == nil:
		t.ServingsOn = map[civil.Date]int{focus: servings}
	case servings > 0:
		t.ServingsOn[focus] = servings
	}
	w := &t.Wishes
	if len(r.Wants)+len(r.Dishes) > 0 && focus != w.On {
		w.Wants, w.Dishes, w.On = nil, nil, focus
	}
	w.Wants, w.Dishes = latest(w.Wants, r.Wants), latest(w.Dishes, r.Dishes)
	w.MaxMinutes, w.DishCount = cmp.Or(r.MaxMinutes, w.MaxMinutes), cmp.Or(r.DishCount, w.DishCount)
	if r.MoreDishes != 0 && r.DishCount == 0 && len(t.Shown) == 1 {
		w.DishCount = min(max(len(t.Shown[0].Dishes)+r.MoreDishes, 1), maxDishes)
	}
	w.UsePantry, w.OnlyPantry = w.UsePantry || r.UsePantry, r.OnlyPantry || w.OnlyPantry && !r.UsePantry
	w.Light = w.Light || r.Light
	if r.Soup != request.Unsaid {
		w.Soup, w.NoSoup = r.Soup == request.Yes, r.Soup == request.No
	}
	if r.Save != request.Unsaid {
		t.NoSave = r.Save == request.No
	}
}

// latest adds new wishes to old ones, and keeps no more than a table holds.
func latest(old, wishes []string) []string {
	all := append(slices.DeleteFunc(old, func(wish string) bool { return containsFood(wishes, wish) }), wishes...)
	return all[max(len(all)-maxDishes, 0):]
}

// A pendingPlan is a saveMeal draft of this thread that awaits its decision.
type pendingPlan struct {
	Plan
	draft string
}

func pendingPlans(ctx context.Context) ([]pendingPlan, error) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	var plans []pendingPlan
	for _, d := range drafts {
		if d.Action == "saveMeal" && d.State == kaopu.Pending {
			plans = append(plans, pendingPlan{decoded[Plan](d.Content), d.ID})
		}
	}
	return plans, err
}

func withdrawPlans(ctx context.Context, meant func(Plan) bool) error {
	plans, err := pendingPlans(ctx)
	for _, p := range plans {
		if err == nil && meant(p.Plan) {
			err = kaopu.TurnOf(ctx).Withdraw(ctx, p.draft)
		}
	}
	return err
}
