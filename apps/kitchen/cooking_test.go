package kitchen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/cooking"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
)

func TestCookingDeductsAcrossUnitsAndCuts(t *testing.T) {
	for _, c := range []struct{ stock, need, left string }{
		{"garlic,20,cloves,", "6-8 garlic cloves", "12 cloves garlic"},
		{"garlic,1,head,", "5 cloves garlic", "1/2 head garlic"},
		{"chicken,1,,", "3 chicken breasts", "1/2 chicken"},
		{"chicken breast,5,,", "800 g chicken", "1 chicken breast"},
		{"flour,1000,g,", "2 cups flour", "750 g flour"},
		{"eggs,6,,", "2 egg yolks", "4 eggs"},
	} {
		m := newHome(t)
		m.stock(c.stock)
		m.addDish("Plain bake", c.need)
		m.save("2027-03-01", "Plain bake")
		m.submit("markCooked", `{}`)
		m.equal(c.need+" leaves", m.pantry(), c.left)
	}
}

func TestCookingSaysWhatItTookAndCanBeUndone(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,3,,2027-03-09", "tomatoes,5,,", "tofu,1,box,")
	m.addDish("Plain bake", "3 eggs", "2 tomatoes", "300 g tofu", "1 leek")
	m.save("2027-03-01", "Plain bake")
	m.submit("markCooked", `{}`)
	used := m.meals()[0].Used
	m.equal("used", []any{used.TakenWords(), used.Unmeasured, used.Lacking}, "[[3 eggs 2 tomatoes] [tofu] [leek]]")

	m.submit("updatePantry", `{"changes":[{"op":"use","food":"1 tomato"}]}`)
	undo := m.draft("I didn't cook it after all", "changePlan", `{"changes":[{"op":"uncook"}]}`)
	m.as("bo").submit("markCooked", `{"undo":true}`)
	_, err := m.app.Confirm(m.ctx, undo.ID, undo.Hash)
	m.equal("a second undo is refused", err != nil, true)
	m.equal("pantry", m.pantry(), "4 tomatoes; 1 box tofu; 3 eggs")
	m.submit("markCooked", `{}`)
	m.equal("cooked again", m.pantry(), "2 tomatoes; 1 box tofu")
}

func TestAMealIsLaidOutForTheCook(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"1 kg stewing beef","place":"freezer"}]}`)
	m.addDish("Bean pot", "200 g dried chickpeas", "1 can kidney beans")
	m.submit("saveMeal", `{"date":"2027-03-02","servings":8,"dishes":["Minted peas","Beef and carrot stew","Bean pot"]}`)
	plan := call[meals.Listing](m, "listMeals", `{"eatAt":"7pm"}`).Cooking
	m.equal("order", join(plan.Dishes, func(d cooking.Dish) string { return d.Start + " " + d.Title }), "16:50 Beef and carrot stew; 18:40 Minted peas; 18:50 Bean pot")
	m.equal("scaled", plan.Dishes[1].Ingredients[0], "800 g peas")
	m.equal("tasks", len(plan.Ahead), 2)
	m.contains(strings.Join(plan.Ahead, " "), "stewing beef from the freezer", "Soak 800 g dried chickpeas")
	m.equal("a bad time", kaopu.CodeOf(m.refusal("listMeals", `{"eatAt":"soon"}`)), kaopu.Invalid)
}

func TestStarterNotesAnswerOfflineAndAreCited(t *testing.T) {
	m := open(t, nil)
	for question, want := range map[string]string{
		"What temperature is chicken safe at?":   "165°F",
		"What can I use instead of buttermilk?":  "lemon juice",
		"How long do leftovers keep?":            "3 to 4 days",
		"What temperature should pork chops be?": "145°F",
		"没有冰糖用什么代替？":                             "白糖",
		"鸡肉要多少度才熟？":                              "74°C",
	} {
		result := m.anew().say(question)
		m.contains(result.Text, want)
		m.equal(question+" is cited", len(result.Citations) > 0, true)
	}
}

func TestCookingCanBeAskedForOffline(t *testing.T) {
	for text, want := range map[string]string{
		"When should I start cooking tomorrow to eat at 7pm?": "To eat at 19:00",
		"When do I start to eat at 6:30?":                     "To eat at 18:30",
		"Anything to thaw for tomorrow?":                      "start in this order",
		"明天六点半开饭几点开始做":                                        "18:30 开饭",
		"Cook extra on Tuesday for Thursday":                  "2 extra portions",
		"周三吃周二的剩菜":                                            "多做 2 人份",
		"Mark today as not cooked":                            "No longer cooked",
		"撤销今天的已做好":                                            "撤销“已做好”",
		"Use US units":                                        "in US units",
		"清单改用斤":                                               "斤和两",
	} {
		m := open(t, nil)
		m.save("2027-03-01", "Mapo tofu")
		m.save("2027-03-02", "Mapo tofu")
		m.submit("markCooked", `{}`)
		m.contains(m.say(text).Text, want)
	}
}

func TestCookingAndLeftoversInABrowser(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"1 kg stewing beef","place":"freezer"},{"op":"add","food":"1 kg peas"}]}`)
	m.save("2027-02-28", "Greek salad")
	m.save("2027-03-01", "Beef burgers", "Minted peas")
	m.save("2027-03-02", "Beef and carrot stew", "Mashed potatoes")
	b := m.serve(kaopu.English).Browser(t)
	b.Phone()
	b.Go("/kitchen/week")
	b.WaitText("#ahead", "thaw")
	b.Shots("kitchen-week-asks")
	b.ClickText("#unmarked-dinner button", "No, cancel it")
	b.WaitCount("#unmarked-dinner", 0)

	b.ClickText("#day-2027-03-03 button", "Night off or leftovers")
	b.WaitTrue(`(document.querySelector("dialog[open] select").value = "2027-03-02") != ""`)
	b.ClickText("dialog[open] button", "Leftovers")
	b.Click("#sheet button[value=confirm]")
	b.WaitText("#day-2027-03-02", "2 extra for leftovers")

	b.Go("/kitchen/week/2027-03-01/dinner?at=19:00")
	b.WaitText("#timeline", "18:35")
	b.Click("#mark-cooked button")
	b.WaitText("#cooked", "Deducted: ")
	b.Shots("kitchen-cook")
	b.ClickText("#cooked button", "Undo")
	b.WaitCount("#mark-cooked", 1)
	m.contains(m.pantry(), "1 kg peas")
}

