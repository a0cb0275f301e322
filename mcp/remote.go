package mcp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A Remote is an MCP server whose tools agents may use. It has either a Command or
// a URL. In Command, Args, Env, URL and Headers, ${NAME} stands for an environment
// variable, which is read when the server is first needed.
type Remote struct {
	// Name starts the names of its tools, as in "files_read".
	Name string `json:"-"`

	// Command is a program that speaks MCP on its standard streams. Of this
	// process's environment it gets only what locates programs and files, so no
	// key reaches it unless Env names it.
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Dir     string            `json:"cwd"`

	// URL is a Streamable HTTP endpoint. Headers go to its origin only.
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`

	// Agents names the agents that get its tools. Nil means all that are registered.
	Agents []string `json:"agents"`
	// Tenants names the tenants that may use them. Nil or "*" means all.
	Tenants []string `json:"tenants"`
	// Tools names the tools to take, as the server calls them. Nil means all.
	Tools []string `json:"tools"`
	// ReadOnly names the tools that run without a confirmation. Every other tool is
	// an action, whatever the server says of it.
	ReadOnly []string `json:"readOnly"`
	// Timeout bounds starting the server, and each call. Zero means 30 seconds.
	Timeout time.Duration `json:"-"`
}

// ReadConfig reads the servers in a file of the usual shape, {"mcpServers":
// {NAME: {...}}}, in the order of their names. An empty file has none.
func ReadConfig(path string) ([]Remote, error) {
	data, err := os.ReadFile(path)
	if err != nil || strings.TrimSpace(string(data)) == "" {
		return nil, err
	}
	var file struct {
		Servers map[string]struct {
			Remote
			Type     string `json:"type"`
			Disabled bool   `json:"disabled"`
			Timeout  string `json:"timeout"`
		} `json:"mcpServers"`
	}
	data = []byte(strings.TrimPrefix(string(data), "\ufeff"))
	if err := json.Unmarshal(data, &file, json.RejectUnknownMembers(true)); err != nil {
		if e, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
			return nil, fmt.Errorf("%s: %s is not a setting", path, e.JSONPointer)
		} else if ok {
			return nil, fmt.Errorf("%s: the value of %q has the wrong type", path, e.JSONPointer)
		}
		return nil, fmt.Errorf("%s is not valid JSON: %s", path, strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	var remotes []Remote
	for _, name := range slices.Sorted(maps.Keys(file.Servers)) {
		entry := file.Servers[name]
		if entry.Disabled {
			continue
		}
		remote := entry.Remote
		remote.Name = name
		if entry.Timeout != "" {
			if remote.Timeout, err = time.ParseDuration(entry.Timeout); err != nil {
				return nil, fmt.Errorf("%s: server %s: the timeout is %q: write one such as 30s", path, name, entry.Timeout)
			}
		}
		if !slices.Contains([]string{"", "stdio", "http", "streamable-http"}, entry.Type) {
			return nil, fmt.Errorf("%s: server %s: the type is %q: use stdio or http", path, name, entry.Type)
		}
		if err := remote.check(); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		remotes = append(remotes, remote)
	}
	return remotes, nil
}

func (r Remote) check() error {
	address, err := url.Parse(r.URL)
	switch {
	case r.Name == "" || len(r.Name) > 32 || toolSafe(r.Name) != r.Name:
		return fmt.Errorf("server %q: its name must be 1 to 32 letters, digits, _ or -", r.Name)
	case (r.Command == "") == (r.URL == ""):
		return fmt.Errorf("server %s: give it either a command or a url", r.Name)
	case r.URL != "" && !strings.Contains(r.URL, "${") && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https"):
		return fmt.Errorf("server %s: its url must start with http:// or https://", r.Name)
	case r.Timeout < 0:
		return fmt.Errorf("server %s: its timeout is negative", r.Name)
	}
	return nil
}

// fingerprint changes when the Remote points at another server. Env and Headers
// count, because they often choose the account.
func (r Remote) fingerprint() [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %q", r.Command, r.Args, r.Env, r.Dir, r.URL, r.Headers))
}

// expanded returns r with its variables filled in.
func (r Remote) expanded() (_ Remote, err error) {
	variable := regexp.MustCompile(`\$\{\w+\}`)
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(use string) string {
			name := use[2 : len(use)-1]
			value, ok := os.LookupEnv(name)
			if !ok {
				err = fmt.Errorf("the variable %s is not set", name)
			}
			return value
		})
	}
	r.Command, r.URL = expand(r.Command), expand(r.URL)
	r.Args, r.Env, r.Headers = slices.Clone(r.Args), maps.Clone(r.Env), maps.Clone(r.Headers)
	for i, arg := range r.Args {
		r.Args[i] = expand(arg)
	}
	for _, values := range []map[string]string{r.Env, r.Headers} {
		for name, value := range values {
			values[name] = expand(value)
		}
	}
	return r, err
}
