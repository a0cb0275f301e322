package meals

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
)

// A Plan is the meals that one request names. Its own fields are those of the first.
type Plan struct {
	PlannedMeal
	Later      []PlannedMeal    `json:"later,omitempty"`
	Exclusions []diet.Exclusion `json:"exclusions"`
	// Shopping and FromPantry cover every meal of the plan.
	Shopping   []shopping.Item `json:"shopping"`
	FromPantry []shopping.Item `json:"fromPantry"`
	Status     pantry.Status   `json:"pantry"`
	// Assumed names what the user left unsaid: "date", "meal" or "servings".
	Assumed []string `json:"assumed,omitempty"`
	// Notes are for the person who plans, and are not saved.
	Notes  []string `json:"notes,omitempty"`
	Wishes Wishes   `json:"wishes,omitzero"`
	// Frees is the saved meal that this one is a revision of, if that is in another slot.
	Frees *Seen `json:"frees,omitempty"`
	// Task is the same for a plan and its revisions.
	Task string `json:"task"`
}

// A PlannedMeal is a meal with what it assumes.
type PlannedMeal struct {
	Meal
	// Own holds the wishes for this meal alone.
	Own Wishes `json:"own,omitzero"`
	// Needs says how much of each food the meal takes, and how much of that it reserves.
	Needs    []stock.Use `json:"needs"`
	Replaces *Seen       `json:"replaces,omitempty"`
	// Digest sums up the recipes as they were checked.
	Digest string `json:"checked"`
}

// Meals returns every meal of the plan.
func (p Plan) Meals() []PlannedMeal { return append([]PlannedMeal{p.PlannedMeal}, p.Later...) }

// Slots returns the slots whose saved meals the plan does away with.
func (p Plan) Slots() []Slot {
	slots := list.Map(p.Meals(), func(m PlannedMeal) Slot { return m.Slot })
	if p.Frees != nil {
		slots = append(slots, p.Frees.Slot)
	}
	return slots
}

// Said returns the exclusions that do not come from preferences.
func (p Plan) Said() []diet.Exclusion {
	return list.Filter(p.Exclusions, func(e diet.Exclusion) bool { return e.Scope != diet.PreferenceScope })
}

func (p Plan) sittings() []sitting {
	return list.Map(p.Meals(), func(m PlannedMeal) sitting { return sittingOf(m.Meal, m.Own).eating(m.From) })
}

func (m PlannedMeal) needs() []stock.Need {
	return list.Map(m.Needs, func(u stock.Use) stock.Need { return u.Need })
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
	// Add keeps the dishes and exclusions of a meal that is already saved there, and its head count unless Servings is given.
	Add bool `json:"add,omitzero"`
}

// plannedKey carries planMeal's plan to saveMeal, so that what is shown and what is drafted are one value.
type plannedKey struct{}

// planningSkill returns a skill that plans meals, from an input that stands for a [PlanRequest].
func planningSkill[In any](m *Meals, name, description string, request func(In) PlanRequest) *kaopu.Skill[In, PlanResult] {
	return &kaopu.Skill[In, PlanResult]{
		Workflow: kaopu.Workflow[In, PlanResult]{
			Name: name, Description: description,
			Steps: []kaopu.Step{{Name: "understand"}, {Name: "readPantry"}, {Name: "pickDishes"}, {Name: "draft"}},
			// Raise Version when a step's result changes shape.
			Version: 1,
			Run:     func(ctx context.Context, in In) (PlanResult, error) { return m.runPlan(ctx, request(in)) },
		},
		Done:     func(ctx context.Context, r PlanResult) error { return m.verifyDishes(ctx, r.Plan) },
		Brief:    func(_ context.Context, r PlanResult) string { return r.brief() },
		Failures: []core.Failure{{Code: NothingFits, Next: "Ask the user which of these to relax. Do not suggest dishes yourself."}},
	}
}

