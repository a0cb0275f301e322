package offline

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
)

// maxShown is the most recipes that one question shows or checks.
const maxShown = 6

func periodOf(days []civil.Date) input.Period {
	if days == nil {
		return input.Period{}
	}
	return input.Period{From: days[0].String(), To: days[len(days)-1].String()}
}

func (r *reading) showDays(days []civil.Date) {
	if r.call("listMeals", periodOf(days)); len(days) == 1 {
		r.topic.Day = days[0]
	}
}

func (r *reading) lookUp(c clause) error {
	foods, days := names(c.foods()), daysOf(c.whens())
	query := recipes.Query{
		Query: strings.Join(foods, " "), Exclude: names(slices.Concat(c.all(mention.Food, "without"), c.all(mention.Diet, ""))),
		Cuisine: c.first(mention.Cuisine, "").Name, MaxMinutes: c.first(mention.Minutes, "").Count,
	}
	if len(foods) == 1 && c.is("show-pantry", "show-list") {
		r.topic.Food = foods[0]
	}
	switch c.Kind {
	case "show-pantry":
		r.call("readPantry", pantry.Query{Foods: foods})
	case "expiring":
		r.call("readPantry", pantry.Query{Expiring: true})
	case "show-plan":
		if days == nil {
			days = daysOf(r.whenServed(c.foods()))
		}
		r.showDays(days)
	case "show-list":
		r.topic.List = true
		r.call("shoppingList", periodOf(days))
	case "cook-now":
		query.AtHome = !slices.ContainsFunc(foods, func(name string) bool { return indexOf(r.atHome, name) < 0 })
		r.call("searchRecipes", query)
	case "find-recipe":
		r.call("searchRecipes", query)
	case "preferences":
		r.call("listPreferences", struct{}{})
	case "why":
		r.say("why")
	default:
		r.question = r.Original(0, len(r.Text))
	}
	return nil
}

// showRecipe shows or checks the dishes that a question names or points at.
func (r *reading) showRecipe(c clause) error {
	held := slices.Compact(names(slices.Concat(c.all(mention.Food, "held"), c.all(mention.Diet, "held"))))
	servings := cmp.Or(c.first(mention.People, "").Count, c.first(mention.Number, "heads").Count)
	named := slices.Concat(c.foods(), c.all(unnamed, ""))
	if len(c.Unknown) > 0 || c.is("check") && held == nil {
		c.Kind = "question"
		return r.lookUp(c)
	}
	if named == nil && c.whens() == nil && r.about.Dish != "" {
		named = []mention.Mention{{Name: r.about.Dish}}
	}
	var shown []recipes.ShowRequest
	for _, m := range r.mealsMeant(daysOf(c.whens())) {
		for i, d := range m.Dishes {
			if len(named) == 0 || slices.ContainsFunc(named, func(x mention.Mention) bool {
				return x.Position && (x.Name == strconv.Itoa(i+1) || x.Name == meals.LastDish && i+1 == len(m.Dishes)) || !x.Position && isDish(x, d)
			}) {
				shown = append(shown, recipes.ShowRequest{Recipe: d.ID, Servings: cmp.Or(servings, m.Servings), Check: held})
			}
		}
	}
	switch {
	case len(shown) > 0:
	case len(named) == 0 || named[0].Position:
		return ask("ask.whichDish")
	case r.hasRecipe(named[0].Name):
		shown = append(shown, recipes.ShowRequest{Recipe: named[0].Name, Servings: servings, Check: held})
	default:
		r.question = r.Original(0, len(r.Text))
	}
	for _, q := range shown[:min(len(shown), maxShown)] {
		r.call("showRecipe", q)
	}
	if len(shown) > maxShown {
		r.say("firstDishes", maxShown, len(shown))
	}
	if r.topic = r.about; len(named) == 1 && !named[0].Position {
		r.topic.Dish = named[0].Name
	}
	return nil
}

// showAlternatives lists what could take the place of a dish of a saved meal.
func (r *reading) showAlternatives(c clause) error {
	whens, err := r.subject(c)
	if err != nil || len(r.savedOn(daysOf(whens), "")) == 0 { // What can stand in for butter is a question for the notes.
		c.Kind = "question"
		return r.lookUp(c)
	} else if len(c.foods()) != 1 || len(daysOf(whens)) != 1 {
		return ask("ask.whichDish")
	}
	r.topic.Day = daysOf(whens)[0]
	r.call("suggestDishes", meals.SwapRequest{Date: r.topic.Day.String(), Meal: mealOf(whens), Dish: c.foods()[0].Name})
	return nil
}

// mealsMeant returns the meals that a question is about: those of some days, or else the plan in hand, or today's.
func (r *reading) mealsMeant(days []civil.Date) []meals.Meal {
	if days == nil && !r.about.Day.IsZero() {
		days = []civil.Date{r.about.Day}
	}
	inHand := list.Filter(r.hand.Meals, func(m meals.Meal) bool { return days == nil || slices.Contains(days, m.Date) })
	if len(inHand) > 0 {
		return inHand
	}
	if days == nil {
		days = []civil.Date{r.today}
	}
	return list.Map(r.savedOn(days, ""), func(m meals.Saved) meals.Meal { return m.Meal })
}

// suggests matches the words that make a request of a question.
var suggests = regexp.MustCompile(`\b(can|could|shall|may|would|will|let'?s|about|please|pls|ok|okay|instead|want|fancy)\b|能|可以|[行好成][吗不么]|[怎咋]么?样|如何|要不|想|吧`)

// onlyAsks reports whether the message is a question about saved meals that reads like a wish: "any nuts in Friday's?"
func (r *reading) onlyAsks() bool {
	other := func(c clause) bool {
		return kinds[c.Kind].effect != harmless && (!c.is(stance.Want, "when") || !c.Question)
	}
	return r.hasKind(stance.Want) && !slices.ContainsFunc(r.clauses, other) && r.savedOn(daysOf(r.Mentions), "") != nil && !suggests.MatchString(r.Text)
}
