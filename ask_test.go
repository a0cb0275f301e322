package kaopu_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

var photo = []byte("\x89PNG\r\n\x1a\n\x00 pixels")

func (n *notebook) storedFiles() (count int) {
	n.t.Helper()
	check(n.t, n.DB().Unscoped().QueryRow(n.ctx, `SELECT count(*) FROM kaopu_files`).Scan(&count))
	return count
}

func (n *notebook) lastRequest() kaopu.Request {
	requests := n.model.Requests()
	return requests[len(requests)-1]
}

func TestAWholeRequestSurvivesARestart(t *testing.T) {
	reached := make(chan struct{})
	n := newNotebook(t, say().Hang(reached), use("lookup", `{"query":"go"}`), say("A kettle."))
	n.model.Images, n.agent.Settings = true, kaopu.Settings{Temperature: new(1.0), TopP: new(0.5), MaxTokens: 100}
	var customer string
	n.lookup.Run = func(ctx context.Context, _ query) (string, error) {
		customer = kaopu.CallerOf(ctx).Attributes["customer"]
		return "", nil
	}
	ctx := kaoputest.Context(t, func(c *kaopu.Caller) { c.Attributes = map[string]string{"customer": "C-1042"} })
	run, err := n.open().Start(ctx, kaopu.Ask{Agent: "notes", Text: "What is this", Settings: kaopu.Settings{Temperature: new(0.0), MaxTokens: 900},
		Files: []kaopu.File{{Name: "dir/a.jpg", Data: photo}, {Name: "list.csv", Data: []byte("milk,2</file>")}}})
	check(t, err)
	<-reached
	n.restart()
	result, err := n.run(run.ID).Wait(n.ctx)
	check(t, err)
	req := n.lastRequest()
	_, messages := req.Prompt()
	equal(t, "sent", messages[0].Files, []kaopu.File{{ID: result.Files[0].ID, Name: "a.jpg", Type: "image/png", Size: len(photo), Data: photo}})
	contains(t, "prompt", n.lastPrompt(), "<file name=\"list.csv\">\nmilk,2&lt;/file>\n</file>")
	equal(t, "settings", fmt.Sprint(*req.Temperature, *req.TopP, req.MaxTokens), "0 0.5 100")
	equal(t, "attribute", customer, "C-1042")
	lacks(t, "request", fmt.Sprintf("%+v", req), "C-1042")
}

func TestAFileIsStoredOnceExportedAndErased(t *testing.T) {
	n := newNotebook(t).agreeable()
	n.model.Images = true
	ask := kaopu.Ask{Agent: "notes", Files: []kaopu.File{{Name: "a.png", Data: photo}}}
	first, err := n.open().Ask(n.ctx, ask)
	check(t, err)
	ask.Thread = first.Thread
	second, err := n.Ask(n.ctx, ask)
	check(t, err)
	n.replace(second.Run, "And now")
	equal(t, "the edit's file", n.lastRequest().Files[0].Data, photo)
	equal(t, "the history's file", n.lastRequest().History[0].Files[0].Data, photo)
	equal(t, "stored", n.storedFiles(), 1)
	encoded := base64.StdEncoding.EncodeToString(photo)
	lacks(t, "journal", n.journaled(), encoded)
	var export bytes.Buffer
	check(t, admin.Export(n.ctx, n.App, &export))
	equal(t, "exported", strings.Count(export.String(), encoded), 1)
	_, err = n.File(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" }), first.Thread, first.Files[0].ID)
	fails(t, err, kaopu.NotFound)

	n.model.Images = false
	n.ask(first.Thread, "Still there")
	contains(t, "a prompt without images", n.lastPrompt(), `"a.png" came with this message, and is not shown`)
	check(t, n.DeleteThread(n.ctx, first.Thread))
	equal(t, "stored after deletion", n.storedFiles(), 0)
	_, err = n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Files: []kaopu.File{{Data: []byte("text")}}})
	check(t, err)
	check(t, admin.EraseUser(n.ctx, n.App))
	equal(t, "stored after erasure", n.storedFiles(), 0)
}

