package recipes

import (
	"context"
	"database/sql"
	"encoding/base64"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
)

// A row is a recipe that is ready to be written.
type row struct {
	id, card, body string
	// imported is the hash of what a file held. An edit leaves it alone, so that the same file does not undo the edit.
	imported string
	// picture is a new picture, or nil. Without hasPicture, any stored one is deleted.
	picture    recipe.Picture
	hasPicture bool
}

func rowOf(r recipe.Recipe, imported string, picture recipe.Picture) (row, error) {
	card, cardErr := json.Marshal(menu.CardOf(r))
	body, err := json.Marshal(r)
	return row{r.ID, string(card), string(body), imported, picture, r.Picture != ""}, errors.Join(cardErr, err)
}

func (w row) put(ctx context.Context, tx kaopu.Tx) error {
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_recipes (tenant, id, hash, card, recipe) VALUES ($tenant, $1, $2, $3, $4)
		ON CONFLICT (tenant, id) DO UPDATE SET card = excluded.card, recipe = excluded.recipe,
			hash = CASE WHEN excluded.hash = '' THEN kitchen_recipes.hash ELSE excluded.hash END`, w.id, w.imported, w.card, w.body)
	switch {
	case err != nil:
	case w.picture != nil:
		_, err = tx.Exec(ctx, `INSERT INTO kitchen_pictures (tenant, recipe, data) VALUES ($tenant, $1, $2)
			ON CONFLICT (tenant, recipe) DO UPDATE SET data = excluded.data`, w.id, base64.StdEncoding.EncodeToString(w.picture))
	case !w.hasPicture:
		_, err = tx.Exec(ctx, `DELETE FROM kitchen_pictures WHERE tenant = $tenant AND recipe = $1`, w.id)
	}
	return err
}

// changed ends a write to some recipes, and brings the meals that use them up to date in the same transaction.
func (r *Recipes) changed(ctx context.Context, tx kaopu.Tx, ids ...string) error {
	if err := revision.Recipes.Raise(ctx, tx); err != nil || len(ids) == 0 {
		return err
	}
	return r.Plan.Follow(ctx, tx, ids)
}

func putMarks(ctx context.Context, tx kaopu.Tx, id string, marks recipe.Marks) error {
	number := map[bool]int{true: 1}
	_, err := tx.Exec(ctx, `INSERT INTO kitchen_marks (tenant, id, favourite, never) VALUES ($tenant, $1, $2, $3)
		ON CONFLICT (tenant, id) DO UPDATE SET favourite = excluded.favourite, never = excluded.never`, id, number[marks.Favourite], number[marks.Never])
	return err
}

// Picture returns a recipe's picture.
func (r *Recipes) Picture(ctx context.Context, id string) (recipe.Picture, error) {
	var encoded string
	err := r.app.DB().QueryRow(ctx, `SELECT data FROM kitchen_pictures WHERE tenant = $tenant AND recipe = $1`, id).Scan(&encoded)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, phrases.Errorf(ctx, kaopu.NotFound, "noPicture")
	}
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(encoded)
}

// live returns the dish of an ID, or nil if there is none or it was deleted.
func live(book *menu.Book, id string) *menu.Dish {
	if d := book.Dish(id); d != nil && !d.Removed {
		return d
	}
	return nil
}

// Own returns the recipes that an export holds: the household's own, and the starters that it has marked.
func (r *Recipes) Own(ctx context.Context) (own []recipe.Recipe, _ error) {
	book, err := r.Book(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range book.Dishes() {
		if d.Imported || d.Marks != (recipe.Marks{}) {
			own = append(own, d.Recipe())
			own[len(own)-1].Marks = d.Marks
		}
	}
	return own, nil
}

// ExportJSON returns the recipes of [Recipes.Own] as schema.org JSON.
func (r *Recipes) ExportJSON(ctx context.Context) (string, error) {
	own, err := r.Own(ctx)
	if err != nil {
		return "", err
	}
	content, ok := recipe.ExportJSON(own)
	if !ok {
		return "", phrases.Errorf(ctx, kaopu.Invalid, "tooLargeToExport")
	}
	return content, nil
}
