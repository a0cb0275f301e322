package stance

import (
	"slices"
	"sort"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
)

// A setting is where a text was said.
type setting int

const (
	inMessage    setting = iota
	inFollowUp           // the message directly after one that speaks of an allergy
	inPreference         // where nobody is there to ask
)

// settle is the last check of a reading, and does not depend on how the reading was reached. In a preference, and in a
// message about an allergy, a food passes only if a word for that governs it and the text has no loose end. Any other
// food stays out, as an allergy if the text speaks of one.
func (s *statement) settle() {
	allergy := s.speaksOfAllergy()
	if !allergy && s.setting != inPreference {
		return
	}
	loose := s.hasLooseEnd()
	wishedIn := -1 // the clause of the list before, if that was wished for
	for i, p := range s.phrases {
		for n, l := range p.lists {
			clause := s.clauseAt(l.foods[0].Start)
			wished := s.isWished(p, n) || clause >= 0 && clause == wishedIn && p.bare()
			if wishedIn = -1; wished {
				wishedIn = clause
			}
			errand := s.setting != inPreference && s.isErrand(p, l)
			for _, f := range l.foods {
				passes := permits(f.stance) || wished && permits(f.kind) && !f.doubted() && !f.takenBack
				switch {
				case s.isDish(i, f) && !permits(f.stance):
					if f.stance, f.unsure, f.dish = "", false, true; f.kind == Allergy {
						f.stance = Like
					}
				case f.stance == Allergy:
				case f.stance == Refuse && (!passes || !s.isExample(f.Span)), f.stance == "" && f.kind == Refuse && (!allergy && s.isExample(f.Span) || errand || p.says(except, refuseWord, spurn)):
					if allergy && s.extendsAllergy(i) {
						f.stance = Allergy
					}
					f.firm = f.firm || f.stance == Refuse && f.kind != Refuse && f.kind != Allergy && !errand
				case f.stance == "" && f.kind == Allergy && s.worded:
				case passes && !loose:
				case s.setting != inPreference && !passes && (errand || wished && !loose && f.kind != Refuse || f.food != nil && f.food.Category == food.Household):
					f.unwished, f.pending = !wished, wished && !errand
				case allergy:
					f.stance, f.unsure = Allergy, true
				default:
					f.stance, f.firm, f.unsure = Refuse, true, true
				}
			}
		}
	}
}

// speaksOfAllergy reports whether a food that is not accounted for may be an allergen.
func (s *statement) speaksOfAllergy() bool {
	if s.setting == inPreference {
		return s.worded || slices.ContainsFunc(s.clauses, func(c intent.Clause) bool { return c.Kind == Allergy && mostlyKnown(c) })
	}
	return s.setting == inFollowUp || slices.ContainsFunc(s.phrases, (*phrase).statesAllergy)
}

func (p *phrase) statesAllergy() bool {
	return slices.ContainsFunc(p.predicates, func(d *predicate) bool { return d.stance == Allergy })
}

func (p *phrase) says(classes ...class) bool { return hasWord(p.text[p.Start:p.End], classes...) }

// extendsAllergy reports whether phrase i adds a food to the allergy before it, in the words of a refusal: 鸡蛋也不行.
func (s *statement) extendsAllergy(i int) bool {
	p := s.phrases[i]
	follows := s.setting == inFollowUp || slices.ContainsFunc(s.phrases[max(0, i-reach):i+1], (*phrase).statesAllergy)
	return follows && p.says(unable) && !p.has(detail) && (p.has(also) || p.at(0).is(joiner) || s.setting == inFollowUp)
}

// isWished reports whether a word of liking, permission or asking governs list n of a phrase. In a message, so does a
// day or a head count that the food is for.
func (s *statement) isWished(p *phrase, n int) bool {
	l, from, to := p.lists[n], 0, len(p.tokens)-1
	if n > 0 {
		from = p.lists[n-1].last + 1
	}
	if n+1 < len(p.lists) { // Words between two lists may be about the second.
		to = l.last
	}
	for _, d := range p.predicates {
		if !permits(d.stance) && d.at < l.first {
			from = max(from, d.at+1)
		}
	}
	words := intent.Span{Start: p.at(from).Start, End: p.at(to).End}
	says := func(classes ...class) bool { return hasWord(s.Text[words.Start:words.End], classes...) }
	forMeal := s.setting != inPreference && !p.has(past) && s.namesMeal(words)
	switch {
	case says(likeWord, fineWord), p.word(l.first-1) == "like" && p.at(p.skip(l.first-1, -1, link, also, degree)).is(person, they, self, unknown):
		return true
	case p.has(also), (p.at(0).is(joiner) || p.at(l.first-1).is(joiner)) && !forMeal: // Weaker words have other senses where a list goes on: "and even more so milk".
		return false
	}
	return says(wish) || forMeal && permits(l.foods[0].kind)
}

// namesMeal reports whether some words name a day, a meal or a head count.
func (s *statement) namesMeal(words intent.Span) bool {
	return slices.ContainsFunc(s.mentionsIn(words), func(x mention.Mention) bool {
		return x.Slot == mention.When || x.Slot == mention.People || x.Slot == mention.Days
	})
}

// isErrand reports whether a message names a list for another purpose, such as shopping, the pantry or a question.
func (s *statement) isErrand(p *phrase, l *list) bool {
	if p.statesAllergy() {
		return false
	}
	i := s.clauseAt(l.foods[0].Start)
	return p.says(errand) || s.isCounted(p) && !p.has(also) || !p.has(also) && !p.at(0).is(joiner) &&
		(p.asks || s.namesMeal(p.Span) && p.has(eat) && !p.has(past) || !p.bare() && s.isExample(l.foods[0].Span) && (s.clauses[i].Kind == Remark || s.namesMeal(p.Span)))
}

