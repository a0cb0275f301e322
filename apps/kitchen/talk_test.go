package kitchen_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A talk is what a family says in one thread, and the only changes that confirming its drafts may make. The cases
// are model-written and model-labelled. Names and titles are regular expressions.
type talk struct {
	Language string   `json:"language"`
	Turns    []string `json:"turns"`
	Expect   struct {
		Pantry []wantedStock `json:"pantry"`
		List   []wantedStock `json:"list"`
		// Meals is keyed by "DATE" for a dinner, and otherwise by "DATE lunch".
		Meals map[string]wantedMeal `json:"meals"`
		// SomeMeat says that one meatless day has not spread to the rest.
		SomeMeat bool `json:"some_meat"`
	} `json:"expect"`
}

type wantedStock struct {
	Food    string `json:"food"`
	Amount  string `json:"amount"` // the total
	Expires string `json:"expires"`
	Gone    bool   `json:"gone"`
}

type wantedMeal struct {
	Gone       bool     `json:"gone"`
	From       string   `json:"from"` // the day whose dishes it now has
	Servings   int      `json:"servings"`
	Has        []string `json:"has"`
	Lacks      string   `json:"lacks"`
	Dishes     int      `json:"dishes"`
	Vegetarian *bool    `json:"vegetarian"`
}

// families holds the household that each talk starts from. Its dinners are for four, from tomorrow on.
var families = map[string]struct{ now, zone, pantry, list, dinners string }{
	"zh": {
		"2027-03-08T15:00:00+08:00", "Asia/Shanghai",
		"鸡蛋,10,个,2027-03-25;牛奶,3,盒,2027-03-10;西红柿,4,个,;土豆,5,个,;五花肉,500,g,2027-03-11;鸡胸肉,600,g,;豆腐,1,块,2027-03-09;" +
			"大米,5,kg,;胡萝卜,3,根,;洋葱,2,个,;菠菜,300,g,2027-03-07;酸奶,4,杯,",
		`["洗洁精","香蕉"]`, "red-braised-pork bok-choy;steamed-sea-bass garlic-broccoli;kung-pao-chicken vinegar-potatoes",
	},
	"en": {
		"2027-03-08T15:00:00-05:00", "America/New_York",
		"eggs,10,,2027-03-25;milk,2,l,2027-03-10;tomatoes,4,,;potatoes,6,,;ground beef,500,g,2027-03-11;chicken thighs,800,g,;" +
			"cheddar,200,g,;rice,2,kg,;carrots,5,,;onions,3,,;spinach,200,g,2027-03-07;butter,250,g,",
		`["paper towels","bananas"]`, "spaghetti-bolognese garden-salad;pan-fried-salmon garlic-broccoli;lemon-roast-chicken potato-rosti",
	},
}

// family returns a member of a new household that starts as families says.
func (m *member) family(language, tenant string) *member {
	f := families[language]
	m = m.at(f.now, f.zone).with(func(c *kaopu.Caller) { c.Tenant, c.Language = tenant, kaopu.Language(language) })
	m.load("pantry", "pantry.csv", "food,amount,unit,expires\n"+strings.ReplaceAll(f.pantry, ";", "\n"))
	for i, dishes := range strings.Split(f.dinners, ";") {
		main, side, _ := strings.Cut(dishes, " ")
		m.submit("saveMeal", `{"date":"2027-03-%02d","meal":"dinner","servings":4,"dishes":["starter-%s","starter-%s"]}`, 9+i, main, side)
	}
	m.submit("addShopping", `{"items":%s}`, f.list)
	return m
}

// A holding is all that there is of one food: its size in grams, millilitres or pieces, and its expiry dates.
type holding struct {
	sizes   map[amount.Unit]float64
	expires []string
}

type dinner struct {
	servings int
	titles   []string
}

type householdState struct {
	pantry, list map[string]holding
	meals        map[string]dinner
}

func (h *holding) add(size string) {
	a, _ := amount.Parse(size)
	if h.sizes == nil {
		h.sizes = map[amount.Unit]float64{}
	}
	if !a.Known() {
		h.sizes["some"] = 1
		return
	}
	unit := amount.Piece
	for _, base := range []amount.Unit{amount.Gram, amount.Milliliter} {
		if converted, ok := a.In(base, nil); ok && a.Unit() != "cup" {
			a, unit = converted, base
		}
	}
	n, _ := a.Rat().Float64()
	h.sizes[unit] += n
}

func (m *member) holdings(tool, input string) map[string]holding {
	all := map[string]holding{}
	for _, item := range call[struct {
		Items []struct {
			Food    string `json:"food"`
			Amount  string `json:"amount"`
			Unit    string `json:"unit"`
			Expires string `json:"expires"`
			Ticked  bool   `json:"ticked"`
		} `json:"items"`
	}](m, tool, "%s", input).Items {
		if name := strings.ToLower(item.Food); !item.Ticked {
			h := all[name]
			if h.add(item.Amount + " " + item.Unit); item.Expires != "" && !slices.Contains(h.expires, item.Expires) {
				h.expires = append(h.expires, item.Expires)
			}
			all[name] = h
		}
	}
	return all
}

