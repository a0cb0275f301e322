package index

import (
	"cmp"
	"slices"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// Evidence is what the documents have to say on a question.
type Evidence struct {
	Hits    []Hit
	Covered bool
	Missing []string
}

const (
	// citations is the most passages that an answer rests on.
	citations = 3
	// enough is the coverage, less doubt, from which a passage is on the subject.
	enough = 0.33
)

// Evidence finds the best passages, from different documents where several are
// good, and judges whether they are about what was asked.
func (v *View) Evidence(q Query) (Evidence, error) {
	s, err := v.newSearch(q.Filter, q.Text)
	if err != nil {
		return Evidence{}, err
	}
	scores, standard, err := s.score(q)
	if err != nil {
		return Evidence{}, err
	}
	top := s.spread(best(scores, 100))
	hits, err := s.hits(top, citations)
	if err != nil {
		return Evidence{}, err
	}
	needs := s.needs()
	e := Evidence{Hits: hits, Missing: s.missing(needs)}
	for _, r := range top[:min(len(top), citations)] {
		support := s.coverage(needs, r.row) - s.doubt(needs)
		if standard != nil {
			support += 0.1 * max(float64(standard[r.row])-3, 0)
		}
		e.Covered = e.Covered || support > enough && !s.vague
	}
	return e, nil
}

// spread drops passages far behind the best, and moves back those whose
// document is already there.
func (s *search) spread(top []ranked) []ranked {
	seen := map[int32]bool{}
	var first, again []ranked
	for _, r := range top {
		entry := s.rows[r.row].entry
		switch share := float64(r.score / top[0].score); {
		case !seen[entry] && share >= 0.55:
			first = append(first, r)
		case seen[entry] && share >= 0.75:
			again = append(again, r)
		}
		seen[entry] = true
	}
	return append(first, again...)
}

// A need is how much an answer must have one unit of the question.
type need struct {
	weight float64
	// uses counts the word, or another for it, in the scope.
	uses int
	// headed reports that a title or a heading has it.
	headed bool
	// alone marks an ideograph that is a word by itself.
	alone bool
}

var needWeights = [...]float64{terms.Filler: 0, terms.General: 0.2, terms.Topical: 1}

// needs weighs each unit by its class and its rarity. A word that the scope
// lacks is the rarest of all.
func (s *search) needs() []need {
	const commonest = 0.2
	topical := func(i int) bool {
		return i >= 0 && i < len(s.units) && s.units[i].Ideograph && s.units[i].Class == terms.Topical
	}
	needs := make([]need, len(s.units))
	for i, u := range s.units {
		needs[i] = need{weight: 1, alone: u.Ideograph && !u.Bound && !topical(i-1) && !topical(i+1)}
	}
	for _, t := range s.terms {
		rare := rarity(t.passages, s.scope.passages) / rarity(0, s.scope.passages)
		for i := t.From; i < t.To; i++ {
			if n := &needs[i]; s.strength(t, *n) > 0.5 {
				n.weight = min(n.weight, commonest+(1-commonest)*rare)
				n.uses, n.headed = max(n.uses, t.count), n.headed || t.headed
			}
		}
	}
	for i, u := range s.units {
		if needs[i].weight *= needWeights[u.Class]; u.Ideograph {
			needs[i].weight /= 2
		}
	}
	return needs
}

// strength says how far finding a term meets the need for one of its units.
func (s *search) strength(t *sought, n need) float64 {
	switch {
	case t.Kind == terms.Word, t.Kind == terms.Pair && min(s.units[t.From].Class, s.units[t.To-1].Class) != terms.Filler:
		return 1
	case t.Kind == terms.Synonym, t.Kind == terms.Char && n.alone:
		return 0.8
	case t.Kind == terms.Char, t.Kind == terms.Part:
		return 0.4
	}
	return 0
}

// doubt grows with the question's topical words that the scope never uses or,
// if it is large, mentions only in passing. Names count most: a course that
// never says "Kafka" does not teach it, whatever else matches. Doubt never
// outweighs a passage that has all of the question's words.
func (s *search) doubt(needs []need) float64 {
	const large = 300
	absent, total, names := 0.0, 1e-9, 0.0
	for i, n := range needs {
		if total += n.weight; s.units[i].Class != terms.Topical || n.headed {
			continue
		}
		absence, ofName := 1.0, 1.0
		if n.uses > 0 {
			passing := min(1, float64(s.scope.passages)/large) / float64(n.uses)
			absence, ofName = 0.8*passing, 0.5*passing
		}
		if absent += n.weight * absence; s.units[i].Name {
			names += ofName
		}
	}
	return 0.4*absent/total + 0.3*min(names, 1)
}

// coverage returns the share of the needs that a passage meets. What only the
// rest of its document has counts for less.
func (s *search) coverage(needs []need, n int32) float64 {
	met := make([]float64, len(needs))
	entry := s.rows[n].entry
	for _, t := range s.terms {
		at, here := slices.BinarySearchFunc(t.postings, n, func(p posting, n int32) int { return cmp.Compare(p.row, n) })
		beside := func(i int) bool { return i >= 0 && i < len(t.postings) && s.rows[t.postings[i].row].entry == entry }
		share := 0.0
		if here {
			share = 1
		} else if beside(at-1) || beside(at) {
			share = 0.4
		}
		for i := t.From; i < t.To; i++ {
			met[i] = max(met[i], share*s.strength(t, needs[i]))
		}
	}
	sum, total := 0.0, 1e-9
	for i, n := range needs {
		sum, total = sum+n.weight*met[i], total+n.weight
	}
	return sum / total
}

// missing returns the topical words that the scope lacks.
func (s *search) missing(needs []need) []string {
	var words []string
	open := false
	for i, u := range s.units {
		lacks := needs[i].uses == 0 && u.Class == terms.Topical
		if lacks && open && u.Ideograph {
			words[len(words)-1] += u.Text
		} else if lacks {
			words = append(words, u.Text)
		}
		open = lacks && u.Ideograph
	}
	return words
}
