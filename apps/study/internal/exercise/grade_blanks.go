package exercise

import (
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/text"
)

// gradeCloze is Unsure of what may be a slip of the pen, or other words for a long answer.
func (it Item) gradeCloze(answer string) Verdict {
	around := strings.Split(it.Exercise.Question, blank)
	if len(it.Key.Blanks) > 1 && len(around) > len(it.Key.Blanks) {
		return it.gradeBlanks(answer, around)
	}
	// A term that recurs in its sentence leaves several blanks, and may be given for each.
	if parts := strings.FieldsFunc(answer, separatesBlanks); len(parts) > 1 && !strings.ContainsAny(answer, "0123456789") && len(slices.Compact(slices.Clone(parts))) == 1 && !strings.Contains(it.Key.Answer, " ") {
		answer = parts[0]
	}
	accepted := []string{it.Key.Answer}
	for _, other := range it.Key.Accept {
		accepted = append(accepted, other, it.Key.Answer+other)
	}
	around = append(around, "")
	switch {
	case slices.ContainsFunc(accepted, func(key string) bool { return fills(answer, key, around[0], around[1]) }), it.sameList(answer):
		return Right
	case it.nearly(answer, it.Key.Answer):
		return Unsure
	}
	return Wrong
}

func separatesBlanks(r rune) bool { return strings.ContainsRune(" \u3000、,，;；和与", r) }

// gradeBlanks judges the answers to several blanks, which lie between the texts in around.
// Blanks that are only joined by "and" or a comma can be filled in any order, unless the question asks for one.
func (it Item) gradeBlanks(answer string, around []string) Verdict {
	keys := it.Key.Blanks
	if normalize(answer) == normalize(strings.Join(keys, "")) {
		return Right
	}
	parts := listed(answer)
	if len(parts) != len(keys) {
		parts = strings.FieldsFunc(answer, separatesBlanks)
	}
	if len(parts) != len(keys) {
		if slices.ContainsFunc(keys, func(key string) bool { return !mentions(answer, key) }) {
			return Wrong
		}
		return Unsure
	}
	verdict, used := Right, make([]bool, len(keys))
	for i, part := range parts {
		from, to := i, i
		for from > 0 && !it.asksInOrder() && wordList("and").Has(around[from]) {
			from--
		}
		for to+1 < len(keys) && !it.asksInOrder() && wordList("and").Has(around[to+1]) {
			to++
		}
		for ; from <= to && (used[from] || !fills(part, keys[from], around[from], around[from+1])); from++ {
		}
		switch {
		case from <= to:
			used[from] = true
		case it.nearly(part, keys[i]):
			verdict = Unsure
		default:
			return Wrong
		}
	}
	return verdict
}

var (
	yearWords = pattern(`^(?:in |the year |公元|ad )|(?:年| ad| ce)$`)
	// ourEra matches a year that says that it is one, and earlierEra a blank for a year that is not.
	ourEra     = pattern(`(?i)^(?:公元[^前]|ad )| (?:ad|ce)\.?$`)
	earlierEra = pattern(`(?i)前 ?` + blank + `|` + blank + ` ?B\.?C`)
)

// fills reports whether answer is key, perhaps with words that stand before or after its
// blank, as in "1936年" for "____年". A number may be written in any way.
func fills(answer, key, before, after string) bool {
	if ourEra().MatchString(answer) && earlierEra().MatchString(before+blank+after) {
		return false
	}
	for _, given := range []string{answer, withoutLeadIn(answer)} {
		if stem(given) == stem(key) {
			return true
		}
		if head, tail, ok := strings.Cut(normalize(given), normalize(key)); ok && strings.HasSuffix(normalize(before), head) && strings.HasPrefix(normalize(after), tail) {
			return true
		}
		a, isNumber := text.ParseNumber(yearWords().ReplaceAllString(strings.Trim(text.Fold(given), " .。"), ""))
		if b, both := text.ParseNumber(yearWords().ReplaceAllString(key, "")); isNumber && both && a.UpTo == nil && b.UpTo == nil && a.Value.Cmp(b.Value) == 0 {
			return true
		}
	}
	return false
}

// nearly reports whether answer is one letter away from a long word, has the stem of each word, or has most of a long phrase.
func (it Item) nearly(answer, key string) bool {
	if said := it.poles(answer); denials(answer) != denials(key) || len(said) > 0 && !slices.Equal(said, it.poles(key)) {
		return false
	}
	a, b := []rune(stem(withoutLeadIn(answer))), []rune(stem(key))
	if hasHan(key) {
		return len(b) >= 4 && mentions(answer, key)
	}
	if len(b) < 6 || strings.ContainsAny(key, "0123456789") {
		return false
	}
	if words := tokens(key); len(words) > 0 && len(tokens(answer)) <= len(words)+1 && !slices.ContainsFunc(words, func(word string) bool { return !hasStem(answer, word) }) {
		return true
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return max(len(a), len(b)) == 1 || swapped || length(key) >= 3 && 2*len(tokens(answer)) > len(tokens(key)) && reveals(key, answer)
}
