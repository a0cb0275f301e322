package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// presentSearch quotes what a search found, if the model has not put it in its own words.
func (c *chat) presentSearch(ctx context.Context, r *reply, in answers.Request, found answers.Result) (string, error) {
	if r.spoken != "" && !kaopu.TurnOf(ctx).Offline() || c.declined(ctx) {
		return "", nil
	}
	followUp := in.Want == answers.More || in.Want == answers.Example
	if !found.Covered && followUp && found.Mode == "" {
		r.gap, r.focus = kaopu.GapNotCovered, focus.Passages
		return words.Say(ctx, "followUp.no."+string(in.Want)), nil
	}
	if found.Near {
		return c.presentClosest(ctx, r, found)
	}
	if found.Title != "" {
		return c.presentSummary(ctx, r, in, found)
	}
	if !found.Covered {
		text, err := c.notCovered(ctx, r)
		return prose.Paragraphs(text, found.Notice), err
	}
	hits := found.Hits[:min(len(found.Hits), answers.MostQuotes, cmp.Or(found.Answering, answers.MostQuotes))]
	passages, err := c.Answers.Passages(ctx, hits)
	if err != nil {
		return "", err
	}
	parts := []string{words.Say(ctx, "answer.question")}
	if followUp {
		parts[0] = words.Say(ctx, "answer."+string(in.Want))
	}
	for i, p := range passages {
		parts = append(parts, quote(ctx, p, hits[i].Excerpt))
	}
	r.focus = focus.Passages
	answers.Remember(ctx, in, found)
	return prose.Paragraphs(append(parts, found.Notice)...), nil
}

func (c *chat) declined(ctx context.Context) bool {
	return slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(call kaopu.Call) bool { return call.Name == DeclineTool && call.Code == "" })
}

// quote shows the course's own words, with their source.
func quote(ctx context.Context, p kaopu.Passage, excerpt string) string {
	mark := prose.Cite(ctx, p, excerpt)
	if mark == "" {
		return ""
	}
	return prose.Paragraphs(prose.Blockquote(excerpt), words.Say(ctx, "answer.source", p.Title, prose.Place(ctx, p.Source, p.Page), strings.TrimSpace(mark)))
}

func (c *chat) notCovered(ctx context.Context, r *reply) (string, error) {
	course, err := c.Courses.Find(ctx, "")
	if err != nil {
		return "", err
	}
	r.gap = kaopu.GapNotCovered
	return prose.Paragraphs(words.Say(ctx, "notCovered", course.Title), course.Warning(ctx)), nil
}

func (c *chat) presentLesson(ctx context.Context, r *reply, in courses.ReadRequest, lesson courses.LessonText) (string, error) {
	first := lesson.Passages[lesson.At]
	r.focus = focus.Passages
	answers.LastSubject.Set(ctx, answers.Subject{Query: lesson.Title, Lesson: first.Topic, Passages: []string{first.ID}, Shown: []string{string(answers.More) + first.ID}})
	if r.ended = r.ended || in.Show; r.spoken != "" && !in.Show {
		return "", nil
	}
	return prose.Paragraphs(quote(ctx, first.Passage, strings.TrimSpace(first.Text)), words.Say(ctx, "lesson.goOn")), nil
}

func (c *chat) presentLessons(ctx context.Context, r *reply, in courses.LessonsRequest, l courses.LessonList) (string, error) {
	const most = 40
	switch {
	case r.spoken != "":
		return "", nil
	case len(l.Lessons) == 0 && in.Topic != "":
		return c.notCovered(ctx, r)
	}
	var lines []string
	for _, chapter := range l.Chapters {
		if chapter.Lessons > 0 && chapter.Number > 0 && in.Topic == "" && !l.Course.Builtin {
			lines = append(lines, chapter.Name)
		}
	}
	byChapter := len(lines) > 0
	for _, lesson := range l.Lessons {
		if !byChapter || lesson.Chapter == 0 {
			lines = append(lines, lesson.Title)
		}
	}
	if len(l.Lessons) > 0 {
		lines[0] += c.Courses.CiteOpening(ctx, l.Lessons[0].ID)
	}
	if len(lines) > most {
		lines = append(lines[:most], words.Say(ctx, "outline.more", len(lines)-most))
	}
	name := l.Course.Title
	if in.Topic != "" {
		name += " › " + in.Topic
	}
	return prose.Paragraphs(words.Say(ctx, "outline", len(l.Lessons), name, l.Minutes), prose.Bullets(lines), l.Course.Warning(ctx)), nil
}

func presentCourses(ctx context.Context, r *reply, _ struct{}, l courses.List) (string, error) {
	if r.spoken != "" {
		return "", nil
	}
	return prose.Paragraphs(l.Text(ctx), words.Say(ctx, "course.howTo")), nil
}

func presentChoice(ctx context.Context, _ *reply, _, course courses.Course) (string, error) {
	answers.LastSubject.Set(ctx, answers.Subject{})
	return prose.Paragraphs(course.Chosen(ctx), course.Warning(ctx)), nil
}

// showOnRequest lets a model end its turn by showing a lesson, so that it need not retype it.
func showOnRequest(tool *kaopu.Tool[courses.ReadRequest, courses.LessonText]) {
	run := tool.Run
	tool.Run = func(ctx context.Context, in courses.ReadRequest) (courses.LessonText, error) {
		lesson, err := run(ctx, in)
		if turn := kaopu.TurnOf(ctx); err == nil && in.Show && turn.Question() != "" {
			turn.Answer("")
		}
		return lesson, err
	}
}
