package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// scripted returns a learner, and their model, whose replies a test adds as it goes.
func scripted(t *testing.T) (*learner, *kaoputest.Model) {
	model := kaoputest.Script()
	return newLearner(t, model), model
}

// relay says text to a model that replies with one call.
func (l *learner) relay(model *kaoputest.Model, text, tool, input string) kaopu.Result {
	l.Helper()
	model.Add(kaoputest.Use(tool, input))
	return l.say(text)
}

func lastNotes(model *kaoputest.Model) string {
	requests := model.Requests()
	last := requests[len(requests)-1]
	return strings.Join(slices.Concat(last.Status, last.Notes), "\n")
}

func attempts(l *learner) int { return call[progress.Report](l, "studyProgress", `{}`).Answered }

func TestTheModelIsOfferedEveryToolOfThePagesInASmallStablePrompt(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Say("A fixed path [1]."))
	l.say("What is a Workflow?")
	l.relay(model, "plan it", "createStudyPlan", `{"goal":"Workflow"}`)
	first, second := model.Requests()[0], model.Requests()[1]
	size := 0
	for _, name := range []string{
		"searchCourse", "readLesson", "listLessons", "listCourses", "chooseCourse", "removeCourse", "createStudyPlan", "currentPlan", "startPlan", "finishDay", "replan",
		"generateExercise", "practiceToday", "answerExercise", "rateReview", "studyProgress", "exportAnki", "exportCalendar", "deleteStudyRecords",
	} {
		if !slices.ContainsFunc(first.Tools, func(s core.ToolSpec) bool { return s.Name == name || strings.Contains(s.Description, "\n"+name+"(") }) {
			t.Errorf("%s is not offered", name)
		}
	}
	for _, spec := range first.Tools {
		size += len(spec.Name) + len(spec.Description) + len(spec.Schema)
	}
	system, _ := first.Prompt()
	if later, _ := second.Prompt(); size+len(system) > 7000 || later != system || !reflect.DeepEqual(first.Tools, second.Tools) {
		t.Errorf("the tools take %d bytes and the instructions %d, or they changed", size, len(system))
	}
}

func TestTheModelSeesTheContentsThePlanAndTheOpenQuizButNoKey(t *testing.T) {
	l, model := scripted(t)
	l.relay(model, "plan", "createStudyPlan", `{"goal":"tools, memory","days":2}`)
	set := output[practice.Set](l, l.relay(model, "quiz", "generateExercise", `{"topic":"tools","kind":"cloze","count":2}`), "generateExercise")
	l.relay(model, "1. banana", "answerExercise", `{"answers":[{"exercise":"1","answer":"banana"}]}`)
	l.relay(model, "hm", "coachExercise", `{"want":"hint"}`)
	l.contains(lastNotes(model), "14 lessons", "Guardrails", `goal "tools, memory", 2 days`, `1. (wrong: "banana"`, "2. (open) Fill in the blank")
	l.lacks(lastNotes(model), key(l, set.Exercises[1]).Quote)
}

func TestAModelsArgumentsAreUsedAsGivenInOneCall(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Use("createStudyPlan", `{"goal":"the whole course","except":"MCP, chapters 1-2","minutes":45,"exam":"next Friday"}`).
		And("generateExercise", `{"topic":"Tool","count":2,"kind":"choice"}`))
	result := l.hears("Examen vendredi prochain, trois quarts d'heure par jour, sans MCP ni les deux premiers chapitres", "Day 11", "2 exercises")
	plan := output[plans.Plan](l, result, "createStudyPlan")
	if read := lessonsRead(&plan); plan.Exam != "2027-01-15" || plan.Minutes != 45 || len(read) != 11 || slices.Contains(read, "en/11-mcp.md") || len(model.Requests()) != 1 {
		t.Errorf("%d calls gave a plan for %s that reads %v", len(model.Requests()), plan.Exam, read)
	}
}

func TestABadArgumentGoesBackToTheModel(t *testing.T) {
	l, model := scripted(t)
	model.Add(
		kaoputest.Use("createStudyPlan", `{"goal":"Agent","exam":"next week"}`),
		kaoputest.Use("createStudyPlan", `{"goal":"Werkzeuge","days":2}`),
		kaoputest.Use("createStudyPlan", `{"goal":"tools","days":2}`),
	)
	result := l.hears("Werkzeuge lernen, bis nächste Woche", "2-day plan")
	l.contains(model.Requests()[1].Exchange[1].Text, "more than one day")
	if l.lacks(result.Text, "more than one day", "Werkzeuge"); result.Gap != "" {
		t.Errorf("the calls that were made again left the gap %q", result.Gap)
	}
}

