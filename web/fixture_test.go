package web_test

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/web"
	"github.com/kaopu-go/kaopu/web/webtest"
)

var (
	say = kaoputest.Say
	use = kaoputest.Use
)

// markup must reach a page only as text.
const markup = `<img src=x onerror="document.title='owned'"><script>document.title='owned'</script>`

type note struct {
	Text string `json:"text"`
}

type noteQuery struct {
	Query string `json:"query,omitempty"`
}

// A notebook is a stranger's app, with a page, a card, a draft, an importer and a workflow.
type notebook struct {
	*webtest.Site
	t     testing.TB
	ctx   context.Context
	app   *kaopu.App
	model *kaoputest.Model
	list  *kaopu.Tool[noteQuery, []note]
	// gate holds the workflow's second step until it is sent an error or nil.
	gate chan error
	// staleChecks counts how often a page has asked whether a draft is stale.
	staleChecks atomic.Int64
}

func openNotebook(t testing.TB, replies ...kaoputest.Reply) *notebook {
	n := &notebook{t: t, ctx: kaoputest.Context(t), model: kaoputest.Script(replies...), gate: make(chan error, 1)}
	n.model.Price = core.Price{Input: kaopu.Unit, Output: 2 * kaopu.Unit}
	n.list = &kaopu.Tool[noteQuery, []note]{Name: "listNotes", Description: "Lists notes.", Run: n.listNotes}
	files := os.DirFS("testdata/notes")
	n.app = kaoputest.Open(t, kaoputest.Config(t, n.model),
		&kaopu.Tables{Name: "notes", Migrations: files},
		&kaopu.Agent{Name: "notes", Title: kaopu.Text{ZH: "笔记", EN: "Notes"}, Instructions: "Keep notes.", Remembers: true,
			Starters: []kaopu.Text{{ZH: "我记了什么？", EN: "What have I noted?"}}, Tools: []kaopu.Callable{n.list, n.saveNote(), handbook, proOnly}},
		&kaopu.Importer{Name: "notes", Run: n.importNotes}, n.tidy(),
		&kaopu.Extension{Value: web.Section{Name: "notes", Icon: "edit", About: "about", Files: files,
			Pages: []web.Page{{Path: "all", Title: "all", Icon: "list", Template: "notes.html", Data: web.FromTool(n.list)}},
			Cards: []web.Card{{Kind: "notes", Template: "notes-card", Data: web.Decode[[]note]}},
			Drafts: []web.DraftCard{{Action: "saveNote", Title: "note", Template: "note-draft", Data: web.Decode[note], Page: "/notes/all",
				Stale: func(context.Context, kaopu.JSON) bool { n.staleChecks.Add(1); return false }}},
			Downloads: []web.Download{{Path: "export", File: func(*http.Request) (web.File, error) {
				return web.File{Name: "笔记\r\n.txt", ContentType: "text/plain", Content: []byte("all")}, nil
			}}}}})
	n.Site = webtest.Serve(t, n.app)
	return n
}

func (n *notebook) listNotes(ctx context.Context, in noteQuery) ([]note, error) {
	notes, err := kaopu.Select(ctx, n.app.DB(), func(rows *sql.Rows, n *note) error { return rows.Scan(&n.Text) },
		`SELECT body FROM notes WHERE tenant = $tenant AND body LIKE $1 ORDER BY body`, "%"+in.Query+"%")
	kaopu.TurnOf(ctx).Card("notes", notes)
	return notes, err
}

