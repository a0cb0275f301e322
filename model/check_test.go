package model_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/model"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
)

// models serves a model that does everything, one that does the least, and one that is locked.
func models(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	has := func(text string) bool { return strings.Contains(string(data), text) }
	const end = `{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":5,"completion_tokens":2}}`
	answer := wiretest.Events(`{"choices":[{"delta":{"content":"73"}}]}`, `{"choices":[{"delta":{"content":"91"}}]}`, end)
	switch {
	case has(`"locked"`):
		w.WriteHeader(http.StatusUnauthorized)
	case has(`"poor"`):
		answer = `{"choices":[{"message":{"content":"one"}}]}`
	case has(`"input"`):
		answer = `{"data":[{"embedding":[1,0]},{"embedding":[0,1]}]}`
	case has(`"tools"`) && !has(`"tool_call_id"`):
		answer = wiretest.Events(`{"choices":[{"delta":{"tool_calls":[{"function":{"name":"lookup","arguments":"{}"}}]}}]}`, end)
	}
	_, _ = io.WriteString(w, answer)
}

func TestCheckReportsOnEachModel(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(models))
	defer server.Close()
	var got []string
	for _, report := range model.Check(t.Context(), env("KAOPU_BASE_URL="+server.URL+
		";KAOPU_MODEL=compatible/good;KAOPU_MODEL_FAST=compatible/poor;KAOPU_MODEL_FALLBACK=compatible/locked,qwen/q;KAOPU_EMBED_MODEL=compatible/e")) {
		line := report.Model
		for _, f := range report.Findings {
			line += ", " + string(f.Topic) + " " + string(f.Verdict)
		}
		wiretest.Equal(t, report.Failed(), strings.Contains(line, "failed"))
		got = append(got, line)
	}
	wiretest.Equal(t, got, []string{
		"compatible/good, key ok, streaming ok, tool calls ok, usage ok",
		"compatible/poor, key ok, streaming warning, tool calls failed, usage warning",
		"compatible/locked, key failed",
		"qwen/q, settings failed",
		"compatible/e, embeddings ok",
	})
}
