package practice

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

// A card is an exercise that is under review. It keeps the whole item, so it
// outlives changes to the course.
type card struct {
	Item  exercise.Item `json:"item"`
	Topic string        `json:"topic"`
	// Before is the memory before the latest attempt, so that it can be rated again.
	Before fsrs.Card `json:"before"`
	Memory fsrs.Card `json:"memory"`
	// Due is empty until the first attempt.
	Due string `json:"due"`
}

// A TodayRequest can narrow today's practice to one part.
type TodayRequest struct {
	Only string `json:"only,omitempty" enum:"reviews,exam"`
}

// The values of [TodayRequest.Only].
const (
	OnlyReviews = "reviews"
	OnlyExam    = "exam"
)

// Today is what there is to practise today.
type Today struct {
	// Day is the plan's next unfinished day, and Exercises are new ones on it.
	Day       *plans.Day `json:"day"`
	Exercises []Exercise `json:"exercises"`
	// Reviews are the longest overdue of the Due reviews.
	Reviews []Exercise `json:"reviews"`
	Due     int        `json:"due"`
	// Exam holds a mock exam's unanswered questions.
	Exam []Exercise `json:"exam"`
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
const isDue = "due <> '' AND due <= $1"

// Due counts the caller's reviews that are due.
func (s *Practice) Due(ctx context.Context) (n int, err error) {
	err = s.db.QueryRow(ctx, "SELECT COUNT(*) FROM study_cards WHERE"+store.Mine+"AND "+isDue, dates.Today(ctx).String()).Scan(&n)
	return n, err
}

func (s *Practice) today(ctx context.Context, in TodayRequest) (t Today, err error) {
	if t.Due, err = s.Due(ctx); err != nil {
		return t, err
	}
	if in.Only != OnlyExam {
		due, err := s.items(ctx, MostExercises, isDue, dates.Today(ctx).String())
		if err != nil {
			return t, err
		}
		t.Reviews = Questions(due)
	}
	if in.Only != OnlyReviews {
		unanswered, err := s.items(ctx, MostExercises, "due = ''")
		if err != nil {
			return t, err
		}
		t.Exam = Questions(unanswered)
	}
	if in.Only != "" {
		return t, nil
	}
	p, _, err := s.plans.Find(ctx, "")
	next := p.Status(ctx).Next
	if err != nil || next == 0 {
		return t, err
	}
	t.Day = &p.Days[next-1]
	set, err := s.generate(ctx, Request{Day: next})
	if kaopu.CodeOf(err) == kaopu.NotFound { // The plan's course was removed.
		return t, nil
	}
	t.Exercises = set.Exercises
	return t, err
}

func (s *Practice) exportAnki(ctx context.Context, _ struct{}) (prose.File, error) {
	items, err := s.items(ctx, math.MaxInt32, "due <> ''")
	if err != nil {
		return prose.File{}, err
	}
	if len(items) == 0 {
		return prose.File{}, words.Errorf(ctx, kaopu.Invalid, "anki.none")
	}
	var deck strings.Builder
	err = exercise.WriteAnki(&deck, items)
	return prose.File{Name: "kaopu-anki.txt", ContentType: "text/plain; charset=utf-8", Text: deck.String()}, err
}

// KeepExam stores the keys of a mock exam, which must not pass through its receipt.
func (s *Practice) KeepExam(ctx context.Context, name string, items []exercise.Item) error {
	return s.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, item := range items {
			known, err := s.cards(ctx, 1, "exercise = $1", item.Exercise.ID)
			if err == nil && len(known) == 0 {
				err = card{Item: item, Topic: name}.save(ctx, tx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// cards returns up to limit of the caller's cards that meet a condition, soonest due first.
func (s *Practice) cards(ctx context.Context, limit int, condition string, args ...any) ([]card, error) {
	return store.SelectJSON[card](ctx, s.db, "SELECT card FROM study_cards WHERE"+store.Mine+"AND "+condition+" ORDER BY due, seq LIMIT "+strconv.Itoa(limit), args...)
}

// items is cards for only their exercises and keys.
func (s *Practice) items(ctx context.Context, limit int, condition string, args ...any) ([]exercise.Item, error) {
	cards, err := s.cards(ctx, limit, condition, args...)
	items := make([]exercise.Item, len(cards))
	for i, c := range cards {
		items[i] = c.Item
	}
	return items, err
}

// card returns an exercise's stored card, or a new one rebuilt from its passage.
func (s *Practice) card(ctx context.Context, id string) (card, error) {
	stored, err := s.cards(ctx, 1, "exercise = $1", id)
	if err != nil {
		return card{}, err
	}
	if len(stored) > 0 {
		return stored[0], nil
	}
	if passage, ok := exercise.PassageOf(id); ok {
		p, err := s.courses.Library.Passage(ctx, passage)
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return card{}, err
		}
		if item, ok := exercise.Find(id, p.Passage); ok {
			return card{Item: item, Topic: p.Topic}, nil
		}
	}
	return card{}, words.Errorf(ctx, kaopu.NotFound, "exercise.unknown")
}

func (c card) save(ctx context.Context, tx kaopu.Tx) error {
	body, err := json.Marshal(c)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_cards (tenant, owner, exercise, card, due, seq) VALUES ($tenant, $user, $1, $2, $3, `+store.NextSeq("study_cards")+`)
		ON CONFLICT (tenant, owner, exercise) DO UPDATE SET card = excluded.card, due = excluded.due`, c.Item.Exercise.ID, string(body), c.Due)
	return err
}
