package stance

import (
	"slices"
	"sort"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
	"github.com/kaopu-go/kaopu/text"
)

// An allergy must not depend on a sentence being like an example. So beside the classifier, a text is also read word
// by word, under one rule: any words can keep a food out, but only a phrase whose every word is accounted for can let
// one in. A food that is kept out for want of such a phrase is marked unsure, and the user is told.

// A statement is what the words of a text say of its foods.
type statement struct {
	mention.Message
	setting setting
	clauses []intent.Clause
	phrases []*phrase
	foods   []*named
	// worded reports that it has a word for an allergy, and stated that one is neither denied nor in a general question.
	worded, stated bool
	// asked holds the general questions.
	asked []intent.Span
	// unread holds, for each phrase, the words that neither a list nor an example accounts for.
	unread []string
}

// readStatement reads a text. In a preference, nothing counts as a general question.
func readStatement(m mention.Message, clauses []intent.Clause, in setting) *statement {
	s := &statement{Message: m, setting: in, clauses: clauses, phrases: splitPhrases(m.Text, tokenize(m))}
	kinds := map[int]string{}
	for i, c := range clauses {
		kind := KindOf(clauses, i)
		for _, slot := range c.Slots {
			for at := slot.Start; at < slot.End; at++ {
				kinds[at] = InRole(kind, slot.Role)
			}
		}
	}
	for i, p := range s.phrases {
		s.worded = s.worded || p.has(allergyWord, symptom, care)
		if in != inPreference && s.isGeneralQuestion(i) {
			s.asked = append(s.asked, p.Span)
			continue
		}
		p.parse(func(at int) string { return kinds[at] })
		for _, l := range p.lists {
			s.foods = append(s.foods, l.foods...)
		}
		s.noteUnread(p, clauses)
	}
	for i, p := range s.phrases {
		for _, l := range p.lists {
			switch {
			case l.of != nil:
				s.apply(i, l, l.of)
			case p.isExcepted(l):
				s.readException(i, l)
			case p.predicates == nil:
				s.carryOn(i, l)
			case slices.ContainsFunc(p.predicates, func(d *predicate) bool { return d.stance == Allergy && d.is(allergyWord, symptom) }):
				l.doubt(func(f *named) bool { return !f.classed() })
			}
		}
	}
	for i, p := range s.phrases {
		for _, d := range p.predicates {
			s.referBack(i, d)
		}
		for _, f := range s.foodsIn(p.Start, p.End) {
			f.takenBack = s.isTakenBack(i)
		}
	}
	s.readFondness()
	s.settle()
	s.spareExceptions()
	s.stated = s.stated || slices.ContainsFunc(s.foods, func(f *named) bool { return f.stance == Allergy })
	return s
}

// classed reports whether the classifier is sure of a stance other than an allergy.
func (f *named) classed() bool { return f.kind != "" && f.kind != Remark && f.kind != Allergy }

func permits(stance string) bool { return stance == Allow || stance == Like || stance == Want }

func (l *list) set(stance string) {
	for _, f := range l.foods {
		f.stance = stance
	}
}

// doubt makes allergens of some foods, because they may be.
func (l *list) doubt(which func(*named) bool) {
	for _, f := range l.foods {
		if f.stance != Allergy && which(f) {
			f.stance, f.unsure = Allergy, true
		}
	}
}

func everyFood(*named) bool { return true }

// canAllow reports whether phrase i is plain, and is not followed by a remark that may take it back.
func (s *statement) canAllow(i int) bool {
	if i+1 < len(s.phrases) {
		if next := s.phrases[i+1]; next.lists == nil && next.predicates == nil && !next.plain() && !next.has(detail) {
			return false
		}
	}
	return s.phrases[i].plain() && !s.isTakenBack(i)
}

// isTakenBack reports whether an exception or a denial of no food follows the foods of phrase i: "except Dad", "but he mustn't".
func (s *statement) isTakenBack(i int) bool {
	const near = 3
	if p := s.phrases[i]; p.lists != nil && p.between(p.lists[len(p.lists)-1].last, len(p.tokens), except) {
		return true
	}
	for j := i + 1; j < min(len(s.phrases), i+near) && s.phrases[j].lists == nil; j++ {
		if p := s.phrases[j]; p.has(denial, except) && !p.has(detail) {
			return true
		}
	}
	return false
}

