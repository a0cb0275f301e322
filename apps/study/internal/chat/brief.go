package chat

import (
	"context"
	"fmt"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/core"
)

// retrieve makes the passages of hits citable. Beyond the best few, a model gets only the
// part that bears on the question.
func (c *chat) retrieve(ctx context.Context, hits []answers.Hit) ([]kaopu.Passage, error) {
	passages, err := c.Answers.Passages(ctx, hits)
	if err != nil {
		return nil, err
	}
	for i := answers.MostQuotes; i < len(passages); i++ {
		passages[i].Text = hits[i].Excerpt
	}
	return kaopu.TurnOf(ctx).Retrieved(passages...), nil
}

func briefPassages(passages []kaopu.Passage) string {
	parts := make([]string, len(passages))
	for i, p := range passages {
		parts[i] = fmt.Sprintf("[%d] %s (%s)\n%s", p.Ref, p.Title, p.Source, p.Text)
	}
	return prose.Paragraphs(parts...)
}

// nearOnly goes with passages that code cannot tell to be an answer. The model can.
const nearOnly = "These passages only come closest. Use them only if they answer it."

// briefSearch gives a model passages to cite, and none that are far from the question.
func (c *chat) briefSearch(ctx context.Context, found answers.Result) string {
	var note string
	switch {
	case found.Title != "":
		return c.briefSummary(ctx, found)
	case found.Near:
		found.Hits, note = found.Hits[:min(len(found.Hits), answers.MostQuotes)], nearOnly
	case !found.Covered && len(found.Missing) > 0:
		return "No passage answers this. The course never uses: " + strings.Join(found.Missing, ", ")
	case !found.Covered:
		return "No passage answers this."
	}
	passages, err := c.retrieve(ctx, found.Hits)
	if err != nil {
		return "The passages could not be read."
	}
	return prose.Paragraphs(note, briefPassages(passages))
}

// briefLesson gives a model a lesson from the passage that it named, and says how to read on.
func briefLesson(ctx context.Context, lesson courses.LessonText) string {
	room := 2500 // tokens
	var passages []kaopu.Passage
	var more string
	for _, p := range lesson.Passages[lesson.At:] {
		if room <= 0 {
			more = fmt.Sprintf("The lesson goes on at id %q.", p.ID)
			break
		}
		passages, room = append(passages, p.Passage), room-core.EstimateTokens(p.Text)
	}
	return prose.Paragraphs(briefPassages(kaopu.TurnOf(ctx).Retrieved(passages...)), more)
}

func briefLessons(_ context.Context, l courses.LessonList) string {
	const most = 250
	lines := []string{fmt.Sprintf("%s: %d lessons, %d minutes.", l.Course.Title, len(l.Lessons), l.Minutes)}
	for _, lesson := range l.Lessons[:min(len(l.Lessons), most)] {
		line := fmt.Sprintf("%s (ch. %d, %d min)", lesson.Title, lesson.Chapter, lesson.Minutes)
		if lesson.Read {
			line += " studied"
		}
		lines = append(lines, line)
	}
	if len(l.Lessons) > most {
		lines = append(lines, "There are more. Name a topic or chapter to see them.")
	}
	for _, extra := range l.Extras[:min(len(l.Extras), most/10)] {
		lines = append(lines, fmt.Sprintf("Does not teach: %s (%s)", extra.Title, extra.Source))
	}
	return strings.Join(lines, "\n")
}

const otherWords = " Call again with the course's own words for it, or else tell the learner."

func askAgainForPlan(_ context.Context, p plans.Plan) string {
	if !p.Empty() {
		return ""
	}
	return "The course has nothing under that name." + otherWords
}

func askAgainForExercises(_ context.Context, set practice.Set) string {
	if !set.Empty() {
		return ""
	}
	return "The course gives no such exercises under that name." + otherWords
}

// askToExplain gives a model the passage behind an exercise that has been answered.
func (c *chat) askToExplain(ctx context.Context, help practice.Coaching) string {
	if help.Outcome == nil {
		return ""
	}
	p, err := c.Courses.Library.Passage(ctx, help.Outcome.Exercise.Passage)
	if err != nil { // A card outlives its passage, and code then shows the card's quote.
		return ""
	}
	return fmt.Sprintf("The learner answered %q, and the key is %q. Explain it from this passage.\n%s",
		help.Outcome.Given, help.Outcome.Answer, briefPassages(kaopu.TurnOf(ctx).Retrieved(p.Passage)))
}
