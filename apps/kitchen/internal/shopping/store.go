package shopping

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// An extra is something that a member put on the list. It is bought whatever the pantry holds.
type extra struct {
	stock.Lot
	// until is [input.LastDay] unless it is ticked off.
	until civil.Date
	// edited reports that it was written over a line of the meals, so it counts towards what they need.
	edited bool
}

func (e extra) ticked() bool { return e.until != input.LastDay }

func (s *Shopping) extras(ctx context.Context) ([]extra, error) {
	return kaopu.Select(ctx, s.app.DB(), func(rows *sql.Rows, e *extra) error {
		var quantity []byte
		if err := rows.Scan(&e.ID, &e.Food, &quantity, &e.until, &e.edited); err != nil {
			return err
		}
		return e.Amount.UnmarshalText(quantity)
	}, `SELECT id, food, amount, last_day, edited = 1 FROM kitchen_extras WHERE tenant = $tenant AND last_day >= $1 ORDER BY food, id`, input.Today(ctx).String())
}

func putExtra(ctx context.Context, tx kaopu.Tx, e extra) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_extras (tenant, id, food, amount, last_day, edited) VALUES ($tenant, $1, $2, $3, $4, $5)
		ON CONFLICT (tenant, id) DO UPDATE SET last_day = excluded.last_day`,
		cmp.Or(e.ID, revision.NewID()), e.Food, e.Amount.String(), e.until.String(), bit(e.edited))
	return err
}

func deleteExtra(ctx context.Context, tx kaopu.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_extras WHERE tenant = $tenant AND id = $1`, id)
	return err
}

// A tick is a food that was bought and is not in the pantry's count. It lasts until its last day, and beyond that while
// one of its meals is still to come, so no change to the plan takes it off the list.
type tick struct {
	key, name string
	amounts   []amount.Amount
	until     civil.Date
	meals     []string
	// atHome reports that it was put in the pantry. Such a tick is no line of the list. It only keeps the list from
	// asking to check for what was just bought, where the pantry cannot compare the amounts.
	atHome bool
}

func joinAmounts(amounts []amount.Amount) string {
	return strings.Join(list.Map(amounts, amount.Amount.String), "+")
}

func (s *Shopping) ticks(ctx context.Context) ([]tick, error) {
	return kaopu.Select(ctx, s.app.DB(), func(rows *sql.Rows, t *tick) error {
		var amounts, mealIDs string
		if err := rows.Scan(&t.key, &t.name, &amounts, &t.until, &mealIDs, &t.atHome); err != nil {
			return err
		}
		t.meals = strings.Fields(mealIDs)
		for part := range strings.SplitSeq(amounts, "+") {
			var a amount.Amount
			if err := a.UnmarshalText([]byte(part)); err != nil {
				return err
			}
			t.amounts = sum(t.amounts, a)
		}
		return nil
	}, `SELECT food, name, amount, last_day, meals, at_home = 1 FROM kitchen_ticks WHERE tenant = $tenant ORDER BY food`)
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func putTick(ctx context.Context, tx kaopu.Tx, t tick) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_ticks (tenant, food, name, amount, last_day, meals, at_home) VALUES ($tenant, $1, $2, $3, $4, $5, $6)`,
		t.key, t.name, joinAmounts(t.amounts), t.until.String(), strings.Join(t.meals, " "), bit(t.atHome))
	return err
}

func deleteTick(ctx context.Context, tx kaopu.Tx, key string) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_ticks WHERE tenant = $tenant AND food = $1`, key)
	return err
}

// sum adds amounts to those that they can be compared with. It leaves out an unknown one.
func sum(amounts []amount.Amount, more ...amount.Amount) []amount.Amount {
	amounts = slices.Clone(amounts)
	for _, a := range list.Filter(more, amount.Amount.Known) {
		i := slices.IndexFunc(amounts, func(old amount.Amount) bool { _, ok := old.Add(a, nil); return ok })
		if i < 0 {
			amounts = append(amounts, a)
		} else {
			amounts[i], _ = amounts[i].Add(a, nil)
		}
	}
	return amounts
}
