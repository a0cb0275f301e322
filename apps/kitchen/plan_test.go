package kitchen_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/diet"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestTheHeadlineRequestIsDraftedAndSavedOnce(t *testing.T) {
	m := newHome(t)
	m.stock("鸡腿,500,克,2027-03-03", "西兰花,400,克,", "花生,200,克,")
	draft := m.draft(headline, "planMeal", headlineInput)
	plan := decode[meals.Plan](m, draft.Content)
	m.equal("slot", plan.Slot, "{2027-03-02 dinner}")
	m.equal("servings", plan.Servings, 2)
	m.equal("exclusions", excluded(plan), "花生/meal")
	m.contains(texts(plan.FromPantry), "鸡腿", "西兰花")
	m.lacks(texts(slices.Concat(plan.FromPantry, plan.Shopping)), "花生")
	m.equal("meals before confirming", len(m.meals()), 0)

	m.equal("second receipt", m.confirm(draft).ID, m.confirm(draft).ID)
	m.equal("saved", join(m.meals(), func(meal meals.Meal) string { return titles(meal.Dishes) }), titles(plan.Dishes))
	m.equal("the next meal's exclusions", excluded(m.plan("后天三个人吃饭", `{"date":"后天","servings":3}`)), "")
}

func TestPlanMealHasTheContractsShape(t *testing.T) {
	m := newHome(t)
	type shape struct {
		Date       string `json:"date"`
		Meal       string `json:"meal"`
		Servings   int    `json:"servings"`
		Exclusions []struct {
			Food  string `json:"food"`
			Scope string `json:"scope"`
		} `json:"exclusions"`
		Dishes   []recipes.Dish  `json:"dishes"`
		Shopping []shopping.Item `json:"shopping"`
		Draft    *kaopu.Draft    `json:"draft"`
	}
	out := call[shape](m, "planMeal", `{"date":"2027-03-05","meal":"lunch","servings":3,"exclude":["西红柿"]}`)
	m.equal("fields", []any{out.Date, out.Meal, out.Servings, out.Exclusions, out.Draft.Action}, "[2027-03-05 lunch 3 [{番茄 meal}] saveMeal]")
	content := decode[shape](m, out.Draft.Content)
	m.equal("the draft's dishes", content.Dishes, out.Dishes)
	m.equal("the draft's shopping", texts(content.Shopping), texts(out.Shopping))
	m.contains(string(call[kaopu.JSON](m, "planMeal", `{"save":false}`)), `"draft":null`, `"exclusions":[]`)
	m.equal("a typed list", excluded(call[meals.Plan](m, "planMeal", `{"exclude":["花生 沙葱果，香菜", "quandong and green onion"]}`)),
		"花生/meal; 沙葱果/meal; 香菜/meal; quandong/meal; scallion/meal")
	m.contains(string(call[kaopu.JSON](m, "readPantry", `{}`)), `"items":[]`)
}

