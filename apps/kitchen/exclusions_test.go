package kitchen_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestExclusionsCoverGroupsChoicesAndDoubt(t *testing.T) {
	m := newHome(t)
	m.addDish("Glossy greens", "200 g spinach", "1 tbsp oyster sauce")
	m.addDish("Topped greens", "200 g spinach", "20 g peanuts (optional)")
	m.addDish("Tangy greens", "200 g spinach", "1 tsp nutmeg", "1 eggplant")
	m.addDish("Odd greens", "200 g spinach", "2 quandongs")
	for _, c := range []struct {
		dish, exclude string
		allowed       bool
	}{{"Glossy greens", "seafood", false}, {"Topped greens", "peanut", true}, {"Tangy greens", "nuts", true}, {"Tangy greens", "egg", true}, {"Odd greens", "quandong", false}} {
		err := m.refusal("saveMeal", `{"dishes":["`+c.dish+`"],"exclude":["`+c.exclude+`"]}`)
		m.equal(c.dish+" without "+c.exclude, err == nil, c.allowed)
	}
	m.contains(call[kaopu.Draft](m, "saveMeal", `{"dishes":["Topped greens"],"exclude":["peanut"]}`).Summary, "leave out peanuts")
	m.equal("findings", call[recipes.Recipe](m, "showRecipe", `{"recipe":"葱花鸡蛋饼","check":["鸡肉"]}`).Findings, "[没有鸡肉]")
}

func TestNoCorpusDinnerHoldsAnExcludedFood(t *testing.T) {
	m := newHome(t)
	m.loadCorpus("recipes", "howtocook/dishes")
	m.loadCorpus("recipes", "based-cooking/recipes")
	for text, words := range map[string][]string{
		"安排下周的晚饭，六个人，花生和海鲜过敏":                                                {"花生", "虾", "蚝油", "蟹", "鱼露"},
		"Plan next week's dinners for six, we're allergic to dairy and eggs": {"cheese", "cream", " eggs", "yogurt"},
	} {
		plan := m.anew().plan(text, `{"date":"next week","servings":6}`)
		for _, meal := range append(plan.Later, plan.PlannedMeal) {
			for _, d := range slices.DeleteFunc(meal.Dishes, func(d recipes.Dish) bool { return len(d.LeaveOut)+len(d.Warnings) > 0 }) {
				m.lacks(strings.ToLower(call[recipes.Recipe](m, "showRecipe", `{"recipe":%q}`, d.ID).Markdown), words...)
			}
		}
	}
}

func TestADoubtfulCompoundRulesADishOutOnlyForAnAllergy(t *testing.T) {
	m := newHome(t)
	m.load("recipes", "菜.md", "# 秘制拌菠菜\n\n份量：2 人\n\n## 食材\n\n- 菠菜 300 克\n- 芝麻酱 20 克\n\n## 做法\n\n1. 拌匀。\n")
	disliked := m.plan("明天想吃秘制拌菠菜，不要花生", `{"want":["秘制拌菠菜"],"exclude":["花生"]}`)
	m.contains(titles(disliked.Dishes), "秘制拌菠菜")
	m.contains(fmt.Sprint(disliked.Dishes), "请看芝麻酱的标签")
	m.lacks(titles(m.anew().plan("明天想吃秘制拌菠菜，我对花生过敏", `{"want":["秘制拌菠菜"],"allergies":["花生"]}`).Dishes), "秘制拌菠菜")
}

func TestAPlainRefusalStaysOutWhateverTheModelSends(t *testing.T) {
	m := newHome(t)
	plan := m.plan(headline, `{"want":["宫保鸡丁","花生"],"drop":["花生"]}`)
	m.equal("exclusions", excluded(plan), "花生/meal")
	m.lacks(texts(plan.Shopping)+titles(plan.Dishes), "花生", "宫保")
}

