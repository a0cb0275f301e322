package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/knowledge"
)

const (
	// listedLessons is the most lessons that get a task each in one day.
	listedLessons = 4
	// detailedDays is the longest plan whose tasks are all written out in the chat.
	detailedDays = 7
)

// wordDay words sessions[i], where sessions[0] is day number first.
func wordDay(ctx context.Context, sessions []plan.Session, i, first int) Day {
	session := sessions[i]
	day := Day{Day: first + i, Minutes: session.Minutes(), Review: len(session.Read) == 0}
	spans := session.Read
	if day.Review {
		for _, j := range session.Review {
			for _, span := range sessions[j].Read {
				spans = plan.Join(spans, span)
			}
		}
	}
	day.Materials = materials(spans)
	titles, earlier := shortTitles(spans), dayNumbers(ctx, session.Review, first)
	// Of review days in a row, every other one puts the reading to use.
	if day.Review && i < len(sessions)-1 && reviewsBefore(sessions[:i])%2 == 1 {
		day.Title = say(ctx, "day.apply", list(ctx, titles, 2))
		day.Tasks = []string{say(ctx, "task.apply", session.Reviewing), say(ctx, "task.test", session.Practice)}
		return day
	}
	if day.Review {
		if day.Title = say(ctx, "day.review", list(ctx, titles, 2)); len(titles) > 3 {
			day.Title = say(ctx, "day.reviewDays", earlier)
		}
		day.Tasks = []string{say(ctx, "task.revise", earlier, session.Reviewing), say(ctx, "task.test", session.Practice)}
		return day
	}
	if len(spans) == 1 {
		titles[0] = spans[0].Doc.Title
	}
	if spans[0].From > 0 && continues(sessions[:i], spans[0]) {
		titles[0] = say(ctx, "day.continued", titles[0])
	}
	day.Title = list(ctx, titles, 2)
	if earlier != "" {
		day.Tasks = append(day.Tasks, say(ctx, "task.recall", earlier, session.Reviewing))
	}
	day.Tasks = append(day.Tasks, readingTasks(ctx, session)...)
	day.Tasks = append(day.Tasks, say(ctx, "task.practise", session.Practice))
	if session.Apply > 0 {
		day.Tasks = append(day.Tasks, say(ctx, "task.apply", session.Apply))
	}
	return day
}

