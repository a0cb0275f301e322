package mcp

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/server"
)

// Stdio is a connection to one client.
type Stdio struct {
	In  io.Reader
	Out io.Writer
	// Where optionally says where a person decides on a draft that the client did
	// not ask them about, as in "at https://example.com/drafts/ID".
	Where func(kaopu.Draft) string
}

// Serve answers one client for the caller of ctx, until its input or ctx ends.
func Serve(ctx context.Context, app *kaopu.App, conn Stdio) error {
	if conn.Where != nil {
		ctx = context.WithValue(ctx, whereKey{}, conn.Where)
	}
	offer := newOffer(app, app.Catalog(ctx).Tools)
	offer.AddReceivingMiddleware(endingWith(ctx))
	err := offer.Run(ctx, &lines{Stdio: conn})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// endingWith cancels the calls under way when life ends.
func endingWith(life context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(life, cancel)()
			return next(ctx, method, req)
		}
	}
}

type whereKey struct{}

// Install mounts the App's MCP server at /mcp, for whoever is signed in. It keeps
// no sessions, so each request has its caller's current rights, on any replica.
func Install(ctx context.Context, app *kaopu.App) error {
	offers := &offers{app: app}
	handler := sdk.NewStreamableHTTPHandler(offers.of, &sdk.StreamableHTTPOptions{
		Stateless:                    true,
		PropagateRequestCancellation: true,
		DisableLocalhostProtection:   true, // The server checks Host, and knows its public name.
	})
	return app.Register(ctx, &kaopu.Extension{Value: server.Route{Pattern: "/mcp",
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			where := func(d kaopu.Draft) string { return "at " + server.BaseURL(r) + "/drafts/" + d.ID }
			handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), whereKey{}, where)))
		})}})
}

// offers holds one MCP server for each set of tools that some caller may use.
type offers struct {
	app     *kaopu.App
	byNames sync.Map
}

func (o *offers) of(r *http.Request) *sdk.Server {
	tools := o.app.Catalog(r.Context()).Tools
	var names strings.Builder
	for _, tool := range tools {
		names.WriteString(tool.Name)
		names.WriteByte(' ')
	}
	offer, ok := o.byNames.Load(names.String())
	if !ok {
		offer, _ = o.byNames.LoadOrStore(names.String(), newOffer(o.app, tools))
	}
	return offer.(*sdk.Server)
}

// newOffer returns a server of those tools whose input is an object, as MCP requires.
func newOffer(app *kaopu.App, tools []core.ToolInfo) *sdk.Server {
	offer := sdk.NewServer(identity(), &sdk.ServerOptions{
		Instructions: words.In(kaopu.English, "instructions"),
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		// What is listed depends on who asks.
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
	})
	offer.AddReceivingMiddleware(onlyTools)
	for _, info := range tools {
		if !describesObject(info.Input) {
			continue
		}
		tool := &sdk.Tool{Name: info.Name, Description: info.Description, InputSchema: info.Input,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: info.Kind == core.KindTool}}
		// A workflow may return while it waits, with no output to fit a schema.
		if info.Kind != core.KindWorkflow && describesObject(info.Output) {
			tool.OutputSchema = info.Output
		}
		offer.AddTool(tool, func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return (&exchange{app: app, req: req}).answer(ctx)
		})
	}
	return offer
}

// onlyTools refuses the methods of other features, which the SDK would answer with empty lists.
func onlyTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if feature, _, _ := strings.Cut(method, "/"); feature == "prompts" || feature == "resources" {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "this server offers only tools"}
		}
		return next(ctx, method, req)
	}
}

func describesObject(schema kaopu.JSON) bool {
	var s struct {
		Type string `json:"type"`
	}
	return json.Unmarshal(schema, &s) == nil && s.Type == "object"
}
