package loop

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/memory"
	"github.com/kaopu-go/kaopu/internal/runs"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/schema"
	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	// modelAttempts is how often one model is tried before the next.
	modelAttempts = 3
	// maxRetryAfter is the longest wait that a provider can ask for. It outlasts a quota by the
	// minute. A model that has a fallback gets half of it.
	maxRetryAfter = time.Minute
	// maxAnswer is the longest text of one model call, in bytes.
	maxAnswer = 1 << 20
)

// refusesContent holds the HTTP statuses with which endpoints refuse a file that their model cannot read.
var refusesContent = []int{400, 404, 413, 415, 422, 500}

// A generation is one answer from the first of some models that gives one.
type generation struct {
	models []core.Model
	hooks  []core.ModelHook
	// request may hold sealed text, which conn opens for a model that is not offline.
	request core.Request
	conn    store.Conn
	// x is the run that journals the attempts, if there is one.
	x *runs.Execution
	// turn is nil for a call that code makes.
	turn *turn
	// shown gives the text to the turn's speaker as it comes. Otherwise the text is returned.
	shown bool
	// repairing marks the second try at a structured answer, which is not a round of the turn.
	repairing bool
	usage     core.Usage
}

// Generate is one model call made by code, with the same retries and fallback as a turn's.
func (l *Loop) Generate(ctx context.Context, conn store.Conn, role core.ModelRole, req core.Request) (string, core.Usage, error) {
	g := l.byCode(ctx, conn, role, req)
	if g.models == nil {
		return "", g.usage, core.Errorf(core.Unavailable, "this needs a model, and none is set")
	}
	text, _, err := g.run(ctx)
	if err == nil && req.Schema != nil {
		var output core.JSON
		output, err = g.structured(ctx, text)
		text = string(output)
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = say.Error(ctx, core.Unavailable, "noAnswer")
	}
	return text, g.usage, err
}

// byCode returns the generation of a call that is not a round of a turn.
func (l *Loop) byCode(ctx context.Context, conn store.Conn, role core.ModelRole, req core.Request) *generation {
	return &generation{models: withFallback(l.Models(), role), hooks: l.Hooks(), request: req, conn: conn, x: runs.TurnOf(ctx).Execution()}
}

