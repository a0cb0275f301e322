package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A syllabus is a course with its outline. It reads and searches for one request.
type syllabus struct {
	course Course
	plan.Course
}

func (s *Study) syllabus(ctx context.Context, name string) (syllabus, error) {
	return s.syllabusIn(ctx, name, kaopu.CallerOf(ctx).Language)
}

// syllabusIn takes each lesson that has translations in a given language.
func (s *Study) syllabusIn(ctx context.Context, name string, language kaopu.Language) (syllabus, error) {
	course, err := s.course(ctx, name)
	if err != nil {
		return syllabus{}, err
	}
	docs, err := s.library.Outline(ctx, courseKey(course.ID))
	if err != nil {
		return syllabus{}, err
	}
	language = cmp.Or(language, kaopu.English)
	sy, only := syllabus{course: course}, course.language(inLanguage(ctx, language))
	sy.Library = shelf{ctx, s.library, knowledge.Query{In: courseKey(course.ID), Language: only, Prefer: language}}
	sy.Title = course.Title
	translated := map[string]bool{}
	for _, doc := range docs {
		if doc.Language == language && doc.ID != doc.Source {
			translated[doc.ID] = true
		}
	}
	for i := range docs {
		if doc := &docs[i]; !doc.Contents && doc.Count > 0 && (doc.Language == language || only == "" && !translated[doc.ID]) {
			sy.Lessons = append(sy.Lessons, doc)
		}
	}
	return sy, sy.dropCovers()
}

// dropCovers leaves out lessons that are only a picture. A course of very many
// tiny lessons has cards rather than covers, and is not read for this.
func (sy *syllabus) dropCovers() error {
	const tokens, most = 40, 50
	tiny := slices.DeleteFunc(sy.All(), func(s plan.Span) bool { return s.To > 1 || s.Doc.Tokens > tokens })
	if len(tiny) == 0 || len(tiny) > most {
		return nil
	}
	err := sy.Read(tiny)
	sy.Lessons = slices.DeleteFunc(sy.Lessons, func(doc *knowledge.Document) bool {
		return len(doc.Passages) == 1 && strings.HasPrefix(doc.Passages[0].Text, "![") && !strings.Contains(strings.TrimSpace(doc.Passages[0].Text), "\n")
	})
	return err
}

// A shelf is the library as one request sees one course.
type shelf struct {
	ctx     context.Context //nolint:containedctx // It lives no longer than the request.
	library *knowledge.Library
	query   knowledge.Query
}

func (s shelf) Read(lessons ...*knowledge.Document) error {
	if !slices.ContainsFunc(lessons, func(doc *knowledge.Document) bool { return doc.Passages == nil }) {
		return nil
	}
	return s.library.Read(s.ctx, lessons...)
}

// Search takes a hit by keyword if it mentions the topic, and one by meaning if it is evidence.
func (s shelf) Search(topic string) ([]knowledge.Hit, error) {
	s.query.Text, s.query.Limit = topic, 30
	found, err := s.library.Search(s.ctx, s.query)
	hits := slices.DeleteFunc(found.Hits, func(h knowledge.Hit) bool { return !plan.Mentions(h.Title+"\n"+h.Text, topic) })
	if err != nil || len(hits) > 0 || found.Mode == knowledge.Keyword {
		return hits, err
	}
	evidence, err := s.library.Evidence(s.ctx, s.query)
	if !evidence.Covered {
		return nil, err
	}
	return evidence.Hits, err
}

const mostTopics = 30

// match finds what the course has on each topic, and names the topics it lacks.
func (sy syllabus) match(ctx context.Context, topics []string) (matches []plan.Match, missing []string, err error) {
	if len(topics) > mostTopics {
		return nil, nil, refuse(ctx, kaopu.Invalid, "goal.topics", len(topics), mostTopics)
	}
	for _, topic := range topics {
		switch m, err := sy.Match(topic); {
		case err != nil:
			return nil, nil, err
		case m.Empty():
			missing = append(missing, topic)
		default:
			matches = append(matches, m)
		}
	}
	return matches, missing, nil
}

