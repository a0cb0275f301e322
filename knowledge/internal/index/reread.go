package index

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A marker finds a question's terms in text, as a set of bits.
type marker struct {
	find    func(text string) uint64
	weights []float64
	// total is the weight of the question's own words.
	total float64
}

// mostMarks is how many terms fit in a set of 64 bits, with one kept for "is a definition".
const mostMarks = 63

func (s *search) marker() marker {
	m, marks := marker{total: 1e-9}, map[string]uint64{}
	for _, t := range s.terms {
		if t.weight == 0 || t.passages == 0 || t.Kind == terms.Near || len(m.weights) == mostMarks {
			continue
		}
		for _, form := range t.Forms {
			if !strings.Contains(form, " ") {
				marks[form] |= 1 << len(m.weights)
			}
		}
		weight := t.weight * rarity(t.passages, s.scope.passages)
		if m.weights = append(m.weights, weight); t.Kind != terms.Synonym {
			m.total += weight
		}
	}
	m.find = s.ix.analyzer.Finder(marks)
	return m
}

func (m marker) weigh(set uint64) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += m.weights[bits.TrailingZeros64(set)]
	}
	return sum
}

// share says how much of the question a text has, from 0 to 1.
func (m marker) share(text string) float64 { return min(m.weigh(m.find(text))/m.total, 1) }

func (m marker) quote(passage string) string { return document.Quote(passage, m.find, m.weigh) }

// preferring returns a marker that ranks text which passes test above any other text.
func (m marker) preferring(test func(text string) bool) marker {
	find, bit := m.find, uint64(1)<<len(m.weights)
	m.weights = append(slices.Clip(m.weights), 2*m.total)
	m.find = func(text string) uint64 {
		set := find(text)
		if set != 0 && test(text) {
			set |= bit
		}
		return set
	}
	return m
}

// What rereading adds to a passage's score, as shares of it.
const (
	// forQuote is for a quote that has the question's words in its prose.
	forQuote = 0.4
	// The others are for an introductory question: a sentence that defines the
	// subject, a heading that names it, and where a document begins on it.
	forDefinition, forHeading, forOpening = 0.8, 0.3, 0.3
)

// reread loads passages, and ranks them again by what they would be quoted for.
// Counting words favours code and long examples, where a reader wants the
// sentence that explains.
func (s *search) reread(top []ranked) ([]Hit, error) {
	plain := s.marker()
	marks := plain
	if s.asked != nil {
		marks = plain.preferring(func(text string) bool { return s.ix.analyzer.Defines(s.asked, text) >= 0.5 })
	}
	openings := s.openings(top)
	hits := make([]Hit, 0, len(top))
	for _, r := range top {
		found, err := s.load(r.row)
		if err != nil {
			return nil, err
		}
		quote := marks.quote(found.Passage.Text)
		if quote == "" {
			continue
		}
		prose := document.Prose(quote)
		gain := 1 + forQuote*plain.share(prose)
		if s.asked != nil {
			nearest := found.Title
			if n := len(found.Passage.Headings); n > 0 {
				nearest = found.Passage.Headings[n-1]
			}
			gain += forDefinition*s.ix.analyzer.Defines(s.asked, prose) + forHeading*s.ix.analyzer.Names(s.asked, nearest)
			if openings[s.rows[r.row].entry] == r.row {
				gain += forOpening
			}
		}
		hits = append(hits, Hit{found, float64(r.score) * gain, quote, r.row})
	}
	// A copy scores as its original does, and has the longer name.
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), len(a.Source)-len(b.Source)) })
	return hits, nil
}

// openings returns, for each document, its earliest passage that scores nearly as well as its best.
func (s *search) openings(top []ranked) map[int32]int32 {
	first, highest := map[int32]int32{}, map[int32]float32{}
	for _, r := range top {
		entry := s.rows[r.row].entry
		if highest[entry] == 0 {
			first[entry], highest[entry] = r.row, r.score
		} else if r.score >= 0.6*highest[entry] {
			first[entry] = min(first[entry], r.row)
		}
	}
	return first
}