// isSomeoneElses reports whether phrase i only names a person to whom a denial does not apply: "but my son is".
func (s *statement) isSomeoneElses(i int) bool {
	if i == len(s.phrases) {
		return false
	}
	p := s.phrases[i]
	return p.lists == nil && p.predicates == nil && p.has(link, only, except) && p.has(person, they, self, unknown) && !p.has(denial, detail) &&
		(p.contrasted || p.has(only, except) || p.at(len(p.tokens)-1).is(link))
}

// apply gives a list of phrase i the stance of a predicate.
func (s *statement) apply(i int, l *list, d *predicate) {
	switch p := s.phrases[i]; {
	case !permits(d.stance):
		l.set(d.stance)
		for _, f := range l.foods {
			f.firm = d.stance == Refuse && (d.is(upset) || f.kind == Allow && l.of == d && p.plain() && !p.has(past))
			// A denial that was not placed, or "used to be", may mean that there is no allergy.
			f.unsure = d.stance == Allergy && (p.has(denial, past, over) && !p.has(degree) && !d.is(over) || p.has(hedge) && d.is(allergyWord))
		}
	case d.denied && s.isSomeoneElses(i+1):
		l.set(Allergy)
	case d.is(dietWord) && s.isSomeoneElses(i+1):
		l.foods[0].stance, l.foods[0].firm = Refuse, true
	case d.denied && p.has(degree):
		l.doubt(everyFood)
	case s.canAllow(i) && d.phrase.plain():
		l.set(d.stance)
	case d.outgrown || d.is(over) && s.worded || d.denied && (p.hedged() || s.isTakenBack(i)):
		l.doubt(everyFood)
	}
}

// before returns the last predicate ahead of a list of phrase i, or nil.
func (s *statement) before(i int, l *list) *predicate {
	for j := i; j >= max(0, i-reach); j-- {
		for _, d := range slices.Backward(s.phrases[j].predicates) {
			if j < i || d.at < l.first {
				return d
			}
		}
	}
	return nil
}

// after returns the next predicate of the sentence behind a list of phrase i, or nil.
func (s *statement) after(i int, l *list) *predicate {
	for j := i; j < min(len(s.phrases), i+reach) && s.phrases[j].sentence == s.phrases[i].sentence; j++ {
		for _, d := range s.phrases[j].predicates {
			if j > i || d.at > l.last {
				return d
			}
		}
	}
	return nil
}

// bare reports whether a phrase says nothing of its own, so that it can carry on another: "and so is Mia to crab".
func (p *phrase) bare() bool {
	return p.predicates == nil && !p.has(detail) && (!p.has(unknown) || p.lists == nil || p.has(also) && p.has(to))
}

// adjoins reports whether nothing but bare phrases stand between phrase i and another.
func (s *statement) adjoins(i int, p *phrase, step int) bool {
	for i += step; s.phrases[i] != p; i += step {
		if !s.phrases[i].bare() {
			return false
		}
	}
	return true
}

