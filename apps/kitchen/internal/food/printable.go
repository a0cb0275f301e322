package food

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// Printable removes what cannot be seen: a terminal's colour codes, control characters other than white space, soft
// hyphens and zero-width spaces. A no-break space becomes an ordinary one.
func Printable(s string) string {
	if strings.Contains(s, "\x1b") {
		s = colourCodes().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0':
			return ' '
		case r == '\u00ad' || r == '\u200b' || r == '\u2060' || r == '\ufeff' || unicode.IsControl(r) && !unicode.IsSpace(r):
			return -1
		}
		return r
	}, s)
}
