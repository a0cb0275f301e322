package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/registry"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// A Loop takes the turns of an App's agents.
type Loop struct {
	Models func() core.Models
	Agents *registry.List[*Agent]
	// Tools holds all of the App's, since a skill may use one that the agent lacks.
	Tools *tool.Set
	// Hooks returns the hooks around each model call, the outermost first.
	Hooks func() []core.ModelHook
}

// A turn is an agent's turn under way, or a child agent's part of it.
type turn struct {
	*Loop
	x *runs.Execution
	// state is what code has added to the turn.
	state *runs.Turn
	// agent is the one that speaks now, and first the one that held the thread when the turn began.
	agent, first *Agent
	// roles are the App's models as they were when the turn began.
	roles core.Models
	// models are the ones that answer this turn.
	models  []core.Model
	offline bool
	// limits are those of the agent that the turn began with.
	limits core.Limits
	// settings are those that came with the message.
	settings core.Settings
	// parent is the turn that has called this one, if an agent has.
	parent *turn
	// modelCalls counts the calls that this turn and its children have made or begun.
	modelCalls atomic.Int32
	history    *memory.History
	speaker    speaker
	// request holds the parts of the context that do not change within the turn.
	request    core.Request
	transcript journal.Transcript
}

// Take takes an agent's turn, from wherever its journal left off. It returns the answer
// if that is structured.
func (l *Loop) Take(ctx context.Context, x *runs.Execution, ag *Agent) (core.JSON, error) {
	ctx, t, err := l.newTurn(ctx, x, ag)
	if err != nil {
		return nil, err
	}
	limit := time.AfterFunc(ag.Limits.Time, func() { x.Fail(say.Error(ctx, core.OverBudget, "timeLimit", ag.Limits.Time)) })
	defer limit.Stop()
	if err := t.begin(ctx, ag); err != nil {
		return nil, err
	}
	t.history.Compact(ctx, min(ag.Limits.HistoryTokens, t.models[0].Info().Window()/2), t.summarizer())
	output, err := t.converse(ctx)
	if err != nil || output != nil {
		return output, err
	}
	return nil, t.conclude(ctx)
}

// newTurn returns a turn with its history and its question, and its context.
func (l *Loop) newTurn(ctx context.Context, x *runs.Execution, ag *Agent) (_ context.Context, _ *turn, err error) {
	caller, roles := core.CallerOf(ctx), l.Models()
	t := &turn{Loop: l, x: x, state: &x.Turn, roles: roles, limits: ag.Limits, offline: ag.Models(roles, caller)[0].Info().Offline}
	t.speaker.turn = t
	if t.history, err = memory.Recall(ctx, x.Conn, x.Run.RunID, t.offline); err != nil {
		return nil, nil, err
	}
	x.Turn.Continue(t.history.State, t.history.Passages, t.offline)
	t.request = core.Request{Language: caller.Language, Now: caller.Now(), Question: x.Start().Question, Schema: x.Origin().Schema}
	t.settings = x.Origin().Settings
	if t.request.Files, err = memory.WithData(ctx, x.Conn, x.Run.Thread, x.Start().Files); err != nil {
		return nil, nil, err
	}
	if caller.Language == "" {
		caller.Language = t.guessLanguage()
		ctx = core.WithCaller(ctx, caller)
		// English is only the fallback of our own phrases, and the user may be writing French.
		if t.request.Language = core.UsersLanguage; t.offline || caller.Language == core.Chinese {
			t.request.Language = caller.Language
		}
	}
	if t.request.Question == "" && x.Start().Input != nil && !t.offline {
		if t.request.Question, err = t.afterDecision(ctx); err != nil {
			return nil, nil, err
		}
	}
	t.speaker.spoken = t.sofar().Settled != ""
	t.modelCalls.Store(int32(t.spentWithin(t).Replies))
	return context.WithValue(ctx, turnKey{}, t), t, nil
}

// guessLanguage picks the language of code's own words, for a caller who has chosen none.
func (t *turn) guessLanguage() core.Language {
	if question := t.request.Question; t.history.Language == "" || memory.HasLanguage(t.x.Start()) {
		return core.LanguageOf(question)
	}
	return t.history.Language
}