// carryOn reads a list in a phrase with no predicate, which takes its sense from the phrases beside it.
func (s *statement) carryOn(i int, l *list) {
	p, last, next := s.phrases[i], s.before(i, l), s.after(i, l)
	if !p.bare() || s.setting != inPreference && p.says(errand) {
		return
	}
	if last != nil && !s.adjoins(i, last.phrase, -1) {
		last = nil
	}
	if next != nil && !s.adjoins(i, next.phrase, 1) {
		next = nil
	}
	if at := p.skip(l.first, -1, link, to); p.at(at).is(denial) {
		s.readDenied(i, l, at, last, next)
		return
	}
	// A list leads up to a predicate whose own foods open their phrase: "eggs, milk and soy are fine".
	if next != nil && (next.phrase.contrasted || !next.follows || next.phrase.skip(-1, 1, joiner) != next.lists[0].first || next.is(dietWord)) {
		next = nil
	}
	turns := p.contrasted || p.has(only) || !p.has(also) && p.skip(-1, 1, joiner) != l.first
	switch {
	case next != nil && next.stance == Allergy && (last == nil || last.stance == Allergy || last.follows || last.phrase.sentence != p.sentence):
		next.take(l)
		s.apply(i, l, next)
	case next != nil && next.stance == Allergy:
		l.doubt(func(f *named) bool { return !f.classed() })
	case last != nil && s.followsException(i):
		if previous := s.phrases[i-1].lists; !permits(previous[len(previous)-1].foods[0].stance) {
			l.set(previous[len(previous)-1].foods[0].stance)
		} else if last.stance == Allergy {
			l.doubt(everyFood)
		}
	case last != nil && last.denied && turns: // "It's not a dairy allergy, it's soy."
		for _, f := range l.foods {
			if f.kind != Want && f.kind != Like && (f.kind != Refuse || p.contrasted || p.has(only, link)) {
				f.stance = Allergy
			}
		}
	case last != nil && last.stance == Refuse && last.lists != nil && (p.contrasted || p.has(only)) && l.within(last):
		s.allowException(i, l, last) // "No meat, only fish."
	case last != nil && last.stance == Allergy:
		last.take(l)
		for _, f := range l.foods {
			if f.kind != Want && f.kind != Like {
				f.stance, f.unsure = Allergy, next != nil && permits(next.stance) || p.has(only) || p.has(person) && !p.has(to, also)
			}
		}
	case next != nil && (last == nil || last.follows || permits(last.stance)):
		next.take(l)
		s.apply(i, l, next)
	case last != nil && last.lists != nil && !turns && last.phrase.sentence == p.sentence && (!last.follows || p.has(also)):
		last.take(l)
		s.apply(i, l, last)
	}
}

// referBack finds the foods of a predicate of phrase i that has none of its own, or only "it".
func (s *statement) referBack(i int, d *predicate) {
	p := d.phrase
	if d.lists != nil && (!p.at(d.at+1).is(to) || !p.at(d.at+2).is(pronoun)) {
		return
	}
	j, l := s.listBefore(i, d.at)
	switch {
	case d.stance == Allergy && !d.is(over):
		s.findAllergen(i, d, j, l)
	case l == nil || p.has(other, except) || i-j > 1:
	case d.stance == Refuse:
		for _, f := range l.foods {
			if f.firm = f.firm || d.is(upset) || p.at(d.at+1).is(pronoun) && len(l.foods) == 1; f.stance != Allergy && (j == i || f.firm) {
				f.stance = Refuse
			} else if permits(f.stance) && !p.has(detail) {
				f.stance = ""
			}
		}
	case d.is(fineWord) && d.stance == Allow && l.of != nil && l.of.is(refuseWord) && j < i && !p.hedged() && !p.has(person, self, they) && hasWord(s.Text[p.Start:p.End], present):
		for _, f := range l.foods { // 上次说不要香菜，这次可以放: the classifier has read both halves.
			f.firm = false
		}
	case d.stance == Allow && l.of != nil && l.of.stance == Allergy && l.of.is(allergyWord):
		// "She used to be allergic to eggs, but grew out of it."
		host := l.of.phrase
		ended := (!d.is(over) || d.closes()) && (host.has(past) || d.is(over) && len(l.foods) == 1 && !text.HasHan(p.word(d.at)))
		// A list after it is what it is about: "Allergic to eggs. Outgrown: milk."
		ended = ended && (i+1 == len(s.phrases) || s.phrases[i+1].lists == nil || s.phrases[i+1].predicates != nil)
		for _, f := range l.foods {
			if ended && s.canAllow(i) && host.plain() && s.samePerson(l.of, i) {
				f.stance, f.unsure = Allow, false
			} else if d.is(over) || d.denied || j == i {
				f.unsure = true
			}
		}
	}
}

// listBefore returns the last list ahead of token at of phrase i, with the number of its phrase.
func (s *statement) listBefore(i, at int) (int, *list) {
	for j := i; j >= max(0, i-reach); j-- {
		for _, l := range slices.Backward(s.phrases[j].lists) {
			if j < i || l.last < at {
				return j, l
			}
		}
	}
	return 0, nil
}

