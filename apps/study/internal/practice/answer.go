package practice

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/civil"
)

// An Answer is a learner's answer to an exercise. An empty one gives up.
type Answer struct {
	// Exercise is its id, or its number in the thread's quiz.
	Exercise string `json:"exercise"`
	Answer   string `json:"answer"`
}

// An AnswerRequest hands in one answer, or several in Answers.
type AnswerRequest struct {
	Exercise string   `json:"exercise,omitempty"`
	Answer   string   `json:"answer,omitempty"`
	Answers  []Answer `json:"answers,omitempty"`
	// Version is the one of Exercise that the learner saw. Another is a Stale error.
	Version string `json:"version,omitempty" model:"-"`
}

// An Attempt is an answer before it is graded. It does not hold the key.
type Attempt struct {
	Exercise Exercise `json:"exercise"`
	Answer   string   `json:"answer"`
	// Version is the exercise's when the answer was given.
	Version string `json:"version,omitempty" model:"-"`
	// Judged is a model's verdict on an answer in the learner's own words.
	Judged exercise.Verdict `json:"judged,omitempty"`
}

// A Sheet is the attempts that are handed in together: the first, and any More.
type Sheet struct {
	Attempt `json:",inline"`
	More    []Attempt `json:"more,omitempty"`
	// Repeated has the numbers of the quiz's exercises that were answered before, and so are left out.
	Repeated []int `json:"repeated,omitempty"`
	// Language is the conversation's, in which the grades are reported wherever the sheet is confirmed.
	Language kaopu.Language `json:"language,omitempty"`
}

// All returns the attempts in order.
func (s Sheet) All() []Attempt { return append([]Attempt{s.Attempt}, s.More...) }

// Graded has the outcome of each attempt of a [Sheet].
type Graded struct {
	Outcome `json:",inline"`
	More    []Outcome `json:"more,omitempty"`
	// Language is the sheet's.
	Language kaopu.Language `json:"language,omitempty"`
}

// All returns the outcomes in order.
func (g Graded) All() []Outcome { return append([]Outcome{g.Outcome}, g.More...) }

const longestAnswer = 4000

// An unsure answer earns nothing until the learner has rated it.
var verdictRatings = map[exercise.Verdict]fsrs.Rating{exercise.Wrong: fsrs.Again, exercise.Unsure: fsrs.Again, exercise.Right: fsrs.Good}

func (s *Practice) declareAnswer() {
	s.AnswerExercise = &kaopu.Action[AnswerRequest, Sheet, Graded]{
		Name:        "answerExercise",
		Description: "Hand in the learner's answers, as typed, by quiz number. An empty answer gives up.",
		Draft:       s.draftSheet,
		Direct:      s.typedByLearner,
		Summary: func(ctx context.Context, sheet Sheet) string {
			var parts []string
			for _, a := range sheet.All() {
				answer := words.Say(ctx, "answer.summary", a.Answer)
				if a.Answer == "" {
					answer = words.Say(ctx, "answer.giveUp")
				}
				parts = append(parts, prose.Blockquote(a.Exercise.Text()), answer)
			}
			return prose.Paragraphs(parts...)
		},
		Replaces: func(newer, older Sheet) bool {
			return slices.ContainsFunc(newer.All(), func(a Attempt) bool { return has(older.All(), a.Exercise.ID) })
		},
		Commit: func(ctx context.Context, tx kaopu.Tx, sheet Sheet) (Graded, error) {
			var outcomes []Outcome
			for _, a := range sheet.All() {
				outcome, err := s.grade(ctx, tx, a)
				if err != nil {
					return Graded{}, err
				}
				outcomes = append(outcomes, outcome)
			}
			return Graded{Outcome: outcomes[0], More: outcomes[1:], Language: sheet.Language}, nil
		},
	}
}

func has(attempts []Attempt, id string) bool {
	return slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Exercise.ID == id })
}

