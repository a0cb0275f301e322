package kitchen_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/fetch"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/household"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

const (
	cheesyPasta = "# Cheesy pasta\n\nServes 2\n\n## Ingredients\n- 200 g pasta\n- 1/2 batch [cheese sauce](cheese-sauce.md)\n\n## Steps\n1. Boil, and stir in the sauce.\n"
	cheeseSauce = "# Cheese sauce\n\nServes 4\n\n## Ingredients\n- 400 g cheddar\n- 500 ml milk\n\n## Steps\n1. Melt.\n"
)

func (m *member) recipe(name string) recipes.Recipe {
	m.Helper()
	return call[recipes.Recipe](m, "showRecipe", `{"recipe":%q}`, name)
}

func smallPicture() string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 40, 30)))
	return data.String()
}

func dataURL(content string) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(content))
}

func TestASubRecipeIsBoughtAndDeductedScaledOnce(t *testing.T) {
	m := newHome(t)
	m.load("recipes", "cheesy-pasta.md", cheesyPasta, "cheese-sauce.md", cheeseSauce)
	m.save("2027-03-02", "Cheesy pasta")
	m.contains(m.shopping(), "200 g cheddar", "250 ml milk")
	m.submit("saveMeal", `{"date":"2027-03-02","servings":6,"dishes":["Cheesy pasta"]}`)
	m.contains(m.shopping(), "600 g cheddar")
	m.stock("cheddar,1000,g,")
	m.submit("markCooked", `{"date":"2027-03-02"}`)
	m.equal("pantry", m.pantry(), "400 g cheddar")
}

func TestAnEditReachesTheMealsNotYetCooked(t *testing.T) {
	m := newHome(t)
	m.load("recipes", "cheesy-pasta.md", cheesyPasta, "cheese-sauce.md", cheeseSauce)
	m.save("2027-03-01", "Cheesy pasta")
	m.submit("markCooked", `{"date":"2027-03-01"}`)
	m.save("2027-03-02", "Cheesy pasta")
	waiting := m.draft("pasta on Wednesday", "planMeal", `{"date":"2027-03-03","want":["Cheesy pasta"],"dishCount":1}`)

	m.submit("saveRecipe", `{"recipe":"Cheese sauce","ingredients":["600 g cheddar"]}`)
	m.contains(m.shopping(), "300 g cheddar")
	m.lacks(m.shopping(), "milk")
	_, err := m.app.Confirm(m.ctx, waiting.ID, waiting.Hash)
	m.equal("a draft from before the edit", kaopu.CodeOf(err), kaopu.Stale)

	m.submit("editRecipe", `{"id":%q,"title":"Mac","servings":"1","ingredients":"100 g pasta\n1/4 batch [[Cheese sauce]]"}`, m.recipe("Cheesy pasta").ID)
	m.equal("week", m.week(), "1×2 Cheesy pasta | 2×2 Mac")
	m.contains(m.shopping(), "300 g cheddar", "200 g pasta")

	m.addDish("Quokka stew", "1 onion")
	m.save("2027-03-04", "Quokka stew")
	_, err = m.upload(kaopu.ImportReplace, "recipes", "quokka-stew.md", recipeText("Quokka stew", "Cook it all.", "3 leeks"))
	m.must(err)
	m.contains(m.shopping(), "3 leeks")
}

