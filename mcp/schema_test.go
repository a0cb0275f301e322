package mcp_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// foreignSchema is valid for a JavaScript validator of draft 4.
const foreignSchema = `{"$schema":"http://json-schema.org/draft-04/schema#","type":"object","properties":{
	"mail":{"type":"string","pattern":"^(?!\\.)[\\w.]+@\\w+$"},
	"names":{"type":"array","items":{"type":"string","pattern":"^[\\u4e00-\\u9fa5]+$"}},
	"code":{"type":"string","pattern":"^\\d+$","not":{"pattern":"^(\\d)\\1$"}},
	"either":{"oneOf":[{"pattern":"(?<=a)b"},{"pattern":"(?<=c)d"}]},
	"labels":{"type":"object","patternProperties":{"^(?!_)":{"type":"string"}},"additionalProperties":false},
	"pattern":{"type":"number","minimum":0,"exclusiveMinimum":true}}}`

func TestARemoteToolWithJavaScriptPatternsIsKeptWithTheRulesThatWeCanCheck(t *testing.T) {
	shop := shoptest.Open(t, kaoputest.Say("Hello."))
	remote, _ := program(t, "foreign")
	connect(t, shop.App, remote)
	ctx := kaoputest.Context(t)
	if _, err := try(ctx, shop.App, "far_foreign", `{"mail":"a@b","names":["水"],"code":"12","either":"ab","labels":{"a":"b"},"pattern":1}`); err != nil {
		t.Error(err)
	}
	for _, input := range []string{`{"code":"x"}`, `{"mail":1}`, `{"pattern":0}`} {
		if _, err := try(ctx, shop.App, "far_foreign", input); kaopu.CodeOf(err) != kaopu.Invalid {
			t.Errorf("%s gave %v", input, err)
		}
	}
	if _, err := shop.App.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "hi"}); err != nil {
		t.Fatal(err)
	}
	var offered strings.Builder
	for _, tool := range shop.Model.Requests()[0].Tools {
		offered.Write(tool.Schema)
	}
	wantText(t, offered.String(), `must match the regular expression ^(?!`)
}
