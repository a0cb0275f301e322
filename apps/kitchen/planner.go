package kitchen

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

const (
	// nothingFits is planMeal's failure when the constraints leave no dish.
	nothingFits kaopu.Code = "nothing_fits"
	// recentDays is how far back a meal counts as recent.
	recentDays  = 14
	maxServings = 100
	maxDishes   = 12
)

// A Plan is the meals that one request names. Its own fields are those of the first.
type Plan struct {
	PlannedMeal
	Later      []PlannedMeal `json:"later,omitempty"`
	Exclusions []Exclusion   `json:"exclusions"`
	// Shopping and FromPantry cover every meal of the plan.
	Shopping   []Item       `json:"shopping"`
	FromPantry []Item       `json:"fromPantry"`
	Status     PantryStatus `json:"pantry"`
	// Assumed names what the user left unsaid: "date", "meal" or "servings".
	Assumed []string `json:"assumed,omitempty"`
	// Notes are for the person who plans, and are not saved.
	Notes  []string `json:"notes,omitempty"`
	Wishes Wishes   `json:"wishes,omitzero"`
	// Frees is the saved meal that this one is a revision of, if that is in another slot.
	Frees *SeenMeal `json:"frees,omitempty"`
	// Task is the same for a plan and its revisions.
	Task string `json:"task"`
}

// A PlannedMeal is a meal with what it assumes.
type PlannedMeal struct {
	Meal
	// Needs says how much of each food the meal takes, and how much of that it reserves.
	Needs    []stock.Use `json:"needs"`
	Replaces *SeenMeal   `json:"replaces,omitempty"`
	// Checked is a digest of the recipes as they were checked.
	Checked string `json:"checked"`
}

func (p Plan) meals() []PlannedMeal { return append([]PlannedMeal{p.PlannedMeal}, p.Later...) }

// slots returns the slots whose saved meals the plan does away with.
func (p Plan) slots() []Slot {
	slots := mapped(p.meals(), func(m PlannedMeal) Slot { return m.Slot })
	if p.Frees != nil {
		slots = append(slots, p.Frees.Slot)
	}
	return slots
}

// said returns the exclusions that do not come from preferences.
func (p Plan) said() []Exclusion {
	return slices.DeleteFunc(slices.Clone(p.Exclusions), func(e Exclusion) bool { return e.Scope == preferenceScope })
}

// Wishes are what a request asks for beyond its dates, head count and exclusions.
type Wishes struct {
	Wants  []string `json:"wants,omitempty"`
	Dishes []string `json:"dishes,omitempty"`
	// On is the day of Wants and Dishes. Without it they are spread over the days.
	On         civil.Date `json:"on,omitzero"`
	MaxMinutes int        `json:"maxMinutes,omitzero"`
	DishCount  int        `json:"dishCount,omitzero"`
	Soup       bool       `json:"soup,omitzero"`
	NoSoup     bool       `json:"noSoup,omitzero"`
	Light      bool       `json:"light,omitzero"`
	UsePantry  bool       `json:"usePantry,omitzero"`
	OnlyPantry bool       `json:"onlyPantry,omitzero"`
	// Exact serves Dishes and nothing else.
	Exact bool `json:"exact,omitzero"`
	// Passed holds the IDs of dishes that were swapped out.
	Passed []string `json:"passed,omitempty"`
}

// An order is everything that planning starts from.
type order struct {
	Task    string      `json:"task"`
	Meals   []sitting   `json:"meals"`
	Exclude []Exclusion `json:"exclude,omitempty"`
	Wishes  Wishes      `json:"wishes,omitzero"`
	Assumed []string    `json:"assumed,omitempty"`
	Frees   Slot        `json:"frees,omitzero"`
	Save    bool        `json:"save"`
}

// A sitting is one meal to plan. Dishes holds the IDs of those to keep, and "" in the place of one to replace.
type sitting struct {
	Slot
	Servings int      `json:"servings,omitzero"`
	Dishes   []string `json:"dishes,omitempty"`
}

func sittingOf(m Meal) sitting {
	return sitting{m.Slot, m.Servings, mapped(m.Dishes, func(d Dish) string { return d.ID })}
}

// usualServings is the remembered head count, or else the commonest of several saved meals, or else two.
func usualServings(l limits, meals []savedMeal) int {
	usual, counts := 2, map[int]int{}
	for _, m := range meals {
		if counts[m.Servings]++; counts[m.Servings] > max(counts[usual], 1) {
			usual = m.Servings
		}
	}
	return cmp.Or(l.servings, usual)
}

// A planner plans one order, meal after meal, so that each sees what the earlier ones took.
type planner struct {
	voice
	order
	limits
	book   *menu.Book
	saved  []savedMeal
	pantry *stock.Ledger
	recent []menu.Eaten
	notes  []string
}

