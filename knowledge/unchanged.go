package knowledge

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/index"
)

// buildID tells this program from one that may read a file differently. It is a hash of
// the start of the executable, where Go's linker puts a hash of all the code.
var buildID = sync.OnceValue(func() string {
	path, _ := os.Executable() // Opening fails too.
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	start := make([]byte, 64<<10)
	if _, err := io.ReadFull(file, start); err != nil {
		return rand.Text()
	}
	return document.Hash(string(start))
})

// reading stands for the fact that this program read a file, and got exactly these documents.
// It stops matching when the file, the program or a stored document changes, so it is never cleared.
func (l *Library) reading(fileHash string, documentHashes []string) string {
	if fileHash == "" {
		return ""
	}
	return document.Hash(append([]string{l.build, fileHash}, documentHashes...)...)
}

func hashesOf(docs []index.Stored) (hashes []string) {
	for _, d := range docs {
		hashes = append(hashes, d.Hash)
	}
	return hashes
}

// unchangedFiles returns a [reader.Reader.Known] for the files that a collection has from one origin.
func (l *Library) unchangedFiles(ctx context.Context, key Key, origin string) (func(name, fileHash string) []document.Document, error) {
	rows, err := l.listings(ctx, key)
	bySource := map[string][]listing{}
	for _, row := range rows {
		if row.origin == origin {
			bySource[row.source] = append(bySource[row.source], row)
		}
	}
	return func(name, fileHash string) (docs []document.Document) {
		var keys, hashes []string
		for _, row := range bySource[name] {
			keys, hashes = append(keys, row.key), append(hashes, row.hash)
		}
		if keys == nil || bySource[name][0].reading != l.reading(fileHash, hashes) {
			return nil
		}
		var stored []index.Stored
		err := l.eachStored(ctx, key, keys, func(d index.Stored) { stored = append(stored, d) })
		slices.SortFunc(stored, func(a, b index.Stored) int { return a.Position - b.Position })
		if err != nil || !slices.Equal(hashesOf(stored), hashes) {
			return nil // Another import has come between, so the file is parsed after all.
		}
		for _, d := range stored {
			d.Origin = ""
			docs = append(docs, d.Document)
		}
		return docs
	}, err
}
