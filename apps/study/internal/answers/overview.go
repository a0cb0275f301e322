package answers

import (
	"cmp"
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// An excerpt of an overview has at least this many tokens, and at most this many characters.
const shortestOpening, longestOpening = 12, 400

// overview is not Covered unless the author named lessons after the query, or numbered them so.
func (s *Answers) overview(ctx context.Context, in Request) (Result, error) {
	outline, err := s.courses.Outline(ctx, in.Course)
	if err != nil {
		return Result{}, err
	}
	m, err := outline.Match(prose.Clip(in.Query, topic.LongestGoal))
	core := m.Core[:min(len(m.Core), in.TopK)]
	if err := cmp.Or(err, outline.Read(core)); err != nil {
		return Result{}, err
	}
	var lessons [][]Hit
	for _, span := range core {
		lessons = append(lessons, mainPoints(span.Passages()))
	}
	hits := syllabus.Interleave(lessons)
	return Result{Hits: hits[:min(len(hits), in.TopK)], Covered: len(hits) > 0}, nil
}

// mainPoints returns a lesson's first words, then its summary, then how its other passages open.
func mainPoints(passages []knowledge.Passage) (hits []Hit) {
	for _, p := range passages {
		opening, at := courses.Opening(p.Text, longestOpening), len(hits)
		if topic.IsSummary(p.Heading) {
			at = min(at, 1)
		}
		if core.EstimateTokens(opening) >= shortestOpening {
			hits = slices.Insert(hits, at, hitOf(p, opening))
		}
	}
	return hits
}
