package index

import (
	"math"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A sought term is one of a question's, with what the scope knows of it.
type sought struct {
	terms.Term
	// postings may include rows outside the scope.
	postings []posting
	// passages, documents and count say how often the scope has it.
	passages, documents, count int
	// headed reports that a title or a heading has it.
	headed bool
	// cohesion is the share of its rarer ideograph's uses that a Pair has.
	cohesion float64
	weight   float64
}

// A search is one question put to one scope.
type search struct {
	*View
	scope *scope
	units []terms.Unit
	terms []*sought
}

func (v *View) newSearch(f Filter, text string) (*search, error) {
	q := v.ix.analyzer.Question(text)
	s := &search{View: v, scope: v.scope(f), units: q.Units}
	if s.scope.passages == 0 {
		return s, nil
	}
	if s.class(0, len(s.units)) == terms.Filler {
		for i := range s.units {
			s.units[i].Class = terms.General
		}
	}
	for _, t := range q.Terms {
		if s.class(t.From, t.To) == terms.Filler && t.Kind != terms.Synonym {
			continue
		}
		found, err := s.look(t)
		if err != nil {
			return nil, err
		}
		s.terms = append(s.terms, found)
	}
	s.learnWords()
	seen := map[string]bool{}
	for _, t := range s.terms {
		if key := strings.Join(t.Forms, ","); !seen[key] {
			t.weight = s.weigh(t)
			seen[key] = t.weight > 0
		}
	}
	return s, nil
}

// class returns the most telling class in a range of units.
func (s *search) class(from, to int) terms.Class {
	class := terms.Filler
	for _, u := range s.units[from:to] {
		class = max(class, u.Class)
	}
	return class
}

func (s *search) look(t terms.Term) (*sought, error) {
	postings, err := s.find(`"` + strings.Join(t.Forms, `" OR "`) + `"`)
	found := &sought{Term: t, postings: postings}
	last := int32(-1)
	for _, p := range postings {
		if r := s.rows[p.row]; s.scope.has(r) {
			found.passages++
			found.count += int(p.count)
			found.headed = found.headed || p.field != inText
			if r.entry != last {
				found.documents++
				last = r.entry
			}
		}
	}
	return found, err
}

// learnWords lets the material overrule the word lists. A pair of ideographs
// that it uses as a word is one, even if half of it is a filler alone (对象),
// and a general word that it has in a heading is a topic.
func (s *search) learnWords() {
	counts := make([]int, len(s.units))
	for _, t := range s.terms {
		if t.Kind == terms.Char {
			counts[t.From] = t.count
		}
	}
	for _, t := range s.terms {
		if t.Kind != terms.Pair || t.count == 0 {
			continue
		}
		known := slices.DeleteFunc(slices.Clone(counts[t.From:t.To]), func(n int) bool { return n == 0 })
		t.cohesion = float64(t.count) / float64(slices.Min(append(known, math.MaxInt)))
	}
	for _, t := range s.terms {
		units := s.units[t.From:t.To]
		switch {
		case t.Kind == terms.Word && t.headed && P("promote", 1) > 0:
			units[0].Class = terms.Topical
		case t.Kind != terms.Pair:
		case units[0].Bound && units[1].Bound && !units[1].Opens:
			if t.headed && P("promote", 1) > 0 {
				units[0].Class, units[1].Class = terms.Topical, terms.Topical
			}
		case !units[0].Bound && !units[1].Bound && t.cohesion > P("cohesive", 0.25) && t.count > 2:
			units[0].Class, units[1].Class = terms.Topical, terms.Topical
		}
	}
}

func classWeight(c terms.Class) float64 {
	return [...]float64{terms.Filler: 0, terms.General: P("general", 0.5), terms.Topical: 1}[c]
}

// weigh says how much a term counts, apart from how rare it is.
func (s *search) weigh(t *sought) float64 {
	first, last := s.units[t.From], s.units[t.To-1]
	least, most := classWeight(min(first.Class, last.Class)), classWeight(max(first.Class, last.Class))
	burst := 1.0
	if t.documents > 0 {
		burst = math.Pow(float64(t.count)/float64(t.documents), P("burst", 0))
	}
	switch t.Kind {
	case terms.Part:
		return P("part", 0.4) * burst
	case terms.Phrase:
		return P("phrase", 0.3) * (least + P("edge", 0.2)*(most-least))
	case terms.Char:
		return P("char", 0.6) * most * burst
	case terms.Pair:
		return P("pair", 0.7) * (least + P("edge", 0.2)*(most-least)) * burst * (1 - P("loose", 0)*(1-min(1, t.cohesion*4)))
	case terms.Synonym:
		return P("syn", 0.4) * max(most, classWeight(terms.General))
	}
	return most * burst
}

// rarity is BM25's inverse document frequency.
func rarity(with, of int) float64 {
	return math.Log(1 + (float64(of-with)+0.5)/(float64(with)+0.5))
}
