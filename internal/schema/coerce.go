package schema

import (
	"bytes"
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
)

// maxDepth stops Coerce in a schema that refers to itself.
const maxDepth = 32

// Coerce converts the values that a model wrote in the wrong JSON type, such as "5" for 5
// or one item for a list. It converts only what has one reading and loses nothing, and
// leaves the rest for Check to refuse. Data that needs no change is returned as it is.
func (s *Schema) Coerce(data core.JSON) core.JSON {
	if !data.IsValid() {
		return data
	}
	return coercer{root: s.root}.value(s.root, bytes.TrimSpace(data))
}

type coercer struct {
	root  *jsonschema.Schema
	depth int
}

func (c coercer) value(s *jsonschema.Schema, v core.JSON) core.JSON {
	s = c.plain(s)
	if c.depth++; s == nil || c.depth > maxDepth || v.Kind() == 'n' {
		return v
	}
	want := soleType(s)
	if want == "" {
		return v
	}
	if want != "string" {
		v = unquote(v, want)
	}
	switch kind := v.Kind(); {
	case want == "array":
		return c.list(s, v)
	case kind == '[':
		if items, _ := codec.Decode[[]core.JSON](v); len(items) == 1 && items[0].Kind() != 'n' {
			return c.value(s, items[0])
		}
	case want == "object" && kind == '{':
		return c.object(s, v)
	case want == "integer" && kind == '0':
		return integer(v)
	case want == "string" && kind == '0':
		return codec.MustEncode(string(v))
	case want == "string":
		return choice(s, v)
	}
	return v
}

// plain follows references, and the union of one schema with null that marks an optional value.
func (c coercer) plain(s *jsonschema.Schema) *jsonschema.Schema {
	for range maxDepth {
		if s == nil || s.Type != "" || s.Types != nil {
			return s
		}
		if s.Ref != "" {
			s = cmp.Or(c.root.Defs[strings.TrimPrefix(s.Ref, "#/$defs/")], c.root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")])
			continue
		}
		branches := slices.DeleteFunc(slices.Concat(s.AnyOf, s.OneOf, s.AllOf), func(b *jsonschema.Schema) bool { return b.Type == "null" })
		if len(branches) != 1 {
			break
		}
		s = branches[0]
	}
	return nil
}

// soleType returns the type of s apart from null, or "" if it has several.
func soleType(s *jsonschema.Schema) string {
	if types := slices.DeleteFunc(slices.Clone(s.Types), func(t string) bool { return t == "null" }); len(types) == 1 {
		return types[0]
	}
	return s.Type
}

// textOf returns the text of a JSON string, without the space around it.
func textOf(v core.JSON) (text string, ok bool) {
	if v.Kind() != '"' {
		return "", false
	}
	text, err := codec.Decode[string](v)
	return strings.TrimSpace(text), err == nil
}

// unquote returns the JSON inside a string, if that may be a value of the wanted type.
func unquote(v core.JSON, want string) core.JSON {
	text, ok := textOf(v)
	kinds := "[{"
	switch want {
	case "boolean":
		text, kinds = strings.ToLower(text), "tf"
	case "integer", "number":
		kinds = "0"
	}
	if inner := core.JSON(text); ok && inner.IsValid() && strings.ContainsRune(kinds, rune(inner.Kind())) {
		return inner
	}
	return v
}

// fractional matches a number with a fraction or an exponent that is small enough to expand.
var fractional = regexp.MustCompile(`^-?\d{1,40}(\.\d{1,40}|(\.\d{1,40})?[eE][-+]?\d{1,2})$`)

// integer writes 5.0 as 5, which is the only form that a Go integer is decoded from.
func integer(v core.JSON) core.JSON {
	if fractional.Match(v) {
		if n, ok := new(big.Rat).SetString(string(v)); ok && n.IsInt() {
			return core.JSON(n.Num().String())
		}
	}
	return v
}

// choice returns the one member of an enum that differs from v only in case or outer space.
func choice(s *jsonschema.Schema, v core.JSON) core.JSON {
	if s.Enum == nil {
		return v
	}
	text, ok := textOf(v)
	matches := slices.DeleteFunc(slices.Clone(s.Enum), func(member any) bool {
		name, isText := member.(string)
		return !isText || !strings.EqualFold(name, text)
	})
	if !ok || len(matches) != 1 {
		return v
	}
	return codec.MustEncode(matches[0])
}

func (c coercer) list(s *jsonschema.Schema, v core.JSON) core.JSON {
	if s.PrefixItems != nil || s.ItemsArray != nil {
		return v
	}
	items, changed := []core.JSON{v}, true
	switch text, isText := textOf(v); {
	case v.Kind() == '[':
		items, _ = codec.Decode[[]core.JSON](v)
		changed = false
	case isText && text == "":
		return core.JSON("[]")
	case isText && (text == "null" || strings.ContainsAny(text, ",，、;；\n[{")):
		return v // "peanuts, shrimp" may be one item or two.
	}
	for i, item := range items {
		items[i] = c.value(s.Items, item)
		changed = changed || !bytes.Equal(item, items[i])
	}
	if !changed {
		return v
	}
	return codec.MustEncode(items)
}

func (c coercer) object(s *jsonschema.Schema, v core.JSON) core.JSON {
	members, _ := codec.Decode[map[string]core.JSON](v)
	changed := false
	for name, member := range members {
		property := s.Properties[name]
		if property == nil && s.PatternProperties == nil {
			property = s.AdditionalProperties
		}
		members[name] = c.value(property, member)
		if !slices.Contains(s.Required, name) && isBlank(c.plain(property), members[name]) {
			delete(members, name)
		}
		changed = changed || !bytes.Equal(member, members[name])
	}
	if !changed {
		return v
	}
	return codec.MustEncode(members)
}

// isBlank reports whether v is "" or "null" in a place that takes no such text, or 0 for a count that starts at 1.
func isBlank(s *jsonschema.Schema, v core.JSON) bool {
	if s != nil && string(v) == "0" {
		return countsFromOne(s)
	}
	if s == nil || string(v) != `""` && string(v) != `"null"` {
		return false
	}
	if s.Enum != nil {
		return !slices.Contains(s.Enum, any(strings.Trim(string(v), `"`)))
	}
	want := soleType(s)
	return want != "" && want != "string"
}
