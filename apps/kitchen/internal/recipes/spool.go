package recipes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

// A spool is a temporary folder that holds an import's pictures until they are written, since they may not fit in memory.
type spool string

func (s spool) keep(p recipe.Picture) error {
	return os.WriteFile(filepath.Join(string(s), p.Digest()), p, 0o600)
}

// take returns nil if the import had no picture of that digest.
func (s spool) take(digest string) (recipe.Picture, error) {
	if !filepath.IsLocal(digest) || digest == "." {
		return nil, nil
	}
	data, err := os.ReadFile(filepath.Join(string(s), digest))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
