package knowledge

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
)

// One transaction writes about this much, so that other writers never wait long.
const (
	batchDocuments = 200
	batchBytes     = 1 << 20
)

var errRevised = errors.New("the collection changed meanwhile")

// A batch is the part of a plan that one transaction writes.
type batch struct {
	puts    []index.Stored
	bodies  []string
	deletes []string
	last    bool
}

// write carries out a plan, or returns errRevised. The collection is marked as
// unfinished until the last batch, and removals come after all additions, so an
// interrupted import loses nothing. Most imports fit in one batch.
func (l *Library) write(ctx context.Context, p *plan) error {
	for {
		b, err := p.nextBatch()
		if err != nil {
			return err
		}
		revision := p.revision
		if len(b.puts)+len(b.deletes) > 0 {
			revision = rand.Text()
		}
		err = l.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error {
			if err := p.advance(ctx, tx, revision, b.last); err != nil {
				return err
			}
			return l.writeBatch(ctx, tx, p, b)
		})
		if err != nil || b.last {
			return err
		}
		p.revision = revision
	}
}

// nextBatch takes a batch off the plan.
func (p *plan) nextBatch() (b batch, _ error) {
	for size := 0; len(p.puts) > 0 && len(b.puts) < batchDocuments && size < batchBytes; p.puts = p.puts[1:] {
		body, err := json.Marshal(p.puts[0].Document)
		if err != nil {
			return b, err
		}
		b.puts, b.bodies, size = append(b.puts, p.puts[0]), append(b.bodies, string(body)), size+len(body)
		for _, picture := range p.puts[0].Figures {
			size += len(picture)
		}
	}
	if len(p.puts) == 0 {
		n := min(len(p.deletes), batchDocuments)
		b.deletes, p.deletes = p.deletes[:n], p.deletes[n:]
		b.last = len(p.deletes) == 0
	}
	return b, nil
}

// advance moves the collection from the plan's revision to the next. The last batch also makes it the newest.
func (p *plan) advance(ctx context.Context, tx kaopu.Tx, next string, last bool) error {
	kind, name := p.into.Kind, p.into.Name
	if p.revision == "" {
		_, err := tx.Exec(ctx, `INSERT INTO knowledge_collections (tenant, kind, name, title, imported, revision, embedded)
			VALUES ($tenant, $1, $2, $3, 0, '', '') ON CONFLICT DO NOTHING`, kind, name, p.into.Title)
		if err != nil {
			return err
		}
	}
	changed, err := tx.Exec(ctx, "UPDATE knowledge_collections SET revision = $4, unfinished = 1 WHERE "+inCollection+" AND revision = $3",
		kind, name, p.revision, next)
	if err == nil && changed == 0 {
		return errRevised
	}
	if err == nil && last {
		_, err = tx.Exec(ctx, "UPDATE knowledge_collections SET title = $3, imported = $4, unfinished = 0 WHERE "+inCollection,
			kind, name, p.into.Title, time.Now().UnixMicro())
	}
	return err
}

func (l *Library) writeBatch(ctx context.Context, tx kaopu.Tx, p *plan, b batch) error {
	if err := l.recordMoves(ctx, tx, p, b); err != nil {
		return err
	}
	for i, d := range b.puts {
		_, err := tx.Exec(ctx, `INSERT INTO knowledge_documents (tenant, kind, name, id, origin, source, position, hash, body, reading)
			VALUES ($tenant, $1, $2, $3, $4, $5, $6, $7, $8, $9)
			ON CONFLICT (tenant, kind, name, id) DO UPDATE
			SET position = excluded.position, hash = excluded.hash, body = excluded.body, reading = excluded.reading`,
			p.into.Kind, p.into.Name, d.Key, p.origin, d.Source, d.Position, d.Hash, b.bodies[i], d.Reading)
		_, existed := p.byKey[d.Key]
		if err == nil && existed {
			err = l.pruneVectors(ctx, tx, p.into.Key, d)
		}
		if err == nil {
			err = writeFigures(ctx, tx, p.into.Key, d, existed)
		}
		if err != nil {
			return err
		}
	}
	return deleteDocuments(ctx, tx, p.into.Key, b.deletes)
}

// pruneVectors deletes the vectors of passages that a document no longer has.
func (l *Library) pruneVectors(ctx context.Context, tx kaopu.Tx, key Key, d index.Stored) error {
	const ofDocument = " FROM knowledge_vectors WHERE " + inCollection + " AND document = $3"
	ids, err := kaopu.Select(ctx, l.app.DB(), scanString, "SELECT passage"+ofDocument, key.Kind, key.Name, d.Key)
	kept := map[string]bool{}
	for _, p := range d.Passages {
		kept[p.ID] = true
	}
	for _, id := range ids {
		if err == nil && !kept[id] {
			_, err = tx.Exec(ctx, "DELETE"+ofDocument+" AND passage = $4", key.Kind, key.Name, d.Key, id)
		}
	}
	return err
}

func scanString(rows *sql.Rows, s *string) error { return rows.Scan(s) }

func deleteDocuments(ctx context.Context, tx kaopu.Tx, key Key, ids []string) error {
	for _, id := range ids {
		for _, rows := range []string{"knowledge_vectors WHERE document", "knowledge_figures WHERE document", "knowledge_documents WHERE id"} {
			if _, err := tx.Exec(ctx, "DELETE FROM "+rows+" = $3 AND "+inCollection, key.Kind, key.Name, id); err != nil {
				return err
			}
		}
	}
	return nil
}
