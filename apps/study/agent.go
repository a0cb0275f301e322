package study

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// What a thread keeps between turns.
const (
	wanted      = kaopu.State[want]("study.want")
	threadPlan  = kaopu.State[Plan]("study.plan")
	threadQuiz  = kaopu.State[quiz]("study.quiz")
	threadTopic = kaopu.State[topic]("study.topic")
)

// A want is what code made of the latest message.
type want struct {
	Kind intent.Kind `json:"kind"`
	// Quotes answer a question when the model does not.
	Quotes []quote `json:"quotes,omitempty"`
	Notice string  `json:"notice,omitempty"`
	// Then holds the exercises that were asked for as well.
	Then *intent.Message `json:"then,omitzero"`
}

//go:embed prompts/agent.md
var instructions string

func (s *Study) agent() *kaopu.Agent {
	tools := []kaopu.Callable{s.SearchCourse, s.CreateStudyPlan, s.GenerateExercise, s.CurrentPlan, s.deleteStudyRecords}
	if s.addPlanToCalendar != nil {
		tools = append(tools, s.addPlanToCalendar)
	}
	if s.mailProgress != nil {
		tools = append(tools, s.mailProgress)
	}
	if s.createMockExam != nil {
		tools = append(tools, s.createMockExam)
	}
	return &kaopu.Agent{
		Name:         Name,
		Title:        words()["title"],
		Description:  "Answers from the learner's course with citations, sets exercises, and plans the days ahead.",
		Starters:     []kaopu.Text{words()["starter.plan"], words()["starter.outline"], words()["starter.exercise"], words()["starter.today"]},
		Instructions: instructions,
		Tools:        tools,
		Claims:       []*kaopu.Claim{recorded},
		Remembers:    true,
		Model:        roleFor,
		Offline:      kaopu.Rules(Name, offline),
		Limits:       kaopu.Limits{ModelCalls: 6},
		Prepare:      s.prepare,
		Conclude:     s.conclude,
	}
}

func roleFor(c kaopu.Caller) kaopu.ModelRole {
	if c.Tier == kaopu.TierBasic {
		return kaopu.FastModel
	}
	return kaopu.DefaultModel
}

type byCodeKey struct{}

func byCode(ctx context.Context) context.Context { return context.WithValue(ctx, byCodeKey{}, true) }

// modelsCall reports whether a tool runs because an agent's model chose it.
func modelsCall(ctx context.Context) bool {
	return ctx.Value(byCodeKey{}) == nil && kaopu.TurnOf(ctx).Question() != ""
}

// handOver ends the model's part of a turn once its call has succeeded, and
// leaves the wording to conclude. A model thus never retells a plan, or solves
// an exercise aloud.
func handOver(ctx context.Context, err error) error {
	if err == nil && modelsCall(ctx) {
		kaopu.TurnOf(ctx).Answer("")
	}
	return err
}

// shown stands for such a call's output in later prompts, beside code's wording of it.
func shown[Out any](context.Context, Out) string { return "Shown to the learner." }

// run calls a tool by code, and words its output.
func run[In, Out any](ctx context.Context, tool *kaopu.Tool[In, Out], in In, present func(context.Context, Out) (string, error)) (string, error) {
	out, err := tool.Call(byCode(ctx), in)
	if err != nil {
		return "", err
	}
	return present(ctx, out)
}

// prepare answers commands outright. For anything else it leaves the model
// passages or a note.
func (s *Study) prepare(ctx context.Context) error {
	ctx = byCode(ctx)
	turn := kaopu.TurnOf(ctx)
	m, before := intent.Parse(turn.Question(), today(ctx)), wanted.Get(ctx).Kind
	if m.Kind == intent.Question && m.Address != "" && before == intent.Mail {
		m.Kind = intent.Mail
	}
	wanted.Set(ctx, want{Kind: m.Kind})
	text, err := s.grade(ctx, m, before)
	if text == "" && err == nil {
		text, err = s.handle(ctx, m, before)
	}
	// Exercises follow a plan, or a question that the course answers.
	if w := wanted.Get(ctx); m.Then != nil && err == nil && (m.Kind == intent.Plan || len(w.Quotes) > 0) {
		w.Then = m.Then
		wanted.Set(ctx, w)
	}
	if text, err = s.explain(ctx, text, err); text != "" {
		turn.Answer(text)
	}
	return err
}

