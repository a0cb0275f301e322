// Package practice sets exercises, grades the answers, and schedules their reviews.
package practice

import (
	_ "embed"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Practice holds the tools and actions on exercises.
type Practice struct {
	GenerateExercise *kaopu.Tool[Request, Set]
	PracticeToday    *kaopu.Tool[TodayRequest, Today]
	CoachExercise    *kaopu.Tool[CoachRequest, Coaching]
	ListOutcomes     *kaopu.Tool[OutcomesRequest, OutcomeList]
	ExportAnki       *kaopu.Tool[AnkiRequest, prose.File]
	ListCards        *kaopu.Tool[CardsRequest, CardList]
	SaveCard         *kaopu.Action[CardRequest, CardChange, Card]
	AnswerExercise   *kaopu.Action[AnswerRequest, Sheet, Graded]
	RateReview       *kaopu.Action[Rating, Rating, Outcome]

	courses *courses.Courses
	plans   *plans.Plans
	app     *kaopu.App
	db      kaopu.DB
}

// An Exercise is a question without its answer.
type Exercise = exercise.Exercise

// New declares the tools and actions, and tells p which chapters each learner is weak in.
func New(app *kaopu.App, c *courses.Courses, p *plans.Plans) *Practice {
	s := &Practice{courses: c, plans: p, app: app, db: app.DB()}
	p.WeakChapters = s.weakChapters
	s.GenerateExercise = &kaopu.Tool[Request, Set]{Name: "generateExercise", Description: "Make and show exercises.", Run: s.generate}
	s.PracticeToday = &kaopu.Tool[TodayRequest, Today]{Name: "practiceToday", Description: "Show due reviews, or a mock exam under way.", Run: s.today}
	s.CoachExercise = &kaopu.Tool[CoachRequest, Coaching]{
		Name:        "coachExercise",
		Description: "Show a quiz question again, hint at it, or explain it once answered.",
		Run:         s.coach,
	}
	s.ListOutcomes = &kaopu.Tool[OutcomesRequest, OutcomeList]{Name: "listOutcomes", Description: "Show how answered exercises were graded.", Run: s.outcomes}
	s.ExportAnki = &kaopu.Tool[AnkiRequest, prose.File]{Name: "exportAnki", Description: "Give cards, or a topic's terms, for Anki.", Run: s.exportAnki}
	s.declareAnswer()
	s.declareRating()
	s.declareCards()
	return s
}

// Questions returns items without their keys.
func Questions(items []exercise.Item) []Exercise {
	exercises := make([]Exercise, len(items))
	for i, item := range items {
		exercises[i] = item.Posed()
	}
	return exercises
}
