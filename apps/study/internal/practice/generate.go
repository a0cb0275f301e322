package practice

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// A Request asks for exercises on a Lesson, or else on a Day of a plan, or else on a
// Topic of a course. With none of these it means the whole of the current course.
type Request struct {
	Topic      string              `json:"topic,omitempty"`
	Difficulty exercise.Difficulty `json:"difficulty,omitempty" enum:"easy,medium,hard"`
	Count      int                 `json:"count,omitzero" minimum:"1"`
	Kind       exercise.Kind       `json:"kind,omitempty" enum:"cloze,choice,ordering,short"`
	Day        int                 `json:"day,omitzero" minimum:"1" jsonschema:"of the plan"`
	Plan       string              `json:"plan,omitempty"`
	// Lesson is a lesson's title, or the id of a passage in it.
	Lesson string `json:"lesson,omitempty"`
	Course string `json:"course,omitempty"`
}

// A Set has no exercises if the course has too little on its topic.
type Set struct {
	Topic string `json:"topic"`
	// Course is the title of the course that they are from.
	Course    string     `json:"course"`
	Exercises []Exercise `json:"exercises"`
	// Missing names the parts of the topic that the course lacks.
	Missing []string `json:"missing,omitempty"`
	// Fewer reports that the material ran out before the number asked for.
	Fewer bool `json:"fewer,omitzero"`
}

// Empty reports that the set has no exercises.
func (s Set) Empty() bool { return len(s.Exercises) == 0 }

const (
	usualExercises = 5
	// MostExercises is the size of the largest set.
	MostExercises = 20
	// mostPassages and mostGroups bound the work of one request on a long course.
	mostPassages, mostGroups = 120, 30
)

// A material is the text that a request's exercises are drawn from.
type material struct {
	outline courses.Outline
	name    string
	// groups has the lessons for each part of a topic, most fitting first. Each lesson
	// of a plan's day, or of the whole course, is a group of its own.
	groups  [][]syllabus.Span
	missing []string
}

func (s *Practice) generate(ctx context.Context, in Request) (Set, error) {
	_, hasModel := s.model(ctx)
	return s.generateWith(ctx, in, hasModel)
}

func (s *Practice) generateWith(ctx context.Context, in Request, model bool) (Set, error) {
	ctx = prose.DefaultLanguage(ctx, in.Topic)
	if in.Count > MostExercises {
		return Set{}, words.Errorf(ctx, kaopu.Invalid, "exercise.count", MostExercises)
	}
	if in.Topic = strings.TrimSpace(in.Topic); utf8.RuneCountInString(in.Topic) > topic.LongestGoal {
		return Set{}, words.Errorf(ctx, kaopu.Invalid, "exercise.longTopic", topic.LongestGoal)
	}
	m, err := s.material(ctx, in)
	if err != nil {
		return Set{}, err
	}
	passages, err := sample(m.outline, m.groups)
	if err != nil {
		return Set{}, err
	}
	request := exercise.Request{Count: cmp.Or(in.Count, usualExercises), Difficulty: cmp.Or(in.Difficulty, exercise.Medium)}
	if request.Course, err = sample(m.outline, oneEach(m.outline.All())); err != nil {
		return Set{}, err
	}
	for _, name := range topic.Split(in.Topic) {
		// The words of "chapter 3" say nothing about what to ask.
		if len(numbering.Find(name)) == 0 {
			request.Topic = append(request.Topic, topic.Words(name)...)
		}
	}
	if in.Kind != "" {
		request.Kinds = []exercise.Kind{in.Kind}
	}
	m.name = cmp.Or(in.Topic, m.name)
	items, err := s.choose(ctx, m, passages, request, model)
	return Set{Topic: m.name, Course: m.outline.Course.Title, Exercises: Questions(items), Missing: m.missing, Fewer: len(items) < request.Count}, cmp.Or(err, ctx.Err())
}

// choose takes what the author made, then what a model writes, then what can be drawn from the
// text. Old questions return only when there are no new ones, and suspended ones never do.
func (s *Practice) choose(ctx context.Context, m material, passages []knowledge.Passage, r exercise.Request, model bool) (items []exercise.Item, err error) {
	attempted, err := s.selectStrings(ctx, "SELECT exercise FROM study_cards WHERE"+store.Mine)
	if err != nil {
		return nil, err
	}
	barred, err := s.selectStrings(ctx, "SELECT exercise FROM study_cards WHERE"+store.Mine+"AND suspended = 1")
	if err != nil {
		return nil, err
	}
	count := r.Count
	add := func(more []exercise.Item) {
		items, r.Skip = append(items, more...), append(r.Skip, IDs(Questions(more))...)
		r.Count = count - len(items)
	}
	r.Skip, r.AuthorsOnly = slices.Concat(attempted, threadQuiz.Get(ctx).Given), model
	add(exercise.Generate(passages, r))
	if r.AuthorsOnly = false; model && r.Count > 0 {
		if add(s.write(ctx, m.name, passages, r)); r.Count > 0 {
			add(exercise.Generate(passages, r))
		}
	}
	for _, r.Skip = range [][]string{attempted, barred} {
		if len(items) == 0 && ctx.Err() == nil {
			items = exercise.Generate(passages, r)
		}
	}
	return s.asKept(ctx, m.outline.Course.ID, items)
}

