package plans

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/text"
)

// listedLessons is the most lessons that get a task each in one day.
const listedLessons = 4

// describeDay gives sessions[i] its title and tasks.
func describeDay(ctx context.Context, sessions []syllabus.Session, i int) Day {
	session := sessions[i]
	day := Day{Day: i + 1, Minutes: session.Minutes(), Review: len(session.Read) == 0}
	spans := session.Read
	if day.Review {
		for _, j := range session.Review {
			for _, span := range sessions[j].Read {
				spans = syllabus.Join(spans, span)
			}
		}
	}
	day.Materials = materials(spans)
	titles, earlier := shortTitles(spans), dayNumbers(ctx, session.Review)
	if session.HandsOn {
		day.Title = words.Say(ctx, "day.apply", prose.List(ctx, titles, 2))
		day.Tasks = []string{words.Say(ctx, "task.apply", session.Reviewing), words.Say(ctx, "task.test", session.Practice)}
		return day
	}
	if day.Review {
		if day.Title = words.Say(ctx, "day.review", prose.List(ctx, titles, 2)); len(titles) > 3 {
			day.Title = words.Say(ctx, "day.reviewDays", earlier)
		}
		day.Tasks = []string{words.Say(ctx, "task.revise", earlier, session.Reviewing), words.Say(ctx, "task.test", session.Practice)}
		return day
	}
	if len(spans) == 1 {
		titles[0] = spans[0].Doc.Title
	}
	if spans[0].From > 0 && continues(sessions[:i], spans[0]) {
		titles[0] = words.Say(ctx, "day.continued", titles[0])
	}
	day.Title = prose.List(ctx, titles, 2)
	if earlier != "" {
		day.Tasks = append(day.Tasks, words.Say(ctx, "task.recall", earlier, session.Reviewing))
	}
	day.Tasks = append(day.Tasks, readingTasks(ctx, session)...)
	day.Tasks = append(day.Tasks, words.Say(ctx, "task.practise", session.Practice))
	if session.Apply > 0 {
		day.Tasks = append(day.Tasks, words.Say(ctx, "task.apply", session.Apply))
	}
	return day
}

// shortTitles names each lesson once, without a subtitle if they differ without one.
func shortTitles(spans []syllabus.Span) []string {
	var full, short []string
	distinct := map[string]bool{}
	for i, span := range spans {
		if title := span.Doc.Title; i == 0 || title != spans[i-1].Doc.Title {
			name, _, cut := strings.Cut(strings.Replace(title, "：", ": ", 1), ": ")
			// "Chapter 3" says nothing.
			if cut && len(text.FindNumbers(name)) > 0 {
				name = title
			}
			full, short, distinct[name] = append(full, title), append(short, name), true
		}
	}
	if len(distinct) < len(full) {
		return full
	}
	return short
}

// dayNumbers words the indexes of sessions as numbers of days.
func dayNumbers(ctx context.Context, indexes []int) string {
	if n := len(indexes); n > 3 || n > 1 && indexes[n-1]-indexes[0] == n-1 {
		return words.Say(ctx, "day.range", indexes[0]+1, indexes[n-1]+1)
	}
	var days []string
	for _, i := range indexes {
		days = append(days, words.Say(ctx, "day.number", i+1))
	}
	return prose.Join(ctx, days)
}

func continues(earlier []syllabus.Session, span syllabus.Span) bool {
	return slices.ContainsFunc(earlier, func(s syllabus.Session) bool { return len(s.Read) > 0 && s.Read[len(s.Read)-1].Doc == span.Doc })
}

func readingTasks(ctx context.Context, session syllabus.Session) []string {
	spans := session.Read
	if len(spans) > listedLessons {
		return []string{words.Say(ctx, "task.readMany", len(spans), spanName(ctx, spans[0]), spanName(ctx, spans[len(spans)-1]), session.Reading)}
	}
	tasks := make([]string, len(spans))
	for i, span := range spans {
		tasks[i] = words.Say(ctx, "task.read", spanName(ctx, span), span.WholeMinutes())
		if points := span.Points(); len(points) > 1 && len(spans) <= syllabus.Detailed {
			tasks[i] += words.Say(ctx, "task.points", strings.Join(points, words.Say(ctx, "semicolon")))
		}
	}
	return tasks
}

func spanName(ctx context.Context, span syllabus.Span) string {
	title := words.Say(ctx, "lesson", span.Doc.Title)
	if span == syllabus.Whole(span.Doc) {
		return title
	}
	passages := span.Passages()
	from, to := passages[0], passages[len(passages)-1]
	from.Heading, to.Heading = headingAt(ctx, span.Doc, span.From), headingAt(ctx, span.Doc, span.To-1)
	switch {
	case from.Page > 0:
		return words.Say(ctx, "lesson.pages", title, from.Page, to.Page)
	case from.Heading != "" && from.Heading == to.Heading:
		return words.Say(ctx, "lesson.section", title, from.Heading)
	case span.From == 0 && to.Heading != "":
		return words.Say(ctx, "lesson.upTo", title, to.Heading)
	case span.To == len(span.Doc.Passages) && from.Heading != "":
		return words.Say(ctx, "lesson.onFrom", title, from.Heading)
	case from.Heading != "" && to.Heading != "":
		return words.Say(ctx, "lesson.sections", title, from.Heading, to.Heading)
	}
	return words.Say(ctx, "lesson.parts", title, span.From+1, span.To, len(span.Doc.Passages))
}

// headingAt quotes a passage's heading, and says which it is of several alike.
func headingAt(ctx context.Context, doc *knowledge.Document, at int) string {
	heading, nth := doc.Passages[at].Heading, 0
	for i, p := range doc.Passages[:at+1] {
		if p.Heading == heading && (i == 0 || doc.Passages[i-1].Heading != heading) {
			nth++
		}
	}
	switch {
	case heading == "":
		return ""
	case nth > 1:
		return words.Say(ctx, "heading.again", heading, nth)
	}
	return words.Say(ctx, "heading", heading)
}
