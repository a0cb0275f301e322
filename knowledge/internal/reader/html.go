package reader

import (
	"context"
	"errors"

	"golang.org/x/net/html"

	"github.com/kaopu-go/kaopu/knowledge/internal/convert"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/docx"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/text/markup"
)

// readHTML reads a page's main content, without its menus.
func readHTML(ctx context.Context, source, text string) ([]document.Document, error) {
	page, err := markup.Parse(ctx, text)
	if err != nil {
		return nil, markupError(ctx, err)
	}
	f := fields{}
	if title := markup.Find(page, "title"); title != nil && markup.Find(page, "h1") == nil {
		f.set("title", markup.Text(title))
	}
	if main := markup.Find(page, "main"); main != nil {
		page = main
	}
	return f.readTree(ctx, source, page, len(text))
}

func (r *Reader) readDOCX(ctx context.Context, source string, data []byte) ([]document.Document, error) {
	file, err := docx.Read(ctx, data)
	if err != nil {
		return nil, officeError(ctx, err, "docx")
	}
	docs, err := fields{}.readTree(ctx, source, file.Root, file.Size)
	for i := range docs {
		r.attachFigures(&docs[i], file.Files, ".")
	}
	if err == nil && file.Objects > 0 {
		err = say.Invalid(ctx, "docxObjects", file.Objects)
	}
	return docs, err
}

// readTree makes a document of a tree whose source had about size bytes.
func (f fields) readTree(ctx context.Context, source string, root *html.Node, size int) ([]document.Document, error) {
	const free, growth, most = 256 << 10, 16, 3 * maxText << 20
	markdown, err := convert.Markdown(ctx, root, min(free+growth*size, most))
	if err != nil || len(markdown) > maxText<<20 {
		return nil, markupError(ctx, err)
	}
	d, err := f.document(ctx, source, markdown)
	if err == nil && len(d.Links) > 0 {
		d.SetEntries(markdown)
	}
	return single(d, err)
}

// markupError words why HTML could not be parsed or converted.
func markupError(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, markup.ErrTooManyTags):
		return say.Invalid(ctx, "manyTags", markup.MaxTags)
	case errors.Is(err, markup.ErrTooDeep):
		return say.Invalid(ctx, "nested")
	case errors.Is(err, convert.ErrWideTable):
		return say.Invalid(ctx, "wideTable", convert.MaxColumns)
	}
	return say.Invalid(ctx, "expands")
}
