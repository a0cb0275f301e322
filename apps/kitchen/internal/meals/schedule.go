package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// maxSittings is the most meals of one plan.
const maxSittings = 3 * input.MaxDays

// A scheduler works out which task a request is about, and which meals the task then has.
type scheduler struct {
	memory memory
	in     PlanRequest
	// days holds those of the request's Date, and eachDays those of each entry of Each.
	days     []civil.Date
	eachDays [][]civil.Date
	task     task
	// first reports that the request starts the task, so its conditions hold for every meal of it.
	first bool
}

// schedule returns the task of a request, with a sitting for each of its meals.
func (m *Meals) schedule(ctx context.Context, in PlanRequest) (*scheduler, error) {
	s := &scheduler{in: in}
	var err error
	if s.memory, err = m.recall(ctx); err != nil {
		return nil, err
	}
	if err := s.resolveDays(ctx); err != nil {
		return nil, err
	}
	var saved []Saved
	if len(s.days) > 0 {
		if saved, err = m.Between(ctx, s.days[0], s.days[len(s.days)-1]); err != nil {
			return nil, err
		}
	}
	s.choose(saved)
	fresh := s.task.ID == ""
	if fresh {
		s.task.ID = revision.NewID()
	}
	s.layOut(ctx)
	switch speaker := wording.For(ctx); {
	case len(s.task.Sittings) == 0:
		return nil, speaker.Refuse(kaopu.Invalid, "plan.allSkipped")
	case len(s.task.days()) > input.MaxDays:
		return nil, speaker.Refuse(kaopu.Invalid, "error.manyDays", input.MaxDays)
	case fresh:
		s.inherit()
	}
	return s, nil
}

func (s *scheduler) revising() bool {
	return s.in.Revise || len(s.in.Replace)+len(s.in.Remove)+len(s.in.Drop) > 0
}

func (s *scheduler) resolveDays(ctx context.Context) (err error) {
	if s.days, err = input.Days(ctx, s.in.Date); err != nil {
		return err
	}
	// Beside a plan for next week, "Wednesday" is that week's.
	inHand := s.memory.inHand()
	if s.revising() && len(inHand.days()) > 1 && input.ByWeekday(ctx, s.in.Date) {
		s.days = inHand.near(s.days)
	}
	if s.in.Days > 1 && len(s.days) < 2 {
		first := cmp.Or(cmp.Or(s.days...), nextDayFor(ctx, cmp.Or(s.in.Meal, Dinner)))
		if len(s.days) == 0 && s.revising() {
			first = cmp.Or(cmp.Or(inHand.days()...), first)
		}
		for s.days = nil; len(s.days) < s.in.Days; {
			s.days = append(s.days, first.AddDays(len(s.days)))
		}
	}
	around := task{Sittings: list.Map(s.days, func(day civil.Date) sitting { return sitting{Slot: Slot{Date: day}} })}
	if len(s.days) == 0 && (s.revising() || inHand.Pending) {
		around = inHand
	}
	for _, each := range s.in.Each {
		days, err := input.Days(ctx, each.Date)
		if err != nil {
			return err
		}
		if input.ByWeekday(ctx, each.Date) {
			days = around.near(days)
		}
		s.eachDays = append(s.eachDays, days)
	}
	return nil
}

// choose picks the task to revise. It leaves an ID empty for a new one.
func (s *scheduler) choose(saved []Saved) {
	inHand, meal := s.memory.inHand(), s.in.Meal
	unsettled := inHand.Pending || inHand.NoSave || len(inHand.Saved) == 0 && !slices.ContainsFunc(inHand.Sittings, func(s sitting) bool { return len(s.Dishes) > 0 })
	if len(s.days) == 0 {
		sameMeal := meal == "" || slices.Contains(inHand.mealtimes(), meal) || slices.Contains(inHand.Assumed, "meal")
		if s.revising() || unsettled && sameMeal && inHand.covers(slices.Concat(s.eachDays...), "") {
			s.task = inHand
		}
		return
	}
	if !s.revising() {
		meal = cmp.Or(meal, Dinner)
	}
	there := list.Filter(saved, func(m Saved) bool {
		return slices.Contains(s.days, m.Date) && m.Mealtime == cmp.Or(meal, Dinner) && !m.Cooked
	})
	for _, t := range slices.Backward(s.memory.Tasks) {
		if t.covers(s.days, meal) {
			if s.task = t; !t.Pending && len(t.Saved) > len(there) && len(there) > 0 {
				// Some meals of a saved plan are revised by themselves, under its wishes and exclusions.
				s.task = task{Wishes: Wishes{MaxMinutes: t.Wishes.MaxMinutes, Passed: t.Wishes.Passed}}
				s.task.takeSaved(there)
			}
			return
		}
	}
	switch {
	case s.revising() && len(there) == len(s.days) && (!unsettled || inHand.ID == "" || len(s.in.Replace)+len(s.in.Remove) > 0):
		s.task.takeSaved(there)
	case s.revising() && len(inHand.Saved) > 1:
		s.task = task{Exclude: inHand.Exclude, Wishes: inHand.Wishes}
	case s.revising(), unsettled && slices.Contains(inHand.Assumed, "date"):
		s.task = inHand
	}
}

