package offline

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/meals"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/pending"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipes"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stance"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

var wednesday = civil.Date{Year: 2027, Month: 3, Day: 10}

func emptyHouse(message string) situation {
	return situation{lang: map[bool]kaopu.Language{true: "zh", false: "en"}[text.HasHan(message)], today: wednesday, titles: []string{"红烧肉", "麻婆豆腐", "mapo tofu"}, hasRecipe: func(string) bool { return true }}
}

// withDraft adds a pending dinner for tomorrow, and a saved one for today.
func withDraft(message string) situation {
	s := emptyHouse(message)
	meal := meals.Meal{Slot: meals.Slot{Date: wednesday, Mealtime: meals.Dinner}, Servings: 2, Dishes: []recipes.Dish{{ID: "a", Title: "红烧肉"}, {ID: "b", Title: "Carbonara"}}}
	s.saved = []meals.Saved{{Meal: meal}}
	meal.Date = wednesday.AddDays(1)
	s.hand, s.last = meals.InHand{Meals: []meals.Meal{meal}, Pending: true}, kaopu.Draft{ID: "draft", Action: saveMeal}
	return s
}

func describe(a answer) string {
	calls := list.Map(a.calls, func(c kaopu.ToolCall) string { return c.Name + c.Arguments })
	if a.needsAnswer {
		calls = append(calls, "asks")
	} else if a.question != "" {
		calls = append(calls, "notes")
	}
	return strings.NewReplacer(`"`, "", "2027-", "").Replace(strings.Join(calls, " "))
}

// labelled returns the messages of some files, each with what follows its " => ".
func labelled(t *testing.T, pattern string) (cases [][2]string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(file)) {
			message, label, _ := strings.Cut(strings.TrimSpace(line), " =>")
			cases = append(cases, [2]string{message, strings.TrimSpace(label)})
		}
	}
	if len(cases) == 0 {
		t.Fatalf("no cases in %s", pattern)
	}
	return cases
}

func TestEveryKindOfTheExamplesHasAMeaning(t *testing.T) {
	for _, name := range model().Kinds() {
		if _, ok := kinds[name]; !ok {
			t.Errorf("kinds lacks %q", name)
		}
	}
	if len(kinds) != len(model().Kinds()) {
		t.Error("a kind has no examples")
	}
}

// A message that starts with "* " follows a draft.
func TestMessagesMakeTheseCalls(t *testing.T) {
	for i, c := range labelled(t, "testdata/calls.txt") {
		s := emptyHouse(c[0])
		message, follows := strings.CutPrefix(c[0], "* ")
		if follows {
			s = withDraft(message)
		}
		if got := describe(understand(message, s)); !strings.Contains(got, c[1]) || c[1] == "" && got != "" || c[1] == "asks" && got != "asks" {
			t.Errorf("wrong, line %d: %s => %s, want %s", i+1, message, got, c[1])
		}
	}
}

// The labels give the date, "n=" the head count, "-" a refused food and "?" one that is refused in a roundabout way.
func TestDinnerRequestsLoseNoExclusion(t *testing.T) {
	cases, right := labelled(t, "testdata/[mr]*.txt"), 0
	for i, c := range cases {
		a := understand(c[0], emptyHouse(c[0]))
		at := slices.IndexFunc(a.calls, func(c kaopu.ToolCall) bool { return c.Name == planMeal })
		if at < 0 {
			t.Logf("asked, line %d: %s => %s", i, c[0], strings.Join(a.text[:min(1, len(a.text))], ""))
			continue
		}
		q, net, exact := pending.Decode[meals.PlanRequest](kaopu.JSON(a.calls[at].Arguments)), stance.Read(c[0], wednesday), true
		out := slices.Concat(q.Exclude, q.Allergies, list.Map(net.Refused, func(r stance.Refusal) string { return r.Food }))
		for label := range strings.FieldsSeq(c[1]) {
			name := strings.ReplaceAll(label[1:], "_", " ")
			covers := func(other string) bool { return food.Exclude(other).In(food.ContentsOf(name)) == food.Contains }
			switch {
			case (label[0] == '-' || label[0] == '?') && !slices.ContainsFunc(out, covers):
				if exact = false; !slices.Contains(net.Unclassed, name) || slices.ContainsFunc(slices.Concat(q.Want, q.Drop, q.Add), covers) {
					t.Errorf("missed, line %d: %s => %s", i, c[0], describe(a))
				}
			case label[0] == '0' && !strings.Contains(q.Date, label), strings.HasPrefix(label, "n=") && q.Servings > 0 && label != fmt.Sprint("n=", q.Servings):
				exact = false
				t.Errorf("wrong, line %d: %s => %s", i, c[0], describe(a))
			case strings.HasPrefix(label, "n=") && q.Servings == 0: // The draft shows that its head count is assumed.
				exact = false
			}
		}
		if exact {
			right++
		}
	}
	if t.Logf("%d of %d are planned with no question", right, len(cases)); right*100 < len(cases)*80 {
		t.Error("too many are asked about")
	}
}

func TestOfferedCommandsAreUnderstood(t *testing.T) {
	for _, lang := range []kaopu.Language{"zh", "en"} {
		for _, key := range phrases.Keys() {
			command := strings.NewReplacer("{food}", food.Lookup("egg").Name(string(lang)), "{day}", "2027-03-12", "{other}", "2027-03-14").Replace(phrases.In(lang, key))
			if a := understand(command, emptyHouse(command)); strings.HasPrefix(key, "offer.") && len(a.calls) != 1 {
				t.Errorf("wrong, line 0: %s => %s", command, describe(a))
			}
		}
	}
}

func TestAnAnswerNamesTheWordsThatWereNotUnderstood(t *testing.T) {
	message := "I bought 6 eggs, zorble the milk"
	a := understand(message, emptyHouse(message))
	if len(a.calls) > 0 || !strings.Contains(a.text[0], `zorble the milk"`) || len(a.suggestions) == 0 {
		t.Errorf("got %s, %q and %q", describe(a), a.text, a.suggestions)
	}
}

func TestShuffledWordsAlwaysGetAnAnswer(t *testing.T) {
	var pieces []string
	for _, c := range labelled(t, "testdata/calls.txt") {
		pieces = append(pieces, strings.FieldsFunc(c[0], func(r rune) bool { return strings.ContainsRune(" ，把了", r) })...)
	}
	pieces = append(pieces, "sorry", "不对", "no", "it", "?", ",", "\xff", "0", "99999999999", "half", "a", "of", "了", "要买双面胶和彩纸", "add zorbles and 2 blorps to the list", "and", "和", "以及 it on")
	random := rand.New(rand.NewPCG(1, 2))
	bought, moved := afterDraft("I bought 6 eggs"), afterDraft("move Tuesday to Friday")
	for range 200 {
		var message string
		for range random.IntN(7) {
			message += pieces[random.IntN(len(pieces))] + " "
		}
		for _, s := range []situation{emptyHouse(message), withDraft(message), family(message), bought, moved} {
			if a := understand(message, s); len(a.calls)+len(a.text)+len(a.question) == 0 {
				t.Fatalf("%q got no answer", message)
			}
		}
	}
}

func BenchmarkUnderstand(b *testing.B) {
	for name, message := range map[string]string{"headline": "明天两个人吃饭，尽量用家里的食材，不要花生。", "longest": strings.Repeat("Monday and Tuesday ", MaxMessage/19)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				understand(message, emptyHouse(message))
			}
		})
	}
}

func BenchmarkLearn(b *testing.B) {
	for b.Loop() {
		learn()
	}
}
