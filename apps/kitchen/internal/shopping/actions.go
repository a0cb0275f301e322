package shopping

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// An AddRequest is the input of addShopping.
type AddRequest struct {
	Items []string `json:"items" jsonschema:"each with its amount, if any"`
}

// A TickRequest is the input of tickShopping. It ticks foods off the list of a period.
type TickRequest struct {
	input.Period
	Foods []string `json:"foods,omitempty"`
	// Versions are those of the items as they were shown. They name the items, so Foods can be left out.
	Versions []string `json:"versions,omitempty"`
	// All stands for every line that is to be bought, and leaves alone those to check at home.
	All bool `json:"all,omitzero"`
	// ToPantry puts them in the pantry, which takes them off the list.
	ToPantry bool `json:"toPantry,omitzero"`
	Untick   bool `json:"untick,omitzero"`
	Remove   bool `json:"remove,omitzero"`
	// Instead is what to buy in place of the items that Versions names, with its amount.
	Instead string `json:"instead,omitempty"`
}

// An Update is exactly what would change on the list.
type Update struct {
	// Items are added to the list.
	Items []stock.Lot `json:"items,omitempty"`
	Marks []Mark      `json:"marks,omitempty"`
	// Stock goes into the pantry.
	Stock  []stock.Lot   `json:"stock,omitempty"`
	Units  amount.System `json:"units,omitempty"`
	Period input.Period  `json:"period,omitzero"`
	Asked  Request       `json:"asked,omitzero"`
	// Corrects is the key of the draft that this one replaces.
	Corrects string `json:"corrects,omitempty"`
}

// A Mark is what happens to one line, as it was seen.
type Mark struct {
	// Op is "remove", "bought", "tick" or "untick".
	Op      string `json:"op"`
	Version string `json:"version"`
	Food    string `json:"food"`
	Text    string `json:"text"`
}

// The operations of a Mark.
const (
	remove = "remove"
	bought = "bought"
	mark   = "tick"
	unmark = "untick"
)

func (s *Shopping) defineActions() {
	s.ChangeAction = action(s, "changeShopping", 0,
		"Change the list of things to buy, with any amounts.",
		func(ctx context.Context, in Request) (Update, error) {
			u, err := s.draft(ctx, in, input.Period{})
			if err == nil {
				u.Corrects, err = pending.Corrected[Update](ctx, s.ChangeAction.Name, in.Correct)
			}
			return u, err
		})
	s.AddAction = action(s, "addShopping", 0, "Draft adding things to the shopping list.",
		func(ctx context.Context, in AddRequest) (Update, error) {
			return s.draft(ctx, Request{Add: split(in.Items...)}, input.Period{})
		})
	s.TickAction = action(s, "tickShopping", 1, "Draft ticking foods off the shopping list, and optionally putting them in the pantry.", s.draftTicks)
}

// action returns one of the ways to draft an Update.
func action[In any](s *Shopping, name string, version int, description string, draft func(context.Context, In) (Update, error)) *kaopu.Action[In, Update, Update] {
	return &kaopu.Action[In, Update, Update]{
		Name: name, Version: version, Description: description, Draft: draft, Commit: s.commit,
		Summary:  func(ctx context.Context, u Update) string { return u.words(wording.For(ctx)) },
		Replaces: func(newer, older Update) bool { return newer.Corrects == pending.Key(older) },
		Redraft:  func(ctx context.Context, u Update) (Update, error) { return s.draft(ctx, u.Asked, u.Period) },
		Verify: func(ctx context.Context, u Update) error {
			st, err := s.read(ctx, u.Period)
			lines := st.lines()
			for _, m := range u.Marks {
				if _, ok := withVersion(lines, m.Version); !ok && err == nil {
					return st.Refuse(kaopu.Stale, "stale.shopping", m.Food)
				}
			}
			return err
		},
	}
}

func withVersion(lines []line, version string) (line, bool) {
	if i := slices.IndexFunc(lines, func(l line) bool { return l.Version == version }); i >= 0 {
		return lines[i], true
	}
	return line{}, false
}

func (s *Shopping) draftTicks(ctx context.Context, in TickRequest) (Update, error) {
	var asked Request
	op, names := mark, &asked.Tick
	switch {
	case in.Remove, in.Instead != "":
		op, names = remove, &asked.Remove
	case in.Untick:
		op, names = unmark, &asked.Untick
	case in.ToPantry:
		op, names = bought, &asked.Bought
	}
	if *names = in.Foods; in.All {
		*names = append(slices.Clip(in.Foods), Everything)
	}
	if in.Instead != "" && !in.Remove {
		asked.Add = split(in.Instead)
	}
	if len(in.Versions) == 0 {
		return s.draft(ctx, asked, in.Period)
	}
	st, err := s.read(ctx, in.Period)
	u, lines := Update{Period: in.Period}, st.lines()
	for _, version := range in.Versions {
		l, ok := withVersion(lines, version)
		if !ok || err != nil {
			return u, cmp.Or(err, st.Refuse(kaopu.Stale, "stale.shown"))
		}
		u.mark(op, l, nil)
	}
	return u, u.add(ctx, asked.Add)
}

// split returns each thing in what a person has typed in one field, as in "2 apples, paper towels and milk".
// Several items have been told apart already.
func split(typed ...string) []string {
	if len(typed) == 1 && len(typed[0]) <= maxTyped {
		if items := amount.SplitList(typed[0]); len(items) > 1 {
			return items
		}
	}
	return typed
}

