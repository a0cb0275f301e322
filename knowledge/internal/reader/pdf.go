package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/text/unicode/norm"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/knowledge/internal/document"
	"github.com/kaopu-go/kaopu/knowledge/internal/say"
	"github.com/kaopu-go/kaopu/knowledge/internal/terms"
)

const (
	maxPages   = 5000
	maxPDFTime = 2 * time.Minute
	// maxPDFMemory is 512 MiB, in WebAssembly pages.
	maxPDFMemory = 8192
)

// A pdfEngine is PDFium in WebAssembly, with no access to files.
type pdfEngine struct {
	pool  pdfium.Pool
	cache wazero.CompilationCache
	// stop interrupts the engine for good.
	stop context.CancelFunc
}

func startPDF(ctx context.Context, cacheDir string) (*pdfEngine, error) {
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(cache).WithMemoryLimitPages(maxPDFMemory).WithCloseOnContextDone(true),
	})
	if err != nil {
		stop()
		return nil, errors.Join(err, cache.Close(ctx))
	}
	return &pdfEngine{pool, cache, stop}, nil
}

// Close frees the PDF engine, if one was started. The Reader can be used again.
func (r *Reader) Close() {
	if r.pdf != nil {
		_ = r.pdf.pool.Close()
		_ = r.pdf.cache.Close(context.Background())
		r.pdf.stop()
		r.pdf = nil
	}
}

func (r *Reader) readPDF(ctx context.Context, source string, data []byte) (docs []document.Document, err error) {
	if !strings.Contains(string(data[:min(len(data), 1024)]), "%PDF-") {
		return nil, say.Invalid(ctx, "pdf", pdferrors.ErrFormat)
	}
	if r.pdf == nil {
		if r.pdf, err = startPDF(ctx, r.Cache); err != nil {
			return nil, say.Invalid(ctx, "unreadable", err)
		}
	}
	timer := time.AfterFunc(maxPDFTime, r.pdf.stop)
	instance, err := r.pdf.pool.GetInstanceWithContext(ctx)
	if err == nil {
		docs, err = readPages(ctx, instance, source, data)
		_ = instance.Close()
	}
	switch {
	case !timer.Stop():
		r.Close()
		return nil, say.Invalid(ctx, "pdfSlow", maxPDFTime)
	case errors.Is(err, pdferrors.ErrPassword):
		return nil, say.Invalid(ctx, "pdfPassword")
	case kaopu.CodeOf(err) == kaopu.Internal:
		r.Close()
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return nil, say.Invalid(ctx, "pdf", cause)
	}
	return docs, err
}

func readPages(ctx context.Context, engine pdfium.Pdfium, source string, data []byte) ([]document.Document, error) {
	file, err := engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	if err != nil {
		return nil, err
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, say.Invalid(ctx, "pdfLong", maxPages)
	}
	chapters := map[int][][]string{}
	if outline, err := engine.GetBookmarks(&requests.GetBookmarks{Document: file.Document}); err == nil {
		noteChapters(chapters, nil, outline.Bookmarks)
	}

	d := document.Document{Head: document.Head{Source: source}}
	faults := map[string][]int{}
	var headings []string
	size := 0
	for i := range count.PageCount {
		text, fault, err := readPage(engine, file.Document, i)
		if err != nil {
			return nil, err
		}
		if size += len(text); size > maxText<<20 {
			return nil, say.Invalid(ctx, "expands", maxText)
		}
		if fault != "" {
			faults[fault] = append(faults[fault], i+1)
		}
		for _, trail := range chapters[i] {
			before, after := cutAtTitle(text, trail[len(trail)-1])
			d.AddPage(i+1, headings, before)
			headings, text = trail, after
		}
		d.AddPage(i+1, headings, text)
	}
	var problems []error
	for _, fault := range []string{"pdfScanned", "pdfUnmapped"} {
		if pages := faults[fault]; pages != nil {
			problems = append(problems, say.Invalid(ctx, fault, ranges(pages)))
		}
	}
	return []document.Document{d}, errors.Join(problems...)
}

// noteChapters records the bookmarks that lead to each page, each with those above it.
func noteChapters(chapters map[int][][]string, above []string, marks []responses.GetBookmarksBookmark) {
	const mostOnAPage = 50
	for _, m := range marks {
		trail := above
		if title := document.Label(m.Title); title != "" {
			trail = append(slices.Clip(above), title)
			if m.DestInfo != nil && len(chapters[m.DestInfo.PageIndex]) < mostOnAPage {
				chapters[m.DestInfo.PageIndex] = append(chapters[m.DestInfo.PageIndex], trail)
			}
		}
		noteChapters(chapters, trail, m.Children)
	}
}

// cutAtTitle cuts a page around the line that is a title, whatever its spacing
// and number. If none is, the whole page comes after.
func cutAtTitle(page, title string) (before, after string) {
	bare := func(s string) string {
		return strings.TrimLeft(strings.Join(strings.Fields(terms.Fold(s)), ""), "0123456789.")
	}
	at, want := 0, bare(title)
	for line := range strings.Lines(page) {
		if want != "" && bare(line) == want {
			return page[:at], page[at+len(line):]
		}
		at += len(line)
	}
	return "", page
}

// readPage returns a page's text, or the key of the message that says why not.
func readPage(engine pdfium.Pdfium, file references.FPDF_DOCUMENT, index int) (text, fault string, err error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: file, Index: index}}
	loaded, err := engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", "", err
	}
	defer func() { _, _ = engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	chars, err := engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil {
		return "", "", err
	}
	if chars.Count <= 0 {
		objects, err := engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
		if err == nil && objects.Count > 0 {
			fault = "pdfScanned"
		}
		return "", fault, err
	}
	text, unmapped, err := mappedText(engine, loaded.TextPage, chars.Count)
	if unmapped*10 > chars.Count {
		return "", "pdfUnmapped", err
	}
	return text, "", err
}

// mappedText returns the characters that Unicode has a meaning for, and counts
// the rest. A bullet or a symbol of mathematics is often among those.
func mappedText(engine pdfium.Pdfium, page references.FPDF_TEXTPAGE, count int) (text string, unmapped int, err error) {
	var units []uint16
	for i := range count {
		bad, err := engine.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: page, Index: i})
		if err != nil {
			return "", 0, err
		}
		char, err := engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})
		if err != nil {
			return "", 0, err
		}
		switch r := rune(char.Unicode); {
		case bad.HasUnicodeMapError || r == unicode.ReplacementChar || unicode.Is(unicode.Co, r):
			unmapped++
		case utf16.IsSurrogate(r):
			units = append(units, uint16(r))
		case unicode.Is(unicode.Radical, r):
			// Some fonts map a character such as 文 to the radical that looks the same.
			units = utf16.AppendRune(units, []rune(norm.NFKC.String(string(r)))[0])
		case r == '\n' || r == '\t' || !unicode.IsControl(r):
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units)), unmapped, nil
}

// ranges writes ascending numbers as "1-3, 7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := fmt.Sprint(numbers[0])
		if n > 1 {
			part += fmt.Sprint("-", numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	return strings.Join(parts, ", ")
}
