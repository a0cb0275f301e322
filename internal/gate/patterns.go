package gate

import (
	_ "embed"
	"sync"
)

//go:embed citations.txt
var citationsFile string

// markup holds the patterns of Markdown and of citations.
type markup struct {
	token, name, file, section, number, index, value lazyRegexp
	linePrefix, remnant, trailing, openMarker        lazyRegexp
	quoteMarks, ellipsis, passageBreak               lazyRegexp
	leads, attributions, abbreviations               []string
}

// The groups of markup.token. What it matches outside them is left alone.
const (
	markerToken = iota + 1
	quoteToken
	nameToken
)

var patterns = sync.OnceValue(func() *markup {
	m := macros{}
	m.read(citationsFile)
	re := func(pattern string) lazyRegexp { return lazy(m.expand(pattern)) }
	words := func(pattern string) []string { return enumerate(m.expand(pattern)) }
	return &markup{
		token: re("(?i)``.*?``|`[^`\n]*`?" +
			`|($marker+(?:\((?:https?://|#|$file)[^)\s]*\))?)` +
			`|("[^"\n]*"|“[^”\n]*”|「[^」\n]*」|『[^』\n]*』)` +
			`|\[[^\]\n]*\]\([^)\n]*\)` +
			`|([(（\[【] ?(?:$label ?[:：]|$lead|see|from|见) ?[^()（）\[\]【】\n]*?$name[^()（）\[\]【】\n]*[)）\]】]` +
			`|[\[【]$file[\]】]` +
			`|$label\** ?[:：]\** ?$name(?:[,，、;] ?$name)*` +
			`|$lead ?[\x60*《]*$file[\x60*》]*$contents?(?:[,，:：] ?)?)`),
		name:          re(`(?i)$file|$page`),
		file:          re(`(?i)$file`),
		section:       re(`\d+(?:\.\d+)*`),
		number:        re(`†.*?[\]】]|\(.*|\d+`),
		index:         re(`(?:\b(?:$variable|\w{1,2}|\w*[\d_]\w*|\w*[a-z][A-Z]\w*)|\.\w+|\]|\(\))\z`),
		value:         re(`$value[:：]? ?\z`),
		linePrefix:    re(`^[ \t]*(?:(?:[-*+]|#{1,6}|\d+[.)]) +|> *)*`),
		remnant:       re(`^(?:[*_~”」』)）!?！？。\p{So}\x{FE0F}]| ?$marker)*`),
		trailing:      re(`^(?:\s*$marker)*`),
		openMarker:    re(`^[\[【［][\^\d,，、 ]*\z`),
		quoteMarks:    re(`(?m)^[ \t]*(?:> ?)+`),
		ellipsis:      re(`…+|\.{3,}`),
		passageBreak:  re(`[。！？\n]|[.!?]\s`),
		leads:         words(`$label|$lead`),
		attributions:  words(`$label[:：]|$dash`),
		abbreviations: words(`$abbreviation`),
	}
})
