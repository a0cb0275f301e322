package offline

import (
	"cmp"
	"context"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/core"
)

// shortFollowUp is the most tokens in a question such as "它有什么限制？".
const shortFollowUp = 14

// search looks for a question. A short one that refers back is tried with the last
// subject first, unless it brings a word that the course never uses.
func (t *turn) search(ctx context.Context, message string) error {
	in := answers.Request{Query: cmp.Or(list("frame").TrimEnd(list("frame").TrimStart(message)), message)}
	if last := answers.LastSubject.Get(ctx).Query; last != "" && core.EstimateTokens(in.Query) <= shortFollowUp && list("refers").OccursIn(in.Query) {
		alone, err := t.Answers.Search(ctx, in)
		if err != nil {
			return err
		}
		joined := answers.Request{Query: prose.Clip(last, longestCommand) + " " + in.Query}
		together, err := t.Answers.Search(ctx, joined)
		if err != nil {
			return err
		}
		if together.Covered && len(alone.Missing) == 0 {
			in = joined
		}
	}
	in, err := t.inChapter(ctx, in)
	if err != nil {
		return err
	}
	t.asked = in.Query
	call(t, t.Answers.SearchCourse.Name, in)
	return nil
}

func (t *turn) overview(ctx context.Context, c *clause) error {
	subject := c.name(topicSlot)
	if len(c.values) > 0 { // It names a chapter and a subject in it, so it is a question.
		return errNotMeant
	}
	subject, mixed := onlyChapters(ctx, subject)
	if mixed && len(topic.Split(subject)) == 1 { // The other words are not a topic of their own.
		return errNotMeant
	}
	if list("this").Has(subject) || subject == "" {
		subject = answers.LastSubject.Get(ctx).Lesson
	}
	course, err := t.Courses.Find(ctx, "")
	if err != nil {
		return err
	}
	if len(topic.Split(subject)) == 0 || list("wantsSummary").OccursIn(c.words()) && topic.Key(subject) == topic.Key(course.Title) {
		return t.outline(ctx, c)
	}
	t.asked = strings.Join(topic.Split(subject), ", ")
	call(t, t.Answers.SearchCourse.Name, answers.Request{Query: t.asked, Want: answers.Overview})
	return nil
}

func (t *turn) readLesson(ctx context.Context, c *clause) error {
	name := c.name(topicSlot)
	if _, _, err := t.Courses.FindLesson(ctx, name); kaopu.CodeOf(err) == kaopu.NotFound {
		return errNotMeant
	}
	call(t, t.Courses.ReadLesson.Name, courses.ReadRequest{ID: name})
	return nil
}

func goFurther(want answers.Want) handler {
	return func(t *turn, ctx context.Context, c *clause) error {
		subject := c.name(topicSlot)
		if list("this").Has(subject) {
			subject = ""
		}
		if t.last == focus.Quiz && subject == "" {
			return coach(practice.Explain)(t, ctx, c)
		}
		call(t, t.Answers.SearchCourse.Name, answers.Request{Query: subject, Want: want})
		return nil
	}
}

// goOn goes on with whatever came last.
func (t *turn) goOn(ctx context.Context, c *clause) error {
	switch t.last {
	case focus.Quiz:
		return t.nextQuestion(ctx, c)
	case focus.Passages:
		return goFurther(answers.More)(t, ctx, c)
	}
	return t.showDay(ctx, c)
}

func (t *turn) greet(ctx context.Context, _ *clause) error {
	t.say(ctx, "hello")
	t.offer(ctx, nil, nil)
	return nil
}

// agree answers a typed yes, which never confirms a draft. A yes to a plan that was just
// shown drafts its start.
func (t *turn) agree(ctx context.Context, _ *clause) error {
	switch d, err := chat.Pending(ctx); {
	case err != nil:
		return err
	case d.ID != "":
		t.next = t.last
		t.ask(ctx, "draft.howTo")
	case t.last == focus.NewPlan:
		call(t, t.Plans.StartPlan.Name, plans.StartRequest{})
	default:
		t.next = t.last
		t.say(ctx, "draft.none")
	}
	return nil
}
