package meals

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// Changes are exactly what would change in the saved plan.
type Changes struct {
	Steps []Step `json:"steps"`
	// Pantry is what cooking deducts, or what undoing it puts back. Unmeasured and Lacking are as in [Used].
	Pantry     pantry.Update `json:"pantry,omitzero"`
	Unmeasured []string      `json:"unmeasured,omitempty"`
	Lacking    []string      `json:"lacking,omitempty"`
	Notes      []string      `json:"notes,omitempty"`
	// Asked holds the changes, with their dates resolved.
	Asked []Change `json:"asked"`
	// Corrects is the key of the draft that this one replaces.
	Corrects string `json:"corrects,omitempty"`
}

// A Step is one meal before and after. Before is nil for a new night off, and After for a meal that goes.
type Step struct {
	Before *Seen  `json:"before,omitempty"`
	After  *Saved `json:"after,omitempty"`
	// Displaced reports that the meal goes because another takes its slot.
	Displaced bool `json:"displaced,omitzero"`
}

// A MealRequest points at saved meals. What it leaves out is worked out from the plan.
type MealRequest struct {
	Date string `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	// Days widens it to the days that follow Date.
	Days int `json:"days,omitzero" minimum:"1" maximum:"31"`
	// Version optionally is that of the meal as listMeals showed it. Any other meal in the slot is refused, and
	// under [Free] any meal at all.
	Version string `json:"version,omitempty"`
}

// Free is the version of a slot that holds no meal.
const Free = "free"

// A MoveRequest asks to move a saved meal to another day, another meal, or both.
type MoveRequest struct {
	MealRequest
	ToDate string `json:"toDate,omitempty"`
	ToMeal string `json:"toMeal,omitempty" enum:"breakfast,lunch,dinner"`
	// Exchange moves a meal that is there the other way, instead of replacing it.
	Exchange bool `json:"exchange,omitzero"`
}

// An EditRequest asks to change a saved meal's head count or dishes, or to cook nothing in its place.
type EditRequest struct {
	MealRequest
	Servings int `json:"servings,omitzero" minimum:"1" maximum:"100"`
	DishEdits
	Instead string `json:"instead,omitempty" enum:"off,leftovers"`
	// From is the day of the meal that is to cook extra for the leftovers.
	From string `json:"from,omitempty"`
}

// A CookedRequest asks to mark a meal as cooked, or to take that back.
type CookedRequest struct {
	MealRequest
	Undo bool `json:"undo,omitzero"`
}

func (m *Meals) defineChanges() {
	all := func(r Result) Result { return r }
	first := func(r Result) Meal { return r.Meals[0] }
	m.ChangeAction = changeAction(m, "changePlan", all,
		"Change saved meals. edit: total servings, or dishes. off: eating out.",
		func(ctx context.Context, in ChangeRequest) (Changes, error) {
			c, err := m.draftChanges(ctx, in.Changes)
			if err == nil {
				c.Corrects, err = pending.Corrected[Changes](ctx, m.ChangeAction.Name, in.Correct)
			}
			return c, err
		})
	m.MoveAction = changeAction(m, "moveMeal", first, "Draft moving a saved meal.",
		func(ctx context.Context, in MoveRequest) (Changes, error) {
			c := Change{Op: Move, To: in.ToDate, ToMeal: in.ToMeal}
			if in.Exchange {
				c.Op = Exchange
			}
			return m.draftOne(ctx, in.MealRequest, c)
		})
	m.CancelAction = changeAction(m, "cancelMeal", all, "Draft cancelling a saved meal.",
		func(ctx context.Context, in MealRequest) (Changes, error) {
			return m.draftOne(ctx, in, Change{Op: Cancel})
		})
	m.CookedAction = changeAction(m, "markCooked", first, "Draft marking a saved meal as cooked, which deducts its food, or undoing that.",
		func(ctx context.Context, in CookedRequest) (Changes, error) {
			if in.Undo {
				return m.draftOne(ctx, in.MealRequest, Change{Op: Uncook})
			}
			return m.draftOne(ctx, in.MealRequest, Change{Op: Cooked})
		})
	m.EditAction = changeAction(m, "editMeal", all, "Draft changing a saved meal's head count or dishes, or making it a night off.",
		func(ctx context.Context, in EditRequest) (Changes, error) {
			return m.draftOne(ctx, in.MealRequest, Change{Op: cmp.Or(in.Instead, Edit), From: in.From, Servings: in.Servings, DishEdits: in.DishEdits})
		})
}

// changeAction returns one of the ways to draft Changes. result picks what its receipt holds.
func changeAction[In, Out any](m *Meals, name string, result func(Result) Out, description string, draft func(context.Context, In) (Changes, error)) *kaopu.Action[In, Changes, Out] {
	return &kaopu.Action[In, Changes, Out]{
		Name: name, Description: description, Version: 1, Draft: draft, Verify: m.verifyChanges,
		Summary: func(ctx context.Context, c Changes) string { return c.words(wording.For(ctx)) },
		Replaces: func(newer, older Changes) bool {
			return newer.Corrects == pending.Key(older) || slices.EqualFunc(newer.Asked, older.Asked, func(a, b Change) bool {
				return a.Op == b.Op && a.Op != Edit && a.Date == b.Date && a.Meal == b.Meal
			})
		},
		Redraft: func(ctx context.Context, stale Changes) (Changes, error) { return m.draftChanges(ctx, stale.Asked) },
		Commit: func(ctx context.Context, tx kaopu.Tx, c Changes) (out Out, _ error) {
			r, err := m.commitChanges(ctx, tx, c)
			if err != nil {
				return out, err
			}
			return result(r), nil
		},
	}
}

// draftOne drafts one change to the meals that a request points at.
func (m *Meals) draftOne(ctx context.Context, in MealRequest, c Change) (Changes, error) {
	c.Date, c.Meal = in.Date, in.Meal
	if in.Version == "" && in.Days < 2 {
		return m.draftChanges(ctx, []Change{c})
	}
	day, err := input.Day(ctx, in.Date)
	if err != nil {
		return Changes{}, err
	}
	if in.Version != "" {
		c.Meal = cmp.Or(c.Meal, Dinner)
		there, err := m.at(ctx, Slot{day, c.Meal})
		if err != nil || versionOf(seen(there)) != in.Version {
			return Changes{}, cmp.Or(err, wording.For(ctx).Refuse(kaopu.Stale, "stale.shown"))
		}
	}
	var days []civil.Date
	for n := range max(in.Days, 1) {
		days = append(days, cmp.Or(day, input.Today(ctx)).AddDays(n))
	}
	c.Date = joinDays(days)
	changes, err := m.draftChanges(ctx, []Change{c})
	// The meal was read twice, and must be the one that was shown both times.
	var read *Seen
	for _, s := range changes.Steps {
		if s.Before != nil && s.Before.Slot == (Slot{day, c.Meal}) {
			read = s.Before
		}
	}
	if err == nil && in.Version != "" && versionOf(read) != in.Version {
		err = wording.For(ctx).Refuse(kaopu.Stale, "stale.shown")
	}
	return changes, err
}

func versionOf(meal *Seen) string {
	if meal == nil {
		return Free
	}
	return meal.Revision
}

func joinDays(days []civil.Date) string { return strings.Join(list.Map(days, civil.Date.String), ",") }

func (m *Meals) verifyChanges(ctx context.Context, c Changes) error {
	for _, s := range c.Steps {
		if s.uncooks() {
			if now, err := m.at(ctx, s.Before.Slot); err != nil || now == nil || now.Revision != s.Before.Revision {
				return cmp.Or(err, wording.For(ctx).Refuse(kaopu.Stale, "stale.shown"))
			}
		} else if s.Before != nil {
			if err := m.verifySlot(ctx, s.Before.Slot, s.Before); err != nil {
				return err
			}
		}
		if s.After == nil {
			continue
		}
		if !slices.ContainsFunc(c.Steps, func(other Step) bool { return other.Before != nil && other.Before.Slot == s.After.Slot }) {
			if err := m.verifySlot(ctx, s.After.Slot, nil); err != nil {
				return err
			}
		}
	}
	return cmp.Or(m.verifyAdded(ctx, c), m.pantry.Verify(ctx, c.Pantry))
}

// verifyAdded checks the dishes that join a meal again, against the allergies and preferences as they now are.
func (m *Meals) verifyAdded(ctx context.Context, c Changes) error {
	checker, err := m.recipes.Checker(ctx)
	if err != nil {
		return err
	}
	for _, s := range list.Filter(c.Steps, func(s Step) bool { return s.After != nil }) {
		added := list.Filter(s.After.Dishes, func(d recipes.Dish) bool {
			return s.Before == nil || !slices.ContainsFunc(s.Before.Dishes, func(old recipes.Dish) bool { return old.ID == d.ID })
		})
		if _, bad := digest(checker.Book, added, checker.Rules); bad != nil {
			return checker.Refuse(kaopu.Stale, "stale.dishes", bad.Title)
		}
	}
	return nil
}

// commitChanges returns each meal as it now is, or as it was if it is cancelled.
func (m *Meals) commitChanges(ctx context.Context, tx kaopu.Tx, c Changes) (result Result, _ error) {
	for _, s := range c.Steps {
		if s.Before != nil {
			if err := remove(ctx, tx, s.Before.Slot); err != nil {
				return result, err
			}
		}
	}
	for _, s := range c.Steps {
		if s.After != nil {
			stored, err := put(ctx, tx, *s.After)
			if err != nil {
				return result, err
			}
			result.Meals = append(result.Meals, stored)
		} else if !s.Displaced {
			result.Meals = append(result.Meals, s.Before.Meal)
		}
	}
	return result, m.pantry.Apply(ctx, tx, c.Pantry)
}
