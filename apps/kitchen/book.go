package kitchen

import (
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
)

const (
	// cachedBooks is how many households' recipes stay in memory.
	cachedBooks = 32
	// maxRecipes is the most recipes that one household can import.
	maxRecipes = 20_000
	// importBatch is how many recipes one transaction writes.
	importBatch = 200
)

type cachedBook struct {
	revision string
	book     *menu.Book
}

var starterBook = sync.OnceValue(func() *menu.Book { return menu.NewBook(nil, starter.Recipes()) })

// book returns the caller's recipes. The revision is read first, so a cached book is never older than its key.
func (k *Kitchen) book(ctx context.Context) (*menu.Book, error) {
	revision, err := k.revision(ctx, recipesPart)
	if err != nil {
		return nil, err
	}
	if revision == "" {
		return starterBook(), nil
	}
	tenant := kaopu.CallerOf(ctx).Tenant
	if cached, ok := k.books.Get(tenant); ok && cached.revision == revision {
		return cached.book, nil
	}
	own, err := kaopu.Select(ctx, k.app.DB(), func(rows *sql.Rows, s *menu.Stored) error {
		var card sql.RawBytes
		if err := rows.Scan(&card, &s.Body); err != nil {
			return err
		}
		return json.Unmarshal(card, &s.Card)
	}, `SELECT card, recipe FROM kitchen_recipes WHERE tenant = $tenant ORDER BY id`)
	if err != nil {
		return nil, err
	}
	book := menu.NewBook(own, starter.Recipes())
	k.books.Add(tenant, cachedBook{revision, book})
	return book, nil
}

func (k *Kitchen) importRecipes(ctx context.Context, src kaopu.Import) (kaopu.ImportReport, error) {
	v := voiceOf(ctx)
	recipes, problems, err := recipe.Walk(ctx, src, v.lang())
	report := kaopu.ImportReport{Problems: problems}
	if err != nil {
		return report, err
	}
	if len(recipes) == 0 && len(problems) > 0 {
		return report, v.refuse(kaopu.Invalid, "import.noRecipes", problems[0].Source, problems[0].Cause)
	}
	s, err := k.shelf(ctx, recipes, filepath.IsAbs(src.Origin))
	if err != nil {
		return report, err
	}
	changed := s.changed(recipes, &report)
	if len(s.hashOf)+report.Added > maxRecipes {
		return report, v.refuse(kaopu.Invalid, "import.tooManyRecipes", maxRecipes)
	}
	for batch := range slices.Chunk(changed, importBatch) {
		if err := k.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error { return putRecipes(ctx, tx, batch) }); err != nil {
			return report, err
		}
	}
	report.Summary = v.imported("import.recipes", report) + v.naming("import.replaced", s.replaced) + v.naming("import.twins", s.twins)
	return report, nil
}

func putRecipes(ctx context.Context, tx kaopu.Tx, recipes []recipe.Recipe) error {
	for _, r := range recipes {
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
	return revise(ctx, tx, recipesPart)
}

func (v voice) imported(key string, report kaopu.ImportReport) string {
	summary := v.say(key, report.Added, report.Updated, report.Unchanged)
	if len(report.Problems) > 0 {
		summary += v.say("import.problems", len(report.Problems))
	}
	return summary
}

// naming words a message about the first few titles, or nothing if there are none.
func (v voice) naming(key string, titles []string) string {
	const few = 10
	if len(titles) == 0 {
		return ""
	}
	if len(titles) > few {
		titles = append(titles[:few:few], "…")
	}
	return v.say(key, v.list(titles))
}
