package amount

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

// Phrases is a word list in lower case and either language. Matching ignores
// case, takes the longest phrase, and never splits an English word.
type Phrases []string

// Prefix returns the length of the phrase that opens s, or 0.
func (p Phrases) Prefix(s string) int {
	best := 0
	for _, w := range p {
		n := len(w)
		if n > best && n <= len(s) && s[0]|0x20 == w[0]|0x20 && strings.EqualFold(s[:n], w) && !inWord(s, n) {
			best = n
		}
	}
	return best
}

// Suffix returns the length of the phrase that closes s, or 0.
func (p Phrases) Suffix(s string) int {
	best := 0
	for _, w := range p {
		if at := len(s) - len(w); len(w) > best && at >= 0 && strings.EqualFold(s[at:], w) && !inWord(s, at) {
			best = len(w)
		}
	}
	return best
}

// Is reports whether all of s is one phrase.
func (p Phrases) Is(s string) bool { return s != "" && p.Prefix(s) == len(s) }

// In reports whether a phrase occurs in s.
func (p Phrases) In(s string) bool {
	for i := range s {
		if !inWord(s, i) && p.Prefix(s[i:]) > 0 {
			return true
		}
	}
	return false
}

// inWord reports whether offset i lies between two letters of a Latin word.
func inWord(s string, i int) bool {
	if i <= 0 || i >= len(s) {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	return isLatin(before) && isLatin(after)
}

func isLatin(r rune) bool  { return r < 0x250 && unicode.IsLetter(r) }
func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return b >= '0' && b <= '9' }

func hasHan(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// fold makes full-width letters, digits and operators plain. Chinese
// punctuation stays, so that names and notes still read as written.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= '！' && r <= '～' && !strings.ContainsRune("，；：（）！？", r):
			return r - '！' + '!'
		case r == '⁄':
			return '/'
		case r != '\n' && unicode.IsSpace(r):
			return ' '
		}
		return r
	}, s)
}

type vocabulary struct {
	Numbers     map[string]int64  `json:"numbers"`
	Parts       map[string]int64  `json:"parts"`      // denominators
	Sizes       Phrases           `json:"sizes"`      // between a number and its unit
	NotAmounts  Phrases           `json:"notAmounts"` // after a number that is not a quantity of food
	Names       Phrases           `json:"names"`      // hold a numeral or an "and" that means nothing
	About       Phrases           `json:"about"`
	Joiners     Phrases           `json:"joiners"`  // between a name and its amount
	Leads       Phrases           `json:"leads"`    // before an amount whose name follows it
	Trailers    Phrases           `json:"trailers"` // between an amount and what follows
	Each        Phrases           `json:"each"`
	Total       Phrases           `json:"total"`
	Instead     Phrases           `json:"instead"` // in a remark whose amount is not the line's
	Vague       Phrases           `json:"vague"`
	Optional    Phrases           `json:"optional"`
	Omit        Phrases           `json:"omit"`
	And         Phrases           `json:"and"`
	Or          Phrases           `json:"or"`
	Modifiers   Phrases           `json:"modifiers"`   // share the next noun: "red or white wine"
	SharedHeads Phrases           `json:"sharedHeads"` // are shared: "chicken or beef stock"
	Uncounted   Phrases           `json:"uncounted"`
	Plurals     map[string]string `json:"plurals"`
	Vessels     Phrases           `json:"vessels"` // after an amount that is a capacity
}

//go:embed words.json
var wordsJSON []byte

var words = sync.OnceValue(func() *vocabulary {
	var v vocabulary
	if err := json.Unmarshal(wordsJSON, &v, json.RejectUnknownMembers(true)); err != nil {
		panic("amount: words.json: " + err.Error())
	}
	return &v
})