func TestAnEditOfWhatWasNotShownIsRefused(t *testing.T) {
	m := newHome(t)
	m.addDish("Quokka stew", "1 onion")
	id := m.recipe("Quokka stew").ID
	waiting := m.draft("it serves six", "saveRecipe", `{"recipe":"Quokka stew","servings":6}`)
	m.submit("saveRecipe", `{"recipe":%q,"minutes":90}`, id)
	_, err := m.app.Confirm(m.ctx, waiting.ID, waiting.Hash)
	m.equal("draft", kaopu.CodeOf(err), kaopu.Stale)
	for input, want := range map[string]any{
		`"version":"old","title":"A","ingredients":"1 egg"`: kaopu.Stale, `"title":" ","ingredients":"1 egg"`: kaopu.Invalid, `"title":"A","ingredients":""`: kaopu.Invalid,
		`"title":"A","ingredients":"1 egg","servings":"many"`: kaopu.Invalid, `"title":"A","ingredients":"11/2 cups rice"`: kaopu.Invalid,
		`"title":"A","ingredients":"1 egg","picture":"` + dataURL(`<svg onload="x()"/>`) + `"`: kaopu.Invalid,
	} {
		m.equal(input, m.refused("editRecipe", `{"id":%q,%s}`, id, input), want)
	}
}

func TestImportingAgainKeepsAnEditAndAMark(t *testing.T) {
	m := newHome(t)
	m.addDish("Quokka stew", "1 onion")
	m.submit("saveRecipe", `{"recipe":"Quokka stew","servings":6,"mark":"favourite"}`)
	id := m.recipe("Quokka stew").ID
	m.addDish("Quokka stew", "1 onion")
	m.addDish("Quokka stew", "2 onions")
	m.equal("the edited one", []any{m.recipe(id).Servings, m.recipe(id).Favourite}, "[6 true]")
	m.equal("both", strings.Count(titles(dishesOf(call[recipes.Hits](m, "searchRecipes", `{"query":"Quokka"}`))), "Quokka"), 2)
}

func dishesOf(found recipes.Hits) (dishes []recipes.Dish) {
	for _, hit := range found.Hits {
		dishes = append(dishes, hit.Dish)
	}
	return dishes
}

func TestADeletedRecipeDoesNotBreakItsMeal(t *testing.T) {
	m := newHome(t)
	m.addDish("Quokka stew", "2 leeks")
	m.save("2027-03-02", "Quokka stew")
	id := m.recipe("Quokka stew").ID
	m.submit("removeRecipe", `{"id":%q}`, id)
	m.lacks(titles(dishesOf(call[recipes.Hits](m, "searchRecipes", `{"query":"Quokka"}`))), "Quokka")
	m.change(`{"op":"edit","date":"2027-03-02","servings":4}`)
	m.equal("week and list", []string{m.week(), m.shopping()}, "[2×4 Quokka stew 4 leeks]")
	m.contains(m.serve(kaopu.English).Get("/kitchen/recipes/"+id), "2 leeks", "was deleted")
	m.addDish("Quokka stew", "2 leeks")
	m.equal("imported again", m.recipe("Quokka stew").ID, id)
}

func TestAStarterCanBeMarkedEditedAndRestored(t *testing.T) {
	m := newHome(t)
	const id = "starter-egg-fried-rice"
	before := m.recipe(id).Markdown
	m.submit("saveRecipe", `{"recipe":%q,"mark":"never"}`, id)
	m.equal("marks", m.recipe(id).Marks, "{false true}")
	m.submit("saveRecipe", `{"recipe":%q,"ingredients":["300 g rice","5 eggs"]}`, id)
	m.contains(m.recipe(id).Markdown, "5")
	m.equal("another household", m.with(func(c *kaopu.Caller) { c.Tenant = "next-door" }).recipe(id).Markdown, before)
	m.submit("removeRecipe", `{"id":%q}`, id)
	m.equal("restored", m.recipe(id).Markdown, before)
}

func TestADictatedRecipeBecomesADraft(t *testing.T) {
	m := newHome(t)
	d := m.draft("gran's soup for four is two leeks and 500 g of potatoes, boiled", "saveRecipe",
		`{"title":"Gran's soup","servings":4,"ingredients":["2 leeks","500 g potatoes"],"steps":["Boil."]}`)
	m.contains(d.Summary, "Gran's soup", "Serves 4", "500 g potatoes", "Boil.")
	m.equal("before confirming", len(call[recipes.Hits](m, "searchRecipes", `{"query":"Gran's"}`).Hits), 0)
	m.confirm(d)
	m.save("2027-03-02", "Gran's soup")
	m.contains(m.shopping(), "1 leek", "250 g potatoes")
}

