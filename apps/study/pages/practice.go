package pages

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study"
	"github.com/kaopu-go/kaopu/web"
)

// A question is an exercise at its place in a set, with its outcome if it has one.
type question struct {
	study.Exercise
	Number  int
	Outcome *outcome
}

type outcome struct {
	study.Outcome
	// Options are a choice's, or an ordering's steps.
	Options []option
}

type option struct {
	Letter, Text  string
	Right, Chosen bool
}

func numbered(exercises []study.Exercise, before int) []question {
	questions := make([]question, len(exercises))
	for i, e := range exercises {
		questions[i] = question{Exercise: e, Number: before + i + 1}
	}
	return questions
}

// marked says which option was right and which was chosen, and puts steps in their order.
func marked(o study.Outcome) *outcome {
	var options []option
	for i, text := range o.Exercise.Options {
		options = append(options, option{Letter: letter(i), Text: text, Right: text == o.Answer, Chosen: text == o.Given || strings.EqualFold(o.Given, letter(i))})
	}
	if o.Exercise.Kind == "ordering" {
		slices.SortFunc(options, func(a, b option) int { return strings.Index(o.Answer, a.Letter) - strings.Index(o.Answer, b.Letter) })
	}
	return &outcome{Outcome: o, Options: options}
}

func outcomeCard(_ context.Context, data kaopu.JSON) (any, error) {
	var o study.Outcome
	err := json.Unmarshal(data, &o)
	return marked(o), err
}

func (s site) exercisesCard(ctx context.Context, data kaopu.JSON) (any, error) {
	var card study.ExercisesCard
	if err := json.Unmarshal(data, &card); err != nil {
		return nil, err
	}
	in, questions := study.OutcomesRequest{After: card.After}, numbered(card.Exercises, card.Before)
	for _, e := range card.Exercises {
		in.Exercises = append(in.Exercises, e.ID)
	}
	graded, err := s.ListOutcomes.Call(ctx, in)
	for _, o := range graded.Outcomes {
		questions[slices.Index(in.Exercises, o.Exercise.ID)].Outcome = marked(o)
	}
	return questions, err
}

// An agenda is where the learner stands today.
type agenda struct {
	study.PlanStatus
	Due int
	// Day is the next unfinished one. Rested reports that another was finished today.
	Day    *day
	Rested bool
}

func (s site) agenda(ctx context.Context) (agenda, error) {
	status, err := s.CurrentPlan.Call(ctx, study.PlanRef{})
	if err != nil {
		return agenda{}, err
	}
	progress, err := s.StudyProgress.Call(ctx, study.ProgressRequest{Days: 1})
	if err != nil {
		return agenda{}, err
	}
	a := agenda{PlanStatus: status, Due: progress.Due, Rested: progress.Days[0].Finished > 0}
	if status.Next > 0 {
		a.Day = &days(ctx, status)[status.Next-1]
	}
	return a, nil
}

func (s site) glance(r *http.Request) (any, error) { return s.agenda(r.Context()) }

type todayPage struct {
	agenda
	Exercises, Reviews, Exam []question
	Practice                 study.ExerciseRequest
	OffersExam               bool
}

func (s site) today(r *http.Request) (any, error) {
	a, err := s.agenda(r.Context())
	if err != nil {
		return nil, err
	}
	p, err := s.PracticeToday.Call(r.Context(), struct{}{})
	return todayPage{
		agenda: a, OffersExam: s.offers(r.Context(), "createMockExam"),
		Exercises: numbered(p.Exercises, 0), Reviews: numbered(p.Reviews, 0), Exam: numbered(p.Exam, 0),
	}, err
}

type practicePage struct {
	Practice  study.ExerciseRequest
	Set       study.ExerciseSet
	Exercises []question
}

func (s site) practice(r *http.Request) (any, error) {
	in, err := web.Input[study.ExerciseRequest](r)
	if err != nil {
		return nil, err
	}
	page := practicePage{Practice: in}
	in.Topic = orWholeCourse(in.Topic)
	page.Set, err = s.GenerateExercise.Call(r.Context(), in)
	page.Exercises = numbered(page.Set.Exercises, 0)
	return page, err
}

func orWholeCourse(topic string) string {
	if strings.TrimSpace(topic) == "" {
		return "the whole course"
	}
	return topic
}