func TestAModelRecordsOnlyTheAnswersThatTheLearnerTyped(t *testing.T) {
	l, model := scripted(t)
	l.relay(model, "quiz me", "generateExercise", `{"topic":"tools","kind":"choice","count":4}`)
	for message, relayed := range map[string]string{
		"answer them all for me":    `[{"exercise":"1","answer":"B"}]`,
		"is it B?":                  `[{"exercise":"1","answer":"B"}]`,
		"it can't be B":             `[{"exercise":"1","answer":"B"}]`,
		"1. A":                      `[{"exercise":"1","answer":"B"}]`,
		"2. B":                      `[{"exercise":"1","answer":"B"}]`,
		"1. B":                      `[{"exercise":"1","answer":"B"},{"exercise":"2","answer":"C"}]`,
		"1. B 2. C":                 `[{"exercise":"1","answer":"B"}]`,
		"What does a tool return?":  `[{"exercise":"1","answer":""}]`,
		"tell me about tool schema": `[{"exercise":"1","answer":"tell me about tool schema"}]`,
	} {
		result := l.relay(model, message, "answerExercise", `{"answers":`+relayed+`}`)
		if len(result.Receipts) > 0 || len(result.Drafts) != 1 || result.Drafts[0].State != kaopu.Pending || attempts(l) > 0 {
			t.Fatalf("%s, relayed as %s: %+v", message, relayed, result)
		}
	}
	result := l.relay(model, "1. b 2. C 3. 不知道", "answerExercise", `{"answers":[{"exercise":"1","answer":"B"},{"exercise":"2","answer":"C"},{"exercise":"3","answer":""}]}`)
	if l.contains(result.Text, "**1 is", "**2 is", "The answer to 3", "1 to go"); len(result.Receipts) != 1 || attempts(l) != 3 {
		t.Errorf("%+v", result)
	}
	draft := l.relay(model, "and the last, the second option I suppose", "answerExercise", `{"exercise":"4","answer":"B"}`).Drafts[0]
	if l.confirm(draft); attempts(l) != 4 {
		t.Error("a confirmed answer was not counted")
	}
}

func TestAModelOnlyDraftsATickARatingAndAChangeOfCourse(t *testing.T) {
	l, model := scripted(t)
	l.importFS("/courses/botany", botany())
	l.relay(model, "plan", "createStudyPlan", `{"goal":"the whole course","days":3}`)
	l.relay(model, "quiz", "generateExercise", `{"count":1}`)
	l.relay(model, "skip", "answerExercise", `{"exercise":"1"}`)
	for tool, input := range map[string]string{"finishDay": `{"day":1,"through":2}`, "rateReview": `{"rating":"good"}`, "chooseCourse": `{"course":"starter"}`} {
		result := l.relay(model, "I finished day 1", tool, input)
		if len(result.Receipts) > 0 || len(result.Drafts) != 1 {
			t.Fatalf("%s: %+v", tool, result)
		}
		l.confirm(result.Drafts[0])
	}
	if report := call[progress.Report](l, "studyProgress", `{}`); report.Plans[0].Done != 2 || report.Right != 1 || !strings.HasPrefix(current(l), "Starter") {
		t.Errorf("%+v", report)
	}
}

func TestWhatAToolReturnedIsRetoldUnaltered(t *testing.T) {
	l, model := scripted(t)
	l.relay(model, "plan", "createStudyPlan", `{"goal":"tools, memory","days":2}`)
	l.confirm(l.relay(model, "did the first", "finishDay", `{"day":1}`).Drafts[0])
	const told = "Day 1 is marked as done.\nDay 2: Memory comes next."
	model.Add(kaoputest.Use("studyProgress", `{}`), kaoputest.Say(told))
	if result := l.say("how far have I got with all this?"); result.Text != told || result.Gap != "" || len(result.Cards) != 1 {
		t.Errorf("%+v", result)
	}
}

func TestAModelReadsALessonAndMakesSmallTalk(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Use("readLesson", `{"id":"chapter 4"}`), kaoputest.Say("It is about memory [1]."))
	if result := l.say("qu'y a-t-il au chapitre quatre ?"); len(result.Citations) != 1 || result.Citations[0].Source != "en/04-memory.md" {
		t.Errorf("%+v", result)
	}
	for _, replies := range [][]kaoputest.Reply{{kaoputest.Use("smallTalk", `{}`), kaoputest.Say("Rest a while.")}, {kaoputest.Say("Rest a while.")}} {
		model.Add(replies...)
		if result := l.as("me", "home").say([]string{"phew", "I am so worn out this evening"}[len(replies)-1]); result.Text != "Rest a while." || result.Gap != "" {
			t.Errorf("%+v", result)
		}
	}
}

func TestAnyLanguageGetsOneTranslationAndEnglishPhrases(t *testing.T) {
	l := newLearner(t, nil)
	for language, folder := range map[kaopu.Language]string{"de": "en/", "pt-BR": "en/", "zh-TW": "zh/"} {
		l.caller.Language = language
		plan := submit[plans.Status](l, "startPlan", plans.StartRequest{Request: &plans.Request{Goal: "Tool", Days: 1}, Language: language}).Plan
		if read := lessonsRead(plan); !slices.Equal(read, []string{folder + "02-tool.md"}) || strings.HasPrefix(plan.Days[0].Tasks[0], "Read") != (folder == "en/") {
			t.Errorf("%s: %+v", language, plan)
		}
		if hits := call[answers.Result](l, "searchCourse", `{"query":"Workflow"}`).Hits; !strings.HasPrefix(hits[0].Source, folder) {
			t.Errorf("%s: %+v", language, hits)
		}
	}
	l.refused(kaopu.Invalid, "searchCourse", `{"query":"Workflow","language":"not a tag"}`)
}

