package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/answers"
	"github.com/kaopu-go/kaopu/apps/study/internal/focus"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
)

// presentSummary shows a chapter's objectives, key terms and main points, each with its source.
func (c *chat) presentSummary(ctx context.Context, r *reply, in answers.Request, found answers.Result) (string, error) {
	const mostSources = 6
	passages, err := c.Answers.Passages(ctx, found.Hits)
	if err != nil {
		return "", err
	}
	parts := []string{words.Say(ctx, "summary", found.Title)}
	for _, part := range []answers.Part{answers.Objectives, answers.Terms, answers.Points} {
		var lines []string
		for i, h := range found.Hits {
			if h.Part == part {
				lines = append(lines, h.Excerpt+prose.Cite(ctx, passages[i], h.Excerpt))
			}
		}
		if len(lines) > 0 {
			parts = append(parts, words.Say(ctx, "summary."+string(part)), summaryText(ctx, part, lines))
		}
	}
	var sources []string
	for _, p := range passages {
		if lesson, _, _ := strings.Cut(p.Title, " › "); !slices.Contains(sources, lesson) {
			sources = append(sources, lesson)
		}
	}
	parts = append(parts, words.Say(ctx, "summary.sources", prose.List(ctx, sources, mostSources)))
	r.focus = focus.Passages
	answers.Remember(ctx, in, found)
	return prose.Paragraphs(parts...), nil
}

func summaryText(ctx context.Context, part answers.Part, lines []string) string {
	switch {
	case part == answers.Objectives:
		return strings.Join(lines, "\n")
	case part == answers.Points:
		for i := range lines {
			lines[i] = prose.Blockquote(lines[i])
		}
		return prose.Paragraphs(lines...)
	case slices.ContainsFunc(lines, func(line string) bool { return strings.ContainsAny(line, ":：|") }):
		return prose.Bullets(lines)
	}
	return prose.Join(ctx, lines)
}

// briefSummary gives a model the excerpts of a summary, as one citable text for each passage.
func (c *chat) briefSummary(ctx context.Context, found answers.Result) string {
	all, err := c.Answers.Passages(ctx, found.Hits)
	if err != nil {
		return "The passages could not be read."
	}
	var passages []kaopu.Passage
	var terms []string
	for i, h := range found.Hits {
		at := slices.IndexFunc(passages, func(p kaopu.Passage) bool { return p.ID == h.ID })
		switch {
		case h.Part == answers.Terms && !strings.ContainsAny(h.Excerpt, ":：|"):
			terms = append(terms, h.Excerpt)
		case at >= 0: // A passage that has several excerpts is given whole, so that any quote from it is verbatim.
			passages[at] = all[i]
		default:
			passages = append(passages, all[i])
			passages[len(passages)-1].Text = h.Excerpt
		}
	}
	brief := "Write a study guide to " + found.Title + " from these: objectives, key terms, main points. Cite each."
	if len(terms) > 0 {
		brief += " Marked terms: " + strings.Join(terms, ", ")
	}
	return prose.Paragraphs(brief, briefPassages(kaopu.TurnOf(ctx).Retrieved(passages...)))
}

// Closest is the card "closest": passages that do not answer a question, but come near it.
type Closest struct {
	Hits []answers.Hit `json:"hits"`
	Echo Echo          `json:"echo"`
}

// presentClosest says that the course gives no answer, and names what comes nearest. It cites nothing.
func (c *chat) presentClosest(ctx context.Context, r *reply, found answers.Result) (string, error) {
	const longestExcerpt = 140
	course, err := c.Courses.Find(ctx, "")
	if err != nil {
		return "", err
	}
	card := Closest{Hits: slices.Clone(found.Hits[:min(len(found.Hits), answers.MostQuotes)])}
	var lines []string
	for i, h := range card.Hits {
		card.Hits[i].Excerpt = prose.Clip(strings.Join(strings.Fields(h.Excerpt), " "), longestExcerpt)
		lines = append(lines, words.Say(ctx, "closest.line", h.Title, prose.Place(ctx, h.Source, h.Page)))
	}
	card.Echo, r.gap = EchoOf(prose.Bullets(lines)), kaopu.GapNotCovered
	kaopu.TurnOf(ctx).Card("closest", card)
	return prose.Paragraphs(words.Say(ctx, "closest", course.Title), prose.Bullets(lines), course.Warning(ctx), found.Notice), nil
}
