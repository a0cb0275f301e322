package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/fault"
	"github.com/kaopu-go/kaopu/server"
)

// An exchange is one round of a client's tool call. The first round starts a run.
// If that leaves drafts, the client asks the person and repeats the call with
// their answers and the run's id, so later rounds start nothing.
type exchange struct {
	app *kaopu.App
	req *sdk.CallToolRequest

	// decided lists the ids of the drafts that were answered, and of the fresh
	// drafts that replace stale ones.
	decided []string
	// refusals says why decisions were not carried out.
	refusals []string
	// over reports that asking again would not help.
	over bool
}

var errState = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "requestState does not belong to a call of this tool"}

func (x *exchange) answer(ctx context.Context) (*sdk.CallToolResult, error) {
	ctx, params := x.context(ctx), x.req.Params
	var run *kaopu.Run
	var err error
	if params.RequestState == "" {
		run, err = server.StartRun(ctx, func(ctx context.Context) (*kaopu.Run, error) {
			return x.app.Call(ctx, params.Name, kaopu.JSON(params.Arguments))
		})
	} else if run, err = x.resume(ctx); kaopu.CodeOf(err) == kaopu.NotFound {
		return nil, errState
	}
	if err != nil {
		return x.failure(ctx, err), nil
	}
	x.reportProgress(ctx, run)
	result, err := run.Wait(ctx)
	if ctx.Err() != nil {
		return nil, cmp.Or(run.Stop(context.WithoutCancel(ctx)), ctx.Err())
	}
	if err != nil && result.Error == nil {
		return x.failure(ctx, err), nil
	}
	for _, id := range x.decided { // A fresh draft is not in the run's own events.
		if !slices.ContainsFunc(result.Drafts, func(d kaopu.Draft) bool { return d.ID == id }) {
			draft, err := x.app.Draft(ctx, id)
			if err != nil {
				return x.failure(ctx, err), nil
			}
			result.Drafts = append(result.Drafts, draft)
		}
	}
	if questions := x.questions(ctx, result); len(questions) > 0 {
		return &sdk.CallToolResult{InputRequests: questions, RequestState: run.ID}, nil
	}
	return x.report(ctx, result), nil
}

// context adds the client's trace, and the language of its input if the caller has none.
func (x *exchange) context(ctx context.Context) context.Context {
	if parent, ok := x.req.Params.Meta["traceparent"].(string); ok {
		ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent})
	}
	caller := kaopu.CallerOf(ctx)
	if caller.Language == "" && bytes.ContainsFunc(x.req.Params.Arguments, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		caller.Language = kaopu.Chinese
	}
	return kaopu.WithCaller(ctx, caller)
}

func (x *exchange) reportProgress(ctx context.Context, run *kaopu.Run) {
	token := x.req.Params.GetProgressToken()
	if token == nil || x.req.Params.RequestState != "" {
		return
	}
	progress := 0.0
	for e := range run.Events(ctx, "") {
		if step := e.Step; step != nil && step.Status == core.StatusFinished { // Waiting for the result gives the error.
			progress++
			_ = x.req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: progress, Message: step.Name})
		}
	}
}

// resume carries out the person's answers, and returns the run that they are about.
func (x *exchange) resume(ctx context.Context) (*kaopu.Run, error) {
	params := x.req.Params
	run, err := x.app.Run(ctx, params.RequestState)
	if err != nil {
		return nil, err
	}
	result, err := run.Result(ctx)
	if err != nil {
		return nil, err
	}
	if run.ID != params.RequestState || result.Name != params.Name || result.Kind == core.KindAgent || result.Kind == core.KindDecision {
		return nil, kaopu.Errorf(kaopu.NotFound, "the run is of something else")
	}
	for _, key := range slices.Sorted(maps.Keys(params.InputResponses)) {
		answer, ok := params.InputResponses[key].(*sdk.ElicitResult)
		id, hash, _ := strings.Cut(key, ".")
		draft, err := x.app.Draft(ctx, id)
		if err != nil && kaopu.CodeOf(err) != kaopu.NotFound {
			return nil, err
		}
		if ok && draft.Run == run.ID {
			x.decide(ctx, draft, hash, answer)
		}
	}
	return run, nil
}

func (x *exchange) decide(ctx context.Context, draft kaopu.Draft, hash string, answer *sdk.ElicitResult) {
	confirmed, answered := answer.Content["confirm"].(bool)
	var err error
	switch accepted := answer.Action == "accept" && answered; {
	case accepted && confirmed:
		_, err = x.app.Confirm(ctx, draft.ID, hash)
	case accepted, answer.Action == "decline":
		_, err = x.app.Reject(ctx, draft.ID)
	default:
		x.over = true
	}
	x.decided = append(x.decided, draft.ID)
	if err == nil {
		return
	}
	fault.Log(fault.WithLogger(ctx, x.app), "a decision over MCP failed", core.AsError(err))
	x.refusals = append(x.refusals, explain(ctx, err))
	if e, ok := errors.AsType[*kaopu.Error](err); ok && e.Code == kaopu.Stale && e.Draft != nil {
		x.decided = append(x.decided, e.Draft.ID)
	} else {
		x.over = true
	}
}

// questions returns a form for each draft that is the person's to confirm, if the client can show forms.
// Its key names the draft and the hash of what the person is shown.
func (x *exchange) questions(ctx context.Context, result kaopu.Result) sdk.InputRequestMap {
	can := x.req.ClientCapabilities()
	if x.over || result.Error != nil || can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil {
		return nil
	}
	// The box starts unticked, so a client that accepts forms unseen confirms nothing.
	form := &jsonschema.Schema{Type: "object", Required: []string{"confirm"},
		Properties: map[string]*jsonschema.Schema{"confirm": {Type: "boolean", Title: words.Say(ctx, "confirm")}}}
	questions := sdk.InputRequestMap{}
	for _, d := range result.Drafts {
		if !d.AwaitsRequester() {
			continue
		}
		message := strings.Join(append(slices.Clip(x.refusals), d.Wording(ctx), words.Say(ctx, "question")), "\n\n")
		questions[d.ID+"."+d.Hash] = &sdk.ElicitParams{Mode: "form", Message: message, RequestedSchema: form}
	}
	return questions
}
