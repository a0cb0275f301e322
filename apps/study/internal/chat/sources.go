package chat

import (
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/dates"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/text"
)

var (
	//go:embed claims_ticked.txt
	tickedFile string
	//go:embed claims_sent.txt
	sentFile string
	//go:embed declines.txt
	declinesFile string

	saysTicked = sync.OnceValue(func() func(string) bool { return kaopu.Wording(tickedFile) })
	saysSent   = sync.OnceValue(func() func(string) bool { return kaopu.Wording(sentFile) })
	list       = wordlist.Load(declinesFile)

	// opensDay matches, in folded text, a line such as "**Day 1:** read…".
	opensDay = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[^\pL]*(?:第 ?[\d一二三四五六七八九十]+ ?天|day ?\d+)[*_ ]*[-:(|—–]`)
	})
)

// claims returns what a model may not say without grounds.
func (c *chat) claims() []*kaopu.Claim {
	never := func(context.Context, string, kaopu.Evidence) bool { return false }
	sent := &kaopu.Claim{
		Name: "sent", Made: func(sentence string) bool { return saysSent()(sentence) },
		Backs: func(_ context.Context, _ string, e kaopu.Evidence) bool { return e.Draft != nil },
	}
	c.Progress.DeleteStudyRecords.Claims = []*kaopu.Claim{sent}
	if mail := c.Outside.MailProgress; mail != nil {
		mail.Claims = []*kaopu.Claim{sent}
	}
	return []*kaopu.Claim{
		sent,
		{Name: "ticked", Made: func(sentence string) bool { return saysTicked()(sentence) }, Backs: c.isTicked},
		{
			Name: "plan", Instead: words.Text("plan.invented"), Backs: never, When: c.knowsNoDays,
			Made: func(sentence string) bool { return opensDay().MatchString(text.Fold(sentence)) },
		},
		{
			Name: "unsourced", Instead: words.Text("notCovered.plain"), When: c.hasNoSource,
			Backs: func(ctx context.Context, sentence string, _ kaopu.Evidence) bool {
				return c.retellsContents(ctx, sentence)
			},
			Made: func(sentence string) bool { return !isQuestion(sentence) },
		},
	}
}

// isTicked reports whether the plan bears out a sentence: the first number in it is that of
// a finished day or, if it has none, some day was finished today.
func (c *chat) isTicked(ctx context.Context, sentence string, _ kaopu.Evidence) bool {
	p, _, err := c.Plans.Find(ctx, "")
	numbers := text.FindNumbers(sentence)
	return err == nil && slices.ContainsFunc(p.Days, func(day plans.Day) bool {
		if len(numbers) == 0 {
			return day.Done == dates.Today(ctx).String()
		}
		n, _ := numbers[0].Int()
		return day.Day == n && day.Done != ""
	})
}

// knowsNoDays reports that the model has been shown no plan, and no passage that numbers days.
func (c *chat) knowsNoDays(ctx context.Context) bool {
	if _, ok, err := c.Plans.Find(ctx, ""); ok || err != nil {
		return false
	}
	return !slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(call kaopu.Call) bool { return list("day").OccursIn(string(call.Output)) })
}

// hasNoSource reports that whatever the model teaches now must come from its own memory:
// the thread has had no passage or quiz, no tool has told it anything, and the message is
// more than a greeting.
func (c *chat) hasNoSource(ctx context.Context) bool {
	if _, _, found := c.lastSearch(ctx); found || c.calledOther(ctx) || isRemark(ctx) || answers.LastSubject.Get(ctx).Query != "" {
		return false
	}
	quiz, err := c.Practice.Quiz(ctx)
	return err == nil && len(quiz.Exercises) == 0
}

// retellsContents reports whether an answer is little but the titles of the course and its chapters,
// and words about them. The status gave the model those, so they need no passage.
func (c *chat) retellsContents(ctx context.Context, answer string) bool {
	outline, err := c.Courses.Outline(ctx, "")
	if err != nil {
		return false
	}
	titles := []string{outline.Course.Title}
	for _, chapter := range outline.Chapters() {
		titles = append(titles, chapter.Title, strings.TrimSuffix(prose.Clip(chapter.Title, longestTitle), "…"))
	}
	slices.SortFunc(titles, func(a, b string) int { return len(b) - len(a) })
	rest := text.Fold(answer)
	for _, title := range titles {
		if title = strings.TrimRight(text.Fold(title), ".!?"); title != "" {
			rest = strings.ReplaceAll(rest, title, " ")
		}
	}
	namesAPart := rest != text.Fold(answer) || list("parts").OccursIn(rest)
	rest = strings.Join(list("parts").Split(rest), " ")
	return namesAPart && 5*countLetters(strings.Join(list("contents").Split(rest), "")) <= countLetters(answer)
}

func countLetters(s string) (n int) {
	for _, r := range s {
		if unicode.IsLetter(r) {
			n++
		}
	}
	return n
}

// isRemark reports whether the message is a word or two that ask nothing, such as "thanks".
func isRemark(ctx context.Context) bool {
	const tokens = 4
	message := kaopu.TurnOf(ctx).Question()
	return core.EstimateTokens(message) <= tokens && !isQuestion(message)
}

func isQuestion(words string) bool {
	words = strings.TrimRight(words, " \n*_")
	return strings.HasSuffix(words, "?") || strings.HasSuffix(words, "？")
}

// withoutMarks returns text without the citations that it ends with.
func withoutMarks(text string) string { return strings.TrimRight(text, "[]0123456789 ") }

// calledOther reports whether the model called anything but the search.
func (c *chat) calledOther(ctx context.Context) bool {
	return slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(call kaopu.Call) bool { return call.Name != c.Answers.SearchCourse.Name })
}

// lastSearch returns the turn's last search that found an answer or came near one, code's or the model's.
func (c *chat) lastSearch(ctx context.Context) (in answers.Request, out answers.Result, found bool) {
	asks := isQuestion(kaopu.TurnOf(ctx).Question())
	for _, call := range slices.Backward(kaopu.TurnOf(ctx).Calls()) {
		in, out = answers.Request{}, answers.Result{}
		if call.Name == c.Answers.SearchCourse.Name && json.Unmarshal(call.Input, &in) == nil && json.Unmarshal(call.Output, &out) == nil && (out.Covered || out.Near && (asks || !call.ByCode)) {
			return in, out, true
		}
	}
	return in, out, false
}

// checkSource looks at a model's own answer. If it cites nothing, code says so after it.
func (c *chat) checkSource(ctx context.Context, r *reply) (string, error) {
	in, out, found := c.lastSearch(ctx)
	// In a tutor's dialogue the subject stays, whatever a search for the learner's reply finds.
	tutoring := focus.Last(ctx) == focus.Tutoring && !c.calledOther(ctx)
	defer func() {
		if isQuestion(withoutMarks(r.spoken)) && (r.focus == focus.Passages || tutoring) && !kaopu.TurnOf(ctx).Offline() {
			r.focus = focus.Tutoring
		}
	}()
	switch {
	case r.spoken == "" || kaopu.TurnOf(ctx).Offline() || len(kaopu.TurnOf(ctx).Calls()) == 0:
		return "", nil
	case tutoring && (r.cited || isQuestion(r.spoken)) && len(kaopu.TurnOf(ctx).Calls()) == 1:
		r.focus = focus.Passages
		return "", nil
	case r.cited && found:
		r.focus = focus.Passages
		answers.Remember(ctx, in, out)
		return out.Notice, nil
	case r.cited || c.calledOther(ctx) || c.searchFailed(ctx):
		return "", nil
	case list("declines").OccursIn(r.spoken):
		r.gap = kaopu.GapNotCovered
		return "", nil
	case c.retellsContents(ctx, r.spoken):
		return "", nil
	case found && out.Covered:
		r.focus = focus.Passages
		answers.Remember(ctx, in, out)
		return c.pointToSource(ctx, out)
	case isRemark(ctx):
		return "", nil
	case isQuestion(r.spoken):
		r.gap = kaopu.GapNeedsAnswer
		return "", nil
	}
	r.gap = kaopu.GapNotCovered
	return words.Say(ctx, "answer.unsourced"), nil
}

func (c *chat) searchFailed(ctx context.Context) bool {
	return slices.ContainsFunc(kaopu.TurnOf(ctx).Calls(), func(call kaopu.Call) bool { return call.Code != "" })
}

// pointToSource names the best passage that the model was given.
func (c *chat) pointToSource(ctx context.Context, found answers.Result) (string, error) {
	passages, err := c.Answers.Passages(ctx, found.Hits[:1])
	if err != nil {
		return "", err
	}
	best := passages[0]
	return prose.Paragraphs(words.Say(ctx, "answer.uncited", best.Title, prose.Place(ctx, best.Source, best.Page), prose.Cite(ctx, best, found.Hits[0].Excerpt)), found.Notice), nil
}
