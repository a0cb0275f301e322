package openai_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

const key = "sk-secret-1234"

var question = &kaopu.Request{Question: "q"}

func compatible() *openai.Chat {
	return openai.New(openai.Config{Name: "compatible/m", BaseURL: "http://127.0.0.1/v1/", Key: key})
}

// serve makes m get body in answer to everything.
func serve(m *openai.Chat, body string) (*openai.Chat, *wiretest.Provider) {
	p := &wiretest.Provider{Body: body}
	m.Transport = p
	return m, p
}

func ask(t testing.TB, body string) wiretest.Answer {
	t.Helper()
	m, _ := serve(compatible(), body)
	return wiretest.Ask(t, m, question)
}

func delta(members string) string {
	return `{"id":"1","choices":[{"index":0,"delta":{` + members + `}}]}`
}
func say(text string) string   { return delta(`"content":` + strconv.Quote(text)) }
func calls(list string) string { return delta(`"tool_calls":[` + list + `]`) }
func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}

// stream ends chunks as a complete answer.
func stream(chunks ...string) string {
	return wiretest.Events(append(chunks, finish("stop"), "[DONE]")...)
}

const oneCall = `{"index":0,"id":"a","function":{"name":"lookup","arguments":"{}"}}`

var callStreams = map[string][]string{
	"fragments interleave by index": {
		calls(`{"index":0,"id":"a","function":{"name":"f","arguments":""}}`), calls(`{"index":1,"id":"b","function":{"name":"g"}}`),
		calls(`{"index":0,"function":{"arguments":"{\"n\""}}`), calls(`{"index":1,"function":{"arguments":"{\"n\":2}"}}`),
		calls(`{"index":0,"function":{"arguments":":1}"}}`)},
	"Qwen repeats an empty id and name": {
		calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\""}}`), calls(`{"index":0,"id":"","function":{"name":"","arguments":":1}"}}`),
		calls(`{"index":1,"id":"b","function":{"name":"g","arguments":"{\"n\":2}"}}`), calls(`{"index":1,"id":"","function":{"name":"","arguments":null}}`)},
	"Ollama gives every call index 0": {
		calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\":1}"}},{"index":0,"id":"b","function":{"name":"g","arguments":"{\"n\":2}"}}`)},
	"Gemini gives no index": {
		calls(`{"id":"a","function":{"name":"f","arguments":"{\"n\""}}`), calls(`{"function":{"arguments":":1}"}}`),
		calls(`{"id":"b","function":{"name":"g","arguments":"{\"n\":2}"}}`)},
	"neither id nor index": {calls(`{"function":{"name":"f","arguments":"{\"n\":1}"}}`), calls(`{"function":{"name":"g","arguments":"{\"n\":2}"}}`)},
	"id and name in every fragment": {
		calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\""}}`), calls(`{"index":0,"id":"a","function":{"name":"f","arguments":":1}"}}`),
		calls(`{"index":1,"id":"b","function":{"name":"g","arguments":"{\"n\":2}"}}`)},
	"one id for two calls": {
		calls(`{"index":0,"id":"a","function":{"name":"f"}},{"index":1,"id":"a","function":{"name":"g"}}`),
		calls(`{"index":0,"id":"a","function":{"arguments":"{\"n\":1}"}},{"index":1,"id":"a","function":{"arguments":"{\"n\":2}"}}`)},
	"arguments as objects": {calls(`{"id":"a","function":{"name":"f","arguments":{"n":1}}},{"id":"b","function":{"name":"g","arguments":{"n":2}}}`)},
}

func TestCallsAreAssembledWhateverTheDialectAndFinishReason(t *testing.T) {
	for name, chunks := range callStreams {
		t.Run(name, func(t *testing.T) {
			a := ask(t, stream(append([]string{say("Let me look.")}, chunks...)...))
			if len(a.Calls) != 2 || a.Calls[0].ID == "" || a.Calls[1].ID == "" || a.Calls[0].ID == a.Calls[1].ID {
				t.Fatalf("want two calls with their own ids, got %+v", a)
			}
			wiretest.Equal(t, a.Text, "Let me look.")
			wiretest.Equal(t, a.Calls[0].Name+a.Calls[0].Arguments+a.Calls[1].Name+a.Calls[1].Arguments, `f{"n":1}g{"n":2}`)
		})
	}
}

func TestACallWithoutArgumentsGetsAnEmptyObject(t *testing.T) {
	wiretest.Equal(t, ask(t, stream(calls(`{"id":"a","function":{"name":"f"}}`))).Calls, []kaopu.ToolCall{{ID: "a", Name: "f", Arguments: "{}"}})
}

func TestNoCallSurvivesTheLengthLimit(t *testing.T) {
	wiretest.Equal(t, ask(t, wiretest.Events(say("a"), calls(oneCall), finish("length"))), wiretest.Answer{Text: "a", Reply: kaopu.Reply{Truncated: true}})
}

func TestAnUnfinishedAnswerIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		end, words string
		retry      bool
	}{
		"cut between events":    {"", "ended before", true},
		"cut inside an event":   {`data: {"choi`, "was cut", true},
		"done without a reason": {wiretest.Events("[DONE]"), "ended before", true},
		"DeepSeek is short":     {wiretest.Events(finish("insufficient_system_resource")), "insufficient_system_resource", true},
		"DeepSeek aborts":       {wiretest.Events(finish("aborted")), "aborted", true},
		"error reason":          {wiretest.Events(finish("error")), "gave up", true},
		"filtered":              {wiretest.Events(finish("content_filter")), "content filter", false},
		"OpenRouter fails":      {wiretest.Events(`{"error":{"code":502,"message":"upstream"},"choices":[{"finish_reason":"error"}]}`), "upstream", true},
		"OpenRouter is unpaid":  {wiretest.Events(`{"error":{"code":402,"message":"credits"}}`), "balance", false},
	} {
		t.Run(name, func(t *testing.T) { ask(t, wiretest.Events(calls(oneCall))+c.end).Failed(t, c.words, c.retry) })
	}
}

