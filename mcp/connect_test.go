package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/mcp"
)

// TestMain lets the test binary be a remote server, which notes in a diary each
// time that it starts or writes.
func TestMain(m *testing.M) {
	diary := os.Getenv("REMOTE_DIARY")
	if diary == "" {
		os.Exit(m.Run())
	}
	note(diary, "start")
	if os.Getenv("REMOTE_MUTE") != "" {
		time.Sleep(time.Minute)
	}
	_ = remoteServer(diary).Run(context.Background(), &sdk.StdioTransport{})
}

func note(diary, line string) {
	file, err := os.OpenFile(diary, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}

func remoteServer(diary string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "remote"}, nil)
	add := func(name, schema string, run func(context.Context, *sdk.CallToolRequest) (string, bool)) {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: kaopu.JSON(schema), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}},
			func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				text, ok := run(ctx, req)
				return &sdk.CallToolResult{IsError: !ok, Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
			})
	}
	const object = `{"type":"object","properties":{"text":{"type":"string"}}}`
	echo := func(_ context.Context, req *sdk.CallToolRequest) (string, bool) {
		return string(req.Params.Arguments), true
	}
	add("echo", object, echo)
	add("foreign", foreignSchema, echo)
	add("dotted.name", object, echo)
	add("unusable", `{"type":"object","properties":{"a":{"$ref":"#/$defs/missing"}}}`, echo)
	add("env", object, func(context.Context, *sdk.CallToolRequest) (string, bool) {
		return strings.Join(os.Environ(), "\n"), true
	})
	add("flood", object, func(context.Context, *sdk.CallToolRequest) (string, bool) { return strings.Repeat("水", 1<<20), true })
	add("refuse", object, func(context.Context, *sdk.CallToolRequest) (string, bool) { return "the shelf is full", false })
	add("write", object, func(_ context.Context, req *sdk.CallToolRequest) (string, bool) {
		note(diary, fmt.Sprintf("write %s %s", req.Params.Arguments, req.Params.Meta["kaopu/idempotencyKey"]))
		return "written", true
	})
	add("hang", object, func(ctx context.Context, _ *sdk.CallToolRequest) (string, bool) { <-ctx.Done(); return "", false })
	add("die", object, func(context.Context, *sdk.CallToolRequest) (string, bool) { os.Exit(1); return "", false })
	return server
}

// program returns a remote server on stdio, and a function that reads its diary.
func program(t *testing.T, readOnly ...string) (mcp.Remote, func() string) {
	diary := filepath.Join(t.TempDir(), "diary")
	return mcp.Remote{Name: "far", Command: os.Args[0], Env: map[string]string{"REMOTE_DIARY": diary}, ReadOnly: readOnly},
		func() string { data, _ := os.ReadFile(diary); return string(data) }
}

func connect(t *testing.T, app *kaopu.App, remote mcp.Remote) *mcp.Client {
	t.Helper()
	client, err := mcp.Connect(t.Context(), app, remote)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func try(ctx context.Context, app *kaopu.App, name, input string) (string, error) {
	run, err := app.Call(ctx, name, kaopu.JSON(input))
	if err != nil {
		return "", err
	}
	result, err := run.Wait(ctx)
	return string(result.Output), err
}

func confirm(t *testing.T, app *kaopu.App, name string) (kaopu.Draft, error) {
	t.Helper()
	ctx := kaoputest.Context(t)
	draft := kaoputest.Call[kaopu.Draft](ctx, t, app, name, `{}`)
	_, err := app.Confirm(ctx, draft.ID, draft.Hash)
	draft, _ = app.Draft(ctx, draft.ID)
	return draft, err
}

func TestRemoteToolIsAnActionUnlessListed(t *testing.T) {
	shop := shoptest.Open(t, kaoputest.Use("far_echo", `{"text":"hi"}`).And("far_write", `{"text":"a\u202eb","moreToDo":true}`), kaoputest.Say("Ready."))
	remote, diary := program(t, "echo")
	connect(t, shop.App, remote)
	ctx := kaoputest.Context(t)
	result, err := shop.App.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "go"})
	if err != nil || len(result.Drafts) != 1 || diary() != "start\n" {
		t.Fatalf("%+v, %v, with the diary %q", result, err, diary())
	}
	if got := shop.Model.Requests()[1].Exchange[1].Text; got != `{"text":"hi"}` {
		t.Errorf("the model read %s", got)
	}
	draft := result.Drafts[0]
	wantText(t, draft.Summary, "`write`", `"text": "a\u202eb"`)
	for range 2 {
		if receipt, err := shop.App.Confirm(ctx, draft.ID, draft.Hash); err != nil || string(receipt.Result) != `{"text":"written"}` {
			t.Fatalf("%+v, %v", receipt, err)
		}
	}
	if wantText(t, diary(), draft.ID); strings.Count(diary(), "write") != 1 {
		t.Errorf("the diary is %q", diary())
	}
	if draft, _ = confirm(t, shop.App, "far_refuse"); draft.State != core.Failed || !strings.Contains(draft.Reason, "the shelf is full") {
		t.Errorf("a refused write is %+v", draft)
	}
}

