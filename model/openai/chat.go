// Package openai speaks OpenAI's three wire formats: chat completions, which
// most providers and local servers accept; Responses, for OpenAI's own models;
// and embeddings.
package openai

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// Config locates a model and states its limits: Name, BaseURL, Key,
// ContextTokens, MaxTokens, Price, IdleTimeout, Extra and Transport.
type Config = wire.Config

// Chat is a [kaopu.Model] behind a chat-completions endpoint. Its fields may be
// changed until it is first used.
type Chat struct {
	Config
	Dialect Dialect
}

// A Dialect says how an endpoint departs from the common form of the API. The
// zero value suits llama.cpp, vLLM and most others.
type Dialect struct {
	// NoSchema marks an endpoint that can be held to JSON, but not to a schema.
	NoSchema bool
	// NeedsReasoning sends reasoning_content with every assistant message.
	NeedsReasoning bool
	// NeedsSignature marks calls that another model made as exempt from
	// Gemini's check of thought signatures.
	NeedsSignature bool
	// MaxCompletionTokens sends the cap under that name, instead of max_tokens.
	MaxCompletionTokens bool
	// Temperature is sent unless it is zero, or Extra has one.
	Temperature float64
}

// silentThinking is the idle timeout for providers whose models think without sending anything.
const silentThinking = 3 * time.Minute

// New returns the model at any OpenAI-compatible endpoint.
func New(config Config) *Chat { return &Chat{Config: config} }

// DeepSeek returns a model such as "deepseek-flash".
func DeepSeek(model, key string) *Chat {
	return &Chat{
		Config{Name: "deepseek/" + model, Key: key, BaseURL: "https://api.deepseek.com/v1", ContextTokens: 128_000},
		Dialect{NoSchema: true, NeedsReasoning: true},
	}
}

// Qwen returns a model such as "qwen-plus", in Model Studio's Beijing region.
func Qwen(model, key string) *Chat {
	return &Chat{
		Config{Name: "qwen/" + model, Key: key, BaseURL: "https://dashscope.aliyuncs.com/compatible-mode/v1", ContextTokens: 128_000,
			Images: strings.Contains(model, "-vl") || strings.Contains(model, "-omni")},
		Dialect{NoSchema: true},
	}
}

// Gemini returns a model such as "gemini-flash-latest".
func Gemini(model, key string) *Chat {
	return &Chat{
		Config{Name: "gemini/" + model, Key: key, BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", ContextTokens: 128_000,
			IdleTimeout: silentThinking, Images: true},
		Dialect{NeedsSignature: true},
	}
}

// OpenRouter returns a model such as "deepseek/deepseek-flash".
func OpenRouter(model, key string) *Chat {
	return New(Config{Name: "openrouter/" + model, Key: key, BaseURL: "https://openrouter.ai/api/v1", IdleTimeout: silentThinking,
		Images: true, PDFs: true})
}

// Ollama returns a model of the Ollama on this machine. It assumes Ollama's
// smallest context, 4,096 tokens, because Ollama cuts a longer prompt silently.
// It sets the temperature to 0.6, because Ollama takes none for 1, whatever the
// model's own setting is.
func Ollama(model string) *Chat {
	return &Chat{
		Config{Name: "ollama/" + model, BaseURL: "http://127.0.0.1:11434/v1", ContextTokens: 4096, IdleTimeout: 5 * time.Minute, Images: true},
		Dialect{Temperature: 0.6},
	}
}

// Stream implements [kaopu.Model].
func (m *Chat) Stream(ctx context.Context, req *kaopu.Request) iter.Seq2[kaopu.Chunk, error] {
	return wire.Stream(ctx, &m.Config, func() wire.Call {
		return wire.Call{Path: "/chat/completions", Header: wire.Bearer(&m.Config), Body: m.request(req), Decoder: &chatDecoder{config: &m.Config, tools: req.Tools, text: newTextFilter(),
			request: func() *chatRequest { return m.request(req) }}}
	})
}
