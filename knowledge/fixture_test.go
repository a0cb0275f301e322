package knowledge_test

import (
	"context"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/kaoputest"
	"github.com/kaopu-go/kaopu/knowledge"
)

var course = knowledge.Collection{Key: knowledge.Key{Kind: "course", Name: "c"}}

// files maps paths to contents.
type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func (f files) source() kaopu.Import { return kaopu.Import{FS: f.fs(), Path: "."} }

// A fixture is a library, and a caller whose language is English.
type fixture struct {
	*knowledge.Library
	t      testing.TB
	ctx    context.Context
	app    *kaopu.App
	config kaopu.Config
}

func newFixture(t testing.TB, embedder core.Embedder) fixture {
	return openFixture(t, kaoputest.Config(t, nil), embedder)
}

func openFixture(t testing.TB, config kaopu.Config, embedder core.Embedder) fixture {
	t.Helper()
	f := fixture{t: t, config: config, app: kaoputest.Open(t, config)}
	f.ctx = kaoputest.Context(t, func(c *kaopu.Caller) { c.Language = kaopu.English })
	var err error
	f.Library, err = knowledge.Open(f.ctx, f.app, embedder)
	f.check(err)
	return f
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) as(change func(*kaopu.Caller)) fixture {
	caller := kaopu.CallerOf(f.ctx)
	change(&caller)
	f.ctx = kaopu.WithCaller(f.ctx, caller)
	return f
}

func (f fixture) in(tenant string) fixture { return f.as(func(c *kaopu.Caller) { c.Tenant = tenant }) }

func (f fixture) at(instant string) fixture {
	clock, err := time.Parse(time.RFC3339, instant)
	f.check(err)
	return f.as(func(c *kaopu.Caller) { c.Clock, c.Zone = clock, "Asia/Shanghai" })
}

func (f fixture) mirror(src files) kaopu.ImportReport {
	f.t.Helper()
	report, err := f.Import(f.ctx, course, src.source(), knowledge.Mirror)
	f.check(err)
	return report
}

func (f fixture) search(q knowledge.Query) knowledge.Results {
	f.t.Helper()
	results, err := f.Search(f.ctx, q)
	f.check(err)
	return results
}

func (f fixture) documents() []knowledge.Document {
	f.t.Helper()
	docs, err := f.Outline(f.ctx, course.Key)
	f.check(err)
	for i := range docs {
		f.check(f.Read(f.ctx, &docs[i]))
	}
	return docs
}

// finds checks the sources of a search's hits, in order.
func (f fixture) finds(text string, want ...string) {
	f.t.Helper()
	f.findsBy(knowledge.Query{Text: text}, want...)
}

func (f fixture) findsBy(q knowledge.Query, want ...string) {
	f.t.Helper()
	if got := sources(f.search(q).Hits); !slices.Equal(got, want) {
		f.t.Errorf("%+v finds %q, want %q", q, got, want)
	}
}

func sources(hits []knowledge.Hit) (names []string) {
	for _, h := range hits {
		names = append(names, h.Source)
	}
	return names
}

func wantCounts(t *testing.T, r kaopu.ImportReport, added, updated, unchanged, removed int) {
	t.Helper()
	if r.Added != added || r.Updated != updated || r.Unchanged != unchanged || r.Removed != removed {
		t.Errorf("got %+v, want %d added, %d updated, %d unchanged, %d removed", r, added, updated, unchanged, removed)
	}
}
