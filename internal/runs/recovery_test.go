package runs

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

func TestWorkThatWasTakenOnWithoutAnAnswerIsGivenUp(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	m := NewManager(Config{Store: db, Logger: slog.New(slog.DiscardHandler), Lease: 200 * time.Millisecond})
	defer m.Drain(0)
	m.Claim("under way") // This keeps the lease alive, as the other work of a busy process does.

	conn := db.As(store.Scope{Tenant: "home", User: "me"})
	var run store.Run
	err = conn.Write(t.Context(), func(ctx context.Context, c store.Conn) (err error) {
		for _, id := range []string{"lost", "under way"} {
			draft := store.Draft{ID: id, State: core.Committing, Holder: m.Holder, Attempts: 1}
			if err := c.AddDraft(ctx, draft); err != nil {
				return err
			}
			if err := c.UpdateDraft(ctx, draft); err != nil {
				return err
			}
		}
		run, _, err = c.Admit(ctx, store.NewRun{Status: store.Running, Holder: m.Holder})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		runs, runsErr := db.System().Held(t.Context(), m.Holder)
		drafts, draftsErr := db.System().HeldDrafts(t.Context(), m.Holder)
		if runsErr == nil && len(runs) == 0 && len(drafts) == 1 && drafts[0].ID == "under way" {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("it holds the runs %v (%v) and the drafts %v (%v)", runs, runsErr, drafts, draftsErr)
		}
	}
	if run, err = conn.Run(t.Context(), run.RunID); err != nil || !run.Lapsed {
		t.Errorf("the run cannot be taken over: %+v, %v", run, err)
	}
}
