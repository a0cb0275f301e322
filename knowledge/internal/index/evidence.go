package index

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// Evidence is what the documents have to say on a question.
type Evidence struct {
	Hits    []Hit
	Covered bool
	Missing []string
}

// citations is the most passages that an answer rests on.
const citations = 3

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
	if len(top) == 0 {
		return e, nil
	}
	cover, z := 0.0, 0.0
	for _, r := range top[:min(len(top), citations)] {
		cover = max(cover, s.coverage(needs, r.row))
		if standard != nil {
			z = max(z, float64(standard[r.row]))
		}
	}
	total, unknown, names := 0.0, 0.0, 0.0
	dbg := ""
	for i, n := range needs {
		total += n.weight
		mark := ""
		if n.unknown && s.units[i].Class == terms.Topical {
			unknown += n.weight
			mark = "!"
			if s.units[i].Name {
				names++
			}
		}
		if n.weight > 0 {
			dbg += fmt.Sprintf("%s%s%.0f ", s.units[i].Text, mark, n.weight*10)
		}
	}
	x := cover - P("unk", 0.5)*unknown/total - P("name", 0.2)*min(names, 1) + P("z", 0)*max(z-3, 0)
	e.Covered = x > P("cover", 0.3)
	if Trace != nil {
		Trace(fmt.Sprintf("%.2f c%.2f u%.2f s%.2f z%.1f %s", x, cover, unknown/total, top[0].score, z, dbg))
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
		case !seen[entry] && share >= P("near", 0.55):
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
	// unknown reports that the scope has neither the word nor another for it.
	unknown bool
	// alone marks an ideograph that is a word by itself.
	alone bool
}

func (s *search) needs() []need {
	needs := make([]need, len(s.units))
	rarest := rarity(0, s.scope.passages)
	for i, u := range s.units {
		joined := func(j int) bool {
			return j >= 0 && j < len(s.units) && s.units[j].Ideograph && s.units[j].Class == terms.Topical
		}
		needs[i] = need{weight: 1, unknown: true, alone: u.Ideograph && !u.Bound && !joined(i-1) && !joined(i+1)}
	}
	for _, t := range s.terms {
		for i := t.From; i < t.To && t.passages > 0; i++ {
			if s.strength(t, needs[i]) >= 0.6 {
				needs[i].unknown = false
				needs[i].weight = min(needs[i].weight, P("floor", 0.15)+(1-P("floor", 0.15))*rarity(t.passages, s.scope.passages)/rarest)
			}
		}
	}
	for i, u := range s.units {
		needs[i].weight *= [...]float64{terms.Filler: 0, terms.General: P("cgeneral", 0.25), terms.Topical: 1}[u.Class]
		if u.Ideograph {
			needs[i].weight *= P("cchar", 0.5)
		}
	}
	return needs
}

// strength says how far finding a term meets the need for one of its units.
func (s *search) strength(t *sought, n need) float64 {
	switch t.Kind {
	case terms.Word:
		return 1
	case terms.Pair:
		if min(s.units[t.From].Class, s.units[t.To-1].Class) == terms.Filler {
			return 0
		}
		return 1
	case terms.Char:
		if n.alone {
			return 0.8
		}
		return P("cuni", 0.3)
	case terms.Synonym:
		return 0.8
	case terms.Part:
		return 0.3
	}
	return 0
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
			share = P("elsewhere", 0.5)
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
		lacks := needs[i].unknown && u.Class == terms.Topical
		if lacks && open && u.Ideograph {
			words[len(words)-1] += u.Text
		} else if lacks {
			words = append(words, u.Text)
		}
		open = lacks && u.Ideograph
	}
	return words
}
