package practice

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/text"
)

// A CardRequest writes a card, or changes the fields that it sets in one. Without an Exercise it
// means the course's card with that Front, or else a new one. With neither, it means the
// exercise of the thread's quiz that was answered last, or else the next one.
type CardRequest struct {
	// Exercise is a card's id, or a number in the thread's quiz.
	Exercise string `json:"exercise,omitempty"`
	Front    string `json:"front,omitempty"`
	Back     string `json:"back,omitempty"`
	Suspend  *bool  `json:"suspend,omitzero"`
	// Topic is the chapter or lesson of a new card, in a Course that is by default the current one.
	Topic  string `json:"topic,omitempty"`
	Course string `json:"course,omitempty"`
	// Version is that of the card that the learner saw, or [NoCard]. Another is a Stale error.
	Version string `json:"version,omitempty" model:"-"`
}

// NoCard is the version of a card that has yet to be written.
const NoCard = "new"

// A CardChange is a card as it will be. Back is empty if the answer stays, so it shows no key.
type CardChange struct {
	Exercise  string `json:"exercise"`
	Front     string `json:"front"`
	Back      string `json:"back,omitempty"`
	Suspended bool   `json:"suspended"`
	Version   string `json:"version"`
	// Course, Source, Lesson and Topic place a new card.
	Course string `json:"course,omitempty"`
	Source string `json:"source,omitempty"`
	Lesson string `json:"lesson,omitempty"`
	Topic  string `json:"topic,omitempty"`
}

// A Card is an exercise under review, as its owner sees it.
type Card struct {
	Exercise string   `json:"exercise"`
	Front    string   `json:"front"`
	Options  []string `json:"options,omitempty"`
	// Back is empty until the first attempt, unless the learner wrote it.
	Back      string `json:"back"`
	Topic     string `json:"topic"`
	Due       string `json:"due"`
	Suspended bool   `json:"suspended"`
	Version   string `json:"version"`
}

// A CardsRequest lists the cards of a course, by default the current one, that hold some words.
type CardsRequest struct {
	Course string `json:"course,omitempty"`
	Query  string `json:"query,omitempty"`
}

// A CardList has the first hundred of Count cards: the suspended ones, then the soonest due.
type CardList struct {
	Course  Shelf   `json:"course"`
	Courses Shelves `json:"courses"`
	Cards   []Card  `json:"cards"`
	Count   int     `json:"count"`
}

func (c card) view() Card {
	e := c.Item.Exercise
	v := Card{Exercise: e.ID, Front: e.Question, Options: e.Options, Topic: c.Topic, Due: c.Due, Suspended: c.Suspended}
	if c.showsAnswer() {
		v.Back = c.Item.Key.Answer
	}
	v.Version = store.Digest(fmt.Appendf(nil, "%q %q %t", v.Front, v.Back, v.Suspended))
	return v
}

func (c card) showsAnswer() bool { return c.Own || !c.Memory.Reviewed.IsZero() }

func (s *Practice) declareCards() {
	s.ListCards = &kaopu.Tool[CardsRequest, CardList]{Name: "listCards", Description: "List a course's review cards.", Run: s.listCards}
	s.SaveCard = &kaopu.Action[CardRequest, CardChange, Card]{
		Name:        "saveCard",
		Description: "Write, edit or suspend a flashcard or quiz question.",
		Draft:       s.draftCard,
		Summary: func(ctx context.Context, c CardChange) string {
			key, back := "card.keep", ""
			if c.Suspended {
				key = "card.suspend"
			} else if c.Version == NoCard {
				key = "card.add"
			}
			if c.Back != "" {
				back = prose.Paragraphs(words.Say(ctx, "card.back"), prose.Blockquote(c.Back))
			}
			return prose.Paragraphs(words.Say(ctx, key), prose.Blockquote(c.Front), back)
		},
		Replaces: func(newer, older CardChange) bool { return newer.Exercise == older.Exercise },
		Commit:   s.commitCard,
	}
}

func (s *Practice) listCards(ctx context.Context, in CardsRequest) (l CardList, err error) {
	const most = 100
	if l.Course, l.Courses, err = s.Shelf(ctx, in.Course); err != nil {
		return l, err
	}
	cards, err := s.cardsOf(ctx, l.Course.Course, "TRUE")
	for _, suspended := range []bool{true, false} {
		for _, c := range cards {
			if v := c.view(); v.Suspended == suspended && strings.Contains(text.Fold(v.Front+"\n"+v.Back+"\n"+v.Topic), text.Fold(strings.TrimSpace(in.Query))) {
				l.Cards = append(l.Cards, v)
			}
		}
	}
	l.Count, l.Cards = len(l.Cards), l.Cards[:min(len(l.Cards), most)]
	return l, err
}

