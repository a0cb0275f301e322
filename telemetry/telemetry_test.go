package telemetry_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/shoptest"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/telemetry"
)

// secret is in everything that a user, a model or a provider says.
const secret = "hush"

type embedder struct{}

func (embedder) Name() string { return "test/vectors" }
func (embedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	return nil, fmt.Errorf("HTTP 400 for %s", texts)
}

// exercise records a turn with a retry and failures, a decision and an embedding.
// It closes the App, and returns the turn's id and the log.
func exercise(t *testing.T, configure func(*kaopu.App) telemetry.Config) (run, log string) {
	answer := kaoputest.Say("Here is ", secret, ".")
	answer.Usage = core.Usage{Input: 120, Cached: 100, Output: 8}
	config := kaoputest.Config(t, kaoputest.Script(
		kaoputest.Reply{}.Fail(&kaopu.ModelError{Message: "too many requests (HTTP 429) with key sk-" + secret, Retry: true}),
		kaoputest.Use("basket", `{"name":"`+secret+`"}`).And("quote", `{"name":"broken"}`).And("quote", `{"`+secret+`":1}`).And(secret, `{}`),
		answer))
	var lines bytes.Buffer
	config.Logger, config.Grace = slog.New(slog.NewTextHandler(&lines, nil)), 0
	app := kaoputest.Open(t, config, new(shoptest.Shop).Parts()...)
	ctx := kaoputest.Context(t, func(c *kaopu.Caller) { c.User, c.Tenant = secret, secret })
	recorder, err := telemetry.Install(ctx, app, configure(app))
	if err != nil {
		t.Fatal(err)
	}
	result, err := app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "I want " + secret})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := app.Confirm(ctx, result.Drafts[0].ID, result.Drafts[0].Hash); err != nil {
		t.Fatal(err)
	}
	if _, err := recorder.Embedder(embedder{}).Embed(ctx, []string{secret}); err == nil {
		t.Error("the embedder's error was lost")
	}
	if err := app.Close(); err != nil {
		t.Fatal(err)
	}
	return result.Run, lines.String()
}

// outline lists each span as its path from the root, with its error if it has one.
func outline(spans []sdktrace.ReadOnlySpan) (paths []string) {
	var path func(sdktrace.ReadOnlySpan) string
	path = func(s sdktrace.ReadOnlySpan) string {
		for _, parent := range spans {
			if parent.SpanContext().Equal(s.Parent()) {
				return path(parent) + " > " + s.Name()
			}
		}
		return s.Name()
	}
	for _, s := range spans {
		paths = append(paths, strings.TrimSuffix(path(s)+" ! "+s.Status().Description, " ! "))
	}
	slices.Sort(paths)
	return paths
}

func TestSpansMetricsAndLogs(t *testing.T) {
	spans, reader := tracetest.NewSpanRecorder(), sdkmetric.NewManualReader()
	run, log := exercise(t, func(*kaopu.App) telemetry.Config {
		return telemetry.Config{Traces: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)), Metrics: sdkmetric.NewMeterProvider(sdkmetric.WithReader(reader))}
	})
	want := `decide order
embeddings vectors ! HTTP 400
invoke_agent shop
invoke_agent shop > chat scripted
invoke_agent shop > chat scripted
invoke_agent shop > chat scripted ! too many requests; HTTP 429
invoke_agent shop > execute_tool basket
invoke_agent shop > execute_tool basket > step propose
invoke_agent shop > execute_tool basket > step propose > execute_tool order
invoke_agent shop > execute_tool basket > step propose > execute_tool quote
invoke_agent shop > execute_tool quote ! connection refused
invoke_agent shop > execute_tool quote ! unexpected additional properties
invoke_agent shop > execute_tool unknown ! there is no tool`
	if got := strings.Join(outline(spans.Ended()), "\n"); got != want {
		t.Errorf("the spans are:\n%s", got)
	}
	var data metricdata.ResourceMetrics
	if err := reader.Collect(t.Context(), &data); err != nil {
		t.Fatal(err)
	}
	totals := map[string]int64{}
	for _, m := range data.ScopeMetrics[0].Metrics {
		switch data := m.Data.(type) {
		case metricdata.Histogram[int64]:
			for _, point := range data.DataPoints {
				totals[m.Name] += point.Sum
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				totals[m.Name] += int64(point.Count)
			}
		}
	}
	if got := fmt.Sprint(totals); got != "map[gen_ai.client.operation.duration:4 gen_ai.client.token.usage:128 kaopu.run.duration:2 kaopu.tool.duration:6]" {
		t.Errorf("the metrics are %s", got)
	}
	for _, want := range []string{"msg=run run=" + run + " kind=agent name=shop status=finished ms=", "msg=tool run=" + run + " name=quote status=failed ms=",
		`code=internal cause="connection refused" trace=`, "state=committed"} {
		if !strings.Contains(log, want) {
			t.Errorf("%q is missing from:\n%s", want, log)
		}
	}
}

