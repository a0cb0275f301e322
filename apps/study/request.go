package study

import (
	"cmp"
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
)

// plan answers a request for a plan. A model is asked only for another wording
// of a goal on which the course seems to have nothing.
func (s *Study) plan(ctx context.Context, m intent.Message) (string, error) {
	p, err := s.planFor(ctx, m.Subject, m.Timing)
	if err == nil && len(p.Days) == 0 {
		if goal := s.otherSubject(ctx, m, p.Missing); goal != "" {
			if second, err := s.planFor(ctx, goal, m.Timing); err == nil && len(second.Days) > 0 {
				p = second
			}
		}
	}
	if err != nil {
		return "", err
	}
	return s.presentPlan(ctx, p)
}

// planFor fills in what the learner left unsaid from their habits and the material.
func (s *Study) planFor(ctx context.Context, goal string, timing intent.Timing) (Plan, error) {
	if timing.BadDate {
		return Plan{}, refuse(ctx, kaopu.Invalid, "date.none")
	}
	minutes, _, err := s.habits(ctx)
	if err != nil {
		return Plan{}, err
	}
	if timing.BadDays {
		return Plan{}, refuse(ctx, kaopu.Invalid, "goal.days", mostDays)
	}
	in := PlanRequest{Goal: cmp.Or(goal, say(ctx, "wholeCourse")), Days: timing.Days, Minutes: cmp.Or(timing.Minutes, minutes), Exam: timing.Date.String()}
	return s.CreateStudyPlan.Call(ctx, in)
}

// exercises answers a request for exercises, and asks a model only as plan does.
func (s *Study) exercises(ctx context.Context, m intent.Message, before intent.Kind) (string, error) {
	in, err := s.exerciseRequest(ctx, m, before)
	if err != nil {
		return "", err
	}
	set, err := s.GenerateExercise.Call(ctx, in)
	if err != nil {
		return "", err
	}
	if len(set.Exercises) == 0 && len(set.Missing) > 0 {
		if in.Topic = s.otherSubject(ctx, m, set.Missing); in.Topic != "" {
			if second, err := s.GenerateExercise.Call(ctx, in); err == nil && len(second.Exercises) > 0 {
				set = second
			}
		}
	}
	return s.presentExercises(ctx, in, set)
}

// exerciseRequest takes what the message leaves unsaid from the conversation.
func (s *Study) exerciseRequest(ctx context.Context, m intent.Message, before intent.Kind) (ExerciseRequest, error) {
	in := ExerciseRequest{Topic: m.Subject}
	_, habit, err := s.habits(ctx)
	if err != nil {
		return in, err
	}
	switch last := threadQuiz.Get(ctx).Request; {
	case m.Day > 0:
		in.Day = m.Day
	case m.Subject != "" && !m.Refers:
	case quizzing(before) && last.Topic != "":
		in = last
	case asking(before) && threadTopic.Get(ctx).Lesson != "":
		in.Topic = threadTopic.Get(ctx).Lesson
	default:
		p, _, err := s.findPlan(ctx, "")
		if err != nil {
			return in, err
		}
		in.Topic = cmp.Or(last.Topic, say(ctx, "wholeCourse"))
		if in.Day = p.status(ctx).Next; in.Day > 0 {
			in.Topic = p.Days[in.Day-1].Title
		}
	}
	in.Count, in.Kind = m.Count, cmp.Or(exercise.Kind(m.Form), in.Kind)
	in.Difficulty = cmp.Or(exercise.Difficulty(m.Difficulty), in.Difficulty, exercise.Difficulty(habit), exercise.Medium)
	return in, nil
}

// habits reads the caller's own preferences; a later one overrides an earlier.
func (s *Study) habits(ctx context.Context) (minutes int, difficulty string, err error) {
	preferences, err := s.app.Preferences(ctx, Name)
	for _, p := range preferences {
		if m, d := intent.Habit(p.Text); p.Mine {
			if m >= leastMinutes && m <= mostMinutes {
				minutes = m
			}
			difficulty = cmp.Or(d, difficulty)
		}
	}
	return minutes, difficulty, err
}
