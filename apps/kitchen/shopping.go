package kitchen

import (
	"cmp"
	"context"
	"database/sql"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// An Item is one food on a list.
type Item struct {
	Food string `json:"food"`
	Quantity
	// Text is the food with every amount, also those in units that cannot be added to Amount.
	Text string `json:"text"`
	// Check reports that some is at home, in an amount that cannot be compared.
	Check     bool `json:"check,omitzero"`
	Seasoning bool `json:"seasoning,omitzero"`
	Ticked    bool `json:"ticked,omitzero"`
}

// Brief is Text, or only the name of a seasoning, which is bought by the jar.
func (item Item) Brief() string {
	if item.Seasoning {
		return item.Food
	}
	return item.Text
}

// A ShoppingList is what the saved meals need, less what is at home.
type ShoppingList struct {
	Items  []Item       `json:"items"`
	Meals  int          `json:"meals"`
	Status PantryStatus `json:"pantry"`
}

// A TickRequest ticks foods off the shopping list of a period.
type TickRequest struct {
	Period
	Foods []string `json:"foods,omitempty"`
	// All stands for every line that is to be bought, and leaves alone those to check at home.
	All bool `json:"all,omitzero"`
	// ToPantry puts them in the pantry, which takes them off the list.
	ToPantry bool `json:"toPantry,omitzero"`
	Untick   bool `json:"untick,omitzero"`
}

// Ticks are the lines that a TickRequest means.
type Ticks struct {
	Lines   []Tick      `json:"lines"`
	Request TickRequest `json:"request"`
}

// A Tick holds while its line's amounts are unchanged, until the last meal that it was for.
type Tick struct {
	Kind    string          `json:"kind"`
	Food    string          `json:"food"`
	Amounts []amount.Amount `json:"amounts,omitempty"`
	Until   civil.Date      `json:"until"`
}

func (t Tick) amounts() string { return strings.Join(mapped(t.Amounts, amount.Amount.String), "+") }

// lineName is the recipe's own word where there is just one and it reads as a name, and otherwise the food's plain name.
func (v voice) lineName(l stock.Line) string {
	name := l.Names[0]
	longest := map[kaopu.Language]int{kaopu.Chinese: 6, kaopu.English: 24}[v.lang()]
	if l.Kind.Food != nil && (len(l.Names) > 1 || kaopu.LanguageOf(name) != v.lang() || utf8.RuneCountInString(name) > longest) {
		return l.Kind.Food.Name(string(v))
	}
	if l.Kind.Food != nil {
		return strings.ToLower(name)
	}
	return name
}

func (v voice) item(l stock.Line) Item {
	item := Item{Food: v.lineName(l), Check: l.Check, Seasoning: l.Kind.Seasoning()}
	item.Text = item.Food
	for i, a := range l.Amounts {
		if i == 0 {
			item.Quantity, item.Text = quantityOf(a, v.lang()), a.Of(item.Food, v.lang())
		} else {
			item.Text += " + " + a.Words(v.lang())
		}
	}
	if l.More && len(l.Amounts) > 0 {
		item.Text = v.aside(item.Text, v.say("shopping.more"))
	}
	return item
}

// used is an item from the pantry. Its text counts pieces in halves, as a cook does; its Quantity stays exact.
func (v voice) used(l stock.Line) Item {
	item := v.item(l)
	l.Amounts = mapped(l.Amounts, func(a amount.Amount) amount.Amount {
		if a.Unit().Measured() {
			return a
		}
		return a.Mul(big.NewRat(2, 1)).ToBuy().Mul(big.NewRat(1, 2))
	})
	item.Text = v.item(l).Text
	return item
}

// toBuy returns the lines that uses leave open, rounded up to what a shop sells.
func toBuy(uses []stock.Use) []stock.Line {
	lines := stock.Shopping(uses)
	for i, line := range lines {
		lines[i].Amounts = mapped(line.Amounts, roundUp)
	}
	return lines
}

// roundUp also turns the 166.67 g that scaling leaves into 170 g. An amount that came out whole stays exact.
func roundUp(a amount.Amount) amount.Amount {
	whole := a.ToBuy()
	if n := whole.Rat().Num().Int64(); !a.Rat().IsInt() && n > 50 && (a.Unit() == amount.Gram || a.Unit() == amount.Milliliter) {
		return amount.New(big.NewRat((n+9)/10*10, 1), a.Unit())
	}
	return whole
}

// shopping works out a period's list. Meals before the period still take their stock first.
func (k *Kitchen) shopping(ctx context.Context, p Period) (ShoppingList, []Tick, error) {
	from, to, err := p.days(ctx)
	if err != nil {
		return ShoppingList{}, nil, err
	}
	meals, err := k.meals(ctx, earlier(from, today(ctx)), to)
	if err != nil {
		return ShoppingList{}, nil, err
	}
	ticked, err := kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, t *[2]string) error { return rows.Scan(&t[0], &t[1]) },
		`SELECT food, amount FROM kitchen_ticks WHERE tenant = $tenant AND last_day >= $1`, today(ctx).String())
	if err != nil {
		return ShoppingList{}, nil, err
	}
	extras, err := k.extras(ctx)
	if err != nil {
		return ShoppingList{}, nil, err
	}
	lots, status, _ := k.lots(ctx)
	list, ledger := ShoppingList{Status: status}, stock.NewLedger(lots)
	var uses []stock.Use
	until := map[stock.Kind]civil.Date{}
	for _, m := range meals {
		if m.Cooked {
			continue
		}
		if taken := ledger.TakeAll(m.Needs, m.Date); !m.Date.Before(from) {
			uses, list.Meals = append(uses, taken...), list.Meals+1
			for _, need := range m.Needs {
				until[stock.KindOf(need.Food)] = m.Date
			}
		}
	}
	added := map[stock.Kind]bool{}
	for _, lot := range extras {
		kind := stock.KindOf(lot.Food)
		uses, added[kind] = append(uses, stock.Use{Need: stock.Need{Food: lot.Food, Amount: lot.Amount}}), true
		until[kind] = cmp.Or(until[kind], today(ctx))
	}
	var ticks []Tick
	for _, line := range toBuy(uses) {
		item := voiceOf(ctx).item(line)
		if added[line.Kind] {
			item.Check, item.Seasoning = false, false
		}
		tick := Tick{Kind: line.Kind.String(), Food: item.Food, Amounts: line.Amounts, Until: until[line.Kind]}
		item.Ticked = slices.Contains(ticked, [2]string{tick.Kind, tick.amounts()})
		list.Items, ticks = append(list.Items, item), append(ticks, tick)
	}
	return list, ticks, nil
}