func TestARecipeDraftMarksTheReadersAllergen(t *testing.T) {
	m := newHome(t)
	m.say("I'm allergic to peanuts")
	m.contains(m.draft("save this one", "saveRecipe", `{"title":"Satay","ingredients":["100 g peanuts"],"steps":["Grind."]}`).Summary, "⚠")
}

func TestOfflineAPastedRecipeOrAMarkBecomesADraft(t *testing.T) {
	m := open(t, nil)
	m.confirm(m.say("Gran's soup\nServes 4\nIngredients:\n2 leeks\n500 g potatoes\nSteps:\nBoil.").Drafts[0])
	for _, c := range [][2]string{
		{"Mark Gran's soup as a favourite", "{true false}"}, {"never make gran's soup again!", "{false true}"}, {"取消收藏Gran's soup", "{false false}"},
	} {
		m.confirm(m.anew().say(c[0]).Drafts[0])
		m.equal(c[0], m.recipe("Gran's soup").Marks, c[1])
	}
}

func TestAnExportImportsAgainWhole(t *testing.T) {
	m := newHome(t)
	m.load("recipes", "cheesy-pasta.md", cheesyPasta, "cheese-sauce.md", cheeseSauce, "cheese-sauce.png", smallPicture())
	m.submit("saveRecipe", `{"recipe":"Cheesy pasta","mark":"favourite"}`)
	file, archive := call[exports.File](m, "exportRecipes", `{}`).Content, m.serve(kaopu.English).Get("/kitchen/recipes.zip")
	m.contains(file, `"@type":"Recipe"`, `"recipeIngredient":["400 g cheddar","500 ml milk"]`)
	m.equal("into the same household", m.load("recipes", "recipes.json", file).Unchanged, 2)

	other := newHome(t)
	other.load("recipes", "recipes.zip", archive)
	other.equal("through the zip", call[exports.File](other, "exportRecipes", `{}`).Content, file)
	other.equal("picture", other.serve(kaopu.English).Get("/kitchen/pictures/"+other.recipe("Cheese sauce").ID+"/x") == smallPicture(), true)

	third := newHome(t)
	third.load("recipes", "recipes.json", file)
	third.save("2027-03-02", "Cheesy pasta")
	third.contains(third.shopping(), "200 g cheddar")

	changed := newHome(t)
	changed.load("recipes", "recipes.json", strings.Replace(file, `["400 g cheddar"`, `["450 g cheddar"`, 1))
	changed.contains(changed.recipe("Cheese sauce").Markdown, "450 g cheddar")
}

// withSite opens a kitchen whose fetches go to a recipe site on loopback, and nowhere else.
func withSite(t *testing.T, model kaopu.Model) (m *member, address string) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stew.png" {
			_, _ = io.WriteString(w, smallPicture())
			return
		}
		_, _ = io.WriteString(w, `<script type="application/ld+json">{"@type":"Recipe","name":"Quokka stew","image":"/stew.png","recipeYield":"4",
			"recipeIngredient":["2 leeks","1 onion"],"recipeInstructions":"Stew."}</script>`)
	}))
	t.Cleanup(site.Close)
	m = &member{TB: t, app: kaoputest.Open(t, kaoputest.Config(t, model)), ctx: kaoputest.Context(t)}
	library, err := knowledge.Open(m.ctx, m.app, nil)
	m.must(err)
	home, err := household.New(m.app, library)
	m.must(err)
	home.Recipes.Fetch = func(_ context.Context, address string, _ int64) (fetch.Page, error) {
		if !strings.HasPrefix(address, site.URL+"/") {
			return fetch.Page{}, fetch.ErrNotPublic
		}
		response, err := site.Client().Get(address)
		if err != nil {
			return fetch.Page{}, err
		}
		defer response.Body.Close()
		content, err := io.ReadAll(response.Body)
		return fetch.Page{URL: response.Request.URL, Content: content}, err
	}
	_, err = kitchen.InstallOn(m.ctx, home)
	m.must(err)
	return m, site.URL + "/stew"
}

