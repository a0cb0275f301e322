package kitchen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
)

func (m *member) speaking(lang kaopu.Language) *member {
	return m.with(func(c *kaopu.Caller) { c.Language = lang })
}

func tagged(dish recipes.Dish, tag string) bool {
	for _, r := range starter.Recipes() {
		if r.ID == dish.ID {
			return slices.Contains(r.Tags, tag)
		}
	}
	return false
}

func TestAnEnglishFamilyGetsThreeWeeksWithoutARepeat(t *testing.T) {
	for _, first := range []string{"2027-03-01", "2027-06-17", "2027-11-06"} {
		m := newHome(t).speaking(kaopu.English)
		seen, chinese := map[string]bool{}, 0
		for _, meal := range call[meals.PlanResult](m, "planMeal", `{"date":%q,"days":21,"servings":4}`, first).Meals() {
			for _, d := range meal.Dishes {
				m.equal(d.Title+" repeats", seen[d.ID], false)
				m.equal(titles(meal.Dishes)+" are of one table", tagged(d, "chinese") && tagged(meal.Dishes[0], "western"), false)
				seen[d.ID] = true
			}
			if tagged(meal.Dishes[0], "chinese") {
				chinese++
			}
		}
		m.equal("at most two Chinese dinners a week", chinese <= 6, true)
	}
}

func TestAWeekGoesEasyOnEggs(t *testing.T) {
	m := newHome(t).speaking(kaopu.Chinese)
	m.stock("鸡蛋,30,个,")
	eggs := 0.0
	for _, meal := range call[meals.PlanResult](m, "planMeal", `{"days":7,"servings":4,"pantry":"prefer"}`).Meals() {
		for _, need := range meal.Needs {
			if food.Lookup(need.Food) == food.Lookup("egg") {
				n, _ := need.Amount.Rat().Float64()
				eggs += n
			}
		}
	}
	if eggs == 0 || eggs > 12 {
		t.Errorf("four people are given %v eggs", eggs)
	}
}

func TestAChineseDishGetsNoCreamSoup(t *testing.T) {
	m := newHome(t).speaking(kaopu.Chinese)
	m.load("recipes", "soup/蘑菇汤.md", "# 蘑菇汤\n\n2 人份\n\n## 原料\n\n- 蘑菇 200 克\n- 淡奶油 50 毫升\n- 黄油 20 克\n\n## 做法\n\n1. 煮开。\n")
	m.stock("蘑菇,900,克,2027-03-02", "淡奶油,500,毫升,2027-03-02", "黄油,200,克,")
	m.lacks(titles(call[meals.PlanResult](m, "planMeal", `{"servings":4,"want":["红烧肉","汤"],"pantry":"prefer"}`).Dishes), "蘑菇汤")
}

func TestADishThatCannotBeScaledIsNotOfferedToACrowd(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.load("recipes", "duck.md", "# Roast duck legs\n\n## Ingredients\n\n- 2 duck legs\n- 1 orange\n\n## Directions\n\n1. Roast.\n")
	m.contains(titles(call[meals.PlanResult](m, "planMeal", `{"servings":2,"want":["duck"]}`).Dishes), "duck")
	m.lacks(titles(call[meals.PlanResult](m, "planMeal", `{"servings":8,"want":["duck"]}`).Dishes), "duck")
	m.contains(strings.Join(call[meals.PlanResult](m, "planMeal", `{"servings":8,"want":["Roast duck legs"]}`).Notes, ""), "not scaled for 8")
}

func TestAKosherMealKeepsMeatAndDairyApart(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	meat, dairy := food.Exclude("meat"), food.Exclude("dairy")
	for _, meal := range call[meals.PlanResult](m, "planMeal", `{"days":21,"servings":8,"exclude":["kosher"]}`).Meals() {
		var foods []string
		for _, need := range meal.Needs {
			foods = append(foods, need.Food)
		}
		all := food.ContentsOf(foods...)
		m.equal(titles(meal.Dishes)+" mix", meat.In(all) == food.Contains && dairy.In(all) == food.Contains, false)
	}
	m.equal("in one dish", m.refused("saveMeal", `{"dishes":["Cottage pie"],"exclude":["kosher"]}`), kaopu.Invalid)
	m.save("2027-03-02", "Honey mustard chicken", "Mashed potatoes")
	m.submit("rememberPreference", `{"text":"We keep kosher"}`)
	m.contains(strings.Join(m.meals()[0].Dishes[1].Warnings, ""), "meat and dairy in one meal")
}

