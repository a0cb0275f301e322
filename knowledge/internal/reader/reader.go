// Package reader turns files into documents, in bounded time and memory.
package reader

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/knowledge/internal/ahead"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/pdf"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/knowledge/numbering"
)

// The limits on a file, in megabytes. maxText also bounds the text of a PDF or DOCX.
const (
	maxText   = 16
	maxPacked = 128
)

// The limits on a file's pieces, each of which takes far more memory than its text.
const (
	maxLines   = 400_000
	maxEntries = 200_000
)

// A Reader reads the files of one import. Close it afterwards.
type Reader struct {
	// Cache is a folder that keeps the compiled PDF engine.
	Cache string
	// Known optionally returns the documents of a file that need not be parsed again, by its
	// name and [document.Document.FileHash]. It is called from several goroutines.
	Known func(name, fileHash string) []document.Document
	pdf   pdf.Reader
	// figureBytes counts the pictures that have been loaded.
	figureBytes int64
}

// Close frees the PDF engine, if one was started. The Reader can be used again.
func (r *Reader) Close() { r.pdf.Close() }

type format struct {
	megabytes int64
	read      func(ctx context.Context, source string, data []byte) ([]document.Document, error)
}

func (r *Reader) format(name string) (f format, ok bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdx", ".txt", ".text":
		return textual(readMarkdown), true
	case ".html", ".htm", ".xhtml":
		return textual(readHTML), true
	case ".json":
		return textual(readList), true
	case ".docx":
		return format{maxPacked, r.readDOCX}, true
	case ".pptx":
		return format{maxPacked, r.readSlides}, true
	case ".epub":
		return format{maxPacked, r.readEPUB}, true
	case ".pdf":
		r.pdf.Cache = r.Cache
		return format{maxPacked, r.pdf.Read}, true
	}
	return format{}, false
}

// IsDocument reports whether a file's name promises something to read, in a
// supported format or not. Pictures and program code do not.
func (r *Reader) IsDocument(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".doc", ".rtf", ".odt", ".pages", ".wps", ".mobi", ".ppt", ".rst", ".adoc", ".ipynb", ".zip":
		return true
	}
	_, ok := r.format(name)
	return ok
}

// Read returns a file's documents. Its error tells the user what was left out,
// and comes with documents if that was only some pages or entries.
func (r *Reader) Read(ctx context.Context, files fs.FS, name string) ([]document.Document, error) {
	return r.Start(ctx, files, name)()
}

// Start returns a function that does what Read does. A small text file is parsed
// meanwhile, on another core. Any other waits, since it may take much memory.
func (r *Reader) Start(ctx context.Context, files fs.FS, name string) (finish func() ([]document.Document, error)) {
	const small = 256 << 10
	f, ok := r.format(name)
	if !ok {
		return func() ([]document.Document, error) { return nil, say.Invalid(ctx, "format") }
	}
	contents := sync.OnceValues(func() ([]byte, error) { return load(ctx, files, name, f.megabytes) })
	parse := func() ([]document.Document, error) { return r.documents(ctx, f, name, contents) }
	if f.megabytes != maxText {
		return parse
	}
	if info, err := fs.Stat(files, name); err == nil && info.Size() <= small {
		_, _ = contents() // Only the caller's goroutine uses files.
		parse = ahead.Start(parse)
	}
	return func() ([]document.Document, error) {
		docs, err := parse()
		for i := range docs {
			r.attachFigures(&docs[i], files, path.Dir(name))
		}
		return withoutHashIfPictures(docs), err
	}
}

// documents returns the known documents of a file, or else parses it.
func (r *Reader) documents(ctx context.Context, f format, name string, contents func() ([]byte, error)) (docs []document.Document, _ error) {
	data, err := contents()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(data)
	hash := document.Hash(name, string(sum[:]))
	if r.Known != nil {
		docs = r.Known(name, hash)
	}
	if docs == nil {
		docs, err = f.parse(ctx, name, data)
	}
	if err == nil {
		docs[0].FileHash = hash
	}
	return withoutHashIfPictures(docs), err
}

// withoutHashIfPictures has a file with pictures parsed every time. They are stored apart from its documents, and may be other files.
func withoutHashIfPictures(docs []document.Document) []document.Document {
	if slices.ContainsFunc(docs, func(d document.Document) bool { return d.Figures != nil }) {
		docs[0].FileHash = ""
	}
	return docs
}

// parse returns the documents of a file that have passages, each with a title, a language and roles.
func (f format) parse(ctx context.Context, name string, data []byte) ([]document.Document, error) {
	docs, err := f.read(ctx, name, data)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var kept []document.Document
	for _, d := range docs {
		if len(d.Passages) > 0 {
			d.Position, d.Tidy = len(kept), true
			d.Title = cmp.Or(d.Title, labelledOpening(d), givenID(d), strings.TrimSuffix(path.Base(name), path.Ext(name)))
			d.Language = cmp.Or(d.Language, languageOf(d))
			d.AssignRoles()
			kept = append(kept, d)
		}
	}
	if len(kept) == 0 && err == nil {
		err = say.Invalid(ctx, "empty")
	}
	return kept, err
}

// labelledOpening returns a document's first line if it is short and numbers it, as "Lecture 3: Enzymes" does.
func labelledOpening(d document.Document) string {
	const longest = 120
	line, _, _ := strings.Cut(d.Passages[0].Text, "\n")
	if len(line) > longest || strings.HasSuffix(line, ".") || strings.HasSuffix(line, "。") || len(numbering.Find(line)) == 0 {
		return ""
	}
	return document.Label(strings.TrimLeft(line, "> "))
}

// givenID returns the id that the author gave a document. The opening of a book has only one made for it.
func givenID(d document.Document) string {
	if strings.HasSuffix(d.ID, "#") {
		return ""
	}
	return d.ID
}

func load(ctx context.Context, files fs.FS, name string, megabytes int64) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, say.Invalid(ctx, "unreadable", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, say.Invalid(ctx, "unreadable", err)
	}
	if info.Size() > megabytes<<20 {
		return nil, say.Invalid(ctx, "large", megabytes)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, say.Invalid(ctx, "unreadable", err)
	}
	return data, nil
}

func textual(read func(ctx context.Context, source, text string) ([]document.Document, error)) format {
	return format{maxText, func(ctx context.Context, source string, data []byte) ([]document.Document, error) {
		data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		switch {
		case bytes.IndexByte(data, 0) >= 0:
			return nil, say.Invalid(ctx, "binary")
		case err != nil || !utf8.Valid(data):
			return nil, say.Invalid(ctx, "encoding")
		}
		return read(ctx, source, plainLines(string(data)))
	}}
}

// Decode reads text as its byte order mark says, and else as it is.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

var terminalCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~])?`) })

// plainLines returns text with Unix line ends, and without codes for a terminal.
func plainLines(text string) string {
	if strings.Contains(text, "\x1b") {
		text = terminalCode().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// languageOf goes by the title and the first lines of passages, which unlike
// the rest are seldom program code.
func languageOf(d document.Document) kaopu.Language {
	sample := d.Title
	for _, p := range d.Passages[:min(len(d.Passages), 20)] {
		line, _, _ := strings.Cut(p.Text, "\n")
		sample += " " + document.Visible(document.Clip(line, 2000))
	}
	return core.LanguageOf(sample)
}
