package kitchen

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A MealRequest points at saved meals. What it leaves out is worked out from the plan.
type MealRequest struct {
	Date string `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	// Days widens a cancellation to the days that follow Date.
	Days int `json:"days,omitzero" minimum:"1" maximum:"31"`
}

// A MoveRequest asks to move a saved meal to another day, another meal, or both.
type MoveRequest struct {
	Date   string `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Meal   string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	ToDate string `json:"toDate,omitempty"`
	ToMeal string `json:"toMeal,omitempty" enum:"breakfast,lunch,dinner"`
}

// A SeenMeal is a saved meal as a draft found it. The draft is stale once its Revision has changed.
type SeenMeal struct {
	Meal
	Revision string `json:"revision"`
}

func seen(m *savedMeal) *SeenMeal {
	if m == nil {
		return nil
	}
	return &SeenMeal{m.Meal, m.Revision}
}

// A Move takes a meal to another slot, in place of any meal there.
type Move struct {
	SeenMeal
	To       Slot      `json:"to"`
	Replaces *SeenMeal `json:"replaces,omitempty"`
}

// A Cancellation removes meals from the plan.
type Cancellation struct {
	Meals []SeenMeal `json:"meals"`
}

// Cooking marks a meal as cooked and deducts what it took.
type Cooking struct {
	SeenMeal
	Take []Deduction `json:"take,omitempty"`
	// Unmeasured names foods at home whose amounts could not be compared, and so stay as they are.
	Unmeasured []string `json:"unmeasured,omitempty"`
}

// verifySlot refuses unless a slot still holds the meal that was seen in it, or is still free.
func (k *Kitchen) verifySlot(ctx context.Context, slot Slot, was *SeenMeal) error {
	now, err := k.mealAt(ctx, slot)
	if err != nil || now == nil && was == nil || now != nil && was != nil && now.Revision == was.Revision {
		return err
	}
	v := voiceOf(ctx)
	return v.refuse(kaopu.Stale, "stale.slot", v.slot(slot))
}

// mealsMeant returns the saved meals that a request can mean. Without a date those are all still to be cooked.
func (k *Kitchen) mealsMeant(ctx context.Context, in MealRequest) ([]savedMeal, error) {
	v := voiceOf(ctx)
	date, err := v.parseDay(in.Date)
	if err != nil {
		return nil, err
	}
	from, to := date, date.AddDays(max(in.Days-1, 0))
	if date.IsZero() {
		from, to = today(ctx), lastDay
	}
	meals, err := k.meals(ctx, from, to)
	meals = slices.DeleteFunc(meals, func(m savedMeal) bool { return in.Meal != "" && m.Mealtime != in.Meal })
	open := slices.DeleteFunc(slices.Clone(meals), func(m savedMeal) bool { return m.Cooked })
	switch {
	case err != nil || len(open) > 0:
		return open, err
	case len(meals) > 0:
		return nil, v.refuse(kaopu.Invalid, "meal.alreadyCooked", v.slot(meals[len(meals)-1].Slot))
	case date.IsZero():
		return nil, v.refuse(kaopu.Invalid, "meal.noneToChange")
	}
	return nil, v.refuse(kaopu.Invalid, "meal.noneOn", v.day(date))
}

func (v voice) whichMeal(meals []savedMeal) error {
	return v.refuse(kaopu.Invalid, "meal.which", v.list(mapped(meals[:min(len(meals), 7)], func(m savedMeal) string { return v.slot(m.Slot) })))
}

