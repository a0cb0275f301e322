package knowledge

import (
	"context"
	"crypto/rand"
	"database/sql"
	"slices"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

// One transaction writes about this much, so that other writers never wait long.
const (
	batchDocuments = 200
	batchBytes     = 1 << 20
)

// A writer stores one import's changes to a collection.
type writer struct {
	db     kaopu.DB
	into   Collection
	origin string
	report kaopu.ImportReport

	// before is what the collection held, also by key and by hash.
	before        []listing
	byKey, byHash map[string]listing
	// present has the keys that the import holds, and spared those of files with problems.
	present, spared map[string]bool
	// moved has the keys of documents that are now stored under this origin.
	moved map[string]bool
	// whole has the files that were read without a problem.
	whole map[string]bool

	batch []sealed
	bytes int
}

func (l *Library) newWriter(ctx context.Context, into Collection, origin string) (*writer, error) {
	if into.Kind == "" || into.Name == "" {
		return nil, kaopu.Errorf(kaopu.Invalid, "a collection needs a Kind and a Name")
	}
	before, err := l.listings(ctx, into.Key)
	w := &writer{
		db: l.app.DB(), into: into, origin: document.Hash(origin), report: kaopu.ImportReport{Problems: []kaopu.ImportProblem{}},
		before: before, byKey: map[string]listing{}, byHash: map[string]listing{},
		present: map[string]bool{}, spared: map[string]bool{}, moved: map[string]bool{}, whole: map[string]bool{},
	}
	for _, d := range before {
		w.byKey[d.key], w.byHash[d.hash] = d, d
	}
	return w, err
}

// put stores those of one file's documents that have changed.
func (w *writer) put(ctx context.Context, docs []document.Document) error {
	all, err := seal(w.into.Key, w.origin, docs)
	if err != nil {
		return err
	}
	for _, d := range all {
		w.present[d.Key] = true
		old, existed := w.byKey[d.Key]
		twin, copied := w.byHash[d.Hash]
		switch {
		case old.hash == d.Hash:
			w.report.Unchanged++
			if old.position == d.Position {
				continue
			}
		case existed:
			w.report.Updated++
		case copied && twin.origin != w.origin:
			// The same file came from another folder before. From now on it follows this one.
			w.report.Unchanged++
			w.moved[twin.key] = true
		default:
			w.report.Added++
		}
		w.batch, w.bytes = append(w.batch, d), w.bytes+len(d.body)
		if len(w.batch) >= batchDocuments || w.bytes >= batchBytes {
			if err := w.flush(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// change runs fn in a transaction that gives the collection a new revision.
func (w *writer) change(ctx context.Context, fn func(context.Context, kaopu.Tx) error) error {
	return w.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO knowledge_collections (tenant, kind, name, title, imported, revision, embedded)
			VALUES ($tenant, $1, $2, $3, 0, $4, '')
			ON CONFLICT (tenant, kind, name) DO UPDATE SET revision = excluded.revision`,
			w.into.Kind, w.into.Name, w.into.Title, rand.Text())
		if err != nil {
			return err
		}
		return fn(ctx, tx)
	})
}

func (w *writer) flush(ctx context.Context) error {
	batch := w.batch
	w.batch, w.bytes = nil, 0
	if len(batch) == 0 {
		return nil
	}
	return w.change(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		for _, d := range batch {
			_, err := tx.Exec(ctx, `INSERT INTO knowledge_documents (tenant, kind, name, id, origin, source, position, hash, body)
				VALUES ($tenant, $1, $2, $3, $4, $5, $6, $7, $8)
				ON CONFLICT (tenant, kind, name, id) DO UPDATE SET position = excluded.position, hash = excluded.hash, body = excluded.body`,
				w.into.Kind, w.into.Name, d.Key, w.origin, d.Source, d.Position, d.Hash, d.body)
			if _, existed := w.byKey[d.Key]; err == nil && existed {
				err = w.pruneVectors(ctx, tx, d)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// pruneVectors deletes the vectors of passages that a document no longer has.
func (w *writer) pruneVectors(ctx context.Context, tx kaopu.Tx, d sealed) error {
	const ofDocument = " FROM knowledge_vectors WHERE " + inCollection + " AND document = $3"
	ids, err := kaopu.Select(ctx, w.db, scanString, "SELECT passage"+ofDocument, w.into.Kind, w.into.Name, d.Key)
	kept := map[string]bool{}
	for _, p := range d.Passages {
		kept[p.ID] = true
	}
	for _, id := range ids {
		if err == nil && !kept[id] {
			_, err = tx.Exec(ctx, "DELETE"+ofDocument+" AND passage = $4", w.into.Kind, w.into.Name, d.Key, id)
		}
	}
	return err
}

func scanString(rows *sql.Rows, s *string) error { return rows.Scan(s) }

func (w *writer) remove(ctx context.Context, keys []string) error {
	for batch := range slices.Chunk(keys, batchDocuments) {
		err := w.change(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			for _, key := range batch {
				for _, rows := range []string{"knowledge_vectors WHERE document", "knowledge_documents WHERE id"} {
					if _, err := tx.Exec(ctx, "DELETE FROM "+rows+" = $3 AND "+inCollection, w.into.Kind, w.into.Name, key); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// finish removes the documents that have gone from a file that was read or,
// when mirroring, from the folder. Then it marks the collection as the newest.
func (w *writer) finish(ctx context.Context, mirror bool) error {
	if err := w.flush(ctx); err != nil {
		return err
	}
	var gone []string
	for _, d := range w.before {
		if !w.present[d.key] && !w.spared[d.key] && !w.moved[d.key] && (mirror || d.origin == w.origin && w.whole[d.source]) {
			gone = append(gone, d.key)
		}
	}
	w.report.Removed = len(gone)
	for key := range w.moved {
		gone = append(gone, key)
	}
	if err := w.remove(ctx, gone); err != nil {
		return err
	}
	return w.db.Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, "UPDATE knowledge_collections SET title = $3, imported = $4 WHERE "+inCollection,
			w.into.Kind, w.into.Name, w.into.Title, time.Now().UnixMicro())
		return err
	})
}
