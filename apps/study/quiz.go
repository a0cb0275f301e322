package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// A quiz is the exercises that a thread was last shown.
type quiz struct {
	Exercises []Exercise `json:"exercises"`
	// Answered holds the numbers of those that were attempted, in that order.
	Answered []int           `json:"answered"`
	Right    int             `json:"right"`
	Request  ExerciseRequest `json:"request"`
	Language kaopu.Language  `json:"language"`
	// After is the number of the learner's last attempt before these were shown.
	After int `json:"after,omitzero"`
	// Given holds the ids of the latest exercises shown, so as not to repeat them.
	Given []string `json:"given"`
	// Exam is the latest mock exam's draft, as of when these were shown.
	Exam string `json:"exam,omitempty"`
}

const mostGiven = 60

func quizzing(kind intent.Kind) bool { return kind == intent.Exercise }

// open returns the numbers of the unanswered exercises.
func (q quiz) open() (numbers []int) {
	for i := range q.Exercises {
		if !slices.Contains(q.Answered, i+1) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// show words the unanswered exercises and then a hint, and attaches their card.
func (q quiz) show(ctx context.Context, hint string) string {
	var parts []string
	for _, n := range q.open() {
		e := q.Exercises[n-1]
		lines := e.Text() + "\n" + say(ctx, "exercise.source", place(ctx, e.Source, e.Page))
		parts = append(parts, fmt.Sprintf("**%d.** %s", n, strings.ReplaceAll(lines, "\n", "  \n")))
	}
	text, before := paragraphs(append(parts, hint)...), q.open()[0]-1
	kaopu.TurnOf(ctx).Card("exercises", ExercisesCard{Exercises: q.Exercises[before:], Before: before, After: q.After, Echo: echo(text)})
	return text
}

func (s *Study) presentExercises(ctx context.Context, in ExerciseRequest, set ExerciseSet) (string, error) {
	if len(set.Exercises) == 0 {
		kaopu.TurnOf(ctx).SetGap(kaopu.GapNotCovered)
		hint, err := s.elsewhere(ctx, set.Missing)
		return paragraphs(say(ctx, "exercise.nothing", set.Topic), hint), err
	}
	var notes []string
	if len(set.Missing) > 0 {
		notes = append(notes, say(ctx, "exercise.missing", list(ctx, set.Missing, mostTopics)))
	}
	if set.Fewer {
		notes = append(notes, say(ctx, "exercise.fewer"))
	}
	return s.pose(ctx, say(ctx, "exercise.heading", len(set.Exercises), set.Topic)+strings.Join(notes, ""), in, set)
}

func (s *Study) presentReviews(ctx context.Context, p Practice) (string, error) {
	if p.Due == 0 {
		return say(ctx, "review.none"), nil
	}
	return s.pose(ctx, say(ctx, "review.heading", p.Due, len(p.Reviews)), ExerciseRequest{}, ExerciseSet{Exercises: p.Reviews})
}

// pose makes a set the thread's quiz, and words it. "Another" repeats the request.
func (s *Study) pose(ctx context.Context, heading string, request ExerciseRequest, set ExerciseSet) (string, error) {
	exam, err := s.latestExam(ctx)
	if err != nil {
		return "", err
	}
	q := quiz{Exercises: set.Exercises, Request: request, Language: kaopu.CallerOf(ctx).Language, Given: threadQuiz.Get(ctx).Given, Exam: exam.ID}
	if q.After, err = s.lastAttempt(ctx); err != nil {
		return "", err
	}
	for _, e := range set.Exercises {
		q.Given = appendNew(q.Given, e.ID)
	}
	q.Given = q.Given[max(0, len(q.Given)-mostGiven):]
	threadQuiz.Set(ctx, q)
	wanted.Set(ctx, want{Kind: intent.Exercise})
	return paragraphs(heading, q.show(ctx, say(ctx, "exercise.howTo"))), nil
}

// latestExam returns the thread's latest committed mock exam, or the zero Draft.
func (s *Study) latestExam(ctx context.Context) (kaopu.Draft, error) {
	if s.createMockExam == nil {
		return kaopu.Draft{}, nil
	}
	drafts, err := kaopu.TurnOf(ctx).Drafts(ctx)
	for _, d := range slices.Backward(drafts) {
		if d.Action == s.createMockExam.Name && d.Receipt != nil {
			return d, nil
		}
	}
	return kaopu.Draft{}, err
}

// mockExam shows an exam that was paid for and not finished, or drafts a new one.
func (s *Study) mockExam(ctx context.Context, topic string) (string, error) {
	if topic == "" {
		p, err := s.PracticeToday.Call(ctx, struct{}{})
		if err != nil {
			return "", err
		}
		if len(p.Exam) > 0 {
			return s.pose(ctx, say(ctx, "exam.heading", len(p.Exam)), ExerciseRequest{}, ExerciseSet{Exercises: p.Exam})
		}
	}
	return offer(ctx, s.createMockExam, ExamRequest{Topic: topic}, "exam.missing")
}

// currentQuiz returns the thread's quiz, which a newly confirmed exam replaces,
// with the answers that were handed in elsewhere, such as on its card.
func (s *Study) currentQuiz(ctx context.Context) (quiz, error) {
	q := threadQuiz.Get(ctx)
	d, err := s.latestExam(ctx)
	if d.ID != "" && d.ID != q.Exam {
		var exam Exam
		err = json.Unmarshal(d.Receipt.Result, &exam)
		q = quiz{Exercises: exam.Exercises, Given: q.Given, Exam: d.ID}
	}
	if err != nil || len(q.open()) == 0 {
		return q, err
	}
	ids := make([]string, len(q.Exercises))
	for i, e := range q.Exercises {
		ids[i] = e.ID
	}
	outcomes, err := s.outcomes(ctx, OutcomesRequest{Exercises: ids, After: q.After})
	for _, o := range outcomes.Outcomes {
		q.record(slices.Index(ids, o.Exercise.ID)+1, o)
	}
	return q, err
}

// record counts the first outcome of exercise n.
func (q *quiz) record(n int, o Outcome) {
	if slices.Contains(q.Answered, n) {
		return
	}
	if q.Answered = append(q.Answered, n); o.Verdict == exercise.Right {
		q.Right++
	}
}
