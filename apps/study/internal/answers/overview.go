package answers

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/study/internal/courses"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/syllabus"
	"github.com/kaopu-go/kaopu/apps/study/internal/topic"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
	"github.com/kaopu-go/kaopu/text"
)

// A Part is one of the three parts of a summary.
type Part string

// The parts, in order.
const (
	Objectives Part = "objectives"
	Terms      Part = "terms"
	Points     Part = "points"
)

// The most lessons that a summary reads, and the most hits in each of its parts.
const mostLessons, mostObjectives, mostTerms, mostPoints = 40, 8, 30, 12

// A main point has at least this many tokens, and at most this many characters.
const shortestPoint, longestPoint = 12, 400

// overview sums up the lessons that the query names, in the author's own words. It is
// not Covered unless the author named or numbered lessons so.
func (s *Answers) overview(ctx context.Context, in Request) (Result, error) {
	outline, err := s.courses.Outline(ctx, in.Course)
	if err != nil {
		return Result{}, err
	}
	matches, _, err := outline.MatchAll(ctx, topic.Split(prose.Clip(in.Query, topic.LongestGoal)))
	var spans []syllabus.Span
	for _, m := range matches {
		spans = append(spans, m.Core...)
	}
	spans = evenly(outline.InOrder(spans), mostLessons)
	if err := cmp.Or(err, outline.Read(spans)); err != nil {
		return Result{}, err
	}
	if len(spans) == 0 {
		return Result{}, outline.NoSuchChapter(ctx, in.Query)
	}
	var passages []knowledge.Passage
	var points []Hit
	// Where most lessons have the author's summary, a first one without is an introduction, and adds no point.
	unsummed := func(span syllabus.Span) bool {
		return !slices.ContainsFunc(span.Passages(), func(p knowledge.Passage) bool { return p.Role == knowledge.Summary })
	}
	summed := len(slices.DeleteFunc(slices.Clone(spans), unsummed))
	for _, span := range spans {
		passages = append(passages, span.Passages()...)
		if span != spans[0] || !unsummed(span) || 2*summed <= len(spans) {
			points = append(points, evenly(mainPoints(span.Passages()), max(2, mostPoints/len(spans)))...)
		}
	}
	hits := evenly(objectives(passages), mostObjectives)
	for _, term := range evenly(KeyTerms(passages), mostTerms) {
		hits = append(hits, term.hit)
	}
	hits = append(hits, evenly(points, mostPoints)...)
	result := Result{Hits: hits, Covered: len(hits) > 0, Title: in.Query}
	if chapter := outline.ChapterOf(spans[0].Doc); chapter.Number > 0 && matches[0].Topic == "" && slices.Equal(spans, chapter.Spans()) {
		result.Title = courses.ChapterName(ctx, chapter)
	} else if len(spans) == 1 && spans[0] == syllabus.Whole(spans[0].Doc) {
		result.Title = spans[0].Doc.Title
	}
	return result, nil
}

// evenly returns at most n items, spread over all of them.
func evenly[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[i*len(all)/n]
	}
	return some
}

func partOf(part Part, p knowledge.Passage, excerpt string) Hit {
	hit := hitOf(p, excerpt)
	hit.Part = part
	return hit
}

var (
	listStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(?:[-*+]|\d+[.)]) `) })
	stressed  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\*\*([\pL][\pL\d '’-]{0,38}[\pL\d])\*\*([^:：]|$)`)
	})
)

// objectives returns each list of objectives. A list that only names the lessons to come is left out if there are others.
func objectives(passages []knowledge.Passage) (hits []Hit) {
	titles := map[string]bool{}
	for _, p := range passages {
		title, _, _ := strings.Cut(p.Title, " › ")
		titles[title] = true
	}
	for _, p := range passages {
		if p.Role != knowledge.Objectives {
			continue
		}
		list := p.Text
		if at := listStart().FindStringIndex(list); at != nil {
			if list = list[at[0]:]; titles[strings.TrimSpace(strings.SplitN(list[at[1]-at[0]:], "\n", 2)[0])] {
				continue
			}
		}
		hits = append(hits, partOf(Objectives, p, strings.TrimSpace(list)))
	}
	return hits
}

