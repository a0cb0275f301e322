package kitchen_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen"
)

func TestTheHeadlineRequestIsDraftedAndSavedOnce(t *testing.T) {
	m := newHome(t, nil)
	m.stock("鸡腿,500,克,2027-03-03", "西兰花,400,克,", "花生,200,克,")
	draft := m.draft(headline, "saveMeal")
	plan := decode[kitchen.Plan](m, draft.Content)
	m.equal("slot", plan.Slot, "{2027-03-02 dinner}")
	m.equal("servings", plan.Servings, 2)
	m.equal("exclusions", excluded(plan), "花生/meal")
	m.contains(texts(plan.FromPantry), "鸡腿", "西兰花")
	m.lacks(texts(slices.Concat(plan.FromPantry, plan.Shopping)), "花生")
	m.equal("meals before confirming", len(m.meals()), 0)

	m.equal("second receipt", m.confirm(draft).ID, m.confirm(draft).ID)
	m.equal("saved", join(m.meals(), func(meal kitchen.Meal) string { return titles(meal.Dishes) }), titles(plan.Dishes))
	m.equal("the next meal's exclusions", excluded(m.plan("后天三个人吃饭")), "")
}

func TestPlanMealHasTheContractsShape(t *testing.T) {
	m := newHome(t, nil)
	type shape struct {
		Date       string `json:"date"`
		Meal       string `json:"meal"`
		Servings   int    `json:"servings"`
		Exclusions []struct {
			Food  string `json:"food"`
			Scope string `json:"scope"`
		} `json:"exclusions"`
		Dishes   []kitchen.Dish `json:"dishes"`
		Shopping []kitchen.Item `json:"shopping"`
		Draft    *kaopu.Draft   `json:"draft"`
	}
	out := call[shape](m, "planMeal", `{"date":"2027-03-05","meal":"lunch","servings":3,"exclude":["西红柿"]}`)
	m.equal("fields", []any{out.Date, out.Meal, out.Servings, out.Exclusions, out.Draft.Action}, "[2027-03-05 lunch 3 [{番茄 meal}] saveMeal]")
	content := decode[shape](m, out.Draft.Content)
	m.equal("the draft's dishes", content.Dishes, out.Dishes)
	m.equal("the draft's shopping", texts(content.Shopping), texts(out.Shopping))
	m.contains(string(call[kaopu.JSON](m, "planMeal", `{"save":false}`)), `"draft":null`, `"exclusions":[]`)
	m.equal("a typed list", excluded(call[kitchen.Plan](m, "planMeal", `{"exclude":["花生 沙葱果，香菜", "quandong and green onion"]}`)),
		"花生/meal; 沙葱果/meal; 香菜/meal; quandong/meal; scallion/meal")
	m.contains(string(call[kaopu.JSON](m, "readPantry", `{}`)), `"items":[]`)
}

