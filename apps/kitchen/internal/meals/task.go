package meals

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

const (
	// maxTasks is how many tasks a thread keeps. Those without exclusions are dropped first.
	maxTasks = 40
	// maxPassed is how many swapped-out dishes a task keeps out.
	maxPassed = 40
)

// A task is the meals that one request names, with their revisions. Its exclusions and wishes hold until the user changes them.
type task struct {
	ID       string           `json:"id"`
	Sittings []sitting        `json:"shown,omitempty"`
	Exclude  []diet.Exclusion `json:"exclude,omitempty"`
	Wishes   Wishes           `json:"wishes,omitzero"`
	// Assumed names what the user has left unsaid: "date", "meal" or "servings".
	Assumed []string `json:"assumed,omitempty"`
	NoSave  bool     `json:"noSave,omitzero"`
	// Saved holds the slots where the task's meals now stand, uncooked.
	Saved []Slot `json:"saved,omitempty"`
	// Pending reports that its draft awaits a decision.
	Pending bool `json:"-"`
}

// A sitting is one meal of a task. Dishes holds the IDs of those that the user saw last.
type sitting struct {
	Slot
	Servings int      `json:"servings,omitzero"`
	Dishes   []string `json:"dishes,omitempty"`
	Own      Wishes   `json:"own,omitzero"`
	// From is the sitting whose leftovers this one eats, in place of dishes.
	From Slot `json:"from,omitzero"`
	// Seats, while an edit is being planned, says which dishes stay and what takes the other places.
	Seats []seat `json:"seats,omitempty"`
}

func sittingOf(m Meal, own Wishes) sitting {
	return sitting{Slot: m.Slot, Servings: m.Servings, Dishes: list.Map(m.Dishes, func(d recipes.Dish) string { return d.ID }), Own: own}
}

// eating returns the sitting as one that eats the leftovers of another. The zero slot has it cook.
func (s sitting) eating(from Slot) sitting {
	s.From = from
	return s
}

func (t task) days() []civil.Date {
	return slices.Compact(list.Map(t.Sittings, func(s sitting) civil.Date { return s.Date }))
}

func (t task) mealtimes() []string {
	return list.Filter(mealtimes, func(meal string) bool {
		return slices.ContainsFunc(t.Sittings, func(s sitting) bool { return s.Mealtime == meal })
	})
}

