package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// Evidence is what the documents have to say on a question.
type Evidence struct {
	Hits    []Hit
	Covered bool
	// Near reports that the hits fall a little short of covering it.
	Near    bool
	Missing []string
	Slips   []Respelling
}

const (
	// citations is the most passages that an answer rests on.
	citations = 3
	// candidates is how many passages are read to find them.
	candidates = 60
)

// Evidence finds the best passages, from different documents where several are
// good, and judges whether they are about what was asked.
func (v *View) Evidence(q Query) (Evidence, error) {
	s, slips, err := v.newQuestion(q.Filter, q.Text)
	if err != nil {
		return Evidence{}, err
	}
	scores, err := s.score(q)
	if err != nil {
		return Evidence{}, err
	}
	for i := range scores {
		if r := s.rows[i]; scores[i] > 0 && (s.scope.isAside(r) || s.entries[r.entry].Contents) {
			scores[i] = 0
		}
	}
	hits, err := s.reread(best(scores, candidates))
	if err != nil {
		return Evidence{}, err
	}
	hits = spread(hits)
	needs := s.needs()
	e := Evidence{Hits: hits, Missing: s.missing(needs), Slips: slips}
	if len(hits) > 0 && !s.vague {
		var margin float64
		margin, err = s.margin(q, needs, hits)
		if q.Similar == nil && s.onlyApart(needs, hits) {
			margin = min(margin, 0)
		}
		e.Covered, e.Near = margin > 0, margin <= 0 && s.near(margin, needs, hits[0])
	}
	return e, err
}

// margin is above zero if the hits are on the question's subject. The weights are
// set on the questions for tuning, and never on the held-out questions.
func (s *search) margin(q Query, needs []need, hits []Hit) (float64, error) {
	const (
		enough                          = 0.6
		perMet, perShare                = 0.28, 0.2
		perHeaded, perDoubt             = 0.25, 0.8
		perNearness, usualNearness      = 0.06, 2.0
		acrossLanguages, perUnknownName = 2.75, 2.0
	)
	var score, met, headed, total float64
	for _, h := range hits {
		score, met = max(score, float64(s.byKeyword[h.row])), max(met, s.met(needs, h.row))
	}
	for i, n := range needs {
		if total += n.weight; n.headed && s.units[i].Class == terms.Topical {
			headed += n.weight
		}
	}
	doubt, unknownNames := s.doubt(needs)
	support := score + perMet*math.Log1p(met) + (perShare*met+perHeaded*headed)/total - perDoubt*doubt
	if slices.ContainsFunc(hits, s.verbatim) {
		return enough, nil
	}
	if q.Similar == nil {
		return support - enough, nil
	}
	near, err := s.nearness(q)
	// Words say little about a passage in another language.
	if hits[0].Language != core.LanguageOf(q.Text) && near-perUnknownName*unknownNames > acrossLanguages {
		return enough, err
	}
	return support + perNearness*(near-usualNearness) - enough, err
}

// onlyApart reports whether a question of two spelled key words has one that a large scope uses only in
// passing, and no hit has both. "Elasticity of gold" is then about neither passage.
func (s *search) onlyApart(needs []need, hits []Hit) bool {
	const large, inPassing, both = 300, 3, 1.5
	topical, passing := 0, false
	needs = slices.Clone(needs)
	for i, n := range needs {
		switch u := s.units[i]; {
		case u.Class != terms.Topical:
			needs[i].weight = 0
		case u.Ideograph:
			return false
		default:
			needs[i].weight = 1
			topical, passing = topical+1, passing || n.uses <= inPassing && !n.headed
		}
	}
	return topical == 2 && passing && s.scope.passages >= large &&
		!slices.ContainsFunc(hits, func(h Hit) bool { return s.met(needs, h.row) >= both })
}

// near reports whether a hit that is no answer is still worth a look: it falls a little
// short, or has a fair share of a question that names nothing unknown.
func (s *search) near(margin float64, needs []need, best Hit) bool {
	const shortBy, fairShare = 0.25, 1.0 / 3
	total := 0.0
	for _, n := range needs {
		total += n.weight
	}
	_, unknownNames := s.doubt(needs)
	return margin > -shortBy || unknownNames == 0 && s.met(needs, best.row) > fairShare*total
}

// verbatim reports whether a passage has all of the question's words, and has
// them together as the question does.
func (s *search) verbatim(h Hit) bool {
	return !slices.ContainsFunc(s.terms, func(t *queryTerm) bool {
		_, here := position(t.postings, h.row)
		return !here && t.Kind != terms.Synonym && t.Kind != terms.Part && min(s.units[t.From].Class, s.units[t.To-1].Class) != terms.Filler
	})
}

// nearness says by how many standard deviations the question comes nearer to
// some passage than stray questions do. A cosine alone means something else for
// each embedding model. It uses quartiles, since the material may answer a few strays.
func (s *search) nearness(q Query) (float64, error) {
	highest := func(cosines []ranked) (most float64) {
		for _, r := range cosines {
			most = max(most, float64(r.score))
		}
		return most
	}
	chance := s.scope.chance
	for _, stray := range q.Strays[len(chance):] {
		cosines, err := s.cosines(stray)
		if err != nil {
			return 0, err
		}
		chance = append(chance, highest(cosines))
	}
	slices.Sort(chance)
	s.scope.chance = chance
	const quartilesApart = 1.35
	n := len(chance)
	return (highest(s.byVector) - chance[n/2]) / max((chance[3*n/4]-chance[n/4])/quartilesApart, 0.01), nil
}

// spread picks the passages to cite. It drops those far behind the best, and
// moves back those whose document is already there.
func spread(hits []Hit) []Hit {
	seen := map[*Entry]bool{}
	var first, again []Hit
	for i, h := range hits {
		switch share := h.Score / hits[0].Score; {
		case slices.ContainsFunc(hits[:i], h.repeats):
		case !seen[h.Entry] && share >= 0.5:
			first = append(first, h)
		case seen[h.Entry] && share >= 0.75:
			again = append(again, h)
		}
		seen[h.Entry] = true
	}
	first = append(first, again...)
	first = first[:min(len(first), citations)]
	slices.SortStableFunc(first, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return first
}

// A need says how important it is that an answer contains one word or character of the question.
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
func (s *search) strength(t *queryTerm, n need) float64 {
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
// never says "Kafka" does not teach it, whatever else matches. unknownNames
// is the part that comes from such names, from 0 to 1.
func (s *search) doubt(needs []need) (doubt, unknownNames float64) {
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
	return 0.4*absent/total + 0.3*min(names, 1), min(names, 1)
}

// met returns the weight of the needs that a passage meets. What only the
// rest of its document has counts for less.
func (s *search) met(needs []need, n int32) float64 {
	met := make([]float64, len(needs))
	entry := s.rows[n].entry
	for _, t := range s.terms {
		at, here := position(t.postings, n)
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
	sum := 0.0
	for i, n := range needs {
		sum += n.weight * met[i]
	}
	return sum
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
