package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kaopu-go/kaopu"
)

// A Client holds the connections to remote servers, until its App closes.
type Client struct{ sources []*source }

// A source is a remote server, and the tools that the App has from it.
type source struct {
	link
	app *kaopu.App
	// file remembers the server's tools from one process to the next.
	file string

	toolsMu sync.Mutex
	// taken holds the tools that were seen, by their remote names.
	taken map[string]ToolStatus
	// offered holds those in the latest list.
	offered []ToolStatus
}

// A listing is what a source's file holds.
type listing struct {
	Tools []remoteTool `json:"tools"`
	// Stalled is when the server last failed slowly, if it has never answered.
	Stalled time.Time `json:"stalled,omitzero"`
}

const (
	// retryEvery spaces out the attempts to reach a server that has never answered.
	retryEvery = time.Minute
	// shunTime is how long no process waits at its start for a server that stalled.
	shunTime = time.Hour
)

// Connect gives agents, which must be registered, the tools of remote servers.
//
// Each server's list of tools is kept in the data folder, so Connect waits only for
// a server that it has not met before. Otherwise a server is started by the first
// call that needs it. One that cannot be reached is logged and tried again later,
// and is no error.
func Connect(ctx context.Context, app *kaopu.App, remotes ...Remote) (*Client, error) {
	client := &Client{}
	if len(remotes) == 0 {
		return client, nil
	}
	var agents []string
	for _, agent := range app.Catalog(ctx).Agents {
		agents = append(agents, agent.Name)
	}
	for i, r := range remotes {
		if err := r.check(); err != nil {
			return nil, fmt.Errorf("MCP %w", err)
		}
		if slices.ContainsFunc(remotes[:i], func(other Remote) bool { return other.Name == r.Name }) {
			return nil, fmt.Errorf("two MCP servers are named %s", r.Name)
		}
		for _, name := range r.Agents {
			if !slices.Contains(agents, name) {
				return nil, fmt.Errorf("MCP server %s: there is no agent %q: choose from %s", r.Name, name, strings.Join(agents, ", "))
			}
		}
	}
	life, end := context.WithCancel(context.Background())
	var first sync.WaitGroup
	for _, r := range remotes {
		r.Timeout = cmp.Or(r.Timeout, 30*time.Second)
		if r.Agents == nil {
			r.Agents = agents
		}
		fingerprint := r.fingerprint()
		s := &source{app: app, taken: map[string]ToolStatus{},
			file: filepath.Join(app.Dir(), "mcp", fmt.Sprintf("%s-%x.json", r.Name, fingerprint[:8]))}
		s.link = link{Remote: r, log: app.Logger(), listed: s.learn, life: life}
		client.sources = append(client.sources, s)
		first.Go(func() { s.start(ctx) })
	}
	first.Wait()
	app.OnClose(func() error {
		end()
		for _, s := range client.sources {
			s.wait()
		}
		return nil
	})
	return client, nil
}

// start takes the tools that are remembered, or else asks the server for them.
func (s *source) start(ctx context.Context) {
	var known listing
	data, err := os.ReadFile(s.file)
	if err == nil {
		err = json.Unmarshal(data, &known)
	}
	if err == nil && known.Stalled.IsZero() {
		s.take(known.Tools)
		return
	}
	if began := time.Now(); began.Sub(known.Stalled) > shunTime {
		if err = s.reach(ctx); err == nil || ctx.Err() != nil {
			return
		}
		s.log.Warn("an MCP server's tools are missing", "cause", s.explain(ctx, err))
		if errors.Is(err, errTimeout) || time.Since(began) > time.Second {
			s.remember(listing{Stalled: time.Now()})
		}
	}
	s.work.Go(func() {
		for {
			select {
			case <-s.life.Done():
				return
			case <-time.After(retryEvery):
				if s.reach(s.life) == nil {
					return
				}
			}
		}
	})
}

// learn takes the tools that the server has just listed.
func (s *source) learn(listed []*sdk.Tool) {
	tools := make([]remoteTool, len(listed))
	for i, t := range listed {
		schema, _ := json.Marshal(t.InputSchema, json.Deterministic(true)) // It was decoded from JSON.
		tools[i] = remoteTool{t.Name, clip(t.Description, 4000), schema}
	}
	s.remember(listing{Tools: tools})
	s.take(tools)
	for _, name := range slices.Concat(s.Tools, s.ReadOnly) {
		if !slices.ContainsFunc(tools, func(t remoteTool) bool { return t.Name == name }) {
			s.log.Warn("an MCP server lacks a tool that its settings name", "server", s.Name, "tool", name)
		}
	}
}

// remember writes the source's file. One that is cut off reads as missing.
func (s *source) remember(l listing) {
	data, err := json.Marshal(l)
	if err == nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(s.file), 0o700), os.WriteFile(s.file, data, 0o600))
	}
	if err != nil {
		s.log.Warn("an MCP server's tools could not be remembered", "server", s.Name, "error", err)
	}
}

// take registers the tools that are new. Those that are registered stay as they are.
func (s *source) take(tools []remoteTool) {
	s.toolsMu.Lock()
	defer s.toolsMu.Unlock()
	s.offered = nil
	for _, t := range tools {
		if s.Tools != nil && !slices.Contains(s.Tools, t.Name) {
			continue
		}
		status, seen := s.taken[t.Name]
		if !seen {
			status = ToolStatus{Name: s.localName(t.Name), Remote: t.Name, ReadOnly: slices.Contains(s.ReadOnly, t.Name)}
			if err := s.register(t); err != nil {
				status.Error = err.Error()
				s.log.Warn("an MCP server's tool was left out", "server", s.Name, "tool", t.Name, "error", err)
			}
			s.taken[t.Name] = status
		}
		s.offered = append(s.offered, status)
	}
}

func (s *source) register(t remoteTool) error {
	if !describesObject(t.Schema) {
		return errors.New("its input is not an object")
	}
	t.Schema = checkable(t.Schema)
	tool := s.callable(t)
	parts := []kaopu.Part{tool}
	for _, agent := range s.Agents {
		parts = append(parts, &kaopu.AgentTools{Agent: agent, Tools: []kaopu.Callable{tool}})
	}
	return s.app.Register(s.life, parts...)
}

// A Status says whether a remote server answers, and what it offers.
type Status struct {
	Name  string       `json:"name"`
	Error string       `json:"error,omitempty"`
	Tools []ToolStatus `json:"tools"`
}

// A ToolStatus says what became of a remote tool.
type ToolStatus struct {
	// Name is the App's name for it, and Remote is its server's.
	Name     string `json:"name"`
	Remote   string `json:"remote"`
	ReadOnly bool   `json:"readOnly"`
	// Error says why it was left out.
	Error string `json:"error,omitempty"`
}

// Check connects to each server that is not connected, which renews its list of tools.
func (c *Client) Check(ctx context.Context) []Status {
	statuses := make([]Status, len(c.sources))
	var checks sync.WaitGroup
	for i, s := range c.sources {
		checks.Go(func() {
			statuses[i].Name = s.Name
			if err := s.reach(ctx); err != nil {
				statuses[i].Error = s.explain(ctx, err).Error()
			}
			s.toolsMu.Lock()
			defer s.toolsMu.Unlock()
			statuses[i].Tools = s.offered
		})
	}
	checks.Wait()
	return statuses
}
