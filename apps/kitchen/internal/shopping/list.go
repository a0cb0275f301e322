package shopping

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

// Shopping is the shopping list of the caller's household, with its tool and actions.
type Shopping struct {
	app    *kaopu.App
	pantry *pantry.Pantry

	ListTool     *kaopu.Tool[input.Period, List]
	ChangeAction *kaopu.Action[Request, Update, Update]
	AddAction    *kaopu.Action[AddRequest, Update, Update]
	TickAction   *kaopu.Action[TickRequest, Update, Update]
}

// New returns the shopping list, which takes what the meals need from the pantry's reservations.
func New(app *kaopu.App, home *pantry.Pantry) *Shopping {
	s := &Shopping{app: app, pantry: home}
	s.ListTool = &kaopu.Tool[input.Period, List]{
		Name: "shoppingList", Description: "List all there is to buy, for meals too.", Run: s.List,
		Brief: func(ctx context.Context, l List) string { return l.Words(wording.For(ctx)) },
	}
	s.defineActions()
	return s
}

// A List is what the saved meals need, less what is at home, with what members added. A food has two items if more of
// it is needed than was ticked off.
type List struct {
	Items  []Item        `json:"items"`
	Meals  int           `json:"meals"`
	Status pantry.Status `json:"pantry"`
	// Units are the household's, or else those of most of the recipes.
	Units amount.System `json:"units"`
	// Amounts holds the exact amounts of each item.
	Amounts [][]amount.Amount `json:"-"`
}

// List works out a period's list. Meals before the period still take their stock first.
func (s *Shopping) List(ctx context.Context, p input.Period) (List, error) {
	st, err := s.read(ctx, p)
	l := List{Meals: st.meals, Status: st.status, Units: st.units}
	for _, line := range st.lines() {
		l.Items, l.Amounts = append(l.Items, line.Item), append(l.Amounts, line.amounts)
	}
	return l, err
}

// Added returns what members have put on the list, without what the meals need of the same foods.
func (s *Shopping) Added(ctx context.Context) ([]Item, error) {
	extras, err := s.extras(ctx)
	st := &state{Speaker: wording.For(ctx), byKey: map[string]*entry{}}
	st.takeExtras(extras)
	for _, e := range st.entries {
		if ticked := list.Filter(e.extras, extra.ticked); len(ticked) > 0 {
			e.tick = &tick{amounts: sum(nil, amountsOf(ticked)...)}
		}
	}
	return list.Map(st.lines(), func(l line) Item { return l.Item }), err
}

// An entry is all that the list knows of one food.
type entry struct {
	key  string
	kind stock.Kind
	// needed is what the meals need beyond the pantry, or nil. takers and lastMeal are those meals.
	needed   *stock.Line
	takers   []mealNeed
	lastMeal civil.Date
	extras   []extra
	tick     *tick
	// eaten is what the tick's meals that are over took of it.
	eaten []amount.Amount
}

// A state is the list of a period, by food.
type state struct {
	wording.Speaker
	entries []*entry
	byKey   map[string]*entry
	meals   int
	status  pantry.Status
	// lapsed holds the keys of stored ticks that no longer count.
	lapsed []string
	// unlisted holds the needs that members took off the list, and unused those of meals that are gone or long past.
	unlisted, unused []mealNeed
	units            amount.System
}

// keyOf names the entry of a food. Kinds of a food, such as whole and skim milk, have an entry each.
func keyOf(name string) string {
	if kind := stock.KindOf(name).String(); food.Identity(kind) == food.Identity(name) {
		return kind
	}
	return food.Identity(name)
}

func (st *state) entry(key string, kind stock.Kind) *entry {
	if st.byKey[key] == nil {
		st.byKey[key] = &entry{key: key, kind: kind}
		st.entries = append(st.entries, st.byKey[key])
	}
	return st.byKey[key]
}

func (s *Shopping) read(ctx context.Context, p input.Period) (*state, error) {
	st, today := &state{Speaker: wording.For(ctx), byKey: map[string]*entry{}}, input.Today(ctx)
	from, to, err := p.Resolve(ctx)
	if err != nil {
		return st, err
	}
	first := input.Earlier(from, today)
	reservations, err := s.pantry.Reservations(ctx, first.AddDays(-input.MaxDays))
	if err != nil {
		return st, err
	}
	extras, err := s.extras(ctx)
	if err != nil {
		return st, err
	}
	ticks, err := s.ticks(ctx)
	if err != nil {
		return st, err
	}
	if st.unlisted, err = s.unlisted(ctx); err != nil {
		return st, err
	}
	if st.units, err = s.pantry.Units(ctx); err != nil {
		return st, err
	}
	st.unused = list.Filter(st.unlisted, func(n mealNeed) bool {
		return !slices.ContainsFunc(reservations, func(r pantry.Reservation) bool { return r.Meal == n.meal })
	})
	var lots []stock.Lot
	lots, st.status, _ = s.pantry.Lots(ctx) // The status says if it could not be read.
	st.takeNeeds(stock.NewLedger(lots), list.Filter(reservations, func(r pantry.Reservation) bool {
		return !r.Cooked && !r.Date.Before(first) && !r.Date.After(to)
	}), from, extras)
	st.takeExtras(extras)
	for _, t := range ticks {
		st.takeTick(t, reservations, today)
	}
	return st, ctx.Err()
}

