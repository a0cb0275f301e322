package gate

import (
	"math"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// maxClass is the size of the largest character class that a needs test covers.
const maxClass = 16

// A lazyRegexp is compiled only once a text has the literals that a match needs.
type lazyRegexp struct {
	get   func() *regexp.Regexp
	needs func() *needs
}

func lazy(pattern string) lazyRegexp {
	return lazyRegexp{
		get:   sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }),
		needs: sync.OnceValue(func() *needs { return new(needsOf(mustParse(pattern))) }),
	}
}

// possible reports false only if no part of text can match.
func (l lazyRegexp) possible(text string) bool { return l.possibleIn(text, &anyPairs) }

// possibleIn is a quicker possible, for a text that is part of one with these pairs.
func (l lazyRegexp) possibleIn(text string, pairs *pairSet) bool { return l.needs().metBy(text, pairs) }

func (l lazyRegexp) MatchString(text string) bool {
	return l.possible(text) && l.get().MatchString(text)
}

func (l lazyRegexp) FindString(text string) string { return l.get().FindString(text) }

// needs is what a text must contain: a literal, and all or one of some parts.
// The zero value is met by any text.
type needs struct {
	literal string
	parts   []needs
	oneOf   bool
	// pairs are some that any such text has.
	pairs pairSet
}

// A pairSet has a bit for the hash of each two neighbouring bytes of a text.
type pairSet [4]uint64

var anyPairs = pairSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

func pairsOf(text string) (set pairSet) {
	for i := 1; i < len(text); i++ {
		hash := text[i-1]*29 + text[i]
		set[hash/64] |= 1 << (hash % 64)
	}
	return set
}

func (s *pairSet) within(other *pairSet) bool {
	return s[0]&^other[0]|s[1]&^other[1]|s[2]&^other[2]|s[3]&^other[3] == 0
}

func needsOf(re *syntax.Regexp) needs {
	var n needs
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			n.literal = string(re.Rune)
			n.pairs = pairsOf(n.literal)
		}
	case syntax.OpCharClass:
		size := 0
		for i := 0; i < len(re.Rune); i += 2 {
			size += int(re.Rune[i+1]-re.Rune[i]) + 1
		}
		if n.oneOf = size <= maxClass; n.oneOf {
			for _, char := range spell(re) {
				n.parts = append(n.parts, needs{literal: char, pairs: pairsOf(char)})
			}
		}
	case syntax.OpConcat, syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		n.oneOf = re.Op == syntax.OpAlternate
		for _, sub := range re.Sub {
			if part := needsOf(sub); part.literal != "" || part.parts != nil {
				n.parts = append(n.parts, part)
			} else if n.oneOf {
				return needs{}
			}
		}
	default:
	}
	return n
}

func (n *needs) metBy(text string, pairs *pairSet) bool {
	if n.parts == nil {
		return strings.Contains(text, n.literal)
	}
	for i := range n.parts {
		if part := &n.parts[i]; (part.pairs.within(pairs) && part.metBy(text, pairs)) == n.oneOf {
			return n.oneOf
		}
	}
	return !n.oneOf
}
