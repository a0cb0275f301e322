package request

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/food"
)

// The bytes that stand for what has been understood, as grammar/common.txt names them.
const (
	maskFood   = 1
	maskDate   = 2
	maskPeople = 3
	maskMeal   = 4
	maskWish   = 5 // also ends a clause
)

// message is a text being read. Spans count bytes of plain, and masked has the same length.
type message struct {
	original string
	offsets  []int  // for each byte of plain and for its end, the place in original
	plain    string // folded, with single spaces
	masked   string
	lang     string
	titles   []string
	days     []day
}

func newMessage(text string) *message {
	m := &message{original: text}
	var plain []byte
	var last rune
	characters, words, space := 0, 0, -1
	write := func(r rune, at int) {
		for plain = utf8.AppendRune(plain, r); len(m.offsets) < len(plain); {
			m.offsets = append(m.offsets, at)
		}
		last = r
	}
	for i, r := range text {
		switch r = food.Fold(r); {
		case r == '\n':
			r = ';'
		case unicode.Is(unicode.Cf, r):
			continue
		case unicode.IsSpace(r) || unicode.IsControl(r):
			if space < 0 {
				space = i
			}
			continue
		}
		// "3 个人" is read as "3个人".
		if space >= 0 && last != 0 && (!unicode.IsDigit(last) || !isHan(r)) {
			write(' ', space)
		}
		if isHan(r) {
			characters++
		} else if isLetter(r) && !isLetter(last) {
			words++
		}
		write(r, i)
		space = -1
	}
	m.offsets = append(m.offsets, len(text))
	m.plain = string(plain)
	m.masked = m.plain
	if characters > 0 && characters >= words {
		m.lang = "zh"
	} else if words > 0 {
		m.lang = "en"
	}
	return m
}

func isHan(r rune) bool    { return unicode.Is(unicode.Han, r) }
func isLetter(r rune) bool { return 'a' <= r && r <= 'z' }

// written returns s as the user wrote it.
func (m *message) written(s span) string {
	return strings.TrimSpace(m.original[m.offsets[s.start]:m.offsets[s.end]])
}

func (m *message) mask(s span, with byte) { m.masked = overwrite(m.masked, s, with) }

func overwrite(text string, s span, with byte) string {
	return text[:s.start] + strings.Repeat(string(with), s.end-s.start) + text[s.end:]
}

// reach is how many bytes beside a phrase are read as its context.
const reach = 72

func before(text string, s span) string { return text[max(0, s.start-reach):s.start] }
func after(text string, s span) string  { return text[s.end:min(len(text), s.end+reach)] }

// breaks returns the places where one clause ends and another begins: stops among tokens, and spaces between Chinese
// words.
func (m *message) breaks(tokens []token) []span {
	var found []span
	at := 0
	spacesUntil := func(end int) {
		for ; at < end; at++ {
			if m.masked[at] == ' ' && at > 0 && at+1 < len(m.plain) && m.plain[at-1] >= utf8.RuneSelf && !isLetter(rune(m.plain[at+1])) {
				found = append(found, span{at, at + 1})
			}
		}
	}
	for _, t := range tokens {
		spacesUntil(t.start)
		if at = t.end; t.rule == "stop" {
			found = append(found, t.span)
		}
	}
	spacesUntil(len(m.plain))
	return found
}

// clauseAround returns the text between the breaks on either side of s.
func (m *message) clauseAround(s span, breaks []span) span {
	clause := span{0, len(m.plain)}
	for _, b := range breaks {
		if b.end <= s.start {
			clause.start = b.end
		} else if b.start >= s.end {
			clause.end = b.start
			break
		}
	}
	return clause
}

// without returns the written text of s less the matches of a rule.
func (m *message) without(rule string, s span) string {
	var kept []string
	at := s.start
	for _, t := range find(rule, m.masked[s.start:s.end]) {
		kept = append(kept, m.written(span{at, s.start + t.start}))
		at = s.start + t.end
	}
	kept = append(kept, m.written(span{at, s.end}))
	return strings.Join(strings.Fields(strings.Join(kept, " ")), " ")
}

func (m *message) whole() span { return span{0, len(m.plain)} }
