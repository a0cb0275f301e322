package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/civil"
)

// A PlanRef names a started plan. Without one it means the conversation's plan,
// or else the one last started or worked on.
type PlanRef struct {
	Plan string `json:"plan,omitempty" jsonschema:"omit for the current one"`
}

// A PlanStatus says where the learner stands in a plan.
type PlanStatus struct {
	// Plan is nil if there is none.
	Plan *Plan `json:"plan"`
	// Next is the first unfinished day, or zero when all are done.
	Next int `json:"next"`
	Done int `json:"done"`
	// Behind counts the unfinished days whose date has passed.
	Behind int `json:"behind"`
}

// A StartRequest starts a new plan made from Request, or makes an earlier Plan
// current again with its progress.
type StartRequest struct {
	Plan    string       `json:"plan,omitempty"`
	Request *PlanRequest `json:"request,omitzero"`
	From    string       `json:"from,omitempty" jsonschema:"the first day, YYYY-MM-DD; default today"`
}

// A DayRequest ticks off a day, by default the next unfinished one.
type DayRequest struct {
	Plan string `json:"plan,omitempty"`
	Day  int    `json:"day,omitzero" minimum:"1"`
	Undo bool   `json:"undo,omitzero" jsonschema:"mark the day as unfinished instead"`
}

// A Tick is a change to one day. An empty Done makes the day unfinished.
type Tick struct {
	Plan  string `json:"plan"`
	Day   int    `json:"day"`
	Title string `json:"title"`
	Done  string `json:"done"`
}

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

func (p Plan) status(ctx context.Context) PlanStatus {
	status, now := PlanStatus{Plan: &p}, today(ctx).String()
	for _, day := range p.Days {
		if day.Done != "" {
			status.Done++
			continue
		}
		status.Next = cmp.Or(status.Next, day.Day)
		if p.Started && day.Date < now {
			status.Behind++
		}
	}
	return status
}

// basis changes whenever a day is moved, replaced or ticked.
func (p Plan) basis() string {
	var days []byte
	for _, day := range p.Days {
		days = append(days, day.Date+"|"+day.Done+"|"+day.Title+"\n"...)
	}
	return digest(days)
}

func (s *Study) findPlan(ctx context.Context, id string) (Plan, bool, error) {
	own := threadPlan.Get(ctx)
	p, ok, err := s.startedPlan(ctx, cmp.Or(id, own.ID))
	if err == nil && !ok && own.ID != "" && cmp.Or(id, own.ID) == own.ID {
		return own, true, nil
	}
	return p, ok, err
}

func (s *Study) needPlan(ctx context.Context, id string) (Plan, error) {
	p, ok, err := s.findPlan(ctx, id)
	if err == nil && !ok {
		err = refuse(ctx, kaopu.NotFound, "plan.none")
	}
	return p, err
}

func (s *Study) needStarted(ctx context.Context, id string) (Plan, error) {
	p, err := s.needPlan(ctx, id)
	if err == nil && !p.Started {
		err = refuse(ctx, kaopu.Invalid, "plan.notStarted")
	}
	return p, err
}

