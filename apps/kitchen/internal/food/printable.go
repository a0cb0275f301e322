package food

import (
	"regexp"
	"sync"
)

var controls = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f]`) })

// Printable removes a terminal's colour codes and the control characters that are not white space.
func Printable(text string) string { return controls().ReplaceAllString(text, "") }
