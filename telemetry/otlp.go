package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/kaopu-go/kaopu"
)

// flushTime is how long closing an App waits for a collector.
const flushTime = 2 * time.Second

// FromEnv returns the configuration that the standard OTEL_ variables describe,
// which is empty unless they name an OTLP endpoint or exporter. It exports over
// HTTP, as service unless OTEL_SERVICE_NAME is set, and flushes when app closes.
func FromEnv(ctx context.Context, app *kaopu.App, service string) (config Config, err error) {
	traces, err := wanted("TRACES")
	if err != nil {
		return config, err
	}
	metrics, err := wanted("METRICS")
	if err != nil || !traces && !metrics {
		return config, err
	}
	source, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", service)),
		resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		return config, err
	}
	var shutdowns []func(context.Context) error
	app.OnClose(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), flushTime)
		defer cancel()
		var flushes sync.WaitGroup
		for _, shutdown := range shutdowns {
			flushes.Go(func() {
				if err := shutdown(ctx); err != nil {
					app.Logger().Warn("telemetry could not be exported", "cause", cause(err.Error()))
				}
			})
		}
		flushes.Wait()
		return nil
	})
	if traces {
		exporter, err := otlptracehttp.New(ctx)
		if err != nil {
			return config, err
		}
		provider := sdktrace.NewTracerProvider(sdktrace.WithResource(source), sdktrace.WithBatcher(exporter))
		config.Traces, shutdowns = provider, append(shutdowns, provider.Shutdown)
	}
	if metrics {
		// Totals make up for a lost export, and retries would hold up every exit while a collector is down.
		exporter, err := otlpmetrichttp.New(ctx, otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{}))
		if err != nil {
			return config, err
		}
		provider := sdkmetric.NewMeterProvider(sdkmetric.WithResource(source), sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter)))
		config.Metrics, shutdowns = provider, append(shutdowns, provider.Shutdown)
	}
	config.Content = isTrue("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT")
	return config, nil
}

// wanted reports whether the environment asks for a signal, TRACES or METRICS.
func wanted(signal string) (bool, error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_"+signal+"_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	exporter := os.Getenv("OTEL_" + signal + "_EXPORTER")
	switch {
	case isTrue("OTEL_SDK_DISABLED") || exporter == "none" || exporter == "" && setting("ENDPOINT") == "":
		return false, nil
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_%s_EXPORTER is %q: use otlp or none", signal, exporter)
	case setting("PROTOCOL") == "grpc":
		return false, fmt.Errorf("the OTLP protocol is grpc: use http/protobuf, which collectors take on port 4318")
	}
	return true, nil
}

func isTrue(variable string) bool { return strings.EqualFold(os.Getenv(variable), "true") }
