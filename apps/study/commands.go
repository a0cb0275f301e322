package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// handle returns code's answer to a message, or "" to let the model go on.
func (s *Study) handle(ctx context.Context, m intent.Message, before intent.Kind) (string, error) {
	switch m.Kind {
	case intent.Question:
		if planning(before) && threadPlan.Get(ctx).ID != "" {
			if a, ok := intent.Amends(kaopu.TurnOf(ctx).Question()); ok {
				return s.amend(ctx, a)
			}
		}
		return s.question(ctx, m)
	case intent.More, intent.Example:
		if quizzing(before) {
			return s.coach(ctx, m)
		}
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
		return s.decision(ctx, m.Kind, before)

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
	case intent.Undo:
		return s.untick(ctx, m.Day)
	case intent.Tomorrow:
		return s.tomorrow(ctx)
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
	case intent.NextQuestion:
		return s.goOn(ctx, intent.Exercise)
	case intent.Hint, intent.Explain:
		return s.coach(ctx, m)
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

// decision answers a typed yes or no. Words can withdraw a draft, but never confirm
// one. A yes to a plan that was just shown drafts its start.
func (s *Study) decision(ctx context.Context, kind, before intent.Kind) (string, error) {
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
	if kind == intent.Confirm && planning(before) && threadPlan.Get(ctx).ID != "" {
		return propose(ctx, s.startPlan, StartRequest{})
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
	course, err := s.chooseCourse.Submit(ctx, s.app, CourseRef{Course: m.Subject})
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
