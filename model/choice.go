package model

import (
	"cmp"
	"context"
	_ "embed"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

//go:embed words.json
var phrases []byte

var words = kaopu.MustPhrases(phrases)

// A Choice is a model that a person picks on a page or with a command. Its key is kept apart from it.
type Choice struct {
	Provider string `json:"provider"`
	// Model defaults to the provider's suggested one.
	Model string `json:"model"`
	// Address defaults to the provider's own.
	Address string `json:"address,omitempty"`
	// Price is written as KAOPU_MODEL_PRICE is.
	Price string `json:"price,omitempty"`
	// Context is the context window in tokens. Zero means the provider's default.
	Context int `json:"context,omitzero"`
}

// Name returns "provider/model".
func (c Choice) Name() string { return c.Provider + "/" + c.Model }

// A Provider is something that a [Choice] can name.
type Provider struct {
	Name string
	// Suggested is an inexpensive model that calls tools. A local server has none.
	Suggested string
	// Local marks a server of the user's own, which may need no key.
	Local bool
}

// Providers lists the providers, by name.
func Providers() []Provider {
	all := make([]Provider, len(providers))
	for i, p := range providers {
		all[i] = Provider{p.name, p.suggested, p.local}
	}
	return all
}

func (c Choice) provider() (provider, bool) {
	i := slices.IndexFunc(providers, func(p provider) bool { return strings.EqualFold(p.name, strings.TrimSpace(c.Provider)) })
	if i < 0 {
		return provider{}, false
	}
	return providers[i], true
}

// complete checks c, and returns it with its model and its address written in full.
func (c Choice) complete(ctx context.Context) (Choice, error) {
	p, known := c.provider()
	if !known {
		var names []string
		for _, p := range providers {
			names = append(names, p.name)
		}
		return c, words.Errorf(ctx, kaopu.Invalid, "provider", strings.Join(names, ", "))
	}
	c.Provider, c.Model, c.Price = p.name, cmp.Or(strings.TrimSpace(c.Model), p.suggested), strings.TrimSpace(c.Price)
	_, preset := p.open(c.Model)
	address, err := baseURL(p.address, cmp.Or(strings.TrimSpace(c.Address), preset.BaseURL))
	parsed, _ := url.Parse(address)
	switch {
	case c.Model == "" || len(c.Model) > 200 || strings.ContainsFunc(c.Model, func(r rune) bool { return r <= ' ' || r == ',' }):
		return c, words.Errorf(ctx, kaopu.Invalid, "model")
	case retired[c.Name()] != "":
		return c, words.Errorf(ctx, kaopu.Invalid, "retired", strings.TrimPrefix(retired[c.Name()], p.name+"/"))
	case err != nil || parsed.User != nil || parsed.RawQuery != "":
		return c, words.Errorf(ctx, kaopu.Invalid, "address")
	case c.Price != "" && !setPrice(&wire.Config{}, c.Price):
		return c, words.Errorf(ctx, kaopu.Invalid, "price")
	case c.Context != 0 && c.Context < 1024:
		return c, words.Errorf(ctx, kaopu.Invalid, "context")
	}
	// The provider's own address is not stored, so that a form never carries it over to another provider.
	if c.Address = address; address == preset.BaseURL {
		c.Address = ""
	}
	return c, nil
}

// checkKey refuses a key that is missing, malformed, or repeated where it would be shown.
func (c Choice) checkKey(ctx context.Context, key string) error {
	switch p, _ := c.provider(); {
	case key == "" && !p.local:
		return words.Errorf(ctx, kaopu.Invalid, "noKey")
	case strings.ContainsFunc(key, notInKeys):
		return words.Errorf(ctx, kaopu.Invalid, "badKey")
	case len(key) >= 12 && strings.Contains(c.Model+" "+c.Address, key): // A shorter one is a placeholder, such as "ollama".
		return words.Errorf(ctx, kaopu.Invalid, "strayKey")
	}
	return nil
}

// variables returns an environment that names c and nothing else. So its key goes to no
// address in the real environment, and no key from there goes to its address.
func (c Choice) variables(key string) func(string) string {
	set := map[string]string{defaultVar: c.Name(), defaultVar + "_PRICE": c.Price}
	if p, known := c.provider(); known {
		set[p.keys[0]], set[p.address] = key, c.Address
	}
	if c.Context > 0 {
		set[defaultVar+"_CONTEXT"] = strconv.Itoa(c.Context)
	}
	return func(variable string) string { return set[variable] }
}
