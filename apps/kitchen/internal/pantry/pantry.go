package pantry

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// A Status says what is known of the pantry.
type Status string

// The statuses. A pantry that has been emptied is still Read.
const (
	Read        Status = "read"
	NotSetUp    Status = "not_set_up"
	Unavailable Status = "unavailable"
)

const (
	// maxLots is the most rows that a pantry holds.
	maxLots  = 2000
	soonDays = 3
)

// A Reservation is what one saved meal takes. None is stored, so moving or cancelling a meal frees its food by itself.
type Reservation struct {
	// Meal is the meal's ID.
	Meal     string
	Date     civil.Date
	Servings int
	Needs    []stock.Need
	Cooked   bool
}

// A Pantry is the pantry of the caller's household, with its tools and actions.
type Pantry struct {
	app *kaopu.App
	// Reservations returns those of the saved meals from a day on, in the order of eating.
	Reservations func(ctx context.Context, from civil.Date) ([]Reservation, error)

	ReadTool     *kaopu.Tool[Query, Contents]
	UpdateAction *kaopu.Action[Request, Update, Update]
	EditAction   *kaopu.Action[EditRequest, Update, Update]
	SampleAction *kaopu.Action[struct{}, Update, Update]
}

// New returns the pantry. Set Reservations before using it.
func New(app *kaopu.App) *Pantry {
	p := &Pantry{app: app}
	p.ReadTool = &kaopu.Tool[Query, Contents]{
		Name: "readPantry", Description: "List the food at home, with all dates.", Run: p.Read,
		Brief: func(ctx context.Context, c Contents) string { return c.Words(wording.For(ctx)) },
	}
	p.defineActions()
	return p
}

// Contents is what is at home.
type Contents struct {
	Items  []Item `json:"items"`
	Status Status `json:"pantry"`
	// Query is what Items were narrowed to, and Absent the foods that it names and the pantry lacks.
	Query  Query    `json:"query,omitzero"`
	Absent []string `json:"absent,omitempty"`
}

// An Item is one lot of a food.
type Item struct {
	ID string `json:"id"`
	// Version changes with the lot.
	Version string `json:"version"`
	Food    string `json:"food"`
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
func (item Item) UseBy() string { return *cmp.Or(item.Expires, new("")) }

// SortByExpiry puts first what expires first, and last what has no date.
func SortByExpiry(items []Item) {
	never := input.LastDay.String()
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(cmp.Or(a.UseBy(), never), cmp.Or(b.UseBy(), never)) })
}

// A Quantity is an exact decimal or fraction, or null if unknown, with its unit.
type Quantity struct {
	Amount *string `json:"amount"`
	Unit   string  `json:"unit"`
}

// QuantityOf returns an amount with its unit in lang.
func QuantityOf(a amount.Amount, lang kaopu.Language) Quantity {
	if !a.Known() {
		return Quantity{}
	}
	return Quantity{Amount: new(a.Most().Number()), Unit: a.Unit().Word(lang)}
}

// Read returns what is at home, with what the saved meals have reserved of it.
func (p *Pantry) Read(ctx context.Context, q Query) (Contents, error) {
	if err := input.Names(ctx, q.Foods); err != nil {
		return Contents{}, err
	}
	lots, status, err := p.Lots(ctx)
	if err != nil {
		return Contents{}, err
	}
	c, shown, today := Contents{Status: status, Query: q}, lots, input.Today(ctx)
	if len(q.Foods) > 0 {
		kinds := list.Map(lots, func(lot stock.Lot) stock.Kind { return stock.KindOf(lot.Food) })
		asked := make([]bool, len(lots))
		for _, name := range q.Foods {
			found, kind := false, stock.KindOf(name)
			for i := range lots {
				if kinds[i].Serves(kind) || kinds[i].Food.Is(kind.Food) {
					asked[i], found = true, true
				}
			}
			if !found {
				c.Absent = append(c.Absent, name)
			}
		}
		shown = nil
		for i, lot := range lots {
			if asked[i] {
				shown = append(shown, lot)
			}
		}
	} else if q.Expiring {
		shown = list.Filter(lots, func(lot stock.Lot) bool { return urgent(lot, today) })
	}
	free := map[string]amount.Amount{}
	if len(shown) > 0 {
		reservations, err := p.Reservations(ctx, today)
		if err != nil {
			return Contents{}, err
		}
		for _, lot := range Free(lots, reservations, today).Lots() {
			free[lot.ID] = lot.Amount
		}
	}
	c.Items = list.Map(shown, func(lot stock.Lot) Item { return itemOf(lot, free[lot.ID], today) })
	return c, nil
}

// Items returns lots as items, without what the saved meals have reserved of them.
func Items(lots []stock.Lot, today civil.Date) []Item {
	return list.Map(lots, func(lot stock.Lot) Item { return itemOf(lot, lot.Amount, today) })
}

// urgent reports whether a lot has expired, or soon will.
func urgent(lot stock.Lot, today civil.Date) bool {
	return !lot.Expires.IsZero() && lot.Expires.Sub(today) <= soonDays
}

// Free returns what is left of lots once the meals still to be cooked from a day on have taken their needs.
func Free(lots []stock.Lot, reservations []Reservation, from civil.Date) *stock.Ledger {
	ledger := stock.NewLedger(lots)
	for _, r := range reservations {
		if !r.Cooked && !r.Date.Before(from) {
			ledger.TakeAll(r.Needs, r.Date)
		}
	}
	return ledger
}

func itemOf(lot stock.Lot, free amount.Amount, today civil.Date) Item {
	lang := core.LanguageOf(lot.Food)
	item := Item{
		ID: lot.ID, Version: versionOf(lot), Food: lot.Food, Quantity: QuantityOf(lot.Amount, lang),
		Expired: lot.Expired(today), Place: lot.Place, Text: LotText(lot),
	}
	if !lot.Expires.IsZero() {
		item.Expires, item.Soon = new(lot.Expires.String()), !item.Expired && urgent(lot, today)
	}
	if reserved, _ := lot.Amount.Sub(free, nil); reserved.Positive() {
		item.Reserved = reserved.InHalves().Words(lang)
	}
	return item
}
