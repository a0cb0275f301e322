package kitchen

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

// A shelf matches the recipes of an import with the stored ones.
type shelf struct {
	book *menu.Book
	// located reports that the files came with their whole paths. Uploads have only names, which two recipes can share.
	located bool
	hashOf  map[string]string
	held    map[string]bool
	// claimed holds the stored IDs that a recipe of this import has taken, or may.
	claimed  map[string]bool
	bySource map[string][]*menu.Dish
	// replaced and twins hold the titles that met a namesake from elsewhere, and updated it or stayed beside it.
	replaced, twins []string
}

func (k *Kitchen) shelf(ctx context.Context, incoming []recipe.Recipe, located bool) (*shelf, error) {
	book, err := k.book(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, r *[2]string) error { return rows.Scan(&r[0], &r[1]) },
		`SELECT id, hash FROM kitchen_recipes WHERE tenant = $tenant`)
	s := &shelf{book: book, located: located, hashOf: map[string]string{}, held: map[string]bool{}, claimed: map[string]bool{}, bySource: map[string][]*menu.Dish{}}
	for _, row := range stored {
		s.hashOf[row[0]], s.held[row[1]] = row[1], true
	}
	for _, d := range book.Dishes() {
		if d.Imported {
			s.bySource[d.Source] = append(s.bySource[d.Source], d)
		}
	}
	for _, r := range incoming {
		s.claimed[r.ID] = true
	}
	return s, err
}

// changed counts recipes into the report, and returns those to write. A copy of a stored recipe is unchanged.
func (s *shelf) changed(recipes []recipe.Recipe, report *kaopu.ImportReport) (changed []recipe.Recipe) {
	for _, r := range recipes {
		hash := r.Hash()
		if s.hashOf[r.ID] == hash || s.held[hash] && (s.hashOf[r.ID] == "" || !s.located) {
			report.Unchanged++
			continue
		}
		if r.ID = s.idFor(r, hash); s.hashOf[r.ID] != "" {
			report.Updated++
		} else {
			report.Added++
		}
		s.held[hash], s.claimed[r.ID] = true, true
		changed = append(changed, r)
	}
	return changed
}

// idFor returns the ID of the stored recipe that r is a new version of, or else one that is free.
func (s *shelf) idFor(r recipe.Recipe, hash string) string {
	own := s.book.Dish(r.ID)
	if own != nil && (s.located || r.Revises(own.Recipe())) {
		return r.ID
	}
	namesakes := slices.DeleteFunc(slices.Clone(s.bySource[r.Source]), func(d *menu.Dish) bool { return d.Title != r.Title || s.claimed[d.ID] })
	if i := slices.IndexFunc(namesakes, func(d *menu.Dish) bool { return r.Revises(d.Recipe()) }); i >= 0 {
		s.replaced = append(s.replaced, r.Title)
		return namesakes[i].ID
	}
	if own != nil || len(namesakes) > 0 {
		s.twins = append(s.twins, r.Title)
	}
	if own != nil {
		return hash[:len(r.ID)]
	}
	return r.ID
}
