package reader

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"

	"github.com/kaopu-go/kaopu/knowledge/internal/convert"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/docx"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// readSlides makes one document of a PowerPoint file. A slide's title is its heading, and its number its page.
func (r *Reader) readSlides(ctx context.Context, source string, data []byte) ([]document.Document, error) {
	const free, growth = 4 << 10, 16
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, say.Invalid(ctx, "pptx")
	}
	slides, objects, err := docx.Slides(ctx, archive)
	if err != nil {
		return nil, officeError(ctx, err, "pptx")
	}
	d, size := document.Document{Head: document.Head{Source: source}}, 0
	for _, slide := range slides {
		markdown, err := convert.Markdown(ctx, slide.Root, free+growth*slide.Size)
		if size += len(markdown); err != nil || size > maxText<<20 {
			return nil, markupError(ctx, err)
		}
		title := document.Label(slide.Title)
		if d.Title == "" && len(d.Passages) == 0 {
			d.Title = title
		}
		if markdown == "" {
			markdown = title
		}
		page, err := fields{}.document(ctx, source, markdown)
		if err != nil {
			return nil, err
		}
		for _, p := range page.Passages {
			if p.Page = slide.Number; title != "" && title != d.Title {
				p.Headings = []string{title}
			}
			d.Passages = append(d.Passages, p)
		}
	}
	r.attachFigures(&d, archive, ".")
	if objects > 0 {
		err = say.Invalid(ctx, "pptxObjects", objects)
	}
	return []document.Document{d}, err
}

// officeError words why a Word or PowerPoint file was refused. damaged is the key of the message for a broken one.
func officeError(ctx context.Context, err error, damaged string) error {
	switch {
	case errors.Is(err, docx.ErrExpands):
		return say.Invalid(ctx, "expands")
	case errors.Is(err, docx.ErrTooDeep):
		return say.Invalid(ctx, "nested")
	}
	return say.Invalid(ctx, damaged)
}
