package study_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/kaoputest"
)

func TestAWeekdayOffRepeatsAndADateDoesNot(t *testing.T) {
	l := newLearner(t, nil)
	for off, want := range map[string]string{
		`"周一","周二","周三","周四","周五"`: "09 10 16 17",
		`"Monday to Friday"`:       "09 10 16 17",
		`"这周二","2027-01-06"`:       "04 07 08 09",
	} {
		plan := call[plans.Plan](l, "createStudyPlan", `{"goal":"the whole course","days":4,"off":[`+off+`]}`)
		if got := strings.Join(datesOf(&plan), " "); got != want {
			t.Errorf("%s: the days are %s", off, got)
		}
	}
	start(l, plans.Request{Goal: "the whole course", Days: 12})
	l.contains(l.draft("I can't study on Wednesday").Summary, "Days off: 2027-01-06.")
}

func TestADeadlineInWordsHoldsDespiteDaysOff(t *testing.T) {
	plan := call[plans.Plan](newLearner(t, nil), "createStudyPlan", `{"goal":"the whole course","exam":"in two weeks","off":["Sunday"]}`)
	if len(plan.Days) != 12 || plan.Days[11].Date != "2027-01-16" {
		t.Errorf("the days are %v", datesOf(&plan))
	}
}

func TestAnOverviewIsOfItsTopic(t *testing.T) {
	l := newLearner(t, nil)
	for _, query := range []string{"Tool", ""} {
		found := call[answers.Result](l, "searchCourse", `{"query":"`+query+`","want":"overview","topic":"chapter 4"}`)
		if !found.Covered || slices.ContainsFunc(found.Hits, func(h answers.Hit) bool { return h.Source != "en/04-memory.md" }) {
			t.Errorf("%q: %+v", query, found)
		}
	}
}

func TestAnswersAndGivingUpInASentenceNeedNoConfirmation(t *testing.T) {
	l, model := scripted(t)
	for message, relayed := range map[string]string{
		"第一题是T，第二题是免疫器官、免疫细胞和免疫活性物质": `{"exercise":"1","answer":"T"},{"exercise":"2","answer":"免疫器官、免疫细胞和免疫活性物质"}`,
		"question 2 is zebra":                     `{"exercise":"2","answer":"zebra"}`,
		"我不会，直接告诉我答案吧":                            `{"exercise":"1","answer":""}`,
		"No idea, just give me the answer please": `{"exercise":"1","answer":""}`,
	} {
		l.relay(model, "quiz me", "generateExercise", `{"kind":"cloze","count":2}`)
		if result := l.relay(model, message, "answerExercise", `{"answers":[`+relayed+`]}`); len(result.Receipts) != 1 {
			t.Errorf("%s: %s", message, result.Text)
		}
	}
	l.relay(model, "quiz me", "generateExercise", `{"kind":"cloze","count":2}`)
	for _, message := range []string{"我不会，但别告诉我答案", "第一题是什么意思"} {
		if result := l.relay(model, message, "answerExercise", `{"exercise":"1"}`); len(result.Receipts) > 0 {
			t.Errorf("%s gave up", message)
		}
	}
}

func TestGradesAreReportedInTheLanguageOfTheQuiz(t *testing.T) {
	l, model := scripted(t)
	l.caller.Language = kaopu.Chinese
	l.relay(model, "考考我", "generateExercise", `{"kind":"cloze","count":1}`)
	d := l.relay(model, "也许是某种有条纹的动物", "answerExercise", `{"exercise":"1","answer":"斑马"}`).Drafts[0]
	l.caller.Language = kaopu.English
	l.confirm(d)
	d, err := l.app.Draft(l.ctx(), d.ID)
	l.must(err)
	l.contains(l.app.Report(l.ctx(), d), "你的回答：斑马")
}