func earlier(a, b civil.Date) civil.Date {
	if b.Before(a) {
		return b
	}
	return a
}

func (k *Kitchen) defineShopping() {
	k.shoppingList = &kaopu.Tool[Period, ShoppingList]{
		Name:        "shoppingList",
		Description: "List what to buy for the saved meals.",
		Claims:      k.atHome,
		Run: func(ctx context.Context, p Period) (ShoppingList, error) {
			list, _, err := k.shopping(ctx, p)
			return list, err
		},
	}
	k.tickShopping = &kaopu.Action[TickRequest, Ticks, Ticks]{
		Name:        "tickShopping",
		Description: "Draft ticking foods off the shopping list, and optionally putting them in the pantry.",
		Draft:       k.draftTicks,
		Summary:     func(ctx context.Context, t Ticks) string { return voiceOf(ctx).ticks(t) },
		Verify: func(ctx context.Context, t Ticks) error {
			_, lines, err := k.shopping(ctx, t.Request.Period)
			for _, was := range t.Lines {
				if err == nil && !slices.ContainsFunc(lines, func(now Tick) bool { return now.Kind == was.Kind && now.amounts() == was.amounts() }) {
					return voiceOf(ctx).refuse(kaopu.Stale, "stale.shopping", was.Food)
				}
			}
			return err
		},
		Redraft: func(ctx context.Context, t Ticks) (Ticks, error) { return k.draftTicks(ctx, t.Request) },
		Commit:  k.commitTicks,
	}
}

func (k *Kitchen) draftTicks(ctx context.Context, in TickRequest) (Ticks, error) {
	v := voiceOf(ctx)
	if len(in.Foods) == 0 && !in.All || len(in.Foods) > maxList {
		return Ticks{}, v.refuse(kaopu.Invalid, "error.list", maxList)
	}
	in.From, in.ToPantry = cmp.Or(in.From, today(ctx).String()), in.ToPantry && !in.Untick
	list, lines, err := k.shopping(ctx, in.Period)
	if err != nil {
		return Ticks{}, err
	}
	ticks := Ticks{Request: in}
	for i, item := range list.Items {
		if in.All && !item.Check {
			ticks.Lines = append(ticks.Lines, lines[i])
		}
	}
	for _, name := range in.Foods {
		i := lineOf(lines, name)
		if i < 0 {
			return ticks, v.refuse(kaopu.Invalid, "shopping.absent", name)
		}
		if !slices.ContainsFunc(ticks.Lines, func(t Tick) bool { return t.Kind == lines[i].Kind }) {
			ticks.Lines = append(ticks.Lines, lines[i])
		}
	}
	if len(ticks.Lines) == 0 {
		return ticks, v.refuse(kaopu.Invalid, "shopping.noneOpen")
	}
	return ticks, nil
}

