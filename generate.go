package kaopu

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/internal/store"
)

const (
	// modelAttempts is how often one model is tried before the next.
	modelAttempts = 3
	// maxRetryAfter is the longest wait that a provider can ask for.
	maxRetryAfter = 30 * time.Second
	// maxAnswer is the longest text of one model call, in bytes.
	maxAnswer = 1 << 20
)

// A generation is one answer from the first of some models that gives one.
type generation struct {
	models  []Model
	request Request
	history *history
	// x is the run that journals the attempts, if there is one.
	x      *execution
	byCode bool
	// shown takes the text as it comes. If it is nil, the text is returned.
	shown *voice
	usage Usage
}

func (a *App) modelsFor(ag *agent, caller Caller) []Model {
	role := DefaultModel
	if ag.Model != nil {
		role = ag.Model(caller)
	}
	if models := a.withFallback(role); models != nil {
		return models
	}
	return []Model{ag.Offline}
}

func (a *App) withFallback(role ModelRole) []Model {
	if a.Model(role) == nil {
		return nil
	}
	return append([]Model{a.Model(role)}, a.config.Models.Fallback...)
}

// Generate is one model call made by code, with the same retries and fallback as
// a turn's. With a Schema in req, the text is JSON that fits it. Nothing checks
// the text for claims. Within a run, the call counts towards the run's usage.
func (a *App) Generate(ctx context.Context, role ModelRole, req Request) (text string, usage Usage, err error) {
	g := &generation{models: a.withFallback(role), request: req, x: TurnOf(ctx).x, byCode: true}
	if g.models == nil {
		return "", usage, Errorf(Unavailable, "this needs a model, and none is set")
	}
	text, _, err = g.run(ctx)
	if err == nil && req.Schema != nil {
		var output JSON
		output, err = g.structured(ctx, text)
		text = string(output)
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = phrases().NoAnswer.errorf(ctx, Unavailable)
	}
	return text, g.usage, err
}

func (g *generation) run(ctx context.Context) (text string, reply *Reply, err error) {
	var firstErr error
	for _, model := range g.models {
		if text, reply, err = g.insist(ctx, model); err == nil || ctx.Err() != nil {
			return text, reply, cmp.Or(context.Cause(ctx), err)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if CodeOf(firstErr) != Internal {
		return "", nil, firstErr
	}
	return "", nil, &Error{Code: Unavailable, Message: phrases().ModelFailed.with(ctx, firstErr), cause: firstErr}
}

// insist tries one model for as long as its errors give hope.
func (g *generation) insist(ctx context.Context, model Model) (string, *Reply, error) {
	info := model.Info()
	room := info.room()
	for attempt := 1; ; attempt++ {
		req, err := fit(ctx, g.request, g.history, info, room)
		if err != nil {
			return "", nil, err
		}
		call := &ModelCall{Name: info.Name, Began: now(), ByCode: g.byCode, Tokens: req.tokens()}
		text, err := g.attempt(ctx, model, req, &call.Reply)
		if ctx.Err() != nil {
			return "", nil, context.Cause(ctx)
		}
		if err := g.record(call, req, info, err); err != nil {
			return "", nil, err
		}
		if err == nil {
			return text, &call.Reply, nil
		}
		failure, _ := errors.AsType[*ModelError](err)
		switch {
		case failure == nil || attempt == modelAttempts || failure.RetryAfter > maxRetryAfter:
			return "", nil, err
		case failure.Overflow:
			n := call.Tokens
			room = min(room, n.Role+n.Tools+n.History+n.Passages+n.Results+n.Question) / 2
		case failure.Retry:
			backoff := 200 * time.Millisecond << (attempt - 1)
			if err := pause(ctx, max(failure.RetryAfter, backoff+rand.N(backoff/2))); err != nil {
				return "", nil, err
			}
		default:
			return "", nil, err
		}
	}
}

func (g *generation) attempt(ctx context.Context, model Model, req *Request, reply *Reply) (_ string, err error) {
	defer contain(ctx, "the model", &err)
	var text strings.Builder
	size, ended := 0, false
	if g.shown != nil {
		g.shown.begin(ctx, model.Info().Offline)
	}
	for chunk, err := range model.Stream(ctx, req) {
		if size += len(chunk.Text); err == nil && size > maxAnswer {
			err = errors.New("its answer passed the limit of 1 MiB")
		}
		if err == nil && g.shown != nil {
			err = g.shown.write(chunk.Text)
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
		return "", &ModelError{Message: "its stream ended early", Retry: true}
	}
	if reply.Truncated {
		reply.Calls = nil
	}
	reply.Calls = withUniqueIDs(reply.Calls, req)
	if g.shown != nil && ctx.Err() == nil {
		err = g.shown.flush()
	}
	return text.String(), err
}

// record journals an attempt. A failed one's text is withdrawn, so that no
// answer is spliced from two.
func (g *generation) record(call *ModelCall, req *Request, info ModelInfo, failure error) error {
	call.Reply.Usage.Cost = info.Price.Of(call.Reply.Usage)
	g.usage.add(call.Reply.Usage)
	if failure != nil {
		call.Error = cmp.Or(failure.Error(), "failed")
	}
	if g.x == nil {
		return nil
	}
	r := record{Event: Event{Type: EventModel, Model: call}}
	if !g.byCode {
		r.Given = g.history.given(req)
	}
	if g.shown != nil {
		if err := g.shown.end(failure == nil); err != nil {
			return err
		}
		r.Memo = g.x.turn.takeMemo()
	}
	return g.x.journal.append(r)
}

// withUniqueIDs renames the calls whose ids are missing or already in req.
func withUniqueIDs(calls []ToolCall, req *Request) []ToolCall {
	calls = slices.Clone(calls)
	for i := range calls {
		id := calls[i].ID
		answers := func(m Message) bool { return m.CallID == id }
		if id == "" || slices.ContainsFunc(calls[:i], func(c ToolCall) bool { return c.ID == id }) ||
			slices.ContainsFunc(req.Exchange, answers) || slices.ContainsFunc(req.History, answers) {
			calls[i].ID = "call_" + store.NewID()
		}
	}
	return calls
}

// structured returns the JSON in text if it fits the request's schema, and
// otherwise asks the model to repair it, once.
func (g *generation) structured(ctx context.Context, text string) (JSON, error) {
	s, err := parseSchema(g.request.Schema)
	if err != nil {
		return nil, err
	}
	output := jsonIn(text)
	if err = s.check(output); err != nil {
		repair := &g.request
		repair.Tools, g.byCode = nil, true
		repair.Exchange = append(slices.Clip(repair.Exchange), Message{From: FromAssistant, Text: cmp.Or(text, "(nothing)")},
			Message{From: FromUser, Text: "That does not fit the schema: " + err.Error() + "\nAnswer again, with only the JSON."})
		if text, _, err = g.run(ctx); err != nil {
			return nil, err
		}
		output = jsonIn(text)
		if err = s.check(output); err != nil {
			return nil, Errorf(Unavailable, "the model's answer does not fit the schema, even after a repair: %w", err)
		}
	}
	err = output.Compact()
	return output, err
}

// jsonIn strips the code fence or the sentence that models put around JSON.
func jsonIn(text string) JSON {
	from, to := strings.IndexAny(text, "{["), strings.LastIndexAny(text, "}]")
	if whole := JSON(text); whole.IsValid() || from < 0 || to < from {
		return whole
	}
	return JSON(text[from : to+1])
}