func (s *Practice) draftSheet(ctx context.Context, in AnswerRequest) (sheet Sheet, err error) {
	given := in.Answers
	if in.Exercise != "" {
		given = append([]Answer{{Exercise: in.Exercise, Answer: in.Answer}}, given...)
	}
	if len(given) == 0 || len(given) > MostExercises {
		return sheet, words.Errorf(ctx, kaopu.Invalid, "answer.count", MostExercises)
	}
	quiz, err := s.Quiz(ctx)
	if err != nil {
		return sheet, err
	}
	var attempts []Attempt
	for _, answer := range given {
		id, n, err := quiz.resolve(ctx, answer.Exercise)
		if err != nil {
			return sheet, err
		}
		if quiz.Outcome(n) != nil {
			sheet.Repeated = append(sheet.Repeated, n)
			continue
		}
		if has(attempts, id) {
			return sheet, words.Errorf(ctx, kaopu.Invalid, "answer.twice", answer.Exercise)
		}
		var seen string
		if answer.Exercise == in.Exercise {
			seen = in.Version
		}
		attempt, err := s.attempt(ctx, id, answer.Answer, seen)
		if err != nil {
			return sheet, err
		}
		attempts = append(attempts, attempt)
	}
	if len(attempts) == 0 {
		return sheet, kaopu.Errorf(kaopu.Invalid, "%s", sheet.RepeatedText(prose.WithLanguage(ctx, quiz.Language)))
	}
	sheet.Attempt, sheet.More = attempts[0], attempts[1:]
	sheet.Language = cmp.Or(quiz.Language, kaopu.CallerOf(ctx).Language)
	return sheet, nil
}

// RepeatedText tells the learner which answers were left out.
func (s Sheet) RepeatedText(ctx context.Context) string {
	var parts []string
	for _, n := range s.Repeated {
		parts = append(parts, words.Say(ctx, "answer.repeat", n))
	}
	return prose.Paragraphs(parts...)
}

func (s *Practice) attempt(ctx context.Context, id, answer, seen string) (Attempt, error) {
	if utf8.RuneCountInString(answer) > longestAnswer {
		return Attempt{}, words.Errorf(ctx, kaopu.Invalid, "answer.long", longestAnswer)
	}
	c, err := s.card(ctx, id)
	if err != nil {
		return Attempt{}, err
	}
	version, err := s.version(ctx, id, seen)
	if err != nil {
		return Attempt{}, err
	}
	answer, c.Item.Exercise.ID = strings.TrimSpace(answer), id
	return Attempt{Exercise: c.Item.Exercise, Answer: answer, Version: version, Judged: s.judge(ctx, c, answer)}, nil
}

// grade records an attempt, and schedules the exercise's next review.
func (s *Practice) grade(ctx context.Context, tx kaopu.Tx, a Attempt) (Outcome, error) {
	if _, err := s.version(ctx, a.Exercise.ID, a.Version); err != nil {
		return Outcome{}, err
	}
	c, err := s.card(ctx, a.Exercise.ID)
	if err != nil {
		return Outcome{}, err
	}
	grade := exercise.Grade{Verdict: exercise.Wrong}
	if a.Answer != "" {
		grade = c.Item.Grade(a.Answer)
	}
	if a.Judged != "" {
		grade = exercise.Grade{Verdict: a.Judged}
	}
	made, err := s.attemptsMade(ctx)
	if err != nil {
		return Outcome{}, err
	}
	_, err = tx.Exec(ctx, `INSERT INTO study_attempts (tenant, owner, seq, exercise, topic, answer, verdict, day) VALUES ($tenant, $user, $1, $2, $3, $4, $5, $6)`,
		made+1, c.Item.Exercise.ID, c.Topic, a.Answer, string(grade.Verdict), dates.Today(ctx).String())
	if err != nil {
		return Outcome{}, err
	}
	c.Before = c.Memory
	c.review(verdictRatings[grade.Verdict], kaopu.CallerOf(ctx).Now())
	return c.outcome(grade, a.Answer, strconv.Itoa(made+1)).under(a.Exercise.ID), s.save(ctx, tx, c)
}

// review sets the card's memory, and its next review, from a rating of its latest attempt.
func (c *card) review(rating fsrs.Rating, at time.Time) {
	c.Memory = c.Before.Review(rating, at)
	c.Due = civil.DateOf(c.Memory.Due).String()
}
