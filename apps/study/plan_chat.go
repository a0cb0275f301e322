package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/civil"
)

func planning(kind intent.Kind) bool { return kind == intent.Plan || kind == intent.Revise }

// amend makes the plan that was just shown anew, with a topic more or less.
func (s *Study) amend(ctx context.Context, a intent.Amendment) (string, error) {
	wanted.Set(ctx, want{Kind: intent.Revise})
	p := threadPlan.Get(ctx)
	topics := intent.Topics(p.Goal, today(ctx))
	kept := slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return intent.Fold(topic) == intent.Fold(a.Drop) })
	if a.Add != "" && len(topics) > 0 {
		kept = append(kept, a.Add)
	}
	if len(kept) == len(topics) || len(kept) == 0 {
		return ask(ctx, say(ctx, "plan.adjust")), nil
	}
	return s.remake(ctx, p, intent.Message{Subject: strings.Join(kept, say(ctx, "comma"))})
}

func (s *Study) revise(ctx context.Context, m intent.Message) (string, error) {
	p, err := s.needPlan(ctx, "")
	if err != nil {
		return "", err
	}
	if p.Started && m.Date.IsZero() {
		return propose(ctx, s.replan, ReplanRequest{Days: m.Days, Minutes: m.Minutes})
	}
	m.Subject = p.Goal
	return s.remake(ctx, p, m)
}

// remake plans for m, in the time of p where m names none.
func (s *Study) remake(ctx context.Context, p Plan, m intent.Message) (string, error) {
	m.Minutes = cmp.Or(m.Minutes, p.Minutes)
	if m.Date.IsZero() {
		m.Days = cmp.Or(m.Days, len(p.Days))
		m.Date, _ = civil.ParseDate(p.Exam) // A plan without an exam gives no date.
	}
	return s.plan(ctx, m)
}

func (s *Study) showPlan(ctx context.Context, n int) (string, error) {
	return run(ctx, s.CurrentPlan, PlanRef{}, func(ctx context.Context, status PlanStatus) (string, error) {
		switch {
		case status.Plan == nil:
			return "", refuse(ctx, kaopu.NotFound, "plan.none")
		case n == 0:
			return withPlanCard(ctx, s.planText(ctx, *status.Plan), *status.Plan, 0), nil
		}
		day, err := status.Plan.day(ctx, n)
		if err != nil {
			return "", err
		}
		return withPlanCard(ctx, s.dayText(ctx, day), *status.Plan, n), nil
	})
}

func (s *Study) presentNextDay(ctx context.Context, status PlanStatus) (string, error) {
	p := status.Plan
	if p == nil {
		return ask(ctx, say(ctx, "plan.none")), nil
	}
	if status.Next == 0 {
		return say(ctx, "plan.finished", p.Goal), nil
	}
	var behind string
	if status.Behind > 0 {
		behind = say(ctx, "plan.behind", status.Behind)
	}
	day := withPlanCard(ctx, paragraphs(s.dayText(ctx, p.Days[status.Next-1]), say(ctx, "day.next", status.Next)), *p, status.Next)
	return paragraphs(say(ctx, "plan.continue", p.Goal, status.Done, len(p.Days)), day, behind), nil
}

// tick carries out "I finished day 1". Saying so of a plan also starts it.
func (s *Study) tick(ctx context.Context, n int) (string, error) {
	p, err := s.needPlan(ctx, "")
	if err != nil {
		return "", err
	}
	// "今天学完了", said twice, must not tick off two days.
	if i := slices.IndexFunc(p.Days, func(day Day) bool { return day.Done == today(ctx).String() }); n == 0 && i >= 0 {
		return ask(ctx, say(ctx, "tick.again", i+1)), nil
	}
	day, err := p.day(ctx, n)
	if err != nil {
		return "", err
	}
	var started string
	if !p.Started {
		if _, err := s.startPlan.Submit(ctx, s.app, StartRequest{Plan: p.ID}); err != nil {
			return "", err
		}
		started = say(ctx, "tick.started")
	}
	status, err := s.finishDay.Submit(ctx, s.app, DayRequest{Plan: p.ID, Day: day.Day})
	if err != nil {
		return started, err
	}
	next, err := s.presentNextDay(ctx, status)
	return paragraphs(started+say(ctx, "tick.done", day.Day), next), err
}

func (s *Study) agenda(ctx context.Context) (string, error) {
	progress, err := s.StudyProgress.Call(ctx, ProgressRequest{Days: 1})
	if err != nil {
		return "", err
	}
	text, err := run(ctx, s.CurrentPlan, PlanRef{}, s.presentNextDay)
	if progress.Due > 0 {
		text = paragraphs(text, say(ctx, "review.due", progress.Due))
	}
	return text, err
}

// tomorrow shows the day after the one in hand.
func (s *Study) tomorrow(ctx context.Context) (string, error) {
	p, err := s.needPlan(ctx, "")
	if err != nil {
		return "", err
	}
	n, date := p.status(ctx).Next+1, today(ctx).AddDays(1).String()
	if i := slices.IndexFunc(p.Days, func(day Day) bool { return day.Date == date }); i >= 0 {
		n = i + 1
	} else if n == 1 || n > len(p.Days) {
		return say(ctx, "plan.noTomorrow"), nil
	}
	return s.showPlan(ctx, n)
}

// untick makes day n unfinished or, for zero, the last one that is finished.
func (s *Study) untick(ctx context.Context, n int) (string, error) {
	p, err := s.needStarted(ctx, "")
	if err != nil {
		return "", err
	}
	for _, day := range slices.Backward(p.Days) {
		if day.Done != "" {
			n = cmp.Or(n, day.Day)
		}
	}
	day, err := p.day(ctx, n)
	if err == nil && day.Done != "" {
		_, err = s.finishDay.Submit(ctx, s.app, DayRequest{Plan: p.ID, Day: day.Day, Undo: true})
	}
	if err != nil {
		return "", err
	}
	return say(ctx, "tick.undone", day.Day), nil
}
