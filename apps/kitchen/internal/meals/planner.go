package meals

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/core"
)

// NothingFits is planMeal's failure when the constraints leave no dish.
const NothingFits core.Code = "nothing_fits"

const (
	maxServings = 100
	maxDishes   = 12
)

// An order is everything that planning starts from.
type order struct {
	Task  task     `json:"task"`
	Frees Slot     `json:"frees,omitzero"`
	Notes []string `json:"notes,omitempty"`
	// Rechoose has the dishes that an edit keeps checked against the request's new conditions.
	Rechoose bool `json:"rechoose,omitzero"`
	// Saved marks an edit of a saved meal. It keeps every dish that it was not told to change, and what the planner
	// picks for it also keeps Avoid.
	Saved bool        `json:"-"`
	Avoid []menu.Rule `json:"-"`
	// Extra is the portions that such a meal cooks for leftovers.
	Extra int `json:"-"`
}

// A planner plans one order, meal after meal, so that each sees what the earlier ones took.
type planner struct {
	wording.Speaker
	order    order
	sittings []sitting
	wishes   Wishes
	limits   diet.Limits
	book     *menu.Book
	saved    []Saved
	ledger   *stock.Ledger
	recent   []menu.Eaten
	notes    []string
}

// plan works out an order. It plans as if nothing were at home if the pantry cannot be read, and says so.
func (m *Meals) plan(ctx context.Context, o order, pantryReadable bool) (Plan, error) {
	t, today := o.Task, input.Today(ctx)
	p := &planner{Speaker: wording.For(ctx), order: o, sittings: t.Sittings, wishes: t.Wishes, notes: slices.Clone(o.Notes)}
	var err error
	if p.limits, err = diet.Load(ctx, m.app, t.Exclude...); err != nil {
		return Plan{}, err
	}
	if p.book, err = m.recipes.Book(ctx); err != nil {
		return Plan{}, err
	}
	from := input.Earlier(p.sittings[0].Date, today)
	if p.saved, err = m.Between(ctx, from.AddDays(-menu.RecentDays), input.LastDay); err != nil {
		return Plan{}, err
	}
	if err := p.leaveTaken(); err != nil {
		return Plan{}, err
	}
	plan := Plan{
		Task: t.ID, Exclusions: p.limits.Exclusions, Assumed: t.Assumed, Wishes: t.Wishes,
		Status: pantry.Unavailable, Frees: seen(mealIn(p.saved, o.Frees)),
	}
	var lots []stock.Lot
	if pantryReadable {
		lots, plan.Status, _ = m.pantry.Lots(ctx) // The status says if it could not be read.
	}
	p.wishes.OnlyPantry = p.wishes.OnlyPantry && plan.Status == pantry.Read
	replaced := append(list.Map(p.sittings, func(s sitting) Slot { return s.Slot }), o.Frees)
	p.ledger = pantry.Free(lots, reservations(p.saved, replaced...), from)
	for _, other := range list.Filter(p.saved, func(s Saved) bool { return !slices.Contains(replaced, s.Slot) }) {
		p.recent = append(p.recent, p.eaten(sittingOf(other.Meal, Wishes{}))...)
	}
	if first := p.sittings[0].Date; first.Before(today) && !o.Saved {
		p.note("plan.past", p.Day(first))
	}
	p.checkLeftovers()
	p.noteLeftovers()
	var planned []PlannedMeal
	var uses []stock.Use
	for i := range p.sittings {
		meal, err := p.planMeal(i)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return Plan{}, err
		}
		planned, uses = append(planned, meal), append(uses, meal.Needs...)
	}
	plan.PlannedMeal, plan.Later, plan.Notes = planned[0], planned[1:], p.notes
	units, err := m.pantry.Units(ctx)
	plan.Shopping, plan.FromPantry = shopping.ToBuy(p.Speaker, uses, units), shopping.FromPantry(p.Speaker, uses, units)
	return plan, err
}

// leaveTaken plans several meals around those that other requests have saved, unless every slot is taken. A cooked
// meal always stays.
func (p *planner) leaveTaken() error {
	open := list.Filter(p.sittings, func(s sitting) bool { there := mealIn(p.saved, s.Slot); return there == nil || !there.Cooked })
	if len(open) == 0 {
		return p.Refuse(kaopu.Invalid, "meal.alreadyCooked", p.sittings[0].Words(p.Speaker))
	}
	free := list.Filter(open, func(s sitting) bool {
		there := mealIn(p.saved, s.Slot)
		return there == nil || there.Task == p.order.Task.ID
	})
	if len(free) == 0 {
		free = open
	}
	var kept []string
	for _, s := range p.sittings {
		if !slices.ContainsFunc(free, func(f sitting) bool { return f.Slot == s.Slot }) {
			kept = append(kept, s.Words(p.Speaker))
		}
	}
	if p.sittings = free; len(kept) > 0 {
		p.note("plan.kept", p.List(kept))
	}
	return nil
}

