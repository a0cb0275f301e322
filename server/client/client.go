// Package client calls a Kaopu server. A request that is safe to repeat is
// retried, and a stream resumes by itself, through restarts and across replicas.
//
// The server's refusals are [kaopu.Error]s, so [kaopu.CodeOf] tells their kind.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A Client acts for the owner of one token. It is safe for concurrent use.
type Client struct {
	// URL is the server's, such as "http://127.0.0.1:4747".
	URL   string
	Token string
	// HTTP defaults to [http.DefaultClient]. A Timeout would cut streams short.
	HTTP *http.Client
	// Patience is how long a server that is down or busy is tried again. Zero
	// means 30 seconds, and a negative value not at all.
	Patience time.Duration
}

type request struct {
	method, path string
	body         any
	// key is the idempotency key, and after the event that a stream resumes after.
	key, after string
	stream     bool
	// once marks a request that may not be safe to repeat.
	once bool
}

// Ask takes one turn. For a failed run it returns [kaopu.Result.Error] too.
func (c *Client) Ask(ctx context.Context, ask kaopu.Ask) (kaopu.Result, error) {
	result, err := fetch[kaopu.Result](ctx, c, turn(ctx, ask, "generate"))
	if result.Error != nil {
		err = result.Error
	}
	return result, err
}

func turn(ctx context.Context, ask kaopu.Ask, how string) request {
	body := struct {
		Text      string         `json:"text"`
		Thread    string         `json:"thread,omitzero"`
		Schema    kaopu.JSON     `json:"schema,omitzero"`
		ThreadKey string         `json:"threadKey,omitzero"`
		Replace   string         `json:"replace,omitzero"`
		Settings  kaopu.Settings `json:"settings,omitzero"`
		Files     []kaopu.File   `json:"files,omitzero"`
	}{ask.Text, ask.Thread, ask.Schema, ask.ThreadKey, ask.Replace, ask.Settings, slices.Clone(ask.Files)}
	for i, f := range body.Files {
		body.Files[i] = kaopu.File{Name: f.Name, Data: f.Data}
	}
	return request{method: http.MethodPost, path: "/api/agents/" + url.PathEscape(ask.Agent) + "/" + how, body: body, key: cmp.Or(core.KeyOf(ctx), rand.Text())}
}

// Result returns a run's result so far.
func (c *Client) Result(ctx context.Context, run string) (kaopu.Result, error) {
	return fetch[kaopu.Result](ctx, c, request{method: http.MethodGet, path: "/api/runs/" + url.PathEscape(run)})
}

// Stop ends a run, and returns its result.
func (c *Client) Stop(ctx context.Context, run string) (kaopu.Result, error) {
	return fetch[kaopu.Result](ctx, c, request{method: http.MethodPost, path: "/api/runs/" + url.PathEscape(run) + "/stop"})
}

// Confirm commits a draft, as [kaopu.App.Confirm] does.
func (c *Client) Confirm(ctx context.Context, draft, hash string) (kaopu.Receipt, error) {
	body := struct {
		Hash string `json:"hash"`
	}{hash}
	var receipt kaopu.Receipt
	status, data, err := c.exchange(ctx, request{method: http.MethodPost, path: "/api/drafts/" + url.PathEscape(draft) + "/confirm", body: body})
	if err != nil {
		return receipt, err
	}
	if status == http.StatusAccepted {
		open := &kaopu.Error{Code: core.Unsettled, Message: "the write is under way, or its outcome is unknown"}
		return receipt, cmp.Or(json.Unmarshal(data, &open.Draft), error(open))
	}
	err = json.Unmarshal(data, &receipt)
	return receipt, err
}

// Reject declines a draft.
func (c *Client) Reject(ctx context.Context, draft string) (kaopu.Draft, error) {
	return fetch[kaopu.Draft](ctx, c, request{method: http.MethodPost, path: "/api/drafts/" + url.PathEscape(draft) + "/reject"})
}

// Signal sends a signal about subject, as [kaopu.App.Signal] does.
func (c *Client) Signal(ctx context.Context, name, subject string, payload any) error {
	_, _, err := c.exchange(ctx, request{method: http.MethodPost, path: "/api/signals/" + url.PathEscape(name) + "/" + url.PathEscape(subject), body: payload})
	return err
}

