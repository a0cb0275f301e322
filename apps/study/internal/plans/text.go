package plans

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// detailedDays is the longest plan whose tasks are all written out.
const detailedDays = 7

// Text writes out a plan, and cites its lessons.
func (s *Plans) Text(ctx context.Context, p Plan) string {
	parts := []string{p.heading(ctx)}
	if len(p.Days) <= detailedDays {
		for _, day := range p.Days {
			parts = append(parts, s.DayText(ctx, p, day))
		}
		return prose.Paragraphs(append(parts, p.remarks(ctx)...)...)
	}
	lines := make([]string, len(p.Days))
	for i, day := range p.Days {
		lines[i] = day.line(ctx)
		if !day.Review {
			lines[i] += s.courses.CiteOpening(ctx, day.Materials[0].ID)
		}
	}
	parts = append(parts, prose.Bullets(lines), words.Say(ctx, "plan.brief"))
	return prose.Paragraphs(append(parts, p.remarks(ctx)...)...)
}

// DayText writes out a day's tasks, and cites its lessons.
func (s *Plans) DayText(ctx context.Context, p Plan, day Day) string {
	var sources, read []string
	for i, m := range day.Materials {
		source := prose.Place(ctx, m.Source, m.Page)
		if i < listedLessons || len(day.Materials) == listedLessons+1 {
			source += s.courses.CiteOpening(ctx, m.ID)
		}
		sources = append(sources, source)
		if !day.Review && p.hasRead(m) {
			read = append(read, m.Title)
		}
	}
	tasks := append(slices.Clone(day.Tasks), words.Say(ctx, "day.sources", prose.List(ctx, sources, listedLessons)))
	if len(read) > 0 {
		tasks = append(tasks, words.Say(ctx, "day.read", prose.List(ctx, read, listedLessons)))
	}
	return day.line(ctx) + "\n" + prose.Bullets(tasks)
}

// NothingText says that the course has nothing on the goal of a plan without days.
func (p Plan) NothingText(ctx context.Context) string {
	if len(p.Missing) == 0 {
		return words.Say(ctx, "plan.nothing", p.Goal)
	}
	return words.Say(ctx, "plan.nothing", prose.Join(ctx, p.Missing))
}

// NoNextText says why there is no next day: there is no plan, or it is finished.
func (s Status) NoNextText(ctx context.Context) string {
	if s.Removed != "" {
		return words.Say(ctx, "plan.courseGone", s.Removed)
	}
	if s.Plan == nil {
		return words.Say(ctx, "plan.none")
	}
	return words.Say(ctx, "plan.finished", s.Plan.Goal)
}

func (p Plan) heading(ctx context.Context) string {
	return words.Say(ctx, "plan.heading", len(p.Days), p.Goal) + p.deadline(ctx)
}

func (p Plan) deadline(ctx context.Context) string {
	if p.Exam == "" {
		return ""
	}
	return words.Say(ctx, "plan.exam", p.Exam)
}

// unfinishedText lists the unfinished days, for a draft.
func (p Plan) unfinishedText(ctx context.Context) string {
	var lines []string
	for _, day := range p.Days {
		if day.Done == "" {
			lines = append(lines, day.line(ctx))
		}
	}
	return prose.Paragraphs(append([]string{prose.Bullets(lines)}, p.remarks(ctx)...)...)
}

func (p Plan) remarks(ctx context.Context) []string {
	return append([]string{p.Off.Text(ctx)}, p.Notes...)
}

func (d Day) line(ctx context.Context) string {
	details := []string{words.Say(ctx, "day.minutes", d.Minutes)}
	if d.Date != "" {
		details = append([]string{d.Date}, details...)
	}
	if d.Done != "" {
		details = append(details, words.Say(ctx, "day.done"))
	}
	return words.Say(ctx, "day.line", d.Day, d.Title, strings.Join(details, words.Say(ctx, "pause")))
}
