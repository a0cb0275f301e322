package mcp_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/trace"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/mcp"
)

const newest, older = "2026-07-28", "2025-11-25"

func dial(t testing.TB, transport sdk.Transport, version string, options *sdk.ClientOptions) *sdk.ClientSession {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func onStdio(t testing.TB, app *kaopu.App) sdk.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	done := make(chan error)
	go func() {
		done <- mcp.Serve(kaoputest.Context(t), app, mcp.Stdio{In: serverIn, Out: serverOut, Where: func(d kaopu.Draft) string { return "at /drafts/" + d.ID }})
	}()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return &sdk.IOTransport{Reader: clientIn, Writer: clientOut}
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func overHTTP(url, user string) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: url + "/mcp", HTTPClient: &http.Client{Transport: bearer(user)}}
}

// eachWay runs test on each pairing of transport and revision that can show a form.
func eachWay(t *testing.T, test func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession)) {
	for _, way := range [][2]string{{"stdio", older}, {"stdio", newest}, {"http", newest}} {
		t.Run(way[0]+" "+way[1], func(t *testing.T) {
			shop := shoptest.Open(t)
			url := shop.Serve(t, false, mcp.Install)
			test(t, shop, func(options *sdk.ClientOptions) *sdk.ClientSession {
				if way[0] == "http" {
					return dial(t, overHTTP(url, "me"), way[1], options)
				}
				return dial(t, onStdio(t, shop.App), way[1], options)
			})
		})
	}
}

func use(t testing.TB, session *sdk.ClientSession, name, input string) (*sdk.CallToolResult, string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: kaopu.JSON(input)})
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*sdk.TextContent).Text)
	}
	return result, strings.Join(texts, "\n")
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func answering(answer func(message string) *sdk.ElicitResult) *sdk.ClientOptions {
	return &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		return answer(req.Params.Message), nil
	}}
}

func ticked(confirm bool) *sdk.ElicitResult {
	return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"confirm": confirm}}
}

func TestToolCallIsJournaled(t *testing.T) {
	eachWay(t, func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession) {
		session := connect(nil)
		result, text := use(t, session, "quote", `{"name":"茶"}`)
		if result.IsError || text != `{"name":"茶","price":0}` || result.StructuredContent == nil {
			t.Errorf("got %+v, %s", result, text)
		}
		runs, err := shop.App.Runs(kaoputest.Context(t), core.RunFilter{})
		if err != nil || len(runs) != 1 || runs[0].Run != result.Meta["kaopu/run"] {
			t.Errorf("the journal has %+v, %v", runs, err)
		}
		if result, text = use(t, session, "quote", `{"name":3}`); !result.IsError {
			t.Error("a number passed for a name")
		}
		wantText(t, text, "invalid", "name")
	})
}

func TestOnlyATickedBoxConfirms(t *testing.T) {
	eachWay(t, func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession) {
		for i, c := range []struct {
			answer *sdk.ElicitResult
			state  core.DraftState
			says   string
			orders int64
		}{
			{&sdk.ElicitResult{Action: "cancel"}, kaopu.Pending, "/drafts/", 0},
			{&sdk.ElicitResult{Action: "accept"}, kaopu.Pending, "NOT saved", 0},
			{&sdk.ElicitResult{Action: "decline"}, kaopu.Rejected, "NOT saved", 0},
			{ticked(false), kaopu.Rejected, "NOT saved", 0},
			{ticked(true), kaopu.Committed, `"ordered tea"`, 1},
		} {
			result, text := use(t, connect(answering(func(message string) *sdk.ElicitResult {
				wantText(t, message, "Order tea for 0")
				return c.answer
			})), "order", `{"name":"tea"}`)
			wantText(t, text, `"state":"`+string(c.state)+`"`, c.says)
			runs, _ := shop.App.Runs(kaoputest.Context(t), core.RunFilter{Kind: core.KindAction})
			if result.IsError || shop.Orders.Load() != c.orders || len(runs) != i+1 {
				t.Errorf("%+v: %d orders and %d runs:\n%s", c.answer, shop.Orders.Load(), len(runs), text)
			}
		}
	})
}

