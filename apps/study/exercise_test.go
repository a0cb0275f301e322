package study_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

func TestAskingForExercisesCallsTheToolWithTheTopic(t *testing.T) {
	l := newLearner(t, nil)
	result := l.say("给我 Workflow 练习题")
	set := output[practice.Set](l, result, "generateExercise")
	if set.Topic != "Workflow" || len(set.Exercises) != 5 || len(result.Citations) > 0 || len(result.Cards) != 1 {
		l.Fatalf("%+v", result)
	}
	for _, e := range set.Exercises {
		l.contains(result.Text, e.Question, "出自 Mastra Workflow")
	}
	if result = l.say("给我量子力学练习题"); result.Gap != kaopu.GapNotCovered {
		l.Errorf("%+v", result)
	}
}

func TestFiveExercisesAreDifferentWithDistinctOptions(t *testing.T) {
	l := newLearner(t, nil)
	seen := map[string]bool{}
	for _, text := range []string{"Give me five exercises on agents", "another"} {
		set := output[practice.Set](l, l.say(text), "generateExercise")
		if len(set.Exercises) != 5 {
			t.Errorf("%s: got %d", text, len(set.Exercises))
		}
		for _, e := range set.Exercises {
			if seen[e.Question] || len(slices.Compact(slices.Sorted(slices.Values(e.Options)))) != len(e.Options) {
				t.Errorf("a repeat in %+v", e)
			}
			seen[e.Question] = true
		}
	}
}

// key learns an answer by giving up, as someone else.
func key(l *learner, e practice.Exercise) practice.Outcome {
	l.Helper()
	return submit[practice.Outcome](l.as("cheat", "home"), "answerExercise", practice.Answer{Exercise: e.ID})
}

func TestARightAnswerCountsInAnyCaseWidthOrSpacing(t *testing.T) {
	l := newLearner(t, nil)
	set := call[practice.Set](l, "generateExercise", `{"topic":"Workflow","difficulty":"hard","kind":"cloze"}`)
	l.restart()
	for _, e := range set.Exercises {
		answer := key(l, e).Answer
		for _, typed := range []string{strings.ToUpper(answer), width.Widen.String(answer), "  " + strings.ReplaceAll(answer, " ", "  ") + " "} {
			if got := submit[practice.Outcome](l, "answerExercise", practice.Answer{Exercise: e.ID, Answer: typed}); got.Verdict != "right" {
				t.Errorf("%q for %q is %s", typed, answer, got.Verdict)
			}
		}
	}
	if got := call[progress.Report](l, "studyProgress", `{}`); got.Right != 3*len(set.Exercises) || got.Right < 9 || got.Streak != 1 {
		t.Errorf("%+v", got)
	}
}

func TestNoOutputHoldsTheAnswerBeforeTheAttempt(t *testing.T) {
	l := newLearner(t, nil)
	result := l.say("给我 Workflow 填空题")
	e := output[practice.Set](l, result, "generateExercise").Exercises[0]
	outputs := fmt.Sprintf("%s %s %s", result.Text, result.Calls[0].Output, call[kaopu.JSON](l, "answerExercise", `{"exercise":"`+e.ID+`","answer":"?"}`))
	l.refused(kaopu.Invalid, "exportAnki", `{}`)
	l.refused(kaopu.Invalid, "rateReview", `{"exercise":"`+e.ID+`","rating":"good"}`)
	if k := key(l, e); strings.Contains(outputs, k.Quote) || strings.Contains(outputs, strings.Replace(e.Question, "____", k.Answer, 1)) {
		t.Errorf("%q is in %s", k.Quote, outputs)
	}
	if got := call[progress.Report](l, "studyProgress", `{}`); got.Answered != 0 {
		t.Errorf("reading wrote %+v", got)
	}
	l.refused(kaopu.NotFound, "answerExercise", `{"exercise":"`+e.ID+`x","answer":"a"}`)
}

func TestAnAnswerInChatIsGradedAndAQuestionIsNot(t *testing.T) {
	l := newLearner(t, nil)
	answered := func() int { return call[progress.Report](l, "studyProgress", `{}`).Answered }
	set := output[practice.Set](l, l.say("给我四道 Workflow 填空题"), "generateExercise")
	answer := func(n int) string { return key(l, set.Exercises[n-1]).Answer }
	if result := l.hears(answer(1), "第 1 题答对了", "还剩 3 题"); len(result.Citations) != 1 || len(result.Receipts) != 1 {
		l.Errorf("%+v", result)
	}
	for _, question := range []string{"Agent 是什么", "Memory", "2 个 Agent 一起工作"} {
		output[answers.Result](l, l.say(question), "searchCourse")
	}
	if answered() != 1 {
		l.Error("a question was graded")
	}
	l.hears("2. "+answer(2)+" 3. 香蕉 4. 不知道", "第 2 题答对了", "第 3 题不对", answer(4), "2/4")
	if l.hears("3. "+answer(3), "已经答过"); answered() != 4 {
		l.Error("an answer that had been shown was counted")
	}
}

func TestAHintIsNoAnswerAndAnExplanationFollowsTheAttempt(t *testing.T) {
	l := newLearner(t, nil)
	l.hears("hint", "no such exercise")
	set := output[practice.Set](l, l.say("给我两道 Workflow 填空题"), "generateExercise")
	first := key(l, set.Exercises[0])
	for _, text := range []string{"提示一下", "解释一下第 1 题", "为什么"} {
		if result := l.hears(text, "第 1 题", "提示："); strings.Contains(result.Text, first.Answer) || len(result.Receipts) > 0 {
			t.Errorf("%s: %+v", text, result)
		}
	}
	l.say("不知道")
	l.hears("为什么", first.Quote)
	l.hears("下一题", set.Exercises[1].Question)
	if result := l.say("不做了"); len(result.Receipts)+len(result.Citations) > 0 {
		t.Errorf("%+v", result)
	}
}

func TestReviewsComeDueAndCanBeRated(t *testing.T) {
	l := newLearner(t, nil)
	set := output[practice.Set](l, l.say("Give me 2 cloze exercises on tools"), "generateExercise")
	l.hears("1. banana", "Next review: 2027-01-05")
	l.hears("2. "+key(l, set.Exercises[1]).Answer, "Next review: 2027-01-06")
	l.hears("that was easy", "Next review: 2027-01-12")
	l.hears("review", "No reviews are due")
	l.wait(1)
	if result := l.hears("review", set.Exercises[0].Question); strings.Contains(result.Text, set.Exercises[1].Question) {
		t.Errorf("not due yet: %s", result.Text)
	}
	l.contains(call[prose.File](l, "exportAnki", `{}`).Text, "#separator", key(l, set.Exercises[0]).Answer)
}

func TestTodaysPracticeFollowsThePlan(t *testing.T) {
	l := newLearner(t, nil)
	l.say(threeDays)
	l.say("第一天学完了")
	practice := call[practice.Today](l, "practiceToday", `{}`)
	if practice.Day.Day != 2 || len(practice.Exercises) != 5 || practice.Exercises[0].Source != "zh/02-tool.md" {
		t.Errorf("%+v", practice)
	}
}

func TestAnAnswerThatReadsAsACommandIsStillAnAnswer(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/courses/loops", files("loops.md", "# Loops\n\nThe keyword `continue` skips the rest of the loop body and starts the next iteration.\n"))
	l.hears("Give me 1 cloze exercise on loops", "____ skips")
	l.hears("continue", "1 is right")
}
