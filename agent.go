package kaopu

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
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
	// Tools are the tools, actions and skills that the model may call.
	// Registering the agent registers them.
	Tools []Callable
	// Claims are checked as well as those that Tools declare and [Saved]. List
	// here the claims of actions that the agent reaches only through a skill,
	// or that are not configured.
	Claims []*Claim
	// Remembers puts the caller's preferences in the context, and offers the
	// tools that list, remember, edit and forget them.
	Remembers bool
	// GoesOn gives the agent another turn once the drafts of a turn have been decided, so that it
	// can act on the outcome. That turn has no question. A draft that expires starts none.
	GoesOn bool
	// Cites checks the model's citations even before the thread has retrieved a passage.
	// Set it for an agent that retrieves. Any other agent's brackets are left alone.
	Cites bool
	// Model picks a model role for the caller. Nil means the default model.
	Model func(Caller) core.ModelRole
	// Offline answers when the App has no model.
	Offline Model
	Limits  Limits

	// Prepare runs before the model, on the user's own words. Through [TurnOf]
	// it can set constraints and state, add notes and passages, or answer
	// outright. It can call tools, and carry out a direct command with
	// [Action.Submit]. After a crash it runs again from the same state.
	Prepare func(ctx context.Context) error
	// Conclude runs after the model's last word, and is given the answer so far. What it
	// returns is appended, as code's own words, before the sentence about any draft.
	Conclude func(ctx context.Context, answer string) (string, error)
}

// Limits bound one turn: its model calls, tool calls, time, cost and history.
// See [core.Limits] for the fields and their defaults.
type Limits = core.Limits

func (def *Agent) register(_ context.Context, a *App) error {
	e := a.engine
	if e.Models.Default == nil && def.Offline == nil {
		return fmt.Errorf("agent %s has no model: set Config.Models.Default, or its Offline", def.Name)
	}
	limits := def.Limits
	limits = Limits{ModelCalls: cmp.Or(limits.ModelCalls, 8), ToolCalls: cmp.Or(limits.ToolCalls, 24), Time: cmp.Or(limits.Time, 5*time.Minute),
		Cost: cmp.Or(limits.Cost, e.Budget.Model), HistoryTokens: cmp.Or(limits.HistoryTokens, 8000)}
	tools := def.Tools
	if def.Remembers {
		tools = slices.Concat(tools, a.preferenceTools)
	}
	agent, err := a.withTools(&loop.Agent{Name: def.Name, Description: def.Description, Instructions: def.Instructions, Title: def.Title,
		Starters: def.Starters, Remembers: def.Remembers, Cites: def.Cites, GoesOn: def.GoesOn, Limits: limits, ModelRole: def.Model, Offline: def.Offline,
		Prepare: def.Prepare, Conclude: def.Conclude}, tools, def.Claims)
	if err != nil {
		return err
	}
	return e.Agents.Add(def.Name, agent)
}

// withTools registers tools, and returns a copy of agent that has them.
func (a *App) withTools(agent *loop.Agent, tools []Callable, claims []*Claim) (_ *loop.Agent, err error) {
	registered := make([]*tool.Callable, len(tools))
	for i, t := range tools {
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

// An Ask is one message to an agent.
type Ask struct {
	Agent string
	// Text is at most 64 KiB.
	Text string
	// Thread continues one of the caller's threads. Empty starts a new one.
	Thread string
	// Schema asks for an answer in JSON that fits it; see [SchemaFor]. Tools
	// still run. The answer is validated, and one repair is tried.
	Schema JSON
}

// Ask takes one turn with an agent: it is [App.Start], then [Run.Wait].
func (a *App) Ask(ctx context.Context, ask Ask) (Result, error) {
	run, err := a.Start(ctx, ask)
	if err != nil {
		return Result{}, err
	}
	return run.Wait(ctx)
}

// Start returns once the message is durable. The turn then goes on, after the
// thread's earlier ones, whether or not ctx ends: only [Run.Stop] stops it.
func (a *App) Start(ctx context.Context, ask Ask) (*Run, error) {
	if _, err := a.engine.Agents.Find(ask.Agent); err != nil {
		return nil, err
	}
	switch {
	case len(ask.Text) > core.MaxText:
		return nil, say.Error(ctx, Invalid, "longMessage", len(ask.Text), core.MaxText)
	case strings.TrimSpace(ask.Text) == "":
		return nil, say.Error(ctx, Invalid, "emptyMessage")
	case !utf8.ValidString(ask.Text):
		return nil, Errorf(Invalid, "the message is not UTF-8: set your terminal or program to UTF-8")
	}
	if ask.Schema != nil {
		if _, err := schema.Parse(ask.Schema); err != nil {
			return nil, err
		}
	}
	if ask.Thread != "" {
		thread, err := a.Thread(ctx, ask.Thread)
		if err != nil {
			return nil, err
		}
		if thread.Agent != ask.Agent {
			return nil, say.Error(ctx, Invalid, "otherAgent", ask.Thread, ask.Agent)
		}
	}
	start := core.Start{Kind: core.KindAgent, Name: ask.Agent, Thread: ask.Thread, Question: ask.Text}
	return runOf(a.engine.Runs.Start(ctx, start, journal.Origin{Schema: ask.Schema}))
}
