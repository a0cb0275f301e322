package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/eval"
)

// provider accepts the key "good-key", passes the doctor's checks, and answers 7391 to everything.
func provider(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	message := `{"content":"7391"}`
	if r.Header.Get("Authorization") != "Bearer good-key" {
		w.WriteHeader(http.StatusUnauthorized)
	} else if strings.Contains(string(body), "north door") && !strings.Contains(string(body), "tool_call_id") {
		message = `{"tool_calls":[{"function":{"name":"lookup","arguments":"{}"}}]}`
	}
	_, _ = io.WriteString(w, `{"choices":[{"message":`+message+`}],"usage":{"prompt_tokens":5,"completion_tokens":2}}`)
}

func TestEachProviderWithAKeyIsTriedAloneOnTheBuiltInCases(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(provider))
	defer server.Close()
	cases := fstest.MapFS{"codes.yaml": {Data: []byte(`cases:
- {name: right, agent: door, steps: [{ask: code, expect: {expectedSignals: ["7391"]}}]}
- {name: no model, agent: door, steps: [{call: whoami, expect: {effects: none}}]}
- {name: wrong, agent: door, steps: [{ask: code, expect: {expectedSignals: ["0000"]}}]}`)}}
	i := newInstallation(t, &kaopu.Agent{Name: "door"}, eval.Suite("door", cases))
	env := i.env
	env["DEEPSEEK_BASE_URL"], env["DASHSCOPE_BASE_URL"] = server.URL, server.URL
	try := func(line string, status int, patterns ...string) {
		t.Helper()
		var out strings.Builder
		got := i.run(t.Context(), line, &out, &out)
		for _, pattern := range patterns {
			if got != status || !regexp.MustCompile(pattern).MatchString(out.String()) {
				t.Errorf("%s ended with %d, and must print %s:\n%s", line, got, pattern, &out)
			}
		}
	}
	try("eval providers", 1, "no provider has a key")

	env["DEEPSEEK_API_KEY"], env["DASHSCOPE_API_KEY"] = "good-key", "bad-key"
	env["KAOPU_MODEL"], env["KAOPU_MODEL_FALLBACK"] = "qwen/mine", "deepseek/deepseek-flash"
	try("eval providers", 1, `qwen/mine +doctor +0/1 .*\ndeepseek/deepseek-flash +doctor +4/4`, "key was refused",
		`deepseek-flash +door/codes +1/2 +\S+ +14\n`, "deepseek-flash, door/codes/wrong")
	try("eval providers deepseek/other --run right --json", 0, `"model": ?"deepseek/other"`, `"passed": ?1`)
}
