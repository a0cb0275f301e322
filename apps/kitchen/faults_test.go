package kitchen_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	ics "github.com/arran4/golang-ical"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/exports"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
)

func TestTomorrowIsCountedInTheUsersZone(t *testing.T) {
	m := newHome(t).at("2026-03-09T17:00:00Z", "Asia/Shanghai")
	m.equal("date", m.plan("明天两个人吃饭", `{"date":"明天"}`).Date, "2026-03-11")
}

func TestDaysRunOnAcrossAClockChange(t *testing.T) {
	m := newHome(t).at("2023-11-04T16:00:00Z", "America/New_York")
	m.confirm(m.draft("Plan dinners for three days starting today", "planMeal", `{"date":"today","days":3}`))
	m.equal("days", join(m.meals(), func(meal meals.Meal) string { return meal.Date.String() }), "2023-11-04; 2023-11-05; 2023-11-06")
}

func TestStockIsCountedOnceAcrossMeals(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,5,,")
	m.addDish("Big bake", "6 eggs")
	m.addDish("Small bake", "3 eggs")
	m.save("2027-03-01", "Big bake")
	m.save("2027-03-02", "Small bake")
	m.equal("shopping", m.shopping(), "4 eggs")
}

func TestASubRecipeAddsItsNeeds(t *testing.T) {
	m := newHome(t)
	m.stock("eggs,2,,")
	m.load("recipes",
		"glaze.md", recipeText("House glaze", "Whisk.", "1 egg"),
		"bake.md", recipeText("Glazed bake", "Bake.", "2 eggs", "[house glaze](glaze.md)"))
	m.save("2027-03-02", "Glazed bake")
	m.equal("shopping", m.shopping(), "1 egg")
}

func TestAPieceIsDeductedByItsWeight(t *testing.T) {
	m := newHome(t)
	m.stock("tomato,100,g,")
	m.addDish("Tiny salad", "1 tomato (10 g)")
	m.save("2027-03-01", "Tiny salad")
	m.submit("markCooked", `{}`)
	m.equal("pantry", m.pantry(), "90 g tomato")
}

func TestScalingIsExactAndReadable(t *testing.T) {
	m := newHome(t)
	m.addDish("Measured bake", "1 1/2 oz cheese", "1/8 tsp nutmeg", "0.2 tbsp sugar")
	for servings, want := range map[int]string{4: "- 3 oz cheese", 1: "- 1/16 tsp nutmeg", 6: "- 1 3/4 tsp sugar"} {
		m.contains(call[recipes.Recipe](m, "showRecipe", `{"recipe":"Measured bake","servings":%d}`, servings).Markdown, want)
	}
}

func TestOneFoodIsOneShoppingLine(t *testing.T) {
	m := newHome(t)
	for i, line := range []string{"1 tomato", "1 Tomato, diced", "西红柿 1 个"} {
		title := "Plate " + []string{"alpha", "beta", "gamma"}[i]
		m.addDish(title, line)
		m.save(fmt.Sprintf("2027-03-0%d", i+1), title)
	}
	m.equal("shopping", m.shopping(), "3 tomatoes")
}

func TestARecipeWithoutIngredientsIsReportedAndNotStored(t *testing.T) {
	m := newHome(t)
	report := m.load("recipes", "story.md", "# Quokka story\n\nWe ate well.\n", "good.md", recipeText("Good bake", "Bake.", "1 egg"))
	m.equal("added", report.Added, 1)
	m.equal("problems", join(report.Problems, func(p kaopu.ImportProblem) string { return p.Source }), "story.md")
	m.equal("hits", len(call[recipes.Hits](m, "searchRecipes", `{"query":"Quokka story"}`).Hits), 0)

	_, err := m.app.Import(m.ctx, "recipes", kaopu.Import{FS: fstest.MapFS{"story.md": {Data: []byte("# Story\n")}}, Path: "story.md", Name: "story.md"})
	m.equal("code", kaopu.CodeOf(err), kaopu.Invalid)
}

