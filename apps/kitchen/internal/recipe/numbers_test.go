package recipe_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
)

func sample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func listing(lines ...string) string {
	return "# Dish\n\n## Ingredients\n\n- " + strings.Join(lines, "\n- ") + "\n"
}

func TestAnImportChangesNoNumber(t *testing.T) {
	for content, want := range map[string]string{
		sample(t, "stew.md"): "beef 1.5 kg, potatoes 1000 g, stock 1000 ml",
		listing("0,5 l milk", "1.250 g flour", "1 500 g beef"):                "milk 0.5 l, flour 1250 g, beef 1500 g",
		listing("1,250 g flour", "1.250 kg beef", "1,125 l milk"):             "flour 1250 g, beef 1.25 kg, milk 1.125 l",
		listing("500.000 g flour", "2.000 eggs", "7.000 g yeast"):             "flour 500 g, eggs 2 piece, yeast 7 g",
		listing("1\u202f200 g beef", "2 400 g cans tomatoes"):                 "beef 1200 g, tomatoes 2 can",
		listing("1<sup>1</sup>/<sub>2</sub> cups rice", "1¹⁄₂ tsp salt"):      "rice 1.5 cup, salt 1.5 tsp",
		listing("twenty-five almonds", "two hundred grams flour"):             "almonds 25 piece, flour 200 g",
		"## Ingredients\n\n| Food | Weight (g) |\n|-|-|\n| flour | 200 |":     "flour 200 g",
		"Serves seven\n\nTime: twenty-five minutes\n\n## Ingredients\n- rice": "for 7 in 25",
		"Time: 1,5 hours\n\n## Ingredients\n- rice":                           "in 90",
		"Time: half an hour\n\n## Ingredients\n- rice":                        "in 30",
	} {
		if got := summary(one(t, "dish.md", content)); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", content, got, want)
		}
	}
}

func TestAStepScalesFromTheSettledNumber(t *testing.T) {
	r := one(t, "dish.md", "Serves 2\n\n## Ingredients\n- 0,5 l milk\n- 1.250 g flour\n\n## Steps\n1. Sift 1.250 g flour at 1.200 rpm.")
	if doubled, _ := r.For(4, kaopu.English); doubled.Steps[0] != "Sift 2500 g flour at 1.200 rpm." {
		t.Errorf("the step reads %q", doubled.Steps[0])
	}
}

func TestAnAmountWithTwoReadingsIsReportedAndNotGuessed(t *testing.T) {
	for line, readings := range map[string]string{
		"1.250 g flour": "1.25 or 1250", "11/2 cups flour": "1 1/2 or 5 1/2", "1 500 g flour": "1500 or 1 x 500",
	} {
		recipes, problems := walk(t, "/box", ".", map[string]string{"dish.md": listing(line, "2 eggs")})
		if len(recipes) != 1 || len(problems) != 1 || !strings.Contains(problems[0].Cause, readings) {
			t.Fatalf("%q gave %d recipes and %v", line, len(recipes), problems)
		}
		if in := recipes[0].Ingredients[0]; in.Amount.Known() || in.Words(kaopu.English) != line {
			t.Errorf("%q became %+v", line, in)
		}
	}
}