func TestNotesAboutACourseAreNotTaught(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/rivers", files(
		"source.md", "# Source\n\nThe source of a river is the place where it begins, often a spring.\n",
		"about/SOURCE.md", "# course-rivers\n\n- Repository: example\n- Licence: MIT\n\nThe files are as upstream.\n",
		"LICENSE.md", "Apache License\nVersion 2.0, January 2004\n\nTerms and conditions for use.\n",
		"CODE_OF_CONDUCT.md", "# Our pledge\n\nThis is adapted from the Contributor Covenant.\n",
	))
	if plan := call[plans.Plan](l, "createStudyPlan", `{"goal":"the whole course"}`); !slices.Equal(lessonsRead(&plan), []string{"source.md"}) {
		t.Errorf("the plan reads %v", lessonsRead(&plan))
	}
}

func TestAListOfChaptersNeedsNoPassage(t *testing.T) {
	l, model := scripted(t)
	l.importFS("/courses/botany", botany())
	const told = "这门课共有两章：\n1. 叶片\n2. 根系"
	for _, question := range []string{"这门课有哪些章节？", "叶片和根系的光合作用？"} {
		model.Add(kaoputest.Say(told))
		if result := l.as("me", "home").say(question); result.Text != told || result.Gap != "" {
			t.Errorf("%s: %s", question, result.Text)
		}
	}
	for _, invented := range []string{"叶片是绿色的。", "是的。"} {
		model.Add(kaoputest.Say(invented))
		l.lacks(l.as("me", "home").say("这门课有哪些章节？").Text, invented)
	}
}

func TestOneLessonIsTickedOff(t *testing.T) {
	l, model := scripted(t)
	start(l, plans.Request{Goal: "the whole course", Days: 3})
	studied := func() int { return call[courses.LessonList](l, "listLessons", `{}`).Read }
	d := l.relay(model, "I read the first lesson", "finishDay", `{"lesson":"1"}`).Drafts[0]
	if status := decode[plans.Status](l, l.confirm(d).Result); status.Done != 0 || studied() != 1 {
		t.Errorf("%d days and %d lessons are done", status.Done, studied())
	}
	l.contains(l.relay(model, "today", "currentPlan", `{}`).Text, "Already read: Mastra Agent")
	submit[plans.Status](l, "finishDay", plans.FinishRequest{Lesson: "memory"})
	submit[plans.Status](l, "finishDay", plans.FinishRequest{Lesson: "memory", Undo: true})
	read := lessonsRead(submit[plans.Status](l, "replan", plans.ReplanRequest{Days: 5}).Plan)
	if len(read) != 13 || slices.Contains(read, "en/01-agent.md") || studied() != 1 {
		t.Errorf("the plan still reads %v", read)
	}
	l.refused(kaopu.Invalid, "finishDay", `{"lesson":"99"}`)
}

func TestOnlyMistakesAreExported(t *testing.T) {
	l, model := scripted(t)
	l.refused(kaopu.Invalid, "exportAnki", `{"mistakes":true}`)
	set := call[practice.Set](l, "generateExercise", `{"topic":"chapter 2","kind":"cloze","count":2}`)
	for i, answer := range []string{"zebra", key(l, set.Exercises[1]).Answer} {
		submit[practice.Graded](l, "answerExercise", practice.AnswerRequest{Exercise: set.Exercises[i].ID, Answer: answer})
	}
	for input, want := range map[string]int{`{}`: 2, `{"mistakes":true}`: 1, `{"mistakes":true,"topic":"chapter 2"}`: 1} {
		if file := call[prose.File](l, "exportAnki", input); strings.Count(file.Text, "\tkaopu-") != want {
			t.Errorf("%s: %s", input, file.Text)
		}
	}
	l.refused(kaopu.Invalid, "exportAnki", `{"mistakes":true,"topic":"chapter 3"}`)
	l.contains(l.relay(model, "export", "exportAnki", `{}`).Text, "rightly or wrongly")
}
