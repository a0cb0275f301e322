package menu

import (
	"cmp"
	"hash/fnv"
	"math/big"
	"slices"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
)

// How much a food counts towards a meal. Scores are in the same unit.
const (
	proteinWeight   = 3
	vegetableWeight = 2
	otherWeight     = 0.8
	seasoningWeight = 0.25
)

func weightOf(kind stock.Kind) float64 {
	switch kind.Category() {
	case food.Meat, food.Fish, food.Egg, food.Bean:
		return proteinWeight
	case food.Vegetable:
		return vegetableWeight
	case food.Seasoning, food.Sweet:
		return seasoningWeight
	}
	return otherWeight
}

// A ranker scores dishes for one place in one meal.
type ranker struct {
	*Book
	Ask
	// table holds the dishes chosen so far, whose needs Pantry no longer has.
	table []*Dish
	// worths holds what worthOf gave for each numbered food, or -1 before it is asked.
	worths     []float64
	meatAtHome bool
	weekend    bool
}

func (b *Book) newRanker(a Ask) *ranker {
	a.Pantry = a.Pantry.Clone()
	r := &ranker{Book: b, Ask: a, weekend: a.Day.Weekday() == time.Saturday || a.Day.Weekday() == time.Sunday}
	r.Recent = slices.DeleteFunc(slices.Clone(a.Recent), func(eaten Eaten) bool { return r.daysFrom(eaten) > forgottenDays })
	r.forgetWorths()
	return r
}

func (r *ranker) forgetWorths() { r.worths = slices.Repeat([]float64{-1}, len(r.uses().numbers)+1) }

// worthOfShare is worthOf, worked out once for each food while the pantry stays as it is.
func (r *ranker) worthOfShare(s *share) float64 {
	if s.number == 0 || r.worths[s.number] < 0 {
		r.worths[s.number] = r.worthOf(s.kind)
	}
	return r.worths[s.number]
}

// worthOf is what using a food gains: nothing if it is not at home, and more the sooner it expires.
func (r *ranker) worthOf(kind stock.Kind) (worth float64) {
	if lot, ok := r.Pantry.First(kind, r.Day); ok {
		worth = weightOf(kind)
		if left := lot.Expires.Sub(r.Day); !lot.Expires.IsZero() && left <= 6 && worth > seasoningWeight {
			worth += float64(7-left) * 0.7
		}
	}
	return worth
}

// score ranks a dish by its card alone, before the cost of repeating other dishes.
func (r *ranker) score(d *Dish) float64 {
	score := r.pantryScore(d) - r.timeCost(d) + r.luck(d)
	if !d.readableIn(r.Language) {
		score -= 30
	}
	if r.Cuisine != "" && d.OfCuisine(r.Cuisine) {
		score += 45
	}
	if d.Servings == 0 {
		score -= 3
	}
	if d.Calories > heapedCalories {
		score -= 10
	}
	if d.Favourite {
		score += 6
	}
	if r.MaxCalories > 0 && d.Calories == 0 {
		score -= 15
	}
	if d.Imported {
		score += 0.75
	}
	if slices.ContainsFunc(r.Likes, func(like string) bool { return r.Features(d, like) }) {
		score += 1.5
	}
	return score
}

func (r *ranker) pantryScore(d *Dish) float64 {
	p := d.profile()
	var gain, cost float64
	shares, leadAtHome := d.shares(), false
	for i := range shares {
		if s := &shares[i]; r.worthOfShare(s) > 0 {
			gain, leadAtHome = gain+s.gain*r.worthOfShare(s), leadAtHome || s.kind.Food == p.lead()
		} else {
			cost += s.cost
		}
	}
	if p.lead() == nil {
		cost += 4
	} else if !leadAtHome {
		if gain /= 2; r.meatAtHome && isMeat(p.lead()) {
			gain -= 7
		}
	}
	if r.UsePantry {
		gain *= 1.5
	}
	return gain - cost
}

