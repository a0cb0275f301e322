package kitchen

import (
	"context"
	"database/sql"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// An ExtrasRequest puts things on the shopping list that no meal calls for.
type ExtrasRequest struct {
	Items []string `json:"items" jsonschema:"each with its amount, if any"`
}

// Extras are bought whatever the pantry holds.
type Extras struct {
	Items []stock.Lot `json:"items"`
}

func (k *Kitchen) extras(ctx context.Context) ([]stock.Lot, error) {
	return kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, lot *stock.Lot) error {
		var amount []byte
		if err := rows.Scan(&lot.ID, &lot.Food, &amount); err != nil {
			return err
		}
		return lot.Amount.UnmarshalText(amount)
	}, `SELECT id, food, amount FROM kitchen_extras WHERE tenant = $tenant AND last_day >= $1 ORDER BY food, id`, today(ctx).String())
}

func (k *Kitchen) defineExtras() {
	k.addShopping = &kaopu.Action[ExtrasRequest, Extras, Extras]{
		Name:        "addShopping",
		Description: "Draft adding things to the shopping list.",
		Draft: func(ctx context.Context, in ExtrasRequest) (extras Extras, _ error) {
			v := voiceOf(ctx)
			if len(in.Items) == 0 || len(in.Items) > maxList {
				return extras, v.refuse(kaopu.Invalid, "error.list", maxList)
			}
			for _, item := range in.Items {
				lot, err := v.lotOf(PantryChange{Food: item})
				if err != nil {
					return extras, err
				}
				if lot.Gone() {
					return extras, v.refuse(kaopu.Invalid, "error.amount", item)
				}
				extras.Items = append(extras.Items, lot)
			}
			return extras, nil
		},
		Summary: func(ctx context.Context, e Extras) string {
			return paragraphs(voiceOf(ctx).say("shopping.add"), bullets(mapped(e.Items, func(lot stock.Lot) string { return plain(lotText(lot.Food, lot.Amount)) })))
		},
		Commit: k.commitExtras,
	}
}

func (k *Kitchen) commitExtras(ctx context.Context, tx kaopu.Tx, e Extras) (Extras, error) {
	if _, err := tx.Exec(ctx, `DELETE FROM kitchen_extras WHERE tenant = $tenant AND last_day < $1`, today(ctx).String()); err != nil {
		return e, err
	}
	listed, err := k.extras(ctx)
	if err != nil {
		return e, err
	}
	if len(listed)+len(e.Items) > maxList {
		return e, voiceOf(ctx).refuse(kaopu.Invalid, "shopping.full", maxList)
	}
	for _, lot := range e.Items {
		if err := untick(ctx, tx, stock.KindOf(lot.Food).String()); err != nil {
			return e, err
		}
		_, err := tx.Exec(ctx, `INSERT INTO kitchen_extras (tenant, id, food, amount, last_day) VALUES ($tenant, $1, $2, $3, $4)`,
			newID(), lot.Food, lot.Amount.String(), lastDay.String())
		if err != nil {
			return e, err
		}
	}
	return e, nil
}

// keepExtras sets the last day on which the extras of one kind are listed.
func (k *Kitchen) keepExtras(ctx context.Context, tx kaopu.Tx, kind string, until civil.Date) error {
	listed, err := k.extras(ctx)
	for _, lot := range listed {
		if err == nil && stock.KindOf(lot.Food).String() == kind {
			_, err = tx.Exec(ctx, `UPDATE kitchen_extras SET last_day = $1 WHERE tenant = $tenant AND id = $2`, until.String(), lot.ID)
		}
	}
	return err
}