func TestPlanMealsSchemaNamesEveryField(t *testing.T) {
	m := newHome(t)
	tools := m.app.Catalog(m.ctx).Tools
	output := tools[slices.IndexFunc(tools, func(tool core.ToolInfo) bool { return tool.Name == "planMeal" })].Output
	schema := decode[struct {
		Properties map[string]kaopu.JSON `json:"properties"`
	}](m, output)
	for field := range call[map[string]kaopu.JSON](m, "planMeal", `{}`) {
		m.equal(field+" is in the schema", schema.Properties[field] != nil, true)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	m := newHome(t)
	for _, c := range [][2]string{
		{"planMeal", `{"date":"2027-02-30"}`}, {"planMeal", `{"servings":0}`}, {"planMeal", `{"servings":101}`}, {"planMeal", `{"meal":"tea"}`},
		{"listMeals", `{"from":"2027-03-05","to":"2027-03-01"}`}, {"listMeals", `{"from":"2000-01-01","to":"2027-03-01"}`},
		{"searchRecipes", `{"query":"egg","topK":1000}`}, {"updatePantry", `{"changes":[]}`},
		{"updatePantry", `{"changes":[{"op":"add","food":"egg","amount":"-3"}]}`}, {"saveMeal", `{"dishes":["no such dish"]}`},
		{"planMeal", `{"date":"soon"}`}, {"planMeal", `{"date":"next week except Wednesday"}`}, {"planMeal", `{"dishCount":13}`},
		{"planMeal", `{"date":"` + strings.Repeat("Monday and Tuesday ", 1700) + `"}`}, {"planMeal", `{"date":"Friday","each":[{"date":"Friday","skip":true}]}`},
		{"changePlan", `{"changes":[{"op":"edit","date":"Friday","servings":3}]}`}, {"changeShopping", `{"remove":["caviar"]}`},
		{"cancelMeal", `{}`}, {"addShopping", `{"items":[" "]}`}, {"tickShopping", `{"all":true}`},
	} {
		m.equal(c[0]+" "+c[1], kaopu.CodeOf(m.refusal(c[0], c[1])), kaopu.Invalid)
	}
}

func TestWhatIsAtHomeAndExpiresFirstIsUsed(t *testing.T) {
	m := newHome(t)
	m.stock("五花肉,1,斤,", "鸡蛋,6,个,", "西红柿,3,个,2027-03-05")
	m.contains(texts(m.plan(headline, headlineInput).FromPantry), "五花肉", "西红柿")

	m = newHome(t)
	m.stock("西葫芦,500,克,2027-04-01", "小白菜,500,克,2027-03-02", "西兰花,500,克,2027-02-28")
	used := texts(m.plan(headline, headlineInput).FromPantry)
	m.contains(used, "小白菜")
	m.lacks(used, "西兰花")
}

func TestDontSaveMakesNoDraftUntilAsked(t *testing.T) {
	m := newHome(t)
	result := m.say("明天两个人吃饭，不要花生，不用保存", kaoputest.Use("planMeal", `{"date":"明天","servings":2,"exclude":["花生"],"save":false}`))
	m.equal("drafts", len(result.Drafts), 0)
	m.contains(result.Text, "没有保存")
	m.equal("drafts after a revision", len(m.say("改成三个人", kaoputest.Use("planMeal", `{"revise":true,"servings":3}`)).Drafts), 0)
	plan := m.plan("保存", `{"save":true}`)
	m.equal("plan", []any{plan.Date, plan.Servings, excluded(plan)}, "[2027-03-02 3 花生/meal]")
}

func TestAPantryNeverFilledIsNotSetUp(t *testing.T) {
	m := newHome(t)
	draft := m.draft(headline, "planMeal", headlineInput)
	m.contains(draft.Summary, "还没有设置")
	plan := decode[meals.Plan](m, draft.Content)
	m.equal("from the pantry, and to buy", []bool{len(plan.FromPantry) > 0, len(plan.Shopping) > 0}, "[false true]")
}

func TestAnUnreadablePantryIsNeverEmpty(t *testing.T) {
	m := newHome(t)
	m.stock("鸡蛋,6,个,")
	m.must(m.app.DB().Write(m.ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE kitchen_pantry SET amount = 'garbled' WHERE tenant = $tenant`)
		return err
	}))
	for name, input := range map[string]string{"planMeal": headlineInput, "readPantry": `{}`, "searchRecipes": `{"atHome":true}`} {
		result := m.anew().say("家里有什么可以吃", kaoputest.Use(name, input))
		m.equal(name, result.Gap, kaopu.GapUnavailable)
		m.contains(result.Text, "读不出来")
		m.lacks(result.Text, "是空的", "用家里的：")
		m.contains(strings.Join(m.model.requests[0].Status, "\n"), "Pantry: it could not be read")
	}
}

func TestFollowUpsReviseTheDraft(t *testing.T) {
	m := newHome(t)
	first := m.draft(headline, "planMeal", headlineInput)
	three := m.plan("改成三个人", `{"servings":3}`)
	m.equal("first draft", m.state(first), core.Superseded)
	m.equal("revised", []any{three.Date, three.Servings, excluded(three)}, "[2027-03-02 3 花生/meal]")

	swapped := m.plan("第二道换一下", `{"revise":true,"replace":["2"]}`)
	m.equal("other dishes", []string{swapped.Dishes[0].ID, swapped.Dishes[2].ID}, []string{three.Dishes[0].ID, three.Dishes[2].ID})
	m.lacks(titles(swapped.Dishes), three.Dishes[1].Title)

	named := m.plan("把第二道换成麻婆豆腐", `{"replace":["2"],"add":["麻婆豆腐"]}`)
	m.equal("dishes", titles(named.Dishes[:2]), three.Dishes[0].Title+"; 麻婆豆腐")
	more := m.plan("再加一道菜", `{"revise":true,"add":["any"]}`)
	m.equal("one more", titles(more.Dishes[:3]), titles(named.Dishes))
	fewer := m.plan("去掉第一道和最后一道", `{"remove":["1","last"]}`)
	m.equal("two fewer", titles(fewer.Dishes), titles(more.Dishes[1:3]))

	m.equal("exclusions", excluded(fewer), "花生/meal")
	m.equal("exclusions", excluded(m.plan("花生可以放了", `{"drop":["花生"]}`)), "")
	moved := m.plan("改到周五", `{"revise":true,"date":"周五"}`)
	m.equal("moved", []any{moved.Date, titles(moved.Dishes)}, []any{"2027-03-05", titles(fewer.Dishes)})
}

func TestEachDayHasItsOwnConditions(t *testing.T) {
	m := newHome(t)
	plan := m.plan("Plan next week for four. Meatless Monday, we're out Wednesday, six on Friday with mapo tofu, and a quick Saturday lunch",
		`{"date":"next week","meal":"dinner","servings":4,"each":[{"date":"Monday","exclude":["vegetarian"]},{"date":"Wednesday","skip":true},
		{"date":"Friday","servings":6,"want":["mapo tofu"]},{"date":"Saturday","meal":"lunch","maxMinutes":15}]}`)
	all := plan.Meals()
	m.equal("meals", join(all, func(p meals.PlannedMeal) string { return fmt.Sprint(p.Date.Day, p.Mealtime[:1], p.Servings) }), "8d4; 9d4; 11d4; 12d6; 13l4; 13d4; 14d4")
	m.equal("days without meat", join(plan.Exclusions, func(e diet.Exclusion) string { return fmt.Sprint(e.Days) }), "[2027-03-08]")
	m.contains(titles(all[3].Dishes), "Mapo tofu")
	for _, d := range all[4].Dishes {
		m.equal(d.Title+" is quick", d.Minutes <= 15, true)
	}

	revised := m.plan("Tuesday is for two", `{"revise":true,"date":"Tuesday","servings":2}`).Meals()
	m.equal("Tuesday alone", []any{len(revised), revised[1].Servings, revised[0].Servings, titles(revised[3].Dishes)}, []any{7, 2, 4, titles(all[3].Dishes)})
}

func TestAWeekRepeatsNothingAndLeavesSavedMealsAlone(t *testing.T) {
	m := newHome(t)
	m.save("2027-03-09", "宫保鸡丁")
	m.plan("安排下周的晚饭，三个人，不要牛肉", `{"date":"下周","servings":3,"exclude":["牛肉"]}`)
	m.confirm(m.draft("周三换一道", "planMeal", `{"date":"周三","replace":["1"]}`))
	saved, seen := m.meals(), map[string]bool{}
	m.equal("meals, and Tuesday's", []any{len(saved), titles(saved[1].Dishes)}, "[7 Kung pao chicken]")
	for _, meal := range saved {
		for _, d := range meal.Dishes {
			m.equal(d.Title+" repeats", seen[d.ID], false)
			seen[d.ID] = true
		}
	}
	friday := m.plan("周五改成四个人", `{"revise":true,"date":"周五","servings":4}`)
	m.equal("one day is revised", []any{friday.Date, friday.Servings, len(friday.Later), excluded(friday)}, "[2027-03-12 4 0 牛肉/meal]")
}

func TestSeveralMealsOfADay(t *testing.T) {
	m := newHome(t)
	before := m.plan("明天的午饭和晚饭，两个人", `{"date":"明天","servings":2,"each":[{"meal":"lunch"},{"meal":"dinner"}]}`)
	after := m.plan("午饭换一道", `{"meal":"lunch","replace":["1"]}`)
	m.equal("slots", []any{after.Slot, after.Later[0].Slot}, "[{2027-03-02 lunch} {2027-03-02 dinner}]")
	m.equal("dinner", titles(after.Later[0].Dishes), titles(before.Later[0].Dishes))
	m.lacks(titles(after.Dishes), before.Dishes[0].Title, before.Later[0].Dishes[0].Title)
}

func TestWishesAreMetOrSaidNotToBe(t *testing.T) {
	m := newHome(t)
	plan := m.plan("Fish and a soup tonight for four, under 30 minutes and under $10", `{"servings":4,"want":["fish","soup"],"maxMinutes":30,"other":["under $10"]}`)
	for _, d := range plan.Dishes {
		m.equal(d.Title+" is quick", d.Minutes > 0 && d.Minutes <= 30, true)
	}
	m.contains(strings.ToLower(titles(plan.Dishes)), "soup")
	m.contains(strings.Join(plan.Notes, ""), "not applied: under $10")
	findings := join(plan.Dishes, func(d recipes.Dish) string {
		return call[recipes.Recipe](m, "showRecipe", `{"recipe":%q,"check":["fish"]}`, d.ID).Findings[0]
	})
	m.contains(findings, "fish")

	italian := m.anew().plan("Something Italian", `{"cuisine":"Italian"}`)
	m.contains(string(call[kaopu.JSON](m, "searchRecipes", `{"cuisine":"意大利菜","topK":50}`)), italian.Dishes[0].ID)
	m.contains(strings.Join(m.anew().plan("Something Ethiopian", `{"cuisine":"Ethiopian"}`).Notes, ""), "Ethiopian")
}

func TestALightMealHasNoRichDish(t *testing.T) {
	m := newHome(t)
	m.stock("五花肉,1,斤,2027-03-02")
	m.contains(texts(m.plan("明晚三个人", `{"date":"明晚","servings":3}`).FromPantry), "五花肉")
	light := m.plan("清淡一点", `{"revise":true,"want":["清淡"]}`)
	m.equal("dishes", len(light.Dishes), 3)
	m.lacks(titles(light.Dishes), "红烧", "回锅", "辣")
}

func TestNothingFitsNamesTheConstraintWhichCanBeDropped(t *testing.T) {
	m := newHome(t)
	result := m.say("Dinner for three on Friday in under 2 minutes", kaoputest.Use("planMeal", `{"date":"Friday","servings":3,"maxMinutes":2}`))
	m.equal("gap and drafts", []any{result.Gap, len(result.Drafts)}, "[needs_answer 0]")
	m.contains(result.Text, "within 2 minutes")
	plan := m.plan("forget the time limit", `{"drop":["maxMinutes"]}`)
	m.equal("plan", []any{plan.Date, plan.Servings}, "[2027-03-05 3]")
}

func TestADraftCanBeWithdrawnAndWordsNeverConfirmIt(t *testing.T) {
	m := newHome(t)
	draft := m.draft(headline, "planMeal", headlineInput)
	m.say("确认")
	m.equal("state", m.state(draft), kaopu.Pending)
	m.contains(m.say("算了", kaoputest.Use("discardDraft", `{}`)).Text, "撤回")
	m.equal("state and meals", []any{m.state(draft), len(m.meals())}, "[superseded 0]")
}

func TestAWishIsMetByTheDishThatItNames(t *testing.T) {
	m := newHome(t).speaking(kaopu.English)
	m.stock("ground beef,500,g,2027-03-02\nonions,3,,\nrice,2,kg,")
	for want, title := range map[string]string{"steak": "Pan-seared steak", "burgers": "Beef burgers", "meatballs": "Meatballs in tomato sauce", "mac and cheese": "Macaroni cheese"} {
		m.contains(titles(m.anew().plan("We want "+want, `{"servings":4,"want":[%q]}`, want).Dishes), title)
	}
	m.equal("exclusions of a wish for meat dishes", len(m.anew().plan("要有荤菜", `{"servings":4,"want":["荤菜"]}`).Exclusions), 0)
}

func TestARunOfDaysMayBeFollowedByItsMeal(t *testing.T) {
	m := newHome(t)
	m.contains(string(call[kaopu.JSON](m, "planMeal", `{"date":"March 15-17 dinner"}`)), "2027-03-15", "2027-03-16", "2027-03-17")
}