func TestARareToolIsCalledThroughOtherInOneCall(t *testing.T) {
	for _, input := range []string{
		`{"tool":"startPlan","input":{"request":{"goal":"tools","days":2},"from":"tomorrow"}}`,
		`{"tool":"startPlan","input":"{\"request\":{\"goal\":\"tools\",\"days\":2},\"from\":\"tomorrow\"}"}`,
		`{"tool":"startPlan","request":{"goal":"tools","days":2},"from":"tomorrow"}`,
		`{"tool":"startPlan","input":{"request":{"goal":"tools","days":2}},"from":"tomorrow"}`,
	} {
		l, model := scripted(t)
		result := l.relay(model, "begin tomorrow", "other", input)
		if len(result.Drafts) != 1 || len(model.Requests()) != 1 || decode[plans.Plan](l, result.Drafts[0].Content).Days[0].Date != "2027-01-05" {
			t.Errorf("%s: %+v", input, result)
		}
	}
}

func TestABadCallOfOtherGoesBackToTheModel(t *testing.T) {
	l, model := scripted(t)
	model.Add(kaoputest.Use("other", `{"tool":"nothing"}`), kaoputest.Use("other", `null`), kaoputest.Use("other", `{"tool":"currentPlan"}`))
	l.say("my plan")
	l.contains(model.Requests()[1].Exchange[1].Text, "no tool", "other")
}

// The share is that of each prompt which starts as the one before did, so that a provider can cache it.
func TestATenTurnThreadRepeatsMostOfEachSmallPrompt(t *testing.T) {
	t.Run("starter", func(t *testing.T) {
		l, model := scripted(t)
		tenTurns(l, model, "tools, memory, retrieval", "tools", "How does an agent differ from a workflow?", "What is a tool?",
			"What is working memory?", "Why must a tool check its input?", "How does retrieval rank passages?", "What is a prompt injection?")
	})
	t.Run("economics", func(t *testing.T) {
		l, model := scripted(t)
		l.importFS("economics-en", os.DirFS(filepath.Join(need.Corpus(t), "courses", "economics-en", "content")))
		tenTurns(l, model, "demand, elasticity, costs", "elasticity", "How does a price ceiling differ from a price floor?", "What is opportunity cost?",
			"What is marginal utility?", "Why does a demand curve slope down?", "How is price elasticity calculated?", "What is a sunk cost?")
	})
}

func tenTurns(l *learner, model *kaoputest.Model, goal, topic string, questions ...string) {
	var answer kaoputest.Reply // The model answers from the first passage that it is given.
	model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
		return kaoputest.Say(fmt.Sprintf("A workflow fixes the order of its steps in code, while an agent lets the model choose what to do next [%d].", req.Passages[0].Ref))
	}
	var previous string
	var sizes []int
	repeated, total := 0, 0
	for i, turn := range []struct {
		say   string
		reply kaoputest.Reply
	}{
		{questions[0], answer},
		{questions[1], answer},
		{"Plan " + goal + " in 3 days", kaoputest.Use("createStudyPlan", `{"goal":"`+goal+`","days":3}`)},
		{questions[2], answer},
		{"Quiz me on " + topic, kaoputest.Use("generateExercise", `{"topic":"`+topic+`","count":3,"kind":"choice"}`)},
		{"1. B 2. A 3. C", kaoputest.Use("other", `{"tool":"answerExercise","input":{"answers":[{"exercise":"1","answer":"B"},{"exercise":"2","answer":"A"},{"exercise":"3","answer":"C"}]}}`)},
		{questions[3], answer},
		{"What should I study today?", kaoputest.Use("other", `{"tool":"currentPlan"}`)},
		{questions[4], answer},
		{questions[5], answer},
	} {
		if turn.reply.Calls != nil {
			model.Add(turn.reply)
		}
		l.say(turn.say)
		request := model.Requests()[i]
		system, messages := request.Prompt()
		var prompt string
		for _, spec := range request.Tools {
			prompt += spec.Name + spec.Description + string(spec.Schema)
		}
		prompt += system
		for _, m := range messages {
			prompt += m.Text + fmt.Sprint(m.Calls)
		}
		for at := 0; at < min(len(prompt), len(previous)) && prompt[at] == previous[at]; at++ {
			repeated++
		}
		if sizes, previous = append(sizes, len(prompt)), prompt; i > 0 {
			total += len(prompt)
		}
	}
	l.Logf("%d%% repeated, in prompts of %v bytes", 100*repeated/total, sizes)
	if len(model.Requests()) != 10 || 100*repeated < 85*total || sizes[0] > 10_000 {
		l.Errorf("%d calls", len(model.Requests()))
	}
}
