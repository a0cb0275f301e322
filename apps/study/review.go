package study

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
	"github.com/kaopu-go/kaopu/civil"
)

// An Answer is a learner's answer to an exercise. An empty one gives up.
type Answer struct {
	Exercise string `json:"exercise" jsonschema:"the exercise's id"`
	Answer   string `json:"answer"`
}

// An Attempt is an answer before it is graded. It does not hold the key.
type Attempt struct {
	Exercise Exercise `json:"exercise"`
	Answer   string   `json:"answer"`
}

// An Outcome is a graded attempt.
type Outcome struct {
	Exercise Exercise `json:"exercise"`
	// Verdict is right, wrong, or unsure when the learner must compare and rate.
	Verdict exercise.Verdict `json:"verdict"`
	// Given is the learner's answer. It is empty if they gave up, and after a rating.
	Given string `json:"given,omitempty"`
	// Answer is the right answer, and Quote the words of the passage that back it.
	Answer string `json:"answer"`
	Quote  string `json:"quote"`
	// Missing lists the key terms that a short answer left out.
	Missing []string `json:"missing,omitempty"`
	// Due is the date of the next review.
	Due string `json:"due"`
}

// A Rating replaces the one that grading gave to an exercise's latest attempt.
type Rating struct {
	Exercise string `json:"exercise"`
	Rating   string `json:"rating" enum:"again,hard,good,easy"`
}

// Practice is what there is to do today.
type Practice struct {
	// Day is the plan's next unfinished day, and Exercises are new ones on it.
	Day       *Day       `json:"day"`
	Exercises []Exercise `json:"exercises"`
	// Reviews are the longest overdue of the Due reviews.
	Reviews []Exercise `json:"reviews"`
	Due     int        `json:"due"`
	// Exam holds a mock exam's unanswered questions.
	Exam []Exercise `json:"exam"`
}

// A card is an exercise that is under review. It keeps the whole item, so it
// outlives changes to the course.
type card struct {
	Item  exercise.Item `json:"item"`
	Topic string        `json:"topic"`
	// Before is the memory before the latest attempt, so that it can be rated again.
	Before fsrs.Card `json:"before"`
	Memory fsrs.Card `json:"memory"`
	Due    string    `json:"due"`
}

const longestAnswer = 4000

var (
	ratings        = []string{fsrs.Again: "again", fsrs.Hard: "hard", fsrs.Good: "good", fsrs.Easy: "easy"}
	verdictRatings = map[exercise.Verdict]fsrs.Rating{exercise.Wrong: fsrs.Again, exercise.Unsure: fsrs.Hard, exercise.Right: fsrs.Good}
)

func (s *Study) defineReviews() {
	s.PracticeToday = &kaopu.Tool[struct{}, Practice]{
		Name:        "practiceToday",
		Description: "List today's new exercises and the reviews that are due.",
		Run:         func(ctx context.Context, _ struct{}) (Practice, error) { return s.practice(ctx) },
	}
	s.answerExercise = &kaopu.Action[Answer, Attempt, Outcome]{
		Name:        "answerExercise",
		Description: "Hand in an answer. The receipt has the verdict and the right answer.",
		Draft: func(ctx context.Context, in Answer) (Attempt, error) {
			if len([]rune(in.Answer)) > longestAnswer {
				return Attempt{}, refuse(ctx, kaopu.Invalid, "answer.long", longestAnswer)
			}
			c, err := s.card(ctx, in.Exercise)
			return Attempt{Exercise: c.Item.Exercise, Answer: strings.TrimSpace(in.Answer)}, err
		},
		Summary: func(ctx context.Context, a Attempt) string {
			if a.Answer == "" {
				return paragraphs(blockquote(a.Exercise.Text()), say(ctx, "answer.giveUp"))
			}
			return paragraphs(blockquote(a.Exercise.Text()), say(ctx, "answer.summary", a.Answer))
		},
		Replaces: func(newer, older Attempt) bool { return newer.Exercise.ID == older.Exercise.ID },
		Commit:   s.commitAttempt,
	}
	s.rateReview = &kaopu.Action[Rating, Rating, Outcome]{
		Name:        "rateReview",
		Description: "Say how well an answered exercise was recalled, which sets its next review.",
		Draft: func(ctx context.Context, in Rating) (Rating, error) {
			_, err := s.attemptedCard(ctx, in.Exercise)
			return in, err
		},
		Summary: func(ctx context.Context, r Rating) string {
			return say(ctx, "rate.summary", say(ctx, "rating."+r.Rating))
		},
		Replaces: func(newer, older Rating) bool { return newer.Exercise == older.Exercise },
		Commit:   s.commitRating,
	}
}