func TestUsageIsReadWhereverItComes(t *testing.T) {
	for name, end := range map[string][]string{
		"OpenAI":   {finish("stop"), `{"choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":4}}}`},
		"DeepSeek": {`{"choices":[{"delta":{"content":""},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":5,"prompt_cache_hit_tokens":4}}`},
		"Gemini":   {`{"choices":[{"finish_reason":"STOP"}],"usage":{"prompt_tokens":10,"completion_tokens":1,"total_tokens":15,"prompt_tokens_details":{"cached_tokens":4}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			wiretest.Equal(t, ask(t, wiretest.Events(end...)).Usage, core.Usage{Input: 10, Cached: 4, Output: 5})
		})
	}
}

func TestFramingDoesNotChangeTheAnswer(t *testing.T) {
	plain := stream(say("你"), say("好"), say("\n\"<"))
	for name, body := range map[string]string{
		"plain":         plain,
		"CRLF":          strings.ReplaceAll(plain, "\n", "\r\n"),
		"BOM":           "\ufeff" + plain,
		"no space":      strings.ReplaceAll(plain, "data: ", "data:"),
		"comments":      strings.ReplaceAll(plain, "data: ", ": OPENROUTER PROCESSING\n\nevent: ping\ndata: alive\n\ndata:\n\nid: 1\ndata: "),
		"several lines": strings.ReplaceAll(plain, `"choices"`, "\ndata: \"choices\""),
		"no last line":  strings.TrimSuffix(plain, "\n\ndata: [DONE]\n\n"),
		"long event":    strings.Replace(plain, `"id":"1"`, `"id":"`+strings.Repeat("1", 70_000)+`"`, 1),
		"parts":         stream(delta(`"content":[{"type":"thinking","text":"x"},{"type":"text","text":"你好\n\"<"}]`)),
		"not streamed":  "\n\n" + `{"choices":[{"message":{"content":"<think>x</think>你好\n\"<"}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			m, p := serve(compatible(), body)
			wiretest.Equal(t, wiretest.Ask(t, m, question), wiretest.Answer{Text: "你好\n\"<"})
			if len(body) < 1000 {
				p.Wrap = func(_ *http.Request, r io.Reader) io.Reader { return iotest.OneByteReader(r) }
				wiretest.Equal(t, wiretest.Ask(t, m, question), wiretest.Answer{Text: "你好\n\"<"})
			}
		})
	}
}

func TestAnEndpointThatDoesNotStreamStillCallsTools(t *testing.T) {
	a := ask(t, `{"choices":[{"message":{"content":null,"tool_calls":[`+oneCall+`]},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}`)
	wiretest.Equal(t, a.Reply, kaopu.Reply{Calls: []kaopu.ToolCall{{ID: "a", Name: "lookup", Arguments: "{}"}}, Usage: core.Usage{Input: 3, Output: 2}})
}

func TestAChunkThatOnlyResemblesTheLastIsParsedInFull(t *testing.T) {
	a := ask(t, stream(say("a"), say("b"), delta(`"content":"c","reasoning":"hidden"`), say("d"), delta(`"content":null`),
		delta(`"reasoning":"x"`), delta(`"reasoning":"y"`), delta(`"reasoning":"z","content":"e"`)))
	wiretest.Equal(t, a.Text, "abcde")
	wiretest.Equal(t, string(a.Opaque.Data), `{"reasoning":"hiddenxyz"}`)
}

func TestReasoningAndEchoedResultsNeverShowHoweverTheyAreSplit(t *testing.T) {
	for text, want := range map[string]string{
		"<think>hm</think>\n\nYes":                         "Yes",
		"\n<think>a<b</thin</think> Yes":                   "Yes",
		"A<think>1</think> B<think>2</think>.":             "A B.",
		"<tool_response>\n6 eggs\n</tool_response>\n\nYes": "Yes",
		"<think>a</think><tool_response>":                  "",
		"\n</think>\n</think> Yes":                         "Yes",
		"<think>never closed":                              "",
		"  if a < b <th":                                   "  if a < b <th",
		"Use `<think>` and `</think>`.":                    "Use `<think>` and `</think>`.",
		"The <think> tag opens it.":                        "The <think> tag opens it.",
	} {
		for size := 1; size <= len(text); size++ {
			var chunks []string
			for i := 0; i < len(text); i += size {
				chunks = append(chunks, say(text[i:min(i+size, len(text))]))
			}
			if got := ask(t, stream(chunks...)).Text; got != want {
				t.Errorf("%q in pieces of %d: got %q, want %q", text, size, got, want)
			}
		}
	}
	wiretest.Equal(t, ask(t, wiretest.Events(say("A<think>cut"), finish("length"))).Text, "A")
}

// Padding each chunk differently makes the adapter parse all of them in full.
func FuzzRepeatedChunksMeanWhatTheySay(f *testing.F) {
	f.Add(`"a"`, `"b"`, `"\u4f60\n"`)
	f.Add(`"a"`, `"b","reasoning":"c"`, `"<think>"`)
	f.Add(`"a"`, `"b\"`, "\"\xff\"")
	f.Add(`"a","content":"b"`, `"a","content":"\ud83d"`, `"c" `)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		if strings.ContainsAny(a+b+c, "\r\n") {
			t.Skip("a line break would end the event")
		}
		var same, padded []string
		for i, content := range []string{a, b, c} {
			same = append(same, delta(`"content":`+content))
			padded = append(padded, "{"+strings.Repeat(" ", i)+same[i][1:])
		}
		got, want := ask(t, stream(same...)), ask(t, stream(padded...))
		wiretest.Equal(t, []any{got.Text, got.Opaque, got.Err == nil}, []any{want.Text, want.Opaque, want.Err == nil})
	})
}