func TestTheRequesterIsNotAskedAboutAnApproversDraft(t *testing.T) {
	app := kaoputest.Open(t, kaoputest.Config(t, nil), &kaopu.Action[struct{}, string, string]{Name: "refund",
		Draft:    func(context.Context, struct{}) (string, error) { return "a kettle", nil },
		Approval: func(context.Context, string) kaopu.Approval { return kaopu.Approval{Role: "manager"} },
		Commit:   func(_ context.Context, _ kaopu.Tx, item string) (string, error) { return item, nil }})
	session := dial(t, onStdio(t, app), newest, answering(func(message string) *sdk.ElicitResult {
		t.Errorf("the requester was asked %q", message)
		return ticked(true)
	}))
	_, text := use(t, session, "refund", `{}`)
	wantText(t, text, "NOT saved", "someone else, with the role manager")
}

func TestSkillsAndWorkflowsShowTheDecision(t *testing.T) {
	eachWay(t, func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession) {
		session := connect(answering(func(string) *sdk.ElicitResult { return ticked(true) }))
		_, text := use(t, session, "basket", `{"name":"tea"}`)
		if wantText(t, text, `"state":"committed"`, `"note":"one item"}`); strings.Contains(text, "pending") {
			t.Errorf("the output still shows the draft as pending:\n%s", text)
		}
		if _, text = use(t, session, "restock", `{"name":"tea"}`); !strings.HasPrefix(text, "committed\n") || shop.Orders.Load() != 2 {
			t.Errorf("%d orders:\n%s", shop.Orders.Load(), text)
		}
		_, text = use(t, connect(nil), "restock", `{"name":"tea"}`)
		wantText(t, text, "waiting", "NOT saved", "/drafts/")
	})
}

func TestStaleDraftIsAskedAgain(t *testing.T) {
	eachWay(t, func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession) {
		var shown []string
		result, text := use(t, connect(answering(func(message string) *sdk.ElicitResult {
			shown = append(shown, message)
			shop.Price.Store(7)
			return ticked(true)
		})), "order", `{"name":"tea"}`)
		if len(shown) != 2 || shop.Orders.Load() != 1 || result.IsError {
			t.Fatalf("%d orders after %q:\n%s", shop.Orders.Load(), shown, text)
		}
		wantText(t, shown[1], "The price has changed.", "Order tea for 7")
		wantText(t, text, `"price":7},"state":"committed"`)
	})
}

func TestCancellingStopsTheRun(t *testing.T) {
	eachWay(t, func(t *testing.T, shop *shoptest.Shop, connect func(*sdk.ClientOptions) *sdk.ClientSession) {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-shop.Lingering; cancel() }()
		if _, err := connect(nil).CallTool(ctx, &sdk.CallToolParams{Name: "linger"}); err == nil {
			t.Fatal("the call returned")
		}
		ctx = kaoputest.Context(t)
		runs, _ := shop.App.Runs(ctx, core.RunFilter{})
		run, err := shop.App.Run(ctx, runs[0].Run)
		if err != nil {
			t.Fatal(err)
		}
		if result, err := run.Wait(ctx); result.Status != core.StatusStopped {
			t.Errorf("it is %s: %v", result.Status, err)
		}
	})
}

func TestAnAnswerBindsToItsCallAndCaller(t *testing.T) {
	shop := shoptest.Open(t)
	url := shop.Serve(t, false, mcp.Install)
	byHand := answering(nil)
	byHand.MultiRoundTrip = &sdk.MultiRoundTripOptions{Disabled: true}
	mine, theirs := dial(t, overHTTP(url, "me"), newest, byHand), dial(t, overHTTP(url, "other"), newest, byHand)
	asked, _ := use(t, mine, "order", `{"name":"tea"}`)
	unrelated, _ := use(t, mine, "order", `{"name":"rice"}`)
	var key string
	for key = range asked.InputRequests {
	}
	id, _, _ := strings.Cut(key, ".")
	for _, c := range []struct {
		what             string
		session          *sdk.ClientSession
		tool, state, key string
		orders           int64
	}{
		{"another user", theirs, "order", asked.RequestState, key, 0},
		{"another tool", mine, "quote", asked.RequestState, key, 0},
		{"another call", mine, "order", unrelated.RequestState, key, 0},
		{"no state", mine, "order", "", key, 0},
		{"another hash", mine, "order", asked.RequestState, id + ".00", 0},
		{"the answer", mine, "order", asked.RequestState, key, 1},
		{"a repeat", mine, "order", asked.RequestState, key, 1},
	} {
		_, err := c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: kaopu.JSON(`{"name":"tea"}`),
			RequestState: c.state, InputResponses: sdk.InputResponseMap{c.key: ticked(true)}})
		if shop.Orders.Load() != c.orders {
			t.Fatalf("%s: %d orders, %v", c.what, shop.Orders.Load(), err)
		}
	}
}

