// Package syllabus picks the lessons that a goal needs, and spreads them over days.
package syllabus

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge"
)

// A Syllabus is a course's lessons in reading order. A lesson has its passages only once it
// has been read, so that the work on a long course stays small.
type Syllabus struct {
	Title string
	// Lessons teach. Extras are prefaces, homework, worksheets and copies.
	Lessons, Extras []*knowledge.Document
	Library         Library

	contents func() contents
}

// A Library holds a course's text.
type Library interface {
	// Read fills in the passages of lessons.
	Read(lessons ...*knowledge.Document) error
	// Search returns the passages that speak of a topic, best first.
	Search(topic string) ([]knowledge.Hit, error)
}

// All returns every lesson.
func (c Syllabus) All() []Span {
	spans := make([]Span, len(c.Lessons))
	for i, doc := range c.Lessons {
		spans[i] = Whole(doc)
	}
	return spans
}

// Read reads the lessons of spans.
func (c Syllabus) Read(spans []Span) error {
	lessons := make([]*knowledge.Document, len(spans))
	for i, s := range spans {
		lessons[i] = s.Doc
	}
	return c.Library.Read(lessons...)
}

// Locate returns the span of one passage, whose lesson it reads. The span has no
// Doc if the passage is in no lesson.
func (c Syllabus) Locate(p knowledge.Passage) (Span, error) {
	for _, doc := range slices.Concat(c.Lessons, c.Extras) {
		if doc.Source != p.Source || doc.ID != p.Document {
			continue
		}
		if err := c.Library.Read(doc); err != nil {
			return Span{}, err
		}
		if i := slices.IndexFunc(doc.Passages, func(other knowledge.Passage) bool { return other.ID == p.ID }); i >= 0 {
			return Span{Doc: doc, From: i, To: i + 1}, nil
		}
	}
	return Span{}, nil
}

// InOrder sorts spans into course order, and joins those that meet.
func (c Syllabus) InOrder(spans []Span) (joined []Span) {
	place := make(map[*knowledge.Document]int, len(c.Lessons))
	for i, doc := range c.Lessons {
		place[doc] = i
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(place[a.Doc]-place[b.Doc], a.From-b.From) })
	for _, s := range spans {
		joined = Join(joined, s)
	}
	return joined
}

// A Span is the passages From up to To of one lesson. Only a whole lesson may be unread.
type Span struct {
	Doc      *knowledge.Document
	From, To int
}

// Whole returns the span of all of a lesson.
func Whole(doc *knowledge.Document) Span { return Span{Doc: doc, To: doc.Count} }

// Passages returns the passages of a span that has been read.
func (s Span) Passages() []knowledge.Passage { return s.Doc.Passages[s.From:s.To] }

// Minutes estimates how long the span takes to study.
func (s Span) Minutes() float64 {
	if s == Whole(s.Doc) {
		return float64(s.Doc.Tokens) / tokensPerMinute
	}
	tokens := 0
	for _, p := range s.Passages() {
		if p.Role.Teaches() || s.Doc.Role != knowledge.Teaching {
			tokens += core.EstimateTokens(p.Text)
		}
	}
	return float64(tokens) / tokensPerMinute
}

// WholeMinutes is Minutes rounded, and at least one.
func (s Span) WholeMinutes() int { return max(1, int(math.Round(s.Minutes()))) }

// Points returns the headings of a whole lesson's three longest sections, in order. It
// leaves out a summary, and any that recurs in the lesson, as "Refactor" may.
func (s Span) Points() []string {
	const most = 3
	if s != Whole(s.Doc) {
		return nil
	}
	var points []string
	sections, size := map[string]int{}, map[string]int{}
	for i, p := range s.Doc.Passages {
		if p.Role != knowledge.Teaching {
			continue
		}
		if i == 0 || p.Heading != s.Doc.Passages[i-1].Heading {
			sections[p.Heading]++
		}
		if size[p.Heading] == 0 {
			points = append(points, p.Heading)
		}
		size[p.Heading] += 1 + len(p.Text)
	}
	points = slices.DeleteFunc(points, func(h string) bool { return h == "" || sections[h] > 1 })
	longest := slices.SortedStableFunc(slices.Values(points), func(a, b string) int { return size[b] - size[a] })
	return slices.DeleteFunc(points, func(h string) bool { return !slices.Contains(longest[:min(len(longest), most)], h) })
}

// headingsOf returns the headings that lead down to a passage.
func headingsOf(p knowledge.Passage) []string { return strings.Split(p.Title, " › ")[1:] }

// Around widens a passage's span to its lesson or, if that is long, to its section.
func (s Span) Around() Span {
	if whole := Whole(s.Doc); whole.Minutes() <= leastReading*2 {
		return whole
	}
	return s.section()
}

func (s Span) section() Span {
	at := s.Doc.Passages[s.From]
	same := func(p knowledge.Passage) bool {
		return p.Heading == at.Heading && (p.Heading != "" || p.Page == at.Page)
	}
	for s.From > 0 && same(s.Doc.Passages[s.From-1]) {
		s.From--
	}
	for s.To < s.Doc.Count && same(s.Doc.Passages[s.To]) {
		s.To++
	}
	return s
}

// Minutes estimates how long the spans take to study.
func Minutes(spans []Span) (minutes float64) {
	for _, s := range spans {
		minutes += s.Minutes()
	}
	return minutes
}

// Join appends s to spans, as part of the last one if it goes on from it.
func Join(spans []Span, s Span) []Span {
	if n := len(spans); n > 0 && spans[n-1].Doc == s.Doc && spans[n-1].To >= s.From {
		spans[n-1].To = max(spans[n-1].To, s.To)
		return spans
	}
	return append(spans, s)
}