func TestAnAnswerThatIsOnlyACallsJSONIsThatCall(t *testing.T) {
	request := &kaopu.Request{Question: "q", Tools: []core.ToolSpec{{Name: "f", Schema: kaopu.JSON(`{"type":"object"}`)}}}
	for text, isCall := range map[string]bool{
		"\n{ \"name\": \"f\", \"arguments\": {\"n\":1}}": true,
		`{"name":"g","arguments":{"n":1}}`:               false,
		`{"name":"f"}`:                                   false,
		`{"name":"f","arguments":{"n":1}} is a call.`:    false,
		`{"named":true}`:                                 false,
	} {
		var chunks []string
		for _, r := range text {
			chunks = append(chunks, say(string(r)))
		}
		m, _ := serve(compatible(), stream(chunks...))
		if a := wiretest.Ask(t, m, request); isCall {
			wiretest.Equal(t, a.Text+a.Calls[0].Name+a.Calls[0].Arguments, `f{"n":1}`)
		} else if a.Text != text || len(a.Calls) > 0 {
			t.Errorf("%q came out as %+v", text, a)
		}
	}
}

func TestPaddedChunksGiveTheirTextAndNeverTheirPadding(t *testing.T) {
	padded := func(members, padding string) string {
		return strings.TrimSuffix(delta(members), "}") + `,"obfuscation":` + padding + `}`
	}
	for want, chunks := range map[string][]string{
		"one two three":        {padded(`"content":"one"`, `"x"`), padded(`"content":" two"`, `"yy"`), padded(`"content":" three"`, `""`)},
		`a}}],"obfuscation":b`: {padded(`"content":"a"`, `"x"`), padded(`"content":"}}],\"obfuscation\":"`, `"y"`), say("b")},
		"seen too":             {padded(`"content":"seen"`, `"x"`), padded(`"content":" too","reasoning":"hidden"`, `"y"`), padded(`"content":""`, `7`)},
	} {
		if got := ask(t, stream(chunks...)); got.Text != want || got.Err != nil {
			t.Errorf("got %q and %v, want %q", got.Text, got.Err, want)
		}
	}
	failed := ask(t, stream(padded(`"content":"a"`, `"x"`), padded(`"content":"b"`, `"y","error":{"message":"overloaded"},"z":"z"`)))
	if failed.Err == nil {
		t.Error("an error beside the padding was missed")
	}
}

func TestACallInTheWrongTagsIsStillACall(t *testing.T) {
	const call = `{"name": "lookup", "arguments": {}}`
	for text, isCall := range map[string]bool{
		"<tools>\n" + call + "\n</tools>": true, "<function>" + call: true, "<tools>" + call + "</tool_call>": true,
		"<tools>" + call + "</tools> Done.": false, "<b>Yes</b>, it is.": false, "<3 you too": false, "<b": false,
	} {
		var chunks []string
		for _, r := range text {
			chunks = append(chunks, say(string(r)))
		}
		m, _ := serve(compatible(), stream(chunks...))
		a := wiretest.Ask(t, m, &kaopu.Request{Question: "q", Tools: wiretest.Lookup})
		if isCall != (len(a.Calls) == 1) || isCall != (a.Text == "") || !isCall && a.Text != text {
			t.Errorf("%q gave the text %q and the calls %v", text, a.Text, a.Calls)
		}
	}
}
