// Package cooking lays a meal out for the cook: when to start each dish, and what to do on the day before.
package cooking

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
)

const (
	// usualMinutes is allowed for a dish whose recipe gives no time.
	usualMinutes = 40
	// handsOn is the least time between the starts of two dishes, since one cook begins them in turn.
	handsOn = 10 * time.Minute
	// Clock is the layout of a time of day.
	Clock = "15:04"
)

// A Plan is how to get a meal on the table.
type Plan struct {
	Date     civil.Date `json:"date"`
	Mealtime string     `json:"meal"`
	EatAt    string     `json:"eatAt"`
	// Ahead is what to do on the day before.
	Ahead []string `json:"ahead"`
	// Dishes are in the order to start them.
	Dishes []Dish `json:"dishes"`
}

// A Dish is scaled for its meal. It has no ingredients or steps if its recipe is gone.
type Dish struct {
	recipes.Dish
	// Start is a time of day on StartDate, which is earlier than the meal's for a dish that takes that long.
	Start     string     `json:"start"`
	StartDate civil.Date `json:"startDate"`
	Method
	// Parts are its sub-recipes, in the order to make them.
	Parts []Part `json:"parts,omitempty"`
}

// A Method is the ingredients and steps of a scaled recipe.
type Method struct {
	Ingredients []string `json:"ingredients"`
	Steps       []string `json:"steps"`
}

// A Part is a sub-recipe, scaled to what its dish takes.
type Part struct {
	Title string `json:"title"`
	Method
}

// DishOf returns a dish with the methods of its scaled recipe and sub-recipes.
func DishOf(dish recipes.Dish, scaled recipe.Recipe, parts []recipe.Recipe) Dish {
	return Dish{Dish: dish, Method: methodOf(scaled), Parts: list.Map(parts, func(r recipe.Recipe) Part { return Part{r.Title, methodOf(r)} })}
}

func methodOf(r recipe.Recipe) Method {
	return Method{list.Map(r.Ingredients, func(in recipe.Ingredient) string { return in.Words(r.Language) }), r.Steps}
}

func (m Method) words(s wording.Speaker) string {
	var steps []string
	for i, step := range m.Steps {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, wording.Plain(step)))
	}
	return wording.Paragraphs(wording.Plain(s.List(m.Ingredients)), strings.Join(steps, "\n"))
}

// ParseClock reads a time of day such as "18:30" or "7pm".
func ParseClock(s string) (time.Time, bool) {
	for _, layout := range []string{Clock, "15:04:05", "3:04pm", "3pm"} {
		if at, err := time.Parse(layout, strings.ToLower(strings.ReplaceAll(s, " ", ""))); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// Schedule orders the dishes, longest first, and times them so that each is done by the time to eat.
func (p *Plan) Schedule(eatAt time.Time) {
	minutes := func(d Dish) int { return cmp.Or(d.Minutes, usualMinutes) }
	slices.SortStableFunc(p.Dishes, func(a, b Dish) int { return minutes(b) - minutes(a) })
	p.EatAt = eatAt.Format(Clock)
	next := eatAt.Add(handsOn)
	for i, d := range slices.Backward(p.Dishes) {
		start := eatAt.Add(-time.Duration(minutes(d)) * time.Minute).Truncate(5 * time.Minute)
		next = slices.MinFunc([]time.Time{start, next.Add(-handsOn)}, time.Time.Compare)
		p.Dishes[i].Start, p.Dishes[i].StartDate = next.Format(Clock), p.Date.AddDays(civil.DateOf(next).Sub(civil.DateOf(eatAt)))
	}
}

// Words returns the plan as an answer.
func (p Plan) Words(s wording.Speaker) string {
	parts := []string{s.Say("cook.heading", p.EatAt)}
	if len(p.Ahead) > 0 {
		parts = append(parts, s.Say("cook.ahead"), wording.Bullets(list.Map(p.Ahead, wording.Plain)))
	}
	for _, d := range p.Dishes {
		start, remarks := d.Start, d.Remarks(s)
		if d.StartDate != p.Date {
			start = s.Day(d.StartDate) + " " + start
		}
		if d.Minutes == 0 {
			remarks = append(remarks, s.Say("cook.untimed", usualMinutes))
		}
		if d.Servings == 0 {
			remarks = append(remarks, s.Say("dish.unscaled"))
		}
		parts = append(parts, s.Aside("**"+start+" "+wording.Plain(d.Title)+"**", remarks...), d.words(s))
		for _, part := range d.Parts {
			parts = append(parts, "*"+wording.Plain(part.Title)+"*", part.words(s))
		}
	}
	return wording.Paragraphs(parts...)
}
