package server

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
)

const (
	uploadTime = 30 * time.Minute
	maxFiles   = 20_000
	// maxPath bounds a path in a zip, in bytes. Listing its folders takes time in the square of that.
	maxPath = 1024
)

type importInput struct {
	Importer string `path:"importer"`
	Name     string `query:"name" maxLength:"200" doc:"What to call it. By default, the name of the file or folder."`
	Into     string `query:"into" maxLength:"300" doc:"The id or title of a course that the files are added to."`
	Existing string `query:"existing" enum:"ask,replace,add,both" default:"ask" doc:"What to do if the upload would replace or remove anything. With ask, nothing is written and the answer is 409 with a conflict."`
	Seen     string `query:"seen" maxLength:"64" doc:"The version of the conflict that this answers. If replacing would now affect other things, the answer is 409 again."`
}

// An importRefusal is a problem that may say what an upload would replace or remove.
type importRefusal struct {
	problem
	Conflict *kaopu.ImportConflict `json:"conflict,omitempty"`
}

func importRefusalOf(r *http.Request, err error) importRefusal {
	conflict, _ := errors.AsType[*kaopu.ImportConflict](err)
	return importRefusal{problemOf(r, err), conflict}
}

type progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

func (a *api) addImports() {
	a.tag = "Imports"
	files := &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	serve(a, operation{id: "import", pattern: "POST /api/imports/{importer}", summary: "Import files, a folder or a zip", upload: true,
		body: &huma.RequestBody{Required: true, Description: "A file's name may include its folders.", Content: map[string]*huma.MediaType{
			"multipart/form-data": {Schema: &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": files}}}}},
		replies: []reply{jsonReply[kaopu.ImportReport](http.StatusOK), streamReply,
			{http.StatusConflict, "application/problem+json", reflect.TypeFor[importRefusal]()}}}, a.upload)
}

func (a *api) upload(w http.ResponseWriter, r *http.Request, in *importInput) error {
	ctx := withLanguage(r.Context(), Language(r.Context()))
	if !slices.ContainsFunc(a.app.Catalog(ctx).Importers, func(i core.ImporterInfo) bool { return i.Name == in.Importer }) ||
		kaopu.CallerOf(ctx).Role == kaopu.RoleViewer {
		_, err := a.app.Import(ctx, in.Importer, kaopu.Import{}) // It says why not, before anything is received.
		return err
	}
	release, err := a.take(ctx, anImport)
	if err != nil {
		return err
	}
	defer release()
	dir, err := os.MkdirTemp("", "kaopu-upload-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	names, err := receive(r, dir)
	if err != nil {
		return err
	}
	src := kaopu.Import{FS: os.DirFS(dir), Path: ".", Name: path.Base(names[0]), Origin: "upload:" + strings.Join(names, ":")}
	if len(names) == 1 && strings.EqualFold(path.Ext(names[0]), ".zip") {
		archive, err := openZip(ctx, dir, names[0], a.config.Limits.Upload)
		if err != nil {
			return err
		}
		defer archive.Close()
		src.FS, src.Name = archive, strings.TrimSuffix(src.Name, path.Ext(src.Name))
	}
	if src, err = unwrap(src); err != nil {
		return err
	}
	if in.Name != "" {
		src.Name, src.Origin = in.Name, "upload:"+in.Name
	}
	src.Into, src.Existing, src.Seen = in.Into, kaopu.ImportChoice(in.Existing), in.Seen

	ctx = context.WithoutCancel(ctx) // Once the files are here, the client may leave.
	if !accepts(r, eventStream) {
		report, err := a.app.Import(ctx, in.Importer, src)
		if errors.As(err, new(*kaopu.ImportConflict)) {
			w.Header().Set("Content-Type", "application/problem+json")
			w.WriteHeader(http.StatusConflict)
			_ = json.MarshalWrite(w, importRefusalOf(r, err), jsonOptions) // It fails only if the client has gone.
			return nil
		}
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, report)
	}
	stream(w, r, func(_ context.Context, out *outbox) error {
		src.Progress = func(done, total int) { _ = out.send("", "progress", progress{done, total}) } // Two numbers always encode.
		report, err := a.app.Import(ctx, in.Importer, src)
		if err != nil {
			return out.send("", "error", importRefusalOf(r, err))
		}
		return out.send("", "report", report)
	})
	return nil
}

// unwrap makes a lone file or folder the import itself, as on the command line.
func unwrap(src kaopu.Import) (kaopu.Import, error) {
	entries, err := fs.ReadDir(src.FS, ".")
	if err != nil || len(entries) != 1 {
		return src, err
	}
	src.Name = entries[0].Name()
	if src.Origin = "upload:" + src.Name; !entries[0].IsDir() {
		src.Path = src.Name
		return src, nil
	}
	src.FS, err = fs.Sub(src.FS, src.Name)
	return src, err
}

// receive stores the request's files in dir, and returns their names in order.
func receive(r *http.Request, dir string) (names []string, _ error) {
	ctx := r.Context()
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, refuse(ctx, kaopu.Invalid, "noFiles")
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // Not errors.Is: a body that was cut short wraps it.
			break
		}
		if err != nil {
			return nil, incomplete(ctx, err)
		}
		_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders.
		name := params["filename"]
		if name == "" {
			continue
		}
		if names = append(names, name); len(names) > maxFiles {
			return nil, refuse(ctx, TooLarge, "tooManyFiles", maxFiles)
		}
		if err := store(ctx, part, dir, name); err != nil {
			return nil, err
		}
	}
	if names == nil {
		return nil, refuse(ctx, kaopu.Invalid, "noFiles")
	}
	slices.Sort(names)
	return names, nil
}

// incomplete words a failure to read a body, unless it is the limit or our disk.
func incomplete(ctx context.Context, err error) error {
	_, over := errors.AsType[*http.MaxBytesError](err)
	if _, disk := errors.AsType[*fs.PathError](err); over || disk {
		return err
	}
	return refuse(ctx, kaopu.Invalid, "incomplete", err)
}

func store(ctx context.Context, part *multipart.Part, dir, name string) error {
	var file *os.File
	local, err := filepath.Localize(name) // It refuses a name that leads out of dir.
	if local = filepath.Join(dir, local); err == nil {
		err = os.MkdirAll(filepath.Dir(local), 0o700)
	}
	if err == nil {
		file, err = os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err != nil {
		return refuse(ctx, kaopu.Invalid, "badFileName", name)
	}
	if _, err = io.Copy(file, part); err != nil {
		err = incomplete(ctx, err)
	}
	return cmp.Or(err, file.Close())
}

// openZip opens an archive whose files hold at most limit bytes. The reader fails
// on a file that is larger than it declares.
func openZip(ctx context.Context, dir, name string, limit int64) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(filepath.Join(dir, name))
	if err != nil {
		return nil, refuse(ctx, kaopu.Invalid, "badZip", name)
	}
	archive.File = slices.DeleteFunc(archive.File, func(f *zip.File) bool { return strings.HasPrefix(f.Name, "__MACOSX/") })
	var size uint64
	for _, f := range archive.File {
		size += min(f.UncompressedSize64, uint64(limit)+1)
		if !utf8.ValidString(f.Name) { // As Chinese Windows writes names.
			f.Name, _ = simplifiedchinese.GB18030.NewDecoder().String(f.Name) // What does not decode is replaced.
		}
	}
	switch {
	case len(archive.File) > maxFiles:
		err = refuse(ctx, TooLarge, "tooManyFiles", maxFiles)
	case size > uint64(limit):
		err = &http.MaxBytesError{Limit: limit}
	case slices.ContainsFunc(archive.File, func(f *zip.File) bool { return len(f.Name) > maxPath }),
		fs.WalkDir(archive, ".", func(_ string, _ fs.DirEntry, err error) error { return err }) != nil:
		err = refuse(ctx, kaopu.Invalid, "badZip", name)
	default:
		return archive, nil
	}
	return nil, cmp.Or(err, archive.Close())
}
