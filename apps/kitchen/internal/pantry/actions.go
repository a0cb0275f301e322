package pantry

import (
	"context"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
)

// An Update is exactly what would change in the pantry.
type Update struct {
	Add  []stock.Lot `json:"add,omitempty"`
	Take []Deduction `json:"take,omitempty"`
	Edit []Edit      `json:"edit,omitempty"`
	// Absent names foods that a change was about and that are not in the pantry.
	Absent []string `json:"absent,omitempty"`
	// Asked holds the changes, with their dates resolved.
	Asked []Change `json:"asked,omitempty"`
	// Corrects is the key of the draft that this one replaces.
	Corrects string `json:"corrects,omitempty"`
}

func (u Update) empty() bool { return len(u.Add)+len(u.Take)+len(u.Edit) == 0 }

// A Deduction is a lot as it was read, and what would be left of it: nothing, if Left is absent.
type Deduction struct {
	stock.Lot
	Left amount.Amount `json:"left,omitzero"`
}

// An Edit changes a lot's place or expiry, and perhaps its amount.
type Edit struct {
	Was stock.Lot `json:"was"`
	Now stock.Lot `json:"now"`
}

// Difference returns the update that turns lots into the same lots as they are after, in any order.
func Difference(before, after []stock.Lot) (u Update) {
	byID := map[string]stock.Lot{}
	for _, lot := range after {
		byID[lot.ID] = lot
	}
	for _, was := range before {
		switch now := byID[was.ID]; {
		case sameLot(was, now): // Also a lot that was used up already.
		case now.Gone():
			u.Take = append(u.Take, Deduction{Lot: was})
		case now.Place == was.Place && now.Expires == was.Expires && now.Amount.Known() && was.Amount.Known():
			u.Take = append(u.Take, Deduction{Lot: was, Left: now.Amount})
		default:
			u.Edit = append(u.Edit, Edit{was, now})
		}
	}
	return u
}

// An EditRequest is the form of one lot. It sets every field, so a blank one is cleared.
type EditRequest struct {
	ID string `json:"id"`
	// Version is that of the lot as it was shown.
	Version string `json:"version"`
	Amount  string `json:"amount,omitempty"`
	Expires string `json:"expires,omitempty"`
	Place   string `json:"place,omitempty"`
	Remove  bool   `json:"remove,omitzero"`
}

// Each line of the sample pantry is "Chinese | English | days until it expires".
//
//go:embed sample.txt
var sample string

func (p *Pantry) defineActions() {
	summary := func(ctx context.Context, u Update) string { return u.words(wording.For(ctx)) }
	commit := func(ctx context.Context, tx kaopu.Tx, u Update) (Update, error) {
		u.Asked, u.Corrects = nil, ""
		return u, p.Apply(ctx, tx, u)
	}
	p.UpdateAction = &kaopu.Action[Request, Update, Update]{
		Name:        "updatePantry",
		Description: "Record food at home. add: bought. use: used or binned, all if no amount. set: amount left, or expiry.",
		Draft: func(ctx context.Context, in Request) (Update, error) {
			u, err := p.draft(ctx, in.Changes)
			if err == nil {
				u.Corrects, err = pending.Corrected[Update](ctx, p.UpdateAction.Name, in.Correct)
			}
			return u, err
		},
		Replaces: func(newer, older Update) bool { return newer.Corrects == pending.Key(older) },
		Redraft:  func(ctx context.Context, u Update) (Update, error) { return p.draft(ctx, u.Asked) },
		Summary:  summary, Verify: p.Verify, Commit: commit,
	}
	p.EditAction = &kaopu.Action[EditRequest, Update, Update]{
		Name:        "editPantryItem",
		Description: "Draft setting the amount, expiry and place of one item of readPantry, or removing it.",
		Draft:       p.draftEdit, Summary: summary, Verify: p.Verify, Commit: commit,
	}
	p.SampleAction = &kaopu.Action[struct{}, Update, Update]{
		Name:        "loadSamplePantry",
		Description: "Draft a sample pantry, to try the assistant with. The pantry must be empty.",
		Draft: func(ctx context.Context, _ struct{}) (u Update, _ error) {
			for row := range strings.Lines(sample) {
				fields := strings.Split(strings.TrimSpace(row), " | ")
				line := amount.ParseLine(kaopu.Text{ZH: fields[0], EN: fields[1]}.For(ctx))
				days, _ := strconv.Atoi(fields[2])
				u.Add = append(u.Add, stock.Lot{Food: line.Name, Amount: line.Amount, Expires: input.Today(ctx).AddDays(days)})
			}
			return u, p.mustBeEmpty(ctx, kaopu.Invalid)
		},
		Verify:  func(ctx context.Context, _ Update) error { return p.mustBeEmpty(ctx, kaopu.Stale) },
		Summary: summary, Commit: commit,
	}
}

func (p *Pantry) mustBeEmpty(ctx context.Context, otherwise core.Code) error {
	lots, _, err := p.Lots(ctx)
	if len(lots) > 0 {
		return wording.For(ctx).Refuse(otherwise, "pantry.notEmpty")
	}
	return err
}

func (p *Pantry) draftEdit(ctx context.Context, in EditRequest) (Update, error) {
	lots, _, err := p.Lots(ctx)
	if err != nil {
		return Update{}, err
	}
	i := slices.IndexFunc(lots, func(lot stock.Lot) bool { return lot.ID == in.ID && versionOf(lot) == in.Version })
	if i < 0 {
		return Update{}, wording.For(ctx).Refuse(kaopu.Stale, "stale.shown")
	}
	typed, err := ParseLot(ctx, Change{Food: lots[i].Food, Amount: in.Amount, Expires: in.Expires, Place: in.Place})
	if err != nil {
		return Update{}, err
	}
	now := stock.Lot{ID: in.ID, Food: lots[i].Food, Place: typed.Place, Expires: typed.Expires}
	if in.Remove {
		now.Amount = none()
	} else if strings.TrimSpace(in.Amount) != "" {
		now.Amount = typed.Amount
	}
	u := Difference(lots[i:i+1], []stock.Lot{now})
	if u.empty() {
		return u, wording.For(ctx).Refuse(kaopu.Invalid, "pantry.noChange")
	}
	return u, nil
}
