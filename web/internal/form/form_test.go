package form_test

import (
	"errors"
	"net/url"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/web/internal/form"
)

type item struct {
	Food   string   `json:"food"`
	Amount *float64 `json:"amount,omitempty"`
}

type order struct {
	Name  string   `json:"name"`
	Count int      `json:"count,omitzero"`
	Done  *bool    `json:"done,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	Items []item   `json:"items,omitempty"`
	Main  *item    `json:"main,omitempty"`
}

func TestEncode(t *testing.T) {
	schema, err := form.SchemaFor[order]()
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"count=&main.food=&other=x":                    `{"name":""}`,
		"name=007&count=１２":                            `{"count":12,"name":"007"}`,
		"name=a%0D%0Ab&done=false&done=on":             `{"done":true,"name":"a\nb"}`,
		"tags=x&tags=&tags=y":                          `{"name":"","tags":["x","y"]}`,
		"items.10.food=b&items.2.food=a&items.3.food=": `{"items":[{"food":"a"},{"food":"b"}],"name":""}`,
		"main.food=rice&main.amount=1.5":               `{"main":{"amount":1.5,"food":"rice"},"name":""}`,
		"count=1.5":                                    "integer",
		"main.amount=NaN":                              "number",
		"main={":                                       "json",
	} {
		values, _ := url.ParseQuery(query)
		encoded, err := form.Encode(schema, values)
		got := string(encoded)
		if wrong, ok := errors.AsType[*form.FieldError](err); ok {
			got = wrong.Want
		}
		if got != want {
			t.Errorf("%s: got %s (%v), want %s", query, got, err, want)
		}
	}
}

func TestFieldsGiveBackTheInputThatFilledThem(t *testing.T) {
	schema, err := form.SchemaFor[order]()
	if err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{`{"name":""}`, `{"count":3,"done":false,"items":[{"food":"egg"}],"main":{"food":"rice"},"name":"x","tags":["a b","c"]}`} {
		values := url.Values{}
		for _, field := range form.Fields(schema, kaopu.JSON(input)) {
			values.Set(field.Name, field.Value)
		}
		if got, err := form.Decode(schema, values); string(got) != input {
			t.Errorf("got %s (%v), want %s", got, err, input)
		}
	}
}