func (m *Meals) definePlanning() {
	m.PlanSkill = planningSkill(m, "planMeal", "Plan new meals. date: any days, and meal. pantry: use food at home. want: dishes, foods, limits. exclude: foods, diets.",
		func(in PlanRequest) PlanRequest { return in })
	m.ReviseSkill = planningSkill(m, "revisePlan", "Change or move the unsaved plan. replace, remove: an old dish, its number or all. add: a dish, a food or any. drop: lift a wish or exclusion.",
		func(in Revision) PlanRequest {
			return PlanRequest{Revise: true, Date: in.Date, Meal: in.Meal, Conditions: in.Conditions, DishEdits: in.DishEdits, Drop: in.Drop}
		})
	m.SaveAction = &kaopu.Action[SaveRequest, Plan, Result]{
		Name:        "saveMeal",
		Description: "Draft saving a meal of the given dishes. It reserves their food.",
		Draft:       m.draftSave,
		Summary:     func(ctx context.Context, p Plan) string { return p.Words(wording.For(ctx)) },
		Replaces: func(newer, older Plan) bool {
			return newer.Task == older.Task || !slices.ContainsFunc(older.Meals(), func(m PlannedMeal) bool { return !slices.Contains(newer.Slots(), m.Slot) })
		},
		Rejected: wording.Phrases.Text("plan.rejected"),
		Verify:   m.verifyPlan,
		Redraft: func(ctx context.Context, stale Plan) (Plan, error) {
			o := order{Task: task{ID: stale.Task, Sittings: stale.sittings(), Exclude: stale.Said(), Wishes: stale.Wishes, Assumed: stale.Assumed}}
			if stale.Frees != nil {
				if now, err := m.at(ctx, stale.Frees.Slot); err == nil && now != nil && !now.Cooked {
					o.Frees = now.Slot
				}
			}
			return m.plan(ctx, o, true)
		},
		Commit: m.commitPlan,
	}
}

func (m *Meals) runPlan(ctx context.Context, in PlanRequest) (PlanResult, error) {
	ctx, err := m.inHouseLanguage(wording.WithLanguageOf(ctx, slices.Concat(in.Exclude, in.Allergies, in.Want)...))
	if err != nil {
		return PlanResult{}, err
	}
	o, err := kaopu.Do(ctx, "understand", func(ctx context.Context) (order, error) { return m.understand(ctx, in) })
	if err != nil {
		return PlanResult{}, err
	}
	t := o.Task
	hold(ctx, t)
	readable, err := kaopu.Do(ctx, "readPantry", func(ctx context.Context) (bool, error) {
		// The call is stored with the run, so it asks only for what is urgent. pickDishes reads all of the pantry.
		_, err := m.pantry.ReadTool.Call(ctx, pantry.Query{Expiring: true})
		return err == nil, ctx.Err()
	})
	if err != nil {
		return PlanResult{}, err
	}
	var result PlanResult
	result.Plan, err = kaopu.Do(ctx, "pickDishes", func(ctx context.Context) (Plan, error) {
		plan, err := m.plan(ctx, o, readable)
		if err != nil {
			// No new draft supersedes the old one, which must not outlive an exclusion that it breaks.
			_, withdrawErr := m.WithdrawBroken(ctx)
			return plan, cmp.Or(withdrawErr, err)
		}
		return plan, nil
	})
	if err != nil {
		return PlanResult{}, err
	}
	t.Sittings = result.sittings()
	hold(ctx, t)
	result.Draft, err = kaopu.Do(ctx, "draft", func(ctx context.Context) (*kaopu.Draft, error) {
		if t.NoSave || kaopu.CallerOf(ctx).Role == kaopu.RoleViewer {
			kaopu.TurnOf(ctx).Card("meal", result.Plan) // A draft is its own card.
			return nil, m.withdrawTask(ctx, t.ID)
		}
		first := t.Sittings[0]
		draft, err := m.SaveAction.Propose(context.WithValue(ctx, plannedKey{}, result.Plan),
			SaveRequest{Date: first.Date.String(), Meal: first.Mealtime, Servings: first.Servings, Dishes: first.Dishes})
		return &draft, err
	})
	return result, err
}

// inHouseLanguage gives a caller who has no language that of most of the household's own recipes, or else of its pantry.
func (m *Meals) inHouseLanguage(ctx context.Context) (context.Context, error) {
	caller := kaopu.CallerOf(ctx)
	if caller.Language != "" {
		return ctx, nil
	}
	book, err := m.recipes.Book(ctx)
	if err != nil {
		return ctx, err
	}
	if caller.Language = book.MainLanguage(); caller.Language != "" {
		return kaopu.WithCaller(ctx, caller), nil
	}
	lots, _, _ := m.pantry.Lots(ctx) // An unreadable pantry has no language.
	return wording.WithLanguageOf(ctx, list.Map(lots, func(l stock.Lot) string { return l.Food })...), nil
}

