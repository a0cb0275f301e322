package gate

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spans tracks the inline code and the quotation that a line has left open.
type spans struct {
	code, tick bool
	quote      rune // the mark that closes the open quotation
}

func (s *spans) open() bool { return s.code || s.quote != 0 }

func (s *spans) step(r rune) {
	switch {
	case r == '\n':
		*s = spans{}
	case r == '`':
		s.code = s.code != !s.tick
	case s.code:
	case s.quote == 0:
		s.quote = closingMark(r)
	case r == s.quote:
		s.quote = 0
	}
	s.tick = r == '`'
}

// closingMark returns the quotation mark that closes r, or zero.
func closingMark(r rune) rune {
	switch r {
	case '"':
		return '"'
	case '“':
		return '”'
	case '「':
		return '」'
	case '『':
		return '』'
	}
	return 0
}

// endsSentence reports whether text ends in a Western full stop, question mark
// or exclamation mark, other than that of a list number or an abbreviation.
func endsSentence(text []byte) bool {
	if len(text) == 0 || isWordByte(text[len(text)-1]) {
		return false
	}
	if r, _ := utf8.DecodeLastRune(text); unicode.IsLetter(r) {
		return false
	}
	text = bytes.TrimRight(text, closers)
	if bytes.HasSuffix(text, []byte("!")) || bytes.HasSuffix(text, []byte("?")) {
		return true
	}
	text, ok := bytes.CutSuffix(text, []byte("."))
	if !ok || len(bytes.Trim(text, " \t>#*0123456789")) == 0 {
		return false
	}
	word := string(text[bytes.LastIndexAny(text, " (")+1:])
	return !slices.Contains(patterns().abbreviations, strings.ToLower(word))
}

// cutPoint returns how much of an unfinished sentence can be released: up to its
// last clause if that is short enough, otherwise all but the overlap.
func cutPoint(text string) int {
	n := len(text) - len(lastRunes(text, overlap))
	if i := strings.LastIndexAny(text, ",;，；"); i > len(text)/4 {
		_, size := utf8.DecodeRuneInString(text[i:])
		return i + size
	}
	if i := strings.LastIndexByte(text[:n], ' '); i > n/2 {
		return i
	}
	return n
}

func lastRunes(text string, n int) string {
	i := len(text)
	for ; n > 0 && i > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:i])
		i -= size
	}
	return text[i:]
}

// settled returns the length of the start of an unfinished sentence that
// checking its citations cannot change. The first from bytes are known not to.
func settled(text string, from int, midLine bool) int {
	if !midLine && strings.HasPrefix(strings.TrimLeft(text, " \t"), ">") {
		return from
	}
	end := len(text)
	for i, r := range text[from:] {
		i += from
		if closingMark(r) != 0 || strings.ContainsRune("[【［(（", r) ||
			(i == 0 || !isWordByte(text[i-1]) || r >= utf8.RuneSelf) && startsWithAny(text[i:], patterns().leads) != absent {
			end = i
			break
		}
	}
	return max(from, len(strings.TrimRight(text[:end], " \t")))
}

// A presence is an answer that more text may yet settle.
type presence int

const (
	absent presence = iota
	undecided
	present
)

func startsWithAny(text string, words []string) presence {
	found := absent
	for _, word := range words {
		n := min(len(text), len(word))
		if strings.EqualFold(text[:n], word[:n]) {
			if n == len(word) {
				return present
			}
			found = undecided
		}
	}
	return found
}

// attribution reports whether tail, which follows a quoting sentence, goes on to
// name its source or to continue its blockquote. Markers leave that undecided.
func attribution(tail string, blockquote bool) presence {
	p := patterns()
	tail = strings.TrimLeft(tail[len(p.trailing.FindString(tail)):], " \t\r\n*")
	if p.openMarker.MatchString(tail) {
		return undecided
	}
	if blockquote && strings.HasPrefix(tail, ">") {
		return present
	}
	return startsWithAny(strings.TrimLeft(tail, "(（"), p.attributions)
}

func isWordByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9'
}
