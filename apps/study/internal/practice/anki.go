package practice

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// An AnkiRequest asks for the terms of a Topic, such as "chapter 3" or "the whole course".
// Without one it asks for the learner's cards: those of a Course, or else all.
type AnkiRequest struct {
	Topic  string `json:"topic,omitempty"`
	Course string `json:"course,omitempty"`
}

func (s *Practice) exportAnki(ctx context.Context, in AnkiRequest) (prose.File, error) {
	collect, none := s.cardNotes, "anki.none"
	if in.Topic != "" {
		collect, none = s.termNotes, "anki.noTerms"
	}
	notes, err := collect(ctx, in)
	if err == nil && len(notes) == 0 {
		err = words.Errorf(ctx, kaopu.Invalid, none)
	}
	return prose.File{Name: "kaopu-anki.txt", ContentType: "text/plain; charset=utf-8", Text: exercise.Anki(notes)}, err
}

func (s *Practice) cardNotes(ctx context.Context, in AnkiRequest) (notes []exercise.Note, err error) {
	shelf, shelves, err := s.Shelf(ctx, in.Course)
	if err != nil {
		return nil, err
	}
	if in.Course != "" {
		shelves = Shelves{shelf}
	}
	for _, shelf := range shelves {
		cards, err := s.cardsOf(ctx, shelf.Course, "suspended = 0")
		if err != nil {
			return nil, err
		}
		outline, err := s.courses.Outline(ctx, shelf.Course)
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return nil, err
		}
		lessons := lessonsOf(outline.Syllabus)
		for _, c := range slices.DeleteFunc(cards, func(c card) bool { return !c.showsAnswer() }) {
			note := exercise.Note{Item: c.Item, Course: shelf.Title}
			if doc := lessons[c.lessonKey()]; doc != nil {
				note.Lesson, note.Chapter = doc.Title, plans.ChapterName(ctx, outline.ChapterOf(doc))
			}
			notes = append(notes, note)
		}
	}
	return notes, nil
}

func (s *Practice) termNotes(ctx context.Context, in AnkiRequest) (notes []exercise.Note, err error) {
	const mostLessons = 500
	m, err := s.material(ctx, Request{Topic: in.Topic, Course: in.Course})
	if err != nil {
		return nil, err
	}
	spans := m.outline.InOrder(slices.Concat(m.groups...))
	switch {
	case len(m.missing) > 0:
		return nil, words.Errorf(ctx, kaopu.Invalid, "topic.unknown", m.outline.Course.Title, prose.Join(ctx, m.missing))
	case len(spans) > mostLessons:
		return nil, words.Errorf(ctx, kaopu.Invalid, "anki.many", mostLessons)
	}
	if err := m.outline.Read(spans); err != nil {
		return nil, err
	}
	var passages []knowledge.Passage
	chapters := map[string]string{}
	for _, span := range spans {
		chapter := plans.ChapterName(ctx, m.outline.ChapterOf(span.Doc))
		for _, p := range span.Passages() {
			passages, chapters[p.ID] = append(passages, p), chapter
		}
	}
	listed := map[string][]string{}
	for _, term := range answers.KeyTerms(passages) {
		listed[term.Passage] = append(listed[term.Passage], term.Name)
	}
	for _, term := range exercise.Terms(passages, listed) {
		notes = append(notes, exercise.Note{Item: term, Course: m.outline.Course.Title, Chapter: chapters[term.Exercise.Passage]})
	}
	return notes, nil
}

func (c card) lessonKey() syllabus.LessonKey {
	return syllabus.LessonKey{Source: c.Source, ID: c.Lesson}
}

func lessonsOf(course syllabus.Syllabus) map[syllabus.LessonKey]*knowledge.Document {
	lessons := map[syllabus.LessonKey]*knowledge.Document{}
	for _, doc := range slices.Concat(course.Lessons, course.Extras) {
		lessons[syllabus.KeyOf(doc)] = doc
	}
	return lessons
}