func (p *planner) note(key string, args ...any) {
	if note := p.Say(key, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *planner) eaten(s sitting) []menu.Eaten {
	return list.Map(dishesOf(p.book, s.Dishes), func(d *menu.Dish) menu.Eaten { return menu.Eaten{Dish: d, Day: s.Date} })
}

// share returns those of the whole plan's wishes that fall to the i-th meal.
func (p *planner) share(wishes []string, i, offset int) (own []string) {
	cooked := list.Filter(p.sittings, func(s sitting) bool { return s.From == (Slot{}) })
	for j, wish := range wishes {
		if cooked[(j+offset)%len(cooked)].Slot == p.sittings[i].Slot {
			own = append(own, wish)
		}
	}
	return own
}

func (p *planner) servings(s sitting) int {
	return cmp.Or(s.Servings, recipes.UsualServings(p.limits, reservations(p.saved)))
}

func (p *planner) ask(i int) (menu.Ask, error) {
	s, recent := p.sittings[i], slices.Clone(p.recent)
	for _, later := range p.sittings[i+1:] {
		recent = append(recent, p.eaten(later)...)
	}
	w := s.Own.under(p.wishes)
	ask := menu.Ask{
		Setting:   menu.Setting{Day: s.Date, Language: p.Lang, Rules: p.limits.RulesOn(s.Date, s.Mealtime), Pantry: p.ledger},
		Breakfast: s.Mealtime == Breakfast, Servings: p.servings(s),
		Count: w.DishCount, Soup: w.Soup, NoSoup: w.NoSoup, Courses: w.Courses, Cuisine: w.Cuisine, MaxMinutes: w.MaxMinutes, MaxCalories: w.MaxCalories,
		UsePantry: w.UsePantry, OnlyPantry: w.OnlyPantry, Light: w.Light, Exact: w.Exact,
		Keep: list.Map(s.Dishes, p.book.Dish), Passed: w.Passed, Recent: recent,
		Wants: slices.Concat(w.Wants, p.share(p.wishes.Wants, i, len(p.wishes.Dishes))), Likes: slices.Concat(p.limits.Likes, p.wishes.Wants),
	}
	named := slices.Concat(w.Dishes, p.share(p.wishes.Dishes, i, 0))
	if ask.Servings > maxServings || len(named)+len(ask.Wants) > maxDishes {
		return ask, p.Refuse(kaopu.Invalid, "error.size", maxServings, maxDishes)
	}
	for _, name := range named {
		found := p.book.Find(name, p.Lang)
		switch d, err := p.allowed(name, found[:min(len(found), 5)], ask.Rules); {
		case err != nil && w.Exact:
			return ask, err
		case err != nil:
			p.notes = append(p.notes, err.Error())
		case !slices.Contains(ask.Named, d):
			ask.Named = append(ask.Named, d)
		}
	}
	return ask, nil
}

// choose returns the dishes of the i-th meal.
func (p *planner) choose(i int, ask menu.Ask) (dishes []*menu.Dish, err error) {
	s := p.sittings[i]
	if s.Seats != nil {
		dishes, err = p.fill(ask, s.Seats, p.order.Avoid)
		ruledOut := func(d *menu.Dish) bool { return p.book.Check(d, ask.Rules, p.Lang).RulesOut(ask.Rules) }
		if err != nil || p.order.Saved || !p.order.Rechoose && !slices.ContainsFunc(dishes, ruledOut) {
			return dishes, err
		}
		ask.Keep = dishes
	}
	choice, slot := p.book.Choose(ask), s.Words(p.Speaker)
	if len(choice.Dishes) == 0 {
		return nil, p.Refuse(NothingFits, "plan.nothingFits", slot, p.blockers(ask, 0))
	}
	if choice.Short > 0 {
		p.note("plan.short", slot, len(choice.Dishes), p.blockers(ask, len(choice.Dishes)))
	}
	unmet := append(choice.Unmet, list.Map(choice.NoCourse, func(c recipe.Course) string { return p.Say("course." + string(c)) })...)
	if ask.Cuisine != "" && !slices.ContainsFunc(choice.Dishes, func(d *menu.Dish) bool { return d.OfCuisine(ask.Cuisine) }) {
		unmet = append(unmet, ask.Cuisine)
	}
	if len(unmet) > 0 {
		p.note("plan.unmet", p.List(unmet))
	}
	return choice.Dishes, nil
}

func (p *planner) planMeal(i int) (PlannedMeal, error) {
	if s := p.sittings[i]; s.From != (Slot{}) {
		m := PlannedMeal{Meal: Meal{Slot: s.Slot, Servings: p.servings(s), Instead: Leftovers, From: s.From}, Replaces: seen(mealIn(p.saved, s.Slot))}
		m.Digest, _ = digest(p.book, nil, nil)
		return m, nil
	}
	ask, err := p.ask(i)
	if err != nil {
		return PlannedMeal{}, err
	}
	dishes, err := p.choose(i, ask)
	if err != nil {
		return PlannedMeal{}, err
	}
	s := p.sittings[i]
	m := PlannedMeal{Meal: Meal{Slot: s.Slot, Servings: ask.Servings}, Own: s.Own, Replaces: seen(mealIn(p.saved, s.Slot))}
	if m.Extra = p.order.Extra; !p.order.Saved {
		m.Extra = p.extraFor(s.Slot)
	}
	for _, d := range dishes {
		p.noteUnstated(d, ask, m.Extra)
		portions := menu.Portions(dishes, d, ask.Servings+m.Extra)
		m.Dishes = append(m.Dishes, p.dish(d, portions, ask.Rules))
		m.Needs = append(m.Needs, p.ledger.TakeAll(p.book.Needs(d, portions, ask.Setting), s.Date)...)
	}
	m.warnOfMixing(recipes.Checker{Speaker: p.Speaker, Book: p.book, Rules: ask.Rules})
	m.Digest, _ = digest(p.book, m.Dishes, ask.Rules)
	p.recent = append(p.recent, p.eaten(sittingOf(m.Meal, Wishes{}))...)
	return m, nil
}

// noteUnstated says where a recipe lacks a figure that the meal depends on.
func (p *planner) noteUnstated(d *menu.Dish, ask menu.Ask, extra int) {
	if d.Servings == 0 && (ask.Servings > menu.UnscaledServings || extra > 0) {
		p.note("plan.unscaled", d.TitleIn(p.Lang), ask.Servings+extra)
	}
	if d.Calories == 0 && ask.MaxCalories > 0 {
		p.note("plan.noCalories")
	}
}

// dish returns a dish with what to leave out of it. What a preference or a private rule leaves out is only a warning,
// which is not saved.
func (p *planner) dish(d *menu.Dish, portions int, rules []menu.Rule) recipes.Dish {
	dish, leaveOut := recipes.DishOf(d, portions, p.Lang), p.book.Check(d, rules, p.Lang).LeaveOut
	dish.LeaveOut = menu.Words(list.Filter(leaveOut, func(f menu.Finding) bool { return !f.Rule.Private && f.Rule.From.ID == "" }))
	if private := list.Filter(leaveOut, func(f menu.Finding) bool { return f.Rule.Private }); len(private) > 0 {
		p.note("plan.leaveOutPrivately", dish.Title, p.List(menu.Words(private)))
	}
	return recipes.Checker{Speaker: p.Speaker, Book: p.book, Rules: rules, Unread: p.limits.Unread}.Checked(dish)
}

// digest sums up the dishes' recipes and what the rules leave out of them. It returns the first dish that is gone or ruled out.
func digest(book *menu.Book, dishes []recipes.Dish, rules []menu.Rule) (sum string, bad *recipes.Dish) {
	h := sha256.New()
	for _, dish := range dishes {
		d := book.Dish(dish.ID)
		if d == nil {
			return "", &dish
		}
		// The words are read in the recipe's own language, so that the digest is the same for every reader.
		fit := book.Check(d, rules, d.Language)
		if fit.RulesOut(rules) {
			return "", &dish
		}
		words := list.Map(fit.LeaveOut, func(f menu.Finding) string { return f.Word })
		fmt.Fprintln(h, book.Version(d), slices.Compact(slices.Sorted(slices.Values(words))))
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6]), nil
}

