// Package meals plans a household's meals, and keeps and changes the saved plan.
//
// Every date in a request is YYYY-MM-DD or the user's own words, such as "Friday" or "下周一到周五", and may name several days.
// Some endpoints hold a model to the order of a request's fields, so a change of order changes what a small model fills in.
package meals

// The meals of a day.
const (
	Breakfast = "breakfast"
	Lunch     = "lunch"
	Dinner    = "dinner"
)

// A PlanRequest is the input of planMeal. It plans new meals, or revises a plan of this thread.
//
// It is a revision if Revise is set, if it names no day while a plan is still unsaved, or if an earlier plan covers
// every meal that it names. A revision keeps all that it does not mention. Given some days of that plan, it applies to
// those alone. Given other days, it moves the plan there.
type PlanRequest struct {
	Date string `json:"date,omitempty"`
	// Days extends a single Date to that many days in a row.
	Days int `json:"days,omitzero" minimum:"1" maximum:"31" model:"-"`
	// Meal may be left to Date, as in "Friday lunch".
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner" model:"rare"`
	// Pantry is "prefer" to favour what is at home, and "only" to buy nothing but seasonings.
	Pantry string `json:"pantry,omitempty" enum:"prefer,only"`
	Conditions
	// Allergies are exclusions that bind the whole thread.
	Allergies []string `json:"allergies,omitempty"`
	// MaxCalories bounds the kilocalories of a meal for one person, as far as its recipes state them.
	MaxCalories int `json:"maxCalories,omitzero" model:"-"`
	// Each overrides the conditions for some days or meals. One that is not yet in the plan joins it.
	Each      []MealConditions `json:"each,omitempty" model:"rare" jsonschema:"days or meals that differ; from: eats that day's leftovers"`
	Revise    bool             `json:"revise,omitzero" model:"-"`
	DishEdits `model:"-"`
	// Drop lifts earlier wishes and exclusions: a food, a dish, or the name of a field such as "maxMinutes".
	Drop []string `json:"drop,omitempty" model:"-"`
	// Other holds wishes that no field can express, such as a budget. The answer says that they were not applied.
	Other []string `json:"other,omitempty" model:"-"`
	// Save is false for a suggestion without a draft. That lasts until a revision sets it to true.
	Save *bool `json:"save,omitempty" model:"rare" jsonschema:"false only suggests"`
}

// A Revision is the input of revisePlan, which is planMeal with Revise set. A model is offered the two apart, so that
// a first request has few fields to fill.
type Revision struct {
	Date string `json:"date,omitempty"`
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	Conditions
	DishEdits
	Drop []string `json:"drop,omitempty"`
}

// Conditions are what a meal must meet. A zero field is unsaid.
type Conditions struct {
	Servings int `json:"servings,omitzero" minimum:"1" maximum:"100"`
	// Want holds dishes, foods and courses to serve, and "light" for no rich or hot dish. In a plan of several
	// meals, those of the whole plan are spread over the meals. It may also hold a cuisine, and limits in words, such as
	// "30 minutes", "三菜一汤" or "600 kcal", so a model is not shown the fields for those.
	Want []string `json:"want,omitempty"`
	// Exclude holds foods, groups and diets: "peanut", "海鲜", "vegetarian".
	Exclude []string `json:"exclude,omitempty"`
	// MaxMinutes bounds each dish.
	MaxMinutes int    `json:"maxMinutes,omitzero" model:"-"`
	Cuisine    string `json:"cuisine,omitempty" model:"-"`
	// DishCount includes any soup: 三菜一汤 is 4 with "soup" in Want. "soup" in Exclude asks for none.
	DishCount int `json:"dishCount,omitzero" model:"-"`
}

// MealConditions are the conditions of some days or meals of a plan. Without Date they hold for Meal on every day.
type MealConditions struct {
	Date string `json:"date,omitempty"`
	Meal string `json:"meal,omitempty" enum:"breakfast,lunch,dinner"`
	// Skip takes them out of the plan.
	Skip bool `json:"skip,omitzero"`
	// From has them eat the leftovers of that day's meal of the plan, which cooks that much extra. Dropping "from" undoes it.
	From string `json:"from,omitempty"`
	Conditions
}

// The words that stand for dishes and foods without naming them.
const (
	// AllDishes in Replace or Remove is every dish, and LastDish is the last one.
	AllDishes = "all"
	LastDish  = "last"
	// AnyDish in Add leaves the choice to the planner.
	AnyDish = "any"
)

// DishEdits change the dishes of a meal that already has some. A dish is pointed at by its number from 1, part of its
// title, a food that it features, its course, [LastDish] or [AllDishes].
type DishEdits struct {
	// Replace swaps dishes for those in Add, or else for others that the planner picks.
	Replace []string `json:"replace,omitempty" model:"rare"`
	Remove  []string `json:"remove,omitempty"`
	// Add holds dishes, foods, courses or [AnyDish].
	Add []string `json:"add,omitempty"`
}

// A ChangeRequest is the input of changePlan: changes to saved meals that take effect together or not at all.
type ChangeRequest struct {
	Changes []Change `json:"changes"`
	// Correct withdraws the thread's last pending changePlan draft, so Changes must hold all that still stands.
	Correct bool `json:"correct,omitzero" model:"rare" jsonschema:"replaces the last pending draft of this tool"`
}

// The operations of a [Change].
const (
	Move      = "move"      // to To and ToMeal, or By days; several days move as a block
	Copy      = "copy"      // to To and ToMeal as well
	Exchange  = "exchange"  // with the meal at To and ToMeal
	Edit      = "edit"      // the head count, dishes or exclusions; every other dish stays
	Cancel    = "cancel"    // frees the slot
	Off       = "off"       // eating out or a takeaway: the slot holds no dishes
	Leftovers = "leftovers" // as Off; the meal at From cooks that much extra
	Cooked    = "cooked"    // deducts its food, once
	Uncook    = "uncook"    // takes that back
)

// A Change is one change to saved meals. Its Date and Meal point at the plan as it was before the request, so
// two moves can cross. Without Date it means the meal that the thread last saved, or else the only one it can mean.
type Change struct {
	Op       string `json:"op" enum:"move,copy,exchange,edit,cancel,off,leftovers,cooked,uncook"`
	Date     string `json:"date,omitempty"`
	Meal     string `json:"meal,omitempty" enum:"breakfast,lunch,dinner" model:"rare"`
	Servings int    `json:"servings,omitzero" minimum:"1" maximum:"100"`
	DishEdits
	Exclude []string `json:"exclude,omitempty" model:"rare" jsonschema:"replaces the dishes that hold these foods"`
	To      string   `json:"to,omitempty"`
	ToMeal  string   `json:"toMeal,omitempty" enum:"breakfast,lunch,dinner" model:"rare"`
	By      int      `json:"by,omitzero" model:"rare" jsonschema:"days to move, negative for earlier"`
	From    string   `json:"from,omitempty" model:"rare" jsonschema:"the day that cooks extra for these leftovers"`
}