// asKept replaces each question that the course has a card for with that card, which the
// learner may have reworded, or met in another lesson. It leaves out those that are suspended.
func (s *Practice) asKept(ctx context.Context, course string, items []exercise.Item) (kept []exercise.Item, err error) {
	cards, err := s.cardsOf(ctx, course, "1 = 1")
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		id, err := s.cardID(ctx, it.Exercise.ID)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(cards, func(c card) bool { return c.Item.Exercise.ID == id })
		if i < 0 {
			i = slices.IndexFunc(cards, func(c card) bool {
				return c.Item.Key.Answer == it.Key.Answer && c.Item.Exercise.Text() == it.Exercise.Text()
			})
		}
		if i < 0 {
			kept = append(kept, it)
		} else if !cards[i].Suspended {
			kept = append(kept, cards[i].Item)
		}
	}
	return kept, nil
}

func (s *Practice) material(ctx context.Context, in Request) (m material, err error) {
	switch {
	case in.Lesson != "":
		outline, at, err := s.courses.FindLesson(ctx, in.Lesson)
		if err != nil {
			return m, err
		}
		return material{outline: outline, name: at.Doc.Title, groups: [][]syllabus.Span{{syllabus.Whole(at.Doc)}}}, nil
	case in.Day > 0:
		return s.dayMaterial(ctx, in.Plan, in.Day)
	}
	if m.outline, err = s.courses.Outline(ctx, in.Course); err != nil {
		return m, err
	}
	if lessons := m.outline.Labelled(in.Topic); lessons != nil {
		m.name, m.groups = in.Topic, oneEach(lessons)
		return m, nil
	}
	matches, missing, err := m.outline.MatchAll(ctx, topic.Split(in.Topic))
	m.name, m.missing = words.Say(ctx, "wholeCourse"), missing
	for _, match := range matches {
		m.groups = append(m.groups, slices.Concat(match.Core, match.Related))
	}
	if len(matches)+len(missing) == 0 || syllabus.Everything(matches) {
		m.groups = oneEach(m.outline.All())
	}
	return m, err
}

func (s *Practice) dayMaterial(ctx context.Context, plan string, n int) (m material, err error) {
	p, err := s.plans.Need(ctx, plan)
	if err != nil {
		return m, err
	}
	day, err := p.Day(ctx, n)
	if err != nil {
		return m, err
	}
	if m.outline, err = s.courses.Outline(prose.WithLanguage(ctx, p.Language), p.Course); err != nil {
		return m, err
	}
	spans, err := plans.Spans(m.outline, day.Materials)
	m.name, m.groups = day.Title, oneEach(spans)
	return m, err
}

// Passages returns a sample of the current course's passages on a topic.
func (s *Practice) Passages(ctx context.Context, name string) ([]knowledge.Passage, error) {
	m, err := s.material(ctx, Request{Topic: prose.Clip(name, topic.LongestGoal)})
	if err != nil {
		return nil, err
	}
	return sample(m.outline, m.groups)
}

func oneEach(spans []syllabus.Span) [][]syllabus.Span { return slices.Collect(slices.Chunk(spans, 1)) }

// sample takes passages from each group in turn, first those that the author marked. Of very
// many groups it takes some at even distances, so that they stand for all.
func sample(outline courses.Outline, groups [][]syllabus.Span) ([]knowledge.Passage, error) {
	var lists [][]knowledge.Passage
	taken := map[string]bool{}
	for i := 0; i < len(groups); i += 1 + len(groups)/mostGroups {
		var marked, others []knowledge.Passage
		for _, span := range withSheets(outline, groups[i]) {
			if len(marked)+len(others) >= 2*mostPassages {
				break
			}
			if err := outline.Library.Read(span.Doc); err != nil {
				return nil, err
			}
			for _, p := range span.Passages() {
				switch {
				case taken[p.ID]:
				case slices.ContainsFunc(p.Marks, hasAnswer):
					marked = append(marked, p)
				case p.Role.Teaches() || p.Role == knowledge.Questions && !slices.ContainsFunc(p.Marks, isQuestion):
					others = append(others, p)
				}
				taken[p.ID] = true
			}
		}
		lists = append(lists, append(marked, others...))
	}
	all := syllabus.Interleave(lists)
	return all[:min(len(all), mostPassages)], nil
}

func isQuestion(m knowledge.Mark) bool { return m.Kind == knowledge.Question }

func hasAnswer(m knowledge.Mark) bool {
	return m.Kind == knowledge.Underlined || m.Kind != knowledge.Formula && m.Value != ""
}

// withSheets adds a chapter's worksheets and answer keys to spans that hold all of its first lesson.
func withSheets(outline courses.Outline, spans []syllabus.Span) []syllabus.Span {
	all := slices.Clone(spans)
	for _, span := range spans {
		if len(outline.Extras) == 0 || span != syllabus.Whole(span.Doc) {
			continue
		}
		if chapter := outline.ChapterOf(span.Doc); len(chapter.Lessons) > 0 && chapter.Lessons[0] == span.Doc {
			for _, doc := range chapter.Extras {
				if doc.Role != knowledge.Front && doc.Copies == "" {
					all = append(all, syllabus.Whole(doc))
				}
			}
		}
	}
	return all
}
