package runs

import (
	"context"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/store"
)

// Results returns the results so far of the runs that f selects.
func (m *Manager) Results(ctx context.Context, f core.RunFilter) ([]core.Result, error) {
	rows, err := m.Store.For(ctx).Runs(ctx, f)
	if err != nil {
		return nil, err
	}
	chunks, err := m.chunksOf(ctx, rows)
	if err != nil {
		return nil, err
	}
	return m.results(ctx, rows, chunks)
}

// ResultsOn returns the results so far of every run on some of the caller's threads, each thread's oldest first.
func (m *Manager) ResultsOn(ctx context.Context, threads []string) ([]core.Result, error) {
	rows, err := m.Store.For(ctx).RunsOn(ctx, threads)
	if err != nil {
		return nil, err
	}
	chunks, err := m.Store.For(ctx).ChunksOn(ctx, threads)
	if err != nil {
		return nil, err
	}
	return m.results(ctx, rows, chunks)
}

// chunksOf reads the journals of runs that are listed newest first. Those that follow each other in a thread take one query.
func (m *Manager) chunksOf(ctx context.Context, runs []store.Run) (all []store.Chunk, _ error) {
	for len(runs) > 0 {
		newest, n := runs[0], 1
		for n < len(runs) && runs[n].Thread == newest.Thread && runs[n].Pos == newest.Pos-n {
			n++
		}
		chunks, err := m.Store.For(ctx).ChunksBetween(ctx, newest.Thread, newest.Pos-n, newest.Pos)
		if err != nil {
			return nil, err
		}
		all, runs = append(all, chunks...), runs[n:]
	}
	return all, nil
}

// A readRun is a run with its journal so far.
type readRun struct {
	records  []journal.Record
	status   core.Status
	replaced bool
}

// results sums up runs from their chunks. It leaves out any whose thread has just been deleted.
func (m *Manager) results(ctx context.Context, rows []store.Run, chunks []store.Chunk) (_ []core.Result, err error) {
	byRun := make(map[store.RunID][]store.Chunk, len(rows))
	for own := range journal.ByRun(chunks) {
		byRun[own[0].RunID] = own
	}
	var read []readRun
	for _, row := range rows {
		run := readRun{status: core.Status(row.Status), replaced: row.Replaced}
		if x := m.handle(row.RunID).local(ctx); x != nil {
			run.records, run.status, _ = x.Log.All()
		} else if run.records, err = recordsOf(ctx, row, byRun[row.RunID], journal.Cursor{}); core.CodeOf(err) == core.NotFound {
			continue
		} else if err != nil {
			return nil, err
		}
		read = append(read, run)
	}
	view := m.View(ctx)
	if view.drafts, err = view.draftsIn(read); err != nil {
		return nil, err
	}
	results := make([]core.Result, len(read))
	for i, run := range read {
		if results[i], err = view.Result(run.records, run.status); err == nil && run.replaced {
			err = view.markReplaced(&results[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// draftsIn reads the drafts that the runs' records name, by id.
func (v View) draftsIn(runs []readRun) (map[string]store.Draft, error) {
	var ids []string
	for _, run := range runs {
		for i := range run.records {
			if id := run.records[i].DraftID; id != "" {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	rows, err := v.conn.DraftsAmong(v.ctx, slices.Compact(ids))
	byID := make(map[string]store.Draft, len(rows))
	for _, row := range rows {
		byID[row.ID] = row
	}
	return byID, err
}
