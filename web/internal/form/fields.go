package form

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu"
)

// A Field is one control of a form that is made from a schema.
type Field struct {
	Name, Description string
	// Control is "text", "number", "choice", "lines" for a list of plain values, or "json".
	Control  string
	Type     string
	Required bool
	Options  []string
	Min, Max *float64
	Value    string
	// Example shows the shape of a "json" field.
	Example string
}

// Fields returns a field for each property of an object's schema, filled in from
// value, which may be nil.
func Fields(schema *jsonschema.Schema, value kaopu.JSON) (fields []Field) {
	var given map[string]kaopu.JSON
	_ = json.Unmarshal(value, &given) // What is no object fills in nothing.
	for _, name := range propertyNames(schema) {
		property := schema.Properties[name]
		f := Field{Name: name, Description: property.Description, Control: controlOf(property), Type: typeOf(property),
			Required: slices.Contains(schema.Required, name), Min: property.Minimum, Max: property.Maximum}
		for _, option := range property.Enum {
			if option != nil {
				f.Options = append(f.Options, fmt.Sprint(option))
			}
		}
		if f.Type == "boolean" {
			f.Options = []string{"true", "false"}
		}
		if f.Control == "json" {
			f.Example = example(property, 0)
		}
		f.Value = textOf(f.Control, given[name])
		fields = append(fields, f)
	}
	return fields
}

// Decode is [Encode] for a form of [Fields].
func Decode(schema *jsonschema.Schema, values url.Values) (kaopu.JSON, error) {
	plain, spread := *schema, url.Values{}
	plain.Properties = maps.Clone(schema.Properties)
	for name, property := range schema.Properties {
		text := values.Get(name)
		spread.Set(name, text)
		switch control := controlOf(property); {
		case control == "choice" && text == "": // No blank stands for a choice that was not made.
			delete(plain.Properties, name)
		case control == "lines":
			spread[name] = strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		case control == "json" && strings.TrimSpace(text) != "":
			plain.Properties[name] = &jsonschema.Schema{}
		}
	}
	return Encode(&plain, spread)
}

// propertyNames puts the required properties first, in their order.
func propertyNames(schema *jsonschema.Schema) (names []string) {
	for _, name := range slices.Concat(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
		if schema.Properties[name] != nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func controlOf(schema *jsonschema.Schema) string {
	switch kind := typeOf(schema); {
	case kind == "boolean", kind != "" && kind != "array" && kind != "object" && len(schema.Enum) > 0:
		return "choice"
	case kind == "string":
		return "text"
	case kind == "integer", kind == "number":
		return "number"
	case kind == "array" && !slices.Contains([]string{"lines", "json"}, controlOf(schema.Items)):
		return "lines"
	}
	return "json"
}

func textOf(control string, value kaopu.JSON) string {
	var text string
	var items []kaopu.JSON
	switch {
	case len(value) == 0 || value.Kind() == 'n':
		return ""
	case control != "json" && json.Unmarshal(value, &text) == nil:
		return text
	case control == "lines" && json.Unmarshal(value, &items) == nil:
		lines := make([]string, len(items))
		for i, item := range items {
			lines[i] = textOf("text", item)
		}
		return strings.Join(lines, "\n")
	}
	value = value.Clone()
	_ = value.Indent(jsontext.WithIndent("  ")) // It has been read as JSON.
	return string(value)
}

func example(schema *jsonschema.Schema, depth int) string {
	switch kind := typeOf(schema); {
	case depth > 3 || kind == "":
		return "…"
	case kind == "array":
		return "[" + example(schema.Items, depth+1) + "]"
	case kind == "object":
		var members []string
		for _, name := range propertyNames(schema) {
			members = append(members, fmt.Sprintf("%q: %s", name, example(schema.Properties[name], depth+1)))
		}
		return "{" + strings.Join(members, ", ") + "}"
	default:
		return kind
	}
}
