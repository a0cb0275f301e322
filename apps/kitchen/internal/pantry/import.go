package pantry

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/sheet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// A merge is what a file would do to the pantry if it replaced the stock of the foods that it names.
type merge struct {
	unchanged int
	// fresh holds the rows that match no stored lot.
	fresh []stock.Lot
	// replaced holds the stored lots that a fresh row takes the place of, and removed those that no row is left for.
	replaced, removed []stock.Lot
}

// mergeOf matches rows with stored lots. A food that has a refused row is not known in full, so it loses no lot: a row
// then replaces only the lot of its own place and expiry.
func mergeOf(stored, rows []stock.Lot, complete func(name string) bool) (m merge) {
	left := indexByFood(stored)
	take := func(row stock.Lot, matches func(stock.Lot) bool) (stock.Lot, bool) {
		key := food.Identity(row.Food)
		j := slices.IndexFunc(left[key], func(i int) bool { return matches(stored[i]) })
		if j < 0 {
			return stock.Lot{}, false
		}
		lot := stored[left[key][j]]
		left[key] = slices.Delete(left[key], j, j+1)
		return lot, true
	}
	var changed, unplaced []stock.Lot
	for _, row := range rows {
		if _, ok := take(row, func(lot stock.Lot) bool { return sameLot(lot, row) }); ok {
			m.unchanged++
		} else {
			changed = append(changed, row)
		}
	}
	m.fresh = list.Filter(changed, func(row stock.Lot) bool { return !row.Gone() })
	for _, row := range m.fresh {
		if lot, ok := take(row, func(lot stock.Lot) bool { return lot.Place == row.Place && lot.Expires == row.Expires }); ok {
			m.replaced = append(m.replaced, lot)
		} else if complete(row.Food) {
			unplaced = append(unplaced, row)
		}
	}
	for _, row := range unplaced {
		if lot, ok := take(row, func(stock.Lot) bool { return true }); ok {
			m.replaced = append(m.replaced, lot)
		}
	}
	for _, row := range rows {
		if key := food.Identity(row.Food); complete(row.Food) {
			m.removed = append(m.removed, list.Map(left[key], func(i int) stock.Lot { return stored[i] })...)
			delete(left, key)
		}
	}
	return m
}

// fillBlanks returns the rows with the amount, place and date that they leave blank taken from the stored lots that
// they stand for. A row with no amount stands for every lot that agrees with it.
func fillBlanks(stored, rows []stock.Lot, complete func(name string) bool) []stock.Lot {
	stored = slices.Clone(stored)
	// Of several lots, a row takes the date that comes first.
	slices.SortStableFunc(stored, func(a, b stock.Lot) int {
		if a.Expires.IsZero() || b.Expires.IsZero() {
			return b.Expires.Compare(a.Expires)
		}
		return a.Expires.Compare(b.Expires)
	})
	agrees := func(row, lot stock.Lot) bool {
		return (row.Place == "" || row.Place == lot.Place) && (row.Expires.IsZero() || row.Expires == lot.Expires)
	}
	left, filled := indexByFood(stored), make([][]stock.Lot, len(rows))
	for _, matches := range []func(row, lot stock.Lot) bool{
		sameLot,
		func(row, lot stock.Lot) bool { return agrees(row, lot) && row.Amount.String() == lot.Amount.String() },
		func(row, lot stock.Lot) bool {
			return agrees(row, lot) && row.Amount.Known() && (complete(row.Food) || !row.Expires.IsZero())
		},
		func(row, lot stock.Lot) bool { return agrees(row, lot) && !row.Amount.Known() },
		func(row, _ stock.Lot) bool { return complete(row.Food) },
	} {
		for i, row := range rows {
			if filled[i] != nil {
				continue
			}
			key := food.Identity(row.Food)
			left[key] = slices.DeleteFunc(left[key], func(j int) bool {
				lot := stored[j]
				if !matches(row, lot) || filled[i] != nil && (row.Amount.Known() || !agrees(row, lot)) {
					return false
				}
				lot.ID, lot.Food, lot.Place, lot.Expires = "", row.Food, cmp.Or(row.Place, lot.Place), cmp.Or(row.Expires, lot.Expires)
				if row.Amount.Known() {
					lot.Amount = row.Amount
				}
				filled[i] = append(filled[i], lot)
				return true
			})
		}
	}
	for i := range filled {
		if filled[i] == nil {
			filled[i] = rows[i : i+1]
		}
	}
	return slices.Concat(filled...)
}