// elsewhere points to another of the latest few courses that has all the topics, or is "".
func (s *Study) elsewhere(ctx context.Context, topics []string) (string, error) {
	const few = 5
	courses, err := s.courses(ctx)
	for _, c := range courses[:min(len(courses), few)] {
		if c.Current || len(topics) == 0 {
			continue
		}
		sy, err := s.syllabus(ctx, c.ID)
		if err != nil {
			return "", err
		}
		if _, missing, err := sy.match(ctx, topics); err != nil {
			return "", err
		} else if len(missing) == 0 {
			return say(ctx, "course.elsewhere", c.Title), nil
		}
	}
	return "", err
}

// named returns the lessons with these titles, files, ids or passage ids.
func (s *Study) named(ctx context.Context, sy syllabus, names []string) ([]plan.Match, error) {
	matches := make([]plan.Match, len(names))
	for i, name := range names {
		for _, doc := range sy.Lessons {
			if name == doc.ID || name == doc.Source || name == doc.Title || name == doc.First {
				matches[i].Core = append(matches[i].Core, plan.Whole(doc))
			}
		}
		if !matches[i].Empty() {
			continue
		}
		p, err := s.library.Passage(ctx, name)
		var at plan.Span
		if err == nil {
			at, err = sy.Locate(p)
		}
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return nil, err
		}
		if at.Doc == nil {
			return nil, refuse(ctx, kaopu.Invalid, "goal.material", name, sy.course.Title)
		}
		matches[i].Core = []plan.Span{at.Around()}
	}
	return matches, nil
}

// locate returns a passage's course, and its span there.
func (s *Study) locate(ctx context.Context, id string) (sy syllabus, at plan.Span, err error) {
	p, err := s.library.Passage(ctx, id)
	if err == nil && p.Collection.Kind == courseKind {
		if sy, err = s.syllabusIn(ctx, p.Collection.Name, p.Language); err == nil {
			at, err = sy.Locate(p)
		}
	}
	if err == nil && at.Doc == nil {
		err = refuse(ctx, kaopu.NotFound, "lesson.none")
	}
	return sy, at, err
}

// A lessonKey tells a course's lessons apart, also those of one file.
type lessonKey struct{ source, id string }

func keyOf(doc *knowledge.Document) lessonKey { return lessonKey{doc.Source, doc.ID} }

func (m Material) key() lessonKey { return lessonKey{m.Source, m.Lesson} }

func materials(spans []plan.Span) []Material {
	found := make([]Material, len(spans))
	for i, span := range spans {
		found[i] = Material{ID: span.Doc.First, Source: span.Doc.Source, Title: span.Doc.Title, Lesson: span.Doc.ID, From: span.From, To: span.To}
		if span != plan.Whole(span.Doc) {
			found[i].ID, found[i].Page = span.Passages()[0].ID, span.Passages()[0].Page
		}
	}
	return found
}

// spans finds materials again. A lesson that has since changed is taken whole,
// and one that has gone is left out.
func (sy syllabus) spans(materials []Material) (spans []plan.Span, err error) {
	lessons := make(map[lessonKey]*knowledge.Document, len(sy.Lessons))
	for _, doc := range sy.Lessons {
		lessons[keyOf(doc)] = doc
	}
	for _, m := range materials {
		doc, ok := lessons[m.key()]
		if !ok {
			continue
		}
		span := plan.Whole(doc)
		if part := (plan.Span{Doc: doc, From: m.From, To: m.To}); part != span && m.To <= doc.Count {
			if err := sy.Library.Read(doc); err != nil {
				return nil, err
			}
			if doc.Passages[m.From].ID == m.ID {
				span = part
			}
		}
		spans = append(spans, span)
	}
	return sy.InOrder(spans), nil
}
