package practice

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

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
	// Version is the exercise's version since this attempt, and CardVersion is for a [CardRequest].
	Version     string `json:"version"`
	CardVersion string `json:"cardVersion"`
}

// Unattempted is the version of an exercise that the caller has never answered. After
// that, its version is the number of their latest attempt at it.
const Unattempted = "0"

// An OutcomesRequest asks how the caller did at some exercises.
type OutcomesRequest struct {
	Exercises []string `json:"exercises" jsonschema:"their ids"`
	After     int      `json:"after,omitzero" jsonschema:"leave out this many of the learner's earliest attempts"`
}

// An OutcomeList has the latest attempt at each exercise that has one, oldest first.
type OutcomeList struct {
	Outcomes []Outcome `json:"outcomes"`
	// Versions has the version of each exercise that was asked about, by its id.
	Versions map[string]string `json:"versions"`
}

func (s *Practice) outcomes(ctx context.Context, in OutcomesRequest) (OutcomeList, error) {
	if len(in.Exercises) > MostExercises {
		return OutcomeList{}, words.Errorf(ctx, kaopu.Invalid, "exercise.count", MostExercises)
	}
	// Deleting a learner's records starts the count of their attempts again.
	if made, err := s.attemptsMade(ctx); err != nil {
		return OutcomeList{}, err
	} else if made < in.After {
		in.After = 0
	}
	l, marks, args := OutcomeList{Versions: map[string]string{}}, []string{"''"}, []any{}
	asked := map[string][]string{}
	for _, id := range in.Exercises {
		kept, err := s.cardID(ctx, id)
		if err != nil {
			return OutcomeList{}, err
		}
		if !slices.Contains(asked[kept], id) {
			asked[kept] = append(asked[kept], id)
		}
		args, l.Versions[id] = append(args, kept), Unattempted
		marks = append(marks, fmt.Sprint("$", len(args)))
	}
	latest, err := kaopu.Select(ctx, s.db, scanAttempt, `SELECT c.card, a.answer, a.verdict, a.seq FROM study_attempts a
		JOIN study_cards c ON c.tenant = a.tenant AND c.owner = a.owner AND c.exercise = a.exercise
		WHERE a.tenant = $tenant AND a.owner = $user AND a.seq IN
			(SELECT MAX(seq) FROM study_attempts WHERE`+store.Mine+`AND exercise IN (`+strings.Join(marks, ", ")+`) GROUP BY exercise)
		ORDER BY a.seq`, args...)
	for _, a := range latest {
		for _, id := range asked[a.Exercise.ID] {
			if l.Versions[id] = a.Version; a.seq > in.After {
				l.Outcomes = append(l.Outcomes, a.under(id))
			}
		}
	}
	return l, err
}

type storedAttempt struct {
	Outcome
	seq int
}

func scanAttempt(rows *sql.Rows, a *storedAttempt) error {
	var body []byte
	var c card
	var given, verdict string
	if err := rows.Scan(&body, &given, &verdict, &a.seq); err != nil {
		return err
	}
	err := json.Unmarshal(body, &c)
	a.Outcome = c.outcome(exercise.Grade{Verdict: exercise.Verdict(verdict)}, given, strconv.Itoa(a.seq))
	return err
}

func (c card) outcome(grade exercise.Grade, given, version string) Outcome {
	c.Item.Exercise.Lesson = c.Item.Lesson
	return Outcome{
		Exercise: c.Item.Exercise, Verdict: grade.Verdict, Given: given, Answer: c.Item.Key.Answer, Quote: c.Item.Key.Quote,
		Missing: grade.Missing, Due: c.Due, Version: version, CardVersion: c.view().Version,
	}
}

// under returns the outcome with the id that its exercise was asked under, which may not be its card's.
func (o Outcome) under(id string) Outcome {
	o.Exercise.ID = id
	return o
}

// attemptsMade returns the number of the caller's latest attempt.
func (s *Practice) attemptsMade(ctx context.Context) (seq int, err error) {
	err = s.db.QueryRow(ctx, "SELECT "+store.NextSeq("study_attempts")+" - 1").Scan(&seq)
	return seq, err
}

// version returns an exercise's version. It is a Stale error if the learner saw another.
func (s *Practice) version(ctx context.Context, id, seen string) (string, error) {
	id, err := s.cardID(ctx, id)
	if err != nil {
		return "", err
	}
	var seq int
	err = s.db.QueryRow(ctx, "SELECT COALESCE(MAX(seq), 0) FROM study_attempts WHERE"+store.Mine+"AND exercise = $1", id).Scan(&seq)
	if err == nil && seen != "" && seen != strconv.Itoa(seq) {
		err = words.Errorf(ctx, kaopu.Stale, "exercise.changed")
	}
	return strconv.Itoa(seq), err
}
