// Package household puts the dinner assistant's subjects together, for chat, the offline rules and the pages to work on.
package household

import (
	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/notes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Household is the data of the caller's household. Every view of it is a tool, and every change an action.
type Household struct {
	App      *kaopu.App
	Pantry   *pantry.Pantry
	Shopping *shopping.Shopping
	Recipes  *recipes.Recipes
	Meals    *meals.Meals
	Notes    *notes.Notes
}

// New returns the subjects, which keep their data in app and their notes in library.
func New(app *kaopu.App, library *knowledge.Library) (*Household, error) {
	h := &Household{App: app, Pantry: pantry.New(app), Notes: notes.New(library)}
	var err error
	if h.Recipes, err = recipes.New(app, h.Pantry); err != nil {
		return nil, err
	}
	h.Shopping, h.Meals = shopping.New(app, h.Pantry), meals.New(app, h.Pantry, h.Recipes)
	h.Pantry.Reservations, h.Recipes.Plan = h.Meals.Reservations, h.Meals
	return h, nil
}

// Parts returns every tool, action, skill and importer of the subjects.
func (h *Household) Parts() []kaopu.Part {
	return []kaopu.Part{
		h.Meals.PlanSkill, h.Meals.ReviseSkill, h.Meals.ListTool, h.Meals.SwapTool, h.Meals.SaveAction, h.Meals.ChangeAction,
		h.Meals.MoveAction, h.Meals.CancelAction, h.Meals.CookedAction, h.Meals.EditAction,
		h.Pantry.ReadTool, h.Pantry.UpdateAction, h.Pantry.EditAction, h.Pantry.SampleAction,
		h.Shopping.ListTool, h.Shopping.ChangeAction, h.Shopping.AddAction, h.Shopping.TickAction,
		h.Recipes.SearchTool, h.Recipes.CookNowTool, h.Recipes.ShowTool, h.Recipes.SaveAction, h.Recipes.EditAction, h.Recipes.RemoveAction,
		h.Notes.SearchTool, h.Notes.ListTool, h.Notes.RemoveAction,
		&kaopu.Importer{Name: "recipes", Description: "Recipes from Markdown, schema.org JSON, web pages, zips, Paprika, Mealie, Tandoor or Nextcloud Cookbook.", URLs: true, Run: h.Recipes.Import},
		&kaopu.Importer{Name: "pantry", Description: "What is at home, as CSV or xlsx: food, amount, unit, expires, place.", Run: h.Pantry.Import},
		&kaopu.Importer{Name: "notes", Description: "Cooking notes, which answers then cite.", Run: h.Notes.Import},
	}
}
