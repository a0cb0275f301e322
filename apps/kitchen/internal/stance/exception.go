package stance

import (
	"slices"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// readException reads a list of phrase i that is named as an exception, which turns its statement round.
func (s *statement) readException(i int, l *list) {
	p, host := s.phrases[i], s.before(i, l)
	next := s.after(i, l)
	// An exception that opens its sentence, or that "the others" follow, belongs to what comes next.
	leads := next != nil && (host == nil || host.phrase.sentence != p.sentence || next.phrase == p && p.between(l.last, next.at, other) ||
		host.phrase != p && p.word(p.skip(l.first, -1, to, link, eat, self, person)) == "除了")
	if leads {
		host = next
	} else if host == nil || host.phrase != p && p.between(-1, l.first, other) { // "No allergies, anything except pork."
		return
	}
	adds := leads && (host.phrase.has(also) || !host.phrase.has(other) && !host.denied && host.lists != nil) || p.word(l.first-1) == "besides" && !host.denied
	switch {
	case adds && !permits(host.stance): // "Apart from shrimp, she is also allergic to eggs."
		l.set(host.stance)
	case adds:
	case host.denied:
		l.set(Allergy)
	case permits(host.stance):
		l.set(Refuse)
	case host.stance != "":
		s.allowException(i, l, host)
	}
}

// followsException reports whether phrase i carries on a list of exceptions.
func (s *statement) followsException(i int) bool {
	for j := i - 1; j >= max(0, i-reach) && s.phrases[j].lists != nil && s.phrases[j].sentence == s.phrases[i].sentence; j-- {
		if p := s.phrases[j]; p.isExcepted(p.lists[len(p.lists)-1]) {
			return true
		} else if !p.bare() {
			break
		}
	}
	return false
}

// readDenied reads a list of phrase i that only has a denial, which is token at: "not peanuts".
func (s *statement) readDenied(i int, l *list, at int, last, next *predicate) {
	p := s.phrases[i]
	p.tokens[at].class = filler
	// "No nuts, not peanuts, not almonds" only spells a refusal out.
	repeated := i+1 < len(s.phrases) && s.phrases[i+1].lists != nil && s.phrases[i+1].predicates == nil && s.phrases[i+1].at(0).is(denial) ||
		i > 0 && s.phrases[i-1].predicates == nil && s.phrases[i-1].lists != nil && s.phrases[i-1].at(0).is(filler)
	switch {
	case last == nil:
		if next != nil && next.stance == Allergy && next.lists != nil && p.plain() {
			l.set(Allow)
		}
	case last.outgrown:
		l.set(Allergy)
	case last.stance == Allergy && last.is(allergyWord) && last.lists != nil && !repeated:
		s.allowException(i, l, last)
	case !last.denied:
		l.set(Refuse)
	}
}

// allowException lets a list of phrase i through what a predicate refuses, if the words are plain.
func (s *statement) allowException(i int, l *list, host *predicate) {
	if s.canAllow(i) && host.lists != nil || host.stance == Refuse && !s.phrases[i].hedged() && l.within(host) && s.phrases[i].at(l.last+1).is("", detail, to, filler) {
		l.set(Allow)
		l.excepts = host
	} else if host.stance == Allergy {
		l.doubt(everyFood)
	}
}

// within reports whether a food of the list is kept out by one of a predicate's.
func (l *list) within(d *predicate) bool {
	return slices.ContainsFunc(d.lists, func(wide *list) bool {
		return slices.ContainsFunc(wide.foods, func(class *named) bool { return slices.ContainsFunc(l.foods, class.covers) })
	})
}

// covers reports whether keeping f out keeps out another, narrower food.
func (f *named) covers(g *named) bool {
	return f.food != nil && g.food != nil && g.food.Bans == nil && !f.food.Is(g.food) &&
		food.Exclude(f.food.En).In(food.ContentsOf(g.food.En)) == food.Contains
}

// spareExceptions takes each food that is allowed out of the refusal just before it, if both are about one person.
func (s *statement) spareExceptions() {
	for i, p := range s.phrases {
		for _, l := range p.lists {
			host := l.excepts
			if host == nil && l.foods[0].stance == Allow {
				host = s.refusalBefore(i, l)
			}
			if host == nil || !s.samePerson(host, i) || host.stance == Allergy && l.excepts == nil && p.has(detail) {
				continue
			}
			for _, wide := range host.lists[:min(len(host.lists), reach)] {
				for _, class := range wide.foods {
					class.spare(l.foods)
				}
			}
		}
	}
}

func (f *named) spare(allowed []*named) {
	for _, g := range allowed {
		if g.stance == Allow && !g.modified && !permits(f.stance) && len(f.spared) < reach && f.covers(g) {
			f.spared, g.isSpared = append(f.spared, g.food), true
		}
	}
}

// refusalBefore returns the nearest predicate that keeps foods out ahead of a list of phrase i, or nil.
func (s *statement) refusalBefore(i int, l *list) *predicate {
	const near = 3
	for j := i; j >= max(0, i-near); j-- {
		for _, d := range slices.Backward(s.phrases[j].predicates) {
			if (j < i || d.at < l.first) && d.lists != nil && (d.stance == Allergy || d.stance == Refuse) {
				return d
			}
		}
	}
	return nil
}

// samePerson reports whether the text from a predicate to the end of phrase i can only be about the predicate's subject.
func (s *statement) samePerson(d *predicate, i int) bool {
	earlier, later := map[class]int{}, map[class]int{}
	for _, p := range s.phrases[max(0, i-reach) : i+1] {
		for _, t := range p.tokens {
			if t.Start < d.Start {
				earlier[t.class]++
			} else {
				later[t.class]++
			}
		}
	}
	return later[person] == 0 && (later[self] == 0 || earlier[person]+earlier[they] == 0) &&
		(later[they] == 0 || earlier[person] == 1 || earlier[person]+earlier[self] == 0)
}
