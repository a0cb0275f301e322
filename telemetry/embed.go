package telemetry

import (
	"context"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

// Embedder returns e, which may be nil, with each call recorded. Embeddings are not
// in the journal, so their spans are not children of a run's.
func (r *Recorder) Embedder(e core.Embedder) core.Embedder {
	if e == nil || !r.exports {
		return e
	}
	return embedder{e, r}
}

type embedder struct {
	core.Embedder
	recorder *Recorder
}

func (e embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	op := e.recorder.beginModel(ctx, "embeddings", e.Name(), time.Now())
	vectors, err := e.Embedder.Embed(op.ctx, texts)
	end, at := outcome{status: core.StatusFinished}, time.Now()
	if err != nil {
		end = outcome{core.StatusFailed, kaopu.Unavailable, err.Error()}
	}
	op.measure(e.recorder.modelTime, at, end)
	e.recorder.end(op, at, end)
	return vectors, err
}
