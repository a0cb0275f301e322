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

func TestTheExportHoldsEveryTermOfTheSummary(t *testing.T) {
	l := newLearner(t, nil)
	l.importFS("/Rocks", files("lecture1.md", "# Lecture 1: Minerals\n\n**Streak** is the colour of a mineral in powdered form.\n",
		"lecture2.md", "# Lecture 2: Igneous rocks\n\n**Magma** is molten rock below the surface of the Earth. **Lava** is molten rock above the surface of the Earth. "+
			"**Viscosity** is the resistance of a liquid to flow. It cools into **basalt** or **gabbro**.\n"))
	terms := []string{"Magma", "Lava", "Viscosity", "basalt", "gabbro"}
	l.hears("key terms of lecture 2", terms...)
	file := output[prose.File](l, l.say("export the terms of lecture 2"), "exportAnki").Text
	for _, term := range terms {
		if n := strings.Count(file, "\n\""+term+"\"\t"); n != 1 {
			t.Errorf("%d notes for %s in:\n%s", n, term, file)
		}
	}
	l.contains(file, "\"Lava\"\t\"Lava is molten rock above the surface of the Earth.<br>")
}

func TestOneQuestionIsOneCard(t *testing.T) {
	const definition = "A **mineral** is a naturally occurring inorganic solid with an ordered crystal structure.\n"
	l := newLearner(t, nil)
	l.importFS("/Rocks", files("lecture1.md", "# Lecture 1: Crystals\n\n"+definition, "lecture2.md", "# Lecture 2: Ores\n\n"+definition))
	ask := func(topic, difficulty string) string {
		set := call[practice.Set](l, "generateExercise", `{"kind":"short","topic":"`+topic+`","difficulty":"`+difficulty+`"}`)
		if len(set.Exercises) != 1 {
			t.Fatalf("%s, %s: %+v", topic, difficulty, set)
		}
		return set.Exercises[0].ID
	}
	answer := func(id string) {
		graded := submit[practice.Graded](l, "answerExercise", practice.AnswerRequest{Exercise: id, Answer: "a rock"})
		rated := submit[practice.Outcome](l, "rateReview", practice.Rating{Exercise: id, Rating: "good", Version: graded.Version})
		list := call[practice.OutcomeList](l, "listOutcomes", `{"exercises":["`+id+`"]}`)
		if graded.Exercise.ID != id || rated.Exercise.ID != id || list.Versions[id] != graded.Version ||
			len(list.Outcomes) != 1 || list.Outcomes[0].Exercise.ID != id || list.Outcomes[0].Verdict != "right" {
			t.Errorf("%s: graded %+v, rated %+v, listed %+v", id, graded, rated, list)
		}
	}
	hard, medium := ask("lecture 1", "hard"), ask("lecture 1", "medium")
	answer(hard)
	answer(medium)
	answer(ask("lecture 1", "easy"))
	answer(ask("lecture 2", "medium"))
	if file := call[prose.File](l, "exportAnki", `{}`).Text; strings.Count(file, "\tkaopu-") != 1 {
		t.Errorf("want one note:\n%s", file)
	}
}
