package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu/internal/drafts"
	"github.com/kaopu-go/kaopu/internal/journal"
	"github.com/kaopu-go/kaopu/internal/loop"
	"github.com/kaopu-go/kaopu/internal/store"
)

// During a deploy, processes with different code share the data. Each takes only the runs whose
// code it has, and tells the others what that is, so that all can tell a run that nobody can run.

// has reports whether this process has the code of that name.
func (e *Engine) has(code string) bool {
	agent, isPlain := strings.CutSuffix(code, store.CodeName("", ""))
	return e.Tools.Version(code) != nil || isPlain && slices.ContainsFunc(e.Agents.All(), func(ag *loop.Agent) bool { return ag.Name == agent })
}

// code lists the names of all the code that this process has.
func (e *Engine) code() string {
	var names []string
	for _, agent := range e.Agents.All() {
		names = append(names, store.CodeName(agent.Name, ""))
	}
	for _, c := range e.Tools.Versions() {
		if names = append(names, c.Code()); c.Action != nil {
			names = append(names, drafts.ActionCode(c.Name, c.Action.Version))
		}
	}
	return store.CodeList(names)
}

// upgradeVersions copies the versions of the unfinished runs in stored format 1 from their journals to their rows.
func upgradeVersions(ctx context.Context, db *store.DB) error {
	return db.Upgrade(ctx, "versions", func() error {
		unversioned, err := db.System().Unversioned(ctx)
		for _, run := range unversioned {
			conn := db.As(run.Scope)
			chunks, err := conn.Chunks(ctx, run.RunID, 0, 0)
			if records, damage := journal.DecodeRun(chunks); err == nil && damage == nil {
				err = conn.SetVersion(ctx, run.RunID, records[0].Origin.Version)
			}
			if err != nil {
				return err
			}
		}
		return err
	})
}
