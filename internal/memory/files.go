package memory

import (
	"context"
	"fmt"
	"slices"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/say"
	"github.com/kaopu-go/kaopu/internal/store"
)

// CanRead returns an error that tells the user which of files the model cannot be sent.
func CanRead(ctx context.Context, model core.ModelInfo, files []core.File) error {
	for _, f := range files {
		switch {
		case model.Reads(f):
		case model.Offline:
			return say.Error(ctx, core.Invalid, "file.offline", f.Name)
		case f.IsImage():
			return say.Error(ctx, core.Invalid, "file.noImages", model.Name, f.Name)
		default:
			return say.Error(ctx, core.Invalid, "file.noPDFs", model.Name, f.Name)
		}
	}
	return nil
}

// WithData returns files with their data, which it reads from their thread if need be.
func WithData(ctx context.Context, conn store.Conn, thread string, files []core.File) ([]core.File, error) {
	files = slices.Clone(files)
	for i, f := range files {
		if f.Data == nil {
			stored, err := conn.File(ctx, thread, f.ID)
			if err != nil {
				return nil, say.Missing(ctx, err, "file.missing", f.Name)
			}
			files[i].Data = stored.Data
		}
	}
	return files, nil
}

func notShown(f core.File) string {
	return fmt.Sprintf("\n(The file %q came with this message, and is not shown here.)", f.Name)
}

// Attach puts the data in the files of req's history, the latest first, as far as the limits of one
// message allow. Any other file, or one that the model cannot read, is only named.
func (h *History) Attach(ctx context.Context, req *core.Request, model core.ModelInfo) (err error) {
	count, size := len(req.Files), 0
	for _, f := range req.Files {
		size += f.Size
	}
	for i, m := range slices.Backward(req.History) {
		if len(m.Files) == 0 {
			continue
		}
		var sent []core.File
		for _, f := range m.Files {
			if model.Reads(f) && count < core.MaxFiles && size+f.Size <= core.MaxFileBytes {
				sent, count, size = append(sent, f), count+1, size+f.Size
			} else {
				m.Text += notShown(f)
			}
		}
		if m.Files, err = WithData(ctx, h.conn, h.run.Thread, sent); err != nil {
			return err
		}
		req.History[i] = m
	}
	return nil
}
