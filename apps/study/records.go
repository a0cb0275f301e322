package study

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// A ProgressRequest says how many days to look back. Zero means 14.
type ProgressRequest struct {
	Days int `json:"days,omitzero" minimum:"1" maximum:"366"`
}

// Progress is the caller's record of study.
type Progress struct {
	// Plans are the started ones, the current one first.
	Plans []PlanProgress `json:"plans"`
	// Answered and Right count every attempt so far.
	Answered int `json:"answered"`
	Right    int `json:"right"`
	Due      int `json:"due"`
	// Streak counts the days in a row with some study, up to today or yesterday.
	Streak int `json:"streak"`
	// Days has one entry for each recent day, ending with today.
	Days []DayProgress `json:"days"`
	// Topics has the weakest first.
	Topics []TopicProgress `json:"topics"`
}

// PlanProgress counts a plan's days.
type PlanProgress struct {
	ID     string `json:"id"`
	Goal   string `json:"goal"`
	Days   int    `json:"days"`
	Done   int    `json:"done"`
	Behind int    `json:"behind"`
}

// DayProgress is one date's study. Minutes are those planned for the days that
// were Finished on it.
type DayProgress struct {
	Date     string `json:"date"`
	Finished int    `json:"finished"`
	Minutes  int    `json:"minutes"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// TopicProgress counts the attempts on one topic.
type TopicProgress struct {
	Topic    string `json:"topic"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// Records counts the caller's study records.
type Records struct {
	Plans        int `json:"plans"`
	FinishedDays int `json:"finishedDays"`
	Attempts     int `json:"attempts"`
	Cards        int `json:"cards"`
}

func (s *Study) defineRecords() {
	s.StudyProgress = &kaopu.Tool[ProgressRequest, Progress]{
		Name:        "studyProgress",
		Description: "Report plans, answers and due reviews, by day and by topic.",
		Run: func(ctx context.Context, in ProgressRequest) (Progress, error) {
			return s.progress(ctx, cmp.Or(in.Days, 14))
		},
	}
	draft := func(ctx context.Context) (Records, error) {
		r, err := s.records(ctx)
		if err == nil && r == (Records{}) {
			err = refuse(ctx, kaopu.Invalid, "records.none")
		}
		return r, err
	}
	s.deleteStudyRecords = &kaopu.Action[struct{}, Records, Records]{
		Name:        "deleteStudyRecords",
		Description: "Draft the deletion of all the learner's plans, answers and reviews.",
		Draft: func(ctx context.Context, _ struct{}) (Records, error) {
			if err := askedFor(ctx, intent.Delete); err != nil {
				return Records{}, err
			}
			return draft(ctx)
		},
		Summary: func(ctx context.Context, r Records) string {
			return say(ctx, "records.delete", r.Plans, r.FinishedDays, r.Attempts, r.Cards)
		},
		Replaces: always[Records],
		Rejected: words()["nothingDeleted"],
		Verify: func(ctx context.Context, counted Records) error {
			r, err := s.records(ctx)
			if err == nil && r != counted {
				return refuse(ctx, kaopu.Stale, "records.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, _ Records) (Records, error) { return draft(ctx) },
		Commit: func(ctx context.Context, tx kaopu.Tx, r Records) (Records, error) {
			for _, table := range []string{"study_plans", "study_attempts", "study_cards"} {
				if _, err := tx.Exec(ctx, "DELETE FROM "+table+" WHERE"+mine); err != nil {
					return r, err
				}
			}
			return r, nil
		},
	}
}

func (s *Study) records(ctx context.Context) (Records, error) {
	plans, err := s.startedPlans(ctx)
	if err != nil {
		return Records{}, err
	}
	r := Records{Plans: len(plans)}
	for _, p := range plans {
		r.FinishedDays += p.status(ctx).Done
	}
	err = s.db.QueryRow(ctx, "SELECT (SELECT COUNT(*) FROM study_attempts WHERE"+mine+"), (SELECT COUNT(*) FROM study_cards WHERE"+mine+")").Scan(&r.Attempts, &r.Cards)
	return r, err
}

// tally counts attempts by one of their columns.
func (s *Study) tally(ctx context.Context, column string) ([]TopicProgress, error) {
	return kaopu.Select(ctx, s.db, func(rows *sql.Rows, t *TopicProgress) error { return rows.Scan(&t.Topic, &t.Answered, &t.Right) },
		"SELECT "+column+", COUNT(*), COUNT(CASE WHEN verdict = 'right' THEN 1 END) FROM study_attempts WHERE"+mine+"GROUP BY 1 ORDER BY 1")
}

func (s *Study) progress(ctx context.Context, days int) (Progress, error) {
	var progress Progress
	plans, err := s.startedPlans(ctx)
	if err != nil {
		return progress, err
	}
	daily, err := s.tally(ctx, "day")
	if err != nil {
		return progress, err
	}
	if progress.Topics, err = s.tally(ctx, "topic"); err != nil {
		return progress, err
	}
	slices.SortStableFunc(progress.Topics, func(a, b TopicProgress) int { return a.Right*b.Answered - b.Right*a.Answered })

	dates := map[string]DayProgress{}
	for _, t := range daily {
		dates[t.Topic] = DayProgress{Answered: t.Answered, Right: t.Right}
		progress.Answered, progress.Right = progress.Answered+t.Answered, progress.Right+t.Right
	}
	for _, p := range plans {
		status := p.status(ctx)
		progress.Plans = append(progress.Plans, PlanProgress{ID: p.ID, Goal: p.Goal, Days: len(p.Days), Done: status.Done, Behind: status.Behind})
		for _, day := range p.Days {
			d := dates[day.Done]
			d.Finished, d.Minutes = d.Finished+1, d.Minutes+day.Minutes
			dates[day.Done] = d
		}
	}
	now := today(ctx)
	for back := days - 1; back >= 0; back-- {
		d := dates[now.AddDays(-back).String()]
		d.Date = now.AddDays(-back).String()
		progress.Days = append(progress.Days, d)
	}
	for date := now; ; date = date.AddDays(-1) {
		if _, studied := dates[date.String()]; studied {
			progress.Streak++
		} else if date != now {
			break
		}
	}
	err = s.db.QueryRow(ctx, "SELECT COUNT(*) FROM study_cards WHERE"+mine+"AND due <> '' AND due <= $1", now.String()).Scan(&progress.Due)
	return progress, err
}

// text is plain enough for both the chat and a mail.
func (p Progress) text(ctx context.Context) string {
	if len(p.Plans)+p.Answered == 0 {
		return say(ctx, "progress.none")
	}
	var lines, weak []string
	for _, plan := range p.Plans {
		line := say(ctx, "progress.plan", plan.Goal, plan.Done, plan.Days)
		if plan.Behind > 0 {
			line += say(ctx, "progress.behind", plan.Behind)
		}
		lines = append(lines, line)
	}
	lines = append(lines, say(ctx, "progress.answers", p.Answered, p.Right), say(ctx, "progress.due", p.Due), say(ctx, "progress.streak", p.Streak))
	for _, t := range p.Topics {
		if t.Right*3 < t.Answered*2 && len(weak) < 3 {
			weak = append(weak, say(ctx, "progress.topic", t.Topic, t.Right, t.Answered))
		}
	}
	if len(weak) > 0 {
		lines = append(lines, say(ctx, "progress.weak", list(ctx, weak, len(weak))))
	}
	return say(ctx, "progress.heading", today(ctx)) + "\n" + bullets(lines)
}
