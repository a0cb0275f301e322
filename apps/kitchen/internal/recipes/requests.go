// Package recipes keeps a household's recipes, and finds and shows them.
package recipes

// A Query is the input of searchRecipes. The thread's and the caller's exclusions always apply.
type Query struct {
	// Query holds any words of a title, foods, tags, a course or a cuisine. Without it the other fields browse the recipes.
	Query      string   `json:"query,omitempty"`
	TopK       int      `json:"topK,omitzero" minimum:"1" maximum:"100" model:"-"`
	Exclude    []string `json:"exclude,omitempty"`
	Course     string   `json:"course,omitempty" enum:"meat,fish,vegetable,soup,one-pot,staple,breakfast,dessert,drink" model:"-"`
	Cuisine    string   `json:"cuisine,omitempty" model:"-"`
	MaxMinutes int      `json:"maxMinutes,omitzero"`
	// AtHome keeps only dishes whose main food is at home, and says what each lacks.
	AtHome bool `json:"atHome,omitzero"`
}

// A ShowRequest is the input of showRecipe.
type ShowRequest struct {
	// Recipe is an ID or a name.
	Recipe string `json:"recipe"`
	// Servings scales the amounts. Without it the recipe is shown as written.
	Servings int `json:"servings,omitzero" minimum:"1" maximum:"100"`
	// Check asks whether the dish holds these foods. The answer is then the findings, not the whole recipe.
	Check []string `json:"check,omitempty"`
}
