package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/tool"
)

// This file lets several agents share a turn. All of them write to the one run's journal,
// which is why drafts, citations, usage, Stop and recovery need nothing of their own here.

type turnKey struct{}

// turnOf returns the innermost turn of the run that ctx is in, or nil.
func turnOf(ctx context.Context) *turn {
	if t, _ := ctx.Value(turnKey{}).(*turn); t != nil && t.x == runs.TurnOf(ctx).Execution() {
		return t
	}
	return nil
}

// AgentOf returns the name of the agent that is at work in ctx, or "".
func AgentOf(ctx context.Context) string {
	if t := turnOf(ctx); t != nil {
		return t.agent.Name
	}
	return ""
}

// GoesOn reports whether the outcome of a draft that is made in ctx starts another turn: whether
// the agent at work, one that called it, or the thread's own agent asks for that.
func GoesOn(ctx context.Context) bool {
	t := turnOf(ctx)
	if t == nil || t.x.Start().Kind != core.KindAgent {
		return false
	}
	for p := t; p != nil; p = p.parent {
		if p.agent.GoesOn {
			return true
		}
	}
	own, err := t.Agents.Find(t.x.Start().Name)
	return err == nil && own.GoesOn
}

// Public returns an agent that users can ask.
func (l *Loop) Public(name string) (*Agent, error) {
	if ag, err := l.Agents.Find(name); err == nil && ag.Public {
		return ag, nil
	}
	var names []string
	for _, ag := range l.Agents.All() {
		if ag.Public {
			names = append(names, ag.Name)
		}
	}
	return nil, core.Errorf(core.NotFound, "there is no agent %q: choose from %s", name, strings.Join(names, ", "))
}

func (t *turn) isChild() bool { return t.transcript.Within != "" }

// Handoff returns the tool that hands the thread to an agent.
func Handoff(source any, agent, description string) *tool.Callable {
	description = strings.TrimSpace("Hands this conversation to the agent " + agent + ", which answers from now on. " + description)
	c := tool.New(source, core.KindTool, "handTo_"+agent, description, func(ctx context.Context, _ struct{}) (string, error) {
		t := turnOf(ctx)
		if t == nil || t.isChild() {
			return "", core.Errorf(core.Invalid, "only the agent that is talking with the user can hand the conversation on")
		}
		t.state.SetState(runs.HolderState, codec.MustEncode(agent))
		return "The agent " + agent + " now has the conversation, and answers the user's last message.", nil
	})
	c.Relays = true
	return c
}

// holder returns the agent of that name. If there is none, the thread is with the run's own agent.
func (t *turn) holder(name string, own *Agent) *Agent {
	if name != "" {
		if ag, err := t.Agents.Find(name); err == nil {
			return ag
		}
	}
	return own
}

// begin gives the turn to the agent that holds the thread. After a crash that is the agent of
// the last round, whose calls may be unfinished.
func (t *turn) begin(ctx context.Context, own *Agent) error {
	var name string
	if kept := t.history.State[runs.HolderState]; kept != nil {
		name, _ = codec.Decode[string](kept) // It is the runtime's own.
	}
	t.agent, t.first = own, t.holder(name, own)
	ag := t.first
	if n := len(t.transcript.Rounds); n > 0 {
		ag = t.holder(t.transcript.Rounds[n-1].Agent, own)
	}
	return t.become(ctx, ag, t.scopeOf(ag))
}

// followHandoff gives the turn to the agent that the thread has just been handed to, if any.
func (t *turn) followHandoff(ctx context.Context) error {
	if t.isChild() {
		return nil
	}
	if ag := t.holder(runs.StateOf[string](t.state, runs.HolderState), t.agent); ag.Name != t.agent.Name {
		return t.become(ctx, ag, t.scopeOf(ag))
	}
	return nil
}

// scopeOf names the scope of ag's Prepare, which runs once in a turn.
func (t *turn) scopeOf(ag *Agent) string {
	if ag.Name == t.first.Name {
		return ""
	}
	return "0." + ag.Name
}

// A task is the input of an agent that is called as a tool.
type task struct {
	Task string `json:"task" jsonschema:"The whole request, with every fact that it needs. The agent sees nothing of this conversation."`
}

// A report is what a child agent gives back.
type report struct {
	Answer string `json:"answer,omitempty"`
	// Output is a structured answer.
	Output core.JSON    `json:"output,omitzero"`
	Drafts []core.Draft `json:"drafts,omitempty"`
	Usage  core.Usage   `json:"usage,omitzero"`
}

