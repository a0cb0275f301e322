package kitchen

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A PlanRequest asks for a meal, or one on each of several days. Within an agent's turn it only adds to what the
// user said: it cannot drop an exclusion, nor change a date, meal, head count or "don't save" that they stated.
type PlanRequest struct {
	Date     string   `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Days     int      `json:"days,omitzero" minimum:"1" maximum:"31"`
	Meal     string   `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	Servings int      `json:"servings,omitzero" minimum:"1" maximum:"100"`
	Exclude  []string `json:"exclude,omitempty" jsonschema:"foods to leave out"`
	Want     []string `json:"want,omitempty" jsonschema:"foods or dishes that the user asked for"`
	// MaxMinutes bounds each dish.
	MaxMinutes int   `json:"maxMinutes,omitzero" minimum:"1"`
	Swap       int   `json:"swap,omitzero" minimum:"1" maximum:"12" jsonschema:"number of the dish to replace"`
	Save       *bool `json:"save,omitempty"`
}

// A PlanResult is a plan, and the saveMeal draft whose content it is. Draft is nil if it is not to be saved.
type PlanResult struct {
	Plan
	Draft *kaopu.Draft `json:"draft"`
}

// A SaveRequest asks to save exactly these dishes, by ID or name, under the same rules as a [PlanRequest].
type SaveRequest struct {
	Date     string   `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Meal     string   `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	Servings int      `json:"servings,omitzero" minimum:"1" maximum:"100"`
	Dishes   []string `json:"dishes"`
	Exclude  []string `json:"exclude,omitempty"`
	// Add keeps the dishes, head count and exclusions of a meal that is already saved there.
	Add bool `json:"add,omitzero"`
}

// plannedKey carries planMeal's plan to saveMeal, so that what is shown and what is drafted are one value.
type plannedKey struct{}

func (k *Kitchen) definePlanMeal() {
	k.planMeal = &kaopu.Skill[PlanRequest, PlanResult]{
		Workflow: kaopu.Workflow[PlanRequest, PlanResult]{
			Name:        "planMeal",
			Description: "Plan or revise meals from the pantry and recipes, and draft them. What the user said is already applied, so {} is enough.",
			Steps:       []kaopu.Step{{Name: "understand"}, {Name: "readPantry"}, {Name: "pickDishes"}, {Name: "draft"}},
			Run:         k.runPlanMeal,
		},
		Done:     func(ctx context.Context, r PlanResult) error { return k.verifyDishes(ctx, r.Plan) },
		Brief:    func(_ context.Context, r PlanResult) string { return r.brief() },
		Failures: []kaopu.Failure{{Code: nothingFits, Next: "Ask the user which of these to relax. Do not suggest dishes yourself."}},
	}
}

func (k *Kitchen) runPlanMeal(ctx context.Context, in PlanRequest) (PlanResult, error) {
	ctx, err := k.inHouseLanguage(speaking(ctx, slices.Concat(in.Exclude, in.Want)...))
	if err != nil {
		return PlanResult{}, err
	}
	t, err := kaopu.Do(ctx, "understand", func(ctx context.Context) (task, error) { return taskWith(ctx, in) })
	if err != nil {
		return PlanResult{}, err
	}
	o := keep(ctx, t).order(ctx, t)
	readable, err := kaopu.Do(ctx, "readPantry", func(ctx context.Context) (bool, error) {
		_, err := k.readPantry.Call(ctx, struct{}{})
		return err == nil, ctx.Err()
	})
	if err != nil {
		return PlanResult{}, err
	}
	var result PlanResult
	result.Plan, err = kaopu.Do(ctx, "pickDishes", func(ctx context.Context) (Plan, error) { return k.plan(ctx, o, readable) })
	if err != nil {
		return PlanResult{}, err
	}
	t.Shown = mapped(result.meals(), func(m PlannedMeal) sitting { return sittingOf(m.Meal) })
	if len(t.Dates) > 0 {
		t.Dates = daysOf(t.Shown)
	}
	keep(ctx, t)
	kaopu.TurnOf(ctx).Card("meal", result.Plan)
	result.Draft, err = kaopu.Do(ctx, "draft", func(ctx context.Context) (*kaopu.Draft, error) {
		if !o.Save || in.Save != nil && !*in.Save {
			return nil, withdrawPlans(ctx, func(p Plan) bool { return p.Task == t.ID })
		}
		first := sittingOf(result.Meal)
		draft, err := k.saveMeal.Propose(context.WithValue(ctx, plannedKey{}, result.Plan),
			SaveRequest{Date: first.Date.String(), Meal: first.Mealtime, Servings: first.Servings, Dishes: first.Dishes})
		return &draft, err
	})
	return result, err
}

// inHouseLanguage gives a caller who has no language that of most of the household's own recipes, or else of its pantry.
func (k *Kitchen) inHouseLanguage(ctx context.Context) (context.Context, error) {
	if kaopu.CallerOf(ctx).Language != "" {
		return ctx, nil
	}
	book, err := k.book(ctx)
	if err != nil {
		return ctx, err
	}
	if caller := kaopu.CallerOf(ctx); book.MainLanguage() != "" {
		caller.Language = book.MainLanguage()
		return kaopu.WithCaller(ctx, caller), nil
	}
	lots, _, _ := k.lots(ctx)
	return speaking(ctx, mapped(lots, func(l stock.Lot) string { return l.Food })...), nil
}

