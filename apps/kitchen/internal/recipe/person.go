package recipe

import (
	"math/big"
	"strings"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

var (
	// personAfter follows its amount, and may say for how many people: "100 克/2人".
	personAfter = pattern(`(?i)\s*/\s*(?:每|([一二两三四1-4]))?\s*(?:人份?|位)|\s*[×*]\s*(?:\d ?人|人数)|` +
		`\s*(?:(?:/|\bper |\bfor (?:each|every) )\s*(?:person|serving|portion|guest|diner|adult)\b|\b(?:per|a) head\b(?: of\b)?|\bpp\b)`)
	// personBefore stands on either side of its amount.
	personBefore = pattern(`人数\s*[×*]\s*|(?:一般|按)?(?:每个?人|每位|人均|一个?人|\b1 ?人)份?(?:一顿)?(?:可以食用)?各?`)
	// eachLast is about people only in a line with no other amount: "4 fillets, 150 g each" gives a size.
	eachLast    = pattern(`(?i)\s*\b(?:each|apiece)\s*(?:[,;()]|\.?$)`)
	emptyAsides = pattern(`[(（]\s*[)）]|^\s*[,，:：]`)
)

const clauseMarks = ",，;；(（"

// cutPerPerson returns a line without the words which say that its amount is for one person, or for a few. people is 0 if
// the line's amount is not of that kind, as in "4 eggs (1 per person)".
func cutPerPerson(line string) (rest string, people int) {
	for _, cut := range []func(string) (start, end, people int){cutAfter, cutBefore, cutEach} {
		if start, end, people := cut(line); people > 0 {
			return strings.TrimSpace(emptyAsides().ReplaceAllString(line[:start]+" "+line[end:], "")), people
		}
	}
	return line, 0
}

func cutAfter(line string) (start, end, people int) {
	m := personAfter().FindStringSubmatchIndex(line)
	if m == nil || strings.HasSuffix(line[:m[1]], " of") || !hasAmount(line[:m[0]]) && strings.EqualFold(strings.TrimSpace(line[m[0]:m[1]]), "a head") || afterAnotherAmount(line[:m[0]]) {
		return 0, 0, 0
	}
	if m[2] >= 0 {
		return m[0], m[1], max(int(numberOf(line[m[2]:m[3]])), 1)
	}
	return m[0], m[1], 1
}

func cutBefore(line string) (start, end, people int) {
	m := personBefore().FindStringIndex(line)
	if m == nil {
		return 0, 0, 0
	}
	own := line[m[1]:]
	if i := strings.IndexAny(own, clauseMarks+")）"); i >= 0 {
		own = own[:i]
	}
	// After the line's amount, the words count only if they end their clause: not in 每人1个, nor in 如仅1人食用.
	if before := line[:m[0]]; strings.Trim(own, " 。") != "" && (hasAmount(before) || !hasAmount(own)) || afterAnotherAmount(before) {
		return 0, 0, 0
	}
	return m[0], m[1], 1
}

func cutEach(line string) (start, end, people int) {
	m := eachLast().FindStringIndex(line)
	if m == nil {
		return 0, 0, 0
	}
	before := line[:m[0]]
	read, own := amount.ParseLine(before), before[strings.LastIndexAny(before, ",;(")+1:]
	sized := read.Also.Known() && read.Amount.Rat().Cmp(big.NewRat(1, 1)) != 0 || hasAmount(read.Name)
	if !read.Amount.Known() || sized || afterAnotherAmount(before) || len(amount.SplitList(read.Name)) > 1 || own != "" && !hasAmount(own) {
		return 0, 0, 0
	}
	return m[0], m[0] + len(strings.TrimRight(line[m[0]:m[1]], ",;()")), 1
}

// afterAnotherAmount reports whether the last clause of a text has an amount, and so does an earlier one.
func afterAnotherAmount(text string) bool {
	text = brackets().ReplaceAllString(text, " ")
	i := strings.LastIndexAny(text, clauseMarks)
	return i >= 0 && hasAmount(text[:i]) && hasAmount(strings.TrimLeft(text[i:], clauseMarks))
}

func hasAmount(text string) bool { return amount.ParseLine(text).Amount.Known() }

// statesPerPerson reports whether a line gives an amount for one person in so many words, which "each" does not.
func statesPerPerson(line string) bool {
	_, people := cutPerPerson(line)
	return people > 0 && (personAfter().MatchString(line) || personBefore().MatchString(line))
}
