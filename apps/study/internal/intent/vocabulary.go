package intent

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed vocabulary.txt
	vocabularyFile string
	//go:embed cues.txt
	cuesFile string

	vocabulary = sync.OnceValue(func() map[string]string { return readEntries(vocabularyFile) })
	cues       = sync.OnceValue(func() map[string]string {
		return readEntries(strings.NewReplacer(`\x01`, daysMark, `\x02`, minutesMark, `\x03`, dateMark).Replace(cuesFile))
	})
)

// cued reports whether text could match the entry of that name.
func cued(name, text string) bool {
	words, ok := cues()[name]
	return !ok || slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(text, word) })
}

func readEntries(file string) map[string]string {
	entries := map[string]string{}
	for line := range strings.Lines(file) {
		name, pattern, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " = ")
		if !ok || strings.HasPrefix(name, "#") {
			continue
		}
		if earlier := entries[name]; earlier != "" {
			pattern = earlier + "|" + pattern
		}
		entries[name] = pattern
	}
	return entries
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\?P)?<[a-z-]+>`) })

func expand(pattern string) string {
	return reference().ReplaceAllStringFunc(pattern, func(ref string) string {
		if ref[0] == '?' {
			return ref
		}
		entry, ok := vocabulary()[ref[1:len(ref)-1]]
		if !ok {
			panic("intent: vocabulary.txt does not define " + ref)
		}
		return "(?:" + expand(entry) + ")"
	})
}

var compiled sync.Map // pattern to *regexp.Regexp

// compile takes a pattern that may name entries of the vocabulary.
func compile(pattern string) *regexp.Regexp {
	re, ok := compiled.Load(pattern)
	if !ok {
		re, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(expand(pattern)))
	}
	return re.(*regexp.Regexp)
}
