package study

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// coach helps with an exercise of the thread's quiz. Before the attempt there is
// only a hint; after it, the passage behind the answer.
func (s *Study) coach(ctx context.Context, m intent.Message) (string, error) {
	q, err := s.currentQuiz(ctx)
	if err != nil {
		return "", err
	}
	n, open := m.Day, q.open()
	switch {
	case n > 0:
	case len(q.Answered) > 0 && (m.Kind != intent.Hint || len(open) == 0):
		n = q.Answered[len(q.Answered)-1]
	case len(open) > 0:
		n = open[0]
	}
	if n == 0 || n > len(q.Exercises) {
		return "", refuse(ctx, kaopu.Invalid, "coach.which")
	}
	c, err := s.card(ctx, q.Exercises[n-1].ID)
	if err != nil {
		return "", err
	}
	if slices.Contains(open, n) {
		wanted.Set(ctx, want{Kind: intent.Exercise})
		return say(ctx, "coach.hint", n, c.Item.Hint(kaopu.CallerOf(ctx).Language)), nil
	}
	threadTopic.Set(ctx, topic{Query: c.Item.Key.Quote, Lesson: c.Topic, Passages: []string{c.Item.Exercise.Passage}})
	if m.Kind != intent.Example {
		m.Kind = intent.More
	}
	return s.followUp(ctx, m.Kind)
}
