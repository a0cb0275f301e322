package telemetry

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// A replay goes through one run's events, and records each operation in them.
type replay struct {
	*Recorder
	start *core.Start
	root  *operation
	// open holds the calls and steps that have not ended, by key. Within one, keys
	// start with its own and a slash.
	open   map[string]*operation
	answer strings.Builder
	usage  core.Usage
	// tools is read when it is first needed.
	tools []core.ToolInfo
}

func (r *Recorder) observe(ctx context.Context, events []kaopu.Event) {
	if len(events) == 0 || events[0].Start == nil {
		return
	}
	p := &replay{Recorder: r, start: events[0].Start, open: map[string]*operation{}}
	p.beginRun(ctx, events[0].At)
	for _, e := range events[1:] {
		switch e.Type {
		case kaopu.EventText:
			if p.content {
				p.answer.WriteString(e.Text)
			}
		case kaopu.EventReset:
			p.answer.Reset()
		case core.EventModel:
			p.model(e.Model, e.At)
		case core.EventToolCall:
			p.beginCall(e.Call, e.At)
		case core.EventToolResult:
			p.endCall(e.Call, e.At)
		case kaopu.EventStep:
			p.step(e.Step, e.At)
		case kaopu.EventDraft:
			p.root.span.AddEvent("kaopu.draft", trace.WithTimestamp(e.At),
				trace.WithAttributes(attribute.String("kaopu.draft.id", e.Draft.ID), attribute.String("kaopu.draft.action", e.Draft.Action)))
		case core.EventWithheld:
			claim := attribute.String("kaopu.claim", e.Withheld.Claim)
			p.root.span.AddEvent("kaopu.withheld", trace.WithTimestamp(e.At), trace.WithAttributes(claim))
			p.withheld.Add(ctx, 1, metric.WithAttributes(claim))
		case kaopu.EventFinish:
			p.endRun(e.Finish, e.At)
		}
	}
}

func (p *replay) beginRun(ctx context.Context, at time.Time) {
	switch name := p.start.Name; p.start.Kind {
	case core.KindAgent:
		p.root = p.begin(ctx, "invoke_agent", name, at, trace.SpanKindInternal, attribute.String("gen_ai.agent.name", name))
		p.reveal(p.root, "gen_ai.input.messages", func() string { return messages("user", p.start.Question) })
	case core.KindWorkflow:
		p.root = p.begin(ctx, "invoke_workflow", name, at, trace.SpanKindInternal, attribute.String("gen_ai.workflow.name", name))
	case core.KindDecision:
		var decision struct {
			Draft string `json:"draft"`
			State string `json:"state"`
		}
		_ = json.Unmarshal(p.start.Input, &decision) // The runtime wrote it.
		p.root = p.begin(ctx, "decide", name, at, trace.SpanKindInternal,
			attribute.String("kaopu.draft.action", name), attribute.String("kaopu.draft.state", decision.State))
		p.root.span.SetAttributes(attribute.String("kaopu.draft.id", decision.Draft))
		p.decisions.Add(ctx, 1, metric.WithAttributes(p.root.labels...))
		p.root.notes = []slog.Attr{slog.String("draft", decision.Draft), slog.String("state", decision.State)}
	default:
		p.root = p.beginTool(ctx, name, p.start.Input, at)
	}
	p.root.span.SetAttributes(attribute.String("gen_ai.conversation.id", p.start.Thread), attribute.String("kaopu.run.id", p.start.Run))
}

func (p *replay) endRun(f *core.Finish, at time.Time) {
	for key := range p.open {
		p.cutOff(key, at)
	}
	root, end := p.root, outcome{status: f.Status}
	if f.Error != nil {
		end.code, end.message = f.Error.Code, f.Error.Message
	}
	if f.Gap != "" {
		root.span.SetAttributes(attribute.String("kaopu.gap", string(f.Gap)))
	}
	switch p.start.Kind {
	case core.KindAgent:
		root.span.SetAttributes(usageOf(p.usage)...)
		p.reveal(root, "gen_ai.output.messages", func() string { return messages("assistant", p.answer.String()) })
	case core.KindTool, core.KindSkill, core.KindAction:
		p.reveal(root, "gen_ai.tool.call.result", f.Output.String)
		root.measure(p.toolTime, at, end)
	}
	root.measure(p.runTime, at, end, attribute.String("kaopu.status", string(f.Status)))
	p.end(root, at, end)
	p.log(root, "run", at, end, slog.String("kind", string(p.start.Kind)))
}

// within returns the context of the innermost open operation that holds key.
func (p *replay) within(key string) context.Context {
	for i := strings.LastIndexByte(key, '/'); i >= 0; i = strings.LastIndexByte(key[:i], '/') {
		if parent := p.open[key[:i]]; parent != nil {
			return parent.ctx
		}
	}
	return p.root.ctx
}

func (p *replay) beginTool(ctx context.Context, name string, input kaopu.JSON, at time.Time) *operation {
	op := p.begin(ctx, "execute_tool", name, at, trace.SpanKindInternal, attribute.String("gen_ai.tool.name", name))
	op.span.SetAttributes(attribute.String("gen_ai.tool.type", "function"))
	p.reveal(op, "gen_ai.tool.call.arguments", input.String)
	return op
}

