// Package wire is the HTTP and event-stream plumbing that the model adapters share.
package wire

import (
	"net/http"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Config locates a model and states its limits. Do not change it once the
// model is in use.
type Config struct {
	// Name is "provider/model". The endpoint is asked for what follows the first slash.
	Name string
	// BaseURL usually ends in /v1. Redirects are not followed, so the key and
	// the prompt go nowhere else.
	BaseURL string
	// Key may be empty for an endpoint that needs none.
	Key string
	// ContextTokens is the size of the context window. Zero means 32,000.
	ContextTokens int
	// MaxTokens caps an answer whose request sets no cap.
	MaxTokens int
	Price     core.Price
	// Images and PDFs say which files the model may be sent.
	Images, PDFs bool
	// IdleTimeout limits each wait for the endpoint's next piece. Keep-alives
	// do not count as pieces. Zero means 90 seconds. A model that has said
	// that it is thinking gets at least 10 minutes.
	IdleTimeout time.Duration
	// Extra is a JSON object whose members are added to each request, such as
	// {"thinking":{"type":"disabled"}}.
	Extra kaopu.JSON
	// Transport replaces the shared connection pool.
	Transport http.RoundTripper
}

// Info implements part of [kaopu.Model].
func (c *Config) Info() kaopu.ModelInfo {
	return kaopu.ModelInfo{Name: c.Name, ContextTokens: c.ContextTokens, Price: c.Price, Images: c.Images, PDFs: c.PDFs}
}

// ModelID returns the name by which the endpoint knows the model.
func ModelID(c *Config) string {
	return c.Name[strings.IndexByte(c.Name, '/')+1:]
}
