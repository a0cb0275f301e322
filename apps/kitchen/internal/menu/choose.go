package menu

import (
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// An Ask is one meal to choose dishes for.
type Ask struct {
	Setting
	Breakfast bool
	Servings  int
	// Count is the number of dishes. Zero leaves it to the head count.
	Count        int
	Soup, NoSoup bool
	// MaxMinutes bounds each dish. Zero means no bound.
	MaxMinutes int
	// MaxCalories bounds what the recipes state for one person, in all. Zero means no bound.
	MaxCalories int
	UsePantry   bool
	// Light leaves out rich and hot dishes.
	Light bool
	// OnlyPantry allows nothing to be bought but seasonings.
	OnlyPantry bool
	// Named dishes are served whatever their course or time. The caller has checked them against Rules.
	Named []*Dish
	// Exact serves Named and nothing else.
	Exact bool
	// Keep holds the dishes shown before, in their places, with nil for one to replace.
	Keep []*Dish
	// Passed holds the IDs of dishes that were turned down.
	Passed []string
	// Wants are foods that must feature if they can. Likes only count in a dish's favour.
	Wants, Likes []string
	// Courses each get a dish, and dishes of Cuisine come before all others.
	Courses []recipe.Course
	Cuisine string
	Recent  []Eaten
}

// Eaten is a dish of another meal, before or after this one.
type Eaten struct {
	Dish *Dish
	Day  civil.Date
}

// A Choice is the dishes of a meal.
type Choice struct {
	Dishes []*Dish
	// Unmet holds the wanted foods that no allowed dish features.
	Unmet []string
	// NoCourse holds the wanted courses that have no allowed dish.
	NoCourse []recipe.Course
	// Short counts the places for which no dish was left.
	Short int
}

// A role is a place on the table.
type role int

const (
	main role = iota
	side
	soup
	morning
)

// chineseTable is the number of dishes, soup included, for each head count.
var chineseTable = []int{2, 2, 2, 3, 4, 4, 5, 6, 6, 7, 7, 8}

// roles lays the table. A Chinese meal grows by dishes; a Western one is a main and a side in larger amounts.
func (a Ask) roles() []role {
	count, withSoup := a.Count, a.Soup
	if count == 0 {
		switch {
		case a.Breakfast:
			count = 1
		case a.Language == kaopu.Chinese:
			count = chineseTable[min(a.Servings, len(chineseTable)-1)]
		default:
			count = 2 + min(a.Servings/6, 2)
		}
		if a.MaxMinutes > 0 && a.MaxMinutes <= 30 {
			count = min(count, max(2, (a.Servings+1)/2))
		}
		withSoup = a.Soup || count >= 3 && a.Language == kaopu.Chinese
		if a.Soup && count == 2 && a.Servings > 1 || a.NoSoup && withSoup && count > 3 {
			count = 3 + max(count-4, 0)
		}
	}
	if a.Breakfast {
		return slices.Repeat([]role{morning}, count)
	}
	var last []role
	if withSoup && !a.NoSoup {
		count, last = count-1, []role{soup}
	}
	mains := (count + 1) / 2
	if a.Language != kaopu.Chinese {
		mains = max(count/2, min(count, 1))
	}
	return slices.Concat(slices.Repeat([]role{main}, mains), slices.Repeat([]role{side}, count-mains), last)
}

// suits reports whether a dish can take a role, and how well.
func (r *ranker) suits(d *Dish, place role) (float64, bool) {
	switch {
	case place == morning:
		return 0, d.Course == recipe.Breakfast
	case place == soup:
		return 0, d.Course == recipe.Soup
	case place == side && d.Course == recipe.Vegetable:
		switch p := d.profile(); {
		case !p.veg:
			return -7, true
		case p.meat:
			return -3, true
		case p.protein:
			if !p.eastern {
				return -9, true // A frittata is a main dish.
			}
			return -1.5, true
		}
		return 0, true
	case place == side:
		return 0, false
	case d.Course == recipe.Meat || d.Course == recipe.Fish:
		return 0, true
	case d.Course == recipe.Vegetable:
		if len(d.Foods) < 4 {
			// An egg in hot water is no main dish.
			return -r.meatlessCost() - 8, d.profile().protein
		}
		return -r.meatlessCost(), d.profile().protein
	case d.Course == recipe.OnePot:
		bonus := 0.0
		if !d.profile().protein {
			bonus = -4
		}
		if r.meatAtHome && !d.profile().meat {
			bonus -= r.meatlessCost()
		}
		switch {
		case r.Servings == 1:
			return bonus + 2, true
		case r.Language == kaopu.Chinese:
			return bonus - 3*float64(r.Servings), true
		}
		return bonus, true
	}
	return 0, false
}

// meatlessCost is what speaks against eggs or tofu as the main dish: much if meat is at home, little if only they are.
func (r *ranker) meatlessCost() float64 {
	switch {
	case r.meatAtHome:
		return 22
	case r.UsePantry:
		return 6
	}
	return 12
}

func (a Ask) servable(d *Dish) bool {
	if a.Breakfast {
		return d.Course == recipe.Breakfast
	}
	return d.Course.Dinner() && (d.Course != recipe.Soup || !a.NoSoup)
}

// Choose fills the table: first what was named or wished for, then what was shown before, then the best of the rest.
func (b *Book) Choose(a Ask) Choice {
	if a.Exact {
		return Choice{Dishes: a.Named}
	}
	r := b.newRanker(a)
	t := &table{ranker: r, places: a.roles()}
	t.seats = make([]*Dish, len(t.places))
	var choice Choice

	for _, d := range a.Named {
		t.insist(d)
	}
	for _, want := range a.Wants {
		if !t.serve(want) {
			choice.Unmet = append(choice.Unmet, want)
		}
	}
	for _, course := range a.Courses {
		of := func(d *Dish) bool { return d != nil && d.Course == course }
		if slices.ContainsFunc(r.table, of) {
			continue
		}
		if i := slices.IndexFunc(a.Keep, func(d *Dish) bool { return of(d) && t.canKeep(d) }); i >= 0 {
			t.insist(a.Keep[i])
		} else if d := r.best(func(d *Dish) (float64, bool) { return 0, of(d) }); d != nil {
			t.insist(d)
		} else {
			choice.NoCourse = append(choice.NoCourse, course)
		}
	}
	for _, samePlace := range []bool{true, false} {
		for i, d := range a.Keep {
			if d == nil || !t.canKeep(d) {
				continue
			}
			if seat := t.seatFor(d, func(seat int) bool { return !samePlace || seat == i }); seat >= 0 {
				t.seat(d, seat)
			}
		}
	}
	// With a stated number of dishes, one that was shown stays even if no free place is of its kind.
	for _, d := range a.Keep {
		if seat := slices.Index(t.seats, nil); a.Count > 0 && !a.Soup && seat >= 0 && d != nil && a.servable(d) && t.canKeep(d) {
			t.seat(d, seat)
		}
	}
	for seat, place := range t.places {
		if t.seats[seat] != nil || t.complete() {
			continue
		}
		d := r.best(func(d *Dish) (float64, bool) { return r.suits(d, place) })
		if d == nil {
			d = r.best(func(d *Dish) (float64, bool) { return 0, a.servable(d) })
		}
		if d == nil {
			choice.Short++
			continue
		}
		t.seat(d, seat)
	}
	choice.Dishes = slices.DeleteFunc(t.seats, func(d *Dish) bool { return d == nil })
	return choice
}

// A table is a meal being filled, with one seat for each place.
type table struct {
	*ranker
	places []role
	seats  []*Dish
}

func (t *table) seat(d *Dish, seat int) {
	t.seats[seat] = d
	t.table = append(t.table, d)
	t.Pantry.TakeAll(t.Needs(d, t.Servings, t.Setting), t.Day)
}

// seatFor returns the free seat that suits d best, or -1.
func (t *table) seatFor(d *Dish, allowed func(seat int) bool) int {
	best, bestBonus := -1, 0.0
	for seat, place := range t.places {
		if bonus, ok := t.suits(d, place); ok && t.seats[seat] == nil && allowed(seat) && (best < 0 || bonus > bestBonus) {
			best, bestBonus = seat, bonus
		}
	}
	return best
}

// insist seats a dish even if no free place suits it.
func (t *table) insist(d *Dish) {
	seat := t.seatFor(d, func(int) bool { return true })
	if vacated := slices.Index(t.Keep, nil); vacated >= 0 && vacated < len(t.seats) && t.seats[vacated] == nil && !slices.Contains(t.Keep, d) {
		seat = vacated
	} else if kept := slices.Index(t.Keep, d); kept >= 0 && kept < len(t.seats) && t.seats[kept] == nil {
		seat = kept
	}
	if seat < 0 && t.Count > 0 {
		seat = slices.Index(t.seats, nil)
	}
	if seat < 0 {
		seat, t.seats, t.places = len(t.seats), append(t.seats, nil), append(t.places, main)
	}
	t.seat(d, seat)
}

func (t *table) canKeep(d *Dish) bool {
	_, ok := t.exactCost(d)
	return ok && t.open(d)
}

// complete reports whether one person already has a whole meal in one dish.
func (t *table) complete() bool {
	return t.Servings == 1 && t.Count == 0 && !t.Soup && slices.ContainsFunc(t.table, func(d *Dish) bool {
		return d.profile().veg && d.profile().protein && d.Course != recipe.Soup
	})
}

// serve sees that the table has a dish that is about a wanted food, or failing that one that has some of it.
func (t *table) serve(want string) bool {
	for _, answers := range []func(*Dish, string) bool{t.isAbout, t.Features} {
		has := func(d *Dish) bool { return d != nil && answers(d, want) }
		if slices.ContainsFunc(t.table, has) {
			return true
		}
		var d *Dish
		if i := slices.IndexFunc(t.Keep, func(d *Dish) bool { return has(d) && t.canKeep(d) }); i >= 0 {
			d = t.Keep[i]
		} else {
			d = t.best(func(d *Dish) (float64, bool) {
				bonus, ok := t.showcases(d, want)
				return bonus, ok && has(d)
			})
		}
		if d != nil {
			t.insist(d)
			return true
		}
	}
	return false
}

// showcases reports whether a dish answers a wish for a food, and how well.
func (t *table) showcases(d *Dish, want string) (float64, bool) {
	if !t.servable(d) || !t.Features(d, want) {
		return 0, false
	}
	bonus := -6.0
	if seat := t.seatFor(d, func(int) bool { return true }); seat >= 0 {
		bonus, _ = t.suits(d, t.places[seat])
	}
	if t.isAbout(d, want) {
		bonus += 100
	}
	if wanted := t.kindOf(want).Food; slices.ContainsFunc(food.Scan(d.TitleIn(t.Language)), func(m food.Match) bool { return m.Food.Is(wanted) }) {
		bonus += 100
	}
	return bonus, true
}

// isAbout reports whether a wanted food is a dish's main one, or is in its title.
func (b *Book) isAbout(d *Dish, want string) bool {
	wanted := b.kindOf(want).Food
	return b.Features(d, want) && (wanted == nil || slices.ContainsFunc(d.profile().stars, func(f *food.Food) bool { return satisfies(f, wanted) }) ||
		slices.ContainsFunc(food.Scan(d.Title), func(m food.Match) bool { return m.Food.Is(wanted) }))
}

// Features reports whether a dish answers a wish for a food.
func (b *Book) Features(d *Dish, want string) bool {
	kind := b.kindOf(want)
	if kind.Food == nil {
		return slices.Contains(d.profile().kinds, kind) || b.relevance(d, termsOf(want)) >= closeMatch
	}
	return slices.ContainsFunc(d.profile().kinds, func(k stock.Kind) bool { return satisfies(k.Food, kind.Food) })
}

func satisfies(f, want *food.Food) bool {
	// A recipe that asks only for "meat" is no answer to a wish for duck.
	return f != nil && want != nil && (f.Is(want) || want.Serves(f) && (!isMeat(want) || animalOf(f) != nil))
}

// Portions returns how many people one of a meal's dishes is cooked for. Beyond three besides soup, they are shared out.
func Portions(dishes []*Dish, dish *Dish, servings int) int {
	solid := 0
	for _, d := range dishes {
		if d.Course != recipe.Soup {
			solid++
		}
	}
	if solid <= 3 || dish.Course == recipe.Soup {
		return servings
	}
	return (3*servings + solid - 1) / solid
}
