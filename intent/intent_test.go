package intent_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/intent"
)

const examples = `
~ please, the, 吧
= move, push
= dont, don't, do not

[move]
move {day} to {day:to}
move dinner from {day} to {day:to}
把{day}的晚饭挪到{day:to}

[cancel]
cancel {day}
cancel dinner on {day}
取消{day}的晚饭

[keep]
don't cancel {day}
别取消{day}的晚饭

[explain]
what is {topic...}
什么是{topic...}
`

var days = regexp.MustCompile(`(and )?(Monday|Friday|Sunday|周一|周五)`)

func marksOf(message string) (marks []intent.Mark) {
	for _, at := range days.FindAllStringIndex(message, -1) {
		marks = append(marks, intent.Mark{Start: at[0], End: at[1], Slot: "day", Listed: strings.HasPrefix(message[at[0]:], "and")})
	}
	return marks
}

func describe(message string, clauses ...intent.Clause) string {
	var parts []string
	for _, c := range clauses {
		part := c.Kind
		for _, s := range c.Slots {
			part += fmt.Sprintf(" %s%s=%s", s.Name, s.Role, message[s.Start:s.End])
		}
		for _, u := range c.Unknown {
			part += " ?" + message[u.Start:u.End]
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func TestKnowsWordsAndListedPhrases(t *testing.T) {
	m := intent.MustLearn("= cancel, call off, 取消\n[cancel]\ncancel dinner")
	for phrase, want := range map[string]bool{"Dinners": true, "call off": true, "取消": true, "消取": false, "cancel dinner": false, "diner": false, "": false} {
		if m.Knows(phrase) != want {
			t.Errorf("Knows(%q) is not %v", phrase, want)
		}
	}
}

func TestReadSplitsAndClassifiesClauses(t *testing.T) {
	m := intent.MustLearn(examples)
	for message, want := range map[string]string{
		"Please PUSH the dinner from Monday to Friday": "move day=Monday dayto=Friday",
		"cancel Monday move Friday to Sunday":          "cancel day=Monday | move day=Friday dayto=Sunday",
		"取消周一的晚饭把周五的晚饭挪到周一吧":                           "cancel day=周一 | move day=周五 dayto=周一",
		"Do not cancel Friday":                         "keep day=Friday",
		"cancel Monday and Friday":                     "cancel day=Monday day=and Friday",
		"cancel our fancy dinner on Monday":            "cancel day=Monday ?our fancy",
		"what is a move semantics? cancel Friday":      "explain topic=a move semantics | cancel day=Friday",
		"什么是光合作用":                                      "explain topic=光合作用",
		"please!":                                      "",
	} {
		if got := describe(message, m.Read(message, marksOf(message))...); got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestAClauseIsUnsureOfUnknownWordsAndCloseCalls(t *testing.T) {
	m := intent.MustLearn(examples, "[stop]\nstop it\n[pause]\nstop it")
	for message, want := range map[string]bool{"cancel Friday": true, "never cancel Friday": false, "stop it": false, "": false} {
		if got := m.Classify(message, marksOf(message)).Sure(); got != want {
			t.Errorf("%q: sure is %v, want %v", message, got, want)
		}
	}
	if got := fmt.Sprint(m.Classify("stop it", nil).Nearest(2)); got != "[stop pause]" {
		t.Errorf("the nearest kinds are %s", got)
	}
}

func TestLearnNamesWhatIsWrongWithTheData(t *testing.T) {
	for data, want := range map[string]string{
		"":                    "no examples",
		"hello":               "after the name of its kind",
		"[a]\nmove {day":      "a placeholder is written",
		"[a]\n[b]\nhi":        `"a" has no examples`,
		"= x, y\n= y\n[a]\nx": "already in another list",
		"~ um\n[a]\num":       "no word of the example matters",
	} {
		if _, err := intent.Learn(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", data, err, want)
		}
	}
}

func TestEveryMarkOfAnyMessageIsInOneClause(t *testing.T) {
	m, random := intent.MustLearn(examples), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("move |cancel |Monday |and Friday |周五|的|什么是|what is |to |, |?|🙂|\xff|zzz |the ", "|")
	for range 2000 {
		var message string
		for range random.IntN(12) {
			message += pieces[random.IntN(len(pieces))]
		}
		marks, end, covered := marksOf(message), 0, 0
		for _, c := range m.Read(message, marks) {
			if c.Start < end || c.End <= c.Start {
				t.Fatalf("%q: clauses overlap", message)
			}
			end = c.End
			for _, mark := range marks {
				if c.Start <= mark.Start && mark.End <= c.End {
					covered++
				}
			}
		}
		if covered != len(marks) {
			t.Fatalf("%q: %d of %d marks are in a clause", message, covered, len(marks))
		}
	}
}

func Example() {
	model := intent.MustLearn(`
		[quiz]
		quiz me on {topic...}
		[progress]
		how am I doing`)
	message := "Quiz me on cell division"
	c := model.Classify(message, nil)
	fmt.Println(c.Kind, c.Sure(), message[c.Slots[0].Start:c.Slots[0].End])
	// Output: quiz true cell division
}

func TestAClauseReportsItsCues(t *testing.T) {
	m := intent.MustLearn("= it, it is\n? it, is\n! negation: not\n! verb: cancel\n[cancel]\ncancel dinner")
	c := m.Classify("not cancel is dinner", nil)
	if want := []intent.Cue{{Class: "negation"}, {Class: "verb", Known: true}}; !slices.Equal(c.Cues, want) || len(c.Unknown) != 1 {
		t.Errorf("got the cues %v and the unknown words %v", c.Cues, c.Unknown)
	}
}
