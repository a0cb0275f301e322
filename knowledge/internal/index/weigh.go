package index

import (
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A queryTerm is a term of the question, with its statistics in the scope.
type queryTerm struct {
	terms.Term
	// postings may include rows outside the scope.
	postings []posting
	// count says how often the scope has it, and the others in how many places.
	count, passages, documents, titles int
	// headed reports that a title or a heading has it.
	headed bool
	// weight is how much it counts, apart from how rare it is. A repeat has none.
	weight float64
}

// A search is one question put to one scope.
type search struct {
	*View
	scope *scope
	units []terms.Unit
	// asked is nil unless the question is introductory.
	asked *terms.Question
	terms []*queryTerm
	// vague reports that the question has nothing but fillers.
	vague bool
	// byKeyword has a score for each row, and byVector a cosine for some, once they are scored.
	byKeyword []float32
	byVector  []ranked
}

func (v *View) newSearch(f Filter, text string) (*search, error) {
	q := v.ix.analyzer.Question(text)
	s := &search{View: v, scope: v.scope(f), units: q.Units}
	if q.Introductory {
		s.asked = &q
	}
	if s.scope.passages == 0 {
		return s, nil
	}
	if s.vague = s.class(0, len(s.units)) == terms.Filler; s.vague {
		for i := range s.units {
			s.units[i].Class = terms.General
		}
	}
	for _, t := range q.Terms {
		if s.class(t.From, t.To) == terms.Filler && t.Kind != terms.Synonym {
			continue
		}
		found, err := s.lookUp(t)
		if err != nil {
			return nil, err
		}
		s.terms = append(s.terms, found)
	}
	if err := s.learnWords(); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, t := range s.terms {
		if key := strings.Join(t.Forms, ","); !seen[key] {
			t.weight = s.weigh(t)
			seen[key] = t.weight > 0
		}
	}
	s.translate()
	return s, nil
}

// class returns the highest class in a range of units.
func (s *search) class(from, to int) terms.Class {
	class := terms.Filler
	for _, u := range s.units[from:to] {
		class = max(class, u.Class)
	}
	return class
}

func (s *search) lookUp(t terms.Term) (*queryTerm, error) {
	match := `"` + strings.Join(t.Forms, `" OR "`) + `"`
	if t.Kind == terms.Near {
		match = `NEAR("` + strings.Join(t.Forms, `" "`) + `", 4)`
	}
	postings, err := s.find(match)
	found := &queryTerm{Term: t, postings: postings}
	last := int32(-1)
	for _, p := range postings {
		if r := s.rows[p.row]; s.scope.has(r) {
			found.passages++
			found.count += int(p.count)
			found.headed = found.headed || p.field != inText
			if r.entry != last {
				found.documents++
				if p.field == inTitle {
					found.titles++
				}
				last = r.entry
			}
		}
	}
	return found, err
}

// learnWords lets the material overrule the word lists. A pair of ideographs is
// a word, even if one alone is a filler, as in 对象, when it accounts for many of
// the uses of one of them and for some of the other's.
func (s *search) learnWords() error {
	const many, some = 4, 100
	uses := make([]int, len(s.units))
	for _, t := range s.terms {
		switch units := s.units[t.From:t.To]; {
		case t.Kind == terms.Char:
			uses[t.From] = t.count
		case t.Kind != terms.Pair || t.count <= 2 || units[0].Bound || units[1].Bound:
		case slices.ContainsFunc(uses[t.From:t.To], func(n int) bool { return n > 0 && n < many*t.count }):
			lesser := slices.MinFunc(units, func(a, b terms.Unit) int { return int(a.Class - b.Class) })
			other, err := s.lookUp(terms.Term{Forms: []string{lesser.Text}})
			if err != nil {
				return err
			}
			if other.count < some*t.count {
				units[0].Class, units[1].Class = terms.Topical, terms.Topical
			}
		}
	}
	return nil
}

var (
	classWeights = [...]float64{terms.Filler: 0, terms.General: 0.6, terms.Topical: 1}
	kindWeights  = [...]float64{terms.Word: 1, terms.Part: 0.4, terms.Near: 0.2, terms.Char: 0.6, terms.Pair: 0.5, terms.Synonym: 0.7}
)

func (s *search) weigh(t *queryTerm) float64 {
	first, last := classWeights[s.units[t.From].Class], classWeights[s.units[t.To-1].Class]
	class := max(first, last)
	switch t.Kind {
	case terms.Near:
		class = min(first, last)
	case terms.Pair:
		class = 0.6*min(first, last) + 0.4*class
	case terms.Synonym:
		class = max(class, classWeights[terms.General])
	}
	return kindWeights[t.Kind] * class
}

// translate lets other words stand in fully for a listed word that the scope
// never uses, as 接口 does for 介面.
func (s *search) translate() {
	for _, other := range s.terms {
		if other.Kind != terms.Synonym || other.count == 0 || other.weight == 0 {
			continue
		}
		whole := terms.Word
		if s.units[other.From].Ideograph {
			whole = terms.Pair
		}
		within := func(t *queryTerm) bool { return t != other && t.From >= other.From && t.To <= other.To }
		if !slices.ContainsFunc(s.terms, func(t *queryTerm) bool { return within(t) && t.Kind == whole && t.count == 0 }) {
			continue
		}
		for _, t := range s.terms {
			if t != other && t.Kind != terms.Synonym && t.From < other.To && t.To > other.From {
				t.weight = 0
			}
		}
		other.Kind = terms.Word
		other.weight = s.weigh(other)
	}
}

// rarity is BM25's inverse document frequency.
func rarity(with, of int) float64 {
	return math.Log(1 + (float64(of-with)+0.5)/(float64(with)+0.5))
}
