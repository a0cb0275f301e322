package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

func (c *chat) presentExercises(ctx context.Context, r *reply, in practice.Request, set practice.Set) (string, error) {
	if len(set.Exercises) == 0 {
		return c.nothingOn(ctx, r, words.Say(ctx, "exercise.nothing", set.Topic), set.Missing)
	}
	heading := words.Say(ctx, "exercise.heading", len(set.Exercises), set.Topic)
	if len(set.Missing) > 0 {
		heading += words.Say(ctx, "exercise.missing", prose.Join(ctx, set.Missing))
	}
	if set.Fewer {
		heading += words.Say(ctx, "exercise.fewer")
	}
	return c.pose(ctx, r, heading, in, set.Exercises)
}

// presentToday poses the due reviews, or else a mock exam, or else the plan's day.
func (c *chat) presentToday(ctx context.Context, r *reply, in practice.TodayRequest, t practice.Today) (string, error) {
	switch {
	case len(t.Reviews) > 0:
		return c.pose(ctx, r, reviewHeading(ctx, t), practice.Request{}, t.Reviews)
	case len(t.Exam) > 0:
		return c.pose(ctx, r, words.Say(ctx, "exam.heading", len(t.Exam)), practice.Request{}, t.Exam)
	case len(t.Exercises) > 0:
		heading := prose.Paragraphs(words.Say(ctx, "review.noneDue"), words.Say(ctx, "exercise.heading", len(t.Exercises), t.Day.Title))
		return c.pose(ctx, r, heading, practice.Request{Day: t.Day.Day, Plan: t.Plan}, t.Exercises)
	case in.Only == practice.OnlyExam:
		return words.Say(ctx, "exam.none"), nil
	}
	return words.Say(ctx, "review.none"), nil
}

// reviewHeading names the course of the reviews, and each other course that has some due.
func reviewHeading(ctx context.Context, t practice.Today) string {
	parts := []string{"**" + t.Course.Title + "**", words.Say(ctx, "review.heading", t.Due, len(t.Reviews))}
	for _, other := range t.Courses {
		if other.Due > 0 && other.Course != t.Course.Course {
			parts = append(parts, words.Say(ctx, "review.elsewhere", other.Due, other.Title))
		}
	}
	return prose.Paragraphs(parts...)
}

// pose makes exercises the thread's quiz, and words them. A learner answers by number, so
// several sets in one turn become one quiz.
func (c *chat) pose(ctx context.Context, r *reply, heading string, in practice.Request, exercises []practice.Exercise) (string, error) {
	first := len(r.posed) + 1
	for _, e := range exercises {
		if len(r.posed) < practice.MostExercises && !slices.Contains(practice.IDs(r.posed), e.ID) {
			r.posed = append(r.posed, e)
		}
	}
	quiz, err := c.Practice.Pose(ctx, in, r.posed)
	if err != nil || first > len(r.posed) {
		return "", err
	}
	r.focus = focus.Quiz
	text := prose.Paragraphs(questionsText(ctx, quiz, quiz.Open()[first-1:]), words.Say(ctx, "exercise.howTo"))
	if first > 1 { // The card then holds them all, and takes the place of no one stretch of text.
		attachQuiz(ctx, quiz, 1, len(r.posed), "")
	} else {
		attachQuiz(ctx, quiz, 1, len(r.posed), text)
	}
	return prose.Paragraphs(heading, text), nil
}

func questionsText(ctx context.Context, quiz practice.Quiz, numbers []int) string {
	var parts []string
	for _, n := range numbers {
		e := quiz.Exercises[n-1]
		lines := e.Text()
		if e.Source != "" {
			lines += "\n" + words.Say(ctx, "exercise.source", prose.Place(ctx, e.Origin(), e.Page))
		}
		parts = append(parts, fmt.Sprintf("**%d.** %s", n, strings.ReplaceAll(lines, "\n", "  \n")))
	}
	return prose.Paragraphs(parts...)
}

// attachQuiz attaches the card of the exercises first to last, which repeats text.
func attachQuiz(ctx context.Context, quiz practice.Quiz, first, last int, text string) {
	kaopu.TurnOf(ctx).Card("exercises", ExercisesCard{Exercises: quiz.Exercises[first-1 : last], Before: first - 1, After: quiz.After, Echo: EchoOf(text)})
}

// question shows exercise n again.
func question(ctx context.Context, quiz practice.Quiz, n int) string {
	text := questionsText(ctx, quiz, []int{n})
	attachQuiz(ctx, quiz, n, n, text)
	return text
}

