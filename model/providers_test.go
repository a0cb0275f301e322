package model_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/anthropic"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

// The bodies in this file have the shapes that the providers' documents and users' reports show.

// answering returns a provider's model, which gets its answers from p.
func answering(provider string, p *wiretest.Provider) kaopu.Model {
	const key = "sk-1234"
	switch provider {
	case "anthropic":
		m := anthropic.Claude("m", key)
		m.Transport = p
		return m
	case "openai":
		m := openai.GPT("m", key)
		m.Transport = p
		return m
	}
	m := map[string]*openai.Chat{"qwen": openai.Qwen("m", key), "gemini": openai.Gemini("m", key),
		"openrouter": openai.OpenRouter("m", key), "ollama": openai.Ollama("m")}[provider]
	m.Transport = p
	return m
}

var question = &kaopu.Request{Question: "q", Tools: wiretest.Lookup}

func TestEachProvidersFailureIsToldByItsRealCause(t *testing.T) {
	quota := func(message string) string {
		return `{"error":{"code":"insufficient_quota","type":"insufficient_quota","message":"` + message + `"}}`
	}
	google := func(quota string) string {
		return `[{"error":{"code":429,"message":"You exceeded your current quota","details":[{"violations":[{"quotaId":"` + quota + `"}]},{"retryDelay":"17.5s"}]}}]`
	}
	routed := func(code, raw string) string {
		return `{"error":{"message":"Provider returned error","code":` + code + `,"metadata":{"provider_name":"Up","raw":` + raw + `}}}`
	}
	finish := func(reason string) string { return wiretest.Events(`{"choices":[{"finish_reason":"` + reason + `"}]}`) }
	type outcome = kaopu.ModelError
	for _, c := range []struct {
		provider    string
		status      int
		body, words string
		want        outcome
	}{
		{"qwen", 429, quota("You exceeded your current quota"), "too many tokens", outcome{Status: 429, Retry: true, RetryAfter: 5 * time.Second}},
		{"qwen", 200, wiretest.Events(quota("Allocated quota exceeded")), "too many tokens", outcome{Status: 429, Retry: true, RetryAfter: 5 * time.Second}},
		{"qwen", 429, quota("Free allocated quota exceeded."), "balance", outcome{Status: 402}},
		{"qwen", 400, `{"error":{"code":"Arrearage","type":"Arrearage","message":"Access denied"}}`, "balance", outcome{Status: 402}},
		{"openai", 429, quota("You exceeded your current quota"), "balance", outcome{Status: 402}},
		{"openai", 200, wiretest.Events(`{"type":"response.failed","response":{"error":{"code":"bio_policy","message":"No."}}}`), "refused", outcome{Status: 400}},
		{"anthropic", 400, `{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`, "balance", outcome{Status: 402}},
		{"gemini", 429, google("GenerateRequestsPerMinutePerProject"), "too many", outcome{Status: 429, Retry: true, RetryAfter: 17500 * time.Millisecond}},
		{"gemini", 429, google("GenerateRequestsPerDayPerProject"), "for the day", outcome{Status: 429}},
		{"gemini", 400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`, "key was refused (HTTP 400)", outcome{Status: 401}},
		{"gemini", 200, finish("content_filter: RECITATION"), `filter stopped the answer ("content_filter: RECITATION")`, outcome{}},
		{"gemini", 200, finish("function_call_filter: MALFORMED_FUNCTION_CALL"), "MALFORMED", outcome{Retry: true}},
		{"ollama", 400, `{"error":{"message":"the prompt is longer than the context length currently available"}}`, "does not fit", outcome{Status: 400, Overflow: true}},
		{"openrouter", 400, routed("400", `"{\"error\":{\"message\":\"Invalid signature sk-1234\"}}"`), `"Up: Invalid signature [key]"`, outcome{Status: 400}},
		{"openrouter", 400, routed("400", `{"error":{"message":"prompt is too long"}}`), "does not fit", outcome{Status: 400, Overflow: true}},
		{"openrouter", 200, wiretest.Events(routed("429", `"m is rate-limited upstream"`)), "rate-limited upstream", outcome{Status: 429, Retry: true}},
		{"openrouter", 400, `{"error":{"message":"odd","details":"text","metadata":[1]}}`, `"odd"`, outcome{Status: 400}},
	} {
		t.Run(c.provider+" "+c.words, func(t *testing.T) {
			a := wiretest.Ask(t, answering(c.provider, &wiretest.Provider{Status: c.status, Body: c.body}), question)
			a.Failed(t, c.words, c.want.Retry)
			c.want.Message = a.Err.Message
			wiretest.Equal(t, *a.Err, c.want)
		})
	}
}

func TestOllamaIsSentATemperatureUnlessTheOptionsHaveOne(t *testing.T) {
	for options, want := range map[string]string{`{"seed":1}`: "0.6", `{"temperature":0}`: "0"} {
		m, p := openai.Ollama("m"), &wiretest.Provider{}
		m.Transport, m.Extra = p, kaopu.JSON(options)
		wiretest.Ask(t, m, question)
		p.Expect(t, "temperature", want)
	}
}

func details(fragments ...string) string {
	var events []string
	for _, fragment := range fragments {
		events = append(events, `{"choices":[{"delta":{"reasoning":"x","reasoning_details":[`+fragment+`]}}]}`)
	}
	return wiretest.Events(append(events, `{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"lookup"}}]},"finish_reason":"tool_calls"}]}`)...)
}

func TestOpenRoutersReasoningGoesBackInWholeBlocks(t *testing.T) {
	const (
		claude  = `{"type":"reasoning.text","format":"anthropic-claude-v1","index":0,`
		summary = `{"type":"reasoning.summary","index":0,"summary":`
		sealed  = `{"type":"reasoning.encrypted","id":"r","index":0,"data":"x"}`
	)
	for body, want := range map[string]string{
		details(claude+`"text":"Let","signature":null}`, claude+`"text":" me"}`, claude+`"signature":"s"}`, claude+`"text":"","signature":"t"}`): claude +
			`"text":"Let me","signature":"s"},` + claude + `"text":"","signature":"t"}`,
		details(summary+`"a"}`, summary+`"b"}`, sealed, sealed, summary+`"c"}`): summary + `"ab"},` + sealed + "," + sealed + "," + summary + `"c"}`,
	} {
		p := &wiretest.Provider{Body: body}
		m, req := answering("openrouter", p), *question
		req.Exchange = []core.Message{wiretest.Ask(t, m, &req).Message(), wiretest.Result("a", "1")}
		wiretest.Ask(t, m, &req)
		if !strings.Contains(string(p.Sent), `"reasoning_details":[`+want+`]`) {
			t.Errorf("sent %s\nwant %s", p.Sent, want)
		}

		// Only Claude's reasoning is refused once what came before it has changed.
		req.Notes = []string{"new"}
		wiretest.Ask(t, m, &req)
		wiretest.Equal(t, strings.Contains(string(p.Sent), "reasoning"), !strings.Contains(want, "anthropic"))
	}
}

// A pause is a part of a body that holds nothing and takes that long.
type pause struct {
	request *http.Request
	length  time.Duration
}

func (p pause) Read([]byte) (int, error) {
	select {
	case <-p.request.Context().Done():
		return 0, p.request.Context().Err()
	case <-time.After(p.length):
		return 0, io.EOF
	}
}

func TestSilenceIsAllowedOnlyWhileTheModelThinks(t *testing.T) {
	for provider, events := range map[string][3]string{
		"anthropic": {`{"type":"content_block_start","content_block":{"type":"thinking"}}`, `{"type":"content_block_stop"}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`},
		"openai": {`{"type":"response.output_item.added","item":{"type":"reasoning"}}`, `{"type":"response.output_item.done","item":{"type":"reasoning"}}`,
			`{"type":"response.completed"}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			pausing := func(after int, length time.Duration) wiretest.Answer {
				return wiretest.Ask(t, answering(provider, &wiretest.Provider{Wrap: func(r *http.Request, _ io.Reader) io.Reader {
					return io.MultiReader(strings.NewReader(wiretest.Events(events[:after]...)), pause{r, length}, strings.NewReader(wiretest.Events(events[after:]...)))
				}}), question)
			}
			wiretest.Equal(t, pausing(1, 4*time.Minute).Err, nil)
			pausing(1, time.Hour).Failed(t, "sent nothing for 10m", true)
			pausing(2, 4*time.Minute).Failed(t, "sent nothing", true)
		})
	}
}
