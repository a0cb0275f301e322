package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A Query is what to rank passages by.
type Query struct {
	Filter
	Text string
	// Similar is nil for a search by keyword only.
	Similar Similarity
	// Strays are the similarities of off-topic questions. Evidence needs them as a baseline if Similar is set.
	Strays []Similarity
	// VectorOnly ranks by Similar alone.
	VectorOnly bool
}

// A Similarity visits passage IDs with their cosine to some text.
type Similarity func(visit func(id string, cosine float32))

// A Hit is a ranked passage, and the part of it that bears on the query.
type Hit struct {
	Found
	Score float64
	Quote string
	row   int32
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
	scores, err := s.score(q)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	marks := s.marker()
	for _, r := range best(scores, 2*limit) {
		found, err := s.load(r.row)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hits, found.repeats) {
			hits = append(hits, Hit{found, float64(r.score), cmp.Or(marks.quote(found.Passage.Text), found.Passage.Text), r.row})
		}
		if len(hits) == limit {
			break
		}
	}
	return hits, nil
}

func (f Found) repeats(h Hit) bool {
	return h.Passage.Text == f.Passage.Text && h.Title == f.Title && slices.Equal(h.Passage.Headings, f.Passage.Headings)
}

// The settings of keyword ranking.
const (
	// k1 and the two b are BM25's.
	k1, passageB, documentB = 1.2, 0.75, 0.6
	// documentShare of a passage's score comes from its document as a whole.
	documentShare = 0.4
	// titleShare rewards a term of the title by how few titles have it.
	titleShare = 0.15
	// asideShare is what is left of the score of a passage that teaches nothing.
	asideShare = 0.4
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
			if s.scope.isAside(s.rows[i]) {
				scores[i] *= asideShare
			}
		}
	}
	return scores
}

// add adds a term's part to the scores of rows and of entries, and returns the
// most that BM25 could give for it.
func (s *search) add(t *queryTerm, scores, documents []float32) float64 {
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

// score returns each row's score, and zero for no match.
//
// Keyword scores are a share of the ideal, so they decide when a passage has
// the question's words, and leave it to the vectors when none does. A vector
// counts by how many standard deviations it is nearer than the average one,
// which makes that balance the same for any embedding model.
func (s *search) score(q Query) (scores []float32, err error) {
	const perDeviation, unrelated = 0.05, -1.5
	if s.scope.passages == 0 {
		return nil, nil
	}
	s.byKeyword = s.keywords()
	if q.Similar == nil {
		return s.byKeyword, nil
	}
	if s.byVector, err = s.cosines(q.Similar); err != nil {
		return nil, err
	}
	var sum, squares float64
	for _, r := range s.byVector {
		sum, squares = sum+float64(r.score), squares+float64(r.score*r.score)
	}
	mean := sum / float64(len(s.byVector))
	deviation := math.Sqrt(max(squares/float64(len(s.byVector))-mean*mean, 1e-9))
	scores = make([]float32, len(s.rows))
	if !q.VectorOnly {
		copy(scores, s.byKeyword)
	}
	for _, r := range s.byVector {
		standard := float32((float64(r.score) - mean) / deviation)
		scores[r.row] += perDeviation * max(standard-unrelated, 0) * s.scope.prior[s.rows[r.row].entry]
	}
	return scores, nil
}

// cosines returns the similarity of each row of the scope.
func (s *search) cosines(similar Similarity) ([]ranked, error) {
	ids, err := s.rowsByID()
	if err != nil {
		return nil, err
	}
	all := make([]ranked, 0, s.scope.passages)
	similar(func(id string, cosine float32) {
		if n, ok := ids[id]; ok && s.scope.has(s.rows[n]) {
			all = append(all, ranked{n, cosine})
		}
	})
	return all, nil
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