func (s *Practice) draftCard(ctx context.Context, in CardRequest) (CardChange, error) {
	lines := strings.NewReplacer("\r\n", "\n")
	in.Front, in.Back = lines.Replace(strings.TrimSpace(in.Front)), lines.Replace(strings.TrimSpace(in.Back))
	if utf8.RuneCountInString(in.Front) > longestAnswer || utf8.RuneCountInString(in.Back) > longestAnswer {
		return CardChange{}, words.Errorf(ctx, kaopu.Invalid, "card.long", longestAnswer)
	}
	c, found, err := s.namedCard(ctx, in)
	if err != nil {
		return CardChange{}, err
	}
	if !found {
		return s.draftNewCard(ctx, in)
	}
	now := c.view()
	if in.Version == NoCard {
		return CardChange{}, words.Errorf(ctx, kaopu.Invalid, "card.exists")
	}
	if in.Version != "" && in.Version != now.Version {
		return CardChange{}, words.Errorf(ctx, kaopu.Stale, "card.changed")
	}
	change := CardChange{Exercise: now.Exercise, Front: cmp.Or(in.Front, now.Front), Back: in.Back, Suspended: *cmp.Or(in.Suspend, &now.Suspended), Version: now.Version}
	if change.Back == now.Back {
		change.Back = ""
	}
	return change, nil
}

// namedCard returns the card that a request changes, if it is not a new one.
func (s *Practice) namedCard(ctx context.Context, in CardRequest) (c card, found bool, err error) {
	if in.Exercise == "" && in.Front != "" {
		shelf, _, err := s.Shelf(ctx, in.Course)
		if err != nil {
			return c, false, err
		}
		cards, err := s.cardsOf(ctx, shelf.Course, "TRUE")
		front := text.Key(in.Front)
		if i := slices.IndexFunc(cards, func(c card) bool { return text.Key(c.Item.Exercise.Question) == front }); i >= 0 {
			return cards[i], true, err
		}
		return c, false, err
	}
	quiz, err := s.Quiz(ctx)
	if err != nil {
		return c, false, err
	}
	id, _, err := quiz.resolve(ctx, cmp.Or(in.Exercise, strconv.Itoa(cmp.Or(quiz.lastAnswered(), cmp.Or(quiz.Open()...)))))
	if err == nil {
		c, err = s.card(ctx, id)
	}
	return c, true, err
}

func (s *Practice) draftNewCard(ctx context.Context, in CardRequest) (CardChange, error) {
	if in.Back == "" {
		return CardChange{}, words.Errorf(ctx, kaopu.Invalid, "card.sides")
	}
	m, err := s.material(ctx, Request{Course: in.Course, Topic: in.Topic})
	if err != nil {
		return CardChange{}, err
	}
	change := CardChange{Front: in.Front, Back: in.Back, Suspended: in.Suspend != nil && *in.Suspend, Version: NoCard, Course: m.outline.Course.ID, Topic: m.outline.Course.Title}
	if len(m.missing) > 0 {
		return change, words.Errorf(ctx, kaopu.Invalid, "topic.unknown", m.outline.Course.Title, in.Topic)
	}
	if in.Topic != "" && len(m.groups) > 0 && len(m.groups[0]) > 0 {
		doc := m.groups[0][0].Doc
		change.Source, change.Lesson, change.Topic = doc.Source, doc.ID, doc.Topic
	}
	var seq int
	err = s.db.QueryRow(ctx, "SELECT "+store.NextSeq("study_cards")).Scan(&seq)
	change.Exercise = "card-" + store.Digest(fmt.Append(nil, change.Course, seq, in.Front))
	return change, err
}

func (s *Practice) commitCard(ctx context.Context, tx kaopu.Tx, change CardChange) (Card, error) {
	c, err := s.card(ctx, change.Exercise)
	switch {
	case change.Version == NoCard && kaopu.CodeOf(err) == kaopu.NotFound:
		c = card{Item: exercise.Card(change.Exercise, change.Front, change.Back), Topic: change.Topic, Course: change.Course, Source: change.Source, Lesson: change.Lesson}
	case err != nil:
		return Card{}, err
	case c.view().Version != change.Version:
		return Card{}, words.Errorf(ctx, kaopu.Stale, "card.changed")
	}
	c.Item = c.Item.Reworded(change.Front, change.Back)
	c.Suspended, c.Own, c.Due = change.Suspended, c.Own || change.Back != "", cmp.Or(c.Due, today(ctx))
	return c.view(), s.save(ctx, tx, c)
}
