package progress

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

// A Scope limits a deletion to one plan, or to the records of one course, which may have been removed.
type Scope struct {
	// Plan is a plan's id, or [CurrentPlan].
	Plan   string `json:"plan,omitempty" jsonschema:"id, or current"`
	Course string `json:"course,omitempty"`
}

// CurrentPlan names the plan in hand in a [Scope].
const CurrentPlan = "current"

// Records counts the caller's study records within a scope.
type Records struct {
	Scope `json:",inline"`
	// Name is the plan's goal, or the course's title.
	Name         string `json:"name,omitempty"`
	Plans        int    `json:"plans"`
	FinishedDays int    `json:"finishedDays"`
	Attempts     int    `json:"attempts"`
	Cards        int    `json:"cards"`
}

// A selection is the records that a deletion takes, with the ids of their plans and exercises.
type selection struct {
	Records
	plans, exercises []string
}

func (s *Progress) declareDeletion() {
	s.DeleteStudyRecords = &kaopu.Action[Scope, Records, Records]{
		Name:        "deleteStudyRecords",
		Description: "Delete one plan, one course's records, or else ALL records.",
		Draft:       s.draftDeletion,
		Summary: func(ctx context.Context, r Records) string {
			switch {
			case r.Plan != "":
				return words.Say(ctx, "records.plan", r.Name, r.FinishedDays)
			case r.Course != "":
				return words.Say(ctx, "records.course", r.Name) + " " + words.Say(ctx, "records.delete", r.Plans, r.FinishedDays, r.Attempts, r.Cards)
			}
			return words.Say(ctx, "records.delete", r.Plans, r.FinishedDays, r.Attempts, r.Cards)
		},
		Replaces: func(_, _ Records) bool { return true },
		Rejected: words.Text("records.kept"),
		Verify: func(ctx context.Context, counted Records) error {
			now, err := s.selection(ctx, counted)
			if err == nil && now.Records != counted {
				return words.Errorf(ctx, kaopu.Stale, "records.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, r Records) (Records, error) { return s.draftDeletion(ctx, r.Scope) },
		Commit:  s.commitDeletion,
	}
}

func (s *Progress) draftDeletion(ctx context.Context, in Scope) (r Records, err error) {
	switch {
	case in.Plan != "":
		if in.Plan == CurrentPlan {
			in.Plan = ""
		}
		p, err := s.plans.Need(ctx, in.Plan)
		if err != nil {
			return r, err
		}
		r.Plan, r.Name = p.ID, p.Goal
	case in.Course != "":
		shelf, _, err := s.practice.Shelf(ctx, in.Course)
		if err != nil {
			return r, err
		}
		r.Course, r.Name = shelf.Course, shelf.Title
	}
	chosen, err := s.selection(ctx, r)
	if err == nil && chosen.Plans+chosen.Cards+chosen.Attempts == 0 {
		err = words.Errorf(ctx, kaopu.Invalid, "records.none")
	}
	return chosen.Records, err
}

// selection counts anew what is within the scope of r.
func (s *Progress) selection(ctx context.Context, r Records) (selection, error) {
	chosen := selection{Records: Records{Scope: r.Scope, Name: r.Name}}
	started, err := s.plans.All(ctx)
	for _, p := range slices.DeleteFunc(started, func(p plans.Plan) bool {
		return r.Plan != "" && p.ID != r.Plan || r.Course != "" && p.Course != r.Course
	}) {
		chosen.plans, chosen.Plans, chosen.FinishedDays = append(chosen.plans, p.ID), chosen.Plans+1, chosen.FinishedDays+p.Status(ctx).Done
	}
	if err != nil || r.Plan != "" {
		return chosen, err
	}
	if r.Course == "" {
		err = s.db.QueryRow(ctx, "SELECT (SELECT COUNT(*) FROM study_attempts WHERE"+store.Mine+"), (SELECT COUNT(*) FROM study_cards WHERE"+store.Mine+")").Scan(&chosen.Attempts, &chosen.Cards)
		return chosen, err
	}
	if chosen.exercises, err = s.practice.Exercises(ctx, r.Course); err != nil {
		return chosen, err
	}
	slices.Sort(chosen.exercises)
	attempted, err := kaopu.Select(ctx, s.db, func(rows *sql.Rows, id *string) error { return rows.Scan(id) }, "SELECT exercise FROM study_attempts WHERE"+store.Mine)
	for _, id := range attempted {
		if _, within := slices.BinarySearch(chosen.exercises, id); within {
			chosen.Attempts++
		}
	}
	chosen.Cards = len(chosen.exercises)
	return chosen, err
}

func (s *Progress) commitDeletion(ctx context.Context, tx kaopu.Tx, r Records) (Records, error) {
	chosen, err := s.selection(ctx, r)
	remove := func(table, condition string, args ...any) {
		if err == nil {
			_, err = tx.Exec(ctx, "DELETE FROM "+table+" WHERE"+store.Mine+condition, args...)
		}
	}
	for _, id := range chosen.plans {
		remove("study_plans", "AND id = $1", id)
	}
	switch {
	case r.Course != "":
		for _, id := range chosen.exercises {
			remove("study_cards", "AND exercise = $1", id)
		}
		remove("study_attempts", "AND exercise NOT IN (SELECT exercise FROM study_cards WHERE"+store.Mine+")")
	case r.Plan == "":
		remove("study_attempts", "")
		remove("study_cards", "")
	}
	return r, err
}
