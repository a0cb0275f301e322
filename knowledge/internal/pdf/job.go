package pdf

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/kaopu-go/kaopu/knowledge/internal/ahead"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
)

// pagesPerEngine is how many pages make it worth starting another instance of PDFium.
const pagesPerEngine = 16

// A job reads one file. The pages of a long one are dealt out among several instances of PDFium.
type job struct {
	pool    pdfium.Pool
	data    []byte
	engines int
	allowed time.Duration
	// room is how many more characters and objects the file may hold.
	room  atomic.Int64
	pages []page
}

func (j *job) read(ctx context.Context, source string) (docs []document.Document, err error) {
	err = j.withFile(ctx, func(engine pdfium.Pdfium, file references.FPDF_DOCUMENT) error {
		count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file})
		if err != nil {
			return err
		}
		if count.PageCount > maxPages {
			return say.Invalid(ctx, "pdfLong", maxPages)
		}
		j.pages = make([]page, max(count.PageCount, 0))
		j.engines = min(j.engines, 1+len(j.pages)/pagesPerEngine)
		j.room.Store(int64(min(baseText+textPerByte*len(j.data), maxText)))
		if err := j.readPages(ctx, engine, file); err != nil {
			return err
		}
		markScans(j.pages)
		d := assemble(source, j.pages, readChapters(engine, file))
		docs = d.Chapters()
		return problems(ctx, j.pages)
	})
	return docs, err
}

// withFile opens the file in a new instance of PDFium.
func (j *job) withFile(ctx context.Context, use func(pdfium.Pdfium, references.FPDF_DOCUMENT) error) error {
	engine, err := j.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = engine.Close() }()
	file, err := engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(j.data), FileReaderSize: int64(len(j.data))})
	if err != nil {
		return err
	}
	return use(engine, file.Document)
}

// readPages reads the first share with engine, and each other with an instance of its own. The first error stops them all.
func (j *job) readPages(ctx context.Context, engine pdfium.Pdfium, file references.FPDF_DOCUMENT) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var others []func() (struct{}, error)
	for first := 1; first < j.engines; first++ {
		others = append(others, ahead.Start(func() (none struct{}, _ error) {
			err := j.withFile(ctx, func(engine pdfium.Pdfium, file references.FPDF_DOCUMENT) error {
				return j.readShare(ctx, engine, file, first)
			})
			if err != nil {
				stop(err)
			}
			return none, nil
		}))
	}
	if err := j.readShare(ctx, engine, file, 0); err != nil {
		stop(err)
	}
	for _, wait := range others {
		_, _ = wait() // Its error is the cause of ctx.
	}
	return context.Cause(ctx)
}

// readShare reads one engine's pages. It gives up early if even the cheapest of its last few shows that the rest would far exceed a limit.
func (j *job) readShare(ctx context.Context, engine pdfium.Pdfium, file references.FPDF_DOCUMENT, first int) (err error) {
	const few, far = 3, 4
	var sizes [few]int64
	var times [few]time.Duration
	for i := first; i < len(j.pages) && ctx.Err() == nil; i += j.engines {
		r := pageReader{engine: engine, page: requests.Page{ByIndex: &requests.PageByIndex{Document: file, Index: i}}}
		start := time.Now()
		if j.pages[i], err = r.read(&j.room); err != nil {
			return err
		}
		turn, left := i/j.engines, len(j.pages)-1-i
		sizes[turn%few], times[turn%few] = r.size, time.Since(start)
		switch {
		case slices.Min(sizes[:])*int64(left) > far*j.room.Load():
			return errExpands
		case slices.Min(times[:])*time.Duration(left/j.engines) > far*j.allowed:
			return errSlow
		}
	}
	return nil
}