func (k *Kitchen) defineMealActions() {
	k.moveMeal = &kaopu.Action[MoveRequest, Move, Meal]{
		Name:        "moveMeal",
		Description: "Draft moving a saved meal.",
		Draft:       k.draftMove,
		Summary: func(ctx context.Context, m Move) string {
			v := voiceOf(ctx)
			return paragraphs(v.say("move.summary", v.slot(m.To), v.meal(m.Meal)), v.replaces(m.Replaces))
		},
		Replaces: func(newer, older Move) bool { return newer.Slot == older.Slot },
		Verify: func(ctx context.Context, m Move) error {
			return cmp.Or(k.verifySlot(ctx, m.Slot, &m.SeenMeal), k.verifySlot(ctx, m.To, m.Replaces))
		},
		Redraft: func(ctx context.Context, m Move) (Move, error) {
			return k.draftMove(ctx, MoveRequest{m.Date.String(), m.Mealtime, m.To.Date.String(), m.To.Mealtime})
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, move Move) (Meal, error) {
			m, err := k.mealAt(ctx, move.Slot)
			if err != nil {
				return Meal{}, err
			}
			m.Slot = move.To
			return m.Meal, cmp.Or(deleteMeal(ctx, tx, move.Slot), putMeal(ctx, tx, *m))
		},
	}
	k.cancelMeal = &kaopu.Action[MealRequest, Cancellation, Meals]{
		Name:        "cancelMeal",
		Description: "Draft cancelling a saved meal.",
		Draft: func(ctx context.Context, in MealRequest) (Cancellation, error) {
			meals, err := k.mealsMeant(ctx, in)
			if in.Date == "" && len(meals) > 1 {
				err = voiceOf(ctx).whichMeal(meals)
			}
			return Cancellation{mapped(meals, func(m savedMeal) SeenMeal { return *seen(&m) })}, err
		},
		Summary: func(ctx context.Context, c Cancellation) string {
			v := voiceOf(ctx)
			return paragraphs(v.say("cancel.summary"), bullets(mapped(c.Meals, func(m SeenMeal) string { return v.meal(m.Meal) })))
		},
		Verify: func(ctx context.Context, c Cancellation) error {
			return cmp.Or(mapped(c.Meals, func(m SeenMeal) error { return k.verifySlot(ctx, m.Slot, &m) })...)
		},
		Redraft: k.redraftCancellation,
		Commit: func(ctx context.Context, tx kaopu.Tx, c Cancellation) (Meals, error) {
			err := cmp.Or(mapped(c.Meals, func(m SeenMeal) error { return deleteMeal(ctx, tx, m.Slot) })...)
			return Meals{mapped(c.Meals, func(m SeenMeal) Meal { return m.Meal })}, err
		},
	}
	k.markCooked = &kaopu.Action[MealRequest, Cooking, Meal]{
		Name:        "markCooked",
		Description: "Draft marking a saved meal as cooked, which deducts its food.",
		Draft:       k.draftCooking,
		Summary:     func(ctx context.Context, c Cooking) string { return voiceOf(ctx).cooking(c) },
		Replaces:    func(newer, older Cooking) bool { return newer.Slot == older.Slot },
		Verify: func(ctx context.Context, c Cooking) error {
			return cmp.Or(k.verifySlot(ctx, c.Slot, &c.SeenMeal), k.verifyDeductions(ctx, c.Take))
		},
		Redraft: func(ctx context.Context, c Cooking) (Cooking, error) {
			return k.draftCooking(ctx, MealRequest{Date: c.Date.String(), Meal: c.Mealtime})
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, c Cooking) (Meal, error) {
			m, err := k.mealAt(ctx, c.Slot)
			if err == nil && len(c.Take) > 0 {
				err = k.changePantry(ctx, tx, nil, c.Take)
			}
			if err != nil {
				return Meal{}, err
			}
			m.Cooked = true
			return m.Meal, putMeal(ctx, tx, *m)
		},
	}
}

func (k *Kitchen) draftMove(ctx context.Context, in MoveRequest) (Move, error) {
	v := voiceOf(ctx)
	day, err := v.parseDay(in.ToDate)
	if err != nil {
		return Move{}, err
	}
	meals, err := k.mealsMeant(ctx, MealRequest{Date: in.Date, Meal: in.Meal})
	if err != nil {
		return Move{}, err
	}
	if len(meals) > 1 {
		return Move{}, v.whichMeal(meals)
	}
	move := Move{SeenMeal: *seen(&meals[0])}
	if move.To = (Slot{cmp.Or(day, move.Date), cmp.Or(in.ToMeal, move.Mealtime)}); move.To == move.Slot {
		return Move{}, v.refuse(kaopu.Invalid, "move.where", v.slot(move.Slot))
	}
	there, err := k.mealAt(ctx, move.To)
	move.Replaces = seen(there)
	return move, err
}

