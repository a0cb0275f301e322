package recipes

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

// A RemoveRequest names one of the household's own recipes by its ID.
type RemoveRequest struct {
	ID string `json:"id"`
	// Version optionally is that of the recipe as it was shown.
	Version string `json:"version,omitempty"`
}

// A Removal is a recipe to remove, as it was read.
type Removal struct {
	Dish
	Version string `json:"version,omitempty"`
	// UsedBy holds the titles of the recipes that have it as a part, and keep it.
	UsedBy []string `json:"usedBy,omitempty"`
}

func (r *Recipes) defineRemoval() {
	r.RemoveAction = &kaopu.Action[RemoveRequest, Removal, Dish]{
		Name:        "removeRecipe",
		Description: "Draft removing one of the household's own recipes. Saved meals keep their dishes.",
		Draft:       r.draftRemoval,
		Summary: func(ctx context.Context, d Removal) string {
			s := wording.For(ctx)
			return wording.Paragraphs(s.Say("recipe.remove", wording.Plain(d.Title), wording.Plain(d.Source)), s.Naming("recipe.usedBy", list.Map(d.UsedBy, wording.Plain)))
		},
		Verify: func(ctx context.Context, d Removal) error {
			_, err := r.draftRemoval(ctx, RemoveRequest{d.ID, d.Version})
			return err
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, d Removal) (Dish, error) {
			return d.Dish, r.remove(ctx, tx, d.ID)
		},
	}
}

func (r *Recipes) draftRemoval(ctx context.Context, in RemoveRequest) (Removal, error) {
	s := wording.For(ctx)
	book, err := r.Book(ctx)
	if err != nil {
		return Removal{}, err
	}
	switch d := live(book, in.ID); {
	case in.Version != "" && (d == nil || d.Recipe().Hash() != in.Version):
		return Removal{}, s.Refuse(kaopu.Stale, "stale.shown")
	case d == nil || !d.Imported:
		return Removal{}, s.Refuse(kaopu.NotFound, "recipe.notImported", in.ID)
	default:
		usedBy := list.Map(book.UsersOf(d), func(user *menu.Dish) string { return user.TitleIn(s.Lang) })
		return Removal{DishOf(d, 0, s.Lang), d.Recipe().Hash(), usedBy}, nil
	}
}

// remove deletes a recipe, or only hides it if a meal or another recipe has it. Removing an edited starter brings back the original.
func (r *Recipes) remove(ctx context.Context, tx kaopu.Tx, id string) error {
	book, err := r.Book(ctx)
	if err != nil {
		return err
	}
	planned, err := r.Plan.Has(ctx, id)
	if err != nil {
		return err
	}
	isStarter := starterBook().Dish(id) != nil
	if !isStarter && (planned || len(book.UsersOf(book.Dish(id))) > 0) {
		card := book.Dish(id).Card
		card.Removed = true
		encoded, err := json.Marshal(card)
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE kitchen_recipes SET card = $2, hash = '' WHERE tenant = $tenant AND id = $1`, id, string(encoded)); err != nil {
			return err
		}
		return r.changed(ctx, tx)
	}
	for _, statement := range []string{
		`DELETE FROM kitchen_recipes WHERE tenant = $tenant AND id = $1`,
		`DELETE FROM kitchen_pictures WHERE tenant = $tenant AND recipe = $1`,
		`DELETE FROM kitchen_marks WHERE tenant = $tenant AND id = $1`,
	} {
		if _, err := tx.Exec(ctx, statement, id); err != nil {
			return err
		}
	}
	return r.changed(ctx, tx, id)
}
