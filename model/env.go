// Package model chooses models from environment variables or from a saved choice, and checks that they
// work. The adapters themselves are in the packages below it.
package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/model/internal/wire"
	"github.com/kaopu-go/kaopu/model/openai"
)

// The variables that name models.
const (
	defaultVar   = "KAOPU_MODEL"
	fastVar      = "KAOPU_MODEL_FAST"
	reasoningVar = "KAOPU_MODEL_REASONING"
	fallbackVar  = "KAOPU_MODEL_FALLBACK"
	embedVar     = "KAOPU_EMBED_MODEL"
)

// FromEnv returns the models and the embedder that the variables name, as
// docs/models.md describes; getenv is usually [os.Getenv]. What is not set is
// nil. It calls no provider. Its error is [kaopu.Invalid], names the variable
// to change, and never holds a key.
func FromEnv(getenv func(string) string) (kaopu.Models, core.Embedder, error) {
	e := env(getenv)
	var models kaopu.Models
	for _, role := range e.roles() {
		m, err := e.model(role)
		if err != nil {
			return kaopu.Models{}, nil, err
		}
		switch role.variable {
		case defaultVar:
			models.Default = m
		case fastVar:
			models.Fast = m
		case reasoningVar:
			models.Reasoning = m
		default:
			models.Fallback = append(models.Fallback, m)
		}
	}
	embedder, err := e.embedder()
	if err != nil {
		return kaopu.Models{}, nil, err
	}
	return models, embedder, nil
}

type env func(string) string

func (e env) get(variable string) string { return strings.TrimSpace(e(variable)) }

// A role is one model as a variable names it. Only the fallback list has
// positions above zero.
type role struct {
	variable, name string
	position       int
}

func (e env) roles() []role {
	var roles []role
	for _, variable := range []string{defaultVar, fastVar, reasoningVar} {
		if name := e.get(variable); name != "" {
			roles = append(roles, role{variable: variable, name: name})
		}
	}
	position := 0
	for name := range strings.SplitSeq(e.get(fallbackVar), ",") {
		if name = strings.TrimSpace(name); name != "" {
			roles = append(roles, role{fallbackVar, name, position})
			position++
		}
	}
	return roles
}

func invalid(format string, args ...any) error { return kaopu.Errorf(kaopu.Invalid, format, args...) }

func (r role) provider() (provider, string, error) {
	prefix, model, _ := strings.Cut(r.name, "/")
	i := slices.IndexFunc(providers, func(p provider) bool { return strings.EqualFold(p.name, prefix) })
	switch {
	case model == "" || strings.ContainsAny(model, ", "):
		// The value is not repeated, in case it is a key set by mistake.
		return provider{}, "", invalid("%s must be one provider/model, such as deepseek/deepseek-flash or ollama/qwen3", r.variable)
	case i < 0:
		names := make([]string, len(providers))
		for i, p := range providers {
			names[i] = p.name
		}
		return provider{}, "", invalid("%s names the unknown provider %q. Use one of %s; compatible/NAME reaches any OpenAI-compatible endpoint at KAOPU_BASE_URL",
			r.variable, prefix, strings.Join(names, ", "))
	}
	if successor, ok := retired[providers[i].name+"/"+model]; ok {
		return provider{}, "", invalid("%s names %s, which its provider has retired. Use %s", r.variable, r.name, successor)
	}
	return providers[i], model, nil
}

func (e env) model(r role) (kaopu.Model, error) {
	p, name, err := r.provider()
	if err != nil {
		return nil, err
	}
	if e.get(defaultVar) == "" {
		return nil, invalid("%s is set, but %s is not. Set it to the model that answers by default", r.variable, defaultVar)
	}
	m, config := p.open(name)
	if err := e.connect(r, p, config); err != nil {
		return nil, err
	}
	if size, err := strconv.Atoi(e.get("OLLAMA_CONTEXT_LENGTH")); p.name == "ollama" && err == nil && size > 0 {
		config.ContextTokens = size
	}
	return m, e.tune(r, config)
}

