package exercise

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
)

// shape sorts terms into groups that look alike, so that no option stands out.
func (t *term) shape() [4]bool {
	if t.code {
		dotted := strings.Contains(t.text, ".")
		call := !dotted && strings.HasSuffix(t.text, "()")
		return [4]bool{true, call, dotted, !call && t.text[:1] != strings.ToLower(t.text[:1])}
	}
	if t.class != ordinary {
		return [4]bool{false, t.isFact()}
	}
	return [4]bool{false, hasHan(t.text), isName(t.text), stem(t.text) != normalize(t.text)}
}

// isName reports whether text has capitals beyond its first letter.
func isName(text string) bool { return !hasHan(text) && text[1:] != strings.ToLower(text[1:]) }

// label is the term as an option, without a capital that only its place gave it.
func (t *term) label() string {
	if t.code && strings.Contains(t.text, ".") {
		return strings.TrimSuffix(t.text, "()")
	}
	if t.code || t.class != ordinary || isName(t.text) || hasHan(t.text) {
		return t.text
	}
	return strings.ToLower(t.text)
}

// options returns the right term among wrong ones of its shape, shuffled, or
// nil if the course has too few. Wrong ones that keep the blank's company come
// first. None occurs
// in the sentence or contains another option, as a synonym or a special case
// would. Each has more in common with it than its shape.
func (g glossary) options(c candidate, d Difficulty) []string {
	type rival struct {
		*term
		rank int
	}
	var rivals []rival
	right, source := c.mention.term, c.reading.Source
	shape, company := right.shape(), c.sentence.company(c.mention.span)
	for _, t := range g.terms {
		near := t.sources[source] > 0
		if t.code != right.code || t.class != right.class || t.weight() < min(right.weight(), 2) && (!t.code || !near) || t.shape() != shape || t.code && (g.isSample(t, source) || g.assigned[t.label()] && t.shape()[3]) {
			continue
		}
		if c.sentence.block && !g.called[t.label()] {
			continue
		}
		if !t.rivals(right, company, source) {
			continue
		}
		rank := t.weight() + t.kinship(right, company)
		if near != (d == Easy) {
			rank += 2
		}
		rivals = append(rivals, rival{t, rank})
	}
	lot := crc32.ChecksumIEEE([]byte(c.unit))
	slices.SortFunc(rivals, func(a, b rival) int {
		return cmp.Or(b.rank-a.rank, cmp.Compare(crc32.Update(lot, crc32.IEEETable, []byte(a.text)), crc32.Update(lot, crc32.IEEETable, []byte(b.text))))
	})
	options := []string{right.label()}
	for _, t := range rivals {
		related := func(option string) bool { return reveals(option, t.text) || reveals(t.text, option) }
		if len(options) < levels[d].options && !reveals(c.unit, t.text) && !slices.ContainsFunc(options, related) {
			options = append(options, t.label())
		}
	}
	if len(options) < 3 {
		return nil
	}
	return shuffled(options, c.unit)
}

// rivals reports whether a learner could take the term for the right one: it is of the same
// package, is called the same sort of thing, or is taught in the same file. Terms that the
// author both stresses and defines rival each other, as a glossary's do.
func (t *term) rivals(right *term, company []string, source string) bool {
	if !t.code {
		return t.class != ordinary && t.sources[source] > 0 || t.taught[source] && (t.bold || t.uses > 1 || len(t.headed) > 0) || t.defined && t.bold && right.defined && right.bold
	}
	if owner, _, ok := strings.Cut(right.text, "."); ok {
		return strings.HasPrefix(t.text, owner+".")
	}
	return slices.ContainsFunc(company, func(word string) bool { return t.company[word] && namesSort(word) })
}

// namesSort reports whether a word of a name's company is, or in Chinese starts or ends, one such as "package".
func namesSort(word string) bool {
	for entry, whole := range wordList("sort") {
		if whole && (entry == word || hasHan(word) && (strings.HasPrefix(entry, word) || strings.HasSuffix(entry, word))) {
			return true
		}
	}
	return false
}

// kinship is high for a term that could stand where the right one does.
func (t *term) kinship(right *term, company []string) (score int) {
	for word := range right.company {
		switch {
		case !t.company[word]:
		case slices.Contains(company, word):
			score += 4
		default:
			score++
		}
	}
	if owner, _, ok := strings.Cut(right.text, "."); ok && strings.HasPrefix(t.text, owner+".") {
		score += 3
	}
	return min(score, 6)
}
