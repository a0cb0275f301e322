package food

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

// foldInName folds r as names are compared. A hyphen or a line break reads as a space, and it returns 0 for a character
// that a reader does not see as a letter of its own, such as a soft hyphen or a combining accent.
func foldInName(r rune) rune {
	switch r = text.FoldRune(r); {
	case r == '-' || r == '_' || r == '\n' || '‐' <= r && r <= '–':
		return ' '
	case r >= 0xad && (r < 0x2100 || r >= 0xfe00) && (0x300 <= r && r <= 0x36f || unicode.Is(unicode.Cf, r)):
		return 0
	}
	return r
}

// key returns name as the table stores it.
func key(name string) string {
	return text.Key(strings.Map(foldInName, name))
}

// prefixLength returns how many bytes at the start of text fold to word, or 0.
func prefixLength(text, word string) (n int) {
	for _, want := range word {
		r, size := utf8.DecodeRuneInString(text[n:])
		if size == 0 || foldInName(r) != want {
			return 0
		}
		n += size
	}
	return n
}

func isLatin(folded rune) bool { return 'a' <= folded && folded <= 'z' }

// inWord reports whether a folded character belongs to a script that parts its words with spaces.
func inWord(folded rune) bool {
	return isLatin(folded) || 0xc0 <= folded && folded < 0x530 && unicode.IsLetter(folded)
}
