package offline

import (
	"context"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
)

// aboutCard reads "add a card: question | answer". Both sides are the learner's own text, so no example can hold them.
func (t *turn) aboutCard(ctx context.Context) bool {
	message := list("polite").TrimStart(t.message)
	n := list("writeCard").Prefix(message)
	sides := strings.TrimLeft(message[n:], " ")
	if n == 0 || sides != "" && list("colon").Prefix(sides) == 0 {
		return false
	}
	sides = sides[list("colon").Prefix(sides):]
	for _, separator := range []string{"|", "｜", "\n", "=>", "→", " = ", "——"} {
		if front, back, ok := strings.Cut(strings.TrimSpace(sides), separator); ok && strings.TrimSpace(front) != "" && strings.TrimSpace(back) != "" {
			call(t, t.Practice.SaveCard.Name, practice.CardRequest{Front: strings.TrimSpace(front), Back: strings.TrimSpace(back)})
			return true
		}
	}
	t.ask(ctx, "card.sides")
	return true
}

func suspend(suspended bool) handler {
	return func(t *turn, _ context.Context, c *clause) error {
		in := practice.CardRequest{Suspend: &suspended}
		if n := c.number(itemSlot); n > 0 {
			in.Exercise = strconv.Itoa(n)
		} else if suspended && t.last != focus.Quiz {
			return unclear{[]string{c.words()}}
		}
		call(t, t.Practice.SaveCard.Name, in)
		return nil
	}
}

func (t *turn) exportTerms(ctx context.Context, c *clause) error {
	in := practice.AnkiRequest{Topic: c.name(topicSlot)}
	if in.Topic == "" {
		in.Topic = words.Say(ctx, "wholeCourse")
	}
	call(t, t.Practice.ExportAnki.Name, in)
	return nil
}
