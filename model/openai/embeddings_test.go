package openai_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/kaopu-go/kaopu/model/internal/wiretest"
	"github.com/kaopu-go/kaopu/model/openai"
)

const twoVectors = `{"data":[{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,2]}]}`

func embedder(body string) (*openai.Embedder, *wiretest.Provider) {
	m, p := serve(compatible(), body)
	return &openai.Embedder{Config: m.Config, Batch: 2}, p
}

func TestEmbeddingsComeInBatchesAndInOrder(t *testing.T) {
	e, p := embedder(twoVectors)
	vectors, err := e.Embed(t.Context(), []string{"a", "b", "c", ""})
	wiretest.Equal(t, err, nil)
	wiretest.Equal(t, vectors, [][]float32{{1, 2}, {3, 4}, {1, 2}, {3, 4}})
	p.Expect(t, "input", `["c","."]`)
}

func TestWrongVectorsAreAnError(t *testing.T) {
	for _, body := range []string{`{"data":[{"embedding":[1]}]}`, `{"data":[{"embedding":[1]},{"embedding":[1,2]}]}`, `{"data":[{},{}]}`} {
		e, _ := embedder(body)
		if _, err := e.Embed(t.Context(), []string{"a", "b"}); err == nil || !strings.Contains(err.Error(), "embedding model") {
			t.Errorf("%s gave %v", body, err)
		}
	}
}

func TestEmbeddingOutlastsBriefThrottling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, p := embedder(twoVectors)
		statuses := []int{429, 503, 200}
		p.Wrap = func(_ *http.Request, body io.Reader) io.Reader {
			p.Status, statuses = statuses[0], statuses[1:]
			return body
		}
		vectors, err := e.Embed(t.Context(), []string{"a", "b"})
		if err != nil || len(vectors) != 2 || len(statuses) != 0 {
			t.Errorf("got %v, %v", vectors, err)
		}
	})
}
