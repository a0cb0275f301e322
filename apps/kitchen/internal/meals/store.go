package meals

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// A Saved meal is a row of the plan. The whole household reads it, so it holds nothing that is private or that comes
// from a preference.
type Saved struct {
	Meal
	// ID lasts through moves and replacements. Revision changes with every write.
	ID       string       `json:"id"`
	Revision string       `json:"revision"`
	Task     string       `json:"task"`
	Needs    []stock.Need `json:"needs"`
	// Without holds what was excluded from this meal alone, so that it binds a later revision.
	Without []string `json:"without,omitempty"`
}

func (s Saved) exclusions() []diet.Exclusion {
	return list.Map(s.Without, func(name string) diet.Exclusion { return diet.Exclusion{Food: name, Scope: diet.MealScope} })
}

// without returns the foods of the exclusions that a saved meal may show.
func without(exclusions []diet.Exclusion, slot Slot) []string {
	return diet.Foods(list.Filter(diet.On(exclusions, slot.Date, slot.Mealtime), func(e diet.Exclusion) bool {
		return e.Scope == diet.MealScope && !e.Private
	}))
}

// A Seen meal is a saved meal as a draft found it. The draft is stale once its Revision has changed.
type Seen struct {
	Meal
	Revision string `json:"revision"`
}

func seen(s *Saved) *Seen {
	if s == nil {
		return nil
	}
	return &Seen{s.Meal, s.Revision}
}

// Between reads the plan from one day to another, in the order of eating.
func (m *Meals) Between(ctx context.Context, from, to civil.Date) ([]Saved, error) {
	saved, err := kaopu.Select(ctx, m.app.DB(), func(rows *sql.Rows, s *Saved) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, s)
	}, `SELECT body FROM kitchen_meals WHERE tenant = $tenant AND day >= $1 AND day <= $2`, from.String(), to.String())
	slices.SortFunc(saved, func(a, b Saved) int { return a.compare(b.Slot) })
	return saved, err
}

// Reservations returns what the saved meals take, from a day on.
func (m *Meals) Reservations(ctx context.Context, from civil.Date) ([]pantry.Reservation, error) {
	saved, err := m.Between(ctx, from, input.LastDay)
	return reservations(saved), err
}

// reservations leaves out the meals in some slots.
func reservations(saved []Saved, except ...Slot) (all []pantry.Reservation) {
	for _, s := range saved {
		if !slices.Contains(except, s.Slot) {
			all = append(all, pantry.Reservation{Meal: s.ID, Date: s.Date, Servings: s.Servings, Needs: s.Needs, Cooked: s.Cooked})
		}
	}
	return all
}

// at returns nil for a free slot.
func (m *Meals) at(ctx context.Context, slot Slot) (*Saved, error) {
	saved, err := m.Between(ctx, slot.Date, slot.Date)
	return mealIn(saved, slot), err
}

func mealIn(saved []Saved, slot Slot) *Saved {
	if i := slices.IndexFunc(saved, func(s Saved) bool { return s.Slot == slot }); i >= 0 {
		return &saved[i]
	}
	return nil
}

// verifySlot refuses unless a slot is still free, or still holds the meal that was seen in it. Every write to the plan
// but an undo passes through here, so a cooked meal is never moved, replaced or cooked again.
func (m *Meals) verifySlot(ctx context.Context, slot Slot, was *Seen) error {
	now, err := m.at(ctx, slot)
	if err != nil || now == nil && was == nil || now != nil && was != nil && now.Revision == was.Revision && !now.Cooked {
		return err
	}
	s := wording.For(ctx)
	return s.Refuse(kaopu.Stale, "stale.slot", slot.Words(s))
}

// put stores a meal without its reader's warnings, and returns it as stored.
func put(ctx context.Context, tx kaopu.Tx, s Saved) (Meal, error) {
	s.ID, s.Revision, s.Meal = cmp.Or(s.ID, revision.NewID()), revision.NewID(), s.Checked(recipes.Checker{})
	body, err := json.Marshal(s)
	if err != nil {
		return s.Meal, err
	}
	_, err = tx.Exec(ctx, `INSERT INTO kitchen_meals (tenant, day, meal, body) VALUES ($tenant, $1, $2, $3)`, s.Date.String(), s.Mealtime, string(body))
	return s.Meal, err
}

func remove(ctx context.Context, tx kaopu.Tx, slot Slot) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_meals WHERE tenant = $tenant AND day = $1 AND meal = $2`, slot.Date.String(), slot.Mealtime)
	return err
}