func TestRemoteToolsAreFitted(t *testing.T) {
	t.Setenv("DEEPSEEK_API_KEY", "not-for-others")
	t.Setenv("FAR_TOKEN", "for-this-one")
	shop, ctx := shoptest.Open(t), kaoputest.Context(t)
	remote, _ := program(t, "env", "flood", "dotted.name")
	remote.Env["TOKEN"], remote.Tenants, remote.Tools = "${FAR_TOKEN}", []string{"home"}, []string{"env", "flood", "dotted.name", "unusable"}
	tools := connect(t, shop.App, remote).Check(ctx)[0].Tools
	if len(tools) != 4 || !strings.HasPrefix(tools[0].Name, "far_dotted_name_") || tools[3].Error == "" {
		t.Fatalf("the tools are %+v", tools)
	}
	if out, err := try(ctx, shop.App, tools[0].Name, `{"n":12345678901234567890}`); err != nil || !strings.Contains(out, "12345678901234567890") {
		t.Errorf("got %s, %v", out, err)
	}
	if out, _ := try(ctx, shop.App, "far_env", `{}`); !strings.Contains(out, "TOKEN=for-this-one") || strings.Contains(out, "not-for-others") {
		t.Error("the server's environment lacks its own token, or has another key")
	}
	if out, err := try(ctx, shop.App, "far_flood", `{}`); err != nil || len(out) > 257<<10 || !strings.Contains(out, "left out") {
		t.Errorf("a flood left %d bytes, %v", len(out), err)
	}
	if _, err := try(kaoputest.Context(t, func(c *kaopu.Caller) { c.Tenant = "other" }), shop.App, "far_env", `{}`); kaopu.CodeOf(err) != kaopu.Forbidden {
		t.Errorf("another tenant got %v", err)
	}
}

func TestDeadServerCostsOneCall(t *testing.T) {
	shop, ctx := shoptest.Open(t), kaoputest.Context(t)
	remote, _ := program(t, "echo", "die")
	connect(t, shop.App, remote)
	for range 3 {
		if _, err := try(ctx, shop.App, "far_die", `{}`); kaopu.CodeOf(err) != kaopu.Unavailable {
			t.Fatalf("got %v", err)
		}
		if _, err := try(ctx, shop.App, "far_echo", `{}`); err != nil {
			t.Fatalf("the next call: %v", err)
		}
	}
}

func TestWriteThatIsCutOffIsUnknown(t *testing.T) {
	shop := shoptest.Open(t)
	remote, diary := program(t)
	connect(t, shop.App, remote)
	if draft, err := confirm(t, shop.App, "far_die"); draft.State != core.Unknown || kaopu.CodeOf(err) != core.Unsettled || diary() != "start\n" {
		t.Errorf("%+v, %v, with the diary %q", draft, err, diary())
	}
}

func TestHungServerCostsOneCall(t *testing.T) {
	t.Parallel()
	shop, ctx := shoptest.Open(t), kaoputest.Context(t)
	remote, diary := program(t, "echo", "hang")
	remote.Timeout = 3 * time.Second
	connect(t, shop.App, remote)
	if _, err := try(ctx, shop.App, "far_hang", `{}`); kaopu.CodeOf(err) != kaopu.Unavailable || !strings.Contains(err.Error(), "did not answer within 3s") {
		t.Fatalf("got %v", err)
	}
	if _, err := try(ctx, shop.App, "far_echo", `{}`); err != nil || diary() != "start\nstart\n" {
		t.Errorf("the next call: %v, with the diary %q", err, diary())
	}
}

func TestStartWaitsForAServerOnce(t *testing.T) {
	t.Parallel()
	for _, mute := range []bool{false, true} {
		config, ctx := kaoputest.Config(t, kaoputest.Script()), kaoputest.Context(t)
		remote, diary := program(t, "echo")
		if mute {
			remote.Env["REMOTE_MUTE"], remote.Timeout = "1", 2*time.Second
		}
		for range 3 {
			app := kaoputest.Open(t, config, new(shoptest.Shop).Parts()...)
			connect(t, app, remote)
			if has := slices.Contains(app.Catalog(ctx).Agents[0].Tools, "far_echo"); has == mute {
				t.Errorf("mute is %v, and the agent having its tool is %v", mute, has)
			}
			if err := app.Close(); err != nil {
				t.Fatal(err)
			}
		}
		if strings.Count(diary(), "start") > 1 {
			t.Errorf("mute is %v, and the diary is %q", mute, diary())
		}
	}
}

