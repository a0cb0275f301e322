// Package frontend holds what the chat protocols share. Their clients post a whole
// conversation each time, of which only the newest message is believed.
package frontend

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/server"
)

// Route returns the route of a handler that returns an error only if it has written nothing.
func Route(pattern string, serve func(http.ResponseWriter, *http.Request) error) *kaopu.Extension {
	return &kaopu.Extension{Value: server.Route{Pattern: pattern, Message: strings.HasPrefix(pattern, "POST "),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := serve(w, r); err != nil {
				server.WriteError(w, r, err)
			}
		})}}
}

// Lenient reads the half of a surrogate pair that a browser sends when it has cut a text within an emoji.
var Lenient = jsontext.AllowInvalidUTF8(true)

// Read decodes a request's body, which the protocol calls what.
func Read[T any](r *http.Request, what string) (in T, _ error) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return in, err
	}
	if err := json.Unmarshal(data, &in, Lenient); err != nil {
		return in, kaopu.Errorf(kaopu.Invalid, "the body is not %s: %.200v", what, err)
	}
	return in, nil
}

// CheckAgent refuses the name of an agent that the caller cannot talk to.
func CheckAgent(ctx context.Context, app *kaopu.App, name string) error {
	if !slices.ContainsFunc(app.Catalog(ctx).Agents, func(a core.AgentInfo) bool { return a.Name == name }) {
		return kaopu.Errorf(kaopu.NotFound, "there is no agent %.80q", name)
	}
	return nil
}

// File reads a file from a data URL. No other URL is fetched.
func File(name, url string) (kaopu.File, error) {
	head, encoded, _ := strings.Cut(url, ",")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !strings.HasPrefix(head, "data:") || !strings.HasSuffix(head, ";base64") {
		return kaopu.File{}, kaopu.Errorf(kaopu.Invalid, "a file must come as a data URL in base64: no address is fetched")
	}
	return kaopu.File{Name: name, Data: data}, nil
}

// Shown logs an error that ends a stream, and words it for the caller. Only one with Debug sees its cause.
func Shown(ctx context.Context, app *kaopu.App, err error) *kaopu.Error {
	if ctx.Err() == nil {
		fault.Log(fault.WithLogger(ctx, app), "a chat request failed", core.AsError(err))
	}
	return core.AsError(err).For(ctx)
}

// ApprovalID names a draft and its hash, so that an answer is about that exact content.
func ApprovalID(d kaopu.Draft) string { return d.ID + "." + d.Hash }

// Approval returns the draft and the hash that id names. The draft must be the caller's, on that thread.
func Approval(ctx context.Context, app *kaopu.App, thread, id string) (draft, hash string, _ error) {
	draft, hash, _ = strings.Cut(id, ".")
	d, err := app.Draft(ctx, draft)
	if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
		return "", "", err
	}
	if err != nil || thread == "" || d.Thread != thread {
		return "", "", kaopu.Errorf(kaopu.NotFound, "this thread has no draft %.80q", id)
	}
	return draft, hash, nil
}

// editReach is how many of a thread's latest runs an edit can go back.
const editReach = 200

// Replaced returns the run that ask edits or regenerates, or "". That is the turn of the message with
// the same id, or else the one after the latest of the user's messages that the client has kept.
func Replaced(ctx context.Context, app *kaopu.App, ask kaopu.Ask, kept []string) (string, error) {
	filter, next := core.RunFilter{Thread: ask.Thread, Kind: core.KindAgent}, ""
	for _, filter.Limit = range []int{2, editReach - 2} { // Most messages follow the latest turn.
		runs, err := app.Runs(ctx, filter)
		for _, run := range runs {
			switch filter.After = run.Run; {
			case run.Replaced || run.MessageID == "":
			case slices.Contains(kept, run.MessageID):
				return next, nil
			case run.MessageID == ask.MessageID:
				return run.Run, nil
			default:
				next = run.Run
			}
		}
		if err != nil || len(runs) < filter.Limit {
			return "", err
		}
	}
	return "", nil
}

// Done writes the line with which the AI SDK's and OpenAI's streams end.
func Done(w http.ResponseWriter) {
	if w.Header().Get("Content-Type") == "text/event-stream" {
		_, _ = io.WriteString(w, "data: [DONE]\n\n") // The client has gone.
	}
}