// findAllergen gives an allergy word of phrase i the list l of phrase j that comes before it, or else the one after.
func (s *statement) findAllergen(i int, d *predicate, j int, l *list) {
	p := d.phrase
	known := slices.ContainsFunc(s.foodsNear(d.Start), func(f *named) bool { return f.stance == Allergy })
	s.stated = s.stated || !d.is(symptom)
	if l != nil {
		q, first := s.phrases[j], l.foods[0]
		aboutIt := j == i || p.contrasted || p.has(eat, pronoun)
		switch {
		case known && !aboutIt && (first.stance == Allow || !d.is(allergyWord) && permits(first.stance) || j == i-1 && q.has(except)):
			return // It says more of an allergy whose food is known.
		case d.is(symptom) && !aboutIt && (first.kind == Want || i-j > 2 || l.of == nil && first.kind != Refuse && !q.plain() && !q.has(eat)):
			return // People are also out of breath for other reasons.
		case first.stance == Allergy && !first.unsure && l.of == nil:
			return
		}
		lists := []*list{l}
		if l.of != nil {
			lists = l.of.lists
		}
		for _, l := range lists {
			for _, f := range l.foods {
				if f.stance != Allergy {
					f.stance, f.unsure = Allergy, !aboutIt && f.stance != Refuse && !q.bare() || p.has(other)
				}
			}
		}
		// Foods that are listed ahead of those, in the same sentence, are meant too: "Eggs (Tom), nuts (Mia): allergies".
		for j--; j >= max(0, i-reach) && l.of == nil && s.phrases[j].bare() && s.phrases[j].sentence == q.sentence; j-- {
			for _, l := range s.phrases[j].lists {
				l.doubt(func(f *named) bool { return f.stance == "" })
			}
		}
		return
	}
	for j = i; !d.is(symptom) && j < min(len(s.phrases), i+reach); j++ {
		if lists := s.phrases[j].lists; lists != nil {
			for _, f := range lists[0].foods {
				if f.stance != Allergy && !permits(f.stance) && !permits(f.kind) {
					f.stance, f.unsure = Allergy, f.stance != Refuse
				}
			}
			return
		}
	}
}

// foodsNear returns the foods that are within reach of a place.
func (s *statement) foodsNear(at int) []*named {
	i := sort.Search(len(s.foods), func(i int) bool { return s.foods[i].Start > at })
	return s.foods[max(0, i-reach):min(len(s.foods), i+reach)]
}

// foodsIn returns the foods that overlap a span.
func (s *statement) foodsIn(start, end int) []*named {
	from := sort.Search(len(s.foods), func(i int) bool { return s.foods[i].End > start })
	return s.foods[from:max(from, sort.Search(len(s.foods), func(i int) bool { return s.foods[i].Start >= end }))]
}

// isGeneralQuestion reports whether phrase i is a whole sentence that asks about allergy and about nobody's meals.
func (s *statement) isGeneralQuestion(i int) bool {
	const longest = 120
	p := s.phrases[i]
	if !p.has(allergyWord, symptom, care) || p.has(person, detail) || p.End-p.Start > longest ||
		i > 0 && s.phrases[i-1].sentence == p.sentence || i+1 < len(s.phrases) && s.phrases[i+1].sentence == p.sentence {
		return false
	}
	words := s.Text[p.Start:p.End]
	asks := findWords(words, question)
	// "Is allergic to fish" only lacks its subject, and "do not forget the nut allergy" is a command.
	second := p.skip(0, 1, degree)
	statement := !p.asks && !text.HasHan(words) && (p.at(second).is(denial) || p.at(second).is(allergyWord) && !p.isNoun(second) || p.at(0).is(foodName))
	return len(asks) > 0 && (asks[0].Start == 0 || text.HasHan(words) && !p.has(other, except, no)) && !statement && !hasWord(words, personal)
}

// inQuestion reports whether a place is within a general question.
func (s *statement) inQuestion(at int) bool {
	i := sort.Search(len(s.asked), func(i int) bool { return s.asked[i].End > at })
	return i < len(s.asked) && s.asked[i].Start <= at
}