func (t *turn) summarizer() *memory.Summarizer {
	if t.roles.Fast == nil || t.offline {
		return nil
	}
	return &memory.Summarizer{Window: t.roles.Fast.Info().Window(), Generate: func(ctx context.Context, req core.Request) (string, bool, error) {
		text, reply, err := t.byCode(ctx, t.x.Conn, core.FastModel, req).run(ctx)
		return text, err == nil && reply.Truncated, err
	}}
}

// sofar returns the transcript, brought up to date with the journal.
func (t *turn) sofar() *journal.Transcript {
	t.x.Log.Update(&t.transcript)
	return &t.transcript
}

// become has ag speak from now on. It runs ag's Prepare, unless that has returned in this scope before.
func (t *turn) become(ctx context.Context, ag *Agent, scope string) (err error) {
	x, caller := t.x, core.CallerOf(ctx)
	if t.agent != nil && t.agent != ag && slices.Contains(t.agent.claims, Saved) { // A handoff leaves the thread's drafts as they are.
		if ag, err = ag.With(nil, []*core.Claim{Saved}); err != nil {
			return err
		}
	}
	t.agent, t.models = ag, ag.Models(t.roles, caller)
	t.request.Instructions, t.request.Preferences = ag.Instructions, nil
	ag.Settings.Tune(&t.request, t.settings)
	if ag.Remembers {
		if t.request.Preferences, err = x.Conn.Preferences(ctx, ag.Name); err != nil {
			return err
		}
	}
	ag.Offer(&t.request, caller)
	if ag.Prepare == nil || slices.Contains(t.sofar().Prepared, scope) {
		return nil
	}
	if err := ag.Prepare(x.Preparing(ctx, scope)); err != nil {
		return err
	}
	t.state.Open()
	return x.Log.Append(journal.Record{Event: core.Event{Type: journal.Prepared}, Scope: scope, Changes: x.Turn.TakeChanges()})
}

// converse alternates between the model and its tools until there is an answer or a
// draft. It returns a structured answer.
func (t *turn) converse(ctx context.Context) (core.JSON, error) {
	structured := t.request.Schema != nil
	for {
		sofar := t.sofar()
		if n := len(sofar.Rounds); n > 0 {
			// A structured answer is not journaled until it is valid, so a crash loses it.
			if len(sofar.Rounds[n-1].Calls) == 0 && !structured {
				return nil, nil
			}
			if err := t.runCalls(ctx, sofar); err != nil {
				return nil, err
			}
			sofar = t.sofar()
		}
		if answer := t.answerByCode(); answer != nil && !structured {
			return nil, t.speaker.say(*answer)
		}
		// Once there is a draft, code speaks. The model goes on only to mend a call that failed.
		drafted := t.draftEndsTurn()
		if drafted && t.roundIsSettled(len(sofar.Rounds)-1) {
			return nil, nil
		}
		lastCall, err := t.takeModelCall(ctx)
		if drafted && (lastCall || err != nil) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if !drafted {
			if err := t.followHandoff(ctx); err != nil {
				return nil, err
			}
			if t.answerByCode() != nil && !structured {
				continue
			}
		}
		g := t.nextRound(!structured && !drafted, lastCall)
		text, reply, err := g.run(ctx)
		switch {
		case err != nil && drafted && ctx.Err() == nil: // The draft stands without the model.
			fault.Log(ctx, "the model failed after a draft", core.AsError(err))
			return nil, nil
		case err != nil:
			return nil, err
		case structured && len(reply.Calls) == 0:
			return t.structured(ctx, g, text)
		}
	}
}

// answerByCode returns the answer that code has given, if it has.
func (t *turn) answerByCode() *string { return t.state.Changes().Answer }