// plan works out an order. It plans as if nothing were at home if the pantry cannot be read, and says so.
func (k *Kitchen) plan(ctx context.Context, o order, pantryReadable bool) (Plan, error) {
	p := &planner{voice: voiceOf(ctx), order: o}
	var err error
	if p.limits, err = k.limits(ctx, o.Exclude); err != nil {
		return Plan{}, err
	}
	if p.book, err = k.book(ctx); err != nil {
		return Plan{}, err
	}
	from := earlier(o.Meals[0].Date, today(ctx))
	if p.saved, err = k.meals(ctx, from.AddDays(-recentDays), lastDay); err != nil {
		return Plan{}, err
	}
	p.leaveTaken()
	plan := Plan{
		Task: o.Task, Exclusions: p.exclusions, Assumed: o.Assumed, Wishes: o.Wishes,
		Status: PantryUnavailable, Frees: seen(mealIn(p.saved, o.Frees)),
	}
	var lots []stock.Lot
	if pantryReadable {
		lots, plan.Status, _ = k.lots(ctx)
	}
	if plan.Status != PantryRead {
		p.Wishes.OnlyPantry = false
	}
	replaced := append(mapped(p.Meals, func(s sitting) Slot { return s.Slot }), o.Frees)
	p.pantry = reserve(lots, p.saved, from, replaced...)
	for _, m := range p.saved {
		if !slices.Contains(replaced, m.Slot) {
			p.remember(m.Meal)
		}
	}
	if o.Meals[0].Date.Before(today(ctx)) {
		p.note("plan.past", p.day(o.Meals[0].Date))
	}
	var meals []PlannedMeal
	var uses []stock.Use
	for i := range p.Meals {
		m, err := p.planMeal(i)
		if err != nil {
			return Plan{}, err
		}
		meals, uses = append(meals, m), append(uses, m.Needs...)
	}
	plan.PlannedMeal, plan.Later, plan.Notes = meals[0], meals[1:], p.notes
	plan.Shopping, plan.FromPantry = mapped(toBuy(uses), p.item), mapped(stock.AtHome(uses), p.used)
	return plan, nil
}

// leaveTaken plans several meals around those that other requests have saved, unless every slot is taken.
func (p *planner) leaveTaken() {
	var free []sitting
	var taken []string
	for _, s := range p.Meals {
		if m := mealIn(p.saved, s.Slot); m != nil && (m.Task != p.Task || m.Cooked) {
			taken = append(taken, p.slot(s.Slot))
		} else {
			free = append(free, s)
		}
	}
	if len(free) > 0 && len(taken) > 0 {
		p.Meals = free
		p.note("plan.kept", p.list(taken))
	}
}

func (p *planner) note(key string, args ...any) {
	if note := p.say(key, args...); !slices.Contains(p.notes, note) {
		p.notes = append(p.notes, note)
	}
}

func (p *planner) remember(m Meal) { p.recent = append(p.recent, p.eaten(sittingOf(m))...) }

func (p *planner) eaten(s sitting) (eaten []menu.Eaten) {
	for _, id := range s.Dishes {
		if d := p.book.Dish(id); d != nil {
			eaten = append(eaten, menu.Eaten{Dish: d, Day: s.Date})
		}
	}
	return eaten
}

// share returns the wishes that fall to the i-th meal.
func (p *planner) share(wishes []string, i, offset int) []string {
	on := slices.IndexFunc(p.Meals, func(s sitting) bool { return s.Date == p.Wishes.On })
	var own []string
	for j, wish := range wishes {
		if on == i || on < 0 && (j+offset)%len(p.Meals) == i {
			own = append(own, wish)
		}
	}
	return own
}

func (p *planner) ask(i int) (menu.Ask, error) {
	s, w, recent := p.Meals[i], p.Wishes, slices.Clone(p.recent)
	for _, later := range p.Meals[i+1:] {
		recent = append(recent, p.eaten(later)...)
	}
	ask := menu.Ask{
		Setting:   menu.Setting{Day: s.Date, Language: p.lang(), Rules: p.rulesOn(s.Date), Pantry: p.pantry},
		Breakfast: s.Mealtime == breakfast, Servings: cmp.Or(s.Servings, usualServings(p.limits, p.saved)),
		Count: w.DishCount, Soup: w.Soup, NoSoup: w.NoSoup, MaxMinutes: w.MaxMinutes, UsePantry: w.UsePantry, OnlyPantry: w.OnlyPantry,
		Light: w.Light, Exact: w.Exact, Keep: mapped(s.Dishes, p.book.Dish), Passed: w.Passed, Recent: recent,
		Wants: p.share(w.Wants, i, len(w.Dishes)), Likes: slices.Concat(p.likes, w.Wants),
	}
	if ask.Servings > maxServings || ask.Count > maxDishes || len(w.Dishes) > maxDishes*len(p.Meals) {
		return ask, p.refuse(kaopu.Invalid, "error.size", maxServings, maxDishes)
	}
	for _, name := range p.share(w.Dishes, i, 0) {
		found := p.book.Find(name, p.lang())
		found = found[:min(len(found), 5)]
		allowed := slices.IndexFunc(found, func(d *menu.Dish) bool { return p.book.Check(d, ask.Rules, p.lang()).Broken == nil })
		var problem string
		switch {
		case food.Lookup(name) != nil && !w.Exact && (len(found) == 0 || found[0].TitleIn(p.lang()) != name):
			ask.Wants = append(ask.Wants, name)
		case len(found) == 0:
			problem = p.say("recipe.notFound", name)
		case allowed < 0:
			broken := p.book.Check(found[0], ask.Rules, p.lang()).Broken
			problem = p.say("plan.dishExcluded", found[0].TitleIn(p.lang()), broken.Word, broken.Rule.Name(string(p.voice)))
		case !slices.Contains(w.Passed, found[allowed].ID) && !slices.Contains(ask.Named, found[allowed]):
			ask.Named = append(ask.Named, found[allowed])
		}
		if problem != "" && w.Exact {
			return ask, &kaopu.Error{Code: kaopu.Invalid, Message: problem}
		} else if problem != "" {
			p.notes = append(p.notes, problem)
		}
	}
	return ask, nil
}

