package practice

import (
	"cmp"
	"context"
	"database/sql"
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
	Topic     string     `json:"topic"`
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
	attempted, err := kaopu.Select(ctx, s.db, func(rows *sql.Rows, id *string) error { return rows.Scan(id) },
		"SELECT exercise FROM study_cards WHERE"+store.Mine)
	if err != nil {
		return Set{}, err
	}
	passages, err := sample(m.outline, m.groups)
	if err != nil {
		return Set{}, err
	}
	request := exercise.Request{Count: cmp.Or(in.Count, usualExercises), Difficulty: in.Difficulty}
	if request.Course, err = sample(m.outline, oneEach(m.outline.All())); err != nil {
		return Set{}, err
	}
	for _, name := range topic.Split(in.Topic) {
		request.Topic = append(request.Topic, topic.Words(name)...)
	}
	if in.Kind != "" {
		request.Kinds = []exercise.Kind{in.Kind}
	}
	// New questions come first; old ones return only when there are no others.
	var items []exercise.Item
	for _, skip := range [][]string{slices.Concat(attempted, threadQuiz.Get(ctx).Given), attempted, nil} {
		request.Skip = skip
		if items = exercise.Generate(passages, request); len(items) > 0 || ctx.Err() != nil {
			break
		}
	}
	return Set{Topic: cmp.Or(in.Topic, m.name), Exercises: Questions(items), Missing: m.missing, Fewer: len(items) < request.Count}, ctx.Err()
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
func (s *Practice) Passages(ctx context.Context, name string) ([]kaopu.Passage, error) {
	m, err := s.material(ctx, Request{Topic: prose.Clip(name, topic.LongestGoal)})
	if err != nil {
		return nil, err
	}
	return sample(m.outline, m.groups)
}

func oneEach(spans []syllabus.Span) [][]syllabus.Span { return slices.Collect(slices.Chunk(spans, 1)) }

// sample takes passages from each group in turn. Of very many groups it takes some at
// even distances, so that they stand for all.
func sample(outline courses.Outline, groups [][]syllabus.Span) ([]kaopu.Passage, error) {
	var lists [][]kaopu.Passage
	for i := 0; i < len(groups); i += 1 + len(groups)/mostGroups {
		var passages []kaopu.Passage
		for _, span := range groups[i] {
			if len(passages) >= mostPassages {
				break
			}
			if err := outline.Library.Read(span.Doc); err != nil {
				return nil, err
			}
			for _, p := range span.Passages() {
				passages = append(passages, p.Passage)
			}
		}
		lists = append(lists, passages)
	}
	all := syllabus.Interleave(lists)
	return all[:min(len(all), mostPassages)], nil
}
