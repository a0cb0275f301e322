package gate

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed past.txt
var pastFile string

var pastQuestion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join(macros{}.read(pastFile), "|"))
})

// AsksWhatWasDone reports whether a user's message is a question such as "Did you save it?".
func AsksWhatWasDone(message string) bool {
	return pastQuestion().MatchString(strings.TrimSpace(fold(message)))
}
