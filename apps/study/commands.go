package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/civil"
)

// handle returns code's answer to a message, or "" to let the model go on.
func (s *Study) handle(ctx context.Context, m intent.Message, before intent.Kind) (string, error) {
	switch m.Kind {
	case intent.Question:
		return s.question(ctx, m)
	case intent.More, intent.Example:
		return s.followUp(ctx, m.Kind)
	case intent.GoOn:
		return s.goOn(ctx, before)
	case intent.Unclear:
		return ask(ctx, paragraphs(say(ctx, "unclear"), say(ctx, "help"))), nil
	case intent.Greeting, intent.Thanks:
		kaopu.TurnOf(ctx).Note("This is small talk. Reply in a sentence, and offer to explain the course, set exercises or make a plan.")
	case intent.Remember, intent.Forget, intent.Preferences:
		kaopu.TurnOf(ctx).Note("This is about the learner's preferences. Use the preference tools.")
	case intent.Confirm, intent.Cancel:
		return decision(ctx, m.Kind)

	case intent.Plan:
		return s.plan(ctx, m)
	case intent.Revise:
		return s.revise(ctx, m)
	case intent.Continue:
		return run(ctx, s.CurrentPlan, PlanRef{}, s.presentNextDay)
	case intent.ShowDay, intent.ShowPlan:
		return s.showPlan(ctx, m.Day)
	case intent.Start:
		if m.BadDate {
			return "", refuse(ctx, kaopu.Invalid, "date.none")
		}
		return propose(ctx, s.startPlan, StartRequest{From: m.Date.String()})
	case intent.Done:
		return s.tick(ctx, m.Day)
	case intent.Replan:
		return propose(ctx, s.replan, ReplanRequest{Days: m.Days, Minutes: m.Minutes})
	case intent.Today:
		return s.agenda(ctx)
	case intent.Progress:
		return run(ctx, s.StudyProgress, ProgressRequest{}, func(ctx context.Context, p Progress) (string, error) {
			text := p.text(ctx)
			kaopu.TurnOf(ctx).Card("progress", ProgressCard{Progress: p, Echo: echo(text)})
			return text, nil
		})

	case intent.Exercise:
		return s.exercises(ctx, m, before)
	case intent.Review:
		return run(ctx, s.PracticeToday, struct{}{}, s.presentReviews)
	case intent.Rate:
		return s.rate(ctx, m.Rating)

	case intent.Courses:
		return run(ctx, s.ListCourses, struct{}{}, func(ctx context.Context, l CourseList) (string, error) {
			return paragraphs(courseLines(ctx, l.Courses), say(ctx, "course.howTo")), nil
		})
	case intent.Outline:
		return run(ctx, s.ListLessons, LessonsRequest{}, s.presentOutline)
	case intent.Choose:
		return s.choose(ctx, m)
	case intent.Remove:
		return propose(ctx, s.removeCourse, CourseRef{Course: m.Subject})
	case intent.Anki:
		return run(ctx, s.ExportAnki, struct{}{}, presentFile)
	case intent.ICS:
		return run(ctx, s.ExportCalendar, PlanRef{}, presentFile)

	case intent.Delete:
		return propose(ctx, s.deleteStudyRecords, struct{}{})
	case intent.Calendar:
		return offer(ctx, s.addPlanToCalendar, PlanRef{}, "calendar.missing")
	case intent.Mail:
		if m.Address == "" && s.mailProgress != nil {
			return ask(ctx, say(ctx, "mail.whom")), nil
		}
		return offer(ctx, s.mailProgress, MailRequest{To: m.Address}, "mail.missing")
	case intent.MockExam:
		return s.mockExam(ctx, m.Subject)
	}
	return "", nil
}

func propose[In, Content, Out any](ctx context.Context, action *kaopu.Action[In, Content, Out], in In) (string, error) {
	if _, err := action.Propose(ctx, in); err != nil {
		return "", err
	}
	return say(ctx, "drafted."+action.Name), nil
}

