package kitchen_test

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/menu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/core"
)

// ingredientLines returns the rows of testdata/lines.txt, each as its columns.
func ingredientLines(t *testing.T) (rows [][]string) {
	file, err := os.ReadFile("testdata/lines.txt")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(file)) {
		if row[0] != '#' {
			rows = append(rows, strings.Split(strings.TrimSpace(row), " | "))
		}
	}
	return rows
}

func recipeJSON(yield string, lines ...string) string {
	list, _ := json.Marshal(lines)
	return fmt.Sprintf(`{"@type":"Recipe","name":"Probe","recipeYield":%q,"recipeIngredient":%s}`, yield, list)
}

func readRecipe(t *testing.T, source string) recipe.Recipe {
	found, err := recipe.ReadPage(t.Context(), "probe", "application/json", []byte(source), kaopu.English)
	if err != nil {
		t.Fatal(err)
	}
	return found[0].Recipe
}

func needsFor(r recipe.Recipe, people int) []stock.Need {
	book := menu.NewBook(nil, []recipe.Recipe{r}, nil)
	return book.Needs(book.Dish(r.ID), people, menu.Setting{Language: r.Language, Pantry: stock.NewLedger(nil)})
}

func TestIngredientLinesReachTheCookAndTheListWithTheRightNumbers(t *testing.T) {
	for _, row := range ingredientLines(t) {
		r, lang := readRecipe(t, recipeJSON("4", "water", row[0])), core.LanguageOf(row[0])
		scaled, _ := r.For(6, lang)
		cook := join(scaled.Ingredients[1:], func(in recipe.Ingredient) string { return in.Words(lang) })
		s := wording.For(kaopu.WithCaller(t.Context(), kaopu.Caller{Language: lang}))
		buy := texts(shopping.ToBuy(s, stock.NewLedger(nil).TakeAll(needsFor(r, 6), civil.Date{}), ""))
		if got := []string{row[0], cook, buy}; !slices.Equal(got, row) {
			t.Errorf("got %s\nwant %s", strings.Join(got, " | "), strings.Join(row, " | "))
		}
	}
}

func TestDoublingThePeopleDoublesTheNeed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, row := range ingredientLines(t) {
		// Whole multiples of the recipe, since pieces are rounded in between.
		r, people := readRecipe(t, recipeJSON("4", "water", row[0])), 8*(1+random.IntN(5))
		doubled := needsFor(r, 2*people)
		for i, need := range needsFor(r, people) {
			if order, ok := need.Amount.Mul(big.NewRat(2, 1)).Cmp(doubled[i].Amount, nil); !ok || order != 0 {
				t.Errorf("%s: %v for %d people, and %v for twice as many", row[0], need.Amount, people, doubled[i].Amount)
			}
		}
	}
}

func TestWhatIsBoughtAsListedCoversTheMealAndUndoRestoresIt(t *testing.T) {
	rows, home := ingredientLines(t), newHome(t)
	lots := func(m *member) []string {
		return slices.Sorted(strings.SplitSeq(join(call[pantry.Contents](m, "readPantry", `{}`).Items, func(i pantry.Item) string { return i.Food + *cmp.Or(i.Amount, new("")) + i.Unit }), "; "))
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 3))
		var lines []string
		for _, i := range random.Perm(len(rows))[:30] {
			lines = append(lines, rows[i][0])
		}
		m := home.with(func(c *kaopu.Caller) { c.Tenant = fmt.Sprint("home", seed) })
		m.load("recipes", "probe.json", recipeJSON("4", lines...))
		m.submit("changeShopping", `{"units":%q}`, amount.Systems[seed%3])
		m.submit("saveMeal", `{"date":"2027-03-01","servings":%d,"dishes":["Probe"]}`, 1+random.IntN(9))
		m.submit("changeShopping", `{"bought":["all"]}`)
		m.equal(fmt.Sprint("seed ", seed, ": left to buy"), m.shopping(), "")
		before := lots(m)
		m.change(`{"op":"cooked","date":"2027-03-01"}`)
		m.equal(fmt.Sprint("seed ", seed, ": lacking"), m.meals()[0].Used.Lacking, []string{})
		m.change(`{"op":"uncook"}`)
		m.equal(fmt.Sprint("seed ", seed, ": the pantry"), lots(m), before)
	}
}

