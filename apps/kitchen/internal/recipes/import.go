package recipes

import (
	"context"
	"database/sql"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/revision"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

const (
	// maxRecipes is the most recipes that one household can import.
	maxRecipes = 20_000
	// importBatch is how many recipes one transaction writes.
	importBatch = 200
)

// Import adds the recipes of some files to the household's. A new version of a stored recipe replaces it, unless the
// person chose to keep both. No recipe is ever removed.
func (r *Recipes) Import(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	s := wording.For(ctx)
	incoming, problems, err := recipe.Walk(ctx, src, s.Lang)
	report := kaopu.ImportReport{Problems: problems}
	if err != nil {
		return report, err
	}
	if len(incoming) == 0 && len(problems) > 0 {
		return report, s.Refuse(kaopu.Invalid, "import.noRecipes", problems[0].Source, problems[0].Cause)
	}
	m, err := r.matcher(ctx, incoming, src)
	if err != nil {
		return report, err
	}
	changed := m.changed(incoming)
	conflict := kaopu.ImportConflict{Replaced: m.updated, Choices: []kaopu.ImportChoice{kaopu.ImportReplace, kaopu.ImportKeepBoth}}
	if err := src.Check(ctx, conflict); err != nil {
		return report, err
	}
	added := len(changed) - len(m.updated)
	if len(m.hashOf)+added > maxRecipes {
		return report, s.Refuse(kaopu.Invalid, "import.tooManyRecipes", maxRecipes)
	}
	for batch := range slices.Chunk(changed, importBatch) {
		if err := r.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error { return put(ctx, tx, batch) }); err != nil {
			return report, err
		}
	}
	report.Added, report.Updated, report.Unchanged = added, len(m.updated), len(incoming)-len(changed)
	report.Summary = s.Imported("import.recipes", report) + s.Naming("import.replaced", m.moved) + s.Naming("import.twins", m.twins)
	return report, nil
}

func put(ctx context.Context, tx kaopu.Tx, batch []recipe.Recipe) error {
	for _, r := range batch {
		card, err := json.Marshal(menu.CardOf(r))
		if err != nil {
			return err
		}
		body, err := json.Marshal(r)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO kitchen_recipes (tenant, id, hash, card, recipe) VALUES ($tenant, $1, $2, $3, $4)
			ON CONFLICT (tenant, id) DO UPDATE SET hash = excluded.hash, card = excluded.card, recipe = excluded.recipe`,
			r.ID, r.Hash(), string(card), string(body))
		if err != nil {
			return err
		}
	}
	return revision.Recipes.Raise(ctx, tx)
}

// A matcher pairs the recipes of an import with the stored ones.
type matcher struct {
	book *menu.Book
	// located reports that the files came with their whole paths. Uploads have only names, which two recipes can share.
	located  bool
	keepBoth bool
	// hashOf holds the hash of each stored ID, and held every hash.
	hashOf map[string]string
	held   map[string]bool
	// claimed holds the stored IDs that a recipe of this import has taken, or may.
	claimed  map[string]bool
	bySource map[string][]*menu.Dish
	// updated holds the titles of the stored recipes that get a new version, moved those of them that were first imported
	// from elsewhere, and twins the titles that are stored beside a namesake.
	updated, moved, twins []string
}

func (r *Recipes) matcher(ctx context.Context, incoming []recipe.Recipe, src kaopu.Import) (*matcher, error) {
	book, err := r.Book(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := kaopu.Select(ctx, r.app.DB(), func(rows *sql.Rows, row *[2]string) error { return rows.Scan(&row[0], &row[1]) },
		`SELECT id, hash FROM kitchen_recipes WHERE tenant = $tenant`)
	m := &matcher{
		book: book, located: filepath.IsAbs(src.Origin), keepBoth: src.Existing == kaopu.ImportAdd || src.Existing == kaopu.ImportKeepBoth,
		hashOf: map[string]string{}, held: map[string]bool{}, claimed: map[string]bool{}, bySource: map[string][]*menu.Dish{},
	}
	for _, row := range stored {
		m.hashOf[row[0]], m.held[row[1]] = row[1], true
	}
	for _, d := range book.Dishes() {
		if d.Imported {
			m.bySource[d.Source] = append(m.bySource[d.Source], d)
		}
	}
	for _, in := range incoming {
		m.claimed[in.ID] = true
	}
	return m, err
}

// changed returns the recipes to write, each with the ID to write it under. A copy of a stored recipe is left out.
func (m *matcher) changed(incoming []recipe.Recipe) (changed []recipe.Recipe) {
	for _, r := range incoming {
		hash := r.Hash()
		if m.hashOf[r.ID] == hash || m.held[hash] && (m.hashOf[r.ID] == "" || !m.located || m.keepBoth) {
			continue
		}
		if r.ID = m.idFor(r, hash); m.book.Dish(r.ID) != nil {
			m.updated = append(m.updated, m.book.Dish(r.ID).Title)
		}
		m.held[hash], m.claimed[r.ID] = true, true
		changed = append(changed, r)
	}
	return changed
}

// idFor returns the ID of the stored recipe that r is a new version of, or else one that is free.
func (m *matcher) idFor(r recipe.Recipe, hash string) string {
	own := m.book.Dish(r.ID)
	namesakes := list.Filter(m.bySource[r.Source], func(d *menu.Dish) bool { return d.Title == r.Title && !m.claimed[d.ID] })
	if !m.keepBoth {
		if own != nil && (m.located || r.Revises(own.Recipe())) {
			return r.ID
		}
		if i := slices.IndexFunc(namesakes, func(d *menu.Dish) bool { return r.Revises(d.Recipe()) }); i >= 0 {
			m.moved = append(m.moved, r.Title)
			return namesakes[i].ID
		}
	}
	if own != nil || len(namesakes) > 0 {
		m.twins = append(m.twins, r.Title)
	}
	id := r.ID
	for m.book.Dish(id) != nil {
		id = revision.Of(id, hash)
	}
	return id
}
