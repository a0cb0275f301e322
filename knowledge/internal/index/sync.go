package index

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/ncruces/go-sqlite3"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

// A Source holds the documents that an index is built from.
type Source interface {
	// Revisions has a value for each collection, which changes when its documents do.
	Revisions(ctx context.Context) (map[document.Collection]string, error)
	// Hashes has the [Stamp] of each document of a collection, by its key.
	Hashes(ctx context.Context, c document.Collection) (map[string]string, error)
	// Load returns the documents with these keys that still exist.
	Load(ctx context.Context, c document.Collection, keys []string) ([]Stored, error)
}

// Stored is a document as a Source holds it.
type Stored struct {
	Key, Hash string
	// Reading lets an import know the document's file again. Only a file's first document has one, until it is stored.
	Reading string
	document.Document
}

// Stamp returns a value that changes when a document changes or moves within its file.
func Stamp(hash string, position int) string { return hash + " " + strconv.Itoa(position) }

// catchUp brings the index up to date. It reads the Source while it holds the file's write lock, so that no
// process can replace a newer state with an older one. If ctx ends, it keeps
// what it has done.
func (ix *Index) catchUp(ctx context.Context, src Source) error {
	ix.catalog = nil
	if err := ix.run("PRAGMA synchronous=NORMAL", nil); err != nil {
		return err
	}
	err := ix.transaction("BEGIN IMMEDIATE", func() error {
		have, err := ix.revisions()
		if err != nil {
			return err
		}
		if have == nil {
			if err := ix.conn.Exec(fmt.Sprintf("%s PRAGMA user_version=%d;", schema, version)); err != nil {
				return ofFile(err)
			}
		}
		want, err := src.Revisions(ctx)
		if err != nil {
			return err
		}
		all := maps.Clone(want)
		maps.Copy(all, have)
		for c := range all {
			if have[c] != want[c] && err == nil {
				err = ix.follow(ctx, src, c, want[c])
			}
		}
		if _, ofIndex := err.(fileError); ctx.Err() != nil && !ofIndex { //nolint:errorlint // never wrapped
			return nil
		}
		return err
	})
	return cmp.Or(ctx.Err(), err)
}

// revisions returns nil for a file that has no schema yet.
func (ix *Index) revisions() (map[document.Collection]string, error) {
	switch v, err := ix.number("PRAGMA user_version"); {
	case err != nil || v == 0:
		return nil, err
	case v != version:
		return nil, ofFile(errOutdated)
	}
	have := map[document.Collection]string{}
	return have, ix.run("SELECT kind, name, revision FROM collections", func(s *sqlite3.Stmt) error {
		have[document.Collection{Kind: s.ColumnText(0), Name: s.ColumnText(1)}] = s.ColumnText(2)
		return nil
	})
}

// follow updates one collection to a revision, or removes it if the revision is empty.
func (ix *Index) follow(ctx context.Context, src Source, c document.Collection, revision string) error {
	const batch = 200
	const record = "INSERT OR REPLACE INTO collections VALUES (?, ?, ?)"
	wanted, err := src.Hashes(ctx, c)
	if err != nil {
		return err
	}
	if err := cmp.Or(ix.run(record, nil, c.Kind, c.Name, "unfinished"), ix.prune(c, wanted)); err != nil {
		return err
	}
	last, err := ix.number("SELECT max(row) FROM passages")
	if err != nil {
		return err
	}
	below, err := ix.packedBelow()
	if err != nil {
		return err
	}
	first := max(int(last)+1, below)
	next := first
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(wanted)), batch) {
		docs, err := src.Load(ctx, c, keys)
		if err != nil {
			return err
		}
		for _, d := range docs {
			if err := cmp.Or(ix.insert(c, d, next), ctx.Err()); err != nil {
				return err
			}
			next += len(d.Passages)
		}
	}
	// One segment is the fastest to search. Merging only as the index doubles keeps imports linear.
	if next-first > int(last) {
		if err := ix.run("INSERT INTO postings (postings) VALUES ('optimize')", nil); err != nil {
			return err
		}
	}
	if err := ix.packCommon(next); err != nil {
		return err
	}
	if revision == "" {
		return ix.run("DELETE FROM collections WHERE kind = ? AND name = ?", nil, c.Kind, c.Name)
	}
	return ix.run(record, nil, c.Kind, c.Name, revision)
}

// prune deletes the indexed documents that have changed or gone. It removes the
// unchanged ones from wanted, which leaves those that need indexing.
func (ix *Index) prune(c document.Collection, wanted map[string]string) error {
	type stale struct{ id, first, count int }
	var gone []stale
	err := ix.run("SELECT key, hash, rowid, first, json_array_length(lengths) FROM documents WHERE kind = ? AND name = ?",
		func(s *sqlite3.Stmt) error {
			if key := s.ColumnText(0); wanted[key] == s.ColumnText(1) {
				delete(wanted, key)
			} else {
				gone = append(gone, stale{s.ColumnInt(2), s.ColumnInt(3), s.ColumnInt(4)})
			}
			return nil
		}, c.Kind, c.Name)
	slices.SortFunc(gone, func(a, b stale) int { return a.first - b.first })
	for _, d := range gone {
		err = cmp.Or(err, ix.run("DELETE FROM documents WHERE rowid = ?", nil, d.id))
		for row := d.first; row < d.first+d.count && err == nil; row++ {
			err = cmp.Or(ix.run("DELETE FROM passages WHERE row = ?", nil, row), ix.run("DELETE FROM postings WHERE rowid = ?", nil, row))
		}
	}
	return err
}

// insert gives a document's passages the rows from first on.
func (ix *Index) insert(c document.Collection, d Stored, first int) error {
	title, titleLength := ix.analyzer.Join(strings.Join(slices.Compact([]string{d.Title, d.Topic}), ". "))
	lengths := make([]int, len(d.Passages))
	asides := make([]byte, len(d.Passages))
	for i, p := range d.Passages {
		if asides[i] = '0'; !p.Role.Teaches() {
			asides[i] = '1'
		}
		marks, err := json.Marshal(p.Marks)
		if err != nil {
			return err
		}
		headings, headingsLength := ix.analyzer.Join(strings.Join(p.Headings, ". "))
		text, textLength := ix.analyzer.Join(document.Visible(p.Text))
		lengths[i] = titleLength + headingsLength + textLength
		if err := cmp.Or(
			ix.run("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?)", nil, first+i, p.ID, strings.Join(p.Headings, "\n"), p.Page, p.Text, string(p.Role), string(marks)),
			ix.run("INSERT INTO postings (rowid, title, headings, text) VALUES (?, ?, ?, ?)", nil, first+i, title, headings, text),
		); err != nil {
			return err
		}
	}
	head, err := json.Marshal(d.Head)
	if err != nil {
		return err
	}
	sizes, err := json.Marshal(lengths)
	if err != nil {
		return err
	}
	outline, err := json.Marshal(outlineOf(d.Document))
	if err != nil {
		return err
	}
	return ix.run("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", nil,
		c.Kind, c.Name, d.Key, Stamp(d.Hash, d.Position), string(head), first, string(sizes), string(asides), string(outline))
}
