package pages

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/web"
)

// A question is an exercise at its place in a set, with its outcome if it has one.
type question struct {
	practice.Exercise
	Number  int
	Version string
	Outcome *outcome
}

type outcome struct {
	practice.Outcome
	// Options are a choice's, or an ordering's steps.
	Options []option
}

type option struct {
	Letter, Text  string
	Right, Chosen bool
}

// questions numbers exercises, and gives each its version and any outcome since the
// learner's first few attempts.
func (s site) questions(ctx context.Context, exercises []practice.Exercise, first, afterAttempts int) ([]question, error) {
	if len(exercises) == 0 {
		return nil, nil
	}
	ids := practice.IDs(exercises)
	graded, err := s.Practice.ListOutcomes.Call(ctx, practice.OutcomesRequest{Exercises: ids, After: afterAttempts})
	questions := make([]question, len(exercises))
	for i, e := range exercises {
		questions[i] = question{Exercise: e, Number: first + i, Version: graded.Versions[e.ID]}
	}
	for _, o := range graded.Outcomes {
		questions[slices.Index(ids, o.Exercise.ID)].Outcome = marked(o)
	}
	return questions, err
}

// unanswered is questions for exercises that are to be answered anew.
func (s site) unanswered(ctx context.Context, exercises []practice.Exercise) ([]question, error) {
	questions, err := s.questions(ctx, exercises, 1, 0)
	for i := range questions {
		questions[i].Outcome = nil
	}
	return questions, err
}

// marked says which option was right and which was chosen, and puts steps in their order.
func marked(o practice.Outcome) *outcome {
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
	var o practice.Outcome
	err := json.Unmarshal(data, &o)
	return marked(o), err
}

func (s site) exercisesCard(ctx context.Context, data kaopu.JSON) (any, error) {
	var card chat.ExercisesCard
	if err := json.Unmarshal(data, &card); err != nil {
		return nil, err
	}
	return s.questions(ctx, card.Exercises, card.Before+1, card.After)
}

// An agenda is where the learner stands today in one course.
type agenda struct {
	plans.Status
	Course practice.Shelf
	// Courses are all that the learner has records in.
	Courses practice.Shelves
	// Day is the next unfinished one.
	Day *day
}

func (s site) agenda(ctx context.Context, shelf practice.Shelf, shelves practice.Shelves) (agenda, error) {
	a := agenda{Course: shelf, Courses: shelves}
	p, ok, err := s.Plans.Latest(ctx, shelf.Course)
	if !ok || shelf.Removed {
		return a, err
	}
	if a.Status = p.Status(ctx); a.Next > 0 {
		a.Day = &days(ctx, a.Status)[a.Next-1]
	}
	return a, err
}

// glance has an agenda for each course that is still there.
func (s site) glance(r *http.Request) (any, error) {
	shelves, err := s.Practice.Shelves(r.Context())
	var all []agenda
	for _, shelf := range shelves {
		a, err := s.agenda(r.Context(), shelf, shelves)
		if err != nil {
			return nil, err
		}
		if !shelf.Removed {
			all = append(all, a)
		}
	}
	return all, err
}

type todayPage struct {
	agenda
	Exercises, Reviews, Exam []question
	Practice                 practice.Request
	OffersExam               bool
}

func (s site) today(r *http.Request) (any, error) {
	p, err := view(r, s.Practice.PracticeToday)
	if err != nil {
		return nil, err
	}
	a, err := s.agenda(r.Context(), p.Course, p.Courses)
	page := todayPage{agenda: a, Practice: practice.Request{Course: p.Course.Course}, OffersExam: p.Course.Current && s.offers(r.Context(), practice.ExamAction)}
	for into, exercises := range map[*[]question][]practice.Exercise{&page.Exercises: p.Exercises, &page.Reviews: p.Reviews, &page.Exam: p.Exam} {
		if err == nil {
			*into, err = s.unanswered(r.Context(), exercises)
		}
	}
	return page, err
}

type practicePage struct {
	Practice  practice.Request
	Set       practice.Set
	Exercises []question
}

func (s site) practice(r *http.Request) (any, error) {
	in, err := web.Input[practice.Request](r)
	if err != nil {
		return nil, err
	}
	page := practicePage{Practice: in}
	if page.Set, err = s.Practice.GenerateExercise.Call(r.Context(), in); err != nil {
		return nil, err
	}
	page.Exercises, err = s.unanswered(r.Context(), page.Set.Exercises)
	return page, err
}
