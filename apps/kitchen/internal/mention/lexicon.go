package mention

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/text"
)

//go:embed words.txt
var wordsFile string

// A lexicon maps folded phrases to the value of their list.
type lexicon struct {
	values  map[string]string
	longest int // in bytes
}

// lexicons holds the lists of words.txt by class.
var lexicons = sync.OnceValue(func() map[string]*lexicon { return parseLexicons(wordsFile) })

func parseLexicons(file string) map[string]*lexicon {
	all := map[string]*lexicon{}
	var class, value string
	for line := range strings.Lines(file) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			if class, value, _ = strings.Cut(strings.Trim(line, "[]"), " "); all[class] == nil {
				all[class] = &lexicon{values: map[string]string{}}
			}
		default:
			for phrase := range strings.SplitSeq(line, ", ") {
				all[class].add(phrase, value)
			}
		}
	}
	return all
}

// IsWord reports whether a folded word names a meal, a person, a place or anything else of words.txt.
func IsWord(word string) bool {
	for _, l := range lexicons() {
		if l.has(word) {
			return true
		}
	}
	return false
}

func words(class string) *lexicon { return lexicons()[class] }

func (l *lexicon) add(phrase, value string) {
	l.values[phrase], l.longest = value, max(l.longest, len(phrase))
}

func (l *lexicon) has(phrase string) bool {
	_, ok := l.values[phrase]
	return ok
}

// A match is a phrase of a lexicon in a text. The zero match is none.
type match struct {
	end    int
	value  string
	plural bool
}

// at returns the longest phrase that starts at s[start], or its English plural. It never splits an English word.
func (l *lexicon) at(s string, start int) match {
	for end := min(len(s), start+l.longest+1); end > start; end-- {
		if !isBoundary(s, end) {
			continue
		}
		if value, ok := l.values[s[start:end]]; ok {
			return match{end, value, false}
		}
		if value, ok := l.values[s[start:end-1]]; ok && s[end-1] == 's' && end-start > 3 {
			return match{end, value, true}
		}
	}
	return match{}
}

// before returns where the longest phrase that ends at s[end] starts, no earlier than limit, or else end.
func (l *lexicon) before(s string, limit, end int) int {
	for start := max(limit, end-l.longest); start < end; start++ {
		if isBoundary(s, start) && l.has(s[start:end]) {
			return start
		}
	}
	return end
}

// isBoundary reports whether a word may start or end at s[i]. Digits and letters are separate words.
func isBoundary(s string, i int) bool {
	if i == 0 || i == len(s) {
		return true
	}
	if !utf8.RuneStart(s[i]) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	spelt := func(r rune) bool { return unicode.IsLetter(r) && !text.IsHan(r) }
	return (!spelt(before) || !spelt(after)) && (!unicode.IsDigit(before) || !unicode.IsDigit(after))
}

func skipSpace(s string, i int) int { return len(s) - len(strings.TrimLeft(s[i:], " ")) }

func skipSpaceBack(s string, i int) int { return len(strings.TrimRight(s[:i], " ")) }
