package recipe_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/internal/need"
)

func script(data string) string { return `<script type="application/ld+json">` + data + `</script>` }

func TestAPageGivesItsRecipeHoweverItIsMarkedUp(t *testing.T) {
	const want = "Omelette for 2 in 0: eggs 3 piece, butter 1 tbsp, salt; 1 steps"
	const head, list = `{"@type":"Recipe","name":"Omelette","recipeYield":"2","recipeInstructions":"Fry the eggs.",`, `"recipeIngredient":["3 eggs","1 tbsp butter","salt"]}`
	const items = `<li>3 eggs<li>1 tbsp butter<li>salt</ul>`
	for name, page := range map[string]string{
		"escaped":       script(strings.ReplaceAll(head+list, `"`, "&quot;")),
		"comments":      script("//<![CDATA[\n/* it */" + head + "// the list\n" + list + ";\n//]]>"),
		"commas":        script(head + `,"description":"Use a 9" pan, it\'s best", "image": ,` + strings.Replace(list, "]", ",],", 1)),
		"two values":    script(`{"@type":"WebSite"}` + head + list),
		"nested":        script(`{"@type":"Article","about":{"hasPart":[` + head + list + `]}}`),
		"twice":         script(head+list) + script(head+list),
		"commas in one": script(head + `"recipeIngredient":"3 eggs, beaten, 1 tbsp butter, salt"}`),
		"lines in one":  script(head + "\"recipeIngredient\":\"3 eggs\n1 tbsp butter\nsalt\"}"),
		"run on":        script(head + `"recipeIngredient":["3 eggs 1 tbsp butter; salt"]}`),
		"empty list":    script(head+`"recipeIngredient":[""]}`) + `<h2>Ingredients</h2><ul>` + items,
		"shown yield":   script(strings.Replace(head, `"2"`, `null`, 1)+list) + `<dl><dt>Serves<dd>2</dl>`,
		"microdata": `<div itemscope itemtype="https://schema.org/Recipe"><p itemprop="author" itemscope><b itemprop="name">Ann</b></p><h1 itemprop="name">Omelette</h1>
			<meta itemprop="recipeYield" content="2"><ul><li>3 <a itemprop="ingredients">eggs</a><li itemprop="recipeIngredient">1 tbsp butter<li itemprop="recipeIngredient">salt</ul>
			<p itemprop="recipeInstructions">Fry the eggs.</div>`,
		"heading": `<title>Omelette | Ann</title><nav><a>Ingredients</a><ul><li><a>Beef</a><li><a>Pork</a></ul></nav><p>Serves 2<h2>Ingredients</h2><ul>` + items +
			`<h2>Method</h2><p>Fry the eggs.<h2>Comments</h2><p>I added 2 onions.`,
		"boxes": `<h1>Omelette</h1><div><b>2</b><i>servings</i></div><b>You will need:</b><div><div>3</div><div>eggs</div></div>
			<div><span>1</span><span>tbsp</span><span>butter</span></div><div>salt</div><b>Directions</b><br>Fry the eggs.`,
		"two systems": `<h1>Omelette</h1>Yield: 2<ul class="ingredients">` + items + `<ul class="ingredients"><li>3 eggs<li>14 g butter<li>salt</ul><ol class="steps"><li>Fry the eggs.</ol>`,
		"a script's data": `<script type="application/json">{"props":{"title":"Omelette","servings":2,"steps":["Fry the eggs."],
			"ingredients":[{"quantity":3,"name":"eggs"},{"amount":1,"unit":"tbsp","name":"butter"},"salt"]}}</script>`,
		"a control": script(strings.Replace(head, `"2"`, `""`, 1)+list) + `Servings: <select><option value="1">1<option selected value="2">2</select>`,
		"latin-1":   `<meta charset="iso-8859-1">` + "<p>caf\xe9" + script(head+list),
	} {
		recipes, problems := walk(t, "/box", ".", map[string]string{"a.html": page})
		if len(recipes) != 1 || summary(recipes[0]) != want {
			t.Errorf("%s: got %v %v", name, summaries(recipes), problems)
		}
	}
}

func summaries(recipes []recipe.Recipe) (all []string) {
	for _, r := range recipes {
		all = append(all, summary(r))
	}
	return all
}

