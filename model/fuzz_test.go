package model_test

import (
	"testing"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/anthropic"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

// Whatever an endpoint sends, each adapter ends in one reply or one error, and
// can send that reply back as valid JSON.
func FuzzStream(f *testing.F) {
	f.Add(wiretest.Events(`{"choices":[{"delta":{"content":"<think>a</think>b","reasoning_content":"c"}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{"},"extra_content":{"a":1}}]},"finish_reason":"stop"}]}`, "[DONE]"))
	f.Add(wiretest.Events(`{"type":"response.output_text.delta","delta":"a"}`,
		`{"type":"response.completed","response":{"output":[{"type":"reasoning","encrypted_content":"e"},{"type":"function_call","name":"f"}]}}`))
	f.Add(wiretest.Events(`{"type":"content_block_start","content_block":{"type":"thinking","signature":"s"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","name":"f"}}`, `{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`))
	f.Add(`{"choices":[{"message":{"content":"a"}}],"status":"completed","stop_reason":"end_turn"}`)
	f.Add(": ping\r\n\r\ndata: {\"error\":[{\"detail\":null}]}")
	f.Fuzz(func(t *testing.T, body string) {
		p := &wiretest.Provider{Body: body}
		config := openai.Config{Name: "p/m", BaseURL: "http://127.0.0.1/v1", Transport: p}
		for _, m := range []kaopu.Model{openai.New(config), &openai.Responses{Config: config}, &anthropic.Messages{Config: config}} {
			req := &kaopu.Request{Question: "q", Tools: wiretest.Lookup}
			a := wiretest.Ask(t, m, req)
			if !utf8.ValidString(a.Text) || a.Truncated && len(a.Calls) > 0 || a.Usage.Cached > a.Usage.Input {
				t.Fatalf("%T gave %+v", m, a)
			}
			req.Exchange, p.Sent = []core.Message{a.Message()}, nil
			wiretest.Ask(t, m, req)
			p.Expect(t, "model", `"m"`)
		}
	})
}
