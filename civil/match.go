package civil

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// reach is the most bytes that one pattern may read. It is what keeps the search linear in the length of the text.
const reach = 80

// A phrase is a text as the patterns see it: folded, with single spaces, and with each whole number that was spelled in
// English written as "#25" or "#21st".
type phrase struct {
	plain  string
	folded text.Folded
	from   []int // for each byte of plain and for its end, the offset in folded.Text
}

func newPhrase(s string) phrase {
	p := phrase{folded: text.NewFolded(s)}
	var plain []byte
	numbers := text.FindNumbers(p.folded.Text)
	for at := 0; at < len(p.folded.Text); {
		for len(numbers) > 0 && numbers[0].Start < at {
			numbers = numbers[1:]
		}
		piece, end := p.folded.Text[at:at+1], at+1
		if piece == " " && len(plain) > 0 && plain[len(plain)-1] == ' ' {
			piece = ""
		} else if len(numbers) > 0 && numbers[0].Start == at && isLetter(piece[0]) {
			if value, ok := numbers[0].Int(); ok {
				piece, end = "#"+strconv.Itoa(value), numbers[0].End
				if numbers[0].Ordinal {
					piece += "th"
				}
			}
		}
		for plain = append(plain, piece...); len(p.from) < len(plain); {
			p.from = append(p.from, at)
		}
		at = end
	}
	p.plain, p.from = string(plain), append(p.from, len(p.folded.Text))
	return p
}

// span returns the byte offsets in the original text of plain[start:end].
func (p phrase) span(start, end int) (int, int) { return p.folded.Span(p.from[start], p.from[end]) }

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }

// splits reports whether an offset lies inside an English word or a run of digits.
func splits(s string, at int) bool {
	if at == 0 || at == len(s) {
		return false
	}
	before, after := s[at-1], s[at]
	return isLetter(before) && isLetter(after) || (isDigit(before) || before == '#') && isDigit(after)
}

// A pattern is a regular expression that is compiled on first use, and takes its longest match.
type pattern func() *regexp.Regexp

func compile(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp {
		re := regexp.MustCompile(expr)
		re.Longest()
		return re
	})
}

// opening returns a pattern that matches only at the start of a text.
func opening(expr string) pattern { return compile(`^(?:` + expr + `)`) }

// A match is a place in a phrase's plain text where a pattern applies.
type match struct {
	start, end int
	groups     map[string]string
}

// in applies p to s[from:to].
func (p pattern) in(s string, from, to int) (match, bool) {
	at := p().FindStringSubmatchIndex(s[from:to])
	if at == nil || splits(s, from+at[0]) || splits(s, from+at[1]) {
		return match{}, false
	}
	m := match{from + at[0], from + at[1], map[string]string{}}
	for i, name := range p().SubexpNames() {
		if name != "" && at[2*i] >= 0 {
			m.groups[name] = s[from+at[2*i] : from+at[2*i+1]]
		}
	}
	// The numeral in "下周三个人" counts people, and names no weekday.
	rest := s[m.end:]
	return m, m.groups["weekday"] == "" || !strings.HasPrefix(rest, "个") && !strings.HasPrefix(rest, "位") || !strings.HasSuffix(s[:m.end], m.groups["weekday"])
}

func (p pattern) at(s string, from int) (match, bool) { return p.in(s, from, min(len(s), from+reach)) }

// A form is one way to write something, and what it means.
type form[T any] struct {
	pattern pattern
	meaning T
}

// scan visits the matches of forms in s. Where they overlap, the leftmost wins, and then the longest.
func scan[T any](s string, forms []form[T], visit func(match, T)) {
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		best := match{end: at}
		var meaning T
		if (r == '#' || unicode.IsLetter(r) || unicode.IsNumber(r)) && !splits(s, at) && !inNumeral(s, at) {
			for _, f := range forms {
				if m, ok := f.pattern.at(s, at); ok && m.end > best.end {
					best, meaning = m, f.meaning
				}
			}
		}
		if best.end > at {
			visit(best, meaning)
		}
		at = max(best.end, at+size)
	}
}

// inNumeral reports whether an offset lies among the decimals of a number, such as at the 5 of "1.5 days".
func inNumeral(s string, at int) bool {
	return at >= 2 && isDigit(s[at]) && s[at-1] == '.' && isDigit(s[at-2])
}

// maxCount is the largest number of days, weeks or months that is believed.
const maxCount = 100_000

// numeral reads a named group. An absent group, "a" and "an" are 1.
func (m match) numeral(name string) (text.Number, bool) {
	written, ok := m.groups[name]
	if !ok || written == "a" || written == "an" {
		written = "1"
	}
	return text.ParseNumber(strings.TrimPrefix(written, "#"))
}

// number returns the value of a named group, or -1 if it is rough or too large.
func (m match) number(name string) int {
	n, _ := m.numeral(name)
	if value, ok := n.Int(); ok && value <= maxCount {
		return value
	}
	return -1
}

func (m match) has(name string) bool {
	_, ok := m.groups[name]
	return ok
}
