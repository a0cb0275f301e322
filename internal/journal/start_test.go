package journal

import (
	"context"
	"testing"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/store"
)

func TestADeferredStartSharesTheFirstCommit(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	scope, row := store.Scope{Tenant: "home", User: "me"}, store.NewRun{Status: store.Running}
	conn, run := db.As(scope), row.Opening(scope)
	start := Record{Event: core.Event{Type: core.EventStart, Start: &core.Start{}, Epoch: 1, Seq: 1}, Origin: &Origin{}}

	var log Log
	log.Open(conn, run, []Record{start}, func() { t.Error("the run was stopped") })
	log.DeferStart(func(ctx context.Context, c store.Conn, first store.Chunk) error {
		row.First = first
		_, _, err := c.Admit(ctx, row)
		return err
	})
	for _, err := range []error{log.Say("one"), log.AwaitStart(), log.Say("two"), log.Sync()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	chunks, err := conn.Chunks(t.Context(), run.RunID, 0, 0)
	if err != nil || len(chunks) != 2 || chunks[0].Upto != 2 {
		t.Fatalf("stored %+v, %v, want the start with the first piece, and then the second", chunks, err)
	}
	if records, err := DecodeRun(chunks); err != nil || TranscriptOf(records).Partial != "onetwo" {
		t.Errorf("read back %+v, %v", records, err)
	}
}