func TestPlanMealsSchemaNamesEveryField(t *testing.T) {
	m := newHome(t, nil)
	tools := m.app.Catalog(m.ctx).Tools
	output := tools[slices.IndexFunc(tools, func(tool kaopu.ToolInfo) bool { return tool.Name == "planMeal" })].Output
	schema := decode[struct {
		Properties map[string]kaopu.JSON `json:"properties"`
	}](m, output)
	for field := range call[map[string]kaopu.JSON](m, "planMeal", `{}`) {
		m.equal(field+" is in the schema", schema.Properties[field] != nil, true)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	m := newHome(t, nil)
	for _, c := range [][2]string{
		{"planMeal", `{"date":"2027-02-30"}`}, {"planMeal", `{"servings":0}`}, {"planMeal", `{"servings":101}`}, {"planMeal", `{"meal":"tea"}`},
		{"listMeals", `{"from":"2027-03-05","to":"2027-03-01"}`}, {"listMeals", `{"from":"2000-01-01","to":"2027-03-01"}`},
		{"searchRecipes", `{"query":"egg","topK":1000}`}, {"updatePantry", `{"changes":[]}`},
		{"updatePantry", `{"changes":[{"op":"add","food":"egg","amount":"-3"}]}`}, {"saveMeal", `{"dishes":["no such dish"]}`},
		{"cancelMeal", `{}`}, {"addShopping", `{"items":[" "]}`}, {"tickShopping", `{"all":true}`},
	} {
		m.equal(c[0]+" "+c[1], kaopu.CodeOf(m.refusal(c[0], c[1])), kaopu.Invalid)
	}
}

func TestDontSaveMakesNoDraftUntilAsked(t *testing.T) {
	m := newHome(t, nil)
	result := m.say("明天两个人吃饭，不要花生，不用保存")
	m.equal("drafts", len(result.Drafts), 0)
	m.contains(result.Text, "没有保存")
	m.equal("drafts after a revision", len(m.say("改成三个人").Drafts), 0)
	plan := m.plan("保存")
	m.equal("plan", []any{plan.Servings, excluded(plan)}, "[3 花生/meal]")
}

func TestAPantryNeverFilledIsNotSetUp(t *testing.T) {
	m := newHome(t, nil)
	m.contains(m.say(headline).Text, "还没有设置")
	plan := m.plan(headline)
	m.equal("from the pantry", len(plan.FromPantry), 0)
	m.equal("has a shopping list", len(plan.Shopping) > 0, true)
}

func TestAnUnreadablePantryIsNeverEmpty(t *testing.T) {
	m := newHome(t, nil)
	m.stock("鸡蛋,6,个,")
	m.must(m.app.DB().Write(m.ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE kitchen_pantry SET amount = 'garbled' WHERE tenant = $tenant`)
		return err
	}))
	for _, text := range []string{headline, "家里有什么", "现在能做什么"} {
		result := m.anew().say(text)
		m.equal(text, result.Gap, kaopu.GapUnavailable)
		m.contains(result.Text, "读不出来")
		m.lacks(result.Text, "是空的", "用家里的：")
	}
}

func TestFollowUpsReviseTheDraft(t *testing.T) {
	m := newHome(t, nil)
	first := m.draft(headline, "saveMeal")
	three := m.plan("改成三个人")
	m.equal("first draft", m.state(first), kaopu.Superseded)
	m.equal("revised", []any{three.Date, three.Servings, excluded(three)}, "[2027-03-02 3 花生/meal]")

	swapped := m.plan("第二道换一下")
	m.equal("first dish", swapped.Dishes[0].ID, three.Dishes[0].ID)
	m.lacks(titles(swapped.Dishes), three.Dishes[1].Title)

	named := m.plan("把第二道换成麻婆豆腐")
	m.equal("dishes", titles(named.Dishes[:2]), three.Dishes[0].Title+"; 麻婆豆腐")
	more := m.plan("再加一道菜")
	m.equal("count", len(more.Dishes), len(named.Dishes)+1)
	fewer := m.plan("去掉第一道")
	m.equal("count", len(fewer.Dishes), len(named.Dishes))
	m.lacks(titles(fewer.Dishes), more.Dishes[0].Title)

	m.equal("exclusions", excluded(fewer), "花生/meal")
	m.equal("exclusions", excluded(m.plan("花生可以放了")), "")
	m.equal("date", m.plan("改到周五").Date, "2027-03-05")
}

func TestWordsNeverConfirm(t *testing.T) {
	m := newHome(t, nil)
	draft := m.draft(headline, "saveMeal")
	m.contains(m.say("确认").Text, draft.ID)
	m.equal("state", m.state(draft), kaopu.Pending)
	m.say("算了")
	m.equal("state", m.state(draft), kaopu.Superseded)
	m.equal("meals", len(m.meals()), 0)
}

func TestAnUnclearFoodIsAskedAboutAndLeftOut(t *testing.T) {
	m := newHome(t, nil)
	result := m.say("Dinner tonight for two. If it has pineapple in it I'm leaving.")
	m.equal("gap", result.Gap, kaopu.GapNeedsAnswer)
	m.equal("meanwhile", excluded(decode[kitchen.Plan](m, result.Drafts[0].Content)), "pineapple/meal")
	m.equal("after yes", excluded(m.plan("yes")), "")
}

func TestAWeekRepeatsNothingAndLeavesSavedMealsAlone(t *testing.T) {
	m := newHome(t, nil)
	m.save("2027-03-09", "宫保鸡丁")
	m.plan("安排下周的晚饭，三个人，不要牛肉")
	m.confirm(m.draft("周三换一道", "saveMeal"))
	meals := m.meals()
	m.equal("meals", len(meals), 7)
	m.equal("Tuesday", titles(meals[1].Dishes), "Kung pao chicken")
	seen := map[string]bool{}
	for _, meal := range meals {
		for _, d := range meal.Dishes {
			m.equal(d.Title+" repeats", seen[d.ID], false)
			seen[d.ID] = true
		}
	}
	friday := m.plan("周五改成四个人")
	m.equal("one day is revised", []any{friday.Date, friday.Servings, len(friday.Later), excluded(friday)}, "[2027-03-12 4 0 牛肉/meal]")
}

func TestSeveralMealsOfADay(t *testing.T) {
	m := newHome(t, nil)
	before := m.plan("明天的午饭和晚饭，两个人")
	after := m.plan("午饭换一道")
	m.equal("slots", []any{after.Slot, after.Later[0].Slot}, "[{2027-03-02 lunch} {2027-03-02 dinner}]")
	m.equal("dinner", titles(after.Later[0].Dishes), titles(before.Later[0].Dishes))
	m.lacks(titles(after.Dishes), before.Dishes[0].Title, before.Later[0].Dishes[0].Title)
}

func TestWishesAreMet(t *testing.T) {
	m := newHome(t, nil)
	plan := m.plan("Fish tonight for the four of us, under 30 minutes")
	m.equal("servings", plan.Servings, 4)
	for _, d := range plan.Dishes {
		m.equal(d.Title+" is quick", d.Minutes > 0 && d.Minutes <= 30, true)
	}
	m.contains(m.say("is there fish in it?").Text, "has fish")
}

func TestWhatIsAtHomeAndExpiresFirstIsUsed(t *testing.T) {
	m := newHome(t, nil)
	m.stock("五花肉,1,斤,", "鸡蛋,6,个,", "西红柿,3,个,2027-03-05")
	m.contains(texts(m.plan(headline).FromPantry), "五花肉", "西红柿")

	m = newHome(t, nil)
	m.stock("西葫芦,500,克,2027-04-01", "小白菜,500,克,2027-03-02", "西兰花,500,克,2027-02-28")
	used := texts(m.plan(headline).FromPantry)
	m.contains(used, "小白菜")
	m.lacks(used, "西兰花")
}

func TestNothingFitsNamesTheConstraint(t *testing.T) {
	result := newHome(t, nil).say("Dinner for two tomorrow in under 2 minutes")
	if result.Gap != kaopu.GapNeedsAnswer || len(result.Drafts) > 0 || !strings.Contains(result.Text, "within 2 minutes") {
		t.Errorf("got gap %q, %d drafts and: %s", result.Gap, len(result.Drafts), result.Text)
	}
}

func TestExclusionsCoverGroupsChoicesAndDoubt(t *testing.T) {
	m := newHome(t, nil)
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
	m.contains(m.say("葱花鸡蛋饼里有鸡肉吗").Text, "没有鸡肉")
}

func TestNoCorpusDinnerHoldsAnExcludedFood(t *testing.T) {
	m := newHome(t, nil)
	m.loadCorpus("recipes", "howtocook/dishes")
	m.loadCorpus("recipes", "based-cooking/recipes")
	for text, words := range map[string][]string{
		"安排下周的晚饭，六个人，花生和海鲜过敏":                                                {"花生", "虾", "蚝油", "蟹", "鱼露"},
		"Plan next week's dinners for six, we're allergic to dairy and eggs": {"cheese", "cream", " eggs", "yogurt"},
	} {
		plan := m.anew().plan(text)
		for _, meal := range append(plan.Later, plan.PlannedMeal) {
			for _, d := range slices.DeleteFunc(meal.Dishes, func(d kitchen.Dish) bool { return len(d.LeaveOut) > 0 }) {
				m.lacks(strings.ToLower(call[kitchen.Recipe](m, "showRecipe", `{"recipe":%q}`, d.ID).Markdown), words...)
			}
		}
	}
}

func TestADoubtfulCompoundRulesADishOutOnlyForAnAllergy(t *testing.T) {
	m := newHome(t, nil)
	m.load("recipes", "菜.md", "# 秘制拌菠菜\n\n份量：2 人\n\n## 食材\n\n- 菠菜 300 克\n- 芝麻酱 20 克\n\n## 做法\n\n1. 拌匀。\n")
	disliked := m.plan("明天想吃秘制拌菠菜，不要花生")
	m.contains(titles(disliked.Dishes), "秘制拌菠菜")
	m.contains(strings.Join(disliked.Notes, ""), "请看芝麻酱的标签")
	m.lacks(titles(m.anew().plan("明天想吃秘制拌菠菜，我对花生过敏").Dishes), "秘制拌菠菜")
}

func TestAskingWhetherItIsSavedChangesNothing(t *testing.T) {
	for _, question := range []string{"保存了吗？", "有没有保存", "Is it saved?", "did you save it"} {
		m := newHome(t, nil)
		draft := m.draft(headline, "saveMeal")
		m.equal("drafts made by "+question, len(m.say(question).Drafts), 0)
		m.confirm(draft)
		m.contains(m.say(question).Text, "2027-03-02")
	}
}
