package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// fold returns a sentence as patterns see it: lower case, Simplified, with ASCII
// punctuation, single spaces between Latin words only, and no decoration. A
// quotation or inline code that is only part of the sentence becomes "§", so that
// mentioning a phrase is not saying it.
func fold(sentence string) string {
	out := make([]byte, 0, 256)
	var s spans
	opened, space := 0, false
	for i, r := range sentence {
		if 'a' <= r && r <= 'z' && !space { // Most characters stay as they are.
			out, s.tick = append(out, byte(r)), false
			continue
		}
		wasOpen := s.open()
		if s.step(r); s.open() != wasOpen {
			if !wasOpen {
				opened = len(out)
			} else if r != '\n' && mentions(out[:opened], sentence[i:]) {
				out = append(out[:opened], " §"...)
				space = true
			}
			continue
		}
		switch {
		case '一' <= r && r <= '鿿':
			out, space = utf8.AppendRune(out, text.Simplified(r)), false
			continue
		case r >= utf8.RuneSelf:
			r = plain(r)
		}
		switch {
		case r == '\n' || r == '|':
			out = append(out, ',')
		case r == ' ' || r == '\t' || r == '\r':
			space = true
		case r != 0 && !strings.ContainsRune("*_~`#>\\", r):
			if last, _ := utf8.DecodeLastRune(out); space && last < '一' {
				out = append(out, ' ')
			}
			out, space = utf8.AppendRune(out, unicode.ToLower(r)), false
		}
	}
	folded := string(out)
	if strings.ContainsAny(folded, "[<&") {
		folded = grammar().markup.get().ReplaceAllString(folded, "")
	}
	return folded
}

// mentions reports whether there are words around a quotation.
func mentions(before []byte, after string) bool {
	return strings.ContainsFunc(after, unicode.IsLetter) ||
		strings.ContainsFunc(string(before), unicode.IsLetter)
}

// plain returns the plain form of a character outside ASCII, or zero to drop it.
func plain(r rune) rune {
	switch r {
	case '。':
		return '.'
	case '—', '–', '…', '→', '·':
		return ','
	case '【':
		return '['
	case '】':
		return ']'
	case '、':
		return r
	}
	if r = text.FoldRune(r); r < utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r) {
		return r
	}
	return 0
}
