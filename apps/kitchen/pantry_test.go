package kitchen_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
)

func TestSentencesChangeThePantryThroughDrafts(t *testing.T) {
	m := newHome(t, nil)
	for _, step := range [][2]string{
		{"买了6个鸡蛋和一斤五花肉", "鸡蛋 6 个; 五花肉 1 斤"},
		{"又买了4个鸡蛋", "鸡蛋 10 个; 五花肉 1 斤"},
		{"用了100克五花肉", "鸡蛋 10 个; 五花肉 0.8 斤"},
		{"鸡蛋还剩3个", "鸡蛋 3 个; 五花肉 0.8 斤"},
		{"家里没有鸡蛋了", "五花肉 0.8 斤"},
	} {
		before := m.pantry()
		draft := m.draft(step[0], "updatePantry")
		m.equal("before confirming", m.pantry(), before)
		m.confirm(draft)
		m.equal(step[0], m.pantry(), step[1])
	}
}

func TestEachFoodGetsItsOwnDateAndPlace(t *testing.T) {
	m := newHome(t, nil)
	m.contains(m.say("买了两盒牛奶，周五过期，还有3个西红柿放冰箱").Text, "牛奶 2 盒（2027-03-05 到期）", "西红柿 3 个（冰箱）")
}

func TestExpiredFoodIsListedAndDiscarded(t *testing.T) {
	m := newHome(t, nil)
	m.stock("豆腐,1,盒,2027-02-28", "牛奶,1,盒,2027-03-02", "大米,2,kg,2028-01-01")
	soon := m.say("什么快过期了").Text
	m.contains(soon, "豆腐", "牛奶")
	m.lacks(soon, "大米")
	m.confirm(m.draft("扔掉过期的", "updatePantry"))
	m.equal("pantry", m.pantry(), "牛奶 1 盒; 大米 2 千克")
}

func TestAmountsThatCannotBeComparedAreToBeChecked(t *testing.T) {
	m := newHome(t, nil)
	m.stock("tofu,1,box,")
	m.addDish("Plain bake", "300 g tofu", "1 tsp salt", "200 ml water", "1 tbsp oil")
	m.save("2027-03-02", "Plain bake")
	items := call[kitchen.ShoppingList](m, "shoppingList", `{}`).Items
	m.equal("list", []any{texts(items), items[0].Check}, "[300 g tofu true]")
}

func TestSavingReservesCancellingFreesAndCookingDeductsOnce(t *testing.T) {
	m := newHome(t, nil)
	m.stock("eggs,4,,")
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-01", "Plain bake")
	m.save("2027-03-02", "Plain bake")
	m.equal("shopping", m.shopping(), "2 eggs")
	m.confirm(m.draft("move tomorrow's dinner to Friday", "moveMeal"))
	m.confirm(m.draft("cancel Friday's dinner", "cancelMeal"))
	m.equal("after cancelling", []string{m.shopping(), m.pantry()}, []string{"", "4 eggs"})

	first, second := m.draft("做好了", "markCooked"), m.anew().draft("做好了", "markCooked")
	m.confirm(first)
	_, err := m.app.Confirm(m.ctx, second.ID, second.Hash)
	m.equal("second draft", kaopu.CodeOf(err), kaopu.Stale)
	m.equal("drafts on saying it again", len(m.say("做好了").Drafts), 0)
	m.equal("pantry", m.pantry(), "1 egg")
}

func TestATakenSlotIsReplacedOnlyIfTheDraftSaysSo(t *testing.T) {
	m := newHome(t, nil)
	m.save("2027-03-02", "Mapo tofu")
	m.equal("drafts for a question", len(m.say("what's for dinner tomorrow?").Drafts), 0)
	draft := m.draft("dinner for three tomorrow", "saveMeal")
	m.contains(draft.Summary, "**replaces**", "Mapo tofu")
	m.confirm(draft)
	m.equal("meals", len(m.meals()), 1)
}