func (s *Study) practice(ctx context.Context) (Practice, error) {
	var practice Practice
	due, err := s.cards(ctx, "due <= $1", today(ctx).String())
	if err != nil {
		return practice, err
	}
	for _, c := range due {
		if c.Due == "" {
			practice.Exam = append(practice.Exam, c.Item.Exercise)
		} else if practice.Due++; practice.Due <= mostExercises {
			practice.Reviews = append(practice.Reviews, c.Item.Exercise)
		}
	}
	p, _, err := s.findPlan(ctx, "")
	next := p.status(ctx).Next
	if err != nil || next == 0 {
		return practice, err
	}
	practice.Day = &p.Days[next-1]
	set, err := s.makeExercises(ctx, ExerciseRequest{Day: next})
	if kaopu.CodeOf(err) == kaopu.NotFound { // The plan's course was removed.
		return practice, nil
	}
	practice.Exercises = set.Exercises
	return practice, err
}

// card returns an exercise's stored card, or a new one rebuilt from its passage.
func (s *Study) card(ctx context.Context, id string) (card, error) {
	stored, err := s.cards(ctx, "exercise = $1", id)
	if err != nil {
		return card{}, err
	}
	if len(stored) > 0 {
		return stored[0], nil
	}
	if passage, ok := exercise.PassageOf(id); ok {
		p, err := s.library.Passage(ctx, passage)
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return card{}, err
		}
		if item, ok := exercise.Find(id, p.Passage); ok {
			return card{Item: item, Topic: p.Topic}, nil
		}
	}
	return card{}, refuse(ctx, kaopu.NotFound, "exercise.unknown")
}

func (s *Study) attemptedCard(ctx context.Context, id string) (card, error) {
	c, err := s.card(ctx, id)
	if err == nil && c.Due == "" {
		err = refuse(ctx, kaopu.Invalid, "rate.first")
	}
	return c, err
}

func (s *Study) commitAttempt(ctx context.Context, tx kaopu.Tx, a Attempt) (Outcome, error) {
	c, err := s.card(ctx, a.Exercise.ID)
	if err != nil {
		return Outcome{}, err
	}
	grade := exercise.Grade{Verdict: exercise.Wrong}
	if a.Answer != "" {
		grade = c.Item.Grade(a.Answer)
	}
	c.Before, c.Memory = c.Memory, c.Memory.Review(verdictRatings[grade.Verdict], kaopu.CallerOf(ctx).Now())
	_, err = tx.Exec(ctx, `INSERT INTO study_attempts (tenant, owner, seq, exercise, topic, answer, verdict, day)
		VALUES ($tenant, $user, `+nextSeq("study_attempts")+`, $1, $2, $3, $4, $5)`,
		a.Exercise.ID, c.Topic, a.Answer, string(grade.Verdict), today(ctx).String())
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := c.schedule(ctx, tx, grade)
	outcome.Given = a.Answer
	return outcome, err
}

func (s *Study) commitRating(ctx context.Context, tx kaopu.Tx, r Rating) (Outcome, error) {
	c, err := s.attemptedCard(ctx, r.Exercise)
	if err != nil {
		return Outcome{}, err
	}
	rating, grade := fsrs.Rating(slices.Index(ratings, r.Rating)), exercise.Grade{Verdict: exercise.Right}
	if rating == fsrs.Again {
		grade.Verdict = exercise.Wrong
	}
	c.Memory = c.Before.Review(rating, c.Memory.Reviewed.In(kaopu.CallerOf(ctx).Now().Location()))
	_, err = tx.Exec(ctx, "UPDATE study_attempts SET verdict = $1 WHERE"+mine+
		"AND seq = (SELECT MAX(seq) FROM study_attempts WHERE"+mine+"AND exercise = $2)", string(grade.Verdict), r.Exercise)
	if err != nil {
		return Outcome{}, err
	}
	return c.schedule(ctx, tx, grade)
}

func (c card) schedule(ctx context.Context, tx kaopu.Tx, grade exercise.Grade) (Outcome, error) {
	c.Due = civil.DateOf(c.Memory.Due).String()
	return c.outcome(grade), putCard(ctx, tx, c)
}

func (c card) outcome(grade exercise.Grade) Outcome {
	return Outcome{Exercise: c.Item.Exercise, Verdict: grade.Verdict, Answer: c.Item.Key.Answer, Quote: c.Item.Key.Quote, Missing: grade.Missing, Due: c.Due}
}
