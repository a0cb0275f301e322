package index

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A Query is what to rank passages by.
type Query struct {
	Filter
	Text string
	// Similar, if not nil, visits passage IDs with their cosine to the query.
	Similar func(visit func(id string, cosine float32))
	// VectorOnly ranks by Similar alone.
	VectorOnly bool
}

// A Hit is a ranked passage, and the part of it that bears on the query.
type Hit struct {
	Found
	Score float64
	Quote string
}

type ranked struct {
	row   int32
	score float32
}

// Search returns the best passages, no two of them with the same text.
func (v *View) Search(q Query, limit int) ([]Hit, error) {
	s, err := v.newSearch(q.Filter, q.Text)
	if err != nil {
		return nil, err
	}
	scores, _, err := s.score(q)
	if err != nil {
		return nil, err
	}
	return s.hits(best(scores, 2*limit), limit)
}

// keywords scores each row by BM25, of the passage and of its whole document,
// as a share of what a passage with every term of the question could get.
func (s *search) keywords() []float32 {
	k1, b, docB, whole := P("k1", 1.2), P("b", 0.75), P("docb", 0.75), P("whole", 0.4)
	boost := [...]float64{inTitle: P("title", 1), inHeadings: P("heading", 2), inText: 0}
	docBoost := [...]float64{inTitle: P("dtitle", 4), inHeadings: P("dheading", 2), inText: 0}
	saturate := func(count, length, usual, b float64) float64 { return count / (count + k1*(1-b+b*length/usual)) }
	usualPassage, usualDocument := s.scope.length/float64(s.scope.passages), s.scope.length/float64(s.scope.documents)

	scores, documents := make([]float32, len(s.rows)), make([]float32, len(s.entries))
	ideal := 0.0
	for _, t := range s.terms {
		if t.weight == 0 {
			continue
		}
		inPassage := (1 - whole) * t.weight * rarity(max(t.passages, 1), s.scope.passages)
		inDocument := whole * t.weight * rarity(max(t.documents, 1), s.scope.documents)
		if t.Kind != terms.Synonym && t.Kind != terms.Phrase {
			ideal += inPassage + inDocument
		}
		entry, count, extra := int32(-1), 0.0, 0.0
		endDocument := func() {
			if entry >= 0 {
				documents[entry] += float32(inDocument * saturate(count+extra, float64(s.entries[entry].length), usualDocument, docB))
			}
		}
		for _, p := range t.postings {
			r := s.rows[p.row]
			if !s.scope.has(r) {
				continue
			}
			scores[p.row] += float32(inPassage * saturate(float64(p.count)+boost[p.field], float64(r.length), usualPassage, b))
			if r.entry != entry {
				endDocument()
				entry, count, extra = r.entry, 0, 0
			}
			count, extra = count+float64(p.count), max(extra, docBoost[p.field])
		}
		endDocument()
	}
	for i, score := range scores {
		if score > 0 {
			entry := s.rows[i].entry
			scores[i] = (score + documents[entry]) * s.scope.prior[entry] / float32(max(ideal, 1e-9))
		}
	}
	return scores
}

// score returns each row's score, zero for no match, and by how many standard
// deviations each row is more similar to the query than the average one.
//
// Keyword scores are a share of the ideal, so they decide when a passage has
// the question's words, and leave it to the vectors when none does. Standard
// scores make that balance the same for any embedding model.
func (s *search) score(q Query) (scores, standard []float32, err error) {
	if s.scope.passages == 0 {
		return nil, nil, nil
	}
	if q.Similar == nil {
		return s.keywords(), nil, nil
	}
	ids, err := s.rowsByID()
	if err != nil {
		return nil, nil, err
	}
	var similar []ranked
	var sum, squares float64
	q.Similar(func(id string, cosine float32) {
		if n, ok := ids[id]; ok && s.scope.has(s.rows[n]) {
			similar = append(similar, ranked{n, cosine})
			sum, squares = sum+float64(cosine), squares+float64(cosine*cosine)
		}
	})
	mean := sum / float64(len(similar))
	deviation := math.Sqrt(max(squares/float64(len(similar))-mean*mean, 1e-9))
	if q.VectorOnly {
		scores = make([]float32, len(s.rows))
	} else {
		scores = s.keywords()
	}
	standard = make([]float32, len(s.rows))
	trust := float32(1)
	if top := float64(slices.Max(scores)); top < P("trust", 0.2) {
		trust = float32(top / P("trust", 0.2))
	}
	vec := float32(P("vector", 0.05))
	for _, r := range similar {
		standard[r.row] = float32((float64(r.score) - mean) / deviation)
		scores[r.row] = trust*scores[r.row] + vec*max(standard[r.row]+1.5, 0)*s.scope.prior[s.rows[r.row].entry]
	}
	return scores, standard, nil
}

// best returns the n rows with the highest scores above zero, in order.
func best(scores []float32, n int) []ranked {
	top := make([]ranked, 0, n+1)
	for i, score := range scores {
		if score > 0 && (len(top) < n || score > top[n-1].score) {
			r := ranked{int32(i), score}
			at, _ := slices.BinarySearchFunc(top, r, func(a, b ranked) int {
				return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.row, b.row))
			})
			top = slices.Insert(top, at, r)
			top = top[:min(len(top), n)]
		}
	}
	return top
}

func (s *search) hits(top []ranked, limit int) ([]Hit, error) {
	var hits []Hit
	quote := s.quoter()
	for _, r := range top {
		if len(hits) == limit {
			break
		}
		found, err := s.load(r.row)
		if err != nil {
			return nil, err
		}
		repeats := func(h Hit) bool {
			return h.Passage.Text == found.Passage.Text && h.Title == found.Title && slices.Equal(h.Passage.Headings, found.Passage.Headings)
		}
		if !slices.ContainsFunc(hits, repeats) {
			hits = append(hits, Hit{found, float64(r.score), quote(found.Passage.Text)})
		}
	}
	return hits, nil
}

// quoter returns a function that picks a passage's best quote.
func (s *search) quoter() func(passage string) string {
	bits := map[string]uint64{}
	var weights []float64
	for _, t := range s.terms {
		if t.weight > 0 && t.passages > 0 && t.Kind != terms.Phrase && len(weights) < 64 {
			for _, form := range t.Forms {
				if !strings.Contains(form, " ") {
					bits[form] |= 1 << len(weights)
				}
			}
			weights = append(weights, t.weight*rarity(t.passages, s.scope.passages))
		}
	}
	find := func(text string) (set uint64) {
		s.ix.analyzer.Each(text, func(term []byte) { set |= bits[string(term)] })
		return set
	}
	weigh := func(set uint64) (sum float64) {
		for i, w := range weights {
			sum += w * float64(set>>i&1)
		}
		return sum
	}
	return func(passage string) string { return document.Quote(passage, find, weigh) }
}
