// Package telemetry turns an App's runs into OpenTelemetry spans and metrics, with
// the GenAI names, and into log lines. All three are read from a run's journal
// when it ends, so they add nothing to the run itself. By default they hold no
// message, tool input or output, key, token, user or tenant.
package telemetry

import (
	"context"
	"errors"
	"log/slog"

	"go.opentelemetry.io/otel/metric"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"
	tracenoop "go.opentelemetry.io/otel/trace/noop"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Config says where telemetry goes. Logs go to the App's logger, at level Info.
type Config struct {
	// Traces and Metrics are optional. [FromEnv] returns ones that export by OTLP.
	Traces  trace.TracerProvider
	Metrics metric.MeterProvider
	// Content adds questions, answers, tool inputs and outputs, and whole error
	// messages to spans. It never adds them to logs or metrics.
	Content bool
}

// A Recorder records an App's work.
type Recorder struct {
	app     *kaopu.App
	content bool
	tracer  trace.Tracer
	// exports reports that spans or metrics go somewhere.
	exports bool

	modelTime, runTime, toolTime metric.Float64Histogram
	tokens                       metric.Int64Histogram
	cost                         metric.Float64Counter
	decisions, withheld          metric.Int64Counter
}

const scope = "github.com/kaopu-go/kaopu/telemetry"

// Install records each run that ends in this process. With no provider, and a
// logger that drops Info, it registers nothing.
func Install(ctx context.Context, app *kaopu.App, config Config) (*Recorder, error) {
	r := &Recorder{app: app, content: config.Content, exports: config.Traces != nil || config.Metrics != nil}
	if !r.exports && !app.Logger().Enabled(ctx, slog.LevelInfo) {
		return r, nil
	}
	if config.Traces == nil {
		config.Traces = tracenoop.NewTracerProvider()
	}
	if config.Metrics == nil {
		config.Metrics = metricnoop.NewMeterProvider()
	}
	r.tracer = config.Traces.Tracer(scope)
	if err := r.instrument(config.Metrics.Meter(scope)); err != nil {
		return nil, err
	}
	return r, app.Register(ctx, &kaopu.Extension{Value: core.Observer(r.observe)})
}

func (r *Recorder) instrument(meter metric.Meter) error {
	var errs [7]error
	seconds := func(name, description string) (metric.Float64Histogram, error) {
		return meter.Float64Histogram(name, metric.WithUnit("s"), metric.WithDescription(description),
			metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92))
	}
	r.modelTime, errs[0] = seconds("gen_ai.client.operation.duration", "Time of each attempt to call a model.")
	r.runTime, errs[1] = seconds("kaopu.run.duration", "Time from a run's start to its end.")
	r.toolTime, errs[2] = seconds("kaopu.tool.duration", "Time of each call of a tool, skill or action.")
	r.tokens, errs[3] = meter.Int64Histogram("gen_ai.client.token.usage", metric.WithUnit("{token}"), metric.WithDescription("Tokens of each model call."),
		metric.WithExplicitBucketBoundaries(1, 4, 16, 64, 256, 1024, 4096, 16384, 65536, 262144, 1048576, 4194304, 16777216, 67108864))
	r.cost, errs[4] = meter.Float64Counter("kaopu.model.cost", metric.WithDescription("Cost of model calls, in the currency of the operator's prices."))
	r.decisions, errs[5] = meter.Int64Counter("kaopu.draft.decisions", metric.WithUnit("{draft}"), metric.WithDescription("Drafts that were decided, by outcome."))
	r.withheld, errs[6] = meter.Int64Counter("kaopu.claims.withheld", metric.WithUnit("{claim}"), metric.WithDescription("Unbacked claims and citations that users did not see."))
	return errors.Join(errs[:]...)
}
