package request

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// adoptTitles turns a wish that spells out a dish's title into a wish for that dish. It runs after the stances are
// read, and never takes in an excluded food, so no title can hide an exclusion.
func (m *message) adoptTitles(mentions []*mention) []*mention {
	var spans []span
	for _, title := range m.titles {
		folded := strings.Map(food.Fold, title)
		at := strings.Index(m.plain, folded)
		if s := (span{at, at + len(folded)}); at >= 0 && len(folded) > 4 && !m.cutsWord(s.start) && !m.cutsWord(s.end) && food.Lookup(title) == nil {
			spans = append(spans, s)
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return (b.end - b.start) - (a.end - a.start) })
	for _, s := range spans {
		within := slices.DeleteFunc(slices.Clone(mentions), func(f *mention) bool { return !f.overlaps(s) })
		if slices.ContainsFunc(within, func(f *mention) bool { return f.stance == banned || f.start < s.start || f.end > s.end }) {
			continue
		}
		wished := slices.ContainsFunc(within, func(f *mention) bool { return f.stance == wanted })
		c := m.clauseAround(s, m.breaks(lex(m.masked, "stop")))
		if around := m.masked[c.start:s.start] + " " + m.masked[s.end:c.end]; !wished && (!is("wishes-for", around) || is("not", around) || is("refuses", around)) {
			continue
		}
		dish := m.dish(s)
		dish.stance = wanted
		m.mask(s, maskFood)
		mentions = append(slices.DeleteFunc(mentions, func(f *mention) bool { return f.overlaps(s) }), dish)
	}
	slices.SortFunc(mentions, func(a, b *mention) int { return a.start - b.start })
	return mentions
}

func (m *message) cutsWord(at int) bool {
	return at > 0 && at < len(m.plain) && isLetter(rune(m.plain[at-1])) && isLetter(rune(m.plain[at]))
}

// inspection returns the words that ask whether a dish holds a food, or nil.
func (m *message) inspection() *token {
	for _, t := range find("inspect", m.plain) {
		if !is("not-a-dish", t.groups["dish"]) && len(food.Scan(t.groups["what"])) > 0 {
			return &t
		}
	}
	return nil
}

// readInspection keeps the exclusions that are stated outside the question.
func (m *message) readInspection(said Request, mentions []*mention) Request {
	t := m.inspection()
	var outside Request
	m.setFoods(&outside, slices.DeleteFunc(mentions, func(f *mention) bool { return f.overlaps(t.span) && !f.allergy }))
	r := Request{Intent: Inspect, Lang: said.Lang, Dates: said.Dates, Weekday: said.Weekday, Meal: said.Meal, Exclude: outside.Exclude}
	for _, match := range food.Scan(t.groups["what"]) {
		r.Wants = append(r.Wants, m.names(&mention{foods: []*food.Food{match.Food}})...)
	}
	if position := m.position(); position != 0 {
		r.Dish = &Dish{Position: position}
	} else if name := t.groups["dish"]; len(r.Dates) == 0 && r.Meal == "" && !is("only-pointer", name) {
		r.Query = strings.TrimPrefix(name, "the ")
	}
	return r
}
