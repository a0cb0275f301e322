package practice

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A card is an exercise that is under review. It keeps the whole item, so it
// outlives changes to the course.
type card struct {
	Item  exercise.Item `json:"item"`
	Topic string        `json:"topic"`
	// Course is the course's id, and CourseTitle names it once it has been removed.
	Course      string `json:"course,omitempty"`
	CourseTitle string `json:"courseTitle,omitempty"`
	// Source and Lesson are the file and the id of the lesson that it belongs to.
	Source string `json:"source,omitempty"`
	Lesson string `json:"lesson,omitempty"`
	// Before is the memory before the latest attempt, so that it can be rated again.
	Before fsrs.Card `json:"before"`
	Memory fsrs.Card `json:"memory"`
	// Due is empty for a mock exam's question before its first attempt.
	Due       string `json:"due"`
	Suspended bool   `json:"suspended,omitzero"`
	// Own marks a card whose answer the learner wrote.
	Own bool `json:"own,omitzero"`
}

// ExamAction is the name of the action whose receipt is an [Exam].
const ExamAction = "createMockExam"

// An Exam holds a model's questions that passed the checks, without their answers.
type Exam struct {
	Topic     string     `json:"topic"`
	Exercises []Exercise `json:"exercises"`
	// Dropped counts the model's questions that failed them.
	Dropped int         `json:"dropped"`
	Cost    kaopu.Money `json:"cost"`
}

// isDue is the condition for a card whose review is due by the date $1.
const isDue = "suspended = 0 AND due <> '' AND due <= $1"

func (c card) isDue(day string) bool { return !c.Suspended && c.Due != "" && c.Due <= day }

func today(ctx context.Context) string { return dates.Today(ctx).String() }

// KeepExam stores the keys of a mock exam, which must not pass through its receipt.
func (s *Practice) KeepExam(ctx context.Context, name string, items []exercise.Item) error {
	return s.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, item := range items {
			c := card{Item: item, Topic: name}
			known, err := s.cards(ctx, "exercise = $1", item.Exercise.ID)
			if err == nil && len(known) == 0 {
				if _, err = s.place(ctx, &c); err == nil {
					err = s.save(ctx, tx, c)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// cards returns the caller's cards that meet a condition, soonest due first.
func (s *Practice) cards(ctx context.Context, condition string, args ...any) ([]card, error) {
	cards, err := store.SelectJSON[card](ctx, s.db, "SELECT card FROM study_cards WHERE"+store.Mine+"AND "+condition+" ORDER BY due, seq", args...)
	for i := range cards {
		if err == nil && cards[i].Course == "" {
			_, err = s.place(ctx, &cards[i])
		}
	}
	return cards, err
}

// cardsOf is cards within one course, whose id is $1.
func (s *Practice) cardsOf(ctx context.Context, course, condition string, args ...any) ([]card, error) {
	cards, err := s.cards(ctx, "course IN ($1, '') AND "+condition, append([]any{course}, args...)...)
	return slices.DeleteFunc(cards, func(c card) bool { return c.Course != course }), err
}

// place gives a card the course and lesson of its passage, which it returns.
func (s *Practice) place(ctx context.Context, c *card) (knowledge.Passage, error) {
	p, err := s.courses.Library.Passage(ctx, c.Item.Exercise.Passage)
	if kaopu.CodeOf(err) == kaopu.NotFound {
		c.Course, c.CourseTitle = unplaced, words.Say(ctx, "card.unplaced")
		return p, nil
	}
	c.Course, c.Source, c.Lesson = p.Collection.Name, p.Source, p.Document
	return p, err
}

// cardID returns the id under which an exercise's card and attempts are kept. It is not the
// exercise's own if the learner first met the question at another difficulty.
func (s *Practice) cardID(ctx context.Context, id string) (string, error) {
	aliases := exercise.Aliases(id)
	if len(aliases) == 1 {
		return id, nil
	}
	err := s.db.QueryRow(ctx, "SELECT COALESCE((SELECT exercise FROM study_cards WHERE"+store.Mine+
		"AND exercise IN ($1, $2, $3) ORDER BY exercise <> $1, seq LIMIT 1), $1)", aliases[0], aliases[1], aliases[2]).Scan(&id)
	return id, err
}

// card returns an exercise's stored card, or a new one rebuilt from its passage.
func (s *Practice) card(ctx context.Context, id string) (c card, err error) {
	if id, err = s.cardID(ctx, id); err != nil {
		return c, err
	}
	stored, err := s.cards(ctx, "exercise = $1", id)
	if err != nil {
		return c, err
	}
	if len(stored) > 0 {
		return stored[0], nil
	}
	c.Item.Exercise.Passage, _ = exercise.PassageOf(id)
	p, err := s.place(ctx, &c)
	if err != nil {
		return c, err
	}
	if item, ok := exercise.Find(id, p); ok && c.Course != unplaced {
		c.Item, c.Topic = item, p.Topic
		return c, nil
	}
	return c, words.Errorf(ctx, kaopu.NotFound, "exercise.unknown")
}

func (s *Practice) save(ctx context.Context, tx kaopu.Tx, c card) error {
	all, err := s.courses.All(ctx)
	if err != nil {
		return err
	}
	for _, course := range all {
		if course.ID == c.Course {
			c.CourseTitle = course.Title
		}
	}
	body, err := json.Marshal(c)
	if err != nil {
		return err
	}
	suspended := 0
	if c.Suspended {
		suspended = 1
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_cards (tenant, owner, exercise, card, due, course, suspended, seq) VALUES ($tenant, $user, $1, $2, $3, $4, $5, `+store.NextSeq("study_cards")+`)
		ON CONFLICT (tenant, owner, exercise) DO UPDATE SET card = excluded.card, due = excluded.due, course = excluded.course, suspended = excluded.suspended`,
		c.Item.Exercise.ID, string(body), c.Due, c.Course, suspended)
	return err
}
