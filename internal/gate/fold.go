package gate

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:embed traditional.txt
var traditionalFile string

var simplified = sync.OnceValue(func() map[rune]rune {
	table := map[rune]rune{}
	for _, line := range (macros{}).read(traditionalFile) {
		for pair := range strings.FieldsSeq(line) {
			runes := []rune(pair)
			table[runes[0]] = runes[1]
		}
	}
	return table
})

func simplify(r rune) rune {
	if s, ok := simplified()[r]; ok {
		return s
	}
	return r
}

// narrow maps a full-width form to ASCII.
func narrow(r rune) rune {
	if '！' <= r && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// fold returns a sentence as patterns see it: lower case, Simplified, with ASCII
// punctuation, single spaces between Latin words only, and no decoration. A
// quotation or inline code that is only part of the sentence becomes "§", so that
// mentioning a phrase is not saying it.
func fold(sentence string) string {
	out := make([]byte, 0, len(sentence))
	var s spans
	opened, space := 0, false
	for i, r := range sentence {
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
			out, space = utf8.AppendRune(out, simplify(r)), false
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
	text := string(out)
	if strings.ContainsAny(text, "[<&") {
		text = grammar().markup.get().ReplaceAllString(text, "")
	}
	return text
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
	case '’', '‘':
		return '\''
	case '【':
		return '['
	case '】':
		return ']'
	case '、':
		return r
	}
	switch r = narrow(r); {
	case r < utf8.RuneSelf:
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		r, _ = utf8.DecodeRuneInString(norm.NFKC.String(string(r)))
		return r
	}
	return 0
}