func TestAnAmountForEachPersonFollowsTheHeadCountWithinARange(t *testing.T) {
	r := readRecipe(t, recipeJSON("2-3 servings", "1 egg per person", "300 g rice"))
	for people, want := range map[int]string{2: "2 piece; 300 g", 3: "3 piece; 300 g", 6: "6 piece; 600 g"} {
		if got := join(needsFor(r, people), func(n stock.Need) string { return n.Amount.String() }); got != want {
			t.Errorf("for %d: %s, want %s", people, got, want)
		}
	}
}

func TestABoughtLineLeavesTheListUntilMoreIsNeeded(t *testing.T) {
	m := newHome(t)
	m.addDish("Wilted greens", "2 handfuls spinach")
	m.save("2027-03-02", "Wilted greens")
	m.submit("changeShopping", `{"bought":["spinach"]}`)
	m.equal("the list", m.shopping(), "")
	m.save("2027-03-03", "Wilted greens")
	m.equal("for two meals", m.shopping(), "120 g spinach")
	m.change(`{"op":"cancel","date":"2027-03-02"},{"op":"cancel","date":"2027-03-03"}`)
	m.equal("with no meals", m.shopping(), "")
}

func bakeWithSauce(t *testing.T, files ...string) *member {
	m := newHome(t)
	m.load("recipes", append(files, "bake.md", recipeText("Nana bake", "Bake it.", "1/2 batch [cheese sauce](sauce.md)", "200 g penne"))...)
	m.save("2027-03-02", "Nana bake")
	return m
}

func TestARemovedSubRecipeIsStillCheckedAndCooked(t *testing.T) {
	m := bakeWithSauce(t, "sauce.md", recipeText("Cheese sauce", "Melt 200 g cheddar.", "200 g cheddar", "100 g walnuts"))
	removal := call[kaopu.Draft](m, "removeRecipe", `{"id":%q}`, m.recipe("Cheese sauce").ID)
	m.contains(removal.Summary, "Nana bake")
	m.confirm(removal)
	m.submit("rememberPreference", `{"text":"I'm allergic to walnuts"}`)
	m.contains(strings.Join(m.meals()[0].Dishes[0].Warnings, "\n"), "walnuts")
	parts := call[meals.Listing](m, "listMeals", `{"eatAt":"dinner"}`).Cooking.Dishes[0].Parts
	m.equal("the sauce", parts, "[{Cheese sauce {[100 g cheddar 50 g walnuts] [Melt 100 g cheddar.]}}]")
}

func TestAMissingSubRecipeIsUnknown(t *testing.T) {
	m := bakeWithSauce(t)
	m.submit("rememberPreference", `{"text":"I'm allergic to walnuts"}`)
	m.contains(strings.Join(m.meals()[0].Dishes[0].Warnings, "\n"), "cheese sauce")
}

func TestAMealIsCheckedAgainstWhatItNeeds(t *testing.T) {
	r := readRecipe(t, recipeJSON("2", "200 g penne"))
	saved := meals.Saved{Meal: meals.Meal{Dishes: []recipes.Dish{{ID: r.ID}}}, Needs: []stock.Need{{Food: "walnuts"}}}
	checker := recipes.Checker{Speaker: wording.For(t.Context()), Book: menu.NewBook(nil, []recipe.Recipe{r}, nil), Rules: []menu.Rule{{Exclusion: food.Exclude("nuts"), Allergy: true}}}
	if warnings := saved.Checked(checker).Dishes[0].Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "walnuts") {
		t.Errorf("warnings = %q, want one of walnuts", warnings)
	}
}

func TestTheExportToolsOutputImports(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs")
	printed, err := json.Marshal(call[exports.File](m, "exportRecipes", `{}`))
	m.must(err)
	other := newHome(t)
	other.load("recipes", "printed.json", string(printed))
	other.save("2027-03-02", "Plain bake")
	other.contains(other.shopping(), "3")
}

func TestACourseIsReadPastASubtitleAndInOtherLanguages(t *testing.T) {
	for title, want := range map[string]recipe.Course{"Pizza dough — Basics": recipe.SemiFinished, "Gebratenes": recipe.Meat} {
		if got := readRecipe(t, strings.Replace(recipeJSON("2", "1 große Hähnchenbrust", "2 Zucchini"), "Probe", title, 1)).Course; got != want {
			t.Errorf("%s is %s, want %s", title, got, want)
		}
	}
}

func TestARemarkAboutOnePersonDoesNotMultiplyTheAmount(t *testing.T) {
	r := readRecipe(t, recipeJSON("2", "五花肉 1000克，如仅 1 人食用可以少放", "水"))
	if got := r.Ingredients[0].Amount.String(); got != "1000 g" {
		t.Errorf("the amount is %s, want 1000 g", got)
	}
}
