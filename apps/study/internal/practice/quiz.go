package practice

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
)

// A Quiz is the exercises that a thread was last shown. They are numbered from 1.
type Quiz struct {
	Exercises []Exercise `json:"exercises"`
	// Request is the one that made them, if one did.
	Request  Request        `json:"request"`
	Language kaopu.Language `json:"language"`
	// After is the number of the learner's last attempt before these were shown.
	After int `json:"after,omitzero"`
	// Given holds the ids of the latest exercises shown, so as not to repeat them.
	Given []string `json:"given"`
	// Exam is the thread's latest mock exam when these were shown, by its draft's id.
	Exam string `json:"exam,omitempty"`
	// Outcomes are those of the attempts since, oldest first, wherever they were handed in.
	Outcomes []Outcome `json:"-"`
}

const (
	threadQuiz = kaopu.State[Quiz]("study.quiz")
	mostGiven  = 60
)

// Pose makes exercises the thread's quiz.
func (s *Practice) Pose(ctx context.Context, request Request, exercises []Exercise) (Quiz, error) {
	exam, err := latestExam(ctx)
	if err != nil {
		return Quiz{}, err
	}
	q := Quiz{Exercises: exercises, Request: request, Language: kaopu.CallerOf(ctx).Language, Exam: exam.ID}
	if q.After, err = s.attemptsMade(ctx); err != nil {
		return Quiz{}, err
	}
	q.Given = slices.DeleteFunc(threadQuiz.Get(ctx).Given, func(id string) bool { return q.Number(id) > 0 })
	for _, e := range exercises {
		q.Given = append(q.Given, e.ID)
	}
	q.Given = q.Given[max(0, len(q.Given)-mostGiven):]
	threadQuiz.Set(ctx, q)
	return q, nil
}

// Quiz returns the thread's quiz, which a newly confirmed mock exam replaces. Outside a
// thread, and before any exercises, it has none.
func (s *Practice) Quiz(ctx context.Context) (Quiz, error) {
	q := threadQuiz.Get(ctx)
	d, err := latestExam(ctx)
	if d.ID != "" && d.ID != q.Exam {
		var exam Exam
		err = json.Unmarshal(d.Receipt.Result, &exam)
		q = Quiz{Exercises: exam.Exercises, Given: q.Given, Exam: d.ID}
	}
	if err != nil || len(q.Exercises) == 0 {
		return q, err
	}
	graded, err := s.outcomes(ctx, OutcomesRequest{Exercises: IDs(q.Exercises), After: q.After})
	q.Outcomes = graded.Outcomes
	return q, err
}

// IDs returns the ids of exercises.
func IDs(exercises []Exercise) []string {
	ids := make([]string, len(exercises))
	for i, e := range exercises {
		ids[i] = e.ID
	}
	return ids
}

// latestExam returns the thread's latest committed mock exam, or the zero Draft.
func latestExam(ctx context.Context) (kaopu.Draft, error) {
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.Action == ExamAction && d.Receipt != nil {
			return d, nil
		}
	}
	return kaopu.Draft{}, err
}

// Number returns the number of the exercise with an id, or zero if it is not in the quiz.
func (q Quiz) Number(id string) int {
	return 1 + slices.IndexFunc(q.Exercises, func(e Exercise) bool { return e.ID == id })
}

// Outcome returns that of exercise n, or nil if it has not been answered.
func (q Quiz) Outcome(n int) *Outcome {
	for i, o := range q.Outcomes {
		if q.Number(o.Exercise.ID) == n {
			return &q.Outcomes[i]
		}
	}
	return nil
}

// Open returns the numbers of the unanswered exercises.
func (q Quiz) Open() (numbers []int) {
	for i := range q.Exercises {
		if q.Outcome(i+1) == nil {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// Count returns how many of its answers have a verdict.
func (q Quiz) Count(verdict exercise.Verdict) (n int) {
	for _, o := range q.Outcomes {
		if o.Verdict == verdict {
			n++
		}
	}
	return n
}

// unsure returns the numbers of the answers that await the learner's own rating.
func (q Quiz) unsure() (numbers []int) {
	for _, o := range q.Outcomes {
		if o.Verdict == exercise.Unsure {
			numbers = append(numbers, q.Number(o.Exercise.ID))
		}
	}
	return numbers
}

// lastAnswered returns the number of the exercise that was answered last, or zero.
func (q Quiz) lastAnswered() int {
	if len(q.Outcomes) == 0 {
		return 0
	}
	return q.Number(q.Outcomes[len(q.Outcomes)-1].Exercise.ID)
}

// resolve takes an exercise's id or number, and returns both. The number is zero for
// an exercise outside the quiz.
func (q Quiz) resolve(ctx context.Context, name string) (id string, n int, err error) {
	n, err = strconv.Atoi(name)
	switch {
	case err != nil:
		return name, q.Number(name), nil //nolint:nilerr // What is no number is an id.
	case n < 1 || n > len(q.Exercises):
		return "", 0, words.Errorf(ctx, kaopu.Invalid, "quiz.noSuch")
	}
	return q.Exercises[n-1].ID, n, nil
}

// A Help is what a learner wants for an exercise of the thread's quiz.
type Help string

// The kinds of help. Before the attempt Explain gives only a hint, and after it Hint explains.
const (
	Show    Help = "show"
	Hint    Help = "hint"
	Explain Help = "explain"
)

// A CoachRequest asks for help with an exercise of the thread's quiz. Without a number
// it means the next open one or, for Explain, the one answered last.
type CoachRequest struct {
	Want   Help `json:"want" enum:"show,hint,explain"`
	Number int  `json:"number,omitzero" minimum:"1"`
}

// Coaching is help with one exercise. It holds the answer only after the attempt.
type Coaching struct {
	Number  int      `json:"number"`
	Hint    string   `json:"hint,omitempty"`
	Outcome *Outcome `json:"outcome,omitzero"`
}

func (s *Practice) coach(ctx context.Context, in CoachRequest) (Coaching, error) {
	q, err := s.Quiz(ctx)
	if err != nil {
		return Coaching{}, err
	}
	next := cmp.Or(q.Open()...)
	if in.Want == Explain {
		next = cmp.Or(q.lastAnswered(), next)
	}
	id, n, err := q.resolve(ctx, strconv.Itoa(cmp.Or(in.Number, next, q.lastAnswered())))
	help := Coaching{Number: n, Outcome: q.Outcome(n)}
	if err != nil || help.Outcome != nil || in.Want == Show {
		return help, err
	}
	c, err := s.card(ctx, id)
	if err != nil {
		return help, err
	}
	help.Hint = c.Item.Hint(kaopu.CallerOf(ctx).Language)
	return help, nil
}
