package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Signature lists an object's fields in few bytes, such as "goal!, days:int, kind:a|b (a note)".
// A required field has "!", and a field with no type is a string. It leaves out bounds, and what [Schema.ForModel] does.
func (s *Schema) Signature() string {
	if cached, ok := signatures.Load(s.of); ok {
		return cached.(string)
	}
	shown := s.root.CloneSchemas()
	if s.of == nil {
		return fields(shown)
	}
	shorten(shown, s.of)
	signature := fields(shown)
	signatures.Store(s.of, signature)
	return signature
}

var signatures sync.Map // reflect.Type to string

func fields(object *jsonschema.Schema) string {
	names := object.PropertyOrder
	if len(names) != len(object.Properties) {
		names = slices.Sorted(maps.Keys(object.Properties))
	}
	var all []string
	for _, name := range names {
		field, property := name, object.Properties[name]
		if slices.Contains(object.Required, name) {
			field += "!"
		}
		if kind := typeName(property); kind != "string" {
			field += ":" + kind
		}
		if property.Description != "" {
			field += " (" + property.Description + ")"
		}
		all = append(all, field)
	}
	return strings.Join(all, ", ")
}

func typeName(s *jsonschema.Schema) string {
	switch {
	case len(s.Enum) > 0:
		choices := make([]string, len(s.Enum))
		for i, choice := range s.Enum {
			choices[i] = fmt.Sprint(choice)
		}
		return strings.Join(choices, "|")
	case s.Items != nil:
		return "[" + typeName(s.Items) + "]"
	case len(s.Properties) > 0:
		return "{" + fields(s) + "}"
	case s.Type == "integer":
		return "int"
	case s.Type == "boolean":
		return "bool"
	case s.Type == "":
		return "any"
	}
	return s.Type
}