// isCounted reports whether a phrase gives an amount of a food, as a report of stock does.
func (s *statement) isCounted(p *phrase) bool {
	return slices.ContainsFunc(s.mentionsIn(p.Span), func(x mention.Mention) bool {
		return x.Amount.Unit().Measured() || x.Slot == mention.Number && strings.HasSuffix(s.Text[:x.Start], "有")
	})
}

func (s *statement) mentionsIn(words intent.Span) []mention.Mention {
	from := sort.Search(len(s.Mentions), func(i int) bool { return s.Mentions[i].End > words.Start })
	return s.Mentions[from:max(from, sort.Search(len(s.Mentions), func(i int) bool { return s.Mentions[i].Start >= words.End }))]
}

// clauseAt returns the number of the classifier's clause that holds a place, or -1.
func (s *statement) clauseAt(at int) int {
	i := sort.Search(len(s.clauses), func(i int) bool { return s.clauses[i].End > at })
	if i == len(s.clauses) || s.clauses[i].Start > at {
		return -1
	}
	return i
}

// isExample reports whether some words lie in a clause that is worded just as an example is, and is more than a name.
func (s *statement) isExample(words intent.Span) bool {
	i := s.clauseAt(words.Start)
	if i < 0 {
		return false
	}
	c := s.clauses[i]
	return words.End <= c.End && likeAnExample(c) && c.NewPairs == 0 && c.Words > len(c.Slots)
}

// hasLooseEnd reports whether the text has a denial, an exception or a change that belongs to no food, and so may take
// back any that it allows.
func (s *statement) hasLooseEnd() bool {
	var last *named
	for i, p := range s.phrases {
		if p.lists != nil {
			last = p.lists[len(p.lists)-1].foods[0]
		}
		// With nobody new in them, such words say more of a food that already stays out.
		saysMore := last != nil && (last.stance == Allergy || last.stance == Refuse) && (!p.has(person) || p.has(also) || p.lists != nil) && !p.contrasted
		if !saysMore && !p.fond && !s.inQuestion(p.Start) && s.isLoose(i, last != nil) || s.holdsForSome(i) {
			return true
		}
	}
	return false
}

// isLoose reports whether phrase i has such words. afterFood says that it has or follows a food.
func (s *statement) isLoose(i int, afterFood bool) bool {
	p := s.phrases[i]
	if p.has(except, excepted) && !slices.ContainsFunc(p.lists, p.isExcepted) {
		return true
	}
	someone := p.has(person, they, pronoun)
	if s.setting != inPreference && !p.has(person, they) && (p.has(detail) || p.says(errand)) {
		return false // It is a condition of the request.
	}
	for at, t := range p.tokens {
		if t.is(denial) && (p.lists == nil || !s.isExample(t.Span)) && !p.at(at+1).is(symptom) {
			return true
		}
	}
	for _, d := range p.predicates {
		if d.stance == Refuse && d.lists == nil && (someone || !p.at(p.skip(d.at, 1, degree)).is(unknown)) {
			return true
		}
	}
	return afterFood && p.lists == nil && p.predicates == nil &&
		(p.has(also) && p.has(pronoun) || p.contrasted && (someone || !s.isExample(p.Span)) || p.has(person, they) && p.has(unknown, hedge) && !s.isExample(p.Span) && !p.has(detail))
}

// holdsForSome reports whether phrase i allows foods only for some people, or only in the past.
func (s *statement) holdsForSome(i int) bool {
	p := s.phrases[i]
	if !slices.ContainsFunc(p.lists, func(l *list) bool {
		f := l.foods[0]
		return permits(f.stance) || f.stance == "" && permits(f.kind)
	}) {
		return false
	}
	ended := slices.ContainsFunc(p.predicates, func(d *predicate) bool { return d.is(allergyWord, over) })
	if p.has(past) && !ended || p.says(some) || p.at(0).is(only) && p.at(p.skip(0, 1, filler, self)).is(person, unknown) {
		return true
	}
	if i == 0 || !p.contrasted {
		return false
	}
	before := s.phrases[i-1] // "Everyone but Sam can eat eggs."
	return before.lists == nil && before.predicates == nil && before.says(everyone)
}

// OnlyAddsAllergens reports whether a follow-up does nothing but name more foods of the allergy, as "and eggs" does.
func (r Reading) OnlyAddsAllergens() bool {
	s := r.statement
	return s.setting == inFollowUp && !s.worded && len(s.foods) > 0 &&
		!slices.ContainsFunc(s.foods, func(f *named) bool { return f.stance != Allergy }) &&
		!slices.ContainsFunc(s.phrases, func(p *phrase) bool { return p.has(detail) || p.says(wish, errand) })
}

// Pending returns the foods that a message about an allergy seems to ask for, in words that were not all understood.
func (r Reading) Pending() (names []string) {
	for _, f := range r.statement.foods {
		if f.pending {
			names = appendNew(names, r.statement.name(f))
		}
	}
	return names
}

// HasRefusingWord reports whether the message has any word of denial, dislike, diet or allergy.
func (r Reading) HasRefusingWord() bool {
	return r.statement.worded || slices.ContainsFunc(r.statement.phrases, func(p *phrase) bool {
		return p.has(dietWord) || p.says(refuseWord, spurn, upset, denial, no, except, excepted)
	})
}

// NamesErrand reports whether folded words speak of shopping, the pantry or a recipe.
func NamesErrand(words string) bool { return hasWord(words, errand) }
