package knowledge

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// A File is one file that was imported into a collection.
type File struct {
	// ID changes whenever the file's content does.
	ID string `json:"id"`
	// Source is its path within what was imported. Files from different folders may share one.
	Source string `json:"source"`
	// Title is that of its first document.
	Title string `json:"title"`
	// Documents is more than one for a JSON list, and for a book with chapters.
	Documents int `json:"documents"`
}

// A storedFile is a File and the keys of its documents, in order.
type storedFile struct {
	File
	keys []string
}

// storedFiles returns a collection's files in order of their paths, without titles.
func (l *Library) storedFiles(ctx context.Context, key Key) ([]storedFile, error) {
	rest, err := l.listings(ctx, key)
	var files []storedFile
	for len(rest) > 0 {
		first := rest[0]
		f, parts := storedFile{File: File{Source: first.source}}, []string{first.origin}
		for ; len(rest) > 0 && rest[0].source == first.source && rest[0].origin == first.origin; rest = rest[1:] {
			f.keys, parts = append(f.keys, rest[0].key), append(parts, rest[0].hash)
		}
		f.ID, f.Documents = document.Hash(parts...), len(f.keys)
		files = append(files, f)
	}
	return files, err
}

// Files lists what was imported into a collection, including superseded and
// expired documents. A collection that is built in or does not exist has none.
func (l *Library) Files(ctx context.Context, key Key) ([]File, error) {
	stored, err := l.storedFiles(ctx, key)
	if err != nil {
		return nil, err
	}
	files, firsts, byFirst := make([]File, len(stored)), make([]string, len(stored)), map[string]*File{}
	for i, f := range stored {
		files[i], firsts[i], byFirst[f.keys[0]] = f.File, f.keys[0], &files[i]
	}
	return files, l.eachStored(ctx, key, firsts, func(d index.Stored) { byFirst[d.Key].Title = d.Title })
}

// RemoveFile deletes one file's documents in tx, which is an action's or
// DB.Write's. The collection goes with its last file. It returns NotFound if
// the file has been changed or removed since [Library.Files] gave its ID.
func (l *Library) RemoveFile(ctx context.Context, tx kaopu.Tx, key Key, id string) error {
	// This comes first, so that an import in progress cannot change the file after it is looked up.
	_, err := tx.Exec(ctx, "UPDATE knowledge_collections SET revision = $3 WHERE "+inCollection, key.Kind, key.Name, rand.Text())
	if err != nil {
		return err
	}
	files, err := l.storedFiles(ctx, key)
	switch i := slices.IndexFunc(files, func(f storedFile) bool { return f.ID == id }); {
	case err != nil:
		return err
	case i < 0:
		return say.Error(ctx, kaopu.NotFound, "noFile")
	case len(files) == 1:
		return l.Remove(ctx, tx, key)
	default:
		return deleteDocuments(ctx, tx, key, files[i].keys)
	}
}