func TestShoppingIsAddedTickedAndPutAway(t *testing.T) {
	m := newHome(t, nil)
	m.addDish("Plain bake", "3 eggs", "2 tomatoes")
	m.save("2027-03-02", "Plain bake")
	m.confirm(m.draft("add 2 lemons to the shopping list", "addShopping"))
	m.equal("list", m.shopping(), "3 eggs; 2 tomatoes; 2 lemons")

	m.submit("tickShopping", `{"foods":["lemon"]}`)
	m.contains(m.say("shopping list").Text, "Ticked off: lemons")
	m.equal("tomorrow's list", m.at("2027-03-02T04:00:00Z", "Asia/Shanghai").shopping(), "3 eggs; 2 tomatoes")

	m.confirm(m.draft("I bought eggs", "tickShopping"))
	m.equal("pantry", m.pantry(), "3 eggs")
	m.confirm(m.draft("I bought everything", "tickShopping"))
	m.equal("in the end", []string{m.shopping(), m.pantry()}, []string{"", "3 eggs; 2 tomatoes; 2 lemons"})
}

func TestCookNowOffersWhatThePantryCanMake(t *testing.T) {
	m := newHome(t, nil)
	m.stock("鸡蛋,6,个,", "西红柿,3,个,")
	m.contains(m.say("现在能做什么？").Text, "番茄炒蛋（约 15 分钟，材料齐全）")
	m.contains(m.say("I have broccoli, what can I make?").Text, "Garlic broccoli")
}

func TestImportingAPantryAgainUpdatesIt(t *testing.T) {
	m := newHome(t, nil)
	m.stock("鸡蛋,6,个,", "rice,1/3,kg,")
	report := m.stock("鸡蛋,8,个,", "rice,1/3,kg,")
	m.equal("report", []int{report.Added, report.Updated, report.Unchanged}, []int{0, 1, 1})
	m.equal("amounts", join(call[kitchen.Pantry](m, "readPantry", `{}`).Items, func(i kitchen.PantryItem) string { return *i.Amount }), "1/3; 8")
}

func TestControlCharactersAreNoPartOfAName(t *testing.T) {
	m := newHome(t, nil)
	m.stock("\x1b[32m鸡蛋\x1b[0m,6,个,", "大米\x00,2,kg,")
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"鸡蛋\u0000","amount":"1"}]}`)
	m.equal("pantry", m.pantry(), "鸡蛋 7 个; 大米 2 千克")
}

func TestExportedCellsAreNeverFormulas(t *testing.T) {
	m := newHome(t, nil)
	m.stock("=cmd(),1,,")
	m.addDish("=SUM bake", "2 @quandongs")
	m.save("2027-03-02", "=SUM bake")
	for table, cell := range map[string]string{"pantry": "'=cmd", "meals": "'=SUM", "shopping": "quandong"} {
		content := call[kitchen.File](m, "exportKitchenTable", `{"table":%q}`, table).Content
		m.contains(content, cell)
		m.lacks(content, "\n=", ",=", "\n@")
	}
}

func TestNamesakeRecipesNeverOverwriteEachOtherSilently(t *testing.T) {
	m := newHome(t, nil)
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
	hits := call[kitchen.RecipeHits](m, "searchRecipes", `{"query":"Quokka stew","topK":20}`).Hits
	m.equal("recipes", strings.Count(join(hits, func(h kitchen.RecipeHit) string { return h.Title }), "Quokka"), 4)
}

func TestCookingQuestionsCiteNotesWithTheirConditions(t *testing.T) {
	m := newHome(t, nil)
	const rule = "剩饭放凉后一小时内冷藏，可以保存两天；冷冻则可以保存一个月。"
	m.load("notes", "剩饭.md", "# 剩饭的保存\n\n"+rule+"\n",
		"旧.md", "---\nvalid_until: 2020-01-01\n---\n# 剩饭的保存\n\n剩饭可以保存十天。\n")
	result := m.say("剩饭可以保存几天？")
	m.equal("citations", join(result.Citations, func(c kaopu.Citation) string { return c.Source }), "剩饭.md")
	m.contains(result.Text, rule)
	m.equal("gap", m.say("怎么给铸铁锅开锅？").Gap, kaopu.GapNotCovered)
}
