package kaopu_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

// A household is a notebook with a table that the tenant shares, and with data of
// me and bob in home and of me in away. Each person's data holds their mark.
type household struct {
	*notebook
	people map[string]context.Context
	erased []string
}

func newHousehold(t *testing.T) *household {
	h := &household{notebook: newNotebook(t), people: map[string]context.Context{}}
	h.agent.Remembers = true
	h.extra = []kaopu.Part{&kaopu.Tables{Name: "shelf", Secrets: []string{"shelf_boxes.secret"},
		Migrations: fstest.MapFS{"001_shelf.sql": {Data: []byte(`-- +goose Up
			CREATE TABLE IF NOT EXISTS shelf_old (tenant TEXT NOT NULL, id TEXT PRIMARY KEY, secret TEXT, weight DOUBLE PRECISION, photo BYTEA);
			ALTER TABLE shelf_old RENAME TO shelf_boxes;
			CREATE TABLE shelf_labels (tenant TEXT NOT NULL, box TEXT REFERENCES shelf_boxes (id));`)}},
		Erased: func(ctx context.Context) error {
			h.erased = append(h.erased, kaopu.CallerOf(ctx).Tenant)
			return nil
		}}}
	h.open()
	h.exec(`CREATE TABLE strangers (tenant TEXT, owner TEXT)`)
	h.exec(`INSERT INTO strangers VALUES ('home', 'me')`)
	for mark, who := range map[string][2]string{"ANNS": {"me", "home"}, "BOBS": {"bob", "home"}, "AWAY": {"me", "away"}} {
		h.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.User, c.Tenant = who[0], who[1] })
		h.people[mark] = h.ctx
		_, err := h.Submit(h.ctx, "rememberPreference", kaopu.JSON(`{"text":"`+mark+` preference","shared":true}`))
		check(t, err)
		h.confirm(h.draft("", `{"text":"`+mark+` note"}`))
		h.draft("", `{"text":"`+mark+` draft"}`)
		h.exec(`INSERT INTO shelf_boxes VALUES ($tenant, $1, 'password', 1.5, $2)`, "box of "+strings.ToLower(mark), []byte{0xff})
		h.exec(`INSERT INTO shelf_labels VALUES ($tenant, $1)`, "box of "+strings.ToLower(mark))
	}
	h.ctx = h.people["ANNS"]
	return h
}

func (h *household) export(mark string) string {
	h.t.Helper()
	var out strings.Builder
	check(h.t, admin.Export(h.people[mark], h.App, &out))
	return out.String()
}

func (h *household) count(from string) (n int) {
	h.t.Helper()
	check(h.t, h.DB().Unscoped().QueryRow(h.ctx, `SELECT count(*) FROM `+from).Scan(&n))
	return n
}

// gone checks that no stored row, and no byte of SQLite's files, holds mark.
func (h *household) gone(mark string) {
	h.t.Helper()
	for _, column := range []string{"kaopu_events WHERE payload", "kaopu_drafts WHERE content || summary || result", "kaopu_preferences WHERE body", "kaopu_seals WHERE body", "notes WHERE body"} {
		equal(h.t, column, h.count(column+` LIKE '%`+mark+`%'`), 0)
	}
	check(h.t, h.Close())
	if data, err := os.ReadFile(filepath.Join(h.config.Dir, "kaopu.db")); err == nil && strings.Contains(string(data), mark) {
		h.t.Errorf("the file still holds %s", mark)
	}
}

func TestExportHoldsOnesOwnDataAndWhatIsShared(t *testing.T) {
	h := newHousehold(t)
	h.exec(`INSERT INTO notes VALUES ($tenant, $user, $1), ($tenant, $user, $2)`, `{"serves":2}`, `[draft] soup`)
	text := h.export("ANNS")
	for _, part := range []string{"ANNS preference", "ANNS note", "ANNS draft", "Note this down", "box of bobs", `"weight": 1.5`, `"serves": 2`, `"[draft] soup"`, `"photo": "/w=="`} {
		contains(t, "the export", text, part)
	}
	contains(t, "the export", text, "BOBS preference") // He shares it, and nothing else of his is there.
	text = strings.Replace(text, "BOBS preference", "", 1)
	for _, part := range []string{"BOBS", "AWAY", "box of away", "password", "strangers"} {
		lacks(t, "the export", text, part)
	}
	var export struct {
		Threads []struct {
			Runs []kaopu.Result `json:"runs"`
		} `json:"threads"`
	}
	check(t, json.Unmarshal([]byte(text), &export))
	equal(t, "threads", len(export.Threads), 3)
	equal(t, "the second thread's runs", []core.Kind{export.Threads[1].Runs[0].Kind, export.Threads[1].Runs[1].Kind}, []core.Kind{core.KindAgent, core.KindDecision})
}

