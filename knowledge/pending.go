// Package knowledge imports documents, and finds the passages that answer a question.
package knowledge

import (
	"context"
	"errors"
	"io/fs"

	"github.com/kaopu-go/kaopu"
)

var errPending = errors.New("knowledge: not implemented yet")

// A Library holds every tenant's documents. Its methods act for the caller of
// their context, and see only documents that hold at the caller's business time.
type Library struct{}

// Open registers the library's tables and job. Call it once for an App, and
// share the result. The embedder may be nil. Closing the App closes it.
func Open(ctx context.Context, app *kaopu.App, embedder Embedder) (*Library, error) {
	return &Library{}, nil
}

// Builtin adds a read-only collection that every tenant sees, unless it imports
// one of the same Key. The files are read on first use.
func (l *Library) Builtin(c Collection, files fs.FS) {}

// Import reads src into a collection, which it creates if need be.
func (l *Library) Import(ctx context.Context, into Collection, src kaopu.Import, mode ImportMode) (kaopu.ImportReport, error) {
	return kaopu.ImportReport{}, errPending
}

// Collections lists those of a kind: the newest import first, built-in ones last.
func (l *Library) Collections(ctx context.Context, kind string) ([]Collection, error) {
	return nil, errPending
}

// Remove deletes a collection in tx, which is an action's or DB.Write's.
func (l *Library) Remove(ctx context.Context, tx kaopu.Tx, key Key) error { return errPending }

// Documents returns a collection's documents in reading order, or NotFound.
func (l *Library) Documents(ctx context.Context, key Key) ([]Document, error) { return nil, errPending }

// Passage returns a passage by its ID, or NotFound.
func (l *Library) Passage(ctx context.Context, id string) (Passage, error) {
	return Passage{}, errPending
}

// Search ranks passages. An empty query finds nothing.
func (l *Library) Search(ctx context.Context, q Query) (Results, error) { return Results{}, errPending }

// Evidence finds the best passages for a question as a person would put it.
func (l *Library) Evidence(ctx context.Context, q Query) (Evidence, error) {
	return Evidence{}, errPending
}

// Scores measure one mode on a retrieval set.
type Scores struct {
	NDCG10  float64 `json:"ndcg10"`
	Recall5 float64 `json:"recall5"`
	P50     float64 `json:"p50_ms"`
}

// A Report compares the modes. Vector and Hybrid are nil without an Embedder.
type Report struct {
	Keyword Scores  `json:"keyword"`
	Vector  *Scores `json:"vector,omitempty"`
	Hybrid  *Scores `json:"hybrid,omitempty"`
}

// String lays the report out as a table.
func (r Report) String() string { return "" }

// Evaluate indexes a set in BEIR layout in scratch storage, and scores its queries.
func Evaluate(ctx context.Context, set fs.FS, embedder Embedder) (Report, error) {
	return Report{}, errPending
}