func (r *ranker) timeCost(d *Dish) float64 {
	easy := 45
	switch {
	case r.Breakfast:
		easy = 20
	case r.weekend:
		easy = 90
	}
	if d.Minutes == 0 {
		return 1.5
	}
	return min(float64(max(d.Minutes-easy, 0))/6, 25)
}

// RecentDays is how long a dish is kept from coming round again, unless it is a favourite.
const RecentDays = 21

// forgottenDays is how far a meal can be from another and still add to [ranker.repeatCost].
const forgottenDays = 35

// repeatCost is what speaks against a dish because of the others, of this meal and of the days around it.
func (r *ranker) repeatCost(d *Dish) float64 {
	cost, p := r.clashCost(d)+r.eggCost(d), d.profile()
	for _, other := range r.table {
		for _, star := range other.profile().stars {
			if slices.ContainsFunc(p.stars, func(f *food.Food) bool { return alike(f, star) }) {
				cost += 14
			}
		}
		if slices.ContainsFunc(p.stars, func(f *food.Food) bool {
			kind := stock.Kind{Food: f}
			return weightOf(kind) == proteinWeight && slices.Contains(other.profile().kinds, kind)
		}) {
			cost += 8
		}
		if other.Course == recipe.Fish && d.Course == recipe.Fish {
			cost += 3
		}
	}
	for _, id := range r.Passed {
		if passed := r.Dish(id); passed != nil && d.resembles(passed) {
			cost += 25
		}
	}
	for _, eaten := range r.Recent {
		days, q := r.daysFrom(eaten), eaten.Dish.profile()
		switch {
		case eaten.Dish == d && d.Favourite:
			cost += max(44-5*float64(days), 0)
		case eaten.Dish == d || sameTitle(eaten.Dish.Title, d.Title):
			cost += max(44-1.25*float64(days), 0)
		case d.resembles(eaten.Dish):
			cost += max(24-3*float64(days), 0)
		case p.lead() != nil && q.lead() != nil && alike(p.lead(), q.lead()):
			cost += max(4-1.25*float64(days), 0)
		}
	}
	return cost
}

// resembles reports whether two dishes are the same course of the same foods, as 番茄炒蛋 and 西红柿炒鸡蛋 are.
func (d *Dish) resembles(other *Dish) bool {
	a, b := d.profile().stars, other.profile().stars
	return sameTitle(d.Title, other.Title) || d.Course == other.Course && len(a) > 0 && len(a) == len(b) &&
		!slices.ContainsFunc(a, func(f *food.Food) bool { return !slices.Contains(b, f) })
}

// alike reports whether two foods would feel like the same one twice: two cuts of one animal do.
func alike(a, b *food.Food) bool {
	return related(a, b) || isMeat(a) && isMeat(b) && animalOf(a) != nil && animalOf(a) == animalOf(b)
}

var animals = sync.OnceValue(func() []*food.Food {
	return []*food.Food{food.Lookup("pork"), food.Lookup("chicken"), food.Lookup("beef"), food.Lookup("lamb"), food.Lookup("fish")}
})

func animalOf(f *food.Food) *food.Food {
	for _, animal := range animals() {
		if f.Is(animal) {
			return animal
		}
	}
	return nil
}

// luck varies the choice from day to day, and is the same whenever one day is planned again.
func (r *ranker) luck(d *Dish) float64 {
	h := fnv.New32a()
	h.Write([]byte{byte(r.Day.Day), byte(r.Day.Month), byte(r.Day.Year)})
	h.Write([]byte(d.ID))
	luck := float64(h.Sum32()>>8%1000) / 400
	if d.Imported && !r.UsePantry {
		// A large collection would otherwise come down to its few dozen simplest dishes.
		return 2.5*luck - 2.5
	}
	return luck
}

// A serving with more grams of one food than this, or more kilocalories, is of a recipe that feeds more people than it says.
const heapedGrams, heapedCalories = 450, 1300

// shortlist is the most dishes that are decoded and costed exactly for each place.
const shortlist = 6

type scored struct {
	dish  *Dish
	score float64
}

func byScore(a, b scored) int { return cmp.Compare(b.score, a.score) }

