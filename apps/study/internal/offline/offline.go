// Package offline reads a learner's message when there is no model, and makes the same
// calls that a model would.
//
// It recognises kinds of request from the sentences in examples/. It acts only if it can
// account for the whole message. A message that is like no request is searched for as a
// question. One that is like a request, but not fully understood, changes nothing: the
// learner is told which part was unclear, and offered the nearest commands.
package offline

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
)

var (
	//go:embed words.json
	phrasesJSON []byte
	//go:embed words.txt
	listsFile string

	words = kaopu.MustPhrases(phrasesJSON)
	list  = wordlist.Load(listsFile)
)

// New returns the rules. Call it before the subjects' actions are registered.
func New(subjects chat.Subjects) kaopu.Model {
	// The rules make these calls only for a message that says just that, so the
	// message is the learner's direct command. A model's call stays a draft.
	subjects.Plans.FinishDay.Direct = byRules[plans.Tick]
	subjects.Practice.RateReview.Direct = byRules[practice.Rating]
	subjects.Courses.ChooseCourse.Direct = byRules[courses.Course]
	return kaopu.Rules(chat.Name, func(ctx context.Context, req *kaopu.Request) (string, []kaopu.ToolCall) {
		t := &turn{Subjects: subjects, message: strings.TrimSpace(req.Question), preferences: req.Preferences, last: focus.Last(ctx)}
		if len(req.Exchange) > 0 {
			return t.afterCalls(ctx), nil
		}
		if err := t.answer(ctx); err != nil {
			t.calls, t.remarks = nil, nil
			t.fail(ctx, err)
		}
		if len(t.calls) == 0 {
			focus.Set(ctx, t.next)
		}
		return prose.Paragraphs(t.remarks...), t.calls
	})
}

func byRules[Content any](ctx context.Context, _ Content) bool { return kaopu.TurnOf(ctx).Offline() }

// A turn is the reading of one message.
type turn struct {
	chat.Subjects
	message     string
	preferences []kaopu.Preference
	quiz        practice.Quiz
	// last is the focus of the answer before, and next that of this one if it makes no call.
	last, next focus.Focus

	calls   []kaopu.ToolCall
	remarks []string
	// Several clauses can add to one plan, and to one set of exercises.
	plan      planWish
	exercises *exerciseWish
	// asked is the query of the message's own search, if it has one.
	asked string
	// unnamedTick is the id of a call that ticks off a day without naming it. A later clause may name it.
	unnamedTick string
}

// errNotMeant says that a clause's kind does not apply here, as "add maps" does not
// without a plan. The message is then searched for.
var errNotMeant = errors.New("the request does not apply")

// An unclear error says that a clause has a part that its request cannot use.
type unclear struct{ parts []string }

func (u unclear) Error() string { return "not understood: " + strings.Join(u.parts, ", ") }