func (m *Meals) draftSave(ctx context.Context, in SaveRequest) (Plan, error) {
	if plan, ok := ctx.Value(plannedKey{}).(Plan); ok {
		return plan, nil
	}
	if len(in.Dishes) == 0 || len(in.Dishes) > maxDishes || len(strings.Join(in.Dishes, "")) > input.MaxQuery {
		return Plan{}, wording.For(ctx).Refuse(kaopu.Invalid, "error.list", maxDishes)
	}
	if _, err := input.Day(ctx, in.Date); err != nil {
		return Plan{}, err
	}
	ctx, err := m.inHouseLanguage(ctx)
	if err != nil {
		return Plan{}, err
	}
	o, err := m.understand(ctx, PlanRequest{Date: in.Date, Meal: in.Meal, Conditions: Conditions{Servings: in.Servings, Exclude: in.Exclude}})
	if err != nil {
		return Plan{}, err
	}
	t := &o.Task
	t.Sittings, t.Wishes = t.Sittings[:1], Wishes{Dishes: in.Dishes, Exact: true}
	there, err := m.at(ctx, t.Sittings[0].Slot)
	if err != nil {
		return Plan{}, err
	}
	if in.Add && there != nil && len(there.Dishes) > 0 {
		t.Wishes.Dishes, t.Exclude = slices.Concat(sittingOf(there.Meal, Wishes{}).Dishes, in.Dishes), diet.Merge(t.Exclude, there.exclusions()...)
		t.Sittings[0].Servings = cmp.Or(in.Servings, there.Servings)
		t.said("servings")
	}
	return m.plan(ctx, o, true)
}

// verifyDishes checks the dishes again, against the recipes, allergies and preferences as they now are.
func (m *Meals) verifyDishes(ctx context.Context, p Plan) error {
	limits, err := diet.Load(ctx, m.app, p.Said()...)
	if err != nil {
		return err
	}
	book, err := m.recipes.Book(ctx)
	if err != nil {
		return err
	}
	s := wording.For(ctx)
	for _, meal := range p.Meals() {
		if sum, bad := digest(book, meal.Dishes, limits.RulesOn(meal.Date, meal.Mealtime)); bad != nil {
			return s.Refuse(kaopu.Stale, "stale.dishes", bad.Title)
		} else if sum != meal.Digest {
			return s.Refuse(kaopu.Stale, "stale.dishes", recipes.Titles(s, meal.Dishes))
		}
	}
	return nil
}

// verifyPlan refuses a plan if a slot has changed hands, a dish is no longer as it was checked, or the pantry now
// covers less of it. Nothing else makes it stale.
func (m *Meals) verifyPlan(ctx context.Context, p Plan) error {
	for _, meal := range p.Meals() {
		if err := m.verifySlot(ctx, meal.Slot, meal.Replaces); err != nil {
			return err
		}
	}
	if p.Frees != nil {
		if err := m.verifySlot(ctx, p.Frees.Slot, p.Frees); err != nil {
			return err
		}
	}
	if err := m.verifyDishes(ctx, p); err != nil || p.Status != pantry.Read {
		return err
	}
	lots, _, err := m.pantry.Lots(ctx)
	if err != nil {
		return err
	}
	from := input.Earlier(p.Date, input.Today(ctx))
	saved, err := m.Between(ctx, from, input.LastDay)
	if err != nil {
		return err
	}
	ledger := pantry.Free(lots, reservations(saved, p.Slots()...), from)
	for _, meal := range p.Meals() {
		for _, was := range meal.Needs {
			if ledger.Take(was.Need, meal.Date).Worse(was) {
				return wording.For(ctx).Refuse(kaopu.Stale, "stale.stock", was.Food)
			}
		}
	}
	return nil
}

func (m *Meals) commitPlan(ctx context.Context, tx kaopu.Tx, p Plan) (result Result, _ error) {
	for _, meal := range p.Meals() {
		row := Saved{Meal: meal.Meal, Task: p.Task, Without: without(p.Exclusions, meal.Slot), Needs: meal.needs()}
		for _, was := range []*Seen{meal.Replaces, p.Frees} {
			if was == nil {
				continue
			}
			old, err := m.at(ctx, was.Slot)
			if err != nil {
				return result, err
			}
			row.ID = old.ID
			if err := remove(ctx, tx, was.Slot); err != nil {
				return result, err
			}
		}
		stored, err := put(ctx, tx, row)
		if err != nil {
			return result, err
		}
		result.Meals = append(result.Meals, stored)
	}
	return result, nil
}
