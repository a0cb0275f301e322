package recipes

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"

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
	// One transaction writes at most so many recipes, and about so many bytes of pictures.
	importBatch, importBatchBytes = 200, 4 << 20
	// maxWebPictures is how many pictures are fetched for one page.
	maxWebPictures = 3
)

// Import adds the recipes of some files to the household's. A new version of a stored recipe replaces it, unless the
// person chose to keep both, or has edited it here and was not asked. No recipe is ever removed.
func (r *Recipes) Import(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	s := wording.For(ctx)
	pictures, err := os.MkdirTemp("", "kaopu-pictures-")
	if err != nil {
		return kaopu.ImportReport{}, err
	}
	defer os.RemoveAll(pictures)
	incoming, problems, err := r.read(ctx, src, spool(pictures))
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
	if err := r.write(ctx, m.book, changed, spool(pictures)); err != nil {
		return report, err
	}
	report.Added, report.Updated, report.Unchanged = added, len(m.updated), len(incoming)-len(changed)
	report.Summary = s.Imported("import.recipes", report) + s.Naming("import.replaced", m.moved) + s.Naming("import.twins", m.twins)
	return report, nil
}

// read returns the recipes of an import, and puts their pictures in the spool.
func (r *Recipes) read(ctx context.Context, src kaopu.Import, pictures spool) (all []recipe.Recipe, _ []kaopu.ImportProblem, _ error) {
	if src.URL == "" {
		return recipe.WalkWithPictures(ctx, src, wording.For(ctx).Lang, pictures.keep)
	}
	found, err := r.fromWeb(ctx, src.URL)
	for i, f := range found {
		var picture recipe.Picture
		if i < maxWebPictures {
			f.Recipe, picture = r.withPicture(ctx, f)
		}
		if all = append(all, f.Recipe); picture != nil {
			err = cmp.Or(err, pictures.keep(picture))
		}
	}
	return all, nil, err
}

// write stores recipes in short transactions. The meals that use a replaced one follow in the same transaction.
func (r *Recipes) write(ctx context.Context, book *menu.Book, changed []recipe.Recipe, pictures spool) error {
	for len(changed) > 0 {
		var batch []row
		var replaced []string
		for size := 0; len(changed) > 0 && len(batch) < importBatch && size < importBatchBytes; changed = changed[1:] {
			in, old := changed[0], book.Dish(changed[0].ID)
			hash := in.Hash()
			picture, err := pictures.take(in.Picture)
			if err != nil {
				return err
			}
			if picture == nil {
				in.Picture = ""
			}
			if old != nil {
				// A file without a picture does not take away one that was added here.
				in.Picture, replaced = cmp.Or(in.Picture, old.Picture), append(replaced, in.ID)
			}
			w, err := rowOf(in, hash, picture)
			if err != nil {
				return err
			}
			batch, size = append(batch, w), size+len(picture)
		}
		err := r.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			for _, w := range batch {
				if err := w.put(ctx, tx); err != nil {
					return err
				}
			}
			return r.changed(ctx, tx, replaced...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A matcher pairs the recipes of an import with the stored ones.
type matcher struct {
	book *menu.Book
	// located reports that the files came with their whole paths. Uploads have only names, which two recipes can share.
	located  bool
	keepBoth bool
	// unasked reports that nobody is asked before a recipe is replaced.
	unasked bool
	// hashOf holds the hash of each stored ID, and held every hash.
	hashOf map[string]string
	held   map[string]bool
	// claimed holds the stored IDs that a recipe of this import has taken, or may.
	claimed map[string]bool
	// taken holds the IDs that this import will write.
	taken    map[string]bool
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
		book: book, unasked: src.Existing == "", located: filepath.IsAbs(src.Origin) || src.URL != "", keepBoth: src.Existing == kaopu.ImportAdd || src.Existing == kaopu.ImportKeepBoth,
		hashOf: map[string]string{}, held: map[string]bool{}, claimed: map[string]bool{}, taken: map[string]bool{}, bySource: map[string][]*menu.Dish{},
	}
	for _, row := range stored {
		if live(book, row[0]) != nil {
			m.hashOf[row[0]], m.held[row[1]] = row[1], true
		}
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
		own := m.stored(r.ID)
		inPlace := own != nil && m.located && !m.keepBoth && !m.edited(own)
		if m.hashOf[r.ID] == hash || own != nil && own.Recipe().Hash() == hash || m.held[hash] && !inPlace {
			continue
		}
		if r.ID = m.idFor(r, hash); m.stored(r.ID) != nil {
			m.updated = append(m.updated, m.book.Dish(r.ID).Title)
		}
		m.held[hash], m.claimed[r.ID], m.taken[r.ID] = true, true, true
		changed = append(changed, r)
	}
	return changed
}

// stored returns the household's own recipe of an ID, or nil.
func (m *matcher) stored(id string) *menu.Dish {
	if d := live(m.book, id); d != nil && d.Imported {
		return d
	}
	return nil
}

// edited reports whether a stored recipe is no longer what its file held. A picture does not count, since it is kept.
func (m *matcher) edited(d *menu.Dish) bool {
	r := d.Recipe()
	hash := r.Hash()
	r.Picture = ""
	return m.hashOf[d.ID] != hash && m.hashOf[d.ID] != r.Hash()
}

// idFor returns the ID of the stored recipe that r is a new version of, or else one that is free.
func (m *matcher) idFor(r recipe.Recipe, hash string) string {
	own := m.stored(r.ID)
	replaceable := func(d *menu.Dish) bool { return !m.unasked || !m.edited(d) }
	namesakes := list.Filter(m.bySource[r.Source], func(d *menu.Dish) bool { return d.Title == r.Title && !m.claimed[d.ID] })
	if !m.keepBoth {
		if own != nil && !m.taken[r.ID] && replaceable(own) && (m.located || r.Revises(own.Recipe())) {
			return r.ID
		}
		if i := slices.IndexFunc(namesakes, func(d *menu.Dish) bool { return replaceable(d) && r.Revises(d.Recipe()) }); i >= 0 {
			m.moved = append(m.moved, r.Title)
			return namesakes[i].ID
		}
	}
	if own != nil || len(namesakes) > 0 {
		m.twins = append(m.twins, r.Title)
	}
	id := r.ID
	for m.stored(id) != nil || m.taken[id] {
		id = revision.Of(id, hash)
	}
	return id
}
