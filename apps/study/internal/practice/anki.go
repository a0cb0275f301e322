package practice

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/knowledge"
)

// An AnkiRequest asks for the terms of a Topic, such as "chapter 3" or "the whole course".
// Without one it asks for the learner's cards: those of a Course, or else all.
type AnkiRequest struct {
	Topic  string `json:"topic,omitempty"`
	Course string `json:"course,omitempty"`
	// Mistakes asks for the cards that the learner has ever got wrong, within Topic if there is one.
	Mistakes bool `json:"mistakes,omitzero" jsonschema:"only those answered wrongly"`
}

func (s *Practice) exportAnki(ctx context.Context, in AnkiRequest) (prose.File, error) {
	collect, none := s.cardNotes, "anki.none"
	if in.Mistakes {
		none = "anki.noMistakes"
	} else if in.Topic != "" {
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
	if in.Course != "" || in.Topic != "" {
		shelves = Shelves{shelf}
	}
	condition := "suspended = 0"
	if in.Mistakes {
		condition += " AND exercise IN (SELECT exercise FROM study_attempts WHERE" + store.Mine + "AND verdict = 'wrong')"
	}
	var within []syllabus.Span
	if in.Topic != "" {
		if _, within, err = s.lessonsOn(ctx, in); err != nil {
			return nil, err
		}
	}
	for _, shelf := range shelves {
		cards, err := s.cardsOf(ctx, shelf.Course, condition)
		if err != nil {
			return nil, err
		}
		outline, err := s.courses.Outline(ctx, shelf.Course)
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return nil, err
		}
		lessons := lessonsOf(outline.Syllabus)
		for _, c := range slices.DeleteFunc(cards, func(c card) bool { return !c.showsAnswer() }) {
			if in.Topic != "" && !slices.ContainsFunc(within, func(span syllabus.Span) bool { return syllabus.KeyOf(span.Doc) == c.lessonKey() }) {
				continue
			}
			note := exercise.Note{Item: c.Item, Course: shelf.Title}
			if doc := lessons[c.lessonKey()]; doc != nil {
				note.Lesson, note.Chapter = doc.Title, plans.ChapterName(ctx, outline.ChapterOf(doc))
			}
			notes = append(notes, note)
		}
	}
	return notes, nil
}

// lessonsOn returns the lessons on a request's topic, in order.
func (s *Practice) lessonsOn(ctx context.Context, in AnkiRequest) (courses.Outline, []syllabus.Span, error) {
	m, err := s.material(ctx, Request{Topic: in.Topic, Course: in.Course})
	if err == nil && len(m.missing) > 0 {
		err = words.Errorf(ctx, kaopu.Invalid, "topic.unknown", m.outline.Course.Title, prose.Join(ctx, m.missing))
	}
	if err != nil {
		return courses.Outline{}, nil, err
	}
	return m.outline, m.outline.InOrder(slices.Concat(m.groups...)), nil
}

func (s *Practice) termNotes(ctx context.Context, in AnkiRequest) (notes []exercise.Note, err error) {
	const mostLessons = 500
	outline, spans, err := s.lessonsOn(ctx, in)
	if err != nil {
		return nil, err
	}
	if len(spans) > mostLessons {
		return nil, words.Errorf(ctx, kaopu.Invalid, "anki.many", mostLessons)
	}
	if err := outline.Read(spans); err != nil {
		return nil, err
	}
	var passages []knowledge.Passage
	chapters := map[string]string{}
	for _, span := range spans {
		chapter := plans.ChapterName(ctx, outline.ChapterOf(span.Doc))
		for _, p := range span.Passages() {
			passages, chapters[p.ID] = append(passages, p), chapter
		}
	}
	listed := map[string][]string{}
	for _, term := range answers.KeyTerms(passages) {
		listed[term.Passage] = append(listed[term.Passage], term.Name)
	}
	for _, term := range exercise.Terms(passages, listed) {
		notes = append(notes, exercise.Note{Item: term, Course: outline.Course.Title, Chapter: chapters[term.Exercise.Passage]})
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
