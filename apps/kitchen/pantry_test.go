package kitchen_test

import (
	"fmt"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pantry"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
)

func TestControlCharactersAreNoPartOfAName(t *testing.T) {
	m := newHome(t)
	m.stock("\x1b[32m鸡蛋\x1b[0m,6,个,", "大米\x00,2,kg,")
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"鸡蛋\u0000","amount":"1"}]}`)
	m.equal("pantry", m.pantry(), "鸡蛋 7 个; 大米 2 千克")
}

func TestExportedCellsAreNeverFormulas(t *testing.T) {
	m := newHome(t)
	m.stock("=cmd(),1,,")
	m.addDish("=SUM bake", "2 @quandongs")
	m.save("2027-03-02", "=SUM bake")
	for table, cell := range map[string]string{"pantry": "'=cmd", "meals": "'=SUM", "shopping": "quandong"} {
		content := call[exports.File](m, "exportKitchenTable", `{"table":%q}`, table).Content
		m.contains(content, cell)
		m.lacks(content, "\n=", ",=", "\n@")
	}
}

func TestCookedRiceTakesLessRawRice(t *testing.T) {
	m := newHome(t)
	m.stock("大米,1000,克,")
	m.addDish("白饭团", "米饭 500 克")
	m.save("2027-03-01", "白饭团")
	m.submit("markCooked", `{}`)
	m.contains(m.pantry(), "大米 800 克")
}

func TestChangesToThePantry(t *testing.T) {
	m := newHome(t)
	for _, step := range [][2]string{
		{`{"op":"add","food":"6个鸡蛋"},{"op":"add","food":"五花肉","amount":"一斤"}`, "鸡蛋 6 个; 五花肉 1 斤"},
		{`{"op":"add","food":"鸡蛋","amount":"4"}`, "鸡蛋 10 个; 五花肉 1 斤"},
		{`{"op":"use","food":"五花肉","amount":"100克"}`, "鸡蛋 10 个; 五花肉 0.8 斤"},
		{`{"op":"use","food":"鸡蛋","fraction":"1/2"}`, "鸡蛋 5 个; 五花肉 0.8 斤"},
		{`{"op":"set","food":"鸡蛋","amount":"3"}`, "鸡蛋 3 个; 五花肉 0.8 斤"},
		{`{"op":"add","food":"鸡蛋","amount":"6"},{"op":"use","food":"鸡蛋","amount":"5"}`, "五花肉 0.8 斤; 鸡蛋 4 个"},
		{`{"op":"use","food":"鸡蛋"}`, "五花肉 0.8 斤"},
	} {
		m.submit("updatePantry", `{"changes":[%s]}`, step[0])
		m.equal(step[0], m.pantry(), step[1])
	}
}

func TestAnExpiryOrAPlaceChangesAlone(t *testing.T) {
	m := newHome(t)
	m.stock("milk,2,l,")
	m.submit("updatePantry", `{"changes":[{"op":"set","food":"milk","expires":"Friday"}]}`)
	m.submit("updatePantry", `{"changes":[{"op":"set","food":"milk","place":"freezer"}]}`)
	m.equal("lot", join(call[pantry.Contents](m, "readPantry", `{}`).Items, func(i pantry.Item) string { return i.Text + " " + i.UseBy() + " " + i.Place }), "2 L milk 2027-03-05 freezer")
}

func TestExpiredFoodIsListedAndDiscarded(t *testing.T) {
	m := newHome(t)
	m.stock("豆腐,1,盒,2027-02-28", "豆腐,2,盒,2027-03-20", "牛奶,1,盒,2027-03-02")
	m.equal("expiring", join(call[pantry.Contents](m, "readPantry", `{"expiring":true}`).Items, func(i pantry.Item) string { return i.Text }), "豆腐 1 盒; 牛奶 1 盒")
	m.submit("updatePantry", `{"changes":[{"op":"expired"}]}`)
	m.equal("pantry", m.pantry(), "豆腐 2 盒; 牛奶 1 盒")
}

func TestKindsOfAFoodAreSeparateStock(t *testing.T) {
	m := newHome(t)
	m.stock("whole milk,1,l,")
	m.equal("removed by another kind", m.stock("skim milk,1,l,").Removed, 0)
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"skim milk","amount":"1 l"}]}`)
	m.equal("which milk", m.refused("updatePantry", `{"changes":[{"op":"use","food":"milk"}]}`), kaopu.Invalid)
	m.submit("updatePantry", `{"changes":[{"op":"use","food":"skim milk"}]}`)
	m.equal("skim milk again", m.refused("updatePantry", `{"changes":[{"op":"use","food":"skim milk"}]}`), kaopu.Invalid)
	m.submit("updatePantry", `{"changes":[{"op":"use","food":"milk","amount":"500 ml"}]}`)
	m.contains(m.pantry(), "whole milk")
	m.submit("addShopping", `{"items":["whole milk","skim milk"]}`)
	m.equal("list", m.shopping(), "skim milk; whole milk")
}

func TestRecipesCanBeBrowsedAndMatchedWithThePantry(t *testing.T) {
	m := newHome(t)
	m.stock("鸡蛋,6,个,", "西红柿,3,个,")
	found := func(name, input string) string {
		return join(call[recipes.Hits](m, name, "%s", input).Hits, func(h recipes.Hit) string { return fmt.Sprint(h.Title, h.Missing) })
	}
	m.contains(found("cookNow", `{}`), "番茄炒蛋[]")
	m.contains(found("searchRecipes", `{"atHome":true,"course":"soup"}`), "番茄蛋花汤")
	m.contains(found("searchRecipes", `{"query":"egg","course":"soup","maxMinutes":10}`), "Seaweed and egg soup")
	m.lacks(found("searchRecipes", `{"query":"egg","course":"soup","maxMinutes":10}`), "Tomato", "rice")
}
