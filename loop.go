package kaopu

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"
)

// A conversation is an agent's turn under way.
type conversation struct {
	x       *execution
	agent   *agent
	models  []Model
	history *history
	voice   voice
	// request holds the parts of the context that do not change within the turn.
	request Request
	// read counts the journal's records that transcript has taken in.
	read       int
	transcript transcript
}

// converse takes the turn, from wherever its journal left off.
func (x *execution) converse(ctx context.Context, ag *agent) (JSON, error) {
	caller := CallerOf(ctx)
	c := &conversation{x: x, agent: ag, models: x.app.modelsFor(ag, caller), voice: voice{x: x, claims: ag.claims}}
	model := c.models[0].Info()
	var err error
	if c.history, err = x.recall(ctx, model.Offline); err != nil {
		return nil, err
	}
	if question := x.start().Question; caller.Language == "" {
		if caller.Language = c.history.language; caller.Language == "" || hasLanguage(question) {
			caller.Language = LanguageOf(question)
		}
		ctx = WithCaller(ctx, caller)
	}
	limit := time.AfterFunc(ag.Limits.Time, func() { x.fail(phrases().TimeLimit.errorf(ctx, OverBudget, ag.Limits.Time)) })
	defer limit.Stop()

	c.request = Request{Instructions: ag.Instructions, Language: caller.Language, Now: caller.Now(),
		Question: x.start().Question, Tools: ag.specs(caller), Schema: x.origin().Schema}
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	x.compact(ctx, c.history, min(ag.Limits.HistoryTokens, model.window()/2), model.Offline)
	output, err := c.loop(ctx)
	if err != nil || output != nil {
		return output, err
	}
	return nil, c.conclude(ctx)
}

func (ag *agent) specs(caller Caller) []ToolSpec {
	specs := make([]ToolSpec, 0, len(ag.tools))
	for _, c := range ag.tools {
		if c.allows(caller) {
			specs = append(specs, ToolSpec{Name: c.name, Description: c.description, Schema: c.schema.text})
		}
	}
	return specs
}

// catchUp brings the transcript up to date with the journal.
func (c *conversation) catchUp() *transcript {
	j := &c.x.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	for ; c.read < len(j.records); c.read++ {
		c.transcript.take(&j.records[c.read])
	}
	j.sealed = len(j.records)
	return &c.transcript
}

func (c *conversation) prepare(ctx context.Context) (err error) {
	x := c.x
	if c.agent.Remembers {
		if c.request.Preferences, err = x.app.Preferences(ctx, c.agent.Name); err != nil {
			return err
		}
	}
	t := c.catchUp()
	c.voice.spoken = t.settled != ""
	if t.prepared || c.agent.Prepare == nil {
		return nil
	}
	if err := c.agent.Prepare(context.WithValue(ctx, scopeKey{}, &scope{x: x, key: "0", preparing: true, direct: true})); err != nil {
		return err
	}
	x.turn.change(memo{Opening: len(x.turn.view().Passages)})
	return x.journal.append(record{Event: Event{Type: eventPrepared}, Memo: x.turn.takeMemo()})
}

// loop alternates between the model and its tools until there is an answer. It
// returns a structured one.
func (c *conversation) loop(ctx context.Context) (JSON, error) {
	limits := c.agent.Limits
	for {
		t := c.catchUp()
		if n := len(t.rounds); n > 0 {
			// A structured answer is not journaled until it is valid, so a crash loses it.
			if len(t.rounds[n-1].Calls) == 0 && c.request.Schema == nil {
				return nil, nil
			}
			if err := c.runCalls(ctx, t); err != nil {
				return nil, err
			}
			t = c.catchUp()
		}
		changes := c.x.turn.view()
		if changes.Answer != nil && c.request.Schema == nil {
			return nil, c.voice.say(*changes.Answer)
		}
		if t.usage.Cost >= limits.Cost {
			return nil, phrases().CostLimit.errorf(ctx, OverBudget, limits.Cost)
		}
		g := &generation{models: c.models, request: c.request, history: c.history, x: c.x}
		req := &g.request
		req.Constraints, req.Notes, req.Passages = c.x.turn.Constraints(), changes.Notes, changes.Passages[:changes.Opening]
		req.Exchange = t.messages(c.x.turn.Offline())
		if changes.Answer != nil {
			req.Notes = append([]string{*changes.Answer}, req.Notes...)
		}
		if len(t.rounds)+1 >= limits.ModelCalls {
			req.Tools = nil
		}
		if req.Schema == nil {
			g.shown = &c.voice
		}
		text, reply, err := g.run(ctx)
		if err != nil {
			return nil, err
		}
		if req.Schema != nil && len(reply.Calls) == 0 {
			return c.structured(ctx, g, text)
		}
	}
}