// offer proposes an action, or says what is missing if it is not configured.
func offer[In, Content, Out any](ctx context.Context, action *kaopu.Action[In, Content, Out], in In, missing string) (string, error) {
	if action == nil {
		kaopu.TurnOf(ctx).SetGap(kaopu.GapUnavailable)
		return say(ctx, missing), nil
	}
	return propose(ctx, action, in)
}

// decision answers a typed yes or no. Words can withdraw a draft, but never confirm one.
func decision(ctx context.Context, kind intent.Kind) (string, error) {
	turn := kaopu.TurnOf(ctx)
	drafts, err := turn.Drafts(ctx)
	if err != nil {
		return "", err
	}
	for _, d := range slices.Backward(drafts) {
		switch {
		case d.State != kaopu.Pending:
		case kind == intent.Cancel:
			return say(ctx, "draft.withdrawn"), turn.Withdraw(ctx, d.ID)
		default:
			return ask(ctx, say(ctx, "draft.howTo", d.ID, d.Hash)), nil
		}
	}
	return say(ctx, "draft.none"), nil
}

func (s *Study) goOn(ctx context.Context, before intent.Kind) (string, error) {
	if quizzing(before) {
		q, err := s.currentQuiz(ctx)
		if err != nil {
			return "", err
		}
		if len(q.open()) == 0 {
			return s.exercises(ctx, intent.Message{}, before)
		}
		wanted.Set(ctx, want{Kind: intent.Exercise})
		return q.show(ctx, say(ctx, "exercise.howTo")), nil
	}
	if asking(before) && threadTopic.Get(ctx).Query != "" {
		return s.followUp(ctx, intent.More)
	}
	return run(ctx, s.CurrentPlan, PlanRef{}, s.presentNextDay)
}

func (s *Study) revise(ctx context.Context, m intent.Message) (string, error) {
	p, err := s.needPlan(ctx, "")
	if err != nil {
		return "", err
	}
	if p.Started && m.Date.IsZero() {
		return propose(ctx, s.replan, ReplanRequest{Days: m.Days, Minutes: m.Minutes})
	}
	m.Minutes = cmp.Or(m.Minutes, p.Minutes)
	if m.Date.IsZero() {
		m.Days = cmp.Or(m.Days, len(p.Days))
		m.Date, _ = civil.ParseDate(p.Exam) // A plan without an exam gives no date.
	}
	m.Subject = p.Goal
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
		if _, err := s.startPlan.Do(ctx, s.app, StartRequest{Plan: p.ID}); err != nil {
			return "", err
		}
		started = say(ctx, "tick.started")
	}
	status, err := s.finishDay.Do(ctx, s.app, DayRequest{Plan: p.ID, Day: day.Day})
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

func (s *Study) presentOutline(ctx context.Context, l LessonList) (string, error) {
	const most = 40
	var lines []string
	for i, m := range l.Lessons[:min(len(l.Lessons), most)] {
		if i == 0 {
			m.Title += s.citeOpening(ctx, m.ID)
		}
		lines = append(lines, m.Title)
	}
	if len(l.Lessons) > most {
		lines = append(lines, say(ctx, "outline.more", len(l.Lessons)-most))
	}
	return paragraphs(say(ctx, "outline", l.Course.Title, len(l.Lessons), l.Minutes), bullets(lines)), nil
}

func (s *Study) choose(ctx context.Context, m intent.Message) (string, error) {
	if _, err := s.course(ctx, m.Subject); err != nil && m.Tentative {
		return s.question(ctx, intent.Message{})
	}
	course, err := s.chooseCourse.Do(ctx, s.app, CourseRef{Course: m.Subject})
	if err != nil {
		return "", err
	}
	threadTopic.Set(ctx, topic{})
	return say(ctx, "course.chosen", course.Title), nil
}

func presentFile(ctx context.Context, f File) (string, error) {
	text := paragraphs(say(ctx, "file", f.Name), fmt.Sprintf("````\n%s````", f.Text))
	kaopu.TurnOf(ctx).Card("file", FileCard{File: f, Echo: echo(text)})
	return text, nil
}