func TestDraftIsNotSentToAnotherServer(t *testing.T) {
	config, ctx := kaoputest.Config(t, nil), kaoputest.Context(t)
	first, _ := program(t)
	app := kaoputest.Open(t, config)
	connect(t, app, first)
	draft := kaoputest.Call[kaopu.Draft](ctx, t, app, "far_write", `{}`)
	app.Close()
	second, diary := program(t)
	app = kaoputest.Open(t, config)
	connect(t, app, second)
	if _, err := app.Confirm(ctx, draft.ID, draft.Hash); kaopu.CodeOf(err) != kaopu.Conflict || diary() != "start\n" {
		t.Errorf("%v, with the diary %q", err, diary())
	}
}

func TestRemoteOverHTTP(t *testing.T) {
	t.Parallel()
	var handler atomic.Pointer[sdk.StreamableHTTPHandler]
	var frozen atomic.Bool
	restart := func() {
		server := remoteServer(filepath.Join(t.TempDir(), "diary"))
		handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	}
	restart()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer open":
			w.WriteHeader(http.StatusUnauthorized)
		case frozen.Load():
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		default:
			handler.Load().ServeHTTP(w, r)
		}
	}))
	site.Config.SetKeepAlivesEnabled(false)
	defer site.Close()
	shop, ctx := shoptest.Open(t), kaoputest.Context(t)
	connect(t, shop.App, mcp.Remote{Name: "far", URL: site.URL + "/?key=hush", Headers: map[string]string{"Authorization": "Bearer open"},
		ReadOnly: []string{"echo"}, Timeout: 3 * time.Second})
	restart()
	if _, err := try(ctx, shop.App, "far_echo", `{}`); err != nil {
		t.Errorf("after a restart: %v", err)
	}
	frozen.Store(true)
	if draft, _ := confirm(t, shop.App, "far_write"); draft.State != core.Unknown {
		t.Errorf("a write with no answer is %s", draft.State)
	}
	frozen.Store(false)
	if _, err := try(ctx, shop.App, "far_echo", `{}`); err != nil {
		t.Errorf("after a freeze: %v", err)
	}
	site.Close()
	if draft, _ := confirm(t, shop.App, "far_write"); draft.State != core.Failed || strings.Contains(draft.Reason, "hush") {
		t.Errorf("a write to a server that is down is %+v", draft)
	}
}

func TestHeadersFollowNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another origin got %v", r.Header) }))
	defer other.Close()
	site := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer site.Close()
	client := connect(t, shoptest.Open(t).App, mcp.Remote{Name: "far", URL: site.URL, Headers: map[string]string{"X-Key": "hush"}})
	if status := client.Check(t.Context())[0]; status.Error == "" {
		t.Errorf("the status is %+v", status)
	}
}

func TestReadConfig(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	read := func(servers string) ([]mcp.Remote, error) {
		if err := os.WriteFile(path, []byte("\ufeff"+`{"mcpServers":{`+servers+`}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		return mcp.ReadConfig(path)
	}
	remotes, err := read(`"b":{"type":"http","url":"${URL}","timeout":"2m"},"a":{"command":"x","readOnly":["y"]},"c":{"disabled":true}`)
	if err != nil || len(remotes) != 2 || remotes[0].ReadOnly[0] != "y" || remotes[1].Timeout != 2*time.Minute {
		t.Errorf("%+v, %v", remotes, err)
	}
	for servers, want := range map[string]string{
		`"a":{"command":"x","tenant":["y"]}`:    "/mcpServers/a/tenant is not a setting",
		`"a":{"command":"x","readOnly":true}`:   "/mcpServers/a/readOnly",
		`"a":{"command":"x","timeout":"soon"}`:  "such as 30s",
		`"a":{"command":"x","url":"http://x"}`:  "either a command or a url",
		`"a":{"url":"localhost:80"}`:            "must start with http",
		`"a":{"type":"sse","url":"http://x"}`:   "use stdio or http",
		`"a b":{"command":"x"}`:                 "its name must",
		`"a":{"command":"x"},`:                  "not valid JSON",
		`"a":{"command":"x"},"a":{"url":"x:y"}`: "duplicate",
	} {
		if _, err := read(servers); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", servers, err, want)
		}
	}
	if _, err := mcp.ReadConfig(path + ".missing"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := mcp.Connect(t.Context(), shoptest.Open(t).App, mcp.Remote{Name: "a", Command: "x", Agents: []string{"shpo"}}); err == nil {
		t.Error("an agent that does not exist was given tools")
	}
}