func TestHTTPFollowsTheCallersRights(t *testing.T) {
	shop := shoptest.Open(t)
	url := shop.Serve(t, false, mcp.Install)
	response, err := http.Post(url+"/mcp", "application/json", strings.NewReader(`{}`))
	if err != nil {
		t.Fatal(err)
	}
	if response.Body.Close(); response.StatusCode != http.StatusUnauthorized {
		t.Errorf("a stranger got %s", response.Status)
	}
	for user, want := range map[string][]string{"me": {"basket", "linger", "order", "quote", "restock"}, "viewer": {"basket", "linger", "quote", "restock"}} {
		list, err := dial(t, overHTTP(url, user), newest, nil).ListTools(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, tool := range list.Tools {
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, want) || list.CacheScope != "private" {
			t.Errorf("%s is offered %v, cached as %s", user, names, list.CacheScope)
		}
	}
	if result, text := use(t, dial(t, overHTTP(url, "viewer"), older, nil), "basket", `{"name":"tea"}`); !result.IsError {
		t.Errorf("a viewer drafted through a skill: %s", text)
	}
	// With no session, an older client cannot be sent a form.
	session := dial(t, overHTTP(url, "me"), older, answering(nil))
	_, text := use(t, session, "order", `{"name":"tea"}`)
	wantText(t, text, "NOT saved", url+"/drafts/")
	if result, text := use(t, session, "quote", `{"name":"broken"}`); !result.IsError || strings.Contains(text, "db.internal") {
		t.Errorf("an internal error reads: %s", text)
	}
}

func TestRunJoinsTheClientsTrace(t *testing.T) {
	const id = "0af7651916cd43dd8448eb211c80319c"
	shop, seen := shoptest.Open(t), make(chan string, 1)
	err := shop.App.Register(t.Context(), &kaopu.Extension{Value: core.Observer(func(ctx context.Context, _ []kaopu.Event) {
		seen <- trace.SpanContextFromContext(ctx).TraceID().String()
	})})
	if err == nil {
		_, err = dial(t, onStdio(t, shop.App), newest, nil).CallTool(t.Context(), &sdk.CallToolParams{Name: "quote",
			Arguments: kaopu.JSON(`{"name":"tea"}`), Meta: sdk.Meta{"traceparent": "00-" + id + "-b7ad6b7169203331-01"}})
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := <-seen; got != id {
		t.Errorf("the run's trace is %s", got)
	}
}

func TestPipedInputIsAnsweredToItsEnd(t *testing.T) {
	in := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}

not json
{"id":7}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"quote","arguments":{"name":"tea"}}}`
	var out strings.Builder
	if err := mcp.Serve(kaoputest.Context(t), shoptest.Open(t).App, mcp.Stdio{In: strings.NewReader(in), Out: &out}); err != nil {
		t.Error(err)
	}
	wantText(t, out.String(), `"code":-32700`, `"code":-32600`, `"structuredContent":{"name":"tea","price":0}`)
}

func BenchmarkToolCall(b *testing.B) {
	shop := shoptest.Open(b)
	url := shop.Serve(b, false, mcp.Install)
	b.Run("direct", func(b *testing.B) {
		for ctx := kaoputest.Context(b); b.Loop(); {
			kaoputest.Call[shoptest.Quote](ctx, b, shop.App, "quote", `{"name":"tea"}`)
		}
	})
	for _, way := range []string{"stdio", "http"} {
		for size, name := range map[string]string{"small": "tea", "100KB": strings.Repeat("tea ", 25_000)} {
			b.Run(way+"/"+size, func(b *testing.B) {
				transport := overHTTP(url, "me")
				if way == "stdio" {
					transport = onStdio(b, shop.App)
				}
				for session := dial(b, transport, newest, nil); b.Loop(); {
					use(b, session, "quote", `{"name":"`+name+`"}`)
				}
			})
		}
	}
}
