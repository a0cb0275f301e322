// Package frontmatter reads the YAML header that may open a Markdown file. It is apart from package text so that only
// the programs that read such files link a YAML parser.
package frontmatter

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// maxSize is how far into a file, in bytes, the end of its header is sought.
const maxSize = 64 << 10

// Field is one entry of a header.
type Field struct {
	// Name is in lower case, with spaces for hyphens and underscores: "valid until".
	Name string
	// Value is the text of a plain value. It is empty for a list, a mapping or null.
	Value string
	// Lines holds any value as lines of text: one for each line of a string, item of a list or pair of a mapping.
	Lines []string
}

// A header's first line, after any comments, is a name and a colon. That tells it from text between two rules.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A\x{feff}?\s*---[ \t]*\r?\n((?:\s*#.*\n)*\s*["']?[\pL_][\pL\pN_ -]{0,40}["']?[ \t]*[:：](?s:.*?)\n)(?:---|\.\.\.)[ \t]*\r?(?:\n|\z)`)
})

// Read returns the fields of the header in their order, and the text after it. With no header it returns no fields and
// all of source. If the header is not a YAML mapping it returns an error, and a body that begins with the header's lines.
func Read(source string) (fields []Field, body string, err error) {
	m := header().FindStringSubmatch(source[:min(len(source), maxSize)])
	if m == nil {
		return nil, source, nil
	}
	body = source[len(m[0]):]
	var document yaml.Node
	if err = yaml.Unmarshal([]byte(m[1]), &document); err == nil && (len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode) {
		err = errors.New(`write each field as "name: value", with a space after the colon`)
	}
	if err != nil {
		return nil, m[1] + "\n" + body, err
	}
	spaced := strings.NewReplacer("_", " ", "-", " ")
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		field := Field{Name: spaced.Replace(strings.ToLower(pair[0].Value)), Lines: lines(pair[1])}
		if pair[1].Kind == yaml.ScalarNode {
			field.Value = strings.Join(field.Lines, "\n")
		}
		fields = append(fields, field)
	}
	return fields, body, nil
}

// lines does not follow aliases, so that a small header cannot expand into a large one.
func lines(node *yaml.Node) []string {
	var all []string
	switch node.Kind {
	case yaml.ScalarNode:
		if node.Tag != "!!null" {
			all = strings.Split(strings.TrimSpace(node.Value), "\n")
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if item.Kind != yaml.MappingNode || len(item.Content) <= 2 {
				all = append(all, lines(item)...)
				continue
			}
			// An item with several fields, such as an amount, a unit and a name, makes one line.
			var values []string
			for pair := range slices.Chunk(item.Content, 2) {
				values = append(values, lines(pair[1])...)
			}
			all = append(all, strings.Join(values, " "))
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			name := pair[0].Value
			for _, value := range lines(pair[1]) {
				// Only the innermost name is kept, or deep nesting would repeat every name on every line.
				if pair[1].Kind != yaml.MappingNode && len(name) <= 200 {
					value = name + ": " + value
				}
				all = append(all, value)
			}
		}
	}
	return all
}
