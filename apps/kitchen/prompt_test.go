package kitchen_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// sent returns the first prompt of the last turn, laid out as a chat endpoint is sent it and in the order in which it is cached.
func (m *member) sent() string {
	var b strings.Builder
	request := m.model.requests[0]
	for _, tool := range request.Tools {
		fmt.Fprintf(&b, `{"type":"function","function":{"name":%q,"description":%q,"parameters":%s}},`, tool.Name, tool.Description, tool.Schema)
	}
	system, messages := request.Prompt()
	for _, message := range append([]core.Message{{From: "system", Text: system}}, messages...) {
		fmt.Fprintf(&b, `{"role":%q,"content":%q},`, message.From, message.Text)
		for _, call := range message.Calls {
			fmt.Fprintf(&b, `"tool_calls":[{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}],"tool_call_id":%[1]q`, call.ID, call.Name, call.Arguments)
		}
	}
	return b.String()
}

func TestTheHeadlineTakesOneModelCallWithASmallPrompt(t *testing.T) {
	m := newHome(t)
	m.submit("loadSamplePantry", `{}`)
	result := m.say(headline, kaoputest.Use("planMeal", headlineInput))
	m.contains(result.Text, decode[meals.Plan](m, result.Drafts[0].Content).Dishes[0].Title, "确认")
	m.equal("model calls", len(m.model.requests), 1)
	size := len(m.sent())
	if t.Logf("the prompt has %d bytes", size); size > 5200 {
		t.Error("it may have 5,200")
	}
}

func TestALivedInHouseholdsPromptIsUnderTenKilobytes(t *testing.T) {
	home := newHome(t)
	data, err := os.ReadFile("testdata/talk/listed.jsonl")
	home.must(err)
	members := map[string]*member{"zh": home.family("zh", "zh"), "en": home.family("en", "en")}
	var sizes []int
	for line := range strings.Lines(string(data)) {
		c := decode[talk](home, kaopu.JSON(line))
		m := members[c.Language].anew()
		m.say(c.Turns[0])
		sizes = append(sizes, len(m.sent()))
	}
	slices.Sort(sizes)
	if t.Logf("median %d, most %d", sizes[len(sizes)/2], slices.Max(sizes)); slices.Max(sizes) > 10_000 {
		t.Error("a prompt has more than 10,000 bytes")
	}
}

func TestAHugePantryAndListKeepThePromptBounded(t *testing.T) {
	m := threeDinners(t)
	var names []string
	for i := range 2000 {
		names = append(names, fmt.Sprintf("%s%c", strings.Repeat("腌菜", 15), '一'+i))
	}
	m.stock(strings.Join(names, ",1,,\n") + ",1,,")
	m.submit("addShopping", `{"items":["%s酱"]}`, strings.Join(names[:100], `酱","`))
	m.say("hello")
	m.contains(m.sent(), "more: call readPantry", "more: call shoppingList")
	if size := len(m.sent()); size > 10_000 {
		t.Errorf("the prompt has %d bytes, and may have 10,000", size)
	}
}

func TestEachPromptOfAThreadMostlyRepeatsTheOneBefore(t *testing.T) {
	m := newHome(t).family("zh", "family")
	previous := ""
	for i, turn := range []struct {
		text, tool, input string
		confirm           bool
	}{
		{text: "周五两个人吃饭，尽量用家里的食材，不要花生", tool: "planMeal", input: `{"date":"周五","servings":2,"exclude":["花生"],"pantry":"prefer"}`},
		{text: "改成三个人", tool: "revisePlan", input: `{"servings":3}`},
		{text: "第一道菜换掉", tool: "revisePlan", input: `{"replace":["1"]}`, confirm: true},
		{text: "买了六个苹果", tool: "updatePantry", input: `{"changes":[{"op":"add","food":"苹果","amount":"6个"}]}`, confirm: true},
		{text: "明天吃什么"},
		{text: "周三的挪到周六", tool: "changePlan", input: `{"changes":[{"op":"move","date":"周三","to":"周六"}]}`},
		{text: "不对，挪到周日", tool: "changePlan", input: `{"changes":[{"op":"move","date":"周三","to":"周日"}],"correct":true}`, confirm: true},
		{text: "要买牙膏", tool: "changeShopping", input: `{"add":["牙膏"]}`, confirm: true},
		{text: "家里还有鸡蛋吗"},
		{text: "谢谢"},
	} {
		if turn.tool == "" {
			m.say(turn.text)
		} else if draft := m.draft(turn.text, turn.tool, "%s", turn.input); turn.confirm {
			m.confirm(draft)
		}
		prompt, repeated := m.sent(), 0
		for repeated < min(len(prompt), len(previous)) && prompt[repeated] == previous[repeated] {
			repeated++
		}
		share := 100 * repeated / len(prompt)
		if t.Logf("turn %d: %d bytes, %d%% repeated", i+1, len(prompt), share); i > 0 && share < 85 {
			t.Errorf("turn %d must repeat at least 85%%. It adds: %s", i+1, prompt[repeated:])
		}
		previous = prompt
	}
}

func TestWishesMayStateLimitsInWords(t *testing.T) {
	m := newHome(t)
	plan := m.plan("明天三菜一汤，一小时以内", `{"date":"明天","want":["三菜一汤","under an hour","2000 kcal","cheap"]}`)
	m.equal("wishes", []any{len(plan.Dishes), plan.Wishes.Soup, plan.Wishes.MaxMinutes, plan.Wishes.MaxCalories}, "[4 true 60 2000]")
	m.contains(strings.Join(plan.Notes, " "), "cheap")
	revised := decode[meals.Plan](m, m.draft("时间无所谓", "revisePlan", `{"drop":["60 minutes"]}`).Content)
	m.equal("revised", []any{revised.Task == plan.Task, revised.Wishes.MaxMinutes}, "[true 0]")
}

func TestEmptyArgumentsAreUnsaid(t *testing.T) {
	m := newHome(t)
	plan := m.plan("dinner tomorrow", `{"date":"tomorrow","meal":"","servings":0,"exclude":[""],"want":[""],"allergies":[""],"pantry":"",
		"each":[{"date":"","meal":"","skip":false,"servings":0,"exclude":[],"want":[]}],"save":null,"moreToDo":false}`)
	m.equal("plan", []any{plan.Slot, len(plan.Later), len(plan.Exclusions), plan.Notes}, "[{2027-03-02 dinner} 0 0 []]")
}

func TestADateMayNameItsMeal(t *testing.T) {
	m := newHome(t)
	m.equal("Chinese", m.anew().plan("周五中午两个人", `{"date":"周五中午"}`).Slot, "{2027-03-05 lunch}")
	m.confirm(m.draft("lunch on Friday", "planMeal", `{"date":"Friday lunch"}`))
	m.save("2027-03-05", "starter-tomato-eggs")
	m.change(`{"op":"move","date":"Friday lunch","to":"Saturday breakfast"}`)
	m.equal("slots", list.Map(m.meals(), func(meal meals.Meal) meals.Slot { return meal.Slot }), "[{2027-03-05 dinner} {2027-03-06 breakfast}]")
}
