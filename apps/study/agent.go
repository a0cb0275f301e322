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
	Kind     intent.Kind      `json:"kind"`
	Plan     *PlanRequest     `json:"plan,omitzero"`
	Exercise *ExerciseRequest `json:"exercise,omitzero"`
	// Quotes answer a question when the model does not.
	Quotes []quote `json:"quotes,omitempty"`
	Notice string  `json:"notice,omitempty"`
}

//go:embed prompts/agent.md
var instructions string

func (s *Study) agent() *kaopu.Agent {
	tools := []kaopu.Callable{s.searchCourse, s.createStudyPlan, s.generateExercise, s.currentPlan, s.deleteStudyRecords}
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
		Remembers:    true,
		Model:        roleFor,
		Offline:      offline{s},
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

// conclude shows the plan and the exercises, whether or not the model called for
// them, and backs an answer that cites nothing.
func (s *Study) conclude(ctx context.Context, answer string) (string, error) {
	w := wanted.Get(ctx)
	plan, planErr := supply(ctx, s.createStudyPlan, w.Plan, s.presentPlan)
	day, dayErr := supply(ctx, s.currentPlan, nil, s.presentNextDay)
	exercises, exercisesErr := supply(ctx, s.generateExercise, w.Exercise, s.presentExercises)
	return s.explain(ctx, paragraphs(plan, day, exercises, s.backing(ctx, w.Quotes, answer), w.Notice), cmp.Or(planErr, dayErr, exercisesErr))
}

// supply words the model's last good call of a tool. Without one, it makes the
// call that was wanted, if any.
func supply[In, Out any](ctx context.Context, tool *kaopu.Tool[In, Out], wanted *In, present func(context.Context, Out) (string, error)) (string, error) {
	for _, call := range slices.Backward(kaopu.TurnOf(ctx).Calls()) {
		if call.Name == tool.Name && !call.ByCode && call.Error == "" {
			var out Out
			if err := json.Unmarshal(call.Output, &out); err != nil {
				return "", err
			}
			return present(ctx, out)
		}
	}
	if wanted == nil {
		return "", nil
	}
	return run(ctx, tool, *wanted, present)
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
	return c.Error == "" && c.Name != s.searchCourse.Name && c.Name != "listPreferences"
}

// wantPlan and wantExercises fill in the learner's habits, check the request,
// and tell the model which call to make.
func (s *Study) wantPlan(ctx context.Context, goal string, timing intent.Timing) error {
	if timing.BadDate {
		return refuse(ctx, kaopu.Invalid, "date.none")
	}
	minutes, _, err := s.habits(ctx)
	if err != nil {
		return err
	}
	in := PlanRequest{Goal: cmp.Or(goal, say(ctx, "wholeCourse")), Days: timing.Days, Minutes: cmp.Or(timing.Minutes, minutes), Exam: timing.Date.String()}
	if in.Days == 0 && in.Exam == "" && !timing.BadDays {
		if in.Days, err = s.fittingDays(ctx, in); err != nil {
			return err
		}
	}
	if _, err := normalizeGoal(ctx, in); err != nil {
		return err
	}
	wanted.Set(ctx, want{Kind: intent.Plan, Plan: &in})
	return hint(ctx, s.createStudyPlan.Name, in)
}

func (s *Study) wantExercises(ctx context.Context, m intent.Message, before intent.Kind) error {
	_, difficulty, err := s.habits(ctx)
	if err != nil {
		return err
	}
	in, err := s.exerciseRequest(ctx, m, before, difficulty)
	if err != nil {
		return err
	}
	wanted.Set(ctx, want{Kind: intent.Exercise, Exercise: &in})
	return hint(ctx, s.generateExercise.Name, in)
}

func hint(ctx context.Context, tool string, input any) error {
	arguments, err := json.Marshal(input)
	kaopu.TurnOf(ctx).Note("Write nothing. Call " + tool + " with " + string(arguments))
	return err
}

// habits reads the caller's own preferences; a later one overrides an earlier.
func (s *Study) habits(ctx context.Context) (minutes int, difficulty string, err error) {
	preferences, err := s.app.Preferences(ctx, Name)
	for _, p := range preferences {
		if m, d := intent.Habit(p.Text); p.Mine {
			if m >= leastMinutes && m <= mostMinutes {
				minutes = m
			}
			difficulty = cmp.Or(d, difficulty)
		}
	}
	return minutes, difficulty, err
}