func insert(ctx context.Context, tx kaopu.Tx, text string) error {
	_, err := tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $1)`, text)
	return err
}

// saveNote's drafts go stale if they start with "stale", and are then drafted afresh.
func (n *notebook) saveNote() *kaopu.Action[note, note, note] {
	return &kaopu.Action[note, note, note]{Name: "saveNote", Description: "Saves a note.",
		Draft: func(_ context.Context, in note) (note, error) {
			if in.Text == "" || len(in.Text) > 200 {
				return in, kaopu.Errorf(kaopu.Invalid, "A note has 1 to 200 bytes.")
			}
			return in, nil
		},
		Summary:  func(_ context.Context, c note) string { return c.Text },
		Replaces: func(_, _ note) bool { return true },
		Verify: func(_ context.Context, c note) error {
			if strings.HasPrefix(c.Text, "stale") {
				return kaopu.Errorf(kaopu.Stale, "The notes have changed.")
			}
			return nil
		},
		Redraft: func(context.Context, note) (note, error) { return note{"fresh"}, nil },
		Commit:  func(ctx context.Context, tx kaopu.Tx, c note) (note, error) { return c, insert(ctx, tx, c.Text) }}
}

var handbook = &kaopu.Tool[struct{}, []kaopu.Passage]{Name: "readHandbook", Run: func(ctx context.Context, _ struct{}) ([]kaopu.Passage, error) {
	turn := kaopu.TurnOf(ctx)
	passages := turn.Retrieved(kaopu.Passage{ID: "p1", Title: "Filing", Source: "handbook.md", Text: "Sort first. File notes by **date**. " + markup})
	turn.Cite(passages[0].Ref, "File notes by **date**.")
	return passages, nil
}}

var proOnly = &kaopu.Tool[struct{}, string]{Name: "summarize", Allow: func(c kaopu.Caller) bool { return c.Tier == core.TierPro },
	Run: func(context.Context, struct{}) (string, error) { return "short", nil }}

type tidying struct {
	Keep  int      `json:"keep" minimum:"1"`
	Order string   `json:"order,omitempty" enum:"old,new"`
	Tags  []string `json:"tags,omitempty"`
}

func (n *notebook) tidy() *kaopu.Workflow[tidying, tidying] {
	return &kaopu.Workflow[tidying, tidying]{Name: "tidy", Description: "Tidies the notes.",
		Steps: []kaopu.Step{{Name: "read"}, {Name: "sort"}, {Name: "skip", After: []string{"read"}}, {Name: "report", After: []string{"read", "sort", "skip"}}},
		Run: func(ctx context.Context, in tidying) (tidying, error) {
			for _, step := range []string{"read", "sort", "report"} {
				_, err := kaopu.Do(ctx, step, func(ctx context.Context) (string, error) {
					if step != "sort" {
						return step, nil
					}
					select {
					case err := <-n.gate:
						return step, err
					case <-ctx.Done():
						return "", ctx.Err()
					}
				})
				if err != nil {
					return in, err
				}
			}
			return in, nil
		}}
}

func (n *notebook) importNotes(ctx context.Context, src kaopu.Import) (report kaopu.ImportReport, _ error) {
	report.Summary = "Imported."
	if src.Name == "taken.txt" {
		conflict := kaopu.ImportConflict{Removed: []string{markup}, Choices: []kaopu.ImportChoice{kaopu.ImportReplace, kaopu.ImportKeepBoth}}
		if err := src.Check(ctx, conflict); err != nil {
			return report, err
		}
		if src.Existing == kaopu.ImportReplace {
			report.RemovedNames = []string{"old.txt"}
		}
	}
	err := fs.WalkDir(src.FS, src.Path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(src.FS, name)
		if len(text) == 0 {
			report.Problems = append(report.Problems, kaopu.ImportProblem{Source: name, Cause: "It is empty. " + markup})
			return err
		}
		return n.app.DB().Write(ctx, func(ctx context.Context, tx kaopu.Tx) error { return insert(ctx, tx, string(text)) })
	})
	return report, err
}

func (n *notebook) ask(thread, text string) kaopu.Result {
	n.t.Helper()
	result, err := n.app.Ask(n.ctx, kaopu.Ask{Agent: "notes", Thread: thread, Text: text})
	check(n.t, err)
	return result
}

func (n *notebook) wantNotes(want ...string) {
	n.t.Helper()
	notes, err := n.list.Call(n.ctx, noteQuery{})
	check(n.t, err)
	var got []string
	for _, note := range notes {
		got = append(got, note.Text)
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		n.t.Errorf("the notes are %q, want %q", got, want)
	}
}

func member(name string, role core.Role) func(*kaopu.Caller) {
	return func(c *kaopu.Caller) { c.User, c.Role = name, role }
}

var errBroken = errors.New("password=hunter2 was refused")

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
