package kitchen

import (
	"cmp"
	"context"
	_ "embed"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

const (
	// maxName is the longest name of a food or place, in characters.
	maxName = 80
	// maxList is the most foods or changes in one input.
	maxList = 100
)

// A PantryRequest asks for changes to the pantry.
type PantryRequest struct {
	Changes []PantryChange `json:"changes"`
}

// A PantryChange adds some of a food, uses some (all of it, without an amount), or sets how much there is.
type PantryChange struct {
	Op      string `json:"op" enum:"add,use,set"`
	Food    string `json:"food"`
	Amount  string `json:"amount,omitempty" jsonschema:"with its unit"`
	Expires string `json:"expires,omitempty"`
	Place   string `json:"place,omitempty"`
	// ID narrows a use or a set to one item of readPantry.
	ID string `json:"id,omitempty"`
}

// A PantryUpdate is exactly what would change in the pantry.
type PantryUpdate struct {
	Add  []stock.Lot `json:"add,omitempty"`
	Take []Deduction `json:"take,omitempty"`
	// Absent names foods that were said to be used and are not in the pantry.
	Absent []string       `json:"absent,omitempty"`
	Asked  []PantryChange `json:"asked,omitempty"`
}

// A Deduction is a lot as it was read, and what would be left of it: nothing, if Left is absent.
type Deduction struct {
	stock.Lot
	Left amount.Amount `json:"left,omitzero"`
}

// Each line of the sample pantry is "Chinese | English | days until it expires".
//
//go:embed sample_pantry.txt
var samplePantry string

func (k *Kitchen) definePantryActions() {
	summary := func(ctx context.Context, u PantryUpdate) string { return voiceOf(ctx).pantryUpdate(u) }
	commit := func(ctx context.Context, tx kaopu.Tx, u PantryUpdate) (PantryUpdate, error) {
		u.Asked = nil
		return u, k.changePantry(ctx, tx, u.Add, u.Take)
	}
	k.updatePantry = &kaopu.Action[PantryRequest, PantryUpdate, PantryUpdate]{
		Name:        "updatePantry",
		Description: "Draft a change to the food at home.",
		Draft: func(ctx context.Context, in PantryRequest) (PantryUpdate, error) {
			return k.draftPantry(ctx, in.Changes)
		},
		Summary: summary,
		Verify:  func(ctx context.Context, u PantryUpdate) error { return k.verifyDeductions(ctx, u.Take) },
		Redraft: func(ctx context.Context, u PantryUpdate) (PantryUpdate, error) { return k.draftPantry(ctx, u.Asked) },
		Commit:  commit,
	}
	unfilled := func(ctx context.Context) error {
		lots, _, err := k.lots(ctx)
		if len(lots) > 0 {
			return voiceOf(ctx).refuse(kaopu.Invalid, "pantry.notEmpty")
		}
		return err
	}
	k.loadSamplePantry = &kaopu.Action[struct{}, PantryUpdate, PantryUpdate]{
		Name:        "loadSamplePantry",
		Description: "Draft a sample pantry, to try the assistant with. The pantry must be empty.",
		Draft: func(ctx context.Context, _ struct{}) (PantryUpdate, error) {
			var u PantryUpdate
			for row := range strings.Lines(samplePantry) {
				fields := strings.Split(strings.TrimSpace(row), " | ")
				line := amount.ParseLine(kaopu.Text{ZH: fields[0], EN: fields[1]}.For(ctx))
				days, _ := strconv.Atoi(fields[2])
				u.Add = append(u.Add, stock.Lot{Food: line.Name, Amount: line.Amount, Expires: today(ctx).AddDays(days)})
			}
			return u, unfilled(ctx)
		},
		Summary: summary,
		Verify:  func(ctx context.Context, _ PantryUpdate) error { return unfilled(ctx) },
		Commit:  commit,
	}
}

func (k *Kitchen) draftPantry(ctx context.Context, changes []PantryChange) (PantryUpdate, error) {
	v, u := voiceOf(ctx), PantryUpdate{Asked: changes}
	if len(changes) == 0 || len(changes) > maxList {
		return u, v.refuse(kaopu.Invalid, "error.list", maxList)
	}
	before, _, err := k.lots(ctx)
	if err != nil {
		return u, err
	}
	lots := slices.Clone(before)
	for _, change := range changes {
		lot, err := v.lotOf(change)
		if err != nil {
			return u, err
		}
		meant := lotsMeant(lots, change, lot.Food)
		switch {
		case change.Op != "add" && change.ID != "" && len(meant) == 0, change.Op == "use" && len(meant) == 0:
			u.Absent = append(u.Absent, lot.Food)
			continue
		case change.Op == "use" && lot.Amount.Known():
			if !useSome(lots, meant, lot, today(ctx)) {
				return u, v.refuse(kaopu.Invalid, "pantry.incomparable", lotText(lot.Food, lot.Amount), lotText(lots[meant[0]].Food, lots[meant[0]].Amount))
			}
			continue
		case change.Op == "set" && change.ID == "" && len(meant) == 1:
			lot.Place, lot.Expires = cmp.Or(lot.Place, lots[meant[0]].Place), cmp.Or(lot.Expires, lots[meant[0]].Expires)
		}
		if change.Op == "set" && len(meant) == 1 && lot.Amount.Known() {
			if old := &lots[meant[0]]; old.Place == lot.Place && old.Expires == lot.Expires && pantryKey(old.Food) == pantryKey(lot.Food) {
				old.Amount = lot.Amount
				continue
			}
		}
		if change.Op != "add" {
			for _, i := range meant {
				lots[i].Amount = amount.New(new(big.Rat), amount.Piece)
			}
		}
		if change.Op != "use" && !lot.Gone() {
			u.Add = append(u.Add, lot)
		}
	}
	u.Take = deductions(before, lots)
	switch {
	case len(u.Add)+len(u.Take) > 0:
		return u, nil
	case len(u.Absent) > 0:
		return u, v.refuse(kaopu.Invalid, "pantry.lacks", v.list(u.Absent))
	}
	return u, v.refuse(kaopu.Invalid, "pantry.noChange")
}

// lotOf reads a change. Without an amount of its own, its food may hold one: "6个鸡蛋".
func (v voice) lotOf(change PantryChange) (stock.Lot, error) {
	lot := stock.Lot{Food: strings.TrimSpace(food.Printable(change.Food)), Place: strings.TrimSpace(food.Printable(change.Place))}
	if utf8.RuneCountInString(lot.Food) > maxName || utf8.RuneCountInString(lot.Place) > maxName || len(change.Amount) > maxName {
		return lot, v.refuse(kaopu.Invalid, "error.name", maxName)
	}
	if strings.TrimSpace(change.Amount) != "" {
		var ok bool
		if lot.Amount, ok = amount.Parse(change.Amount); !ok {
			return lot, v.refuse(kaopu.Invalid, "error.amount", change.Amount)
		}
	} else if change.ID == "" {
		line := amount.ParseLine(lot.Food)
		lot.Food, lot.Amount = line.Name, line.Amount
	}
	if lot.Food == "" {
		return lot, v.refuse(kaopu.Invalid, "error.name", maxName)
	}
	var err error
	lot.Amount = lot.Amount.Least()
	lot.Expires, err = v.parseDay(change.Expires)
	return lot, err
}

// lotsMeant returns the indexes of the lots that a change is about: those of that very food, or else, for a use, of a kind of it.
func lotsMeant(lots []stock.Lot, change PantryChange, name string) []int {
	var exact, near []int
	for i, lot := range lots {
		switch {
		case change.ID != "":
			if lot.ID == change.ID {
				return []int{i}
			}
		case pantryKey(lot.Food) == pantryKey(name):
			exact = append(exact, i)
		case change.Op == "use" && stock.KindOf(lot.Food).Serves(stock.KindOf(name)):
			near = append(near, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return near
}

// useSome takes an amount from the lots meant, fresh ones before expired ones. It reports false if it cannot be compared.
func useSome(lots []stock.Lot, meant []int, used stock.Lot, day civil.Date) bool {
	ledger := stock.NewLedger(mapped(meant, func(i int) stock.Lot { return lots[i] }))
	use := ledger.Take(stock.Need{Food: used.Food, Amount: used.Amount}, day)
	if rest, short := use.Short(); short {
		use = ledger.Take(stock.Need{Food: used.Food, Amount: rest}, civil.Date{})
	}
	for _, left := range ledger.Lots() {
		lots[slices.IndexFunc(lots, func(lot stock.Lot) bool { return lot.ID == left.ID })] = left
	}
	return !use.Check
}

// deductions compares the same lots before and after, in any order.
func deductions(before, after []stock.Lot) []Deduction {
	var taken []Deduction
	for _, lot := range before {
		now := after[slices.IndexFunc(after, func(l stock.Lot) bool { return l.ID == lot.ID })]
		if now.Gone() {
			taken = append(taken, Deduction{Lot: lot})
		} else if !sameLot(lot, now) {
			taken = append(taken, Deduction{Lot: lot, Left: now.Amount})
		}
	}
	return taken
}

func (k *Kitchen) verifyDeductions(ctx context.Context, taken []Deduction) error {
	lots, _, err := k.lots(ctx)
	for _, d := range taken {
		if err == nil && !slices.ContainsFunc(lots, func(lot stock.Lot) bool { return lot.ID == d.ID && sameLot(lot, d.Lot) }) {
			return voiceOf(ctx).refuse(kaopu.Stale, "stale.stock", d.Food)
		}
	}
	return err
}

// changePantry adds to a lot of the same food, place and expiry where it can, so additions never conflict.
func (k *Kitchen) changePantry(ctx context.Context, tx kaopu.Tx, add []stock.Lot, take []Deduction) error {
	for _, d := range take {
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
	lots, _, err := k.lots(ctx)
	if err != nil {
		return err
	}
	for _, lot := range add {
		i := slices.IndexFunc(lots, func(old stock.Lot) bool {
			_, comparable := old.Amount.Add(lot.Amount, nil)
			return old.Place == lot.Place && old.Expires == lot.Expires && pantryKey(old.Food) == pantryKey(lot.Food) &&
				(comparable || !old.Amount.Known() && !lot.Amount.Known())
		})
		if i >= 0 {
			lots[i].Amount, _ = lots[i].Amount.Add(lot.Amount, nil)
		} else {
			lot.ID = newID()
			i, lots = len(lots), append(lots, lot)
		}
		if len(lots) > maxLots {
			return voiceOf(ctx).refuse(kaopu.Invalid, "pantry.full", maxLots)
		}
		if err := putLot(ctx, tx, lots[i]); err != nil {
			return err
		}
	}
	return revise(ctx, tx, pantryPart)
}

func (v voice) pantryUpdate(u PantryUpdate) string {
	lines := append(mapped(u.Take, v.deduction), mapped(u.Add, v.addition)...)
	var absent string
	if len(u.Absent) > 0 {
		absent = v.say("pantry.lacks", plain(v.list(u.Absent)))
	}
	return paragraphs(v.say("pantry.update"), bullets(lines), absent)
}

func (v voice) addition(lot stock.Lot) string {
	return v.say("pantry.add", v.pantryItem(pantryItem(lot, lot.Amount, civil.Date{})))
}

func (v voice) deduction(d Deduction) string {
	if !d.Left.Known() {
		return v.say("pantry.remove", plain(lotText(d.Food, d.Amount)))
	}
	lang := kaopu.LanguageOf(d.Food)
	return v.say("pantry.reduce", plain(d.Food), plain(d.Amount.Words(lang)), plain(d.Left.Words(lang)))
}
