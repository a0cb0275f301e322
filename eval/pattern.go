package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
)

// A pattern describes JSON. An object names some of the members, a list gives
// every item in order, a string between slashes is a signal, and members that
// start with $ are operators. The zero pattern fits anything.
type pattern struct {
	checks []func(value kaopu.JSON, path string) *mismatch
}

// A mismatch is the first place where a value departs from a pattern.
type mismatch struct{ path, got, want string }

func (m *mismatch) Error() string { return fmt.Sprintf("%s is %s, want %s", m.path, m.got, m.want) }

func (p pattern) match(value kaopu.JSON, path string) *mismatch {
	if len(value) == 0 {
		value = kaopu.JSON("null")
	}
	for _, check := range p.checks {
		if m := check(value, path); m != nil {
			return m
		}
	}
	return nil
}

func (p pattern) fits(value kaopu.JSON) bool { return p.match(value, "") == nil }

// require adds a check that passes when ok does.
func (p *pattern) require(want string, ok func(kaopu.JSON) bool) {
	p.checks = append(p.checks, func(value kaopu.JSON, path string) *mismatch {
		if ok(value) {
			return nil
		}
		return &mismatch{path, shorten(string(value)), want}
	})
}

func (p *pattern) UnmarshalJSON(data []byte) error {
	written := kaopu.JSON(slices.Clone(data))
	switch text, _ := as[string](written); {
	case written.Kind() == '{':
		members, _ := as[map[string]kaopu.JSON](written)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if err := p.addMember(name, members[name]); err != nil {
				return err
			}
		}
	case written.Kind() == '[':
		var items []pattern
		if err := json.Unmarshal(written, &items); err != nil {
			return err
		}
		p.require(fmt.Sprint("a list of ", len(items)), func(v kaopu.JSON) bool { return len(itemsOf(v)) == len(items) && (v.Kind() == '[' || v.Kind() == 'n') })
		p.each(func(i int) pattern { return items[i] })
	case isExpression(text):
		return p.addMember("$text", written)
	default:
		p.require(string(written), func(v kaopu.JSON) bool { return canonical(v) == canonical(written) })
	}
	return nil
}

// each adds a check of every item against the pattern for its place.
func (p *pattern) each(at func(i int) pattern) {
	p.checks = append(p.checks, func(value kaopu.JSON, path string) *mismatch {
		for i, item := range itemsOf(value) {
			if m := at(i).match(item, fmt.Sprintf("%s[%d]", path, i)); m != nil {
				return m
			}
		}
		return nil
	})
}

func (p *pattern) addMember(name string, written kaopu.JSON) error {
	want := shorten(string(written))
	switch name {
	case "$text":
		var s signal
		p.require("text with "+want, func(v kaopu.JSON) bool {
			if text, ok := as[string](v); ok {
				return s.in(text)
			}
			return v.Kind() != 'n' && s.in(string(v))
		})
		return json.Unmarshal(written, &s)
	case "$min", "$max":
		var bound float64
		p.require(map[string]string{"$min": "at least ", "$max": "at most "}[name]+want, func(v kaopu.JSON) bool {
			n, ok := as[float64](v)
			return ok && (name == "$min" && n >= bound || name == "$max" && n <= bound)
		})
		return json.Unmarshal(written, &bound)
	}
	var inner pattern
	if err := json.Unmarshal(written, &inner); err != nil {
		return err
	}
	switch name {
	case "$not":
		p.require("anything but "+want, func(v kaopu.JSON) bool { return !inner.fits(v) })
	case "$some":
		p.require("an item like "+want, func(v kaopu.JSON) bool { return slices.ContainsFunc(itemsOf(v), inner.fits) })
	case "$none":
		p.require("a list with no item like "+want, func(v kaopu.JSON) bool { return v.Kind() == '[' && !slices.ContainsFunc(itemsOf(v), inner.fits) })
	case "$every":
		p.require("a list that is not empty", func(v kaopu.JSON) bool { return len(itemsOf(v)) > 0 })
		p.each(func(int) pattern { return inner })
	case "$length":
		p.checks = append(p.checks, func(value kaopu.JSON, path string) *mismatch {
			text, _ := as[string](value)
			return inner.match(kaopu.JSON(fmt.Sprint(len(itemsOf(value))+utf8.RuneCountInString(text))), path+".$length")
		})
	default:
		if strings.HasPrefix(name, "$") {
			return fmt.Errorf("there is no operator %s: use $text, $min, $max, $not, $some, $none, $every or $length", name)
		}
		p.require("an object with "+name, func(v kaopu.JSON) bool { return v.Kind() == '{' })
		p.checks = append(p.checks, func(value kaopu.JSON, path string) *mismatch {
			members, _ := as[map[string]kaopu.JSON](value)
			return inner.match(members[name], strings.TrimPrefix(path+"."+name, "."))
		})
	}
	return nil
}

// lenient reads and writes whatever a run may hold, in a fixed order.
var lenient = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// as reads a value as T, and reports whether it is one.
func as[T any](value kaopu.JSON) (out T, ok bool) {
	err := json.Unmarshal(value, &out, lenient)
	return out, err == nil && value.Kind() != 'n'
}

func itemsOf(value kaopu.JSON) []kaopu.JSON {
	items, _ := as[[]kaopu.JSON](value)
	return items
}

func canonical(value kaopu.JSON) string {
	value = value.Clone()
	_ = value.Canonicalize() // What has no canonical form is compared as it is.
	return string(value)
}

// shorten fits text on a line of a report.
func shorten(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > 160 {
		return string(runes[:160]) + "…"
	}
	return string(runes)
}
