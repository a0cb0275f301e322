package offline

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/softmax"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/starter"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

var update = flag.Bool("update", false, "fit the files in weights again")

// family returns the household that the messages of testdata/senses are said in.
func family(message string) situation {
	s := situation{lang: kaopu.English, today: civil.Date{Year: 2027, Month: 3, Day: 8}}
	home, dinners := "eggs,milk,tomatoes,potatoes,ground beef,chicken thighs,cheddar,rice,carrots,onions,spinach,butter;paper towels,bananas",
		"spaghetti-bolognese garden-salad;pan-fried-salmon garlic-broccoli;lemon-roast-chicken potato-rosti"
	if text.HasHan(message) {
		s.lang, home, dinners = kaopu.Chinese, "鸡蛋,牛奶,西红柿,土豆,五花肉,鸡胸肉,豆腐,大米,胡萝卜,洋葱,菠菜,酸奶;洗洁精,香蕉",
			"red-braised-pork bok-choy;steamed-sea-bass garlic-broccoli;kung-pao-chicken vinegar-potatoes"
	}
	atHome, toBuy, _ := strings.Cut(home, ";")
	s.atHome, s.toBuy = strings.Split(atHome, ","), strings.Split(toBuy, ",")
	for _, r := range starter.Recipes() {
		s.titles = append(s.titles, r.Title, r.OtherTitle)
	}
	s.hasRecipe = func(name string) bool {
		return slices.ContainsFunc(s.titles, func(title string) bool { return strings.Contains(text.Fold(title), text.Fold(name)) })
	}
	for i, ids := range strings.Split(dinners, ";") {
		dishes := list.Map(strings.Fields(ids), func(id string) recipes.Dish {
			r := list.Filter(starter.Recipes(), func(r recipe.Recipe) bool { return r.ID == "starter-"+id })[0]
			return recipes.Dish{ID: r.ID, Title: kaopu.Text{ZH: r.Title, EN: r.OtherTitle}.In(s.lang)}
		})
		s.saved = append(s.saved, meals.Saved{Meal: meals.Meal{Slot: meals.Slot{Date: s.today.AddDays(i + 1), Mealtime: meals.Dinner}, Servings: 4, Dishes: dishes}})
	}
	return s
}

// A marked message has its sense written into it: "move: push [tomorrow|from] to [Friday|to]".
type marked struct {
	*evidence
	sense
	line string
}

var markedRole = regexp.MustCompile(`\[([^][|]+)\|([a-z+-]+)\]`)

func parseMarked(line string) marked {
	line, needed := strings.CutPrefix(line, "+ ")
	before, rest, follows := strings.Cut(line, " >> ")
	if !follows {
		rest = line
	}
	rest, unplanned := strings.CutPrefix(rest, "* ")
	act, written, _ := strings.Cut(rest, ": ")
	message := markedRole.ReplaceAllString(written, "$1")
	s := family(message)
	question := markedRole.ReplaceAllString(before, "$1")
	if unplanned {
		s.saved, s.atHome, s.toBuy = nil, nil, nil
	} else if follows && slices.Contains([]string{amends, extends, withdraws, redoes, apart, stands}, act) {
		s = afterDraft(before)
	} else if follows { // A question's marks are those of what it leaves for the message to refer to.
		s.about = newReading(question, s).named()
		s.about.List = newReading(question, s).hasKind("show-list")
		written = markedNames(before, s.about.Names) + written
	}
	if needed { // Saved meals have already put its foods on the list.
		s.toBuy = append(s.toBuy, names(list.Filter(mention.Find(s.about.Names+"\n"+message, s.today, mention.Names{}).Mentions, func(x mention.Mention) bool { return x.Slot == mention.Food }))...)
	}
	m := marked{newEvidence(newReading(message, s)), sense{act: act}, line}
	m.roles = slices.Repeat([]string{none}, len(m.Mentions))
	for _, at := range markedRole.FindAllStringSubmatchIndex(written, -1) {
		start := len(markedRole.ReplaceAllString(written[:at[0]], "$1"))
		end := start + at[3] - at[2]
		for i, x := range m.Mentions {
			if len(m.Original(0, x.Start)) < end && start < len(m.Original(0, x.End)) {
				m.roles[i] = written[at[4]:at[5]]
			}
		}
	}
	return m
}

// markedNames returns the names of a topic with the marks that its question gives them, as they stand before the next message.
func markedNames(question, names string) string {
	for _, found := range markedRole.FindAllStringSubmatch(question, -1) {
		names = strings.Replace(names, found[1], found[0], 1)
	}
	if names == "" {
		return ""
	}
	return names + "\n"
}

func markedLines(t *testing.T, pattern string) []string {
	return list.Map(labelled(t, pattern), func(c [2]string) string { return c[0] })
}