// shortTitles names each lesson once, without a subtitle if they differ without one.
func shortTitles(spans []plan.Span) []string {
	var full, short []string
	distinct := map[string]bool{}
	for i, span := range spans {
		if title := span.Doc.Title; i == 0 || title != spans[i-1].Doc.Title {
			name, _, cut := strings.Cut(strings.Replace(title, "：", ": ", 1), ": ")
			// "Chapter 3" says nothing.
			if cut && len(civil.FindNumbers(name)) > 0 {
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

// dayNumbers words the indexes of sessions, of which the first is day number first.
func dayNumbers(ctx context.Context, indexes []int, first int) string {
	if n := len(indexes); n > 3 || n > 1 && indexes[n-1]-indexes[0] == n-1 {
		return say(ctx, "day.range", first+indexes[0], first+indexes[n-1])
	}
	var days []string
	for _, i := range indexes {
		days = append(days, say(ctx, "day.number", first+i))
	}
	return list(ctx, days, len(days))
}

func reviewsBefore(earlier []plan.Session) (n int) {
	for n < len(earlier) && len(earlier[len(earlier)-1-n].Read) == 0 {
		n++
	}
	return n
}

func continues(earlier []plan.Session, span plan.Span) bool {
	return slices.ContainsFunc(earlier, func(s plan.Session) bool { return len(s.Read) > 0 && s.Read[len(s.Read)-1].Doc == span.Doc })
}

func readingTasks(ctx context.Context, session plan.Session) []string {
	spans := session.Read
	if len(spans) > listedLessons {
		return []string{say(ctx, "task.readMany", len(spans), spanName(ctx, spans[0]), spanName(ctx, spans[len(spans)-1]), session.Reading)}
	}
	tasks := make([]string, len(spans))
	for i, span := range spans {
		tasks[i] = say(ctx, "task.read", spanName(ctx, span), span.WholeMinutes())
		if points := span.Points(); len(points) > 1 && len(spans) <= plan.Detailed {
			tasks[i] += say(ctx, "task.points", strings.Join(points, say(ctx, "semicolon")))
		}
	}
	return tasks
}

func spanName(ctx context.Context, span plan.Span) string {
	title := say(ctx, "lesson", span.Doc.Title)
	if span == plan.Whole(span.Doc) {
		return title
	}
	passages := span.Passages()
	from, to := passages[0], passages[len(passages)-1]
	from.Heading, to.Heading = headingAt(ctx, span.Doc, span.From), headingAt(ctx, span.Doc, span.To-1)
	switch {
	case from.Page > 0:
		return say(ctx, "lesson.pages", title, from.Page, to.Page)
	case from.Heading != "" && from.Heading == to.Heading:
		return say(ctx, "lesson.section", title, from.Heading)
	case span.From == 0 && to.Heading != "":
		return say(ctx, "lesson.upTo", title, to.Heading)
	case span.To == len(span.Doc.Passages) && from.Heading != "":
		return say(ctx, "lesson.onFrom", title, from.Heading)
	case from.Heading != "" && to.Heading != "":
		return say(ctx, "lesson.sections", title, from.Heading, to.Heading)
	}
	return say(ctx, "lesson.parts", title, span.From+1, span.To, len(span.Doc.Passages))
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
		return say(ctx, "heading.again", heading, nth)
	}
	return say(ctx, "heading", heading)
}

// presentPlan makes a new plan the thread's, and words it.
func (s *Study) presentPlan(ctx context.Context, p Plan) (string, error) {
	if len(p.Days) == 0 {
		kaopu.TurnOf(ctx).SetGap(kaopu.GapNotCovered)
		hint, err := s.elsewhere(ctx, p.Missing)
		return paragraphs(say(ctx, "plan.nothing", list(ctx, append(p.Missing, p.Goal)[:max(1, len(p.Missing))], mostTopics)), hint), err
	}
	threadPlan.Set(ctx, p)
	return withPlanCard(ctx, paragraphs(s.planText(ctx, p), say(ctx, "plan.next")), p, 0), nil
}

func (s *Study) planText(ctx context.Context, p Plan) string {
	parts := []string{planHeading(ctx, p)}
	if len(p.Days) <= detailedDays {
		for _, day := range p.Days {
			parts = append(parts, s.dayText(ctx, day))
		}
		return paragraphs(append(parts, p.Notes...)...)
	}
	lines := make([]string, len(p.Days))
	for i, day := range p.Days {
		lines[i] = dayLine(ctx, day)
		if !day.Review {
			lines[i] += s.citeOpening(ctx, day.Materials[0].ID)
		}
	}
	parts = append(parts, bullets(lines), say(ctx, "plan.brief"))
	return paragraphs(append(parts, p.Notes...)...)
}

func planHeading(ctx context.Context, p Plan) string {
	heading := say(ctx, "plan.heading", len(p.Days), p.Goal)
	if p.Exam != "" {
		heading += say(ctx, "plan.exam", p.Exam)
	}
	return heading
}

func dayLine(ctx context.Context, day Day) string {
	details := []string{say(ctx, "day.minutes", day.Minutes)}
	if day.Date != "" {
		details = append([]string{day.Date}, details...)
	}
	if day.Done != "" {
		details = append(details, say(ctx, "day.done"))
	}
	return say(ctx, "day.line", day.Day, day.Title, strings.Join(details, say(ctx, "pause")))
}

func (s *Study) dayText(ctx context.Context, day Day) string {
	var sources []string
	for i, m := range day.Materials {
		source := place(ctx, m.Source, m.Page)
		if i < listedLessons || len(day.Materials) == listedLessons+1 {
			source += s.citeOpening(ctx, m.ID)
		}
		sources = append(sources, source)
	}
	return dayLine(ctx, day) + "\n" + bullets(append(day.Tasks[:len(day.Tasks):len(day.Tasks)], say(ctx, "day.sources", list(ctx, sources, listedLessons))))
}

// citeOpening cites how a passage opens, and returns " [n]". One that has left
// the course is not cited.
func (s *Study) citeOpening(ctx context.Context, id string) string {
	p, err := s.library.Passage(ctx, id)
	if err != nil {
		return ""
	}
	return cite(ctx, p.Passage, cmp.Or(gist(p.Text, 160), strings.TrimSpace(p.Text)))
}

// cite makes a citation in code's own words, and returns " [n]".
func cite(ctx context.Context, p kaopu.Passage, quote string) string {
	turn := kaopu.TurnOf(ctx)
	if ref := turn.Retrieved(p)[0].Ref; turn.Cite(ref, quote) {
		return fmt.Sprintf(" [%d]", ref)
	}
	return ""
}

// planSummary lists the unfinished days, for a draft.
func planSummary(ctx context.Context, p Plan) string {
	var lines []string
	for _, day := range p.Days {
		if day.Done == "" {
			lines = append(lines, dayLine(ctx, day))
		}
	}
	return paragraphs(append([]string{bullets(lines)}, p.Notes...)...)
}
