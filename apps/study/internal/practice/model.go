package practice

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

var (
	//go:embed write.md
	writePrompt string
	//go:embed judge.md
	judgePrompt string
)

// After this long, code does without the model.
const writeTimeout, judgeTimeout = 45 * time.Second, 20 * time.Second

// model returns the role that writes and grades for the caller. It is false offline.
func (s *Practice) model(ctx context.Context) (core.ModelRole, bool) {
	role := core.DefaultModel
	if kaopu.CallerOf(ctx).Tier == core.TierBasic {
		role = core.FastModel
	}
	return role, s.app.Models().For(role) != nil
}

// A Paper is the JSON in which a model writes exercises.
type Paper struct {
	Exercises []exercise.Written `json:"exercises"`
}

// PaperRequest asks a model for a [Paper] on passages.
func PaperRequest(passages []kaopu.Passage, count int, topic string) kaopu.Request {
	return kaopu.Request{Instructions: writePrompt, Passages: passages, Question: fmt.Sprintf("Write %d questions on: %s", count, topic), Schema: kaopu.SchemaFor[Paper]()}
}

// Check returns the exercises whose answer a quote from the passages supports, and counts the others.
func (paper Paper) Check(passages []kaopu.Passage, d exercise.Difficulty) (items []exercise.Item, dropped int) {
	// The quote names its passage more surely than the model does.
	for i, w := range paper.Exercises {
		if at := slices.IndexFunc(passages, func(p kaopu.Passage) bool { return w.Quote != "" && strings.Contains(p.Text, w.Quote) }); at >= 0 {
			paper.Exercises[i].Passage = passages[at].ID
		}
	}
	items, problems := exercise.Check(paper.Exercises, passages, d)
	return items, len(problems)
}

// Fitting numbers the passages that teach and that fit in some tokens.
func Fitting(passages []knowledge.Passage, room int) (fit []kaopu.Passage) {
	for _, p := range passages {
		if tokens := core.EstimateTokens(p.Text); tokens <= room && p.Role.Teaches() {
			p.Ref = len(fit) + 1
			fit, room = append(fit, p.Passage), room-tokens
		}
	}
	return fit
}

// write returns up to r.Count exercises by the model, on the passages that it has been asked
// least about. It returns none if the model fails.
func (s *Practice) write(ctx context.Context, topic string, passages []knowledge.Passage, r exercise.Request) (items []exercise.Item) {
	const room, perQuestion, spare = 3000, 400, 2
	asked := map[string][]string{}
	for _, id := range r.Skip {
		passage, _ := exercise.PassageOf(id)
		if at := slices.IndexFunc(passages, func(p knowledge.Passage) bool { return p.ID == passage }); at >= 0 {
			if it, ok := exercise.Find(id, passages[at]); ok {
				asked[passage] = append(asked[passage], it.Exercise.Question)
			}
		}
	}
	given := Fitting(slices.SortedStableFunc(slices.Values(passages), func(a, b knowledge.Passage) int { return len(asked[a.ID]) - len(asked[b.ID]) }), room)
	if len(given) == 0 {
		return nil
	}
	request := PaperRequest(given, r.Count+spare, topic)
	request.Question += fmt.Sprintf("\nDifficulty: %s.", r.Difficulty)
	if len(r.Kinds) > 0 {
		request.Question += fmt.Sprintf(" Only of the kind %s.", r.Kinds[0])
	}
	for _, p := range given {
		for _, question := range asked[p.ID][:min(len(asked[p.ID]), spare)] {
			request.Question += fmt.Sprintf("\nAsked already: %q", question)
		}
	}
	request.MaxTokens = (r.Count + spare) * perQuestion
	checked, _ := ask[Paper](ctx, s, request, writeTimeout).Check(given, r.Difficulty)
	for _, it := range checked {
		e := it.Exercise
		it, ok := it.Sealed(given[slices.IndexFunc(given, func(p kaopu.Passage) bool { return p.ID == e.Passage })])
		if ok && len(items) < r.Count && !slices.Contains(asked[e.Passage], e.Question) && (len(r.Kinds) == 0 || e.Kind == r.Kinds[0]) {
			items = append(items, it)
		}
	}
	return items
}

// ask returns the model's answer, or the zero value if there is no model or it fails.
func ask[T any](ctx context.Context, s *Practice, request kaopu.Request, timeout time.Duration) (value T) {
	role, ok := s.model(ctx)
	if !ok {
		return value
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request.Language = kaopu.CallerOf(ctx).Language
	answer, err := kaopu.Generate[T](ctx, s.app, role, request)
	if err != nil {
		s.app.Logger().WarnContext(ctx, "the model did not help with exercises", "error", err)
		return value
	}
	return answer
}

type judgement struct {
	Verdict exercise.Verdict `json:"verdict" enum:"right,wrong,unsure"`
}

// judge asks the model about an answer in the learner's own words that code cannot call right.
// It returns "" if code's grade stands. Where the two contradict each other, the learner decides.
func (s *Practice) judge(ctx context.Context, c card, answer string) exercise.Verdict {
	it := c.Item
	if answer == "" || it.Exercise.Kind != exercise.Short || it.Grade(answer).Verdict == exercise.Right {
		return ""
	}
	request := kaopu.Request{Instructions: judgePrompt, Question: fmt.Sprintf("Question: %q\nKey: %q\nThe learner's answer: %q", it.Exercise.Question, it.Key.Answer, answer)}
	if p, err := s.courses.Library.Passage(ctx, it.Exercise.Passage); err == nil { // A card outlives its passage.
		p.Ref = 1
		request.Passages = []kaopu.Passage{p.Passage}
	}
	verdict := ask[judgement](ctx, s, request, judgeTimeout).Verdict
	if verdict == exercise.Right && it.Reverses(answer) {
		return exercise.Unsure
	}
	return verdict
}
