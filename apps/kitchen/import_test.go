package kitchen_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/notes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
)

func TestImportingAPantryAgainUpdatesIt(t *testing.T) {
	m := newHome(t)
	m.stock("鸡蛋,6,个,", "rice,1/3,kg,")
	report := m.stock("鸡蛋,8,个,", "rice,1/3,kg,")
	m.equal("report", []int{report.Added, report.Updated, report.Unchanged}, []int{0, 1, 1})
	m.equal("amounts", join(call[pantry.Contents](m, "readPantry", `{}`).Items, func(i pantry.Item) string { return *i.Amount }), "1/3; 8")
}

func TestImportingAPantryAgainKeepsWhatTheSheetDoesNotSay(t *testing.T) {
	m := newHome(t)
	m.stock("egg,6,,2099-01-05", "milk,1,l,2099-01-07", "milk,2,l,2099-01-09", "rice,2,kg,2099-02-01")
	m.load("pantry", "pantry.csv", "food,amount,unit\negg,8,\nmilk,,\nrice,,\n")
	m.equal("lots", join(call[pantry.Contents](m, "readPantry", `{}`).Items, func(i pantry.Item) string { return fmt.Sprint(i.Text, " ", *i.Expires) }),
		"1 L milk 2099-01-07; 2 L milk 2099-01-09; 2 kg rice 2099-02-01; 8 eggs 2099-01-05")
}

func TestANumberWithNoUnitDoesNotTurnAWeightIntoACount(t *testing.T) {
	m := newHome(t)
	m.stock("rice,10,kg,", "eggs,6,,", "potatoes,2,kg,")
	report := m.stock("rice,8,,", "eggs,4,,", "potatoes,3,pieces,")
	m.equal("updated, removed and reported", []int{report.Updated, report.Removed, len(report.Problems)}, []int{2, 0, 1})
	m.equal("the rice is as it was", m.stock("rice,10,kg,").Unchanged, 1)
}

func TestNamesakeRecipesNeverOverwriteEachOtherSilently(t *testing.T) {
	m := newHome(t)
	load := func(origin, step string, ingredients ...string) kaopu.ImportReport {
		files := fstest.MapFS{"stew.md": {Data: []byte(recipeText("Quokka stew", step, ingredients...))}}
		report, err := m.app.Import(m.ctx, "recipes", kaopu.Import{FS: files, Path: ".", Name: "recipes", Origin: origin})
		m.must(err)
		return report
	}
	for _, c := range []struct {
		what, origin, step, line string
		added, updated           int
		says                     string
	}{
		{"first", "/mum", "Simmer.", "1 onion", 1, 0, ""},
		{"rewritten in place", "/mum", "Stew gently.", "2 onions", 0, 1, ""},
		{"another's recipe", "/dad", "Boil hard.", "3 leeks", 1, 0, "Both versions were kept"},
		{"moved and edited", "/moved", "Stew gently.", "4 onions", 0, 1, "first imported from elsewhere"},
		{"an upload", "upload:stew.md", "Bake.", "1 potato", 1, 0, "Both versions were kept"},
		{"another upload of that name", "upload:stew.md", "Fry.", "1 carrot", 1, 0, "Both versions were kept"},
		{"the same again", "upload:stew.md", "Fry.", "1 carrot", 0, 0, ""},
		{"an edit of it", "upload:stew.md", "Fry.", "2 carrots", 0, 1, ""},
	} {
		report := load(c.origin, c.step, c.line)
		m.equal(c.what, []int{report.Added, report.Updated}, []int{c.added, c.updated})
		m.contains(report.Summary, c.says)
	}
	hits := call[recipes.Hits](m, "searchRecipes", `{"query":"Quokka stew","topK":20}`).Hits
	m.equal("recipes", strings.Count(join(hits, func(h recipes.Hit) string { return h.Title }), "Quokka"), 4)
}

func TestAPantryUploadAsksBeforeItReplacesOrRemoves(t *testing.T) {
	const file = "food,amount,unit,expires\neggs,8,,2027-03-20\n"
	for choice, want := range map[kaopu.ImportChoice]string{
		kaopu.ImportAsk: "6 eggs; 2 eggs", kaopu.ImportReplace: "8 eggs", kaopu.ImportAdd: "6 eggs; 2 eggs; 8 eggs",
	} {
		m := newHome(t)
		m.stock("eggs,6,,2027-03-20", "eggs,2,,2027-03-05")
		report, err := m.upload(choice, "pantry", "pantry.csv", file)
		m.equal(string(choice), []any{m.pantry(), kaopu.CodeOf(err) == kaopu.Conflict}, []any{want, choice == kaopu.ImportAsk})
		if choice == kaopu.ImportReplace {
			m.equal("removed", report.RemovedNames, "[2 eggs]")
		}
	}
}

func TestARefusedRowDeletesNoLot(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,6,,2027-03-20", "eggs,2,,2027-03-05")
	report := m.stock("eggs,5,,2027-03-20", "eggs,2,,2027-13-45")
	m.equal("problems, removed and pantry", []any{len(report.Problems), report.Removed, m.pantry()}, "[1 0 2 eggs; 5 eggs]")
}

func TestARecipeUploadAsksBeforeItReplaces(t *testing.T) {
	for choice, want := range map[kaopu.ImportChoice]string{kaopu.ImportAsk: "[0 0]", kaopu.ImportReplace: "[0 1]", kaopu.ImportKeepBoth: "[1 0]"} {
		m := newHome(t)
		m.load("recipes", "stew.md", recipeText("Quokka stew", "Simmer.", "1 onion"))
		report, err := m.upload(choice, "recipes", "stew.md", recipeText("Quokka stew", "Simmer.", "2 onions"))
		m.equal(string(choice), []any{[]int{report.Added, report.Updated}, kaopu.CodeOf(err) == kaopu.Conflict}, []any{want, choice == kaopu.ImportAsk})
	}
}

func TestANoteCanBeRemoved(t *testing.T) {
	m := newHome(t)
	m.load("notes", "rice.md", "# Rice\n\nCooked rice keeps for one day.\n")
	id := call[notes.Files](m, "listNotes", `{}`).Notes[0].ID
	m.submit("removeNote", `{"id":%q}`, id)
	m.lacks(join(call[notes.Hits](m, "searchNotes", `{"query":"rice"}`).Hits, func(h notes.Hit) string { return h.Source }), "rice.md")
	m.equal("again", m.refused("removeNote", `{"id":%q}`, id), kaopu.Stale)
}
