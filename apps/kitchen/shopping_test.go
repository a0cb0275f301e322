package kitchen_test

import (
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
)

func TestAmountsThatCannotBeComparedAreToBeChecked(t *testing.T) {
	m := newHome(t)
	m.stock("tofu,1,box,")
	m.addDish("Plain bake", "300 g tofu", "1 tsp salt", "200 ml water", "1 tbsp oil")
	m.save("2027-03-02", "Plain bake")
	items := call[shopping.List](m, "shoppingList", `{}`).Items
	m.equal("list", []any{texts(items), items[0].Check}, "[300 g tofu true]")
}

func TestShoppingIsAddedRemovedTickedAndPutAway(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs", "2 tomatoes")
	m.save("2027-03-02", "Plain bake")
	m.submit("changeShopping", `{"add":["2 lemons","AA batteries","bananas"]}`)
	m.submit("changeShopping", `{"remove":["banana","aa batteries"]}`)
	m.equal("list", m.shopping(), "3 eggs; 2 tomatoes; 2 lemons")

	m.submit("tickShopping", `{"foods":["lemon"]}`)
	m.equal("ticked", m.shopping(), "3 eggs; 2 tomatoes; ✓2 lemons")
	m.equal("tomorrow's list", m.at("2027-03-02T04:00:00Z", "Asia/Shanghai").shopping(), "3 eggs; 2 tomatoes")

	m.submit("changeShopping", `{"bought":["12 eggs"]}`)
	m.equal("pantry", m.pantry(), "12 eggs")
	m.submit("changeShopping", `{"bought":["all"]}`)
	m.equal("in the end", []string{m.shopping(), m.pantry()}, []string{"", "12 eggs; 2 tomatoes; 2 lemons"})
}

func TestATickSurvivesEveryChangeToThePlan(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-02", "Plain bake")
	m.submit("tickShopping", `{"foods":["eggs"]}`)

	m.change(`{"op":"edit","servings":4}`)
	m.equal("more is needed", m.shopping(), "3 eggs; ✓3 eggs")
	m.submit("tickShopping", `{"all":true}`)
	m.change(`{"op":"edit","servings":2}`)
	m.equal("less is needed", m.shopping(), "✓6 eggs")
	m.change(`{"op":"move","by":7}`)
	m.equal("after its first day", m.at("2027-03-05T04:00:00Z", "Asia/Shanghai").shopping(), "✓6 eggs")
	m.change(`{"op":"cancel"}`)
	m.equal("none is needed", m.shopping(), "✓6 eggs")
	m.submit("tickShopping", `{"all":true,"toPantry":true}`)
	m.equal("put away", []string{m.shopping(), m.pantry()}, []string{"", "6 eggs"})
}

func TestWhatWasTickedAndEatenIsNeededAgain(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-01", "Plain bake")
	m.save("2027-03-02", "Plain bake")
	m.submit("tickShopping", `{"all":true}`)
	m.submit("markCooked", `{}`)
	m.save("2027-03-03", "Plain bake")
	m.equal("list", m.shopping(), "3 eggs; ✓6 eggs")
}
