package schema_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/schema"
)

type order struct {
	Count  int64          `json:"count,omitzero"`
	Weight float64        `json:"weight,omitzero"`
	Name   string         `json:"name,omitzero"`
	Meal   string         `json:"meal,omitzero" enum:"lunch,dinner"`
	Save   *bool          `json:"save,omitzero"`
	Foods  []string       `json:"foods,omitzero"`
	Lines  []line         `json:"lines,omitzero"`
	Stock  map[string]int `json:"stock,omitzero"`
	Raw    core.JSON      `json:"raw,omitzero"`
}

type line struct {
	N int `json:"n"`
}

func must(s *schema.Schema, err error) *schema.Schema {
	if err != nil {
		panic(err)
	}
	return s
}

var orders = must(schema.Of(reflect.TypeFor[order]()))

func TestAValueWithOneReadingIsConverted(t *testing.T) {
	for input, want := range map[string]string{
		`{"count":"5"}`:                          `{"count":5}`,
		`{"count":5.0}`:                          `{"count":5}`,
		`{"count":" -5.00e1 "}`:                  `{"count":-50}`,
		`{"count":9007199254740993.0}`:           `{"count":9007199254740993}`,
		`{"weight":"0.25"}`:                      `{"weight":0.25}`,
		`{"name":1.50}`:                          `{"name":"1.50"}`,
		`{"name":["rice"]}`:                      `{"name":"rice"}`,
		`{"meal":" Dinner"}`:                     `{"meal":"dinner"}`,
		`{"save":"False"}`:                       `{"save":false}`,
		`{"foods":"花生"}`:                         `{"foods":["花生"]}`,
		`{"foods":"007"}`:                        `{"foods":["007"]}`,
		`{"foods":""}`:                           `{"foods":[]}`,
		`{"foods":"[\"a, b\", 2]"}`:              `{"foods":["a, b","2"]}`,
		`{"lines":{"n":"1"}}`:                    `{"lines":[{"n":1}]}`,
		`{"lines":"{\"n\":1}"}`:                  `{"lines":[{"n":1}]}`,
		`{"lines":["{\"n\":2.0}"]}`:              `{"lines":[{"n":2}]}`,
		`{"stock":{"eggs":"3"}}`:                 `{"stock":{"eggs":3}}`,
		`"{\"count\":\"5\"}"`:                    `{"count":5}`,
		`{"count":"","meal":"","foods":"null"}`:  `{}`,
		`{"count":"1","name":"null","raw":"[]"}`: `{"count":1,"name":"null","raw":"[]"}`,
	} {
		got := orders.Coerce(core.JSON(input))
		if _, err := codec.Decode[order](got); string(got) != want || err != nil || orders.Check(got) != nil {
			t.Errorf("%s became %s (%v), want %s", input, got, err, want)
		}
	}
}

func TestAValueThatWouldBeGuessedOrCutIsStillRefused(t *testing.T) {
	for _, input := range []string{
		`{"count":5.5}`, `{"count":"5.5"}`, `{"count":"1,000"}`, `{"count":"5 people"}`, `{"count":true}`, `{"count":[1,2]}`,
		`{"count":1e999999999}`, `{"weight":"NaN"}`, `{"name":false}`, `{"name":["a","b"]}`, `{"meal":"supper"}`,
		`{"save":"no"}`, `{"save":0}`, `{"foods":"peanuts, shrimp"}`, `{"foods":"花生、虾"}`, `{"foods":"['peanuts']"}`,
		`{"foods":"[\"cut"}`, `{"foods":false}`, `{"lines":[{"n":""}]}`, `{"other":""}`, `{"count":"1","count":"2"}`, `{"count":`,
	} {
		if got := orders.Coerce(core.JSON(input)); orders.Check(got) == nil {
			t.Errorf("%s was accepted as %s", input, got)
		}
	}
}

func TestInputThatFitsKeepsItsBytes(t *testing.T) {
	const input = `{"name": "[5]", "weight": 5.0, "foods": ["{}", " 5"], "save": null, "count": 12345678901234567}`
	if got := orders.Coerce(core.JSON(input)); string(got) != input {
		t.Errorf("got %s", got)
	}
}

func TestConversionFollowsReferencesAndLeavesUnionsAlone(t *testing.T) {
	s := must(schema.Parse(core.JSON(`{"type":"object","$defs":{"n":{"type":"integer"},"deep":{"type":"array","items":{"$ref":"#/$defs/deep"}}},
		"properties":{"a":{"anyOf":[{"$ref":"#/$defs/n"},{"type":"null"}]},"b":{"type":["boolean","null"]},
		"c":{"type":["string","integer"]},"deep":{"$ref":"#/$defs/deep"}}}`)))
	if got := s.Coerce(core.JSON(`{"a":"1","b":"true","c":"2"}`)); string(got) != `{"a":1,"b":true,"c":"2"}` {
		t.Errorf("got %s", got)
	}
	if got := s.Coerce(core.JSON(`{"deep":1}`)); s.Check(got) == nil {
		t.Errorf("accepted %s", got)
	}
}

func TestAnInputWithNoFieldsStillListsItsProperties(t *testing.T) {
	for _, s := range []*schema.Schema{must(schema.Of(reflect.TypeFor[struct{}]())), must(schema.Parse(core.JSON(`{"type":"object"}`)))} {
		if !strings.Contains(string(s.Text()), `"properties":{}`) {
			t.Errorf("OpenAI refuses %s", s.Text())
		}
	}
}