// blockers names the constraints that, lifted alone, would give more dishes; or all of them, if none would.
func (p *planner) blockers(ask menu.Ask, got int) string {
	// Each try plans the meal again, so a long list of rules is named without being tried.
	const mostTries = 8
	var all, blocking []string
	try := func(name string, lifted menu.Ask) {
		if all = append(all, name); len(all) <= mostTries && len(p.book.Choose(lifted).Dishes) > got {
			blocking = append(blocking, name)
		}
	}
	if lifted := ask; ask.MaxMinutes > 0 {
		lifted.MaxMinutes = 0
		try(p.Say("wish.minutes", ask.MaxMinutes), lifted)
	}
	if lifted := ask; ask.MaxCalories > 0 {
		lifted.MaxCalories = 0
		try(p.Say("wish.calories", ask.MaxCalories), lifted)
	}
	if lifted := ask; ask.Light {
		lifted.Light = false
		try(p.Say("wish.light"), lifted)
	}
	if lifted := ask; ask.OnlyPantry {
		lifted.OnlyPantry = false
		try(p.Say("wish.onlyPantry"), lifted)
	}
	for i, rule := range ask.Rules {
		lifted := ask
		lifted.Rules = slices.Delete(slices.Clone(ask.Rules), i, i+1)
		try(p.Say("wish.without", diet.KeptOut(p.Speaker, rule)), lifted)
	}
	switch {
	case len(blocking) > 0:
		return p.Say("plan.blockedBy", p.List(blocking))
	case len(all) > 0:
		return p.Say("plan.blockedByAll", p.List(all))
	}
	return p.Say("plan.noRecipesLeft")
}
