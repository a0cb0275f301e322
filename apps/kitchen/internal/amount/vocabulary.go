package amount

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/kaopu-go/kaopu/text"
)

// WordList is a list of words and phrases in lower case and either language. Matching ignores
// case, takes the longest phrase, and never splits an English word.
type WordList []string

// WordLists returns the lists of a file by name, read on first use. Each of its lines is "name: word, word" or a comment.
func WordLists(file string) func() map[string]WordList {
	return sync.OnceValue(func() map[string]WordList {
		lists := map[string]WordList{}
		for line := range strings.Lines(file) {
			if name, words, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] != '#' {
				lists[name] = append(lists[name], strings.Split(words, ", ")...)
			}
		}
		return lists
	})
}

// Prefix returns the length of the phrase that opens s, or 0.
func (p WordList) Prefix(s string) int {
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
func (p WordList) Suffix(s string) int {
	best := 0
	for _, w := range p {
		if at := len(s) - len(w); len(w) > best && at >= 0 && strings.EqualFold(s[at:], w) && !inWord(s, at) {
			best = len(w)
		}
	}
	return best
}

// Is reports whether all of s is one phrase.
func (p WordList) Is(s string) bool { return s != "" && p.Prefix(s) == len(s) }

// In reports whether a phrase occurs in s.
func (p WordList) In(s string) bool {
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

// narrow makes full-width letters, digits and operators plain, and the small digits of "1¹⁄₂" ordinary ones. Unlike
// [text.Fold] it keeps case, script and Chinese punctuation, because names and notes are shown as they were written.
func narrow(s string) string {
	if strings.ContainsAny(s, "⁄\u2009\u202f₂₃₄₈") {
		s = smallFraction().ReplaceAllStringFunc(s, func(f string) string { return " " + norm.NFKC.String(f) })
		s = thinGroups().ReplaceAllString(s, "$1$2")
	}
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' && !strings.ContainsRune("，；：（）！？", r) {
			return width.LookupRune(r).Folded()
		}
		if r == '⁄' || unicode.IsSpace(r) {
			return text.FoldRune(r)
		}
		return r
	}, s)
}

var (
	smallFraction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[¹²³⁴-⁹][⁄/][₀-₉]+`) })
	thinGroups    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)[\x{2009}\x{202f}](\d{3})`) })
)

type vocabulary struct {
	Sizes       WordList          `json:"sizes"`      // between a number and its unit
	NotAmounts  WordList          `json:"notAmounts"` // after a number that is not a quantity of food
	Names       WordList          `json:"names"`      // hold a numeral or an "and" that means nothing
	About       WordList          `json:"about"`
	Joiners     WordList          `json:"joiners"`  // between a name and its amount
	Leads       WordList          `json:"leads"`    // before an amount whose name follows it
	Trailers    WordList          `json:"trailers"` // between an amount and what follows
	Each        WordList          `json:"each"`
	Total       WordList          `json:"total"`
	Instead     WordList          `json:"instead"`  // in a remark whose amount is not the line's
	More        WordList          `json:"more"`     // before a further amount of the same food
	Purposes    WordList          `json:"purposes"` // after such an amount
	Vague       WordList          `json:"vague"`
	Optional    WordList          `json:"optional"`
	Omit        WordList          `json:"omit"`
	And         WordList          `json:"and"`
	Or          WordList          `json:"or"`
	Modifiers   WordList          `json:"modifiers"`   // share the next noun: "red or white wine"
	SharedHeads WordList          `json:"sharedHeads"` // are shared: "chicken or beef stock"
	Uncounted   WordList          `json:"uncounted"`
	Plurals     map[string]string `json:"plurals"`
	Vessels     WordList          `json:"vessels"` // after an amount that is a capacity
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