// nextRound returns the turn's next model call. The last one is offered no tools.
func (t *turn) nextRound(shown, last bool) *generation {
	g := &generation{models: t.models, hooks: t.Hooks(), request: t.request, conn: t.x.Conn, x: t.x, turn: t, shown: shown}
	req, changes := &g.request, t.state.Changes()
	req.Constraints = runs.StateOf[[]core.Constraint](t.state, runs.ConstraintsState)
	req.Status, req.Notes, req.Passages, req.Exchange = changes.Status, changes.Notes, changes.Passages[:changes.Opening], t.transcript.Messages(t.offline)
	if changes.Answer != nil {
		req.Notes = append([]string{*changes.Answer}, req.Notes...)
	}
	if last {
		req.Tools = nil
	}
	return g
}

// runCalls runs those calls of the last round that have no result. Tools run at
// once; whatever may make drafts runs in the model's order.
func (t *turn) runCalls(ctx context.Context, sofar *journal.Transcript) error {
	round := len(sofar.Rounds) - 1
	// A round that a crash cut off was allowed when it began.
	if !sofar.Began(round) {
		if err := t.mayCall(ctx); err != nil {
			return err
		}
	}
	var running sync.WaitGroup
	var inOrder []func()
	calls := sofar.Rounds[round].Calls
	for i, call := range calls {
		key := sofar.CallKey(round, i)
		if sofar.Result(key) != nil {
			continue
		}
		c := t.agent.tool(call.Name)
		input, _ := inputOf(c, call.Arguments)
		if call.Name == helpTool && t.agent.folds() {
			c = t.help()
		} else if c == nil {
			c = t.unknownTool(call.Name)
		}
		run := func() { // The result is read from the journal.
			_, _ = runs.ScopeOf(ctx).Call(ctx, c, core.Call{ID: key, Name: call.Name, Input: input})
		}
		if c.Kind == core.KindTool && len(calls) > 1 {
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

// unknownTool returns a tool that tells the model that there is none of that name.
func (t *turn) unknownTool(name string) *tool.Callable {
	var names []string
	for _, spec := range t.request.Tools {
		names = append(names, spec.Name)
	}
	return tool.New(nil, core.KindTool, name, "", func(context.Context, core.JSON) (core.JSON, error) {
		return nil, core.Errorf(core.NotFound, "there is no tool %q: the tools are %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	})
}

// structured validates an answer in JSON, and checks the claims in its strings.
func (t *turn) structured(ctx context.Context, g *generation, text string) (core.JSON, error) {
	output, err := g.structured(ctx, text)
	if err != nil {
		return nil, err
	}
	if output, err = codec.MapStrings(output, func(_, value string) string { return t.speaker.checked(ctx, value) }); err != nil {
		return nil, err
	}
	s, err := schema.Parse(t.request.Schema)
	if err != nil {
		return nil, err
	}
	if err := s.Check(output); err != nil {
		return nil, core.Errorf(core.Unavailable, "the model's answer makes a claim that nothing backs, and does not fit the schema without it: %w", err)
	}
	return output, t.speaker.say(string(output))
}

// conclude ends the answer with what code has to say.
func (t *turn) conclude(ctx context.Context) (err error) {
	sofar := t.sofar()
	answer := sofar.Settled + sofar.Partial
	var closing []string
	if (strings.Count(answer, "\n```")%2 == 1) != strings.HasPrefix(answer, "```") { // What code adds must not fall inside the model's code block.
		closing = append(closing, "```")
	}
	if n := len(sofar.Rounds); n > 0 && sofar.Rounds[n-1].Truncated && t.speaker.spoken {
		closing = append(closing, say.Text(ctx, "truncated"))
	}
	var facts string
	if t.agent.Conclude != nil {
		if facts, err = t.agent.Conclude(ctx, answer); err != nil {
			return err
		}
	}
	fromChildren := t.state.Changes().Facts
	standing, err := t.aboutDrafts(ctx, facts)
	if err != nil {
		return err
	}
	if err := t.speaker.say(slices.Concat(closing, fromChildren, []string{facts}, standing)...); err != nil {
		return err
	}
	if !t.speaker.spoken && len(t.x.DraftsWithin("")) == 0 && t.state.Changes().Answer == nil {
		return say.Error(ctx, core.Unavailable, "noAnswer")
	}
	leftBehind, err := drafts.AboutRemains(ctx, t.x)
	if err != nil {
		return err
	}
	return t.speaker.say(leftBehind...)
}
