package exercise

import (
	"cmp"
	"slices"
	"strings"
)

// shape sorts terms into groups that look alike, so that no option stands out.
func (t *term) shape() [4]bool {
	if t.code {
		return [4]bool{true, strings.HasSuffix(t.text, "()")}
	}
	return [4]bool{false, hasHan(t.text), isName(t.text), stem(t.text) != fold(t.text)}
}

// isName reports whether text has capitals beyond its first letter.
func isName(text string) bool { return !hasHan(text) && text[1:] != strings.ToLower(text[1:]) }

// label is the term as an option, without a capital that only its place gave it.
func (t *term) label() string {
	if t.code || isName(t.text) || hasHan(t.text) {
		return t.text
	}
	return strings.ToLower(t.text)
}

// options returns the right term among wrong ones of its shape, shuffled, or
// nil if the course has too few. Easy ones come from other files, and the
// others from the same file first. No wrong one occurs in the sentence or
// contains another option, as a synonym or a special case would.
func (g glossary) options(right *term, sentence, source string, d Difficulty) []string {
	type rival struct {
		*term
		rank int
		lot  string
	}
	var rivals []rival
	shape := right.shape()
	for _, t := range g.terms {
		if t.code != right.code || t.weight() < min(right.weight(), 2) && (!t.code || t.sources[source] == 0) || t.shape() != shape {
			continue
		}
		if t.code && g.declared[[2]string{source, strings.TrimSuffix(t.text, "()")}] {
			continue
		}
		rank := t.weight()
		if (t.sources[source] > 0) != (d == Easy) {
			rank += 2
		}
		rivals = append(rivals, rival{t, rank, digest(sentence, t.text)})
	}
	slices.SortFunc(rivals, func(a, b rival) int { return cmp.Or(b.rank-a.rank, cmp.Compare(a.lot, b.lot)) })
	options := []string{right.label()}
	for _, t := range rivals {
		related := func(option string) bool { return reveals(option, t.text) || reveals(t.text, option) }
		if len(options) < levels[d].options && !reveals(sentence, t.text) && !slices.ContainsFunc(options, related) {
			options = append(options, t.label())
		}
	}
	if len(options) < 3 {
		return nil
	}
	return shuffled(options, sentence)
}
