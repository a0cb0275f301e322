package study

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
)

// An OutcomesRequest asks how the caller did at some exercises.
type OutcomesRequest struct {
	Exercises []string `json:"exercises" jsonschema:"their ids"`
	After     int      `json:"after,omitzero" jsonschema:"leave out this many of the learner's earliest attempts"`
}

// An OutcomeList has the latest attempt at each exercise that has one, oldest first.
type OutcomeList struct {
	Outcomes []Outcome `json:"outcomes"`
}

func (s *Study) defineOutcomes() {
	s.ListOutcomes = &kaopu.Tool[OutcomesRequest, OutcomeList]{
		Name:        "listOutcomes",
		Description: "Show how exercises that were already answered were graded.",
		Run:         s.outcomes,
	}
}

func (s *Study) outcomes(ctx context.Context, in OutcomesRequest) (OutcomeList, error) {
	if len(in.Exercises) > mostExercises {
		return OutcomeList{}, refuse(ctx, kaopu.Invalid, "exercise.count", mostExercises)
	}
	marks, args := []string{"''"}, []any{in.After}
	for _, id := range in.Exercises {
		args = append(args, id)
		marks = append(marks, fmt.Sprint("$", len(args)))
	}
	all, err := kaopu.Select(ctx, s.db, scanOutcome, `SELECT c.card, a.answer, a.verdict FROM study_attempts a
		JOIN study_cards c ON c.tenant = a.tenant AND c.owner = a.owner AND c.exercise = a.exercise
		WHERE a.tenant = $tenant AND a.owner = $user AND a.seq > $1 AND a.exercise IN (`+strings.Join(marks, ", ")+`) ORDER BY a.seq`, args...)
	var l OutcomeList
	for _, o := range all {
		l.Outcomes = append(slices.DeleteFunc(l.Outcomes, func(earlier Outcome) bool { return earlier.Exercise.ID == o.Exercise.ID }), o)
	}
	return l, err
}

func scanOutcome(rows *sql.Rows, o *Outcome) error {
	var body []byte
	var c card
	var given, verdict string
	if err := rows.Scan(&body, &given, &verdict); err != nil {
		return err
	}
	err := json.Unmarshal(body, &c)
	*o = c.outcome(exercise.Grade{Verdict: exercise.Verdict(verdict)})
	o.Given = given
	return err
}

// lastAttempt returns the number of the caller's latest attempt.
func (s *Study) lastAttempt(ctx context.Context) (seq int, err error) {
	err = s.db.QueryRow(ctx, "SELECT "+nextSeq("study_attempts")+" - 1").Scan(&seq)
	return seq, err
}
