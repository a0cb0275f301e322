// Package wiretest plays a provider for the adapters' tests.
package wiretest

import (
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Provider is a transport that gives every request the same answer.
type Provider struct {
	// Status defaults to 200.
	Status int
	Header http.Header
	Body   string
	// Wrap, if set, changes how the body is delivered.
	Wrap func(r *http.Request, body io.Reader) io.Reader

	// Request and Sent are the last request and its body.
	Request *http.Request
	Sent    []byte
}

// RoundTrip implements [http.RoundTripper].
func (p *Provider) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	p.Request = r
	p.Sent, err = io.ReadAll(r.Body)
	var body io.Reader = strings.NewReader(p.Body)
	if p.Wrap != nil {
		body = p.Wrap(r, body)
	}
	return &http.Response{StatusCode: max(p.Status, http.StatusOK), Header: p.Header, Body: io.NopCloser(body), Request: r}, err
}

// Events returns a stream with one event for each data.
func Events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

// Expect checks one member of the last request's body. An empty want means absent.
func (p *Provider) Expect(t testing.TB, member, want string) {
	t.Helper()
	var body map[string]kaopu.JSON
	if err := json.Unmarshal(p.Sent, &body); err != nil {
		t.Fatalf("the request is not JSON: %v\n%s", err, p.Sent)
	}
	got, wanted := body[member], kaopu.JSON(want)
	if len(got)+len(wanted) > 0 && (got.Canonicalize() != nil || wanted.Canonicalize() != nil || string(got) != string(wanted)) {
		t.Errorf("%s is\n%s, want\n%s", member, string(got), string(wanted))
	}
}

// An Answer is all that a model's stream gave.
type Answer struct {
	Text string
	kaopu.Reply
	Err *kaopu.ModelError
}

// Message returns the answer as the runtime puts it in the next request.
func (a Answer) Message() core.Message {
	return core.Message{From: core.FromAssistant, Text: a.Text, Calls: a.Calls, Opaque: a.Opaque}
}

// Ask drains a stream, and fails the test unless it keeps [kaopu.Model]'s contract.
func Ask(t testing.TB, m kaopu.Model, req *kaopu.Request) (a Answer) {
	t.Helper()
	ended := false
	for chunk, err := range m.Stream(t.Context(), req) {
		if ended || err == nil && (chunk.Text == "") == (chunk.Reply == nil) {
			t.Fatalf("unexpected chunk %+v, error %v", chunk, err)
		}
		a.Text += chunk.Text
		if ended = err != nil || chunk.Reply != nil; chunk.Reply != nil {
			a.Reply = *chunk.Reply
		} else if ended && !errors.As(err, &a.Err) {
			t.Fatalf("not a ModelError: %v", err)
		}
	}
	if !ended {
		t.Fatal("the stream gave neither a reply nor an error")
	}
	return a
}

// Equal checks that two values are deeply equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// Failed checks that the answer is an error that holds words, and whether it may be retried.
func (a Answer) Failed(t testing.TB, words string, retry bool) {
	t.Helper()
	if a.Err == nil || !strings.Contains(a.Err.Message, words) || a.Err.Retry != retry {
		t.Fatalf("got %#v, want an error with %q and Retry %v", a.Err, words, retry)
	}
}

// Lookup is a tool to offer.
var Lookup = []core.ToolSpec{{Name: "lookup", Description: "Finds.", Schema: kaopu.JSON(`{"type":"object"}`)}}

// Result returns a tool's message.
func Result(id, text string) core.Message {
	return core.Message{From: core.FromTool, CallID: id, Tool: "lookup", Text: text}
}

// Foreign returns a request whose history another provider wrote, badly.
func Foreign() *kaopu.Request {
	return &kaopu.Request{Question: "q", Tools: Lookup, History: []core.Message{
		{From: core.FromUser, Text: "a"},
		{From: core.FromAssistant},
		{From: core.FromUser, Text: "b"},
		{From: core.FromAssistant, Calls: []kaopu.ToolCall{{ID: "f.x:0", Name: "lookup", Arguments: `{"q":`}, {ID: "f.x:0", Name: "no such", Arguments: `{"q":1}`}},
			Opaque: &core.Opaque{Provider: "other/model", Data: kaopu.JSON(`{"reasoning_content":"private","layout":[{"thought":{"type":"private"}}]}`)}},
		{From: core.FromTool, CallID: "f.x:0", Text: "bad", Failed: true},
		Result("f.x:0", "2"),
		{From: core.FromAssistant, Text: "c"},
	}}
}