// lineOf returns the index of the line that a name means, or -1.
func lineOf(lines []Tick, name string) int {
	kind := stock.KindOf(name).String()
	return slices.IndexFunc(lines, func(t Tick) bool { return t.Food == name || t.Kind == kind })
}

func untick(ctx context.Context, tx kaopu.Tx, kind string) error {
	_, err := tx.Exec(ctx, `DELETE FROM kitchen_ticks WHERE tenant = $tenant AND (food = $1 OR last_day < $2)`, kind, today(ctx).String())
	return err
}

// bought returns the lots that a line becomes. A seasoning is bought by the jar, whatever the recipes needed of it.
func (t Tick) bought() []stock.Lot {
	if f := food.Lookup(t.Kind); len(t.Amounts) == 0 || (stock.Kind{Food: f}).Seasoning() {
		return []stock.Lot{{Food: t.Food}}
	}
	return mapped(t.Amounts, func(a amount.Amount) stock.Lot { return stock.Lot{Food: t.Food, Amount: a} })
}

func (k *Kitchen) commitTicks(ctx context.Context, tx kaopu.Tx, ticks Ticks) (Ticks, error) {
	var bought []stock.Lot
	for _, t := range ticks.Lines {
		lots, listed := t.bought(), t.Until
		if ticks.Request.ToPantry {
			bought, listed = append(bought, lots...), today(ctx).AddDays(-1)
		} else if ticks.Request.Untick {
			listed = lastDay
		}
		err := cmp.Or(untick(ctx, tx, t.Kind), k.keepExtras(ctx, tx, t.Kind, listed))
		// A lot with no amount leaves its line on the list, to be checked, so that line is ticked too.
		if err == nil && !ticks.Request.Untick && (!ticks.Request.ToPantry || !lots[0].Amount.Known()) {
			_, err = tx.Exec(ctx, `INSERT INTO kitchen_ticks (tenant, food, amount, last_day) VALUES ($tenant, $1, $2, $3)`, t.Kind, t.amounts(), t.Until.String())
		}
		if err != nil {
			return ticks, err
		}
	}
	if len(bought) == 0 {
		return ticks, nil
	}
	return ticks, k.changePantry(ctx, tx, bought, nil)
}

func (v voice) ticks(t Ticks) string {
	foods := plain(v.list(mapped(t.Lines, func(t Tick) string { return t.Food })))
	if t.Request.Untick {
		return v.say("shopping.untick", foods)
	}
	var added []string
	if t.Request.ToPantry {
		added = mapped(slices.Concat(mapped(t.Lines, Tick.bought)...), v.addition)
	}
	return paragraphs(v.say("shopping.tick", foods), bullets(added))
}

// itemGroups parts a list into what to buy, seasonings to buy, and what to check at home.
type itemGroups struct{ Buy, Seasonings, Check []Item }

func groupItems(items []Item) (g itemGroups) {
	for _, item := range items {
		switch {
		case item.Check:
			g.Check = append(g.Check, item)
		case item.Seasoning:
			g.Seasonings = append(g.Seasonings, item)
		default:
			g.Buy = append(g.Buy, item)
		}
	}
	return g
}

// purchases words a list, with a line for each group and one for what is ticked off.
func (v voice) purchases(items []Item) (lines []string) {
	line := func(key string, items []Item, word func(Item) string) {
		if len(items) > 0 {
			lines = append(lines, v.say(key, plain(v.list(mapped(items, word)))))
		}
	}
	open := groupItems(slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return item.Ticked }))
	line("shopping.buy", open.Buy, Item.Brief)
	line("shopping.seasonings", open.Seasonings, Item.Brief)
	line("shopping.check", open.Check, Item.Brief)
	line("shopping.ticked", slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !item.Ticked }), func(item Item) string { return item.Food })
	if len(lines) == 0 {
		return []string{v.say("shopping.nothing")}
	}
	return lines
}

func (v voice) listToBuy(list ShoppingList) string {
	if list.Meals == 0 && len(list.Items) > 0 {
		return paragraphs(v.say("shopping.extras"), bullets(v.purchases(list.Items)))
	}
	if list.Meals == 0 {
		return v.say("shopping.noMeals")
	}
	return paragraphs(v.say("shopping.for", list.Meals), bullets(v.purchases(list.Items)), v.pantryCaveat(list.Status))
}

// pantryCaveat says why a list holds everything, if it does.
func (v voice) pantryCaveat(status PantryStatus) string {
	switch status {
	case PantryNotSetUp:
		return v.say("pantry.notSetUp") + v.say("pantry.listsAll")
	case PantryUnavailable:
		return v.say("pantry.unavailable") + v.say("pantry.listsAll")
	}
	return ""
}
