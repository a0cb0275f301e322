package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// grade hands in the answers that a message holds. It returns "" if there are none.
func (s *Study) grade(ctx context.Context, m intent.Message, before intent.Kind) (string, error) {
	command := m.Kind != intent.Question && m.Kind != intent.Unclear
	if command && !quizzing(before) {
		return "", nil
	}
	q, err := s.currentQuiz(ctx)
	if err != nil || len(q.Exercises) == 0 {
		return "", err
	}
	// An answer such as "defer" says nothing of the learner's language.
	ctx = inLanguage(ctx, cmp.Or(q.Language, kaopu.CallerOf(ctx).Language))
	var parts []string
	for _, reply := range intent.Replies(kaopu.TurnOf(ctx).Question(), len(q.Exercises)) {
		n := q.target(reply, quizzing(before))
		if n == 0 || command && !s.fillsBlank(ctx, q.Exercises[n-1], reply.Text) {
			continue
		}
		wanted.Set(ctx, want{Kind: intent.Exercise})
		if slices.Contains(q.Answered, n) {
			parts = append(parts, say(ctx, "answer.repeat", n))
			continue
		}
		outcome, err := s.answerExercise.Submit(ctx, s.app, Answer{Exercise: q.Exercises[n-1].ID, Answer: reply.Text})
		if err != nil {
			return paragraphs(parts...), err
		}
		q.record(n, outcome)
		threadQuiz.Set(ctx, q)
		parts = append(parts, s.outcomeText(ctx, n, reply, outcome))
	}
	if len(parts) == 0 {
		return "", nil
	}
	if open := q.open(); len(open) > 0 {
		q.Exercises = q.Exercises[:open[0]]
		return paragraphs(append(parts, say(ctx, "answer.left", len(open)), q.show(ctx, ""))...), nil
	}
	return paragraphs(append(parts, say(ctx, "answer.score", q.Right, len(q.Exercises)))...), nil
}

// fillsBlank reports whether words that read as a command, such as "continue"
// or "确认", are the very answer to a cloze.
func (s *Study) fillsBlank(ctx context.Context, e Exercise, text string) bool {
	c, err := s.card(ctx, e.ID)
	return err == nil && e.Kind == exercise.Cloze && c.Item.Grade(text).Verdict == exercise.Right
}

// target returns the number of the exercise that a reply answers, or zero. Plain
// words count only straight after an exercise, and only if they fit it.
func (q quiz) target(r intent.Reply, justAsked bool) int {
	if r.Number > 0 {
		if r.Plain && (!justAsked || !fits(q.Exercises[r.Number-1], r)) {
			return 0
		}
		return r.Number
	}
	open := q.open()
	for _, n := range open {
		if e := q.Exercises[n-1]; r.Letters > 0 && fitsLetters(e, r) && (justAsked || r.Letters == 1) {
			return n
		}
	}
	if len(open) > 0 && (justAsked && (!r.Plain || fits(q.Exercises[open[0]-1], r)) || !r.Plain && r.Text != "") {
		return open[0]
	}
	return 0
}

func fitsLetters(e Exercise, r intent.Reply) bool {
	return e.Kind == exercise.Choice && r.Letters == 1 || e.Kind == exercise.Ordering && r.Letters == len(e.Options)
}

func fits(e Exercise, r intent.Reply) bool {
	switch e.Kind {
	case exercise.Cloze:
		return len(strings.Fields(r.Text)) <= 3 && kaopu.EstimateTokens(r.Text) <= 8
	case exercise.Short:
		return kaopu.EstimateTokens(r.Text) > 2
	}
	return slices.ContainsFunc(e.Options, func(option string) bool { return intent.Fold(option) == intent.Fold(r.Text) })
}

func (s *Study) outcomeText(ctx context.Context, n int, reply intent.Reply, o Outcome) string {
	verdict := string(o.Verdict)
	if reply.Text == "" {
		verdict = "skipped"
	}
	text := say(ctx, "answer."+verdict, n, o.Answer)
	if len(o.Missing) > 0 {
		text += say(ctx, "answer.missing", list(ctx, o.Missing, len(o.Missing)))
	}
	source := place(ctx, o.Exercise.Source, o.Exercise.Page)
	if p, err := s.library.Passage(ctx, o.Exercise.Passage); err == nil { // A card outlives its passage.
		source += cite(ctx, p.Passage, o.Quote)
	}
	var backing, rate string
	if o.Quote != o.Answer {
		backing = blockquote(o.Quote)
	}
	if o.Verdict == exercise.Unsure {
		rate = say(ctx, "answer.rate")
	}
	return paragraphs(text, backing, say(ctx, "answer.due", source, o.Due)+rate)
}

func (s *Study) rate(ctx context.Context, rating string) (string, error) {
	q, err := s.currentQuiz(ctx)
	if err != nil {
		return "", err
	}
	if len(q.Answered) == 0 {
		return "", refuse(ctx, kaopu.Invalid, "rate.first")
	}
	n := q.Answered[len(q.Answered)-1]
	outcome, err := s.rateReview.Submit(ctx, s.app, Rating{Exercise: q.Exercises[n-1].ID, Rating: rating})
	if err != nil {
		return "", err
	}
	wanted.Set(ctx, want{Kind: intent.Exercise})
	return say(ctx, "rate.done", n, say(ctx, "rating."+rating), outcome.Due), nil
}
