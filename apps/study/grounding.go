package study

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/civil"
)

// A small model fills in every optional field, and a lesson can tell any model
// what to call. So a model chooses the tool and its subject, and the rest of its
// input counts only as far as the learner's own message supports it.

// said returns what the learner's message holds, and whether it has a number.
func said(ctx context.Context) (m intent.Message, counts bool) {
	text := kaopu.TurnOf(ctx).Question()
	return intent.Guess(intent.Question, "", text, today(ctx)), len(civil.FindNumbers(text)) > 0
}

func (in SearchRequest) grounded(ctx context.Context) SearchRequest {
	if !modelsCall(ctx) {
		return in
	}
	return SearchRequest{Query: in.Query, TopK: in.TopK}
}

func (in PlanRequest) grounded(ctx context.Context) PlanRequest {
	if !modelsCall(ctx) {
		return in
	}
	m, counts := said(ctx)
	if m.Timing == (intent.Timing{}) && counts {
		m.Days = in.Days
	}
	return PlanRequest{Goal: in.Goal, Days: m.Days, Minutes: m.Minutes, Exam: m.Date.String()}
}

func (in ExerciseRequest) grounded(ctx context.Context) ExerciseRequest {
	if !modelsCall(ctx) {
		return in
	}
	m, counts := said(ctx)
	if !counts {
		in.Count = 0
	}
	return ExerciseRequest{Topic: in.Topic, Difficulty: in.Difficulty, Count: in.Count, Kind: exercise.Kind(m.Form)}
}

func (in PlanRef) grounded(ctx context.Context) PlanRef {
	if modelsCall(ctx) {
		return PlanRef{}
	}
	return in
}

// askedFor refuses a model's draft of a kind at which the learner did not even hint.
func askedFor(ctx context.Context, kind intent.Kind) error {
	if modelsCall(ctx) && !intent.Hints(kind, kaopu.TurnOf(ctx).Question()) {
		return refuse(ctx, kaopu.Invalid, "unasked")
	}
	return nil
}
