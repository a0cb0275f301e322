package chat

import (
	"context"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/plans"
	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/core"
)

// presentPlan makes a new plan the thread's, and words it.
func (c *chat) presentPlan(ctx context.Context, r *reply, _ plans.Request, p plans.Plan) (string, error) {
	if len(p.Days) == 0 {
		return c.nothingOn(ctx, r, p.NothingText(ctx), p.Missing)
	}
	plans.InThread.Set(ctx, p)
	r.focus = focus.NewPlan
	return withPlanCard(ctx, prose.Paragraphs(c.Plans.Text(ctx, p), words.Say(ctx, "plan.next")), p, 0), nil
}

// nothingOn says that the current course lacks some topics, unless the model has, and
// points to a course that has them.
func (c *chat) nothingOn(ctx context.Context, r *reply, text string, topics []string) (string, error) {
	if r.gap = kaopu.GapNotCovered; r.spoken != "" || c.declined(ctx) {
		text = ""
	}
	if topic.AllChapters(topics) { // Another course's chapter of that number is no help.
		outline, err := c.Courses.Outline(ctx, "")
		if err != nil {
			return "", err
		}
		if lacking := outline.NoSuchChapter(ctx, topics[0]); lacking != nil {
			return core.AsError(lacking).For(ctx).Message, nil
		}
	}
	other, err := c.Courses.Elsewhere(ctx, topics)
	return prose.Paragraphs(text, other), err
}

func (c *chat) presentStatus(ctx context.Context, r *reply, in plans.Query, status plans.Status) (string, error) {
	// The plan may have been read before a tick of the same turn.
	if t := r.ticked; t != nil && status.Plan != nil && t.Plan.ID == status.Plan.ID {
		t.Asked = status.Asked
		status = *t
	}
	switch p := status.Plan; {
	case p != nil && status.Asked > 0:
		return withPlanCard(ctx, c.Plans.DayText(ctx, *p, p.Days[status.Asked-1]), *p, status.Asked), nil
	case p != nil && in.All:
		return withPlanCard(ctx, c.Plans.Text(ctx, *p), *p, 0), nil
	}
	text := c.nextDay(ctx, r, status)
	due, err := c.Practice.Due(ctx)
	if due > 0 {
		text = prose.Paragraphs(text, words.Say(ctx, "review.due", due))
	}
	return text, err
}

func (c *chat) nextDay(ctx context.Context, r *reply, status plans.Status) string {
	p := status.Plan
	if p == nil {
		r.gap = kaopu.GapNeedsAnswer
	}
	if status.Next == 0 {
		return status.NoNextText(ctx)
	}
	var behind string
	if status.Behind > 0 {
		behind = words.Say(ctx, "plan.behind", status.Behind)
	}
	day := prose.Paragraphs(c.Plans.DayText(ctx, *p, p.Days[status.Next-1]), words.Say(ctx, "day.next", status.Next))
	return prose.Paragraphs("**"+c.Plans.CourseName(ctx, *p)+"**", words.Say(ctx, "plan.continue", p.Goal, status.Done, len(p.Days)), withPlanCard(ctx, day, *p, status.Next), behind)
}

func presentTick(ctx context.Context, r *reply, tick plans.Tick, status plans.Status) (string, error) {
	if tick.Done != "" {
		r.ticked = &status
	}
	return tick.DoneText(ctx), nil
}

// presentProgress attaches the card, and words the report unless the model has.
func presentProgress(ctx context.Context, r *reply, _ progress.Request, report progress.Report) (text string, _ error) {
	card := ProgressCard{Report: report}
	if r.spoken == "" {
		text, card.Echo = report.Text(ctx), EchoOf(report.FiguresText(ctx))
	}
	kaopu.TurnOf(ctx).Card("progress", card)
	return text, nil
}

// presentAnki says which cards the file holds.
func presentAnki(ctx context.Context, r *reply, in practice.AnkiRequest, f prose.File) (string, error) {
	holds := "anki.all"
	if in.Mistakes {
		holds = "anki.mistakes"
	} else if in.Topic != "" {
		holds = "anki.terms"
	}
	text, err := presentFile(ctx, r, in, f)
	return prose.Paragraphs(words.Say(ctx, holds), text), err
}

func presentFile[In any](ctx context.Context, _ *reply, _ In, f prose.File) (string, error) {
	text := prose.Paragraphs(words.Say(ctx, "file", f.Name), "````\n"+f.Text+"````")
	kaopu.TurnOf(ctx).Card("file", FileCard{File: f, Echo: EchoOf(text)})
	return text, nil
}
