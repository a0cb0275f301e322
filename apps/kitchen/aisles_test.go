package kitchen_test

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
)

func TestTheListHoldsWhatAShopSells(t *testing.T) {
	for want, lines := range map[string][]string{
		"7 onions":                           {"6 onions", "4 tbsp finely chopped onion"},
		"2 cans coconut milk":                {"1 can coconut milk", "200 ml coconut milk"},
		"1 head garlic; 1 bunch parsley":     {"6-8 garlic cloves", "2 tbsp chopped fresh parsley", "Any extra herbs"},
		"3 eggs":                             {"1 egg", "2 egg yolks"},
		"500 g flour":                        {"250 g flour", "2 cups flour"},
		"1 1/4 lb beef; 3 oz cheddar":        {"18 oz beef", "2.2 oz cheddar"},
		"2 tomatoes; 1 can tomatoes":         {"2 tomatoes", "1 can tomatoes"},
		"2 heads broccoli":                   {"1.5 broccoli"},
		"1 pack bacon; 1/2 tsp celery seeds": {"bacon", "1/2 tsp celery seeds", "baking tray"},
		"1 bunch scallions; 50 g ginger":     {"葱姜末 6 片", "红葱油可选 10 克"},
		"1.3 kg potatoes; black pepper":      {"1234 g potato", "salt and black pepper"},
	} {
		m := newHome(t)
		m.addDish("Plain bake", lines...)
		m.save("2027-03-02", "Plain bake")
		m.equal("list", m.shopping(), want)
	}
}

func TestTheListIsInTheHouseholdsUnitsAndByAisle(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "700 g pork", "500 ml milk", "150 g spinach")
	m.save("2027-03-02", "Plain bake")
	m.submit("changeShopping", `{"units":"us","add":["paper towels"]}`)
	m.equal("US", m.as("bo").shopping(), "1 3/4 lb pork; 2 1/4 cups milk; 6 oz spinach; paper towels")
	m.submit("changeShopping", `{"units":"jin"}`)
	m.contains(m.with(func(c *kaopu.Caller) { c.Language = kaopu.Chinese }).shopping(), "猪肉 1.5 斤; 牛奶 500 毫升; 菠菜 3 两")
	m.equal("aisles", join(call[shopping.List](m, "shoppingList", `{}`).Items, func(i shopping.Item) string { return string(i.Aisle) }), "meat; chilled; produce; household")
}

func TestWhatAMealNeedsCanBeEditedAndRemoved(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "3 eggs", "2 tomatoes")
	m.save("2027-03-02", "Plain bake")
	m.submit("changeShopping", `{"remove":["eggs","tomatoes"],"add":["12 eggs"]}`)
	m.equal("list", m.shopping(), "12 eggs")
	m.change(`{"op":"move","by":1}`)
	m.equal("after a move", m.shopping(), "12 eggs")
	m.save("2027-03-05", "Plain bake")
	m.submit("changeShopping", `{"bought":["12 eggs"]}`)
	m.equal("another meal's need", m.shopping(), "2 tomatoes")
	m.change(`{"op":"edit","date":"2027-03-03","servings":4}`)
	m.equal("a need that has changed", m.shopping(), "6 tomatoes")
}

func TestWhatIsBoughtAsListedLeavesNothingToBuy(t *testing.T) {
	m := newHome(t)
	m.submit("saveMeal", `{"date":"2027-03-02","servings":5,"dishes":["Kung pao chicken","Coconut chickpeas with rice","Garden salad","Egg fried rice"]}`)
	m.submit("tickShopping", `{"all":true}`)
	m.submit("tickShopping", `{"all":true,"toPantry":true}`)
	for _, item := range call[shopping.List](m, "shoppingList", `{}`).Items {
		m.equal(item.Text+" is ticked", item.Ticked, true)
	}
}

func TestTheListInAShopInABrowser(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-02", "Kung pao chicken", "Garden salad")
	m.submit("changeShopping", `{"add":["2 lemons","paper towels"]}`)
	site := m.serve(kaopu.English)
	b := site.Browser(t)
	b.Phone()
	b.Go("/kitchen/shopping")
	b.ClickText("button", "Edit lemon")
	b.Fill("dialog[open] [name=instead]", "5 limes")
	b.Press("\r")
	b.WaitText("#aisle-produce", "5 limes")
	b.ClickText("button", "Edit paper towels")
	b.ClickText("dialog[open] button", "Remove from the list")
	b.WaitCount("#aisle-household", 0)
	m.as("bo").submit("tickShopping", `{"foods":["limes"]}`)
	b.WaitTrue(`document.querySelector("#item-limes :checked") != null`)
	b.WaitTrue(`document.getElementById("copy-list").dataset.copy.startsWith("Meat\n- ")`)
	b.Shots("kitchen-aisles")

	const keptPage = `caches.match("/kitchen/shopping").then((page) => page?.text()).then((html) => { window.kept = html ?? "" }) && window.kept`
	b.WaitTrue(keptPage + `?.includes('class="done"') == true`)
	site.Signal(false)
	b.Go("/")
	b.WaitText("#kept", "No signal")
	b.WaitText("#aisle-produce .done", "5 limes")
	site.Signal(true)
	b.WaitCount("#kept", 0)

	b.SignIn(site.As(func(c *kaopu.Caller) { c.User, c.Tenant = "guest", "elsewhere" }))
	b.WaitTrue(keptPage + `?.includes("guest/elsewhere") == true`)
	b.Go("/settings")
	b.ClickText("button", "Sign out")
	b.WaitCount(".screen", 1)
	b.WaitTrue(keptPage + ` === ""`)
}

