package offline

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/outside"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

func (t *turn) handIn(typed []practice.Typed) {
	var in practice.AnswerRequest
	for _, a := range typed {
		in.Answers = append(in.Answers, practice.Answer{Exercise: strconv.Itoa(a.Number), Answer: a.Text})
	}
	call(t, t.Practice.AnswerExercise.Name, in)
}

// handInOrOverrule hands in answers, except that words such as "I was wrong" after the number
// of a question that has been answered are a request about that question.
func (t *turn) handInOrOverrule(ctx context.Context, typed []practice.Typed) error {
	var fresh []practice.Typed
	for _, a := range typed {
		var said []*clause
		if t.quiz.Outcome(a.Number) != nil && len(a.Text) <= longestCommand {
			said = read(a.Text, dates.Today(ctx))
		}
		if len(said) != 1 || !said[0].understood() || !slices.Contains([]string{"wasRight", "wasWrong", "felt", "explain", "suspend", "resume"}, said[0].Kind) {
			fresh = append(fresh, a)
			continue
		}
		said[0].values = append(said[0].values, value{slot: itemSlot, number: a.Number})
		if err := kinds[said[0].Kind].do(t, ctx, said[0]); err != nil {
			return err
		}
	}
	if len(fresh) > 0 {
		t.handIn(fresh)
	}
	return nil
}

// An exerciseWish gathers what the clauses of a message say about a set of exercises.
type exerciseWish struct {
	practice.Request
	// date is that of the plan's day to practise.
	date string
}

func (t *turn) wishExercises(ctx context.Context, c *clause) error {
	if t.exercises == nil {
		t.exercises = &exerciseWish{}
	}
	w := t.exercises
	day, _ := c.take(daySlot)
	name, _ := onlyChapters(ctx, c.name(topicSlot))
	if list("this").Has(name) {
		name = ""
	}
	w.date = cmp.Or(c.name(dateSlot), w.date)
	fits := day.through == 0 && setGiven(&w.Day, day.number) && setGiven(&w.Topic, name) && setGiven(&w.Count, c.number(countSlot)) &&
		setGiven(&w.Difficulty, exercise.Difficulty(c.name(levelSlot))) && setGiven(&w.Kind, exercise.Kind(c.name(formSlot)))
	if !fits {
		return unclear{[]string{c.words()}}
	}
	return nil
}

// setGiven is setOnce for a value that may be absent.
func setGiven[T comparable](field *T, value T) bool {
	var absent T
	return value == absent || setOnce(field, value)
}

// makeExercises makes the call for all that the message said about exercises.
func (t *turn) makeExercises(ctx context.Context) error {
	if t.exercises == nil {
		return nil
	}
	w := *t.exercises
	in, err := t.subjectOf(ctx, w)
	in.Count, in.Kind = w.Count, cmp.Or(w.Kind, in.Kind)
	in.Difficulty = cmp.Or(w.Difficulty, in.Difficulty, t.habits(ctx).difficulty, exercise.Medium)
	call(t, t.Practice.GenerateExercise.Name, in)
	return err
}

// subjectOf says what exercises are to be on: what the message names, or else what the
// conversation is about, or else the plan's next day.
func (t *turn) subjectOf(ctx context.Context, w exerciseWish) (practice.Request, error) {
	switch lesson := answers.LastSubject.Get(ctx).Lesson; {
	case list("weak").Has(w.Topic):
		return t.weakTopics(ctx)
	case w.Day > 0 || w.Topic != "":
		return practice.Request{Day: w.Day, Topic: w.Topic}, nil
	case w.date != "":
	case len(t.plan.topics) > 0:
		return practice.Request{Topic: prose.Join(ctx, t.plan.topics)}, nil
	case t.asked != "":
		found, err := t.Answers.Search(ctx, answers.Request{Query: t.asked})
		if !found.Covered {
			return practice.Request{Topic: t.asked}, err
		}
		return practice.Request{Topic: found.Hits[0].Topic}, err
	case t.last == focus.Quiz && t.quiz.Request != practice.Request{}:
		return t.quiz.Request, nil
	case t.last == focus.Passages && lesson != "":
		return practice.Request{Topic: lesson}, nil
	}
	p, _, err := t.Plans.Find(ctx, "")
	status := p.Status(ctx)
	if err == nil && w.date != "" && status.Next > 0 {
		status.Next, err = status.DayOn(ctx, w.date)
	}
	if status.Next > 0 {
		return practice.Request{Day: status.Next}, err
	}
	return practice.Request{Topic: t.quiz.Request.Topic}, err
}

func (t *turn) weakTopics(ctx context.Context) (practice.Request, error) {
	report, err := t.Progress.Report(ctx, 1)
	var names []string
	for _, weak := range report.Weakest() {
		names = append(names, weak.Topic)
	}
	if err == nil && len(names) == 0 {
		err = words.Errorf(ctx, kaopu.Invalid, "weak.none")
	}
	return practice.Request{Topic: prose.Join(ctx, names)}, err
}

func (t *turn) nextQuestion(ctx context.Context, c *clause) error {
	if len(t.quiz.Open()) == 0 {
		t.exercises = &exerciseWish{}
		return nil
	}
	return coach(practice.Show)(t, ctx, c)
}

func coach(want practice.Help) handler {
	return func(t *turn, _ context.Context, c *clause) error {
		call(t, t.Practice.CoachExercise.Name, practice.CoachRequest{Want: want, Number: cmp.Or(c.number(itemSlot), c.number(countSlot))})
		return nil
	}
}

func (t *turn) review(_ context.Context, c *clause) error {
	c.take(dateSlot)
	call(t, t.Practice.PracticeToday.Name, practice.TodayRequest{Only: practice.OnlyReviews})
	return nil
}

// rate gives a rating or, if that is empty, the one that the clause's difficulty means.
func rate(rating string) handler {
	byLevel := map[string]string{"easy": "easy", "medium": "good", "hard": "hard"}
	return func(t *turn, _ context.Context, c *clause) error {
		in := practice.Rating{Rating: cmp.Or(rating, byLevel[c.name(levelSlot)])}
		if n := c.number(itemSlot); n > 0 {
			in.Exercise = strconv.Itoa(n)
		} else if t.last != focus.Quiz && len(t.quiz.Outcomes) > 0 {
			return unclear{[]string{c.words()}}
		}
		if in.Rating == "" {
			return unclear{[]string{c.words()}}
		}
		call(t, t.Practice.RateReview.Name, in)
		return nil
	}
}

// mockExam shows an exam that was paid for and is not finished, or orders a new one.
func (t *turn) mockExam(ctx context.Context, c *clause) error {
	in := outside.ExamRequest{Topic: c.name(topicSlot), Count: c.number(countSlot)}
	underWay, err := t.Practice.PracticeToday.Run(ctx, practice.TodayRequest{Only: practice.OnlyExam})
	switch {
	case in.Topic == "" && len(underWay.Exam) > 0:
		call(t, t.Practice.PracticeToday.Name, practice.TodayRequest{Only: practice.OnlyExam})
	case t.Outside.CreateMockExam == nil:
		call(t, chat.DeclineTool, chat.Refusal{Missing: chat.NoMockExam})
	default:
		call(t, t.Outside.CreateMockExam.Name, in)
	}
	return err
}
