package stance

import (
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/intent"
)

// overrules reports whether the words around a food decide its stance, and not the classifier.
func (s *statement) overrules(f *named) bool {
	if permits(f.stance) {
		return f.isSpared || !permits(f.kind) && (s.worded || f.kind == Refuse)
	}
	return f.stance == Allergy || f.spared != nil || f.firm && f.kind != Allergy
}

// name returns the plain name of a food. For a medical condition, that is the food which it rules out.
func (s *statement) name(f *named) string {
	if f.food == nil {
		return s.Original(f.Start, f.End)
	}
	return food.Exclude(f.food.En).Name(languageOf(s.Text[f.Start:f.End]))
}

func (r *Reading) addNamed(s *statement, f *named, on []civil.Date) {
	name := s.name(f)
	names := []string{name}
	switch {
	case f.isSpared:
		names = nil
	case f.stance == Allow:
		r.Allowed, names = appendNew(r.Allowed, name), nil
	case f.stance == Like:
		r.Wanted, names = appendNew(r.Wanted, name), nil
	case f.spared != nil:
		names = food.Narrow(food.Lookup(name), f.spared, languageOf(name))
	}
	for _, name := range names {
		r.refuse(Refusal{name, f.stance == Allergy || f.kind == Allergy, on})
	}
	if f.food != nil {
		r.standIns = append(r.standIns, standIn{f.food, names, f.isSpared})
	}
}

// A standIn holds what stays out in the place of one mention of a food.
type standIn struct {
	food     *food.Food
	names    []string
	isSpared bool
}

// WithExceptions returns what stays out of some refused foods, once the message's exceptions are applied.
func (r Reading) WithExceptions(refused []string) (names []string) {
	for _, name := range refused {
		f := food.Lookup(name)
		own := slices.DeleteFunc(slices.Clone(r.standIns), func(s standIn) bool { return s.food != f })
		if len(own) == 0 || slices.ContainsFunc(r.Refused, func(g Refusal) bool { return food.Lookup(g.Food) == f }) {
			names = append(names, name)
			continue
		}
		for _, s := range own {
			names = append(names, s.names...)
		}
	}
	return names
}

// IsException reports whether a food is named as an exception to a refusal. It then lifts no other refusal.
func (r Reading) IsException(name string) bool {
	return slices.ContainsFunc(r.standIns, func(s standIn) bool { return s.isSpared && s.food == food.Lookup(name) })
}

// doubted reports whether the classifier lets a food in with no word for that, or beside words that may say the opposite.
func (f *named) doubted() bool {
	return f.unwished && permits(f.kind) || f.kind == Allow && (f.unaccounted || f.takenBack) && !permits(f.stance)
}

// AccountsFor reports whether a part of the message lies within a phrase whose every word was read, about an
// allergy whose food was found.
func (r Reading) AccountsFor(part intent.Span) bool {
	return slices.ContainsFunc(r.Refused, func(f Refusal) bool { return f.Allergy }) && slices.ContainsFunc(r.statement.phrases, func(p *phrase) bool {
		return p.Start <= part.Start && part.End <= p.End && p.has(allergyWord, symptom, care) && !p.has(unknown, detail)
	})
}

// noteUnread records the words of a phrase that neither a list nor an example accounts for.
func (s *statement) noteUnread(p *phrase, clauses []intent.Clause) {
	strange := slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool {
		i := sort.Search(len(clauses), func(i int) bool { return clauses[i].End >= t.End })
		return !t.is(unknown) || i < len(clauses) && clauses[i].Start <= t.Start && likeAnExample(clauses[i]) && KindOf(clauses, i) != Remark
	})
	if len(strange) == 0 {
		return
	}
	span := intent.Span{Start: strange[0].Start, End: strange[len(strange)-1].End}
	if utf8.RuneCountInString(s.Text[span.Start:span.End]) == 1 { // One character means nothing by itself.
		span = p.Span
	}
	s.unread = append(s.unread, s.Original(span.Start, span.End))
	for _, f := range s.foodsIn(p.Start, p.End) {
		f.unaccounted = true
	}
}
