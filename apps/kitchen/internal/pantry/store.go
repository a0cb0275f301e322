package pantry

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// Lots reads the pantry in the order that it was filled. Any failure is Unavailable, never an empty pantry.
func (p *Pantry) Lots(ctx context.Context) ([]stock.Lot, Status, error) {
	lots, err := kaopu.Select(ctx, p.app.DB(), func(rows *sql.Rows, lot *stock.Lot) error {
		var quantity, expires []byte
		if err := rows.Scan(&lot.ID, &lot.Food, &quantity, &lot.Place, &expires); err != nil {
			return err
		}
		return errors.Join(lot.Amount.UnmarshalText(quantity), lot.Expires.UnmarshalText(expires))
	}, `SELECT id, food, amount, place, expires FROM kitchen_pantry WHERE tenant = $tenant ORDER BY seq, id`)
	if len(lots) > 0 && err == nil {
		return lots, Read, nil
	}
	var written string
	if err == nil {
		written, err = revision.Pantry.Read(ctx, p.app)
	}
	switch {
	case err != nil:
		p.app.Logger().WarnContext(ctx, "the pantry could not be read", "error", err)
		return nil, Unavailable, cmp.Or(ctx.Err(), wording.For(ctx).Refuse(kaopu.Unavailable, "pantry.unavailable"))
	case written == "":
		return nil, NotSetUp, nil
	}
	return nil, Read, nil
}

// putLot adds a lot that has no ID, and otherwise updates it.
func putLot(ctx context.Context, tx kaopu.Tx, lot stock.Lot) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_pantry (tenant, id, food, amount, place, expires, seq)
		VALUES ($tenant, $1, $2, $3, $4, $5, (SELECT COALESCE(MAX(seq), 0) + 1 FROM kitchen_pantry WHERE tenant = $tenant))
		ON CONFLICT (tenant, id) DO UPDATE SET amount = excluded.amount, place = excluded.place, expires = excluded.expires`,
		cmp.Or(lot.ID, revision.NewID()), lot.Food, lot.Amount.String(), lot.Place, lot.Expires.String())
	return err
}

func deleteLot(ctx context.Context, tx kaopu.Tx, id string) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_pantry WHERE tenant = $tenant AND id = $1`, id)
	return err
}

func sameLot(a, b stock.Lot) bool {
	return a.Food == b.Food && a.Amount.String() == b.Amount.String() && a.Place == b.Place && a.Expires == b.Expires
}

func versionOf(lot stock.Lot) string {
	return revision.Of(lot.Food, lot.Amount.String(), lot.Place, lot.Expires.String())
}

// Verify returns a Stale error unless every lot that u changes is as u found it.
func (p *Pantry) Verify(ctx context.Context, u Update) error {
	seen := slices.Concat(list.Map(u.Take, func(d Deduction) stock.Lot { return d.Lot }), list.Map(u.Edit, func(e Edit) stock.Lot { return e.Was }))
	if len(seen) == 0 {
		return nil
	}
	lots, _, err := p.Lots(ctx)
	for _, was := range seen {
		if err == nil && !slices.ContainsFunc(lots, func(lot stock.Lot) bool { return lot.ID == was.ID && sameLot(lot, was) }) {
			return wording.For(ctx).Refuse(kaopu.Stale, "stale.stock", was.Food)
		}
	}
	return err
}

// Apply writes an update. It adds to a lot of the same food, place and expiry where it can, so additions never conflict.
func (p *Pantry) Apply(ctx context.Context, tx kaopu.Tx, u Update) error {
	if u.empty() {
		return nil
	}
	for _, d := range u.Take {
		var err error
		if d.Amount = d.Left; d.Left.Known() {
			err = putLot(ctx, tx, d.Lot)
		} else {
			err = deleteLot(ctx, tx, d.ID)
		}
		if err != nil {
			return err
		}
	}
	for _, e := range u.Edit {
		if err := putLot(ctx, tx, e.Now); err != nil {
			return err
		}
	}
	return cmp.Or(p.add(ctx, tx, u.Add), revision.Pantry.Raise(ctx, tx))
}

func (p *Pantry) add(ctx context.Context, tx kaopu.Tx, added []stock.Lot) error {
	if len(added) == 0 {
		return nil
	}
	lots, _, err := p.Lots(ctx)
	if err != nil {
		return err
	}
	byFood := indexByFood(lots)
	for _, lot := range added {
		key := food.Identity(lot.Food)
		j := slices.IndexFunc(byFood[key], func(i int) bool {
			old := lots[i]
			_, comparable := old.Amount.Add(lot.Amount, nil)
			return old.Place == lot.Place && old.Expires == lot.Expires && (comparable || !old.Amount.Known() && !lot.Amount.Known())
		})
		i := len(lots)
		if j >= 0 {
			i = byFood[key][j]
			lots[i].Amount, _ = lots[i].Amount.Add(lot.Amount, nil)
		} else {
			lot.ID = revision.NewID()
			lots, byFood[key] = append(lots, lot), append(byFood[key], i)
		}
		if len(lots) > maxLots {
			return wording.For(ctx).Refuse(kaopu.Invalid, "pantry.full", maxLots)
		}
		if err := putLot(ctx, tx, lots[i]); err != nil {
			return err
		}
	}
	return nil
}

// indexByFood returns the indexes of the lots of each [food.Identity].
func indexByFood(lots []stock.Lot) map[string][]int {
	byFood := map[string][]int{}
	for i, lot := range lots {
		key := food.Identity(lot.Food)
		byFood[key] = append(byFood[key], i)
	}
	return byFood
}
