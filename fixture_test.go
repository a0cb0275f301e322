package kaopu_test

import (
	"context"
	"database/sql"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
)

var (
	say = kaoputest.Say
	use = kaoputest.Use
)

type note struct {
	Text string `json:"text"`
	// Topic has a default. A newer note on a topic other than that replaces the older.
	Topic string `json:"topic,omitempty"`
}

type query struct {
	Query string `json:"query"`
	TopK  int    `json:"topK,omitempty" minimum:"1" maximum:"20"`
}

// A notebook is a small assistant: it looks things up, and saves notes.
type notebook struct {
	*kaopu.App
	t      testing.TB
	ctx    context.Context
	config kaopu.Config
	model  *kaoputest.Model
	agent  *kaopu.Agent
	lookup *kaopu.Tool[query, string]
	save   *kaopu.Action[note, note, int]
	extra  []kaopu.Part
}

// newNotebook returns a notebook that can be changed until it is opened.
func newNotebook(t testing.TB, replies ...kaoputest.Reply) *notebook {
	n := &notebook{t: t, ctx: kaoputest.Context(t), model: kaoputest.Script(replies...)}
	n.config = kaoputest.Config(t, n.model)
	n.lookup = &kaopu.Tool[query, string]{Name: "lookup",
		Run: func(_ context.Context, q query) (string, error) { return "about " + q.Query, nil }}
	n.save = &kaopu.Action[note, note, int]{Name: "save",
		Draft: func(_ context.Context, in note) (note, error) {
			if in.Topic == "" {
				in.Topic = "general"
			}
			return in, nil
		},
		Replaces: func(newer, older note) bool { return newer.Topic == older.Topic && newer.Topic != "general" },
		Commit: func(ctx context.Context, tx kaopu.Tx, c note) (int, error) {
			_, err := tx.Exec(ctx, `INSERT INTO notes VALUES ($tenant, $user, $1)`, c.Topic+": "+c.Text)
			return 1, err
		}}
	n.agent = &kaopu.Agent{Name: "notes", Instructions: "Keep notes.", Tools: []kaopu.Callable{n.lookup, n.save}}
	return n
}

func (n *notebook) open() *notebook {
	n.t.Helper()
	n.App = n.another()
	return n
}

// another opens a second App on the same data, as another process would.
func (n *notebook) another() *kaopu.App {
	n.t.Helper()
	parts := []kaopu.Part{&kaopu.Tables{Name: "notes", Migrations: os.DirFS("testdata/notes")}, n.agent}
	return kaoputest.Open(n.t, n.config, append(parts, n.extra...)...)
}

func (n *notebook) restart() {
	n.t.Helper()
	check(n.t, n.Close())
	n.open()
}

func (n *notebook) ask(thread, text string) kaopu.Result {
	n.t.Helper()
	result, err := n.Ask(n.ctx, kaopu.Ask{Agent: "notes", Thread: thread, Text: text})
	check(n.t, err)
	return result
}

func (n *notebook) start(thread, text string) *kaopu.Run {
	n.t.Helper()
	run, err := n.Start(n.ctx, kaopu.Ask{Agent: "notes", Thread: thread, Text: text})
	check(n.t, err)
	return run
}

// draft has the model draft a note on a thread.
func (n *notebook) draft(thread, arguments string) kaopu.Draft {
	n.t.Helper()
	n.model.Add(use("save", arguments))
	result := n.ask(thread, "Note this down for me")
	if len(result.Drafts) != 1 {
		n.t.Fatalf("got %d drafts, want 1: %+v", len(result.Drafts), result.Calls)
	}
	return result.Drafts[0]
}

func (n *notebook) confirm(d kaopu.Draft) kaopu.Receipt {
	n.t.Helper()
	receipt, err := n.Confirm(n.ctx, d.ID, d.Hash)
	check(n.t, err)
	return receipt
}

func (n *notebook) state(d kaopu.Draft) core.DraftState {
	n.t.Helper()
	d, err := n.Draft(n.ctx, d.ID)
	check(n.t, err)
	return d.State
}

func (n *notebook) run(id string) *kaopu.Run {
	n.t.Helper()
	run, err := n.Run(n.ctx, id)
	check(n.t, err)
	return run
}

func (n *notebook) notes() []string {
	n.t.Helper()
	notes, err := kaopu.Select(n.ctx, n.DB(), func(rows *sql.Rows, body *string) error { return rows.Scan(body) },
		`SELECT body FROM notes WHERE tenant = $tenant ORDER BY body`)
	check(n.t, err)
	return notes
}

// exec changes storage behind the runtime's back.
func (n *notebook) exec(statement string, args ...any) {
	n.t.Helper()
	check(n.t, n.DB().Unscoped().Write(n.ctx, func(ctx context.Context, tx kaopu.Tx) error {
		_, err := tx.Exec(ctx, statement, args...)
		return err
	}))
}

// lastPrompt returns all the text of the model's latest request.
func (n *notebook) lastPrompt() string {
	requests := n.model.Requests()
	system, messages := requests[len(requests)-1].Prompt()
	for _, m := range messages {
		system += "\n" + m.Text
		for _, call := range m.Calls {
			system += "\n" + call.Arguments
		}
	}
	return system
}

func eventsOf(ctx context.Context, t testing.TB, run *kaopu.Run, after string) (events []kaopu.Event) {
	t.Helper()
	for e, err := range run.Events(ctx, after) {
		check(t, err)
		events = append(events, e)
	}
	return events
}

func typesOf(events []kaopu.Event) string {
	var types []string
	for _, e := range events {
		types = append(types, string(e.Type))
	}
	return strings.Join(types, " ")
}

// shown returns the text that a client has after these events.
func shown(events []kaopu.Event) (text string) {
	for _, e := range events {
		if text += e.Text; e.Type == kaopu.EventReset {
			text = ""
		}
	}
	return text
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func contains(t testing.TB, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s lacks %q:\n%s", what, part, text)
	}
}

func lacks(t testing.TB, what, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%s has %q:\n%s", what, part, text)
	}
}

func fails(t testing.TB, err error, code core.Code) {
	t.Helper()
	if kaopu.CodeOf(err) != code {
		t.Fatalf("got error %v (%s), want code %s", err, kaopu.CodeOf(err), code)
	}
}
