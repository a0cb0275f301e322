package store

import (
	"context"
	"database/sql"
	"math"
)

// A Chunk is consecutive events of one run and epoch, the last being number Upto.
type Chunk struct {
	RunID
	Epoch, Upto int
	Payload     string
}

const selectChunks = `SELECT e.thread, e.pos, e.epoch, e.upto, e.payload
	FROM kaopu_threads t JOIN kaopu_events e ON e.thread = t.id WHERE t.tenant = $tenant `

func scanChunk(rows *sql.Rows, c *Chunk) error {
	return rows.Scan(&c.Thread, &c.Pos, &c.Epoch, &c.Upto, &c.Payload)
}

// Append stores a chunk, unless its run has been taken over or deleted.
func (c Conn) Append(ctx context.Context, chunk Chunk) error {
	changed, err := c.Exec(ctx, `INSERT INTO kaopu_events (thread, pos, epoch, upto, payload)
		SELECT thread, pos, epoch, $4, $5 FROM kaopu_runs WHERE thread = $1 AND pos = $2 AND epoch = $3 AND tenant = $tenant $share`,
		chunk.Thread, chunk.Pos, chunk.Epoch, chunk.Upto, chunk.Payload)
	return orNone(changed, err, ErrFenced)
}

// Chunks returns a run's chunks that end after event seq of epoch, in order.
func (c Conn) Chunks(ctx context.Context, id RunID, epoch, seq int) ([]Chunk, error) {
	return Select(ctx, c, scanChunk, selectChunks+`AND t.owner = $user AND t.id = $1 AND e.pos = $2 AND (e.epoch, e.upto) > ($3, $4)
		ORDER BY e.epoch, e.upto`, id.Thread, id.Pos, epoch, seq)
}

// ThreadChunks returns the chunks of a thread's runs after the one at pos, in order.
func (c Conn) ThreadChunks(ctx context.Context, thread string, pos int) ([]Chunk, error) {
	return c.ChunksBetween(ctx, thread, pos, math.MaxInt32)
}

// ChunksBetween is ThreadChunks up to and including the run at upto.
func (c Conn) ChunksBetween(ctx context.Context, thread string, pos, upto int) ([]Chunk, error) {
	return Select(ctx, c, scanChunk, selectChunks+`AND t.owner = $user AND t.id = $1 AND e.pos > $2 AND e.pos <= $3
		ORDER BY e.pos, e.epoch, e.upto`, thread, pos, upto)
}
