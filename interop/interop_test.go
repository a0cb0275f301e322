// Package interop tests Kaopu's protocols against programs that others wrote. Run
// "npm ci" here, and set KAOPU_INTEROP_NODE to a Node.js of version 22 or later.
package interop

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/internal/need"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/mcp"
	"github.com/kaopu-go/kaopu/server/agui"
	"github.com/kaopu-go/kaopu/server/aisdk"
	"github.com/kaopu-go/kaopu/server/openai"
)

func TestMain(m *testing.M) {
	if scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO"); scenario != "" {
		os.Exit(conformanceClient(scenario, os.Args[len(os.Args)-1]))
	}
	os.Exit(m.Run())
}

func node(t *testing.T) string { return need.Env(t, "KAOPU_INTEROP_NODE") }

// command returns a command that sees none of the developer's settings and keys.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "NO_COLOR=1"}
	return cmd
}

// run returns a command's output, and fails the test if it fails.
func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := command(t, name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &stderr)
	}
	return string(out)
}

// start runs a server until the test ends, and returns its output.
func start(t *testing.T, cmd *exec.Cmd, output func() (io.ReadCloser, error)) io.Reader {
	t.Helper()
	out, err := output()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // It is killed when the test's context ends.
	return out
}

// TestBinary drives the real program, with its real assistants.
func TestBinary(t *testing.T) {
	node, binary := node(t), filepath.Join(t.TempDir(), "kaopu")
	t.Parallel()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../cmd/kaopu").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	data := t.TempDir()
	serve := command(t, binary, "serve", "--data", data, "--addr", "127.0.0.1:0", "--json")
	var site struct {
		URL string `json:"url"`
	}
	if err := json.UnmarshalDecode(jsontext.NewDecoder(start(t, serve, serve.StdoutPipe)), &site); err != nil {
		t.Fatal(err)
	}
	token := func(t *testing.T, tenant string) string {
		return strings.TrimSpace(run(t, binary, "token", "--data", data, "--user", tenant, "--tenant", tenant))
	}
	for _, sdk := range []string{"v1", "v2"} {
		t.Run("TypeScript SDK "+sdk+" on stdio", func(t *testing.T) {
			run(t, node, "mcp-client.mjs", sdk, "stdio", binary, "mcp", "--data", t.TempDir())
		})
		t.Run("TypeScript SDK "+sdk+" over HTTP", func(t *testing.T) {
			run(t, node, "mcp-client.mjs", sdk, "http", site.URL+"/mcp", token(t, sdk))
		})
	}
	for _, client := range []string{"agui", "aisdk", "openai"} {
		t.Run(client+" client", func(t *testing.T) {
			run(t, node, client+"-client.mjs", "kitchen", site.URL, token(t, client))
		})
	}
	t.Run("config file", func(t *testing.T) {
		data := t.TempDir()
		config, _ := json.Marshal(map[string]map[string]map[string]any{"mcpServers": {
			"ref":  {"command": node, "args": []string{referenceServer, "stdio"}, "readOnly": []string{"get-sum"}},
			"self": {"command": binary, "args": []string{"mcp", "--data", data}, "tools": []string{"readPantry"}},
		}})
		if err := os.WriteFile(filepath.Join(data, "mcp.json"), config, 0o600); err != nil {
			t.Fatal(err)
		}
		wantText(t, run(t, binary, "mcp", "servers", "--data", data), "ref_get-sum", "self_readPantry")
		wantText(t, run(t, binary, "tool", "ref_get-sum", `{"a":2,"b":40}`, "--data", data), "42")
		var draft kaopu.Draft
		if err := json.Unmarshal([]byte(run(t, binary, "tool", "ref_echo", `{"message":"你好"}`, "--data", data)), &draft); err != nil {
			t.Fatal(err)
		}
		wantText(t, run(t, binary, "confirm", draft.ID, "--hash", draft.Hash, "--data", data, "--json"), "Echo: 你好")
	})
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// TestAGUIClient covers what the offline assistants never do: a model that fails
// half way, calls in parallel, and an error.
func TestAGUIClient(t *testing.T) {
	node := node(t)
	t.Parallel()
	shop := shoptest.Open(t,
		kaoputest.Say("Let me look. ").And("quote", `{"name":"tea"}`).And("quote", `{"name":"broken"}`),
		kaoputest.Say("Half an answer. ", "More").Fail(&kaopu.ModelError{Message: "cut", Retry: true}),
		kaoputest.Use("basket", `{"name":"tea"}`))
	run(t, node, "agui-client.mjs", "shop", shop.Serve(t, false, agui.Install), "debug")
	if shop.Orders.Load() != 0 {
		t.Error("a rejected draft was committed")
	}
}

const referenceServer = "node_modules/@modelcontextprotocol/server-everything/dist/index.js"

func TestReferenceServer(t *testing.T) {
	node := node(t)
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	web := command(t, node, referenceServer, "streamableHttp")
	web.Env = append(web.Env, fmt.Sprint("PORT=", listener.Addr().(*net.TCPAddr).Port))
	if line, err := bufio.NewReader(start(t, web, web.StderrPipe)).ReadString('\n'); !strings.Contains(line, "listening") {
		t.Fatalf("%s%v", line, err)
	}
	for _, remote := range []mcp.Remote{
		{Name: "stdio", Command: node, Args: []string{referenceServer, "stdio"}},
		{Name: "http", URL: "http://" + listener.Addr().String() + "/mcp"},
	} {
		t.Run(remote.Name, func(t *testing.T) {
			prefix, ctx := remote.Name+"_", kaoputest.Context(t)
			remote.ReadOnly = []string{"get-sum", "get-structured-content", "get-tiny-image"}
			shop := shoptest.Open(t, kaoputest.Use(prefix+"get-sum", `{"a":2,"b":40}`).And(prefix+"get-structured-content", `{"location":"Chicago"}`).
				And(prefix+"get-tiny-image", `{}`).And(prefix+"echo", `{"message":"你好","moreToDo":true}`), kaoputest.Say("Ready."))
			client, err := mcp.Connect(ctx, shop.App, remote)
			if err != nil {
				t.Fatal(err)
			}
			status := client.Check(ctx)[0]
			if status.Error != "" || slices.ContainsFunc(status.Tools, func(s mcp.ToolStatus) bool { return s.Error != "" }) {
				t.Fatalf("not every tool was taken: %+v", status)
			}
			result, err := shop.App.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "go"})
			if err != nil || len(result.Drafts) != 1 { // The server says that echo is read-only, which is not enough.
				t.Fatalf("%+v, %v", result, err)
			}
			wantText(t, fmt.Sprint(shop.Model.Requests()[1].Exchange), "is 42", "temperature", "[image/png left out]", "Draft awaiting confirmation")
			receipt, err := shop.App.Confirm(ctx, result.Drafts[0].ID, result.Drafts[0].Hash)
			wantText(t, fmt.Sprint(receipt.Result, err), "Echo: 你好")
		})
	}
}

// TestChatClients has a model fail half way, claim a write that it only drafts, and then fail for good.
func TestChatClients(t *testing.T) {
	node := node(t)
	for _, client := range []string{"aisdk", "openai"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			cut := kaoputest.Say("Half an answer. ", "More").Fail(&kaopu.ModelError{Message: "cut", Retry: true})
			whole, order := kaoputest.Say("A whole ", "answer."), kaoputest.Say("Ordered. ").And("order", `{"name":"tea"}`)
			shop := shoptest.Open(t, kaoputest.Say("Let me look. ").And("quote", `{"name":"tea"}`), cut, whole, cut, whole, order, order)
			run(t, node, client+"-client.mjs", "shop", shop.Serve(t, false, aisdk.Install, openai.Install), "ann")
			if shop.Orders.Load() != 0 {
				t.Error("a draft was committed without its confirmation")
			}
		})
	}
}
