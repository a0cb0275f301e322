package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/apps/study/internal/plan"
	"github.com/kaopu-go/kaopu/knowledge"
)

// The shortest gist is in tokens, and the longest in characters.
const shortestGist, longestGist = 12, 400

// overview finds how the lessons on a subject open, and how they sum up. It is
// not Covered unless the author named lessons after the subject.
func (s *Study) overview(ctx context.Context, subject string) (SearchResult, error) {
	sy, err := s.syllabus(ctx, "")
	if err != nil {
		return SearchResult{}, err
	}
	most, _ := hitLimits(kaopu.CallerOf(ctx).Tier)
	m, err := sy.Match(subject)
	core := m.Core[:min(len(m.Core), most)]
	if err := cmp.Or(err, sy.Read(core)); err != nil {
		return SearchResult{}, err
	}
	var lessons [][]Hit
	for _, span := range core {
		lessons = append(lessons, gists(span.Passages()))
	}
	hits := plan.Interleave(lessons)
	return SearchResult{Hits: hits[:min(len(hits), most)], Covered: len(hits) > 0}, nil
}

// gists returns a lesson's first words, then its summary, then how its other passages open.
func gists(passages []knowledge.Passage) (hits []Hit) {
	for _, p := range passages {
		text, at := gist(p.Text, longestGist), len(hits)
		if intent.HeadsASummary(p.Heading) {
			at = min(at, 1)
		}
		if kaopu.EstimateTokens(text) >= shortestGist {
			hits = slices.Insert(hits, at, hitOf(p, text))
		}
	}
	return hits
}

// gist returns text from its first paragraph of prose, up to any code or picture
// and within a length. It is empty if there is no prose.
func gist(text string, most int) string {
	from, to := -1, 0
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		opening := strings.TrimLeft(paragraph, " \r\n*_")
		prose := opening != "" && !strings.ContainsAny(opening[:1], "[!<|") && !strings.Contains(paragraph, "```")
		if from >= 0 && (!prose || len([]rune(text[from:to+len(paragraph)])) > most) || strings.Contains(paragraph, "```") {
			break
		}
		if prose && from < 0 {
			from = to
		}
		to += len(paragraph)
	}
	if from < 0 {
		return ""
	}
	runes := []rune(strings.TrimSpace(text[from:to]))
	return string(runes[:min(len(runes), most)])
}