// explain turns an error into an answer, so that the learner can go on. A read
// that failed is "unavailable", never "not covered".
func (s *Study) explain(ctx context.Context, text string, err error) (string, error) {
	if err == nil || ctx.Err() != nil {
		return text, err
	}
	e, ok := errors.AsType[*kaopu.Error](err)
	switch {
	case !ok || e.Code == kaopu.Internal || e.Code == kaopu.Unavailable:
		s.app.Logger().WarnContext(ctx, "the study assistant could not answer", "error", err)
		kaopu.TurnOf(ctx).SetGap(kaopu.GapUnavailable)
		return paragraphs(text, say(ctx, "unavailable")), nil
	case e.Code == kaopu.Forbidden:
		return paragraphs(text, say(ctx, "forbidden")), nil
	}
	return paragraphs(text, ask(ctx, e.Message)), nil
}

// ask marks a turn that needs more from the learner.
func ask(ctx context.Context, text string) string {
	kaopu.TurnOf(ctx).SetGap(kaopu.GapNeedsAnswer)
	return text
}

// conclude backs an answer that cites nothing, and shows the plan and the
// exercises that the model called for.
func (s *Study) conclude(ctx context.Context, answer string) (string, error) {
	w := wanted.Get(ctx)
	backing := s.backing(ctx, w.Quotes, answer)
	plan, planErr := show(ctx, s.CreateStudyPlan, s.presentPlan)
	day, dayErr := show(ctx, s.CurrentPlan, s.presentNextDay)
	exercises, exercisesErr := show(ctx, s.GenerateExercise, func(ctx context.Context, set ExerciseSet) (string, error) {
		return s.presentExercises(ctx, ExerciseRequest{Topic: set.Topic}, set)
	})
	if exercises == "" && w.Then != nil {
		exercises, exercisesErr = s.exercises(byCode(ctx), *w.Then, w.Kind)
	}
	return s.explain(ctx, paragraphs(backing, w.Notice, plan, day, exercises), cmp.Or(planErr, dayErr, exercisesErr))
}

// show words the model's last good call of a tool, if it made one.
func show[In, Out any](ctx context.Context, tool *kaopu.Tool[In, Out], present func(context.Context, Out) (string, error)) (string, error) {
	for _, call := range slices.Backward(kaopu.TurnOf(ctx).Calls()) {
		if call.Name == tool.Name && !call.ByCode && call.Error == "" {
			var out Out
			if err := json.Unmarshal(call.Output, &out); err != nil {
				return "", err
			}
			return present(ctx, out)
		}
	}
	return "", nil
}

func (s *Study) backing(ctx context.Context, quotes []quote, answer string) string {
	switch turn := kaopu.TurnOf(ctx); {
	case len(quotes) == 0 || len(turn.Citations()) > 0 || slices.ContainsFunc(turn.Calls(), s.movesOn):
		return ""
	case intent.Declines(answer):
		turn.SetGap(kaopu.GapNotCovered)
		return ""
	case answer == "":
		return paragraphs(say(ctx, "answer.question"), quotesText(ctx, quotes))
	}
	return paragraphs(say(ctx, "answer.sources"), quotesText(ctx, quotes))
}

// movesOn reports whether a call shows that the message was a request after all.
func (s *Study) movesOn(c kaopu.Call) bool {
	return c.Error == "" && c.Name != s.SearchCourse.Name && c.Name != "listPreferences"
}