// Answer answers a workflow's question, as [kaopu.App.Answer] does.
func (c *Client) Answer(ctx context.Context, question string, answer any) error {
	_, _, err := c.exchange(ctx, request{method: http.MethodPost, path: "/api/questions/" + url.PathEscape(question) + "/answer", body: answer})
	return err
}

// A Waiting error says that a workflow waits: for a decision, an answer, a signal or a time.
type Waiting struct{ Result kaopu.Result }

func (w *Waiting) Error() string { return "run " + w.Result.Run + " is waiting" }

// Call runs a tool, a skill or a workflow, and returns its output. An action's
// output is its [kaopu.Draft]. The error may be [Waiting].
func Call[Out any](ctx context.Context, c *Client, name string, input any) (out Out, _ error) {
	status, data, err := c.exchange(ctx, request{method: http.MethodPost, path: "/api/tools/" + url.PathEscape(name), body: input, key: cmp.Or(core.KeyOf(ctx), rand.Text())})
	if err != nil {
		return out, err
	}
	if status == http.StatusAccepted {
		waiting := &Waiting{}
		return out, cmp.Or(json.Unmarshal(data, &waiting.Result), error(waiting))
	}
	err = json.Unmarshal(data, &out)
	return out, err
}

// Do reaches any other route that speaks JSON. A nil body sends none. Only a GET is retried.
func Do[Out any](ctx context.Context, c *Client, method, path string, body any) (Out, error) {
	return fetch[Out](ctx, c, request{method: method, path: path, body: body, once: method != http.MethodGet})
}

func fetch[Out any](ctx context.Context, c *Client, r request) (out Out, _ error) {
	status, data, err := c.exchange(ctx, r)
	if err != nil || status == http.StatusNoContent {
		return out, err
	}
	err = json.Unmarshal(data, &out)
	return out, err
}

// exchange returns a whole answer that is not an error.
func (c *Client) exchange(ctx context.Context, r request) (status int, data []byte, err error) {
	for wait := c.backoff(); ; {
		var response *http.Response
		if response, err = c.send(ctx, r); err == nil {
			status = response.StatusCode
			if data, err = io.ReadAll(response.Body); err != nil {
				err = passing{err}
			}
			response.Body.Close()
		}
		if r.once || !wait.again(ctx, err) {
			return status, data, err
		}
	}
}

// A passing error may be gone at the next attempt.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

type backoff struct {
	patience, pause time.Duration
	deadline        time.Time
}

func (c *Client) backoff() *backoff {
	return &backoff{patience: cmp.Or(c.Patience, 30*time.Second), pause: 20 * time.Millisecond}
}

// again pauses, and reports whether to make another attempt after err.
func (b *backoff) again(ctx context.Context, err error) bool {
	if b.deadline.IsZero() {
		b.deadline = time.Now().Add(b.patience)
	}
	if _, ok := errors.AsType[passing](err); !ok || !time.Now().Before(b.deadline) {
		return false
	}
	select {
	case <-time.After(b.pause):
		b.pause = min(2*b.pause, time.Second)
		return true
	case <-ctx.Done():
		return false
	}
}

// send makes one attempt. A status that is not 2xx is an error.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	var body []byte
	var err error
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequestWithContext(ctx, r.method, strings.TrimSuffix(c.URL, "/")+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, kaopu.Errorf(kaopu.Invalid, "the server's URL is %q: start it with http:// or https://", c.URL)
	}
	req.Header = http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {"application/json"}, "Accept": {"application/json"}}
	if r.stream {
		req.Header.Set("Accept", "text/event-stream")
	}
	if r.key != "" {
		req.Header.Set("Idempotency-Key", r.key)
	}
	if r.after != "" {
		req.Header.Set("Last-Event-ID", r.after)
	}
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(req)
	if err != nil {
		return nil, passing{err}
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	return nil, refusal(response)
}

func refusal(response *http.Response) error {
	var problem struct {
		kaopu.Error
		Detail string `json:"detail"`
	}
	proxied := json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), &problem) != nil || problem.Code == ""
	if proxied {
		problem.Code, problem.Detail = kaopu.Unavailable, "the server answered "+response.Status
	}
	problem.Message = problem.Detail
	if response.Header.Get("Retry-After") != "" || proxied && response.StatusCode >= http.StatusBadGateway {
		return passing{&problem.Error}
	}
	return &problem.Error
}