// best returns the best dish that suits and that the meal's constraints allow, or nil. suits gives a bonus too.
func (r *ranker) best(suits func(*Dish) (float64, bool)) *Dish {
	r.forgetWorths()
	r.meatAtHome = slices.ContainsFunc(r.Pantry.Lots(), func(lot stock.Lot) bool {
		return !lot.Gone() && !lot.Expired(r.Day) && isMeat(stock.KindOf(lot.Food).Food)
	})
	var ranked []scored
	for _, d := range r.dishes {
		if bonus, ok := suits(d); ok && r.open(d) {
			ranked = append(ranked, scored{d, bonus + r.score(d)})
		}
	}
	slices.SortFunc(ranked, byScore)
	var finalists []scored
	// Repeating only lowers a score, so it is costed just for the dishes that reach the front.
	costed := map[*Dish]bool{}
	for len(ranked) > 0 && len(finalists) < shortlist {
		c := ranked[0]
		// The exact cost only lowers a score too, so nothing further down can win.
		if slices.ContainsFunc(finalists, func(f scored) bool { return f.score >= c.score }) {
			break
		}
		if !costed[c.dish] {
			costed[c.dish], c.score = true, c.score-r.repeatCost(c.dish)
			at, _ := slices.BinarySearchFunc(ranked[1:], c, byScore)
			copy(ranked, ranked[1:at+1])
			ranked[at] = c
			continue
		}
		if cost, ok := r.exactCost(c.dish); ok {
			finalists = append(finalists, scored{c.dish, c.score - cost})
		}
		ranked = ranked[1:]
	}
	if len(finalists) == 0 {
		return nil
	}
	return slices.MinFunc(finalists, byScore).dish
}

// UnscaledServings is the most people to whom a recipe that gives no servings is offered.
const UnscaledServings = 4

// open reports whether a dish may be chosen, as far as its card tells.
func (r *ranker) open(d *Dish) bool {
	if r.MaxMinutes > 0 && (d.Minutes == 0 || d.Minutes > r.MaxMinutes) || slices.Contains(r.Passed, d.ID) || r.Light && d.rich() {
		return false
	}
	if d.Never || d.Servings == 0 && r.Servings > UnscaledServings || r.MaxCalories > 0 && d.Calories > r.caloriesLeft() {
		return false
	}
	if lead := d.profile().lead(); r.OnlyPantry && lead != nil && r.worthOf(stock.Kind{Food: lead}) == 0 {
		return false
	}
	return !slices.ContainsFunc(r.table, func(other *Dish) bool { return sameTitle(other.Title, d.Title) })
}

// exactCost reads the whole recipe, and reports whether it keeps the constraints and what speaks against it.
func (r *ranker) exactCost(d *Dish) (float64, bool) {
	fit := r.Check(d, r.Rules, r.Language)
	private := slices.ContainsFunc(fit.LeaveOut, func(f Finding) bool { return f.Rule.Private })
	if fit.Broken != nil || fit.Unread || private || len(d.Recipe().Ingredients) == 0 || r.Mixes(d, r.table, r.Rules, r.Language) != nil {
		return 0, false
	}
	cost := 5 * float64(min(len(fit.LeaveOut), 2))
	for _, use := range r.Pantry.Clone().TakeAll(r.Needs(d, r.Servings, r.Setting), r.Day) {
		kind := r.kindOf(use.Food)
		if grams, ok := use.Amount.In(amount.Gram, nil); ok && grams.Known() && grams.Rat().Cmp(big.NewRat(int64(heapedGrams*r.Servings), 1)) > 0 && weightOf(kind) >= vegetableWeight {
			cost += 10
		}
		_, short := use.Short()
		switch short = short && !use.Check; {
		case short && r.OnlyPantry && weightOf(kind) > seasoningWeight:
			return 0, false
		case short && r.OnlyPantry:
			cost += 2
		case short && use.Home.Positive():
			cost += 0.6 * weightOf(kind)
		case !use.Amount.Known():
			cost += 0.3 * weightOf(kind)
		}
	}
	return cost, true
}
