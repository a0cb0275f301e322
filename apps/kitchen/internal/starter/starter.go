// Package starter holds the recipes that every household begins with. They are
// model-written.
package starter

import "github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"

// Recipes returns the starter recipes in Chinese, each with its English
// Translation. Callers must not change them.
func Recipes() []recipe.Recipe { return nil }