// A KeyTerm is a term that a summary lists, with the id of its passage.
type KeyTerm struct {
	Name, Passage string
	hit           Hit
}

// KeyTerms returns the entries of glossaries or, failing those, the terms that the author
// marked, stressed, or underlined more than once.
func KeyTerms(passages []knowledge.Passage) []KeyTerm {
	var defined, marked, bold, underlined []KeyTerm
	uses := map[string]int{}
	for _, p := range passages {
		if !p.Role.Teaches() {
			continue
		}
		term := func(name, excerpt string) KeyTerm { return KeyTerm{name, p.ID, partOf(Terms, p, excerpt)} }
		for _, m := range p.Marks {
			switch length := utf8.RuneCountInString(m.Text); {
			case m.Kind == knowledge.Definition:
				from := strings.LastIndexByte(p.Text[:m.At], '\n') + 1
				line, _, _ := strings.Cut(p.Text[from:], "\n")
				defined = append(defined, term(m.Text, strings.Trim(listStart().ReplaceAllString(line, ""), "| ")))
			case m.Kind == knowledge.Term:
				marked = append(marked, term(m.Text, m.Text))
			case m.Kind == knowledge.Underlined && length > 2 && length < 20 && !endsMidWord(p.Text[m.At+len(m.Text):]):
				if uses[m.Text]++; uses[m.Text] == 2 {
					underlined = append(underlined, term(m.Text, m.Text))
				}
			}
		}
		for _, m := range stressed().FindAllStringSubmatch(p.Text, -1) {
			if strings.Count(m[1], " ") < 3 && !strings.Contains("\n"+p.Text+"\n", "\n**"+m[1]+"**\n") {
				bold = append(bold, term(m[1], m[1]))
			}
		}
	}
	for _, terms := range [][]KeyTerm{defined, marked, slices.Concat(bold, underlined)} {
		seen := map[string]bool{}
		if terms = slices.DeleteFunc(terms, func(t KeyTerm) bool {
			again := seen[text.Key(t.hit.Excerpt)]
			seen[text.Key(t.hit.Excerpt)] = true
			return again
		}); len(terms) > 0 {
			return terms
		}
	}
	return nil
}

// mainPoints returns the paragraphs of a lesson's own summary or, if it has none, how each of its sections opens.
func mainPoints(passages []knowledge.Passage) []Hit {
	var summary, openings []Hit
	section := "\x00"
	for _, p := range passages {
		switch p.Role {
		case knowledge.Summary:
			for paragraph := range strings.SplitSeq(p.Text, "\n\n") {
				if point := courses.Opening(paragraph, 2*longestPoint); core.EstimateTokens(point) >= shortestPoint && !strings.Contains(p.Text, "```") {
					summary = append(summary, partOf(Points, p, point))
				}
			}
		case knowledge.Teaching:
			if point := courses.Opening(p.Text, pointLength(p)); (p.Title != section || p.Heading == "" && p.Page > 0) && core.EstimateTokens(point) >= shortestPoint {
				openings, section = append(openings, partOf(Points, p, point)), p.Title
			}
		}
	}
	if len(summary) > 1 || len(summary) == 1 && len(summary[0].Excerpt) > longestPoint/2 {
		return summary
	}
	if len(openings)+len(summary) == 0 && passages[0].Role.Teaches() { // A very short lesson is its own summary.
		return []Hit{partOf(Points, passages[0], strings.TrimSuffix(prose.Clip(passages[0].Text, longestPoint), "…"))}
	}
	return append(openings, summary...)
}

// pointLength is in characters, of which Chinese needs half as many.
func pointLength(p knowledge.Passage) int {
	if p.Language.Chinese() {
		return longestPoint / 2
	}
	return longestPoint
}

// endsMidWord reports whether what follows some underlined Chinese goes on with the same word, as 细胞 does after 树突状.
func endsMidWord(follows string) bool {
	next, _ := utf8.DecodeRuneInString(follows)
	return text.IsHan(next) && !strings.ContainsRune("的和与或及等是在中内上", next)
}
