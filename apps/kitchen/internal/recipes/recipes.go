package recipes

import (
	"context"
	"database/sql"
	"sync"

	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/fetch"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// cachedBooks is how many households' recipes stay in memory.
const cachedBooks = 32

// Recipes are those of the caller's household, with their tools and actions.
type Recipes struct {
	app    *kaopu.App
	pantry *pantry.Pantry
	books  *lru.Cache[string, cachedBook]

	SearchTool   *kaopu.Tool[Query, Hits]
	CookNowTool  *kaopu.Tool[CookNowRequest, Hits]
	ShowTool     *kaopu.Tool[ShowRequest, Recipe]
	SaveAction   *kaopu.Action[SaveRequest, Change, Dish]
	EditAction   *kaopu.Action[EditRequest, Change, Dish]
	RemoveAction *kaopu.Action[RemoveRequest, Removal, Dish]

	// Plan must be set before the recipes are used.
	Plan Plan
	// Fetch is [fetch.Get]. Only tests replace it.
	Fetch func(ctx context.Context, address string, limit int64) (fetch.Page, error)
}

// A Plan is the saved meals, which depend on the recipes.
type Plan interface {
	// Has reports whether a saved meal has a dish.
	Has(ctx context.Context, id string) (bool, error)
	// Follow brings up to date the meals that use one of some recipes, which tx has just changed.
	Follow(ctx context.Context, tx kaopu.Tx, ids []string) error
}

type cachedBook struct {
	revision string
	book     *menu.Book
}

// New returns the recipes.
func New(app *kaopu.App, home *pantry.Pantry) (*Recipes, error) {
	books, err := lru.New[string, cachedBook](cachedBooks)
	r := &Recipes{app: app, pantry: home, books: books, Fetch: fetch.Get}
	r.SearchTool = &kaopu.Tool[Query, Hits]{
		Name: "searchRecipes", Description: "Find recipes by words, course or cuisine. atHome: the pantry can make it.", Run: r.search,
		Brief: func(ctx context.Context, h Hits) string { return h.Words(wording.For(ctx)) },
	}
	r.CookNowTool = &kaopu.Tool[CookNowRequest, Hits]{Name: "cookNow", Description: "List dishes that the food at home can make now.", Run: r.cookNow}
	r.ShowTool = &kaopu.Tool[ShowRequest, Recipe]{
		Name: "showRecipe", Description: "Get a recipe, or check it for foods.", Run: r.show,
		Brief: func(ctx context.Context, shown Recipe) string { return shown.Words(wording.For(ctx)) },
	}
	r.SaveAction = changeAction(r, "saveRecipe",
		"Draft a recipe from a url or the user's text. recipe: one to change or mark; give lists whole.", r.draftSave)
	r.EditAction = changeAction(r, "editRecipe", "Draft writing a recipe, or replacing all that one says, as its page does.", r.draftEdit)
	r.defineRemoval()
	return r, err
}

var starterBook = sync.OnceValue(func() *menu.Book { return menu.NewBook(nil, starter.Recipes(), nil) })

// Book returns the caller's recipes. The revision is read first, so a cached book is never older than its key.
func (r *Recipes) Book(ctx context.Context) (*menu.Book, error) {
	current, err := revision.Recipes.Read(ctx, r.app)
	if err != nil {
		return nil, err
	}
	if current == "" {
		return starterBook(), nil
	}
	tenant := kaopu.CallerOf(ctx).Tenant
	if cached, ok := r.books.Get(tenant); ok && cached.revision == current {
		return cached.book, nil
	}
	own, err := kaopu.Select(ctx, r.app.DB(), func(rows *sql.Rows, s *menu.Stored) error {
		var card sql.RawBytes
		if err := rows.Scan(&card, &s.Body); err != nil {
			return err
		}
		return json.Unmarshal(card, &s.Card)
	}, `SELECT card, recipe FROM kitchen_recipes WHERE tenant = $tenant ORDER BY id`)
	if err != nil {
		return nil, err
	}
	marks, err := r.marks(ctx)
	if err != nil {
		return nil, err
	}
	book := menu.NewBook(own, starter.Recipes(), marks)
	r.books.Add(tenant, cachedBook{current, book})
	return book, nil
}

// marks returns what the household has said of its recipes, by ID.
func (r *Recipes) marks(ctx context.Context) (map[string]recipe.Marks, error) {
	marks := map[string]recipe.Marks{}
	_, err := kaopu.Select(ctx, r.app.DB(), func(rows *sql.Rows, id *string) error {
		var m recipe.Marks
		err := rows.Scan(id, &m.Favourite, &m.Never)
		marks[*id] = m
		return err
	}, `SELECT id, favourite, never FROM kitchen_marks WHERE tenant = $tenant`)
	return marks, err
}

// Forget drops the cached recipes of the caller's household.
func (r *Recipes) Forget(ctx context.Context) error {
	r.books.Remove(kaopu.CallerOf(ctx).Tenant)
	return nil
}