// runCalls runs those calls of the last round that have no result. Tools run at
// once; whatever may make drafts runs in the model's order.
func (c *conversation) runCalls(ctx context.Context, t *transcript) error {
	limits, round, total := c.agent.Limits, len(t.rounds)-1, 0
	for _, r := range t.rounds {
		total += len(r.Calls)
	}
	if len(t.rounds) >= limits.ModelCalls {
		return phrases().ModelCallLimit.errorf(ctx, OverBudget, limits.ModelCalls)
	}
	if total > limits.ToolCalls {
		return phrases().ToolCallLimit.errorf(ctx, OverBudget, limits.ToolCalls)
	}
	var running sync.WaitGroup
	var inOrder []func()
	calls := t.rounds[round].Calls
	for i, call := range calls {
		key := callKey(round, i)
		if t.results[key].Call != nil {
			continue
		}
		tool := c.tool(call.Name)
		run := func() { // The result is read from the journal.
			_, _ = scopeOf(ctx).call(ctx, tool, Call{ID: key, Name: call.Name, Input: orEmpty(JSON(call.Arguments))})
		}
		if tool.kind == KindTool && len(calls) > 1 {
			running.Go(run)
		} else {
			inOrder = append(inOrder, run)
		}
	}
	for _, run := range inOrder {
		run()
	}
	running.Wait()
	return context.Cause(ctx)
}

// tool returns the agent's tool of that name, or one that says there is none.
func (c *conversation) tool(name string) *callable {
	for _, tool := range c.agent.tools {
		if tool.name == name {
			return tool
		}
	}
	var names []string
	for _, spec := range c.request.Tools {
		names = append(names, spec.Name)
	}
	return newCallable(nil, KindTool, name, "", func(context.Context, JSON) (JSON, error) {
		return nil, Errorf(NotFound, "there is no tool %q: the tools are %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	})
}

// structured validates an answer in JSON, and checks the claims in its strings.
func (c *conversation) structured(ctx context.Context, g *generation, text string) (JSON, error) {
	output, err := g.structured(ctx, text)
	if err != nil {
		return nil, err
	}
	if output, err = mapStrings(output, func(_, value string) string { return c.voice.checked(ctx, value) }); err != nil {
		return nil, err
	}
	s, err := parseSchema(c.request.Schema)
	if err != nil {
		return nil, err
	}
	if err := s.check(output); err != nil {
		return nil, Errorf(Unavailable, "the model's answer makes a claim that nothing backs, and does not fit the schema without it: %w", err)
	}
	return output, c.voice.say(string(output))
}

func (c *conversation) conclude(ctx context.Context) error {
	t := c.catchUp()
	answer := t.settled + t.partial
	if strings.Count("\n"+answer, "\n```")%2 == 1 { // What code adds must not fall inside the model's code block.
		if err := c.voice.say("```"); err != nil {
			return err
		}
	}
	if n := len(t.rounds); n > 0 && t.rounds[n-1].Truncated && c.voice.spoken {
		if err := c.voice.say(phrases().Truncated.For(ctx)); err != nil {
			return err
		}
	}
	if c.agent.Conclude != nil {
		text, err := c.agent.Conclude(ctx, answer)
		if err != nil {
			return err
		}
		if err := c.voice.say(text); err != nil {
			return err
		}
	}
	c.x.mu.Lock()
	defer c.x.mu.Unlock()
	if !c.voice.spoken && len(c.x.slots) == 0 && c.x.turn.view().Answer == nil {
		return phrases().NoAnswer.errorf(ctx, Unavailable)
	}
	return nil
}
