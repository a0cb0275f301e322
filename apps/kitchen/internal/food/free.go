package food

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/text"
)

// omissible holds the names of what a product can be made without. Lactose is not one: lactose-free milk is milk.
var omissible = strings.Fields("dairy milk egg gluten wheat soy soya nut peanut sesame 奶 牛奶 乳制品 奶制品 蛋 鸡蛋 麸质 小麦 大豆 坚果 花生 芝麻")

var (
	freeAfter  = regexp.MustCompile(`(?i)^[-‐‑– ]free\b([- ]+(?:range|run|from|of)\b)?`)
	freeBefore = regexp.MustCompile(`(?i)(?:\bno-|无|無)$`)
)

// freeOf returns the place of the "dairy-free", "no-egg" or 无蛋 that m is part of, if any.
func freeOf(s string, m Match) (start, end int, ok bool) {
	if !slices.Contains(omissible, strings.ToLower(s[m.Start:m.End])) {
		return 0, 0, false
	}
	if after := freeAfter.FindStringSubmatch(s[m.End:]); after != nil && after[1] == "" {
		return m.Start, m.End + len(after[0]), true
	}
	from := max(0, m.Start-len(" no-"))
	// 有无 and 如无 leave the food in question.
	if before := freeBefore.FindString(s[from:m.Start]); before != "" && strings.TrimRight(s[:m.Start-len(before)], "有如若") == s[:m.Start-len(before)] {
		return m.Start - len(before), m.End, true
	}
	return 0, 0, false
}

// scanContents is scanWarily for what a dish holds. In "dairy-free yogurt", dairy is only something to check the label for.
func scanContents(s string) []Match {
	matches := scanWarily(s)
	for i, m := range matches {
		start, end, ok := freeOf(s, m)
		if !ok {
			continue
		}
		claim := *m.Food
		claim.holds = holdings{label: m.Food.holds.has}
		matches[i] = Match{start, end, &claim}
		// The claim is about the name that follows at once, up to its first food that would hold the one left out.
		for j := i + 1; j < len(matches); j++ {
			next := matches[j]
			if next.Start < end || strings.Trim(s[end:next.Start], " ") != "" || next.Food == m.Food {
				break
			}
			if h := &next.Food.holds; h.has.has(m.Food.index) || h.may.has(m.Food.index) {
				matches[j].Food, matches[i].End = next.Food.madeWithout(m.Food, &claim.holds.label), next.End
				break
			}
			if end = next.End; text.HasHan(s[next.Start:end]) { // Chinese runs separate foods together.
				break
			}
		}
	}
	return matches
}

// madeWithout returns a copy of f without absent and its kinds, other than f itself, and adds those to label.
func (f *Food) madeWithout(absent *Food, label *set) *Food {
	made := *f
	made.holds = holdings{label: f.holds.label}
	for _, g := range loaded().foods {
		switch has, may := f.holds.has.has(g.index), f.holds.may.has(g.index); {
		case (has || may) && g != f && g.Is(absent):
			label.add(g.index)
		case has:
			made.holds.has.add(g.index)
		case may:
			made.holds.may.add(g.index)
		}
	}
	return &made
}
