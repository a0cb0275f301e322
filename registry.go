package kaopu

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Part is something that an App registers: an [*Agent], [*Tool], [*Action],
// [*Workflow], [*Skill], [*Importer], [*Tables], [*Job], [*Scorer], [Observer],
// [*Equip] or [*Extension].
type Part interface {
	register(ctx context.Context, a *App) error
}

type registry struct {
	mu         sync.RWMutex
	agents     []*agent
	callables  []*callable
	byName     map[string]*callable
	importers  []*Importer
	tables     []*Tables
	jobs       []*Job
	scorers    []*Scorer
	observers  []Observer
	extensions []*Extension
	// memory holds the tools of an agent that Remembers.
	memory []Callable
}

// An agent is an [Agent] with its defaults filled in and its tools resolved.
type agent struct {
	Agent
	tools  []*callable
	claims []*Claim
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Register adds parts, which must not be changed afterwards. Registering the
// same tool again does nothing.
func (a *App) Register(ctx context.Context, parts ...Part) error {
	a.registry.mu.Lock()
	defer a.registry.mu.Unlock()
	for _, part := range parts {
		if part == nil || reflect.ValueOf(part).IsNil() {
			return errors.New("kaopu: a part is nil")
		}
		if err := part.register(ctx, a); err != nil {
			return fmt.Errorf("kaopu: %w", err)
		}
	}
	return nil
}

func (a *App) add(c *callable) (err error) {
	r := &a.registry
	switch other := r.byName[c.name]; {
	case other != nil && other.source == c.source:
		return nil
	case other != nil:
		return fmt.Errorf("%s %s: a %s already has that name", c.kind, c.name, other.kind)
	case !validName.MatchString(c.name):
		return fmt.Errorf("%s %q: the name must match %s", c.kind, c.name, validName)
	case c.problem != nil:
		return fmt.Errorf("%s %s: %w", c.kind, c.name, c.problem)
	}
	if c.schema, err = c.inputSchema(); err != nil {
		return fmt.Errorf("%s %s: its input has no JSON Schema: %w", c.kind, c.name, err)
	}
	if r.byName == nil {
		r.byName = map[string]*callable{}
	}
	r.byName[c.name] = c
	r.callables = append(r.callables, c)
	return nil
}

func (def *Agent) register(_ context.Context, a *App) error {
	r := &a.registry
	switch {
	case !validName.MatchString(def.Name):
		return fmt.Errorf("agent %q: the name must match %s", def.Name, validName)
	case slices.ContainsFunc(r.agents, func(other *agent) bool { return other.Name == def.Name }):
		return fmt.Errorf("agent %s: another agent has that name", def.Name)
	case a.Model(DefaultModel) == nil && def.Offline == nil:
		return fmt.Errorf("agent %s has no model: set Config.Models.Default, or its Offline", def.Name)
	}
	ag := &agent{Agent: *def}
	ag.Limits = def.Limits.withDefaults(a.config.Budget)
	tools := def.Tools
	if def.Remembers {
		tools = slices.Concat(tools, r.memory)
	}
	if err := ag.equip(a, tools, def.Claims); err != nil {
		return err
	}
	r.agents = append(r.agents, ag)
	return nil
}

// equip registers tools, and gives ag them, their claims and the others listed.
func (ag *agent) equip(a *App, tools []Callable, claims []*Claim) error {
	claims = slices.Clone(claims)
	for _, tool := range tools {
		c := tool.callable()
		if err := a.add(c); err != nil {
			return err
		}
		if c = a.registry.byName[c.name]; c.schema.resolved.Schema().Type != "object" {
			return fmt.Errorf("%s %s: a model needs its input to be a struct, not %s", c.kind, c.name, c.in)
		}
		if !slices.Contains(ag.tools, c) {
			ag.tools = append(ag.tools, c)
		}
		claims = append(claims, c.claims...)
		if c.kind != KindTool {
			claims = append(claims, Saved)
		}
	}
	for _, claim := range claims {
		if claim.Made == nil {
			return fmt.Errorf("agent %s: the claim %q has no Made function", ag.Name, claim.Name)
		}
		if !slices.Contains(claimNames(ag.claims), claim.Name) {
			ag.claims = append(ag.claims, claim)
		}
	}
	return nil
}

// Equip gives more tools to an agent that is registered, from its next turn on.
type Equip struct {
	Agent string
	Tools []Callable
}

func (e *Equip) register(_ context.Context, a *App) error {
	r := &a.registry
	i := slices.IndexFunc(r.agents, func(ag *agent) bool { return ag.Name == e.Agent })
	if i < 0 {
		return fmt.Errorf("there is no agent %q to give tools to", e.Agent)
	}
	// Turns under way keep the agent and the list that they have.
	ag := *r.agents[i]
	ag.tools, ag.claims = slices.Clone(ag.tools), slices.Clone(ag.claims)
	if err := ag.equip(a, e.Tools, nil); err != nil {
		return err
	}
	r.agents = slices.Clone(r.agents)
	r.agents[i] = &ag
	return nil
}

// An Extension registers something that another package defines and reads, such
// as an app's pages, routes or eval cases.
type Extension struct{ Value any }

func (e *Extension) register(_ context.Context, a *App) error {
	a.registry.extensions = append(a.registry.extensions, e)
	return nil
}

// Extensions returns the values of type T that were registered as an [Extension].
func Extensions[T any](a *App) (values []T) {
	for _, e := range snapshot(&a.registry, &a.registry.extensions) {
		if value, ok := e.Value.(T); ok {
			values = append(values, value)
		}
	}
	return values
}

// lookUp returns the item of list that has a name, or an error that lists the names.
func lookUp[T any](r *registry, list *[]T, nameOf func(T) string, what, name string) (none T, _ error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if i := slices.IndexFunc(*list, func(item T) bool { return nameOf(item) == name }); i >= 0 {
		return (*list)[i], nil
	}
	var names []string
	for _, item := range *list {
		names = append(names, nameOf(item))
	}
	return none, Errorf(NotFound, "there is no %s %q: choose from %s", what, name, strings.Join(names, ", "))
}

func (r *registry) agent(name string) (*agent, error) {
	return lookUp(r, &r.agents, func(a *agent) string { return a.Name }, "agent", name)
}

func (r *registry) callable(name string) (*callable, error) {
	return lookUp(r, &r.callables, func(c *callable) string { return c.name }, "tool or workflow", name)
}

// snapshot returns one of the registry's lists as it is now.
func snapshot[T any](r *registry, list *[]T) []T {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clip(*list)
}
