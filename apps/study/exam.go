package study

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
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

// An Exam holds the questions that passed the checks, without their answers.
type Exam struct {
	Topic     string     `json:"topic"`
	Exercises []Exercise `json:"exercises"`
	// Dropped counts the model's questions that failed them.
	Dropped int         `json:"dropped"`
	Cost    kaopu.Money `json:"cost"`
}

type writtenExam struct {
	Exercises []exercise.Written `json:"exercises"`
}

//go:embed prompts/exam.md
var examPrompt string

const (
	examQuestions = 10
	// examMaterial is the most tokens of passages that are sent.
	examMaterial = 8000
	// An answer gets room to reason, and room for each question.
	examReasoning, examPerQuestion = 4000, 300
)

func (s *Study) defineMockExam(model kaopu.ModelInfo) {
	s.createMockExam = &kaopu.Action[ExamRequest, ExamOrder, Exam]{
		Name:        "createMockExam",
		Description: "Draft a paid order for a full mock exam.",
		Allow:       mayReachOut,
		Draft: func(ctx context.Context, in ExamRequest) (ExamOrder, error) {
			if err := askedFor(ctx, intent.MockExam); err != nil {
				return ExamOrder{}, err
			}
			return s.orderExam(speaking(ctx, in.Topic), in, model)
		},
		Summary: func(ctx context.Context, o ExamOrder) string {
			return say(ctx, "exam.summary", o.Model, o.Count, o.Topic, len(o.Passages), o.Estimate)
		},
		Price:    func(o ExamOrder) kaopu.Money { return o.Estimate },
		Replaces: always[ExamOrder],
		Rejected: words()["exam.rejected"],
		Verify: func(ctx context.Context, o ExamOrder) error {
			if o.Model != model.Name || o.estimate(model.Price) > o.Estimate {
				return refuse(ctx, kaopu.Stale, "exam.changed")
			}
			return nil
		},
		Redraft: func(ctx context.Context, o ExamOrder) (ExamOrder, error) {
			return s.orderExam(inLanguage(ctx, o.Language), ExamRequest{Topic: o.Topic, Count: o.Count}, model)
		},
		// A provider cannot be asked whether it was paid, so there is no Lookup.
		Outside: &kaopu.Outside[ExamOrder, Exam]{Send: s.writeExam},
	}
}

func (s *Study) orderExam(ctx context.Context, in ExamRequest, model kaopu.ModelInfo) (ExamOrder, error) {
	o := ExamOrder{
		Topic: cmp.Or(in.Topic, say(ctx, "wholeCourse")), Count: cmp.Or(in.Count, examQuestions),
		Language: kaopu.CallerOf(ctx).Language, Model: model.Name,
	}
	sy, groups, _, err := s.material(ctx, ExerciseRequest{Topic: o.Topic})
	if err != nil {
		return o, err
	}
	passages, err := sy.passages(groups)
	if err != nil {
		return o, err
	}
	window := cmp.Or(model.ContextTokens, 32000)
	room := min(examMaterial, window/3)
	for _, p := range passages {
		if tokens := kaopu.EstimateTokens(p.Text); tokens <= room {
			p.Ref = len(o.Passages) + 1
			o.Passages, room = append(o.Passages, p), room-tokens
		}
	}
	if len(o.Passages) == 0 {
		return o, refuse(ctx, kaopu.Invalid, "exercise.nothing", o.Topic)
	}
	o.MaxTokens = min(examReasoning+o.Count*examPerQuestion, window/2)
	o.Estimate = o.estimate(model.Price)
	return o, nil
}

func (o ExamOrder) request() kaopu.Request {
	return kaopu.Request{
		Instructions: examPrompt, Language: o.Language, Passages: o.Passages,
		Question: fmt.Sprintf("Write %d questions on: %s", o.Count, o.Topic),
		Schema:   kaopu.SchemaFor[writtenExam](), MaxTokens: o.MaxTokens,
	}
}

func (o ExamOrder) estimate(price kaopu.Price) kaopu.Money {
	request := o.request()
	system, messages := request.Prompt()
	prompt := kaopu.EstimateTokens(system + messages[0].Text)
	return price.Of(kaopu.Usage{Input: 2*prompt + o.MaxTokens, Output: 2 * o.MaxTokens})
}

func (s *Study) writeExam(ctx context.Context, _ string, o ExamOrder) (Exam, error) {
	ctx = inLanguage(ctx, o.Language)
	text, usage, err := s.app.Generate(ctx, kaopu.ReasoningModel, o.request())
	var written writtenExam
	if err == nil {
		err = json.Unmarshal([]byte(text), &written)
	}
	if ctx.Err() != nil {
		return Exam{}, ctx.Err()
	}
	if err != nil {
		return Exam{}, refuse(ctx, kaopu.Unavailable, "exam.failed", err, usage.Cost)
	}
	// The quote names its passage more surely than the model does.
	for i, w := range written.Exercises {
		for _, p := range o.Passages {
			if w.Quote != "" && strings.Contains(p.Text, w.Quote) {
				written.Exercises[i].Passage = p.ID
				break
			}
		}
	}
	items, problems := exercise.Check(written.Exercises, o.Passages, exercise.Medium)
	if len(items) == 0 {
		return Exam{}, refuse(ctx, kaopu.Unavailable, "exam.unsound", usage.Cost)
	}
	items = items[:min(len(items), o.Count)]
	return Exam{Topic: o.Topic, Exercises: questions(items), Dropped: len(problems), Cost: usage.Cost}, s.keepExam(ctx, o.Topic, items)
}

// keepExam stores the keys, which must not pass through the receipt.
func (s *Study) keepExam(ctx context.Context, topic string, items []exercise.Item) error {
	return s.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, item := range items {
			known, err := s.cards(ctx, "exercise = $1", item.Exercise.ID)
			if err == nil && len(known) == 0 {
				err = putCard(ctx, tx, card{Item: item, Topic: topic})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
