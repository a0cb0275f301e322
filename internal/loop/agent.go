// Package loop takes an agent's turn: it builds the model's context, alternates between
// the model and its tools, and decides which of the model's words the user sees.
package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/gate"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// Saved is the claim that something was saved, added, sent or deleted.
var Saved = &core.Claim{Name: "saved", Made: gate.Saved}

// moreToDo is the argument with which a model asks to go on after a call that drafts.
const moreToDo = "moreToDo"

// An Agent is a kaopu.Agent with its defaults filled in and its tools resolved.
type Agent struct {
	Name, Description, Instructions string
	Title                           core.Text
	Starters                        []core.Text
	Frequent, Rare                  []string
	Examples                        []core.Example
	Remembers, Cites, GoesOn        bool
	Limits                          core.Limits
	Settings                        core.Settings
	ModelRole                       func(core.Caller) core.ModelRole
	Offline                         core.Model
	Prepare                         func(ctx context.Context) error
	Conclude                        func(ctx context.Context, answer string) (string, error)

	// Source is the agent as its author declared it.
	Source any
	// Public is false for an agent that only other agents can reach.
	Public bool
	// Problem is what is wrong with the declaration.
	Problem error

	// complete is false while the agent's tools are being registered.
	complete bool
	tools    []offer
	claims   []*core.Claim
}

// An offer is a tool with the schema that a model is shown for it.
type offer struct {
	*tool.Callable
	schema func() core.JSON
}

// With returns a copy of ag that also has these claims, and these registered tools with their claims.
func (ag Agent) With(tools []*tool.Callable, claims []*core.Claim) (*Agent, error) {
	ag.tools, ag.claims, claims = slices.Clone(ag.tools), slices.Clone(ag.claims), slices.Clone(claims)
	for _, c := range tools {
		if !c.Schema.IsObject() {
			return nil, fmt.Errorf("%s %s: a model needs its input to be a struct, not %s", c.Kind, c.Name, c.In)
		}
		if ag.tool(c.Name) != nil {
			continue
		}
		if claims = append(claims, c.Claims...); c.Kind != core.KindTool {
			claims = append(claims, Saved)
		}
		var flags []string
		if takesMoreToDo(c) {
			flags = append(flags, moreToDo)
		}
		shown := sync.OnceValue(func() core.JSON { return c.Schema.ForModel(flags...) })
		ag.tools = append(ag.tools, offer{c, shown})
	}
	for _, claim := range claims {
		if claim.Made == nil {
			return nil, fmt.Errorf("agent %s: the claim %q has no Made function", ag.Name, claim.Name)
		}
		if !slices.Contains(tool.ClaimNames(ag.claims), claim.Name) {
			ag.claims = append(ag.claims, claim)
		}
	}
	for _, e := range ag.Examples {
		if ag.tool(e.Tool) == nil || !core.JSON(e.Input).IsValid() || core.JSON(e.Input).Kind() != '{' {
			return nil, fmt.Errorf("agent %s: the example %q needs one of the agent's tools, and a JSON object as its input", ag.Name, e.Message)
		}
	}
	ag.complete = true
	return &ag, nil
}

// onlyReads reports whether the agent has its tools, and none of them can make a draft.
func (ag *Agent) onlyReads() bool {
	return ag.complete && !slices.ContainsFunc(ag.tools, func(o offer) bool { return o.Kind != core.KindTool })
}

// takesMoreToDo reports whether c may draft, and leaves the name moreToDo to the runtime.
func takesMoreToDo(c *tool.Callable) bool { return c.Kind != core.KindTool && !c.Schema.Has(moreToDo) }

// tool returns the agent's tool of that name, or nil.
func (ag *Agent) tool(name string) *tool.Callable {
	for _, o := range ag.tools {
		if o.Name == name {
			return o.Callable
		}
	}
	return nil
}

// Specs describes the tools that caller may use.
func (ag *Agent) Specs(caller core.Caller) []core.ToolSpec {
	specs := make([]core.ToolSpec, 0, len(ag.tools))
	for _, o := range ag.tools {
		if o.Allows(caller) {
			specs = append(specs, core.ToolSpec{Name: o.Name, Description: o.Description, Schema: o.schema(), Instructs: o.Instructs, MoreToDo: takesMoreToDo(o.Callable)})
		}
	}
	return specs
}

// usable returns the Specs without those that need a preference, until the caller has one.
func (ag *Agent) usable(caller core.Caller, preferences []core.Preference) []core.ToolSpec {
	return slices.DeleteFunc(ag.Specs(caller), func(spec core.ToolSpec) bool {
		return ag.Remembers && len(preferences) == 0 && ag.tool(spec.Name).NeedsPreference
	})
}

// Offer sets the tools that a model is shown in req, which has the caller's preferences, and the examples of those tools.
func (ag *Agent) Offer(req *core.Request, caller core.Caller) {
	req.Tools = ag.fold(ag.usable(caller, req.Preferences))
	language := core.English
	if slices.ContainsFunc(ag.Examples, func(e core.Example) bool { return e.Language != "" && e.Language == caller.Language }) {
		language = caller.Language
	}
	req.Examples = slices.DeleteFunc(slices.Clone(ag.Examples), func(e core.Example) bool {
		return e.Language != "" && e.Language != language || !ag.complete || !ag.tool(e.Tool).Allows(caller)
	})
}

// Models returns the model that answers caller, and then its fallbacks.
func (ag *Agent) Models(all core.Models, caller core.Caller) []core.Model {
	role := core.DefaultModel
	if ag.ModelRole != nil {
		role = ag.ModelRole(caller)
	}
	if models := withFallback(all, role); models != nil {
		return models
	}
	return []core.Model{ag.Offline}
}

func withFallback(all core.Models, role core.ModelRole) []core.Model {
	if all.For(role) == nil {
		return nil
	}
	return append([]core.Model{all.For(role)}, all.Fallback...)
}

// inputOf returns a call's arguments in the types of c's schema, and without the runtime's
// own argument. It also reports whether that argument was set.
func inputOf(c *tool.Callable, arguments string) (input core.JSON, more bool) {
	input = tool.OrEmpty(core.JSON(arguments))
	if c == nil {
		return input, false
	}
	if input = c.Schema.Coerce(input); !takesMoreToDo(c) || !strings.Contains(arguments, moreToDo) {
		return input, false
	}
	members, err := codec.Decode[map[string]core.JSON](input)
	if err != nil {
		return input, false
	}
	more = strings.EqualFold(strings.Trim(string(members[moreToDo]), `"`), "true")
	delete(members, moreToDo)
	return codec.MustEncode(members), more
}