func TestErasingAUserStopsTheirRunsAndLeavesOthersData(t *testing.T) {
	h := newHousehold(t)
	h.model.Add(use("listPreferences", "{}"), say("Those are all."))
	_, err := h.Ask(h.people["BOBS"], kaopu.Ask{Agent: "notes", Text: "What do we like?"})
	check(t, err)
	reached := make(chan struct{})
	h.model.Add(say("ANNS so far. ").Hang(reached))
	h.start("", "ANNS question")
	<-reached
	check(t, admin.EraseUser(h.ctx, h.another()))
	contains(t, "bob's export", h.export("BOBS"), "BOBS note")
	contains(t, "bob's export", h.export("BOBS"), "box of anns")
	contains(t, "the other tenant's export", h.export("AWAY"), "AWAY draft")
	equal(t, "another program's rows", h.count("strangers"), 1)
	h.gone("ANNS")
}

func TestErasingATenantLeavesOtherTenants(t *testing.T) {
	h := newHousehold(t)
	check(t, admin.EraseTenant(h.ctx, h.App))
	equal(t, "tenants whose caches were dropped", h.erased, []string{"home"})
	equal(t, "boxes", h.count("shelf_boxes"), 1)
	equal(t, "another program's rows", h.count("strangers"), 1)
	contains(t, "the other tenant's export", h.export("AWAY"), "AWAY note")
	h.confirm(h.draft("", `{"text":"afresh"}`))
	equal(t, "notes", h.notes(), []string{"general: afresh"})
	h.gone("BOBS")
}

func TestLeavingUnsharesWhatIsNotHandedOver(t *testing.T) {
	h := newHousehold(t)
	var kept preferenceID
	receipt, err := h.Submit(h.ctx, "rememberPreference", kaopu.JSON(`{"text":"our son is allergic to peanuts","shared":true}`))
	check(t, errors.Join(err, json.Unmarshal(receipt.Result, &kept)))
	check(t, admin.Leave(h.ctx, h.App, admin.Handover{To: "bob", Preferences: []string{kept.ID}}))
	contains(t, "my export", h.export("ANNS"), "ANNS preference")
	check(t, admin.EraseUser(h.ctx, h.App))
	equal(t, "bob's preferences", h.preferences(h.people["BOBS"]), []string{"BOBS preference", "our son is allergic to peanuts"})
	contains(t, "bob's listing", string(kaoputest.Call[kaopu.JSON](h.people["BOBS"], t, h.App, "listPreferences", `{}`)), "peanuts")
	tenants, err := admin.Tenants(h.ctx, h.App)
	check(t, err)
	equal(t, "tenants that still hold my data", tenants, []string{"away"})
}

func TestAnExportOfManyThreadsKeepsEachRunAndDraftInPlace(t *testing.T) {
	n := newNotebook(t).open()
	for i := range 70 { // That is more than one query takes.
		if draft := n.draft("", fmt.Sprintf(`{"text":"note %d"}`, i)); i%2 == 0 {
			n.confirm(draft)
		}
	}
	var out strings.Builder
	check(t, admin.Export(n.ctx, n.App, &out))
	var export struct {
		Threads []struct {
			ID   string         `json:"id"`
			Runs []kaopu.Result `json:"runs"`
		} `json:"threads"`
	}
	check(t, json.Unmarshal([]byte(out.String()), &export))
	equal(t, "threads", len(export.Threads), 70)
	for i, thread := range export.Threads {
		var got []string
		for _, run := range thread.Runs {
			got = append(got, run.Run)
		}
		want, state := []string{thread.ID + "-1"}, kaopu.Pending
		if i%2 == 0 {
			want, state = append(want, thread.ID+"-2"), kaopu.Committed
		}
		equal(t, "runs", got, want)
		draft := thread.Runs[0].Drafts[0]
		equal(t, "the draft's state", draft.State, state)
		contains(t, "the draft", string(draft.Content), fmt.Sprintf(`"note %d"`, i))
	}
}

