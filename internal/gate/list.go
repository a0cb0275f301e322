package gate

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// maxKeys bounds the words that one pattern's key may stand for.
const maxKeys = 2000

// macros maps "$name" to its expanded pattern.
type macros map[string]string

var macroName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[a-zA-Z]+`) })

// read takes in the macros of a list and returns its other lines, expanded.
func (m macros) read(list string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(list, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if name, pattern, ok := strings.Cut(line, " = "); ok && macroName().FindString(name) == name {
			m[name] = "(?:" + m.expand(pattern) + ")"
		} else {
			lines = append(lines, m.expand(line))
		}
	}
	return lines
}

func (m macros) expand(pattern string) string {
	return macroName().ReplaceAllStringFunc(pattern, func(name string) string {
		if m[name] == "" {
			panic(fmt.Sprintf("wording: %s is used before it is defined, in %q", name, pattern))
		}
		return m[name]
	})
}

func mustParse(pattern string) *syntax.Regexp {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic("wording: " + err.Error())
	}
	return re
}

// enumerate returns every string that a pattern without repetition matches.
func enumerate(pattern string) []string { return spell(mustParse(pattern)) }

func spell(re *syntax.Regexp) (words []string) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpCapture:
		return spell(re.Sub[0])
	case syntax.OpQuest:
		return append(spell(re.Sub[0]), "")
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1] && len(words) <= maxKeys; r++ {
				words = append(words, string(r))
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			words = append(words, spell(sub)...)
		}
	case syntax.OpConcat:
		words = []string{""}
		for _, sub := range re.Sub {
			heads, tails := words, spell(sub)
			words = nil
			for i := 0; i < len(heads) && len(words) <= maxKeys; i++ {
				for _, tail := range tails {
					words = append(words, heads[i]+tail)
				}
			}
		}
	default:
		panic(fmt.Sprintf("wording: a key takes only words, |, ?, () and [], not %q", re))
	}
	if len(words) > maxKeys {
		panic(fmt.Sprintf("wording: the key %q stands for more than %d words", re, maxKeys))
	}
	return words
}
