package kaopu

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
)

// A File is an image, a PDF or a text that comes with a message: its Name and Data. See [core.File].
type File = core.File

// File returns the type and the data of a file that came with a message on one of the caller's threads.
func (a *App) File(ctx context.Context, thread, id string) (File, error) {
	f, err := a.engine.Store.For(ctx).File(ctx, thread, id)
	return f, say.Missing(ctx, err, "file.missing", id)
}

// identified checks the files of one message, and returns them with their ids, and with
// the types that their data shows them to have.
func identified(ctx context.Context, files []File) ([]File, error) {
	total := 0
	for _, f := range files {
		total += len(f.Data)
	}
	if len(files) > core.MaxFiles || total > core.MaxFileBytes {
		return nil, say.Error(ctx, Invalid, "file.limit", core.MaxFiles, core.MaxFileBytes>>20)
	}
	files = slices.Clone(files)
	for i, f := range files {
		name := path.Base(strings.ReplaceAll(cmp.Or(say.OneLine(f.Name), "file"), `\`, "/"))
		f.Name, f.Size, f.Type = say.Clip(strings.ToValidUTF8(name, "\uFFFD"), 200), len(f.Data), http.DetectContentType(f.Data)
		switch {
		case f.Size == 0:
			return nil, say.Error(ctx, Invalid, "file.empty", f.Name)
		case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", core.PDFType}, f.Type):
		case !utf8.Valid(f.Data) || slices.Contains(f.Data, 0):
			return nil, say.Error(ctx, Invalid, "file.type", f.Name)
		case f.Size > core.MaxTextFile:
			return nil, say.Error(ctx, Invalid, "file.longText", f.Name, core.MaxTextFile>>10)
		default:
			f.Type = core.TextType
		}
		hash := sha256.Sum256(f.Data)
		f.ID = hex.EncodeToString(hash[:16])
		files[i] = f
	}
	return files, nil
}
