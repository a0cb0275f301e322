package gate

import (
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
	needs func() needs
}

func lazy(pattern string) lazyRegexp {
	return lazyRegexp{
		get:   sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }),
		needs: sync.OnceValue(func() needs { return needsOf(mustParse(pattern)) }),
	}
}

// possible reports false only if no part of text can match.
func (l lazyRegexp) possible(text string) bool {
	n := l.needs()
	return n.metBy(text)
}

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
}

func needsOf(re *syntax.Regexp) needs {
	var n needs
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			n.literal = string(re.Rune)
		}
	case syntax.OpCharClass:
		size := 0
		for i := 0; i < len(re.Rune); i += 2 {
			size += int(re.Rune[i+1]-re.Rune[i]) + 1
		}
		if n.oneOf = size <= maxClass; n.oneOf {
			for _, char := range spell(re) {
				n.parts = append(n.parts, needs{literal: char})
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

func (n *needs) metBy(text string) bool {
	if n.parts == nil {
		return strings.Contains(text, n.literal)
	}
	for i := range n.parts {
		if n.parts[i].metBy(text) == n.oneOf {
			return n.oneOf
		}
	}
	return !n.oneOf
}
