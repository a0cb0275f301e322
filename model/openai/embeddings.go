package openai

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// An Embedder turns texts into vectors at an OpenAI-compatible endpoint. Its
// fields may be changed until it is first used.
type Embedder struct {
	Config Config
	// Batch is the most texts in one request. Zero means 32.
	Batch int
}

// Name returns "provider/model".
func (e *Embedder) Name() string { return e.Config.Name }

// Embed returns one vector for each text, in order and all of one length. A
// request that is throttled or meets a server's error is tried three times.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	size := e.Batch
	if size <= 0 {
		size = 32
	}
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, size) {
		more, err := e.persist(ctx, batch)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, more...)
	}
	for _, vector := range vectors {
		if len(vector) == 0 || len(vector) != len(vectors[0]) {
			return nil, wire.Fatalf(&e.Config, "the vectors are missing or differ in length. Check that this is an embedding model")
		}
	}
	return vectors, nil
}

func (e *Embedder) persist(ctx context.Context, texts []string) ([][]float32, error) {
	const attempts, longestWait = 3, 30 * time.Second
	for attempt := 1; ; attempt++ {
		vectors, err := e.request(ctx, texts)
		failure, ok := errors.AsType[*kaopu.ModelError](err)
		if !ok || !failure.Retry || failure.Status == 0 || attempt == attempts || failure.RetryAfter > longestWait {
			return vectors, err
		}
		select {
		case <-time.After(max(failure.RetryAfter, time.Duration(attempt)*200*time.Millisecond)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (e *Embedder) request(ctx context.Context, texts []string) ([][]float32, error) {
	body := struct {
		Model  string     `json:"model"`
		Input  []string   `json:"input"`
		Format string     `json:"encoding_format"`
		Extra  kaopu.JSON `json:",embed"`
	}{wire.ModelID(&e.Config), slices.Clone(texts), "float", e.Config.Extra}
	for i, text := range texts {
		// Providers refuse a whole batch for one blank text.
		if strings.TrimSpace(text) == "" {
			body.Input[i] = "."
		}
	}
	response, err := wire.Post(ctx, &e.Config, "/embeddings", wire.Bearer(&e.Config), &body)
	if err != nil {
		return nil, err
	}
	defer response.Close()
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var answer struct {
		Data  []item      `json:"data"`
		Error *wire.Fault `json:"error"`
	}
	switch err := response.Decode(&answer); {
	case err != nil:
		return nil, err
	case answer.Error != nil:
		return nil, answer.Error.Err(&e.Config)
	case len(answer.Data) != len(texts):
		return nil, wire.Fatalf(&e.Config, "got %d vectors for %d texts. Check that this is an embedding model", len(answer.Data), len(texts))
	}
	// A stable sort keeps the order of an endpoint that gives no indexes.
	slices.SortStableFunc(answer.Data, func(a, b item) int { return a.Index - b.Index })
	vectors := make([][]float32, len(texts))
	for i, item := range answer.Data {
		vectors[i] = item.Embedding
	}
	return vectors, nil
}