func (k *Kitchen) defineSaveMeal() {
	k.saveMeal = &kaopu.Action[SaveRequest, Plan, Meals]{
		Name:        "saveMeal",
		Description: "Draft saving a meal of the given dishes. It reserves their food.",
		Draft:       k.draftMeal,
		Summary:     func(ctx context.Context, p Plan) string { return voiceOf(ctx).plan(p) },
		Replaces: func(newer, older Plan) bool {
			return newer.Task == older.Task || len(older.Later) == 0 && slices.Contains(newer.slots(), older.Slot)
		},
		Rejected: messages()["plan.rejected"],
		Verify:   k.verifyPlan,
		Redraft: func(ctx context.Context, stale Plan) (Plan, error) {
			o := order{Task: stale.Task, Exclude: stale.said(), Wishes: stale.Wishes, Assumed: stale.Assumed}
			o.Meals = mapped(stale.meals(), func(m PlannedMeal) sitting { return sittingOf(m.Meal) })
			if stale.Frees != nil {
				o.Frees = stale.Frees.Slot
			}
			return k.plan(ctx, o, true)
		},
		Commit: k.commitPlan,
	}
}

func (k *Kitchen) draftMeal(ctx context.Context, in SaveRequest) (Plan, error) {
	if plan, ok := ctx.Value(plannedKey{}).(Plan); ok {
		return plan, nil
	}
	v := voiceOf(ctx)
	if len(in.Dishes) == 0 || len(in.Dishes) > maxDishes || len(strings.Join(in.Dishes, "")) > maxQuery {
		return Plan{}, v.refuse(kaopu.Invalid, "error.list", maxDishes)
	}
	t, err := taskWith(ctx, PlanRequest{Date: in.Date, Meal: in.Meal, Servings: in.Servings, Exclude: in.Exclude})
	if err != nil {
		return Plan{}, err
	}
	o := remembered.Get(ctx).order(ctx, t)
	if !o.Save {
		return Plan{}, v.refuse(kaopu.Invalid, "plan.noSave")
	}
	o.Meals, o.Wishes = o.Meals[:1], Wishes{Dishes: in.Dishes, Exact: true}
	there, err := k.mealAt(ctx, o.Meals[0].Slot)
	if err != nil {
		return Plan{}, err
	}
	if in.Add && there != nil && !there.Cooked {
		saved := taskOf(*there)
		o.Wishes.Dishes, o.Exclude = slices.Concat(saved.Shown[0].Dishes, in.Dishes), withExclusions(o.Exclude, saved.Exclude...)
		o.Meals[0].Servings, o.Assumed = there.Servings, slices.DeleteFunc(o.Assumed, func(what string) bool { return what == "servings" })
	}
	return k.plan(ctx, o, true)
}

// verifyDishes checks the dishes again, against the recipes and preferences as they now are.
func (k *Kitchen) verifyDishes(ctx context.Context, p Plan) error {
	l, err := k.limits(ctx, p.said())
	if err != nil {
		return err
	}
	book, err := k.book(ctx)
	if err != nil {
		return err
	}
	v := voiceOf(ctx)
	for _, m := range p.meals() {
		if sum, bad := digest(book, m.Dishes, l.rulesOn(m.Date), v.lang()); bad != nil {
			return v.refuse(kaopu.Stale, "stale.dishes", bad.Title)
		} else if sum != m.Checked {
			return v.refuse(kaopu.Stale, "stale.dishes", v.titles(m.Dishes))
		}
	}
	return nil
}

// verifyPlan refuses a plan if a slot has changed hands, a dish is no longer as it was checked, or the pantry now
// covers less of it. Nothing else makes it stale.
func (k *Kitchen) verifyPlan(ctx context.Context, p Plan) error {
	for _, m := range p.meals() {
		if err := k.verifySlot(ctx, m.Slot, m.Replaces); err != nil {
			return err
		}
	}
	if p.Frees != nil {
		if err := k.verifySlot(ctx, p.Frees.Slot, p.Frees); err != nil {
			return err
		}
	}
	if err := k.verifyDishes(ctx, p); err != nil || p.Status != PantryRead {
		return err
	}
	lots, _, err := k.lots(ctx)
	if err != nil {
		return err
	}
	from := earlier(p.Date, today(ctx))
	saved, err := k.meals(ctx, from, lastDay)
	if err != nil {
		return err
	}
	pantry := reserve(lots, saved, from, p.slots()...)
	for _, m := range p.meals() {
		for _, was := range m.Needs {
			if pantry.Take(was.Need, m.Date).Worse(was) {
				return voiceOf(ctx).refuse(kaopu.Stale, "stale.stock", was.Food)
			}
		}
	}
	return nil
}

func (k *Kitchen) commitPlan(ctx context.Context, tx kaopu.Tx, p Plan) (Meals, error) {
	var saved Meals
	for _, m := range p.meals() {
		var without []string
		for _, e := range exclusionsOn(p.Exclusions, m.Date) {
			if e.Scope == mealScope && !e.Private {
				without = append(without, e.Food)
			}
		}
		row := savedMeal{Meal: m.Meal, Task: p.Task, Without: without, Needs: mapped(m.Needs, func(u stock.Use) stock.Need { return u.Need })}
		for _, was := range []*SeenMeal{m.Replaces, p.Frees} {
			if was == nil {
				continue
			}
			old, err := k.mealAt(ctx, was.Slot)
			if err != nil {
				return saved, err
			}
			row.ID = old.ID
			if err := deleteMeal(ctx, tx, was.Slot); err != nil {
				return saved, err
			}
		}
		if err := putMeal(ctx, tx, row); err != nil {
			return saved, err
		}
		saved.Meals = append(saved.Meals, m.Meal)
	}
	return saved, nil
}
