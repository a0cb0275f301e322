package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// The whole suite runs on PostgreSQL when KAOPU_TEST_DATABASE_URL is set. This
// test keeps CI from passing without one.
func TestPostgreSQLIsUsedWhenItIsConfigured(t *testing.T) {
	n := newNotebook(t)
	n.config = postgresConfig(t, n.model)
	n.confirm(n.open().draft("", `{"text":"nul \u0000 and 中文"}`))
	var version string
	check(t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT version()`).Scan(&version))
	contains(t, "version", version, "PostgreSQL")
	contains(t, "note", n.notes()[0], "中文")
}

func TestProcessesThatStartTogetherMigrateSafely(t *testing.T) {
	config, errs := kaoputest.Config(t, nil), make([]error, 6)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			app, err := kaopu.Open(t.Context(), config, &kaopu.Tables{Name: "notes", Migrations: os.DirFS("testdata/notes")})
			if errs[i] = err; err == nil {
				errs[i] = app.Close()
			}
		})
	}
	all.Wait()
	check(t, errors.Join(errs...))
}

func TestAFailedWriteDoesNotUndoThoseCommittedWithIt(t *testing.T) {
	n := newNotebook(t).open()
	var all sync.WaitGroup
	for i := range 60 {
		all.Go(func() {
			err := n.DB().Write(n.ctx, func(ctx context.Context, tx kaopu.Tx) error {
				if _, err := tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $user, $1)`, fmt.Sprint(i%3)); err != nil || i%3 == 0 {
					return err
				}
				if i%3 == 1 {
					return errors.New("changed my mind")
				}
				_, err := tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $user, NULL)`)
				return err
			})
			equal(t, "succeeded", err == nil, i%3 == 0)
		})
	}
	all.Wait()
	notes := n.notes()
	equal(t, "count and last", fmt.Sprint(len(notes), " ", notes[len(notes)-1]), "20 0")
}

func TestATransactionCannotBeUsedAfterItsFunctionReturns(t *testing.T) {
	n := newNotebook(t).open()
	var kept kaopu.Tx
	check(t, n.DB().Write(n.ctx, func(_ context.Context, tx kaopu.Tx) error { kept = tx; return nil }))
	if _, err := kept.Exec(n.ctx, `INSERT INTO notes VALUES ($tenant, $user, 'late')`); err == nil {
		t.Error("a late write worked")
	}
}

func TestDataFromANewerProgramIsRefused(t *testing.T) {
	n := newNotebook(t).open()
	n.exec(`INSERT INTO kaopu_version (version_id, is_applied) VALUES (999, true)`)
	_, err := kaopu.Open(n.ctx, n.config)
	contains(t, "error", fmt.Sprint(err), "use a newer one")
}

func TestTheDatabaseIsPrivateWhateverItsFolderIsCalled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	config := kaopu.Config{Dir: filepath.Join(t.TempDir(), "我的 data?x=1#%20")}
	kaoputest.Open(t, config)
	for _, name := range []string{"kaopu.db", "kaopu.db-wal"} {
		info, err := os.Stat(filepath.Join(config.Dir, name))
		check(t, err)
		equal(t, "the mode of "+name, info.Mode().Perm(), 0o600)
	}
}

func TestAsksWithNoCallerFailNobodyElse(t *testing.T) {
	n := newNotebook(t).open()
	n.model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return say("Hello.") }
	var all sync.WaitGroup
	for i := range 120 {
		all.Go(func() {
			ctx, anonymous := n.ctx, i%6 == 0
			if anonymous {
				ctx = t.Context()
			}
			_, err := n.Ask(ctx, kaopu.Ask{Agent: "notes", Text: "hi"})
			equal(t, "failed", err != nil, anonymous)
		})
	}
	all.Wait()
}

func TestAMisnamedMigrationIsRefusedWithTheRule(t *testing.T) {
	n := newNotebook(t).open()
	file := &fstest.MapFile{Data: []byte("-- +goose Up\nSELECT 1;")}
	for i, files := range []fstest.MapFS{{"001.sql": file}, {"init.sql": file}, {"001_a.sql": file, "002.sql": file}} {
		contains(t, "the error", fmt.Sprint(n.Register(n.ctx, &kaopu.Tables{Name: fmt.Sprint("shop", i), Migrations: files})), "001_notes.sql")
	}
}
