package offline

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/outside"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
)

func (t *turn) progress(_ context.Context, c *clause) error {
	c.take(dateSlot) // The report has every recent day.
	call(t, t.Progress.StudyProgress.Name, progress.Request{Days: c.number(daysSlot)})
	return nil
}

func (t *turn) outline(_ context.Context, c *clause) error {
	call(t, t.Courses.ListLessons.Name, courses.LessonsRequest{Topic: c.name(topicSlot)})
	return nil
}

// namedCourse takes the name of a course. Words such as "switch to pointers" are a
// question if there is no such course.
func (t *turn) namedCourse(ctx context.Context, c *clause) (courses.Ref, error) {
	v, _ := c.take(courseSlot)
	if _, err := t.Courses.Find(ctx, v.words); kaopu.CodeOf(err) == kaopu.NotFound && (c.asked || !list("course").OccursIn(c.words())) {
		return courses.Ref{}, errNotMeant
	}
	return courses.Ref{Course: v.words}, nil
}

func (t *turn) chooseCourse(ctx context.Context, c *clause) error {
	ref, err := t.namedCourse(ctx, c)
	if ref.Course == "" {
		call(t, t.Courses.ListCourses.Name, struct{}{})
	} else {
		call(t, t.Courses.ChooseCourse.Name, ref)
	}
	return err
}

func (t *turn) removeCourse(ctx context.Context, c *clause) error {
	ref, err := t.namedCourse(ctx, c)
	if err == nil && ref.Course == "" && !list("course").OccursIn(c.words()) {
		return unclear{[]string{c.words()}}
	}
	call(t, t.Courses.RemoveCourse.Name, courses.RemoveRequest{Course: ref.Course})
	return err
}

func (t *turn) addToCalendar(_ context.Context, _ *clause) error {
	if t.Outside.AddPlanToCalendar == nil {
		call(t, chat.DeclineTool, chat.Refusal{Missing: chat.NoCalendar})
	} else {
		call(t, t.Outside.AddPlanToCalendar.Name, plans.Ref{})
	}
	return nil
}

func (t *turn) mail(ctx context.Context, c *clause) error {
	c.take(dateSlot)
	switch to := c.name(addressSlot); {
	case t.Outside.MailProgress == nil:
		call(t, chat.DeclineTool, chat.Refusal{Missing: chat.NoMail})
	case to == "":
		t.next = focus.MailAddress
		t.ask(ctx, "mail.whom")
	default:
		call(t, t.Outside.MailProgress.Name, outside.MailRequest{To: to})
	}
	return nil
}

// mailAddress takes an address alone, which means something only after the learner was asked for one.
func (t *turn) mailAddress(ctx context.Context, c *clause) error {
	if t.last != focus.MailAddress {
		return unclear{[]string{c.words()}}
	}
	return t.mail(ctx, c)
}

func (t *turn) deleteRecords(ctx context.Context, _ *clause) error {
	call(t, "deleteStudyRecords", progress.Scope{Course: courses.InMessage.Get(ctx)})
	return nil
}