func TestAnEditedLineIsTheLargerOfTheEditAndTheNeed(t *testing.T) {
	for edit, want := range map[string][]string{
		"2.5 kg potatoes": {"2.5 kg potatoes", "2.5 kg potatoes", "✓2.5 kg potatoes", "1.9 kg potatoes; ✓2.5 kg potatoes"},
		"500 g potatoes":  {"500 g potatoes", "950 g potatoes", "✓950 g potatoes", "3.4 kg potatoes; ✓950 g potatoes"},
	} {
		m := newHome(t)
		m.stock("potatoes,1,kg,")
		m.addDish("Big bake", "1350 g potatoes")
		m.addDish("Plain bake", "400 g potatoes")
		m.save("2027-03-02", "Big bake")
		m.save("2027-03-04", "Plain bake")
		m.submit("tickShopping", `{"versions":[%q],"instead":%q}`, call[shopping.List](m, "shoppingList", `{}`).Items[0].Version, edit)
		got := []string{m.shopping()}
		m.change(`{"op":"edit","date":"2027-03-04","servings":3}`)
		got = append(got, m.shopping())
		m.submit("tickShopping", `{"all":true}`)
		got = append(got, m.shopping())
		m.change(`{"op":"edit","date":"2027-03-04","servings":20}`)
		m.equal(edit, append(got, m.shopping()), want)
	}
}

func TestSumsTicksAndDraftsAreInTheHouseholdsUnits(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.addDish("Plain bake", "450 g potatoes")
	m.save("2027-03-02", "Plain bake")
	m.submit("changeShopping", `{"units":"jin","add":["2.5 kg potatoes"]}`)
	m.equal("a sum", m.shopping(), "6 jin potatoes")
	m.submit("tickShopping", `{"all":true}`)
	m.submit("changeShopping", `{"units":"us"}`)
	m.equal("a tick", m.shopping(), "✓6 3/4 lb potatoes")

	m.submit("changeShopping", `{"units":"metric"}`)
	m.stock("ground beef,300,g,")
	m.addDish("Plain chili", "1.5 lb ground beef")
	p := m.plan("Plain chili on Friday", `{"date":"Friday","servings":2,"dishCount":1,"want":["Plain chili"]}`)
	m.equal("a draft", []string{texts(p.FromPantry), texts(p.Shopping)}, []string{"300 g ground beef", "390 g ground beef"})
}

func TestWhatComesInCansIsListedWithCans(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "2 cans kidney beans", "200 g dried chickpeas")
	m.save("2027-03-02", "Plain bake")
	m.submit("changeShopping", `{"add":["1 tin peaches"]}`)
	m.equal("aisles", join(call[shopping.List](m, "shoppingList", `{}`).Items, func(i shopping.Item) string { return string(i.Aisle) }), "cans; dry; cans")
}

func TestNothingTypedIntoTheListIsDropped(t *testing.T) {
	for typed, want := range map[string]string{
		"2 apples, paper towels and 3 bananas": "2 apples; 3 bananas; paper towels",
		"两斤橙子、一包纸巾":                            "2 jin 橙子; 1 pack 纸巾",
		"milk (the blue one)":                  "milk (the blue one)",
		"1,000 g flour":                        "1000 g flour",
	} {
		m := newHome(t)
		m.submit("addShopping", `{"items":[%q]}`, typed)
		m.equal(typed, m.shopping(), want)
	}
}

func TestALargeCanCountsAsSeveral(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain chili", "2 (14 oz) cans diced tomatoes", "1 (28 oz) can crushed tomatoes", "1 (15 oz) can kidney beans")
	m.save("2027-03-02", "Plain chili")
	m.equal("list", m.shopping(), "4 cans tomatoes; 1 can kidney beans")
}

func TestCookingTakesThePiecesThatTheCookIsToldToUse(t *testing.T) {
	m := newHome(t)
	m.stock("potatoes,5,,")
	m.addDish("Plain bake", "1 2/3 potatoes")
	m.submit("saveMeal", `{"date":"2027-03-01","servings":4,"dishes":["Plain bake"]}`)
	m.change(`{"op":"cooked","date":"2027-03-01"}`)
	m.equal("pantry", m.pantry(), "2 potatoes")
}
