// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"context"
	"iter"
	"net/http"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

const apiVersion = "2026-10-21"

// Config locates a model and states its limits: Name, BaseURL, Key,
// ContextTokens, MaxTokens, Price, IdleTimeout, Extra and Transport.
type Config = wire.Config

// Messages is a [kaopu.Model] behind the Messages API, with prompt caching on.
// MaxTokens defaults to 8,192. Its fields may be changed until it is first used.
type Messages struct{ Config }

// Claude returns a model such as "claude-haiku-5-5".
func Claude(model, key string) *Messages {
	return &Messages{Config{Name: "anthropic/" + model, Key: key, BaseURL: "https://api.anthropic.com/v1", ContextTokens: 200_000,
		Images: true, PDFs: true}}
}

// Stream implements [kaopu.Model].
func (m *Messages) Stream(ctx context.Context, req *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	return wire.Stream(ctx, &m.Config, func() wire.Call {
		body, prefix := m.request(req)
		header := http.Header{"X-Api-Key": {m.Key}, "Anthropic-Version": {apiVersion}}
		return wire.Call{Path: "/messages", Header: header, Body: body, Decoder: &decoder{config: &m.Config, prefix: prefix}}
	})
}
