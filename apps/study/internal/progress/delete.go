package progress

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

// Records counts the caller's study records.
type Records struct {
	Plans        int `json:"plans"`
	FinishedDays int `json:"finishedDays"`
	Attempts     int `json:"attempts"`
	Cards        int `json:"cards"`
}

func (s *Progress) declareDeletion() {
	draft := func(ctx context.Context) (Records, error) {
		r, err := s.records(ctx)
		if err == nil && r == (Records{}) {
			err = words.Errorf(ctx, kaopu.Invalid, "records.none")
		}
		return r, err
	}
	s.DeleteStudyRecords = &kaopu.Action[struct{}, Records, Records]{
		Name:        "deleteStudyRecords",
		Description: "Delete all plans, answers and reviews.",
		Draft:       func(ctx context.Context, _ struct{}) (Records, error) { return draft(ctx) },
		Summary: func(ctx context.Context, r Records) string {
			return words.Say(ctx, "records.delete", r.Plans, r.FinishedDays, r.Attempts, r.Cards)
		},
		Replaces: func(_, _ Records) bool { return true },
		Rejected: words.Text("records.kept"),
		Verify: func(ctx context.Context, counted Records) error {
			r, err := s.records(ctx)
			if err == nil && r != counted {
				return words.Errorf(ctx, kaopu.Stale, "records.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, _ Records) (Records, error) { return draft(ctx) },
		Commit: func(ctx context.Context, tx kaopu.Tx, r Records) (Records, error) {
			for _, table := range []string{"study_plans", "study_attempts", "study_cards"} {
				if _, err := tx.Exec(ctx, "DELETE FROM "+table+" WHERE"+store.Mine); err != nil {
					return r, err
				}
			}
			return r, nil
		},
	}
}

func (s *Progress) records(ctx context.Context) (Records, error) {
	started, err := s.plans.All(ctx)
	if err != nil {
		return Records{}, err
	}
	r := Records{Plans: len(started)}
	for _, p := range started {
		r.FinishedDays += p.Status(ctx).Done
	}
	err = s.db.QueryRow(ctx, "SELECT (SELECT COUNT(*) FROM study_attempts WHERE"+store.Mine+"), (SELECT COUNT(*) FROM study_cards WHERE"+store.Mine+")").Scan(&r.Attempts, &r.Cards)
	return r, err
}
