package eval

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

func TestSignals(t *testing.T) {
	for _, c := range []struct {
		signal, text string
		found        bool
	}{
		{`"tool"`, "A Tool runs.", true},
		{`"tool"`, "a toolbox", false},
		{`"Tool"`, "什么是Tool呢", true},
		{`"2 人"`, "12 人", false},
		{`"five days"`, "ＦＩＶＥ\n days", true},
		{`"a.b"`, "axb", false},
		{`"（草稿）"`, "(草稿)", true},
		{`"/好了？/"`, "好了?", true},
		{`"/好了？/"`, "好吧", false},
		{`["eggs", "/鸡蛋|蛋液/"]`, "倒入蛋液", true},
		{`42`, "It is 42.", true},
	} {
		var s signal
		if err := json.Unmarshal([]byte(c.signal), &s); err != nil || s.in(c.text) != c.found {
			t.Errorf("%s in %q: want %v (%v)", c.signal, c.text, c.found, err)
		}
	}
	for _, bad := range []string{`""`, `" "`, `[]`, `"/a*/"`, `"/(/"`, `{}`, `null`} {
		if json.Unmarshal([]byte(bad), new(signal)) == nil {
			t.Errorf("%s is accepted as a signal", bad)
		}
	}
}

func TestPatterns(t *testing.T) {
	const value = `{"n":2,"name":"Soup","tags":["a","b"],"none":[],"rows":[{"x":1},{"x":5}]}`
	for written, fits := range map[string]bool{
		`{}`: true, `{"n":2.0}`: true, `{"n":"2"}`: false, `{"name":"soup"}`: false, `{"name":"/soup/"}`: true,
		`{"gone":null}`: true, `{"n":null}`: false, `{"gone":{"x":null}}`: false,
		`{"tags":["a","b"]}`: true, `{"tags":["b","a"]}`: false, `{"tags":["a"]}`: false, `{"name":[]}`: false,
		`{"rows":{"$some":{"x":5}}}`: true, `{"rows":{"$some":{"x":2}}}`: false,
		`{"rows":{"$none":{"x":2}}}`: true, `{"rows":{"$none":{"x":5}}}`: false, `{"misspelt":{"$none":1}}`: false,
		`{"rows":{"$every":{"x":{"$min":1,"$max":5}}}}`: true, `{"rows":{"$every":{"x":{"$max":4}}}}`: false, `{"none":{"$every":1}}`: false,
		`{"tags":{"$length":2}}`: true, `{"name":{"$length":{"$max":3}}}`: false,
		`{"n":{"$not":3}}`: true, `{"n":{"$not":2}}`: false, `{"gone":{"$max":1}}`: false,
		`{"rows":{"$text":"5"}}`: true,
	} {
		var p pattern
		if err := json.Unmarshal([]byte(written), &p); err != nil || p.fits(kaopu.JSON(value)) != fits {
			t.Errorf("%s: want %v (%v)", written, fits, err)
		}
	}
}

func TestABrokenStreamIsFound(t *testing.T) {
	start, text := kaopu.Event{Type: kaopu.EventStart}, kaopu.Event{Type: kaopu.EventText, Text: "a"}
	stop := kaopu.Event{Type: kaopu.EventFinish, Finish: &core.Finish{Status: core.StatusStopped}}
	check := func(events ...kaopu.Event) error {
		return checkStream(Observation{Result: kaopu.Result{Status: core.StatusStopped, Text: "a"}, Events: events})
	}
	if err := check(start, text, kaopu.Event{Type: kaopu.EventReset}, text, stop); err != nil {
		t.Error(err)
	}
	for name, events := range map[string][]kaopu.Event{
		"text after the end": {start, stop, text}, "two ends": {start, text, stop, stop}, "no end": {start, text},
		"no start": {text, stop}, "repeated text": {start, text, text, stop},
	} {
		if check(events...) == nil {
			t.Errorf("%s passes", name)
		}
	}
}

func TestAQuoteMustBeInItsPassage(t *testing.T) {
	got := Observation{Passages: []kaopu.Passage{{ID: "p", Text: "Five days."}}}
	got.Citations = []core.Citation{{Ref: 1, Passage: "p", Quote: "Six days."}}
	if err := citationSupport(t.Context(), got, support{}); causeOf(err) != Protocol {
		t.Errorf("got %v", err)
	}
}
