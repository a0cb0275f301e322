// Package request turns one message to the dinner assistant, in Chinese or English, into a typed value.
package request

import (
	"github.com/kaopu-go/kaopu/civil"
)

// Intent is what a message asks for.
type Intent string

// The intents.
const (
	Unknown     Intent = "unknown"
	Plan        Intent = "plan"         // one meal, or one on each of Dates
	Revise      Intent = "revise"       // changes the draft in hand; with none in hand, treat it as Plan
	CookNow     Intent = "cook_now"     // "现在能做什么"
	ShowPlan    Intent = "show_plan"    // for Dates, if any
	Move        Intent = "move"         // the meal at Dates and Meal, either of which may be unsaid, to MoveTo and MoveToMeal
	Cancel      Intent = "cancel"       // the meal at Dates and Meal
	Cooked      Intent = "cooked"       // "做好了"
	ShowPantry  Intent = "show_pantry"  // Wants holds the foods asked about, if any
	AddPantry   Intent = "add_pantry"   // Items
	UsePantry   Intent = "use_pantry"   // Items; one with no amount is all gone
	SetPantry   Intent = "set_pantry"   // Items, with how much is left
	Shopping    Intent = "shopping"     // for Dates, if any
	AddShopping Intent = "add_shopping" // Items, to go on the shopping list
	BoughtAll   Intent = "bought_all"   // everything on the shopping list
	Discard     Intent = "discard"      // whatever has expired
	Inspect     Intent = "inspect"      // whether the dish Query, or Dish, or the meal on Dates holds the foods in Wants
	Why         Intent = "why"          // these dishes were chosen
	FindRecipe  Intent = "find_recipe"  // Query, Wants, Exclude
	ShowRecipe  Intent = "show_recipe"  // Query, or the draft's dish in Dish
	Question    Intent = "question"     // about cooking; Query
	Remember    Intent = "remember"     // Query is the preference in the user's words; Exclude and Wants are what it means
	Forget      Intent = "forget"       // Allow names the foods; Query is the rest in the user's words
	Preferences Intent = "preferences"  // list them
	Share       Intent = "share"        // the preference just spoken of, with the household
	Confirm     Intent = "confirm"      // a typed "确认" or "yes"
	Reject      Intent = "reject"       // a typed "算了" or "no"
	Help        Intent = "help"         // also a greeting
	Thanks      Intent = "thanks"
)

// Meal is "breakfast", "lunch" or "dinner".
type Meal string

// The meals.
const (
	Breakfast Meal = "breakfast"
	Lunch     Meal = "lunch"
	Dinner    Meal = "dinner"
)

// Request is what a message says. A zero field was left unsaid: the caller assumes a value and shows that it did.
//
// Foods are given by their plain name in Lang, or as written if they are outside the food table. Every food that the
// message names is in Exclude, Allow, Wants, Unclear, Items, Query or a dish name.
type Request struct {
	Intent Intent
	Lang   string // "zh" or "en"; "" if the message has no letters

	Dates      []civil.Date // ascending, at most MaxDays
	BadDate    string       // words for a day that does not exist, or for more than MaxDays; ask about it
	Weekday    bool         // the one date is a bare weekday, which may be meant of another week
	Meal       Meal
	Meals      []Meal // set for several meals a day, of which Meal is one
	MoveTo     civil.Date
	MoveToMeal Meal

	Servings     int
	MoreServings int // "再加一个人" is 1 and "one less" is -1; only when Servings is unsaid

	Exclude []Exclusion // honour these whatever the intent
	Allow   []string    // said to be fine; lifts an earlier exclusion, and is no wish
	Wants   []string    // foods wished for, or to be used up
	Unclear []string    // named with no sign of whether they are wanted; ask, then use ParseAnswer

	Dishes     []string // dishes wished for by name, as written
	MaxMinutes int
	DishCount  int   // including the soup: 三菜一汤 is 4
	MoreDishes int   // 1 for "再加一道菜"; -1 for "remove the second dish", which Swap then points at
	Soup       Want  // whether there should be one
	Swap       *Dish // the dish of the draft to replace
	Dish       *Dish // the dish of the draft to show
	Save       Want  // No for "不用保存"
	UsePantry  bool  // "尽量用家里的食材"
	Light      bool  // "清淡一点"
	OnlyPantry bool  // "不想出门买菜"; implies UsePantry

	Expiring  bool // only food that expires soon is asked about
	WhatIsFor bool // "明天吃什么", which a saved meal would answer
	Share     bool // what is to be remembered is for the whole household

	Items []Item
	Query string
}

// MaxDays is the most days that one request can name.
const MaxDays = 31

// Exclusion is a food, group or diet that a message rules out.
type Exclusion struct {
	Food    string // pass it to food.Exclude
	Allergy bool   // an allergy, an intolerance or coeliac disease
	Lasting bool   // "以后都", "always", "记住": offer to remember it
	// On holds the days that it is said of, as in "周三不要猪肉". It is nil if it may be meant of any other.
	On []civil.Date
}

// Dish points at dishes of the draft in hand. With every field zero it means any one dish.
type Dish struct {
	Position int    // from 1; -1 is the last
	Name     string // part of its title, a food in it, or "汤" or "soup"
	All      bool
}

// Want is a yes or no that may be unsaid.
type Want int

// The values of Want.
const (
	Unsaid Want = iota
	Yes
	No
)
