package offline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/civil"
)

// A planWish gathers what the clauses of a message say about a plan.
type planWish struct {
	// fresh asks for a new plan, and changed for a change to the one in hand.
	fresh, changed, start, replan bool
	topics, added, dropped, off   []string
	days, minutes                 int
	exam, from                    string
	// id is that of the plan whose exam the message names, and course that of a course which has no plan yet.
	id, course string
}

func (t *turn) wishPlan(ctx context.Context, c *clause) error {
	t.plan.fresh = true
	for name := c.name(topicSlot); name != ""; name = c.name(topicSlot) {
		t.plan.topics = append(t.plan.topics, name)
	}
	return t.wishTiming(ctx, c)
}

// wishTiming takes a clause's length, daily time and dates. A second, different one is unclear.
func (t *turn) wishTiming(ctx context.Context, c *clause) error {
	w := &t.plan
	w.changed = true
	if v, ok := c.take(daysSlot); ok {
		switch {
		case v.number == 0:
			return plans.BadLength(ctx)
		case v.role == "until" || c.Kind == "deadline":
			w.exam = dates.Today(ctx).AddDays(v.number).String()
		case !setOnce(&w.days, v.number):
			return unclear{[]string{v.words}}
		}
	}
	if v, ok := c.take(minutesSlot); ok && !setOnce(&w.minutes, v.number) {
		return unclear{[]string{v.words}}
	}
	if v, ok := c.take(dateSlot); ok {
		into := &w.exam
		if v.role == "from" {
			into = &w.from
		}
		if !setOnce(into, v.words) {
			return unclear{[]string{v.words}}
		}
	}
	if c.Kind == "deadline" {
		if name := c.name(topicSlot); name != "" {
			w.fresh, w.topics = true, append(w.topics, name)
		}
	}
	return t.whoseExam(ctx, c)
}

// setOnce sets a field, and reports false if it already had another value.
func setOnce[T comparable](field *T, value T) bool {
	*field = cmp.Or(*field, value)
	return *field == value
}

// wishScope takes a clause such as "focus on maps", which needs a request to belong to.
func (t *turn) wishScope(ctx context.Context, c *clause) error {
	if t.exercises != nil {
		return t.wishExercises(ctx, c)
	}
	if !t.plan.changed && t.last != focus.NewPlan {
		return errNotMeant
	}
	t.plan.fresh = t.plan.fresh || t.plan.exam != ""
	t.plan.changed, t.plan.topics = true, append(t.plan.topics, c.name(topicSlot))
	return nil
}

func (t *turn) wishMore(_ context.Context, c *clause) error { return t.amend(&t.plan.added, c) }
func (t *turn) wishLess(_ context.Context, c *clause) error { return t.amend(&t.plan.dropped, c) }

// amend takes words such as "加上反射", which are a question unless a plan is being made.
func (t *turn) amend(topics *[]string, c *clause) error {
	if !t.plan.changed && t.last != focus.NewPlan {
		return errNotMeant
	}
	t.plan.changed, *topics = true, append(*topics, topic.Split(c.name(topicSlot))...)
	return nil
}

func (t *turn) askHowToAdjust(ctx context.Context, _ *clause) error {
	t.next = t.last
	t.ask(ctx, "plan.adjust")
	return nil
}

func (t *turn) wishStart(_ context.Context, c *clause) error {
	t.plan.start, t.plan.from = true, cmp.Or(c.name(dateSlot), t.plan.from)
	return nil
}

func (t *turn) wishReplan(ctx context.Context, c *clause) error {
	t.plan.replan = true
	return t.wishTiming(ctx, c)
}

func (t *turn) wishOff(_ context.Context, c *clause) error {
	for name := c.name(dateSlot); name != ""; name = c.name(dateSlot) {
		t.plan.changed, t.plan.off = true, append(t.plan.off, name)
	}
	return nil
}

func (t *turn) repeatPlan(_ context.Context, c *clause) error {
	call(t, t.Plans.StartPlan.Name, plans.StartRequest{Again: true, From: c.name(dateSlot)})
	return nil
}

// missed takes a clause such as "I missed two days". The plan itself knows which they were.
func (t *turn) missed(_ context.Context, c *clause) error {
	t.plan.replan, t.plan.changed, c.values = true, true, nil
	return nil
}

