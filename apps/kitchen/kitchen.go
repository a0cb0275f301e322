// Package kitchen is the dinner assistant: a household's pantry, recipes, meal plan and shopping list, and the
// agent that works on them.
package kitchen

import (
	"context"
	"embed"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge"
)

// Name is the agent's name.
const Name = "kitchen"

//go:embed migrations/*.sql
var migrations embed.FS

// A Kitchen is the assistant, installed in an App. Every view of it is a tool and every change an action.
type Kitchen struct {
	app     *kaopu.App
	library *knowledge.Library
	books   *lru.Cache[string, cachedBook]
	saved   *kaopu.Claim
	atHome  []*kaopu.Claim
	listing *kaopu.Claim

	planMeal *kaopu.Skill[PlanRequest, PlanResult]

	readPantry     *kaopu.Tool[struct{}, Pantry]
	listMeals      *kaopu.Tool[Period, Meals]
	shoppingList   *kaopu.Tool[Period, ShoppingList]
	searchRecipes  *kaopu.Tool[RecipeQuery, RecipeHits]
	showRecipe     *kaopu.Tool[RecipeRequest, Recipe]
	cookNow        *kaopu.Tool[CookNowRequest, RecipeHits]
	searchNotes    *kaopu.Tool[NoteQuery, NoteHits]
	exportCalendar *kaopu.Tool[Period, File]
	exportTable    *kaopu.Tool[TableRequest, File]

	saveMeal         *kaopu.Action[SaveRequest, Plan, Meals]
	moveMeal         *kaopu.Action[MoveRequest, Move, Meal]
	cancelMeal       *kaopu.Action[MealRequest, Cancellation, Meals]
	markCooked       *kaopu.Action[MealRequest, Cooking, Meal]
	updatePantry     *kaopu.Action[PantryRequest, PantryUpdate, PantryUpdate]
	loadSamplePantry *kaopu.Action[struct{}, PantryUpdate, PantryUpdate]
	addShopping      *kaopu.Action[ExtrasRequest, Extras, Extras]
	tickShopping     *kaopu.Action[TickRequest, Ticks, Ticks]
	removeRecipe     *kaopu.Action[RemoveRequest, Dish, Dish]
}

// Install registers the agent with its tables, importers, tools, actions, skill and pages. Cooking notes go in library.
func Install(ctx context.Context, app *kaopu.App, library *knowledge.Library) (*Kitchen, error) {
	books, err := lru.New[string, cachedBook](cachedBooks)
	if err != nil {
		return nil, err
	}
	k := &Kitchen{app: app, library: library, books: books}
	k.defineClaims()
	k.definePantry()
	k.definePantryActions()
	k.defineMeals()
	k.defineMealActions()
	k.defineShopping()
	k.defineExtras()
	k.defineRecipes()
	k.defineNotes()
	k.defineExports()
	k.defineSaveMeal()
	k.definePlanMeal()

	tables := &kaopu.Tables{Name: Name, Migrations: migrations, Erased: func(ctx context.Context) error {
		books.Remove(kaopu.CallerOf(ctx).Tenant)
		return nil
	}}
	err = app.Register(ctx, tables, k.agent(),
		k.saveMeal, k.loadSamplePantry, k.removeRecipe, k.exportCalendar, k.exportTable,
		&kaopu.Extension{Value: k.section()}, &kaopu.Extension{Value: k.feed()},
		&kaopu.Importer{Name: "recipes", Description: "Recipes in Markdown, schema.org JSON-LD or saved web pages.", Run: k.importRecipes},
		&kaopu.Importer{Name: "pantry", Description: "What is at home, as CSV or xlsx: food, amount, unit, expires, place.", Run: k.importPantry},
		&kaopu.Importer{Name: "notes", Description: "Cooking notes, which answers then cite.", Run: k.importNotes},
	)
	if err != nil {
		return nil, err
	}
	return k, nil
}
