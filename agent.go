package kaopu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// An Agent converses and chooses. Business rules belong in its tools.
//
// A round of calls that makes a draft ends the model's turn, unless the model says with the
// call that the message asks for more. Code then says that the draft awaits confirmation.
type Agent struct {
	Name        string
	Title       Text
	Description string
	// Starters are example requests, shown in an empty conversation.
	Starters []Text
	// Instructions open every prompt. Keep them constant, for provider caches.
	Instructions string
	// Tools are the tools, actions, skills and other agents that the model may call.
	// Registering the agent registers them.
	Tools []Callable
	// Frequent optionally names the tools that most turns need, to keep a prompt small. Only they are
	// sent with their schemas. Each of the rest gets one line in a tool named "other", which calls it.
	// So do the fields of a Frequent tool that are tagged `model:"rare"`.
	Frequent []string
	// Rare names those of the rest that get no line, only their name. A model asks for their fields, and for
	// the descriptions of rare fields, which takes it one more call.
	Rare []string
	// Examples open every conversation, as calls that the model seems to have made. A small model
	// follows them far better than it follows Instructions.
	Examples []Example
	// Claims are checked as well as those that Tools declare and [Saved]. List
	// here the claims of actions that the agent reaches only through a skill,
	// or that are not configured.
	Claims []*Claim
	// Remembers puts the caller's preferences in the context, and offers the
	// tools that list, remember, edit and forget them.
	Remembers bool
	// GoesOn gives the agent another turn once the drafts of a turn have been decided or have expired, so that
	// it can act on the outcome. That turn has no question, but has [Turn.Decided]. It also covers the
	// drafts of the agents that it calls or hands the thread to, and whoever holds the thread takes the turn.
	GoesOn bool
	// Cites checks the model's citations even before the thread has retrieved a passage.
	// Set it for an agent that retrieves. Any other agent's brackets are left alone.
	Cites bool
	// Model picks a model role for the caller. Nil means the default model.
	Model func(Caller) core.ModelRole
	// Offline answers when the App has no model.
	Offline  Model
	Limits   Limits
	Settings Settings

	// Prepare runs before the model, on the user's own words. Through [TurnOf]
	// it can set constraints and state, add notes and passages, or answer
	// outright. It can call tools, and carry out a direct command with
	// [Action.Submit]. After a crash it runs again from the same state.
	Prepare func(ctx context.Context) error
	// Conclude runs after the model's last word, and is given the answer so far. What it
	// returns is appended, as code's own words, before the sentence about any draft.
	Conclude func(ctx context.Context, answer string) (string, error)
}

// An Example is a Message, with the Tool and the Input that answer it. See [core.Example].
type Example = core.Example

// Limits bound one turn: its model calls, tool calls, time, cost and history.
// See [core.Limits] for the fields and their defaults.
type Limits = core.Limits

// Settings tune a model: its Temperature, TopP, MaxTokens and Stop. See [core.Settings].
type Settings = core.Settings

// AsTool returns a tool, named after the agent, with which another agent gives it a task. The
// child works within its parent's turn: it shares the parent's drafts, citations, constraints,
// usage and limits, and stops with it. It is sent the task and the message's files, but no history.
// Users can ask the child themselves only if it is registered too.
func (def *Agent) AsTool() Callable { return agentTool{def: def} }

// Handoff returns a tool, named "handTo_" and the agent's name, with which another agent
// hands it the thread. It then answers this message and the later ones, with the whole
// history, until it hands the thread on. The limits stay those of the thread's first agent.
func (def *Agent) Handoff() Callable { return agentTool{def: def, handoff: true} }

// An agentTool lets one agent reach another.
type agentTool struct {
	def     *Agent
	handoff bool
	// app is set on registration.
	app *App
}

func (t agentTool) register(_ context.Context, a *App) error {
	t.app = a
	return a.add(t.callable())
}

func (t agentTool) callable() (c *tool.Callable) {
	err := t.def.add(t.app)
	if t.handoff {
		c = loop.Handoff(t, t.def.Name, t.def.Description)
	} else {
		c = t.app.engine.Loop.AsTool(t, t.def.Name, t.def.Description)
	}
	c.Problem = err
	return c
}

func (def *Agent) register(_ context.Context, a *App) error {
	if err := def.add(a); err != nil {
		return err
	}
	agent, err := a.engine.Agents.Find(def.Name)
	if err == nil {
		public := *agent
		public.Public = true
		a.engine.Agents.Replace(def.Name, &public)
	}
	return err
}

// add makes the agent known to other agents, unless it is already.
func (def *Agent) add(a *App) error {
	e := a.engine
	if known, err := e.Agents.Find(def.Name); err == nil && known.Source == def {
		return known.Problem
	}
	if e.Models().Default == nil && def.Offline == nil {
		return fmt.Errorf("agent %s has no model: set Config.Models.Default, or its Offline", def.Name)
	}
	if err := def.Settings.Check(); err != nil {
		return fmt.Errorf("agent %s: %w", def.Name, err)
	}
	limits := def.Limits
	limits = Limits{ModelCalls: cmp.Or(limits.ModelCalls, 8), ToolCalls: cmp.Or(limits.ToolCalls, 24), Time: cmp.Or(limits.Time, 5*time.Minute),
		Cost: cmp.Or(limits.Cost, e.Budget.Model), HistoryTokens: cmp.Or(limits.HistoryTokens, 8000)}
	tools := def.Tools
	if def.Remembers {
		tools = slices.Concat(tools, a.preferenceTools)
	}
	bare := loop.Agent{Source: def, Name: def.Name, Description: def.Description, Instructions: def.Instructions, Title: def.Title,
		Starters: def.Starters, Frequent: def.Frequent, Rare: def.Rare, Examples: def.Examples,
		Remembers: def.Remembers, Cites: def.Cites, GoesOn: def.GoesOn, Limits: limits, Settings: def.Settings, ModelRole: def.Model, Offline: def.Offline,
		Prepare: def.Prepare, Conclude: def.Conclude}
	// Its name goes in before its tools, since they may lead back to it.
	if err := e.Agents.Add(def.Name, new(bare)); err != nil {
		return err
	}
	agent, err := a.withTools(&bare, tools, def.Claims)
	if err != nil {
		agent, bare.Problem = &bare, err
	}
	e.Agents.Replace(def.Name, agent)
	return err
}

// withTools registers tools, and returns a copy of agent that has them.
func (a *App) withTools(agent *loop.Agent, tools []Callable, claims []*Claim) (_ *loop.Agent, err error) {
	registered := make([]*tool.Callable, len(tools))
	for i, t := range tools {
		if other, ok := t.(agentTool); ok {
			other.app = a
			t = other
		}
		if registered[i], err = a.engine.Tools.Register(t.callable()); err != nil {
			return nil, err
		}
	}
	return agent.With(registered, claims)
}

// AgentTools gives more tools to an agent that is registered, from its next turn on.
type AgentTools struct {
	Agent string
	Tools []Callable
}

func (t *AgentTools) register(_ context.Context, a *App) error {
	agent, err := a.engine.Agents.Find(t.Agent)
	if err == nil {
		agent, err = a.withTools(agent, t.Tools, nil)
	}
	if err == nil {
		a.engine.Agents.Replace(t.Agent, agent)
	}
	return err
}