func TestAPageAboutFoodIsNoRecipe(t *testing.T) {
	page := `<h1>Our shop</h1><h2>Ingredients</h2><p>We buy only the best beef and onions from farms that we know and have visited.<ul><li>Open 9 to 5<li>Call us</ul>`
	if recipes, problems := walk(t, "/box", ".", map[string]string{"a.html": page}); len(recipes) > 0 || len(problems) != 1 {
		t.Errorf("got %v", summaries(recipes))
	}
}

func TestAYieldGivesServingsOnlyIfItCountsHelpings(t *testing.T) {
	for yield, want := range map[string]int{
		`["6","6 slices"]`: 6, `"6 serves"`: 6, `"4 as a main, 8 as a side"`: 4, `"Serves: 4"`: 4, `"Servings 4-6"`: 4, `"4 Serving(s)"`: 4, `4.0`: 4, `"for two"`: 2,
		`"6 generous portions"`: 6, `"One 9-inch pie; 8 servings"`: 8, `["8","1 pie"]`: 8, `"Makes 4 burgers"`: 4, `{"@type":"QuantitativeValue","value":3}`: 3,
		`"2 adults + 2 kids"`: 4, `"Feeds a family of 4"`: 4, `"2 dinner servings"`: 2, `"4 x 250g portions"`: 4, `"16 squares"`: 16, `"9-inch pie"`: 0, `"1 (9x13) pan"`: 0,
		`"1 9-inch pie"`: 0, `["1","1 loaf"]`: 0, `["2","2 cups"]`: 0, `"12 cookies"`: 0, `["24","24 meatballs"]`: 0, `"0"`: 0, `1`: 0, `"1 serving"`: 1,
	} {
		if r := one(t, "a.json", `{"@type":"Recipe","name":"Beef","recipeIngredient":["1 lb beef"],"recipeYield":`+yield+`}`); r.Servings != want {
			t.Errorf("%s serves %d, want %d", yield, r.Servings, want)
		}
	}
}

func TestCaloriesAreThoseOfOneServing(t *testing.T) {
	for calories, want := range map[string]int{`"528.3 calories"`: 528, `"1,050 kcal"`: 1050, `"2092 kJ"`: 500, `"2092 kJ / 499 kcal"`: 499, `310`: 310, `"90 kcal per 100 g"`: 0, `"16 g"`: 0} {
		if r := one(t, "a.json", `{"@type":"Recipe","recipeIngredient":["1 lb beef"],"nutrition":{"calories":`+calories+`}}`); r.Calories != want {
			t.Errorf("%s gives %d, want %d", calories, r.Calories, want)
		}
	}
	for _, line := range []string{"Calories: 300", "预估卡路里：600 大卡"} {
		if r := one(t, "a.md", strings.Replace(omelette, "\n\n", "\n\n"+line+"\n\n", 1)); r.Calories != 300 {
			t.Errorf("%s gives %d", line, r.Calories)
		}
	}
}

// zipOf packs files, given as name, content, name, content.
func zipOf(files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for file := range slices.Chunk(files, 2) {
		w, _ := archive.Create(file[0])
		_, _ = w.Write([]byte(file[1]))
	}
	_ = archive.Close()
	return data.String()
}

func gzipOf(content string) string {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return data.String()
}

