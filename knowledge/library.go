// Package knowledge imports documents, and finds the passages that answer a
// question.
//
// A [Library] keeps collections of documents for each tenant in the App's
// database. It searches them by keyword, in Chinese and English, and also by
// meaning if it has an [core.Embedder]. [Library.Search] ranks passages;
// [Library.Evidence] also judges whether they are about what was asked.
package knowledge

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

//go:embed migrations
var migrations embed.FS

// openTenants is how many tenants' indexes and vectors stay in memory.
const openTenants = 32

// A Library holds every tenant's documents. Its methods act for the caller of
// their context, and see only documents in effect at the caller's business time.
type Library struct {
	app      *kaopu.App
	embedder core.Embedder
	outage   outage
	// build is read at the start, since an upgrade may replace the executable later.
	build  string
	strays atomic.Pointer[vectorSet]

	mu       sync.Mutex
	builtins []*builtin
	closed   bool
	caches   *lru.Cache[string, *tenantCache]
	closing  sync.WaitGroup
}

// A tenantCache holds the search index, the vectors and the outlines of one tenant.
type tenantCache struct {
	index *index.Index

	mu       sync.Mutex
	vectors  map[Key]*vectorSet
	outlines map[Key]outline
}

// Open registers the library's tables and job. Call it once for an App, and
// share the result. The embedder may be nil. Closing the App closes it.
func Open(ctx context.Context, app *kaopu.App, embedder core.Embedder) (*Library, error) {
	l := &Library{app: app, embedder: embedder, build: buildID()}
	var err error
	l.caches, err = lru.NewWithEvict(openTenants, func(_ string, s *tenantCache) {
		l.closing.Go(func() {
			if err := s.index.Close(); err != nil {
				app.Logger().Warn("closing a search index", "error", err)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	parts := []kaopu.Part{&kaopu.Tables{Name: "knowledge", Migrations: migrations, Erased: l.erase}}
	if embedder != nil {
		parts = append(parts, &kaopu.Job{Name: "embedPassages", Every: time.Minute, Run: l.embedAll})
	}
	if err := app.Register(ctx, parts...); err != nil {
		return nil, err
	}
	app.OnClose(l.close)
	return l, nil
}

func (l *Library) close() error {
	l.mu.Lock()
	l.closed = true
	l.caches.Purge()
	l.mu.Unlock()
	l.closing.Wait()
	return nil
}

func (l *Library) path(name string) string { return filepath.Join(l.app.Dir(), "knowledge", name) }

func (l *Library) cache(ctx context.Context) (*tenantCache, error) {
	tenant := kaopu.CallerOf(ctx).Tenant
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errors.New("knowledge: the App is closed")
	}
	s, ok := l.caches.Get(tenant)
	if !ok {
		s = &tenantCache{index: index.New(l.path(document.Hash(tenant) + ".db")), vectors: map[Key]*vectorSet{}, outlines: map[Key]outline{}}
		l.caches.Add(tenant, s)
	}
	return s, nil
}

// withIndex calls fn again if the index was evicted from the cache before fn could use it.
func (l *Library) withIndex(ctx context.Context, fn func(*index.Index) error) error {
	for {
		s, err := l.cache(ctx)
		if err != nil {
			return err
		}
		if err := fn(s.index); !errors.Is(err, index.ErrClosed) {
			return err
		}
	}
}

func (l *Library) read(ctx context.Context, fn func(*index.View) error) error {
	return l.withIndex(ctx, func(ix *index.Index) error { return ix.Read(ctx, indexSource{l}, fn) })
}

func (l *Library) erase(ctx context.Context) error {
	err := l.withIndex(ctx, func(ix *index.Index) error { return ix.Erase(ctx) })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.caches.Remove(kaopu.CallerOf(ctx).Tenant)
	return err
}

// Builtin adds a read-only collection that every tenant sees, unless it imports
// one of the same Key. The files are read on first use.
func (l *Library) Builtin(c Collection, files fs.FS) {
	c.Title, c.Imported, c.Builtin = cmp.Or(c.Title, c.Name), time.Time{}, true
	l.mu.Lock()
	defer l.mu.Unlock()
	l.builtins = append(l.builtins, newBuiltin(c, files))
}

// A state is a collection with the revision of its documents and of its vectors.
type state struct {
	Collection
	revision, embedded string
	// builtin is nil for one that was imported.
	builtin *builtin
}

// states returns the caller's collections, newest first and built-in last.
func (l *Library) states(ctx context.Context) ([]state, error) {
	all, err := kaopu.Select(ctx, l.app.DB(), func(rows *sql.Rows, h *state) error {
		var imported, unfinished int64
		err := rows.Scan(&h.Kind, &h.Name, &h.Title, &imported, &unfinished, &h.revision, &h.embedded)
		if h.Unfinished = unfinished != 0; imported != 0 {
			h.Imported = time.UnixMicro(imported).UTC()
		}
		return err
	}, `SELECT kind, name, title, imported, unfinished, revision, embedded FROM knowledge_collections
		WHERE tenant = $tenant ORDER BY imported DESC`)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	builtins := l.builtins
	l.mu.Unlock()
	for _, b := range builtins {
		if slices.ContainsFunc(all, func(h state) bool { return h.Key == b.Key }) {
			continue
		}
		revision, err := b.revision()
		if err != nil {
			return nil, fmt.Errorf("knowledge: built-in %s %q: %w", b.Kind, b.Name, err)
		}
		all = append(all, state{Collection: b.Collection, revision: revision, builtin: b})
	}
	return all, nil
}

// state returns the zero state if the caller has no such collection.
func (l *Library) state(ctx context.Context, key Key) (state, error) {
	all, err := l.states(ctx)
	if i := slices.IndexFunc(all, func(h state) bool { return h.Key == key }); i >= 0 {
		return all[i], nil
	}
	return state{}, err
}

// Collections lists those of a kind: the newest import first, then the built-in
// ones, and last any whose first import has not finished.
func (l *Library) Collections(ctx context.Context, kind string) ([]Collection, error) {
	all, err := l.states(ctx)
	whole, partial := []Collection{}, []Collection{}
	for _, h := range all {
		switch {
		case h.Kind != kind:
		case h.Unfinished && h.Imported.IsZero():
			partial = append(partial, h.Collection)
		default:
			whole = append(whole, h.Collection)
		}
	}
	return append(whole, partial...), err
}

// Remove deletes a collection in tx, which is an action's or DB.Write's. It
// returns NotFound unless the caller's tenant has imported it.
func (l *Library) Remove(ctx context.Context, tx kaopu.Tx, key Key) (err error) {
	var removed int64
	for _, table := range []string{"knowledge_vectors", "knowledge_figures", "knowledge_moves", "knowledge_documents", "knowledge_collections"} {
		removed, err = tx.Exec(ctx, "DELETE FROM "+table+" WHERE "+inCollection, key.Kind, key.Name)
		if err != nil {
			return err
		}
	}
	if removed == 0 {
		return say.Error(ctx, kaopu.NotFound, "noCollection", key.Name)
	}
	return nil
}
