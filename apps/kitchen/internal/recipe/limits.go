package recipe

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxFileMB = 16
	// Markdown and plain text, not counting embedded images. A recipe from any format holds at most maxTextKB too.
	maxTextKB, maxTextLines, maxParagraphKB = 256, 10000, 8
	// The columns of a table, the levels of a list or quotation, and the marks for emphasis and links in one paragraph.
	maxColumns, maxNesting, maxMarks = 20, 20, 1000
	// The ingredients of one recipe.
	maxLines, maxLineBytes = 300, 2000
	// The structured data of one file.
	maxJSONDepth, maxJSONObjects, maxJSONValues = 50, 100_000, 500_000
)

var errTooMuchData = errors.New("too much structured data")

func tooMuchText(source string) bool {
	if len(source) > maxTextKB<<10 || strings.Count(source, "\n") >= maxTextLines {
		return true
	}
	for line := range strings.Lines(source) {
		if len(line) > maxParagraphKB<<10+len("\n") {
			return true
		}
	}
	return false
}

// tooIntricate finds the Markdown whose parsing would cost far more than its size.
func tooIntricate(source string) bool {
	marks := 0
	for line := range strings.Lines(source) {
		content := strings.TrimLeft(line, "> \t-*+.)0123456789")
		opening := line[:len(line)-len(content)]
		nesting := strings.Count(opening, ">") + len(strings.Fields(opening)) + len(opening[:len(opening)-len(strings.TrimLeft(opening, " \t"))])/8
		isRule := strings.Trim(line, "|-: \t\n>") == ""
		if strings.TrimSpace(content) == "" || strings.HasSuffix(opening, "- ") || strings.HasSuffix(opening, "* ") {
			marks = 0
		}
		for _, mark := range []string{"*", "_", "[", "]", "`", "<"} {
			marks += strings.Count(content, mark)
		}
		if marks > maxMarks || nesting > 2*maxNesting || isRule && strings.Count(line, "|") > maxColumns+1 {
			return true
		}
	}
	return false
}

// A jsonBudget is what is left of a file's limits on structured data.
type jsonBudget struct{ objects, values int }

// spend counts a JSON text against the budget, before anything is built from it. It leaves bad syntax to the decoder.
func (b *jsonBudget) spend(source string) error {
	dec := jsontext.NewDecoder(strings.NewReader(source), lenientJSON)
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // decoding reports it
		}
		switch b.values--; token.Kind() {
		case '{':
			b.objects--
		case '"':
			// One string can stand for a list, with its items on lines or between commas.
			for _, r := range token.String() {
				if r == '\n' || r == '<' || r == '&' || strings.ContainsRune(tagSeparators, r) {
					b.values--
				}
			}
		}
		if b.values < 0 || b.objects < 0 || dec.StackDepth() > maxJSONDepth {
			return errTooMuchData
		}
	}
}

// tooLong reports whether one recipe is over its limits.
func (d *draft) tooLong() bool {
	lines, size := slices.Concat(d.listed, d.inventory), 0
	for _, e := range lines {
		if size += len(e.text); len(e.text) > maxLineBytes || len(e.group) > maxLineBytes {
			return true
		}
	}
	for _, text := range slices.Concat(d.Steps, d.Notes, d.Tools, d.Tags) {
		size += len(text)
	}
	return len(lines) > maxLines || len(d.Title) > maxLineBytes || size > maxTextKB<<10
}