func TestARefusalWaitsForThePlanUnlessACallUsedIt(t *testing.T) {
	m := newHome(t)
	m.say("Plan a dinner, no mushrooms", kaoputest.Say("For how many?"))
	m.equal("after a question", excluded(m.plan("three", `{"servings":3}`)), "mushroom/meal")

	m = m.anew()
	m.say("Dinner on February 30, no mushrooms", kaoputest.Use("planMeal", `{"date":"February 30","exclude":["mushrooms"]}`))
	m.equal("after a bad date", excluded(m.plan("March 3", `{"date":"March 3"}`)), "mushroom/meal")

	m = m.anew()
	m.stock("tomato,2,,")
	m.draft("no more tomatoes", "updatePantry", `{"changes":[{"op":"use","food":"tomatoes"}]}`)
	m.equal("after a pantry change", excluded(m.plan("dinner for two", `{"servings":2}`)), "")
}

func TestAnUnclassedFoodIsLeftOutAndAskedAbout(t *testing.T) {
	const message = "Dinner tonight for two. Pineapple, hmm, you know the story."
	m := newHome(t)
	result := m.say(message, kaoputest.Use("planMeal", `{"servings":2}`))
	m.equal("gap", result.Gap, kaopu.GapNeedsAnswer)
	m.equal("meanwhile", excluded(decode[meals.Plan](m, result.Drafts[0].Content)), "pineapple/meal")
	m.equal("after yes", excluded(m.plan("yes", `{"drop":["pineapple"]}`)), "")
	m.equal("if the model classes it", excluded(m.anew().plan(message, `{"want":["pineapple"]}`)), "")
}

func TestAnExclusionCanBindOneDayOfAWeek(t *testing.T) {
	m := newHome(t)
	days := func(p meals.Plan) string {
		return join(p.Exclusions, func(e diet.Exclusion) string { return fmt.Sprint(e.Food, e.Days) })
	}
	week := m.plan("安排下周的晚饭，两个人，周三不要猪肉", `{"date":"下周","servings":2,"each":[{"date":"周三","exclude":["猪肉"]}]}`)
	m.equal("stated with the week", days(week), "猪肉[2027-03-10]")
	m.equal("stated later", days(m.plan("周五不要猪肉", `{"revise":true,"date":"周五","exclude":["猪肉"]}`)), "猪肉[2027-03-10 2027-03-12]")
	m.equal("lifted for a day", days(m.plan("周三的猪肉可以放了", `{"date":"周三","drop":["猪肉"]}`)), "猪肉[2027-03-12]")
	m.equal("for the whole week", days(m.plan("不要猪肉", `{"exclude":["猪肉"]}`)), "猪肉[]")

	m.stock("五花肉,5,千克,")
	draft := m.anew().draft("安排下周的晚饭，周一不要猪肉", "planMeal", `{"date":"下周","each":[{"date":"2027-03-08","exclude":["猪肉"]}]}`)
	week = decode[meals.Plan](m, draft.Content)
	pork := func(meal meals.PlannedMeal) bool { return strings.Contains(fmt.Sprint(meal.Needs), "五花肉") }
	m.equal("pork on Monday, and later", []any{pork(week.PlannedMeal), slices.ContainsFunc(week.Later, pork)}, "[false true]")
	m.confirm(draft)
}

func TestAConstraintOutlastsALongThread(t *testing.T) {
	m := newHome(t)
	m.plan("周六四个人吃晚饭，不要香菜，我对虾过敏", `{"date":"周六","servings":4}`)
	for turn := range 48 {
		if turn%2 == 0 {
			m.say("谢谢")
			continue
		}
		m.equal("another meal", excluded(m.plan("再排一顿", `{"date":"2027-04-%02d"}`, turn/2+1)), "虾/thread")
	}
	plan := m.plan("周六改成五个人", `{"date":"周六","servings":5}`)
	m.equal("revised", []any{plan.Date, plan.Servings, excluded(plan)}, "[2027-03-06 5 香菜/meal; 虾/thread]")
	m.equal("in a longer plan", excluded(m.plan("周六周日都排上", `{"date":"周六,周日"}`)), "香菜/meal; 虾/thread")
	m.equal("after a change of mind", excluded(m.plan("香菜可以放了", `{"drop":["香菜"]}`)), "虾/thread")
	m.equal("in a new thread", excluded(m.anew().plan("周日两个人吃饭", `{"date":"周日"}`)), "")
}

