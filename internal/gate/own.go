package gate

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed own.txt
var ownFile string

var ownAct = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join(macros{}.read(ownFile), "|"))
})

// lookedUp matches a speaker who only says that it has read something, and quotations.
var lookedUp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:checked|looked|searched|reviewed|verified|noticed|located|retrieved|pulled|fetched|mentioned|(?:confirmed|noted|learned) that)\b|` +
		`(?:我?(?:已经?|刚刚?)*[帮给为替][你您]|我(?:已经?|刚刚?))(?:查|看|核实|找|确认过)|"[^"]*"|“[^”]*”`)
})

// numbered matches a word and an "I" that may be its numeral, as in "Elizabeth I", and opener
// the words after which that is still the pronoun.
var numbered, opener = regexp.MustCompile(`\b[A-Z][a-z]+ I `), regexp.MustCompile(
	`^(?:Yes|Yeah|Ok|Okay|Sure|Great|Good|Done|Now|Then|Next|So|And|But|Also|Today|Tonight|Yesterday|Earlier|Here|There|Since|As|After|Well|Alright|First|Meanwhile|\w+ly|\w+day) `)

// SpeaksOfOwnAct reports whether a sentence says that its speaker did something other than
// look things up, as "I have cancelled it" does, and "I checked: it was cancelled" does not.
func SpeaksOfOwnAct(sentence string) bool {
	sentence = numbered.ReplaceAllStringFunc(sentence, func(found string) string {
		if opener.MatchString(found) {
			return found
		}
		return strings.TrimSuffix(found, "I ")
	})
	return ownAct().MatchString(lookedUp().ReplaceAllString(strings.TrimSpace(fold(sentence)), "§"))
}
