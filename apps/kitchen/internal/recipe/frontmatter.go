package recipe

import (
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/text/frontmatter"
)

// readFrontMatter takes in a YAML header and returns the rest. A header that is not YAML is left to be read as text.
func (d *draft) readFrontMatter(source string) string {
	fields, body, _ := frontmatter.Read(source)
	for _, field := range fields {
		key, value := field.Name, strings.Join(field.Lines, ", ")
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
			d.listTexts(field.Lines)
		case opens == inSteps:
			d.Steps = append(d.Steps, field.Lines...)
		case opens == inNotes || key == "description" || key == "summary":
			d.Notes = append(d.Notes, field.Lines...)
		default:
			d.readFact(strings.Replace(strings.Replace(key, "time", " time", 1), "  ", " ", 1), value)
		}
	}
	return body
}
