package index

import (
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

// A Respelling is a word of a question that was taken for a slip, and the word that was searched for.
type Respelling struct{ Typed, Meant string }

// newQuestion is newSearch for a question in a learner's own words. It leaves out words such
// as "in simple terms", respells words that the scope lacks, and discounts everyday ones that it lacks.
func (v *View) newQuestion(f Filter, text string) (s *search, slips []Respelling, err error) {
	const mostRespelled = 4
	text = terms.Unframed(text)
	if s, err = v.newSearch(f, text); err != nil {
		return nil, nil, err
	}
	respelled, tried := text, 0
	for i, n := range s.needs() {
		u := s.units[i]
		if u.Ideograph || u.Class != terms.Topical || n.uses > 0 || tried == mostRespelled || v.ix.analyzer.IsEveryday(u.Text) {
			continue
		}
		tried++
		meant, err := s.respell(u.Text)
		if err != nil {
			return nil, nil, err
		}
		if meant.Word != "" {
			respelled = strings.Replace(respelled, u.Text, meant.Word, 1)
		}
		if meant.Typo {
			slips = append(slips, Respelling{u.Text, meant.Word})
		}
	}
	if respelled != text {
		if s, err = v.newSearch(f, respelled); err != nil {
			return nil, nil, err
		}
	}
	s.discountUnused()
	return s, slips, nil
}

// respell returns the other spelling of a word that the scope uses most, or none.
func (s *search) respell(word string) (best terms.Spelling, _ error) {
	most, counted := 0, map[string]bool{}
	for _, other := range s.ix.analyzer.Spellings(word) {
		if counted[other.Stem] || other.Typo && best.Word != "" && !best.Typo {
			continue
		}
		known, err := s.termsLike(other.Stem)
		if err != nil {
			return best, err
		}
		if counted[other.Stem] = true; !known[other.Stem] {
			continue
		}
		found, err := s.lookUp(terms.Term{Forms: []string{other.Stem}})
		if err != nil {
			return best, err
		}
		if found.count > most {
			best, most = other, found.count
		}
	}
	return best, nil
}

// termsLike returns the indexed terms that start with the same two letters as a stem.
func (v *View) termsLike(stem string) (map[string]bool, error) {
	prefix := stem[:min(len(stem), 2)]
	if known, ok := v.vocabulary[prefix]; ok {
		return known, nil
	}
	known := map[string]bool{}
	err := v.ix.run("SELECT term FROM vocabulary WHERE term >= ? AND term < ?", func(s *sqlite3.Stmt) error {
		known[s.ColumnText(0)] = true
		return nil
	}, prefix, prefix+"{")
	if err == nil {
		v.vocabulary[prefix] = known
	}
	return known, err
}

// discountUnused makes little of the everyday words that the scope never uses, since a
// learner's wording is no sign that the subject is missing.
func (s *search) discountUnused() {
	const unusedShare = 0.3
	inWord := make([]bool, len(s.units))
	for _, t := range s.terms {
		if t.count > 0 && (t.Kind == terms.Word || t.Kind == terms.Pair && min(s.units[t.From].Class, s.units[t.To-1].Class) != terms.Filler) {
			inWord[t.From], inWord[t.To-1] = true, true
		}
	}
	for _, t := range s.terms {
		if t.Kind != terms.Word && t.Kind != terms.Char && t.Kind != terms.Pair || inWord[t.From] || inWord[t.To-1] || s.units[t.From].Name {
			continue
		}
		word := s.units[t.From].Text
		if t.Kind == terms.Pair {
			word += s.units[t.To-1].Text
		}
		if s.ix.analyzer.IsEveryday(strings.ToLower(word)) {
			for i := t.From; i < t.To; i++ {
				s.units[i].Class = min(s.units[i].Class, terms.General)
			}
		}
	}
	for _, t := range s.terms {
		if t.weight > 0 {
			t.weight = min(t.weight, s.weigh(t))
		}
		if t.count == 0 && min(s.units[t.From].Class, s.units[t.To-1].Class) != terms.Topical {
			t.weight *= unusedShare
		}
	}
}
