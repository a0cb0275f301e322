package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/cli"
)

// useModel points the installation at a provider that answers with handler.
func (i installation) useModel(handler http.HandlerFunc) {
	provider := httptest.NewServer(handler)
	i.Cleanup(provider.Close)
	i.env["KAOPU_MODEL"], i.env["KAOPU_BASE_URL"], i.env["KAOPU_API_KEY"] = "compatible/test", provider.URL+"/v1", "key"
}

// fetch sends a request such as "GET /path" with a token, and returns the answer's body and run.
func (i installation) fetch(url, token, request, body string) (text, run string) {
	i.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(i.Context(), method, url+path, strings.NewReader(body))
	if err != nil {
		i.Fatal(err)
	}
	r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json"}}
	if path == "/mcp" {
		r.Header.Set("Accept", "application/json, text/event-stream")
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		i.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body) // What came before a break could leak too.
	return string(data), response.Header.Get("Kaopu-Run")
}

func TestNoRouteShowsAUserADatabasesOrAProvidersWords(t *testing.T) {
	const cause = "private_cause"
	i := newInstallation(t)
	i.install = func(ctx context.Context, app *kaopu.App, _ cli.Env) error {
		query := func(ctx context.Context) error {
			return app.DB().QueryRow(ctx, `SELECT 1 FROM `+cause+` WHERE tenant = $tenant`).Scan(new(int))
		}
		type none struct{}
		read := func(ctx context.Context, in none) (none, error) { return in, fmt.Errorf("reading: %w", query(ctx)) }
		return app.Register(ctx, &kaopu.Agent{Name: "sql", Prepare: query}, &kaopu.Agent{Name: "provider"},
			&kaopu.Tool[none, none]{Name: "read", Run: read},
			&kaopu.Workflow[none, none]{Name: "flow", Steps: []kaopu.Step{{Name: "read"}}, Run: func(ctx context.Context, in none) (none, error) {
				return kaopu.Do(ctx, "read", func(ctx context.Context) (none, error) { return read(ctx, in) })
			}},
			&kaopu.Action[none, none, none]{Name: "write", Draft: func(_ context.Context, in none) (none, error) { return in, nil },
				Commit: func(ctx context.Context, _ kaopu.Tx, in none) (none, error) { return read(ctx, in) }})
	}
	i.useModel(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"`+cause+`"}}`, http.StatusBadRequest)
	})
	url, _ := i.serve("")
	token, debug := i.client(url, "").Token, i.client(url, "--debug").Token
	requests := [][2]string{{"POST /api/tools/read", "{}"}, {"POST /api/workflows/flow/runs", "{}"}, {"POST /api/actions/write", "{}"},
		{"POST /ui/tools/read", ""}, {"POST /ui/actions/write", ""}}
	for _, name := range []string{"read", "flow"} {
		requests = append(requests, [2]string{"POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":{}}}`})
	}
	for _, agent := range []string{"sql", "provider"} {
		requests = append(requests, [2]string{"POST /api/agents/" + agent + "/generate", `{"text":"Hi"}`}, [2]string{"POST /api/agents/" + agent + "/stream", `{"text":"Hi"}`},
			[2]string{"POST /agui/" + agent, `{"threadId":"t","runId":"r","messages":[{"role":"user","content":"Hi"}]}`})
		if text, _ := i.fetch(url, debug, "POST /api/agents/"+agent+"/generate", `{"text":"Hi"}`); !strings.Contains(text, cause) {
			t.Errorf("a debug token does not get the cause: %s", text)
		}
	}
	reads := []string{"/api/runs", "/api/export", "/api/drafts?state=failed", "/api/drafts", "/drafts"}
	for _, request := range requests {
		text, run := i.fetch(url, token, request[0], request[1])
		if strings.Contains(text, cause) || !strings.Contains(text, "internal") && !strings.Contains(text, "unavailable") && !strings.Contains(text, "conflict") {
			t.Errorf("%s: %s", request[0], text)
		}
		if run != "" {
			thread, _, _ := strings.Cut(run, "-")
			reads = append(reads, "/api/runs/"+run, "/api/runs/"+run+"/events", "/ui/runs/"+run, "/api/threads/"+thread)
		}
	}
	for _, path := range reads {
		if text, _ := i.fetch(url, token, "GET "+path, ""); strings.Contains(text, cause) || strings.Contains(text, "not_found") {
			t.Errorf("%s: %s", path, text)
		}
	}
}

func TestAskSaysWhatChangedAndPipesNoWithdrawnText(t *testing.T) {
	type note struct{}
	save := &kaopu.Action[note, note, note]{Name: "save", Draft: func(_ context.Context, n note) (note, error) { return n, nil },
		Commit: func(_ context.Context, _ kaopu.Tx, n note) (note, error) { return n, nil }}
	i := newInstallation(t, &kaopu.Agent{Name: "writer", Tools: []kaopu.Callable{save}}, &kaopu.Agent{Name: "reader"})
	i.useModel(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"C'est fait. Voilà. "}}]}`+"\n\n")
		if strings.Contains(string(body), "draft-it") {
			fmt.Fprint(w, `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"save","arguments":"{}"}}]}}]}`+"\n\n")
		}
		fmt.Fprint(w, `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
	})
	for line, want := range map[string]struct{ claim, unchanged, awaiting bool }{
		"ask writer pretend": {true, true, false}, "ask writer draft-it": {false, true, true}, "ask reader pretend": {true, false, false},
	} {
		var out, errs strings.Builder
		if i.run(t.Context(), line, &out, &errs) != 0 || strings.Contains(out.String(), "C'est fait") != want.claim ||
			strings.Contains(errs.String(), "Nothing was changed") != want.unchanged || strings.Contains(errs.String(), "awaits") != want.awaiting {
			t.Errorf("%s: got %q and %q", line, &out, &errs)
		}
	}
}

func TestTheServersOfMCPJSONAreOfferedOnlyToTheOperatorsHousehold(t *testing.T) {
	remote := newInstallation(t)
	remoteURL, _ := remote.serve("")
	for tenants, offered := range map[string]bool{"": false, `"tenants": ["*"],`: true} {
		i := newInstallation(t)
		i.env["KAOPU_MCP_CONFIG"] = filepath.Join(t.TempDir(), "mcp.json")
		config := fmt.Sprintf(`{"mcpServers": {"far": {%s "url": %q, "headers": {"Authorization": "Bearer %s"}}}}`, tenants, remoteURL+"/mcp", remote.client("", "").Token)
		if err := os.WriteFile(i.env["KAOPU_MCP_CONFIG"], []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		url, _ := i.serve("")
		for flags, want := range map[string]bool{"": true, "--user cat --tenant flat": offered} {
			if catalog, _ := i.fetch(url, i.client(url, flags).Token, "GET /api/catalog", ""); strings.Contains(catalog, "far_whoami") != want {
				t.Errorf("%s %s: got %s", tenants, flags, catalog)
			}
		}
	}
}
