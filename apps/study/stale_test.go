package study_test

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
)

// isStale submits a form that shows something out of date.
func isStale[In any](l *learner, action string, input In) {
	l.Helper()
	data, err := json.Marshal(input)
	l.must(err)
	if _, err := l.app.Submit(l.ctx(), action, data); kaopu.CodeOf(err) != kaopu.Stale {
		l.Errorf("%s %s: got %v", action, data, err)
	}
}

func TestAFormChangesOnlyThePlanThatItShowed(t *testing.T) {
	l := newLearner(t, nil)
	request := plans.Request{Goal: "the whole course", Days: 5}
	shown := submit[plans.Status](l, "startPlan", plans.StartRequest{Request: &request})
	submit[plans.Status](l, "finishDay", plans.FinishRequest{Version: shown.Version})
	isStale(l, "finishDay", plans.FinishRequest{Version: shown.Version})
	isStale(l, "finishDay", plans.FinishRequest{Day: 2, Version: shown.Version})
	isStale(l, "replan", plans.ReplanRequest{Days: 2, Version: shown.Version})
	l.refused(kaopu.Invalid, "finishDay", `{}`)
	if now := call[plans.Status](l, "currentPlan", `{}`); now.Done != 1 || len(now.Plan.Days) != 5 {
		t.Errorf("%+v", now)
	}
}

func TestAPreviewStartsOnlyIfTheCourseStillGivesThatPlan(t *testing.T) {
	l := newLearner(t, nil)
	folder := botany()
	l.importFS("/courses/botany", folder)
	preview := call[plans.Plan](l, "createStudyPlan", `{"goal":"the whole course","days":2}`)
	delete(folder, "2-root.md")
	l.importFS("/courses/botany", folder)
	isStale(l, "startPlan", plans.StartRequest{Request: &plans.Request{Goal: preview.Goal, Days: 2}, Version: preview.Version()})
}

func TestAnExerciseIsGradedOnceForEachTimeThatItIsShown(t *testing.T) {
	l := newLearner(t, nil)
	id := call[practice.Set](l, "generateExercise", `{"topic":"Tool"}`).Exercises[0].ID
	form := practice.AnswerRequest{Exercise: id, Answer: "x", Version: practice.Unattempted}
	first := submit[practice.Outcome](l, "answerExercise", form)
	isStale(l, "answerExercise", form)
	form.Version = first.Version
	submit[practice.Outcome](l, "answerExercise", form)
	isStale(l, "rateReview", practice.Rating{Exercise: id, Rating: "easy", Version: first.Version})
	if attempts(l) != 2 {
		t.Errorf("%d attempts", attempts(l))
	}
}

func TestADraftedAnswerIsStaleOnceItsCardIsAnswered(t *testing.T) {
	l := newLearner(t, nil)
	set := output[practice.Set](l, l.say("Give me 2 cloze exercises on tools"), "generateExercise")
	draft := l.draft("banana")
	submit[practice.Outcome](l, "answerExercise", practice.AnswerRequest{Exercise: set.Exercises[0].ID, Answer: "x"})
	if _, err := l.app.Confirm(l.ctx(), draft.ID, draft.Hash); kaopu.CodeOf(err) != kaopu.Stale || attempts(l) != 1 {
		t.Errorf("%v, with %d attempts", err, attempts(l))
	}
}

func TestAnExamDateCanBeMovedEvenAfterItHasPassed(t *testing.T) {
	l := newLearner(t, nil)
	l.say("My exam is on January 8, help me prepare")
	l.say("I finished day 1")
	l.wait(7)
	status := decode[plans.Status](l, l.confirm(l.draft("my exam moved to January 20")).Result)
	if days := status.Plan.Days; status.Done != 1 || status.Plan.Exam != "2027-01-20" || days[1].Date != "2027-01-11" || days[len(days)-1].Date != "2027-01-19" {
		t.Errorf("%+v", status.Plan)
	}
}
