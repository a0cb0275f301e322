package shopping

import (
	"context"
	"database/sql"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// A mealNeed is all that one meal needs of one food. A member can take it off the list, until its amount changes.
type mealNeed struct{ meal, key, amounts string }

// needsOf returns the needs of a meal, by the key of their food.
func needsOf(r pantry.Reservation) map[string]mealNeed {
	amounts := map[string][]amount.Amount{}
	for _, n := range r.Needs {
		key := soldKey(n)
		amounts[key] = append(amounts[key], n.Amount)
	}
	needs := map[string]mealNeed{}
	for key := range amounts {
		needs[key] = mealNeed{r.Meal, key, joinAmounts(amounts[key])}
	}
	return needs
}

// soldKey names the entry that a need is bought under.
func soldKey(n stock.Need) string { return stock.KindOf(n.AsSold().Food).String() }

func (s *Shopping) unlisted(ctx context.Context) ([]mealNeed, error) {
	return kaopu.Select(ctx, s.app.DB(), func(rows *sql.Rows, n *mealNeed) error {
		return rows.Scan(&n.meal, &n.key, &n.amounts)
	}, `SELECT meal, food, amount FROM kitchen_unlisted WHERE tenant = $tenant`)
}

func unlist(ctx context.Context, tx kaopu.Tx, needs []mealNeed) error {
	for _, n := range needs {
		_, err := tx.Exec(ctx, `INSERT INTO kitchen_unlisted (tenant, meal, food, amount) VALUES ($tenant, $1, $2, $3)
			ON CONFLICT (tenant, meal, food) DO UPDATE SET amount = excluded.amount`, n.meal, n.key, n.amounts)
		if err != nil {
			return err
		}
	}
	return nil
}

func forgetUnlisted(ctx context.Context, tx kaopu.Tx, needs []mealNeed) error {
	for _, n := range needs {
		if _, err := tx.Exec(ctx, `DELETE FROM kitchen_unlisted WHERE tenant = $tenant AND meal = $1 AND food = $2`, n.meal, n.key); err != nil {
			return err
		}
	}
	return nil
}
