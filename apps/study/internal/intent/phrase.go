package intent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/kaopu-go/kaopu/civil"
	"github.com/kaopu-go/kaopu/text"
)

// A phrase is part of a message, folded for matching, that can give back the
// words as they were typed.
type phrase struct {
	folded string
	typed  string
	// at holds, for each byte of folded, the offset of its character in typed.
	at []int
}

func fold(typed string) phrase {
	var folded []byte
	var at []int
	var last rune
	space := -1
	for i, r := range typed {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			space = i
			continue
		}
		r = FoldRune(r)
		if space >= 0 && last != 0 && !unicode.Is(unicode.Han, last) && !unicode.Is(unicode.Han, r) {
			folded, at = append(folded, ' '), append(at, space)
		}
		for folded = utf8.AppendRune(folded, r); len(at) < len(folded); {
			at = append(at, i)
		}
		last, space = r, -1
	}
	return phrase{folded: string(folded), typed: typed, at: at}
}

// FoldRune returns a character in lower case, half width and Simplified script.
func FoldRune(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToLower(r)
	}
	if r >= '㐀' && r <= '鿿' {
		return text.Simplified(r)
	}
	if r == '’' {
		return '\''
	}
	if narrow := width.LookupRune(r).Folded(); narrow != 0 {
		r = narrow
	}
	return unicode.ToLower(r)
}

// String returns the phrase as it was typed.
func (p phrase) String() string {
	if p.folded == "" {
		return ""
	}
	last := p.at[len(p.at)-1]
	_, size := utf8.DecodeRuneInString(p.typed[last:])
	return strings.TrimSpace(p.typed[p.at[0] : last+size])
}

func (p phrase) slice(from, to int) phrase {
	return phrase{folded: p.folded[from:to], typed: p.typed, at: p.at[from:to]}
}

// mark overwrites a stretch with one of the vocabulary's marks.
func (p phrase) mark(from, to int, mark string) phrase {
	p.folded = p.folded[:from] + strings.Repeat(mark, to-from) + p.folded[to:]
	return p
}

func (p phrase) has(name string) bool {
	return cued(name, p.folded) && compile("<"+name+">").MatchString(p.folded)
}

func (p phrase) is(name string) bool {
	_, ok := p.whole(name)
	return ok
}

func (p phrase) whole(name string) (match, bool) {
	if !cued(name, p.folded) {
		return match{}, false
	}
	return p.find("^<" + name + ">$")
}

// A match is where a pattern was found, and what its named groups took.
type match struct {
	from, to int
	groups   map[string]phrase
}

func (p phrase) find(pattern string) (match, bool) {
	re := compile(pattern)
	at := re.FindStringSubmatchIndex(p.folded)
	if at == nil {
		return match{}, false
	}
	m := match{from: at[0], to: at[1], groups: map[string]phrase{}}
	for i, name := range re.SubexpNames() {
		if name != "" && at[2*i] < at[2*i+1] {
			m.groups[name] = p.slice(at[2*i], at[2*i+1])
		}
	}
	return m, true
}

// dropStart removes what the pattern matches at the start.
func (p phrase) dropStart(pattern string) phrase {
	m, _ := p.find("^(?:" + pattern + ")")
	return p.slice(m.to, len(p.folded))
}

// dropEnd removes what the pattern matches at the end.
func (p phrase) dropEnd(pattern string) phrase {
	m, _ := p.find("(?:" + pattern + ")?$")
	return p.slice(0, m.from)
}

func (p phrase) bare() phrase { return p.dropStart("<pause>*").dropEnd("<pause>*") }

func (p phrase) withoutCourtesy() phrase {
	return p.dropStart("(?:<courtesy-before>|<pause>)*").dropEnd("(?:<courtesy-after>|<pause>)*")
}

func (p phrase) split(pattern string) []phrase {
	var parts []phrase
	from := 0
	for _, at := range compile(pattern).FindAllStringIndex(p.folded, -1) {
		parts = append(parts, p.slice(from, at[0]))
		from = at[1]
	}
	return append(parts, p.slice(from, len(p.folded)))
}

// number returns the phrase's first number or ordinal, or zero.
func (p phrase) number() int {
	if i := slices.Index(strings.Fields(vocabulary()["ordinals"]), p.folded); i >= 0 {
		return i + 1
	}
	if numbers := civil.FindNumbers(p.folded); len(numbers) > 0 {
		return numbers[0].Value
	}
	return 0
}

// which returns the first of the names that the phrase holds, or "".
func (p phrase) which(names ...string) string {
	for _, name := range names {
		if p.folded != "" && p.has(name) {
			return name
		}
	}
	return ""
}
