package study

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
)

// An Exercise is a question without its answer.
type Exercise = exercise.Exercise

// An ExerciseRequest asks for exercises on the current course.
type ExerciseRequest struct {
	Topic      string              `json:"topic"`
	Difficulty exercise.Difficulty `json:"difficulty,omitempty" enum:"easy,medium,hard"`
	Count      int                 `json:"count,omitzero" minimum:"1"`
	Kind       exercise.Kind       `json:"kind,omitempty" enum:"cloze,choice,ordering,short"`
	Day        int                 `json:"day,omitzero" minimum:"1" jsonschema:"of the plan"`
	Plan       string              `json:"plan,omitempty"`
	Lesson     string              `json:"lesson,omitempty" jsonschema:"a passage's id"`
}

// An ExerciseSet has no exercises if the course has too little on its topic.
type ExerciseSet struct {
	Topic     string     `json:"topic"`
	Exercises []Exercise `json:"exercises"`
	// Missing names the parts of the topic that the course lacks.
	Missing []string `json:"missing,omitempty"`
	// Fewer reports that the material ran out before the number asked for.
	Fewer bool `json:"fewer,omitzero"`
}

const (
	usualExercises = 5
	mostExercises  = 20
	// mostPassages and mostGroups bound the work of one request on a long course.
	mostPassages, mostGroups = 120, 30
)

func (s *Study) defineExercises() {
	s.GenerateExercise = &kaopu.Tool[ExerciseRequest, ExerciseSet]{
		Name:        "generateExercise",
		Description: "Make exercises and show them to the learner.",
		Brief:       shown[ExerciseSet],
		Run: func(ctx context.Context, in ExerciseRequest) (ExerciseSet, error) {
			set, err := s.makeExercises(speaking(ctx, in.Topic), in.grounded(ctx))
			return set, handOver(ctx, err)
		},
	}
}

func (s *Study) makeExercises(ctx context.Context, in ExerciseRequest) (ExerciseSet, error) {
	set := ExerciseSet{Topic: strings.TrimSpace(in.Topic)}
	if in.Count > mostExercises {
		return set, refuse(ctx, kaopu.Invalid, "exercise.count", mostExercises)
	}
	sy, groups, missing, err := s.material(ctx, in)
	if err != nil {
		return set, err
	}
	attempted, err := kaopu.Select(ctx, s.db, func(rows *sql.Rows, id *string) error { return rows.Scan(id) },
		"SELECT exercise FROM study_cards WHERE"+mine)
	if err != nil {
		return set, err
	}
	passages, err := sy.passages(groups)
	if err != nil {
		return set, err
	}
	request := exercise.Request{Count: cmp.Or(in.Count, usualExercises), Difficulty: in.Difficulty}
	if request.Course, err = sy.passages(apart(sy.All())); err != nil {
		return set, err
	}
	for _, topic := range intent.Topics(set.Topic, today(ctx)) {
		request.Topic = append(request.Topic, intent.Words(topic)...)
	}
	if in.Kind != "" {
		request.Kinds = []exercise.Kind{in.Kind}
	}
	// New questions come first; old ones return only when there are no others.
	var items []exercise.Item
	for _, skip := range [][]string{slices.Concat(attempted, threadQuiz.Get(ctx).Given), attempted, nil} {
		request.Skip = skip
		if items = exercise.Generate(passages, request); len(items) > 0 {
			break
		}
	}
	set.Exercises, set.Missing, set.Fewer = questions(items), missing, len(items) < request.Count
	return set, nil
}

func questions(items []exercise.Item) []Exercise {
	exercises := make([]Exercise, len(items))
	for i, item := range items {
		exercises[i] = item.Exercise
	}
	return exercises
}

// material returns a group of lessons for each part of a topic, most fitting
// first. Each lesson of a plan's day, or of the whole course, is its own group.
func (s *Study) material(ctx context.Context, in ExerciseRequest) (sy syllabus, groups [][]plan.Span, missing []string, err error) {
	topic := strings.TrimSpace(in.Topic)
	if in.Lesson != "" {
		sy, at, err := s.locate(ctx, in.Lesson)
		if err != nil {
			return sy, nil, nil, err
		}
		return sy, [][]plan.Span{{plan.Whole(at.Doc)}}, nil, nil
	}
	if in.Day > 0 {
		p, err := s.needPlan(ctx, in.Plan)
		if err != nil {
			return sy, nil, nil, err
		}
		day, err := p.day(ctx, in.Day)
		if err != nil {
			return sy, nil, nil, err
		}
		if sy, err = s.syllabusIn(ctx, p.Course, p.Language); err != nil {
			return sy, nil, nil, err
		}
		spans, err := sy.spans(day.Materials)
		return sy, apart(spans), nil, err
	}
	if topic == "" || len([]rune(topic)) > longestGoal {
		return sy, nil, nil, refuse(ctx, kaopu.Invalid, "goal.empty", longestGoal)
	}
	if sy, err = s.syllabus(ctx, ""); err != nil {
		return sy, nil, nil, err
	}
	matches, missing, err := sy.match(ctx, intent.Topics(topic, today(ctx)))
	for _, m := range matches {
		groups = append(groups, slices.Concat(m.Core, m.Related))
	}
	if len(matches)+len(missing) == 0 || plan.Everything(matches) {
		groups = apart(sy.All())
	}
	return sy, groups, missing, err
}

func apart(spans []plan.Span) [][]plan.Span { return slices.Collect(slices.Chunk(spans, 1)) }

// passages takes from each group in turn. Of very many groups it takes some at
// even distances, so that they stand for all.
func (sy syllabus) passages(groups [][]plan.Span) ([]kaopu.Passage, error) {
	var lists [][]kaopu.Passage
	for i := 0; i < len(groups); i += 1 + len(groups)/mostGroups {
		var passages []kaopu.Passage
		for _, span := range groups[i] {
			if len(passages) >= mostPassages {
				break
			}
			if err := sy.Library.Read(span.Doc); err != nil {
				return nil, err
			}
			for _, p := range span.Passages() {
				passages = append(passages, p.Passage)
			}
		}
		lists = append(lists, passages)
	}
	all := plan.Interleave(lists)
	return all[:min(len(all), mostPassages)], nil
}
