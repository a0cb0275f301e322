package amount

import (
	"strings"
	"unicode/utf8"
)

// SplitList returns the items of a list of foods, each with its amount, also
// where nothing but the amounts parts them: "6个鸡蛋一斤五花肉".
func SplitList(s string) []string {
	var items []string
	for _, item := range split(narrow(s), words().And) {
		items = append(items, splitRun(item)...)
	}
	return items
}

// split cuts s at the separators that are outside brackets, amounts and known names.
func split(s string, separators WordList) []string {
	var parts []string
	add := func(part string) {
		if part = trim(part); part != "" {
			parts = append(parts, part)
		}
	}
	if !separators.In(s) {
		add(s)
		return parts
	}
	spans := scan(s)
	start, depth := 0, 0
	for i := 0; i < len(s); {
		for len(spans) > 0 && spans[0].end <= i {
			spans = spans[1:]
		}
		r, step := utf8.DecodeRuneInString(s[i:])
		if inWord(s, i) {
			i += step
			continue
		}
		name, separator := words().Names.Prefix(s[i:]), separators.Prefix(s[i:])
		switch {
		case len(spans) > 0 && spans[0].start == i:
			step = spans[0].end - i
		case r == '(' || r == '（':
			depth++
		case r == ')' || r == '）':
			depth = max(depth-1, 0)
		case name > 0 && (r != '和' || opensItem(s[start:i], s[i:])):
			step = name
		case separator > 0 && depth == 0:
			add(s[start:i])
			start, step = i+separator, separator
		}
		i += step
	}
	add(s[start:])
	return parts
}

// maxAmountBytes is more than any amount takes to write.
const maxAmountBytes = 80

// opensItem tells the name 和牛 from the "and" of 鸡蛋和牛奶.
func opensItem(before, rest string) bool {
	if len(before) > maxAmountBytes {
		return false
	}
	_, onlyAmount := Parse(before)
	return trim(before) == "" || onlyAmount || WordList{"澳洲", "日本", "雪花"}.Suffix(before) > 0 && strings.HasPrefix(rest, "和牛")
}

// splitRun cuts an item that holds several foods, before each amount if it
// opens with one and otherwise after each.
func splitRun(item string) []string {
	if strings.ContainsAny(item, "(（") {
		return []string{item}
	}
	spans := scan(item)
	if len(spans) < 2 || words().Or.In(item) || words().Each.In(item) {
		return []string{item}
	}
	v := words()
	amountFirst := stripStart(item[:spans[0].start], v.About) == ""
	var items []string
	start := 0
	for i, next := range spans[1:] {
		if stripStart(item[spans[i].end:next.start], v.About, v.Trailers) == "" || next.bare && next.spelled || next.amount.unit.info().Measure == length {
			continue
		}
		cut := spans[i].end
		if amountFirst {
			cut = next.start
		}
		items, start = append(items, trim(item[start:cut])), cut
	}
	return append(items, trim(item[start:]))
}