func (st *state) takeExtras(extras []extra) {
	for _, e := range extras {
		listed := st.entry(keyOf(e.Food), stock.KindOf(e.Food))
		listed.extras = append(listed.extras, e)
	}
}

func (st *state) takeNeeds(ledger *stock.Ledger, reservations []pantry.Reservation, from civil.Date, extras []extra) {
	var all, uses []stock.Use
	var owners []mealNeed
	takers, lastMeal := map[string][]mealNeed{}, map[string]civil.Date{}
	for _, r := range reservations {
		taken := ledger.TakeAll(r.Needs, r.Date)
		if r.Date.Before(from) || len(r.Needs) == 0 {
			continue
		}
		needs := needsOf(r)
		for key, n := range needs {
			takers[key], lastMeal[key] = append(takers[key], n), r.Date
		}
		st.meals, all = st.meals+1, append(all, taken...)
		owners = append(owners, list.Map(taken, func(u stock.Use) mealNeed { return needs[soldKey(u.Need)] })...)
	}
	listed := func(n mealNeed) bool { return !slices.Contains(st.unlisted, n) }
	// An edit stands for all the meals, so once one of them changes it is compared with what they all need.
	compared := map[string]bool{}
	for _, x := range list.Filter(extras, func(x extra) bool { return x.edited }) {
		compared[keyOf(x.Food)] = slices.ContainsFunc(takers[keyOf(x.Food)], listed)
	}
	for i, n := range owners {
		if listed(n) || compared[n.key] {
			uses = append(uses, all[i])
		}
	}
	st.units = cmp.Or(st.units, stock.UsualUnits(all))
	for _, line := range stock.Shopping(uses) {
		e := st.entry(line.Kind.String(), line.Kind)
		e.needed, e.takers, e.lastMeal = &line, takers[e.key], lastMeal[e.key]
	}
}

func (st *state) takeTick(t tick, reservations []pantry.Reservation, today civil.Date) {
	own := list.Filter(reservations, func(r pantry.Reservation) bool { return slices.Contains(t.meals, r.Meal) })
	over := list.Filter(own, func(r pantry.Reservation) bool { return r.Cooked || r.Date.Before(today) })
	if toCome := len(own) > len(over); !toCome && (len(over) > 0 || t.until.Before(today)) {
		st.lapsed = append(st.lapsed, t.key)
		return
	}
	e := st.entry(t.key, stock.KindOf(cmp.Or(t.name, t.key)))
	e.tick = &t
	for _, r := range over {
		for _, n := range r.Needs {
			if n = n.AsSold(); stock.KindOf(n.Food) == e.kind {
				e.eaten = append(e.eaten, n.Amount)
			}
		}
	}
}

// A line is an item of the list, with the entry that it comes from.
type line struct {
	Item
	entry   *entry
	amounts []amount.Amount
}

func (st *state) lines() (lines []line) {
	for _, e := range st.entries {
		if open, ok := e.open(st.units); ok {
			lines = append(lines, st.line(e, open, false))
		}
		if e.ticked() {
			lines = append(lines, st.line(e, stock.Line{Kind: e.kind, Amounts: e.tick.amounts, Check: e.needed != nil && e.needed.Check}, true))
		}
	}
	return lines
}

func (st *state) line(e *entry, l stock.Line, ticked bool) line {
	var name string
	typed := e.asTyped(l.Amounts, ticked)
	switch {
	case e.needed != nil && !typed:
		name = NameOf(st.Speaker, *e.needed)
	case len(e.extras) > 0:
		name = e.extras[0].Food
	case e.tick.name == "" && e.kind.Food != nil:
		name = e.kind.Food.Name(string(st.Lang))
	default:
		name = cmp.Or(e.tick.name, e.key)
	}
	shown := l
	if !typed {
		shown.Amounts = l.InShop(st.units)
	}
	// A ticked line keeps what was bought, whatever units it is shown in.
	if !ticked {
		l = shown
	}
	item := itemOf(st.Speaker, name, shown)
	if typed && len(l.Amounts) == 1 {
		item.Text = l.Amounts[0].Of(name, st.Lang) // What a member typed keeps its words.
	}
	item.Ticked, item.ByHand = ticked, slices.ContainsFunc(e.extras, func(x extra) bool { return ticked || !x.ticked() })
	if item.Again = !ticked && e.ticked(); item.ByHand {
		item.Check, item.Seasoning = false, false
	}
	item.Version = revision.Of(e.key, joinAmounts(l.Amounts), strconv.FormatBool(ticked), strconv.FormatBool(item.Check))
	return line{item, e, l.Amounts}
}
