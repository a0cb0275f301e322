package study_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
)

// scenes are the conversations after which a sentence of testdata is said.
var scenes = map[string][]string{
	"new":        nil,
	"asked":      {"What is a workflow?"},
	"planned":    {"Learn tools, memory and tracing in 4 days"},
	"started":    {"Learn the whole course in 7 days", "I finished day 1"},
	"examined":   {"Plan the whole course, exam on January 20", "I finished day 1"},
	"preferring": {"记住我每天只有 30 分钟", "remember that I prefer hard exercises"},
	"quiz":       {"Give me 3 multiple choice questions on tools"},
	"answered":   {"Give me 3 multiple choice questions on tools", "1. A"},
}

// A sentence is a line of testdata: a scene, a message, and the calls that it should give.
// Each call is a name and the input's fields; "none" is no call, and "safe" is no call but a search.
type sentence struct {
	scene, text string
	want        []string
}

func readSentences(t *testing.T, name string) (all []sentence) {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if fields := strings.Split(strings.TrimSpace(line), " | "); len(fields) > 2 && line[0] != '#' {
			all = append(all, sentence{fields[0], fields[1], fields[2:]})
		}
	}
	return all
}

// describe writes a call as testdata does, without defaults and without a search's words.
func describe(l *learner, c kaopu.Call) string {
	in := decode[map[string]kaopu.JSON](l, c.Input)
	parts := []string{c.Name}
	for _, name := range slices.Sorted(maps.Keys(in)) {
		value := strings.ReplaceAll(string(in[name]), `"`, "")
		if name != "query" && c.Name != "forgetPreference" && value != "medium" && value != "starter" && value != "the whole course" && value != "整门课程" {
			parts = append(parts, name+"="+value)
		}
	}
	return strings.Join(parts, " ")
}

// score counts the sentences that gave just the right calls, and those that gave a wrong
// one. The rest were searched for, or said to be unclear.
func score(t *testing.T, sentences []sentence) (right, wrong int) {
	home := newLearner(t, nil)
	for i, s := range sentences {
		l := home.as(fmt.Sprint("learner", i), "home")
		for _, text := range scenes[s.scene] {
			if result := l.say(text); s.scene == "preferring" {
				l.confirm(result.Drafts[0])
			}
		}
		l.wait(1)
		result := l.say(s.text)
		var got []string
		for _, c := range result.Calls {
			got = append(got, describe(l, c))
		}
		slices.Sort(got)
		slices.Sort(s.want)
		harmless := !slices.ContainsFunc(got, func(call string) bool { return call != "searchCourse" })
		unclear := strings.Contains(result.Text, "didn't understand") || strings.Contains(result.Text, "没看懂")
		switch {
		case slices.Equal(got, s.want), s.want[0] == "safe" && harmless, s.want[0] == "none" && len(got) == 0 && !unclear:
			right++
		case harmless:
			t.Logf("missed: %s: %q, unclear %t, want %q", s.text, got, unclear, s.want)
		default:
			wrong++
			t.Logf("WRONG: %s: %q, want %q", s.text, got, s.want)
		}
	}
	t.Logf("of %d sentences, %d are right and %d wrong", len(sentences), right, wrong)
	return right, wrong
}

func TestKnownSentencesGiveTheRightCalls(t *testing.T) {
	sentences := readSentences(t, "known.txt")
	if right, _ := score(t, sentences); right < len(sentences) {
		t.Errorf("%d sentences went astray", len(sentences)-right)
	}
}

func TestEveryExampleInTheDocsDoesWhatTheySay(t *testing.T) {
	sentences := readSentences(t, "documented.txt")
	if right, _ := score(t, sentences); right < len(sentences) {
		t.Errorf("%d sentences went astray", len(sentences)-right)
	}
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), ` \| `, "|")
	}
	tested := read("testdata/documented.txt")
	quoted := regexp.MustCompile(`"([^"]+)"`)
	for _, page := range []string{"", "-courses", "-exercises", "-plans", "-tools"} {
		doc := read("../../docs/study" + page + ".md")
		var examples []string
		for _, m := range quoted.FindAllStringSubmatch(doc, -1) {
			examples = append(examples, m[1])
		}
		for cell := range strings.SplitSeq(strings.ReplaceAll(doc, " |\n", " | "), " | ") {
			if strings.Contains(cell, " · ") {
				examples = append(examples, strings.Split(cell, " · ")...)
			}
		}
		for _, example := range examples {
			wanted := strings.NewReplacer("X", ".+", "…", ".+").Replace(regexp.QuoteMeta(strings.Join(strings.Fields(example), " ")))
			if !regexp.MustCompile(wanted).MatchString(tested) {
				t.Errorf("study%s.md has %q, and testdata/documented.txt does not", page, example)
			}
		}
	}
}

func TestNoSuggestionDeletesAnything(t *testing.T) {
	l := newLearner(t, nil)
	for _, message := range []string{"my history records moved to January 25", "delete my frobnicated study records", "删除我的那啥学习记录", "remove the current frobnicated course"} {
		for _, card := range l.say(message).Cards {
			if offered := string(card.Data); card.Kind == "suggestions" && regexp.MustCompile(`Delete|Remove|删除`).MatchString(offered) {
				t.Errorf("%s: %s", message, offered)
			}
		}
	}
}

func TestSentencesThatNoExampleWasWrittenForAreRarelyWrong(t *testing.T) {
	sentences := readSentences(t, "unseen.txt")
	if right, wrong := score(t, sentences); right*100 < len(sentences)*70 || wrong*100 > len(sentences)*3 {
		t.Error("understanding has got worse")
	}
}

func TestAHalfUnderstoodMessageChangesNothingAndNamesTheRest(t *testing.T) {
	l := newLearner(t, nil)
	l.say("Learn tools in 2 days")
	result := l.hears("I finished day 1, frobnicate the rest", `"frobnicate`, "changed nothing", "- I finished day 1")
	if len(result.Calls) > 0 || result.Gap != kaopu.GapNeedsAnswer || len(result.Cards) != 1 || result.Cards[0].Kind != "suggestions" {
		t.Errorf("%+v", result)
	}
}

func TestEverySuggestionIsUnderstood(t *testing.T) {
	data, err := os.ReadFile("internal/offline/words.json")
	if err != nil {
		t.Fatal(err)
	}
	l, phrases := newLearner(t, nil), kaopu.MustPhrases(data)
	for _, key := range phrases.Keys() {
		for _, language := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
			if l.thread = ""; !strings.HasPrefix(key, "try.") {
				continue
			}
			if result := l.say(phrases.In(language, key)); len(result.Calls) == 0 || result.Calls[0].Name == "searchCourse" {
				t.Errorf("%s: %s", phrases.In(language, key), result.Text)
			}
		}
	}
}

func TestAnyMessageGetsAnAnswer(t *testing.T) {
	pieces := []string{"第", "1", "天", " ", "学完", "每天", "半小时", "考试", "明天", "题", "B", "。", "İ", "days", "plan", "2.", "\n", "前", "an hour", "skip", "q", "?", "难"}
	random, l := rand.New(rand.NewPCG(1, 2)), newLearner(t, nil)
	l.say("Learn tools in 2 days, then quiz me")
	for range 150 {
		message := "x"[:random.IntN(2)]
		for range 1 + random.IntN(8) {
			message += pieces[random.IntN(len(pieces))]
		}
		if strings.TrimSpace(message) == "" {
			continue
		}
		if result := l.say(message); result.Text == "" || result.Gap == kaopu.GapUnavailable {
			t.Errorf("%q: %+v", message, result)
		}
	}
}
