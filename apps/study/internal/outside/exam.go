package outside

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/core"
)

// An ExamRequest asks the reasoning model for a mock exam.
type ExamRequest struct {
	Topic string `json:"topic,omitempty" jsonschema:"omit for the whole course"`
	Count int    `json:"count,omitzero" minimum:"1" maximum:"20"`
}

// An ExamOrder is a paid call: what is sent, to which model, and its cost.
type ExamOrder struct {
	Topic     string          `json:"topic"`
	Count     int             `json:"count"`
	Language  kaopu.Language  `json:"language"`
	Model     string          `json:"model"`
	Passages  []kaopu.Passage `json:"passages"`
	MaxTokens int             `json:"maxTokens"`
	// Estimate covers an answer of full length, and one repair of it.
	Estimate kaopu.Money `json:"estimate"`
}

const (
	examQuestions = 10
	// examMaterial is the most tokens of passages that are sent.
	examMaterial = 8000
	// An answer gets room to reason, and room for each question.
	examReasoning, examPerQuestion = 4000, 300
)

// An examiner writes mock exams with the reasoning model.
type examiner struct {
	app      *kaopu.App
	practice *practice.Practice
}

// CreateMockExam returns the action that pays the reasoning model for a mock exam.
func CreateMockExam(app *kaopu.App, exercises *practice.Practice, model kaopu.ModelInfo) *kaopu.Action[ExamRequest, ExamOrder, practice.Exam] {
	s := examiner{app, exercises}
	current := func() kaopu.ModelInfo { // The App's model can be changed while it runs.
		if m := app.Models().For(core.ReasoningModel); m != nil {
			return m.Info()
		}
		return model
	}
	return &kaopu.Action[ExamRequest, ExamOrder, practice.Exam]{
		Name:        practice.ExamAction,
		Description: "Order a paid mock exam.",
		Allow:       Allowed,
		Draft: func(ctx context.Context, in ExamRequest) (ExamOrder, error) {
			return s.orderExam(prose.DefaultLanguage(ctx, in.Topic), in, current())
		},
		Summary: func(ctx context.Context, o ExamOrder) string {
			return words.Say(ctx, "exam.summary", o.Count, o.Model, o.Topic, len(o.Passages), o.Estimate)
		},
		Price:    func(o ExamOrder) kaopu.Money { return o.Estimate },
		Replaces: func(_, _ ExamOrder) bool { return true },
		Rejected: words.Text("exam.rejected"),
		Verify: func(ctx context.Context, o ExamOrder) error {
			if model := current(); o.Model != model.Name || o.estimate(model.Price) > o.Estimate {
				return words.Errorf(ctx, kaopu.Stale, "exam.changed")
			}
			return nil
		},
		Redraft: func(ctx context.Context, o ExamOrder) (ExamOrder, error) {
			return s.orderExam(prose.WithLanguage(ctx, o.Language), ExamRequest{Topic: o.Topic, Count: o.Count}, current())
		},
		// A provider cannot be asked whether it was paid, so there is no Lookup.
		Outside: &kaopu.Outside[ExamOrder, practice.Exam]{Send: s.writeExam},
	}
}

func (s examiner) orderExam(ctx context.Context, in ExamRequest, model kaopu.ModelInfo) (ExamOrder, error) {
	o := ExamOrder{
		Topic: cmp.Or(in.Topic, words.Say(ctx, "wholeCourse")), Count: cmp.Or(in.Count, examQuestions),
		Language: kaopu.CallerOf(ctx).Language, Model: model.Name,
	}
	passages, err := s.practice.Passages(ctx, o.Topic)
	if err != nil {
		return o, err
	}
	window := cmp.Or(model.ContextTokens, 32000)
	o.Passages = practice.Fitting(passages, min(examMaterial, window/3))
	if len(o.Passages) == 0 {
		return o, words.Errorf(ctx, kaopu.Invalid, "exam.nothing", o.Topic)
	}
	o.MaxTokens = min(examReasoning+o.Count*examPerQuestion, window/2)
	o.Estimate = o.estimate(model.Price)
	return o, nil
}

func (o ExamOrder) request() kaopu.Request {
	request := practice.PaperRequest(o.Passages, o.Count, o.Topic)
	request.Language, request.MaxTokens = o.Language, o.MaxTokens
	return request
}

func (o ExamOrder) estimate(price core.Price) kaopu.Money {
	request := o.request()
	system, messages := request.Prompt()
	prompt := core.EstimateTokens(system + messages[0].Text)
	return price.Of(core.Usage{Input: 2*prompt + o.MaxTokens, Output: 2 * o.MaxTokens})
}

func (s examiner) writeExam(ctx context.Context, _ string, o ExamOrder) (practice.Exam, error) {
	ctx = prose.WithLanguage(ctx, o.Language)
	text, usage, err := s.app.Generate(ctx, core.ReasoningModel, o.request())
	var written practice.Paper
	if err == nil {
		err = json.Unmarshal([]byte(text), &written)
	}
	if ctx.Err() != nil {
		return practice.Exam{}, ctx.Err()
	}
	if err != nil {
		s.app.Logger().WarnContext(ctx, "the model wrote no mock exam", "error", err)
		return practice.Exam{}, words.Errorf(ctx, kaopu.Unavailable, "exam.failed", usage.Cost)
	}
	items, dropped := written.Check(o.Passages, exercise.Medium)
	if len(items) == 0 {
		return practice.Exam{}, words.Errorf(ctx, kaopu.Unavailable, "exam.unsound", usage.Cost)
	}
	items = items[:min(len(items), o.Count)]
	return practice.Exam{Topic: o.Topic, Exercises: practice.Questions(items), Dropped: dropped, Cost: usage.Cost}, s.practice.KeepExam(ctx, o.Topic, items)
}
