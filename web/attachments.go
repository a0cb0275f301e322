package web

import (
	"errors"
	"io"
	"math"
	"net/http"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/server"
)

// attachments reads a message that was sent with files, and leaves its other fields in r.Form.
// It returns nil for any other form.
func attachments(r *http.Request) (files []kaopu.File, _ error) {
	if _, err := formOf(r); err != nil {
		return nil, err
	}
	err := r.ParseMultipartForm(math.MaxInt32) // The route limits the body, and nothing goes to a temporary file.
	if errors.Is(err, http.ErrNotMultipart) {
		return nil, nil
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, words.Errorf(r.Context(), server.TooLarge, "error.large")
	}
	if err != nil {
		return nil, words.Errorf(r.Context(), kaopu.Invalid, "error.form")
	}
	for _, header := range r.MultipartForm.File["files"] {
		file, err := header.Open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files = append(files, kaopu.File{Name: header.Filename, Data: data})
	}
	return files, nil
}
