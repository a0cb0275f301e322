package pantry

import (
	"cmp"
	"context"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

func none() amount.Amount { return amount.New(new(big.Rat), amount.Piece) }

// ParseLot reads the food, amount, place and expiry of a change. Without an amount of its own, its food may hold one: "6个鸡蛋".
func ParseLot(ctx context.Context, c Change) (stock.Lot, error) {
	s := wording.For(ctx)
	if err := input.Names(ctx, []string{c.Food, c.Place, c.Amount}); err != nil {
		return stock.Lot{}, err
	}
	lot := stock.Lot{Food: strings.TrimSpace(food.Printable(c.Food)), Place: strings.TrimSpace(food.Printable(c.Place))}
	if strings.TrimSpace(c.Amount) != "" {
		var ok bool
		if lot.Amount, ok = amount.Parse(c.Amount); !ok {
			return lot, s.Refuse(kaopu.Invalid, "error.amount", c.Amount)
		}
	} else {
		line := amount.ParseLine(lot.Food)
		if items := amount.SplitList(lot.Food); len(list.Filter(items, hasAmount)) > 1 && !strings.ContainsAny(lot.Food, "(（") {
			return lot, s.Refuse(kaopu.Invalid, "error.several", s.List(items))
		}
		// What someone has set apart, as in "milk (oat)" or "rice, brown", is part of what they mean.
		if strings.ContainsAny(lot.Food, "(（,，;；") && line.Note != "" {
			line.Name = s.Aside(line.Name, line.Note)
		}
		lot.Food, lot.Amount = line.Name, line.Amount
	}
	if lot.Food == "" && c.Op != Expired {
		return lot, s.Refuse(kaopu.Invalid, "error.name", input.MaxName)
	}
	var err error
	lot.Amount = lot.Amount.Least()
	lot.Expires, err = input.Day(ctx, c.Expires)
	return lot, err
}

func hasAmount(item string) bool { return amount.ParseLine(item).Amount.Known() }

// A worksheet applies changes in turn to a copy of the pantry. A lot that the changes add has no ID.
type worksheet struct {
	wording.Speaker
	today  civil.Date
	lots   []stock.Lot
	byFood map[string][]int
	absent []string
}

func (p *Pantry) draft(ctx context.Context, changes []Change) (Update, error) {
	s := wording.For(ctx)
	if len(changes) == 0 || len(changes) > input.MaxList {
		return Update{}, s.Refuse(kaopu.Invalid, "error.list", input.MaxList)
	}
	before, _, err := p.Lots(ctx)
	if err != nil {
		return Update{}, err
	}
	w := &worksheet{Speaker: s, today: input.Today(ctx), lots: slices.Clone(before), byFood: indexByFood(before)}
	asked := slices.Clone(changes)
	for i, c := range asked {
		lot, err := ParseLot(ctx, c)
		if err == nil {
			asked[i].Expires, err = lot.Expires.String(), cmp.Or(ctx.Err(), w.apply(c, lot))
		}
		if err != nil {
			return Update{}, err
		}
	}
	u := Difference(before, w.lots[:len(before)])
	u.Add = list.Filter(w.lots[len(before):], func(lot stock.Lot) bool { return !lot.Gone() })
	switch u.Asked, u.Absent = asked, w.absent; {
	case !u.empty():
		return u, nil
	case len(u.Absent) > 0:
		return u, s.Refuse(kaopu.Invalid, "pantry.lacks", s.List(u.Absent))
	case changes[0].Op == Expired:
		return u, s.Refuse(kaopu.Invalid, "pantry.noneExpired")
	}
	return u, s.Refuse(kaopu.Invalid, "pantry.noChange")
}

func (w *worksheet) apply(c Change, lot stock.Lot) error {
	if c.Op == Add {
		w.add(lot)
		return nil
	}
	meant, err := w.meant(c.Op, lot)
	switch {
	case err != nil:
		return err
	case c.Op == Expired:
		w.remove(list.Filter(meant, func(i int) bool { return w.lots[i].Expired(w.today) }))
		return nil
	case len(meant) == 0 && c.Op == Set && lot.Amount.Positive():
		w.add(lot)
		return nil
	case len(meant) == 0:
		w.absent = append(w.absent, lot.Food)
		return nil
	}
	if c.Op == Set {
		for _, i := range meant {
			w.lots[i].Place, w.lots[i].Expires = cmp.Or(lot.Place, w.lots[i].Place), cmp.Or(lot.Expires, w.lots[i].Expires)
		}
	}
	switch {
	case strings.TrimSpace(c.Fraction) != "" && !lot.Amount.Known():
		return w.scale(meant, c)
	case c.Op == Set && lot.Amount.Known():
		w.count(meant, lot.Amount)
	case c.Op == Use && !lot.Amount.Known():
		w.remove(meant)
	case c.Op == Use && !w.use(meant, lot.Amount):
		return w.Refuse(kaopu.Invalid, "pantry.incomparable", LotText(lot), LotText(w.lots[meant[0]]))
	}
	return nil
}

func (w *worksheet) add(lot stock.Lot) {
	key := food.Identity(lot.Food)
	w.byFood[key], w.lots = append(w.byFood[key], len(w.lots)), append(w.lots, lot)
}

func (w *worksheet) remove(meant []int) {
	for _, i := range meant {
		w.lots[i].Amount = none()
	}
}

// meant returns the indexes of the lots that a change is about: those of that very food, or else of the one kind of it
// that is at home. If there are several kinds, as whole and skim are of milk, it asks which.
func (w *worksheet) meant(op string, lot stock.Lot) ([]int, error) {
	there := func(i int) bool { return !w.lots[i].Gone() }
	meant := list.Filter(w.byFood[food.Identity(lot.Food)], there)
	if len(meant) == 0 {
		var kinds []string
		wanted, plain := stock.KindOf(lot.Food), food.Lookup(lot.Food)
		// Only a food's plain name stands for its kinds: "milk" may mean the whole milk, and "skim milk" may not.
		general := plain != nil && food.Identity(plain.En) == food.Identity(lot.Food)
		for _, key := range slices.Sorted(maps.Keys(w.byFood)) {
			found := list.Filter(w.byFood[key], there)
			if len(found) == 0 {
				continue
			}
			// A name that differs only in a word such as "large" may use a lot, but never gives it another amount.
			kind := stock.KindOf(w.lots[found[0]].Food)
			if lot.Food == "" || general && kind.Food.Is(wanted.Food) || kind == wanted && (op != Set || !lot.Amount.Known()) {
				meant, kinds = append(meant, found...), append(kinds, w.lots[found[0]].Food)
			}
		}
		if len(kinds) > 1 && op != Expired {
			return nil, w.Refuse(kaopu.Invalid, "pantry.whichKind", lot.Food, w.List(kinds[:min(len(kinds), 10)]))
		}
	}
	if there := list.Filter(meant, func(i int) bool { return w.lots[i].Place == lot.Place }); lot.Place != "" && len(there) > 0 {
		return there, nil
	}
	return meant, nil
}

// scale uses a share of each lot, or for Set leaves that share.
func (w *worksheet) scale(meant []int, c Change) error {
	whole := big.NewRat(1, 1)
	read, ok := amount.Parse(c.Fraction[:min(len(c.Fraction), input.MaxName)])
	if !ok || !read.Positive() || read.Unit() != amount.Piece || read.Rat().Cmp(whole) > 0 {
		return w.Refuse(kaopu.Invalid, "error.fraction")
	}
	left := read.Rat()
	if c.Op == Use {
		left.Sub(whole, left)
	}
	for _, i := range meant {
		switch lot := &w.lots[i]; {
		case left.Sign() == 0:
			lot.Amount = none()
		case !lot.Amount.Known():
			return w.Refuse(kaopu.Invalid, "pantry.noAmount", lot.Food)
		default:
			lot.Amount = lot.Amount.Mul(left)
		}
	}
	return nil
}

// count makes the lots add up to an amount. What keeps longest is taken to be what is left.
func (w *worksheet) count(meant []int, total amount.Amount) {
	never := func(i int) civil.Date { return cmp.Or(w.lots[i].Expires, input.LastDay) }
	meant = slices.SortedStableFunc(slices.Values(meant), func(a, b int) int { return never(b).Compare(never(a)) })
	for n, i := range meant {
		rest, ok := total.Sub(w.lots[i].Amount, nil)
		if n == len(meant)-1 || !ok || !rest.Positive() {
			w.lots[i].Amount = total
			w.remove(meant[n+1:])
			return
		}
		total = rest
	}
}

// use takes an amount from some lots, fresh ones before expired ones. It reports false if it cannot be compared.
func (w *worksheet) use(meant []int, used amount.Amount) bool {
	name := w.lots[meant[0]].Food
	ledger := stock.NewLedger(list.Map(meant, func(i int) stock.Lot {
		return stock.Lot{ID: strconv.Itoa(i), Food: name, Amount: w.lots[i].Amount, Expires: w.lots[i].Expires}
	}))
	use := ledger.Take(stock.Need{Food: name, Amount: used}, w.today)
	if rest, short := use.Short(); short {
		use = ledger.Take(stock.Need{Food: name, Amount: rest}, civil.Date{})
	}
	if use.Check {
		return false
	}
	for _, left := range ledger.Lots() {
		i, _ := strconv.Atoi(left.ID)
		w.lots[i].Amount = left.Amount
	}
	return true
}
