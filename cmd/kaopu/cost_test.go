package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
)

// A meter is a chat endpoint that makes the call that a request asks for, and counts what it is sent.
type meter struct {
	calls, bytes, repeated int
	previous               string
}

func (m *meter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Tools    kaopu.JSON   `json:"tools"`
		Messages []kaopu.JSON `json:"messages"`
	}
	if err := json.UnmarshalRead(r.Body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	prompt := string(request.Tools) // In the order in which providers cache it.
	for _, message := range request.Messages {
		prompt += string(message)
	}
	for i := 0; i < min(len(prompt), len(m.previous)) && prompt[i] == m.previous[i]; i++ {
		m.repeated++
	}
	m.calls, m.bytes, m.previous = m.calls+1, m.bytes+len(prompt), prompt

	message := `"content":"好的 [1]。"`
	if strings.Contains(string(request.Tools), `"planMeal"`) && !strings.Contains(string(request.Messages[len(request.Messages)-1]), `"tool_call_id"`) {
		message = `"tool_calls":[{"id":"c","function":{"name":"planMeal","arguments":"{}"}}]`
	}
	for ending, call := range map[string]string{
		`Tool 和 Workflow"}`: `"name":"createStudyPlan","arguments":"{\"goal\":\"Agent, Tool, Workflow\",\"days\":3}"`,
		`练习题"}`:             `"name":"generateExercise","arguments":"{\"topic\":\"Workflow\"}"`,
	} {
		if strings.HasSuffix(prompt, ending) {
			message = `"tool_calls":[{"id":"c","function":{` + call + `}}]`
		}
	}
	fmt.Fprintf(w, `{"choices":[{"message":{%s},"finish_reason":"stop"}]}`, message)
}

// BenchmarkModelUse counts what the last request of each thread costs.
func BenchmarkModelUse(b *testing.B) {
	for _, thread := range [][]string{
		{"kitchen", dinner},
		{"kitchen", dinner, "改成三个人"},
		{"study", "用 3 天理解 Mastra Agent、Tool 和 Workflow"},
		{"study", "给我 Workflow 练习题"},
		{"study", "Agent 和 Workflow 有什么区别？"},
		{"study", "Agent 和 Workflow 有什么区别？", "什么是 Tool？"},
	} {
		b.Run(thread[len(thread)-1], func(b *testing.B) {
			m := &meter{}
			for b.Loop() {
				s, server := newShell(b), httptest.NewServer(m)
				s.env["KAOPU_MODEL"], s.env["KAOPU_BASE_URL"] = "compatible/meter", server.URL+"/v1"
				var result kaopu.Result
				m.previous = ""
				for _, text := range thread[1:] {
					*m = meter{previous: m.previous}
					result = printed[kaopu.Result](s, "ask", thread[0], text, "--thread", result.Thread)
				}
				server.Close()
			}
			b.ReportMetric(float64(m.calls), "calls")
			b.ReportMetric(float64(m.bytes), "prompt-bytes")
			b.ReportMetric(float64(m.repeated), "repeated-bytes")
		})
	}
}
