package openai_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
)

// BenchmarkChat encodes a request and reads 100 pieces, without a network. In
// "varying", no chunk repeats the bytes around the last one's text.
func BenchmarkChat(b *testing.B) {
	for name, period := range map[string]int{"repeating": 1, "varying": 100} {
		var chunks []string
		for i := range 100 {
			chunks = append(chunks, fmt.Sprintf(`{"id":"chatcmpl-1","object":"chat.completion.chunk","created":%d,"model":"m","choices":[{"index":0,"delta":{"content":"w%d "}}]}`, i%period, i))
		}
		m, _ := serve(compatible(), stream(chunks...))
		req := &kaopu.Request{Question: "q", Tools: wiretest.Lookup, Exchange: []core.Message{
			{From: core.FromAssistant, Calls: []kaopu.ToolCall{{ID: "a", Name: "lookup", Arguments: "{}"}}}, wiretest.Result("a", strings.Repeat("x", 1024))}}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range m.Stream(b.Context(), req) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
