package offline

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// A message that is veryLike a request is said to be unclear. One that is fairlyLike one is
// searched for, and if the course has nothing on it, the nearest commands are offered too.
const veryLike, fairlyLike = 0.65, 0.4

// otherwise deals with a message that is not fully understood.
func (t *turn) otherwise(ctx context.Context, clauses []*clause, typed []practice.Typed) error {
	asks := soundsLikeQuestion(t.message) || slices.ContainsFunc(clauses, func(c *clause) bool { return c.asked })
	var likeness float64
	var parts []string
	for i, c := range clauses {
		if (!c.understood() || c.Kind == questionKind) && !c.isChapterRequest(ctx) {
			parts = append(parts, c.unclear()...)
		}
		apart := (i == 0 || c.standsApart(clauses[i-1])) && (i+1 == len(clauses) || clauses[i+1].standsApart(c))
		switch {
		case c.Kind == "deadline" && len(clauses) > 1 && (asks || list("puzzled").OccursIn(t.message)):
			// An exam that is mentioned beside a question is only the reason for asking.
			likeness = max(likeness, fairlyLike)
		case apart && c.understood() && kinds[c.Kind].role == command && (c.Words > 1 || !asks):
			likeness = 1
		case apart && !asks:
			likeness = max(likeness, c.likeness())
		case soundsLikeQuestion(t.message) && (!list("personal").OccursIn(t.message) || !list("ownRecords").OccursIn(t.message)):
			// A question is about the subject unless it speaks of the learner and of something that the assistant keeps.
		default:
			// Part of a sentence, or of a question, says less about the whole.
			share := float64(c.End-c.Start) / float64(len(c.message))
			likeness = max(likeness, min(c.likeness()*share*0.8, fairlyLike))
		}
	}
	switch {
	case likeness >= veryLike:
		t.notUnderstood(ctx, clauses, parts)
		return nil
	case len(typed) > 0:
		t.handIn(typed)
		return nil
	case likeness >= fairlyLike:
		found, err := t.Answers.Search(ctx, answers.Request{Query: t.message})
		if err != nil {
			return err
		}
		if !found.Covered {
			t.say(ctx, "ifRequest", t.quote(ctx, parts))
			t.offerNearest(ctx, clauses)
		}
	}
	return t.search(ctx, t.message)
}

// Suggestions is the card "suggestions": messages that are ready to send.
type Suggestions struct {
	Items []Suggestion `json:"items"`
	Echo  chat.Echo    `json:"echo"`
}

// A Suggestion is a message that the rules understand.
type Suggestion struct {
	Text string `json:"text"`
}

func (t *turn) notUnderstood(ctx context.Context, clauses []*clause, parts []string) {
	t.calls, t.remarks, t.next = nil, nil, t.last
	t.ask(ctx, "unclear", t.quote(ctx, parts))
	t.offerNearest(ctx, clauses)
}

// quote lists the first few unclear parts, or else the whole message.
func (t *turn) quote(ctx context.Context, parts []string) string {
	const most = 3
	if len(parts) == 0 {
		parts = []string{t.message}
	}
	for i, part := range parts {
		parts[i] = words.Say(ctx, "quoted", part)
	}
	return prose.List(ctx, parts, most)
}

const mostSuggestions = 3

// offerNearest suggests the clauses that were understood, and the commands nearest to the rest.
func (t *turn) offerNearest(ctx context.Context, clauses []*clause) {
	var nearest, lines []string
	for _, c := range clauses {
		if c.understood() && words.Has("try."+c.Kind) && len(clauses) > 1 && !c.asked {
			lines = append(lines, c.words())
		} else if c.likeness() > 0 || len(clauses) == 1 {
			nearest = append(nearest, c.Nearest(mostSuggestions)...)
		}
	}
	t.offer(ctx, lines, nearest)
}

// offer suggests lines, then a command of each of the nearest kinds, then the usual ones.
// No kind that deletes or undoes anything has a command to suggest.
func (t *turn) offer(ctx context.Context, lines, nearest []string) {
	for _, kind := range append(nearest, "outline", "plan", "exercise") {
		if line := words.Say(ctx, "try."+kind); words.Has("try."+kind) && len(lines) < mostSuggestions && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	card := Suggestions{Echo: chat.EchoOf(prose.Bullets(lines))}
	for _, line := range lines {
		card.Items = append(card.Items, Suggestion{Text: line})
	}
	kaopu.TurnOf(ctx).Card("suggestions", card)
	t.remarks = append(t.remarks, words.Say(ctx, "suggest"), prose.Bullets(lines))
}
