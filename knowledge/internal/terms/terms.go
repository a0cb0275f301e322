// Package terms tokenizes documents for the index, and questions for search.
package terms

import (
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"

	"github.com/kaopu-go/kaopu/text"
)

// longestWord is the size in bytes above which a run of letters is data, not a word.
const longestWord = 64

// ideograph returns the Simplified form of r if it is of a script that is
// written without spaces, and else zero.
func ideograph(r rune) rune {
	switch {
	case r < 0x2e80 || 0x3000 <= r && r < 0x3005 || 0xff00 <= r && r < 0xff66:
		return 0
	case 0x4e00 <= r && r <= 0x9fff: // The main block of Chinese characters.
		return text.Simplified(r)
	case !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return 0
	}
	if plain, _ := utf8.DecodeRuneInString(norm.NFKC.String(string(r))); plain != r {
		return ideograph(plain)
	}
	return r
}

// plainIndex turns the index of H₂O into the digit that people type.
func plainIndex(r rune) rune {
	if '₀' <= r && r <= '₉' {
		return '0' + r - '₀'
	}
	return r
}

// scan visits each ideograph and each word of a text, and calls gap between
// those that do not follow one another in a phrase.
func scan(text string, char func(rune), word func(string), gap func()) {
	start := -1
	for i, r := range text {
		c := ideograph(r)
		if c == 0 && inWord(text, i, r, start) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 && i-start <= longestWord {
			word(text[start:i])
		}
		start = -1
		if sign := text[i:min(i+2, len(text))]; operator(sign) && (i == 0 || text[i-1] != text[i]) && !strings.HasPrefix(text[i+2:], sign[1:]) {
			word(sign)
		}
		if c != 0 {
			char(c)
		} else if r != '\n' {
			gap()
		}
	}
	if start >= 0 && len(text)-start <= longestWord {
		word(text[start:])
	}
}

// operator reports whether two signs are one that learners of programming ask about.
func operator(sign string) bool {
	switch sign {
	case ":=", "<-", "->", "=>", "==", "!=", "+=", "&&", "||", "<<", ">>", "::", "&^":
		return true
	}
	return false
}

// inWord counts the signs of C++ and C# as letters.
func inWord(text string, i int, r rune, start int) bool {
	if r == '+' || r == '#' {
		return start >= 0 && i-start <= 2 && text[start]|0x20 == 'c' && (i-start == 1 || text[i-1] == '+')
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || start >= 0 && (unicode.IsMark(r) || plainIndex(r) != r)
}

// parts cuts an identifier such as readHTTPBody into its words. It returns nil
// for a plain word.
func parts(word string) []string {
	upper := func(i int) bool { return 'A' <= word[i] && word[i] <= 'Z' }
	lower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
	var out []string
	start := 0
	for i := 1; i < len(word); i++ {
		if upper(i) && (lower(i-1) || upper(i-1) && lower(i+1) && lower(i+2)) {
			out, start = append(out, word[start:i]), i
		}
	}
	if out == nil {
		return nil
	}
	return append(out, word[start:])
}

// An Analyzer remembers the stems that it has worked out. The zero value is
// ready, for one goroutine at a time.
type Analyzer struct {
	stems map[string]string
}

func (a *Analyzer) stem(word string) string {
	const remembered = 20_000
	if operator(word) {
		return "0x" + hex.EncodeToString([]byte(word))
	}
	stem, ok := a.stems[word]
	if !ok {
		if a.stems == nil || len(a.stems) >= remembered {
			a.stems = map[string]string{}
		}
		word = strings.Clone(word)
		env := snowballstem.NewEnv(strings.Map(plainIndex, text.Fold(word)))
		english.Stem(env)
		stem = strings.Map(func(r rune) rune {
			switch {
			case r == '+':
				return 'p'
			case r == '#':
				return 's'
			case r < utf8.RuneSelf && !unicode.IsLetter(r) && !unicode.IsDigit(r):
				return -1
			}
			return r
		}, env.Current())
		a.stems[word] = stem
	}
	return stem
}

// each visits a text's terms: ideographs and pairs of them, the stems of words,
// and those of an identifier's parts. A term is valid only during the call.
// Terms with an ideograph that is not in only are left out, unless it is nil.
func (a *Analyzer) each(text string, only *sieve, visit func(term []byte)) {
	var pair, stem []byte
	last := 0
	gap := func() { last = 0 }
	word := func(w string) {
		stem = append(stem[:0], a.stem(w)...)
		visit(stem)
	}
	scan(text, func(r rune) {
		if only != nil && !only[int(r)%len(only)] {
			last = 0
			return
		}
		pair = utf8.AppendRune(append(pair[:0], pair[len(pair)-last:]...), r)
		if last > 0 {
			visit(pair)
		}
		visit(pair[last:])
		last = len(pair) - last
	}, func(w string) {
		gap()
		word(w)
		for _, part := range parts(w) {
			word(part)
		}
	}, gap)
}

// A sieve is a set of characters that may give false positives, like a Bloom filter.
type sieve [1024]bool

// Finder returns a function that finds the given terms in a text, and returns the union of their bits.
func (a *Analyzer) Finder(bits map[string]uint64) func(text string) uint64 {
	var only sieve
	for term := range bits {
		for _, r := range term {
			only[int(r)%len(only)] = true
		}
	}
	return func(text string) (set uint64) {
		a.each(text, &only, func(term []byte) { set |= bits[string(term)] })
		return set
	}
}

// Join returns a text's terms with spaces between them, and their number.
func (a *Analyzer) Join(text string) (joined string, count int) {
	var b strings.Builder
	a.each(text, nil, func(term []byte) {
		if count++; count > 1 {
			b.WriteByte(' ')
		}
		b.Write(term)
	})
	return b.String(), count
}