func (t *turn) answer(ctx context.Context) (err error) {
	earlier := courses.InMessage.Get(ctx)
	courses.SetInMessage(ctx, "")
	if t.quiz, err = t.Practice.Quiz(ctx); err != nil {
		return err
	}
	typed, err := t.Practice.TypedAnswers(ctx, t.quiz)
	switch {
	case err != nil:
		return err
	case len(typed) > 0 && !slices.ContainsFunc(typed, func(a practice.Typed) bool { return !a.Certain }):
		courses.SetInMessage(ctx, earlier)
		return t.handInOrOverrule(ctx, typed)
	case t.aboutCard(ctx):
		return nil
	case len(t.message) > longestCommand:
		return t.search(ctx, t.message)
	case t.aboutPreference(ctx):
		return nil
	}
	clauses, err := t.clauses(ctx)
	if err == nil {
		clauses, err = t.selectCourse(ctx, clauses, earlier)
	}
	if err != nil {
		return err
	}
	if len(clauses) == 0 {
		return t.greet(ctx, nil)
	}
	if onlyPlans(clauses) {
		if done, err := t.byChapter(ctx, false); done || err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(clauses, func(c *clause) bool { return !c.understood() }) {
		err := t.carryOut(ctx, clauses)
		if u, ok := errors.AsType[unclear](err); ok {
			if done, err := t.byChapter(ctx, true); done || err != nil {
				return err
			}
			t.notUnderstood(ctx, clauses, u.parts)
			return nil
		}
		if !errors.Is(err, errNotMeant) {
			return err
		}
		t.calls, t.remarks, clauses = nil, nil, nil
	}
	if done, err := t.byChapter(ctx, true); done || err != nil {
		return err
	}
	return t.otherwise(ctx, clauses, typed)
}

// clauses reads the message. One that seems to name a course is read again with the
// courses' titles marked, since a title can have any words.
func (t *turn) clauses(ctx context.Context) ([]*clause, error) {
	clauses := read(t.message, dates.Today(ctx))
	if !slices.ContainsFunc(clauses, func(c *clause) bool { return c.Kind == "choose" || c.Kind == "remove" || c.Kind == "rename" }) {
		return clauses, nil
	}
	all, err := t.Courses.All(ctx)
	var titles []string
	for _, c := range all {
		titles = append(titles, c.ID, c.Title)
	}
	slices.SortFunc(titles, func(a, b string) int { return len(b) - len(a) })
	return read(t.message, dates.Today(ctx), titles...), err
}

// carryOut turns clauses that are all understood into calls.
func (t *turn) carryOut(ctx context.Context, clauses []*clause) error {
	has := func(r role) bool {
		return slices.ContainsFunc(clauses, func(c *clause) bool { return kinds[c.Kind].role == r })
	}
	if has(question) && !has(command) {
		if done, err := t.byChapter(ctx, true); done || err != nil {
			return err
		}
		return t.search(ctx, t.message)
	}
	for i, c := range clauses {
		k, start := kinds[c.Kind], 0
		if i > 0 {
			start = clauses[i-1].End
		}
		if k.role == remark && (has(command) || has(followUp) || c != clauses[len(clauses)-1]) || k.role == followUp && has(command) {
			if slices.ContainsFunc(c.values, value.isOpen) { // It names a subject, which would be lost.
				return unclear{[]string{c.words()}}
			}
			continue
		}
		if k.direct && (c.asked || onlyIntends(c.message[start:c.End])) {
			return unclear{[]string{c.words()}}
		}
		if err := k.do(t, ctx, c); err != nil {
			return err
		}
		if len(c.values) > 0 && k.role == command {
			return unclear{[]string{c.message[c.values[0].Start:c.values[0].End]}}
		}
	}
	return cmp.Or(t.makePlan(ctx), t.makeExercises(ctx))
}

// onlyIntends reports whether words say what the learner means to do, as "I want to
// finish day 2" does. The classifier passes over such words, but they make it no report.
func onlyIntends(words string) bool {
	return list("intends").OccursIn(words) && !list("records").OccursIn(words)
}

// call adds a call, unless an earlier clause has made the same one.
func call[In any](t *turn, name string, in In) {
	next := kaopu.Calling(name, in)
	if !slices.ContainsFunc(t.calls, func(c kaopu.ToolCall) bool { return c.Name == name && c.Arguments == next.Arguments }) {
		t.calls = append(t.calls, next)
	}
}

func (t *turn) say(ctx context.Context, key string, args ...any) {
	t.remarks = append(t.remarks, words.Say(ctx, key, args...))
}

// ask says something that needs an answer from the learner.
func (t *turn) ask(ctx context.Context, key string, args ...any) {
	kaopu.TurnOf(ctx).SetGap(kaopu.GapNeedsAnswer)
	t.say(ctx, key, args...)
}

func (t *turn) fail(ctx context.Context, err error) {
	message, gap := chat.Failure(ctx, t.Log, err)
	kaopu.TurnOf(ctx).SetGap(gap)
	t.remarks = append(t.remarks, message)
}
