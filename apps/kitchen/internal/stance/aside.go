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
		return !hasWord(inside, allergyWord, joiner, also)
	}
	// The words since the last item of the list, with the slot's first.
	first, _, _ := strings.Cut(m.Text[s.Start:s.End], " ")
	lead = lead[strings.LastIndexAny(lead, ",、;:.。\n")+1:] + first
	prepositions := findWords(lead, preposition)
	if len(prepositions) == 0 {
		return false
	}
	since := m.Text[s.Start+len(first)-len(lead)+prepositions[len(prepositions)-1].End : s.End]
	return !hasWord(since, allergyWord, joiner, also)
}
