package journal

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

// A Past is one run of a thread, read from storage.
type Past struct {
	Pos     int
	Records []Record
}

// Start returns what the run was to do.
func (p Past) Start() *core.Start { return p.Records[0].Start }

// StartOf reads what a run was to do. That of a deleted or damaged run is empty.
func StartOf(ctx context.Context, conn store.Conn, id store.RunID) (core.Start, error) {
	chunks, err := conn.Chunks(ctx, id, 0, 0)
	if past, _ := DecodeThread(chunks[:min(len(chunks), 1)]); len(past) > 0 {
		return *past[0].Start(), err
	}
	return core.Start{}, err
}

// DecodeThread returns the runs in a thread's chunks, and the error of the last one that cannot be read, which it leaves out.
func DecodeThread(chunks []store.Chunk) (runs []Past, damage error) {
	for own := range ByRun(chunks) {
		if records, err := DecodeRun(own); err != nil {
			damage = err
		} else {
			runs = append(runs, Past{own[0].Pos, records})
		}
	}
	return runs, damage
}

// Replaced returns the places of the turns that are out of the conversation as it stands
// just before the run at pos. An edit goes on from just before the turn that it replaces, so
// the conversation is found by walking back from the end and jumping at each edit.
func Replaced(runs []Past, pos int) (out map[int]bool) {
	for _, run := range slices.Backward(runs) {
		start := run.Start()
		if start.Kind == core.KindAgent && run.Pos >= pos {
			if out == nil {
				out = map[int]bool{}
			}
			out[run.Pos] = true
		}
		if run.Pos <= pos && start.Replaces != "" {
			pos = store.ParseRunID(start.Replaces).Pos
		}
	}
	return out
}
