package offline

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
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
	return func(t *turn, ctx context.Context, c *clause) (err error) {
		in := practice.CardRequest{Suspend: &suspended}
		if n := c.number(itemSlot); n > 0 {
			in.Exercise = strconv.Itoa(n)
		} else if name := c.name(topicSlot); name != "" && !list("this").Has(name) {
			if in.Exercise, err = t.cardAbout(ctx, name); err != nil {
				return err
			}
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

func (t *turn) exportAnki(ctx context.Context, _ *clause) error {
	call(t, t.Practice.ExportAnki.Name, practice.AnkiRequest{Course: courses.InMessage.Get(ctx), Mistakes: list("mistakes").OccursIn(t.message)})
	return nil
}

// cardAbout returns the one card, or else the one question of the quiz, that has a name on either side.
func (t *turn) cardAbout(ctx context.Context, name string) (string, error) {
	const listed = 5
	all, err := t.Practice.ListCards.Run(ctx, practice.CardsRequest{Query: name})
	if err != nil {
		return "", err
	}
	cards := all.Cards
	for _, e := range t.quiz.Exercises {
		if len(all.Cards) == 0 {
			cards = append(cards, practice.Card{Exercise: e.ID, Front: e.Question})
		}
	}
	cards = slices.DeleteFunc(cards, func(c practice.Card) bool { return !syllabus.Names(c.Front+"\n"+c.Back, name) })
	switch len(cards) {
	case 0:
		return "", words.Errorf(ctx, kaopu.NotFound, "card.none", name)
	case 1:
		return cards[0].Exercise, nil
	}
	var fronts []string
	for _, c := range cards[:min(len(cards), listed)] {
		fronts = append(fronts, strings.Join(strings.Fields(c.Front), " "))
	}
	return "", words.Errorf(ctx, kaopu.Invalid, "card.several", len(cards), name, prose.Bullets(fronts))
}
