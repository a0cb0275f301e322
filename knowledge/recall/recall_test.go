package recall_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/admin"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge/recall"
)

type desk struct {
	testing.TB
	ctx    context.Context
	config kaopu.Config
	model  *kaoputest.Model
	app    *kaopu.App
	index  *recall.Index
}

func open(t testing.TB, embedder core.Embedder) *desk {
	d := &desk{TB: t, ctx: kaoputest.Context(t), model: kaoputest.Script()}
	d.model.Otherwise = func(*kaopu.Request) kaoputest.Reply { return kaoputest.Say("Fine.") }
	d.config = kaoputest.Config(t, d.model)
	d.start(embedder)
	return d
}

// start opens the data, after closing the App that has it.
func (d *desk) start(embedder core.Embedder) {
	if d.app != nil {
		d.check(d.app.Close())
	}
	d.app = kaoputest.Open(d.TB, d.config)
	d.index = must(recall.Open(d.ctx, d.app, embedder))
	d.check(d.app.Register(d.ctx, &kaopu.Agent{Name: "desk", Remembers: true, Tools: []kaopu.Callable{d.index.Tool()},
		Conclude: func(ctx context.Context, _ string) (string, error) {
			preferences, err := d.app.Preferences(ctx, "")
			if len(preferences) == 0 {
				return "", err
			}
			return "Left out: " + preferences[0].Seal("shellfish"), nil
		}}))
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) ask(text string, replies ...kaoputest.Reply) kaopu.Result {
	d.model.Add(replies...)
	return must(d.app.Ask(d.ctx, kaopu.Ask{Agent: "desk", Text: text}))
}

// finds checks the questions of the hits.
func (d *desk) finds(query string, want ...string) recall.Results {
	d.Helper()
	results, err := d.index.Search(d.ctx, recall.Query{Text: query})
	d.check(err)
	var got []string
	for _, hit := range results.Hits {
		got = append(got, hit.Question)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		d.Errorf("%q finds %q, want %q", query, got, want)
	}
	return results
}

func (d *desk) indexed() string {
	return strings.Join(must(kaopu.Select(d.ctx, d.app.DB().Unscoped(), func(rows *sql.Rows, terms *string) error { return rows.Scan(terms) },
		`SELECT terms FROM kaopu_recall`)), "")
}

func TestKeywordsFindOnlyTheUsersOwnTurns(t *testing.T) {
	d := open(t, nil)
	d.ask("我的水壶漏水了")
	d.ask("How do I boil eggs?", kaoputest.Say(strings.Repeat("Take your time. ", 100), "Use a saucepan."))
	d.finds("水壶", "我的水壶漏水了")
	d.ask("水果怎么保存")
	d.start(nil)
	d.finds("上次说的水壺", "我的水壶漏水了")
	d.finds("壶", "我的水壶漏水了")
	d.finds("what did I say about the boiled egg", "How do I boil eggs?")
	if hits := d.finds("saucepans", "How do I boil eggs?").Hits; !strings.HasSuffix(hits[0].Answer, "saucepan.") {
		t.Errorf("the excerpt is %q", hits[0].Answer)
	}
	d.finds(`how do I "mow" OR %`)
	d.finds(" ")
	for _, change := range []func(*kaopu.Caller){func(c *kaopu.Caller) { c.User = "other" }, func(c *kaopu.Caller) { c.Tenant = "other" }} {
		d.ctx = kaoputest.Context(t, change)
		d.finds("水壶")
	}
}

func TestWhatIsDeletedReplacedOrErasedIsNotFound(t *testing.T) {
	d := open(t, nil)
	first, second := d.ask("my kettle is blue"), d.ask("my toaster is red")
	asked := d.ask("which colour was it", kaoputest.Use("searchThreads", `{"query":"kettle"}`), kaoputest.Say("Your kettle is blue."))
	if output := string(asked.Calls[0].Output); !strings.Contains(output, "my kettle is blue") {
		t.Errorf("the tool gave %s", output)
	}
	must(d.app.Ask(d.ctx, kaopu.Ask{Agent: "desk", Replace: second.Run, Text: "my oven is red"}))
	d.finds("toaster")
	d.finds("red", "my oven is red")
	d.check(d.app.DeleteThread(d.ctx, first.Thread))
	if d.finds("kettle"); strings.Contains(d.indexed(), "blue") {
		t.Errorf("after a deletion the index has %q", d.indexed())
	}
	if d.check(admin.EraseUser(d.ctx, d.app)); d.indexed() != "" {
		t.Errorf("after erasure the index has %q", d.indexed())
	}
}

// A fakeEmbedder knows that a kettle and a teapot are alike.
type fakeEmbedder struct {
	sent []string
	down bool
}

func (*fakeEmbedder) Name() string { return "test/alike" }

func (e *fakeEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if e.down {
		return nil, errors.New("down")
	}
	for _, text := range texts {
		vector := []float32{0, 1}
		if strings.Contains(text, "kettle") || strings.Contains(text, "teapot") {
			vector = []float32{1, 0}
		}
		vectors, e.sent = append(vectors, vector), append(e.sent, text)
	}
	return vectors, nil
}

func TestMeaningIsSearchedWithVectorsThatAreMadeOnce(t *testing.T) {
	embedder := &fakeEmbedder{}
	d := open(t, embedder)
	d.ask("my kettle leaks")
	d.ask("my bicycle squeaks")
	d.finds("teapot", "my kettle leaks")
	d.start(embedder)
	if results := d.finds("teapot", "my kettle leaks"); results.Partial || len(embedder.sent) != 4 {
		t.Errorf("partial is %v, after embedding %q", results.Partial, embedder.sent)
	}
	embedder.down = true
	if !d.finds("bicycle", "my bicycle squeaks").Partial {
		t.Error("a search without the embedder is not marked as partial")
	}
}

func TestPreferencesAreNeitherIndexedNorEmbedded(t *testing.T) {
	embedder := &fakeEmbedder{}
	d := open(t, embedder)
	draft := d.ask("remember: no shellfish", kaoputest.Use("rememberPreference", `{"text":"no shellfish"}`)).Drafts[0]
	must(d.app.Confirm(d.ctx, draft.ID, draft.Hash))
	if text := d.ask("plan a kettle supper").Text; !strings.Contains(text, "shellfish") {
		t.Fatalf("the answer is %q", text)
	}
	hits := d.finds("kettle", "plan a kettle supper").Hits
	if all := fmt.Sprint(hits, d.indexed(), embedder.sent); strings.Contains(all, "shellfish") {
		t.Errorf("the preference is in %s", all)
	}
}

func BenchmarkSearchOf5000Turns(b *testing.B) {
	d := open(b, nil)
	for i := range 5000 {
		d.ask(fmt.Sprint("Where is parcel number", i), kaoputest.Say(strings.Repeat("It has left the depot and should arrive by Friday. ", 8)))
	}
	d.finds("number4321", "Where is parcel number4321")
	for b.Loop() {
		must(d.index.Search(d.ctx, recall.Query{Text: "parcel number4321"}))
	}
}
