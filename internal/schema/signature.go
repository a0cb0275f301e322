package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Signature lists an object's fields in few bytes, such as "goal!, days:int, tags:[], kind:a|b (a note)". A required field
// has "!". A field with no type is a string, and so are the items of "[]". It leaves out bounds, and what [Schema.ForModel] does.
func (s *Schema) Signature() string { return fields(s.shown()) }

// RareNames lists the names of the fields that [Schema.Common] leaves out, such as "changes:[{place}], correct".
func (s *Schema) RareNames() string { return namesBeyond(s.shown(), s.common()) }

func namesIn(object *jsonschema.Schema) []string {
	if len(object.PropertyOrder) != len(object.Properties) {
		return slices.Sorted(maps.Keys(object.Properties))
	}
	return object.PropertyOrder
}

// namesBeyond lists the names within s that known lacks, which may be nil.
func namesBeyond(s, known *jsonschema.Schema) string {
	var all []string
	for _, name := range namesIn(s) {
		property, layout := s.Properties[name], "%s:{%s}"
		var seen *jsonschema.Schema
		if known != nil {
			seen = known.Properties[name]
		}
		isNew := seen == nil
		if property.Items != nil {
			if property, layout = property.Items, "%s:[{%s}]"; !isNew {
				seen = seen.Items
			}
		}
		if inner := namesBeyond(property, seen); inner != "" {
			all = append(all, fmt.Sprintf(layout, name, inner))
		} else if isNew {
			all = append(all, name)
		}
	}
	return strings.Join(all, ", ")
}

func fields(object *jsonschema.Schema) string {
	var all []string
	for _, name := range namesIn(object) {
		field, property := name, object.Properties[name]
		if slices.Contains(object.Required, name) {
			field += "!"
		}
		if kind := typeName(property); kind != "" {
			field += ":" + kind
		}
		if property.Description != "" {
			field += " (" + property.Description + ")"
		}
		all = append(all, field)
	}
	return strings.Join(all, ", ")
}

// typeName returns "" for a string.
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
	case s.Type == "string":
		return ""
	case s.Type == "integer":
		return "int"
	case s.Type == "boolean":
		return "bool"
	case s.Type == "":
		return "any"
	}
	return s.Type
}
