package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/kaopu-go/kaopu/core"
)

// An operation is a run, a call or a step, with its span.
type operation struct {
	ctx     context.Context
	span    trace.Span
	subject string
	began   time.Time
	// labels have few values, so they go on metrics as well as the span.
	labels []attribute.KeyValue
	// notes go in its log line.
	notes  []slog.Attr
	isCall bool
}

// An outcome is how an operation ended. A failed one has a code.
type outcome struct {
	status  core.Status
	code    core.Code
	message string
}

// maxContent bounds a revealed attribute, in bytes.
const maxContent = 64 << 10

func (r *Recorder) begin(ctx context.Context, verb, subject string, at time.Time, kind trace.SpanKind, labels ...attribute.KeyValue) *operation {
	if verb != "step" && verb != "decide" { // The conventions have no names for these.
		labels = append(labels, attribute.String("gen_ai.operation.name", verb))
	}
	op := &operation{subject: subject, began: at, labels: labels}
	op.ctx, op.span = r.tracer.Start(ctx, verb+" "+subject, trace.WithTimestamp(at), trace.WithSpanKind(kind), trace.WithAttributes(labels...))
	return op
}

// beginModel begins a call of the model whose name is "provider/model".
func (r *Recorder) beginModel(ctx context.Context, verb, name string, at time.Time) *operation {
	provider, model, _ := strings.Cut(name, "/")
	model = cmp.Or(model, name)
	if provider == "gemini" {
		provider = "gcp.gemini"
	}
	return r.begin(ctx, verb, model, at, trace.SpanKindClient,
		attribute.String("gen_ai.provider.name", provider), attribute.String("gen_ai.request.model", model))
}

// reveal puts users' content on a span, if the operator has asked for that.
func (r *Recorder) reveal(op *operation, key string, content func() string) {
	if r.content {
		text := content()
		op.span.SetAttributes(attribute.String(key, strings.ToValidUTF8(text[:min(len(text), maxContent)], "")))
	}
}

func (r *Recorder) end(op *operation, at time.Time, end outcome) {
	op.span.SetAttributes(attribute.String("kaopu.status", string(end.status)))
	if end.code != "" {
		op.span.SetAttributes(attribute.String("error.type", string(end.code)))
		op.span.SetStatus(codes.Error, cause(end.message))
		r.reveal(op, "exception.message", func() string { return end.message })
	}
	op.span.End(trace.WithTimestamp(at))
}

func (op *operation) labelled(more ...attribute.KeyValue) metric.MeasurementOption {
	return metric.WithAttributes(slices.Concat(op.labels, more)...)
}

// measure records the operation's time.
func (op *operation) measure(times metric.Float64Histogram, at time.Time, end outcome, more ...attribute.KeyValue) {
	if end.code != "" {
		more = append(more, attribute.String("error.type", string(end.code)))
	}
	times.Record(op.ctx, at.Sub(op.began).Seconds(), op.labelled(more...))
}
