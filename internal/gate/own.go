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

// SpeaksOfOwnAct reports whether a sentence says that its speaker did something other than
// look things up, as "I have cancelled it" does, and "I checked: it was cancelled" does not.
func SpeaksOfOwnAct(sentence string) bool {
	return ownAct().MatchString(lookedUp().ReplaceAllString(strings.TrimSpace(fold(sentence)), "§"))
}
