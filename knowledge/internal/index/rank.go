package index

import (
	"cmp"
	"math"
	"math/bits"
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

// The settings of keyword ranking.
const (
	// k1 and the two b are BM25's.
	k1, passageB, documentB = 1.2, 0.75, 0.6
	// documentShare of a passage's score comes from its document as a whole.
	documentShare = 0.4
	// titleShare rewards a term of the title by how few titles have it.
	titleShare = 0.15
)

// A term in a title or a heading counts as this many more uses of it.
var (
	passageBoost  = [...]float64{inTitle: 1, inHeadings: 2, inText: 0}
	documentBoost = [...]float64{inTitle: 4, inHeadings: 2, inText: 0}
)

func saturate(count, relativeLength, b float64) float64 {
	return count / (count + k1*(1-b+b*relativeLength))
}

// keywords scores each row by BM25, of the passage and of its whole document,
// as a share of what a passage with every term of the question could get.
func (s *search) keywords() []float32 {
	scores, documents := make([]float32, len(s.rows)), make([]float32, len(s.entries))
	ideal := 1e-9
	for _, t := range s.terms {
		if t.weight == 0 {
			continue
		}
		if most := s.add(t, scores, documents); t.Kind != terms.Synonym && t.Kind != terms.Near {
			ideal += most
		}
	}
	for i, score := range scores {
		if score > 0 {
			entry := s.rows[i].entry
			scores[i] = (score + documents[entry]) * s.scope.prior[entry] / float32(ideal)
		}
	}
	return scores
}

// add adds a term's part to the scores of rows and of entries, and returns the
// most that BM25 could give for it.
func (s *search) add(t *sought, scores, documents []float32) float64 {
	perPassage, perDocument := float64(s.scope.passages)/s.scope.length, float64(s.scope.documents)/s.scope.length
	ofPassage := (1 - documentShare) * t.weight * rarity(max(t.passages, 1), s.scope.passages)
	ofDocument := documentShare * t.weight * rarity(max(t.documents, 1), s.scope.documents)
	ofTitle := titleShare * t.weight * rarity(t.titles, s.scope.documents)
	count, boost := 0.0, 0.0
	for i, p := range t.postings {
		r := s.rows[p.row]
		if !s.scope.has(r) {
			continue
		}
		scores[p.row] += float32(ofPassage * saturate(float64(p.count)+passageBoost[p.field], float64(r.length)*perPassage, passageB))
		count, boost = count+float64(p.count), max(boost, documentBoost[p.field])
		if i+1 < len(t.postings) && s.rows[t.postings[i+1].row].entry == r.entry {
			continue
		}
		documents[r.entry] += float32(ofDocument * saturate(count+boost, float64(s.entries[r.entry].length)*perDocument, documentB))
		if p.field == inTitle {
			documents[r.entry] += float32(ofTitle)
		}
		count, boost = 0, 0
	}
	return ofPassage + ofDocument
}

// score returns each row's score, zero for no match, and by how many standard
// deviations each row is more similar to the query than the average one.
//
// Keyword scores are a share of the ideal, so they decide when a passage has
// the question's words, and leave it to the vectors when none does. Standard
// scores make that balance the same for any embedding model.
func (s *search) score(q Query) (scores, standard []float32, err error) {
	const perDeviation, unrelated = 0.05, -1.5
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
	for _, r := range similar {
		standard[r.row] = float32((float64(r.score) - mean) / deviation)
		scores[r.row] += perDeviation * max(standard[r.row]-unrelated, 0) * s.scope.prior[s.rows[r.row].entry]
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
	marks := map[string]uint64{}
	var weights []float64
	for _, t := range s.terms {
		if t.weight > 0 && t.passages > 0 && t.Kind != terms.Near && len(weights) < 64 {
			for _, form := range t.Forms {
				if !strings.Contains(form, " ") {
					marks[form] |= 1 << len(weights)
				}
			}
			weights = append(weights, t.weight*rarity(t.passages, s.scope.passages))
		}
	}
	find := s.ix.analyzer.Finder(marks)
	weigh := func(set uint64) (sum float64) {
		for ; set != 0; set &= set - 1 {
			sum += weights[bits.TrailingZeros64(set)]
		}
		return sum
	}
	return func(passage string) string { return document.Quote(passage, find, weigh) }
}
