package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/civil"
)

// A ReplanRequest moves the unfinished days on to today. With Days or Minutes,
// or to end before an exam, their lessons are divided anew.
type ReplanRequest struct {
	Plan    string `json:"plan,omitempty"`
	Days    int    `json:"days,omitzero" minimum:"1" jsonschema:"how many days are left"`
	Minutes int    `json:"minutes,omitzero"`
}

// A Revision is a plan as it will be, and the request and progress it rests on.
type Revision struct {
	Plan    Plan          `json:"plan"`
	Request ReplanRequest `json:"request"`
	Basis   string        `json:"basis"`
}

// basis changes whenever a day is moved, replaced or ticked.
func (p Plan) basis() string {
	var days []byte
	for _, day := range p.Days {
		days = append(days, day.Date+"|"+day.Done+"|"+day.Title+"\n"...)
	}
	return digest(days)
}

func (s *Study) defineReplan() {
	s.replan = &kaopu.Action[ReplanRequest, Revision, PlanStatus]{
		Name:        "replan",
		Description: "Move a plan's unfinished days on to today, or divide them anew.",
		Draft:       s.draftRevision,
		Summary: func(ctx context.Context, r Revision) string {
			return paragraphs(say(ctx, "replan.summary", r.Plan.Goal), planSummary(ctx, r.Plan))
		},
		Replaces: func(newer, older Revision) bool { return newer.Plan.ID == older.Plan.ID },
		Verify: func(ctx context.Context, r Revision) error {
			p, err := s.needStarted(ctx, r.Plan.ID)
			if err == nil && p.basis() != r.Basis {
				return refuse(ctx, kaopu.Stale, "plan.changed")
			}
			return err
		},
		Redraft: func(ctx context.Context, r Revision) (Revision, error) { return s.draftRevision(ctx, r.Request) },
		Commit: func(ctx context.Context, tx kaopu.Tx, r Revision) (PlanStatus, error) {
			return r.Plan.status(ctx), putPlan(ctx, tx, r.Plan)
		},
	}
}

func (s *Study) draftRevision(ctx context.Context, in ReplanRequest) (Revision, error) {
	p, err := s.needStarted(ctx, in.Plan)
	if err != nil {
		return Revision{}, err
	}
	if _, err := p.day(ctx, 0); err != nil {
		return Revision{}, err
	}
	from := today(ctx)
	if slices.ContainsFunc(p.Days, func(day Day) bool { return day.Done == from.String() }) && from.AddDays(1).String() != p.Exam {
		from = from.AddDays(1)
	}
	in.Plan = p.ID
	revised, err := s.refit(ctx, p, from, in)
	return Revision{Plan: revised, Request: in, Basis: p.basis()}, err
}

// refit dates the unfinished days from a given day. If their number or length
// must change, they are made anew and numbered after the finished ones.
func (s *Study) refit(ctx context.Context, p Plan, from civil.Date, in ReplanRequest) (Plan, error) {
	p.Days = slices.Clone(p.Days)
	open := len(p.Days) - p.status(ctx).Done
	shape := plan.Shape{Days: cmp.Or(in.Days, open), Minutes: cmp.Or(in.Minutes, p.Minutes), Exam: p.Exam != ""}
	if exam, err := civil.ParseDate(p.Exam); err == nil {
		if !from.Before(exam) {
			return p, refuse(ctx, kaopu.Invalid, "goal.examPast", exam)
		}
		shape.Days = min(shape.Days, exam.Sub(from))
	}
	if err := checkShape(ctx, shape); err != nil {
		return p, err
	}
	if shape.Days != open || shape.Minutes != p.Minutes {
		if err := s.redivide(inLanguage(ctx, p.Language), &p, shape); err != nil {
			return p, err
		}
	}
	p.date(from)
	return p, nil
}

func (s *Study) redivide(ctx context.Context, p *Plan, shape plan.Shape) error {
	sy, err := s.syllabus(ctx, p.Course)
	if err != nil {
		return err
	}
	var done []Day
	var unread, unreviewed []Material
	for _, day := range p.Days {
		switch {
		case day.Done != "":
			day.Day = len(done) + 1
			done = append(done, day)
		case day.Review:
			unreviewed = append(unreviewed, day.Materials...)
		default:
			unread = append(unread, day.Materials...)
		}
	}
	if len(unread) == 0 {
		unread = unreviewed
	}
	p.Longest = max(p.Longest, len(p.Days))
	p.Days, p.Minutes, p.Notes = done, shape.Minutes, slices.Clone(p.Notes[:min(1, len(p.Missing))])
	if err := p.fill(ctx, sy, unread, shape); err != nil || len(p.Days) > len(done) {
		return err
	}
	return refuse(ctx, kaopu.Invalid, "plan.lessonsGone")
}
