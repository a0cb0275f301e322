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
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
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
	if t.quiz, err = t.Practice.Quiz(ctx); err != nil {
		return err
	}
	typed, err := t.Practice.TypedAnswers(ctx, t.quiz)
	switch {
	case err != nil:
		return err
	case len(typed) > 0 && !slices.ContainsFunc(typed, func(a practice.Typed) bool { return !a.Certain }):
		t.handIn(typed)
		return nil
	case len(t.message) > longestCommand:
		return t.search(ctx, t.message)
	case t.aboutPreference(ctx):
		return nil
	}
	clauses, err := t.clauses(ctx)
	if err != nil {
		return err
	}
	if len(clauses) == 0 {
		return t.greet(ctx, nil)
	}
	if !slices.ContainsFunc(clauses, func(c *clause) bool { return !c.understood() }) {
		err := t.carryOut(ctx, clauses)
		if u, ok := errors.AsType[unclear](err); ok {
			t.notUnderstood(ctx, clauses, u.parts)
			return nil
		}
		if !errors.Is(err, errNotMeant) {
			return err
		}
		t.calls, t.remarks, clauses = nil, nil, nil
	}
	return t.otherwise(ctx, clauses, typed)
}

// clauses reads the message. One that seems to name a course is read again with the
// courses' titles marked, since a title can have any words.
func (t *turn) clauses(ctx context.Context) ([]*clause, error) {
	clauses := read(t.message, dates.Today(ctx))
	if !slices.ContainsFunc(clauses, func(c *clause) bool { return c.Kind == "choose" || c.Kind == "remove" }) {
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
		return t.search(ctx, t.message)
	}
	for i, c := range clauses {
		k, start := kinds[c.Kind], 0
		if i > 0 {
			start = clauses[i-1].End
		}
		if k.role == remark && (has(command) || has(followUp) || c != clauses[len(clauses)-1]) || k.role == followUp && has(command) {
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

// How like a request a message must be for the learner to be told that it was not
// understood: always, or only if the course has nothing on it either.
const veryLike, fairlyLike = 0.65, 0.4

// otherwise deals with a message that is not fully understood.
func (t *turn) otherwise(ctx context.Context, clauses []*clause, typed []practice.Typed) error {
	asks := soundsLikeQuestion(t.message) || slices.ContainsFunc(clauses, func(c *clause) bool { return c.asked })
	var likeness float64
	var parts []string
	for i, c := range clauses {
		if !c.understood() || c.Kind == questionKind {
			parts = append(parts, c.unclear()...)
		}
		apart := (i == 0 || c.standsApart(clauses[i-1])) && (i+1 == len(clauses) || clauses[i+1].standsApart(c))
		switch {
		case apart && c.understood() && kinds[c.Kind].role == command && (c.Words > 1 || !asks):
			likeness = 1
		case apart && !asks:
			likeness = max(likeness, c.likeness())
		default:
			// Part of a sentence, or of a question, says less about the whole.
			share := float64(c.End-c.Start) / float64(len(c.message))
			likeness = max(likeness, min(c.likeness()*share*0.8, fairlyLike))
		}
	}
	if likeness < veryLike && len(typed) > 0 {
		t.handIn(typed)
		return nil
	}
	if likeness >= fairlyLike && likeness < veryLike {
		found, err := t.Answers.Search(ctx, answers.Request{Query: t.message})
		if err != nil {
			return err
		}
		if asks && !found.Covered {
			t.say(ctx, "ifRequest")
			t.offerNearest(ctx, clauses)
		}
		if asks || found.Covered {
			likeness = 0
		}
	}
	if likeness < fairlyLike {
		return t.search(ctx, t.message)
	}
	t.notUnderstood(ctx, clauses, parts)
	return nil
}

// Suggestions is the card "suggestions": messages that are ready to send.
type Suggestions struct {
	Items []Suggestion `json:"items"`
	Echo  chat.Echo    `json:"echo"`
}

// A Suggestion is a message that the rules understand.
type Suggestion struct {
	Text string `json:"text"`
}

func (t *turn) notUnderstood(ctx context.Context, clauses []*clause, parts []string) {
	t.calls, t.remarks, t.next = nil, nil, t.last
	if len(parts) == 0 {
		parts = []string{t.message}
	}
	for i, part := range parts {
		parts[i] = words.Say(ctx, "quoted", part)
	}
	t.ask(ctx, "unclear", prose.Join(ctx, parts))
	t.offerNearest(ctx, clauses)
}

const mostSuggestions = 3

// offerNearest suggests the clauses that were understood, and the commands nearest to the rest.
func (t *turn) offerNearest(ctx context.Context, clauses []*clause) {
	var nearest, lines []string
	for _, c := range clauses {
		if c.understood() && words.Has("try."+c.Kind) && len(clauses) > 1 && !c.asked {
			lines = append(lines, c.words())
		} else if c.likeness() > 0 || len(clauses) == 1 {
			nearest = append(nearest, c.Nearest(mostSuggestions)...)
		}
	}
	t.offer(ctx, lines, nearest)
}

// offer suggests lines, then a command of each of the nearest kinds, then the usual ones.
func (t *turn) offer(ctx context.Context, lines, nearest []string) {
	for _, kind := range append(nearest, "outline", "plan", "exercise") {
		if line := words.Say(ctx, "try."+kind); words.Has("try."+kind) && len(lines) < mostSuggestions && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	card := Suggestions{Echo: chat.EchoOf(prose.Bullets(lines))}
	for _, line := range lines {
		card.Items = append(card.Items, Suggestion{Text: line})
	}
	kaopu.TurnOf(ctx).Card("suggestions", card)
	t.remarks = append(t.remarks, words.Say(ctx, "suggest"), prose.Bullets(lines))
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