func TestNumbersInNamesAreNotAmountsAndEitherOrderIsRead(t *testing.T) {
	m := newHome(t)
	m.addDish("Spiced bake", "5 spice powder", "1 egg")
	m.contains(call[recipes.Recipe](m, "showRecipe", `{"recipe":"Spiced bake","servings":4}`).Markdown, "- 5 spice powder\n", "- 2 eggs")

	m.load("recipes", "炖菜.md", "# 家常乱炖\n\n份量：2 人\n\n## 食材\n\n- 五花肉\n- 八角 3 颗\n- 土豆 200 g\n- 洋葱 半个\n- 1 盒内脂豆腐\n\n## 做法\n\n1. 炖。\n")
	m.contains(call[recipes.Recipe](m, "showRecipe", `{"recipe":"家常乱炖","servings":4}`).Markdown,
		"- 五花肉\n", "- 八角 6 颗", "- 土豆 400 克", "- 洋葱 1 个", "- 内脂豆腐 2 盒")
}

func TestAFoodNamedOnlyInAStepRulesADishOut(t *testing.T) {
	m := newHome(t)
	m.load("recipes", "鸭.md", "# 乡村啤酒鸭\n\n份量：2 人\n\n## 食材\n\n- 鸭肉 500 克\n- 啤酒 1 瓶\n\n## 做法\n\n1. 锅里倒花生油，下鸭肉。\n")
	m.contains(titles(m.plan("明天想吃乡村啤酒鸭", `{"want":["乡村啤酒鸭"]}`).Dishes), "乡村啤酒鸭")

	plan := m.anew().plan("明天想吃乡村啤酒鸭，不要花生", `{"want":["乡村啤酒鸭"],"exclude":["花生"]}`)
	m.lacks(titles(plan.Dishes), "乡村啤酒鸭")
	m.contains(strings.Join(plan.Notes, "\n"), "不能安排乡村啤酒鸭", "花生油")
	for _, hit := range call[recipes.Hits](m, "searchRecipes", `{"query":"啤酒鸭","exclude":["花生"]}`).Hits {
		m.lacks(hit.Title, "乡村啤酒鸭")
	}
}

func TestTheCalendarIsValidAndOnTheRightDay(t *testing.T) {
	for _, zone := range []string{"Pacific/Kiritimati", "America/Los_Angeles"} {
		m := newHome(t).at("2027-03-01T04:00:00Z", zone)
		m.addDish("Salt, pepper; bake", "1 egg")
		m.save("2027-03-14", "Salt, pepper; bake")
		file := call[exports.File](m, "exportMealCalendar", `{}`)
		m.contains(file.ContentType, "text/calendar")
		m.contains(file.Content, "VERSION:2.0\r\n", "DTSTART;VALUE=DATE:20270314\r\n", "DTEND;VALUE=DATE:20270315\r\n", `Salt\, pepper\; bake`)
		calendar, err := ics.ParseCalendar(strings.NewReader(file.Content))
		m.must(err)
		m.equal("events", len(calendar.Events()), 1)
	}
}

func TestAQuestionAboutAFoodCoversEveryRecipeOfThatTitle(t *testing.T) {
	m := newHome(t)
	const pasta = "# Nana pasta\n\nServes 2\n\n## Ingredients\n\n- 200 g spaghetti\n- %s\n\n## Steps\n\n1. Cook it.\n"
	m.load("recipes", "a.md", fmt.Sprintf(pasta, "100 g peas"), "b.md", fmt.Sprintf(pasta, "50 g peanuts"))
	findings := call[recipes.Recipe](m, "showRecipe", `{"recipe":"Nana pasta","check":["peanut"]}`).Findings
	m.contains(strings.Join(findings, "\n"), "it uses peanuts", "Another recipe has that title")
}
