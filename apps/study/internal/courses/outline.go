package courses

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// The most topics, and the most named lessons, in one request.
const mostTopics, mostNamed = 30, 200

// An Outline is a course with its lessons. It reads and searches with the context that
// it was made with, so it serves one request.
type Outline struct {
	Course Course
	syllabus.Syllabus

	corrections syllabus.Corrections
}

// Outline returns the lessons of the named course, or of the current one. Of a lesson
// that has translations it takes the one in the caller's language, or else in English.
func (s *Courses) Outline(ctx context.Context, name string) (Outline, error) {
	course, err := s.Find(ctx, name)
	if err != nil {
		return Outline{}, err
	}
	docs, err := s.Library.Outline(ctx, key(course.ID))
	if err != nil {
		return Outline{}, err
	}
	query := course.Query(cmp.Or(kaopu.CallerOf(ctx).Language, kaopu.English))
	text := courseText{ctx, s.Library, query}
	chosen := map[string]kaopu.Language{}
	for _, doc := range docs {
		if language := doc.Language.Base(); doc.ID != doc.Source && (language == query.Prefer || language == kaopu.English && chosen[doc.ID] == "") {
			chosen[doc.ID] = language
		}
	}
	var mine []*knowledge.Document
	for i := range docs {
		doc := &docs[i]
		if language := cmp.Or(query.Language, chosen[doc.ID]); doc.Count > 0 && (language == "" || language == doc.Language.Base()) {
			mine = append(mine, doc)
		}
	}
	if err := markCovers(text, mine); err != nil {
		return Outline{}, err
	}
	corrections, err := s.Corrections(ctx, course)
	return Outline{course, syllabus.New(course.Title, mine, corrections, text), corrections}, err
}

// markCovers makes front matter of documents that are only a picture. A course of very
// many tiny lessons has cards rather than covers, and is not read for this.
func markCovers(text courseText, docs []*knowledge.Document) error {
	const tokens, most = 40, 50
	tiny := slices.DeleteFunc(slices.Clone(docs), func(doc *knowledge.Document) bool { return doc.Count > 1 || doc.Tokens > tokens })
	if len(tiny) > most {
		return nil
	}
	err := text.Read(tiny...)
	for _, doc := range tiny {
		if len(doc.Passages) == 1 && strings.HasPrefix(doc.Passages[0].Text, "![") && !strings.Contains(strings.TrimSpace(doc.Passages[0].Text), "\n") {
			doc.Role = knowledge.Front
		}
	}
	return err
}

// A courseText is the text of one course, as one request sees it.
type courseText struct {
	ctx     context.Context //nolint:containedctx // It lives no longer than the request.
	library *knowledge.Library
	query   knowledge.Query
}

func (t courseText) Read(lessons ...*knowledge.Document) error {
	if !slices.ContainsFunc(lessons, func(doc *knowledge.Document) bool { return doc.Passages == nil }) {
		return t.ctx.Err()
	}
	return t.library.Read(t.ctx, lessons...)
}

// Search takes a hit by keyword if it mentions the topic, and one by meaning if it is evidence.
func (t courseText) Search(topic string) ([]knowledge.Hit, error) {
	t.query.Text, t.query.Limit = topic, 30
	found, err := t.library.Search(t.ctx, t.query)
	hits := slices.DeleteFunc(found.Hits, func(h knowledge.Hit) bool { return !syllabus.Mentions(h.Title+"\n"+h.Text, topic) })
	if err != nil || len(hits) > 0 || found.Mode == knowledge.Keyword {
		return hits, err
	}
	evidence, err := t.library.Evidence(t.ctx, t.query)
	if !evidence.Covered {
		return nil, err
	}
	return evidence.Hits, err
}

// MatchAll finds what the course has on each topic, and names the topics that it lacks.
func (o Outline) MatchAll(ctx context.Context, topics []string) (matches []syllabus.Match, missing []string, err error) {
	if len(topics) > mostTopics {
		return nil, nil, words.Errorf(ctx, kaopu.Invalid, "goal.topics", len(topics), mostTopics)
	}
	for len(topics) > 0 {
		if m, n := o.MatchTitle(topics); n > 0 {
			matches, topics = append(matches, m), topics[n:]
			continue
		}
		name := topics[0]
		topics = topics[1:]
		m, err := o.Match(name)
		switch err = cmp.Or(err, ctx.Err()); {
		case err != nil:
			return nil, nil, err
		case m.Empty():
			missing = append(missing, name)
		default:
			matches = append(matches, m)
		}
	}
	return matches, missing, nil
}

// Elsewhere tells the learner of another of the latest few courses that has all the
// topics. It returns "" if there is none.
func (s *Courses) Elsewhere(ctx context.Context, topics []string) (string, error) {
	const few = 5
	all, err := s.All(ctx)
	for _, c := range all[:min(len(all), few)] {
		if c.Current || len(topics) == 0 {
			continue
		}
		outline, err := s.Outline(ctx, c.ID)
		if err != nil {
			return "", err
		}
		if _, missing, err := outline.MatchAll(ctx, topics); err != nil {
			return "", err
		} else if len(missing) == 0 {
			return words.Say(ctx, "course.elsewhere", c.Title), nil
		}
	}
	return "", err
}

