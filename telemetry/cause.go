package telemetry

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed causes.txt
var causeFile string

var knownCauses = sync.OnceValue(func() *regexp.Regexp {
	patterns := slices.DeleteFunc(strings.Split(causeFile, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
})

// cause redacts an error message. Since any part of one may quote a user or a
// secret, it keeps only known phrases. The whole message stays in the journal.
func cause(message string) string {
	found := knownCauses().FindAllString(message[:min(len(message), 4<<10)], 4)
	if found == nil {
		return "redacted"
	}
	return strings.Join(slices.Compact(found), "; ")
}