func TestWorkflowThatWaitsAndRunThatStops(t *testing.T) {
	shop, ctx, spans := shoptest.Open(t, kaoputest.Use("linger", `{}`)), kaoputest.Context(t), tracetest.NewSpanRecorder()
	if _, err := telemetry.Install(ctx, shop.App, telemetry.Config{Traces: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))}); err != nil {
		t.Fatal(err)
	}
	observed := make(chan struct{}, 3)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(shop.App.Register(ctx, &kaopu.Extension{Value: core.Observer(func(context.Context, []kaopu.Event) { observed <- struct{}{} })}))
	workflow, err := shop.App.Call(ctx, "restock", kaopu.JSON(`{"name":"tea"}`))
	must(err)
	result, err := workflow.Wait(ctx)
	must(err)
	_, err = shop.App.Reject(ctx, result.Drafts[0].ID)
	must(err)
	turn, err := shop.App.Start(ctx, kaopu.Ask{Agent: "shop", Text: "wait"})
	must(err)
	<-shop.Lingering
	must(turn.Stop(ctx))
	for range cap(observed) {
		<-observed
	}
	want := `decide order
invoke_agent shop
invoke_agent shop > chat scripted
invoke_agent shop > execute_tool linger
invoke_workflow restock
invoke_workflow restock > step decide
invoke_workflow restock > step propose
invoke_workflow restock > step propose > execute_tool order
invoke_workflow restock > step propose > execute_tool quote`
	if got := strings.Join(outline(spans.Ended()), "\n"); got != want || len(spans.Started()) != len(spans.Ended()) {
		t.Errorf("%d spans started, and these ended:\n%s", len(spans.Started()), got)
	}
}

func TestExportHoldsContentOnlyOnRequest(t *testing.T) {
	for _, content := range []bool{false, true} {
		var mu sync.Mutex
		bodies := map[string]string{}
		collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			mu.Lock()
			defer mu.Unlock()
			bodies[r.URL.Path] += string(body)
		}))
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
		t.Setenv("OTEL_SERVICE_NAME", "the-shop")
		t.Setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", fmt.Sprint(content))
		_, log := exercise(t, func(app *kaopu.App) telemetry.Config {
			config, err := telemetry.FromEnv(t.Context(), app, "kaopu")
			if err != nil {
				t.Fatal(err)
			}
			return config
		})
		collector.Close()
		traces, metrics := bodies["/v1/traces"], bodies["/v1/metrics"]
		if !strings.Contains(traces, "gen_ai.usage.input_tokens") || !strings.Contains(traces, "the-shop") || !strings.Contains(metrics, "gen_ai.client.token.usage") {
			t.Fatalf("the collector got %q", bodies)
		}
		if strings.Contains(traces, secret) != content || strings.Contains(metrics+log, secret) {
			t.Errorf("content is %v, and these left:\n%q\n%s", content, bodies, log)
		}
	}
}

func TestFromEnv(t *testing.T) {
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT "
	for settings, want := range map[string]string{
		"":                                     "false false false",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT":   "true false false",
		endpoint + "OTEL_TRACES_EXPORTER=none": "false true false",
		endpoint + "OTEL_SDK_DISABLED=TRUE":    "false false false",
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc": "false false true",
	} {
		t.Run(settings, func(t *testing.T) {
			collector := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
			t.Cleanup(collector.Close)
			t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
			for setting := range strings.FieldsSeq(settings) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, cmp.Or(value, collector.URL))
			}
			config, err := telemetry.FromEnv(t.Context(), shoptest.Open(t).App, "kaopu")
			if got := fmt.Sprint(config.Traces != nil, config.Metrics != nil, err != nil); got != want {
				t.Errorf("traces, metrics and error are %s", got)
			}
		})
	}
}

func BenchmarkTurn(b *testing.B) {
	for _, mode := range []string{"off", "on"} {
		b.Run(mode, func(b *testing.B) {
			model := kaoputest.Script()
			model.Otherwise = func(req *kaopu.Request) kaoputest.Reply {
				if len(req.Exchange) == 0 {
					return kaoputest.Use("quote", `{"name":"tea"}`)
				}
				return kaoputest.Say("Free.")
			}
			config := kaoputest.Config(b, model)
			config.Logger = slog.New(slog.DiscardHandler)
			app, ctx := kaoputest.Open(b, config, new(shoptest.Shop).Parts()...), kaoputest.Context(b)
			var where telemetry.Config
			if mode == "on" {
				where.Traces = sdktrace.NewTracerProvider(sdktrace.WithSyncer(tracetest.NewNoopExporter()))
				where.Metrics = sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader()))
			}
			_, err := telemetry.Install(ctx, app, where)
			for err == nil && b.Loop() {
				_, err = app.Ask(ctx, kaopu.Ask{Agent: "shop", Text: "tea?"})
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