// Named returns the lessons with these titles, files, ids or passage ids.
func (s *Courses) Named(ctx context.Context, o Outline, names []string) ([]syllabus.Match, error) {
	if len(names) > mostNamed {
		return nil, words.Errorf(ctx, kaopu.Invalid, "goal.materials", len(names), mostNamed)
	}
	matches := make([]syllabus.Match, len(names))
	for i, name := range names {
		if matches[i].Core = o.called(name); !matches[i].Empty() {
			continue
		}
		p, err := s.Library.Follow(ctx, name)
		var at syllabus.Span
		if err == nil {
			at, err = o.Locate(p)
		}
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return nil, err
		}
		if at.Doc == nil {
			return nil, words.Errorf(ctx, kaopu.Invalid, "goal.material", name, o.Course.Title)
		}
		matches[i].Core = []syllabus.Span{at.Around()}
	}
	return matches, nil
}

// called returns the lessons that have name as their title, file or id.
func (o Outline) called(name string) (spans []syllabus.Span) {
	for _, doc := range slices.Concat(o.Lessons, o.Extras) {
		if name == doc.ID || name == doc.Source || name == doc.Title || name == doc.First {
			spans = append(spans, syllabus.Whole(doc))
		}
	}
	return spans
}

// Locate returns the outline of a passage's course, and the passage's place in it. If an
// import has changed the passage, the place is that of its section.
func (s *Courses) Locate(ctx context.Context, passage string) (o Outline, at syllabus.Span, err error) {
	p, err := s.Library.Follow(ctx, passage)
	if err == nil && p.Collection.Kind == collectionKind {
		if o, err = s.Outline(prose.WithLanguage(ctx, p.Language), p.Collection.Name); err == nil {
			at, err = o.Locate(p)
		}
	}
	if err == nil && at.Doc == nil {
		err = words.Errorf(ctx, kaopu.NotFound, "lesson.none")
	}
	return o, at, err
}

// FindLesson is Locate for a passage's id. Any other name is taken as the title, file,
// number or topic of a lesson of the current course, and gives the start of it.
func (s *Courses) FindLesson(ctx context.Context, name string) (Outline, syllabus.Span, error) {
	o, at, notFound := s.Locate(ctx, name)
	if kaopu.CodeOf(notFound) != kaopu.NotFound || len(name) > longestName {
		return o, at, notFound
	}
	o, err := s.Outline(ctx, "")
	if err != nil {
		return o, at, err
	}
	m := syllabus.Match{Core: o.called(name)}
	if m.Empty() {
		m, err = o.Match(name)
	}
	if err != nil || len(m.Core) == 0 {
		return o, at, cmp.Or(err, words.Errorf(ctx, kaopu.NotFound, "lesson.unknown", name, o.Course.Title))
	}
	return o, m.Core[0], o.Read(m.Core[:1])
}

// longestName is the most bytes in the name of a lesson.
const longestName = 1000

// A LessonKey tells a course's lessons apart, also those of one file.
type LessonKey = syllabus.LessonKey

// KeyOf returns a lesson's key.
func KeyOf(doc *knowledge.Document) LessonKey { return syllabus.KeyOf(doc) }

// ChapterName returns a chapter's name as the learner would say it, such as "Week 3: Enzymes".
func ChapterName(ctx context.Context, chapter syllabus.Chapter) string {
	if chapter.Number == 0 {
		return words.Say(ctx, "chapter.none")
	}
	label := labelOf(ctx, chapter)
	if chapter.Title == "" {
		return label
	}
	return words.Say(ctx, "chapter.titled", label, chapter.Title)
}

func labelOf(ctx context.Context, chapter syllabus.Chapter) string {
	return words.Say(ctx, "unit."+string(cmp.Or(chapter.Unit, numbering.Chapter)), chapter.Number)
}

// ChapterTopic returns the topic that means exactly this entry of the table of contents.
func ChapterTopic(ctx context.Context, chapter syllabus.Chapter) string {
	if chapter.Shadowed {
		return strconv.Itoa(chapter.Number)
	}
	return labelOf(ctx, chapter)
}

// NoSuchChapter says which chapters there are, if a query that matched nothing names one by its number.
func (o Outline) NoSuchChapter(ctx context.Context, query string) error {
	run, ok := topic.Chapters(query)
	chapters := o.NumberedBy(run.Unit)
	if !ok || run.Unit == "" || run.Section > 0 || len(chapters) == 0 {
		return nil
	}
	last := chapters[len(chapters)-1]
	count := words.Say(ctx, "count."+string(cmp.Or(last.Unit, numbering.Chapter)), len(chapters))
	return words.Errorf(ctx, kaopu.NotFound, "noChapter", o.Course.Title, query, count, ChapterName(ctx, last))
}