func TestOnlyAMealThatUsesAFrozenFoodThawsIt(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.submit("updatePantry", `{"changes":[{"op":"add","food":"300 g ground beef","place":"freezer"},{"op":"add","food":"200 g shrimp","place":"freezer"}]}`)
	m.addDish("Plain chili", "1 lb ground beef")
	m.addDish("Plain bake", "3 eggs", "300 g cod", "1 tsp ground pepper", "1 tsp ground cumin")
	m.save("2027-03-02", "Plain bake")
	m.save("2027-03-03", "Plain chili")
	m.save("2027-03-04", "Plain bake")
	for day, want := range map[string]int{"2027-03-02": 0, "2027-03-03": 1, "2027-03-04": 0} {
		m.equal("tasks for "+day, len(call[meals.Listing](m, "listMeals", `{"from":%q,"eatAt":"dinner"}`, day).Cooking.Ahead), want)
	}
	m.change(`{"op":"move","date":"2027-03-03","to":"2027-02-28"},{"op":"move","date":"2027-03-04","to":"2027-03-01"}`)
	m.change(`{"op":"cooked","date":"2027-02-28"},{"op":"cooked","date":"2027-03-01"}`)
	m.equal("the meal after the chili takes", m.meals()[0].Used.TakenWords(), "[]")
}

func TestCansAndFreshFoodDoNotReplaceEachOther(t *testing.T) {
	for _, c := range []struct{ stock, need, list string }{
		{"tomatoes,6,,", "1 can tomatoes", "1 can tomatoes"},
		{"tomatoes,6,,", "400 g canned tomatoes", "1 can tomatoes"},
		{"corn,4,,", "1 can corn", "1 can corn"},
		{"tomatoes,2,cans,", "2 tomatoes", "2 tomatoes"},
		{"tomatoes,2,cans,", "1 can crushed tomatoes", ""},
	} {
		m := newHome(t).speaking(kaopu.English)
		m.stock(c.stock)
		m.addDish("Plain bake", c.need)
		m.save("2027-03-01", "Plain bake")
		m.equal(c.need+" with "+c.stock, m.shopping(), c.list)
	}
}

func TestCookingAndItsUndoShowTheSameAmount(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.stock("potatoes,6,,")
	m.addDish("Plain bake", "2 2/3 potatoes")
	m.save("2027-03-01", "Plain bake")
	cooked := call[kaopu.Draft](m, "markCooked", `{}`)
	m.contains(cooked.Summary, "2 1/2 potatoes (3 1/2 left)")
	m.confirm(cooked)
	m.equal("pantry", m.pantry(), "3 1/2 potatoes")
	m.contains(call[kaopu.Draft](m, "markCooked", `{"undo":true}`).Summary, "2 1/2 potatoes")
}

func TestAListHasOnlyFoodsInAmountsThatAShopSells(t *testing.T) {
	for need, want := range map[string]string{
		"Beef":                      "250 g beef",
		"Bacon":                     "1 pack bacon",
		"1 8oz cream cheese":        "8 oz cream cheese",
		"Ample amount of parsley":   "1 bunch parsley",
		"200 g pasta of choice":     "200 g pasta",
		"5 g ginger":                "50 g ginger",
		"16 leaves cabbage":         "1 head cabbage",
		"1 potato peeled and diced": "1 potato",
		"1 tsp dried basil":         "dried basil",
		"40 g + butter":             "40 g butter",
	} {
		m := newHome(t).speaking(kaopu.English)
		m.addDish("Plain bake", need)
		m.save("2027-03-01", "Plain bake")
		m.equal(need, m.shopping(), want)
	}
}

func TestAPlanCanCookExtraForOneOfItsDays(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	menus := func(all []meals.Meal) string {
		return join(all, func(meal meals.Meal) string {
			return fmt.Sprint(meal.Date.Day, " +", meal.Extra, " ", meal.Instead, len(meal.Dishes))
		})
	}
	draft := m.draft("Tuesday to Thursday for four, with Tuesday's leftovers for three on Thursday", "planMeal",
		`{"date":"2027-03-02","days":3,"servings":4,"each":[{"date":"Thursday","from":"Tuesday","servings":3}]}`)
	m.contains(draft.Summary, "eftovers")
	m.confirm(m.draft("Swap Wednesday's dishes", "planMeal", `{"date":"Wednesday","replace":["all"]}`))
	m.equal("saved", menus(m.meals()), "2 +3 2; 3 +0 2; 4 +0 leftovers0")
	m.equal("cooked for", m.meals()[0].Dishes[0].Servings, 7)
	m.confirm(m.draft("Cook on Thursday after all", "planMeal", `{"drop":["from"]}`))
	m.equal("without leftovers", menus(m.meals()), "2 +0 2; 3 +0 2; 4 +0 2")
	m.equal("too old", kaopu.CodeOf(m.refusal("planMeal", `{"date":"2027-03-08","days":7,"each":[{"date":"Sunday","from":"Monday"}]}`)), kaopu.Invalid)
}
