package exercise

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/wordlist"
	"github.com/kaopu-go/kaopu/text"
)

var (
	//go:embed words.txt
	listsFile string
	//go:embed words.json
	phrasesFile []byte

	wordList = wordlist.Load(listsFile)
	phrases  = kaopu.MustPhrases(phrasesFile)
)

// Most functions here have a parameter named text, which hides the package.
var isHan, hasHan = text.IsHan, text.HasHan

// longestTerm is the most bytes in a term that an exercise asks for.
const longestTerm = 32

// length counts words, taking two Chinese characters as one.
func length(text string) int {
	halves := 2 * len(strings.FieldsFunc(text, func(r rune) bool { return !wordlist.IsSpelled(r) }))
	for _, r := range text {
		if isHan(r) {
			halves++
		}
	}
	return halves / 2
}

// A span is a range of bytes.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) overlaps(o span) bool { return s.start < o.end && o.start < s.end }

func (s span) within(others []span) bool { return slices.ContainsFunc(others, s.overlaps) }

// contentWords finds the words of text that are not stop words. Chinese has no
// spaces, so there a word is whatever lies between stop words and punctuation.
func contentWords(text string) []span {
	stop, whole := wordList("stop"), wordList("whole")
	var words []span
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case wordlist.IsSpelled(r):
			for !wordlist.IsEdge(text, i+size) {
				size++
			}
			if !stop[strings.ToLower(text[i:i+size])] {
				words = append(words, span{i, i + size})
			}
		case isHan(r):
			ahead := text[i:min(i+3*size, len(text))]
			kept, dropped := whole.Prefix(ahead), stop.Prefix(ahead)
			size = max(size, kept, dropped)
			last := len(words) - 1
			switch {
			case dropped > kept:
			case last >= 0 && words[last].end == i && hasHan(words[last].of(text)):
				words[last].end += size
			default:
				words = append(words, span{i, i + size})
			}
		}
		i += size
	}
	return words
}

// minus matches a hyphen that is a sign or joins numbers, unlike that of COVID-19.
var minus = pattern(`(^|[^a-z])-(\d)`)

// normalize removes what does not change an answer: case, width, script, spacing and
// punctuation. Signs that do, as in C++, -1, 1.5, 3:1 and !=, stay.
func normalize(s string) string {
	if s = text.Fold(s); strings.Contains(s, "-") {
		s = minus().ReplaceAllString(s, "$1−$2")
	}
	runes := []rune(strings.Join(strings.Fields(strings.ReplaceAll(s, "**", "")), ""))
	var kept []rune
	for i, r := range runes {
		next := runes[min(i+1, len(runes)-1)]
		numeric := unicode.IsDigit(next) && (r == '.' || r == ':' && unicode.IsDigit(runes[max(i-1, 0)]))
		if r != '`' && (!unicode.IsPunct(r) || strings.ContainsRune("#%&*/", r) || numeric || next == '=') {
			kept = append(kept, r)
		}
	}
	if len(kept) == 0 {
		return string(runes)
	}
	return string(kept)
}

// stem is normalize without the ending of an English plural.
func stem(text string) string {
	folded := normalize(text)
	if len(folded) > 3 && !strings.HasSuffix(folded, "ss") {
		return strings.TrimSuffix(folded, "s")
	}
	return folded
}

// reveals reports whether text shows answer. A short or numeric answer must
// stand as a word, since "go" is in "algorithm" by chance.
func reveals(text, answer string) bool {
	answer = stem(answer)
	if len(answer) > 3 || hasHan(answer) {
		return strings.Contains(normalize(text), answer)
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !wordlist.IsSpelled(r) }),
		func(word string) bool { return stem(word) == answer })
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
