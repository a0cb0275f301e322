package knowledge

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/reader"
)

// inCollection is the condition on a table whose arguments are a Key's fields.
const inCollection = "tenant = $tenant AND kind = $1 AND name = $2"

// identify gives keys to one file's documents, and IDs to their passages. Each
// stays the same while other documents and passages come and go.
func identify(key Key, origin string, docs []document.Document) ([]index.Stored, error) {
	seen := map[string]int{}
	unique := func(parts ...string) string {
		hash := document.Hash(parts...)
		if seen[hash]++; seen[hash] > 1 {
			return document.Hash(hash, strconv.Itoa(seen[hash]))
		}
		return hash
	}
	out := make([]index.Stored, len(docs))
	for i, d := range docs {
		d.Passages = slices.Clone(d.Passages)
		for j, p := range d.Passages {
			d.Passages[j].ID = unique(key.Kind, key.Name, d.Source, d.ID, fullTitle(&d.Head, p), p.Text)[:16]
		}
		body, err := json.Marshal(d)
		if err != nil {
			return nil, err
		}
		name := d.ID
		if name == "" && len(docs) > 1 {
			name = d.Title
		}
		out[i] = index.Stored{Key: unique(origin, d.Source, name), Hash: document.Hash(string(body)), Document: d}
	}
	return out, nil
}

// A builtin is a collection that is part of the program.
type builtin struct {
	Collection
	revision  func() (string, error)
	documents func() ([]index.Stored, error)
	vectors   atomic.Pointer[vectorSet]
}

func newBuiltin(c Collection, files fs.FS) *builtin {
	each := func(visit func(*reader.Reader, string) error) error {
		var r reader.Reader
		defer r.Close()
		return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !r.IsDocument(name) {
				return err
			}
			return visit(&r, name)
		})
	}
	revision := func() (string, error) {
		parts := []string{}
		err := each(func(_ *reader.Reader, name string) error {
			data, err := fs.ReadFile(files, name)
			parts = append(parts, name, string(data))
			return err
		})
		return document.Hash(parts...), err
	}
	documents := func() (all []index.Stored, err error) {
		err = each(func(r *reader.Reader, name string) error {
			docs, err := r.Read(context.Background(), files, name)
			if err != nil {
				return fmt.Errorf("knowledge: built-in file %s: %w", name, err)
			}
			named, err := identify(c.Key, "", docs)
			all = append(all, named...)
			return err
		})
		return all, err
	}
	return &builtin{Collection: c, revision: sync.OnceValues(revision), documents: sync.OnceValues(documents)}
}

// stored returns a collection's documents with these keys, or all for nil.
func (l *Library) stored(ctx context.Context, h state, keys []string) ([]index.Stored, error) {
	if h.builtin != nil {
		all, err := h.builtin.documents()
		return slices.DeleteFunc(slices.Clone(all), func(d index.Stored) bool { return keys != nil && !slices.Contains(keys, d.Key) }), err
	}
	query, args := "SELECT id, hash, origin, position, body FROM knowledge_documents WHERE "+inCollection, []any{h.Kind, h.Name}
	if keys != nil {
		marks := make([]string, len(keys))
		for i, key := range keys {
			args = append(args, key)
			marks[i] = "$" + strconv.Itoa(len(args))
		}
		query += " AND id IN (" + strings.Join(marks, ", ") + ")"
	}
	return kaopu.Select(ctx, l.app.DB(), func(rows *sql.Rows, d *index.Stored) error {
		var body []byte
		if err := rows.Scan(&d.Key, &d.Hash, &d.Origin, &d.Position, &body); err != nil {
			return err
		}
		return json.Unmarshal(body, &d.Document)
	}, query, args...)
}

// eachStored visits the imported documents with these keys, loading a few at a time.
func (l *Library) eachStored(ctx context.Context, key Key, keys []string, visit func(index.Stored)) error {
	for some := range slices.Chunk(keys, batchDocuments) {
		docs, err := l.stored(ctx, state{Collection: Collection{Key: key}}, some)
		if err != nil {
			return err
		}
		for _, d := range docs {
			visit(d)
		}
	}
	return nil
}

// A listing is a document's row without its body.
type listing struct {
	key, origin, source, hash, reading string
	position                           int
}

// listings returns a collection's rows, with each file's together and in order.
func (l *Library) listings(ctx context.Context, key Key) ([]listing, error) {
	all, err := kaopu.Select(ctx, l.app.DB(), func(rows *sql.Rows, d *listing) error {
		return rows.Scan(&d.key, &d.origin, &d.source, &d.hash, &d.reading, &d.position)
	}, "SELECT id, origin, source, hash, reading, position FROM knowledge_documents WHERE "+inCollection, key.Kind, key.Name)
	slices.SortFunc(all, func(a, b listing) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.origin, b.origin), a.position-b.position)
	})
	return all, err
}

// An indexSource gives the caller's index the documents that are in the database.
type indexSource struct{ *Library }

func (r indexSource) Revisions(ctx context.Context) (map[document.Collection]string, error) {
	all, err := r.states(ctx)
	revisions := make(map[document.Collection]string, len(all))
	for _, h := range all {
		revisions[document.Collection(h.Key)] = h.revision
	}
	return revisions, err
}

func (r indexSource) Hashes(ctx context.Context, c document.Collection) (map[string]string, error) {
	h, err := r.state(ctx, Key(c))
	if err != nil {
		return nil, err
	}
	hashes := map[string]string{}
	if h.builtin != nil {
		docs, err := h.builtin.documents()
		for _, d := range docs {
			hashes[d.Key] = index.Stamp(d.Hash, d.Position)
		}
		return hashes, err
	}
	rows, err := r.listings(ctx, Key(c))
	for _, d := range rows {
		hashes[d.key] = index.Stamp(d.hash, d.position)
	}
	return hashes, err
}

func (r indexSource) Load(ctx context.Context, c document.Collection, keys []string) ([]index.Stored, error) {
	h, err := r.state(ctx, Key(c))
	if err != nil {
		return nil, err
	}
	docs, err := r.stored(ctx, h, keys)
	for i := range docs {
		if err == nil {
			err = reader.Upgrade(ctx, &docs[i].Document)
		}
	}
	return docs, err
}
