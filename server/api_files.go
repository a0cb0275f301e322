package server

import (
	"net/http"
	"reflect"

	"github.com/kaopu-go/kaopu"
)

// An attachment is a file in a request.
type attachment struct {
	Name string `json:"name,omitempty"`
	Data []byte `json:"data" doc:"A PNG, JPEG, GIF or WebP image, a PDF or UTF-8 text, in base64."`
}

// filesOf keeps nil apart from none, since an edit with nil keeps the files that it had.
func filesOf(attachments []attachment) []kaopu.File {
	if attachments == nil {
		return nil
	}
	files := make([]kaopu.File, len(attachments))
	for i, a := range attachments {
		files[i] = kaopu.File{Name: a.Name, Data: a.Data}
	}
	return files
}

func (a *api) addFiles() {
	serve(a, operation{id: "getFile", pattern: "GET /api/threads/{id}/files/{file}", summary: "Get a file that came with a message",
		replies: []reply{{http.StatusOK, "application/octet-stream", reflect.TypeFor[string]()}}},
		func(w http.ResponseWriter, r *http.Request, in *struct {
			ID   string `path:"id"`
			File string `path:"file"`
		}) error {
			f, err := a.app.File(r.Context(), in.ID, in.File)
			if err != nil {
				return err
			}
			if w.Header().Set("Content-Type", f.Type); !f.IsImage() {
				w.Header().Set("Content-Disposition", "attachment")
			}
			_, _ = w.Write(f.Data) // The client has gone.
			return nil
		})
}
