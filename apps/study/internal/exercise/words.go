package exercise

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"

	"github.com/kaopu-go/kaopu"
)

var (
	//go:embed words.txt
	wordsFile string
	//go:embed wording.json
	wordingFile []byte
)

var wording = sync.OnceValue(func() (texts map[string]kaopu.Text) {
	if err := json.Unmarshal(wordingFile, &texts); err != nil {
		panic(err)
	}
	return texts
})

func say(lang kaopu.Language, name string, args ...any) string {
	return fmt.Sprintf(wording()[name].In(lang), args...)
}

// A wordList is a set of lower-case words and phrases. What only starts one is
// in it as false, so that a search can stop early.
type wordList map[string]bool

var lists = sync.OnceValue(func() map[string]wordList {
	all := map[string]wordList{}
	for _, section := range strings.Split(wordsFile, "\n[")[1:] {
		name, _, _ := strings.Cut(section, "]")
		_, entries, _ := strings.Cut(section, "\n")
		all[name] = wordList{}
		for entry := range strings.FieldsSeq(entries) {
			entry = strings.ReplaceAll(entry, "_", " ")
			for end := range entry {
				if !all[name][entry[:end]] {
					all[name][entry[:end]] = false
				}
			}
			all[name][entry] = true
		}
	}
	return all
})

// longestEntry bounds, in bytes, the entries of a wordList and the terms asked for.
const longestEntry = 32

// prefix returns the length of the longest entry that text starts with, or 0.
func (l wordList) prefix(text string) (longest int) {
	word := make([]byte, 0, longestEntry)
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		switch {
		case r == '’':
			r = '\''
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		}
		word = utf8.AppendRune(word, r)
		whole, ok := l[string(word)]
		if !ok {
			break
		}
		if whole && isEdge(text, end) {
			longest = end
		}
	}
	return longest
}

func (l wordList) occursIn(text string) bool {
	inWord := false
	for i, r := range text {
		spelled := isSpelled(r)
		if (!inWord || !spelled) && l.prefix(text[i:]) > 0 {
			return true
		}
		inWord = spelled
	}
	return false
}

// isEdge reports whether a word can start or end at i. In Chinese one can anywhere.
func isEdge(text string, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return utf8.RuneStart(text[i]) && (!isSpelled(before) || !isSpelled(after))
}

func isHan(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || r >= 0x2E80 && unicode.Is(unicode.Han, r)
}

func isSpelled(r rune) bool { return !isHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

func hasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

// length counts words, taking two Chinese characters as one.
func length(text string) int {
	halves := 2 * len(strings.FieldsFunc(text, func(r rune) bool { return !isSpelled(r) }))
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
	stop, whole := lists()["stop"], lists()["whole"]
	var words []span
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isSpelled(r):
			for !isEdge(text, i+size) {
				size++
			}
			if !stop[strings.ToLower(text[i:i+size])] {
				words = append(words, span{i, i + size})
			}
		case isHan(r):
			ahead := text[i:min(i+3*size, len(text))]
			kept, dropped := whole.prefix(ahead), stop.prefix(ahead)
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

// fold removes what does not change an answer: case, width, spacing and
// punctuation. Signs that do, as in C++, -1, 1.5 and !=, stay.
func fold(text string) string {
	runes := []rune(strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(text), "**", "")), "")))
	var kept []rune
	for i, r := range runes {
		next := runes[min(i+1, len(runes)-1)]
		numeric := unicode.IsDigit(next) && (r == '.' || r == '-' && i == 0)
		if r != '`' && (!unicode.IsPunct(r) || strings.ContainsRune("#%&*/", r) || numeric || next == '=') {
			kept = append(kept, r)
		}
	}
	if len(kept) == 0 {
		return string(runes)
	}
	return string(kept)
}

// stem is fold without the ending of an English plural.
func stem(text string) string {
	folded := fold(text)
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
		return strings.Contains(fold(text), answer)
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !isSpelled(r) }),
		func(word string) bool { return stem(word) == answer })
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
