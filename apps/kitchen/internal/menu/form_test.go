package menu

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
)

func TestNoStarterHoldsAnAllergenByItsTitleAlone(t *testing.T) {
	b := NewBook(nil, starter.Recipes(), nil)
	for _, d := range b.Dishes() {
		for _, lang := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
			var listed []string
			for _, in := range d.Recipe().In(lang).Ingredients {
				listed = append(listed, in.Text)
			}
			for name := range strings.FieldsSeq("peanut nuts egg milk wheat soy sesame fish shellfish celery mustard") {
				rule := Rule{Exclusion: food.Exclude(name), Allergy: true}
				if fit := b.Check(d, []Rule{rule}, lang); fit.Broken != nil && rule.In(food.ContentsOf(listed...)) < food.MayContain {
					t.Errorf("%s: %s is found in %q", d.TitleIn(lang), name, fit.Broken.Word)
				}
			}
		}
	}
}

func TestAFormThatIsItselfExcludedStaysInATitle(t *testing.T) {
	if got := food.Exclude("soup").WithoutForm([]string{"Pumpkin soup"}, "Pumpkin soup"); got != "Pumpkin soup" {
		t.Errorf("got %q", got)
	}
}