// unitsInDoubt returns the identities of the foods that are stored only by weight or volume, and that a row gives as a
// bare number. That could be a count or the stored unit.
func unitsInDoubt(stored []stock.Lot, rows []sheet.Row) map[string]bool {
	unclear, lots := map[string]bool{}, indexByFood(stored)
	for _, row := range rows {
		key := food.Identity(row.Food)
		if row.Unitless && len(lots[key]) > 0 && !slices.ContainsFunc(lots[key], func(i int) bool { return !stored[i].Amount.Unit().Measured() }) {
			unclear[key] = true
		}
	}
	return unclear
}

// Import takes a spreadsheet as the truth for the foods that it names, and keeps what it leaves blank. If the person
// chose to add, its rows are stock on top of what is there.
func (p *Pantry) Import(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	s := wording.For(ctx)
	contents, err := sheet.Read(ctx, src, s.Lang)
	report := kaopu.ImportReport{Problems: contents.Problems}
	if err != nil {
		return report, err
	}
	if len(contents.Rows) > maxLots {
		return report, s.Refuse(kaopu.Invalid, "pantry.full", maxLots)
	}
	rows := make([]stock.Lot, len(contents.Rows))
	for i, row := range contents.Rows {
		rows[i] = stock.Lot{Food: row.Food, Amount: row.Amount, Place: row.Place}
		if err := rows[i].Expires.UnmarshalText([]byte(row.Expires)); err != nil {
			return report, err
		}
	}
	err = p.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		stored, _, err := p.Lots(ctx)
		if err != nil {
			return err
		}
		unclear := unitsInDoubt(stored, contents.Rows)
		rows := list.Filter(rows, func(row stock.Lot) bool { return !unclear[food.Identity(row.Food)] })
		for _, row := range contents.Rows {
			if unclear[food.Identity(row.Food)] {
				report.Problems = append(report.Problems, kaopu.ImportProblem{Source: src.Name, Cause: s.Say("pantry.noUnit", row.Food)})
			}
		}
		m := mergeOf(stored, fillBlanks(stored, rows, contents.Complete), contents.Complete)
		if src.Existing == kaopu.ImportAdd || src.Existing == kaopu.ImportKeepBoth {
			m = merge{fresh: list.Filter(rows, func(row stock.Lot) bool { return !row.Gone() })}
		}
		conflict := kaopu.ImportConflict{
			Replaced: list.Map(m.replaced, LotText), Removed: list.Map(m.removed, LotText),
			Choices: []kaopu.ImportChoice{kaopu.ImportReplace, kaopu.ImportAdd},
		}
		if err := src.Check(ctx, conflict); err != nil {
			return err
		}
		if len(stored)+len(m.fresh)-len(m.replaced)-len(m.removed) > maxLots {
			return s.Refuse(kaopu.Invalid, "pantry.full", maxLots)
		}
		report.Added, report.Updated, report.Unchanged = len(m.fresh)-len(m.replaced), len(m.replaced), m.unchanged
		report.Removed, report.RemovedNames = len(m.removed), conflict.Removed
		return m.write(ctx, tx)
	})
	if err != nil {
		return kaopu.ImportReport{Problems: contents.Problems}, err
	}
	report.Summary = s.Imported("import.pantry", report)
	return report, nil
}

func (m merge) write(ctx context.Context, tx kaopu.Tx) error {
	for _, lot := range m.fresh {
		if err := putLot(ctx, tx, lot); err != nil {
			return err
		}
	}
	for _, lot := range slices.Concat(m.replaced, m.removed) {
		if err := deleteLot(ctx, tx, lot.ID); err != nil {
			return err
		}
	}
	return revision.Pantry.Raise(ctx, tx)
}