func TestCookingExtraFeedsALaterMeal(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.addDish("Plain bake", "3 eggs")
	m.save("2027-03-02", "Plain bake")
	m.change(`{"op":"leftovers","date":"Thursday","from":"Tuesday"}`)
	m.equal("cooking double", []string{m.week(), m.shopping()}, []string{"2×2 Plain bake | 4×2 leftovers", "6 eggs"})
	m.change(`{"op":"move","date":"2027-03-02","by":1}`)
	m.equal("they follow their meal", []any{m.meals()[1].From.Date, m.shopping()}, "[2027-03-03 6 eggs]")
	m.save("2027-03-03", "Plain bake")
	m.equal("a new menu cooks extra too", m.shopping(), "6 eggs")
	m.equal("too late", m.refused("changePlan", `{"changes":[{"op":"leftovers","date":"2027-03-08","from":"2027-03-03"}]}`), kaopu.Invalid)
	m.change(`{"op":"cancel","date":"2027-03-04"}`)
	m.equal("without them", m.shopping(), "3 eggs")
	m.change(`{"op":"leftovers","date":"2027-03-04","from":"2027-03-03","servings":1}`)
	m.change(`{"op":"move","date":"2027-03-03","by":2}`)
	m.equal("before their meal", []any{m.meals()[0].From.Mealtime, m.shopping()}, "[ 3 eggs]")
}

func TestAMealCanBeCopiedUnlessItIsNowRuledOut(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.save("2027-03-01", "Kung pao chicken", "Smashed cucumber")
	m.submit("markCooked", `{}`)
	m.change(`{"op":"copy","date":"today","to":"Friday","servings":3}`)
	m.equal("week", m.week(), "1×2 Kung pao chicken; Smashed cucumber | 5×3 Kung pao chicken; Smashed cucumber")
	m.contains(m.shopping(), "450 g chicken breast")
	m.submit("rememberPreference", `{"text":"I'm allergic to peanuts"}`)
	m.equal("with an allergy", m.refused("changePlan", `{"changes":[{"op":"copy","date":"today","to":"Saturday"}]}`), kaopu.Invalid)
}

func TestAHeadCountChosenWithADishIsKept(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-02", "Mapo tofu")
	m.submit("saveMeal", `{"date":"2027-03-02","add":true,"servings":6,"dishes":["Garlic broccoli"]}`)
	m.submit("saveMeal", `{"date":"2027-03-02","add":true,"dishes":["Steamed rice"]}`)
	m.equal("head count", m.meals()[0].Servings, 6)
}

func TestAWantedFoodGetsADishThatIsAboutIt(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.save("2027-03-02", "Pan-fried salmon", "Garden salad")
	m.change(`{"op":"edit","replace":["salmon"],"add":["steak"]}`)
	m.equal("dishes", titles(m.meals()[0].Dishes), "Pan-seared steak; Garden salad")
}

func TestALeftoversNightKeepsItsHeadCount(t *testing.T) {
	m := newHome(t)
	m.addDish("Plain bake", "2 eggs")
	m.save("2027-03-01", "Plain bake")
	m.submit("saveMeal", `{"date":"2027-03-02","servings":4,"dishes":["Plain bake"]}`)
	m.change(`{"op":"leftovers","date":"2027-03-02","from":"2027-03-01"}`)
	m.equal("week", []string{m.week(), m.shopping()}, []string{"1×2 Plain bake | 2×4 leftovers", "6 eggs"})
}

func TestHeadCountsOnScreenAndUnfedLeftoversInABrowser(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.save("2027-03-01", "Mapo tofu")
	m.save("2027-03-02", "Greek salad")
	b := m.serve(kaopu.English).Browser(t)
	b.Go("/kitchen/week")
	b.Click(`[data-open="#change-2027-03-02-dinner"]`)
	b.Fill("dialog[open] [name=servings]", "5")
	b.WaitTrue(`(document.querySelector("dialog[open] [name=from]").value = "2027-03-01") != ""`)
	b.Click("dialog[open] button[value=leftovers]")
	b.Click("#sheet button[value=confirm]")
	b.WaitText("#day-2027-03-01", "5 extra for leftovers")
	b.WaitCount("#day-2027-03-02 .kitchen-warning", 0)

	m.change(`{"op":"move","date":"2027-03-01","to":"2027-03-04"}`)
	b.Go("/kitchen/week")
	b.WaitText("#day-2027-03-02", "No meal cooks extra")

	b.Go("/kitchen/recipes/" + m.meals()[1].Dishes[0].ID)
	b.WaitTrue(`document.querySelector("[data-tool=saveMeal] [name=servings]")?.value === document.querySelector(".stepper input").value`)
}
