package memory

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
)

// SealQuoted seals each of the preferences that text repeats word for word. It is only for
// text that is about preferences, since elsewhere "tomato" can just be a tomato.
func SealQuoted(text string, preferences []core.Preference) string {
	quoted := words{}
	for _, p := range preferences {
		quoted[p.Text] = p.Seal(p.Text)
	}
	if len(quoted) == 0 {
		return text
	}
	return quoted.replacer()(text)
}

// words maps text that came from a preference to its marker.
type words map[string]string

var wordCharacter = regexp.MustCompile(`\w`)

// replacer seals the words where they stand whole, the longest first.
func (w words) replacer() func(string) string {
	var patterns []string
	for _, word := range slices.SortedFunc(maps.Keys(w), func(a, b string) int { return len(b) - len(a) }) {
		pattern := regexp.QuoteMeta(strings.ToValidUTF8(word, ""))
		if wordCharacter.MatchString(word[:1]) {
			pattern = `\b` + pattern
		}
		if wordCharacter.MatchString(word[len(word)-1:]) {
			pattern += `\b`
		}
		patterns = append(patterns, pattern)
	}
	pattern := regexp.MustCompile(strings.Join(patterns, "|"))
	return func(text string) string {
		return pattern.ReplaceAllStringFunc(text, func(word string) string { return cmp.Or(w[word], word) })
	}
}