func (c *chat) presentGrades(ctx context.Context, r *reply, sheet practice.Sheet, graded practice.Graded) (string, error) {
	quiz, err := c.Practice.Quiz(ctx)
	if err != nil {
		return "", err
	}
	// An answer such as "defer" says nothing of the learner's language.
	ctx = prose.WithLanguage(ctx, quiz.Language)
	r.focus = focus.Quiz
	parts := []string{sheet.RepeatedText(ctx)}
	for _, o := range graded.All() {
		parts = append(parts, c.outcomeText(ctx, quiz.Number(o.Exercise.ID), o))
	}
	if open := quiz.Open(); len(open) > 0 {
		return prose.Paragraphs(append(parts, words.Say(ctx, "answer.left", len(open)), question(ctx, quiz, open[0]))...), nil
	}
	unrated := quiz.Count(exercise.Unsure)
	if unrated == len(quiz.Exercises) {
		return prose.Paragraphs(append(parts, words.Say(ctx, "answer.allUnrated"))...), nil
	}
	parts = append(parts, words.Say(ctx, "answer.score", quiz.Count(exercise.Right), len(quiz.Exercises)-unrated))
	if unrated > 0 {
		parts = append(parts, words.Say(ctx, "answer.unrated", unrated))
	}
	return prose.Paragraphs(parts...), nil
}

// reportGrades words the grades of a confirmed draft. There is no quiz at hand to number them, so it shows each question.
func reportGrades(ctx context.Context, graded practice.Graded) string {
	ctx = prose.WithLanguage(ctx, graded.Language)
	var parts []string
	for _, o := range graded.All() {
		grade := words.Say(ctx, "report."+string(o.Verdict), o.Given, o.Answer)
		if o.Given == "" {
			grade = words.Say(ctx, "report.skipped", o.Answer)
		}
		parts = append(parts, prose.Blockquote(o.Exercise.Text()), grade)
	}
	return prose.Paragraphs(parts...)
}

func (c *chat) outcomeText(ctx context.Context, n int, o practice.Outcome) string {
	verdict := string(o.Verdict)
	if o.Given == "" {
		verdict = "skipped"
	}
	text := words.Say(ctx, "answer."+verdict, n, o.Answer)
	if len(o.Missing) > 0 {
		text += words.Say(ctx, "answer.missing", prose.Join(ctx, o.Missing))
	}
	source := cmp.Or(prose.Place(ctx, o.Exercise.Origin(), o.Exercise.Page), words.Say(ctx, "answer.own"))
	if p, err := c.Courses.Library.Passage(ctx, o.Exercise.Passage); err == nil { // A card outlives its passage.
		source += prose.Cite(ctx, p.Passage, o.Quote)
	}
	var backing, rate string
	if o.Quote != "" && !strings.HasSuffix(strings.ReplaceAll(o.Quote, "*", ""), o.Answer) {
		backing = prose.Blockquote(o.Quote)
	}
	if o.Verdict == exercise.Unsure {
		rate = words.Say(ctx, "answer.rate")
	} else if o.Verdict == exercise.Wrong && o.Given != "" {
		rate = words.Say(ctx, "answer.overrule")
	}
	return prose.Paragraphs(text, backing, words.Say(ctx, "answer.due", source, o.Due)+rate)
}

func (c *chat) presentRating(ctx context.Context, r *reply, rating practice.Rating, o practice.Outcome) (string, error) {
	quiz, err := c.Practice.Quiz(ctx)
	r.focus = focus.Quiz
	return words.Say(ctx, "rate.done", quiz.Number(o.Exercise.ID), rating.Name(ctx), o.Due), err
}

func (c *chat) presentCoaching(ctx context.Context, r *reply, _ practice.CoachRequest, help practice.Coaching) (string, error) {
	r.focus = focus.Quiz
	if help.Hint != "" {
		return words.Say(ctx, "coach.hint", help.Number, help.Hint), nil
	}
	if help.Outcome == nil {
		quiz, err := c.Practice.Quiz(ctx)
		if err != nil {
			return "", err
		}
		return question(ctx, quiz, help.Number), nil
	}
	p, err := c.Courses.Library.Passage(ctx, help.Outcome.Exercise.Passage)
	switch {
	case kaopu.CodeOf(err) == kaopu.NotFound:
		return c.outcomeText(ctx, help.Number, *help.Outcome), nil
	case err != nil || r.spoken != "":
		return "", err
	}
	return prose.Paragraphs(words.Say(ctx, "coach.passage", help.Number, help.Outcome.Answer), quote(ctx, p.Passage, strings.TrimSpace(p.Text))), nil
}
