package menu

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

// An addition is one line of a recipe, or of a sauce that it uses.
type addition struct {
	name, or              string
	optional, step, sauce bool
}

func fitOf(additions []addition, rules []Rule) Fit {
	dish := recipe.Recipe{ID: "papa", Title: "Papa", Source: "papa.md", Language: kaopu.English}
	sauce := recipe.Recipe{ID: "mojo", Title: "Mojo", Source: "mojo.md", Language: kaopu.English}
	dish.Links = []recipe.Link{{Key: sauce.Key(), Used: true}}
	for _, a := range additions {
		r, in := &dish, recipe.Ingredient{Line: amount.Line{Name: a.name, Optional: a.optional}, Text: a.name}
		if a.sauce {
			r = &sauce
		}
		if a.or != "" {
			in.Alternatives, in.Text = []string{a.or}, a.name+" or "+a.or
		}
		if a.step {
			r.Steps = append(r.Steps, "Stir in the "+a.name+".")
		} else {
			r.Ingredients = append(r.Ingredients, in)
		}
	}
	b := NewBook(nil, []recipe.Recipe{dish, sauce}, nil)
	return b.Check(b.Dish(dish.ID), rules, kaopu.English)
}

// said is what a fit says of one rule's food: that the dish cannot be served, that it names the food, and anything at all.
type said struct{ breaks, names, warns bool }

func saidOf(fit Fit, rule Rule) said {
	own := func(f Finding) bool { return f.Rule == rule }
	return said{
		breaks: slices.ContainsFunc(fit.Breaks, own),
		names:  slices.ContainsFunc(slices.Concat(fit.Breaks, fit.LeaveOut), func(f Finding) bool { return own(f) && f.Certain() }),
		warns:  slices.ContainsFunc(slices.Concat(fit.Breaks, fit.LeaveOut, fit.Labels), own),
	}
}

func allergyTo(name string) Rule { return Rule{Exclusion: food.Exclude(name), Allergy: true} }

func TestTheStrongestFindingIsTheOneThatIsSaid(t *testing.T) {
	peanut := allergyTo("peanut")
	for _, second := range []addition{{name: "peanuts"}, {name: "peanuts", step: true}, {name: "peanuts", sauce: true}} {
		if fit := fitOf([]addition{{name: "pesto"}, second}, []Rule{allergyTo("milk"), peanut}); !saidOf(fit, peanut).names || !fit.Broken.Certain() {
			t.Errorf("pesto and %+v: got %+v", second, Words(fit.Breaks))
		}
	}
	if fit := fitOf([]addition{{name: "peanuts", or: "shrimp"}}, []Rule{peanut, allergyTo("shrimp")}); len(fit.Breaks) != 2 {
		t.Errorf("a choice between two allergens breaks %q", Words(fit.Breaks))
	}
}

func TestNeitherOrderNorAnAdditionWeakensWhatIsSaidOfAFood(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	names := []string{"pesto", "peanuts", "satay sauce", "芝麻酱", "花生", "oil", "rice", "egg", "mayonnaise", "noodles", "shrimp", "curry paste"}
	rules := []Rule{allergyTo("peanut"), allergyTo("egg"), allergyTo("sesame"), {Exclusion: food.Exclude("shrimp")}}
	for range 300 {
		additions := make([]addition, 2+random.IntN(4))
		for i := range additions {
			a := addition{name: names[random.IntN(len(names))], sauce: random.IntN(4) == 0}
			switch random.IntN(5) {
			case 0:
				a.step = true
			case 1:
				a.optional = true
			case 2:
				a.or = names[random.IntN(len(names))]
			}
			additions[i] = a
		}
		random.Shuffle(len(rules), func(i, j int) { rules[i], rules[j] = rules[j], rules[i] })
		rule, last := rules[0], additions[len(additions)-1]
		fewer, alone, whole := saidOf(fitOf(additions[:len(additions)-1], rules), rule), saidOf(fitOf(additions, rules[:1]), rule), saidOf(fitOf(additions, rules), rule)
		if last.optional || last.or != "" {
			fewer.breaks = false // A step that names the food then means that ingredient.
		}
		for _, less := range []said{fewer, alone} {
			if less.breaks && !whole.breaks || less.names && !whole.names || less.warns && !whole.warns {
				t.Errorf("%s in %+v: %+v became %+v", rule.Name("en"), additions, less, whole)
			}
		}
		random.Shuffle(len(additions), func(i, j int) { additions[i], additions[j] = additions[j], additions[i] })
		backward := slices.Clone(rules)
		slices.Reverse(backward)
		if got := saidOf(fitOf(additions, backward), rule); got != whole {
			t.Errorf("%s in %+v: %+v, but %+v in another order", rule.Name("en"), additions, got, whole)
		}
	}
}

func TestADishWithADairyFreeProductStaysAndNamesItsLabel(t *testing.T) {
	fit := fitOf([]addition{{name: "dairy-free yogurt"}}, []Rule{allergyTo("dairy")})
	if fit.Broken != nil || !slices.Equal(Words(fit.Labels), []string{"dairy-free yogurt"}) {
		t.Errorf("it breaks %q, with the labels %q", Words(fit.Breaks), Words(fit.Labels))
	}
}