func (p *replay) beginCall(call *kaopu.Call, at time.Time) {
	p.cutOff(call.ID, at)
	name := call.Name
	if !call.ByCode && !p.offered(name) { // A model can put anything in a name.
		name = "unknown"
	}
	op := p.beginTool(p.within(call.ID), name, call.Input, at)
	if !call.ByCode { // The ids of other calls hold step names, whose suffixes may be data.
		op.span.SetAttributes(attribute.String("gen_ai.tool.call.id", call.ID))
	}
	op.isCall = true
	p.open[call.ID] = op
}

func (p *replay) offered(name string) bool {
	if p.tools == nil {
		p.tools = p.app.Catalog(p.root.ctx).Tools
	}
	return slices.ContainsFunc(p.tools, func(t core.ToolInfo) bool { return t.Name == name })
}

func (p *replay) endCall(call *kaopu.Call, at time.Time) {
	end := outcome{status: core.StatusFinished}
	if call.Code != "" {
		end = outcome{core.StatusFailed, call.Code, call.Error}
	} else if op := p.open[call.ID]; op != nil {
		p.reveal(op, "gen_ai.tool.call.result", call.Output.String)
	}
	p.close(call.ID, at, end)
}

func (p *replay) step(step *core.StepState, at time.Time) {
	end := outcome{status: step.Status}
	if step.Error != nil {
		end = outcome{core.StatusFailed, step.Error.Code, step.Error.Message}
	}
	switch step.Status {
	case core.StatusWaiting: // Its span covers the wait.
	case core.StatusRunning:
		if step.Error != nil { // The attempt before this one failed.
			p.close(step.Key, at, end)
		}
		if p.open[step.Key] == nil {
			p.open[step.Key] = p.begin(p.within(step.Key), "step", step.Name, at, trace.SpanKindInternal,
				attribute.String("gen_ai.workflow.name", step.Workflow), attribute.Int("kaopu.step.attempt", step.Attempt+1))
		}
	default:
		p.close(step.Key, at, end)
	}
}

// cutOff ends an operation that a stop, a failure or a crash left without a result.
func (p *replay) cutOff(key string, at time.Time) {
	p.close(key, at, outcome{status: core.StatusStopped})
}

func (p *replay) close(key string, at time.Time, end outcome) {
	op := p.open[key]
	if op == nil {
		return
	}
	delete(p.open, key)
	p.end(op, at, end)
	if op.isCall {
		op.measure(p.toolTime, at, end)
		p.log(op, "tool", at, end)
	}
}

func (p *replay) model(call *core.ModelCall, at time.Time) {
	parent := p.root
	if child := p.open[call.Within]; child != nil {
		parent = child
	}
	op, used := p.beginModel(parent.ctx, "chat", call.Name, call.Began), call.Reply.Usage
	end := outcome{status: core.StatusFinished}
	if call.Error != "" {
		end = outcome{core.StatusFailed, kaopu.Unavailable, call.Error}
		p.log(op, "model", at, end)
	} else {
		op.span.SetAttributes(attribute.StringSlice("gen_ai.response.finish_reasons", []string{finishReason(call.Reply)}))
	}
	if used != (core.Usage{}) {
		op.span.SetAttributes(usageOf(used)...)
		p.tokens.Record(op.ctx, int64(used.Input), op.labelled(attribute.String("gen_ai.token.type", "input")))
		p.tokens.Record(op.ctx, int64(used.Output), op.labelled(attribute.String("gen_ai.token.type", "output")))
		p.cost.Add(op.ctx, float64(used.Cost)/float64(kaopu.Unit), op.labelled())
	}
	p.usage = core.Usage{Input: p.usage.Input + used.Input, Cached: p.usage.Cached + used.Cached, Output: p.usage.Output + used.Output}
	op.measure(p.modelTime, at, end)
	p.end(op, at, end)
}

func finishReason(reply kaopu.Reply) string {
	switch {
	case reply.Truncated:
		return "length"
	case len(reply.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

func usageOf(u core.Usage) []attribute.KeyValue {
	return []attribute.KeyValue{attribute.Int("gen_ai.usage.input_tokens", u.Input),
		attribute.Int("gen_ai.usage.cache_read.input_tokens", u.Cached), attribute.Int("gen_ai.usage.output_tokens", u.Output)}
}

// messages returns one text message in the GenAI conventions' JSON.
func messages(role, text string) string {
	content, _ := jsontext.AppendQuote(nil, text) // It replaces invalid UTF-8.
	return `[{"role":"` + role + `","parts":[{"type":"text","content":` + string(content) + `}]}]`
}

func (p *replay) log(op *operation, what string, at time.Time, end outcome, more ...slog.Attr) {
	logger := p.app.Logger()
	if !logger.Enabled(op.ctx, slog.LevelInfo) {
		return
	}
	attrs := slices.Concat([]slog.Attr{slog.String("run", p.start.Run)}, more, []slog.Attr{slog.String("name", op.subject),
		slog.String("status", string(end.status)), slog.Int64("ms", at.Sub(op.began).Milliseconds())}, op.notes)
	if end.code != "" {
		attrs = append(attrs, slog.String("code", string(end.code)), slog.String("cause", cause(end.message)))
	}
	if span := op.span.SpanContext(); span.IsValid() {
		attrs = append(attrs, slog.String("trace", span.TraceID().String()))
	}
	logger.LogAttrs(op.ctx, slog.LevelInfo, what, attrs...)
}