func (g *generation) run(ctx context.Context) (text string, reply *core.Reply, err error) {
	var firstErr error
	for i, model := range g.models {
		patience := maxRetryAfter
		if i < len(g.models)-1 {
			patience /= 2
		}
		if text, reply, err = g.retry(ctx, model, patience); err == nil || ctx.Err() != nil {
			return text, reply, cmp.Or(context.Cause(ctx), err)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if core.CodeOf(firstErr) != core.Internal {
		return "", nil, firstErr
	}
	// A provider's words may name the operator's account, so users get only ours.
	message := say.Text(ctx, "modelFailed")
	if i := slices.IndexFunc(g.request.Files, func(f core.File) bool { return f.Type != core.TextType }); i >= 0 {
		if failure, ok := errors.AsType[*core.ModelError](firstErr); ok && slices.Contains(refusesContent, failure.Status) {
			message = say.Text(ctx, "file.refused", g.request.Files[i].Name)
		}
	}
	return "", nil, core.Error{Code: core.Unavailable, Message: message, Detail: firstErr.Error()}.Wrapping(firstErr)
}

// retry tries one model for as long as its errors say that another attempt may succeed.
func (g *generation) retry(ctx context.Context, model core.Model, patience time.Duration) (string, *core.Reply, error) {
	info := model.Info()
	room := roomIn(info)
	for attempt := 1; ; attempt++ {
		req, call, err := g.fitted(ctx, &info, room)
		if err != nil {
			return "", nil, err
		}
		text, err := g.attempt(ctx, withHooks(model, g.hooks), req, &call.Reply)
		if ctx.Err() != nil {
			return "", nil, context.Cause(ctx)
		}
		if err := g.record(ctx, call, req, info, err); err != nil {
			return "", nil, err
		}
		if err == nil {
			return text, &call.Reply, nil
		}
		failure, _ := errors.AsType[*core.ModelError](err)
		switch {
		case failure == nil || attempt == modelAttempts || failure.RetryAfter > patience:
			return "", nil, err
		case failure.Overflow:
			n := call.Tokens
			room = min(room, n.Role+n.Tools+n.History+n.Passages+n.Results+n.Question) / 2
		case failure.Retry:
			backoff := 200 * time.Millisecond << (attempt - 1)
			if err := runs.Sleep(ctx, max(failure.RetryAfter, backoff+rand.N(backoff/2))); err != nil {
				return "", nil, err
			}
		default:
			return "", nil, err
		}
	}
}

// fitted returns the request as a model is sent it, within room tokens, and the start of its record.
func (g *generation) fitted(ctx context.Context, info *core.ModelInfo, room int) (*core.Request, *core.ModelCall, error) {
	whole := g.request
	if err := memory.CanRead(ctx, *info, whole.Files); err != nil {
		return nil, nil, err
	}
	if !info.Offline {
		if err := memory.OpenRequest(g.conn.Opener(ctx), &whole); err != nil {
			return nil, nil, err
		}
	}
	var history *memory.History
	if g.turn != nil {
		history = g.turn.history
	}
	req, err := fit(ctx, whole, history, *info, room)
	if err == nil && history != nil {
		err = history.Attach(ctx, req, *info)
	}
	if err != nil {
		return nil, nil, err
	}
	return req, &core.ModelCall{Name: info.Name, Began: journal.Now(), ByCode: g.turn == nil || g.repairing, Tokens: req.Tokens()}, nil
}

func (g *generation) attempt(ctx context.Context, model core.Model, req *core.Request, reply *core.Reply) (_ string, err error) {
	defer fault.Contain(ctx, "the model", &err)
	var text strings.Builder
	size, ended := 0, false
	if g.shown {
		g.turn.speaker.begin(ctx)
	}
	for chunk, err := range model.Stream(ctx, req) {
		if size += len(chunk.Text); err == nil && size > maxAnswer {
			err = errors.New("its answer passed the limit of 1 MiB")
		}
		if err == nil && g.shown {
			err = g.turn.speaker.write(chunk.Text)
		} else {
			text.WriteString(chunk.Text)
		}
		if err != nil {
			return "", err
		}
		if chunk.Reply != nil {
			*reply, ended = *chunk.Reply, true
		}
	}
	if !ended {
		return "", &core.ModelError{Message: "its stream ended early", Retry: true}
	}
	if reply.Truncated {
		reply.Calls = nil
	}
	reply.Calls = withUniqueIDs(reply.Calls, req)
	if len(req.Tools) > 0 && g.turn != nil {
		g.turn.agent.unfold(reply.Calls)
	}
	if g.shown && ctx.Err() == nil && g.textStands(reply) {
		err = g.turn.speaker.flush(ctx)
	}
	return text.String(), err
}

// textStands reports whether the user keeps the text of a whole reply. What a model says
// beside a call that drafts is withdrawn, since it cannot know yet what came of the call.
func (g *generation) textStands(reply *core.Reply) bool {
	return g.turn.offline || !g.turn.mayDraft(reply.Calls)
}

// record journals an attempt. A failed one's text is withdrawn, so that no
// answer is spliced from two.
func (g *generation) record(ctx context.Context, call *core.ModelCall, req *core.Request, info core.ModelInfo, failure error) error {
	call.Reply.Usage.Cost = info.Price.Of(call.Reply.Usage)
	g.usage.Add(call.Reply.Usage)
	if failure != nil {
		call.Error = cmp.Or(failure.Error(), "failed")
	}
	if g.x == nil {
		return nil
	}
	r := journal.Record{Event: core.Event{Type: core.EventModel, Model: call}}
	if g.shown {
		if err := g.turn.speaker.end(failure == nil && g.textStands(&call.Reply)); err != nil {
			return err
		}
		r.Said = string(g.turn.speaker.said)
	}
	if t := g.turn; t != nil {
		if call.Within = t.transcript.Within; t.isChild() || t.agent.Name != g.x.Start().Name {
			call.Agent = t.agent.Name
		}
	}
	if !call.ByCode {
		if err := g.turn.conceal(ctx, call.Reply.Calls); err != nil {
			return err
		}
		if r.Prompt = g.turn.history.PartsOf(req); r.Prompt != nil {
			r.Prompt.Constraints = g.request.Constraints // These are still sealed.
		}
		r.Changes = g.x.Turn.TakeChanges()
	}
	return g.x.Log.Append(r)
}

// conceal lets each tool seal parts of its call's arguments, before they are journaled.
func (t *turn) conceal(ctx context.Context, calls []core.ToolCall) error {
	for i, call := range calls {
		if c := t.agent.tool(call.Name); c != nil && c.Conceal != nil && c.Allows(core.CallerOf(ctx)) {
			input, err := c.Conceal(ctx, c.Schema.Coerce(core.JSON(call.Arguments)))
			if err != nil {
				return err
			}
			calls[i].Arguments = string(input)
		}
	}
	return nil
}

// withUniqueIDs renames the calls whose ids are missing or already in req.
func withUniqueIDs(calls []core.ToolCall, req *core.Request) []core.ToolCall {
	calls = slices.Clone(calls)
	for i := range calls {
		id := calls[i].ID
		answers := func(m core.Message) bool { return m.CallID == id }
		if id == "" || slices.ContainsFunc(calls[:i], func(c core.ToolCall) bool { return c.ID == id }) ||
			slices.ContainsFunc(req.Exchange, answers) || slices.ContainsFunc(req.History, answers) {
			calls[i].ID = "call_" + store.NewID()
		}
	}
	return calls
}

// structured returns the JSON in text if it fits the request's schema, and
// otherwise asks the model to repair it, once.
func (g *generation) structured(ctx context.Context, text string) (core.JSON, error) {
	s, err := schema.Parse(g.request.Schema)
	if err != nil {
		return nil, err
	}
	output := s.Coerce(jsonIn(text))
	if err = s.Check(output); err != nil {
		repair := &g.request
		repair.Tools, g.repairing = nil, true
		repair.Exchange = append(slices.Clip(repair.Exchange), core.Message{From: core.FromAssistant, Text: cmp.Or(text, "(nothing)")},
			core.Message{From: core.FromUser, Text: "That does not fit the schema: " + err.Error() + "\nAnswer again, with only the JSON."})
		if text, _, err = g.run(ctx); err != nil {
			return nil, err
		}
		output = s.Coerce(jsonIn(text))
		if err = s.Check(output); err != nil {
			return nil, core.Errorf(core.Unavailable, "the model's answer does not fit the schema, even after a repair: %w", err)
		}
	}
	err = output.Compact()
	return output, err
}

// jsonIn strips the code fence or the sentence that models put around JSON.
func jsonIn(text string) core.JSON {
	from, to := strings.IndexAny(text, "{["), strings.LastIndexAny(text, "}]")
	if whole := core.JSON(text); whole.IsValid() || from < 0 || to < from {
		return whole
	}
	return core.JSON(text[from : to+1])
}
