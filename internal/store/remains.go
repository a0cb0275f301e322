package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/kaopu-go/kaopu/core"
)

// Remains is what an edit cannot take back of the turns that it replaces. The model's history, the
// answer, the result, the chat page and the guard against a second write all read it.
type Remains struct {
	// Drafts are the writes that are made or under way, and the drafts that still wait. They include those of started runs.
	Drafts []Draft
	// Running are the runs that the turns have started, directly or not, and that have not ended.
	Running []Run
}

// RemainsOf returns what those runs have left, as it stands now.
func (c Conn) RemainsOf(ctx context.Context, runs ...RunID) (left Remains, _ error) {
	for queue := slices.Clone(runs); len(queue) > 0; queue = queue[1:] {
		// The concatenations keep SQLite on the thread's index.
		drafts, err := Select(ctx, c, scanDraft, selectDrafts+`thread = $1 AND run = $2 AND tenant || '' = $tenant AND owner || '' = $user
			ORDER BY id`, queue[0].Thread, queue[0].String())
		if err != nil {
			return Remains{}, err
		}
		left.Drafts = append(left.Drafts, slices.DeleteFunc(drafts, func(d Draft) bool {
			return !d.MayHaveWritten() && d.Public().State != core.Pending
		})...)
		started, err := c.StartedBy(ctx, queue[0])
		if err != nil {
			return Remains{}, err
		}
		for _, run := range started {
			if queue = append(queue, run.RunID); active(run.Status) == 1 || run.Status == Waiting {
				left.Running = append(left.Running, run)
			}
		}
	}
	return left, nil
}

// RemainsBefore returns what is left of the turns that the edit at id replaces.
func (c Conn) RemainsBefore(ctx context.Context, id RunID) (Remains, error) {
	replaced, err := c.ReplacedBefore(ctx, id)
	if err != nil {
		return Remains{}, err
	}
	return c.RemainsOf(ctx, replaced...)
}

// ReplacedBefore returns the turns between id and the last one that is still in the conversation, oldest first.
func (c Conn) ReplacedBefore(ctx context.Context, id RunID) (replaced []RunID, _ error) {
	for id.Pos--; id.Pos > 0; id.Pos-- {
		switch run, err := c.Run(ctx, id); {
		case errors.Is(err, ErrNotFound): // Its thread has been deleted.
			return nil, nil
		case err != nil:
			return nil, err
		case run.Replaced:
			replaced = slices.Insert(replaced, 0, id)
		case core.Kind(run.Kind) == core.KindAgent:
			return replaced, nil
		}
	}
	return replaced, nil
}

// startedBy selects the scope's runs that the run in $1 has started. The concatenations keep SQLite on the starter's index.
const startedBy = `WHERE r.starter = $1 AND r.tenant || '' = $tenant AND r.owner || '' = $user `

// StartedBy returns the runs that code within a run has started, oldest first.
func (c Conn) StartedBy(ctx context.Context, id RunID) ([]Run, error) {
	return Select(ctx, c, scanRun, selectRuns+startedBy+`ORDER BY r.thread, r.pos`, id.String())
}

// KeysStartedBy returns the idempotency keys of those runs that have this name. It leaves out the
// stopped and the failed, unless all is set.
func (c Conn) KeysStartedBy(ctx context.Context, id RunID, name string, all bool) ([]string, error) {
	return Select(ctx, c, func(rows *sql.Rows, key *string) error { return rows.Scan(key) },
		`SELECT r.request FROM kaopu_runs r `+startedBy+`AND r.name = $2 AND r.request IS NOT NULL
		AND ($3 = 1 OR r.status NOT IN ('stopped', 'failed'))`, id.String(), name, bit(all))
}