// makePlan makes the call for all that the message said about a plan.
func (t *turn) makePlan(ctx context.Context) error {
	w := t.plan
	w.off = plans.Once(ctx, w.off)
	if !w.changed && !w.start {
		return nil
	}
	inHand, exists, err := t.Plans.Find(ctx, w.id)
	if err != nil {
		return err
	}
	newTopics := len(w.topics)+len(w.added)+len(w.dropped) > 0
	switch {
	case !w.changed:
		call(t, t.Plans.StartPlan.Name, plans.StartRequest{From: w.from})
		return nil
	case w.fresh || !exists && w.exam != "":
		inHand = plans.Plan{Minutes: t.habits(ctx).minutes, Course: w.course}
	case !exists || inHand.Started && !newTopics || w.replan && w.days+w.minutes == 0:
		call(t, t.Plans.Replan.Name, plans.ReplanRequest{Plan: w.id, Days: w.days, Minutes: w.minutes, Exam: w.exam, From: w.from, Off: w.off})
		return nil
	}
	request, ok := w.applyTo(ctx, inHand)
	switch {
	case !ok:
		return t.askHowToAdjust(ctx, nil)
	case w.start || w.from != "":
		call(t, t.Plans.StartPlan.Name, plans.StartRequest{Request: &request, From: w.from})
	default:
		call(t, t.Plans.CreateStudyPlan.Name, request)
	}
	return nil
}

// applyTo returns the request for p with the wishes applied. It reports false if they drop every topic.
func (w planWish) applyTo(ctx context.Context, p plans.Plan) (plans.Request, bool) {
	in := plans.Request{Days: w.days, Minutes: cmp.Or(w.minutes, p.Minutes), Exam: cmp.Or(w.exam, p.Exam), Course: p.Course, Off: slices.Concat(p.Off, w.off)}
	if !p.Started && w.from == "" && p.From >= dates.Today(ctx).String() {
		in.From = p.From
	}
	if w.exam == "" {
		in.Days = cmp.Or(w.days, len(p.Days))
	}
	topics, except := topic.Split(p.Goal), topic.Split(p.Except)
	if len(w.topics) > 0 {
		topics = topic.Split(strings.Join(w.topics, ","))
	} else {
		in.Materials = p.Only
	}
	whole := len(topics) == 0
	remove := func(names *[]string, name string) bool {
		n := len(*names)
		*names = slices.DeleteFunc(*names, func(other string) bool { return topic.Key(other) == topic.Key(name) })
		return len(*names) < n
	}
	for _, name := range w.added {
		if !remove(&except, name) && !whole {
			topics = append(topics, name)
		}
	}
	for _, name := range w.dropped {
		if !remove(&topics, name) {
			except = append(except, name)
		}
	}
	in.Goal, in.Except = cmp.Or(prose.Join(ctx, topics), words.Say(ctx, "wholeCourse")), prose.Join(ctx, except)
	return in, whole || len(topics) > 0
}

func (t *turn) showDay(ctx context.Context, c *clause) error {
	day, _ := c.take(daySlot)
	in := plans.Query{Day: day.number, Date: c.name(dateSlot)}
	// Today's work is the next unfinished day, whatever its date.
	if date, err := civil.ResolveDay(in.Date, dates.Today(ctx)); err == nil && date == dates.Today(ctx) {
		in.Date = ""
	} else if errors.Is(err, civil.ErrSeveralDays) || day.through > 0 {
		in = plans.Query{All: true}
	}
	call(t, t.Plans.CurrentPlan.Name, in)
	return nil
}

func tick(undo bool) handler {
	return func(t *turn, ctx context.Context, c *clause) error {
		on := c.name(dateSlot)
		day, named := c.take(daySlot)
		if undo && !named && on != "" {
			// "I haven't finished today's" undoes only a day that was ticked off then.
			date, err := dates.ResolvePast(ctx, on)
			p, _, findErr := t.Plans.Find(ctx, "")
			if err := cmp.Or(err, findErr); err != nil {
				return err
			}
			if day.number = 1 + slices.IndexFunc(p.Days, func(d plans.Day) bool { return d.Done == date.String() }); day.number == 0 {
				return t.missed(ctx, c)
			}
		}
		// In "I finished day 2, tick it off", the second clause only repeats the first.
		if !named && slices.ContainsFunc(t.calls, func(c kaopu.ToolCall) bool { return c.Name == t.Plans.FinishDay.Name }) {
			return nil
		}
		t.calls = slices.DeleteFunc(t.calls, func(c kaopu.ToolCall) bool { return c.ID == t.unnamedTick })
		for more := true; more; day, more = c.take(daySlot) {
			call(t, t.Plans.FinishDay.Name, plans.FinishRequest{Day: day.number, Through: day.through, On: on, Undo: undo})
		}
		if !named {
			t.unnamedTick = t.calls[len(t.calls)-1].ID
		}
		return nil
	}
}
