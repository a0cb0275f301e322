package plans

import (
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Material is a lesson, or a part of one.
type Material struct {
	// ID is that of its first passage.
	ID     string `json:"id"`
	Source string `json:"source"`
	Title  string `json:"title"`
	Page   int    `json:"page,omitzero"`
	// Lesson is the document's id. From and To count its passages from zero.
	Lesson string `json:"lesson"`
	From   int    `json:"from"`
	To     int    `json:"to"`
}

func (m Material) key() courses.LessonKey { return courses.LessonKey{Source: m.Source, ID: m.Lesson} }

func materials(spans []syllabus.Span) []Material {
	found := make([]Material, len(spans))
	for i, span := range spans {
		found[i] = Material{ID: span.Doc.First, Source: span.Doc.Source, Title: span.Doc.Title, Lesson: span.Doc.ID, From: span.From, To: span.To}
		if span != syllabus.Whole(span.Doc) {
			found[i].ID, found[i].Page = span.Passages()[0].ID, span.Passages()[0].Page
		}
	}
	return found
}

// Spans finds materials in a course again. A lesson that has since changed is taken
// whole, and one that has gone is left out.
func Spans(outline courses.Outline, materials []Material) (spans []syllabus.Span, err error) {
	lessons := make(map[courses.LessonKey]*knowledge.Document, len(outline.Lessons))
	for _, doc := range outline.Lessons {
		lessons[courses.KeyOf(doc)] = doc
	}
	for _, m := range materials {
		doc, ok := lessons[m.key()]
		if !ok {
			continue
		}
		span := syllabus.Whole(doc)
		if part := (syllabus.Span{Doc: doc, From: m.From, To: m.To}); part != span && m.To <= doc.Count {
			if err := outline.Library.Read(doc); err != nil {
				return nil, err
			}
			if doc.Passages[m.From].ID == m.ID {
				span = part
			}
		}
		spans = append(spans, span)
	}
	return outline.InOrder(spans), nil
}
