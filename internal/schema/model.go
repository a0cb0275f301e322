package schema

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu/core"
)

// ForModel returns an object's schema as a model is shown it, with some optional booleans added. Every byte of it is
// paid for in every call, so one that was inferred is shortened. Input is still checked against the whole schema.
func (s *Schema) ForModel(flags ...string) core.JSON {
	shown := s.root.CloneSchemas()
	if s.of != nil {
		shorten(shown, s.of)
	}
	for _, name := range flags {
		shown.Properties[name] = &jsonschema.Schema{Type: "boolean"}
	}
	return encode(shown)
}

// shorten takes out of s the optional fields of t that are tagged `model:"-"`, the ban on other fields, and the minimum
// of a number whose zero counts as absent. A model that is held to that minimum has to invent a value.
func shorten(s *jsonschema.Schema, t reflect.Type) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s.Items != nil {
		shorten(s.Items, t.Elem())
	}
	if t.Kind() != reflect.Struct || s.Type != "object" {
		return
	}
	s.AdditionalProperties = nil
	for _, field := range reflect.VisibleFields(t) {
		name := nameOf(field)
		property, optional := s.Properties[name], !slices.Contains(s.Required, name)
		switch {
		case property == nil:
		case optional && (field.Tag.Get("model") == "-" || t.Field(field.Index[0]).Tag.Get("model") == "-"):
			delete(s.Properties, name)
			s.PropertyOrder = slices.DeleteFunc(slices.Clone(s.PropertyOrder), func(other string) bool { return other == name })
		case optional && countsFromOne(property):
			property.Minimum = nil
		default:
			shorten(property, field.Type)
		}
	}
}

// countsFromOne reports whether s is that of a whole number from 1 up, for which 0 can only mean "none given".
func countsFromOne(s *jsonschema.Schema) bool {
	return s.Type == "integer" && s.Minimum != nil && *s.Minimum == 1
}
