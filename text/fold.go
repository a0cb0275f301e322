// Package text compares and reads what people type in Chinese and English. It folds away the differences that do not
// change a word (case, width, accents and Traditional script), and it reads numbers written in digits or in words.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool { return r >= 0x2e80 && unicode.Is(unicode.Han, r) }

// HasHan reports whether s holds a Chinese character.
func HasHan(s string) bool { return strings.ContainsFunc(s, IsHan) }

// FoldRune returns r in lower case, at normal width, without its accent and in Simplified script. White space other
// than a line feed becomes a space, and a curly apostrophe a straight one. Exponents, indices and fractions such as ½
// stay as they are, because "10⁸" is not "108".
func FoldRune(r rune) rune {
	if r >= ' ' && r < utf8.RuneSelf {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		}
		return r
	}
	if firstHan <= r && r <= lastHan {
		return Simplified(r)
	}
	var buffer [16]byte
	folded := appendFolded(buffer[:0], r)
	if one, size := utf8.DecodeRune(folded); size > 0 && size == len(folded) {
		return one
	}
	return r
}

// Fold applies FoldRune to all of s. It also spells out ligatures and signs such as ﬁ and ㎏, and drops invisible
// characters and combining accents.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' && r != '\n' || r > '~' }) {
		return strings.ToLower(s)
	}
	folded := make([]byte, 0, len(s))
	for _, r := range s {
		folded = appendFolded(folded, r)
	}
	return string(folded)
}

// Key returns the form in which two names are compared: folded, trimmed, with single spaces between words and none
// beside a Chinese character.
func Key(s string) string {
	var key strings.Builder
	var last rune
	for word := range strings.FieldsSeq(Fold(s)) {
		if first, _ := utf8.DecodeRuneInString(word); needsSpace(last, first) {
			key.WriteByte(' ')
		}
		key.WriteString(word)
		last, _ = utf8.DecodeLastRuneInString(word)
	}
	return key.String()
}

func needsSpace(before, after rune) bool { return before != 0 && !IsHan(before) && !IsHan(after) }

// appendFolded appends what r folds to, which may be nothing or several characters.
func appendFolded(to []byte, r rune) []byte {
	switch {
	case ' ' <= r && r <= '~' || firstHan <= r && r <= lastHan:
		return utf8.AppendRune(to, FoldRune(r))
	case r == '\n':
		return append(to, '\n')
	case unicode.IsSpace(r):
		return append(to, ' ')
	case r == '’' || r == '‘':
		return append(to, '\'')
	case r == '⁄':
		return append(to, '/')
	case unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r) || isAccent(r):
		return to
	case unicode.Is(unicode.No, r) || isRaisedOrLowered(r):
		return utf8.AppendRune(to, r)
	}
	// Kana and Hangul stay composed: their marks are part of the letter.
	form := norm.NFKD
	if r >= 0x1100 && unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		form = norm.NFKC
	}
	for _, part := range form.String(string(r)) {
		if part == 'ø' || part == 'Ø' {
			part = 'o'
		}
		if !isAccent(part) {
			to = utf8.AppendRune(to, Simplified(unicode.ToLower(part)))
		}
	}
	return to
}

func isAccent(r rune) bool          { return 0x300 <= r && r <= 0x36f }
func isRaisedOrLowered(r rune) bool { return 0x2070 <= r && r <= 0x209f }

// Folded is a folded text that knows where each of its parts stood in the original, so that code can match on Text and
// then quote the writer's own words.
type Folded struct {
	Text string

	original string
	sources  []source // one for each byte of Text
}

// source is the byte range of the original that a folded character came from.
type source struct{ start, end int32 }

// NewFolded folds s as Fold does. s must be shorter than 2 GiB.
func NewFolded(s string) Folded {
	folded, sources := make([]byte, 0, len(s)), make([]source, 0, len(s))
	for start := 0; start < len(s); {
		r, size := utf8.DecodeRuneInString(s[start:])
		end := start + size
		if isAccent(r) && len(sources) > 0 {
			sources[len(sources)-1].end = int32(end)
		}
		for folded = appendFolded(folded, r); len(sources) < len(folded); {
			sources = append(sources, source{int32(start), int32(end)})
		}
		start = end
	}
	return Folded{string(folded), s, sources}
}

// Squeeze returns f with its white space reduced as Key reduces it.
func (f Folded) Squeeze() Folded {
	kept, sources := make([]byte, 0, len(f.Text)), make([]source, 0, len(f.Text))
	var last rune
	space := false
	for i, r := range f.Text {
		if r == ' ' || r == '\n' {
			space = true
			continue
		}
		if space && needsSpace(last, r) {
			kept, sources = append(kept, ' '), append(sources, f.sources[i-1])
		}
		kept, sources = utf8.AppendRune(kept, r), append(sources, f.sources[i:i+utf8.RuneLen(r)]...)
		last, space = r, false
	}
	return Folded{string(kept), f.original, sources}
}

// Slice returns the part Text[from:to], which still refers to the whole original.
func (f Folded) Slice(from, to int) Folded {
	return Folded{f.Text[from:to], f.original, f.sources[from:to]}
}

// Span returns the byte offsets in the original of Text[from:to].
func (f Folded) Span(from, to int) (start, end int) {
	switch {
	case from < to:
		return int(f.sources[from].start), int(f.sources[to-1].end)
	case from < len(f.sources):
		start = int(f.sources[from].start)
	case from > 0:
		start = int(f.sources[from-1].end)
	}
	return start, start
}

// Original returns Text[from:to] as it was written.
func (f Folded) Original(from, to int) string {
	start, end := f.Span(from, to)
	return f.original[start:end]
}