// layOut gives the task its sittings.
func (s *scheduler) layOut(ctx context.Context) {
	t, meal := &s.task, s.in.Meal
	if s.first = len(t.Sittings) == 0; s.first {
		t.Assumed = []string{"date", "meal", "servings"}
	}
	times := t.mealtimes()
	if meal != "" && !slices.Contains(times, meal) {
		times = []string{meal}
	}
	switch days := s.days; {
	case s.first:
		s.layOutNew(ctx)
	case !t.covers(days, "") || !slices.Equal(times, t.mealtimes()) && len(t.on(days, "")) == len(t.Sittings):
		if len(days) == 0 {
			days = t.days()
		}
		t.moveTo(slotsOf(days, times))
	case meal != "":
		for _, slot := range slotsOf(days, []string{meal}) {
			t.join(slot)
		}
	}
	s.applyEach()
	slices.SortFunc(t.Sittings, func(a, b sitting) int { return a.compare(b.Slot) })
	if len(s.days) > 0 || len(slices.Concat(s.eachDays...)) > 0 {
		t.said("date")
	}
	if meal != "" || slices.ContainsFunc(s.in.Each, func(e MealConditions) bool { return e.Meal != "" }) {
		t.said("meal")
	}
}

// layOutNew gives a new task the request's meal on each of its days. Dinner is assumed only where Each names no meal.
func (s *scheduler) layOutNew(ctx context.Context) {
	days := s.days
	if len(days) == 0 && len(slices.Concat(s.eachDays...)) == 0 {
		days = []civil.Date{nextDayFor(ctx, cmp.Or(s.in.Meal, Dinner))}
	}
	for _, day := range days {
		named := false
		for i, each := range s.in.Each {
			if each.Meal != "" && !each.Skip && (len(s.eachDays[i]) == 0 || slices.Contains(s.eachDays[i], day)) {
				named = true
				s.task.join(Slot{day, each.Meal})
			}
		}
		if s.in.Meal != "" || !named {
			s.task.join(Slot{day, cmp.Or(s.in.Meal, Dinner)})
		}
	}
}

// applyEach adds the meals that Each names and the task lacks, and then takes out those that it skips.
func (s *scheduler) applyEach() {
	t := &s.task
	for i, each := range s.in.Each {
		days := s.eachDays[i]
		if len(days) == 0 {
			days = t.days()
		}
		for _, day := range days {
			if !each.Skip && !t.covers([]civil.Date{day}, each.Meal) && len(t.Sittings) <= maxSittings {
				usual := t.mealtimes()
				slices.Reverse(usual)
				t.join(Slot{day, cmp.Or(each.Meal, s.in.Meal, cmp.Or(usual...), Dinner)})
			}
		}
	}
	for i, each := range s.in.Each {
		if each.Skip && (len(s.eachDays[i]) > 0 || each.Meal != "") {
			for _, j := range slices.Backward(t.on(s.eachDays[i], each.Meal)) {
				t.Sittings = slices.Delete(t.Sittings, j, j+1)
			}
		}
	}
}

// inherit keeps what an earlier task of the thread excluded from a slot that a new task plans again.
func (s *scheduler) inherit() {
	for _, own := range s.task.Sittings {
		for _, e := range s.memory.exclusionsOn(own.Slot) {
			e.Days = []civil.Date{own.Date}
			s.task.Exclude = diet.Merge(s.task.Exclude, e)
		}
	}
}

func slotsOf(days []civil.Date, times []string) (slots []Slot) {
	for _, day := range days {
		for _, meal := range times {
			slots = append(slots, Slot{day, meal})
		}
	}
	return slots
}

func (t *task) said(what string) {
	t.Assumed = list.Filter(t.Assumed, func(other string) bool { return other != what })
}

// join adds a sitting for the task's head count, unless it has one there.
func (t *task) join(slot Slot) {
	if !t.covers([]civil.Date{slot.Date}, slot.Mealtime) {
		next := sitting{Slot: slot}
		if len(t.Sittings) > 0 {
			next.Servings = t.Sittings[0].Servings
		}
		t.Sittings = append(t.Sittings, next)
	}
}

// moveTo puts the task in other slots. A sitting stays with its slot, or moves with the task if that keeps its size.
func (t *task) moveTo(slots []Slot) {
	before := *t
	t.Sittings = make([]sitting, len(slots))
	for i, slot := range slots {
		t.Sittings[i] = sitting{Servings: before.Sittings[0].Servings}
		if same := before.on([]civil.Date{slot.Date}, slot.Mealtime); len(slots) == len(before.Sittings) {
			t.Sittings[i] = before.Sittings[i]
		} else if len(same) > 0 {
			t.Sittings[i] = before.Sittings[same[0]]
		}
		t.Sittings[i].Slot = slot
		if j := slices.IndexFunc(before.Sittings, func(s sitting) bool { return s.Slot == t.Sittings[i].From }); j >= 0 && len(slots) == len(before.Sittings) {
			t.Sittings[i].From = slots[j]
		}
	}
	t.Exclude = list.Map(t.Exclude, func(e diet.Exclusion) diet.Exclusion {
		var days []civil.Date
		for i, was := range before.Sittings {
			if len(e.Days) > 0 && e.Binds(was.Date, was.Mealtime) && len(slots) == len(before.Sittings) {
				days = append(days, slots[i].Date)
			}
		}
		// An exclusion whose day has left the plan may have moved with it, so it binds every day.
		if len(days) > 0 || !t.covers(e.Days, "") {
			e.Days = slices.Compact(days)
		}
		return e
	})
}

// nextDayFor returns today, or tomorrow if it is too late for that meal.
func nextDayFor(ctx context.Context, meal string) civil.Date {
	if kaopu.CallerOf(ctx).Now().Hour() >= map[string]int{Breakfast: 10, Lunch: 14, Dinner: 22}[meal] {
		return input.Today(ctx).AddDays(1)
	}
	return input.Today(ctx)
}