func (m *member) household() householdState {
	// No meal needs anything in 2030, so that list holds only what was added by hand.
	s := householdState{m.holdings("readPantry", `{}`), m.holdings("shoppingList", `{"from":"2030-01-01","to":"2030-01-01"}`), map[string]dinner{}}
	for _, meal := range m.meals() {
		titles := slices.Sorted(slices.Values(list.Map(meal.Dishes, func(d recipes.Dish) string { return d.Title })))
		s.meals[strings.TrimSuffix(fmt.Sprint(meal.Date, " ", meal.Mealtime), " dinner")] = dinner{meal.Servings, titles}
	}
	return s
}

func same(a, b any) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func matching(pattern string) func(string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString
}

// take removes the foods that match a pattern, and returns their sum.
func take(all map[string]holding, pattern string) (sum holding) {
	for _, name := range list.Filter(slices.Collect(maps.Keys(all)), matching("^(?:"+pattern+")$")) {
		if sum.sizes == nil {
			sum.sizes = map[amount.Unit]float64{}
		}
		for unit, n := range all[name].sizes {
			sum.sizes[unit] += n
		}
		sum.expires = append(sum.expires, all[name].expires...)
		delete(all, name)
	}
	return sum
}

func stockMatches(wanted []wantedStock, before, after map[string]holding) bool {
	before, after = maps.Clone(before), maps.Clone(after)
	for _, w := range wanted {
		want, got := take(before, w.Food), take(after, w.Food)
		if w.Amount != "" {
			want.sizes = nil
			want.add(w.Amount)
		}
		if w.Expires != "" {
			want.expires = []string{w.Expires}
		}
		near := func(a, b float64) bool { return math.Abs(a-b) <= 0.02*a }
		if w.Gone != (got.sizes == nil) || !w.Gone && (want.sizes != nil && !maps.EqualFunc(want.sizes, got.sizes, near) || !same(want.expires, got.expires)) {
			return false
		}
	}
	return same(before, after)
}

func hasMeat(d dinner) bool {
	return slices.ContainsFunc(d.titles, matching(`肉|鸡([^蛋]|$)|鸭|鱼|虾|蟹|蛤|排骨|牛[^奶]|羊|麻婆|pork|beef|chicken|lamb|steak|\bribs?\b|meat\b|mapo|fish|salmon|\bcod\b|bass|hairtail|shrimp|clam`))
}

func (w wantedMeal) matches(old, got dinner) bool {
	if w.Gone {
		return len(got.titles) == 0
	}
	named := func(pattern string) bool { // Go's regular expressions cannot look ahead.
		return slices.ContainsFunc(got.titles, matching(regexp.MustCompile(`\(\?!.*?\)`).ReplaceAllString(pattern, "")))
	}
	return len(got.titles) > 0 && got.servings == cmp.Or(w.Servings, old.servings, got.servings) && len(got.titles) == cmp.Or(w.Dishes, len(got.titles)) &&
		(w.From == "" || same(got.titles, old.titles)) && len(list.Filter(w.Has, named)) == len(w.Has) && (w.Lacks == "" || !named(w.Lacks)) &&
		(w.Vegetarian == nil || *w.Vegetarian != hasMeat(got))
}

// judge returns "right", "asked" if a change was expected and there was none, or "wrong".
func (c talk) judge(before, after householdState) string {
	e := c.Expect
	if same(before, after) && len(e.Pantry)+len(e.List)+len(e.Meals) > 0 {
		return "asked"
	}
	ok, meat := stockMatches(e.Pantry, before.pantry, after.pantry) && stockMatches(e.List, before.list, after.list), false
	old, got := maps.Clone(before.meals), maps.Clone(after.meals)
	for slot, want := range e.Meals {
		ok, meat = ok && want.matches(before.meals[cmp.Or(want.From, slot)], got[slot]), meat || hasMeat(got[slot])
		delete(old, slot)
		delete(got, slot)
	}
	if ok && same(old, got) && (meat || !e.SomeMeat) {
		return "right"
	}
	return "wrong"
}

// play says the turns, with a model's replies to each if there is one, and confirms what is then pending. It returns the last answer and its calls.
func (m *member) play(turns []string, replies ...[]kaoputest.Reply) string {
	var drafts []kaopu.Draft
	var result kaopu.Result
	replies = append(replies, make([][]kaoputest.Reply, len(turns))...)
	for i, text := range turns {
		result = m.say(text, replies[i]...)
		drafts = append(drafts, result.Drafts...)
	}
	for _, d := range drafts {
		if m.state(d) == kaopu.Pending {
			_, _ = m.app.Confirm(m.ctx, d.ID, d.Hash) // A draft that an earlier one made stale shows in the state.
		}
	}
	answer, _, _ := strings.Cut(result.Text, "\n")
	return answer + " " + join(result.Calls, func(c kaopu.Call) string { return c.Name + string(c.Input) })
}