func markedMessages(t *testing.T, pattern string) (all []marked) {
	for _, line := range markedLines(t, pattern) {
		all = append(all, parseMarked(line))
		// Some are also said in an empty household, so that a free day or a new food alone does not tell the act.
		if act, _, _ := strings.Cut(line, ": "); len(all)%3 == 0 && slices.Contains([]string{"move", "swap", "clear", "later", "earlier", "stock", "list"}, act) {
			all = append(all, parseMarked("* "+line))
		} else if len(all)%3 == 1 && line[0] != '*' && (strings.Contains(line, "|to-buy]") || strings.Contains(line, "|bought]")) {
			all = append(all, parseMarked("+ "+line))
		}
	}
	return all
}

func fitModels(messages []marked) map[string]softmax.Model {
	examples := map[string][]softmax.Example{}
	for _, m := range messages {
		examples[actModel] = append(examples[actModel], softmax.Example{Features: m.ofMessage(), Label: m.act})
		for i, x := range m.Mentions {
			if name := modelOf(x); name != "" && m.act != none {
				examples[name] = append(examples[name], softmax.Example{Features: m.ofMention(i, m.act), Label: m.roles[i]})
			}
		}
	}
	models := map[string]softmax.Model{}
	for name, own := range examples {
		models[name] = softmax.Fit(own)
	}
	uses := map[string]int{}
	for _, m := range messages {
		for _, t := range m.tokens {
			uses[t.word]++
		}
	}
	var words strings.Builder
	for _, word := range slices.Sorted(maps.Keys(uses)) {
		if uses[word] > 1 {
			fmt.Fprintf(&words, "%s\t%d\n", word, uses[word])
		}
	}
	models[wordList] = softmax.Model(words.String())
	return models
}

// afterDraft returns the situation once a message has made its draft.
func afterDraft(message string) situation {
	s := family(message)
	r, err := readAlone(message, s)
	if err != nil || !r.drafts() {
		return s
	}
	s.last, s.asked = kaopu.Draft{ID: "draft", Action: r.calls[0].Name}, r.requests
	if s.last.Action == planMeal {
		q := pending.Decode[meals.PlanRequest](kaopu.JSON(r.calls[0].Arguments))
		s.last.Action, s.hand = saveMeal, meals.InHand{Pending: true, Wishes: meals.Wishes{Dishes: q.Want}}
		s.hand.Meals = list.Map(daysIn(q.Date), func(day civil.Date) meals.Meal { return meals.Meal{Slot: meals.Slot{Date: day}} })
	}
	return s
}

// fitFollowUps adds the models of what a message does to a draft. Most of the messages that leave it alone are others' first messages.
func fitFollowUps(models map[string]softmax.Model, followUps, others []marked) {
	const oneIn = 12
	var does, values []softmax.Example
	for _, m := range followUps {
		if m.last.ID == "" {
			continue
		}
		does = append(does, softmax.Example{Features: m.ofFollowUp(), Label: m.act})
		for i, x := range m.Mentions {
			if modelOf(x) != "" && (m.act == amends || m.act == extends) {
				values = append(values, softmax.Example{Features: m.ofMention(i, m.act+" "+m.draftKind()), Label: m.roles[i]})
			}
		}
	}
	for i := 0; i < len(others); i += oneIn {
		m, before := others[i], followUps[i*7%len(followUps)]
		if e := newEvidence(newReading(m.Original(m.earlier, len(m.Text)), before.situation)); before.last.ID != "" && m.earlier == 0 && before.lang == m.lang && !slices.ContainsFunc(e.Mentions, e.drafted) {
			does = append(does, softmax.Example{Features: e.ofFollowUp(), Label: map[bool]string{true: stands, false: apart}[m.act == none]})
		}
	}
	models[followModel], models[valueModel] = softmax.Fit(does), softmax.Fit(values)
}

