package food

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"github.com/kaopu-go/kaopu/text"
)

// Familiarity says how much of an ingredient's name the table accounts for.
type Familiarity int

// The degrees of familiarity.
const (
	Unknown     Familiarity = iota // it names no known food
	PartlyKnown                    // it names a known food beside words that may make it another: "tiger nut", "garlic sauce"
	Known                          // every word is a known food, or only describes one
)

//go:embed qualifiers.txt
var qualifiersFile string

// qualifiers holds the English words and Chinese characters that describe a food without adding one.
var qualifiers = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for line := range strings.Lines(qualifiersFile) {
		if line[0] != '#' {
			for _, word := range Words(line) {
				all[word] = true
			}
		}
	}
	return all
})

// Words returns the folded words of s, with each Chinese character as a word. It leaves out numbers and punctuation.
func Words(s string) []string {
	var words []string
	for word := range strings.FieldsFuncSeq(text.Fold(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		start := 0
		for i, r := range word {
			if text.IsHan(r) {
				if start < i {
					words = append(words, word[start:i])
				}
				words, start = append(words, string(r)), i+len(string(r))
			}
		}
		if start < len(word) {
			words = append(words, word[start:])
		}
	}
	return words
}

// FamiliarityOf tells whether an ingredient's name can be checked against an exclusion.
func FamiliarityOf(name string) Familiarity {
	if f := loaded().names[key(name)]; f != nil && f.Category != Household {
		return Known
	}
	matches := Scan(name)
	if len(matches) == 0 {
		return Unknown
	}
	done := 0
	for _, m := range append(matches, Match{Start: len(name)}) {
		for _, word := range Words(name[done:m.Start]) {
			if !qualifiers()[word] && !qualifiers()[strings.TrimSuffix(word, "s")] {
				return PartlyKnown
			}
		}
		done = m.End
	}
	return Known
}
