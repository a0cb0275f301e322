package interop

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/mcp"
)

const conformance = "node_modules/@modelcontextprotocol/conformance/dist/index.js"

// fixtures returns the tools that the suite's server scenarios call, made of
// Kaopu's own parts.
func fixtures() (parts []kaopu.Part) {
	type none struct{}
	text := func(name string, schema kaopu.JSON, err error) {
		parts = append(parts, &kaopu.Tool[kaopu.JSON, string]{Name: name, Description: "A fixture.", Schema: schema,
			Run: func(context.Context, kaopu.JSON) (string, error) { return "Some text.", err }})
	}
	empty := kaopu.SchemaFor[none]()
	text("test_simple_text", empty, nil)
	text("test_error_handling", empty, kaopu.Errorf(kaopu.Invalid, "It failed."))
	text("test_custom_headers", kaopu.JSON(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`), nil)
	text("json_schema_2020_12_tool", kaopu.JSON(`{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object",
		"$defs":{"address":{"$anchor":"addressDef","type":"object"}},
		"properties":{"address":{"$ref":"#/$defs/address"},"phone":{"type":"string"},"email":{"type":"string"}},
		"allOf":[{"anyOf":[{"required":["phone"]},{"required":["email"]}]}],
		"if":{"required":["address"]},"then":{"required":["phone"]},"else":{"required":["email"]},"additionalProperties":false}`), nil)
	text("test_logging_tool", empty, nil)
	for _, name := range []string{"streaming_elicitation", "input_required_result_elicitation", "input_required_result_request_state", "input_required_result_tampered_state"} {
		parts = append(parts, &kaopu.Action[none, none, string]{Name: "test_" + name, Description: "A fixture.",
			Draft:  func(context.Context, none) (none, error) { return none{}, nil },
			Commit: func(context.Context, kaopu.Tx, none) (string, error) { return "Done.", nil }})
	}
	return append(parts, &kaopu.Workflow[none, string]{Name: "test_tool_with_progress", Description: "A fixture.", Steps: []kaopu.Step{{Name: "step"}},
		Run: func(ctx context.Context, _ none) (out string, err error) {
			for i := 0; i < 3 && err == nil; i++ {
				out, err = kaopu.Do(ctx, "step", func(context.Context) (string, error) { return "Done.", nil })
			}
			return out, err
		}})
}

func TestServerConformance(t *testing.T) {
	node := node(t)
	t.Parallel()
	shop := shoptest.Open(t)
	if err := shop.App.Register(t.Context(), fixtures()...); err != nil {
		t.Fatal(err)
	}
	url := shop.Serve(t, true, mcp.Install) + "/mcp"
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		out := run(t, node, conformance, "server", "--url", url, "--requirements", revision, "--expected-failures", "not-offered.yaml")
		_, summary, _ := strings.Cut(out, "=== SUMMARY ===")
		t.Log(revision, summary)
	}
}

// TestClientConformance leaves out the scenarios of OAuth, and those in which a
// server asks the client for input.
func TestClientConformance(t *testing.T) {
	node := node(t)
	t.Parallel()
	for _, scenario := range []string{"initialize", "tools_call", "sse-retry", "request-metadata", "http-standard-headers",
		"http-custom-headers", "http-invalid-tool-headers", "json-schema-ref-no-deref", "json-schema-2020-12-preservation"} {
		t.Run(scenario, func(t *testing.T) {
			run(t, node, conformance, "client", "--command", os.Args[0], "--scenario", scenario)
		})
	}
}

// conformanceClient is the program that the suite's client scenarios run. It takes
// the server's tools into an App, and confirms a call of each.
func conformanceClient(scenario, url string) int {
	type call struct {
		Name      string     `json:"name"`
		Arguments kaopu.JSON `json:"arguments"`
	}
	var given struct {
		Calls []call `json:"toolCalls"`
	}
	ctx := kaopu.WithCaller(context.Background(), kaopu.Caller{User: "me", Tenant: "home"})
	err := func() error {
		if err := json.Unmarshal([]byte(cmp.Or(os.Getenv("MCP_CONFORMANCE_CONTEXT"), "{}")), &given); err != nil {
			return err
		}
		dir, err := os.MkdirTemp("", "conformance")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		app, err := kaopu.Open(ctx, kaopu.Config{Dir: dir})
		if err != nil {
			return err
		}
		defer app.Close()
		if _, err := mcp.Connect(ctx, app, mcp.Remote{Name: "it", URL: url}); err != nil {
			return err
		}
		tools := app.Catalog(ctx).Tools
		if given.Calls == nil {
			for _, tool := range tools {
				c := call{Name: strings.TrimPrefix(tool.Name, "it_")}
				switch c.Name {
				case "add_numbers":
					c.Arguments = kaopu.JSON(`{"a":2,"b":40}`)
				case "valid_tool":
					c.Arguments = kaopu.JSON(`{"region":"north"}`)
				case "json_schema_echo":
					c.Arguments = kaopu.JSON(`{"schema":` + string(tools[0].Input) + `}`)
				}
				given.Calls = append(given.Calls, c)
			}
		}
		for _, c := range given.Calls { // The scenario judges what reached its server.
			_, err := app.Submit(ctx, "it_"+c.Name, c.Arguments)
			fmt.Println(c.Name, err)
		}
		return nil
	}()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}