// brief words a report for the parent's model.
func (r report) brief(ctx context.Context) string {
	parts := []string{r.Answer}
	for _, d := range r.Drafts {
		parts = append(parts, drafts.Brief(ctx, d))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// AsTool returns the tool that gives an agent a task. It counts as a skill if the agent may draft.
func (l *Loop) AsTool(source any, agent, description string) *tool.Callable {
	c := l.childTool(source, agent, description, core.Request{}, core.Settings{})
	if ag, err := l.Agents.Find(agent); err == nil {
		if c.Claims = ag.claims; ag.onlyReads() {
			c.Kind = core.KindTool
		}
	}
	c.Relays = true
	c.Brief = tool.BriefOnJSON(func(ctx context.Context, r report) string { return r.brief(ctx) })
	return c
}

func (l *Loop) childTool(source any, agent, description string, req core.Request, settings core.Settings) *tool.Callable {
	return tool.New(source, core.KindSkill, agent, description, func(ctx context.Context, in task) (report, error) {
		if strings.TrimSpace(in.Task) == "" {
			return report{}, say.Error(ctx, core.Invalid, "emptyMessage")
		}
		req := req
		req.Question = in.Task
		return l.child(ctx, agent, req, settings)
	})
}

// Ask has an agent answer req within the run of ctx, as a call that code makes.
func (l *Loop) Ask(ctx context.Context, agent string, req core.Request, settings core.Settings) (core.Result, error) {
	s := runs.ScopeOf(ctx)
	result := core.Result{Run: s.X.Start().Run, Thread: s.X.Run.Thread, Kind: core.KindAgent, Name: agent, Question: req.Question, Status: core.StatusFailed}
	call := core.Call{ID: s.InThisTry(s.NextKey(ctx, agent)), ByCode: true, Name: agent, Input: codec.MustEncode(task{req.Question})}
	output, err := s.Call(ctx, l.childTool(nil, agent, "", req, settings), call)
	if err != nil {
		return result, err
	}
	r, err := codec.Decode[report](output)
	result.Status, result.Text, result.Output, result.Usage = core.StatusFinished, r.Answer, r.Output, r.Usage
	for _, d := range r.Drafts {
		if d.Receipt != nil && s.X.MadeAtOnce(d.ID) {
			result.Receipts = append(result.Receipts, *d.Receipt)
		} else {
			result.Drafts = append(result.Drafts, d)
		}
	}
	return result, err
}

// TaskIn returns what a child agent was asked by the call with that key.
func TaskIn(records []journal.Record, key string) string {
	for _, r := range records {
		if r.Type == core.EventToolCall && r.Call.ID == key {
			in, _ := codec.Decode[task](r.Call.Input) // It was checked before the child began.
			return in.Task
		}
	}
	return ""
}

// child takes a child agent's part of a run, from wherever the journal left off.
func (l *Loop) child(ctx context.Context, name string, req core.Request, settings core.Settings) (r report, err error) {
	s, caller := runs.ScopeOf(ctx), core.CallerOf(ctx)
	ag, err := l.Agents.Find(name)
	if err != nil {
		return r, err
	}
	if err := drafts.Withdraw(ctx, s.X, s.DraftsOfEarlierTries()...); err != nil {
		return r, err
	}
	t := &turn{Loop: l, x: s.X, agent: ag, parent: turnOf(ctx), limits: ag.Limits, history: &memory.History{}, request: req, settings: settings, roles: l.Models()}
	t.offline = ag.Models(t.roles, caller)[0].Info().Offline
	t.speaker.turn, t.transcript.Within = t, cmp.Or(s.Key, name)
	t.request.Now, t.request.Language = caller.Now(), cmp.Or(caller.Language, core.UsersLanguage)
	if t.parent == nil {
		ctx = s.X.Asking(ctx, t.transcript.Within, req.Question, t.offline)
	} else {
		t.request.Language = t.parent.request.Language
		if files := t.parent.request.Files; req.Files == nil && memory.CanRead(ctx, ag.Models(t.roles, caller)[0].Info(), files) == nil {
			t.request.Files = files
		}
	}
	t.state = runs.TurnOf(ctx)
	t.transcript.Only = t.state.Key()
	ctx = context.WithValue(ctx, turnKey{}, t)
	timed, cancel := context.WithTimeoutCause(ctx, ag.Limits.Time, say.Error(ctx, core.OverBudget, "timeLimit", ag.Limits.Time))
	defer cancel()
	t.sofar()
	t.modelCalls.Store(int32(t.spentWithin(t).Replies))
	if err = t.become(timed, ag, t.transcript.Within+"/0"); err == nil {
		r.Output, err = t.converse(timed)
	}
	if err != nil {
		// A draft stands although the rest has failed, and so code must be the one to speak.
		if ctx.Err() != nil || len(t.x.DraftsWithin(t.transcript.Within)) == 0 {
			return r, err
		}
		t.state.Change(journal.Changes{Facts: []string{say.Text(ctx, "notDrafted", core.AsError(err).For(ctx).Message)}})
	}
	err = t.report(ctx, &r)
	return r, err
}

// report fills in what a child has to say. What its code says about a draft also goes to the
// user, since that draft will end the parent's turn too.
func (t *turn) report(ctx context.Context, r *report) (err error) {
	sofar := t.sofar()
	r.Usage = t.spentWithin(t).Usage
	for _, id := range t.x.DraftsWithin(sofar.Within) {
		row, err := t.x.Conn.Draft(ctx, id)
		if err != nil {
			return err
		}
		r.Drafts = append(r.Drafts, row.Public())
	}
	if answer := t.state.Changes().Answer; answer != nil || r.Output != nil {
		if r.Answer = string(r.Output); r.Output == nil {
			r.Answer = *answer
		}
		return nil
	}
	var said []string
	for _, round := range sofar.Rounds {
		said = append(said, round.Text)
	}
	facts, err := t.notDrafted(ctx, false)
	if err != nil {
		return err
	}
	if t.agent.Conclude != nil {
		worded, err := t.agent.Conclude(ctx, paragraphs(said))
		if err != nil {
			return err
		}
		if worded != "" {
			facts = []string{worded}
		}
	}
	if r.Answer = paragraphs(append(said, facts...)); len(r.Drafts) > 0 {
		t.state.Change(journal.Changes{Facts: facts})
	} else if r.Answer == "" {
		return say.Error(ctx, core.Unavailable, "noAnswer")
	}
	return nil
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}
