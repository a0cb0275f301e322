// Package schema infers JSON Schemas from Go types, and checks input against them.
package schema

import (
	"bytes"
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
)

// A Schema is a JSON Schema. It is encoded and resolved on first use, since a command uses few of an App's schemas.
type Schema struct {
	root *jsonschema.Schema
	// of is the type that the schema was inferred from, or nil.
	of       reflect.Type
	text     func() core.JSON
	resolved func() (*jsonschema.Resolved, error)
	// shown and common are what [Schema.ForModel] and [Schema.Common] have of it.
	shown, common func() *jsonschema.Schema
	commonText    func() core.JSON
}

func newSchema(root *jsonschema.Schema, of reflect.Type) *Schema {
	if root.Type == "object" && root.Properties == nil {
		root.Properties = map[string]*jsonschema.Schema{} // OpenAI refuses a tool whose schema has none.
	}
	s := &Schema{root: root, of: of,
		text:     sync.OnceValue(func() core.JSON { return encode(root) }),
		resolved: sync.OnceValues(func() (*jsonschema.Resolved, error) { return root.Resolve(nil) }),
	}
	s.shown = sync.OnceValue(func() *jsonschema.Schema { return s.without(hidden) })
	s.common = sync.OnceValue(func() *jsonschema.Schema { return s.without(hidden, rare) })
	s.commonText = sync.OnceValue(func() core.JSON { return encode(s.common()) })
	return s
}

// Text returns the schema as JSON.
func (s *Schema) Text() core.JSON { return s.text() }

func encode(s *jsonschema.Schema) core.JSON {
	text, _ := s.MarshalJSON() // A schema that was inferred, or decoded and resolved, encodes.
	return text
}

var inputSchemas sync.Map // reflect.Type to *Schema

// Of returns the schema of an input of type t.
func Of(t reflect.Type) (*Schema, error) {
	if cached, ok := inputSchemas.Load(t); ok {
		return cached.(*Schema), nil
	}
	inferred, err := infer(t)
	if err != nil {
		return nil, err
	}
	restrict(inferred, t)
	s := newSchema(inferred, t)
	inputSchemas.Store(t, s)
	return s, nil
}

// IsObject reports whether the schema describes a JSON object.
func (s *Schema) IsObject() bool { return s.root.Type == "object" }

// Has reports whether the schema declares a property of that name.
func (s *Schema) Has(property string) bool { return s.root.Properties[property] != nil }

func infer(t reflect.Type) (*jsonschema.Schema, error) {
	custom := map[reflect.Type]*jsonschema.Schema{}
	findCustom(t, custom, map[reflect.Type]bool{})
	return jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: custom})
}

// Parse reads a schema that a caller or another program supplied.
func Parse(text core.JSON) (*Schema, error) {
	root := new(jsonschema.Schema)
	if err := root.UnmarshalJSON(text); err != nil {
		return nil, core.Errorf(core.Invalid, "the schema is not a JSON Schema: %w", err)
	}
	s := newSchema(root, nil)
	if _, err := s.resolved(); err != nil {
		return nil, core.Errorf(core.Invalid, "the schema cannot be used: %w", err)
	}
	return s, nil
}

// findCustom gives a schema to each type within t that encodes itself.
func findCustom(t reflect.Type, custom map[reflect.Type]*jsonschema.Schema, seen map[reflect.Type]bool) {
	if seen[t] {
		return
	}
	seen[t] = true
	switch pointer := reflect.PointerTo(t); {
	case t == reflect.TypeFor[core.Money]():
		custom[t] = &jsonschema.Schema{Type: "number"}
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		custom[t] = &jsonschema.Schema{Type: "string"}
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()), pointer.Implements(reflect.TypeFor[json.MarshalerTo]()):
		custom[t] = &jsonschema.Schema{Description: "Any JSON value."}
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		custom[t] = &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			findCustom(field.Type, custom, seen)
		}
	case slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()):
		findCustom(t.Elem(), custom, seen)
	}
}

// restrict applies the enum, minimum and maximum tags. It also drops the type
// "null", which some providers refuse; validation takes null for absent.
func restrict(s *jsonschema.Schema, t reflect.Type) {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type, s.Types = s.Types[1], nil
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if s.Items != nil {
		restrict(s.Items, t.Elem())
	}
	if s.Properties == nil || t.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		name := nameOf(field)
		property := s.Properties[name]
		if property == nil {
			continue
		}
		restrict(property, field.Type)
		if field.Type.Kind() == reflect.Pointer {
			s.Required = slices.DeleteFunc(s.Required, func(required string) bool { return required == name })
		}
		value := cmp.Or(property.Items, property)
		if choices := field.Tag.Get("enum"); choices != "" {
			for choice := range strings.SplitSeq(choices, ",") {
				choice = strings.TrimSpace(choice)
				if n, err := strconv.ParseFloat(choice, 64); err == nil && value.Type != "string" {
					value.Enum = append(value.Enum, n)
				} else {
					value.Enum = append(value.Enum, choice)
				}
			}
		}
		if n, err := strconv.ParseFloat(field.Tag.Get("minimum"), 64); err == nil {
			value.Minimum = &n
		}
		if n, err := strconv.ParseFloat(field.Tag.Get("maximum"), 64); err == nil {
			value.Maximum = &n
		}
	}
}

// nameOf returns a field's name in JSON.
func nameOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return cmp.Or(name, field.Name)
}

var (
	schemaPath = regexp.MustCompile(`^(validating \S+: )*validating (\S+): `)
	wholeRatio = regexp.MustCompile(`\b(\d+)(/1|\.0+)\b`)
)

// Check returns an error that says which field is wrong, and how.
func (s *Schema) Check(data core.JSON) error {
	value, err := codec.Decode[any](data)
	if err != nil {
		return fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	resolved, err := s.resolved()
	if err != nil {
		return err
	}
	err = resolved.Validate(value)
	if err != nil && bytes.Contains(data, []byte("null")) {
		dropNulls(value)
		err = resolved.Validate(value)
	}
	if err == nil {
		return nil
	}
	message := schemaPath.ReplaceAllString(err.Error(), "$2: ")
	message = strings.NewReplacer("root: ", "", "/properties/", ".", "/items", "[]").Replace(message)
	return fmt.Errorf("%s", wholeRatio.ReplaceAllString(strings.TrimPrefix(message, "."), "$1"))
}

func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if member == nil {
				delete(value, name)
			}
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

var outputSchemas sync.Map // reflect.Type to JSON

// OfOutput returns the schema of an output of type t, or nil if t is recursive.
func OfOutput(t reflect.Type) (text core.JSON) {
	if cached, ok := outputSchemas.Load(t); ok {
		return cached.(core.JSON)
	}
	if s, err := infer(t); err == nil {
		admitMore(s)
		text = encode(s)
	}
	outputSchemas.Store(t, text)
	return text
}

// admitMore lets each struct within s have members that s does not list. Clients
// check output against its schema, and inference misses a promoted field that has
// the name of an embedded type.
func admitMore(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	admitMore(s.Items)
	admitMore(s.AdditionalProperties)
	for _, property := range s.Properties {
		admitMore(property)
	}
}