func TestATableThatErasureWouldMissIsRefused(t *testing.T) {
	tables := func(names ...string) *kaopu.Tables {
		return &kaopu.Tables{Name: "shelf", Names: names,
			Migrations: fstest.MapFS{"001_shelf.sql": {Data: []byte("-- +goose Up\nCREATE TABLE boxes (tenant TEXT NOT NULL);")}}}
	}
	n := newNotebook(t).open()
	contains(t, "the refusal", fmt.Sprint(n.Register(n.ctx, tables())), "Tables.Names")
	n = newNotebook(t).open()
	check(t, n.Register(n.ctx, tables("boxes")))
	var export strings.Builder
	check(t, admin.Export(n.ctx, n.App, &export))
	contains(t, "the export", export.String(), `"boxes"`)
}

func TestRetentionDeletesOnlyOldSettledThreads(t *testing.T) {
	n := newNotebook(t).open()
	settled, pending := n.draft("", `{"text":"old"}`), n.draft("", `{"text":"pending"}`)
	n.confirm(settled)
	reached := make(chan struct{})
	n.model.Add(say().Hang(reached), say("Hello."))
	running := n.start("", "Take your time")
	<-reached
	n.exec(`UPDATE kaopu_threads SET updated = updated - $1`, (2 * time.Hour).Milliseconds())
	recent := n.ask("", "Hello")
	check(t, admin.Retention(n.App, time.Hour).Run(t.Context()))
	for _, thread := range []string{pending.Thread, running.Thread, recent.Thread} {
		_, err := n.Thread(n.ctx, thread)
		check(t, err)
	}
	_, err := n.Thread(n.ctx, settled.Thread)
	fails(t, err, kaopu.NotFound)
	_, err = n.Draft(n.ctx, settled.ID)
	fails(t, err, kaopu.NotFound)
	equal(t, "notes", n.notes(), []string{"general: old"})
}

func TestABackupUnderLoadRestoresWhole(t *testing.T) {
	n := newNotebook(t).open()
	dir := t.TempDir()
	file := filepath.Join(dir, "kaopu.db")
	if n.config.DatabaseURL != "" {
		contains(t, "the refusal", fmt.Sprint(admin.Backup(n.ctx, n.App, file)), "pg_dump")
		return
	}
	const writers, before = 8, 40
	ctx, stop := context.WithCancel(n.ctx)
	saved := make(chan error, before)
	var load sync.WaitGroup
	for range writers {
		load.Go(func() {
			for ctx.Err() == nil {
				_, err := n.Submit(n.ctx, "save", kaopu.JSON(`{"text":"`+strings.Repeat("x", 2000)+`"}`))
				select {
				case saved <- err:
				default:
				}
			}
		})
	}
	for range before {
		check(t, <-saved)
	}
	err := admin.Backup(n.ctx, n.another(), file)
	stop()
	load.Wait()
	check(t, err)
	fails(t, admin.Backup(n.ctx, n.App, file), kaopu.Conflict)
	fails(t, admin.Backup(n.ctx, n.App, filepath.Join(dir, "missing", "copy.db")), kaopu.Invalid)
	files, err := os.ReadDir(dir)
	check(t, err)
	equal(t, "files", len(files), 1)

	n.config.Dir = dir
	n.restart()
	var integrity string
	check(t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT * FROM pragma_integrity_check`).Scan(&integrity))
	equal(t, "integrity", integrity, "ok")
	receipts, err := n.Drafts(n.ctx, core.DraftFilter{State: kaopu.Committed, Limit: 1 << 20})
	check(t, err)
	equal(t, "notes, one for each receipt", len(n.notes()), len(receipts))
	if len(receipts) < before {
		t.Errorf("%d of the first %d receipts were restored", len(receipts), before)
	}
	n.confirm(n.draft("", `{"text":"after"}`))
}