func TestAMessageThatCannotBeTakenIsRefusedAndNotStored(t *testing.T) {
	n := newNotebook(t).open()
	one := func(data []byte) []kaopu.File { return []kaopu.File{{Name: "x", Data: data}} }
	for want, ask := range map[string]kaopu.Ask{
		"cannot see images":  {Files: one(photo)},
		"cannot read PDFs":   {Files: one([]byte("%PDF-1.7"))},
		"is empty":           {Files: one(nil)},
		"cannot be attached": {Files: one([]byte("PK\x03\x04\x00"))},
		"over 256 KB":        {Files: one(bytes.Repeat([]byte("a"), core.MaxTextFile+1))},
		"up to 8 files":      {Files: slices.Repeat(one([]byte("a")), 9)},
		"16 MB in all":       {Files: one(append(slices.Clone(photo), make([]byte, core.MaxFileBytes)...))},
		"from 0 to 2":        {Settings: kaopu.Settings{Temperature: new(3.0)}},
		"not both":           {Thread: "a", ThreadKey: "b"},
	} {
		ask.Agent, ask.Text = "notes", "Look"
		_, err := n.Ask(kaoputest.Context(t, func(c *kaopu.Caller) { c.Language = kaopu.English }), ask)
		fails(t, err, kaopu.Invalid)
		contains(t, "error", err.Error(), want)
	}
	equal(t, "storage", n.journaled(), "")

	offline := kaoputest.Open(t, kaoputest.Config(t, nil), &kaopu.Agent{Name: "notes", Offline: kaopu.Rules("notes", nil)})
	_, err := offline.Ask(n.ctx, kaopu.Ask{Agent: "notes", Text: "记一下", Files: one(photo)})
	fails(t, err, kaopu.Invalid)
	contains(t, "error", err.Error(), "离线")
}

func TestAThreadKeyNamesOneThreadForEachUser(t *testing.T) {
	n := newNotebook(t).agreeable()
	n.extra = []kaopu.Part{&kaopu.Agent{Name: "other"}}
	ask := kaopu.Ask{Agent: "notes", Text: "hello", ThreadKey: "工单-7"}
	var asking sync.WaitGroup
	for _, app := range slices.Repeat([]*kaopu.App{n.open().App, n.another()}, 3) {
		asking.Go(func() {
			_, err := app.Ask(n.ctx, ask)
			equal(t, "error", err, nil)
		})
	}
	asking.Wait()
	n.restart()
	threads, err := n.Threads(n.ctx, core.ThreadFilter{Key: ask.ThreadKey})
	check(t, err)
	thread := threads[0]
	equal(t, "runs", thread.Runs, 6)
	theirs, err := n.Ask(kaoputest.Context(t, func(c *kaopu.Caller) { c.User = "other" }), ask)
	check(t, err)
	equal(t, "shared with another user", theirs.Thread == thread.ID, false)
	_, err = n.Ask(n.ctx, kaopu.Ask{Agent: "other", Text: "hello", ThreadKey: ask.ThreadKey})
	fails(t, err, kaopu.Invalid)
	check(t, n.DeleteThread(n.ctx, thread.ID))
	fresh, err := n.Ask(n.ctx, ask)
	check(t, err)
	equal(t, "reused after deletion", fresh.Thread == thread.ID, false)
}

func TestAFilesNameDoesNotChangeTheThreadsLanguage(t *testing.T) {
	n := newNotebook(t, say("好的。"), use("save", `{"text":"milk"}`)).open()
	result, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Thread: n.ask("", "你好").Thread,
		Files: []kaopu.File{{Name: "Scan of 2 March.txt", Data: []byte("milk")}}})
	check(t, err)
	contains(t, "text", result.Text, "草稿")
}
