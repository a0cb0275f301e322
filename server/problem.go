package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
)

// The codes that the server adds to the runtime's.
const (
	// Unauthorized is what [Config.Authenticate] returns for a bad credential.
	Unauthorized core.Code = "unauthorized"
	TooLarge     core.Code = "too_large"
	TooMany      core.Code = "too_many"
	// Switched refuses a request from a page that showed another person or household.
	Switched    core.Code = "switched"
	wrongMethod core.Code = "wrong_method"
)

// statuses leaves out skills' own failure codes, which are 422.
var statuses = map[core.Code]int{
	Unauthorized:      http.StatusUnauthorized,
	core.OverBudget:   http.StatusForbidden,
	kaopu.Forbidden:   http.StatusForbidden,
	kaopu.NotFound:    http.StatusNotFound,
	wrongMethod:       http.StatusMethodNotAllowed,
	kaopu.Conflict:    http.StatusConflict,
	Switched:          http.StatusConflict,
	kaopu.Stale:       http.StatusConflict,
	core.Unsettled:    http.StatusConflict,
	TooLarge:          http.StatusRequestEntityTooLarge,
	TooMany:           http.StatusTooManyRequests,
	kaopu.Internal:    http.StatusInternalServerError,
	kaopu.Unavailable: http.StatusServiceUnavailable,
}

// A runFailure is the error that a run ended with. It gets no Retry-After, because a
// repeat with the same idempotency key would return the same run.
type runFailure struct{ error }

func (f runFailure) Unwrap() error { return f.error }

// A problem is an error as RFC 9457 writes it.
type problem struct {
	Type   string       `json:"type"`
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Detail string       `json:"detail" doc:"A sentence that is fit to show to the user."`
	Code   core.Code    `json:"code" doc:"The kind of error, for programs."`
	Step   string       `json:"step,omitempty" doc:"The workflow step that failed."`
	Draft  *kaopu.Draft `json:"draft,omitempty" doc:"The draft as it stands, or for the code stale the one that replaces it."`
	Error  *kaopu.Error `json:"error,omitempty" doc:"Under /v1/ only: the code and the sentence, where OpenAI's clients look for them."`
}

func newProblem(status int, e *kaopu.Error) problem {
	return problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: e.Message, Code: e.Code, Step: e.Step, Draft: e.Draft}
}

// problemOf words err for the request's sender. Its cause goes only to the log, with
// the route's pattern in place of its path, which may hold a secret.
func problemOf(r *http.Request, err error) problem {
	ctx := r.Context()
	if errors.Is(err, context.Canceled) {
		err = cmp.Or(revocation(ctx), err)
	}
	if limit, over := errors.AsType[*http.MaxBytesError](err); over {
		err = refuse(ctx, TooLarge, "tooLarge", byteSize(limit.Limit))
	}
	e := core.AsError(err)
	if s := visitOf(ctx).server; s != nil {
		ctx = fault.WithLogger(ctx, s.app)
	}
	if ctx.Err() == nil && !errors.As(err, new(runFailure)) { // A run logs its own failure.
		fault.Log(ctx, "a request to "+r.Pattern+" failed", e)
	}
	return newProblem(cmp.Or(statuses[e.Code], http.StatusUnprocessableEntity), e.For(withLanguage(ctx, Language(ctx))))
}

func byteSize(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d B", n)
}

// WriteError answers with the status that fits the code of err: as RFC 9457 JSON
// or, for a browser that is loading a page, as a [Screen]. Only the message of a
// [kaopu.Error] is shown; any other error is logged and is a 500.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	p := problemOf(r, err)
	switch p.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		if !errors.As(err, new(runFailure)) {
			w.Header().Set("Retry-After", "1")
		}
	}
	if s := visitOf(r.Context()).server; s != nil && accepts(r, "text/html") && !strings.HasPrefix(r.URL.Path, "/api/") {
		s.show(w, r, errorScreen(r.Context(), p))
		return
	}
	if strings.HasPrefix(r.URL.Path, "/v1/") {
		p.Error = &kaopu.Error{Code: p.Code, Message: p.Detail}
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.MarshalWrite(w, p, jsonOptions) // The client has gone.
}

func accepts(r *http.Request, mediaType string) bool {
	return strings.Contains(r.Header.Get("Accept"), mediaType)
}

// jsonOptions encode the runtime's types as the runtime does.
var jsonOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsonv1.OmitEmptyWithLegacySemantics(true))

func writeJSON[T any](w http.ResponseWriter, status int, value T) error {
	body, err := json.Marshal(&value, jsonOptions)
	if err != nil {
		return err
	}
	body = append(body, '\n')
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client has gone.
	return nil
}