// on returns the indexes of the sittings on some days and at a meal. Without days or a meal, any will do.
func (t task) on(days []civil.Date, meal string) (indexes []int) {
	for i, s := range t.Sittings {
		if (len(days) == 0 || slices.Contains(days, s.Date)) && (meal == "" || s.Mealtime == meal) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// covers reports whether the task has a sitting on each of some days, at a meal that may be unsaid.
func (t task) covers(days []civil.Date, meal string) bool {
	return !slices.ContainsFunc(days, func(day civil.Date) bool { return len(t.on([]civil.Date{day}, meal)) == 0 })
}

// near moves each day that the task lacks to the task's day of that weekday, if it has one.
func (t task) near(days []civil.Date) []civil.Date {
	own := t.days()
	return list.Map(days, func(day civil.Date) civil.Date {
		if i := slices.IndexFunc(own, func(d civil.Date) bool { return d.Weekday() == day.Weekday() }); i >= 0 && !slices.Contains(own, day) {
			return own[i]
		}
		return day
	})
}

// memory holds a thread's tasks, with the one in hand last.
type memory struct {
	Tasks []task `json:"tasks,omitempty"`
}

const remembered kaopu.State[memory] = "kitchen.memory"

func (m memory) inHand() task {
	if len(m.Tasks) == 0 {
		return task{}
	}
	return m.Tasks[len(m.Tasks)-1]
}

// exclusionsOn returns what the thread's latest task for a slot excludes there.
func (m memory) exclusionsOn(slot Slot) []diet.Exclusion {
	for _, t := range slices.Backward(m.Tasks) {
		if t.covers([]civil.Date{slot.Date}, slot.Mealtime) {
			return diet.On(t.Exclude, slot.Date, slot.Mealtime)
		}
	}
	return nil
}

// hold stores t with the thread, as the task in hand.
func hold(ctx context.Context, t task) {
	t.Sittings = list.Map(t.Sittings, func(s sitting) sitting {
		s.Seats = nil
		return s
	})
	tasks := append(list.Filter(remembered.Get(ctx).Tasks, func(old task) bool { return old.ID != t.ID }), t)
	if len(tasks) > maxTasks {
		i := max(slices.IndexFunc(tasks[:maxTasks], func(t task) bool { return len(t.Exclude) == 0 }), 0)
		tasks = slices.Delete(tasks, i, i+1)
	}
	diet.SetInHand(ctx, t.Exclude)
	remembered.Set(ctx, memory{tasks})
}

// recall returns the thread's tasks as they stand, since the plan may have been changed elsewhere. A task that is
// cooked or past is over. If the one in hand is, an empty one stands in its place.
func (m *Meals) recall(ctx context.Context) (memory, error) {
	kept, today := remembered.Get(ctx), input.Today(ctx)
	if len(kept.Tasks) == 0 {
		return kept, nil
	}
	saved, err := m.Between(ctx, today.AddDays(-1), input.LastDay)
	if err != nil {
		return kept, err
	}
	plans, err := m.pendingPlans(ctx)
	var now memory
	for i, t := range kept.Tasks {
		own := list.Filter(saved, func(s Saved) bool { return s.Task == t.ID })
		open := list.Filter(own, func(s Saved) bool { return !s.Cooked })
		t.Saved = list.Map(open, func(s Saved) Slot { return s.Slot })
		if j := slices.IndexFunc(plans, func(p pendingPlan) bool { return p.Task == t.ID }); j >= 0 {
			t.Pending = true
			t.takeDishes(plans[j].Plan)
		} else if len(open) > 0 && !t.NoSave {
			t.takeSaved(open)
		} else if err == nil && i == len(kept.Tasks)-1 && len(own) == 0 && !t.NoSave {
			t.Pending, err = m.editedAway(ctx, t.ID)
		}
		days, last := t.days(), i == len(kept.Tasks)-1
		cooked := !t.Pending && len(own) > 0 && len(open) == 0
		past := len(days) > 0 && days[len(days)-1].Before(today) && (!last || !t.Pending)
		if !cooked && !past {
			now.Tasks = append(now.Tasks, t)
		} else if last {
			now.Tasks = append(now.Tasks, task{})
		}
	}
	return now, err
}

// takeDishes takes the dishes of the task's draft, which may have been made afresh when it went stale.
func (t *task) takeDishes(p Plan) {
	for _, meal := range p.Meals() {
		for _, i := range t.on([]civil.Date{meal.Date}, meal.Mealtime) {
			t.Sittings[i].Dishes = sittingOf(meal.Meal, Wishes{}).Dishes
		}
	}
}

// takeSaved makes the task what was saved of it. Its named dishes are among those, unless someone has since removed them.
func (t *task) takeSaved(saved []Saved) {
	before := *t
	t.Sittings = list.Map(saved, func(s Saved) sitting {
		var own Wishes
		for _, i := range before.on([]civil.Date{s.Date}, s.Mealtime) {
			own = before.Sittings[i].Own
		}
		if own.Dishes = nil; mealIn(saved, s.From) != nil {
			return sittingOf(s.Meal, own).eating(s.From)
		}
		return sittingOf(s.Meal, own)
	})
	t.Assumed, t.Wishes.Dishes = nil, nil
	for _, s := range saved {
		for _, e := range s.exclusions() {
			if !slices.ContainsFunc(diet.On(t.Exclude, s.Date, s.Mealtime), func(old diet.Exclusion) bool { return old.Is(e.Food) }) {
				e.Days = []civil.Date{s.Date}
				t.Exclude = diet.Merge(t.Exclude, e)
			}
		}
	}
}

// InHand is the thread's latest plan, whether it is a suggestion, a draft or saved.
type InHand struct {
	// Meals is empty if there is none. A meal has no dishes if nothing fitted it.
	Meals                  []Meal
	Pending, Saved, NoSave bool
	Exclusions             []diet.Exclusion
	Wishes                 Wishes
	// Asking holds the foods that are left out until the user says whether they want them.
	Asking []string
}

// InHand returns the plan that a revision would apply to.
func (m *Meals) InHand(ctx context.Context) (InHand, error) {
	mem, err := m.recall(ctx)
	t := mem.inHand()
	if err != nil || len(t.Sittings) == 0 {
		return InHand{}, err
	}
	book, err := m.recipes.Book(ctx)
	if err != nil {
		return InHand{}, err
	}
	hand := InHand{
		Pending: t.Pending, Saved: len(t.Saved) > 0, NoSave: t.NoSave, Exclusions: t.Exclude, Wishes: t.Wishes,
		Asking: diet.Foods(list.Filter(t.Exclude, func(e diet.Exclusion) bool { return e.Unclear })),
	}
	for _, s := range t.Sittings {
		meal := Meal{Slot: s.Slot, Servings: s.Servings}
		if s.From != (Slot{}) {
			meal.Instead, meal.From = Leftovers, s.From
		}
		for _, d := range dishesOf(book, s.Dishes) {
			meal.Dishes = append(meal.Dishes, recipes.DishOf(d, s.Servings, wording.For(ctx).Lang))
		}
		hand.Meals = append(hand.Meals, meal)
	}
	return hand, nil
}

// dishesOf leaves out the recipes that have been removed.
func dishesOf(book *menu.Book, ids []string) []*menu.Dish {
	return list.Filter(list.Map(ids, book.Dish), func(d *menu.Dish) bool { return d != nil })
}

// titlesOf returns the titles of the sittings' dishes, in both languages. A food in one of them is no stray word of a message.
func titlesOf(book *menu.Book, sittings ...sitting) (titles []string) {
	for _, s := range sittings {
		for _, d := range dishesOf(book, s.Dishes) {
			titles = append(titles, d.Title, d.OtherTitle)
		}
	}
	return titles
}
