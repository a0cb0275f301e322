package practice

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
)

// A TodayRequest can narrow today's practice to one part. Without a Course it is for the
// current one or, if only reviews are wanted, for the first that has some due.
type TodayRequest struct {
	Only   string `json:"only,omitempty" enum:"reviews,exam"`
	Course string `json:"course,omitempty"`
}

// The values of [TodayRequest.Only].
const (
	OnlyReviews = "reviews"
	OnlyExam    = "exam"
)

// Today is what there is to practise today in one course.
type Today struct {
	// Course is that one, and Courses are all that the learner has records in.
	Course  Shelf   `json:"course"`
	Courses Shelves `json:"courses"`
	// Day is the next unfinished one of the Plan with this id, and Exercises are new ones on it.
	Plan      string     `json:"plan,omitempty"`
	Day       *plans.Day `json:"day"`
	Exercises []Exercise `json:"exercises"`
	// Reviews are the longest overdue of the Due reviews.
	Reviews []Exercise `json:"reviews"`
	Due     int        `json:"due"`
	// Exam holds a mock exam's unanswered questions.
	Exam []Exercise `json:"exam"`
}

func (s *Practice) today(ctx context.Context, in TodayRequest) (t Today, err error) {
	if t.Course, t.Courses, err = s.Shelf(ctx, in.Course); err != nil || t.Course.Removed {
		return t, err
	}
	if i := slices.IndexFunc(t.Courses, func(s Shelf) bool { return s.Due > 0 }); i >= 0 && in.Course == "" && in.Only == OnlyReviews {
		t.Course = t.Courses[i]
	}
	cards, err := s.cardsOf(ctx, t.Course.Course, "suspended = 0 AND due <= $2", today(ctx))
	for _, c := range cards {
		switch {
		case c.Due == "" && in.Only != OnlyReviews && len(t.Exam) < MostExercises:
			t.Exam = append(t.Exam, c.Item.Posed())
		case c.Due != "" && in.Only != OnlyExam && len(t.Reviews) < MostExercises:
			t.Reviews = append(t.Reviews, c.Item.Posed())
		}
	}
	if t.Due = t.Course.Due; err != nil || in.Only != "" {
		return t, err
	}
	p, _, err := s.plans.Find(ctx, "")
	if err == nil && p.Course != t.Course.Course {
		p, _, err = s.plans.Latest(ctx, t.Course.Course)
	}
	next := p.Status(ctx).Next
	if t.Plan = p.ID; err != nil || next == 0 {
		return t, err
	}
	t.Day = &p.Days[next-1]
	// Opening a page must not cost a model's call.
	set, err := s.generateWith(ctx, Request{Day: next, Plan: p.ID}, false)
	t.Exercises = set.Exercises
	return t, err
}
