// Package progress reports what a learner has done, and deletes their records.
package progress

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

//go:embed words.json
var wordsFile []byte

var words = kaopu.MustPhrases(wordsFile)

// Progress holds the tool that reports a learner's records, and the action that deletes them.
type Progress struct {
	StudyProgress      *kaopu.Tool[Request, Report]
	DeleteStudyRecords *kaopu.Action[struct{}, Records, Records]

	plans    *plans.Plans
	practice *practice.Practice
	db       kaopu.DB
}

// New declares the tool and the action.
func New(db kaopu.DB, p *plans.Plans, exercises *practice.Practice) *Progress {
	s := &Progress{plans: p, practice: exercises, db: db}
	s.StudyProgress = &kaopu.Tool[Request, Report]{
		Name:        "studyProgress",
		Description: "Report plans, answers, streak and weak topics.",
		Run:         func(ctx context.Context, in Request) (Report, error) { return s.Report(ctx, cmp.Or(in.Days, 14)) },
	}
	s.declareDeletion()
	return s
}

// A Request says how many days to look back. Zero means 14.
type Request struct {
	Days int `json:"days,omitzero" minimum:"1" maximum:"366"`
}

// A Report is the caller's record of study.
type Report struct {
	// Plans are the started ones, the current one first.
	Plans []Plan `json:"plans"`
	// Answered and Right count every attempt so far.
	Answered int `json:"answered"`
	Right    int `json:"right"`
	Due      int `json:"due"`
	// Streak counts the days in a row with some study, up to today or yesterday.
	Streak int `json:"streak"`
	// Days has one entry for each recent day, ending with today.
	Days []Day `json:"days"`
	// Topics has the weakest first.
	Topics []Topic `json:"topics"`
}

// A Plan counts a plan's days.
type Plan struct {
	ID     string `json:"id"`
	Goal   string `json:"goal"`
	Days   int    `json:"days"`
	Done   int    `json:"done"`
	Behind int    `json:"behind"`
}

// A Day is one date's study. Minutes are those planned for the days that
// were Finished on it.
type Day struct {
	Date     string `json:"date"`
	Finished int    `json:"finished"`
	Minutes  int    `json:"minutes"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// A Topic counts the attempts on one topic.
type Topic struct {
	Topic    string `json:"topic"`
	Answered int    `json:"answered"`
	Right    int    `json:"right"`
}

// tally counts attempts by one of their columns.
func (s *Progress) tally(ctx context.Context, column string) ([]Topic, error) {
	return kaopu.Select(ctx, s.db, func(rows *sql.Rows, t *Topic) error { return rows.Scan(&t.Topic, &t.Answered, &t.Right) },
		"SELECT "+column+", COUNT(*), COUNT(CASE WHEN verdict = 'right' THEN 1 END) FROM study_attempts WHERE"+store.Mine+"GROUP BY 1 ORDER BY 1")
}

// Report returns the caller's record, with an entry for each of the last few days.
func (s *Progress) Report(ctx context.Context, days int) (Report, error) {
	var report Report
	started, err := s.plans.All(ctx)
	if err != nil {
		return report, err
	}
	daily, err := s.tally(ctx, "day")
	if err != nil {
		return report, err
	}
	if report.Topics, err = s.tally(ctx, "topic"); err != nil {
		return report, err
	}
	slices.SortStableFunc(report.Topics, func(a, b Topic) int { return a.Right*b.Answered - b.Right*a.Answered })

	byDate := map[string]Day{}
	for _, t := range daily {
		byDate[t.Topic] = Day{Answered: t.Answered, Right: t.Right}
		report.Answered, report.Right = report.Answered+t.Answered, report.Right+t.Right
	}
	for _, p := range started {
		status := p.Status(ctx)
		report.Plans = append(report.Plans, Plan{ID: p.ID, Goal: p.Goal, Days: len(p.Days), Done: status.Done, Behind: status.Behind})
		for _, day := range p.Days {
			d := byDate[day.Done]
			d.Finished, d.Minutes = d.Finished+1, d.Minutes+day.Minutes
			byDate[day.Done] = d
		}
	}
	now := dates.Today(ctx)
	for back := days - 1; back >= 0; back-- {
		d := byDate[now.AddDays(-back).String()]
		d.Date = now.AddDays(-back).String()
		report.Days = append(report.Days, d)
	}
	for date := now; ; date = date.AddDays(-1) {
		if _, studied := byDate[date.String()]; studied {
			report.Streak++
		} else if date != now {
			break
		}
	}
	report.Due, err = s.practice.Due(ctx)
	return report, err
}

// Text words the report, and is plain enough for both the chat and a mail.
func (p Report) Text(ctx context.Context) string {
	if len(p.Plans)+p.Answered == 0 {
		return words.Say(ctx, "progress.none")
	}
	var lines, weak []string
	for _, plan := range p.Plans {
		line := words.Say(ctx, "progress.plan", plan.Goal, plan.Done, plan.Days)
		if plan.Behind > 0 {
			line += words.Say(ctx, "progress.behind", plan.Behind)
		}
		lines = append(lines, line)
	}
	lines = append(lines, words.Say(ctx, "progress.answers", p.Answered, p.Right), words.Say(ctx, "progress.due", p.Due), words.Say(ctx, "progress.streak", p.Streak))
	for _, t := range p.Weakest() {
		weak = append(weak, words.Say(ctx, "progress.topic", t.Topic, t.Right, t.Answered))
	}
	if len(weak) > 0 {
		lines = append(lines, words.Say(ctx, "progress.weak", prose.Join(ctx, weak)))
	}
	return words.Say(ctx, "progress.heading", dates.Today(ctx)) + "\n" + prose.Bullets(lines)
}

// Weakest returns up to three topics on which less than two thirds of the answers were right.
func (p Report) Weakest() (weak []Topic) {
	for _, t := range p.Topics {
		if t.Right*3 < t.Answered*2 && len(weak) < 3 {
			weak = append(weak, t)
		}
	}
	return weak
}
