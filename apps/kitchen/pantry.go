package kitchen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/sheet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// A PantryStatus says what is known of the pantry.
type PantryStatus string

// The statuses. A pantry that has been emptied is still PantryRead.
const (
	PantryRead        PantryStatus = "read"
	PantryNotSetUp    PantryStatus = "not_set_up"
	PantryUnavailable PantryStatus = "unavailable"
)

const (
	// maxLots is the most rows that a pantry holds.
	maxLots  = 2000
	soonDays = 3
)

// Pantry is what is at home.
type Pantry struct {
	Items  []PantryItem `json:"items"`
	Status PantryStatus `json:"pantry"`
}

// A PantryItem is one lot of a food.
type PantryItem struct {
	ID   string `json:"id"`
	Food string `json:"food"`
	Quantity
	// Expires is YYYY-MM-DD, or null.
	Expires *string `json:"expires"`
	Expired bool    `json:"expired,omitzero"`
	// Soon reports that it is still good, for at most three more days.
	Soon  bool   `json:"soon,omitzero"`
	Place string `json:"place,omitempty"`
	// Text is the food with its amount, as a cook writes it.
	Text string `json:"text"`
	// Reserved words how much of it saved meals will take.
	Reserved string `json:"reserved,omitempty"`
}

// UseBy is Expires, or "" if there is none.
func (item PantryItem) UseBy() string { return *cmp.Or(item.Expires, new("")) }

// A Quantity is an exact decimal or fraction, or null if unknown, with its unit.
type Quantity struct {
	Amount *string `json:"amount"`
	Unit   string  `json:"unit"`
}

func quantityOf(a amount.Amount, lang kaopu.Language) Quantity {
	if !a.Known() {
		return Quantity{}
	}
	return Quantity{Amount: new(a.Most().Number()), Unit: a.Unit().Word(lang)}
}

// lotText words a lot in the language of its name, so that food and unit read as one phrase.
func lotText(name string, a amount.Amount) string { return a.Of(name, kaopu.LanguageOf(name)) }

func (k *Kitchen) definePantry() {
	k.readPantry = &kaopu.Tool[struct{}, Pantry]{
		Name:        "readPantry",
		Description: "List the food at home.",
		Claims:      k.atHome,
		Run: func(ctx context.Context, _ struct{}) (Pantry, error) {
			lots, status, err := k.lots(ctx)
			if err != nil {
				return Pantry{}, err
			}
			now := today(ctx)
			meals, err := k.meals(ctx, now, lastDay)
			free := map[string]amount.Amount{}
			for _, lot := range reserve(lots, meals, now).Lots() {
				free[lot.ID] = lot.Amount
			}
			return Pantry{Status: status, Items: mapped(lots, func(lot stock.Lot) PantryItem { return pantryItem(lot, free[lot.ID], now) })}, err
		},
	}
}

func pantryItem(lot stock.Lot, free amount.Amount, now civil.Date) PantryItem {
	lang := kaopu.LanguageOf(lot.Food)
	item := PantryItem{
		ID: lot.ID, Food: lot.Food, Quantity: quantityOf(lot.Amount, lang), Expired: lot.Expired(now),
		Place: lot.Place, Text: lotText(lot.Food, lot.Amount),
	}
	if !lot.Expires.IsZero() {
		item.Expires, item.Soon = new(lot.Expires.String()), !item.Expired && lot.Expires.Sub(now) <= soonDays
	}
	if reserved, _ := lot.Amount.Sub(free, nil); reserved.Positive() {
		item.Reserved = reserved.Words(lang)
	}
	return item
}

// pantry words the items, or only those that are one of the foods asked about.
func (v voice) pantry(p Pantry, asked []string) string {
	if p.Status == PantryNotSetUp {
		return v.say("pantry.notSetUp") + v.say("pantry.howToFill")
	}
	items := p.Items
	var absent []string
	if len(asked) > 0 {
		items = nil
		for _, name := range asked {
			found := slices.DeleteFunc(slices.Clone(p.Items), func(item PantryItem) bool {
				return !stock.KindOf(item.Food).Serves(stock.KindOf(name))
			})
			if items = append(items, found...); len(found) == 0 {
				absent = append(absent, plain(name))
			}
		}
	}
	var text string
	if len(items) > 0 {
		text = paragraphs(v.say("pantry.has"), bullets(mapped(items, v.pantryItem)))
	}
	if len(absent) > 0 {
		return paragraphs(text, v.say("pantry.lacks", v.list(absent)))
	}
	if text == "" {
		return v.say("pantry.empty")
	}
	return text
}

