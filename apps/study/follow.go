package study

import (
	"cmp"
	"context"

	"github.com/kaopu-go/kaopu"
)

// A PlanRef names a started plan. Without one it means the conversation's plan,
// or else the one last started or worked on.
type PlanRef struct {
	Plan string `json:"plan,omitempty"`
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
	// Language is that of the new plan, by default the caller's.
	Language kaopu.Language `json:"language,omitempty" enum:"zh,en"`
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
	s.CurrentPlan = &kaopu.Tool[PlanRef, PlanStatus]{
		Name:        "currentPlan",
		Description: "Show the learner the next unfinished day of their plan.",
		Brief:       shown[PlanStatus],
		Run: func(ctx context.Context, in PlanRef) (PlanStatus, error) {
			var status PlanStatus
			in = in.grounded(ctx)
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
		Claims:      []*kaopu.Claim{recorded},
		Draft:       s.draftTick,
		Summary: func(ctx context.Context, t Tick) string {
			if t.Done == "" {
				return say(ctx, "tick.undo", t.Day, t.Title)
			}
			return say(ctx, "tick.summary", t.Day, t.Title, t.Done)
		},
		Commit: s.commitTick,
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
		p, err = s.makePlan(inLanguage(ctx, cmp.Or(in.Language, kaopu.CallerOf(ctx).Language)), *in.Request)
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
