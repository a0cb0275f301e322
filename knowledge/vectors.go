package knowledge

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/embedding"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
)

const (
	// embedBatch is how many vectors are made and stored at a time.
	embedBatch = 32
	// embedBytes of text fit the 512 tokens that small models take.
	embedBytes = 1400
)

// A vector is an embedding, scaled so that its largest part fills a signed byte.
type vector struct {
	Passage string
	Parts   []byte
	length  float32
	// document is the key of the passage's document, and text is what is embedded.
	document, text string
}

// A vectorSet holds all of a collection's vectors at one revision.
type vectorSet struct {
	revision string
	vectors  []vector
}

func newVectorSet(revision string, vectors []vector) *vectorSet {
	for i := range vectors {
		vectors[i].length = embedding.Length(vectors[i].Parts)
	}
	return &vectorSet{revision, vectors}
}

// stamp returns what a collection's "embedded" column holds when its vectors are complete.
func (l *Library) stamp(revision string) string { return revision + " " + l.embedder.Name() }

// blankVectors returns a vector without Parts for each passage of docs.
func blankVectors(docs []index.Stored) []vector {
	var out []vector
	for _, d := range docs {
		for _, p := range d.Passages {
			text := strings.TrimSpace(fullTitle(&d.Head, p) + "\n" + document.Visible(p.Text))
			out = append(out, vector{Passage: p.ID, document: d.Key, text: document.Clip(text, embedBytes)})
		}
	}
	return out
}

// fill sets the Parts of each vector from its text.
func (l *Library) fill(ctx context.Context, vectors []vector) error {
	texts := make([]string, len(vectors))
	for i, v := range vectors {
		texts[i] = v.text
	}
	made, err := l.embedder.Embed(ctx, texts)
	if err != nil {
		return err
	}
	if len(made) != len(texts) {
		return fmt.Errorf("%s returned %d vectors for %d texts", l.embedder.Name(), len(made), len(texts))
	}
	for i := range vectors {
		vectors[i].Parts = embedding.Quantize(made[i])
	}
	return nil
}

// embed makes the vectors that an imported collection lacks. Each batch is
// stored as it comes, so a later call goes on where this one stopped.
func (l *Library) embed(ctx context.Context, key Key) error {
	if l.embedder == nil {
		return nil
	}
	h, err := l.state(ctx, key)
	if err != nil || h.revision == "" || h.embedded == l.stamp(h.revision) {
		return err
	}
	rows, err := kaopu.Select(ctx, l.app.DB(), scanString,
		"SELECT document || passage FROM knowledge_vectors WHERE "+inCollection+" AND model = $3", key.Kind, key.Name, l.embedder.Name())
	if err != nil {
		return err
	}
	have := make(map[string]bool, len(rows))
	for _, row := range rows {
		have[row] = true
	}
	docs, err := l.stored(ctx, h, nil)
	if err != nil {
		return err
	}
	lacking := slices.DeleteFunc(blankVectors(docs), func(v vector) bool { return have[v.document+v.Passage] })
	for batch := range slices.Chunk(lacking, embedBatch) {
		if err := l.fill(ctx, batch); err != nil {
			return err
		}
		if err := l.storeVectors(ctx, h, batch, h.embedded); err != nil {
			return err
		}
	}
	return l.storeVectors(ctx, h, nil, l.stamp(h.revision))
}

// storeVectors writes vectors and the collection's stamp, unless the collection has changed.
func (l *Library) storeVectors(ctx context.Context, h state, vectors []vector, stamp string) error {
	return l.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		n, err := tx.Exec(ctx, "UPDATE knowledge_collections SET embedded = $4 WHERE "+inCollection+" AND revision = $3",
			h.Kind, h.Name, h.revision, stamp)
		if err == nil && n == 0 {
			return errRevised
		}
		for _, v := range vectors {
			if err == nil {
				_, err = tx.Exec(ctx, `INSERT INTO knowledge_vectors (tenant, kind, name, document, passage, model, vector)
					VALUES ($tenant, $1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
					h.Kind, h.Name, v.document, v.Passage, l.embedder.Name(), v.Parts)
			}
		}
		return err
	})
}

// embedAll finishes every tenant's vectors.
func (l *Library) embedAll(ctx context.Context) error {
	type task struct {
		tenant string
		key    Key
	}
	tasks, err := kaopu.Select(ctx, l.app.DB().Unscoped(), func(rows *sql.Rows, t *task) error {
		return rows.Scan(&t.tenant, &t.key.Kind, &t.key.Name)
	}, "SELECT tenant, kind, name FROM knowledge_collections WHERE embedded <> revision || $1 ORDER BY imported", l.stamp(""))
	for _, t := range tasks {
		if e := l.embed(kaopu.WithCaller(ctx, kaopu.Caller{User: "knowledge", Tenant: t.tenant}), t.key); !errors.Is(e, errRevised) {
			err = errors.Join(err, e)
		}
	}
	return err
}

// vectorsOf returns a collection's vectors, or nil if some are still lacking.
func (l *Library) vectorsOf(ctx context.Context, h state) (*vectorSet, error) {
	if h.embedded != l.stamp(h.revision) {
		return nil, nil
	}
	s, err := l.cache(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if set := s.vectors[h.Key]; set != nil && set.revision == h.revision {
		return set, nil
	}
	vectors, err := kaopu.Select(ctx, l.app.DB(), func(rows *sql.Rows, v *vector) error { return rows.Scan(&v.Passage, &v.Parts) },
		"SELECT passage, vector FROM knowledge_vectors WHERE "+inCollection+" AND model = $3", h.Kind, h.Name, l.embedder.Name())
	if err != nil {
		return nil, err
	}
	s.vectors[h.Key] = newVectorSet(h.revision, vectors)
	return s.vectors[h.Key], nil
}
