package meals

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/civil"
)

// KeepDays is how many days after a meal its leftovers may be planned.
const KeepDays = 3

// Feeds reports whether a meal's leftovers can be eaten in a slot.
func (m Meal) Feeds(slot Slot) bool {
	return len(m.Dishes) > 0 && m.keepsUntil(slot)
}

func (s Slot) keepsUntil(later Slot) bool {
	return s.compare(later) < 0 && later.Date.Sub(s.Date) <= KeepDays
}

// extraFor returns the portions that the saved leftovers take from whatever is cooked in a slot.
func extraFor(saved []Saved, slot Slot) (portions int) {
	for _, s := range saved {
		if s.From == slot {
			portions += s.Servings
		}
	}
	return portions
}

// instead returns a night off, or one of leftovers, which keeps the head count of its slot. A free slot takes that of
// the meal that they are from.
func (e *editor) instead(ctx context.Context, c *Change, slot Slot) (*Saved, error) {
	meal := &Saved{Meal: Meal{Slot: slot, Instead: c.Op}}
	if c.Op != Leftovers {
		return meal, nil
	}
	there, err := e.at(ctx, slot)
	if meal.Servings = c.Servings; there != nil {
		meal.Servings = cmp.Or(c.Servings, there.Servings)
	}
	if err != nil || c.From == "" {
		return meal, err
	}
	day, err := sourceDay(ctx, c.From, slot)
	if err != nil {
		return nil, err
	}
	saved, err := e.Between(ctx, day, day)
	sources := list.Filter(saved, func(s Saved) bool { return len(s.Dishes) > 0 && s.Slot != slot })
	if err != nil || len(sources) == 0 {
		return nil, cmp.Or(err, e.Refuse(kaopu.Invalid, "meal.noneOn", e.Day(day)))
	}
	source := sources[len(sources)-1]
	if !source.Feeds(slot) {
		return nil, e.Refuse(kaopu.Invalid, "leftovers.keep", KeepDays)
	}
	c.From, meal.From, meal.Servings = day.String(), source.Slot, cmp.Or(meal.Servings, source.Servings)
	return meal, nil
}

// sourceDay returns the day that leftovers in a slot are from. A weekday is the one before them, even if it has passed.
func sourceDay(ctx context.Context, from string, slot Slot) (civil.Date, error) {
	day, err := input.Day(ctx, from)
	if err == nil && input.ByWeekday(ctx, from) {
		const week = 7
		day = slot.Date.AddDays(-((slot.Date.Sub(day)%week + week) % week))
	}
	return day, err
}

// eatLeftovers has some meals of a plan eat the leftovers of the last meal that it cooks before them on a day.
func (r *reviser) eatLeftovers(ctx context.Context, from string, s scope) error {
	if from == "" {
		return nil
	}
	t := &r.task
	for _, i := range t.on(s.days, s.meal) {
		own := &t.Sittings[i]
		day, err := sourceDay(ctx, from, own.Slot)
		if err != nil {
			return err
		}
		sources := list.Filter(t.Sittings, func(source sitting) bool { return source.Date == day && source.feeds(own.Slot) })
		if len(sources) == 0 {
			return r.Refuse(kaopu.Invalid, "leftovers.source", own.Words(r.Speaker), KeepDays)
		}
		own.From, own.Dishes = sources[len(sources)-1].Slot, nil
	}
	return nil
}

func (s sitting) feeds(slot Slot) bool { return s.From == (Slot{}) && s.keepsUntil(slot) }

// checkLeftovers has a sitting cook after all if the plan no longer has the meal that was to feed it.
func (p *planner) checkLeftovers() {
	p.sittings = list.Map(p.sittings, func(s sitting) sitting {
		if s.From == (Slot{}) || slices.ContainsFunc(p.sittings, func(source sitting) bool { return source.Slot == s.From && source.feeds(s.Slot) }) {
			return s
		}
		p.note("leftovers.lost", s.Slot.Words(p.Speaker))
		return s.eating(Slot{})
	})
}

func (p *planner) plans(slot Slot) bool {
	return slices.ContainsFunc(p.sittings, func(s sitting) bool { return s.Slot == slot })
}

// extraFor returns the portions that a slot cooks for the plan's leftovers, and for the saved ones that the plan leaves alone.
func (p *planner) extraFor(slot Slot) int {
	portions := extraFor(list.Filter(p.saved, func(s Saved) bool { return !p.plans(s.Slot) }), slot)
	for _, s := range p.sittings {
		if s.From == slot {
			portions += p.servings(s)
		}
	}
	return portions
}

// settleLeftovers keeps leftovers with the meal that they are from, wherever the changes have put either, and has
// each meal cook as much extra as its leftovers now take.
func (e *editor) settleLeftovers(ctx context.Context) error {
	saved, err := e.Between(ctx, e.today.AddDays(-2*KeepDays), input.LastDay)
	if err != nil {
		return err
	}
	for _, l := range e.outcome(saved) {
		if l.From == (Slot{}) {
			continue
		}
		source := mealIn(saved, l.From)
		if s := e.stepFrom(l.From); s != nil {
			source = s.After
		}
		switch {
		case source != nil && source.Feeds(l.Slot) && source.Slot != l.From:
			e.stepTo(l).After.From = source.Slot
		case (source == nil || !source.Feeds(l.Slot)) && !l.Date.Before(e.today):
			after := e.stepTo(l).After
			after.From, e.notes = Slot{}, append(e.notes, e.Say("leftovers.lost", l.Slot.Words(e.Speaker)))
		}
	}
	plan := e.outcome(saved)
	for _, meal := range plan {
		if extra := extraFor(plan, meal.Slot); extra != meal.Extra && len(meal.Dishes) > 0 && !meal.Cooked {
			s := e.stepTo(meal)
			s.After.Extra = extra
			if err := e.edit(ctx, Change{}, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// outcome returns saved meals as the steps leave them.
func (e *editor) outcome(saved []Saved) []Saved {
	plan := list.Filter(saved, func(s Saved) bool { return e.stepFrom(s.Slot) == nil })
	for _, s := range e.steps {
		if s.After != nil {
			plan = append(plan, *s.After)
		}
	}
	return plan
}

// stepFrom returns the step of the meal that stood in a slot, or nil if no change has touched it.
func (e *editor) stepFrom(slot Slot) *Step {
	if i := slices.IndexFunc(e.steps, func(s *Step) bool { return s.Before != nil && s.Before.Slot == slot }); i >= 0 {
		return e.steps[i]
	}
	return nil
}

// stepTo returns the step of a meal of the outcome.
func (e *editor) stepTo(meal Saved) *Step {
	if i := slices.IndexFunc(e.steps, func(s *Step) bool { return s.After != nil && s.After.Slot == meal.Slot }); i >= 0 {
		return e.steps[i]
	}
	return e.step(meal)
}

// noteLeftovers says what a plan does to leftovers that it cannot change by itself.
func (p *planner) noteLeftovers() {
	for _, s := range p.sittings {
		if there := mealIn(p.saved, s.Slot); there != nil && there.From != (Slot{}) && !p.plans(there.From) {
			p.note("leftovers.spare", there.From.Words(p.Speaker))
		}
	}
	for _, s := range p.saved {
		if s.From != (Slot{}) && s.From == p.order.Frees {
			p.note("leftovers.lost", s.Slot.Words(p.Speaker))
		}
	}
}
