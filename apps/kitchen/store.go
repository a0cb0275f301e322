package kitchen

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// The parts of a household that have a revision.
const (
	pantryPart  = "pantry"
	recipesPart = "recipes"
)

// newID is short, because ids reach prompts, and only has to be unique within a household.
func newID() string { return rand.Text()[:12] }

// revision is empty for a part that was never written.
func (k *Kitchen) revision(ctx context.Context, part string) (string, error) {
	var revision string
	err := k.app.DB().QueryRow(ctx, `SELECT revision FROM kitchen_revisions WHERE tenant = $tenant AND part = $1`, part).Scan(&revision)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return revision, err
}

func revise(ctx context.Context, tx kaopu.Tx, part string) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_revisions (tenant, part, revision) VALUES ($tenant, $1, $2)
		ON CONFLICT (tenant, part) DO UPDATE SET revision = excluded.revision`, part, newID())
	return err
}

// lots reads the pantry in the order that it was filled. Any failure is Unavailable, never an empty pantry.
func (k *Kitchen) lots(ctx context.Context) ([]stock.Lot, PantryStatus, error) {
	lots, err := kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, lot *stock.Lot) error {
		var amount, expires []byte
		if err := rows.Scan(&lot.ID, &lot.Food, &amount, &lot.Place, &expires); err != nil {
			return err
		}
		return errors.Join(lot.Amount.UnmarshalText(amount), lot.Expires.UnmarshalText(expires))
	}, `SELECT id, food, amount, place, expires FROM kitchen_pantry WHERE tenant = $tenant ORDER BY seq, id`)
	if len(lots) > 0 && err == nil {
		return lots, PantryRead, nil
	}
	var revision string
	if err == nil {
		revision, err = k.revision(ctx, pantryPart)
	}
	switch {
	case err != nil:
		k.app.Logger().WarnContext(ctx, "the pantry could not be read", "error", err)
		return nil, PantryUnavailable, cmp.Or(ctx.Err(), voiceOf(ctx).refuse(kaopu.Unavailable, "pantry.unavailable"))
	case revision == "":
		return nil, PantryNotSetUp, nil
	}
	return nil, PantryRead, nil
}

// putLot adds a lot that has no ID, and otherwise sets its amount.
func putLot(ctx context.Context, tx kaopu.Tx, lot stock.Lot) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_pantry (tenant, id, food, amount, place, expires, seq)
		VALUES ($tenant, $1, $2, $3, $4, $5, (SELECT COALESCE(MAX(seq), 0) + 1 FROM kitchen_pantry WHERE tenant = $tenant))
		ON CONFLICT (tenant, id) DO UPDATE SET amount = excluded.amount`,
		cmp.Or(lot.ID, newID()), lot.Food, lot.Amount.String(), lot.Place, lot.Expires.String())
	return err
}

func deleteLot(ctx context.Context, tx kaopu.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_pantry WHERE tenant = $tenant AND id = $1`, id)
	return err
}

// A savedMeal is a row of the plan. The whole household reads it, so it holds no private exclusion.
type savedMeal struct {
	Meal
	// ID lasts through moves and replacements. Revision changes with every write.
	ID       string       `json:"id"`
	Revision string       `json:"revision"`
	Task     string       `json:"task"`
	Needs    []stock.Need `json:"needs"`
	// Without holds what was excluded from this meal alone, so that it binds a later revision.
	Without []string `json:"without,omitempty"`
}

var lastDay = civil.Date{Year: 9999, Month: 12, Day: 31}

// meals reads the plan between two days, in the order of eating.
func (k *Kitchen) meals(ctx context.Context, from, to civil.Date) ([]savedMeal, error) {
	meals, err := kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, m *savedMeal) error {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, m)
	}, `SELECT body FROM kitchen_meals WHERE tenant = $tenant AND day >= $1 AND day <= $2`, from.String(), to.String())
	slices.SortFunc(meals, func(a, b savedMeal) int { return a.compare(b.Slot) })
	return meals, err
}

// mealAt returns nil for a free slot.
func (k *Kitchen) mealAt(ctx context.Context, slot Slot) (*savedMeal, error) {
	meals, err := k.meals(ctx, slot.Date, slot.Date)
	return mealIn(meals, slot), err
}

func mealIn(meals []savedMeal, slot Slot) *savedMeal {
	if i := slices.IndexFunc(meals, func(m savedMeal) bool { return m.Slot == slot }); i >= 0 {
		return &meals[i]
	}
	return nil
}

func putMeal(ctx context.Context, tx kaopu.Tx, m savedMeal) error {
	m.ID, m.Revision = cmp.Or(m.ID, newID()), newID()
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO kitchen_meals (tenant, day, meal, body) VALUES ($tenant, $1, $2, $3)
		ON CONFLICT (tenant, day, meal) DO UPDATE SET body = excluded.body`, m.Date.String(), m.Mealtime, string(body))
	return err
}

func deleteMeal(ctx context.Context, tx kaopu.Tx, slot Slot) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_meals WHERE tenant = $tenant AND day = $1 AND meal = $2`, slot.Date.String(), slot.Mealtime)
	return err
}

// reserve returns what is left of lots once the meals still to be cooked from a day on have taken their needs.
// Reservations are never stored, so moving or cancelling a meal frees its stock by itself.
func reserve(lots []stock.Lot, meals []savedMeal, from civil.Date, except ...Slot) *stock.Ledger {
	ledger := stock.NewLedger(lots)
	for _, m := range meals {
		if !m.Cooked && !m.Date.Before(from) && !slices.Contains(except, m.Slot) {
			ledger.TakeAll(m.Needs, m.Date)
		}
	}
	return ledger
}
