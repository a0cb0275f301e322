package offline

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
)

// inChapter narrows a search to the one chapter that its query names. A query that asks
// nothing else, such as "key terms of chapter 4", is for that chapter's summary.
func (t *turn) inChapter(ctx context.Context, in answers.Request) (answers.Request, error) {
	if len(in.Query) > longestCommand {
		return in, nil
	}
	named := slices.DeleteFunc(findValues(in.Query, dates.Today(ctx)), func(v value) bool { return v.slot != titleSlot })
	if len(named) != 1 {
		return in, nil
	}
	outline, err := t.Courses.Outline(ctx, "")
	if err != nil {
		return in, err
	}
	// In "week 3 of pregnancy" or "Chapter 11 bankruptcy" the number may be no part of the course.
	if m, err := outline.Match(named[0].words); err != nil || m.Empty() {
		return in, err
	}
	rest := in.Query[:named[0].Start] + " " + in.Query[named[0].End:]
	if len(unknownWords(rest)) == 0 && !list("changes").OccursIn(rest) {
		return answers.Request{Query: named[0].words, Want: answers.Overview}, nil
	}
	narrowed := answers.Request{Query: strings.Join(list("inChapter").Split(rest), " "), Topic: named[0].words}
	if found, err := t.Answers.Search(ctx, narrowed); err != nil || found.Covered {
		return narrowed, err
	}
	// Another chapter may have it. The words "chapter 3" would only match by chance.
	return answers.Request{Query: narrowed.Query}, nil
}

func (t *turn) renameCourse(ctx context.Context, c *clause) error {
	title := strings.Trim(c.name(topicSlot), ` "'“”《》「」`)
	in := courses.EditRequest{Title: title}
	if name := c.name(courseSlot); name != "" {
		if run, ok := topic.Chapters(name); ok && run.From == run.To {
			in.Chapter = &run.From
		} else if _, err := t.Courses.Find(ctx, name); kaopu.CodeOf(err) == kaopu.NotFound {
			return errNotMeant
		} else {
			in.Course = name
		}
	}
	call(t, t.Courses.EditCourse.Name, in)
	return nil
}

// correctLesson moves a lesson to the chapter that the clause names or, given teaches, says whether it teaches.
func correctLesson(teaches *bool) handler {
	return func(t *turn, ctx context.Context, c *clause) error {
		in := courses.EditRequest{Lesson: strings.Trim(c.name(courseSlot), ` "'“”《》「」`), Teaches: teaches}
		outline, err := t.Courses.Outline(ctx, "")
		if err != nil {
			return err
		}
		if teaches == nil {
			run, ok := topic.Chapters(c.name(topicSlot))
			if !ok || run.From != run.To {
				return errNotMeant
			}
			in.Chapter = &run.From
		}
		if in.Lesson == "" || len(outline.Documents(in.Lesson)) == 0 {
			return errNotMeant
		}
		call(t, t.Courses.EditCourse.Name, in)
		return nil
	}
}
