package plans

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
)

const (
	// reviewMinutes is the length of a review day when the learner has named no time.
	reviewMinutes = 25
	// extraMinutes is what a day of reading gains for going over something else.
	extraMinutes = 10
	// A plan gives at most one day in daysPerWeak to weak chapters.
	daysPerWeak = 4
)

// A weakness is the part of a plan's material that is in a chapter which the learner gets wrong.
type weakness struct {
	name  string
	spans []syllabus.Span
}

// weaknesses returns those among spans, the weakest first.
func (s *Plans) weaknesses(ctx context.Context, outline courses.Outline, spans []syllabus.Span) (found []weakness, err error) {
	chapters, err := s.WeakChapters(ctx, outline)
	for _, chapter := range chapters {
		within := slices.DeleteFunc(slices.Clone(spans), func(span syllabus.Span) bool { return !slices.Contains(chapter.Lessons, span.Doc) })
		if len(within) > 0 {
			found = append(found, weakness{ChapterName(ctx, chapter), within})
		}
	}
	return found, err
}

// ChapterName gives a chapter's number and title.
func ChapterName(ctx context.Context, chapter syllabus.Chapter) string {
	switch {
	case chapter.Number == 0:
		return words.Say(ctx, "chapter.none")
	case chapter.Title == "":
		return words.Say(ctx, "chapter.number", chapter.Number)
	}
	return words.Say(ctx, "chapter.titled", chapter.Number, chapter.Title)
}

func namesOf(weak []weakness) (names []string) {
	for _, w := range weak {
		names = append(names, w.name)
	}
	return names
}

// weakDays returns how many of a shape's days can go to weak chapters alone. Without a
// time for each day, the days of reading grow to make room.
func weakDays(weak []weakness, unread []syllabus.Span, shape syllabus.Shape) int {
	spare := shape.Days
	if shape.Minutes > 0 {
		spare -= shape.DaysFor(unread) + 1
	}
	return max(0, min(len(weak), shape.Days/daysPerWeak, spare))
}

// reviewDay returns a day that goes over spans again, as the task with a key words it.
func reviewDay(ctx context.Context, title, task string, spans []syllabus.Span, shape syllabus.Shape) Day {
	minutes := cmp.Or(shape.Minutes, reviewMinutes)
	return Day{
		Title: title, Review: true, Materials: materials(spans), Minutes: minutes,
		Tasks: []string{words.Say(ctx, task, minutes/2), words.Say(ctx, "task.test", minutes-minutes/2)},
	}
}

// onlyReviews fills a shape's days when everything has been read: each takes its turn of the lessons.
func onlyReviews(ctx context.Context, all []syllabus.Span, shape syllabus.Shape) (days []Day) {
	turns := min(max(shape.Days-1, 1), len(all))
	for i := range shape.Days {
		spans := all[i%turns*len(all)/turns : (i%turns+1)*len(all)/turns]
		days = append(days, reviewDay(ctx, words.Say(ctx, "day.review", prose.List(ctx, shortTitles(spans), 2)), "task.again", spans, shape))
	}
	return days
}

// coverEverything makes the last day go over all of a plan's material, finished days too.
func coverEverything(ctx context.Context, last *Day, all []syllabus.Span, shape syllabus.Shape) {
	if last.Review {
		*last = reviewDay(ctx, words.Say(ctx, "day.everything"), "task.everything", all, shape)
		return
	}
	last.Tasks, last.Minutes = append(last.Tasks, words.Say(ctx, "task.everything", extraMinutes)), last.Minutes+extraMinutes
}

// strengthen gives n weak chapters a day each, before any closing review, and the others a task on the last day.
func strengthen(ctx context.Context, days []Day, weak []weakness, n int, shape syllabus.Shape) []Day {
	if last := &days[len(days)-1]; n < len(weak) {
		last.Tasks = append(last.Tasks, words.Say(ctx, "task.weakToo", prose.Join(ctx, namesOf(weak[n:])), extraMinutes))
		last.Minutes += extraMinutes
	}
	at := len(days)
	if days[at-1].Review {
		at--
	}
	for i, w := range weak[:n] {
		days = slices.Insert(days, at+i, reviewDay(ctx, words.Say(ctx, "day.weak", w.name), "task.weak", w.spans, shape))
	}
	return days
}
