// Package recipe reads recipes from the files that people keep them in, and
// scales them.
package recipe

import (
	"crypto/sha256"
	"encoding/hex"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

// A Recipe is one dish. Its JSON form loses nothing, and is how it is stored.
type Recipe struct {
	// ID stays the same when the same file is imported again, edited or not.
	ID    string `json:"id"`
	Title string `json:"title"`
	// OtherTitle is the title in the other language, if it is known.
	OtherTitle string `json:"otherTitle,omitempty"`
	// Source is the file's path within what was imported.
	Source   string         `json:"source"`
	Language kaopu.Language `json:"language"`
	Course   Course         `json:"course"`
	Tags     []string       `json:"tags,omitempty"`
	// Servings is how many people the amounts feed, or 0 if that is not stated.
	Servings int `json:"servings,omitzero"`
	// ServingsUpTo is the 3 of "serves 2-3", and otherwise 0.
	ServingsUpTo int `json:"servingsUpTo,omitzero"`
	// Yield is what the recipe says that it makes, if that is not a number of people: "12 cookies".
	Yield string `json:"yield,omitempty"`
	// Minutes is the time from start to table, or 0 if that is not stated.
	Minutes int `json:"minutes,omitzero"`
	// Calories is the kilocalories in one serving, or 0 if that is not stated.
	Calories int `json:"calories,omitzero"`
	Marks
	// Picture is the digest of the recipe's picture, if it has one.
	Picture string `json:"picture,omitempty"`
	// URL is the web page that the recipe came from, if that is known.
	URL         string       `json:"url,omitempty"`
	Ingredients []Ingredient `json:"ingredients"`
	Tools       []string     `json:"tools,omitempty"`
	Steps       []string     `json:"steps,omitempty"`
	// Notes holds every other paragraph of the file, as written.
	Notes []string `json:"notes,omitempty"`
	// Links are the other recipes that this one refers to.
	Links []Link `json:"links,omitempty"`
	// Translation is the same recipe in the other language, if there is one,
	// with its ingredients and steps in the same order.
	Translation *Recipe `json:"translation,omitempty"`
}

// Marks are what a household thinks of a recipe.
type Marks struct {
	Favourite bool `json:"favourite,omitzero"`
	// Never means "never again": the dish is planned only if it is asked for by name.
	Never bool `json:"never,omitzero"`
}

// An Ingredient is one food that a recipe needs. A food can appear twice, as
// in a marinade and a sauce; the amounts then add up.
type Ingredient struct {
	amount.Line
	// Text is the ingredient as written, which may name more foods than Line does.
	// If the recipe lists it twice, without and with its amount, each has a line.
	Text string `json:"text"`
	// Group is the heading that it stands under, such as "For the sauce".
	Group string `json:"group,omitempty"`
	// Link is the [Link.Key] of the recipe that makes it, if any.
	Link string `json:"link,omitempty"`
	// PerPerson reports that the amount was written for one person. It is held for the recipe's Servings.
	PerPerson bool `json:"perPerson,omitzero"`
}

var batchOf = pattern(`(?i)^(?:batch|recipe|quantity)e?s?\b`)

// Batches returns how many times over the recipe that makes the ingredient is cooked, as in "1/2 batch cheese
// sauce". It returns nil if the amount is of another kind.
func (in Ingredient) Batches() *big.Rat {
	if unit := in.Amount.Unit(); unit == "batch" || unit == amount.Piece && batchOf().MatchString(in.Name) {
		return in.Amount.Rat()
	}
	return nil
}

// A Link refers to another recipe, which may not have been imported.
type Link struct {
	Text string `json:"text"`
	// Key equals the [Recipe.Key] of the recipe that is meant.
	Key string `json:"key"`
	// Used is true if the link is in the ingredients or steps, not just a note.
	Used bool `json:"used,omitzero"`
}

// A Course is the place of a dish in a meal.
type Course string

// The courses.
const (
	Meat         Course = "meat"
	Fish         Course = "fish"
	Vegetable    Course = "vegetable" // Also egg and tofu dishes, and salads.
	Soup         Course = "soup"
	OnePot       Course = "one-pot" // A meal by itself: fried rice, noodles, pasta, pizza.
	Staple       Course = "staple"  // Plain rice or bread, to go beside dishes.
	Breakfast    Course = "breakfast"
	Dessert      Course = "dessert"
	Drink        Course = "drink"
	Sauce        Course = "sauce"
	SemiFinished Course = "semi-finished" // Dough, stock, pickles: a part of other dishes.
	Other        Course = "other"         // A snack, or nothing tells.
)

// Courses lists them all, in the order of a menu.
var Courses = []Course{Meat, Fish, Vegetable, Soup, OnePot, Staple, Breakfast, Dessert, Drink, Sauce, SemiFinished, Other}

// Dinner reports whether the course can be a dish of a lunch or dinner.
func (c Course) Dinner() bool {
	return c == Meat || c == Fish || c == Vegetable || c == Soup || c == OnePot
}

// In returns the recipe in a language if it has that translation, else as it is.
func (r Recipe) In(lang kaopu.Language) Recipe {
	if r.Translation != nil && r.Translation.Language == lang {
		return *r.Translation
	}
	return r
}

// Key is what a [Link] to this recipe holds: its file's name without the extension.
func (r Recipe) Key() string { return keyOf(r.Source) }

func keyOf(file string) string {
	file = strings.TrimSuffix(file, "/")
	stem := strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	if folder := path.Dir(file); folder != "." && (stem == "recipe" || stem == "index" || stem == "readme") {
		return strings.ToLower(path.Base(folder))
	}
	return stem
}

// Prose returns all that the recipe says outside [Ingredient.Text]. Together
// they hold every mention of a food.
func (r Recipe) Prose() []string {
	texts := []string{r.Title, r.OtherTitle}
	for _, in := range r.Ingredients {
		if in.Group != "" && in.Group != texts[len(texts)-1] {
			texts = append(texts, in.Group)
		}
	}
	return slices.Concat(texts, r.Tools, r.Steps, r.Notes)
}

// Revises reports whether r reads as an edit of old: it keeps all of its ingredients, or its title and at least half of
// its steps, word for word.
func (r Recipe) Revises(old Recipe) bool {
	kept := len(slices.DeleteFunc(slices.Clone(old.Steps), func(step string) bool { return !slices.Contains(r.Steps, step) }))
	return r.Title == old.Title && kept > 0 && 2*kept >= len(old.Steps) ||
		slices.EqualFunc(r.Ingredients, old.Ingredients, func(a, b Ingredient) bool { return a.Text == b.Text })
}

// Hash changes whenever the recipe's content does. Copies of a file have the
// same Hash, wherever they were imported from.
func (r Recipe) Hash() string {
	r.ID, r.Source, r.Marks = "", "", Marks{}
	sum := sha256.New()
	// Writing to a hash cannot fail, and every field can be encoded.
	_ = json.MarshalWrite(sum, r)
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
