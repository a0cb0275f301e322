package markdown

import (
	"html"
	"html/template"
	"regexp"
	"strings"
	"unicode"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// Whole draws text that a person must be able to read in full. If Markdown would
// leave out a letter or a digit, as it does a link's address or a table's extra
// cells, the text is shown as it was written.
func Whole(text string) template.HTML {
	drawn := HTML(text, nil)
	if letters(html.UnescapeString(tag.ReplaceAllString(string(drawn), ""))) != letters(strings.ReplaceAll(text, "\n```json\n", "")) {
		return verbatim(text)
	}
	return drawn
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
