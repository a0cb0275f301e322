package recipe

import (
	"context"

	"github.com/kaopu-go/kaopu"
)

// Key is what a [Link] to this recipe holds.
func (r Recipe) Key() string { panic("pending") }

// Walk reads every recipe in src, in path order, and reports its progress. A
// file that gives no recipe is a problem, worded in lang. The error is for a
// source that cannot be read at all, or a cancelled ctx.
func Walk(ctx context.Context, src kaopu.Import, lang kaopu.Language) ([]Recipe, []kaopu.ImportProblem, error) {
	panic("pending")
}

// Scale returns the recipe for a number of people. If its own servings are
// unknown it is returned as it is, with false.
func (r Recipe) Scale(servings int) (Recipe, bool) { panic("pending") }

// Words returns the ingredient as a cook writes it.
func (in Ingredient) Words(lang kaopu.Language) string { panic("pending") }

// Markdown returns the recipe for a number of people (0: as written).
func (r Recipe) Markdown(servings int, lang kaopu.Language) string { panic("pending") }
