package openai_test

import (
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

const (
	reasoningItem = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"e"}`
	messageItem   = `{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"Looking."}]}`
	callItem      = `{"type":"function_call","id":"fc_1","call_id":"a","name":"lookup","arguments":"{}"}`
	responseUsage = `"usage":{"input_tokens":10,"output_tokens":5,"input_tokens_details":{"cached_tokens":4}}`
)

func done(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

func gpt(body string) (*openai.Responses, *wiretest.Provider) {
	m, p := openai.GPT("gpt", key), &wiretest.Provider{Body: body}
	m.Transport = p
	return m, p
}

func TestResponsesCarryReasoningThroughAToolCallWithoutStorage(t *testing.T) {
	for name, body := range map[string]string{
		"streamed": wiretest.Events(`{"type":"response.created","response":{"status":"in_progress","error":null,"usage":null}}`,
			`{"type":"response.reasoning_summary_text.delta","delta":"hm"}`, done(reasoningItem),
			`{"type":"response.output_text.delta","delta":"Look"}`, `{"type":"response.output_text.delta","delta":"ing."}`, done(messageItem),
			`{"type":"response.function_call_arguments.delta","delta":"{}"}`, done(callItem), `{"type":"response.completed","response":{`+responseUsage+`}}`),
		"whole": `{"status":"completed","output":[` + reasoningItem + "," + messageItem + "," + callItem + `],` + responseUsage + `}`,
	} {
		t.Run(name, func(t *testing.T) {
			m, p := gpt(body)
			a := wiretest.Ask(t, m, question)
			wiretest.Equal(t, a.Usage, core.Usage{Input: 10, Cached: 4, Output: 5})
			wiretest.Ask(t, m, &kaopu.Request{Question: "q", Tools: wiretest.Lookup, MaxTokens: 1, Exchange: []core.Message{a.Message(), wiretest.Result("a", "")}})
			wiretest.Equal(t, p.Request.URL.String(), "https://api.openai.com/v1/responses")
			p.Expect(t, "store", "false")
			p.Expect(t, "text", "")
			p.Expect(t, "max_output_tokens", "16")
			p.Expect(t, "tools", `[{"type":"function","name":"lookup","description":"Finds.","parameters":{"type":"object"},"strict":false}]`)
			p.Expect(t, "input", `[{"role":"user","content":"q"},`+reasoningItem+`,{"role":"assistant","content":"Looking.","phase":"commentary"},
				{"type":"function_call","call_id":"a","name":"lookup","arguments":"{}"},{"type":"function_call_output","call_id":"a","output":""}]`)
		})
	}
}

func TestResponsesAcceptAnotherModelsHistoryAndASchema(t *testing.T) {
	m, p := gpt(`{"status":"completed"}`)
	wiretest.Ask(t, m, wiretest.Foreign())
	p.Expect(t, "input", `[{"role":"user","content":"a\n\nb"},
		{"type":"function_call","call_id":"call_0","name":"lookup","arguments":"{}"},{"type":"function_call","call_id":"call_1","name":"unknown","arguments":"{\"q\":1}"},
		{"type":"function_call_output","call_id":"call_0","output":"Error: bad"},{"type":"function_call_output","call_id":"call_1","output":"2"},
		{"role":"assistant","content":"c"},{"role":"user","content":"q"}]`)
	wiretest.Ask(t, m, &kaopu.Request{Schema: kaopu.JSON(`{"type":"object"}`)})
	p.Expect(t, "text", `{"format":{"type":"json_schema","name":"answer","schema":{"type":"object"},"strict":false}}`)
}

func TestAnUnfinishedResponseRunsNoTool(t *testing.T) {
	ending := func(event string) wiretest.Answer {
		m, _ := gpt(wiretest.Events(done(callItem), event))
		return wiretest.Ask(t, m, question)
	}
	ending(`{"type":"response.in_progress"}`).Failed(t, "ended before", true)
	ending(`{"type":"error","code":"rate_limit_exceeded","message":"wait"}`).Failed(t, "too many", true)
	ending(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded"}}}`).Failed(t, "does not fit", false)
	ending(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`).Failed(t, "filter", false)
	wiretest.Equal(t, ending(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`).Reply, kaopu.Reply{Truncated: true})
}