// maxTyped is the longest list in one field, in bytes.
const maxTyped = 1000

// add puts things on the list.
func (u *Update) add(ctx context.Context, items []string) error {
	for _, item := range items {
		lot, err := pantry.ParseLot(ctx, pantry.Change{Food: item})
		if err != nil {
			return err
		}
		if lot.Gone() {
			return wording.For(ctx).Refuse(kaopu.Invalid, "error.amount", item)
		}
		u.Items = append(u.Items, lot)
	}
	return nil
}

func (s *Shopping) draft(ctx context.Context, in Request, period input.Period) (Update, error) {
	in.Correct = false
	u, v := Update{Asked: in, Period: period, Units: amount.System(in.Units)}, wording.For(ctx)
	if err := input.Names(ctx, in.Add, in.Remove, in.Bought, in.Tick, in.Untick); err != nil {
		return u, err
	}
	if len(slices.Concat(in.Add, in.Remove, in.Bought, in.Tick, in.Untick)) == 0 && in.Units == "" {
		return u, v.Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	st, err := s.read(ctx, period)
	if err != nil {
		return u, err
	}
	lines := st.lines()
	for _, part := range []struct {
		op    string
		names []string
	}{{remove, in.Remove}, {bought, in.Bought}, {mark, in.Tick}, {unmark, in.Untick}} {
		for _, name := range part.names {
			if err := u.markNamed(ctx, lines, part.op, name); err != nil {
				return u, err
			}
		}
	}
	if err := u.add(ctx, in.Add); err != nil {
		return u, err
	}
	if len(u.Items)+len(u.Marks)+len(u.Stock) == 0 && u.Units == "" {
		return u, v.Refuse(kaopu.Invalid, "shopping.noneOpen")
	}
	return u, nil
}

// markNamed marks the lines that a name means. What was bought and is not on the list just goes into the pantry.
func (u *Update) markNamed(ctx context.Context, lines []line, op, name string) error {
	if name == Everything {
		for _, l := range lines {
			if !l.Check || op == unmark {
				u.mark(op, l, nil)
			}
		}
		return nil
	}
	lot, err := pantry.ParseLot(ctx, pantry.Change{Food: name})
	if err != nil {
		return err
	}
	key, kind := keyOf(lot.Food), stock.KindOf(lot.Food)
	meant := list.Filter(lines, func(l line) bool { return l.Food == name || l.entry.key == key })
	if len(meant) == 0 && kind.Food != nil && key == kind.Food.En {
		meant = list.Filter(lines, func(l line) bool { return l.entry.kind.Food.Is(kind.Food) })
	}
	if s := wording.For(ctx); len(meant) > 1 && meant[0].entry != meant[len(meant)-1].entry {
		return s.Refuse(kaopu.Invalid, "pantry.whichKind", lot.Food, s.List(list.Map(meant, func(l line) string { return l.Food })))
	} else if len(meant) == 0 && op != bought {
		return s.Refuse(kaopu.Invalid, "shopping.absent", name)
	}
	var instead []stock.Lot
	if op == bought && (lot.Amount.Known() || len(meant) == 0) {
		u.Stock, instead = append(u.Stock, lot), []stock.Lot{}
	}
	for _, l := range meant {
		u.mark(op, l, instead)
	}
	return nil
}

// mark adds a mark, unless the line is already as op would leave it. Lots, if not nil, is what a bought line becomes.
func (u *Update) mark(op string, l line, lots []stock.Lot) {
	if op == mark && l.Ticked || op == unmark && !l.Ticked ||
		slices.ContainsFunc(u.Marks, func(m Mark) bool { return m.Version == l.Version }) {
		return
	}
	u.Marks = append(u.Marks, Mark{Op: op, Version: l.Version, Food: l.Food, Text: l.Brief()})
	// A line to check that was ticked was found at home.
	if op == bought && lots == nil && (!l.Ticked || !l.Check) {
		u.Stock = append(u.Stock, l.lots()...)
	}
}

// lots returns what a line becomes in the pantry. A seasoning is bought by the jar, whatever the recipes needed of it.
func (l line) lots() []stock.Lot {
	if len(l.amounts) == 0 || l.Seasoning {
		return []stock.Lot{{Food: l.Food}}
	}
	return list.Map(l.amounts, func(a amount.Amount) stock.Lot { return stock.Lot{Food: l.Food, Amount: a} })
}

func (u Update) words(s wording.Speaker) string {
	var parts []string
	for _, op := range []string{remove, mark, bought, unmark} {
		if marks := list.Filter(u.Marks, func(m Mark) bool { return m.Op == op }); len(marks) > 0 {
			parts = append(parts, s.Say("shopping.op."+op, wording.Plain(s.List(list.Map(marks, func(m Mark) string { return m.Text })))))
		}
	}
	if len(u.Stock) > 0 {
		parts = append(parts, s.Say("pantry.update"), wording.Bullets(pantry.Update{Add: u.Stock}.Lines(s)))
	}
	if len(u.Items) > 0 {
		parts = append(parts, s.Say("shopping.add"), wording.Bullets(list.Map(u.Items, func(lot stock.Lot) string { return wording.Plain(pantry.LotText(lot)) })))
	}
	if u.Units != "" {
		parts = append(parts, s.Say("shopping.units", s.Say("units."+string(u.Units))))
	}
	return wording.Paragraphs(parts...)
}
