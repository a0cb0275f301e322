package offline

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
	"github.com/kaopu-go/kaopu/text"
)

// findTitle returns where a title stands in a message as whole words.
func findTitle(message, title string) (at intent.Span, ok bool) {
	folded, wanted := text.NewFolded(message), text.Fold(title)
	i := strings.Index(folded.Text, wanted)
	if i < 0 || wanted == "" || !wordlist.IsEdge(folded.Text, i) || !wordlist.IsEdge(folded.Text, i+len(wanted)) {
		return at, false
	}
	at.Start, at.End = folded.Span(i, i+len(wanted))
	return at, true
}

// A mention is a course's title in a message.
type mention struct {
	intent.Span
	course courses.Course
}

// mentions returns the courses whose titles are in a message, and not as part of a longer title.
func mentions(message string, all []courses.Course) (found []mention) {
	for _, c := range all {
		// In a course called "Lectures", "lectures 1-3" names chapters.
		if at, ok := findTitle(message, c.Title); ok && numbering.UnitOf(c.Title) == "" {
			found = append(found, mention{at, c})
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(m mention) bool {
		return slices.ContainsFunc(found, func(other mention) bool { return other.Span != m.Span && other.Start <= m.Start && m.End <= other.End })
	})
}

// selectCourse makes the one course that a message names current for it, and returns the clauses
// of the message without the name. A message that only follows up keeps the earlier course.
func (t *turn) selectCourse(ctx context.Context, clauses []*clause, earlier string) ([]*clause, error) {
	all, err := t.Courses.All(ctx)
	found := mentions(t.message, all)
	if len(found) == 0 && !slices.ContainsFunc(clauses, func(c *clause) bool { return !c.followsUp() }) {
		courses.SetInMessage(ctx, earlier)
	}
	if err != nil || len(found) != 1 {
		return clauses, err
	}
	m := found[0]
	message, selects, err := t.readMention(ctx, m, clauses)
	if err != nil || !selects {
		return clauses, err
	}
	if m.course.ID != earlier && (earlier != "" || !m.course.Current) { // The conversation was about another course.
		t.last, t.quiz.Request = "", practice.Request{}
	}
	if courses.SetInMessage(ctx, m.course.ID); message == t.message {
		return clauses, nil
	}
	t.message = message
	return t.clauses(ctx)
}

// followsUp reports whether the clause names no subject, and goes on from the last answer.
func (c *clause) followsUp() bool {
	goesOn := kinds[c.Kind].role == followUp || kinds[c.Kind].role == remark ||
		slices.Contains([]string{"exercise", "hint", "explain", "wasRight", "wasWrong", "felt"}, c.Kind)
	return goesOn && c.understood() && !slices.ContainsFunc(c.values, func(v value) bool { return v.isOpen() && !list("this").Has(v.words) })
}

// readMention reports whether a title means its course, and returns what there is to read then. It
// does not if it is a word of a command, or of a subject that the current course has.
func (t *turn) readMention(ctx context.Context, m mention, clauses []*clause) (message string, selects bool, err error) {
	rest, marked := m.cutFrom(t.message)
	if whole := m.asThisCourse(ctx, t.message); marked && asksForOutline(read(whole, dates.Today(ctx))) {
		return whole, true, nil
	}
	for _, c := range clauses {
		if c.Kind == "remove" || c.Kind == "rename" || c.Kind == "choose" {
			return t.message, c.Kind == "choose" && len(clauses) > 1, nil
		}
		if c.End <= m.Start || m.End <= c.Start || !c.understood() || c.Kind == questionKind || marked {
			continue
		}
		i := slices.IndexFunc(c.values, func(v value) bool { return v.Start <= m.Start && m.End <= v.End })
		if i < 0 {
			return "", false, nil
		}
		v := c.values[i]
		if topic.Key(v.words) == topic.Key(m.course.Title) {
			return t.message, v.slot == topicSlot, nil
		}
		if _, namesChapters := onlyChapters(ctx, v.words); namesChapters {
			break
		}
		outline, err := t.Courses.Outline(ctx, "")
		if err != nil {
			return "", false, err
		}
		if match, err := outline.Match(v.words); err != nil || !match.Empty() {
			return "", false, err
		}
	}
	if _, isSubject := after(t.message, m.End, "subjectOf"); isSubject {
		return "", false, nil
	}
	if isRequest(ctx, rest) || marked {
		return rest, true, nil
	}
	if m.course.Current {
		return "", false, nil
	}
	here, err := t.Answers.Search(ctx, answers.Request{Query: t.message})
	if err != nil || here.Covered {
		return "", false, err
	}
	if len(unknownWords(rest)) == 0 { // The title is the very subject of the question.
		rest = t.message
	}
	there, err := t.Answers.Search(ctx, answers.Request{Query: rest, Course: m.course.ID})
	return rest, there.Covered || !here.Near, err
}

// asThisCourse returns a message with "this course" in place of the title.
func (m mention) asThisCourse(ctx context.Context, message string) string {
	start, _ := before(message, m.Start, "ownCourse")
	end, _ := after(message, m.End, "afterCourse")
	return message[:start] + words.Say(ctx, "thisCourse") + message[end:]
}

func asksForOutline(clauses []*clause) bool {
	if len(clauses) != 1 || !clauses[0].understood() {
		return false
	}
	c := clauses[0]
	return (c.Kind == "outline" || c.Kind == "overview") && len(topic.Split(c.name(topicSlot))) == 0
}

// isRequest reports whether a message asks for something other than an answer.
func isRequest(ctx context.Context, message string) bool {
	today := dates.Today(ctx)
	_, namesChapters := readChapterRequest(message, findValues(message, today))
	return namesChapters || slices.ContainsFunc(read(message, today), func(c *clause) bool { return c.understood() && kinds[c.Kind].role == command })
}

// cutFrom returns a message without the title and the words that tie it in. marked reports
// that the title can only mean the course, as in "my geology course" and "Geology: …".
func (m mention) cutFrom(message string) (rest string, marked bool) {
	end, marked := after(message, m.End, "afterCourse")
	end, _ = after(message, end, "courseTie")
	start, following := m.Start, strings.TrimLeft(message[end:], " ")
	bare := strings.TrimLeftFunc(following, unicode.IsPunct)
	// In "ready for my geology exam", the words before the title belong to what follows it.
	if bare == "" || bare != following || list("beforeCourse").Prefix(following) > 0 || text.HasHan(following) {
		start, _ = before(message, start, "ownCourse")
		start, _ = before(message, start, "beforeCourse")
	}
	lead := strings.TrimRight(message[:start], " ")
	if lead == "" {
		return strings.TrimSpace(bare), marked || bare != following && bare != ""
	}
	if bare == following && !text.HasHan(lead) {
		lead += " "
	}
	return strings.TrimSpace(lead + following), marked
}