func TestOnlyTheUserLiftsAnAllergy(t *testing.T) {
	m := newHome(t)
	m.plan("dinner tomorrow", `{"allergies":["peanut"]}`)
	m.equal("dropped by the model alone", excluded(m.plan("swap something", `{"drop":["peanut"]}`)), "peanut/thread")
	m.equal("allowed by the user", excluded(m.plan("peanuts are fine", `{"drop":["peanut"]}`)), "")
}

func TestANewAllergyWithdrawsADraftThatBreaksItAndWarnsOfSavedMeals(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-05", "Kung pao chicken")
	draft := m.draft("明天想吃宫保鸡丁", "planMeal", `{"date":"明天","want":["宫保鸡丁"]}`)
	m.contains(m.say("对了，我对花生过敏").Text, "已经撤回", "2027-03-05", "过敏：用到花生")
	m.equal("old draft", m.state(draft), core.Superseded)
	m.lacks(titles(m.plan("重新排", `{"revise":true}`).Dishes), "宫保鸡丁")
}

func TestANewAllergyWithdrawsAPendingEditThatBreaksIt(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-05", "Egg fried rice")
	draft := m.draft("add a dish on Friday", "changePlan", `{"changes":[{"op":"edit","add":["Kung pao chicken"]}]}`)
	m.say("I'm allergic to peanuts")
	_, err := m.app.Confirm(m.ctx, draft.ID, draft.Hash)
	m.equal("refused, and the plan", []any{err != nil, m.week()}, "[true 5×2 Egg fried rice]")
}

func TestASavedDishIsCheckedForEachReaderWhenItIsShown(t *testing.T) {
	ann := newHome(t)
	bo := ann.as("bo")
	bo.addDish("Topped greens", "200 g spinach", "20 g peanuts (optional)")
	bo.save("2027-03-02", "Kung pao chicken", "Topped greens")
	ann.submit("rememberPreference", `{"text":"I'm allergic to peanuts"}`)
	warnings := func(m *member) string {
		return join(m.meals()[0].Dishes, func(d recipes.Dish) string { return strings.Join(d.Warnings, ",") })
	}
	ann.contains(warnings(ann), "allergy: it uses peanut", "leave out peanuts")
	bo.equal("his warnings", warnings(bo), "; ")
	ann.contains(ann.say("what's for dinner tomorrow?", kaoputest.Say("Kung pao chicken.")).Text, "allergy: it uses peanut")

	draft := ann.draft("make it four", "changePlan", `{"changes":[{"op":"edit","servings":4}]}`)
	ann.contains(draft.Summary, "allergy: it uses peanut")
	ann.confirm(draft)
	bo.lacks(string(call[kaopu.JSON](bo, "listMeals", `{}`)), "peanut", "warnings")
}

func TestARecipeThatCannotBeReadIsNotOfferedUnderAnExclusion(t *testing.T) {
	m := newHome(t)
	m.addDish("Zorblat bake", "200 g zorblat", "2 quillocks", "1 tsp vremth")
	m.addDish("Zorblat greens", "200 g spinach", "2 tomatoes", "1 onion", "1 tsp vremth")
	hits := call[recipes.Hits](m, "searchRecipes", `{"query":"zorblat","exclude":["peanut"]}`).Hits
	m.equal("hits", join(hits, func(h recipes.Hit) string { return h.Title }), "Zorblat greens")
	m.contains(fmt.Sprint(hits[0].Warnings), "vremth")
	m.lacks(titles(m.plan("dinner", `{"want":["Zorblat bake"],"allergies":["peanut"]}`).Dishes), "Zorblat bake")
}

func TestAForgottenPreferenceLeavesNoTraceInWhatCodeWrote(t *testing.T) {
	m := newHome(t)
	m.submit("rememberPreference", `{"text":"I'm allergic to peanuts"}`)
	planned := m.say("dinner", kaoputest.Use("planMeal", `{"want":["Kung pao chicken"]}`))
	m.contains(planned.Text, "peanut")
	preferences, err := m.app.Preferences(m.ctx, kitchen.Name)
	m.must(err)
	m.submit("forgetPreference", `{"id":%q}`, preferences[0].ID)
	draft, err := m.app.Draft(m.ctx, planned.Drafts[0].ID)
	m.must(err)
	m.lacks(draft.Summary+string(draft.Content), "peanut")
}
