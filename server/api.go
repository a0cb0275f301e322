package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// An operation is one route of the API, and what OpenAPI says of it.
type operation struct {
	id, pattern, summary string
	access               Access
	message              bool
	upload               bool
	// body documents a body that the handler reads itself.
	body *huma.RequestBody
	// replies documents the answers that are not errors.
	replies []reply
}

type reply struct {
	status int
	// mediaType and shape are empty for an answer with no content.
	mediaType string
	shape     reflect.Type
}

func jsonReply[T any](status int) reply {
	return reply{status, "application/json", reflect.TypeFor[T]()}
}

var streamReply = reply{http.StatusOK, eventStream, reflect.TypeFor[string]()}

// none is an input with no parameters, or an answer with no content.
type none struct{}

// An api has huma parse, validate and document operations, and mounts them.
type api struct {
	*Server
	huma huma.API
	// tag groups the operations that are being added.
	tag string
}

func (s *Server) addAPI() {
	a := &api{Server: s}
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[kaopu.JSON](), reflect.TypeFor[any]())
	schemas.RegisterTypeAlias(reflect.TypeFor[kaopu.Money](), reflect.TypeFor[float64]())
	schemas.RegisterTypeAlias(reflect.TypeFor[core.Gap](), reflect.TypeFor[*string]())
	format := huma.Format{
		Marshal:   func(w io.Writer, v any) error { return json.MarshalWrite(w, v, jsonOptions) },
		Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	}
	a.huma = huma.NewAPI(huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{Title: "Kaopu", Version: "1"},
			Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
				"token":   {Type: "http", Scheme: "bearer"},
				"session": {Type: "apiKey", In: "cookie", Name: cookieName, Description: "Set by a sign-in link. A port other than 80 or 443 is added to the name, after an underscore."},
			}},
		},
		Formats:      map[string]huma.Format{"application/json": format, "json": format},
		Transformers: []huma.Transformer{rewordRefusal},
	}, a)

	a.addRuns()
	a.addThreads()
	a.addWaits()
	a.addImports()
	a.addAccount()
	a.addHousehold()

	a.tag = "Server"
	type health struct {
		Status string `json:"status"`
	}
	handle(a, operation{id: "health", pattern: "GET /healthz", summary: "Check that the database answers", access: Public},
		func(ctx context.Context, _ *none) (health, error) {
			ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
			defer cancel()
			if err := s.app.DB().Unscoped().QueryRow(ctx, `SELECT 1`).Scan(new(int)); err != nil {
				return health{}, s.accounts.unreachable(ctx, err)
			}
			return health{"ok"}, nil
		})
	handle(a, operation{id: "catalog", pattern: "GET /api/catalog", summary: "List the agents, tools, workflows and importers that you may use"},
		func(ctx context.Context, _ *none) (core.Catalog, error) { return s.app.Catalog(ctx), nil })
	document := sync.OnceValues(a.huma.OpenAPI().MarshalJSON)
	handle(a, operation{id: "openapi", pattern: "GET /openapi.json", summary: "Get this document", access: Public},
		func(context.Context, *none) (kaopu.JSON, error) { return document() })
}

// Handle implements [huma.Adapter].
func (a *api) Handle(described *huma.Operation, handler func(huma.Context)) {
	op := described.Metadata["operation"].(operation)
	schemas := a.huma.OpenAPI().Components.Schemas
	content := func(r reply) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{r.mediaType: {Schema: schemas.Schema(r.shape, true, op.id)}}
	}
	described.Responses = map[string]*huma.Response{
		"default": {Description: "An error", Content: content(reply{0, "application/problem+json", reflect.TypeFor[problem]()})},
	}
	for _, r := range op.replies {
		response := described.Responses[strconv.Itoa(r.status)]
		if response == nil {
			response = &huma.Response{Description: http.StatusText(r.status), Content: map[string]*huma.MediaType{}}
			described.Responses[strconv.Itoa(r.status)] = response
		}
		if r.shape != nil {
			response.Content[r.mediaType] = content(r)[r.mediaType]
		}
	}
	if op.body != nil {
		described.RequestBody = op.body
	}
	a.mount(Route{Pattern: op.pattern, Access: op.access, Upload: op.upload, Message: op.message, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if op.body == nil {
			r.Header.Set("Content-Type", "application/json") // Whatever curl -d calls it.
		}
		handler(humago.NewContext(described, r, w))
	})})
}

// rewordRefusal gives huma's own errors the shape of all the others.
func rewordRefusal(_ huma.Context, _ string, v any) (any, error) {
	refusal, ok := v.(*huma.ErrorModel)
	if !ok {
		return v, nil
	}
	e := &kaopu.Error{Code: kaopu.Invalid, Message: refusal.Detail}
	if refusal.Status == http.StatusRequestEntityTooLarge {
		e.Code = TooLarge
	}
	var faults []string
	for _, fault := range refusal.Errors[:min(len(refusal.Errors), 10)] {
		faults = append(faults, fmt.Sprintf("%.100s: %.200s", fault.Location, fault.Message))
	}
	if faults != nil {
		e.Message = strings.Join(faults, "; ")
	}
	return newProblem(refusal.Status, e), nil
}

// serve adds an operation whose handler writes the answer, or else returns an error.
func serve[In any](a *api, op operation, handler func(w http.ResponseWriter, r *http.Request, in *In) error) {
	method, path, _ := strings.Cut(op.pattern, " ")
	security := map[Access][]map[string][]string{SignedIn: {{"token": {}}, {"session": {}}}, Person: {{"session": {}}}}
	described := huma.Operation{OperationID: op.id, Method: method, Path: path, Summary: op.summary, Tags: []string{a.tag},
		Security: security[op.access], MaxBodyBytes: a.config.Limits.Body, BodyReadTimeout: bodyTime, Metadata: map[string]any{"operation": op}}
	if op.message { // The route's guard limits its size and its time.
		described.MaxBodyBytes, described.BodyReadTimeout = -1, 0
	}
	huma.Register(a.huma, described, func(_ context.Context, in *In) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humago.Unwrap(ctx)
			if err := handler(w, r, in); err != nil {
				WriteError(w, r, err)
			}
		}}, nil
	})
}

// handle adds an operation that answers with JSON or, if Out is [none], with 204.
// Its caller's language is the request's.
func handle[In, Out any](a *api, op operation, handler func(ctx context.Context, in *In) (Out, error)) {
	_, empty := any(new(Out)).(*none)
	if op.replies = []reply{jsonReply[Out](http.StatusOK)}; empty {
		op.replies = []reply{{status: http.StatusNoContent}}
	}
	serve(a, op, func(w http.ResponseWriter, r *http.Request, in *In) error {
		out, err := handler(withLanguage(r.Context(), Language(r.Context())), in)
		switch {
		case err != nil:
			return err
		case empty:
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		return writeJSON(w, http.StatusOK, out)
	})
}

// byID is the input of an operation on one thing.
type byID struct {
	ID string `path:"id"`
}