func TestARecipeImportsFromItsAddress(t *testing.T) {
	for _, message := range []string{"%s", "Please add this recipe: %s.", "帮我导入这个菜谱 %s，谢谢"} {
		m, address := withSite(t, nil)
		result := m.say(fmt.Sprintf(message, address))
		m.contains(result.Text, "Quokka stew", "2 leeks")
		m.confirm(result.Drafts[0])
		m.contains(m.serve(kaopu.English).Get("/kitchen/recipes/"+m.recipe("Quokka stew").ID), "kitchen-picture", address)
		report, err := m.app.Import(m.ctx, "recipes", kaopu.Import{URL: address + "?utm_source=x"})
		m.equal("again", []any{report.Unchanged, err}, "[1 <nil>]")
		m.equal("drafts after a refusal", len(m.anew().say("don't import "+address).Drafts), 0)
	}
}

func TestAModelFetchesOnlyWhatTheUserGave(t *testing.T) {
	script, model := &scripted{}, kaoputest.Script()
	model.Otherwise = script.reply
	m, address := withSite(t, model)
	m.model = script
	m.equal("drafts", len(m.say("save "+address, kaoputest.Use("saveRecipe", fmt.Sprintf(`{"url":%q}`, address+"?allergy=peanut"))).Drafts), 0)
	m.contains(m.draft("save "+address, "saveRecipe", `{"url":%q}`, address).Summary, "Quokka stew")
}

func TestAnAddressOnThisMachineIsRefused(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer site.Close()
	m := newHome(t)
	_, err := m.app.Import(m.ctx, "recipes", kaopu.Import{URL: site.URL})
	m.contains(asError(m, err).Message, "public")
	_, err = m.app.Import(m.ctx, "pantry", kaopu.Import{URL: site.URL})
	m.contains(asError(m, err).Message, "not from a URL")
}

func TestARecipeIsWrittenEditedAndImportedOnAPhone(t *testing.T) {
	m, address := withSite(t, nil)
	picture := filepath.Join(t.TempDir(), "soup.png")
	m.must(os.WriteFile(picture, []byte(smallPicture()), 0o600))
	b := m.serve(kaopu.English).Browser(t)
	b.Phone()
	b.Go("/kitchen/recipes")
	b.Click("#write")
	b.Fill("[name=title]", "Gran's soup")
	b.Fill("[name=ingredients]", "2 leeks\n500 g potatoes")
	b.Fill("[name=steps]", "Boil.\nBlend.")
	b.Upload(".kitchen-choose-picture [type=file]", picture)
	b.WaitTrue(`document.querySelector("[name=picture]").value !== ""`)
	b.Shots("recipe-form")
	b.Click("#save")
	b.WaitTrue(`document.querySelector(".kitchen-picture")?.naturalWidth === 40`)
	b.Click("#edit")
	b.Fill("#recipe-form [name=servings]", "4")
	b.Click("#save")
	b.WaitCount(".stepper", 1)
	b.Click("#favourite")
	b.WaitCount("#favourite[aria-pressed=true]", 1)
	b.Shots("recipe")
	b.Go("/kitchen/recipes?only=favourite")
	b.WaitCount("#dishes > a .kitchen-thumb", 1)
	b.Shots("recipes-favourites")
	b.Click("[data-open='#import']")
	b.Fill("#from-web [name=url]", address)
	b.Shots("recipes-import")
	b.Click("#from-web button")
	b.WaitText("#sheet .prose", "Quokka stew")
	b.Shots("recipes-draft")
}