func TestOtherAppsExportsReadAlike(t *testing.T) {
	const want = "Omelette for 2 in 15: eggs 3 piece, butter 1.5 tbsp, salt; 1 steps [quick] true"
	for name, content := range map[string]string{
		"a.paprikarecipes": zipOf("Omelette.paprikarecipe", gzipOf(`{"name":"Omelette","servings":"2","prep_time":"5 min","cook_time":"10 mins","on_favorites":1,
			"ingredients":"3 eggs\n1 1/2 tbsp butter\n\nsalt","directions":"Fry.","categories":["Quick"]}`)),
		"mealie.zip": zipOf("recipes/omelette/omelette.json", `{"name":"Omelette","recipe_servings":2,"recipe_yield_quantity":0,"total_time":"15 minutes","tags":[{"name":"Quick"},{"name":"Favorites"}],
			"recipe_ingredient":[{"quantity":3,"unit":null,"food":{"name":"eggs","description":"x"},"note":""},{"quantity":1.5,"unit":{"name":"tablespoon"},"food":{"name":"butter"},"note":"soft"},
			{"quantity":1,"food":null,"note":"salt"}],"recipe_instructions":[{"title":"","text":"Fry."}]}`),
		"tandoor.zip": zipOf("1.zip", zipOf("recipe.json", `{"name":"Omelette","servings":2,"working_time":5,"waiting_time":10,"keywords":[{"name":"quick"},{"name":"favourite"}],
			"steps":[{"instruction":"Fry.","ingredients":[{"is_header":true,"note":"Base","food":null},{"food":{"name":"eggs"},"amount":3.0},
			{"food":{"name":"butter"},"unit":{"name":"tbsp"},"amount":"1.5"},{"food":{"name":"salt"},"amount":1,"no_amount":true}]}]}`)),
	} {
		r := one(t, name, content)
		if got := fmt.Sprint(summary(r), " ", r.Tags[:1], " ", r.Favourite); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestRealExportsImportWithTheirPictures(t *testing.T) {
	for name, want := range map[string][2]int{"paprika.zip": {5, 5}, "mealie.zip": {3, 3}, "tandoor.zip": {1, 1}, "nextcloud.zip": {3, 2}} {
		recipes, problems := walkCorpus(t, "exports", name)
		pictures := 0
		for _, r := range recipes {
			if t.Log(summary(r), r.Tags, r.Course, r.Calories); r.Picture != "" {
				pictures++
			}
			if len(r.Steps) == 0 || len(r.Ingredients) < 4 {
				t.Errorf("%s: %s", name, summary(r))
			}
		}
		if [2]int{len(recipes), pictures} != want || len(problems) > 0 {
			t.Errorf("%s: %d recipes, %d pictures and %v", name, len(recipes), pictures, problems)
		}
	}
}

func TestAnArchiveThatUnpacksToTooMuchIsRefusedAndTheRestImport(t *testing.T) {
	zeros := strings.Repeat("0", 15<<20)
	for name, content := range map[string]string{
		"wide.zip": zipOf("a.md", zeros, "b.md", zeros), "deep.zip": zipOf("a.zip", zipOf("b.zip", zipOf("a.md", omelette))), "a.paprikarecipe": gzipOf(zeros), "cut.zip": zipOf("a.md", omelette)[:60],
	} {
		recipes, problems := walk(t, "/box", ".", map[string]string{name: content, "good.zip": zipOf("../../a.md", omelette, "__MACOSX/._a.md", "x")})
		if len(recipes) != 1 || len(problems) != 1 || !strings.Contains(problems[0].Cause, "archive") && !strings.Contains(problems[0].Cause, "zip") {
			t.Errorf("%s: %d recipes and %v", name, len(recipes), problems)
		}
	}
}

func TestEveryPublicRecipeSurvivesAnExportAndAnEdit(t *testing.T) {
	var all []recipe.Recipe
	for _, folder := range []string{"howtocook/dishes", "based-cooking/recipes", "pages", "exports"} {
		recipes, _ := walkCorpus(t, folder, ".")
		all = append(all, recipes...)
	}
	exported, ok := recipe.ExportJSON(all)
	again, problems := walk(t, "/box", ".", map[string]string{"recipes.json": exported})
	if !ok || len(again) != len(all) || len(problems) > 0 {
		t.Fatalf("%d of %d recipes came back, with %v", len(again), len(all), problems)
	}
	for i, r := range all {
		if again[i].Hash() != r.Hash() {
			t.Errorf("%s changed in an export", r.Source)
		}
		form := r.Form()
		form.Ingredients = "1 egg\n" + form.Ingredients
		edited, err := r.Edit(form, kaopu.English)
		if edited.Ingredients = edited.Ingredients[1:]; err != nil || summary(edited) != summary(r) {
			t.Errorf("%s changed in an edit: %v\n%s\n%s", r.Source, err, summary(r), summary(edited))
		}
	}
}

// BenchmarkPagesWithJSONLD reads the saved pages as most sites serve theirs, with a complete recipe in JSON-LD.
func BenchmarkPagesWithJSONLD(b *testing.B) {
	names, _ := filepath.Glob(filepath.Join(need.Corpus(b), "recipes", "pages", "*.html"))
	files := map[string]string{}
	for _, name := range names {
		page, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		recipes, _ := walkCorpus(b, "pages", filepath.Base(name))
		recipes[0].Servings = 4
		data, _ := recipe.ExportJSON(recipes)
		files[filepath.Base(name)] = strings.ReplaceAll(string(page), "ld+json", "text") + script(data[:strings.Index(data, `,"kaopu"`)]+"}]")
	}
	for b.Loop() {
		walk(b, "/box", ".", files)
	}
}