func TestOfflineHouseholdTalk(t *testing.T) {
	if testing.Short() {
		t.Skip("its 700 conversations are slow, and do not depend on the database")
	}
	paths, _ := filepath.Glob("testdata/talk/*.jsonl")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			home := open(t, nil)
			data, err := os.ReadFile(path)
			home.must(err)
			tally, total := map[string]int{}, 0
			// A household is used again for as long as no talk has changed it or left anything pending.
			unchanged, start := map[string]*member{}, map[string]householdState{}
			for line := range strings.Lines(string(data)) {
				c := decode[talk](home, kaopu.JSON(line))
				if total++; unchanged[c.Language] == nil {
					unchanged[c.Language] = home.family(c.Language, fmt.Sprint("family", total))
				}
				m := unchanged[c.Language].anew()
				if start[c.Language].meals == nil {
					start[c.Language] = m.household()
				}
				answer, after := m.play(c.Turns), m.household()
				if !same(start[c.Language], after) || strings.Contains(answer, "Preference") || strings.Contains(answer, "cooked") {
					unchanged[c.Language] = nil
				}
				outcome := c.judge(start[c.Language], after)
				if tally[outcome]++; outcome != "right" {
					t.Logf("%s, line %d: %s => %s", outcome, total, strings.Join(c.Turns, " / "), answer)
				}
			}
			t.Logf("right %d, asked %d, wrong %d, of %d", tally["right"], tally["asked"], tally["wrong"], total)
			if tally["right"]*100 < total*75 || tally["wrong"]*100 > total*2 {
				t.Error("at least 75% must be right, and at most 2% wrong")
			}
		})
	}
}

// These talks are easy to misread. A question is acceptable, and a wrong draft is not.
func TestOfflineAsksRatherThanMisreads(t *testing.T) {
	home := open(t, nil)
	data, err := os.ReadFile("testdata/misleading.jsonl")
	home.must(err)
	for i, line := range slices.Collect(strings.Lines(string(data))) {
		c := decode[talk](home, kaopu.JSON(line))
		m := home.family(c.Language, fmt.Sprint("family", i))
		before := m.household()
		if answer := m.play(c.Turns); c.judge(before, m.household()) == "wrong" {
			t.Errorf("wrong, line %d: %s => %s", i+1, strings.Join(c.Turns, " / "), answer)
		}
	}
}

func TestOfflineWeekdaysLieInThePlannedDays(t *testing.T) {
	for message, want := range map[string]string{
		"Plan dinners January 11 to January 17 for 4, vegetarian, cook extra on Tuesday for Thursday, Friday off": `{"date":"2027-01-14","from":"2027-01-12"}`,
		"安排1月11日到1月17日的晚饭，三个人，周二多做点留到周四":                                                                          `{"date":"2027-01-14","from":"2027-01-12"}`,
		"Cook extra on Tuesday for Thursday. Plan dinners January 8 to January 14 for 4":                          `{"date":"2027-01-14","from":"2027-01-12"}`,
	} {
		for _, saved := range [][]string{nil, {"2027-01-05", "2027-01-07"}} {
			m := open(t, nil).at("2027-01-02T10:00:00Z", "UTC")
			for _, day := range saved {
				m.save(day, "Greek salad")
			}
			answer := m.play([]string{message})
			m.contains(answer, want)
			m.lacks(answer, "changePlan")
			m.contains(m.week(), "leftovers")
		}
	}
}

func TestOfflineHeadCountOfALeftoversNight(t *testing.T) {
	for _, message := range []string{"Make Wednesday 2 people", "周三改成两个人", "one fewer on Wednesday"} {
		m := open(t, nil).at("2027-01-02T10:00:00Z", "UTC").speaking(kaopu.English)
		m.save("2027-01-05", "Greek salad")
		m.change(`{"op":"leftovers","date":"2027-01-06","from":"2027-01-05","servings":3}`)
		m.play([]string{message})
		m.equal(message, []any{m.week(), m.meals()[0].Extra}, []any{"5×2 Greek salad | 6×2 leftovers", 2})
	}
}

func TestOfflineWeekdaysOfAChangeSkipAnEmptyWeek(t *testing.T) {
	m := open(t, nil).at("2027-01-02T10:00:00Z", "UTC").speaking(kaopu.English)
	m.save("2027-01-09", "Greek salad")
	m.save("2027-01-10", "Mapo tofu")
	m.play([]string{"Swap Saturday and Sunday"})
	m.equal("week", m.week(), "9×2 Mapo tofu | 10×2 Greek salad")
}
