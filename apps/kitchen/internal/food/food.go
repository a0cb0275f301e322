// Package food knows foods by their Chinese and English names, finds them in text, and decides whether a text
// holds something that a person must not eat.
package food

import (
	"slices"
	"strings"
)

// Category is the part that a food plays in a meal.
type Category string

// The categories. Group is for names of many foods (海鲜, dairy) and for diets.
const (
	Meat      Category = "meat"
	Fish      Category = "fish" // and other seafood
	Egg       Category = "egg"
	Dairy     Category = "dairy"
	Bean      Category = "bean" // pulses and tofu
	Vegetable Category = "vegetable"
	Fruit     Category = "fruit"
	Nut       Category = "nut"
	Staple    Category = "staple" // rice, noodles, bread, flour
	Seasoning Category = "seasoning"
	Drink     Category = "drink"
	Sweet     Category = "sweet"
	Group     Category = "group"
	Household Category = "household" // not food: paper towels, 洗洁精
)

// Food is one row of the table. Each exists once, so pointers compare with ==. Callers must not change it.
type Food struct {
	En, Zh   string // plain names; En is unique, and Lookup finds the food by either
	Category Category
	Grams    int     // the typical weight of one piece; 0 if it has none
	AtHome   bool    // water, salt and plain cooking oil, which every home is assumed to have
	Bans     []*Food // what a diet rules out; nil for anything but a diet
	Medical  bool    // a diet that is a medical condition. It rules out one food or group, as an allergy does

	index    int
	kindOf   set // itself included
	holds    holdings
	standIns []*Food
	madeFrom []*Food // what it is a kind of or has, in the order of the table
	within   []*Food // foods that always hold this one, as an egg holds its white
}

// Name returns the plain name in lang: Chinese if lang starts with "zh", otherwise English.
func (f *Food) Name(lang string) string {
	if strings.HasPrefix(lang, "zh") {
		return f.Zh
	}
	return f.En
}

// Is reports whether f is g or a kind of g: 五花肉 is 猪肉, and 猪油 is not. It is false if either is nil.
func (f *Food) Is(g *Food) bool { return f != nil && g != nil && f.kindOf.has(g.index) }

// Serves reports whether f, in a pantry, will do for a recipe that asks for need. 五花肉 and 猪肉 serve for each other,
// and neither serves for 排骨. It is false if either is nil.
func (f *Food) Serves(need *Food) bool {
	return f.Is(need) || need != nil && slices.Contains(need.standIns, f)
}
