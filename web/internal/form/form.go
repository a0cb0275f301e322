// Package form turns the fields of an HTML form into JSON that fits a schema, and
// a schema into the fields of a form.
package form

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/text"
)

// A FieldError names a field whose text is not of the type that it should be.
type FieldError struct {
	Field, Text string
	// Want is "integer", "number", "boolean" or "json".
	Want string
}

func (e *FieldError) Error() string { return e.Field + ": want " + e.Want }

// Parse reads a JSON Schema.
func Parse(text kaopu.JSON) (*jsonschema.Schema, error) {
	schema := new(jsonschema.Schema)
	return schema, schema.UnmarshalJSON(text)
}

var schemas sync.Map // reflect.Type to *jsonschema.Schema

// SchemaFor returns the schema of T as a tool's input.
func SchemaFor[T any]() (*jsonschema.Schema, error) {
	if known, ok := schemas.Load(reflect.TypeFor[T]()); ok {
		return known.(*jsonschema.Schema), nil
	}
	schema, err := Parse(kaopu.SchemaFor[T]())
	if err == nil {
		schemas.Store(reflect.TypeFor[T](), schema)
	}
	return schema, err
}

// Encode returns the JSON object that values spell. "a.b" names a nested field
// and "a.0.b" one in a list; a list of plain values repeats its name. Of a name
// that repeats otherwise, the last counts. An empty field is left out, unless it
// is required. Names that the schema lacks are ignored.
func Encode(schema *jsonschema.Schema, values url.Values) (kaopu.JSON, error) {
	object, err := reader(values).object(schema, "")
	if err != nil {
		return nil, err
	}
	return json.Marshal(object, json.Deterministic(true))
}

type reader url.Values

// value returns nil if the form says nothing of name.
func (r reader) value(schema *jsonschema.Schema, name string) (any, error) {
	kind, texts := typeOf(schema), r[name]
	switch {
	case kind == "array":
		return r.list(schema.Items, name)
	case len(texts) > 0:
		return scalar(kind, name, texts[len(texts)-1])
	case kind == "object" && len(r.children(name)) > 0:
		return r.object(schema, name+".")
	}
	return nil, nil
}

func (r reader) object(schema *jsonschema.Schema, prefix string) (map[string]any, error) {
	object := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[key]
		value, err := r.value(property, prefix+key)
		if err != nil {
			return nil, err
		}
		if value == nil && slices.Contains(schema.Required, key) {
			value = blanks[typeOf(property)]
		}
		if value != nil {
			object[key] = value
		}
	}
	return object, nil
}

// blanks stand for required fields that are empty. A number has none.
var blanks = map[string]any{"string": "", "boolean": false, "array": []any{}}

func (r reader) list(item *jsonschema.Schema, name string) (any, error) {
	var list []any
	for _, text := range r[name] {
		value, err := scalar(typeOf(item), name, text)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	for _, index := range r.children(name) {
		value, err := r.value(item, name+"."+index)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	if list = slices.DeleteFunc(list, func(value any) bool { return value == nil }); len(list) == 0 {
		return nil, nil
	}
	return list, nil
}

// children returns the names one level below name that have any text, with numbers
// in order.
func (r reader) children(name string) []string {
	found := map[string]bool{}
	for key, texts := range r {
		if rest, ok := strings.CutPrefix(key, name+"."); ok && strings.Join(texts, "") != "" {
			child, _, _ := strings.Cut(rest, ".")
			found[child] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
}

func scalar(kind, name, typed string) (value any, err error) {
	plain := text.FoldWidth(strings.TrimSpace(typed))
	switch {
	case plain == "":
		return nil, nil
	case kind == "string":
		return strings.ToValidUTF8(strings.ReplaceAll(typed, "\r\n", "\n"), "\uFFFD"), nil
	case kind == "integer":
		value, err = strconv.ParseInt(plain, 10, 64)
	case kind == "number":
		var number float64
		err = json.Unmarshal([]byte(plain), &number)
		value = number
	case kind == "boolean" && plain == "on":
		value = true
	case kind == "boolean":
		value, err = strconv.ParseBool(plain)
	default:
		raw := kaopu.JSON(typed)
		kind, err = "json", raw.Compact()
		value = raw
	}
	if err != nil {
		return nil, &FieldError{Field: name, Text: typed, Want: kind}
	}
	return value, nil
}

// typeOf returns a schema's type other than null, or "" if it has none.
func typeOf(schema *jsonschema.Schema) string {
	if schema == nil {
		return ""
	}
	for _, kind := range schema.Types {
		if kind != "null" {
			return kind
		}
	}
	return schema.Type
}