func (v voice) expiring(items []PantryItem) string {
	if items = slices.DeleteFunc(items, func(item PantryItem) bool { return !item.Expired && !item.Soon }); len(items) == 0 {
		return v.say("pantry.noneSoon", soonDays)
	}
	return paragraphs(v.say("pantry.soon", soonDays), bullets(mapped(items, v.pantryItem)))
}

func (v voice) pantryItem(item PantryItem) string {
	var remarks []string
	if item.Place != "" {
		remarks = append(remarks, plain(item.Place))
	}
	if item.Expired {
		remarks = append(remarks, v.say("pantry.expired", *item.Expires))
	} else if item.Expires != nil {
		remarks = append(remarks, v.say("pantry.expires", *item.Expires))
	}
	if item.Reserved != "" {
		remarks = append(remarks, v.say("pantry.reserved", plain(item.Reserved)))
	}
	return v.aside(plain(item.Text), remarks...)
}

// pantryKey is the same for all names of one food. Unlike a [stock.Kind] it keeps 土鸡蛋礼盒 apart from 鸡蛋.
func pantryKey(name string) string {
	if f := food.Lookup(name); f != nil {
		return f.En
	}
	return strings.ToLower(name)
}

// importPantry takes the file as the truth for the foods that it names, and leaves other foods alone.
func (k *Kitchen) importPantry(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	v := voiceOf(ctx)
	contents, err := sheet.Read(ctx, src, v.lang())
	rows, problems := contents.Rows, contents.Problems
	report := kaopu.ImportReport{Problems: problems}
	if err != nil {
		return report, err
	}
	if len(rows) > maxLots {
		return report, v.refuse(kaopu.Invalid, "pantry.full", maxLots)
	}
	lots, err := lotsOf(rows)
	if err != nil {
		return report, err
	}
	err = k.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		report = kaopu.ImportReport{Problems: problems}
		return k.replaceLots(ctx, tx, lots, &report)
	})
	report.Summary = v.imported("import.pantry", report)
	return report, err
}

func lotsOf(rows []sheet.Row) ([]stock.Lot, error) {
	lots := make([]stock.Lot, len(rows))
	for i, row := range rows {
		lots[i] = stock.Lot{Food: row.Food, Amount: row.Amount, Place: row.Place}
		if err := lots[i].Expires.UnmarshalText([]byte(row.Expires)); err != nil {
			return nil, err
		}
	}
	return lots, nil
}

func (k *Kitchen) replaceLots(ctx context.Context, tx kaopu.Tx, lots []stock.Lot, report *kaopu.ImportReport) error {
	stored, _, err := k.lots(ctx)
	if err != nil {
		return err
	}
	old := map[string][]stock.Lot{}
	for _, lot := range stored {
		old[pantryKey(lot.Food)] = append(old[pantryKey(lot.Food)], lot)
	}
	var fresh []stock.Lot
	for _, lot := range lots {
		key := pantryKey(lot.Food)
		if i := slices.IndexFunc(old[key], func(o stock.Lot) bool { return sameLot(o, lot) }); i >= 0 {
			old[key] = slices.Delete(old[key], i, i+1)
			report.Unchanged++
		} else {
			fresh = append(fresh, lot)
		}
	}
	var replaced []stock.Lot
	for _, lot := range fresh {
		if key := pantryKey(lot.Food); len(old[key]) > 0 {
			replaced, old[key] = append(replaced, old[key][0]), old[key][1:]
			report.Updated++
		} else if !lot.Gone() {
			report.Added++
		}
		if !lot.Gone() {
			if err := putLot(ctx, tx, lot); err != nil {
				return err
			}
		}
	}
	for _, lot := range lots {
		key := pantryKey(lot.Food)
		report.Removed += len(old[key])
		replaced, old[key] = append(replaced, old[key]...), nil
	}
	if len(stored)+report.Added-report.Removed > maxLots {
		return voiceOf(ctx).refuse(kaopu.Invalid, "pantry.full", maxLots)
	}
	for _, lot := range replaced {
		if err := deleteLot(ctx, tx, lot.ID); err != nil {
			return err
		}
	}
	return revise(ctx, tx, pantryPart)
}

func sameLot(a, b stock.Lot) bool {
	return a.Food == b.Food && a.Amount.String() == b.Amount.String() && a.Place == b.Place && a.Expires == b.Expires
}
