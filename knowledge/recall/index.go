package recall

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/seal"
	"github.com/kaopu-go/kaopu/internal/store"
	"github.com/kaopu-go/kaopu/knowledge/internal/embedding"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

const (
	// batch is how many turns are indexed in one transaction, or embedded for one search.
	batch = 200
	// embedRunes of text fit the 512 tokens that small models take.
	embedRunes = 450
	// embedTime is how long a search waits for the embedder.
	embedTime = 20 * time.Second
)

// said is what may be found of one turn.
type said struct {
	question, answer string
	at               time.Time
}

// read returns nothing of a turn that is damaged or gone, or that is about a preference.
func read(ctx context.Context, conn store.Conn, id store.RunID) (said, error) {
	chunks, err := conn.Chunks(ctx, id, 0, 0)
	past, _ := journal.DecodeThread(chunks)
	if len(past) == 0 {
		return said{}, err
	}
	first, t := past[0].Records[0], journal.TranscriptOf(past[0].Records)
	if first.Origin.Forgotten || slices.ContainsFunc(t.Results, func(r *journal.Record) bool { return r.Personal }) {
		return said{}, nil
	}
	s := said{question: first.Start.Question, at: first.At}
	// An answer that repeats other threads would keep them findable after they are deleted.
	if !slices.ContainsFunc(t.Results, func(r *journal.Record) bool { return r.Call.Name == toolName }) {
		s.answer = seal.Without(t.Settled + t.Partial)
	}
	return s, nil
}

func (s said) String() string {
	return strings.TrimSpace(s.question + "\n" + strings.ReplaceAll(s.answer, seal.Deleted, " "))
}

func scanRunID(rows *sql.Rows, id *store.RunID) error { return rows.Scan(&id.Thread, &id.Pos) }

// catchUp indexes the caller's turns that have ended.
func catchUp(ctx context.Context, conn store.Conn, analyzer *terms.Analyzer) error {
	missing, err := store.Select(ctx, conn, scanRunID, `SELECT r.thread, r.pos FROM kaopu_threads t JOIN kaopu_runs r ON r.thread = t.id
		WHERE t.tenant = $tenant AND t.owner = $user AND t.agent <> '' AND r.kind = $1 AND r.active = 0 AND r.replaced = 0
		AND NOT EXISTS (SELECT 1 FROM kaopu_recall x WHERE x.thread = r.thread AND x.pos = r.pos) ORDER BY r.thread, r.pos`, string(core.KindAgent))
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(missing, batch) {
		joined := make([]string, len(ids))
		for i, id := range ids {
			s, err := read(ctx, conn, id)
			if err != nil {
				return err
			}
			if words, count := analyzer.Join(s.String()); count > 0 {
				joined[i] = " " + words + " "
			}
		}
		err := conn.Write(ctx, func(ctx context.Context, c store.Conn) (err error) {
			for i := 0; i < len(ids) && err == nil; i++ {
				_, err = c.Exec(ctx, `INSERT INTO kaopu_recall (thread, pos, tenant, owner, terms)
					SELECT id, $2, tenant, owner, $3 FROM kaopu_threads WHERE id = $1 AND tenant = $tenant $share
					ON CONFLICT (thread, pos) DO NOTHING`, ids[i].Thread, ids[i].Pos, joined[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// embed returns the vector of query, and stores those of the newest turns that lack one.
func (x *Index) embed(ctx context.Context, conn store.Conn, query string) ([]byte, error) {
	ids, err := store.Select(ctx, conn, scanRunID, `SELECT thread, pos FROM kaopu_recall
		WHERE tenant = $tenant AND owner = $user AND terms <> '' AND model <> $1 ORDER BY thread DESC, pos DESC LIMIT $2`, x.embedder.Name(), batch)
	if err != nil {
		return nil, err
	}
	texts := []string{say.Clip(query, embedRunes)}
	for _, id := range ids {
		s, err := read(ctx, conn, id)
		if err != nil {
			return nil, err
		}
		texts = append(texts, say.Clip(s.String(), embedRunes))
	}
	timed, cancel := context.WithTimeout(ctx, embedTime)
	defer cancel()
	vectors, err := x.embedder.Embed(timed, texts)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("%s gave %d vectors for %d texts", x.embedder.Name(), len(vectors), len(texts))
	}
	if len(ids) > 0 {
		err = conn.Write(ctx, func(ctx context.Context, c store.Conn) (err error) {
			for i := 0; i < len(ids) && err == nil; i++ {
				_, err = c.Exec(ctx, `UPDATE kaopu_recall SET model = $3, vector = $4 WHERE thread = $1 AND pos = $2 AND tenant = $tenant`,
					ids[i].Thread, ids[i].Pos, x.embedder.Name(), embedding.Quantize(vectors[i+1]))
			}
			return err
		})
	}
	return embedding.Quantize(vectors[0]), err
}