func TestStructuredAmountsKeepTheirUnits(t *testing.T) {
	recipes, _ := walk(t, "/box", ".", map[string]string{"structured.json": sample(t, "structured.json")})
	if got := summary(recipes[0]); !strings.Contains(got, "peanut butter 0.75 cup, oats 200 g") {
		t.Errorf("got %q", got)
	}
	for object, want := range map[string]string{
		`"value":1.125,"unitCode":"GRM"`: "1.125 g", `"value":2e2,"unitCode":"ml"`: "200 ml", `"minValue":1,"maxValue":2,"unitCode":"G21"`: "1-2 cup",
		`"value":{"value":2,"unitCode":"KGM"}`: "2 kg", `"requiredQuantity":"3 tbsp"`: "3 tbsp", `"value":200,"unitCode":"XQZ"`: "",
	} {
		in := one(t, "dish.json", `{"recipeIngredient":[{"name":"oats",`+object+`}]}`).Ingredients[0]
		if in.Name != "oats" || in.Amount.String() != want {
			t.Errorf("%s gave %q %q, want %q", object, in.Name, in.Amount, want)
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for _, c := range []struct {
		content string
		names   []string
		mostly  bool
	}{
		{listing("200 g pasta", "2 large eggs", "salt"), nil, false},
		{listing("200 g pasta", "2 eggs", "50 g tiger nuts", "1 tbsp gochimi"), []string{"tiger nuts", "gochimi"}, false},
		{sample(t, "german.md"), []string{"Nudeln", "Erdnussbutter", "Eier"}, true},
		{listing("2 oranges", "1 kiwi", "50 g pralin") + "\n## Steps\n1. Coupez les fruits et parsemez de noisettes.", []string{"pralin"}, true},
		{listing("牛乳 100ml", "砂糖 10g", "卵 2") + "\n## Steps\n1. 牛乳と卵を混ぜて落花生を加える。", []string{"卵"}, true},
		{listing("2 cuillères à soupe de purée de noix de cajou bien lisse"), []string{"purée de noix de cajou bien lisse"}, true},
	} {
		if got := one(t, "dish.md", c.content).Unknown(); !slices.Equal(got.Names, c.names) || got.Mostly != c.mostly {
			t.Errorf("%q: %+v, want %q and %v", c.content, got, c.names, c.mostly)
		}
	}
}

func TestFilesThatWouldCostMoreThanTheirSizeAreRefused(t *testing.T) {
	for name, content := range map[string]string{
		"quotes.md": strings.Repeat(">", 4000) + " rice",
		"table.md":  strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + "\n" + strings.Repeat("x\n", 5000),
		"links.md":  strings.Repeat(strings.Repeat("[a](", 1000)+"\n", 50),
		"items.md":  listing(slices.Repeat([]string{strings.Repeat("盐、", 200)}, 100)...),
		"deep.json": strings.Repeat(`{"item":`, 5000) + "1" + strings.Repeat("}", 5000),
		"many.json": "[" + strings.Repeat("{},", 200_000) + "{}]",
	} {
		if recipes, problems := walk(t, "/box", ".", map[string]string{name: content}); len(recipes) > 0 || len(problems) != 1 || !strings.Contains(problems[0].Cause, "over the limit") {
			t.Errorf("%s gave %d recipes and %.200v", name, len(recipes), problems)
		}
	}
}

func TestScalingKeepsSizesAndBracketsInStep(t *testing.T) {
	zh := one(t, "a.md", "# 汤\n\n很好喝。够 2 个人吃。\n\n## 食材\n- 香菜 一小把（约30克）\n## 做法\n1. 放一小把（约30克）香菜。\n").Markdown(4, kaopu.Chinese)
	en := one(t, "a.md", "# Soup\n\nServes 4\n\n## Ingredients\n- 1 onion\n## Method\n1. Add 1 heaped tsp salt and 1 can (400 g) beans.\n").Markdown(8, kaopu.English)
	for _, want := range []string{"- 香菜 2 小把（约 60 克）\n", "放2 小把（约60 克）香菜", "- 很好喝。\n", "2 heaped tsp salt and 2 cans (400 g) beans"} {
		if !strings.Contains(zh+en, want) {
			t.Errorf("no %q in\n%s%s", want, zh, en)
		}
	}
	if strings.Contains(en, "Serves 4") {
		t.Errorf("the old head count stayed in\n%s", en)
	}
}

func TestFiveStarsMarkAFavouriteOnlyInAnExport(t *testing.T) {
	const data = `{"name":"Stew","rating":5,"recipeIngredient":["2 leeks","1 onion"]}`
	if !one(t, "a.json", data).Favourite || one(t, "a.html", script(data)).Favourite {
		t.Error("want a favourite from the export, and none from the page")
	}
}

func TestAStepScalesAFoodThatItNamesMoreBriefly(t *testing.T) {
	r := one(t, "a.md", "Serves 4\n\n## Ingredients\n- 2 (14 oz) cans diced tomatoes\n- 3 red onions\n\n## Steps\n1. Add 2 cans tomatoes.\n2. Add 3 onions.\n3. Cut each onion into 3 pieces.\n")
	want := "Add 4 cans tomatoes. Add 6 onions. Cut each onion into 3 pieces."
	if doubled, _ := r.For(8, kaopu.English); strings.Join(doubled.Steps, " ") != want {
		t.Errorf("the steps read %q", doubled.Steps)
	}
}
