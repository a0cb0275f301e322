package wire

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	defaultIdle = 90 * time.Second
	// thinkingIdle is the least wait for a model that has said that it is thinking.
	thinkingIdle = 10 * time.Minute
	// maxAnswer bounds what one response may make us hold.
	maxAnswer = 64 << 20
)

var (
	// lenient keeps a stray byte or a repeated name from failing a whole turn.
	lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

	errIdle    = errors.New("idle")
	errTooLong = errors.New("the answer is over 64 MiB")
)

// Unmarshal decodes JSON that an endpoint sent.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, lenient) }

// Marshal encodes JSON for an endpoint.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, lenient) }

// Bearer returns the header that carries c's key to an OpenAI-compatible endpoint.
func Bearer(c *Config) http.Header {
	header := make(http.Header, 3)
	if c.Key != "" {
		header["Authorization"] = []string{"Bearer " + c.Key}
	}
	return header
}

// A Response is a successful answer that is still to be read. Its errors, like
// those of Post, are a *kaopu.ModelError or the error of the caller's context.
type Response struct {
	config *Config
	ctx    context.Context
	cancel context.CancelCauseFunc
	body   io.ReadCloser
	size   int
	// timer runs only while we wait for the endpoint, so a slow consumer is not
	// taken for a silent model. patience is what is left of idle.
	timer          *time.Timer
	idle, patience time.Duration
}

// Post sends body as JSON to path under c's base URL. The caller closes the response.
func Post(ctx context.Context, c *Config, path string, header http.Header, body any) (*Response, error) {
	base, err := url.Parse(c.BaseURL)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, Fatalf(c, "the base URL must look like https://host/v1")
	}
	data, err := Marshal(body)
	if err != nil {
		return nil, Fatalf(c, "cannot encode the request: %v", err)
	}
	base.Path, base.RawPath = strings.TrimRight(base.Path, "/")+path, ""
	header["Content-Type"] = []string{"application/json"}
	header["User-Agent"] = []string{"kaopu"}

	r := &Response{config: c}
	r.allowSilence(false)
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	payload := &payload{data: data}
	request := payload.request(r.ctx, base, header)
	if password, ok := base.User.Password(); ok && c.Key == "" {
		request.SetBasicAuth(base.User.Username(), password)
	}
	transport := c.Transport
	if transport == nil {
		transport = pool()
	}
	r.timer = time.AfterFunc(r.idle, func() { r.cancel(errIdle) })
	response, err := transport.RoundTrip(request) //nolint:bodyclose // Response.Close closes it.
	r.timer.Stop()
	if c.Transport == nil { // Another may look at the request later.
		payload.release()
	}
	if err != nil {
		defer r.cancel(nil)
		if r.ctx.Err() != nil {
			return nil, r.readError(err)
		}
		return nil, unreachable(c, base.Host, err)
	}
	r.body = response.Body
	if response.StatusCode != http.StatusOK {
		defer r.Close()
		text, _ := io.ReadAll(io.LimitReader(r, 64<<10))
		return nil, refused(c, response, text)
	}
	return r, nil
}

// allowSilence starts the wait for the endpoint's next piece.
func (r *Response) allowSilence(thinking bool) {
	if r.idle = r.config.IdleTimeout; r.idle <= 0 {
		r.idle = defaultIdle
	}
	if thinking {
		r.idle = max(r.idle, thinkingIdle)
	}
	r.patience = r.idle
}

// Read reads the body, and gives up once the endpoint has used up our patience.
func (r *Response) Read(p []byte) (int, error) {
	start := time.Now()
	r.timer.Reset(r.patience)
	n, err := r.body.Read(p)
	r.timer.Stop()
	r.patience -= time.Since(start)
	r.size += n
	if r.size > maxAnswer {
		return n, errTooLong
	}
	if err == nil && r.patience <= 0 {
		r.cancel(errIdle)
		err = errIdle
	}
	return n, err
}

// Decode reads the whole body as one JSON value.
func (r *Response) Decode(v any) error {
	data, err := io.ReadAll(r)
	if err != nil {
		return r.readError(err)
	}
	if err := Unmarshal(data, v); err != nil {
		return Malformed(r.config, err)
	}
	return nil
}

// Close releases the connection, for reuse if the body was read to its end.
func (r *Response) Close() {
	r.body.Close()
	r.cancel(nil)
}

func (r *Response) readError(err error) error {
	switch {
	case errors.Is(context.Cause(r.ctx), errIdle):
		return Retryf(r.config, "sent nothing for %v. It may be overloaded; if it is only slow, raise its idle timeout", r.idle)
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case errors.Is(err, errTooLong):
		return Fatalf(r.config, "%v", err)
	}
	return Retryf(r.config, "the connection broke in the middle of the answer (%v). Try again", err)
}