func (s *Study) defineFollowing() {
	s.currentPlan = &kaopu.Tool[PlanRef, PlanStatus]{
		Name:        "currentPlan",
		Description: "Show the learner the next unfinished day of their plan.",
		Brief:       shown[PlanStatus],
		Run: func(ctx context.Context, in PlanRef) (PlanStatus, error) {
			var status PlanStatus
			p, ok, err := s.findPlan(ctx, in.Plan)
			if ok {
				status = p.status(ctx)
			} else if err == nil && in.Plan != "" {
				err = refuse(ctx, kaopu.NotFound, "plan.none")
			}
			return status, handOver(ctx, err)
		},
	}
	s.startPlan = &kaopu.Action[StartRequest, Plan, PlanStatus]{
		Name:        "startPlan",
		Description: "Start a plan, so that its days get dates and its progress is kept.",
		Draft:       s.draftStart,
		Summary: func(ctx context.Context, p Plan) string {
			return paragraphs(say(ctx, "start.summary", planHeading(ctx, p)), planSummary(ctx, p))
		},
		Replaces: always[Plan],
		Commit: func(ctx context.Context, tx kaopu.Tx, p Plan) (PlanStatus, error) {
			earlier, ok, err := s.startedPlan(ctx, p.ID)
			if err != nil {
				return PlanStatus{}, err
			}
			if ok {
				p = earlier
			}
			p.Started = true
			return p.status(ctx), putPlan(ctx, tx, p)
		},
	}
	s.finishDay = &kaopu.Action[DayRequest, Tick, PlanStatus]{
		Name:        "finishDay",
		Description: "Tick off a day of a started plan.",
		Draft:       s.draftTick,
		Summary: func(ctx context.Context, t Tick) string {
			if t.Done == "" {
				return say(ctx, "tick.undo", t.Day, t.Title)
			}
			return say(ctx, "tick.summary", t.Day, t.Title, t.Done)
		},
		Commit: s.commitTick,
	}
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

func (s *Study) draftStart(ctx context.Context, in StartRequest) (p Plan, err error) {
	from := today(ctx)
	if in.From != "" {
		if from, err = parseDate(ctx, in.From); err != nil {
			return p, err
		}
		if from.Before(today(ctx)) {
			return p, refuse(ctx, kaopu.Invalid, "start.past", from)
		}
	}
	if in.Request == nil {
		p, err = s.needPlan(ctx, in.Plan)
	} else {
		p, err = s.makePlan(ctx, *in.Request)
	}
	if err != nil {
		return p, err
	}
	if len(p.Days) == 0 {
		return p, refuse(ctx, kaopu.Invalid, "plan.nothing", p.Goal)
	}
	if earlier, ok, err := s.startedPlan(ctx, p.ID); ok || err != nil {
		return earlier, err
	}
	return s.refit(ctx, p, from, ReplanRequest{})
}

func (s *Study) draftTick(ctx context.Context, in DayRequest) (Tick, error) {
	p, err := s.needStarted(ctx, in.Plan)
	if err != nil {
		return Tick{}, err
	}
	day, err := p.day(ctx, in.Day)
	tick := Tick{Plan: p.ID, Day: day.Day, Title: day.Title}
	if !in.Undo {
		tick.Done = cmp.Or(day.Done, today(ctx).String())
	}
	return tick, err
}

// day returns day n, or the next unfinished one for zero.
func (p Plan) day(ctx context.Context, n int) (Day, error) {
	switch n = cmp.Or(n, p.status(ctx).Next); {
	case n == 0:
		return Day{}, refuse(ctx, kaopu.Invalid, "plan.finished", p.Goal)
	case n > len(p.Days):
		return Day{}, refuse(ctx, kaopu.Invalid, "plan.noDay", len(p.Days), n)
	}
	return p.Days[n-1], nil
}

func (s *Study) commitTick(ctx context.Context, tx kaopu.Tx, t Tick) (PlanStatus, error) {
	p, err := s.needStarted(ctx, t.Plan)
	if err != nil {
		return PlanStatus{}, err
	}
	if t.Day > len(p.Days) || p.Days[t.Day-1].Title != t.Title {
		return PlanStatus{}, refuse(ctx, kaopu.Stale, "plan.changed")
	}
	p.Days[t.Day-1].Done = t.Done
	return p.status(ctx), putPlan(ctx, tx, p)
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
	spans := sy.spans(unread)
	if len(spans) == 0 {
		return refuse(ctx, kaopu.Invalid, "plan.lessonsGone")
	}
	p.Longest = max(p.Longest, len(p.Days))
	p.Days, p.Minutes, p.Notes = done, shape.Minutes, slices.Clone(p.Notes[:min(1, len(p.Missing))])
	p.fill(ctx, spans, shape)
	return nil
}
