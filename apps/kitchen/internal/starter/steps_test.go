package starter_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
)

func TestNoStepAddsAnAllergenThatTheIngredientsLack(t *testing.T) {
	for _, zh := range starter.Recipes() {
		for _, r := range []recipe.Recipe{zh, zh.In(kaopu.English)} {
			var listed []string
			for _, in := range r.Ingredients {
				listed = append(listed, in.Name)
			}
			for name := range strings.FieldsSeq("peanut nuts egg dairy gluten soy sesame fish shellfish celery mustard meat alcohol") {
				e := food.Exclude(name)
				for _, step := range r.Steps {
					if e.In(food.ContentsOf(e.Literal(step))) >= food.MayContain && e.In(food.ContentsOf(listed...)) < food.MayContain {
						t.Errorf("%s: %s is found in %q", r.Title, name, step)
					}
				}
			}
		}
	}
}
