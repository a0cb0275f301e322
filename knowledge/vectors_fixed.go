package knowledge

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

//go:embed strays.txt
var strays string

// strayVectors returns the vectors of questions that material seldom answers.
func (l *Library) strayVectors(ctx context.Context) (*vectorSet, error) {
	return l.fixedVectors(ctx, &l.strays, strays, func() (blank []vector, _ error) {
		for line := range strings.Lines(strays) {
			if line[0] != '#' {
				blank = append(blank, vector{text: strings.TrimSpace(line)})
			}
		}
		return blank, nil
	})
}

func (l *Library) builtinVectors(ctx context.Context, h state) (*vectorSet, error) {
	return l.fixedVectors(ctx, &h.builtin.vectors, document.Hash(h.Kind, h.Name, h.revision), func() ([]vector, error) {
		docs, err := h.builtin.documents()
		return blankVectors(docs), err
	})
}

// fixedVectors embeds texts that are part of the program on first use. It keeps
// the vectors in memo and in a file, since a search may not write to the
// database. The revision changes with the texts.
func (l *Library) fixedVectors(ctx context.Context, memo *atomic.Pointer[vectorSet], revision string, blank func() ([]vector, error)) (*vectorSet, error) {
	if set := memo.Load(); set != nil {
		return set, nil
	}
	file := l.path(document.Hash(l.stamp(revision)) + ".json")
	var vectors []vector
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &vectors) != nil {
		if vectors, err = blank(); err != nil {
			return nil, err
		}
		if err := l.fill(ctx, vectors); err != nil {
			return nil, err
		}
		if err := saveJSON(file, vectors); err != nil {
			l.app.Logger().Warn("keeping vectors", "error", err)
		}
	}
	memo.Store(newVectorSet(revision, vectors))
	return memo.Load(), nil
}

func saveJSON(file string, vectors []vector) error {
	data, err := json.Marshal(vectors)
	if err != nil {
		return err
	}
	temporary := file + "." + rand.Text()
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(temporary, data, 0o600), os.Rename(temporary, file))
}
