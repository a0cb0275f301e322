package model

import (
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/anthropic"
	"github.com/kaopu-go/kaopu/model/internal/wire"
	"github.com/kaopu-go/kaopu/model/openai"
)

type provider struct {
	name string
	// keys lists the variables that may hold its key, the usual one first.
	keys []string
	// address is the variable that overrides its base URL.
	address string
	// suggested is an inexpensive model that calls tools, if the provider is a hosted one.
	suggested string
	// local marks a server of the user's own, which may need no key.
	local bool
	// batch is how many texts it embeds at once: zero for the default, and
	// negative if it has no embeddings.
	batch int
	open  func(model string) (kaopu.Model, *wire.Config)
}

var providers = []provider{
	{name: "anthropic", suggested: "claude-haiku-5-5", keys: []string{"ANTHROPIC_API_KEY"}, address: "ANTHROPIC_BASE_URL", batch: -1,
		open: func(model string) (kaopu.Model, *wire.Config) {
			m := anthropic.Claude(model, "")
			return m, &m.Config
		}},
	{name: "compatible", keys: []string{"KAOPU_API_KEY"}, address: "KAOPU_BASE_URL", local: true,
		open: chat(func(model, _ string) *openai.Chat {
			// A server without a GPU can take minutes to read a prompt.
			return openai.New(openai.Config{Name: "compatible/" + model, IdleTimeout: 3 * time.Minute, Images: true})
		})},
	{name: "deepseek", suggested: "deepseek-flash", keys: []string{"DEEPSEEK_API_KEY"}, address: "DEEPSEEK_BASE_URL", batch: -1, open: chat(openai.DeepSeek)},
	{name: "gemini", suggested: "gemini-flash-latest", keys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, address: "GEMINI_BASE_URL", open: chat(openai.Gemini)},
	{name: "ollama", keys: []string{"OLLAMA_API_KEY"}, address: "OLLAMA_HOST", local: true,
		open: chat(func(model, _ string) *openai.Chat { return openai.Ollama(model) })},
	{name: "openai", suggested: "gpt-6-luna", keys: []string{"OPENAI_API_KEY"}, address: "OPENAI_BASE_URL",
		open: func(model string) (kaopu.Model, *wire.Config) {
			m := openai.GPT(model, "")
			return m, &m.Config
		}},
	{name: "openrouter", suggested: "anthropic/claude-haiku-5.5", keys: []string{"OPENROUTER_API_KEY"}, address: "OPENROUTER_BASE_URL", open: chat(openai.OpenRouter)},
	{name: "qwen", suggested: "qwen-plus", keys: []string{"DASHSCOPE_API_KEY"}, address: "DASHSCOPE_BASE_URL", batch: 10, open: chat(openai.Qwen)},
}

// retired maps a model that its provider has withdrawn to its successor.
var retired = map[string]string{
	"deepseek/deepseek-chat":     "deepseek/deepseek-flash",
	"deepseek/deepseek-reasoner": "deepseek/deepseek-v4-pro",
}

func chat(preset func(model, key string) *openai.Chat) func(string) (kaopu.Model, *wire.Config) {
	return func(model string) (kaopu.Model, *wire.Config) {
		m := preset(model, "")
		return m, &m.Config
	}
}

// baseURL reads an address the way that the provider's own tools do.
func baseURL(variable, value string) (string, error) {
	if variable == "OLLAMA_HOST" && !strings.Contains(value, "://") {
		if _, _, err := net.SplitHostPort(value); err != nil {
			value = net.JoinHostPort(strings.Trim(value, "[]"), "11434")
		}
		value = "http://" + value
	}
	address, err := url.Parse(value)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", kaopu.Errorf(kaopu.Invalid, "%s must be a URL such as http://127.0.0.1:8080/v1", variable)
	}
	address.Path = strings.TrimRight(address.Path, "/")
	for _, route := range []string{"/chat/completions", "/embeddings"} {
		address.Path = strings.TrimSuffix(address.Path, route)
	}
	if (variable == "OLLAMA_HOST" || variable == "ANTHROPIC_BASE_URL") && !strings.HasSuffix(address.Path, "/v1") {
		address.Path += "/v1"
	}
	return address.String(), nil
}
