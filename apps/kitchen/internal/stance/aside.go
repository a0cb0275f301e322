package stance

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/mention"
	"github.com/kaopu-go/kaopu/intent"
)

// BesideAllergy reports whether an open slot only remarks on an allergy whose food is named before it, as in
// "eggs since kindergarten" and "shrimp (carries Jext)", and so is no allergen of its own.
func BesideAllergy(m mention.Message, s intent.Slot) bool {
	const near = 200
	from := max(0, s.Start-near)
	if !slices.ContainsFunc(m.Mentions, func(x mention.Mention) bool { return x.Slot == mention.Food && from <= x.Start && x.End <= s.Start }) {
		return false
	}
	lead := m.Text[from:s.Start]
	if open := strings.LastIndexByte(lead, '('); open > strings.LastIndexByte(lead, ')') {
		inside, _, _ := strings.Cut(m.Text[from+open:min(len(m.Text), s.End+near)], ")")
		return !hasWord("allergy", inside) && !hasWord("also", inside)
	}
	// The words since the last item of the list, with the slot's first.
	first, _, _ := strings.Cut(m.Text[s.Start:s.End], " ")
	lead = lead[strings.LastIndexAny(lead, ",、;:.。\n")+1:] + first
	prepositions := findWords("preposition", lead)
	if prepositions == nil {
		return false
	}
	since := m.Text[s.Start+len(first)-len(lead)+prepositions[len(prepositions)-1].End : s.End]
	return !hasWord("allergy", since) && !hasWord("also", since)
}

// outgrown returns the foods of an allergy word that is plainly said to be over: "Leo outgrew his egg allergy".
func (a *allergies) outgrown(word intent.Span) (foods []*named) {
	p := a.phrases[a.phraseAt(word.Start)]
	if word.Start < p.Start || word.Start-p.Start > 2*reach {
		return nil
	}
	lead := a.Text[p.Start:word.Start]
	over := findWords("outgrown", lead)
	if over == nil || hasWord("hedge", strings.ReplaceAll(lead, "n't", " not")) || strings.HasPrefix(a.Text[p.End:], "?") {
		return nil
	}
	from := p.Start + over[len(over)-1].End
	if between := a.Text[from:word.Start]; hasWord("allergy", between) || !strings.HasPrefix(a.Text[word.Start:], "allergy") && !strings.HasPrefix(a.Text[word.Start:], "allergies") || hasWord("present", between) {
		return nil
	}
	for _, f := range p.foodsNear(word.Start) {
		if from <= f.Start && f.End <= word.Start || f.Start >= word.End && a.Text[word.End:f.Start] == " to " {
			foods = append(foods, f)
		}
	}
	return foods
}

// isOver reports whether the food at a place belongs to an outgrown allergy.
func (a *allergies) isOver(s intent.Span) bool {
	return slices.ContainsFunc(a.over, func(f *named) bool { return s.Start <= f.Start && f.End <= s.End })
}