func (e env) embedder() (core.Embedder, error) {
	r := role{variable: embedVar, name: e.get(embedVar)}
	if r.name == "" {
		return nil, nil
	}
	p, name, err := r.provider()
	if err != nil {
		return nil, err
	}
	if p.batch < 0 {
		return nil, invalid("%s names %s, which has no embeddings. Use another provider, such as ollama/bge-m3", embedVar, p.name)
	}
	// A key made for one address never goes to another.
	const address, key = "KAOPU_EMBED_BASE_URL", "KAOPU_EMBED_API_KEY"
	if e.get(address) != "" {
		p.address, p.keys = address, []string{key}
	} else if e.get(key) != "" {
		p.keys = []string{key}
	}
	_, config := p.open(name)
	if err := e.connect(r, p, config); err != nil {
		return nil, err
	}
	if err := e.tune(r, config); err != nil {
		return nil, err
	}
	return &openai.Embedder{Config: *config, Batch: p.batch}, nil
}

// connect sets the key and the base URL from p's own variables.
func (e env) connect(r role, p provider, config *wire.Config) (err error) {
	for _, variable := range p.keys {
		config.Key = cmp.Or(config.Key, e.get(variable))
		if strings.ContainsFunc(config.Key, notInKeys) {
			return invalid("%s holds a space or a character that no key has. Copy the key again", variable)
		}
	}
	if config.Key == "" && !p.local {
		return invalid("%s is %s, which needs a key. Set %s", r.variable, r.name, p.keys[0])
	}
	if address := e.get(p.address); address != "" {
		config.BaseURL, err = baseURL(p.address, address)
	} else if config.BaseURL == "" {
		err = invalid("%s is %s, which needs an address. Set %s to a URL such as http://127.0.0.1:8080/v1", r.variable, r.name, p.address)
	}
	return err
}

func notInKeys(r rune) bool { return r <= ' ' || r > '~' }

// A setting is a variable named after a role's, as KAOPU_MODEL_FAST_PRICE is.
type setting struct {
	suffix, expected string
	apply            func(c *wire.Config, value string) (ok bool)
}

var settings = []setting{
	{"_PRICE", "prices for a million input, output and, optionally, cached tokens, such as 0.3/1.2/0.03", setPrice},
	{"_CONTEXT", "a number of tokens, at least 1024", func(c *wire.Config, value string) bool {
		c.ContextTokens, _ = strconv.Atoi(value)
		return c.ContextTokens >= 1024
	}},
	{"_MAX_TOKENS", "a number of tokens, such as 2000", func(c *wire.Config, value string) bool {
		c.MaxTokens, _ = strconv.Atoi(value)
		return c.MaxTokens > 0
	}},
	{"_FILES", "none, images, or images,pdfs", func(c *wire.Config, value string) bool {
		c.Images, c.PDFs = value != "none", value == "images,pdfs"
		return c.PDFs || value == "none" || value == "images"
	}},
	{"_TIMEOUT", "a duration such as 90s", func(c *wire.Config, value string) bool {
		c.IdleTimeout, _ = time.ParseDuration(value)
		return c.IdleTimeout > 0
	}},
	{"_OPTIONS", `a JSON object such as {"temperature":0.2}`, func(c *wire.Config, value string) bool {
		c.Extra = kaopu.JSON(value)
		return wire.IsObject(value)
	}},
}

func setPrice(c *wire.Config, value string) bool {
	amounts, fields := strings.Split(value, "/"), []*kaopu.Money{&c.Price.Input, &c.Price.Output, &c.Price.Cached}
	if len(amounts) < 2 || len(amounts) > len(fields) {
		return false
	}
	for i, amount := range amounts {
		var err error
		if *fields[i], err = kaopu.ParseMoney(strings.TrimSpace(amount)); err != nil {
			return false
		}
	}
	return true
}

// tune applies r's settings. A role that names the default model starts from
// that model's.
func (e env) tune(r role, config *wire.Config) error {
	for _, s := range settings {
		variable := r.variable + s.suffix
		if r.position > 0 {
			variable = r.variable + "_" + strconv.Itoa(r.position+1) + s.suffix
		}
		if e.get(variable) == "" && r.variable != embedVar && r.name == e.get(defaultVar) {
			variable = defaultVar + s.suffix
		}
		if value := e.get(variable); value != "" && !s.apply(config, value) {
			return invalid("%s must be %s", variable, s.expected)
		}
	}
	return nil
}