func (k *Kitchen) redraftCancellation(ctx context.Context, stale Cancellation) (Cancellation, error) {
	var fresh Cancellation
	for _, was := range stale.Meals {
		m, err := k.mealAt(ctx, was.Slot)
		if err != nil {
			return fresh, err
		}
		if m != nil && !m.Cooked {
			fresh.Meals = append(fresh.Meals, *seen(m))
		}
	}
	if len(fresh.Meals) == 0 {
		return fresh, voiceOf(ctx).refuse(kaopu.Invalid, "meal.noneToChange")
	}
	return fresh, nil
}

// justCooked returns the meals that "做好了" with no date can mean: today's, or else yesterday's, or else the only one
// planned. Saying it again finds the same meal cooked, and never moves on to another day's.
func (k *Kitchen) justCooked(ctx context.Context, meal string) ([]savedMeal, error) {
	now := today(ctx)
	meals, err := k.meals(ctx, now.AddDays(-1), lastDay)
	if err != nil {
		return nil, err
	}
	meals = slices.DeleteFunc(meals, func(m savedMeal) bool { return meal != "" && m.Mealtime != meal })
	day := now
	if len(meals) > 0 && !slices.ContainsFunc(meals, func(m savedMeal) bool { return m.Date == now }) {
		if day = meals[0].Date; day.After(now) && len(meals) > 1 {
			return nil, voiceOf(ctx).whichMeal(meals)
		}
	}
	return k.mealsMeant(ctx, MealRequest{Date: day.String(), Meal: meal})
}

// draftCooking takes, of several meals on one day, the one nearest the hour.
func (k *Kitchen) draftCooking(ctx context.Context, in MealRequest) (Cooking, error) {
	var meals []savedMeal
	var err error
	if in.Date == "" {
		meals, err = k.justCooked(ctx, in.Meal)
	} else {
		meals, err = k.mealsMeant(ctx, MealRequest{Date: in.Date, Meal: in.Meal})
	}
	if err != nil {
		return Cooking{}, err
	}
	m := meals[len(meals)-1]
	now := Slot{today(ctx), mealAtHour(kaopu.CallerOf(ctx).Now().Hour())}
	if i := slices.IndexFunc(meals, func(m savedMeal) bool { return m.compare(now) >= 0 }); i >= 0 {
		m = meals[i]
	}
	lots, _, err := k.lots(ctx)
	if err != nil {
		return Cooking{}, err
	}
	c, ledger := Cooking{SeenMeal: *seen(&m)}, stock.NewLedger(lots)
	for _, line := range stock.Shopping(ledger.TakeAll(m.Needs, earlier(m.Date, today(ctx)))) {
		if line.Check {
			c.Unmeasured = append(c.Unmeasured, line.Names[0])
		}
	}
	c.Take = deductions(lots, ledger.Lots())
	return c, nil
}

// mealAtHour returns the meal that is being eaten, or comes next, at an hour of the day.
func mealAtHour(hour int) string {
	switch {
	case hour < 10:
		return breakfast
	case hour < 15:
		return lunch
	}
	return dinner
}

func (v voice) cooking(c Cooking) string {
	taken, unmeasured := v.say("cooked.nothing"), ""
	if len(c.Take) > 0 {
		taken = paragraphs(v.say("cooked.take"), bullets(mapped(c.Take, v.deduction)))
	}
	if len(c.Unmeasured) > 0 {
		unmeasured = v.say("cooked.unmeasured", plain(v.list(c.Unmeasured)))
	}
	return paragraphs(v.say("cooked.summary", v.meal(c.Meal)), taken, unmeasured)
}

func (v voice) replaces(old *SeenMeal) string {
	if old == nil {
		return ""
	}
	return v.say("plan.replaces", v.meal(old.Meal))
}