func (p *planner) planMeal(i int) (PlannedMeal, error) {
	ask, err := p.ask(i)
	if err != nil {
		return PlannedMeal{}, err
	}
	slot, choice := p.Meals[i].Slot, p.book.Choose(ask)
	if len(choice.Dishes) == 0 {
		return PlannedMeal{}, p.refuse(nothingFits, "plan.nothingFits", p.slot(slot), p.blockers(ask, 0))
	}
	if choice.Short > 0 {
		p.note("plan.short", p.slot(slot), len(choice.Dishes), p.blockers(ask, len(choice.Dishes)))
	}
	if len(choice.Unmet) > 0 {
		p.note("plan.unmet", p.list(choice.Unmet))
	}
	m := PlannedMeal{Meal: Meal{Slot: slot, Servings: ask.Servings}, Replaces: seen(mealIn(p.saved, slot))}
	for _, d := range choice.Dishes {
		portions := menu.Portions(choice.Dishes, d, ask.Servings)
		m.Dishes = append(m.Dishes, p.checked(d, portions, ask.Rules))
		m.Needs = append(m.Needs, p.pantry.TakeAll(p.book.Needs(d, portions, ask.Setting), slot.Date)...)
	}
	m.Checked, _ = digest(p.book, m.Dishes, ask.Rules, p.lang())
	p.remember(m.Meal)
	return m, nil
}

// checked returns a dish with what to leave out of it. What a private rule leaves out goes only in the notes.
func (p *planner) checked(d *menu.Dish, portions int, rules []menu.Rule) Dish {
	dish, fit := dishOf(d, portions, p.lang()), p.book.Check(d, rules, p.lang())
	dish.LeaveOut = wordsOf(slices.DeleteFunc(slices.Clone(fit.LeaveOut), func(f menu.Finding) bool { return f.Rule.Private }))
	if len(dish.LeaveOut) < len(wordsOf(fit.LeaveOut)) {
		p.note("plan.leaveOutPrivately", dish.Title, p.list(wordsOf(fit.LeaveOut)))
	}
	for _, f := range fit.Labels {
		p.note("plan.label", food.Exclude(f.Word).Name(string(p.voice)), f.Rule.Name(string(p.voice)))
	}
	return dish
}

// digest sums up the dishes' recipes and what the rules leave out of them. It returns the first dish that is gone or ruled out.
func digest(book *menu.Book, dishes []Dish, rules []menu.Rule, lang kaopu.Language) (sum string, bad *Dish) {
	h := sha256.New()
	for _, dish := range dishes {
		d := book.Dish(dish.ID)
		if d == nil || book.Check(d, rules, lang).Broken != nil {
			return "", &dish
		}
		// The words are read in the recipe's own language, so that the digest is the same in both.
		words := wordsOf(book.Check(d, rules, d.Language).LeaveOut)
		fmt.Fprintln(h, d.Recipe().Hash(), slices.Sorted(slices.Values(words)))
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6]), nil
}

// blockers names the constraints that, lifted alone, would give more dishes; or all of them, if none would.
func (p *planner) blockers(ask menu.Ask, got int) string {
	var all, blocking []string
	try := func(name string, lifted menu.Ask) {
		if all = append(all, name); len(p.book.Choose(lifted).Dishes) > got {
			blocking = append(blocking, name)
		}
	}
	if lifted := ask; ask.MaxMinutes > 0 {
		lifted.MaxMinutes = 0
		try(p.say("wish.minutes", ask.MaxMinutes), lifted)
	}
	if lifted := ask; ask.Light {
		lifted.Light = false
		try(p.say("wish.light"), lifted)
	}
	if lifted := ask; ask.OnlyPantry {
		lifted.OnlyPantry = false
		try(p.say("wish.onlyPantry"), lifted)
	}
	for i, rule := range ask.Rules {
		lifted := ask
		lifted.Rules = slices.Delete(slices.Clone(ask.Rules), i, i+1)
		try(p.say("wish.without", rule.Name(string(p.voice))), lifted)
	}
	switch {
	case len(blocking) > 0:
		return p.say("plan.blockedBy", p.list(blocking))
	case len(all) > 0:
		return p.say("plan.blockedByAll", p.list(all))
	}
	return p.say("plan.noRecipesLeft")
}
