package offline

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/civil"
)

// whoseExam takes the "history" of "my history exam", and finds the plan with that course or goal.
// Any other name means the plan in hand, unless the learner has plans in several courses.
func (t *turn) whoseExam(ctx context.Context, c *clause) error {
	name := c.name(courseSlot)
	if name == "" {
		return nil
	}
	course, err := t.Courses.Find(ctx, name)
	if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
		return err
	}
	isCourse := err == nil
	started, err := t.Plans.All(ctx)
	if err != nil {
		return err
	}
	var titles []string
	for _, p := range started {
		if isCourse && p.Course == course.ID || !isCourse && syllabus.Names(p.Goal, name) {
			t.plan.id = p.ID
			return nil
		}
		if title := t.Plans.CourseName(ctx, p); !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	switch {
	case isCourse && plans.InThread.Get(ctx).Course != course.ID:
		t.plan.fresh, t.plan.course = true, course.ID
	case !isCourse && len(titles) > 1:
		return words.Errorf(ctx, kaopu.Invalid, "exam.which", name, prose.Join(ctx, titles))
	}
	return nil
}

// shiftExam moves a plan's exam by the clause's length of time: later for 1, and earlier for -1.
func shiftExam(direction int) handler {
	return func(t *turn, ctx context.Context, c *clause) error {
		days := c.number(daysSlot)
		if days == 0 {
			return unclear{[]string{c.words()}}
		}
		if err := t.whoseExam(ctx, c); err != nil {
			return err
		}
		p, _, err := t.Plans.Find(ctx, t.plan.id)
		if err != nil {
			return err
		}
		exam, err := civil.ParseDate(p.Exam)
		if err != nil || t.plan.fresh {
			return words.Errorf(ctx, kaopu.Invalid, "exam.none")
		}
		t.plan.changed, t.plan.exam = true, exam.AddDays(direction*days).String()
		return nil
	}
}
