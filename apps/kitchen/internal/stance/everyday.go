package stance

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
)

// isDish reports whether a food of phrase i is only part of the name of a dish that a message asks for or about. The
// dish is then checked against the allergy like any other.
func (s *statement) isDish(i int, f *named) bool {
	p := s.phrases[i]
	if s.setting == inPreference || f.kind == Refuse || f.stance == Refuse || !s.inDish(f) {
		return false
	}
	refuses := func(q *phrase) bool {
		return q.has(also, denial, except) || q.says(spurn) || slices.ContainsFunc(q.predicates, func(d *predicate) bool { return !permits(d.stance) })
	}
	if refuses(p) || p.at(0).is(joiner) || s.hasStrangeWords(p) {
		return false
	}
	// In "allergic to peanuts, boiled eggs" the list may well go on, and the classifier can tell.
	if last := s.before(i, p.lists[0]); f.kind == Allergy && (last == nil || !last.follows) {
		return false
	}
	// What follows may be said of it, or carry on a list of allergens.
	if i+1 < len(s.phrases) {
		if next := s.phrases[i+1]; next.lists == nil && (refuses(next) || !next.has(detail) && s.hasStrangeWords(next)) ||
			next.lists != nil && next.bare() && !s.inDish(next.lists[0].foods[0]) {
			return false
		}
	}
	allergen := slices.ContainsFunc(s.foodsNear(f.Start), func(g *named) bool { return g.stance == Allergy && !s.inDish(g) })
	forMeal := slices.ContainsFunc(s.phrases[max(0, i-reach):min(len(s.phrases), i+reach)], func(q *phrase) bool { return s.namesMeal(q.Span) })
	return s.setting == inFollowUp && !s.worded || allergen && (forMeal || p.asks)
}

// IsDish reports whether a name in a message about an allergy is a dish that is asked for, and no allergen.
func (r Reading) IsDish(x mention.Mention) bool {
	foods := r.statement.foodsIn(x.Start, x.End)
	return len(foods) > 0 && !slices.ContainsFunc(foods, func(f *named) bool { return !f.dish })
}

// hasStrangeWords reports whether a phrase has words that are in no name and ask for nothing. They may tell of a reaction.
func (s *statement) hasStrangeWords(p *phrase) bool {
	known := findWords(s.Text[p.Start:p.End], wish, errand, personal, polite)
	rest := []byte(s.Text[p.Start:p.End])
	blank := func(from, to int) { copy(rest[from:], strings.Repeat(" ", to-from)) }
	for _, w := range known {
		blank(w.Start, w.End)
	}
	for _, x := range s.mentionsIn(p.Span) {
		blank(max(x.Start, p.Start)-p.Start, min(x.End, p.End)-p.Start)
	}
	return slices.ContainsFunc(p.tokens, func(t token) bool {
		return t.is(unknown) && strings.TrimSpace(string(rest[t.Start-p.Start:t.End-p.Start])) != ""
	})
}

func (s *statement) inDish(f *named) bool {
	return slices.ContainsFunc(s.mentionsIn(f.Span), func(x mention.Mention) bool { return x.Dish })
}

// readFondness reads the likes and habits of a preference: "we eat a lot of fish". Every word of the phrase, and of
// those that go on about its foods, must be known, and none may refuse.
func (s *statement) readFondness() {
	if s.setting != inPreference {
		return
	}
	for i, p := range s.phrases {
		idiom := strings.HasSuffix(s.Text[p.Start:p.End], "不欢") // 无辣不欢 cannot be about an allergy.
		if p.lists == nil || s.worded && !idiom || !p.says(fond, likeWord) && (!p.says(habit) || !p.says(eat, served)) || !p.isHarmless() {
			continue
		}
		end := i + 1
		for end < min(len(s.phrases), i+reach) && s.phrases[end].lists == nil && s.phrases[end].isHarmless() {
			end++
		}
		if end < len(s.phrases) && s.phrases[end].lists == nil {
			continue
		}
		for _, q := range s.phrases[i:end] {
			q.fond = true
		}
		for _, l := range p.lists {
			l.set(Like)
		}
	}
}

// isHarmless reports whether a phrase has only people, foods, small words, and words of liking or habit.
func (p *phrase) isHarmless() bool {
	rest := []byte(p.text[p.Start:p.End])
	words := findWords(string(rest), fond, habit, served)
	if i := strings.Index(string(rest), "无"); i >= 0 && strings.HasSuffix(string(rest), "不欢") {
		copy(rest[i:], "   ")
	}
	for _, w := range words {
		copy(rest[w.Start:], strings.Repeat(" ", w.End-w.Start))
	}
	return !p.contrasted && !p.asks && !slices.ContainsFunc(p.tokens, func(t token) bool {
		return !t.is(foodName, person, self, they, pronoun, link, filler, joiner, to, degree, detail, eat, likeWord, fineWord) &&
			(t.is(dietWord) || strings.TrimSpace(string(rest[t.Start-p.Start:t.End-p.Start])) != "")
	})
}
