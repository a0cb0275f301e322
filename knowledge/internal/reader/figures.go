package reader

import (
	"io/fs"
	"net/http"
	"slices"

	"github.com/kaopu-go/kaopu/knowledge/internal/document"
)

// The most bytes in one figure, and in all those of one import.
const maxFigure, maxFigures = 8 << 20, 128 << 20

// FigureType returns the media type of a picture that is safe to show, or "". SVG is not, since it can hold scripts.
func FigureType(data []byte) string {
	if kind := http.DetectContentType(data); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return kind
	}
	return ""
}

// attachFigures loads the pictures that a document in some folder of files shows. For one
// that is missing, too large or of another type, its description stays.
func (r *Reader) attachFigures(d *document.Document, files fs.FS, folder string) {
	d.AttachFigures(func(address string) []byte {
		name := resolve(folder, address)
		info, err := fs.Lstat(files, name)
		if err != nil || !info.Mode().IsRegular() || info.Size() < 0 || info.Size() > min(maxFigure, maxFigures-r.figureBytes) {
			return nil
		}
		r.figureBytes += info.Size()
		data, err := fs.ReadFile(files, name)
		if err != nil || FigureType(data) == "" {
			return nil
		}
		return data
	})
}
