package schema

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu/core"
)

// The values of the field tag "model". They apply only to optional fields.
const (
	// hidden keeps a field from models.
	hidden = "-"
	// rare keeps a field out of [Schema.Common].
	rare = "rare"
)

// ForModel returns an object's schema as a model is shown it, with some optional booleans added. Every byte of it is
// paid for in every call, so one that was inferred is shortened. Input is still checked against the whole schema.
func (s *Schema) ForModel(flags ...string) core.JSON {
	shown := s.without(hidden)
	for _, name := range flags {
		shown.Properties[name] = &jsonschema.Schema{Type: "boolean"}
	}
	return encode(shown)
}

// Common is [Schema.ForModel] without the rare fields. A small model fills in every field that it is shown.
func (s *Schema) Common() core.JSON { return s.commonText() }

// without returns a shortened copy of the schema, which lacks the optional fields that have one of these tags.
func (s *Schema) without(tags ...string) *jsonschema.Schema {
	shown := s.root.CloneSchemas()
	if s.of != nil {
		shorten(shown, s.of, tags)
	}
	return shown
}

// shorten takes out of s the optional fields of t that have one of tags, the ban on other fields, and the bounds of a
// number whose zero counts as absent. A model that is held to that minimum has to invent a value.
func shorten(s *jsonschema.Schema, t reflect.Type, tags []string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s.Items != nil {
		shorten(s.Items, t.Elem(), tags)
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
		case optional && (slices.Contains(tags, field.Tag.Get("model")) || slices.Contains(tags, t.Field(field.Index[0]).Tag.Get("model"))):
			delete(s.Properties, name)
			s.PropertyOrder = slices.DeleteFunc(slices.Clone(s.PropertyOrder), func(other string) bool { return other == name })
		case optional && countsFromOne(property):
			property.Minimum = nil
			if slices.Contains(tags, rare) {
				property.Maximum = nil
			}
		default:
			shorten(property, field.Type, tags)
		}
	}
}

// countsFromOne reports whether s is that of a whole number from 1 up, for which 0 can only mean "none given".
func countsFromOne(s *jsonschema.Schema) bool {
	return s.Type == "integer" && s.Minimum != nil && *s.Minimum == 1
}
