package practice

import (
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Standing sums up a chapter's readiness.
type Standing string

// The standings. A chapter is Untested below leastAnswers, Weak if less than two thirds of
// them are right, and Ready from readyFrom per cent.
const (
	Untested Standing = "untested"
	Weak     Standing = "weak"
	Fair     Standing = "fair"
	Ready    Standing = "ready"
)

const (
	leastAnswers = 3
	// fullSample is how many right answers it takes to stand for a whole chapter.
	fullSample = 5
	readyFrom  = 70
)

// Readiness says how well a learner knows one chapter.
type Readiness struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	// Topic means exactly this chapter in a request.
	Topic string `json:"topic" model:"-"`
	// Answered counts its exercises whose latest attempt was judged, and Right those that were right.
	Answered int `json:"answered"`
	Right    int `json:"right"`
	// Percent estimates the share of its exercises that would be right on the day, without further review.
	Percent  int      `json:"percent"`
	Standing Standing `json:"standing"`

	chapter syllabus.Chapter
}

// Readiness returns that of each chapter of a course on some day, in order. With a plan,
// only the chapters that it reads are in scope, and the others that were practised are outside.
func (s *Practice) Readiness(ctx context.Context, course string, within plans.Plan, on time.Time) (inScope, outside []Readiness, err error) {
	outline, err := s.courses.Outline(ctx, course)
	if err != nil {
		return nil, nil, err
	}
	all, err := s.readiness(ctx, outline, on)
	if within.Empty() {
		return all, nil, err
	}
	read := map[syllabus.LessonKey]bool{}
	for _, day := range within.Days {
		for _, m := range day.Materials {
			read[syllabus.LessonKey{Source: m.Source, ID: m.Lesson}] = true
		}
	}
	for _, r := range all {
		if slices.ContainsFunc(r.chapter.Lessons, func(doc *knowledge.Document) bool { return read[syllabus.KeyOf(doc)] }) {
			inScope = append(inScope, r)
		} else if r.Answered > 0 {
			outside = append(outside, r)
		}
	}
	return inScope, outside, err
}

func (s *Practice) readiness(ctx context.Context, outline courses.Outline, on time.Time) (all []Readiness, err error) {
	cards, err := s.cardsOf(ctx, outline.Course.ID, "suspended = 0")
	if err != nil {
		return nil, err
	}
	verdicts, err := s.latestVerdicts(ctx)
	byLesson := map[syllabus.LessonKey][]card{}
	for _, c := range cards {
		byLesson[c.lessonKey()] = append(byLesson[c.lessonKey()], c)
	}
	for _, chapter := range outline.Chapters() {
		r, recalled := Readiness{Number: chapter.Number, Title: plans.ChapterName(ctx, chapter), Topic: courses.ChapterTopic(ctx, chapter), chapter: chapter}, 0.0
		for _, doc := range slices.Concat(chapter.Lessons, chapter.Extras) {
			for _, c := range byLesson[syllabus.KeyOf(doc)] {
				switch verdicts[c.Item.Exercise.ID] {
				case exercise.Right:
					r.Answered, r.Right, recalled = r.Answered+1, r.Right+1, recalled+c.Memory.Recall(on)
				case exercise.Wrong:
					r.Answered++
				}
			}
		}
		r.Percent = int(math.Round(100 * recalled / float64(max(r.Answered, fullSample))))
		if r.Standing = r.standing(); len(chapter.Lessons) > 0 {
			all = append(all, r)
		}
	}
	return all, err
}

func (r Readiness) standing() Standing {
	switch {
	case r.Answered < leastAnswers:
		return Untested
	case 3*r.Right < 2*r.Answered:
		return Weak
	case r.Percent >= readyFrom:
		return Ready
	}
	return Fair
}

// latestVerdicts returns that of the caller's latest attempt at each exercise.
func (s *Practice) latestVerdicts(ctx context.Context) (map[string]exercise.Verdict, error) {
	attempts, err := kaopu.Select(ctx, s.db, func(rows *sql.Rows, a *[2]string) error { return rows.Scan(&a[0], &a[1]) },
		"SELECT exercise, verdict FROM study_attempts WHERE"+store.Mine+"ORDER BY seq")
	verdicts := map[string]exercise.Verdict{}
	for _, a := range attempts {
		verdicts[a[0]] = exercise.Verdict(a[1])
	}
	return verdicts, err
}

func (s *Practice) weakChapters(ctx context.Context, outline courses.Outline) (weak []syllabus.Chapter, err error) {
	if made, err := s.attemptsMade(ctx); made == 0 {
		return nil, err
	}
	all, err := s.readiness(ctx, outline, kaopu.CallerOf(ctx).Now())
	slices.SortStableFunc(all, func(a, b Readiness) int { return a.Right*max(b.Answered, 1) - b.Right*max(a.Answered, 1) })
	for _, r := range all {
		if r.Standing == Weak {
			weak = append(weak, r.chapter)
		}
	}
	return weak, err
}
