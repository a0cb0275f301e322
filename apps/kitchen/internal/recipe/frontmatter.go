package recipe

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kaopu-go/kaopu"
)

var frontMatter = pattern(`(?s)^\s*---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)`)

// readFrontMatter takes in a YAML header and returns the rest. A header that
// is not YAML is left to be read as text.
func (d *draft) readFrontMatter(source string) string {
	m := frontMatter().FindStringSubmatch(source)
	if m == nil {
		return source
	}
	var header yaml.Node
	if yaml.Unmarshal([]byte(m[1]), &header) != nil || len(header.Content) == 0 || header.Content[0].Kind != yaml.MappingNode {
		return m[1] + "\n" + source[len(m[0]):]
	}
	for pair := range slices.Chunk(header.Content[0].Content, 2) {
		key, values := strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(pair[0].Value)), scalars(pair[1])
		value := strings.Join(values, ", ")
		switch opens := sectionOf(key); {
		case value == "":
		case key == "title" || key == "name" || key == "标题" || key == "菜名":
			d.Title = value
		case key == "title en" || key == "title zh":
			d.OtherTitle = value
		case key == "language" || key == "lang":
			if code := kaopu.Language(strings.ToLower(value[:min(2, len(value))])); code == kaopu.Chinese || code == kaopu.English {
				d.Language = code
			}
		case opens == inIngredients || opens == inGroup:
			d.listTexts(values)
		case opens == inSteps:
			d.Steps = append(d.Steps, values...)
		case opens == inNotes || key == "description" || key == "summary":
			d.Notes = append(d.Notes, values...)
		default:
			d.readFact(strings.Replace(strings.Replace(key, "time", " time", 1), "  ", " ", 1), value)
		}
	}
	return source[len(m[0]):]
}

// scalars returns the lines of a YAML value: one for each item of a list or pair of a mapping.
func scalars(node *yaml.Node) []string {
	var lines []string
	switch node.Kind {
	case yaml.ScalarNode:
		lines = strings.Split(strings.TrimSpace(node.Value), "\n")
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if item.Kind == yaml.MappingNode && len(item.Content) > 2 {
				var values []string
				for pair := range slices.Chunk(item.Content, 2) {
					values = append(values, scalars(pair[1])...)
				}
				lines = append(lines, strings.Join(values, " "))
				continue
			}
			lines = append(lines, scalars(item)...)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			for _, value := range scalars(pair[1]) {
				lines = append(lines, pair[0].Value+": "+value)
			}
		}
	}
	return lines
}