// TestFitWeights writes the files in weights again. It takes about a minute.
func TestFitWeights(t *testing.T) {
	if !*update {
		t.Skip("run it with -update after a change to testdata/senses, the examples or the features")
	}
	alone := markedMessages(t, "testdata/senses/alone-*.txt")
	models := fitModels(append(markedMessages(t, "testdata/senses/after-question-*.txt"), alone...))
	fitted = models // They read the message that makes each draft.
	fitFollowUps(models, markedMessages(t, "testdata/senses/after-draft-*.txt"), alone)
	for name, model := range models {
		if err := os.WriteFile("weights/"+name+".tsv", []byte(model), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// The features, the examples and the weights must change together.
func TestTheWeightsStillFitTheirMessages(t *testing.T) {
	const oneIn = 25
	right, all := 0, 0
	for i, line := range markedLines(t, "testdata/senses/alone-*.txt") {
		if i%oneIn == 0 {
			m := parseMarked(line)
			if all++; slices.ContainsFunc(m.senses()[:1], func(s sense) bool { return s.act == m.act && slices.Equal(s.roles, m.roles) }) {
				right++
			}
		}
	}
	if t.Logf("%d of %d", right, all); right*100 < all*93 {
		t.Error("run TestFitWeights with -update")
	}
}

func TestDocumentedCommandsWorkWithAPantryAndAPlan(t *testing.T) {
	for message, want := range map[string]string{
		"买了两盒牛奶，周五过期": "op:add,food:牛奶,expires:03-12", "鸡蛋还剩4个": "op:set,food:鸡蛋,amount:4", "提醒我买酱油": "add:[酱油]", "取消明天的晚饭": "op:cancel,date:03-09",
		"今晚一家三口，想吃鱼": "servings:3,want:[鱼]", "安排下周的晚饭": "date:03-15,03-16", "都买好了": "bought:[all]", "扔掉过期的": "op:expired",
		"I bought 6 eggs": "op:add,food:eggs,amount:6", "Used 2 potatoes": "op:use,food:potatoes,amount:2", "We're out of milk": "op:use,food:milk}",
		"Move Thursday to Sunday": "op:move,date:03-11", "Add 2 lemons to the shopping list": "add:[2 lemons]", "Plan next week's dinners": "date:03-15,03-16",
		"周四不要花生": "op:edit,date:03-11,meal:dinner,exclude:[花生]", "重新安排明天的晚饭": "date:03-09,meal:dinner,replace:[all]", "something quick tomorrow": "planMeal{date:03-09", "make Wednesday vegetarian": "exclude:[vegetarian]",
		"I bought the bananas": "bought:[bananas]", "香蕉和洗洁精买好了": "bought:[香蕉,洗洁精]", "周三改吃红烧带鱼，把洗衣液加到清单": "add:[红烧带鱼]}]} changeShopping{add:[洗衣液]}",
		"清单加上双面胶和彩纸":                                                   "add:[双面胶,彩纸]",
		"Friday, the four of us, under 30 minutes":                     "servings:4",
		"Salmon is too dear, so do the baked cod on Wednesday instead": "replace:[Pan-fried salmon],add:[baked cod]",
		"Dinner for two tomorrow, use what we have, no peanuts":        "servings:2,exclude:[peanuts]",
		"明天两个人吃饭，尽量用家里的食材，不要花生":                                        "servings:2,exclude:[花生]",
	} {
		if got := describe(understand(message, family(message))); !strings.Contains(got, want) {
			t.Errorf("%s => %s, want %s", message, got, want)
		}
	}
}

func TestADraftThatMayHaveBeenCorrectedIsNotLeftPending(t *testing.T) {
	for _, c := range [][3]string{
		{"need to buy 6 avocados", "3 is plenty", "add:[3 avocados],correct:true"},
		{"把周三的晚饭挪到周五", "哎呀周五有课，周六吧", "to:03-13"},
		{"bought 5 peaches", "one fewer than that, I think", discardDraft},
		{"买了两个柚子", "还没买呢，我的意思是要买", discardDraft},
		{"bought 5 peaches", "thanks!", ""},
	} {
		if got := describe(understand(c[1], afterDraft(c[0]))); !strings.Contains(got, c[2]) || c[2] == "" && got != "" {
			t.Errorf("%s / %s => %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestWhatWasSaidBeforeIsNoRequest(t *testing.T) {
	for _, c := range [][2]string{{"记住女儿对花生过敏", "要买什么"}, {"除了香蕉都买了", "清单里还有什么"}, {"花生可以放了", "确认"}, {"is there any milk?", "what do I need to buy?"}} {
		s := family(c[0])
		s.about = understand(c[0], s).topic
		if a := understand(c[1], s); (&reading{answer: a}).drafts() {
			t.Errorf("%s / %s => %s", c[0], c[1], describe(a))
		}
	}
}

func TestAPartOfAMessageIsNeverDraftedAlone(t *testing.T) {
	for message, unwanted := range map[string]string{
		"Took the chicken thighs out of the freezer, they're in the fridge now": "op:use",
		"I bought everything except the bananas":                                "bought:[all]",
		"We have 500 g bacon and 2 salmon fillets":                              "amount:500 g}]",
		"周四一家三口，想吃鱼":                                                            "servings:3}]",
		"安排下周的晚饭，四个人，不要辣，周五出去吃":                                                 "03-18,03-19,03-20,03-21,meal:dinner,servings:4,exclude:[辣]}",
		"put the bananas on the list":                                           "remove",
		"清单上除了香蕉都买了":                                                            "remove",
		"香蕉改成4根":                                                                updatePantry,
		"We eat a lot of fish":                                                  updatePantry,
	} {
		if got := describe(understand(message, family(message))); strings.Contains(got, unwanted) {
			t.Errorf("%s => %s", message, got)
		}
	}
}
