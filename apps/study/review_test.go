package study_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

func withGeology(t *testing.T) *learner {
	l := newLearner(t, nil)
	l.caller.Language = kaopu.English
	l.importFS("/Geology", files(
		"ch1.md", "# Chapter 1: Igneous rocks\n\n## Viscosity\n\nViscosity increases as silica content increases. Viscous magma traps gas and so erupts explosively.\n\n"+
			"## Review questions\n\n1. Why does granite have large crystals?\n2. How does silica affect viscosity?\n\n"+
			"## Answers\n\n1. It cools slowly underground, over many thousands of years.\n2. More silica increases viscosity.\n",
		"ch2.md", "# Chapter 2: Plate tectonics\n\nThe outer Earth is broken into plates that move a few centimetres a year.\n\n"+
			"## Review questions\n1. Who proposed continental drift?\n   Answer: Alfred Wegener\n2. What happens at a divergent boundary? **Answer:** Plates move apart.\n",
		"ch3.md", "# Chapter 3: Erosion\n\nRain and wind carry the soil away from bare hillsides, a little more in every year.\n\n"+
			"## Solutions\n\n1. Terraces slow the water that runs down a hillside, so that it drops its soil.\n2. Trees hold the soil.\n"))
	return l
}

func TestAnAnswerKeyIsAskedButNotSummarized(t *testing.T) {
	l := withGeology(t)
	if got := l.hears("summarize chapter 1", "traps gas").Text; strings.Contains(got, "cools slowly") {
		t.Errorf("the key is a main point:\n%s", got)
	}
	l.hears("summarize chapter 3", "Terraces")
	l.hears("quiz me on chapter 1", "Why does granite have large crystals?", "(from Chapter 1: Igneous rocks)")
	l.contains(l.hears("quiz me on chapter 2", "Who proposed continental drift?", "What happens at a divergent boundary?").Text, "(from Chapter 2: Plate tectonics)")
	l.hears("summarize chapter 9", "It has 3 chapters")
}

func TestAPlainQuestionIsNotTakenForARequest(t *testing.T) {
	if got := withGeology(t).say("What is the viscosity of honey?"); !strings.HasPrefix(got.Text, "I found no") {
		t.Errorf("got %s", got.Text)
	}
}

func TestAnUnratedAnswerIsNeitherRightNorWrong(t *testing.T) {
	l := withGeology(t)
	for _, e := range output[practice.Set](l, l.say("quiz me on chapter 1"), "generateExercise").Exercises {
		if strings.Contains(e.Question, "How does silica") {
			submit[practice.Graded](l, "answerExercise", practice.AnswerRequest{Exercise: e.ID, Answer: "Less silica decreases viscosity"})
			if got := call[progress.Report](l, "studyProgress", `{}`); got.Answered != 0 || got.Unrated != 1 || len(got.Topics) != 0 || got.Streak != 1 {
				t.Errorf("before the rating: %+v", got)
			}
			l.hears("show my progress", "1 more answer awaits your rating")
			submit[practice.Outcome](l, "rateReview", practice.Rating{Exercise: e.ID, Rating: "good"})
		}
	}
	if got := call[progress.Report](l, "studyProgress", `{}`); got.Answered != 1 || got.Right != 1 || got.Unrated != 0 || len(got.Topics) != 1 {
		t.Errorf("after the rating: %+v", got)
	}
	l.contains(call[prose.File](l, "exportAnki", `{}`).Text, "— Chapter 1: Igneous rocks")
}
